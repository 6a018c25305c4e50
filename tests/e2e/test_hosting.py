"""The installed files, and errors that occur before the bot connects to Discord."""

import re
import ssl
import subprocess
import sys
from pathlib import Path
from unittest.mock import AsyncMock, Mock

import aiohttp
import click
import pytest
from click.testing import CliRunner

from bot import lifecycle
from bot.cli import main

ROOT = Path(__file__).parents[2]


@pytest.fixture
def run_bot(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("DISCORD_TOKEN", raising=False)
    return lambda **env: CliRunner().invoke(main, ["run"], env=env).stderr


@pytest.mark.parametrize("name", [".env.txt", "env"])
def test_a_misnamed_env_file_is_reported(run_bot, name):
    Path(name).write_text("DISCORD_TOKEN=secret")
    assert f"There is a file {name} here" in run_bot()


def test_an_unknown_home_directory_is_reported(run_bot):
    assert "~nobody-here is not a home directory" in run_bot(WIRTSHAUS_DATA_DIR="~nobody-here/x")


async def test_a_certificate_error_is_distinguished_from_a_network_error():
    error = aiohttp.ClientConnectorCertificateError(Mock(), ssl.SSLCertVerificationError())
    with pytest.raises(click.ClickException, match=r"Install Certificates\.command"):
        await lifecycle._connect_bot(Mock(start=AsyncMock(side_effect=error)), "token")


def test_every_command_loads_without_the_demos_extra():
    code = "import sys; sys.modules['simcord'] = None; from bot.cli import main; main()"
    assert "demo" in subprocess.check_output([sys.executable, "-c", code, "-h"], cwd=ROOT).decode()


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="needs a git checkout")
def test_a_windows_checkout_keeps_lf_line_endings_in_scripts():
    git = ["git", "-c", "core.autocrlf=true", "cat-file", "--filters"]
    assert b"\r" not in subprocess.check_output([*git, "HEAD:deploy/pause-on-failure"], cwd=ROOT)


def test_the_dockerfile_needs_no_buildkit():
    assert not re.search(r"--chmod|--link|--mount|<<", (ROOT / "Dockerfile").read_text())
