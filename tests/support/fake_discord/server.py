"""A fake Discord server on 127.0.0.1 with payload validation and fault injection."""

import asyncio
from collections import Counter, defaultdict, deque
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

import msgspec
from aiohttp import web

from cogs.ui.dice import ALL_DICE
from tests.support.fake_discord import channel_kinds, openapi, payloads
from tests.support.fake_discord.channels import Channel, ChannelRegistry
from tests.support.fake_discord.errors import ApiError, InvalidEmojiError
from tests.support.fake_discord.gateway import Gateway
from tests.support.fake_discord.member import Member
from tests.support.fake_discord.model import RESPONSE_TIMEOUT_SECONDS
from tests.support.fake_discord.network import RateLimiter
from tests.support.fake_discord.rest import ROUTES, ApiRequest, RestApi
from tests.support.fake_discord.thread_routes import THREAD_ROUTES, ThreadApi

ALL_ROUTES = ROUTES | THREAD_ROUTES
DICE_EMOJIS = tuple(die.emoji_name for die in ALL_DICE)


@dataclass
class Fault:
    """An injected fault for one request: an optional delay, then an optional failure."""

    delay: float = 0
    held: bool = False
    """Block the request until `release` is set."""
    status: int | None = None
    code: int = 0
    drop: bool = False
    after_processing: bool = False
    """Execute the request first, so that the fault affects only the HTTP response."""
    reached: asyncio.Event = field(default_factory=asyncio.Event, repr=False)
    release: asyncio.Event = field(default_factory=asyncio.Event, repr=False)


class FakeDiscordServer:
    def __init__(
        self,
        servers=2,
        shards=1,
        emojis=DICE_EMOJIS,
        validates_payloads=True,
        user_install=False,
        latency=None,
        rate_limits=None,
    ):
        """Create a server for `servers` guilds on `shards` gateway shards.

        If `validates_payloads` is false, validation and message history are skipped. `latency`
        (a `Latency`) delays requests and gateway events, and `rate_limits` (a `RateLimits`)
        enables buckets. Permissions and threads are changed through `channels`, and outages and
        guild membership through `gateway`.
        """
        guild_ids = [payloads.get_guild_id(number) for number in range(servers)]
        self.gateway = Gateway(guild_ids, shards, lambda id_: self.channels.build_guild(id_))
        self.channels = ChannelRegistry(self.gateway)
        self.rest = RestApi(self.gateway, self.channels, emojis, validates_payloads, user_install)
        self._thread_api = ThreadApi(self.channels)
        self.configure_network(latency, rate_limits)
        self.validates_payloads = validates_payloads
        self.request_bytes = 0
        self.response_timeout_seconds = RESPONSE_TIMEOUT_SECONDS
        self.request_counts = Counter()
        self.error_counts = Counter()
        """By Discord error code, excluding injected faults."""
        self.invalid_payloads = []
        self.inject_fault = lambda api_request: None
        """Called for each request without a planned fault; returns a `Fault` or None."""
        self._planned_faults = defaultdict(deque)

    async def __aenter__(self):
        app = web.Application(client_max_size=10 * 2**20)
        app.router.add_get("/", self.gateway.handle_connection)
        for route, (method, path) in ALL_ROUTES.items():
            app.router.add_route(method, f"/api/v10{path}", partial(self._handle_request, route))
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=2048).start()
        self.port = self._runner.addresses[0][1]
        self.gateway.url = f"ws://127.0.0.1:{self.port}/"
        return self

    async def __aexit__(self, *_exception):
        await self._runner.cleanup()

    def configure_network(self, latency=None, rate_limits=None):
        """Replace `latency` and `rate_limits`, for example after a fast setup phase."""
        self._latency = self.gateway.latency = latency
        self._rate_limiter = RateLimiter(rate_limits)

    def create_member(self, name, server=0, **details):
        """Return a new member in the default channel of the guild with index `server`."""
        channel = self.channels.get_default_channel(self.gateway.guild_ids[server])
        return Member(self, name, channel.guild_id, channel.id, **details)

    def create_channel(self, kind_name, *names, **details):
        """Create a channel of kind `CHANNEL_KINDS[kind_name]`, and return a member per name."""
        kind = channel_kinds.CHANNEL_KINDS[kind_name]
        if kind.channel_type == channel_kinds.PRIVATE_THREAD:
            parent = self.channels.get_default_channel(self.gateway.guild_ids[0])
            channel = self.channels.create_thread(parent, is_private=True)
            if kind.has_bot_access:
                self.channels.add_bot_to_thread(channel)
        else:
            is_in_guild = kind.context == channel_kinds.IN_SERVER
            guild_id = payloads.generate_snowflake() if is_in_guild else None
            channel = Channel(payloads.generate_snowflake(), guild_id, kind)
            self.channels.add_channel(channel)
        return [Member(self, name, channel.guild_id, channel.id, **details) for name in names]

    def join_server(self):
        """Add the bot to a new guild, and return its index for `create_member`."""
        self.channels.get_default_channel(self.gateway.join_guild())
        return len(self.gateway.guild_ids) - 1

    def advance_time(self, seconds):
        """Age interaction tokens and idle threads by `seconds`. No clock changes."""
        for interaction in self.rest.interactions.values():
            interaction.token_expires_at -= seconds
        self.channels.advance_time(seconds)

    def reject_emojis(self, *names, deleted=False):
        """Reject buttons with the emojis `names`. If `deleted`, also remove them from the list."""
        for name in names:
            emojis = self.rest.emojis
            self.rest.rejected_emoji_ids.add(emojis.pop(name) if deleted else emojis[name])

    def apply_global_rate_limit(self, seconds):
        """Respond with a global 429 to every request with the bot token for `seconds`."""
        self._rate_limiter.block_globally(seconds)

    def fail_next_request(self, route, times=1, **fault_options):
        assert route in ALL_ROUTES
        fault = Fault(**fault_options)
        self._planned_faults[route].extend([fault] * times)
        return fault

    async def _handle_request(self, route, request):
        try:
            api_request = ApiRequest(
                route, request.match_info, *await _read_body(request), request.query
            )
        except ConnectionError:  # the bot was killed while sending the body
            return web.Response(status=400)
        if not self._latency:
            return await self._process_request(api_request, request)
        one_way_seconds = self._latency.sample_round_trip() / 2
        await asyncio.sleep(one_way_seconds)
        response = await self._process_request(api_request, request)
        await asyncio.sleep(one_way_seconds)
        return response

    async def _process_request(self, api_request, request):
        self.request_counts[api_request.route] += 1
        self.request_bytes += request.content_length or 0
        if api_request.token:
            self.rest.interactions[api_request.token].request_count += 1
            return await self._execute_with_fault(api_request, request)
        if request.headers.get("Authorization") != f"Bot {payloads.TOKEN}":
            return _build_response({"code": 0, "message": "401: Unauthorized"}, 401)
        headers, rejection = self._rate_limiter.check_request(api_request)
        if rejection:
            self.error_counts[429] += 1
            response = _build_response(rejection, 429)
        else:
            response = await self._execute_with_fault(api_request, request)
        response.headers.update(headers)
        return response

    async def _execute_with_fault(self, api_request, request):
        planned = self._planned_faults[api_request.route]
        fault = planned.popleft() if planned else self.inject_fault(api_request)
        if fault is None:
            return self._execute_request(api_request)
        if api_request.route == "create_response":
            self.rest.interactions[api_request.token].is_disrupted = True
        response = self._execute_request(api_request) if fault.after_processing else None
        fault.reached.set()
        await (fault.release.wait() if fault.held else asyncio.sleep(fault.delay))
        if fault.drop:
            with suppress(AttributeError):  # the transport is None after a disconnect
                request.transport.abort()
            return web.Response()
        if fault.status:
            body = {
                "code": fault.code,
                "message": "Injected fault",
                "retry_after": 0.2,
                "global": False,
            }
            return _build_response(body, fault.status)
        return self._execute_request(api_request) if response is None else response

    def _execute_request(self, api_request):
        try:
            if self.validates_payloads and api_request.body is not None:
                self._validate_request(api_request)
            api = self._thread_api if api_request.route in THREAD_ROUTES else self.rest
            return _build_response(getattr(api, api_request.route)(api_request))
        except ApiError as error:
            self.error_counts[error.code] += 1
            if error.code in (50006, 50035) and not isinstance(error, InvalidEmojiError):
                self.invalid_payloads.append(f"{api_request.route}: {error.message}")
            body = {"code": error.code, "message": error.message} | error.details
            return _build_response(body, error.status)

    def _validate_request(self, api_request):
        violations = api_request.validate_limits()
        violations += openapi.validate_schema(*ALL_ROUTES[api_request.route], api_request.body)
        if violations:
            raise ApiError(400, 50035, f"Invalid Form Body: {violations}")


async def _read_body(request):
    """Return the JSON body of `request` and its files by name."""
    if request.content_type != "multipart/form-data":
        body = await request.read()
        return msgspec.json.decode(body) if body else None, {}
    parts = {part.filename: await part.read() async for part in await request.multipart()}
    return msgspec.json.decode(parts.pop(None)), parts


def _build_response(body, status=200):
    if body is None:
        return web.Response(status=204)
    # discord.py requires exactly this content type, and treats a 429 without Via as a ban.
    headers = {"Content-Type": "application/json", "Via": "1.1 fake-discord"}
    return web.Response(body=msgspec.json.encode(body), status=status, headers=headers)
