import pytest

from tests.support.table_driver import TableDriver


@pytest.fixture
def driver(wirt):
    return TableDriver(wirt)
