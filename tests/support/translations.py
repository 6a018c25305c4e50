"""Extracts the message ids that the cogs have marked for translation."""

import ast
from pathlib import Path

import cogs

COGS_DIRECTORY = Path(cogs.__file__).parent
COG_PACKAGES = sorted(path.parent.name for path in COGS_DIRECTORY.glob("*/__init__.py"))
TEXT_COUNTS_BY_FUNCTION = {"_": 1, "N_": 1, "ngettext": 2}


def extract_message_ids(package):
    """Return the unique ids of `package` in source order: strings, or (singular, plural) pairs."""
    message_ids = {}
    for path in sorted((COGS_DIRECTORY / package).rglob("*.py")):
        module = ast.parse(path.read_text("utf-8"))
        calls = [node for node in ast.walk(module) if isinstance(node, ast.Call)]
        for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
            text_count = TEXT_COUNTS_BY_FUNCTION.get(getattr(call.func, "id", None))
            if text_count and isinstance(call.args[0], ast.Constant):
                texts = tuple(argument.value for argument in call.args[:text_count])
                message_ids[texts if text_count == 2 else texts[0]] = None
    return list(message_ids)
