"""The log's format and levels."""

import logging


def configure_logging(level: int) -> None:
    logging.basicConfig(level=level, format="%(asctime)s %(levelname)s %(message)s")
    # Below WARNING, discord.py logs payloads, and with them tokens and hidden rolls.
    logging.getLogger("discord").setLevel(logging.WARNING)
