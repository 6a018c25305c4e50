import pytest
from click.testing import CliRunner

from bot.cli import main
from bot.settings import load_settings
from tests.support.databases import add_members


@pytest.fixture
def unused_directory(tmp_path, monkeypatch):
    """Return the commands' empty data directory, which is the parent of `database_path`."""
    monkeypatch.chdir(tmp_path)  # avoids reading the developer's .env
    monkeypatch.setenv("WIRTSHAUS_DATA_DIR", str(tmp_path))
    monkeypatch.delenv("WIRTSHAUS_BACKUP_DIR", raising=False)
    return load_settings().data_directory


@pytest.fixture
def directory(unused_directory):
    """Return the data directory with a database that has one member, Anna."""
    unused_directory.prepare_database()
    add_members(unused_directory.database_path, "Anna")
    return unused_directory


@pytest.fixture
def run_cli(unused_directory):
    def run_cli(*arguments, **options):
        return CliRunner().invoke(main, [*map(str, arguments)], catch_exceptions=False, **options)

    return run_cli
