"""Helpers that several test modules for the table share."""


async def start_simultaneous_game(harness, player_count, game="kniffel", wirt=False):
    """Return the message of the parent table, and the sheet message of each player."""
    table = await harness.run_command(harness.anna, game, open=True)
    players = harness.members[:player_count]
    for member in players[1:]:
        await harness.click_button(member, table, "join")
    actions = ["together", "wirt", "start"] if wirt else ["together", "start"]
    await harness.click_buttons(harness.anna, table, *actions)
    return table, [await harness.click_button(member, table, "sheet") for member in players]


async def finish_sheet(harness, sheet):
    """Play the child table of `sheet` to its end by clicks, and return its total."""
    table = await harness.play_game(sheet, choose=lambda view: view.get_legal_moves()[-1])
    return table.position.sheets[0].total


async def finish_maexchen(harness, table):
    """Reduce every remaining seat to one life, and play `table` to its end by clicks."""
    position = (await harness.load_table(table)).position
    await harness.set_position(table, lives=tuple(min(lives, 1) for lives in position.lives))
    await harness.play_game(table)


async def load_outcomes(harness):
    """Return the stored outcome by member name."""
    sql = "SELECT name, outcome FROM results JOIN members USING (guild_id, user_id)"
    return dict(await harness.query_database(sql))
