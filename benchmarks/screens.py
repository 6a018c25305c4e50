"""Response latency of commands, buttons and the command line, by server size."""

import asyncio
from functools import partial
from statistics import median
from typing import Any

import click

from benchmarks import screens_cli, screens_menus, screens_tournament, synthetic_data
from benchmarks.harness import create_bot, wait_until_ready
from benchmarks.screen_timer import ScreenTimer, find_component
from cogs.table.messages.jobs import MIN_EDIT_INTERVAL_SECONDS
from cogs.ui.components import RED
from rules.durations import MINUTE
from rules.games.registry import GameName
from tests.support.fake_discord import gameplay
from tests.support.polling import wait_until

SIZES, QUICK_SIZES = (0, 100_000), (0, 2000)
"""Result counts of the measured server. The database contains ten such servers."""
REPEATS = 3
HOUSE_MOVES = {
    GameName.SCHOCKEN: ("turn-sixes",),
    GameName.MAEXCHEN: ("pass", "reroll", "give-up"),
}


class ScreenBenchmark(ScreenTimer):
    """Visits the screens of lobbies, games and reviews."""

    async def measure_table_update(
        self, table: Any, label: str, member: Any, message: Any, action: str
    ) -> Any:
        """Click `action` on another message, and record the time until `table` changes."""
        before = table.snapshot
        click_interaction = member.click_button(message, action)
        await self.measure_latency(
            label, member.wait_for_messages(lambda: table.snapshot != before)
        )
        return click_interaction

    async def measure_game(self, table: Any, game: str, untimed: set[str]) -> None:
        """Play `table` to the end. Each action in `untimed` is used once, then removed from it."""
        while not gameplay.is_over(table.snapshot):
            message = await gameplay.wait_for_controls(self.member, table)
            action = gameplay.choose_action(message.snapshot, self.rng)
            if offered := untimed & {*table.snapshot.enabled_actions}:
                message, action = table, min(offered)
                untimed.remove(action)
            label = f"{game}: {action.partition('-')[0]}"
            await self.measure_table_update(table, label, self.member, message, action)
        self.seconds[f"{game}: the last move"].append(self.seconds[label].pop())

    async def click_menu_item(
        self, table: Any, action: str, label: str = "", member: Any = None
    ) -> Any:
        member = member or self.member
        return await self.measure_latency(
            label or action, member.click_button(await member.click_button(table, "menu"), action)
        )

    async def forfeit_game(self, table: Any) -> None:
        question = await self.click_menu_item(table, "leave")
        await self.measure_table_update(
            table, "leave-confirm", self.member, question, "leave-confirm"
        )

    async def store_finished_tables(self, count: int) -> None:
        table = await self.member.run_command("kniffel")
        await gameplay.play_until(table, [self.member], self.rng)
        pairs = [(copy, table.snapshot.table_id) for copy in range(1, count + 1)]
        synthetic_data.copy_tables(self.bot.database, pairs, self.member.id)

    async def measure_games(self) -> None:
        for game in GameName:
            table = await self.run_command(game)
            await self.measure_game(table, game, set())
            measure = self.measure_latency if game is GameName.MAEXCHEN else self.measure_with_chart
            review = await measure(f"{game}: review", self.member.click_button(table, "review"))
            await self.click_button(review, "review-record", f"{game}: full record")
            if "review-figures" in review.snapshot.buttons:
                await self.click_button(review, "review-figures", f"{game}: review figures")
            await self.measure_hint(await self.click_button(table, "rematch"), game)

        table = await self.member.click_button(
            await self.run_command("knobel", "private", private=True), "roll"
        )
        for _off_and_on in range(2):
            await self.click_button(await self.click_button(table, "menu"), "help")
        await self.click_menu_item(table, "rules", "rules at a table")
        await self.forfeit_game(await self.run_command("table"))

        table = await self.member.click_button(await self.member.run_command("kniffel"), "roll")
        box = next(
            action for action, button in table.snapshot.buttons.items() if button["style"] == RED
        )
        question = await self.click_button(table, box, "strike: the question")
        await self.measure_table_update(
            table, "strike", self.member, question, box.replace("box", "strike")
        )
        question = await self.click_menu_item(table, "close")
        await self.measure_table_update(
            table, "close-confirm", self.member, question, "close-confirm"
        )

    async def measure_hint(self, table: Any, game: str) -> None:
        while not {"hold-0", "lift", "peek"} & {
            *table.snapshot.enabled_actions
        }:  # no decision to hint at yet
            await gameplay.play_action(self.member, table, table, "roll")
        if "peek" in table.snapshot.enabled_actions:
            await self.click_button(table, "peek")
        message = (
            table
            if "hint" in table.snapshot.buttons
            else await self.member.click_button(table, "menu")
        )
        question = await self.click_button(message, "hint", "hint: the question")
        assert "hint-confirm" in question.snapshot.buttons, f"{game}: {question.text}"
        hint = await self.click_button(question, "hint-confirm", f"{game}: hint")
        if "hint-figures" in hint.snapshot.buttons:
            await self.click_button(hint, "hint-figures", f"{game}: hint figures")
        await self.forfeit_game(table)

    async def measure_house_moves(self) -> None:
        """Play games with house rules until each move in `HOUSE_MOVES` has been measured."""
        settings = await self.member.run_command("settings")
        await self.send_component(
            settings, "settings: house", "settings:house", "pass", "reroll", "double"
        )
        for game, moves in HOUSE_MOVES.items():
            untimed = set(moves)
            while untimed:
                await self.measure_game(
                    await self.member.run_command(game, rules="house"), f"house {game}", untimed
                )

    async def measure_multiplayer(self) -> None:
        member, create_member = self.member, self.bot.discord.create_member
        # New members for each repetition, since the same ones cannot be invited again so soon.
        friend, third, late = map(create_member, ("Friend", "Third", "Late"))
        table = gameplay.track_table(member, await self.run_command("maexchen", "open", open=True))
        await self.measure_latency("lobby: join", friend.click_button(table, "join"))
        await self.measure_latency("lobby: leave", friend.click_button(table, "leave"))
        menu, lobby = await self.click_button(table, "menu", "lobby: menu"), table.message
        member.select_users(menu, "invite", friend, third)
        await self.measure_latency(
            "lobby: invite", member.wait_for_messages(lambda: table.message is not lobby)
        )
        for guest in (friend, third):
            await guest.click_button(table, "join")
        for _ in range(2):
            await self.click_button(table, "wirt", "lobby: seat the Wirt")
        await self.click_button(table, "start", "lobby: start")
        await self.click_menu_item(table, "next", member=late)
        await self.click_menu_item(table, "away", member=third)
        await self.click_menu_item(table, "back", member=third)
        await self.click_menu_item(table, "away", member=third)
        await gameplay.play_until(table, [member, friend], self.rng)
        table = await self.click_button(table, "rematch", "rematch among friends")
        await self.measure_latency("rematch: the last to join", friend.click_button(table, "join"))
        question = await self.click_menu_item(table, "close")
        await self.measure_table_update(table, "close-confirm", member, question, "close-confirm")

        table = gameplay.track_table(
            member, await self.run_command("kniffel", "invite", invite=late)
        )
        await self.measure_latency("challenge: decline", late.click_button(table, "leave"))
        # `member` has reached the limit for inviting `friend`.
        table = gameplay.track_table(member, await friend.run_command("kniffel", invite=member))
        await self.measure_latency("challenge: accept", member.click_button(table, "join"))
        for _ in range(3):
            friend.post_message()
        old = table.message
        await gameplay.take_turn(
            gameplay.find_current_member(table.snapshot, [member, friend]), table
        )
        await self.measure_latency(
            "repost, after the response",
            member.wait_for_messages(lambda: table.message is not old),
        )
        await self.forfeit_game(table.message)

    async def measure_simultaneous_game(self) -> None:
        """Measure a full simultaneous game. It runs only once because it is slow."""
        members = [self.member, *self.guests]
        table = await self.member.run_command("kniffel", open=True)
        await self.click_button(table, "together", "lobby: all at once")
        for guest in self.guests:
            await guest.click_button(table, "join")
        await self.click_button(table, "start", "40 at once: start")
        sheets = [await m.wait_for_messages(partial(gameplay.find_sheet, m)) for m in members]
        sheets[0] = await self.click_button(table, "sheet", "40 at once: my sheet")
        await self.click_button(table, "standings", "40 at once: standings")

        def has_one_open_box(snapshot: Any) -> bool:
            return sum(action.startswith("box-") for action in snapshot.buttons) == 1

        for member, sheet in zip(members, sheets, strict=True):
            stop_condition = has_one_open_box if member is members[-1] else gameplay.is_over
            await gameplay.play_until(
                sheet, [member], self.rng, stop_condition, gameplay.choose_fastest_action
            )
        await asyncio.sleep(
            2 * MIN_EDIT_INTERVAL_SECONDS
        )  # exclude the edit throttle from the measurement
        while "roll" in sheet.snapshot.enabled_actions:
            await gameplay.play_action(member, sheet, sheet, "roll")
        box = next(action for action in sheet.snapshot.enabled_actions if action.startswith("box-"))
        member.click_button(sheet, box)
        await self.measure_latency(
            "40 at once: the result",
            member.wait_for_messages(lambda: gameplay.is_over(table.snapshot)),
        )
        await self.click_button(table, "sheet", "40 at once: all places")
        await self.click_button(table, "review", "40 at once: review")

    async def measure_daily_game(self, player: Any) -> None:
        """Measure the daily game with `player`, who must not have played it yet."""
        table = await self.measure_latency("/daily", player.run_command("daily"))
        await gameplay.play_until(table, [player], self.rng, choose=gameplay.choose_fastest_action)
        await self.measure_latency("daily: post the result", player.click_button(table, "share"))
        message = await self.measure_latency("/daily, its list", player.run_command("daily"))
        for label, prefix in (("review", "daily-review"), ("wins of the month", "daily-wins")):
            custom_id = find_component(message, prefix)["custom_id"]
            await self.measure_latency(f"daily: {label}", player.send_custom_id(message, custom_id))
        custom_id = find_component(message, "daily:")["custom_id"]
        await self.measure_latency("daily: a list", player.send_custom_id(message, custom_id))

    async def measure_help_card(self) -> None:
        """Measure the card's buttons, and the host's controls in a lobby that it opens."""
        card = await self.run_command("help")
        await self.click_by_prefix(await self.member.run_command("help"), "help: rules", "rules:")
        await self.forfeit_game(await self.click_button(card, "play-kniffel", "help: play"))
        lobby = await self.click_button(card, "open-schocken", "help: with friends")
        guest = self.guests[-1]
        await guest.click_button(lobby, "join")
        house_rules = lobby.snapshot.buttons["house-rules"]
        house_rule = house_rules["options"][-1]["value"]
        await self.send_component(lobby, "lobby: house rules", house_rules["custom_id"], house_rule)
        menu = await self.member.click_button(lobby, "menu")
        custom_id = menu.snapshot.get_custom_id("remove-0")
        self.member.send_custom_id(menu, custom_id, [str(guest.id)])
        removal = self.member.wait_for_messages(lambda: guest.name not in lobby.text)
        await self.measure_latency("lobby: remove a guest", removal)
        question = await self.click_menu_item(lobby, "close")
        await self.measure_table_update(
            lobby, "close-confirm", self.member, question, "close-confirm"
        )

    async def measure_substitution(self) -> None:
        """Measure the substitution of an idle player, after advancing the table clock."""
        pairs = [(self.member, guest) for guest in self.guests[:REPEATS]]
        tables = [await gameplay.start_game("knobel", *pair) for pair in pairs]
        await self.bot.restart(clock_advance_seconds=10 * MINUTE)
        for pair, message in zip(pairs, tables, strict=True):
            idle, table = (
                gameplay.find_current_member(message.snapshot, pair),
                gameplay.track_table(self.member, message),
            )
            [waiting] = [member for member in pair if member is not idle]
            _table, reminder = await wait_until(
                partial(_find_table_and_reminder, waiting, table.table_id)
            )
            click_interaction = gameplay.play_action(waiting, table, reminder, "stand-in")
            await self.measure_latency("stand-in", click_interaction)


def _find_table_and_reminder(member: Any, table_id: int) -> list[Any]:
    messages = gameplay.find_table_messages(member, table_id)
    return list(messages) if len(messages) == 2 else []


async def _run_benchmark(results: int, repeats: int) -> ScreenBenchmark:
    async with create_bot() as bot:
        benchmark = ScreenBenchmark(bot)
        if results:
            await synthetic_data.populate_database(
                bot.database, benchmark.member.guild_id, benchmark.member.id, results
            )
        await bot.start()
        await wait_until_ready(bot)
        await benchmark.store_finished_tables(
            round(results * synthetic_data.MAIN_USER_RESULT_RATIO)
        )
        for repeat in range(repeats):
            await benchmark.measure_games()
            await benchmark.measure_multiplayer()
            await benchmark.measure_daily_game(benchmark.guests[repeat])
            await benchmark.measure_help_card()
            await screens_tournament.measure_tournament(benchmark)
            await screens_menus.measure_member_menus(benchmark)
            await screens_menus.measure_moderator_menus(benchmark, repeat)
        await benchmark.measure_house_moves()
        await benchmark.measure_simultaneous_game()
        await benchmark.measure_substitution()
        await screens_menus.measure_deletions(benchmark)
        await screens_cli.measure_subcommands(benchmark)
        assert "ERROR" not in bot.log, bot.log
        return benchmark


def main(quick: bool = False) -> None:
    sizes = QUICK_SIZES if quick else SIZES
    benchmarks = [
        asyncio.run(_run_benchmark(results, 1 if quick else REPEATS)) for results in sizes
    ]
    print("Milliseconds to the response (median), by the number of results in the server")
    print(f"{'':<32}" + "".join(f"{results:>9,}" for results in sizes))
    for label in sorted(label for label, seconds in benchmarks[-1].seconds.items() if seconds):
        times = (
            1e3 * median(benchmark.seconds[label] or [float("nan")]) for benchmark in benchmarks
        )
        print(f"{label:<32}" + "".join(f"{milliseconds:>9.1f}" for milliseconds in times))


@click.command(help=__doc__)
@click.option("--quick", is_flag=True, help="A smaller server and no repeats, for a first look.")
def command(quick: bool) -> None:
    main(quick)


if __name__ == "__main__":
    command()
