"""How often a user can have the bot mention others by inviting them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum, auto

from rules.durations import MINUTE
from rules.table.events import Event, InvitationDeclined, UsersInvited

INVITATION_WINDOW_SECONDS = 10 * MINUTE
DECLINE_WINDOW_SECONDS = 60 * MINUTE
MAX_INVITATIONS_PER_WINDOW = 40


class InvitationLimit(Enum):
    RECENTLY_INVITED = auto()
    RECENTLY_DECLINED = auto()
    TOO_MANY_INVITATIONS = auto()


class InvitationLimitError(Exception):
    def __init__(self, limit: InvitationLimit, retry_at: float) -> None:
        super().__init__(f"the invitation exceeds the limit {limit.name} until {retry_at}")
        self.limit = limit
        self.retry_at = retry_at
        """From when the same invitation is within all limits, on the uptime clock."""


@dataclass(frozen=True, eq=False, slots=True)
class _Record:
    guild_id: int
    inviter_id: int
    invitee_id: int
    limit: InvitationLimit
    expires_at: float


class InvitationHistory:
    """The recent invitations and declines of all guilds."""

    def __init__(self) -> None:
        self._records: set[_Record] = set()

    @contextmanager
    def record_events(self, events: Sequence[Event], now: float) -> Iterator[None]:
        """Record the invitations and declines in `events`, unless the enclosed commit raises.

        They count from the start of the commit, so concurrent commands cannot both pass a limit.

        Raises:
            InvitationLimitError: An invitation exceeds a limit. Nothing is recorded.
        """
        new_records = [record for event in events for record in self._create_records(event, now)]
        self._records.update(new_records)
        try:
            yield
        except BaseException:
            self._records.difference_update(new_records)
            raise

    def remove_expired_records(self, now: float) -> None:
        self._records = {record for record in self._records if record.expires_at > now}

    def _create_records(self, event: Event, now: float) -> list[_Record]:
        match event:
            case UsersInvited(guild_id, inviter_id, invitee_ids):
                self._check_limits(event, now)
                limit, seconds = InvitationLimit.RECENTLY_INVITED, INVITATION_WINDOW_SECONDS
            case InvitationDeclined(guild_id, inviter_id, invitee_id):
                invitee_ids = (invitee_id,)
                limit, seconds = InvitationLimit.RECENTLY_DECLINED, DECLINE_WINDOW_SECONDS
            case _:
                return []
        return [_Record(guild_id, inviter_id, id_, limit, now + seconds) for id_ in invitee_ids]

    def _check_limits(self, event: UsersInvited, now: float) -> None:
        """Raise `InvitationLimitError` for the exceeded limit that expires last, if any."""
        self.remove_expired_records(now)
        records = [
            record
            for record in self._records
            if record.inviter_id == event.inviter_id and record.guild_id == event.guild_id
        ]
        violations = [(r.limit, r.expires_at) for r in records if r.invitee_id in event.invitee_ids]
        expiry_times = sorted(
            r.expires_at for r in records if r.limit is InvitationLimit.RECENTLY_INVITED
        )
        excess_count = len(expiry_times) + len(event.invitee_ids) - MAX_INVITATIONS_PER_WINDOW
        if excess_count > 0:
            retry_at = expiry_times[excess_count - 1]
            violations.append((InvitationLimit.TOO_MANY_INVITATIONS, retry_at))
        if violations:
            raise InvitationLimitError(*max(violations, key=lambda violation: violation[1]))
