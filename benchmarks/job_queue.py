"""Peak memory and fairness under many concurrent export and chart requests."""

import asyncio
from contextlib import suppress
from random import Random
from time import monotonic
from typing import Any

import psutil

from benchmarks import synthetic_data
from benchmarks.harness import MEGABYTE, create_bot, wait_until_ready
from tests.support.fake_discord import gameplay, payloads
from tests.support.polling import wait_until

RESULT_COUNT = 100_000
FINISHED_TABLE_COUNT = 2000
JOB_TIMEOUT_SECONDS = 600


class PeakMemoryMonitor:
    """Tracks the peak combined RSS of the bot process and its children."""

    def __init__(self, bot: Any) -> None:
        self.process = psutil.Process(bot.process.pid)
        self.bytes = 0

    async def monitor_memory(self) -> None:
        while True:
            with suppress(psutil.NoSuchProcess):
                # Between fork and exec, a child reports the RSS of its parent.
                parent_command = self.process.cmdline()
                children = [
                    child for child in self.process.children() if child.cmdline() != parent_command
                ]
                total_bytes = sum(
                    process.memory_info().rss for process in (self.process, *children)
                )
                self.bytes = max(self.bytes, total_bytes)
            await asyncio.sleep(0.02)


async def _measure_chart_seconds(member: Any) -> float:
    start, message = monotonic(), await member.run_command("stats")
    await wait_until(lambda: message.files, JOB_TIMEOUT_SECONDS)
    return monotonic() - start


async def _run_benchmark() -> None:
    async with create_bot() as bot:
        main_user, *moderators = (
            bot.discord.create_member("Regular", permissions=payloads.ALL_PERMISSIONS)
            for _ in range(11)
        )
        other_server_member = bot.discord.create_member("Stranger", server=1)
        await synthetic_data.populate_database(
            bot.database, main_user.guild_id, main_user.id, RESULT_COUNT
        )
        await bot.start()
        await wait_until_ready(bot)
        for member, game in (
            (other_server_member, "knobel"),
            (other_server_member, "kniffel"),
            (main_user, "kniffel"),
        ):
            table = await member.run_command(game)
            await gameplay.play_until(table, [member], Random(0))
        copies = [(copy, table.snapshot.table_id) for copy in range(1, FINISHED_TABLE_COUNT + 1)]
        synthetic_data.copy_tables(bot.database, copies, main_user.id)
        print(f"A chart, alone: {await _measure_chart_seconds(other_server_member):.1f} s")

        peak = PeakMemoryMonitor(bot)
        monitor_task = asyncio.create_task(peak.monitor_memory())
        menu = await main_user.run_command("privacy")
        exports = [main_user.click_button(menu, "privacy-export") for _ in range(10)]
        exports += [moderator.send_custom_id(table, "export:german") for moderator in moderators]
        for _ in range(20):
            main_user.run_command("stats")
        seconds = await _measure_chart_seconds(other_server_member)
        await wait_until(lambda: all(export.responses for export in exports), JOB_TIMEOUT_SECONDS)
        monitor_task.cancel()

        served_count = sum(bool(export.responses[0].files) for export in exports)
        print(
            f"With {RESULT_COUNT:,} results, one member asks for 10 exports and 20 charts at once,"
        )
        print("and 10 moderators for a CSV each:")
        print(f"  exports served: {served_count}; refused: {len(exports) - served_count}")
        print(f"  a chart in another server: {seconds:.1f} s")
        print(f"  peak memory, with child processes: {peak.bytes / MEGABYTE:.0f} MB")


def main() -> None:
    asyncio.run(_run_benchmark())


if __name__ == "__main__":
    main()
