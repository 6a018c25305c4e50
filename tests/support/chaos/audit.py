"""Compares the clicks sent and the messages shown with the stored game log."""

import re

from msgspec.structs import replace

from cogs.games.throws import COVERED_DIE
from rules.games.base import HIDDEN
from rules.games.log import replay_steps
from rules.games.maexchen import Maexchen, get_roll_value
from rules.games.moves import Leave
from rules.games.pub_schocken import PubSchocken
from tests.support.fake_discord import payloads
from tests.support.fake_discord.gameplay import get_shown_table_id
from tests.support.fake_discord.model import Interaction
from tests.support.message_parsing import get_move_action

CUP = re.compile(r"Under your cup.*\*\*(\d\d)\*\*")
DIE_IN_TEXT = re.compile(r"<:[a-z]+(\d)[a-z]:\d+>")


def find_secrets(log):
    """Return the lines of `log` that contain a token, a cup or internal game state."""
    markers = (
        payloads.TOKEN,
        Interaction.TOKEN_PREFIX,
        "Under your cup",
        "cup=",
        '"cup"',
        "faces=",
    )
    return [line for line in log.splitlines() if any(marker in line for marker in markers)]


def is_replayable(table, log):
    positions = [
        table.initial_position,
        *(after for *_, after in replay_steps(table.initial_position, log)),
    ]
    return positions[-1] == table.position


def contains_child_moves(parent, parent_log, child, child_log):
    """Return whether `parent_log` contains exactly `child_log` for the seat of `child`."""
    seat = parent.find_seat_index(child.seats[0].user_id)
    return [replace(step, seat=0) for step in parent_log if step.seat == seat] == child_log


def advances_ply(before, step, after):
    """Return False for a `Leave` step that does not end the mover's turn."""
    is_same_turn = (before.to_move, before.rounds_played) == (after.to_move, after.rounds_played)
    return step.move != Leave() or not is_same_turn


def is_avoidable_failure(interaction):
    """Return whether `interaction` failed without an injected fault or a kill.

    A move is committed before it is displayed, so these can always fail a click that had an effect.
    """
    return interaction.has_failed and not interaction.is_disrupted


def count_outdated_messages(messages, plies_by_table_id):
    """Count the tables whose latest message in `messages` shows less than the stored ply."""
    shown_plies = {
        table_id: message.snapshot.ply
        for message in messages
        if not message.is_deleted and (table_id := get_shown_table_id(message.snapshot))
    }
    return sum(ply < plies_by_table_id.get(id_, 0) for id_, ply in shown_plies.items())


class TableAudit:
    """Checks one finished table. `clicks` maps (user id, ply, action) to interactions."""

    def __init__(self, table, log, messages, clicks):
        self.table, self.clicks = table, clicks
        counted = [
            (step, after)
            for before, step, after in replay_steps(table.initial_position, log)
            if table.config.is_simultaneous or advances_ply(before, step, after)
        ]
        first_ply = table.ply - len(counted)
        self.steps = dict(enumerate([step for step, _ in counted], start=first_ply))
        later_positions = [after for _, after in counted]
        self.positions = dict(
            enumerate([table.initial_position, *later_positions], start=first_ply)
        )
        self.ephemeral_messages = [message for message in messages if message.ephemeral_recipient]
        self.public_snapshots = [
            item
            for message in messages
            if not message.ephemeral_recipient
            for item in message.history
        ]
        snapshots = [
            item
            for message in messages
            for item in message.history
            if get_shown_table_id(item) == table.id
        ]
        self.game_snapshots = [snapshot for snapshot in snapshots if "join" not in snapshot.buttons]

    def count_lost_moves(self):
        """Count the snapshots and cups that show a state that is not in the log."""
        lost = {item.ply for item in self.game_snapshots if not self._matches_log(item)}
        return len(lost) + sum(
            roll not in self._get_rolls(None) for _owner, roll in self._find_cups()
        )

    def count_duplicate_moves(self):
        """Count the logged moves without a matching click by that player at that ply."""
        return sum(not clicks for clicks in self._iterate_clicks_by_move())

    def count_failed_clicks_with_effect(self):
        """Count the logged moves for which Discord reported every matching click as failed."""
        return sum(
            bool(clicks) and all(map(is_avoidable_failure, clicks))
            for clicks in self._iterate_clicks_by_move()
        )

    def count_leaked_rolls(self):
        return (
            sum(bool(CUP.search(snapshot.text)) for snapshot in self.public_snapshots)
            + sum(self._contains_secret(snapshot) for snapshot in self.game_snapshots)
            + sum(
                roll in self._get_rolls(None) and roll not in self._get_rolls(owner)
                for owner, roll in self._find_cups()
            )
        )

    def _iterate_clicks_by_move(self):
        for ply, step in self.steps.items():
            if not (step.is_by_wirt or self.positions[ply].automatic_move):
                user_id = self.table.seats[step.seat].user_id
                yield self.clicks.get((user_id, ply, get_move_action(step.move)), ())

    def _matches_log(self, snapshot):
        game = self.positions.get(snapshot.ply)
        if game is None or game.is_over != bool({"review", "rematch"} & {*snapshot.buttons}):
            return False
        if isinstance(game, Maexchen):
            return game.is_over or not game.claims or str(game.standing_claim) in snapshot.text
        faces = tuple(int(label[0]) for label in snapshot.dice if label[0].isdigit())
        return game.is_over or faces == game.faces

    def _contains_secret(self, snapshot):
        game = self.positions.get(snapshot.ply)
        faces = [int(face) for face in DIE_IN_TEXT.findall(snapshot.text)]
        if isinstance(game, PubSchocken):
            covered = [
                face
                for attempt in game.get_player_view(None).attempts
                for face in attempt.throws[-1].faces
            ]
            return snapshot.text.count(COVERED_DIE) < covered.count(HIDDEN)
        if not isinstance(game, Maexchen) or game.cup == HIDDEN:
            return False
        recent = {item.last for item in self.positions.values() if item.last}
        recent = [
            game_round for game_round in recent if 0 <= game.rounds_played - game_round.number < 2
        ]
        lifted = {game_round.roll for game_round in recent}
        claimed = {claim.value for state in (game, *recent) for claim in state.claims}
        known = {*lifted, *claimed, *range(game.rounds_played - 1, game.rounds_played + 2)}
        numbers = {int(number) for number in re.findall(r"\b\d\d\b", snapshot.text)}
        drawn = {get_roll_value(*pair) for pair in zip(faces[::2], faces[1::2], strict=False)}
        return game.cup in (numbers - known) | (drawn - lifted)

    def _find_cups(self):
        candidates = (
            (message.ephemeral_recipient.id, CUP.search(message.text))
            for message in self.ephemeral_messages
        )
        return [(owner, int(cup[1])) for owner, cup in candidates if cup]

    def _get_rolls(self, user_id):
        """Return the roll values of `user_id`, or of all players if it is None."""
        return {
            get_roll_value(*step.faces)
            for step in self.steps.values()
            if step.faces and user_id in (None, self.table.seats[step.seat].user_id)
        }
