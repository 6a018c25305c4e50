"""The payload validators reject invalid payloads."""

import pytest

from tests.support.fake_discord import limits, openapi
from tests.support.fake_discord.server import ALL_ROUTES


def build_suggestions(names):
    return {"type": 8, "data": {"choices": [{"name": name, "value": "x"} for name in names]}}


def build_body(*buttons):
    row = [{"type": 2, "style": 1, "label": "x", "custom_id": "id"} | each for each in buttons]
    return {"components": [{"type": 1, "components": row}]}


@pytest.mark.parametrize(
    "body",
    [
        {"content": "x" * 2001},
        {"embeds": [{"description": "x" * 4096}, {"description": "x" * 1905}]},
        {"embeds": [{"fields": [{"name": "x", "value": " "}]}]},
        build_body({}, {}),
        build_body(*({"custom_id": str(number)} for number in range(6))),
        build_body({"label": "x" * 81}),
        build_body({"custom_id": "x" * 101}),
        build_body({"emoji": {"name": "⚀"}}),
    ],
)
def test_exceeding_one_limit_reports_one_violation(body):
    assert len(limits.validate_message(body)) == 1


@pytest.mark.skipif(not openapi.is_available(), reason="DISCORD_OPENAPI is not set")
@pytest.mark.parametrize(("style", "is_valid"), [(1, True), (9, False)])
def test_schema_validates_button_style(style, is_valid):
    path = "/interactions/{interaction_id}/{interaction_token}/callback"
    body = {"type": 7, "data": build_body({"style": style})}
    assert (not openapi.validate_schema("POST", path, body)) == is_valid


@pytest.mark.skipif(not openapi.is_available(), reason="DISCORD_OPENAPI is not set")
@pytest.mark.parametrize(
    ("route", "max_size", "build_request"),
    [
        ("create_thread", 100, lambda size: {"name": "x" * size, "type": 11}),
        ("create_message", 25, lambda size: {"nonce": "x" * size}),
        ("create_message", 100, lambda size: {"allowed_mentions": {"users": [*range(size)]}}),
        (
            "create_follow_up",
            1024,
            lambda size: {"attachments": [{"id": 0, "description": "x" * size}]},
        ),
        ("create_response", 25, lambda size: build_suggestions(["x"] * size)),
        ("create_response", 100, lambda size: build_suggestions(["x" * size])),
    ],
)
def test_schema_validates_sizes(route, max_size, build_request):
    assert not openapi.validate_schema(*ALL_ROUTES[route], build_request(max_size))
    assert openapi.validate_schema(*ALL_ROUTES[route], build_request(max_size + 1))


def test_a_localized_option_name_must_differ_from_the_other_default_names():
    day = {"name": "day", "description": "x", "name_localizations": {"de": "tag"}}
    assert not limits.validate_commands([day])
    assert limits.validate_commands([day, {"name": "tag", "description": "x"}])
