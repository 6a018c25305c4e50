"""Renders the messages of /settings."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from zoneinfo import ZoneInfo

from cogs.games.base import GameCogs
from cogs.settings import time_zones
from cogs.ui.components import (
    GREEN,
    MAX_SELECT_OPTIONS,
    RED,
    Component,
    build_button,
    build_select,
)
from cogs.ui.content import MessageContent, build_embed
from cogs.ui.language import LANGUAGES, N_, _, ngettext
from rules.durations import MINUTE
from rules.games import house_rules
from rules.guild_settings import GuildSettings

AUTOMATIC = "auto"
TURN_MINUTES = (1, 3, 10, 30, 60)
RANKING_TEXT = N_("A win against the Wirt with house rules is no highscore.")
COMMON_ZONES = (
    *("Europe/Berlin", "Europe/Vienna", "Europe/Zurich", "Europe/London", "Europe/Helsinki", "UTC"),
    *("America/New_York", "America/Chicago", "America/Denver", "America/Los_Angeles"),
    *("America/Sao_Paulo", "Asia/Kolkata", "Asia/Singapore", "Asia/Tokyo", "Australia/Sydney"),
)


def render_settings(
    settings: GuildSettings, games: GameCogs, now: datetime, announcement_lines: Sequence[str]
) -> MessageContent:
    """Return the main page. `announcement_lines` is empty outside a guild."""
    language_labels = {AUTOMATIC: _("Language: each member's own"), **LANGUAGES}
    house_rule_labels = {
        option.key: f"{game.title}: {_(option.name)}"
        for game in games.values()
        for option in game.rulebook.house_rule_options
    }
    active_keys = house_rules.get_house_rule_keys(settings.house_rules)
    timeout_labels = {
        str(minutes): ngettext("{count} minute for a move", "{count} minutes for a move", minutes)
        for minutes in TURN_MINUTES
    }
    if settings.uses_house_rules_by_default:
        toggle_button = build_button("settings:house-off", _("House rules only on request"))
    else:
        toggle_button = build_button("settings:house-on", _("Always play house rules"))
    page_buttons = [build_button("moderate:kniffel:wirt:all:0", _("Lists and export"))]
    if announcement_lines:
        page_buttons.append(build_button("announcements", _("Announcements")))
    language = settings.language or AUTOMATIC
    turn_minutes = str(settings.turn_seconds // MINUTE)
    house_rule_select = build_select(
        "settings:house",
        _("House rules: none"),
        house_rule_labels,
        active_keys,
        allows_multiple=True,
    )
    rows = [
        [build_select("settings:language", _("Language"), language_labels, [language])],
        [house_rule_select],
        [build_select("settings:clock", _("Clock"), timeout_labels, [turn_minutes])],
        [_build_zone_select((*COMMON_ZONES, settings.time_zone), now, [settings.time_zone])],
        [toggle_button, *page_buttons],
    ]
    lines = [
        *_format_zone_lines(settings.time_zone, now),
        *announcement_lines,
        *_format_house_rule_lines(settings),
        *(f"• {label}" for key, label in house_rule_labels.items() if key in active_keys),
    ]
    footer = _("Running tables keep their rules and their clock.")
    return MessageContent(embed=build_embed(_("Settings"), lines, footer=footer), rows=rows)


def render_house_rules_question() -> MessageContent:
    """Return the question that follows a guild's first choice of a house rule."""
    lines = [
        _("**Always:** at every new table. Schocken is then the pub game."),
        _("**On request:** only where a player asks for them."),
    ]
    embed = build_embed(_("When do the house rules apply?"), lines, footer=_(RANKING_TEXT))
    buttons = [
        build_button("settings:house-on", _("Always"), GREEN),
        build_button("settings:house-off", _("On request")),
    ]
    return MessageContent(embed=embed, rows=[buttons])


def render_zone_suggestions(similar_zones: Sequence[str], now: datetime) -> MessageContent:
    """Return the zone selection for a query that is unknown or ambiguous."""
    text = _(
        "I don't know which time zone that is. Pick one with your time of day, or type your "
        "capital or an offset such as UTC+1."
    )
    return MessageContent(text, rows=[[_build_zone_select((*similar_zones, *COMMON_ZONES), now)]])


def render_zone_confirmation(zone: str) -> MessageContent:
    question = _(
        "In {zone} the next day has begun already, so today's daily game would end at once. "
        "Whoever has not finished it misses the day's list and loses their streak. "
        "That cannot be undone.",
        zone=time_zones.format_zone(zone),
    )
    buttons = [
        build_button(f"settings-zone:{zone}", _("Change the time zone"), RED),
        build_button("settings:show", _("Cancel")),
    ]
    return MessageContent(question, rows=[buttons])


def _format_zone_lines(zone: str, now: datetime) -> list[str]:
    line = _(
        "🕛 Days end at midnight in {zone}. There it is {time} now.",
        zone=time_zones.format_zone(zone),
        time=_format_local_time(zone, now),
    )
    if time_zones.is_fixed_offset(zone):
        return [line, _("This zone has no summer time. For that, name a city instead.")]
    return [line]


def _format_house_rule_lines(settings: GuildSettings) -> list[str]:
    if settings.uses_house_rules_by_default:
        default_text = _("📜 New tables play the house rules, and Schocken as the pub game.")
        return [f"{default_text} {_(RANKING_TEXT)}"]
    if settings.house_rules == house_rules.HouseRules():
        return [_("📜 New tables play the original rules.")]
    return [_("📜 These house rules apply only where a player asks for them:")]


def _build_zone_select(
    zones: Iterable[str], now: datetime, selected_zones: Sequence[str] = ()
) -> Component:
    listed_zones = list(dict.fromkeys(zones))[:MAX_SELECT_OPTIONS]
    labels = {
        zone: f"{time_zones.format_zone(zone)} · {_format_local_time(zone, now)}"
        for zone in listed_zones
    }
    return build_select("settings:zone", _("Time zone"), labels, selected_zones)


def _format_local_time(zone: str, now: datetime) -> str:
    return f"{now.astimezone(ZoneInfo(zone)):%H:%M}"
