"""Reference values for the coach's probabilities, by enumerating all throws through the rules."""

from collections import Counter, defaultdict
from functools import cache, lru_cache
from itertools import product

from msgspec.structs import replace

from rules.games.maexchen import get_roll_value, is_lie
from rules.games.moves import Lift, Roll, Score, Stop, TurnSixes
from rules.games.schocken import Attempt
from rules.games.schocken_hands import HandKind
from rules.games.score_sheet import BOX_INDEX, score_all_boxes
from rules.games.throwing import Throw, get_held_faces
from rules.wirt.schocken.pub_turn import choose_baseline_move, normalize_throw
from rules.wirt.schocken.solver import HANDS, THROW_INDICES
from tests.support.dice import play_with_faces


@cache
def enumerate_throws(dice_count):
    """Return (sorted faces, probability) for each result of throwing `dice_count` dice."""
    counts = Counter(tuple(sorted(faces)) for faces in product(range(1, 7), repeat=dice_count))
    return [(faces, throw_count / 6**dice_count) for faces, throw_count in counts.items()]


def get_successor_states(game, move):
    """Return (position, probability) for each result of `move` in a `ThrowingGame`."""
    dice_count = 0
    if isinstance(move, Roll | TurnSixes):
        turned_indices = (
            game.get_sixes_to_turn(move.held_indices) if isinstance(move, TurnSixes) else ()
        )
        dice_count = game.dice_count - len({*move.held_indices, *turned_indices})
    return [
        (play_with_faces(game, move, *faces), probability)
        for faces, probability in enumerate_throws(dice_count)
    ]


class ScorecardTurns:
    def __init__(self, advisor):
        self.advisor = advisor
        self.get_best_entry = lru_cache(1024)(self._find_best_entry)
        self.get_entry_value = lru_cache(1024)(self._evaluate_entry)

    def compute_entry_probabilities(self, view, move):
        """Return the distribution of the final (box, points, extra) under optimal play."""
        variant, sheet = view.variant, view.sheet
        entry_probabilities, last_holds = defaultdict(float), defaultdict(float)
        has_two_throws_left = isinstance(move, Roll) and view.throws_left > 1
        for game, probability in (
            get_successor_states(view, move) if has_two_throws_left else [(view, 1)]
        ):
            next_move = (
                self.advisor.get_points_plan(sheet).get_best_move(game).move
                if has_two_throws_left
                else move
            )
            if isinstance(next_move, Score):
                extra = variant.score_extra_kniffel(sheet, game.faces)
                points = game.score_box(next_move.box)
                entry_probabilities[next_move.box, points, extra] += probability
            else:
                last_holds[get_held_faces(game.faces, next_move.held_indices)] += probability
        for held_faces, probability in last_holds.items():
            for thrown, conditional_probability in enumerate_throws(
                view.dice_count - len(held_faces)
            ):
                entry = self.get_best_entry(variant, sheet, tuple(sorted(held_faces + thrown)))
                entry_probabilities[entry] += probability * conditional_probability
        return entry_probabilities

    def _find_best_entry(self, variant, sheet, faces):
        is_five_kind = len(set(faces)) == 1
        points = score_all_boxes(faces)
        candidates = [
            (box, variant.score_box(sheet, box, faces) if is_five_kind else points[BOX_INDEX[box]])
            for box in sheet.open_boxes
        ]
        return *max(
            candidates, key=lambda candidate: self.get_entry_value(sheet, *candidate)
        ), variant.score_extra_kniffel(sheet, faces)

    def _evaluate_entry(self, sheet, box, points):
        after = sheet.fill_box(box, points)
        return after.total + self.advisor.planner.get_remaining_score(after)


class SchockenRounds:
    """Enumerates two-player rounds. Only the values of stopping come from the advisors."""

    def __init__(self, wirt, start):
        self.wirt, self.start = wirt, start
        self.list_throw_options = cache(self.list_throw_options)
        self.compute_reply_probabilities = cache(self.compute_reply_probabilities)
        self.get_hand_rank = cache(
            lambda throw, throw_count: start.get_hand_rank(Attempt(0, (throw,) * throw_count))
        )

    def compute_round_probabilities(self, view, move):
        """Return the probabilities of a round win, Schock aus, and the opponent's Schock aus."""
        win_probability = schock_aus = opponent_schock_aus = 0
        for hand_rank, probability in self.compute_rank_probabilities(view, move).items():
            is_schock_aus = hand_rank[0][0] is HandKind.SCHOCK_AUS
            schock_aus += probability * is_schock_aus
            if view.attempts:
                win_probability += probability * sum(
                    rank_probability
                    for opener_rank, rank_probability in self.enumerate_opener_ranks(view)
                    if hand_rank > opener_rank
                )
            elif is_schock_aus and not view.locks_held_dice:
                win_probability += probability
            else:
                piles = (
                    None
                    if view.locks_held_dice
                    else (view.deckel[view.current_seat], view.deckel[1 - view.current_seat])
                )
                survival_probability, reply_schock_aus = self.compute_reply_probabilities(
                    piles, hand_rank
                )
                win_probability += probability * survival_probability
                opponent_schock_aus += probability * reply_schock_aus
        return win_probability, schock_aus, opponent_schock_aus

    def compute_rank_probabilities(self, view, move):
        if isinstance(move, Stop):
            return {self.get_hand_rank(view.throws[-1], len(view.throws)): 1}
        if view.locks_held_dice:
            stop_values = self.wirt.pub_schocken_advisor.showdowns[view.rules].compute_stop_values(
                view
            )
        else:
            turn_values = self.wirt.schocken_advisor.get_turn_values(view)
            stop_values = turn_values.stop_values[: view.throws_allowed][::-1]
        first_outcomes = self.get_outcomes(view.throws[-1], move)
        return self.follow_policy(
            first_outcomes,
            len(view.throws) + 1,
            len(stop_values),
            self.build_optimal_policy(stop_values),
        )

    def enumerate_opener_ranks(self, view):
        """Return (hand rank, probability) pairs, treating the hidden dice as not yet thrown."""
        [attempt] = view.attempts
        last_throw = attempt.throws[-1]
        throws = (
            [(last_throw, 1)]
            if all(last_throw.faces)
            else self.get_outcomes(last_throw, Roll(last_throw.held_indices))
        )
        return [
            (self.get_hand_rank(throw, len(attempt.throws)), probability)
            for throw, probability in throws
        ]

    def compute_reply_probabilities(self, piles, hand_rank):
        """Return the probabilities that `hand_rank` wins, and that the reply is Schock aus."""
        strength, throws_allowed = hand_rank[0], -hand_rank[1]
        if piles:
            hand = next(hand for hand in HANDS if hand.strength == strength)
            reply_values = self.wirt.schocken_advisor.get_reply_values(piles, hand)
            policy = self.build_optimal_policy(reply_values.stop_values[:throws_allowed][::-1])
        else:
            policy = self.choose_baseline_outcomes
        first_outcomes = self.get_outcomes(Throw((2, 3, 5), ()), Roll())
        replies = self.follow_policy(first_outcomes, 1, throws_allowed, policy).items()
        survival_probability = sum(
            probability for reply_rank, probability in replies if reply_rank <= hand_rank
        )
        return survival_probability, sum(
            probability
            for reply_rank, probability in replies
            if reply_rank[0][0] is HandKind.SCHOCK_AUS
        )

    def follow_policy(self, outcomes, throw_count, throws_allowed, policy):
        rank_probabilities, reached = defaultdict(float), {outcomes: 1}
        while reached:
            next_reached = defaultdict(float)
            for outcomes, probability in reached.items():
                for throw, conditional_probability in outcomes:
                    next_outcomes = (
                        throw_count < throws_allowed
                        and throw.faces != (1, 1, 1)
                        and policy(throw, throw_count)
                    )
                    if next_outcomes:
                        next_reached[next_outcomes] += probability * conditional_probability
                    else:
                        rank_probabilities[self.get_hand_rank(throw, throw_count)] += (
                            probability * conditional_probability
                        )
            reached, throw_count = next_reached, throw_count + 1
        return rank_probabilities

    def choose_baseline_outcomes(self, throw, _count):
        move = choose_baseline_move(replace(self.start, throws=(throw,)))
        return None if isinstance(move, Stop) else self.get_outcomes(throw, move)

    def build_optimal_policy(self, stop_values):
        stop_values = [values.ravel().tolist() for values in stop_values]
        pub_throws = self.wirt.pub_schocken_advisor.turn_model.throw_indices

        @cache
        def evaluate_outcomes(outcomes, throw_count):
            return sum(
                probability * find_best_option(throw, throw_count)[0]
                for throw, probability in outcomes
            )

        @cache
        def find_best_option(throw, throw_count):
            index = pub_throws[throw] if self.start.locks_held_dice else THROW_INDICES[throw.faces]
            options = [(stop_values[throw_count - 1][index], None)]
            if throw_count < len(stop_values):
                options += [
                    (evaluate_outcomes(next_outcomes, throw_count + 1), next_outcomes)
                    for next_outcomes in self.list_throw_options(throw)
                ]
            return max(options, key=lambda option: round(option[0], 12))

        return lambda throw, throw_count: find_best_option(throw, throw_count)[1]

    def list_throw_options(self, throw):
        moves = replace(self.start, throws=(throw,)).get_legal_moves()
        return list(
            dict.fromkeys(self.get_outcomes(throw, move) for move in moves if move != Stop())
        )

    def get_outcomes(self, throw, move):
        return _enumerate_outcomes(self.start, throw, move)


@cache
def _enumerate_outcomes(start, throw, move):
    """Return the (normalized throw, probability) pairs after `move`, as a frozenset.

    A frozenset caches its hash, which makes it a fast cache key.
    """
    outcomes = []
    for game, probability in get_successor_states(replace(start, throws=(throw,)), move):
        thrown = (game.throws or (game.last.attempts if game.last else game.attempts)[0].throws)[-1]
        sorted_throw = Throw(tuple(sorted(thrown.faces)), ())
        outcomes.append(
            (normalize_throw(thrown) if start.locks_held_dice else sorted_throw, probability)
        )
    return _get_canonical_instance(frozenset(outcomes))


@cache
def _get_canonical_instance(value):
    """Return the first instance that equals `value`, so that comparisons succeed by identity."""
    return value


ROLLS = [(get_roll_value(*faces), faces, probability) for faces, probability in enumerate_throws(2)]


class MaexchenRounds:
    """Enumerates two-player rounds in which both seats play the equilibrium strategy."""

    def __init__(self, advisor):
        self.advisor = advisor
        self._evaluate_position = cache(self._evaluate_position)

    def get_strategy(self, game):
        weights = self.advisor.compute_strategy(game.get_player_view(game.current_seat))
        return {move: weight / sum(weights.values()) for move, weight in weights.items() if weight}

    def enumerate_cup_values(self, view):
        """Return (roll, probability) pairs for the cup, given what the current seat knows."""
        if view.cup or view.viewing_seat is None:
            return (
                [(view.cup, 1)]
                if view.cup
                else [(roll, probability) for roll, _, probability in ROLLS]
            )
        *previous_claims, claim = view.claims
        claimant_view = replace(
            view, claims=tuple(previous_claims), claim_basis=claim.claim_basis, to_move=claim.seat
        )
        weights = {
            roll: probability * conditional_probability
            for roll, _, probability in ROLLS
            for move, conditional_probability in self.get_strategy(
                replace(claimant_view, cup=roll)
            ).items()
            if getattr(move, "value", None) == claim.value
        }
        return [(roll, weight / sum(weights.values())) for roll, weight in weights.items()]

    def compute_lie_probability(self, view, claim):
        return sum(
            probability
            for roll, probability in self.enumerate_cup_values(view)
            if is_lie(claim, roll)
        )

    def compute_lift_probability(self, view, claim):
        return sum(
            probability
            * self.get_strategy(play_with_faces(replace(view, cup=roll), claim)).get(Lift(), 0)
            for roll, probability in self.enumerate_cup_values(view)
        )

    def compute_win_probability(self, view, move):
        view = replace(view, last=None, lives=(5, 5))
        return sum(
            probability * self._evaluate_move(replace(view, cup=roll), move, view.current_seat)
            for roll, probability in self.enumerate_cup_values(view)
        )

    def _evaluate_move(self, game, move, seat):
        thrown = []
        after = game.apply_move(move, lambda _die_index: thrown.append(1) or 1)
        if after.last:
            return after.last.loser != seat
        after = replace(after, claims=after.claims[-2:], bluffs=(0, 0))
        if not thrown:
            return self._evaluate_position(after, seat)
        after = replace(after, claims=after.claims[-1:])
        return sum(
            probability * self._evaluate_position(replace(after, cup=roll), seat)
            for roll, _, probability in ROLLS
        )

    def _evaluate_position(self, game, seat):
        return sum(
            conditional_probability * self._evaluate_move(game, move, seat)
            for move, conditional_probability in self.get_strategy(game).items()
        )
