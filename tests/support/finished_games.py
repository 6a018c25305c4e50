"""Helpers that finish a game quickly with chosen totals or dice."""

from rules.games.moves import Stop
from rules.games.pub_schocken import PubSchocken
from rules.games.score_sheet import Sheet
from tests.support.dice import roll_and_stop


def build_last_turn_sheet(total):
    """Return a score sheet with `total` points on which only the Kniffel box is open."""
    return Sheet((*[0] * 11, None, total))


async def strike_last_box(harness, member, table):
    harness.queue_dice(1, 2, 3, 4, 6)
    await harness.click_buttons(member, table, "roll", "box-five_kind")


async def finish_against_wirt(harness, member, total, wirt_total):
    table = await harness.run_command(member, "kniffel")
    wirt_sheet = Sheet((*[0] * 12, wirt_total))
    await harness.set_position(table, sheets=(build_last_turn_sheet(total), wirt_sheet))
    await strike_last_box(harness, member, table)
    await harness.env.advance_time(1)
    return table


async def win_against_wirt(harness, member, total):
    return await finish_against_wirt(harness, member, total, 10)


async def finish_among_friends(harness, *totals, has_substitute=False):
    """Finish Kniffel with one member per total. With `has_substitute`, the Azubi plays for Anna."""
    table = await harness.start_table("kniffel", len(totals))
    await harness.set_position(table, sheets=tuple(map(build_last_turn_sheet, totals)))
    if has_substitute:
        await harness.click_button(harness.ben, await harness.wait_for_reminder(), "stand-in")
    for member in harness.members[has_substitute : len(totals)]:
        await strike_last_box(harness, member, table)
    await harness.env.advance_time(1)
    return table


async def finish_daily(harness, member, total):
    table = await harness.run_command(member, "daily")
    await harness.set_position(table, sheets=(build_last_turn_sheet(total),))
    await strike_last_box(harness, member, table)
    return table


async def play_pub_rounds(harness, *rounds):
    """Start pub Schocken, play `rounds`, and return the table's message.

    Each round has a one-throw hand per seat, such as "111 322 653". The next opener throws 6-4-2.
    """
    seat_count = len(rounds[0].split())
    position, faces = PubSchocken.create_initial(seat_count, 0), []
    while position.rounds_played < len(rounds):
        hand = [*map(int, rounds[position.rounds_played].split()[position.current_seat])]
        position = roll_and_stop(position, *hand)
        faces += hand
    harness.queue_dice(*faces, 6, 4, 2)
    table = await harness.start_table("schocken", seat_count)
    await harness.play_game(
        table, lambda state: state.position.rounds_played >= len(rounds), lambda _view: Stop()
    )
    harness.queue_dice()
    return table
