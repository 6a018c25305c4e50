"""The fake gateway: one resumable session per shard."""

import asyncio
import time
from collections import deque
from contextlib import contextmanager, suppress

import msgspec
from aiohttp import WSMsgType, web

from tests.support.fake_discord import payloads

DISPATCH, HEARTBEAT, IDENTIFY, RESUME, RECONNECT = 0, 1, 2, 6, 7
INVALID_SESSION, HELLO, HEARTBEAT_ACK = 9, 10, 11
REPLAY_BUFFER_SIZE = 5000
GUILD_MESSAGES, DIRECT_MESSAGES = 1 << 9, 1 << 12


class Connection:
    """A WebSocket connection with an ordered, non-blocking send queue."""

    def __init__(self, socket, transport, gateway):
        self.socket, self.transport, self.gateway = socket, transport, gateway
        self.outbox = asyncio.Queue()

    def send_frame(self, op, data=None):
        self.enqueue_frame(msgspec.json.encode({"op": op, "d": data}))

    def enqueue_frame(self, frame):
        latency = self.gateway.latency
        due_at = latency and time.monotonic() + latency.sample_event_delay()
        self.outbox.put_nowait((due_at, frame))

    async def send_queued_frames(self):
        with suppress(ConnectionError):
            while True:
                due_at, frame = await self.outbox.get()
                if due_at:
                    await asyncio.sleep(due_at - time.monotonic())
                await self.socket.send_frame(frame, WSMsgType.TEXT)


class Session:
    def __init__(self, connection):
        self.id = str(payloads.generate_snowflake())
        self.connection = connection
        self.sequence = 0
        self.replay_buffer = deque(maxlen=REPLAY_BUFFER_SIZE)

    def dispatch_event(self, event, data):
        self.sequence += 1
        frame = msgspec.json.encode({"op": DISPATCH, "t": event, "s": self.sequence, "d": data})
        self.replay_buffer.append((self.sequence, frame))
        if self.connection:
            self.connection.enqueue_frame(frame)


class Gateway:
    def __init__(self, guild_ids, shards, build_guild):
        self.build_guild = build_guild
        self.latency = None
        self.guild_ids, self.shards = guild_ids, shards
        self.url = None
        self.sessions = {}
        self.resume_count = 0
        self.intents = 0
        self.unavailable_guild_ids = set()
        self._is_reachable = asyncio.Event()
        self._is_reachable.set()

    @property
    def is_connected(self):
        return sum(bool(session.connection) for session in self.sessions.values()) == self.shards

    def get_shard_id(self, guild_id):
        """Return the shard of `guild_id`. Events without a guild go to shard 0."""
        return ((guild_id or 0) >> 22) % self.shards

    def has_message_intent(self, guild_id):
        return bool(self.intents & (GUILD_MESSAGES if guild_id else DIRECT_MESSAGES))

    def dispatch_event(self, guild_id, event, data):
        """Send `event` to the shard of `guild_id`, or drop it if it cannot be delivered."""
        if guild_id in self.unavailable_guild_ids:
            return
        if session := self.sessions.get(self.get_shard_id(guild_id)):
            session.dispatch_event(event, data)

    def join_guild(self):
        """Add the bot to a new guild, and return its id."""
        # One millisecond back, so that no later id equals that of a channel or role of the guild.
        guild_id = payloads.generate_snowflake() - 2**22
        self.guild_ids.append(guild_id)
        guild = self.build_guild(guild_id)
        del guild["unavailable"]  # its absence distinguishes a join from a recovery
        self.dispatch_event(guild_id, "GUILD_CREATE", guild)
        return guild_id

    def leave_guild(self, guild_id):
        self.guild_ids.remove(guild_id)
        self.dispatch_event(guild_id, "GUILD_DELETE", {"id": str(guild_id)})

    @contextmanager
    def simulate_guild_outage(self, guild_id):
        """Make `guild_id` unavailable: its events are dropped and its channel routes fail."""
        self.dispatch_event(guild_id, "GUILD_DELETE", {"id": str(guild_id), "unavailable": True})
        self.unavailable_guild_ids.add(guild_id)
        try:
            yield
        finally:
            self.unavailable_guild_ids.remove(guild_id)
            self.dispatch_event(guild_id, "GUILD_CREATE", self.build_guild(guild_id))

    @contextmanager
    def simulate_outage(self):
        """Disconnect all shards during the block. A resume then replays the missed events."""
        self._is_reachable.clear()
        self.abort_connections()
        try:
            yield
        finally:
            self._is_reachable.set()

    def request_reconnect(self):
        for connection in self._detach_connections():
            connection.send_frame(RECONNECT)

    def invalidate_sessions(self):
        for connection in self._detach_connections():
            connection.send_frame(INVALID_SESSION, False)
        self.sessions.clear()

    def abort_connections(self):
        for connection in self._detach_connections():
            connection.transport.abort()

    async def handle_connection(self, request):
        await self._is_reachable.wait()
        if request.transport is None:  # the client disconnected during an outage
            return web.Response(status=503)
        socket = web.WebSocketResponse(compress=False)
        await socket.prepare(request)
        connection = Connection(socket, request.transport, self)
        sender_task = asyncio.create_task(connection.send_queued_frames())
        connection.send_frame(HELLO, {"heartbeat_interval": 41250})
        try:
            async for frame in socket:
                if frame.type is WSMsgType.TEXT:
                    self._handle_frame(connection, **msgspec.json.decode(frame.data))
        finally:
            sender_task.cancel()
            for session in self.sessions.values():
                if session.connection is connection:
                    session.connection = None
        return socket

    def _detach_connections(self):
        for session in self.sessions.values():
            connection, session.connection = session.connection, None
            if connection:
                yield connection

    def _handle_frame(self, connection, op, d):
        if op == HEARTBEAT:
            connection.send_frame(HEARTBEAT_ACK)
        elif op == IDENTIFY:
            self.intents = d["intents"]
            self._identify_session(connection, d["shard"][0])
        elif op == RESUME:
            self._resume_session(connection, d["session_id"], d["seq"])

    def _identify_session(self, connection, shard):
        session = self.sessions[shard] = Session(connection)
        guild_ids = [id_ for id_ in self.guild_ids if self.get_shard_id(id_) == shard]
        ready = {
            "user": payloads.BOT_USER,
            "application": payloads.APPLICATION,
            "guilds": [{"id": str(id_), "unavailable": True} for id_ in guild_ids],
            "session_id": session.id,
            "resume_gateway_url": self.url,
            "shard": [shard, self.shards],
        }
        session.dispatch_event("READY", ready)
        for guild_id in guild_ids:
            if guild_id not in self.unavailable_guild_ids:
                session.dispatch_event("GUILD_CREATE", self.build_guild(guild_id))

    def _resume_session(self, connection, session_id, last_sequence):
        session = next(
            (session for session in self.sessions.values() if session.id == session_id), None
        )
        if session is None or session.sequence - last_sequence > REPLAY_BUFFER_SIZE:
            return connection.send_frame(INVALID_SESSION, False)
        self.resume_count += 1
        session.connection = connection
        for sequence, frame in session.replay_buffer:
            if sequence > last_sequence:
                connection.enqueue_frame(frame)
        session.dispatch_event("RESUMED", {})
