import json
import shlex

import pytest
from click.testing import CliRunner

from bot.cli.advise import advise


@pytest.fixture
def run_advise(solutions, solutions_dir, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "wirt").symlink_to(solutions_dir)

    def run_advise(arguments, data_dir=tmp_path):
        env = {"WIRTSHAUS_DATA_DIR": str(data_dir)}
        return CliRunner().invoke(advise, shlex.split(arguments), env=env)

    return run_advise


def parse_ranking(result):
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def test_json_is_best_first_and_every_hold_has_the_locked_dice(run_advise):
    options = parse_ranking(
        run_advise(
            "knobel --dice 1,1,3,4,6,6 --locked 6,6 --throws-left 1 --open ones,sixes --upper 40"
            " --json"
        )
    )
    values = [option["value"] for option in options]
    assert values == sorted(values, reverse=True)
    assert options[0]["hold"] == [6, 6]
    assert all(option["hold"][-2:] == [6, 6] for option in options if "hold" in option)
    assert {option["score"] for option in options if "score" in option} == {"ones", "sixes"}


def test_the_default_output_is_a_table(run_advise):
    assert run_advise("kniffel --dice 66666 --throws-left 1 --open chance").stdout.splitlines()[
        :3
    ] == [
        "Move                   To come   Costs",
        "score chance             30.00    0.00",
        "hold 6 6 6 6             27.50    2.50",
    ]


@pytest.mark.parametrize(
    "arguments",
    [
        'kniffel --dice "1 1 3 4 6" --open "ones three_kind full_house"',
        'KNIFFEL --dice 11346 --open "Full House, three-kind,ONES,"',
        'Kniffel --dice " 1, 1, 3, 4, 6" --open "ones; Three of a Kind; fullhouse"',
        'kniffel --dice "6;4;3;1;1" --locked "" --open "ones full house three kind ones"',
        "kniffel --dice 1-1-3-4-6 --open [ones,three_of_a_kind,full_house]",
    ],
)
def test_input_variants_equal_the_canonical_form(run_advise, arguments):
    canonical_arguments = "kniffel --dice 1,1,3,4,6 --open ones,three_kind,full_house"
    assert parse_ranking(run_advise(f"{arguments} --json")) == parse_ranking(
        run_advise(f"{canonical_arguments} --json")
    )


@pytest.mark.parametrize(("upper", "value"), [(57, 5), (58, 40), (62, 40), (63, 5), (90, 5)])
def test_the_bonus_counts_only_until_it_is_earned(run_advise, upper, value):
    result = run_advise(f"kniffel --dice 11111 --throws-left 0 --open ones --upper {upper} --json")
    assert parse_ranking(result) == [{"score": "ones", "value": value}]


@pytest.mark.parametrize(
    ("rule", "value"),
    [("", 0), ("--extra-kniffel 50", 90), ("--extra-kniffel 100 --kniffel-struck", 40)],
)
def test_the_extra_kniffel_and_its_joker_are_scored(run_advise, rule, value):
    result = run_advise(f"kniffel --dice 22222 --throws-left 0 --open large_straight --json {rule}")
    assert parse_ranking(result) == [{"score": "large_straight", "value": value}]


@pytest.mark.parametrize(
    ("arguments", "expected_error"),
    [
        ("kniffel --dice 1234", "needs 5 faces, not 4"),
        ("knobel --dice 12345", "needs 6 faces, not 5"),
        ("kniffel --dice 1,2,3,4,7", "not '7'"),
        ("kniffel --dice 1,2,3,4,-5", "not '-'"),
        ("kniffel --dice 1,2,3,4,five", "not 'five'"),
        ("kniffel --dice 12345 --throws-left 3", "0, 1 or 2, not 3"),
        ("kniffel --dice 12345 --locked 1 --throws-left 1", "Kniffel locks no dice"),
        ("knobel --dice 123456 --locked 66 --throws-left 1", "among the --dice"),
        ("knobel --dice 123456 --locked 6 --throws-left 2", "No dice are --locked yet"),
        ("knobel --dice 123456 --locked 123456 --throws-left 1", "needs a free one"),
        ("knobel --dice 123456 --extra-kniffel 50", "not of Knobel"),
        ("kniffel --dice 12345 --kniffel-struck", "without five_kind"),
        ("kniffel --dice 12345 --open ones,sevens", "'sevens' is not a box"),
        ("kniffel --dice 12345 --open ,", "names no box"),
        ("kniffel --dice 12345 --upper 63", "filled: none"),
        ("kniffel --dice 12345 --open chance --upper -1", "cannot be -1"),
        ("kniffel --dice 12345 --open chance --upper 106", "cannot be 106"),
        ("kniffel --dice 12345 --open ones,twos,threes,fours --upper 7", "filled: fives, sixes"),
    ],
)
def test_invalid_input_is_reported_in_one_line(run_advise, arguments, expected_error):
    result = run_advise(arguments)
    assert result.exit_code == 1
    [line] = result.output.splitlines()
    assert expected_error in line


def test_an_unwritable_data_directory_is_reported(run_advise, tmp_path):
    (tmp_path / "file").touch()
    [line] = run_advise("kniffel --dice 12345", tmp_path / "file").output.splitlines()
    assert "Cannot write to" in line


def test_the_first_run_solves_one_variant_and_prints_progress_to_stderr(run_advise, tmp_path):
    result = run_advise("kniffel --dice 12345 --extra-kniffel 50 --json", tmp_path / "new")
    assert parse_ranking(result)[0]["score"] == "large_straight"
    assert "100%" in result.stderr
    assert [path.stem for path in tmp_path.glob("new/wirt/*.tables")] == ["kniffel-extra-50"]
