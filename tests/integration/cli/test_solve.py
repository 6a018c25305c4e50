from contextlib import chdir

import pytest
from click.testing import CliRunner

from bot.cli import main


def run_solve(tmp_path, *arguments):
    with chdir(tmp_path):  # avoids reading the developer's .env
        return CliRunner().invoke(
            main, ["solve", *arguments], env={"WIRTSHAUS_DATA_DIR": str(tmp_path)}
        )


@pytest.mark.parametrize(
    ("game", "expected_texts"),
    [
        ("schocken", ["0.516629789", "0.508324"]),
        ("Mäxchen", ["0.647939009", "0.542653"]),
        ("KNIFFEL", ["Kniffel: expected score 245.87", "100: expected score 254.58"]),
    ],
)
def test_solve_prints_the_value_of_a_game(tmp_path, game, expected_texts):
    result = run_solve(tmp_path, game)
    assert all(text in result.stdout for text in expected_texts)
    assert ("50%" in result.stderr) == (game == "KNIFFEL")


def test_an_unknown_game_is_reported(tmp_path):
    result = run_solve(tmp_path, "poker")
    assert result.exit_code == 2
    assert "'poker' is not one of kniffel" in result.stderr
