"""Renders the moderation page, and the questions that precede a removal or a reset."""

from babel.dates import format_date

from cogs.common.context import (
    InteractionContext,
)
from cogs.exports.results_csv import Dialect
from cogs.leaderboards import pages
from cogs.leaderboards.moderation.selection import ALL_LEADERBOARDS, CURRENT_PERIODS, Selection
from cogs.leaderboards.period_choice import PERIOD_LABELS, PeriodChoice
from cogs.ui.components import (
    MAX_SELECT_OPTIONS,
    RED,
    Component,
    build_button,
    build_pagination_rows,
    build_select,
)
from cogs.ui.content import MessageContent, build_embed
from cogs.ui.language import N_, _, get_current_language
from data.repositories import leaderboards
from data.repositories.leaderboards import LeaderboardEntry
from rules.ranking.leaderboard_type import (
    LeaderboardType,
)

REMOVAL_QUESTIONS = {
    LeaderboardType.WIRT: N_(
        "Remove the highscore of {score} by {name}? Their next best takes its place."
    ),
    LeaderboardType.DAILY: N_(
        "Remove the {score} points of {name} from this day's list? "
        "That day then counts neither as a win nor for their streak."
    ),
    LeaderboardType.FRIENDS: N_(
        "Remove {name} from this list for all periods, with their rating and any titles?"
    ),
    LeaderboardType.OWED: N_("Wipe all rounds that {name} owes off the slate, for all periods?"),
}


async def render_page(
    context: InteractionContext, selection: Selection, page_index: int = 0
) -> MessageContent:
    page = await pages.load_leaderboard_page(
        context.services.db.reader, selection.resolve_key(context), context.user_id, page_index
    )
    leaderboard_id = selection.leaderboard_id
    titles = {value: Selection(*fields).title for value, fields in ALL_LEADERBOARDS.items()}
    period_options = await _load_period_options(context, selection)
    selects = [
        build_select("moderate-pick", _("Which list?"), titles, [leaderboard_id]),
        build_select(
            f"moderate-period:{leaderboard_id}",
            _("Which period?"),
            period_options,
            [selection.period_id],
        ),
    ]
    if page.entries and context.is_in_guild:
        entry_options = {
            str(entry.user_id): f"{entry.rank}. {entry.name or _('Former guest')} ({entry.score})"
            for entry in page.entries
        }
        selects.append(build_select(f"remove:{selection.id}", _("Remove an entry…"), entry_options))
    buttons = [
        build_button(f"export:{Dialect.GERMAN}", _("CSV for a German spreadsheet")),
        build_button(f"export:{Dialect.ENGLISH}", _("CSV for an English spreadsheet")),
        build_button(f"export:{Dialect.PLAIN}", _("CSV for programs")),
        build_button(
            f"reset:{leaderboard_id}", _("Reset this list…"), RED, enabled=context.is_in_guild
        ),
        build_button("settings:show", _("Back")),
    ]
    rows = [
        *([select] for select in selects),
        *build_pagination_rows(f"moderate:{selection.id}:", page.page_index, page.page_count),
        buttons,
    ]
    lines = page.lines if page.entries else [_("Nobody is in this list.")]
    return MessageContent(embed=build_embed(selection.title, lines), rows=rows)


def render_removal_question(selection: Selection, entry: LeaderboardEntry) -> MessageContent:
    if entry.is_anonymous:
        # The router accepts only unsigned integers, and an anonymous ID is negative.
        confirm_id = f"remove-anonymous:{selection.id}:{-entry.user_id}"
        return MessageContent(
            _("Remove this former guest from this period's list?"),
            rows=[_build_confirmation_row(confirm_id, _("Remove"), selection)],
        )
    name = pages.format_name(entry)
    question = _(REMOVAL_QUESTIONS[selection.leaderboard], score=entry.score, name=name)
    remove_all_text = _(
        "“Remove from all lists” takes {name} out of every list of every game, for all "
        "periods, and cancels their tournament wins. Neither can be undone.",
        name=name,
    )
    confirm_id = f"remove-confirm:{selection.id}:{entry.user_id}:{entry.sequence}"
    remove_all_id = f"remove-all:{selection.id}:{entry.user_id}"
    rows = [
        _build_confirmation_row(confirm_id, _("Remove"), selection),
        [build_button(remove_all_id, _("Remove from all lists"), RED)],
    ]
    return MessageContent(f"{question}\n\n{remove_all_text}", rows=rows)


def render_reset_question(selection: Selection) -> MessageContent:
    if selection.leaderboard is LeaderboardType.DAILY:
        question = _(
            "Empty the lists of all daily games so far? All days won and all streaks go "
            "with them. This cannot be undone."
        )
    else:
        question = _(
            "Empty the list “{title}”, for all time? Its past months and their champions go "
            "with it, but tournament winners stay. This cannot be undone.",
            title=selection.title,
        )
    confirm_id = f"reset-confirm:{selection.leaderboard_id}"
    return MessageContent(
        question, rows=[_build_confirmation_row(confirm_id, _("Reset"), selection)]
    )


def _build_confirmation_row(confirm_id: str, label: str, selection: Selection) -> list[Component]:
    cancel_button = build_button(f"moderate:{selection.id}:0", _("Cancel"))
    return [build_button(confirm_id, label, RED), cancel_button]


async def _load_period_options(context: InteractionContext, selection: Selection) -> dict[str, str]:
    """Return labels by period ID: the current periods, then earlier ones that have entries."""
    current_key = selection._replace(period_id=PeriodChoice.MONTH).resolve_key(context)
    earlier_periods = await leaderboards.find_earlier_periods(
        context.services.db.reader, current_key
    )
    if selection.leaderboard is LeaderboardType.DAILY:
        options = [(PeriodChoice.ALL.value, _("Today"))]
        language = get_current_language()
        options += [
            (str(day.start), format_date(day.start, "long", language)) for day in earlier_periods
        ]
    else:
        options = [(period_id.value, _(PERIOD_LABELS[period_id])) for period_id in CURRENT_PERIODS]
        options += [(str(month.start), pages.format_month(month)) for month in earlier_periods]
    return dict(options[:MAX_SELECT_OPTIONS])
