"""Names that outlive a release outside the database: custom ids, emoji names and hash inputs.

Every literal here was checked against the release of format 2 (commit 55639e1). Posted messages
keep their buttons, uploaded emojis keep their names, and a day's dice must not change at noon.
"""

from datetime import date
from itertools import product

import pytest

from rules import daily
from rules.games import registry
from rules.games.moves import Box, Roll, Score

UNKNOWN_BUTTON = "I don't know that button"
BOX_NAMES = (
    *("ones", "twos", "threes", "fours", "fives", "sixes", "three_kind", "four_kind"),
    *("full_house", "small_straight", "large_straight", "five_kind", "chance"),
)
GLOBAL_CUSTOM_IDS = """
    tables privacy privacy-export privacy-delete privacy-confirm:here privacy-confirm:everywhere
    privacy-details start:default:daily start:original:play-kniffel start:house:open-schocken
    rules:kniffel rules:knobel rules:schocken rules:maexchen
    rulebook:kniffel:basics rulebook:knobel:details rulebook:schocken:basics rulebook:pub:basics
    rulebook:maexchen:basics
    highscores:1:all:all:0 highscores:1:kniffel:week:0 highscores:1:knobel:month:0
    highscores:1:schocken:last-month:0 highscores:1:maexchen:champions:0
    stats:1:1:all:record stats:1:1:kniffel:dice
    daily:739685:0 daily-wins:739676:0 daily-review
    settings:show settings:house-on settings:house-off settings-zone:Asia/Dubai
    announcements announcements-off export:german export:english
    moderate:kniffel:wirt:all:0 moderate:knobel:friends:week:0 moderate:schocken:owed:month:0
    moderate:kniffel:daily:2026-03-10:0
    remove-confirm:kniffel:wirt:all:1:1 reset:kniffel:wirt reset-confirm:kniffel:wirt
"""
TABLE_VERBS = {
    "kniffel": [
        *("join", "wirt", "together", "start", "second", "invite", "remove-0", "remove-1"),
        *("menu", "help", "stay", "standings", "away", "stand-in", "next", "rematch", "close"),
        *("close-confirm", "hint", "hint-confirm", "review", "review-record", "review-1"),
        *("rules", "rules-kniffel-basics", "rules-daily-details", "rules-pub-basics", "leave"),
        *(f"{prefix}-{box}" for prefix in ("box", "strike") for box in BOX_NAMES),
        *("roll", "keep-12", "leave-confirm"),
    ],
    "knobel": [*(f"hold-{index}" for index in range(6)), "repost"],
    "schocken": ["stop", "turn-sixes"],
    "maexchen": ["peek", "believe", "lift", "pass", "reroll", "give-up", "claim-31", "claim-21"],
}


async def test_global_custom_ids_are_still_routed(harness):
    for custom_id in GLOBAL_CUSTOM_IDS.split():
        answer = await harness.send_custom_id(
            harness.moderator, await harness.run_command(harness.moderator, "privacy"), custom_id
        )
        assert UNKNOWN_BUTTON not in answer.text, custom_id


@pytest.mark.parametrize("game", TABLE_VERBS)
async def test_table_verbs_are_still_routed(harness, game):
    """Anna is always to move, so an unknown verb is refused as such and not as out of turn."""
    options = {"rules": "house"} if game == "schocken" else {}
    table = await harness.run_command(harness.anna, game, **options)
    assert UNKNOWN_BUTTON in (await harness.send_action(harness.anna, table, "dance")).text
    for verb in TABLE_VERBS[game]:
        harness.queue_dice(1, 2, 3, 4, 6)
        answer = await harness.send_action(harness.anna, table, verb)
        assert UNKNOWN_BUTTON not in answer.text, verb


async def test_emoji_names_are_unchanged(harness):
    colours = ("white", "black", "blue", "yellow", "green", "red", "orange")
    expected = {"".join(parts) for parts in product(colours, "123456", "fhl")}
    expected |= {f"{colour}0f" for colour in colours}
    assert {emoji.name for emoji in await harness.env.bot.fetch_application_emojis()} == expected


def test_the_daily_hash_inputs_are_unchanged():
    secret, guild_id, day, user_id = bytes(range(32)), 7, date(2026, 3, 10), 11
    assert (
        daily.compute_attempt_hash(secret, guild_id, day, user_id)
        .hex()
        .startswith("679091b1e2eaa49e")
    )
    position, throws = registry.create_initial_position(registry.DAILY_GAME, 1, 0, None), []
    for move in (Roll(), Roll(), Score(Box("chance")), Roll()):
        position = position.apply_move(
            move, daily.create_daily_dice_roller(secret, guild_id, day, position)
        )
        throws.append(position.faces)
    assert throws == [(6, 1, 6, 5, 5), (5, 5, 6, 4, 1), (), (4, 6, 6, 2, 3)]
