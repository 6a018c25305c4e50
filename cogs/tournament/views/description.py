"""The rules of a tournament in a few lines, for its sign-up."""

from cogs.games.rulebook import Rulebook
from cogs.ui.language import N_, _, ngettext
from rules.games.registry import GAME_TYPES
from rules.tournament.schedule import Interval
from rules.tournament.standings import MIN_ROUNDS_TO_DROP_WORST
from rules.tournament.state import Tournament

INTERVAL_TEXTS = {Interval.DAILY: N_("one each day"), Interval.WEEKLY: N_("one each week")}


def render_description(tournament: Tournament, rulebook: Rulebook) -> list[str]:
    config, tournament_format = tournament.config, tournament.format
    rounds = ngettext("{count} round", "{count} rounds", config.round_count)
    schedule = [rounds, *([_(INTERVAL_TEXTS[config.interval])] if config.interval else [])]
    lines = [f"🎲 **{GAME_TYPES[config.game].title}**: {', '.join(schedule)}."]
    if config.interval and config.round_count >= MIN_ROUNDS_TO_DROP_WORST:
        lines[0] += " " + _("Your worst round is dropped.")
    elif tournament_format.final_type and not config.interval:
        lines[0] += " " + _("With eight or more players, the best four then play a final.")
    if tournament_format.is_simultaneous:
        lines += [
            _("📋 All play at once, and the totals add up."),
            _("⏱️ After 20 minutes, the Azubi (the computer) finishes your sheet."),
        ]
    else:
        lines += [
            _("📋 Tables are drawn by lot. First place gets 12 points, last place 0."),
            _("⏱️ A minute a move; then the Azubi (the computer) plays for you."),
        ]
    options = rulebook.get_active_options(tournament_format.resolve_house_rules(config.house_rules))
    if options:
        rules = ", ".join(_(option.name) for option in options)
        lines.append(_("House rules: {rules}", rules=rules))
    return lines
