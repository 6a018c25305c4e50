"""Loading settings from .env files and the environment, including malformed ones."""

import click
import pytest

from bot.settings import load_settings

CANONICAL_ENV = "DISCORD_TOKEN=abc.def\nWIRTSHAUS_LANGUAGE=en\nWIRTSHAUS_DATA_DIR=bot data\n"


@pytest.fixture(autouse=True)
def env_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for line in CANONICAL_ENV.splitlines():
        monkeypatch.delenv(line.partition("=")[0], raising=False)
    return tmp_path / ".env"


def load_setting_values():
    settings = load_settings()
    return settings.token, settings.language, str(settings.data_dir)


@pytest.mark.parametrize(
    "content",
    [
        CANONICAL_ENV,
        "\ufeff" + CANONICAL_ENV.replace("\n", "\r\n"),
        CANONICAL_ENV.replace("=", ' = "').replace("\n", '"  \n'),
        CANONICAL_ENV.replace("=", "=' ").replace("\n", " ' # mine\n"),
        CANONICAL_ENV.replace("=", "=“").replace("\n", "”\n"),
        "".join(f"export {line}\n\n" for line in CANONICAL_ENV.splitlines()),
        CANONICAL_ENV.replace("=en", "=EN"),
        CANONICAL_ENV.replace("=en", "=en-GB"),
        CANONICAL_ENV.replace("=abc", "=Bot abc"),
        f"WIRTSHAUS_DATA_DIR=\n{CANONICAL_ENV}{CANONICAL_ENV}DISCORD_TOKEN_OLD=x",
        "PREFIX=bot\n" + CANONICAL_ENV.replace("=bot", "=${PREFIX}"),
        CANONICAL_ENV.lower() + "SOMETHING_ELSE=1",
    ],
)
def test_formatting_variants_equal_the_canonical_file(env_file, content):
    env_file.write_bytes(content.encode())
    assert load_setting_values() == ("abc.def", "en", "bot data")


def test_the_environment_takes_precedence_and_may_contain_quotes(env_file, monkeypatch):
    env_file.write_text(CANONICAL_ENV)
    monkeypatch.setenv("WIRTSHAUS_LANGUAGE", '"DE" ')
    assert load_setting_values() == ("abc.def", "de", "bot data")


def test_the_example_gives_the_defaults(env_file, pytestconfig):
    defaults = load_settings()
    env_file.write_bytes((pytestconfig.rootpath / ".env.example").read_bytes())
    assert load_settings() == defaults
    assert defaults.token is None
    assert defaults.language == "de"
    assert defaults.data_dir.name == "wirtshaus"


@pytest.mark.parametrize(
    ("content", "expected_error"),
    [
        (CANONICAL_ENV.encode("utf-16"), "not UTF-8"),
        (CANONICAL_ENV.replace("data", "würfel").encode("cp1252"), "not UTF-8"),
        (CANONICAL_ENV.replace("=en", "=fr").encode(), "WIRTSHAUS_LANGUAGE must be de or en"),
        (
            CANONICAL_ENV.replace("LANGUAGE", "LANGAUGE").encode(),
            "WIRTSHAUS_LANGAUGE is not a setting",
        ),
        (CANONICAL_ENV.replace("abc.", "abc. ").encode(), "DISCORD_TOKEN holds a space"),
        (CANONICAL_ENV.replace("bot data", r'"C:\new\table"').encode(), "control character"),
        (CANONICAL_ENV.replace("DATA_DIR=", "DATA_DIR: ").encode(), "Line 3 of .env"),
        (CANONICAL_ENV.replace("=abc", '="abc').encode(), "Line 1 of .env"),
        (b"abc.def\n", "Line 1 of .env"),
        (
            CANONICAL_ENV.replace("WIRTSHAUS_DATA", "WIRTHAUS_DATA").encode(),
            "WIRTHAUS_DATA_DIR is not a set",
        ),
        (
            CANONICAL_ENV.replace("WIRTSHAUS_DATA", "WIRTSHAUS-DATA").encode(),
            "WIRTSHAUS-DATA_DIR is not",
        ),
        (CANONICAL_ENV.replace("bot data", "$HOME/data").encode(), r"DATA_DIR holds \$HOME"),
        (CANONICAL_ENV.replace("bot data", r"%LOCALAPPDATA%\w").encode(), "holds %LOCALAPPDATA%"),
        (CANONICAL_ENV.replace("bot data", "${NOT_SET}/data").encode(), "Line 3 .*NOT_SET"),
        (f"{CANONICAL_ENV}WIRTSHAUS_BACKUP_DIR=$env:TEMP".encode(), r"BACKUP_DIR holds \$env:TEMP"),
        (
            f"{CANONICAL_ENV}WIRTSHAUS_DATA_DIR=".encode(),
            "Line 4 of .env sets WIRTSHAUS_DATA_DIR again",
        ),
    ],
)
def test_an_invalid_file_is_reported_without_the_token(env_file, content, expected_error):
    env_file.write_bytes(content)
    with pytest.raises(click.ClickException, match=expected_error) as exception_info:
        load_settings()
    assert "abc" not in exception_info.value.message


def test_a_misspelled_environment_variable_is_reported(monkeypatch):
    monkeypatch.setenv("WIRTSHAUS_DATADIR", "/srv/x")
    with pytest.raises(click.ClickException, match="WIRTSHAUS_DATADIR is not a setting"):
        load_settings()


def test_a_directory_that_the_locale_cannot_encode_is_refused(env_file, monkeypatch):
    monkeypatch.setattr("os.fsencode", lambda path: path.encode("ascii"))
    env_file.write_text("WIRTSHAUS_DATA_DIR=würfel", "utf-8")
    with pytest.raises(click.ClickException, match="Use a UTF-8 locale"):
        load_settings()
