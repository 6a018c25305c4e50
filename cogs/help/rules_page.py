"""Renders a page of a game's rules."""

from collections.abc import Callable, Sequence
from enum import StrEnum
from typing import NamedTuple

import discord

from cogs.games.rulebook import HandExample, HouseRuleOption, RulesVersion
from cogs.ui.components import BLUE, GREY, Component, build_button, split_into_rows
from cogs.ui.content import MessageContent, build_embed
from cogs.ui.dice import Die
from cogs.ui.dice_emojis import DiceEmojis
from cogs.ui.language import _
from rules.games.house_rules import HouseRules


class RulesPage(StrEnum):
    BASICS = "basics"
    DETAILS = "details"


class RulesViewState(NamedTuple):
    """The state of an open rules message, from /rules or from a table."""

    version: RulesVersion
    page: RulesPage
    house_rules: HouseRules | None
    build_custom_id: Callable[[RulesVersion, RulesPage], str]
    """Returns the custom ID of a button that opens the given version and page."""
    tabs: Sequence[RulesVersion] = ()
    note: str = ""
    optional_house_rules: HouseRules | None = None
    """The house rules that a table gets only with the option `rules:house`."""
    start_buttons: Sequence[Component] = ()


def render_rules_page(state: RulesViewState, emojis: DiceEmojis) -> MessageContent:
    version = state.version
    build_id = state.build_custom_id
    if state.page is RulesPage.BASICS:
        text, embed = None, _build_basics_embed(state, emojis)
        page_button = build_button(build_id(version, RulesPage.DETAILS), _("Details"))
    else:
        # A user who has disabled embeds sees only buttons, and reaches this text by clicking one.
        text = _("-# Only buttons? Switch on embeds in Discord's settings, under Chat.")
        embed = _build_details_embed(state)
        page_button = build_button(build_id(version, RulesPage.BASICS) + "#back", _("In brief"))
    tab_buttons = [
        build_button(
            build_id(tab, RulesPage.BASICS), _(tab.title), BLUE if tab is version else GREY
        )
        for tab in state.tabs
    ]
    rows = [[*state.start_buttons, page_button], *split_into_rows(tab_buttons)]
    return MessageContent(text, embed, rows)


def _build_basics_embed(state: RulesViewState, emojis: DiceEmojis) -> discord.Embed:
    version = state.version
    guide = version.build_guide(state.house_rules or HouseRules())
    heading, turn_text = guide.turn
    hand_sections = [
        (kind, [_format_hand(hand, emojis) for hand in examples])
        for kind, examples in guide.hands.items()
    ]
    active_options = version.get_active_options(state.house_rules)
    option_names = ", ".join(_(option.name) for option in active_options)
    return build_embed(
        _("{game}: the rules", game=_(version.title)),
        filter(None, [state.note, guide.aim]),
        [(heading, [turn_text]), *hand_sections],
        footer=option_names and _("House rules: {rules}", rules=option_names),
    )


def _format_hand(hand: HandExample, emojis: DiceEmojis) -> str:
    return f"{emojis.format_dice([Die(face) for face in hand.faces])} {hand.text}".lstrip()


def _build_details_embed(state: RulesViewState) -> discord.Embed:
    version = state.version
    guide = version.build_guide(state.house_rules or HouseRules())
    active_options = version.get_active_options(state.house_rules)
    optional_options = version.get_active_options(state.optional_house_rules)
    sections = [
        (_("House rules in force"), _format_house_rules(active_options)),
        *((heading, [text]) for heading, text in guide.details),
        (_("Only with rules:house"), _format_house_rules(optional_options)),
    ]
    return build_embed(_("{game}: the details", game=_(version.title)), sections=sections)


def _format_house_rules(options: Sequence[HouseRuleOption]) -> list[str]:
    return [f"**{_(option.name)}:** {_(option.explanation)}" for option in options]
