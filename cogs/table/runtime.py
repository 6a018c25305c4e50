"""Wires together the parts that every table needs."""

import asyncio
from collections.abc import Mapping
from random import Random, SystemRandom

from cogs.common.services import Services, ServicesCog
from cogs.table.messages.activity import ChannelActivityTracker
from cogs.table.messages.private import PrivateMessages
from cogs.table.messages.synchronizer import MessageSynchronizer
from cogs.table.service import TableService, generate_table_id
from cogs.table.views.presenter import AnyPresenter
from cogs.table.views.renderer import TableRenderer
from rules.games.registry import GameName
from rules.table.transition import Context


class TableRuntime:
    def __init__(self, services: Services, presenters: Mapping[GameName, AnyPresenter]) -> None:
        self.services = services
        self.presenters = presenters
        self.rng: Random = SystemRandom()
        self.activity = ChannelActivityTracker(services.bot)
        self.service = TableService(services.db, self._create_context)
        self.renderer = TableRenderer(services, presenters, self.service)
        self.synchronizer = MessageSynchronizer(services, self.service, self.renderer)
        self.private_messages = PrivateMessages(
            services, self.service, self.renderer, self.synchronizer
        )
        self.service.add_listener(self.private_messages.handle_transition)
        self.service.add_listener(self.activity.handle_transition)
        self.service.add_listener(self.synchronizer.handle_transition)

    async def _create_context(self, guild_id: int) -> Context:
        services = self.services
        wirt = await asyncio.shield(services.wirt_future)
        return Context(
            settings=await services.get_settings(guild_id),
            now=services.uptime_clock.get_seconds(),
            wall_time=services.wall_clock.get_datetime(),
            rng=self.rng,
            wirt=wirt,
            daily_secret=services.secret,
            generate_table_id=generate_table_id,
            should_repost=self.activity.should_repost,
        )


class TableRuntimeCog(ServicesCog):
    """The base of every cog that works with tables."""

    def __init__(self, tables: TableRuntime) -> None:
        super().__init__(tables.services)
        self.tables = tables
