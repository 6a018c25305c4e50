from contextlib import asynccontextmanager

import pytest
import pytest_asyncio

from tests.support.chaos.audit import find_secrets
from tests.support.fake_discord.server import FakeDiscordServer
from tests.support.process import fast_timers
from tests.support.process.bot_process import BotProcess
from tests.support.process.timeouts import configure_timeouts


@pytest.fixture(scope="session")
def create_bot(solutions_dir, solutions):
    """A factory of unstarted bots that checks for invalid payloads, secrets and tracebacks."""

    @asynccontextmanager
    async def create_bot(home, has_real_timeouts=False, **server_options):
        async with (
            FakeDiscordServer(**server_options) as discord,
            BotProcess(discord, home, solutions_dir) as bot,
        ):
            configure_timeouts(bot, has_real_timeouts=has_real_timeouts)
            try:
                yield bot
            finally:
                print(bot.log)
        assert not discord.invalid_payloads
        assert not find_secrets(bot.log)
        assert "Traceback" not in bot.log, bot.log.partition("Traceback")[2][:3000]

    return create_bot


@pytest.fixture
async def unstarted_bot(create_bot, tmp_path, request):
    has_real_timeouts = bool(request.node.get_closest_marker("real_timeouts"))
    async with create_bot(tmp_path, has_real_timeouts) as bot:
        yield bot


@pytest.fixture
async def bot(unstarted_bot):
    await unstarted_bot.start()
    return unstarted_bot


@pytest.fixture
async def fast_timer_bot(unstarted_bot):
    unstarted_bot.program = fast_timers.PROGRAM
    await unstarted_bot.start()
    return unstarted_bot


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def shared_bot(create_bot, tmp_path_factory):
    """One bot process per test module. Each test must create its own members."""
    async with create_bot(tmp_path_factory.mktemp("wire")) as bot:
        await bot.start()
        yield bot
