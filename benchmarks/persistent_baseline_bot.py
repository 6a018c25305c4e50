"""The baseline bot with a commit before each response, to isolate the cost of durability."""

import aiosqlite
import discord

from benchmarks import baseline_bot

SNAPSHOT_LENGTH = 600


def enable_persistence() -> None:
    """Patch the baseline bot to commit one unindexed row per click, the minimum durable write."""
    db = aiosqlite.connect("clicks.sqlite3", isolation_level=None)
    setup_hook, callback = baseline_bot.BaselineBot.setup_hook, baseline_bot.Button.callback

    async def open_database_first(self: baseline_bot.BaselineBot) -> None:
        await (await db).executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE clicks (snapshot)"
        )
        await setup_hook(self)

    async def save_click_first(self: baseline_bot.Button, interaction: discord.Interaction) -> None:
        snapshot = str(interaction.id).ljust(SNAPSHOT_LENGTH)
        await db.execute("REPLACE INTO clicks (rowid, snapshot) VALUES (1, ?)", (snapshot,))
        await callback(self, interaction)

    baseline_bot.BaselineBot.setup_hook = open_database_first  # type: ignore[method-assign]
    baseline_bot.Button.callback = save_click_first  # type: ignore[method-assign]


def main() -> None:
    enable_persistence()
    baseline_bot.main()
