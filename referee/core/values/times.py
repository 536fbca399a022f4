"""Moments as people write them: `20:00`, `fri 8pm`, `2027-01-05 20:00 Europe/Paris`, `2h`."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from referee.core.values.durations import CENTURY, read_duration, spell_duration
from referee.core.values.errors import Refusal
from referee.core.values.text import did_you_mean, quoted

_FURTHEST = 366 * 86400
_DAYS = "monday tuesday wednesday thursday friday saturday sunday".split()  # noqa: SIM905
_MONTHS = (  # noqa: SIM905
    "january february march april may june july august september october november december"
).split()
_MOMENT = re.compile(
    r"(?:on )?(?P<day>.*?)(?:^|,? |(?<=\d)t)(?:at )?"
    r"(?P<hour>\d{1,2})(?:[:.h](?P<minute>\d\d)(?::00)?)? ?(?P<half>[ap]\.?m\.?)?"
    r"(?: ?(?P<zone>(?:utc|gmt)?[+-]\d\d?(?::?\d\d)?|(?<=\d)z|(?<= )[a-z][a-z_/ -]*))?"
)
_DAY_LAST = re.compile(r"^(\d[\d:.h]* ?(?:[ap]\.?m\.?)?) (?:on )?([a-z]+day|tonight|tomorrow)\b")
_OFFSET = re.compile(r"(?:utc|gmt)?([+-])(\d\d?):?(\d\d)?")
_DATE_IN_WORDS = re.compile(
    r"(?:(?P<weekday>[a-z]{3,9}),? )?"
    r"(?:(?P<d>\d\d?)(?:st|nd|rd|th)? (?P<m>[a-z]+)|(?P<m2>[a-z]+) (?P<d2>\d\d?)(?:st|nd|rd|th)?)"
    r"(?:,? (?P<year>\d{4}))?"
)
_DATE_IN_FIGURES = re.compile(r"(\d\d?)[/.](\d\d?)(?:[/.](\d{4}))?")
_FORMS = "such as 20:00, friday 8pm, 2027-01-05 20:00 or 2h"


@cache
def _zones() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones() if "/" in name or name == "UTC"}


def read_zone(text: str) -> tzinfo:
    """Return the zone of a name or an offset. An abbreviation is refused, as many are shared."""
    name = "_".join(text.lower().split())
    if name in ("utc", "gmt", "z"):
        return UTC
    if (offset := _OFFSET.fullmatch(name)) and int(offset[2]) < 15 and int(offset[3] or 0) < 60:
        size = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return timezone(size if offset[1] == "+" else -size)
    if name not in _zones():
        cities = [full for short, full in _zones().items() if short.endswith(f"/{name}")]
        hint = f" Did you mean {cities[0]}?" if cities else did_you_mean(text, _zones().values())
        advice = hint or " Name one such as Europe/Paris, or UTC+2."
        raise Refusal(f"I do not know the time zone {quoted(text)}.{advice}")
    return ZoneInfo(_zones()[name])


def read_moment(text: str, now: float, zone: tzinfo) -> float:
    """Return a coming moment, or raise `Refusal`, which is a question if two could be meant."""
    typed = " ".join(text.lower().split())
    moment = None
    if not re.fullmatch(r"\d+h\d\d", typed):  # That is a time of day, as in France.
        with suppress(Refusal):
            moment = now + read_duration("start", typed.removeprefix("in "), CENTURY)
    moment = moment or _on_the_calendar(typed, now, zone)
    if moment <= now:
        raise Refusal(f"{spell_moment(moment, zone)} is in the past.")
    if moment > now + _FURTHEST:
        raise Refusal("A start can be at most a year away.")
    return moment


def _on_the_calendar(typed: str, now: float, zone: tzinfo) -> float:
    found = _MOMENT.fullmatch(_DAY_LAST.sub(r"\2 \1", typed.replace("noon", "12:00")))
    if not found:
        raise Refusal(f"start should be a time, {_FORMS}, not {quoted(typed)}.")
    own_names = {
        (datetime.fromtimestamp(now + d * 86400, zone).tzname() or "").lower() for d in (0, 182)
    }
    zone = read_zone(found["zone"]) if found["zone"] not in (None, *own_names) else zone
    today = datetime.fromtimestamp(now, zone)
    try:
        is_evening = found["day"] == "tonight" and 4 <= int(found["hour"]) < 12
        hour = _time_of_day(found["hour"], found["minute"], found["half"] or "p" * is_evening)
        days = _days_meant(found["day"].strip(", "), today.date())
    except ValueError:
        raise Refusal(f"start should be a time, {_FORMS}, not {quoted(typed)}.") from None
    moments = [datetime.combine(day, hour, zone) for day in days]
    moment = next((each for each in moments if each > today), moments[-1])
    early, late = sorted([moment, moment.replace(fold=1)], key=datetime.timestamp)
    if early.timestamp() != late.timestamp():
        one, other = (f"{each.astimezone(UTC):%Y-%m-%d %H:%M} UTC" for each in (early, late))
        raise Refusal(f"The clocks change at that hour. Do you mean {one} or {other}?")
    return moment.timestamp()


def _time_of_day(hour: str, minute: str | None, half: str | None) -> time:
    number, minutes = int(hour), int(minute or 0)
    if half:
        if not 1 <= number <= 12:
            raise ValueError(hour)
        return time(number % 12 + (12 if half[0] == "p" else 0), minutes)
    if (len(hour) == 1 or minute is None) and 1 <= number <= 12:
        morning, evening = (time(number % 12 + more, minutes) for more in (0, 12))
        raise Refusal(f"Do you mean start={morning:%H:%M} or start={evening:%H:%M}?")
    if minute is None:
        raise ValueError(hour)
    return time(number, minutes)


def _days_meant(text: str, today: date) -> list[date]:
    """Return the days that some words can be, in order. The first that is to come is meant."""
    if not text:
        return [today, today + timedelta(1)]
    if text in ("today", "tonight", "tomorrow", "yesterday"):
        return [today + timedelta({"tomorrow": 1, "yesterday": -1}.get(text, 0))]
    if text.isalpha():
        day = today + timedelta((_number_of(text, _DAYS) - today.weekday()) % 7)
        return [day, day + timedelta(7)]
    if found := _DATE_IN_FIGURES.fullmatch(text):
        first, second, year = int(found[1]), int(found[2]), found[3]
        if first != second and 1 <= min(first, second) <= max(first, second) <= 12:
            ways = (f"{d} {_MONTHS[m - 1].title()}" for d, m in ((first, second), (second, first)))
            raise Refusal(f"Do you mean {' or '.join(ways)}? Write the month as a word.")
        return _dates(year, min(first, second), max(first, second), today)
    if found := _DATE_IN_WORDS.fullmatch(text):
        month = _number_of(found["m"] or found["m2"], _MONTHS) + 1
        days = _dates(found["year"], month, int(found["d"] or found["d2"]), today)
        if found["weekday"] and _number_of(found["weekday"], _DAYS) != days[0].weekday():
            raise Refusal(f"{days[0].day} {days[0]:%B} is a {days[0]:%A}. Which day do you mean?")
        return days
    return [date.fromisoformat(text.replace("/", "-"))]


def _dates(year: str | None, month: int, day: int, today: date) -> list[date]:
    """Return a date as a list of one. With no year, it is the nearest, which may have passed."""
    years = [int(year)] if year else [today.year - 1, today.year, today.year + 1]
    dates = []
    for each in years:
        with suppress(ValueError):
            dates.append(date(each, month, day))
    lately = [each for each in dates if year or each > today - timedelta(30)]
    return [min(lately)]


def _number_of(word: str, names: list[str]) -> int:
    fitting = [at for at, name in enumerate(names) if len(word) > 2 and name.startswith(word)]
    if not fitting:
        raise ValueError(word)
    return fitting[0]


def spell_moment(moment: float, zone: tzinfo, now: float | None = None) -> str:
    """Return `Fri 1 Jan 20:00 CET`, and with `now` how far off that is."""
    local = datetime.fromtimestamp(moment, zone)
    name = local.tzname() or ""
    text = f"{local:%a} {local.day} {local:%b %H:%M} {name if name[:1].isalpha() else f'UTC{name}'}"
    return text if now is None else f"{text} (in {spell_duration(moment - now)})"
