"""Fixtures for all tests: the solved games, a database, and the bot in SimCord."""

import gc
import logging
import sqlite3
from contextlib import closing
from functools import partial

import pytest
import simcord
from hypothesis import settings

import bot.cli  # noqa: F401 (limits NumPy to one thread, which must precede its import)
from bot.client import Wirtshaus
from bot.garbage_collection import YOUNG_GENERATION_THRESHOLD
from cogs.ui.dice import ALL_DICE
from data import database_file, solver_cache
from data.database import Database
from rules.wirt.wirt import Wirt
from tests.support.harness import BotHarness

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
gc.set_threshold(YOUNG_GENERATION_THRESHOLD)


@pytest.hookimpl(wrapper=True)
def pytest_xdist_auto_num_workers():
    """Add a worker to those for each core, since end-to-end tests often wait for timers."""
    return (yield) + 1


@pytest.fixture(scope="session")
def solutions_dir(pytestconfig):
    """The solver cache, which pytest keeps between runs."""
    return pytestconfig.cache.mkdir("wirt")


@pytest.fixture(scope="session")
def solutions(solutions_dir):
    return solver_cache.load_solutions(solutions_dir, lambda variant, share: None)


@pytest.fixture(scope="session")
def wirt(solutions):
    return Wirt(solutions)


@pytest.fixture
def database_path(tmp_path):
    return tmp_path / "wirtshaus.sqlite3"


@pytest.fixture(scope="session")
def empty_database_path(tmp_path_factory):
    """A migrated database to copy. Its fixed secret seeds the dice of the daily game."""
    path = tmp_path_factory.mktemp("template") / "wirtshaus.sqlite3"
    database_file.prepare_database(path)
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("UPDATE installation SET secret = ?", (bytes(range(32)),))
    return path


@pytest.fixture
async def db(database_path, empty_database_path):
    if not database_path.exists():
        empty_database_path.copy(database_path)
    database_file.prepare_database(database_path)
    async with await Database.open_file(database_path, commit_interval_seconds=0) as db:
        await db._writer.execute("PRAGMA synchronous = OFF")  # No test cuts the power.
        yield db
        # SimCord cancels the tasks of a bot that has not settled. A `CancelledError` here would
        # abort the teardown, and every later test would get this test's fixtures.
        if db._commit_task and db._commit_task.cancelled():
            db._commit_task = None


@pytest.fixture
async def env(db, wirt):
    bot = Wirtshaus(db, "en", shard_count=1)
    bot.wirt_future.set_result(wirt)
    env = simcord.Env(bot, settle_timeout=60)
    # By default SimCord polls a busy bot every 50 ms, which would dominate a test's duration.
    env._settle_internal = partial(env._settle_internal, idle=0.001)
    for die in ALL_DICE:  # Uploading them would triple the duration of this fixture.
        env.backend.create_application_emoji(die.emoji_name)
    await env.start()
    yield env
    await env.shutdown()
    env.raise_errors()


@pytest.fixture
async def harness(env, wirt, caplog):
    """The bot in a simulated guild. A logged error fails the test."""
    harness = BotHarness(env, wirt)
    await harness.install_scripted_dice()
    yield harness
    errors = [record for record in caplog.get_records("call") if record.levelno >= logging.ERROR]
    assert not errors, errors[0].getMessage()
