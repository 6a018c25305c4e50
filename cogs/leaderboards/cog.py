"""The /highscores command: a guild's leaderboards by game and period, and monthly champions."""

from itertools import batched

import discord
from discord import app_commands
from discord.app_commands import Choice

from cogs.common.context import InteractionContext, create_unknown_button_error, handle_interaction
from cogs.common.services import Route, ServicesCog
from cogs.games.game_option import ALL_GAMES, GAME_CHOICES, GAME_TITLES, parse_game_option
from cogs.leaderboards.pages import (
    PAGE_SIZE,
    clamp_page,
    format_heading,
    format_month,
    load_leaderboard_page,
    render_champions,
    render_tournament_winners,
)
from cogs.leaderboards.period_choice import PERIOD_LABELS, PeriodChoice
from cogs.ui.components import Component, Rows, build_pagination_rows, build_select
from cogs.ui.content import EmbedSection, MessageContent, build_embed
from cogs.ui.language import N_, _
from cogs.ui.start_buttons import (
    Ruleset,
    build_lobby_button,
    build_play_button,
    build_ranked_play_buttons,
)
from data.repositories import champions, tournament_results
from data.repositories.leaderboards import LeaderboardKey
from rules.games.registry import GAME_TYPES, GameName
from rules.periods import Period
from rules.ranking.leaderboard_type import LeaderboardType, get_leaderboard_types

OVERVIEW_ENTRY_COUNT = 3
"""The number of entries per leaderboard in the overview of all games."""
WINNERS_PER_PAGE = 5
MONTHS_PER_PAGE = 6
MONTHS_PER_OVERVIEW_PAGE = 2


EMPTY_TEXTS = {
    PeriodChoice.LAST_MONTH: N_("That month has no highscore, and no game among friends."),
    PeriodChoice.CHAMPIONS: N_(
        "No champions yet. When a month ends, each list's best winner becomes one."
    ),
}
PERIOD_CHOICES = [Choice(name=name, value=period.value) for period, name in PERIOD_LABELS.items()]


class LeaderboardsCog(ServicesCog):
    def get_routes(self) -> dict[str, Route]:
        return {"highscores": self.show_page, "highscores-filter": self.change_filter}

    @app_commands.command(name=N_("highscores"), description=N_("This server's best players"))
    @app_commands.rename(game=N_("game"), period=N_("period"))
    @app_commands.describe(
        game=N_("Which game"),
        period=N_("A week, a month, all time, or the winners of months and tournaments"),
    )
    @app_commands.choices(game=GAME_CHOICES, period=PERIOD_CHOICES)
    async def highscores(
        self, interaction: discord.Interaction, game: str = ALL_GAMES, period: str = "all"
    ) -> None:
        async with handle_interaction(self.services, interaction, public=True) as context:
            content = await self._render_page(
                context, game, PeriodChoice(period), 0, is_public=True
            )
            await context.send_public(content)

    async def show_page(
        self,
        context: InteractionContext,
        owner_id: int,
        game_option: str,
        period_choice: PeriodChoice,
        page_index: int,
    ) -> None:
        """Edit the message if `owner_id` clicked it, and send other users an ephemeral copy."""
        is_public = context.user_id == owner_id and not context.is_from_ephemeral_message
        content = await self._render_page(
            context, game_option, period_choice, page_index, is_public
        )
        await context.edit_or_send_copy(content, owner_id)

    async def change_filter(self, context: InteractionContext, owner_id: int) -> None:
        """Handle either select. The value of each option is `<game option>:<period choice>`."""
        game_option, _separator, period = "".join(context.selected_values).partition(":")
        if period not in PeriodChoice:
            raise create_unknown_button_error()
        await self.show_page(context, owner_id, game_option, PeriodChoice(period), 0)

    async def _render_page(
        self,
        context: InteractionContext,
        game_option: str,
        period_choice: PeriodChoice,
        page_index: int,
        is_public: bool,
    ) -> MessageContent:
        game_filter = parse_game_option(game_option)
        period = period_choice.get_period(context.today)
        if period_choice is PeriodChoice.CHAMPIONS:
            sections, page_count = await _load_champion_sections(
                context, game_filter, period, page_index
            )
        else:
            sections, page_count = await _load_leaderboard_sections(
                context, game_filter, period, page_index, is_public
            )

        lines, start_buttons = [], []
        if period_choice not in (PeriodChoice.LAST_MONTH, PeriodChoice.CHAMPIONS) or not sections:
            start_buttons = _build_start_buttons(context, game_filter)
        if not sections:
            lines = [_(EMPTY_TEXTS.get(period_choice, N_("Nobody yet. The Wirt is waiting.")))]
        period_label = _(PERIOD_LABELS[period_choice])
        if period_choice is PeriodChoice.LAST_MONTH:
            period_label = format_month(period)
        title = f"{GAME_TITLES[game_filter] if game_filter else _('Highscores')} · {period_label}"
        page_prefix = f"highscores:{context.user_id}:{game_option}:{period_choice}:"
        rows = [
            *build_pagination_rows(page_prefix, min(page_index, page_count - 1), page_count),
            *([start_buttons] if start_buttons else []),
            *_build_filter_rows(context.user_id, game_option, period_choice),
        ]
        footer = _format_rating_footer(period_choice) if _has_ratings(sections) else ""
        return MessageContent(embed=build_embed(title, lines, sections, footer=footer), rows=rows)


async def _load_leaderboard_sections(
    context: InteractionContext,
    game_filter: GameName | None,
    period: Period,
    page_index: int,
    is_public: bool,
) -> tuple[list[EmbedSection], int]:
    """Return the non-empty leaderboards of `game_filter` (None: all), and the page count."""
    db = context.services.db.reader
    page_size = PAGE_SIZE if game_filter else OVERVIEW_ENTRY_COUNT
    sections: list[EmbedSection] = []
    page_count = 1
    for game in [game_filter] if game_filter else GameName:
        for leaderboard in get_leaderboard_types(game):
            key = LeaderboardKey(context.guild_id, game, leaderboard, period)
            page = await load_leaderboard_page(
                db, key, context.user_id, page_index, page_size, is_public=is_public
            )
            if page.entries:
                title = format_heading(leaderboard)
                if not game_filter:
                    title = f"{GAME_TITLES[game]} · {title}"
                sections.append((title, page.lines))
            page_count = max(page_count, page.page_count)
    return sections, page_count if game_filter else 1


def _build_start_buttons(
    context: InteractionContext, game_filter: GameName | None
) -> list[Component]:
    """Return buttons for games that count for the leaderboards, whatever the guild's default."""
    if game_filter is None:
        return build_ranked_play_buttons()
    buttons = [build_play_button(game_filter, _("🎲 Play"), Ruleset.ORIGINAL)]
    if not context.is_bot_dm:
        # House rules count among friends, unless they turn the game into one without a winner.
        ruleset = Ruleset.ORIGINAL if GAME_TYPES[game_filter].has_rounds_owed else Ruleset.DEFAULT
        buttons.append(build_lobby_button(game_filter, ruleset=ruleset))
    return buttons


async def _load_champion_sections(
    context: InteractionContext,
    game_filter: GameName | None,
    current_month: Period,
    page_index: int,
) -> tuple[list[EmbedSection], int]:
    """Return a page of tournament winners and months before `current_month`, and the page count."""
    db = context.services.db.reader
    games = [game_filter] if game_filter else list(GameName)
    page_size = MONTHS_PER_PAGE if game_filter else MONTHS_PER_OVERVIEW_PAGE
    months = await champions.find_earlier_months(db, context.guild_id, current_month, games)
    winners = await tournament_results.find_winners(db, context.guild_id, game_filter)
    winner_pages = list(batched(winners, WINNERS_PER_PAGE, strict=False))
    item_count = max(len(months), len(winner_pages) * page_size)
    page_index, page_count = clamp_page(page_index, item_count, page_size)
    sections: list[EmbedSection] = [
        (f"🏆 {_('Tournaments')}", render_tournament_winners(page, context.settings.zone))
        for page in winner_pages[page_index : page_index + 1]
    ]
    for month in months[page_index * page_size :][:page_size]:
        champions_by_key = await champions.find_champions(
            db, context.guild_id, month, context.today, games
        )
        if champions_by_key:
            sections.append((f"👑 {format_month(month)}", render_champions(champions_by_key)))
    return sections, page_count


def _build_filter_rows(owner_id: int, game_option: str, period_choice: PeriodChoice) -> Rows:
    game_labels = {
        f"{option}:{period_choice}": label
        for option, label in [(ALL_GAMES, _("All games")), *GAME_TITLES.items()]
    }
    period_labels = {f"{game_option}:{choice}": _(label) for choice, label in PERIOD_LABELS.items()}
    custom_id, selected_values = f"highscores-filter:{owner_id}", [f"{game_option}:{period_choice}"]
    return [
        [build_select(f"{custom_id}#game", _("Which game"), game_labels, selected_values)],
        [build_select(f"{custom_id}#period", _("Period"), period_labels, selected_values)],
    ]


def _has_ratings(sections: list[EmbedSection]) -> bool:
    friends_heading = format_heading(LeaderboardType.FRIENDS)
    return any(friends_heading in text for heading, lines in sections for text in (heading, *lines))


def _format_rating_footer(period_choice: PeriodChoice) -> str:
    if period_choice is PeriodChoice.ALL:
        start_text = _("Everyone starts at 1000.")
    elif period_choice is PeriodChoice.WEEK:
        start_text = _("Each week it starts afresh at 1000.")
    else:
        start_text = _("Each month it starts afresh at 1000.")
    rating_text = _(
        "Among friends, the number is a rating: a good place can raise it without a win."
    )
    return f"{rating_text} {start_text}"
