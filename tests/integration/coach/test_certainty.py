"""Hints and reviews say 0% or 100% only for what is impossible or certain."""

import re
from itertools import product
from random import Random
from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from cogs.coach.formatting import format_probability
from cogs.games.maexchen.coaching import MaexchenCoaching
from cogs.games.scorecard.coaching import ScorecardCoaching
from cogs.ui.dice_emojis import NO_EMOJIS
from rules.analysis.scorecard_curve import compute_scorecard_curve
from rules.games import log, registry
from rules.games.maexchen import MAEXCHEN, ROLL_VALUES
from rules.games.moves import Believe, Claim
from rules.games.registry import GameName
from rules.games.score_sheet import UPPER_BOXES, Sheet
from rules.games.scorecard import KNIFFEL, KNOBEL, Scorecard
from rules.wirt.advisor import Level
from tests.support.dice import play_with_faces, roll_faces

CERTAINTY_PATTERN = re.compile(r"(?<!\d)(0|100)%|is sure to|does not lift")


def build_hint(coaching_type, wirt, view, rival):
    presenter = SimpleNamespace(services=SimpleNamespace(wirt=wirt, emojis=NO_EMOJIS))
    return coaching_type(presenter).build_hint(view, rival)


def test_a_likely_bonus_is_not_reported_as_certain(wirt):
    sheet = Sheet((None, None, None, None, None, 24, 20, 20, 25, None, None, 50, 20))
    view = roll_faces(
        replace(Scorecard.create_initial(KNOBEL, 1, 0), sheets=(sheet,)), 5, 5, 2, 3, 4, 6
    )
    view = roll_faces(
        roll_faces(view, 5, 5, 1, 2, held_indices=(0, 1)), 5, 2, held_indices=(0, 1, 2, 3)
    )
    hint = build_hint(ScorecardCoaching, wirt, view, Level.WIRT)
    assert hint.move_text == "Fives for 25"
    assert "%" not in hint.reason
    assert "earns you the bonus" not in hint.reason


@pytest.mark.parametrize("variant", [KNIFFEL, KNOBEL, replace(KNIFFEL, extra_kniffel=100)])
def test_the_bonus_is_certain_only_when_earned_and_impossible_only_when_unreachable(wirt, variant):
    rng = Random(1)
    for _sample in range(500):
        sheet = best_sheet = Sheet()
        for face, box in enumerate(UPPER_BOXES, start=1):
            if is_filled := rng.random() < 0.6:
                sheet = sheet.fill_box(box, face * rng.randint(0, variant.dice_count))
            best_points = sheet[box] if is_filled else face * variant.dice_count
            best_sheet = best_sheet.fill_box(box, best_points)
        text = format_probability(wirt.get_odds(variant).get_bonus_probability(sheet))
        assert (text == "100%") == bool(sheet.bonus)
        assert (text == "0%") == (not best_sheet.bonus)


@pytest.mark.parametrize("variant", [KNIFFEL, KNOBEL])
def test_the_review_reports_a_large_lead_as_certain_only_when_the_loser_has_finished(wirt, variant):
    rng, steps = Random(1), []
    first_position = game = Scorecard.create_initial(variant, 2, 0)
    while not game.is_over:
        move = (
            rng.choice(game.get_legal_moves())
            if game.current_seat
            else wirt.choose_move(game, Level.WIRT, rng)
        )
        game, step = log.play_move(game, move, lambda _index: rng.randint(1, 6))
        steps.append(step)
    replay = list(log.replay_steps(first_position, steps))
    advisor, odds = wirt.scorecard_advisors[variant], wirt.get_odds(variant)
    for seat, expected_ending in enumerate([[">99%", "100%"], ["<1%", "0%"]]):
        curve = compute_scorecard_curve(advisor, odds, first_position, replay, seat, 0)
        texts = [format_probability(point.win_probability) for point in curve]
        assert texts[-2:] == expected_ending
        assert not CERTAINTY_PATTERN.search(" ".join(texts[:-1]))


@pytest.mark.parametrize("rival", [Level.AZUBI, Level.STAMMGAST])
def test_a_maexchen_hint_states_no_certainty_about_an_opponent_other_than_the_wirt(wirt, rival):
    opened = roll_faces(registry.create_initial_position(GameName.MAEXCHEN, 2, 1, None), 3, 1)
    for claim, faces in product(ROLL_VALUES[1:-1], [(), (3, 1), (5, 4), (6, 6)]):
        game = play_with_faces(opened, Claim(claim))
        view = (play_with_faces(game, Believe(), *faces) if faces else game).get_player_view(0)
        hint = build_hint(MaexchenCoaching, wirt, view, rival)
        if hint.move != Claim(MAEXCHEN):
            text = " ".join(hint.figure_lines).replace("**0%** · Claim 21", "")
            assert not CERTAINTY_PATTERN.search(text), text
