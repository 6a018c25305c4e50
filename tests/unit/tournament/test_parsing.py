from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.tournament.errors import ErrorReason, TournamentError
from rules.tournament.parsing.start import parse_start
from tests.unit.tournament.driver import DAY, NOW, ZONE, expect_rejection, to_timestamp

DAY_TEXTS = {
    "2027-01-08": ["", " ", "heute", "Today", "Freitag", "fri", "Fr.", "this Friday", "8.1."],
    "2027-01-09": ["morgen", "tomorrow", "Samstag", "Sonnabend", "SAT", "in 1 day"],
    "2027-01-10": ["übermorgen", "Uebermorgen", "u\u0308bermorgen", "So", "sonntags", "in 2 Tagen"],
    "2027-01-11": ["Mo", "am Montag", "on monday", "nächsten Montag", "am kommenden Montag"],
    "2027-01-12": ["Di", "tue", "Tues", "Dienstag"],
    "2027-01-13": ["Mi", "wed", "Weds"],
    "2027-01-14": ["Do", "thu", "Thurs."],
    "2027-01-15": [
        *("15.1.", "15.1", "15.01.", "15.1.27", "15.01.2027", "15. 1. 2027", "2027-01-15"),
        *("1/15", "15/1", "1/15/2027", "15-01-2027", "2027/1/15", "15. Januar", "15 jan 2027"),
        *("Jan 15", "January 15th, 2027", "the 15th of January", "next Friday", "am 15.1."),
        *("Fr, 15.1.", "Fr. 15.01.2027", "Freitag, den 15. Januar", "Friday, Jan 15"),
    ],
    "2027-02-02": ["2/2", "2.2.", "Feb 2nd"],
    "2027-03-09": ["9. März", "9. Maerz", "9 Mrz.", "Mar 9", "in 60 days"],
}
TIME_TEXTS = {
    "15 20:00": [
        *("20", "20:00", "20.00", "20 Uhr", "20Uhr", "20:00 Uhr", "um 20 Uhr", "20h", "2000"),
        *("8pm", "8 PM", "8 p.m.", "at 8:00pm", "8 Uhr abends", "20:00:00", " 20\u00a0Uhr "),
    ],
    "15 20:30": ["20.30", "20,30", "20h30", "20 Uhr 30", "2030", "20 30", "8:30 pm", "20:30 pm"],
    "15 08:00": ["08", "8:00", "8 Uhr", "8am", "8 Uhr morgens"],
    "15 12:00": ["12", "12pm", "noon", "mittags"],
    "15 00:00": ["0", "0:00", "12am"],
    "16 00:00": ["24", "24:00", "Mitternacht", "midnight"],
}


def list_cases(texts_by_expected):
    return [(text, expected) for expected, texts in texts_by_expected.items() for text in texts]


@pytest.mark.parametrize(("text", "expected"), list_cases(DAY_TEXTS))
def test_day_is_parsed(text, expected):
    assert parse_start(text, "20", NOW, ZONE) == to_timestamp(f"{expected} 20:00")


@pytest.mark.parametrize(("text", "expected"), list_cases(TIME_TEXTS))
def test_time_is_parsed(text, expected):
    assert parse_start("15.1.", text, NOW, ZONE) == to_timestamp(f"2027-01-{expected}")


PHRASES = {
    "08 20:00": [
        *("heute Abend", "Heute abend um 8", "heute 20 Uhr", "heute, 20:00", "heute 8 Uhr abends"),
        *("tonight", "tonight at 8", "this evening", "Freitagabend", "Friday night"),
    ],
    "09 19:30": ["morgen Abend 7:30", "tomorrow at 7:30 in the evening", "Sonnabend ab 19.30"],
    "09 09:00": ["morgen früh um 9", "tomorrow morning at 9"],
    "13 15:00": ["Mittwochnachmittag um 3", "am Mittwoch um 15 Uhr"],
    "15 12:00": ["15.1. mittags", "Freitag, 15. Januar 2027, 12:00", "Jan 15, 2027 at noon"],
}


@pytest.mark.parametrize(("text", "expected"), list_cases(PHRASES))
def test_either_option_takes_a_day_with_a_time(text, expected):
    assert parse_start(text, "", NOW, ZONE) == to_timestamp(f"2027-01-{expected}")
    assert parse_start("", text, NOW, ZONE) == to_timestamp(f"2027-01-{expected}")


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (("heute Abend", "7"), "19:00"),
        (("heute Abend", "19:30"), "19:30"),
        (("tonight", "9pm"), "21:00"),
        (("heute 19:00", "19:00"), "19:00"),
        (("Freitag", "heute Abend"), "20:00"),
        (("heute", "abends"), "20:00"),
    ],
)
def test_the_options_complement_each_other(texts, expected):
    assert parse_start(*texts, NOW, ZONE) == to_timestamp(f"2027-01-08 {expected}")


def test_blank_options_mean_no_schedule():
    assert parse_start("", " ", NOW, ZONE) is None


@pytest.mark.parametrize(
    ("now", "day_text", "expected"),
    [
        ("2027-01-08 20:00", "Freitag", "2027-01-15 20:00"),
        ("2027-01-09 00:30", "heute", "2027-01-09 20:00"),  # still 8 January in UTC
        ("2026-12-20 12:00", "15.1.", "2027-01-15 20:00"),
        ("2028-02-01 12:00", "29.2.", "2028-02-29 20:00"),
    ],
)
def test_day_is_relative_to_the_local_time(now, day_text, expected):
    assert parse_start(day_text, "20", to_timestamp(now), ZONE) == to_timestamp(expected)


@pytest.mark.parametrize(
    ("texts", "reason"),
    list_cases(
        {
            ErrorReason.MISSING_TIME: [("Freitag", ""), ("morgen Nachmittag", "")],
            ErrorReason.UNREADABLE_DAY: [
                ("bald", ""),
                ("15", "20"),
                ("Fr oder Sa", "20"),
                ("Fr 15", ""),
            ],
            ErrorReason.UNREADABLE_TIME: [
                *(
                    ("", text)
                    for text in ("25", "20:60", "24:01", "20am", "0pm", "20:5", "halb acht")
                ),
                *(("morgen", "heute Abend"), ("heute 19:00", "20:00"), ("heute Abend", "8am")),
            ],
            ErrorReason.NONEXISTENT_DATE: [("31.2.", "20"), ("1.13.", "20"), ("29.2.27", "20")],
            ErrorReason.WEEKDAY_MISMATCH: [("Sa 15.1.", "20")],
            ErrorReason.AMBIGUOUS_DATE: [("2/3", "20"), ("02/03/2027", "20")],
            ErrorReason.AMBIGUOUS_WEEKDAY: [("next Sunday", "20")],
            ErrorReason.AMBIGUOUS_HOUR: [
                ("morgen", "8"),
                ("morgen", "12 Uhr abends"),
                ("Friday night", "1"),
            ],
            ErrorReason.START_IN_PAST: [
                (text, "11:00") for text in ("", "heute", "gestern", "7.1.", "30.12.", "0001-01-01")
            ],
            ErrorReason.START_TOO_FAR_AHEAD: [("10.3.", "0:00"), ("9999-12-31", "24")],
        }
    ),
)
def test_invalid_input_is_rejected_with_its_cause(texts, reason):
    with expect_rejection(reason):
        parse_start(*texts, NOW, ZONE)


@pytest.mark.parametrize(
    ("day", "reason"),
    [
        ("2027-03-28", ErrorReason.SKIPPED_LOCAL_TIME),
        ("2027-10-31", ErrorReason.REPEATED_LOCAL_TIME),
    ],
)
def test_time_within_a_change_of_utc_offset_is_rejected(day, reason):
    with expect_rejection(reason):
        parse_start(day, "2:30", to_timestamp(day) - DAY, ZONE)


@given(
    st.text("frmoäß٣²İ(*\n1. ", max_size=8) | st.text("0123456789./- ", max_size=10),
    st.just("20") | st.text("0123456789:. apmh", max_size=7),
)
def test_any_text_gives_a_start_in_range_or_a_rejection(day_text, time_text):
    with suppress(TournamentError):
        starts_at = parse_start(day_text, time_text, NOW, ZONE)
        assert starts_at is None or NOW < starts_at < NOW + 61 * DAY
