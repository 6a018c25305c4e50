import pytest

from tests.support.tournaments import TournamentHarness


@pytest.fixture
def tournament(harness):
    return TournamentHarness(harness)
