"""The hands of Schocken: their ranking and their value in Deckel."""

from enum import IntEnum, auto
from functools import cache
from typing import NamedTuple

from rules.games.base import Faces
from rules.games.house_rules import PubRules

TOTAL_DECKEL = 13


class HandKind(IntEnum):
    """In ascending order of strength."""

    ZAHL = auto()
    HAUSNUMMER = auto()
    STRASSE = auto()
    GENERAL = auto()
    SCHOCK = auto()
    JULE = auto()
    SCHOCK_AUS = auto()


class Hand(NamedTuple):
    strength: tuple[int, int]
    """A sort key among the hands of one ruleset; higher is better."""
    kind: HandKind
    number: int
    """Orders hands of one kind: 4 for Schock 4, 104 for that Zahl, 665 for that Hausnummer."""
    deckel: int


def _build_hand(kind: HandKind, number: int, deckel: int) -> Hand:
    return Hand((kind, number), kind, number, deckel)


@cache
def evaluate_original_hand(faces: Faces) -> Hand:
    low, middle, high = sorted(faces)
    if high == 1:
        return _build_hand(HandKind.SCHOCK_AUS, 1, TOTAL_DECKEL)
    if middle == 1:
        return _build_hand(HandKind.SCHOCK, high, high)
    if low == high:
        return _build_hand(HandKind.GENERAL, high, 3)
    return _build_hand(HandKind.ZAHL, sum(100 if face == 1 else face for face in faces), 1)


@cache
def evaluate_pub_hand(faces: Faces, in_one_throw: bool, rules: PubRules) -> Hand:
    hand = evaluate_original_hand(faces)
    low, middle, high = sorted(faces)
    digits = 100 * high + 10 * middle + low
    if rules.general_beats_schock_2 and digits == 211:
        return hand._replace(strength=(HandKind.GENERAL, 0))
    if hand.kind in (HandKind.SCHOCK_AUS, HandKind.SCHOCK) or (
        hand.kind is HandKind.GENERAL and in_one_throw
    ):
        return hand
    if rules.jule and digits == 421:
        return _build_hand(HandKind.JULE, digits, 7)
    if in_one_throw and (low + 1, middle + 1) == (middle, high):
        return _build_hand(HandKind.STRASSE, low, 2)
    return _build_hand(HandKind.HAUSNUMMER, digits, 1)
