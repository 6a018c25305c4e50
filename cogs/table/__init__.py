"""The table in Discord, for every game. Start reading at `cog.TableCog.handle_button`."""
