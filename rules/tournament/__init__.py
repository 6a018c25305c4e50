"""Tournaments and leagues as a pure state machine. Start reading at `reducer.apply_command`."""
