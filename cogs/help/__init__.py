"""The help card, the greeting and the rules pages."""
