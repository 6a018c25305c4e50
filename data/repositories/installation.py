"""The installation-wide values: the secret and the uptime clock."""

from typing import NamedTuple

from data.database import Connection, fetch_all


class Installation(NamedTuple):
    secret: bytes
    clock_seconds: float


async def load_installation(db: Connection) -> Installation:
    [row] = await fetch_all(db, "SELECT secret, clock FROM installation")
    return Installation(*row)


async def save_clock(db: Connection, clock_seconds: float) -> None:
    await db.execute("UPDATE installation SET clock = ?", (clock_seconds,))
