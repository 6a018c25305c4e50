"""The process: command line, settings, startup and shutdown, and the demo."""
