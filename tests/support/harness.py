"""Runs the real bot in a simulated guild, and drives it with commands and button clicks."""

import re
from collections import deque
from datetime import datetime
from random import Random

import discord
import simcord
from msgspec.structs import replace
from simcord.actors import _component_interaction

from bot.client import Wirtshaus
from cogs.table.scheduler import TICK_INTERVAL_SECONDS
from data.database import fetch_all
from data.repositories import tables
from rules.games.moves import Roll
from rules.games.registry import GameName
from rules.games.throwing import get_held_faces
from rules.guild_settings import GuildSettings
from rules.wirt.advisor import Level
from tests.support.message_parsing import get_die_label, get_move_action

GAME_NAME_PATTERN = f"(?:{'|'.join(GameName)})"
MEMBER_NAMES = ("Anna", "Ben", "Clara", "Dirk", "Emma", "Fritz", "Gerd", "Hanna", "Ida")
ALL_HOUSE_RULES = ("extra-100", "jule", "general", "pass", "reroll", "double")


class ScriptedRandom(Random):
    """A seeded RNG that returns the queued `faces` first, and lets `starting_seat_index` start."""

    def __init__(self):
        super().__init__(1)
        self.faces = deque()
        self.starting_seat_index = 0

    def randint(self, low, high):
        if (low, high) == (1, 6) and self.faces:
            return self.faces.popleft()
        return low + int(self.random() * (high - low + 1))

    def randrange(self, seat_count):
        return self.starting_seat_index


def get_message_text(message):
    """Return the content and embed text of `message`, with command mentions as `/name`."""
    parts = [message.content]
    for embed in message.embeds:
        parts += [embed.title, embed.description]
        parts += [part for field in embed.fields for part in (field.name, field.value)]
        parts.append(embed.footer.text)
    return re.sub(r"<(/\w+):\d+>", r"\1", "\n".join(filter(None, parts)))


def list_actions(table, message, view, move):
    """Return the actions on `message` that make `move`, with a suggested hold if one matches."""
    if isinstance(move, Roll) and move.held_indices:
        faces = get_held_faces(view.faces, move.held_indices)
        if (action := f"keep-{''.join(map(str, faces))}") in message.enabled_actions:
            return [action]
    held_indices = set(table.held_dice_indices)
    toggled_indices = held_indices ^ set(getattr(move, "held_indices", held_indices))
    return [*(f"hold-{index}" for index in toggled_indices), get_move_action(move)]


class MessageHandle:
    """A reference to a message, whose properties always return its current state."""

    def __init__(self, harness, message):
        self.harness, self.id, self._message = harness, message.id, message
        self.channel_id = message.channel_id

    @property
    def stored(self):
        return self.harness.env.backend.get_message(self.channel_id, self.id)

    @property
    def exists(self):
        return self.id in self.harness.env.backend.messages.get(self.channel_id, {})

    @property
    def message(self):
        return simcord.ResponseMessage(self.harness.env, self.stored)

    @property
    def is_ephemeral(self):
        return self.message.ephemeral

    @property
    def text(self):
        return get_message_text(self.message)

    @property
    def code_block_lines(self):
        return re.search(r"```\n(.*?)\n```", self.text, re.S)[1].splitlines()

    @property
    def rows(self):
        return [row["components"] for row in self.stored.components]

    @property
    def buttons(self):
        """The components by key: the action for a table's component, else the whole custom id."""
        return {
            re.sub(rf"^{GAME_NAME_PATTERN}:\d+:\d+:", "", button["custom_id"]): button
            for row in self.rows
            for button in row
        }

    @property
    def enabled_actions(self):
        return {action for action, button in self.buttons.items() if not button.get("disabled")}

    @property
    def dice(self):
        buttons = self.buttons
        return [get_die_label(buttons[action]) for action in buttons if action.startswith("hold-")]

    def get_label(self, action):
        return self.buttons[action]["label"]

    def find_action_by_label(self, label):
        buttons = self.buttons
        return next(action for action in buttons if buttons[action].get("label") == label)

    @property
    def attachment_bytes(self):
        [attachment] = self.message.attachments
        return self.harness.env.backend.cdn.get(attachment.url)


class BotHarness:
    def __init__(self, env, wirt):
        self.env, self.wirt = env, wirt
        self.dice = ScriptedRandom()
        self.guild = env.create_guild()
        self.channel = self.guild.create_text_channel("tresen")
        self.members = [self.add_member(name) for name in MEMBER_NAMES]
        self.anna, self.ben, self.clara = self.members[:3]
        permissions = discord.Permissions(manage_guild=True, manage_messages=True)
        self.moderator = self.add_member(
            "Mod", roles=[self.guild.create_role("mods", permissions=permissions)]
        )
        self.table_ids = {}

    @property
    def services(self):
        return self.env.bot.services

    @property
    def tables(self):
        return self.env.bot.tables

    def add_member(self, name, guild=None, **options):
        return (guild or self.guild).add_member(self.env.create_user(name), **options)

    def queue_dice(self, *faces):
        self.dice.faces = deque(faces)

    async def install_scripted_dice(self):
        self.tables.rng = self.dice
        await self.env.settle()

    async def restart_bot(self, downtime=0):
        """Replace the bot with a new instance on the same database, `downtime` seconds later."""
        db = self.services.db
        for cog in list(self.env.bot.cogs):
            await self.env.bot.remove_cog(cog)
        await self.env.advance_time(downtime)
        bot = Wirtshaus(db, "en", shard_count=1)
        bot.wirt_future.set_result(self.wirt)
        await self.env.restart_bot(bot)
        await self.install_scripted_dice()

    async def advance_clock(self, seconds):
        """Advance the uptime clock by `seconds`, and run only the last scheduler tick."""
        skipped_seconds = seconds - TICK_INTERVAL_SECONDS
        # Only shift the clock: reading it outside the bot's tasks would return the real time.
        self.services.uptime_clock._origin -= skipped_seconds
        self.env.bot.get_cog("TableScheduler").saved_clock_seconds += skipped_seconds
        await self.env.advance_time(TICK_INTERVAL_SECONDS)

    async def wait_for_reminder(self):
        await self.advance_clock(GuildSettings().turn_seconds + TICK_INTERVAL_SECONDS)
        return self.get_latest_message()

    async def advance_to_date(self, iso_time):
        """Restart the bot at the future `iso_time`, such as "2026-03-29 00:30+01:00"."""
        downtime = datetime.fromisoformat(iso_time) - self.env.now()
        await self.restart_bot(downtime.total_seconds())

    async def run_command(self, member, command, channel=None, /, **options):
        result = await member.slash(channel or self.channel, command, **options)
        return self._process_result(result)

    async def click_button(self, member, message, action):
        """Click the enabled button for `action`, and return the newest message of the response."""
        custom_id = message.buttons[action]["custom_id"]
        return self._process_result(await member.click(message.message, custom_id=custom_id))

    async def click_buttons(self, member, message, *actions):
        for action in actions:
            response = await self.make_move(member, message, action)
        return response

    async def send_custom_id(self, member, message, custom_id):
        """Send a click with `custom_id`, even if `message` has no such enabled button."""
        data = {"custom_id": custom_id, "component_type": 2}
        return self._process_result(await _component_interaction(member, message.stored, data))

    async def send_action(self, member, message, action):
        table = await self.load_table(message)
        custom_id = f"{table.game}:{table.id}:{table.ply}:{action}"
        return await self.send_custom_id(member, message, custom_id)

    async def select_options(self, member, message, custom_id, *values):
        result = await member.select(message.message, values, custom_id=custom_id)
        return self._process_result(result)

    async def change_setting(self, setting, *values):
        page = await self.run_command(self.moderator, "settings")
        return await self.select_options(self.moderator, page, f"settings:{setting}", *values)

    async def start_table(self, game, player_count, wirt=False, **options):
        """Start `game` with the first `player_count` members and Anna as host."""
        table = await self.run_command(self.anna, game, open=True, **options)
        for member in self.members[1:player_count]:
            await self.click_button(member, table, "join")
        await self.click_buttons(self.anna, table, *(["wirt"] if wirt else []), "start")
        return table

    async def leave_table(self, member, table):
        menu = await self.click_button(member, table, "menu")
        return await self.click_buttons(member, menu, "leave", "leave-confirm")

    async def delete_data(self, member, scope="here"):
        message = await self.run_command(member, "privacy")
        await self.click_buttons(member, message, "privacy-delete", f"privacy-confirm:{scope}")

    async def load_table(self, message):
        return await tables.load_table(self.services.db.reader, self.table_ids[message.id])

    async def follow_repost(self, message):
        """Point `message` at its table's new message after a repost; return the stored table."""
        table = await self.load_table(message)
        if table and not message.exists:
            message.id = table.messages.message_id
            self.table_ids[message.id] = table.id
        return table

    async def load_log(self, message):
        return await tables.load_log(self.services.db.reader, self.table_ids[message.id])

    async def query_database(self, query):
        return await fetch_all(self.services.db.reader, query)

    async def set_position(self, message, **changes):
        """Apply `changes` to the stored position, to skip moves that a test does not need."""
        before = await self.load_table(message)
        after = before.update_phase(position=replace(before.position, **changes))
        await self.services.db.run_transaction(lambda db: tables.save_table(db, before, after, ()))
        self.clear_table_cache()

    def clear_table_cache(self):
        for _ in range(2):  # The first call only marks the tables as unused.
            self.tables.service.evict_unused_tables()

    async def play_game(self, message, until=lambda table: False, choose=None):
        """Click moves until the game ends or `until(table)` is true; return the stored table.

        `choose(view)` selects each move. The default is the move that the Wirt would make.
        """
        rng = Random(2)
        while not (table := await self.follow_repost(message)).is_ended and not until(table):
            view = table.position.get_player_view(table.position.current_seat)
            user_id = table.seats[view.current_seat].user_id
            member = next(member for member in self.members if member.id == user_id)
            move = choose(view) if choose else self.wirt.choose_move(view, Level.WIRT, rng)
            await self.click_buttons(member, message, *list_actions(table, message, view, move))
            assert (await self.load_table(message)).ply > table.ply, self.get_latest_message().text
        return table

    async def make_move(self, member, message, action):
        """Click `action`, opening the cup for a claim and confirming a box if necessary."""
        if action.startswith("claim-") and action not in message.buttons:
            return await self.click_button(member, await self.open_cup(member, message), action)
        response = await self.click_button(member, message, action)
        confirm_action = action.replace("box-", "confirm-")
        if (
            confirm_action != action
            and response
            and response.exists
            and confirm_action in response.buttons
        ):
            return await self.click_button(member, response, confirm_action)
        return response

    async def open_cup(self, member, table):
        """Return the latest message if it is the cup of the current ply, else click "peek"."""
        message = self.get_latest_message()
        claim_prefix = table.buttons["menu"]["custom_id"].removesuffix("menu") + "claim-"
        if any(button["custom_id"].startswith(claim_prefix) for button in message.buttons.values()):
            return message
        return await self.click_button(member, table, "peek")

    async def play_until_win(self, game, member=None, **options):
        """Play `game` against the Wirt until `member` wins, and return that table's message."""
        while True:
            message = await self.run_command(member or self.anna, game, **options)
            if (await self.play_game(message)).position.compute_standings()[0].outcome == "win":
                return message

    def get_latest_message(self):
        return self.get_messages()[-1]

    def get_messages(self):
        """Return the channel's messages from oldest to newest."""
        messages_by_id = self.env.backend.messages[self.channel.id]
        return [
            MessageHandle(self, simcord.ResponseMessage(self.env, stored))
            for _id, stored in sorted(messages_by_id.items())
        ]

    def _process_result(self, result):
        """Return the newest message of `result`, or None."""
        assert result.acknowledged
        messages = [MessageHandle(self, result.response)] if result.response else []
        messages += [MessageHandle(self, followup) for followup in result.followups]
        for message in messages:
            self._record_table_id(message)
        return messages[-1] if messages else None

    def _record_table_id(self, message):
        for row in message.rows if message.exists else ():
            if match := re.match(rf"{GAME_NAME_PATTERN}:(\d+):", row[0]["custom_id"]):
                self.table_ids[message.id] = int(match[1])
