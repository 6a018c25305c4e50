"""One cog for each game, with its slash command, rendering and texts."""
