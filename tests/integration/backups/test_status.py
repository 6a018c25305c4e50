"""`wirtshaus status` without a bot process."""

import errno
import subprocess
import sys

import click
import pytest

from bot import heartbeat
from bot.data_dir import lock_data_directory


def test_status_reports_the_directory_its_contents_and_the_last_backup(directory, run_cli):
    assert "Last backup:    none" in run_cli("status").stdout
    run_cli("backup")
    result = run_cli("status")
    assert result.exit_code == 1
    [backup] = directory.backups.list_backups()
    for expected in (f"directory: {directory.path}", "1 player(s)", backup.path, "not connected"):
        assert str(expected) in result.stdout


def test_a_killed_or_hanging_bot_is_not_connected(directory, run_cli, monkeypatch):
    heartbeat.write_heartbeat(directory.path, is_connected=True, backup_error=None)
    with lock_data_directory(directory.path):
        assert run_cli("status").exit_code == 0
    assert run_cli("status").exit_code == 1
    monkeypatch.setattr(heartbeat, "TIMEOUT_SECONDS", 0)
    with lock_data_directory(directory.path):
        assert run_cli("status").exit_code == 1


@pytest.mark.parametrize("command", ["status", "backup", "restore"])
@pytest.mark.parametrize("line_count", [0, 1, 2, 3])
def test_a_closed_output_pipe_is_not_reported(run_cli, directory, monkeypatch, command, line_count):
    run_cli("backup")
    printed_lines = []

    def print_line(line):
        if len(printed_lines) == line_count:
            raise BrokenPipeError(errno.EPIPE, "Broken pipe")
        printed_lines.append(line)

    monkeypatch.setattr(click, "echo", print_line)
    assert run_cli(command, input="y\n").stderr == ""


def test_status_imports_no_large_library(pytestconfig):
    code = "import sys, bot.cli.status; print(*sys.modules)"
    output = subprocess.check_output([sys.executable, "-c", code], cwd=pytestconfig.rootpath)
    assert not {b"discord", b"numpy", b"aiohttp"} & set(output.split())
