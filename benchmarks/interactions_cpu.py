"""CPU time and latency per click, compared with a baseline bot that receives the same clicks."""

import asyncio
import gc
import json
import re
import signal
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, field
from statistics import median, quantiles
from time import monotonic
from typing import Any

from benchmarks import baseline_bot, profiled_bot
from benchmarks.harness import NEW_GAME, SoloPlayer, create_bot, get_cpu_seconds, run_concurrently
from tests.support.fake_discord import gameplay
from tests.support.polling import wait_until

CLICK_INTERVAL_SECONDS = 3
MAX_ADVANCED_TABLES = 200
"""Further tables stay at their first turn, which saves most of the setup time."""
ROUNDS = 20
"""The bots alternate, so that load spikes on the machine affect them equally."""


class RecordingPlayer(SoloPlayer):
    def __init__(self, bot: Any, game: str, number: int) -> None:
        super().__init__(bot, game, number)
        self.script: list[str] = []

    def choose_action(self) -> str:
        self.script.append(super().choose_action())
        return self.script[-1]


class ReplayingPlayer(SoloPlayer):
    """Replays the actions of a `RecordingPlayer` against the baseline bot."""

    def __init__(self, bot: Any, recorder: RecordingPlayer, number: int) -> None:
        super().__init__(bot, recorder.game, number)
        self.script, self.played = recorder.script, len(recorder.script)
        self.starts_with_cup = recorder.cup is not None

    async def prepare_table(self) -> None:
        await self.perform_action(NEW_GAME)
        if self.starts_with_cup:
            await self.perform_action("roll")

    def choose_action(self) -> str:
        action, self.played = self.script[self.played], self.played + 1
        if action.startswith("claim-"):
            return str(gameplay.get_claim_actions(self.cup.snapshot)[0])
        is_available = action == NEW_GAME or action in self.table.snapshot.buttons
        return action if is_available else "roll"  # the template lacks that button


@dataclass
class MeasuredBot:
    name: str
    bot: Any
    players: Sequence[SoloPlayer]
    cpu: float = 0
    request_count: int = 0
    request_bytes: int = 0
    latencies: list[float] = field(default_factory=list)

    async def measure_load(self, apply_load: Load) -> None:
        server = self.bot.discord
        cpu = get_cpu_seconds(self.bot)
        request_count, request_bytes = server.request_counts.total(), server.request_bytes
        gc.disable()  # a collection in the fake server would count as latency of the bot
        try:
            await apply_load(self)
        finally:
            gc.enable()
        await asyncio.sleep(0.1)  # wait for the last cup message
        self.cpu += get_cpu_seconds(self.bot) - cpu
        self.request_count += server.request_counts.total() - request_count
        self.request_bytes += server.request_bytes - request_bytes

    async def click_button(self, player: SoloPlayer) -> None:
        start = monotonic()
        with suppress(TimeoutError):  # overload is reported as latency
            await player.play_actions(1)
        self.latencies.append(monotonic() - start)


type Load = Callable[[MeasuredBot], Awaitable[None]]


async def measure_sequential_cpu(games: Sequence[str], quick: bool) -> None:
    clicks_per_round = 30 if quick else 100

    async def apply_load(subject: MeasuredBot) -> None:
        for number in range(clicks_per_round):
            await subject.click_button(subject.players[number % len(subject.players)])

    print(f"CPU per click, for {ROUNDS * clicks_per_round:,} clicks one at a time")
    for game in games:
        await _compare_bots(game, tables=20, apply_load=apply_load, rounds=ROUNDS, with_flush=True)


async def measure_max_throughput(games: Sequence[str], quick: bool) -> None:
    tables, clicks_per_table = 100, 1 if quick else 3

    async def apply_load(subject: MeasuredBot) -> None:
        async def click_repeatedly(player: SoloPlayer) -> None:
            for _ in range(clicks_per_table):
                await subject.click_button(player)

        await asyncio.gather(*map(click_repeatedly, subject.players))

    print(f"The same with {tables} tables, each clicked again as soon as it has answered")
    for game in games:
        await _compare_bots(game, tables, apply_load, ROUNDS)


async def measure_steady_load(games: Sequence[str], quick: bool) -> None:
    tables = 300 if quick else 1000

    async def apply_load(subject: MeasuredBot) -> None:
        async def click_after_random_delay(player: SoloPlayer) -> None:
            await asyncio.sleep(player.rng.uniform(0, CLICK_INTERVAL_SECONDS))
            await subject.click_button(player)

        await asyncio.gather(*map(click_after_random_delay, subject.players))

    print(f"The same with {tables:,} live tables, each clicked every {CLICK_INTERVAL_SECONDS} s")
    for game in games:
        await _compare_bots(game, tables, apply_load, rounds=1 if quick else 10)


async def _compare_bots(
    game: str, tables: int, apply_load: Load, rounds: int, with_flush: bool = False
) -> None:
    async with _start_bots(game, tables, with_flush) as subjects:
        real, baseline, *_others = subjects
        initial_advisor_seconds = await _read_advisor_seconds(real.bot)
        for _ in range(rounds):
            for subject in subjects:
                await subject.measure_load(apply_load)
        advisor_seconds = await _read_advisor_seconds(real.bot) - initial_advisor_seconds
    print(
        f"  {game}: {(real.cpu - advisor_seconds) / baseline.cpu:.2f}× without the Wirt's thinking"
    )
    for subject in subjects:
        clicks, p99 = len(subject.latencies), quantiles(subject.latencies, n=100)[-1]
        print(
            f"{subject.name:>20}: {subject.cpu / baseline.cpu:.2f}×, "
            f"{1e6 * subject.cpu / clicks:4.0f} µs, "
            f"{subject.request_count / clicks:.2f} requests and "
            f"{subject.request_bytes / clicks:,.0f} bytes per click; response after "
            f"{1e3 * median(subject.latencies):.1f} ms, p99 {1e3 * p99:.1f} ms"
        )


@asynccontextmanager
async def _start_bots(game: str, tables: int, with_flush: bool) -> AsyncIterator[list[MeasuredBot]]:
    """Yield Wirtshaus, the baselines and, if `with_flush`, the persistent one, warmed up."""
    async with AsyncExitStack() as stack:
        real = await stack.enter_async_context(create_bot(program=(profiled_bot.__name__, "run")))
        await real.start()
        recorders = [RecordingPlayer(real, game, number) for number in range(tables)]
        await run_concurrently(recorders[:MAX_ADVANCED_TABLES], SoloPlayer.advance_to_random_stage)
        await run_concurrently(
            recorders[MAX_ADVANCED_TABLES:], lambda recorder: recorder.play_actions(2)
        )
        templates_path = real.home / "templates.json"
        templates_path.write_text(json.dumps(_build_templates(game, recorders)))
        programs: dict[str, tuple[str, ...]] = {
            "bare": (baseline_bot.__name__, str(templates_path)),
            "bare, untuned": (
                baseline_bot.__name__,
                str(templates_path),
                baseline_bot.UNTUNED_OPTION,
            ),
        }
        if with_flush:
            programs["bare + flush"] = ("benchmarks.persistent_baseline_bot", str(templates_path))
        subjects = [MeasuredBot("Wirtshaus", real, recorders)]
        for name, program in programs.items():
            baseline = await stack.enter_async_context(create_bot(program=program))
            await baseline.start()
            replayers = [
                ReplayingPlayer(baseline, recorder, number)
                for number, recorder in enumerate(recorders)
            ]
            await run_concurrently(replayers, ReplayingPlayer.prepare_table)
            subjects.append(MeasuredBot(name, baseline, replayers))
        for subject in subjects:
            await run_concurrently(subject.players[:20], lambda player: player.play_actions(10))
        yield subjects


def _build_templates(game: str, players: Sequence[SoloPlayer]) -> dict[str, Any]:
    table = _find_median_snapshot(
        [p.table.snapshot for p in players if not gameplay.is_over(p.table.snapshot)]
    )
    cup = _find_median_snapshot([player.cup.snapshot for player in players if player.cup])
    return {
        "game": game,
        "table": {"embed": table.embeds[0], "rows": table.rows},
        "cup": cup and {"text": cup.text, "rows": cup.rows},
    }


def _find_median_snapshot(snapshots: Sequence[Any]) -> Any:
    by_size = sorted(snapshots, key=lambda snapshot: len(snapshot.text) + len(str(snapshot.rows)))
    return by_size[len(by_size) // 2] if by_size else None


async def _read_advisor_seconds(bot: Any) -> float:
    log_offset = len(bot.log)
    bot.process.send_signal(signal.SIGUSR1)
    match = await wait_until(lambda: re.search(f"{profiled_bot.LABEL}(.+)", bot.log[log_offset:]))
    return float(match[1])
