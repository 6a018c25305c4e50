"""Message heights and button positions in a real browser. Run with -s to print the heights."""

import pytest

from rules.games.score_sheet import Sheet
from tests.support.channel_helpers import click_menu_buttons, find_current_message
from tests.support.harness import ALL_HOUSE_RULES
from tests.support.phone import needs_browser, open_phone

WIDTHS = (360, 390)
MAX_HEIGHT = 720
MAX_TOTALS_OFFSET = 620
TOTALS_LABELS = {
    "de": {"kniffel": "Punkte", "knobel": "Punkte", "schocken": "Mitte", "maexchen": "❤"},
    "en": {"kniffel": "Points", "knobel": "Points", "schocken": "Middle", "maexchen": "❤"},
}
SAFE_ACTIONS = {"roll", "peek", "review", "sheet", "menu", "stay", "legend"}


def get_button_coordinates(layout):
    """Return the button coordinates in order, ignoring actions: a 📌 button's changes per throw."""
    return [coordinate for bounds in layout.buttons.values() for coordinate in bounds]


def has_overlap(one, other):
    side_by_side = one.left >= other.left + other.width or other.left >= one.left + one.width
    return not side_by_side and abs(one.top - other.top) < one.height


class LayoutChecker:
    def __init__(self, harness, phone, language):
        self.harness, self.phone, self.language = harness, phone, language
        self.widths = list(WIDTHS)

    async def measure_message(self, message, search_text=""):
        self.widths.reverse()  # Starting at the previous width saves a resize.
        return {
            width: await self.phone.measure_message(message, width, search_text)
            for width in self.widths
        }

    async def check_turn(self, table, *steps):
        """Assert that the layout is stable during a turn, and return the initial measurements.

        Each of `steps` is the current player's actions and the faces that they roll.
        """
        state = await self.harness.load_table(table)
        member = self.harness.members[state.position.current_seat]
        name = f"{state.game}, {len(state.seats)} seats, {self.language}"
        initial = await self.measure_message(table, TOTALS_LABELS[self.language][state.game])
        print(f"{name}: {initial[390].height} px, totals at {initial[390].text_top} px")
        assert initial[390].height <= MAX_HEIGHT, name
        assert initial[390].text_top <= MAX_TOTALS_OFFSET, name
        assert not initial[390].is_clipped, name
        for actions, faces in steps:
            self.harness.queue_dice(*faces)
            await self.harness.click_buttons(member, table, *actions)
            for width, layout in (await self.measure_message(table)).items():
                step = f"{name}, {width} px, after {actions}"
                assert layout.height == initial[width].height, step
                assert get_button_coordinates(layout) == pytest.approx(
                    get_button_coordinates(initial[width]), abs=0.5
                ), step
        return initial

    async def assert_safe_buttons_replace_roll(self, before, message):
        after = await self.measure_message(message)
        for width, layout in after.items():
            roll = before[width].buttons["roll"]
            overlapping_actions = {
                action for action, bounds in layout.buttons.items() if has_overlap(bounds, roll)
            }
            assert overlapping_actions <= SAFE_ACTIONS, (width, message.text)
        return after

    async def check_result(self, before, table):
        last_moves = iter(range(20))
        await self.harness.play_game(table, until=lambda _state: next(last_moves, None) is None)
        assert "review" in table.buttons
        height = (await self.assert_safe_buttons_replace_roll(before, table))[390].height
        print(f"  result: {height} px")
        assert height <= MAX_HEIGHT, table.text


@needs_browser
@pytest.mark.parametrize("language", ["de", "en"])
async def test_tables_fit_a_phone_and_buttons_do_not_shift(harness, language):
    """A single test, because starting the browser takes longer than any scenario."""
    await harness.change_setting("language", language)
    await harness.change_setting("house", *ALL_HOUSE_RULES)
    async with open_phone(harness, harness.anna) as phone:
        for check_scenario in (
            check_kniffel_and_knobel,
            check_schocken_and_maexchen,
            check_two_players_with_deadline,
        ):
            await check_scenario(harness, LayoutChecker(harness, phone, language))


async def check_kniffel_and_knobel(harness, checker):
    for game, count in ("kniffel", 5), ("knobel", 6):
        all_dice = [f"hold-{position}" for position in range(count)]
        sixes = ["roll"], [6] * count
        # The maximum height: a private table with twelve open boxes and three throws by the Wirt.
        table = await harness.run_command(harness.anna, game, private=True)
        harness.queue_dice(
            *[1, 2, 3, 4, 6, 6][:count], *[2, 3, 4, 5, 2, 2][:count], *[2] * (count - 4), 6
        )
        await harness.click_buttons(harness.anna, table, "roll", "box-four_kind")
        before = await checker.check_turn(
            table, sixes, (all_dice, []), ([*all_dice[1:], "roll"], [1, 2, 3, 4, 4])
        )
        confirmation = await harness.click_button(harness.anna, table, "box-five_kind")
        await checker.assert_safe_buttons_replace_roll(before, confirmation)

        table = await harness.run_command(harness.anna, game)
        await harness.set_position(
            table, sheets=(Sheet((*[30] * 12, None)), Sheet((*[9] * 11, None, 9)))
        )
        await checker.check_result(before, table)

        table = await harness.start_table(
            game, 6, rules="house" if game == "kniffel" else "original"
        )
        await harness.click_buttons(harness.anna, table, "roll", "box-chance")
        await checker.check_turn(table, (["roll"] * 3, []))


async def check_schocken_and_maexchen(harness, checker):
    for rules in ("house", "original"):
        # The Wirt loses a half with three throws, and opens the decider.
        harness.queue_dice(*(2, 2, 3) * 2, 1, 1, 6, *(2, 3, 5) * 3, *(1, 2, 4) * 3)
        table = await harness.run_command(harness.anna, "schocken", rules=rules)
        await harness.set_position(table, lost_halves=(0,), deckel=(1, 12))
        await harness.click_buttons(harness.anna, table, *["roll"] * (2 if rules == "house" else 3))
        assert (await harness.load_table(table)).position.lost_halves == (0, 1)
        before = await checker.check_turn(table)

    table = await harness.run_command(harness.anna, "schocken")
    await harness.set_position(table, lost_halves=(0, 1))
    harness.queue_dice(1, 1, 1)
    await checker.check_result(before, table)

    table = await harness.run_command(harness.anna, "schocken")
    all_dice = ["hold-0", "hold-1", "hold-2"]
    await checker.check_turn(table, (["roll"], [1, 4, 3]), (all_dice, []), (["keep-1"], [1, 5]))

    harness.queue_dice(*(6, 5, 2) * 3)
    table = await harness.start_table("schocken", 8, rules="house")
    await harness.click_buttons(harness.anna, table, "roll", "roll")
    await harness.play_game(table, until=lambda state: state.position.current_seat == 7)
    await checker.check_turn(table, (["roll"], [6, 6, 5]), (["hold-0"], []))
    for member in harness.members[1:8]:
        await click_menu_buttons(harness, member, table, "away")
    before = await checker.check_turn(table)
    await harness.leave_table(harness.anna, table)
    await checker.check_result(before, table)

    table = await harness.run_command(harness.anna, "maexchen")
    before = await checker.check_turn(table, (["roll"], []))
    await checker.assert_safe_buttons_replace_roll(
        before, await harness.click_button(harness.anna, table, "peek")
    )
    await harness.set_position(table, lives=(1, 1))
    await checker.check_result(before, table)

    table = await harness.start_table("maexchen", 8, rules="house")
    await harness.click_buttons(harness.anna, table, "roll", "claim-53")
    await checker.check_turn(table, (["believe"], []), (["reroll"], []))


async def check_two_players_with_deadline(harness, checker):
    # The default members are close to the limit of tables per member.
    harness.members[:2] = harness.anna, harness.ben = (
        harness.add_member("Alexandra"),
        harness.add_member("Benedikt"),
    )
    table = await harness.start_table("knobel", 2, pace="slow")
    await harness.click_buttons(harness.anna, table, "roll", "box-four_kind")
    await checker.check_turn(await find_current_message(harness, table), (["roll"], []))

    table = await harness.start_table("knobel", 2)
    await harness.click_buttons(harness.anna, table, "roll", "box-four_kind")
    before = await checker.check_turn(table)
    reminder = await harness.wait_for_reminder()
    for width, layout in (await checker.measure_message(table)).items():
        assert layout.height == before[width].height
    await harness.click_button(harness.anna, reminder, "stand-in")
    await checker.check_turn(table)
