"""The part of `benchmarks.screens` for the command line. Each time includes starting Python."""

import asyncio
import subprocess
import sys

from benchmarks.screen_timer import ScreenTimer
from data import database_file


async def measure_subcommands(timer: ScreenTimer) -> None:
    """Measure all subcommands but `run` and `demo`. This stops the bot and deletes its database."""
    bot = timer.bot

    async def measure_subcommand(*arguments: str) -> None:
        command = [sys.executable, "-c", "from bot.cli import main; main()", *arguments]
        output = asyncio.to_thread(subprocess.check_output, command, env=bot.environment)
        await timer.measure_latency(f"wirtshaus {arguments[0]}", output)

    backup_path = str(bot.home / "backup")
    await measure_subcommand("--help")
    await measure_subcommand("advise", "knobel", "--dice", "113466", "--throws-left", "2")
    await measure_subcommand("solve", "schocken")
    await measure_subcommand("status")
    await measure_subcommand("backup", backup_path)
    await bot.stop()
    await measure_subcommand("delete-user", "--yes", str(timer.guests[0].id))
    await measure_subcommand("restore", "--yes", backup_path)
    for path in (bot.database, *database_file.get_side_files(bot.database)):
        path.unlink(missing_ok=True)
    await measure_subcommand("init")
