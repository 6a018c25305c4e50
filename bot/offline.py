"""Changes tables while the bot is stopped. Their messages are updated at its next start."""

from datetime import UTC, datetime
from random import SystemRandom

from cogs.privacy.deletion import delete_user_data
from cogs.table.service import TableService, generate_table_id
from cogs.tournament.service import record_game_end
from data.database import Database
from data.repositories import guilds, installation
from rules.table.transition import Context
from rules.wirt.wirt import Wirt


async def delete_user_offline(db: Database, wirt: Wirt, user_id: int) -> None:
    """Do what "Delete everywhere" in /privacy does for `user_id`."""
    stored, now = await installation.load_installation(db.reader), datetime.now(UTC)

    async def create_context(guild_id: int) -> Context:
        return Context(
            now=stored.clock_seconds,
            wall_time=now,
            rng=SystemRandom(),
            wirt=wirt,
            settings=await guilds.load_settings(db.reader, guild_id),
            daily_secret=stored.secret,
            generate_table_id=generate_table_id,
            should_repost=lambda _table: False,
        )

    service = TableService(db, create_context)
    service.add_game_end_handler(record_game_end)
    await delete_user_data(db, service, user_id, None, now)
