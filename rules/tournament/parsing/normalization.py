"""The spelling in which typed text is matched."""

import unicodedata

_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})


def normalize_text(text: str) -> str:
    """Return `text` in lower case, with umlauts transliterated and whitespace collapsed."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().translate(_UMLAUTS).split())
