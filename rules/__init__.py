"""The domain rules as pure functions on frozen states, without Discord, storage or randomness."""
