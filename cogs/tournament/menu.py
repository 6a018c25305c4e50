"""The private menu of a tournament's organizer and of the moderators."""

from datetime import datetime, timedelta, tzinfo
from functools import partial

from cogs.exports.delivery import send_export
from cogs.exports.results_csv import Dialect
from cogs.tournament.interaction import TournamentInteraction
from cogs.tournament.standings_csv import build_document
from cogs.tournament.views.formatting import build_action_button, build_custom_id, format_start
from cogs.ui.components import RED, build_select, build_user_select
from cogs.ui.content import MessageContent
from cogs.ui.language import _, get_current_language
from rules.durations import DAY, HOUR, MINUTE
from rules.tournament.commands import Cancel, MoveStart, RemoveEntrant
from rules.tournament.errors import ErrorReason, TournamentError
from rules.tournament.phases import CheckIn, LeagueBreak, SignUp
from rules.tournament.reducer import can_manage

START_STEP_SECONDS = 15 * MINUTE
START_OFFSETS_SECONDS = (
    *(-7 * DAY, -DAY, -HOUR, -30 * MINUTE, -15 * MINUTE),
    *(15 * MINUTE, 30 * MINUTE, HOUR, 2 * HOUR, DAY, 2 * DAY, 7 * DAY),
)


async def open_menu(interaction: TournamentInteraction, notice: str = "") -> None:
    _require_manager(interaction)
    record, context = interaction.record, interaction.context
    rows = []
    buttons = [build_action_button(record, "export", _("Standings as CSV"))]
    if isinstance(phase := record.tournament.phase, SignUp | CheckIn | LeagueBreak):
        now, zone = context.local_time.timestamp(), context.settings.zone
        options = _build_start_options(phase.starts_at, now, zone)
        rows.append(
            [build_select(build_custom_id(record, "move"), _("Move the start to…"), options)]
        )
    if not record.tournament.has_ended:
        custom_id = build_custom_id(record, "remove")
        rows.append([build_user_select(custom_id, _("Take someone out for good…"), 1)])
        buttons.append(build_action_button(record, "cancel", _("Cancel the tournament…"), RED))
    content = MessageContent(notice or _("What can I get you?"), rows=[*rows, buttons])
    await context.edit_or_send_ephemeral(content)


async def move_start(interaction: TournamentInteraction) -> None:
    starts_at = interaction.context.parse_selected_number()
    await interaction.execute_command(MoveStart(interaction.actor, starts_at))
    start = format_start(starts_at, interaction.context.settings.zone)
    await open_menu(interaction, _("The start is now on {start}.", start=start))


async def remove_entrant(interaction: TournamentInteraction) -> None:
    user_id = interaction.context.parse_selected_number()
    await interaction.execute_command(RemoveEntrant(interaction.actor, user_id))
    await open_menu(interaction, _("{mention} is out of the tournament.", mention=f"<@{user_id}>"))


async def request_cancellation(interaction: TournamentInteraction) -> None:
    _require_manager(interaction)
    buttons = [
        build_action_button(interaction.record, "menu", _("No, keep it")),
        build_action_button(interaction.record, "cancel-confirm", _("Yes, cancel it"), RED),
    ]
    question = _("Cancel the tournament? Its tables close, and there is no podium.")
    await interaction.context.edit_or_send_ephemeral(MessageContent(question, rows=[buttons]))


async def cancel_tournament(interaction: TournamentInteraction) -> None:
    await interaction.execute_command(Cancel(interaction.actor))
    await open_menu(interaction, _("The tournament has been cancelled."))


async def export_standings(interaction: TournamentInteraction) -> None:
    _require_manager(interaction)
    dialect = Dialect.GERMAN if get_current_language() == "de" else Dialect.ENGLISH
    await send_export(
        interaction.context,
        _("The standings, for a spreadsheet."),
        partial(build_document, interaction.record.tournament, dialect),
    )


def _build_start_options(starts_at: float | None, now: float, zone: tzinfo) -> dict[str, str]:
    """Return times around `starts_at`, or after the last quarter of an hour if that is None."""
    origin = starts_at or now // START_STEP_SECONDS * START_STEP_SECONDS
    local_origin = datetime.fromtimestamp(origin, zone)
    times = [
        (local_origin + timedelta(seconds=offset)).timestamp() for offset in START_OFFSETS_SECONDS
    ]
    return {str(int(time)): format_start(time, zone) for time in times if time > now}


def _require_manager(interaction: TournamentInteraction) -> None:
    if not can_manage(interaction.record.tournament, interaction.actor):
        raise TournamentError(ErrorReason.NOT_AUTHORIZED, f"actor={interaction.actor}")
