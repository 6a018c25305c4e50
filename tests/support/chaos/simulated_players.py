"""The players of one chaos run table. They chat, send stale and duplicate clicks, and retry."""

import asyncio
from collections import defaultdict, deque
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from tests.support.fake_discord import gameplay
from tests.support.fake_discord.member import Member
from tests.support.polling import wait_until

NAMES = ("Anna", "Ben", "Cleo", "Dirk")
RESPONSE_WAIT_SECONDS = 3.5
CUP_WAIT_SECONDS = 0.5
IDLE_SECONDS = 1.3
RETRY_DELAY_SECONDS = 1
"""For the later attempts, so that they outlast a disruption."""
MAX_ATTEMPTS = 15
"""Consecutive attempts without a visible change, while the bot is running."""


class TableSetup(NamedTuple):
    game: str
    player_count: int
    has_wirt: bool
    is_simultaneous: bool = False


class SimulatedPlayers:
    def __init__(self, bot, setup, channel, rng, is_up):
        self.bot, self.setup, self.rng, self.is_up = bot, setup, rng, is_up
        self.spectator, *self.members = (
            Member(bot.discord, name, channel.guild_id, channel.id)
            for name in ("Spectator", *NAMES[: setup.player_count])
        )
        self.interactions = []
        self.clicks = defaultdict(list)
        """The interactions sent, by (user id, ply, action)."""
        self.is_stuck = False
        self._command_ids = set()
        """A table's id equals the id of the command that created it."""
        self._recent_snapshots = deque(maxlen=5)

    def find_snapshot(self):
        """Return the snapshot of the latest public message that displays the table, or None."""
        message = self.spectator.find_latest_message(
            lambda snapshot: (
                not snapshot.message.ephemeral_recipient
                and gameplay.get_shown_table_id(snapshot) in self._command_ids
            )
        )
        return message and message.snapshot

    def get_snapshots(self):
        """Return the current snapshots of the table and of any sheets."""
        sheets = map(_find_sheet_snapshot, self.members) if self.setup.is_simultaneous else ()
        return [
            snapshot
            for snapshot in (self.find_snapshot(), *sheets)
            if snapshot and snapshot.components
        ]

    def describe_state(self):
        responses = {
            response.text for click in self.interactions[-3:] for response in click.responses
        }
        heading = f"{self.setup} after {len(self.interactions)} interactions:"
        return "\n".join(
            [heading, *(snapshot.text for snapshot in self.get_snapshots()), *responses]
        )

    async def play_game(self):
        if self.setup.is_simultaneous:
            await self._repeat_until(self.find_snapshot, self._play_table_step, _has_started)
            await asyncio.gather(
                *(
                    self._repeat_until(
                        partial(_find_sheet_snapshot, member),
                        partial(self._play_sheet_step, member),
                    )
                    for member in self.members
                )
            )
            await self._repeat_until(self.find_snapshot, self._wait_for_result)
        else:
            await self._repeat_until(self.find_snapshot, self._play_table_step)

    async def _repeat_until(
        self, get_snapshot, act, is_done=lambda snapshot: snapshot and gameplay.is_over(snapshot)
    ):
        """Call `act(get_snapshot())` until `is_done`, or set `is_stuck` after `MAX_ATTEMPTS`."""
        attempt_count = 0
        for _ in range(gameplay.MAX_CLICKS):
            await self.is_up.wait()
            process, before = self.bot.process, get_snapshot()
            if is_done(before):
                return
            if attempt_count == MAX_ATTEMPTS or self.is_stuck:
                break
            await self._wait_for_change(await act(before), get_snapshot, before)
            if get_snapshot() != before:
                attempt_count = 0
            elif process.returncode is None:
                attempt_count += 1
                await asyncio.sleep(RETRY_DELAY_SECONDS * (attempt_count > MAX_ATTEMPTS // 2))
        self.is_stuck = True

    async def _play_table_step(self, snapshot):
        if snapshot is None:
            return self._find_table()
        self._command_ids = {snapshot.table_id}
        member, rng = self._choose_member(snapshot), self.rng
        if rng.random() < 0.1:
            self.spectator.post_message()
        if len(self.members) > 1 and rng.random() < 0.02:
            await asyncio.sleep(IDLE_SECONDS)
        if rng.random() < 0.03:
            action = self._choose_action(snapshot)
            self._send_click(self.spectator, snapshot, "menu" if action == "join" else action)
        if rng.random() < 0.02:
            self._send_click(self.spectator, snapshot, "repost")
        self._recent_snapshots.append(snapshot)
        if rng.random() < 0.05:
            old = rng.choice(self._recent_snapshots)
            self._send_click(self._choose_member(old), old, self._choose_action(old))
        if gameplay.is_claim_pending(snapshot):
            with suppress(TimeoutError):
                await member.wait_for_messages(
                    partial(gameplay.find_cup, member, snapshot), CUP_WAIT_SECONDS
                )
        return self._click_control(member, snapshot)

    async def _play_sheet_step(self, member, snapshot):
        return self._click_control(member, snapshot) if snapshot else self._request_sheet(member)

    async def _wait_for_result(self, snapshot):
        await self._wait_for_change(None, self.find_snapshot, snapshot)
        return self._request_sheet(self.members[0]) if self.find_snapshot() == snapshot else None

    def _request_sheet(self, member):
        return self._send_click(member, self.find_snapshot(), "sheet")

    def _find_table(self):
        """Create the table, or run /table if an unanswered command has already created it."""
        host = self.members[0]
        if self.bot.fetch_rows("SELECT 1 FROM seats WHERE user_id = ?", host.id):
            return host.run_command("table")
        self.interactions.append(host.run_command(self.setup.game, open=len(self.members) > 1))
        self._command_ids.add(self.interactions[-1].id)
        return self.interactions[-1]

    def _click_control(self, member, snapshot):
        """Click on the cup or box dialog if one is open, else on `snapshot`; sometimes twice."""
        dialog = gameplay.find_cup(member, snapshot) or gameplay.find_box_dialog(member, snapshot)
        snapshot = dialog.snapshot if dialog else snapshot
        action = self._choose_action(snapshot)
        if self.rng.random() < 0.15:
            self._send_click(member, snapshot, action)
        return self._send_click(member, snapshot, action)

    def _choose_member(self, snapshot):
        if "join" not in snapshot.buttons:
            return gameplay.find_current_member(snapshot, self.members)
        return next(iter(self._get_unseated_members(snapshot)), self.members[0])

    def _get_unseated_members(self, snapshot):
        return [member for member in self.members if member.name not in snapshot.text]

    def _choose_action(self, snapshot):
        if "join" in snapshot.buttons:
            return self._choose_lobby_action(snapshot)
        if "stay" in snapshot.buttons:
            return self.rng.choice(snapshot.enabled_actions)
        shortcuts = [
            action
            for action in snapshot.enabled_actions
            if action.startswith(("box-", "turn-sixes", "peek"))
        ]
        if shortcuts and self.rng.random() < 0.25:
            return self.rng.choice(shortcuts)
        return gameplay.choose_action(snapshot, self.rng)

    def _choose_lobby_action(self, snapshot):
        if self._get_unseated_members(snapshot):
            return "join"
        if self.setup.is_simultaneous and "All at once" not in snapshot.text:
            return "together"
        wirt_is_seated = "Unseat" in snapshot.buttons["wirt"]["label"]
        return "start" if wirt_is_seated == self.setup.has_wirt else "wirt"

    def _send_click(self, member, snapshot, action):
        move = "roll" if action.startswith("keep-") else action.replace("confirm-", "box-")
        self.interactions.append(member.click_button(snapshot, action))
        self.clicks[member.id, snapshot.ply, move].append(self.interactions[-1])
        return self.interactions[-1]

    async def _wait_for_change(self, interaction, get_snapshot, before):
        """Wait for a response, a changed snapshot, a kill or `RESPONSE_WAIT_SECONDS`."""

        def is_settled():
            is_answered = interaction and interaction.responses
            return is_answered or get_snapshot() != before or not self.is_up.is_set()

        with suppress(TimeoutError):
            await wait_until(is_settled, RESPONSE_WAIT_SECONDS)


def _has_started(snapshot):
    return snapshot and "join" not in snapshot.buttons


def _find_sheet_snapshot(member):
    message = gameplay.find_sheet(member)
    return message and message.snapshot
