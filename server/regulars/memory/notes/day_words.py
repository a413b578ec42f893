"""Words that name a day by its distance from today, such as "tomorrow" or "in 3 days". Notes and search share them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from regulars.memory.text import fold, lower

DAY = 86_400

# Days from today, the slack in days either way, and the spellings.
_TABLE = (
    (-2, 0, "day before yesterday|anteayer|anteontem|avant-hier|vorgestern|позавчера|前天|一昨日"),
    (-1, 0, "yesterday|yday|last night|ayer|anoche|ontem|gestern|kemarin|kahapon|вчера|昨天|昨日|어제|เมื่อวาน"),
    (0, 0, "today|tonight|this morning|hoy|hoje|heute|aujourd'hui|hari ini|сегодня|今天|今日|오늘|วันนี้"),
    (1, 0, "tomorrow|tomorow|tommorow|tommorrow|tmrw|tmr|tmw|2moro|2morrow|amanhã|amanha|demain|besok|завтра"),
    (1, 0, "mañana|明天|明日|내일|พรุ่งนี้"),
    (2, 0, "day after tomorrow|pasado mañana|depois de amanhã|après-demain|übermorgen|послезавтра|后天|明後日|모레"),
    (-3, 4, "the other day"),
    (0, 7, "this week|esta semana|essa semana|cette semaine|diese woche|minggu ini|这周|今週|이번주|이번 주"),
    (-7, 6, "last week|last weekend|semana pasada|semana passada|semaine dernière|letzte woche|minggu lalu"),
    (-7, 6, "прошлой неделе|上周|上週|上个星期|先週|지난주|지난 주|อาทิตย์ที่แล้ว|สัปดาห์ที่แล้ว"),
    (7, 6, "next week|próxima semana|semana que viene|semana que vem|semaine prochaine|nächste woche|minggu depan"),
    (7, 6, "следующей неделе|下周|下週|来週|다음주|다음 주"),
    (-30, 30, "last month|mes pasado|mês passado|mois dernier|letzten monat|bulan lalu|прошлом месяце|上个月|先月"),
    (-30, 30, "지난달|지난 달"),
    (
        30,
        30,
        "next month|próximo mes|mês que vem|mois prochain|nächsten monat|bulan depan|следующем месяце|下个月|来月",
    ),
    (-365, 365, "last year|año pasado|ano passado|année dernière|letztes jahr|tahun lalu|прошлом году|去年|작년"),
    (365, 365, "next year|próximo año|ano que vem|année prochaine|nächstes jahr|tahun depan|следующем году|明年|来年"),
)
_FIXED = {form: (days, slack) for days, slack, row in _TABLE for word in row.split("|") for form in (word, fold(word))}
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_UNITS = {"day": 1, "week": 7, "month": 30, "year": 365}
COUNTS = {"a": 1, "an": 1, "couple": 2, "few": 3} | {
    word: count
    for count, word in enumerate("one two three four five six seven eight nine ten".split(), 1)  # noqa: SIM905
}
_SPAN = rf"(?:a (?=couple|few))?(?P<count>\d{{1,3}}|{'|'.join(COUNTS)}) ?(?:of )?(?P<unit>{'|'.join(_UNITS)})s?"
_PATTERN = re.compile(
    rf"(?<![a-zа-я\d])(?:(?P<fixed>{'|'.join(sorted(_FIXED, key=len, reverse=True))})"
    rf"|(?P<within>in )?{_SPAN}(?(within)| (?P<way>ago|from now))"
    rf"|(?P<which>next|last|this|on|by|until|till?) (?P<weekday>{'|'.join(_WEEKDAYS)}|weekend)"
    rf"|(?<=\w )(?P<bare>{'|'.join(_WEEKDAYS)})(?=[\"”,.!]|$))(?![a-zа-я])"
)
# After these, a weekday at the end of a sentence is no date: "every friday", "my fav day is friday".
_OF_ANY_WEEK = re.compile(
    r"\b(?:every|each|any|an?|the|and|or|to|is|it'?s|love|like|hate|prefer|black|good|taco|fav\w*) $", re.IGNORECASE
)
_EITHER_TENSE = re.compile(r"\bgot\b", re.IGNORECASE)  # "i got a test friday", "i got a puppy friday"
_PAST_TENSE = re.compile(r"\b(?:was|were|went|had|did|saw|won|lost|met|made|\w+[^e\W]ed)\b", re.IGNORECASE)


class DayMention(NamedTuple):
    start: int
    end: int
    days: int  # From today. Negative is the past.
    slack: int  # How many days it may be off, either way.


def day_mentions(text: str, now: float, *, looking_back: bool = False) -> Iterator[DayMention]:
    """`now` is local time. "On friday" is the one to come, unless the text is in the past tense or `looking_back`."""
    for found in _PATTERN.finditer(lower(text)):
        if found["fixed"]:
            yield DayMention(*found.span(), *_FIXED[found["fixed"]])
        elif found["unit"]:
            count, unit = found["count"], _UNITS[found["unit"]]
            days = (int(count) if count.isdigit() else COUNTS[count]) * unit
            slack = max(unit - 1, count in ("couple", "few"))
            yield DayMention(*found.span(), -days if found["way"] == "ago" else days, slack)
        elif found["which"] or not _OF_ANY_WEEK.search(text[: found.start()][-12:]):
            which, name = found["which"] or "on", found["weekday"] or found["bare"]
            today = int(now // DAY) + 3  # 1970 began on a Thursday.
            ahead = (_WEEKDAYS.index(name if name in _WEEKDAYS else "saturday") - today) % 7
            if which == "on" and not looking_back and _EITHER_TENSE.search(text):
                continue
            past = which == "last" or (which == "on" and (looking_back or _PAST_TENSE.search(text)))
            days = ahead - 7 if past else ahead or (0 if which == "this" else 7)
            yield DayMention(*found.span(), days, int(name == "weekend"))
