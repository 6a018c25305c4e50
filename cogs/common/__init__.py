"""Infrastructure for all cogs: shared services, interaction routing and message delivery."""
