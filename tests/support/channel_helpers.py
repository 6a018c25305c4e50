"""Helpers for a channel with chat messages, in which a table can be reposted."""


def get_pinged_user_ids(message):
    return set(message.stored.ping_user_ids)


def get_bot_messages(harness, private=False):
    """Return the bot's public messages, or its ephemeral ones if `private` is true."""
    return [
        message
        for message in harness.get_messages()
        if message.stored.author_id == harness.env.bot.user.id and message.is_ephemeral == private
    ]


async def find_current_message(harness, message):
    """Return the current message of the table of `message`, which a repost may have replaced."""
    table = await harness.load_table(message)
    return await find_table_message(harness, table.id)


async def find_table_message(harness, table_id):
    table = await harness.tables.service.get_table(table_id)
    messages_by_id = {message.id: message for message in harness.get_messages()}
    message = messages_by_id[table.messages.message_id]
    harness.table_ids[message.id] = table_id
    return message


async def post_chat_messages(harness, count):
    for _message in range(count):
        await harness.moderator.send(harness.channel, "Prost!")


async def click_menu_buttons(harness, member, table, *actions):
    menu = await harness.click_button(member, table, "menu")
    return await harness.click_buttons(member, menu, *actions)


async def take_turn(harness, member, table):
    """Roll and score the first open box in Kniffel or Knobel; return the current table message."""
    await harness.click_button(member, table, "roll")
    box_action = next(
        action
        for action in table.buttons
        if action.startswith("box-") and action in table.enabled_actions
    )
    await harness.make_move(member, table, box_action)
    return await find_current_message(harness, table)
