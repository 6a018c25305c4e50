"""How long a tournament's players wait, with latency and rate limits, and the time of a draw."""

import asyncio
from collections.abc import Callable, Sequence
from datetime import UTC
from functools import partial
from itertools import count
from random import Random
from statistics import median
from time import monotonic, process_time
from typing import Any

from benchmarks.harness import create_bot
from benchmarks.waiting import ROUND_TRIP_SECONDS, WaitingBenchmark
from rules.games.registry import GameName
from rules.tournament import commands
from rules.tournament.reducer import apply_command, create_tournament
from rules.tournament.state import MAX_ENTRANTS, MAX_ROUND_COUNT, Player, TournamentConfig
from rules.tournament.transition import Context
from tests.support.polling import wait_until

JOIN_COUNT, JOIN_SECONDS = 100, 10
CLUB_SIZE = 24
SEATS_PER_TABLE = 4


class TournamentBenchmark(WaitingBenchmark):
    async def measure_sign_up(self) -> None:
        organizer, *guests = self.create_members(JOIN_COUNT + 1)
        card = await organizer.run_command("tournament", game="schocken")
        await self.enable_latency()
        async with asyncio.TaskGroup() as tasks:
            for guest in guests:
                join, is_shown = guest.click_button(card, "join"), partial(_is_listed, guest, card)
                tasks.create_task(self.record_wait(f"{JOIN_COUNT} Joins", join, is_shown))
                await asyncio.sleep(JOIN_SECONDS / JOIN_COUNT)

    async def measure_draw(self, player_count: int) -> float:
        """Return the seconds from Start until every table is posted, while another server plays."""
        organizer, *guests = self.create_members(player_count)
        card = await organizer.run_command("tournament", game="schocken")
        for guest in guests:
            await guest.click_button(card, "join")
        [outsider] = self.create_members(1)
        table = await outsider.click_button(await outsider.run_command("kniffel"), "roll")
        await self.enable_latency()

        def are_tables_posted() -> bool:
            threads = self.discord.channels.get_threads(organizer.guild_id)
            posted_count = sum(thread.last_message_id is not None for thread in threads)
            return bool(posted_count == player_count // SEATS_PER_TABLE)

        start = organizer.click_button(card, "start")
        posting = asyncio.create_task(_measure_seconds(start.sent_at, are_tables_posted))
        while not posting.done():
            hold = outsider.click_button(table, "hold-0")
            await self.record_wait(
                f"Elsewhere, as {player_count} start", hold, hold.responded.is_set
            )
        return await posting


def _is_listed(member: Any, card: Any) -> bool:
    return member.name in card.text


async def _measure_seconds(started_at: float, condition: Callable[[], bool]) -> float:
    await wait_until(condition)
    return monotonic() - started_at


def measure_draw_cpu() -> Sequence[float]:
    """Return the CPU seconds of each draw of the longest and largest tournament."""
    make_context = partial(Context, zone=UTC, rng=Random(0), allocate_table_id=count(1).__next__)
    config = TournamentConfig(GameName.SCHOCKEN, MAX_ROUND_COUNT)
    organizer, *guests = (Player(user_id, "") for user_id in range(MAX_ENTRANTS))
    context = make_context(now=1)
    tournament = create_tournament(config, organizer, None, context)
    for guest in guests:
        tournament = apply_command(tournament, commands.Join(guest), context).tournament
    command: commands.Command = commands.Start(commands.Actor(organizer.user_id))
    seconds = []
    for _ in range(MAX_ROUND_COUNT):
        started_at = process_time()
        tournament = apply_command(tournament, command, context).tournament
        seconds.append(process_time() - started_at)
        for match in tournament.running_matches:
            void = commands.VoidMatch(match.table_id)
            tournament = apply_command(tournament, void, context).tournament
        command, context = commands.Tick(), make_context(now=tournament.due_at or 0)
    return seconds


async def _run_benchmark() -> None:
    async with create_bot() as bot:
        await bot.start()
        benchmark = TournamentBenchmark(bot.discord)
        await benchmark.measure_sign_up()
        for player_count in (CLUB_SIZE, MAX_ENTRANTS):
            seconds = await benchmark.measure_draw(player_count)
            print(f"{player_count} entrants: every table is posted {seconds:.1f} s after Start")
        print(f"Responses with status 429: {bot.discord.error_counts[429]}")
    print(f"Round trips of {1e3 * ROUND_TRIP_SECONDS:.0f} ms from a click to its visible result")
    for label, samples in benchmark.round_trips.items():
        print(
            f"{label:<32}median {median(samples):.1f}, worst {max(samples):.1f} of {len(samples)}"
        )


def main() -> None:
    asyncio.run(_run_benchmark())
    print(
        f"The slowest draw for {MAX_ENTRANTS} takes {1e3 * max(measure_draw_cpu()):.0f} ms of CPU"
    )


if __name__ == "__main__":
    main()
