"""The command handlers that span phases or tables: how a table opens, ends and continues."""
