"""The span of time that a question names, such as "on 3 May" or "last week". Days are UTC days."""

import re
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from regulars.memory.text import fold

HOUR, DAY = 3600.0, 86_400.0

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_UNITS = {"minute": 60.0, "min": 60.0, "hour": HOUR, "day": DAY, "week": 7 * DAY, "month": 30 * DAY, "year": 365 * DAY}
_COUNTS = {"a": 1, "an": 1, "one": 1, "two": 2, "couple": 2, "three": 3, "few": 3, "four": 4, "five": 5, "six": 6}

_MONTH = (
    "(?P<month>january|february|march|april|may|june|july|august|september|october|november|december"
    "|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)"
)
_DAY, _YEAR = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?P<year>(?:19|20)\d\d)"
_NAMED = [
    re.compile(rf"\b{pattern}\b")
    for pattern in (
        rf"{_YEAR}-(?P<month>\d\d)-(?P<day>\d\d)",
        rf"{_DAY} (?:of )?{_MONTH}(?:,? ?{_YEAR})?",
        rf"{_MONTH} (?:the )?{_DAY}(?:(?:, ?| ){_YEAR})?",
        rf"{_MONTH},? (?:of )?{_YEAR}",
        rf"(?:in|during|last|of|since|early|late|mid) {_MONTH}",  # Alone, "may" and "march" are verbs.
        rf"(?:in|during|of) {_YEAR}",
    )
]
_AGO = re.compile(rf"\b(\d{{1,3}}|{'|'.join(_COUNTS)}) (?:of )?({'|'.join(_UNITS)})s? ago\b")
_WEEKDAY = re.compile(rf"\b(?:on|last) ({'|'.join(_WEEKDAYS)})\b")
# From how many days back to how many. The player's time zone is unknown, so these are wide.
_RELATIVE = [
    (re.compile(rf"\b(?:{spaced})\b|{unspaced}"), oldest, newest)
    for spaced, unspaced, oldest, newest in (
        ("day before yesterday|anteayer|anteontem|vorgestern|позавчера", "前天|一昨日", 3, 1),
        ("yesterday|last night|ayer|ontem|gestern|kemarin|kahapon|вчера", "昨天|昨日|어제|เมื่อวาน", 2, 0.25),
        ("today|this morning|hoy|hoje|heute|aujourd'hui|hari ini|сегодня", "今天|今日|오늘|วันนี้", 0.75, 0),
        (
            "last week(?:end)?|semana pas+ada|semaine derniere|letzte woche|minggu lalu|прошлои неделе",
            "上周|上週|上个星期|先週|지난 ?주|อาทิตย์ที่แล้ว|สัปดาห์ที่แล้ว",
            14,
            2,
        ),
        ("this week|the other day|esta semana|cette semaine|diese woche", "这周|今週|이번 ?주", 7, 0),
        ("last month|mes pas+ado|mois dernier|letzten monat|прошлом месяце", "上个月|先月|지난 ?달", 61, 14),
        ("last year|ano pas+ado|annee derniere|letztes jahr|прошлом году", "去年|작년", 730, 120),
    )
]


class Period(NamedTuple):
    start: float
    end: float

    def closeness(self, first: float, last: float) -> float:
        """Of a span of time. People tell of a thing in the days after it, and a player's day is not the UTC day."""
        if first < self.end and last >= self.start:
            return 1
        return 0.5 if first < self.end + 7 * DAY and last >= self.start - DAY else 0


def split_period(text: str, now: float) -> tuple[Period | None, str]:
    """The period that the text names, if any, and the rest of the text, folded."""
    text = fold(text)
    for pattern in _NAMED:
        if (found := pattern.search(text)) and (period := _named(found.groupdict(), now)):
            return period, text.replace(found[0], " ")
    return _relative(text, now), text  # The words stay: the line sought may say "yesterday" too.


def _relative(text: str, now: float) -> Period | None:
    if found := _AGO.search(text):
        count, unit = _COUNTS.get(found[1]) or int(found[1]), _UNITS[found[2]]
        slack = unit * max(0.75, count / 4)
        return Period(now - count * unit - slack, now - count * unit + slack)
    if found := _WEEKDAY.search(text):
        today = now // DAY
        back = (today + 3 - _WEEKDAYS.index(found[1])) % 7 or 7  # Day zero was a Thursday.
        return Period((today - back) * DAY, (today - back + 1) * DAY)
    for pattern, oldest, newest in _RELATIVE:
        if pattern.search(text):
            return Period(now - oldest * DAY, now - newest * DAY)
    return None


def _named(parts: dict[str, str | None], now: float) -> Period | None:
    """With no year, the latest such date that has begun."""
    try:
        if year := parts.get("year"):
            return _in_year(int(year), parts)
        this_year = datetime.fromtimestamp(now, UTC).year
        period = _in_year(this_year, parts)
        return period if period.start <= now else _in_year(this_year - 1, parts)
    except (ValueError, OverflowError, OSError):  # No such date.
        return None


def _in_year(year: int, parts: dict[str, str | None]) -> Period:
    month, day = parts.get("month"), parts.get("day")
    number = 1 if not month else int(month) if month.isdigit() else _MONTHS.index(month[:3]) + 1
    start = datetime(year, number, int(day or 1), tzinfo=UTC)
    end = start + timedelta(days=1) if day else (start + timedelta(days=31 if month else 366)).replace(day=1)
    return Period(start.timestamp(), end.timestamp())
