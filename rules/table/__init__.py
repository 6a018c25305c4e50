"""The life of a table as a pure state machine. Start reading at `reducer.apply_command`."""
