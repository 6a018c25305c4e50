"""The bot logs in while it solves the games, and interactions wait for the solutions."""

import os
import shutil
import signal

import psutil
import pytest
from filelock import FileLock

from data import solver_cache
from rules.games.scorecard import KNIFFEL
from tests.support.polling import wait_until

pytestmark = pytest.mark.real_timeouts


async def test_click_during_solving_is_deferred_and_then_applied(bot, solutions_dir):
    anna = bot.discord.create_member("Anna")
    table = await anna.run_command("kniffel")
    await bot.stop()
    cache_directory = bot.data_dir / "wirt"
    cache_directory.unlink()
    shutil.copytree(solutions_dir, cache_directory)
    cache_path = solver_cache.get_cache_path(cache_directory, KNIFFEL)
    cache_path.unlink()

    with FileLock(cache_path.with_suffix(".lock")):  # as if another process were solving it
        await bot.start()
        click = anna.click_button(table, "roll")
        await wait_until(lambda: click.acknowledgement_seconds)
        assert not bot.load_human_moves(table.snapshot.table_id)
        shutil.copy(solver_cache.get_cache_path(solutions_dir, KNIFFEL), cache_path)

    await anna.wait_for_messages(lambda: "hold-0" in table.snapshot.enabled_actions)
    assert len(bot.load_human_moves(table.snapshot.table_id)) == 1


@pytest.mark.parametrize(
    ("send_signal", "signal_number"), [(os.kill, signal.SIGTERM), (os.killpg, signal.SIGINT)]
)
async def test_shutdown_during_solving_answers_commands_and_kills_solvers(
    unstarted_bot, send_signal, signal_number
):
    bot = unstarted_bot
    (bot.data_dir / "wirt").unlink()
    await bot.start()
    command = bot.discord.create_member("Anna").run_command("kniffel")
    await wait_until(lambda: command.acknowledgement_seconds and "Solving Knobel" in bot.log)
    children = psutil.Process(bot.process.pid).children()

    send_signal(bot.process.pid, signal_number)

    assert await bot.wait_for_exit() == 0
    assert any("restarting" in message.snapshot.text for message in command.responses)
    assert not (bot.data_dir / "wirt" / "knobel.tables").exists()
    assert children
    await wait_until(lambda: not any(map(_is_alive, children)))


def _is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
