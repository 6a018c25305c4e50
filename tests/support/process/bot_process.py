"""Runs `wirtshaus run` as a child process that connects to the fake Discord server."""

import asyncio
import os
import signal
import sqlite3
import sys
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import psutil

from data import solver_cache
from data.repositories.tables import SELECT_LOG_SQL, decode_log
from data.table_record import decode_table
from tests.support.fake_discord import payloads
from tests.support.polling import WAIT_TIMEOUT_SECONDS, wait_until

ROOT = Path(__file__).parents[3]
STARTUP_TIMEOUT_SECONDS = 180
"""Long enough for a first start with an empty solver cache."""


def prepare_solutions_dir():
    """Return the test suite's solver cache, up to date, for runs outside pytest."""
    directory = ROOT / ".pytest_cache" / "d" / "wirt"
    solver_cache.load_solutions(directory, lambda *_progress: None)
    return directory


class BotProcess:
    def __init__(self, discord, home, solutions_dir, seed="0", program=("bot.cli", "run")):
        """If `solutions_dir` is None the solver cache is empty; an empty `seed` is random."""
        self.discord, self.home, self.seed, self.program = discord, home, seed, program
        self.data_dir = home / "data"
        self.database = self.data_dir / "wirtshaus.sqlite3"
        self.data_dir.mkdir(parents=True)
        if solutions_dir:
            solutions_dir.mkdir(parents=True, exist_ok=True)
            (self.data_dir / "wirt").symlink_to(solutions_dir)
        self.environment = {
            # These affect floating-point results in the shared solver cache.
            **{name: os.environ[name] for name in os.environ if name.startswith("OPENBLAS_")},
            "PYTHONPATH": str(ROOT),
            "HOME": str(Path.home()),
            "MPLCONFIGDIR": str(Path.home() / ".cache" / "matplotlib"),  # shared font cache
            "DISCORD_TOKEN": payloads.TOKEN,
            "WIRTSHAUS_DATA_DIR": str(self.data_dir),
        }
        self.port = discord.port
        self.process = None
        self.log = ""
        """The combined stdout and stderr of all starts."""
        self._start_count = 0

    async def __aenter__(self):
        return self

    async def __aexit__(self, _type, error, _traceback):
        await self.kill()
        if error:
            error.add_note(f"The end of the bot's log:\n{self.log[-3000:]}")

    async def launch(self, clock_offset_seconds=0):
        self._start_count += 1
        seed = self.seed and f"{self.seed}/{self._start_count}"  # different dice after each start
        launcher = (
            "-m",
            "tests.support.process.launcher",
            str(self.port),
            seed,
            str(clock_offset_seconds),
        )
        self.process = await self._spawn_python(*launcher, *self.program)
        self._log_reader_task = asyncio.create_task(self._read_log())

    async def start(self, clock_offset_seconds=0):
        """Launch the process and wait until all shards are connected."""
        gateway = self.discord.gateway
        gateway.sessions.clear()
        await self.launch(clock_offset_seconds)
        await wait_until(
            lambda: gateway.is_connected or not self.is_running, STARTUP_TIMEOUT_SECONDS
        )
        assert self.is_running, self.log

    @property
    def is_running(self):
        return self.process is not None and self.process.returncode is None

    async def wait_for_exit(self):
        async with asyncio.timeout(WAIT_TIMEOUT_SECONDS):
            await self._log_reader_task
            return await self.process.wait()

    async def stop(self):
        self.process.terminate()
        return await self.wait_for_exit()

    async def kill(self):
        if self.is_running:
            with suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)  # includes chart worker processes
            await self.wait_for_exit()

    async def restart(self, clock_advance_seconds=0):
        """Kill and start the bot, adding `clock_advance_seconds` to its stored uptime clock."""
        await self.kill()
        if clock_advance_seconds:
            self.execute_sql("UPDATE installation SET clock = clock + ?", clock_advance_seconds)
        await self.start()

    async def run_cli(self, *arguments):
        """Run `wirtshaus backup target`, and return its exit code and output."""
        launcher = ("-m", "tests.support.process.launcher", str(self.port), "", "0")
        process = await self._spawn_python(*launcher, "bot.cli", *map(str, arguments))
        output = await process.stdout.read()
        return await process.wait(), output.decode()

    def fetch_rows(self, sql, *parameters):
        with closing(sqlite3.connect(f"{self.database.as_uri()}?mode=ro", uri=True)) as connection:
            return connection.execute(sql, parameters).fetchall()

    def load_table(self, table_id):
        """Return the stored table `table_id` and its log."""
        with closing(sqlite3.connect(f"{self.database.as_uri()}?mode=ro", uri=True)) as connection:
            connection.execute("BEGIN")  # both queries read the same commit
            sql = "SELECT snapshot FROM tables WHERE id = ?"
            [(snapshot,)] = connection.execute(sql, (table_id,))
            log_rows = connection.execute(SELECT_LOG_SQL, {"table_id": table_id})
            return decode_table(snapshot), decode_log(log_rows)

    def has_no_due_tables(self):
        """Return whether no table has a pending post or deletion."""
        return not self.fetch_rows("SELECT id FROM tables WHERE due_at = 0")

    def has_no_unconfirmed_posts(self):
        return not self.fetch_rows(
            "SELECT id FROM tables WHERE snapshot -> 'unconfirmed_posts' NOTNULL"
        )

    async def wait_until_synchronized(self, target):
        """Wait until the table of `target` has stored its message id, and has no pending request.

        A response reaches the test before the bot has recorded it.
        """

        def is_synchronized():
            messages = self.load_table(target.snapshot.table_id)[0].messages
            return messages.message_id == target.message.id and not messages.has_pending_requests

        await wait_until(is_synchronized)

    def load_human_moves(self, table_id):
        return [step for step in self.load_table(table_id)[1] if not step.is_by_wirt]

    def load_dice_labels(self, table_id):
        """Return the dice labels expected for the stored state of `table_id`."""
        table, _log = self.load_table(table_id)
        faces = enumerate(table.position.faces)
        return [
            f"{face} •" if index in table.held_dice_indices else str(face) for index, face in faces
        ]

    def execute_sql(self, sql, *parameters):
        with closing(sqlite3.connect(self.database)) as connection, connection:
            connection.execute(sql, parameters)

    @contextmanager
    def lock_database(self):
        with closing(sqlite3.connect(self.database, isolation_level=None)) as connection:
            connection.execute("BEGIN IMMEDIATE")
            yield

    @contextmanager
    def simulate_full_disk(self):
        process = psutil.Process(self.process.pid)
        limits = process.rlimit(psutil.RLIMIT_FSIZE)
        process.rlimit(psutil.RLIMIT_FSIZE, (0, limits[1]))
        try:
            yield
        finally:
            process.rlimit(psutil.RLIMIT_FSIZE, limits)

    async def _spawn_python(self, *arguments):
        return await asyncio.create_subprocess_exec(
            sys.executable,
            *arguments,
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
            cwd=self.home,
            env=self.environment,
            start_new_session=True,
        )

    async def _read_log(self):
        async for line in self.process.stdout:
            self.log += line.decode()
