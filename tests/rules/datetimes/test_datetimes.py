"""Test durations, dates, time zones and deadlines against calendar-derived timestamps."""

import random
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from bot.rules.datetimes import date_parser, durations, time_zones
from bot.rules.errors import CommandError
from bot.rules.scheduling.deadline_policy import DeadlinePolicy

LONDON = ZoneInfo("Europe/London")
HOUR = 3600


def parse_timestamp(text, time_zone=UTC):
    return datetime.fromisoformat(text).replace(tzinfo=time_zone).timestamp()


MONDAY = parse_timestamp("2027-01-04 09:00")


@pytest.mark.parametrize(
    ("input_text", "expected_value"),
    [
        ("24h", "24h"),
        (" 1 Day ", "24h"),
        ("1d12h", "36h"),
        ("1,5 hours", "1h30m"),
        ("an hour and 30 mins", "1h30m"),
        ("a week.", "7d"),
        ("２ｄ", "48h"),
        ("half a day", "12h"),
        ("OFF", "off"),
    ],
)
def test_parse_time_limit_accepts_input_variants(input_text, expected_value):
    assert durations.parse_time_limit(input_text) == expected_value


def test_formatted_duration_round_trips():
    for minutes in random.Random(1).sample(range(1, 43200), 300):
        assert durations.parse_duration(durations.format_duration(minutes * 60)) == minutes * 60


@pytest.mark.parametrize(
    ("input_text", "expected_time"),
    [
        ("friday", "2027-01-08"),
        ("until Fri.", "2027-01-08"),
        ("monday", "2027-01-11"),
        ("next monday", "2027-01-11"),
        ("tomorrow", "2027-01-05"),
        ("for 3 days", "2027-01-07 09:00"),
        ("two weeks", "2027-01-18 09:00"),
        ("2027-03-04", "2027-03-04"),
        ("2027–03–04", "2027-03-04"),
        ("2027/3/4", "2027-03-04"),
        ("4 March", "2027-03-04"),
        ("the 4th of march", "2027-03-04"),
        ("March 4, 2027", "2027-03-04"),
        ("Thursday 4 Mar", "2027-03-04"),
        ("thursday 3/4", "2027-03-04"),
        ("25/12", "2027-12-25"),
        ("12/25/27", "2027-12-25"),
        ("5.5.", "2027-05-05"),
        ("2 Jan", "2028-01-02"),
        ("2028-03-04", "2028-03-04"),
        ("a couple of days", "2027-01-06 09:00"),
        ("the day after tomorrow", "2027-01-06"),
        ("back on Weds", "2027-01-06"),
        ("the 15th", "2027-01-15"),
        ("the 2nd", "2027-02-02"),
        ("Friday at 6pm", "2027-01-08 18:00"),
        ("4 March, 9:30 a.m.", "2027-03-04 09:30"),
        ("2027-03-04 17:45", "2027-03-04 17:45"),
        ("tomorrow evening", "2027-01-05 18:00"),
        ("tonight", "2027-01-04 20:00"),
    ],
)
def test_parse_return_time_accepts_input_variants(input_text, expected_time):
    assert date_parser.parse_return_time(input_text, MONDAY, UTC) == parse_timestamp(expected_time)


def test_day_starts_in_the_users_time_zone():
    tokyo = ZoneInfo("Asia/Tokyo")
    assert date_parser.parse_return_time("friday", MONDAY, tokyo) == parse_timestamp(
        "2027-01-07 15:00"
    )


@pytest.mark.parametrize(
    ("input_text", "expected_days"),
    [
        ("3/4", ["2027-03-04", "2027-04-03"]),
        ("next friday", ["2027-01-08", "2027-01-15"]),
        ("the weekend", ["2027-01-09", "2027-01-11"]),
    ],
)
def test_ambiguous_date_error_lists_each_candidate(input_text, expected_days):
    with pytest.raises(date_parser.AmbiguousDateError) as error_info:
        date_parser.parse_return_time(input_text, MONDAY, UTC)
    assert [str(day) for day in error_info.value.days] == expected_days


@pytest.mark.parametrize(
    "input_text",
    [
        "",
        "soon",
        "3",
        "-3 days",
        "0 days",
        "today",
        "31 feb",
        "the 32nd",
        "friday 25:00",
        "8am",
        "2026-03-04",
        "9999-12-31",
        "0001-1-1",
    ],
)
def test_invalid_date_is_rejected_with_examples(input_text):
    with pytest.raises(CommandError, match="4 March"):
        date_parser.parse_return_time(input_text, MONDAY, LONDON)


def test_random_input_parses_within_two_years_or_is_rejected():
    rng = random.Random(2)
    words = [
        "next",
        "fri",
        "march",
        "4",
        "31",
        "2027",
        "0",
        "9999",
        "/",
        "-",
        "days",
        "٣",
        "²",
        "a",
        "4th",
        "6pm",
        "24:00",
        "night",
    ]
    for _ in range(3000):
        input_text = " ".join(rng.choices(words, k=rng.randint(1, 4)))
        try:
            return_time = date_parser.parse_return_time(input_text, MONDAY, LONDON)
        except CommandError:
            continue
        assert 0 < return_time - MONDAY <= 2 * 366 * 24 * HOUR


@pytest.mark.parametrize(
    ("input_text", "expected_value"),
    [
        ("europe/LONDON", "Europe/London"),
        ("New York", "America/New_York"),
        ("São Paulo", "America/Sao_Paulo"),
        ("EST", "America/New_York"),
        ("Pacific time", "America/Los_Angeles"),
        ("uk", "Europe/London"),
        ("gmt", "UTC"),
        ("UTC+2", "UTC+02:00"),
        ("gmt −3:30", "UTC-03:30"),
    ],
)
def test_parse_time_zone_accepts_input_variants(input_text, expected_value):
    assert time_zones.parse_time_zone(input_text) == expected_value


def test_utc_offset_uses_the_iso_sign_convention():
    assert time_zones.load_time_zone("UTC-03:30").utcoffset(None) == -timedelta(hours=3, minutes=30)


@pytest.mark.parametrize("input_text", ["IST", "../../etc/passwd", "UTC+99", "Europe"])
def test_ambiguous_or_invalid_time_zone_is_rejected(input_text):
    with pytest.raises(CommandError, match="large city"):
        time_zones.parse_time_zone(input_text)


@pytest.mark.parametrize("input_text", ["22-8", "22:00 – 08:00", "10pm to 8 AM", "2200-0800"])
def test_parse_quiet_hours_accepts_input_variants(input_text):
    assert time_zones.parse_quiet_hours(input_text) == (22 * 60, 8 * 60)


@pytest.mark.parametrize("input_text", ["8-8", "10-7", "25-3", "night"])
def test_invalid_quiet_hours_are_rejected(input_text):
    with pytest.raises(CommandError, match="22:00-08:00"):
        time_zones.parse_quiet_hours(input_text)


@pytest.mark.parametrize(
    ("local_time", "expected_time"),
    [
        ("2027-03-27 21:59", "2027-03-27 21:59"),
        ("2027-03-27 22:00", "2027-03-28 08:00"),
        ("2027-03-28 03:00", "2027-03-28 08:00"),
        ("2027-03-28 08:00", "2027-03-28 08:00"),
    ],
)
def test_quiet_hours_end_in_local_time(local_time, expected_time):
    quiet_hours = (22 * 60, 8 * 60)
    assert time_zones.postpone_past_quiet_hours(
        parse_timestamp(local_time, LONDON), quiet_hours, LONDON
    ) == parse_timestamp(expected_time, LONDON)


def test_duration_across_a_dst_transition_is_elapsed_time():
    start = parse_timestamp("2027-03-27 18:00", LONDON)
    assert DeadlinePolicy(24 * HOUR, "").add_duration(start, 24 * HOUR) == parse_timestamp(
        "2027-03-28 19:00", LONDON
    )


def test_with_weekends_off_a_limit_counts_only_weekday_hours():
    rng, policy = random.Random(3), DeadlinePolicy(0, "Europe/London")
    for _ in range(100):
        start = parse_timestamp("2027-03-15") + rng.randrange(400) * HOUR  # DST starts on 28 March.
        remaining_hours = hours = rng.randint(1, 200)
        expected_deadline = start
        while remaining_hours:
            remaining_hours -= datetime.fromtimestamp(expected_deadline, LONDON).weekday() < 5
            expected_deadline += HOUR
        assert policy.add_duration(start, hours * HOUR) == expected_deadline
