"""The record tab of /stats: a member's games, tournaments and daily games."""

from collections.abc import Mapping, Sequence

from msgspec.structs import asdict

from cogs.coach.formatting import format_probability
from cogs.common.context import InteractionContext
from cogs.games.game_option import GAME_TITLES
from cogs.stats.progress import build_progress_chart
from cogs.ui import names
from cogs.ui.charts import Chart
from cogs.ui.content import EmbedSection, MessageContent, build_embed
from cogs.ui.language import _, format_decimal, ngettext
from data.repositories import daily_results, statistics, tournament_results
from data.repositories.statistics import ProgressPoint, PubSummary
from rules.games.registry import DAILY_GAME, GAME_TYPES, GameName
from rules.ranking.statistics import OutcomeCounts, PlayerStatistics


async def render_record(
    context: InteractionContext,
    user_id: int,
    name: str,
    game_filter: GameName | None,
    statistics_by_game: Mapping[GameName | None, PlayerStatistics],
) -> tuple[MessageContent, Chart | None]:
    """Return the record of the member `user_id`, and their progress chart if there is one.

    None stands for all games, in `game_filter` and as a key of `statistics_by_game`.
    """
    db, guild_id = context.services.db.reader, context.guild_id
    player_statistics = statistics_by_game.get(game_filter, PlayerStatistics())
    sections: list[EmbedSection] = []
    for game in [game_filter] if game_filter else GameName:
        game_statistics = statistics_by_game.get(game)
        if game_statistics and game_statistics.scored_games:
            sections.append((GAME_TITLES[game], [_format_points_line(game, game_statistics)]))
    if player_statistics.pub_games:
        pub_summary = await statistics.load_pub_summary(db, guild_id, user_id)
        sections.append((_("Pub Schocken"), _format_pub_lines(player_statistics, pub_summary)))
    sections += await _load_tournament_sections(context, user_id, game_filter)
    sections += await _load_daily_sections(context, user_id, game_filter)

    head_to_head = await statistics.load_head_to_head(
        db, guild_id, user_id, context.user_id, game_filter
    )
    viewer_name = names.escape_name(context.interaction.user.display_name)
    lines = [
        f"**{names.escape_name(name)}**",
        *_format_record_lines(player_statistics, viewer_name, head_to_head),
    ]
    title = f"{_('Statistics')} · {GAME_TITLES[game_filter] if game_filter else _('All games')}"

    points = await statistics.load_progress(db, guild_id, user_id, game_filter)
    chart_error = _get_chart_error(context, points)
    chart = None if chart_error else build_progress_chart(points, context.settings.zone)
    return MessageContent(embed=build_embed(title, lines, sections, footer=chart_error)), chart


async def load_daily_summary(
    context: InteractionContext, user_id: int, game_filter: GameName | None
) -> statistics.DailySummary | None:
    """Return None if `user_id` has no daily game, or if `game_filter` excludes it."""
    if game_filter not in (None, DAILY_GAME):
        return None
    return await statistics.load_daily_summary(
        context.services.db.reader, context.guild_id, user_id
    )


async def _load_daily_sections(
    context: InteractionContext, user_id: int, game: GameName | None
) -> list[EmbedSection]:
    if (summary := await load_daily_summary(context, user_id, game)) is None:
        return []
    db, guild_id = context.services.db.reader, context.guild_id
    streak = await daily_results.compute_streak(db, guild_id, user_id, DAILY_GAME, context.today)
    lines = [
        _(
            "Days played: **{count}**, current streak **{streak}**",
            count=summary.game_count,
            streak=streak,
        ),
        _(
            "Best score **{best}**, mean **{mean}**",
            best=summary.best_total,
            mean=round(summary.mean_total),
        ),
    ]
    return [(_("Daily Kniffel"), lines)]


async def _load_tournament_sections(
    context: InteractionContext, user_id: int, game: GameName | None
) -> list[EmbedSection]:
    """Return one section, or none if `user_id` has finished no tournament of `game`."""
    db = context.services.db.reader
    counts = await tournament_results.load_statistics(db, context.guild_id, user_id, game)
    line = _(
        "Played: **{count}**, won: **{wins}**, on the podium: **{podiums}**",
        count=counts.tournament_count,
        wins=counts.win_count,
        podiums=counts.podium_count,
    )
    return [(_("Tournaments"), [line])] if counts.tournament_count else []


def _format_record_lines(
    player_statistics: PlayerStatistics, viewer_name: str, head_to_head: OutcomeCounts
) -> list[str]:
    lines = []
    if player_statistics.games:
        share = format_probability(player_statistics.wins / player_statistics.games)
        lines += [
            _(
                "Games: **{games}**, wins: **{wins}** ({share})",
                share=share,
                **asdict(player_statistics),
            ),
            _(
                "Winning streak: **{streak}**, longest **{longest_streak}**",
                **asdict(player_statistics),
            ),
        ]
    labels = _("Against the Wirt"), _("Against {name}", name=viewer_name)
    for label, outcome_counts in zip(
        labels, (player_statistics.against_wirt, head_to_head), strict=True
    ):
        if outcome_counts.games:
            counts = _("{wins} won, {draws} drawn, {losses} lost", **asdict(outcome_counts))
            lines.append(f"{label}: {counts}")
    if player_statistics.decisions:
        share = format_probability(player_statistics.best_moves / player_statistics.decisions)
        lines.append(_("Best moves: **{share}**", share=share))
    return lines


def _format_points_line(game: GameName, player_statistics: PlayerStatistics) -> str:
    mean = round(player_statistics.points / player_statistics.scored_games)
    if GAME_TYPES[game].scores_every_seat:
        return _("Best score **{best}**, mean **{mean}**", best=player_statistics.best, mean=mean)
    return _(
        "Best win **{best}**, mean of the wins **{mean}**", best=player_statistics.best, mean=mean
    )


def _format_pub_lines(player_statistics: PlayerStatistics, summary: PubSummary | None) -> list[str]:
    games_text = ngettext("in {count} game", "in {count} games", player_statistics.pub_games)
    lines = [
        _("Rounds owed: **{owed}** {games}", owed=player_statistics.rounds_owed, games=games_text)
    ]
    if summary is None:
        return lines
    if summary.game_count < player_statistics.pub_games:
        lines.append(_("The rest is known for only {count} of them:", count=summary.game_count))
    return [
        *lines,
        _("Mean place: **{place}**", place=format_decimal(summary.mean_place)),
        _("Halves lost: **{count}**", count=summary.lost_half_count),
        _("Schock aus thrown: **{count}**", count=summary.schock_aus_count),
    ]


def _get_chart_error(context: InteractionContext, points: Sequence[ProgressPoint]) -> str:
    """Return the reason why no chart can be shown, or an empty string if one can."""
    if len(points) < 2:
        return _("The chart of wins needs two games other than pub Schocken and the daily game.")
    if not context.interaction.app_permissions.attach_files:
        return _("For the chart I need the permission Attach Files.")
    return ""
