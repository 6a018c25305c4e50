"""Verifies by brute-force enumeration that a hint's reason is true and supports its move."""

import re
from collections import Counter, defaultdict
from functools import cache
from itertools import combinations, count, cycle, islice, product
from random import Random
from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from benchmarks.simulation import iterate_positions
from bot.cli.advise import build_sheet
from cogs.games.maexchen.coaching import MaexchenCoaching
from cogs.games.schocken.coaching import SchockenCoaching
from cogs.games.scorecard.coaching import ScorecardCoaching
from cogs.games.scorecard.sheet import get_box_name
from cogs.ui.dice_emojis import NO_EMOJIS
from rules.analysis.schocken_forecast import rank_pub_moves
from rules.games import registry
from rules.games.house_rules import HouseRules, MaexchenRules, PubRules
from rules.games.maexchen import MAEXCHEN, RANK_BY_VALUE, is_lie
from rules.games.moves import Believe, Box, Claim, Lift, Reroll, Roll, Stop
from rules.games.registry import GameName
from rules.games.score_sheet import BONUS_POINTS, FIXED_POINTS, score_box
from rules.games.scorecard import KNIFFEL, KNOBEL, Scorecard
from rules.wirt.advisor import Level
from tests.support.dice import play_with_faces
from tests.support.enumeration import (
    ROLLS,
    MaexchenRounds,
    SchockenRounds,
    ScorecardTurns,
    enumerate_throws,
    get_successor_states,
)

POSITION_COUNT = 150
POSITION_STRIDE = 3
"""Skipping positions spreads the sample over more games."""
BOOLEANS = (False, True)
PLACEHOLDERS = {"{%}": r"([<>]?\d+)%", "{#}": r"(−?[\d.]+)", "{…}": "(.+?)"}


def create_coaching(coaching_type, wirt):
    return coaching_type(SimpleNamespace(services=SimpleNamespace(wirt=wirt, emojis=NO_EMOJIS)))


def sample_decisions(wirt, name, rulesets):
    """Return `POSITION_COUNT` views in which seat 0 has a choice against the Wirt.

    Seat 0 cycles through optimal, weak and random play.
    """
    rng = Random(1)
    players = [lambda view, level=level: wirt.choose_move(view, level, rng) for level in Level]
    players[-1] = lambda view: rng.choice(view.get_legal_moves())

    def iterate_views():
        for number, house_rules in zip(count(), cycle(rulesets)):
            initial_position = registry.create_initial_position(
                name, 2, rng.randrange(2), house_rules
            )
            for game in iterate_positions(initial_position, (players[number % 3], players[0]), rng):
                if game.to_move == 0 and game.get_legal_moves() != [Roll()]:
                    yield game.get_player_view(0)

    return islice(iterate_views(), 0, POSITION_COUNT * POSITION_STRIDE, POSITION_STRIDE)


@cache
def compile_template(sentence):
    escaped = re.escape(sentence)
    for placeholder, group in PLACEHOLDERS.items():
        escaped = escaped.replace(re.escape(placeholder), group)
    return re.compile(escaped)


def assert_sentence_is_true(sentence, checks):
    """Assert that `sentence` matches a template in `checks`, and passes that template's check."""
    for template, check in checks.items():
        if match := compile_template(template).fullmatch(sentence):
            assert check(*match.groups()), sentence
            return
    pytest.fail(f"no template matches {sentence!r}")


def parse_ranking(lines):
    """Return the figure of each move in `lines`, by the move's text in lower case."""
    matches = re.findall(r"\*\*(.+?)%?\*\* · (.+)", "\n".join(lines))
    return {move_text.lower(): figure for figure, move_text in matches}


def matches_probability(actual, probability):
    if actual in ("0", "100"):
        return abs(probability - int(actual) / 100) < 1e-9
    if actual in ("<1", ">99"):
        return 0 < probability < 0.01 if actual == "<1" else 0.99 < probability < 1
    return matches_number(actual, 100 * probability)


def matches_number(actual, value):
    last_digit = 0.1 if "." in actual else 1
    return abs(float(actual.replace("−", "-")) - value) <= last_digit / 2 + 1e-3


class TurnOutcome:
    """The expected outcome of a move in Kniffel or Knobel."""

    def __init__(self, turns, odds, view, move):
        self.boxes, self.points, self.bonus, self.total = defaultdict(float), 0, 0, 0
        entries = turns.compute_entry_probabilities(view, move)
        for (box, points, extra), probability in entries.items():
            after = view.sheet.fill_box(box, points, extra)
            self.boxes[get_box_name(view, box)] += probability
            self.points += probability * (points + extra)
            self.bonus += probability * odds.get_bonus_probability(after)
            self.total += probability * (turns.get_entry_value(view.sheet, box, points) + extra)
        self.later = self.total - self.points - BONUS_POINTS * self.bonus


@cache
def compute_box_value(variant, box, held_faces, throws_left):
    """Return the expected points in `box` after holding `held_faces` and playing only for it."""
    if len(held_faces) == variant.dice_count:
        return score_box(box, held_faces)
    value = 0
    for thrown, probability in enumerate_throws(variant.dice_count - len(held_faces)):
        locked, free = (held_faces, thrown) if variant.locks else ((), held_faces + thrown)
        value += probability * compute_best_box_value(
            variant, box, locked, tuple(sorted(free)), throws_left - 1
        )
    return value


@cache
def compute_best_box_value(variant, box, locked_faces, free_faces, throws_left):
    sizes = range(len(free_faces) + 1) if throws_left else [len(free_faces)]
    return max(
        compute_box_value(variant, box, tuple(sorted(locked_faces + faces)), throws_left)
        for size in sizes
        for faces in set(combinations(free_faces, size))
    )


def build_scorecard_checks(coach, turns, view, hint):
    odds, sheet, move = coach.wirt.get_odds(view.variant), view.sheet, hint.move
    moves = {
        coach.format_move(view, option.move): option.move
        for option in turns.advisor.rank_moves(view)
    }
    boxes = {get_box_name(view, box): box for box in sheet.open_boxes}
    best = TurnOutcome(turns, odds, view, move)
    assert matches_number(parse_ranking(hint.figure_lines)[hint.move_text.lower()], best.total)
    max_points = max(map(view.score_box, sheet.open_boxes))

    def get_held_faces(roll):
        return tuple(sorted(view.faces[index] for index in roll.held_indices))

    def is_safe(box):
        held = get_held_faces(move)
        throws = enumerate_throws(view.dice_count - len(held))
        return all(score_box(box, held + faces) for faces, _probability in throws)

    def is_best_shot(name):
        values = {
            roll: compute_box_value(
                view.variant, boxes[name], get_held_faces(roll), view.throws_left
            )
            for roll in moves.values()
            if isinstance(roll, Roll)
        }
        completed_boxes = [
            box for box in sheet.open_boxes if box in FIXED_POINTS and view.score_box(box)
        ]
        return (
            best.boxes[name] > 0
            and values[move] > view.score_box(boxes[name])
            and values[move] == pytest.approx(max(values.values()))
            # A reason that ignores a completed combination must not give it up.
            and (not completed_boxes or is_safe(max(completed_boxes, key=FIXED_POINTS.__getitem__)))
        )

    def build_comparison(predicate):
        def check_comparison(move_text, *arguments):
            other = TurnOutcome(turns, odds, view, moves[move_text])
            return best.total > other.total - 1e-3 and predicate(other, *arguments)

        return check_comparison

    return {
        "You have no other move.": lambda: view.get_legal_moves() == [move],
        "That earns you the bonus of 35.": lambda: (
            sheet.fill_box(move.box, view.score_box(move.box)).bonus > sheet.bonus
        ),
        "No open box pays more for these dice.": lambda: view.score_box(move.box) == max_points > 0,
        "Nothing fits, and this is the box that you will miss least.": lambda: (
            max_points == 0
            and turns.get_entry_value(sheet, move.box, 0)
            == max(turns.get_entry_value(sheet, box, 0) for box in sheet.open_boxes)
        ),
        "{…} is safe, so you can try for {…}.": lambda safe, name: (
            is_safe(boxes[safe]) and is_best_shot(name)
        ),
        "That is your best shot at {…}.": is_best_shot,
        "That gets the most out of {…}, on average.": is_best_shot,
        "Nothing is better, but “{…}” is about as good.": build_comparison(
            lambda other: best.total - other.total < 0.051
        ),
        "Better than “{…}”: it makes the bonus likelier.": build_comparison(
            lambda other: best.bonus > other.bonus
        ),
        "Better than “{…}”: this turn brings more points on average.": build_comparison(
            lambda other: best.points > other.points
        ),
        "Better than “{…}”: {…} is worth saving for later.": build_comparison(
            lambda other, name: best.boxes[name] < other.boxes[name] and best.later > other.later
        ),
        "Better than “{…}”: you finish with a little more on average.": build_comparison(
            lambda other: 0 < best.total - other.total < 1
        ),
    }


@pytest.mark.parametrize(
    ("name", "rulesets"),
    [
        (GameName.KNIFFEL, [None, None, HouseRules(50), HouseRules(100)]),
        (GameName.KNOBEL, [None]),
    ],
)
def test_every_claim_at_kniffel_and_knobel_is_true(wirt, name, rulesets):
    coach = create_coaching(ScorecardCoaching, wirt)
    turns = {
        variant: ScorecardTurns(advisor) for variant, advisor in wirt.scorecard_advisors.items()
    }
    for view in sample_decisions(wirt, name, rulesets):
        hint = coach.build_hint(view, Level.WIRT)
        assert_sentence_is_true(
            hint.reason, build_scorecard_checks(coach, turns[view.variant], view, hint)
        )


@pytest.mark.parametrize(
    ("variant", "open_boxes", "upper_total"),
    [
        (KNIFFEL, {Box.SIXES}, 45),
        (KNIFFEL, {Box.ONES, Box.FOURS, Box.FULL_HOUSE}, 49),
        (replace(KNIFFEL, extra_kniffel=100), {Box.ONES, Box.FOURS, Box.FULL_HOUSE}, 49),
        (KNOBEL, {Box.ONES, Box.FULL_HOUSE, Box.LARGE_STRAIGHT}, 60),
    ],
)
def test_the_bonus_probability_equals_its_expectation_after_one_more_turn(
    wirt, variant, open_boxes, upper_total
):
    """The extra Kniffel and Knobel's lock change it by 0.12 and 0.03 on the last two sheets."""
    advisor, odds = wirt.scorecard_advisors[variant], wirt.get_odds(variant)
    turns, sheet = ScorecardTurns(advisor), build_sheet(variant, open_boxes, upper_total)
    game = replace(Scorecard.create_initial(variant, 1, 0), sheets=(sheet,))
    probabilities, decisions = Counter(), {}
    for view, probability in get_successor_states(game, Roll()):
        move = advisor.rank_moves(view)[0].move
        key = tuple(view.faces[i] for i in move.held_indices) if isinstance(move, Roll) else view
        probabilities[key] += probability
        decisions[key] = view, move
    expected = sum(
        probability * TurnOutcome(turns, odds, *decisions[key]).bonus
        for key, probability in probabilities.items()
    )
    assert odds.get_bonus_probability(sheet) == pytest.approx(expected, abs=0.005)


def build_schocken_checks(coach, rounds, view, hint):
    wirt = coach.wirt
    ranking = (
        wirt.schocken_advisor.rank_moves(view)
        if view.has_winner
        else rank_pub_moves(wirt.pub_schocken_advisor, view)
    )
    options = {coach.format_move(view, option.move): option for option in ranking}
    best = ranking[0]
    figure = parse_ranking(hint.figure_lines)[hint.move_text.lower()]
    assert figure[0] in "<>" or matches_number(figure, 100 * best.value)
    round_win, schock_aus, opponent_schock_aus = range(3)

    def compute_probability(option, event):
        return rounds.compute_round_probabilities(view, option.move)[event]

    def is_highest(event):
        first, *others = (compute_probability(option, event) for option in ranking)
        return min(others) < first == pytest.approx(max(first, *others))

    def compute_gain(move_text, event):
        return compute_probability(best, event) - compute_probability(options[move_text], event)

    def is_limiting_throws(throw_count):
        return hint.move == Stop() and play_with_faces(view, Stop()).throws_allowed == throw_count

    return {
        "Your rival then gets only one throw to beat you.": lambda: is_limiting_throws(1),
        "Your rival then gets only 2 throws to beat you.": lambda: is_limiting_throws(2),
        "That wins you the round for sure.": lambda: (
            compute_probability(best, round_win) == pytest.approx(1)
        ),
        "That is your best chance to win the round.": lambda: is_highest(round_win),
        "That is your best shot at Schock aus, which is worth all 13 Deckel.": lambda: is_highest(
            schock_aus
        ),
        "Nothing is better, but “{…}” is about as good.": lambda text: (
            best.value - options[text].value < 0.001
        ),
        "Better than “{…}”: you win the round more often.": lambda text: (
            compute_gain(text, round_win) > 0
        ),
        "Better than “{…}”: you throw Schock aus more often.": lambda text: (
            compute_gain(text, schock_aus) > 0
        ),
        "Better than “{…}”: your rival throws Schock aus less often.": lambda text: (
            compute_gain(text, opponent_schock_aus) < 0
        ),
        "Better than “{…}”: you lose the half less often.": lambda text: (
            best.value > options[text].value
        ),
    }


@pytest.mark.parametrize(
    "rulesets",
    [[None], [HouseRules(schocken=PubRules(*flags)) for flags in product(BOOLEANS, repeat=2)]],
    ids=["original", "pub"],
)
def test_every_claim_at_schocken_is_true(wirt, rulesets):
    coach = create_coaching(SchockenCoaching, wirt)
    starts = [
        registry.create_initial_position(GameName.SCHOCKEN, 2, 0, house) for house in rulesets
    ]
    rounds = {getattr(start, "rules", None): SchockenRounds(wirt, start) for start in starts}
    for view in sample_decisions(wirt, GameName.SCHOCKEN, rulesets):
        hint = coach.build_hint(view, Level.WIRT)
        assert hint.move == wirt.choose_move(view, Level.WIRT, Random(0))
        assert hint.is_estimate == (rulesets != [None])
        assert_sentence_is_true(
            hint.reason,
            build_schocken_checks(coach, rounds[getattr(view, "rules", None)], view, hint),
        )


def build_maexchen_checks(rounds, view, hint):
    move, standing_claim = hint.move, view.standing_claim

    def parse_move_name(name):
        if name.startswith("claim"):
            return Claim(int(name.split()[1]))
        type_names = {"believe": "Believe", "lift": "Lift", "roll again": "Reroll"}
        return next(
            option
            for option in view.get_legal_moves()
            if type(option).__name__ == type_names.get(name, "GiveUp")
        )

    def get_beat_probability(claim):
        return sum(
            probability
            for roll, _faces, probability in ROLLS
            if RANK_BY_VALUE[roll] > RANK_BY_VALUE[claim]
        )

    def get_reach_probability(claim):
        return sum(probability for roll, _faces, probability in ROLLS if not is_lie(claim, roll))

    def get_move_value(move):
        return {option.move: option.value for option in rounds.advisor.rank_moves(view)}[move]

    evaluate_move = (
        get_move_value
        if view.rules.double_maexchen
        else lambda move: rounds.compute_win_probability(view, move)
    )
    for move_text, figure in parse_ranking(hint.figure_lines).items():
        assert matches_probability(figure, evaluate_move(parse_move_name(move_text)))

    def get_lie_probability(claim):
        assert int(claim) == standing_claim
        return rounds.compute_lie_probability(view, standing_claim)

    def compute_gain(move_text):
        return evaluate_move(move) - evaluate_move(parse_move_name(move_text))

    is_roll_too_low = view.cup and Claim(view.cup) not in view.get_legal_moves()
    return {
        "Your rival has seen these dice, and will know if you lie.": lambda: view.viewing_seat == 1,
        "The lowest claim is the likeliest to be true.": lambda: (
            RANK_BY_VALUE[move.value] == RANK_BY_VALUE.get(standing_claim, -1) + 1
        ),
        "Then claim {#} without looking, which is true {%} of the time.": lambda claim, actual: (
            move == Reroll() and matches_probability(actual, get_reach_probability(int(claim)))
        ),
        "Nothing beats a Mäxchen. This one is a lie {%} of the time.": lambda lie: (
            standing_claim == MAEXCHEN
            and matches_probability(lie, rounds.compute_lie_probability(view, standing_claim))
        ),
        "This {#} is a lie {%} of the time; a new roll beats it {%} of the time.": (
            lambda claim, lie, beaten: (
                matches_probability(lie, get_lie_probability(claim))
                and matches_probability(beaten, get_beat_probability(standing_claim))
            )
        ),
        "The unseen dice make it true {%} of the time.": lambda actual: matches_probability(
            actual, 1 - rounds.compute_lie_probability(view, move.value)
        ),
        "It is a bluff, which your rival lifts {%} of the time.": lambda actual: (
            is_lie(move.value, view.cup)
            and matches_probability(actual, rounds.compute_lift_probability(view, move))
        ),
        "It is a bluff, but one that your rival does not lift.": lambda: (
            is_lie(move.value, view.cup)
            and matches_probability("0", rounds.compute_lift_probability(view, move))
        ),
        "It is a bluff, and your rival is sure to lift it.": lambda: (
            is_lie(move.value, view.cup)
            and matches_probability("100", rounds.compute_lift_probability(view, move))
        ),
        "A true Mäxchen: nothing beats it.": lambda: move.value == view.cup == MAEXCHEN,
        "No lie, so lifting can't hurt you. A new roll beats it {%} of the time.": lambda actual: (
            not is_lie(move.value, view.cup)
            and matches_probability(actual, get_beat_probability(move.value))
        ),
        "You have no other move.": lambda: view.get_legal_moves() == [move],
        "Giving up would cost your last life.": lambda: view.lives[0] == 1,
        "It is no lie, so lifting can't hurt you.": lambda: not is_lie(move.value, view.cup),
        "Your roll is too low, and a new one may be high enough.": lambda: (
            is_roll_too_low and move == Reroll()
        ),
        "Your roll is too low for the truth, and no bluff does better than this one.": lambda: (
            is_roll_too_low
            and all(
                evaluate_move(option) < evaluate_move(move) + 1e-9
                for option in view.get_legal_moves()
            )
        ),
        "This {#} is more likely a lie than true.": lambda claim: (
            move == Lift() and get_lie_probability(claim) > 0.5
        ),
        "This {#} is more likely true than a lie.": lambda claim: (
            move != Lift() and get_lie_probability(claim) < 0.5
        ),
        "A new roll usually fails to beat {#}.": lambda claim: (
            move == Lift() and get_beat_probability(int(claim)) < 0.5
        ),
        "A new roll usually beats {#}.": lambda claim: (
            move == Believe() and get_beat_probability(int(claim)) > 0.5
        ),
        "Nothing is better, but “{…}” is about as good.": lambda text: (
            -1e-9 < compute_gain(text) < 0.005
        ),
        "Better than “{…}”: it costs you fewer lives on average.": lambda text: (
            compute_gain(text) > 0
        ),
        "Better than “{…}”: you win the round more often.": lambda text: compute_gain(text) > 0,
    }


def test_every_claim_at_maexchen_is_true(wirt):
    coach, rounds = create_coaching(MaexchenCoaching, wirt), MaexchenRounds(wirt.maexchen_advisor)
    rulesets = [HouseRules(maexchen=MaexchenRules(*flags)) for flags in product(BOOLEANS, repeat=4)]
    for view in sample_decisions(wirt, GameName.MAEXCHEN, rulesets):
        hint = coach.build_hint(view, Level.WIRT)
        assert hint.move in view.get_legal_moves()
        checks = build_maexchen_checks(rounds, view, hint)
        assert_sentence_is_true(hint.reason, checks)
        assert_sentence_is_true(hint.figure_lines[0], checks)
