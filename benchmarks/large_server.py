"""How long a server with a long history delays the moves of another server.

A player in another server clicks without a pause, while the large server makes each request.
"""

import asyncio
import sqlite3
from collections.abc import Awaitable, Callable
from contextlib import closing
from random import Random
from statistics import median
from time import monotonic
from typing import Any

import click

from benchmarks import synthetic_data
from benchmarks.harness import SoloPlayer, create_bot, get_cpu_seconds, wait_until_ready
from data import database_file
from tests.support.fake_discord import gameplay, payloads
from tests.support.large_guild import insert_history
from tests.support.polling import wait_until

RESULT_COUNT = 1_000_000
FREQUENT_PLAYER_TABLE_COUNT = 5000
TIMEOUT_SECONDS = 600
CLICK_INTERVAL_SECONDS = 0.02
MAX_WAIT_MS = 100


class LargeServerBenchmark:
    def __init__(self, bot: Any) -> None:
        self.bot = bot
        self.frequent_player, self.moderator, self.newcomer = (
            bot.discord.create_member(name, permissions=payloads.ALL_PERMISSIONS)
            for name in ("Frequent player", "Moderator", "Newcomer")
        )
        self.player = SoloPlayer(bot, "kniffel", 1)

    async def measure_request(self, label: str, request: Awaitable[object]) -> None:
        """Print the duration of `request`, and the response times of the moves during it."""
        started_at, cpu_seconds = monotonic(), get_cpu_seconds(self.bot)
        task, latencies = asyncio.ensure_future(request), list[float]()
        while not (task.done() and latencies):
            clicked_at = monotonic()
            await self.player.play_actions(1)
            latencies.append(1e3 * (monotonic() - clicked_at))
            await asyncio.sleep(CLICK_INTERVAL_SECONDS)
        await task
        print(
            f"{label:<34}{monotonic() - started_at:>9.1f}"
            f"{get_cpu_seconds(self.bot) - cpu_seconds:>9.1f}"
            f"{median(latencies):>11.0f}{max(latencies):>10.0f}{len(latencies):>7}"
            f"{sum(latency > MAX_WAIT_MS for latency in latencies):>6}",
            flush=True,
        )

    async def wait_until_warm(self) -> None:
        """Exclude the start, and the first use of the solver's tables, from the measurement."""
        await wait_until_ready(self.bot)
        await self.player.play_actions(10)

    async def click_until(self, member: Any, custom_id: str, is_done: Callable[[Any], Any]) -> None:
        """Send `custom_id`, and wait until `is_done` is true of the interaction's messages."""
        message = await member.run_command("privacy")
        interaction = member.send_custom_id(message, custom_id)
        await wait_until(
            lambda: any(map(is_done, (message, *interaction.responses))), TIMEOUT_SECONDS
        )

    async def remove_entries(self, custom_id: str) -> None:
        await self.click_until(self.moderator, custom_id, lambda message: "I have" in message.text)
        await self.wait_for_no_rows("SELECT 1 FROM pending_removals")

    async def wait_for_no_rows(self, sql: str) -> None:
        async with asyncio.timeout(TIMEOUT_SECONDS):
            while await asyncio.to_thread(self.bot.fetch_rows, sql):  # noqa: ASYNC110
                await asyncio.sleep(0.1)

    async def show_statistics(self) -> None:
        await self.frequent_player.run_command("stats")
        await self.frequent_player.run_command("highscores", period="champions")
        message = await self.frequent_player.run_command("highscores", game="kniffel")
        last_page_id = f"highscores:{self.frequent_player.id}:kniffel:all:9999"
        await self.frequent_player.send_custom_id(message, last_page_id)

    async def change_time_zone(self) -> None:
        message = await self.moderator.run_command("settings")
        await self.moderator.send_custom_id(message, "settings-zone:UTC")

    async def delete_data(self, member: Any) -> None:
        custom_id = "privacy-confirm:everywhere"
        await self.click_until(member, custom_id, lambda message: "Done" in message.text)

    async def export_file(self, member: Any, custom_id: str) -> None:
        await self.click_until(member, custom_id, lambda message: message.files)

    async def measure_all_requests(self, result_count: int) -> None:
        bot, frequent_player, measure = self.bot, self.frequent_player, self.measure_request
        database_file.prepare_database(bot.database)
        await asyncio.to_thread(
            insert_history, bot.database, frequent_player.guild_id, frequent_player.id, result_count
        )
        print(f"{result_count:,} results, {bot.database.stat().st_size / 1e6:.0f} MB")
        print(
            f"{'':<34}{'seconds':>9}{'CPU':>9}{'median ms':>11}{'worst ms':>10}{'moves':>7}"
            f"{f'>{MAX_WAIT_MS}':>6}"
        )
        await bot.start()
        await self.wait_until_warm()
        await measure(
            "The daily backup",
            wait_until(lambda: "Saved the daily backup" in bot.log, TIMEOUT_SECONDS),
        )
        table = await frequent_player.run_command("kniffel")
        await gameplay.play_until(table, [frequent_player], Random(0))
        pairs = [
            (id_, table.snapshot.table_id) for id_ in range(1, FREQUENT_PLAYER_TABLE_COUNT + 1)
        ]
        synthetic_data.copy_tables(bot.database, pairs, frequent_player.id)
        database_file.truncate_wal(bot.database)  # or the next move would checkpoint the copies

        await measure("No request", asyncio.sleep(5))
        await measure("/stats and /highscores", self.show_statistics())
        await measure("A new time zone", self.change_time_zone())
        await measure("The CSV export", self.export_file(self.moderator, "export:german"))
        await measure(
            "A frequent player's export", self.export_file(frequent_player, "privacy-export")
        )
        await measure("Deleting a user without data", self.delete_data(self.newcomer))
        await measure("Resetting a list", self.remove_entries("reset-confirm:kniffel:wirt"))
        await measure("Deleting a frequent player", self.delete_data(frequent_player))
        await self.measure_member_removal()
        await self.measure_guild_deletion()
        assert "ERROR" not in bot.log, bot.log

    async def measure_member_removal(self) -> None:
        """Measure the removal of another frequent player, who takes over 1 in 19 of the results."""
        member = self.newcomer
        await self.bot.stop()  # the setup holds the write lock for seconds
        with closing(sqlite3.connect(self.bot.database)) as connection, connection:
            connection.executescript(
                f"""UPDATE results SET user_id = {member.id}
                WHERE guild_id = {member.guild_id} AND sequence % 19 = 1;
                UPDATE OR IGNORE entries SET user_id = {member.id}
                WHERE guild_id = {member.guild_id} AND sequence % 19 = 1;"""
            )
        await self.bot.start()
        await self.wait_until_warm()
        custom_id = f"remove-all:kniffel:wirt:all:{member.id}"
        await self.measure_request("Removing one from all lists", self.remove_entries(custom_id))

    async def measure_guild_deletion(self) -> None:
        guild_id = self.frequent_player.guild_id
        await self.bot.stop()
        self.bot.execute_sql("UPDATE servers SET is_being_deleted = 1 WHERE guild_id = ?", guild_id)
        await self.bot.start()
        await self.wait_until_warm()
        await self.measure_request(
            "Deleting the whole server",
            self.wait_for_no_rows("SELECT 1 FROM servers WHERE is_being_deleted"),
        )


async def _run_benchmark(result_count: int) -> None:
    async with create_bot() as bot:
        await LargeServerBenchmark(bot).measure_all_requests(result_count)


def main(result_count: int = RESULT_COUNT) -> None:
    asyncio.run(_run_benchmark(result_count))


@click.command(help=__doc__)
@click.option("--results", "result_count", default=RESULT_COUNT, type=click.IntRange(1000))
def command(result_count: int) -> None:
    main(result_count)


if __name__ == "__main__":
    command()
