"""The context of one interaction, which ensures a single, timely initial response."""

import asyncio
import io
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, contextmanager, suppress
from datetime import date, datetime
from typing import Any

import discord

from cogs.common import errors, interaction_hooks, permissions
from cogs.common.clocks import get_monotonic_time
from cogs.common.delivery import (
    AutoModError,
    DeliveryError,
    MessageBlockedError,
    MessageDeletedError,
    send_request,
)
from cogs.common.interaction_message import TOKEN_TTL_SECONDS, InteractionMessage
from cogs.common.job_queue import JobType
from cogs.common.services import Services
from cogs.discord_internals import (
    edit_original_response,
    pop_source_message,
    respond_with_update,
    set_http_session,
)
from cogs.ui import charts
from cogs.ui.components import Rows
from cogs.ui.content import MessageContent
from cogs.ui.language import _, get_locale_language, use_language
from rules.guild_settings import GuildSettings

DEFER_TIMEOUT_SECONDS = 0.8
"""The age at which an interaction is deferred. Discord must have the initial response at three
seconds, and a request occasionally takes two."""
TEMPORARY_MESSAGE_TTL_SECONDS = 10
"""The base lifetime. A message gets one more second for every 20 characters."""


class UserError(Exception):
    """Aborts a handler that has changed nothing. The user sees `reason` in an ephemeral message."""

    def __init__(self, reason: str, rows: Rows = (), *, is_temporary: bool = False) -> None:
        """The message deletes itself if it has no `rows`, or if `is_temporary`."""
        super().__init__(reason)
        self.is_temporary = is_temporary or not rows
        self.content = MessageContent(reason, rows=rows)


class InteractionSetupError(Exception):
    """An interaction failed before its handler started. The user has already been notified."""


def create_unknown_button_error() -> UserError:
    return UserError(_("I don't know that button."))


def create_shutdown_error() -> UserError:
    return UserError(_("I'm restarting. Your game is safe; tap again in a moment."))


class InteractionContext:
    settings: GuildSettings
    """The guild's settings at the time that the interaction arrived."""

    def __init__(self, services: Services, interaction: discord.Interaction, public: bool) -> None:
        self.services = services
        self.interaction = interaction
        if services.response_session:
            set_http_session(interaction, services.response_session)
        self.channel_id = interaction.channel_id or 0
        self.guild_id = interaction.guild_id or self.channel_id
        """The key of all stored data. Outside a guild, it is the id of the channel."""
        self.user_id = interaction.user.id
        source = pop_source_message(interaction)
        self.source_message_id = source.id if source else 0
        """The id of the clicked message, or 0 for a command."""
        self.source_custom_ids = source.custom_ids if source else []
        """The custom ids of all components of the clicked message."""
        self.is_from_ephemeral_message = source is not None and source.is_ephemeral
        self.user_language = get_locale_language(interaction.locale) or services.default_language
        self._received_at = get_monotonic_time()
        self.is_forced_ephemeral = False
        """Whether Discord has made a public message of this interaction ephemeral."""
        self._is_public = public
        self._has_responded = False
        self._has_placeholder = False
        self._deferral: asyncio.Task[Any] | None = None
        created_at = interaction.created_at
        services.wall_clock.update_time(created_at)
        age_seconds = (services.wall_clock.get_datetime() - created_at).total_seconds()
        self._is_delayed = age_seconds >= DEFER_TIMEOUT_SECONDS
        self._defer_timer = asyncio.get_running_loop().call_later(
            DEFER_TIMEOUT_SECONDS - age_seconds, self.defer_response
        )

    @property
    def local_time(self) -> datetime:
        return self.services.wall_clock.get_datetime().astimezone(self.settings.zone)

    @property
    def today(self) -> date:
        """The date of the current daily game."""
        return self.settings.get_daily_date(self.local_time)

    @property
    def can_follow_up(self) -> bool:
        return get_monotonic_time() - self._received_at < TOKEN_TTL_SECONDS

    @property
    def source_message(self) -> InteractionMessage:
        """The clicked message. It is usable only after `edit_message` or `acknowledge_click`."""
        return self._create_message_handle(self.source_message_id)

    @property
    def can_write(self) -> bool:
        """Whether the bot may post in this channel without an interaction."""
        return not self.missing_permissions

    @property
    def missing_permissions(self) -> list[str]:
        """The translated names of what the bot lacks to post here without an interaction."""
        return permissions.get_missing_write_permissions(self.interaction)

    @property
    def is_in_guild(self) -> bool:
        return self.interaction.guild_id is not None

    @property
    def is_bot_dm(self) -> bool:
        """Whether the channel is a DM with the bot, where no other user can join a table."""
        return self.interaction.context.dm_channel

    @property
    def selected_values(self) -> list[str]:
        data: Any = self.interaction.data
        return list(data.get("values", ()))

    def parse_selected_number(self) -> int:
        """Return the only selected value, such as an id, or raise `UserError` if it is invalid."""
        match self.selected_values:
            case [value] if value.isdecimal():
                return int(value)
        raise create_unknown_button_error()

    def defer_response(self) -> None:
        """Start a deferred response without waiting for it, unless there is a response already."""
        if not self._has_responded:
            self._has_responded = True
            self._has_placeholder = not self.source_message_id
            response = self.interaction.response.defer(ephemeral=not self._is_public)
            self._deferral = asyncio.create_task(send_request(response))

    async def require_not_expired(self) -> None:
        """Raise `DeliveryError` if Discord has told the user that this interaction failed.

        A resumed gateway session replays old interactions. Only Discord knows which can still be
        answered, so one that looks delayed is deferred before its handler runs.
        """
        if not self._is_delayed:
            return
        self.defer_response()
        assert self._deferral
        await self._deferral
        # It was recent after all, so the wall clock may have drifted ahead.
        self.services.wall_clock.set_time(self.interaction.created_at)

    async def acknowledge_click(self) -> None:
        """Respond to a click without changing the clicked message."""
        self.defer_response()
        await self._claim_initial_response()

    async def edit_message(self, content: MessageContent) -> None:
        """Replace the clicked message, or the response to a command, with `content`."""
        with self._restore_state_if_refused():
            is_initial = await self._claim_initial_response()
            edit = respond_with_update if is_initial else edit_original_response
            await self.services.send_content(
                content, lambda version: edit(self.interaction, **version.to_edit_arguments())
            )

    async def send_ephemeral(self, content: MessageContent) -> InteractionMessage:
        """Send `content` as an ephemeral response or follow-up, and return the message."""
        return await self._send_message(content, public=False)

    async def send_temporary_message(self, text: str, rows: Rows = ()) -> None:
        """Send ephemeral `text` and delete it after a delay, so that the table stays in view."""
        message = await self.send_ephemeral(MessageContent(text, rows=rows))
        self.services.schedule_task(
            TEMPORARY_MESSAGE_TTL_SECONDS + len(text) / 20, message.delete_message
        )

    def acquire_job_slot(self, job_type: JobType) -> AbstractAsyncContextManager[None]:
        """Return the user's slot in the queue for `job_type`; see `JobQueue.acquire_slot`."""
        return self.services.job_queues[job_type].acquire_slot(self.user_id)

    async def attach_chart(self, content: MessageContent, chart: charts.Chart) -> MessageContent:
        """Render `chart`, and return `content` with it as the image of its embed."""
        # The user can open a page with another chart while this one is rendering.
        queue = self.services.job_queues[JobType.CHART]
        async with queue.acquire_slot(self.user_id, chart.file_name):
            png = await asyncio.to_thread(charts.render_png, chart.plot)
        assert content.embed
        return content._replace(
            embed=content.embed.copy().set_image(url=f"attachment://{chart.file_name}"),
            file=discord.File(io.BytesIO(png), chart.file_name, description=chart.description),
        )

    async def send_public(
        self, content: MessageContent, mention_user_ids: Sequence[int] = ()
    ) -> InteractionMessage:
        """Send `content` as a public response or follow-up that pings only `mention_user_ids`."""
        with self._restore_state_if_refused():
            if not mention_user_ids:
                return await self._send_message(content, public=True)
            return await self._send_message(
                content, public=True, allowed_mentions=build_allowed_mentions(mention_user_ids)
            )

    async def edit_or_send_ephemeral(self, content: MessageContent) -> InteractionMessage:
        """Edit the clicked message if it is ephemeral, else send a new ephemeral message."""
        if self.is_from_ephemeral_message:
            await self.edit_message(content)
            return self.source_message
        return await self.send_ephemeral(content)

    async def edit_or_send_copy(self, content: MessageContent, owner_id: int) -> None:
        """Edit the clicked message if the user is `owner_id`, else send an ephemeral copy."""
        await (
            self.edit_message(content) if self.user_id == owner_id else self.send_ephemeral(content)
        )

    async def finalize_response(self) -> None:
        if self.source_message_id:
            self.defer_response()  # Discord shows a click without a response as failed.
        await self._claim_initial_response()

    async def send_error(self, error: Exception) -> None:
        """Send the user an ephemeral explanation of `error`, and log it if it is unexpected."""
        if isinstance(error, AutoModError):
            error = UserError(_("This server's AutoMod has blocked my message. Ask an admin."))
        if isinstance(error, DeliveryError):
            return  # Already logged. The next render shows whatever was saved.
        data: Any = self.interaction.data
        operation = data.get("custom_id") or f"/{data.get('name')}"
        with suppress(DeliveryError):
            if not isinstance(error, UserError):
                await self.send_temporary_message(errors.report_error(error, operation))
            elif error.is_temporary:
                await self.send_temporary_message(error.content.text or "", error.content.rows)
            else:
                await self.send_ephemeral(error.content)

    @contextmanager
    def _restore_state_if_refused(self) -> Iterator[None]:
        """A blocked or deleted message uses up neither the response nor the placeholder."""
        has_responded, has_placeholder = self._has_responded, self._has_placeholder
        try:
            yield
        except MessageBlockedError, MessageDeletedError:
            self._has_responded, self._has_placeholder = has_responded, has_placeholder
            raise

    def _create_message_handle(
        self, message_id: int, *, is_follow_up: bool = False
    ) -> InteractionMessage:
        return InteractionMessage(
            message_id, self.services, self.interaction, self._received_at, is_follow_up
        )

    async def _send_message(
        self, content: MessageContent, *, public: bool, **options: Any
    ) -> InteractionMessage:
        interaction, send_content = self.interaction, self.services.send_content

        def build_arguments(version: MessageContent) -> dict[str, Any]:
            return version.to_send_arguments() | options | {"ephemeral": not public}

        if await self._claim_initial_response():
            respond = interaction.response.send_message
            response = await send_content(
                content, lambda version: respond(**build_arguments(version))
            )
            self.is_forced_ephemeral |= public and response.is_ephemeral()
            return self._create_message_handle(response.message_id or 0)
        # The first follow-up would replace the "thinking" placeholder, inherit its visibility and
        # ping nobody. If that matters, the placeholder is edited first and deleted afterwards.
        replace_placeholder = self._has_placeholder and (public != self._is_public or bool(options))
        self._has_placeholder = False
        if replace_placeholder:
            await send_request(interaction.edit_original_response(content="🍺"))
        message = await send_content(
            content,
            lambda version: interaction.followup.send(**build_arguments(version), wait=True),
        )
        if replace_placeholder:
            self.services.start_background_task(
                send_request(interaction.delete_original_response())
            )
        self.is_forced_ephemeral |= public and message.flags.ephemeral
        return self._create_message_handle(int(message.id), is_follow_up=True)

    async def _claim_initial_response(self) -> bool:
        """Return whether the caller must send the initial response, which is true at most once.

        Waits for a pending deferral, so that the caller can send a follow-up otherwise.
        """
        self._defer_timer.cancel()
        if self._deferral:
            with suppress(DeliveryError):  # Discord may have received it anyway.
                await self._deferral
        is_first, self._has_responded = not self._has_responded, True
        return is_first


def build_allowed_mentions(user_ids: Sequence[int]) -> discord.AllowedMentions:
    users = [discord.Object(user_id) for user_id in user_ids]
    return discord.AllowedMentions(everyone=False, roles=False, users=users)


@asynccontextmanager
async def handle_interaction(
    services: Services, interaction: discord.Interaction, *, public: bool = False
) -> AsyncIterator[InteractionContext]:
    """Yield the context for a handler, set its language, and report any exception to the user.

    `public` is the visibility of a command's response if it has to be deferred. Raises
    `InteractionSetupError` if the context cannot be initialized.
    """
    context = InteractionContext(services, interaction, public)
    task = asyncio.current_task()
    assert task
    services.active_tasks.add(task)
    try:
        with use_language(await _initialize_context(context)):
            try:
                yield context
            except Exception as error:
                await context.send_error(error)
    finally:
        await context.finalize_response()
        services.active_tasks.discard(task)


async def _initialize_context(context: InteractionContext) -> str:
    """Run the interaction hooks, load `context.settings`, and return the response language."""
    try:
        await context.require_not_expired()
        await _wait_for_wirt(context)
        await interaction_hooks.record_interaction(
            context.services, context.interaction, context.guild_id
        )
        context.settings = await context.services.get_settings(context.guild_id)
    except Exception as error:
        with use_language(context.user_language):
            await context.send_error(error)
        raise InteractionSetupError(f"interaction {context.interaction.id}") from None
    return context.settings.language or context.user_language


async def _wait_for_wirt(context: InteractionContext) -> None:
    """Wait while the games are being solved. Raise `UserError` if the bot shuts down first."""
    wirt_future = context.services.wirt_future
    if not wirt_future.done():
        await asyncio.wait([wirt_future])
    if wirt_future.cancelled():
        with use_language(context.user_language):
            raise create_shutdown_error()


def require_manage_guild(context: InteractionContext) -> None:
    """Raise `UserError` unless the user has Manage Server or a grant, or is in a DM.

    Call this for every click, because a user can lose a role while a menu is open.
    """
    interaction = context.interaction
    if not context.is_in_guild or interaction.permissions.manage_guild:
        return
    if not context.services.settings_grants.has_grant(interaction):
        raise UserError(
            _(
                "That takes the permission Manage Server. "
                "If an admin has given you /settings, open it again."
            )
        )
