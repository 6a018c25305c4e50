"""Command references in texts become mentions or localized command names."""

import re

import pytest

from cogs.ui import names
from cogs.ui.components import build_button, build_select
from cogs.ui.content import build_embed
from cogs.ui.language import (
    COMMAND_PATTERN,
    LANGUAGES,
    SOURCE_LANGUAGE,
    _,
    load_translations,
    ngettext,
    register_command_mentions,
    use_language,
)
from tests.support.translations import COG_PACKAGES, extract_message_ids

OPTION_PATTERN = re.compile(r"(?<![\w{<])([a-zäöü_]+):([^\W\d]+)|`([a-zäöü_]+)`")


def iter_translations(language):
    """Yield every message id with its translation into `language`."""
    translate = load_translations(language)
    for text in (text for package in COG_PACKAGES for text in extract_message_ids(package)):
        if isinstance(text, str):
            yield text, translate.gettext(text)
        else:
            yield text[0], translate.ngettext(*text, 1)
            yield text[1], translate.ngettext(*text, 2)


async def fetch_mention(harness, name):
    commands = await harness.env.bot.tree.fetch_commands()
    return next(f"</{name}:{command.id}>" for command in commands if command.name == name)


@pytest.mark.parametrize("language", LANGUAGES)
async def test_all_command_references_can_become_mentions(harness, language):
    commands = {command.name for command in harness.env.bot.tree.get_commands()}
    for text, translation in iter_translations(language):
        assert set(COMMAND_PATTERN.findall(translation)) <= commands, translation
        assert sorted(COMMAND_PATTERN.findall(translation)) == sorted(
            COMMAND_PATTERN.findall(text)
        ), translation
        assert not re.search(r"(?<![\w}])/(?!\{game\})[{äöü]|/\w*[äöü]", translation), translation
        assert "`/" not in translation, "a mention is not rendered in a code span"


@pytest.mark.parametrize("language", LANGUAGES)
async def test_all_option_references_use_localized_names(harness, language):
    translate = load_translations(language).gettext
    values = {}
    for command in harness.env.bot.tree.get_commands():
        for option in command.parameters:
            allowed_values = values.setdefault(translate(option.display_name), {"True", "False"})
            allowed_values |= {
                re.match(r"\w*", translate(choice.name))[0] for choice in option.choices
            }
            if language == SOURCE_LANGUAGE:
                allowed_values |= {choice.value for choice in option.choices}
    for _text, translation in iter_translations(language):
        for option, value, bare_option in OPTION_PATTERN.findall(translation):
            assert (option or bare_option) in values, translation
            assert not value or value in values[option], translation


@pytest.mark.parametrize("language", LANGUAGES)
async def test_response_contains_command_mentions(harness, language):
    await harness.change_setting("language", language)
    response = await harness.run_command(harness.anna, "table")
    assert await fetch_mention(harness, "maexchen") in response.message.content


async def test_game_placeholder_becomes_a_mention_in_singular_and_plural(harness):
    mention = await fetch_mention(harness, "knobel")
    assert _("Try /{game}.", game="knobel") == f"Try {mention}."
    assert ngettext("/{game}", "{count}× /{game}", 2, game="knobel") == f"2× {mention}"


def test_unregistered_command_uses_its_localized_name():
    register_command_mentions([])
    with use_language("de"):
        assert _("/table, /{game}", game="maexchen") == "/tisch, /mäxchen"


async def test_embeds_and_labels_use_localized_command_names(harness):
    with use_language("de"):
        text = _("/table")
        embed = build_embed(text, [text], [(text, [text])], footer=text)
        assert embed.description == "/tisch"
        assert embed.fields[0].value == "/tisch"
        assert embed.title == "/tisch"
        assert embed.fields[0].name == "/tisch"
        assert embed.footer.text == "/tisch"
        assert build_button("id", text)["label"] == "/tisch"
        assert build_select("id", text, {"a": text})["placeholder"] == "/tisch"
        assert build_select("id", text, {"a": text})["options"][0]["label"] == "/tisch"


@pytest.mark.parametrize("name", ["/table", "/{game}", "</table:1>"])
async def test_display_name_is_not_parsed_as_a_command(harness, name):
    escaped = names.escape_name(name)
    with use_language("de"):
        assert (
            build_embed(_("{name} /{game}", name=escaped, game="maexchen")).title
            == f"{escaped} /mäxchen"
        )


@pytest.mark.parametrize("text", ["and/or", "3/13", "https://example.org/table"])
async def test_other_slashes_are_unchanged(harness, text):
    assert _(text) == text
