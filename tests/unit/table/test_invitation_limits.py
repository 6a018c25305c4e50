"""The limits on a user's invitations."""

import pytest

from rules.durations import MINUTE
from rules.invitation_limits import InvitationHistory, InvitationLimit, InvitationLimitError
from rules.table.events import InvitationDeclined, UsersInvited
from tests.support.table_driver import ANNA, BEN, CLARA, GUILD_ID

INVITATION = UsersInvited(GUILD_ID, ANNA, (BEN,))


@pytest.fixture
def history():
    return InvitationHistory()


def record_event(history, event, now):
    """Return the exceeded limit and the retry time, or None if `event` was recorded."""
    try:
        with history.record_events([event], now):
            return None
    except InvitationLimitError as error:
        return error.limit, error.retry_at


def test_the_same_user_is_invited_once_in_ten_minutes(history):
    assert record_event(history, INVITATION, 0) is None
    expected = (InvitationLimit.RECENTLY_INVITED, 10 * MINUTE)
    assert record_event(history, INVITATION, 10 * MINUTE - 1) == expected
    assert record_event(history, INVITATION, 10 * MINUTE) is None


def test_a_decline_blocks_the_inviter_for_an_hour(history):
    record_event(history, INVITATION, 0)
    record_event(history, InvitationDeclined(GUILD_ID, ANNA, BEN), MINUTE)
    for now in (2 * MINUTE, 61 * MINUTE - 1):
        expected = (InvitationLimit.RECENTLY_DECLINED, 61 * MINUTE)
        assert record_event(history, INVITATION, now) == expected
    assert record_event(history, INVITATION, 61 * MINUTE) is None


@pytest.mark.parametrize(
    "other_invitation",
    [
        UsersInvited(GUILD_ID, ANNA, (CLARA,)),
        UsersInvited(GUILD_ID, CLARA, (BEN,)),
        UsersInvited(GUILD_ID, BEN, (ANNA,)),
        UsersInvited(GUILD_ID + 1, ANNA, (BEN,)),
    ],
)
def test_a_limit_applies_to_one_inviter_invitee_and_guild(history, other_invitation):
    record_event(history, INVITATION, 0)
    assert record_event(history, other_invitation, 0) is None


def test_the_retry_time_is_when_all_invitees_fit_into_the_limit_of_40(history):
    for second in range(39):
        assert record_event(history, UsersInvited(GUILD_ID, ANNA, (second,)), second) is None
    invitation, retry_at = UsersInvited(GUILD_ID, ANNA, (51, 52, 53)), 10 * MINUTE + 1
    expected = (InvitationLimit.TOO_MANY_INVITATIONS, retry_at)
    assert record_event(history, invitation, MINUTE) == expected
    assert record_event(history, invitation, retry_at - 1) == expected
    assert record_event(history, invitation, retry_at) is None


def test_an_invitation_counts_during_its_commit_but_not_after_a_failed_one(history):
    def fail_commit():
        with history.record_events([INVITATION], 0):
            assert record_event(history, INVITATION, 0) is not None
            raise OSError

    with pytest.raises(OSError):
        fail_commit()
    assert record_event(history, INVITATION, 0) is None
