"""The demo: the bot in a simulated guild, played in the browser."""
