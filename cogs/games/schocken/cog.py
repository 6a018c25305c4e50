"""The /schocken cog: the original game for two, and the pub game for up to eight."""

from collections.abc import Iterator

from cogs.games import throws
from cogs.games.base import GameCog
from cogs.games.schocken import hands, rounds
from cogs.games.schocken.coaching import SchockenCoaching
from cogs.games.schocken.rules import RULEBOOK
from cogs.table.views.presenter import ScoreBreakdown
from cogs.table.views.public_table import PublicTable
from cogs.ui.components import GREEN, Rows
from cogs.ui.content import format_code_block
from cogs.ui.language import N_, _
from rules.games import hold_suggestions
from rules.games.base import MIN_SEATS
from rules.games.moves import Move, Stop
from rules.games.pub_schocken import PubSchocken, is_pub_schocken
from rules.games.registry import GameName
from rules.games.schocken import Attempt, Schocken, SchockenRound
from rules.table.commands import WithHeldDice
from rules.table.state import Table

DECKEL_SYMBOL = "●"


class SchockenCog(GameCog[Schocken, SchockenRound]):
    game = GameName.SCHOCKEN
    command_description = N_("Three dice and thirteen Deckel that nobody wants")
    tagline = N_("collect no beer mats")
    rulebook = RULEBOOK
    coaching_class = SchockenCoaching
    tag_width = 10

    def parse_move(self, action: str, view: Schocken) -> Move | WithHeldDice | None:
        if action == "turn-sixes" and isinstance(view, PubSchocken):
            return WithHeldDice(view.build_turn_sixes_move)
        return Stop() if action == "stop" else throws.parse_roll(action, view)

    def render_lobby_note(self, table: Table) -> list[str]:
        if is_pub_schocken(len(table.seats), table.config.house_rules):
            return [_("This will be **pub Schocken**: hidden last throws, and the loser buys.")]
        return [_("Two play **original Schocken**; three or more play the pub game.")]

    def format_progress(self, view: Schocken) -> str:
        half = _(rounds.HALF_NAMES[len(view.lost_halves)])
        return _("{half}, round {number}", half=half, number=view.rounds_played + 1)

    def format_summary(self, public: PublicTable, view: Schocken, recap: SchockenRound) -> str:
        attempt_texts = [
            f"{public.short_names[attempt.seat]} "
            + throws.format_throws(
                throws.select_visible_throws(public, attempt.seat, attempt.throws)
            )
            for attempt in recap.attempts
        ]
        return (
            f"`{recap.number}.` {', '.join(attempt_texts)} ➜ "
            f"{rounds.format_round_outcome(public, view, recap)}"
        )

    def format_outcome(self, public: PublicTable, view: Schocken, recap: SchockenRound) -> str:
        if view.seat_count == MIN_SEATS:
            return f"> {self.format_summary(public, view, recap)}"
        label = _("Round {number}", number=recap.number)
        return f"> {label}: {rounds.format_round_outcome(public, view, recap)}"

    def render_recap(self, public: PublicTable, view: Schocken, recap: SchockenRound) -> list[str]:
        if not _should_show_previous_hands(public, view):
            return [self.format_outcome(public, view, recap)]
        # Only one comment fits on a phone, and the result screen already includes one.
        shows_comment = not view.attempts and not view.is_over
        round_explanations = rounds.explain_attempts(view, view.attempts)
        lines = [
            f"**{_('Round {number}', number=recap.number)}**",
            *rounds.render_attempts(public, view, recap.attempts, round_explanations),
            *(rounds.render_wirt_comment(public, view, recap.attempts) if shows_comment else []),
            f"➜ {rounds.format_round_outcome(public, view, recap)}",
        ]
        return [f"> {line}" for line in lines]

    def render_round(self, public: PublicTable, view: Schocken) -> list[str]:
        if not view.attempts:
            return []
        return [
            f"**{_('This round')}**",
            *rounds.render_attempts(public, view, view.attempts),
            *rounds.render_wirt_comment(public, view, view.attempts),
        ]

    def render_scoreboard(self, public: PublicTable, view: Schocken) -> list[str]:
        if view.is_over:
            lines = []
        elif view.has_winner:
            lines = [*public.render_legend(), format_code_block(_render_deckel_bars(public, view))]
        else:
            lines = [_format_deckel_counts(public, view)]
        return lines + _render_lost_halves(public, view)

    def render_turn(self, public: PublicTable, view: Schocken) -> list[str]:
        dice = throws.build_current_dice(public, view)
        if view.throws and not view.has_winner:
            dice = rounds.build_hand_dice(view, view.throws[-1])
        return [
            *throws.render_headline(public, view, dice),
            _format_current_hand(view),
            *([_format_hand_to_beat(view)] if view.attempts else []),
        ]

    def render_instructions(self, public: PublicTable, view: Schocken) -> list[str]:
        return [_format_rule_note(public, view), _format_instruction(public, view)]

    def build_buttons(self, public: PublicTable, view: Schocken) -> Rows:
        utility_buttons = [
            *self.build_hint_buttons(public),
            *self.build_rules_buttons(public, view),
            *self.build_sheet_buttons(public, view),
            public.build_menu_button(),
        ]
        if isinstance(view, PubSchocken):
            label = _("Turn sixes + roll")
            is_enabled = _can_turn_sixes(public, view)
            utility_buttons.insert(0, public.build_button("turn-sixes", label, enabled=is_enabled))
        stop = public.build_button("stop", _("Stand"), GREEN, view.validate_move(Stop()) is None)
        return [
            utility_buttons,
            [*throws.build_hold_buttons(public, view), stop],
            throws.build_roll_buttons(public, view, hold_suggestions.suggest_schocken_holds(view)),
        ]

    def get_score_breakdown(self, view: Schocken, seat: int) -> ScoreBreakdown:
        if seat == view.loser:
            return ScoreBreakdown(
                _("left") if seat in view.departed_seats else _("lost two halves")
            )
        points = view.compute_points(seat)
        parts = _(
            "{rounds_won} points for rounds won + prize {prize} + tempo bonus {tempo} "
            "(rounds played: {rounds})",
            rounds=view.rounds_played,
            **points._asdict(),
        )
        return ScoreBreakdown(_("**{total}** points", total=sum(points)), parts)


def _should_show_previous_hands(public: PublicTable, view: Schocken) -> bool:
    """At a large table, the hands of a new round replace those of the previous one."""
    return not view.attempts or view.seat_count == MIN_SEATS or public.table.has_wirt


def _format_deckel_counts(public: PublicTable, view: Schocken) -> str:
    """List who has Deckel, the most first. The others have none, or sit out."""
    counts = sorted(zip(view.deckel, public.short_names, strict=True), key=lambda pair: -pair[0])
    entries = [
        f"{name}\N{NO-BREAK SPACE}**{count}**"
        for count, name in (*counts, (view.middle_deckel, _("Middle")))
        if count
    ]
    return _("Penalty Deckel: {counts}", counts=" · ".join(entries))


def _render_deckel_bars(public: PublicTable, view: Schocken) -> list[str]:
    width = max(len(_("Middle")), *map(len, public.tags))
    lines = [
        f"{'':<{width}} {_('Penalty Deckel')}",
        f"{_('Middle'):<{width}} {view.middle_deckel:>2} {DECKEL_SYMBOL * view.middle_deckel}",
    ]
    for tag, deckel_count in zip(public.tags, view.deckel, strict=True):
        lines.append(f"{tag:<{width}} {deckel_count:>2} {DECKEL_SYMBOL * deckel_count}")
    return [line.rstrip() for line in lines]


def _render_lost_halves(public: PublicTable, view: Schocken) -> list[str]:
    halves = [
        f"{_(half)} **{public.short_names[loser]}**"
        for half, loser in zip(rounds.HALF_NAMES, view.lost_halves, strict=False)
    ]
    return [_("Lost: {halves}", halves=" · ".join(halves))] if halves else []


def _format_hand_to_beat(view: Schocken) -> str:
    lowest = view.find_attempt_to_beat()
    if lowest is None:
        return _("The hand to beat is still under the cup.")
    hand = hands.format_hand(view.evaluate_hand(lowest.throws[-1]))
    return _("To beat: **{hand}**", hand=hand)


def _format_current_hand(view: Schocken) -> str:
    if not view.throws:
        return _("The opener sets the throw limit.")
    hand = view.evaluate_hand(view.throws[-1])
    lowest = view.find_attempt_to_beat()
    if lowest is None:
        assessment = _("worth {count} Deckel", count=hand.deckel)
    elif view.get_hand_rank(Attempt(view.current_seat, view.throws)) > view.get_hand_rank(lowest):
        assessment = _("beats it")
    else:
        assessment = _("too low")
    return f"**{hands.format_hand(hand)}** · {assessment}"


def _format_rule_note(public: PublicTable, view: Schocken) -> str:
    """Return the first applicable rule that the hands above do not explain already."""
    shown_attempts = list(view.attempts)
    if view.last and _should_show_previous_hands(public, view):
        shown_attempts += view.last.attempts
    shown_explanations = rounds.explain_attempts(view, shown_attempts)
    return next(
        note for note in _iterate_rule_notes(public, view) if note not in shown_explanations
    )


def _iterate_rule_notes(public: PublicTable, view: Schocken) -> Iterator[str]:
    """Yield the rules that apply now, starting with the likeliest to surprise a new player."""
    if _can_turn_sixes(public, view):
        yield _("Turning: all sixes but one become 1.")
    if view.throws and (explanation := hands.explain_unexpected_hand(view, view.throws[-1])):
        yield explanation
    if isinstance(view, PubSchocken) and view.throws_left == 1:
        yield _("The next throw stays under the cup.")
    if view.throws:
        yield _(hands.HAND_DESCRIPTIONS[view.evaluate_hand(view.throws[-1]).kind])
    yield _("Go for ones: two make a Schock.")


def _format_instruction(public: PublicTable, view: Schocken) -> str:
    if not view.throws:
        return _("Roll, then hold dice or stand.") if view.throws_left > 1 else _("Roll.")
    if len(public.table.held_dice_indices) == view.dice_count:
        return _("All held: stand, or release one.")
    return throws.format_hold_instruction()


def _can_turn_sixes(public: PublicTable, view: Schocken) -> bool:
    if not isinstance(view, PubSchocken):
        return False
    return view.validate_move(view.build_turn_sixes_move(public.table.held_dice_indices)) is None
