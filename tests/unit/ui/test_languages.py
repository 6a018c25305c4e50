from string import Formatter

import pytest
from babel.messages.pofile import read_po
from hypothesis import given
from hypothesis import strategies as st

from cogs.ui.language import (
    LANGUAGES,
    SOURCE_LANGUAGE,
    format_decimal,
    format_percent,
    use_language,
)
from tests.support.translations import COG_PACKAGES, COGS_DIRECTORY, extract_message_ids


def extract_placeholders(text):
    forms = [text] if isinstance(text, str) else text
    return {name for form in forms for _, name, _, _ in Formatter().parse(form) if name}


def load_catalogue(language, package):
    path = COGS_DIRECTORY / "locale" / language / f"{package}.po"
    if not path.exists():
        return {}
    with path.open("rb") as file:
        return {message.id: message.string for message in read_po(file) if message.id}


@pytest.mark.parametrize("package", COG_PACKAGES)
@pytest.mark.parametrize("language", LANGUAGES.keys() - {SOURCE_LANGUAGE})
def test_catalogue_matches_the_extracted_messages(language, package):
    translations = load_catalogue(language, package)
    assert [text for text in extract_message_ids(package) if not translations.get(text)] == []
    assert translations.keys() - set(extract_message_ids(package)) == set()
    for text, translation in translations.items():
        assert extract_placeholders(translation) == extract_placeholders(text), text


@pytest.mark.parametrize("language", LANGUAGES.keys() - {SOURCE_LANGUAGE})
def test_message_shared_by_packages_has_one_translation(language):
    seen = {}
    for package in COG_PACKAGES:
        for text, translation in load_catalogue(language, package).items():
            assert seen.setdefault(text, translation) == translation


@pytest.mark.parametrize(
    ("language", "expected"), [("en", "−3.2 +0.0 51%"), ("de", "−3,2 +0,0 51\N{NO-BREAK SPACE}%")]
)
def test_numbers_are_formatted_for_the_language(language, expected):
    with use_language(language):
        assert (
            f"{format_decimal(-3.21)} {format_decimal(-0.01, signed=True)} {format_percent(0.508)}"
            == expected
        )


@given(st.floats(-1e6, 1e6), st.integers(0, 3), st.sampled_from(["", "+"]))
def test_decimals_are_rounded_like_python_floats(value, digits, sign):
    expected = f"{value:{sign}z.{digits}f}".replace("-", "−")
    assert format_decimal(value, digits, signed=bool(sign)) == expected
