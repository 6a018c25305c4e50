"""Finds a user's attempt at a daily game, which is stored under a keyed hash."""

from datetime import date

from cogs.common.context import (
    InteractionContext,
)
from data.repositories import daily
from rules.daily import compute_attempt_hash


async def find_attempt_table_id(context: InteractionContext, day: date) -> int | None:
    services = context.services
    attempt_hash = compute_attempt_hash(services.secret, context.guild_id, day, context.user_id)
    return await daily.find_attempt_table_id(
        services.db.reader, context.guild_id, day, attempt_hash
    )
