"""Helpers that play games using only what the messages display."""

import asyncio
from functools import partial

from tests.support.polling import WAIT_TIMEOUT_SECONDS

DICE_TO_HOLD = {3: 1, 5: 3, 6: 3}
"""By the total number of dice."""
SUGGESTED_HOLD_PROBABILITY = 0.5
MAX_CLICKS = 5000


class TrackedTable:
    """Resolves to the latest message that displays a table, across reposts."""

    def __init__(self, viewer, table_id):
        self.viewer, self.table_id = viewer, table_id

    @property
    def message(self):
        return self.viewer.find_latest_message(
            lambda snapshot: get_shown_table_id(snapshot) == self.table_id
        )

    @property
    def snapshot(self):
        return self.message.snapshot

    @property
    def text(self):
        return self.snapshot.text


def track_table(viewer, target):
    return TrackedTable(viewer, target.snapshot.table_id)


def get_shown_table_id(snapshot):
    """Return the table id if `snapshot` is a table's main message, else None."""
    actions = snapshot.buttons.keys()
    is_table = actions & {"menu", "rematch"} or actions >= {"review", "standings"}
    return snapshot.table_id if is_table and not is_tournament_card(snapshot) else None


def is_tournament_card(snapshot):
    return snapshot.buttons.get("menu", {}).get("custom_id", "").startswith("tournament:")


def find_table_messages(viewer, table_id):
    """Return the public messages of `table_id`: table messages and notifications."""
    visible = viewer.discord.rest.get_public_messages(viewer.channel_id)
    return [message for message in visible if f":{table_id}:" in str(message.snapshot.rows)]


def is_over(snapshot):
    """Return whether the game has ended. A finished simultaneous sheet has no buttons."""
    return bool({"review", "rematch"} & {*snapshot.buttons}) or not snapshot.components


def get_claim_actions(snapshot):
    return [action for action in snapshot.enabled_actions if action.startswith("claim-")]


def is_claim_pending(snapshot):
    return "peek" in snapshot.enabled_actions and not {"roll", "believe", "lift"} & {
        *snapshot.enabled_actions
    }


def find_cup(member, table):
    """Return the cup message of `member` for the current ply of `table`, or None."""
    return _find_message_with_button(member, table.snapshot.get_custom_id("claim-"))


def find_box_dialog(member, table):
    """Return the box confirmation of `member` for the current ply of `table`, or None."""
    return _find_message_with_button(member, table.snapshot.get_custom_id("confirm-"))


def _find_message_with_button(member, prefix):
    return member.find_latest_message(
        lambda snapshot: any(
            button["custom_id"].startswith(prefix) for button in snapshot.components
        )
    )


async def wait_for_controls(member, table):
    """Return the message that `member` must click next: the table or their cup."""
    if is_claim_pending(table.snapshot):
        return await member.wait_for_messages(lambda: find_cup(member, table))
    return table.message


def choose_action(snapshot, rng):
    """Choose an action on a table or cup. It never strikes a box while a throw is left."""
    enabled = snapshot.enabled_actions
    if claims := get_claim_actions(snapshot):
        return rng.choice(claims[:4])
    if is_claim_pending(snapshot):
        return "peek"
    if answers := [action for action in enabled if action in ("believe", "lift")]:
        return rng.choice(answers)
    if "stop" in enabled and rng.random() < 0.2:
        return "stop"
    if "roll" not in enabled:
        return rng.choice([action for action in enabled if action.startswith(("box-", "stop"))])
    suggestions = [action for action in enabled if action.startswith("keep-")]
    if suggestions and rng.random() < SUGGESTED_HOLD_PROBABILITY:
        return suggestions[0]
    unheld_actions = [f"hold-{index}" for index, die in enumerate(snapshot.dice) if die.isdigit()]
    if (
        unheld_actions
        and len(snapshot.dice) - len(unheld_actions) < DICE_TO_HOLD[len(snapshot.dice)]
    ):
        return rng.choice(unheld_actions)
    return "roll"


def choose_fastest_action(snapshot, rng):
    """Hold no dice and use every throw, so that no box needs a confirmation."""
    return "roll" if "roll" in snapshot.enabled_actions else choose_action(snapshot, rng)


def find_current_member(snapshot, members):
    """Return the member whose turn it is. Requires an English `snapshot`."""
    if len(members) == 1:
        return members[0]
    return next(member for member in members if f"**{member.name}** is up" in snapshot.text)


def get_progress(snapshot):
    """Return a value that changes with a move or hold, but not with a re-render."""
    return (snapshot.ply, snapshot.dice) if snapshot.components else None


async def play_action(member, table, target, action):
    """Click `action` on `target`, wait until `table` advances, and return the interaction."""
    before, click = get_progress(table.snapshot), member.click_button(target, action)
    try:
        await member.wait_for_messages(lambda: get_progress(table.snapshot) != before)
    except TimeoutError:
        raise AssertionError(
            f"{action} gave {[message.text for message in click.responses]}"
        ) from None
    return click


async def play_next_action(member, table, rng, choose=choose_action):
    target = await wait_for_controls(member, table)
    return await play_action(member, table, target, choose(target.snapshot, rng))


async def play_until(table, members, rng, stop_condition=is_over, choose=choose_action):
    for _ in range(MAX_CLICKS):
        if stop_condition(table.snapshot):
            return
        await play_next_action(find_current_member(table.snapshot, members), table, rng, choose)
    raise AssertionError(f"The game did not end within {MAX_CLICKS} clicks.")


async def take_turn(member, table):
    """Play a Kniffel or Knobel turn: three throws, then the first open box."""
    while "roll" in table.snapshot.enabled_actions:
        await play_action(member, table, table, "roll")
    box = next(action for action in table.snapshot.enabled_actions if action.startswith("box-"))
    return await play_action(member, table, table, box)


async def click_menu_item(member, table, action):
    """Open the menu of `table`, click `action`, and return the pending interaction."""
    return member.click_button(await member.click_button(table, "menu"), action)


async def start_game(game, host, *guests, **options):
    """Start `game` with `host` and `guests`, and return the table message."""
    table = await host.run_command(game, open=True, **options)
    for guest in guests:
        await guest.click_button(table, "join")
    return await host.click_button(table, "start")


async def start_simultaneous_game(game, host, *guests):
    """Start a simultaneous `game`, and return the table message and the players' sheets."""
    table = await host.run_command(game, open=True)
    await host.click_button(table, "together")
    for guest in guests:
        await guest.click_button(table, "join")
    await host.click_button(table, "start")
    return table, [
        await member.wait_for_messages(partial(find_sheet, member)) for member in (host, *guests)
    ]


def find_sheet(member):
    def is_sheet(snapshot):
        return snapshot.message.ephemeral_recipient and (
            "roll" in snapshot.buttons or "🏁" in snapshot.text
        )

    return member.find_latest_message(is_sheet)


async def start_maexchen_with_cup(member):
    """Start Mäxchen, roll as `member`, and return the table and cup messages."""
    table = await member.run_command("maexchen")
    while not (rolls := {"roll", "believe"} & {*table.snapshot.enabled_actions}):
        await member.click_button(table, "lift")  # the Wirt's opening claim was Mäxchen
    await play_action(member, table, table, rolls.pop())
    return table, await wait_for_controls(member, table)


def get_dice_emoji_names(table):
    """Return the names of the application emojis on the buttons of `table`."""
    emojis = [button.get("emoji", {}) for button in table.snapshot.components]
    return [emoji["name"] for emoji in emojis if emoji.get("id")]


async def wait_for_dice_emojis(member, table=None):
    """Send stale clicks, which only re-render `table`, until it shows dice emojis."""
    table = table or await member.click_button(await member.run_command("kniffel"), "roll")
    async with asyncio.timeout(WAIT_TIMEOUT_SECONDS):
        while True:
            if get_dice_emoji_names(await member.click_button(table.history[0], "roll")):
                return table
            await asyncio.sleep(0.1)
