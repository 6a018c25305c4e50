"""Blank, lookalike and right-to-left display names, and their abbreviations."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cogs.ui import names
from cogs.ui.language import use_language

BLANK_NAMES = [
    "\u3164",
    "\u2800 \u2800",
    "\u200b",
    "\u115f\u1160",
    "\ufe0f",
    "\u200d\u034f",
    "\u2065",
    "",
]
WIRT_LOOKALIKES = [
    "Wirt\u200b",
    "Wi\u200drt",
    "Wirt\u3164",
    "W\u0456rt",
    "Ｗｉｒｔ",
    "WIRT",
    "𝐖𝐢𝐫𝐭",
]
HEBREW_NAME = "שרה"

name_lists = st.lists(st.text("JjanP12 !🎲ß\u200b", min_size=1, max_size=5), max_size=40)


@pytest.mark.parametrize("name", BLANK_NAMES)
def test_blank_name_is_replaced(name):
    assert names.escape_name(name) == "Nameless"
    with use_language("de"):
        assert names.escape_name(name) == "Namenlos"


@pytest.mark.parametrize("name", ["👩\u200d🚀", "❤\ufe0f", "\U0001fae9", "李雷", "Иван", "अनु"])
def test_emoji_and_non_latin_names_are_unchanged(name):
    assert names.escape_name(name) == name


@pytest.mark.parametrize("name", WIRT_LOOKALIKES)
def test_lookalike_name_is_numbered(name):
    assert names.make_names_unique(["Wirt", names.escape_name(name)])[1].endswith(" (2)")


def test_numbering_skips_existing_names():
    assert names.make_names_unique(["Anna", "Anna", "Anna (2)"]) == [
        "Anna",
        "Anna (3)",
        "Anna (2)",
    ]


@given(name_lists)
def test_disambiguated_names_are_unique(display_names):
    unique_names = names.make_names_unique(map(names.escape_name, display_names))
    assert len({name.replace("\u200b", "").casefold() for name in unique_names}) == len(
        display_names
    )


async def test_lobby_disambiguates_blank_names_and_a_wirt_lookalike(harness):
    table = await harness.run_command(harness.anna, "maexchen", open=True)
    for name in ("\u3164", "\u2800", "Wirt\u200b"):
        await harness.click_button(harness.add_member(name), table, "join")
    await harness.click_button(harness.anna, table, "wirt")
    assert len(re.findall("Nameless", table.text)) == 2
    assert "Nameless (2)" in table.text
    assert "Wirt\u200b (2)" in table.text


@pytest.mark.parametrize("name", [HEBREW_NAME, "علي", f"Sara {HEBREW_NAME}"])
def test_right_to_left_name_is_isolated(name):
    assert names.escape_name(name) == f"\u2068{name}\u2069"


def test_name_cannot_terminate_its_isolation():
    assert names.escape_name(f"\u2069\u202e{HEBREW_NAME}\u200f") == f"\u2068{HEBREW_NAME}\u2069"


async def test_leaderboard_isolates_a_hebrew_name(harness):
    harness.members[0] = harness.anna = harness.add_member(HEBREW_NAME)
    await harness.play_until_win("maexchen")
    response = await harness.run_command(harness.ben, "highscores", game="maexchen")
    assert re.search(f"🥇 \u2068{HEBREW_NAME}\u2069 · ", response.text)


@pytest.mark.parametrize(
    ("width", "abbreviations"),
    [(2, ["Je", "Jn", "J2"]), (3, ["Jae", "Jaa", "Jan"]), (4, ["Jani", "Jana", "Jan"])],
)
def test_abbreviation_is_not_a_prefix_of_another_name(width, abbreviations):
    assert names.shorten_names(["Janine", "Jana", "Jan"], width) == abbreviations


@given(name_lists, st.integers(2, 10))
def test_abbreviations_are_unique_and_differ_from_other_names(display_names, width):
    abbreviations = names.shorten_names(display_names, width)
    assert len({abbreviation.casefold() for abbreviation in abbreviations}) == len(display_names)
    for name, abbreviation in zip(display_names, abbreviations, strict=True):
        assert re.fullmatch(rf"\w{{1,{width}}}", abbreviation)
        assert abbreviation.casefold() not in {other.casefold() for other in display_names} - {
            name.casefold()
        }


@pytest.mark.parametrize("name", ["Anna", "🎲", "A"])
def test_forty_equal_names_have_unique_two_character_abbreviations(name):
    abbreviations = names.shorten_names([name] * 40, 2)
    assert len(set(abbreviations)) == 40
    assert max(map(len, abbreviations)) == 2
