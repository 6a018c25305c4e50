"""The transitions of a tournament, to which `reducer` dispatches the commands."""
