import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from cogs.ui import names

SPECIAL_NAMES = [
    "_Jupp_",
    "`x`",
    "@everyone",
    "[a](https://b.c)",
    "=1+1",
    "Ｗ" * 32,
    "🎲🎲",
    "<@1>",
    "1. # -",
]


@pytest.mark.parametrize("name", SPECIAL_NAMES)
async def test_name_is_escaped_and_scoreboard_stays_aligned(harness, name):
    harness.members[1] = harness.add_member(name)
    table = await harness.start_table("schocken", 2)
    await harness.click_buttons(harness.anna, table, "roll", "stop")
    [turn] = [line for line in table.text.splitlines() if "** is up" in line]
    [parsed] = MarkdownIt("gfm-like").parseInline(turn.removeprefix("### ").partition(" <:")[0])
    _start, bold, name_token, end_of_bold, _is_up = parsed.children
    assert [bold.type, name_token.type, end_of_bold.type] == ["strong_open", "text", "strong_close"]
    assert name_token.content.replace("\u200b", "") == name
    _header, _middle, *seat_lines = table.code_block_lines
    assert len({len(line) for line in seat_lines}) == 1
    assert "".join(seat_lines).isascii()
    assert not table.message.message.mention_everyone


async def test_duplicate_names_are_numbered_including_the_wirt(harness):
    harness.members[1:3] = [harness.add_member("Anna"), harness.add_member("Wirt")]
    table = await harness.start_table("maexchen", 3, wirt=True)
    assert re.findall("❤️ (.+)", table.text) == ["Anna", "Anna (2)", "Wirt (2)", "Wirt"]


@given(st.lists(st.text("Aa12 🎲_ß", min_size=1, max_size=5), max_size=8), st.integers(3, 5))
def test_abbreviations_are_short_alphanumeric_and_unique(display_names, width):
    abbreviations = names.shorten_names(display_names, width)
    assert len({abbreviation.lower() for abbreviation in abbreviations}) == len(display_names)
    assert all(re.fullmatch(rf"\w{{1,{width}}}", abbreviation) for abbreviation in abbreviations)


@pytest.mark.parametrize("game", ["schocken", "maexchen"])
async def test_eight_long_names_and_seven_substitutes_fit_the_limits(harness, game):
    """SimCord rejects a message that exceeds a Discord limit, which would stall the table."""
    await harness.change_setting("language", "de")
    harness.members[:8] = [harness.add_member("*" * 31 + str(seat)) for seat in range(8)]
    harness.anna = harness.members[0]
    table = await harness.start_table(game, 8)
    for member in harness.members[1:8]:
        await harness.send_action(member, table, "away")
    assert "Der Azubi spielt für" in table.text
    await harness.play_game(table, until=lambda state: state.ply > 20)
    await harness.leave_table(harness.anna, table)
    assert "Spielende" in table.text
    assert len(table.text) <= 6000
