"""Validation of payloads against the OpenAPI specification at the path in DISCORD_OPENAPI."""

import os
import re
from functools import cache
from pathlib import Path

import msgspec
from jsonschema import Draft202012Validator, validators
from jsonschema.exceptions import best_match


def is_available():
    return bool(os.environ.get("DISCORD_OPENAPI"))


def validate_schema(method, path, body):
    """Return the schema violations of `body`. `path` is a template with {placeholders}."""
    if not is_available():
        return []
    error = best_match(_build_validator(method, path).iter_errors(_normalize_payload(body)))
    return [f"{error.json_path}: {error.message[-200:]}"] if error else []


@cache
def _load_specification():
    return msgspec.json.decode(Path(os.environ["DISCORD_OPENAPI"]).read_bytes())


@cache
def _build_validator(method, path):
    request = _load_specification()["paths"][path][method.lower()]["requestBody"]
    schema = request["content"]["application/json"]["schema"]
    return validators.extend(Draft202012Validator, {"$ref": _validate_reference_cached})(schema)


_valid_keys = set()


def _validate_reference_cached(validator, reference, instance, _schema):
    """Validate a `$ref` and cache successes: buttons repeat, and each costs a millisecond."""
    key = hash((reference, msgspec.json.encode(instance)))
    if key not in _valid_keys:
        target = _load_specification()["components"]["schemas"][reference.rpartition("/")[2]]
        if error := next(validator.descend(instance, target), None):
            yield error
        else:
            _valid_keys.add(key)


def _normalize_payload(value, key=""):
    if isinstance(value, dict):
        return {name: _normalize_payload(item, name) for name, item in value.items()}
    if isinstance(value, list):
        return [_normalize_payload(item, key) for item in value]
    if key in ("id", "users") and isinstance(value, int):
        return str(value)  # Discord also accepts integer ids, which discord.py sends
    return re.sub(r"\d", "0", value) if key in ("custom_id", "label") else value
