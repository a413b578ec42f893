"""Pins words such as "yesterday" to the day on which they were said. Days are UTC days."""

import re

from regulars.memory.labels import day_of

_ENGLISH = {
    "the day before yesterday": -2,
    "yesterday": -1,
    "last night": -1,
    "today": 0,
    "tonight": 0,
    "this morning": 0,
    "tomorrow": 1,
    "the day after tomorrow": 2,
    "last week": -7,
    "next week": 7,
}
_OTHER = {
    **dict.fromkeys(["ayer", "ontem", "gestern", "kemarin", "kahapon", "вчера", "昨天", "昨日", "어제", "เมื่อวาน"], -1),
    **dict.fromkeys(["amanhã", "demain", "besok", "завтра", "明天", "明日", "내일", "พรุ่งนี้"], 1),
}
_COUNTS = {"a": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
_RELATIVE = re.compile(
    rf"\b(?P<english>{'|'.join(_ENGLISH)})\b(?P<owns>['’]s)?"
    rf"|\b(?P<count>\d\d?|{'|'.join(_COUNTS)}) (?P<unit>day|week)s? ago\b"
    rf"|(?<![a-zа-я])(?P<other>{'|'.join(_OTHER)})(?![a-zа-я])",
    re.IGNORECASE,
)


def dated(text: str, at: float, *, quoting: bool = False) -> str:
    """The text with dates for its relative days. A quotation keeps its words, and gains the date in brackets."""

    def pin(found: re.Match[str]) -> str:
        if text.startswith(" [", found.end()):
            return found[0]
        if found["count"]:
            count = int(found["count"]) if found["count"].isdigit() else _COUNTS.get(found["count"].lower(), 1)
            days = -count * (7 if found["unit"].lower() == "week" else 1)
        else:
            days = (_ENGLISH | _OTHER).get((found["english"] or found["other"]).lower(), 0)
        day, roughly = day_of(at + days * 86_400), "week" in found[0].lower()
        if quoting or found["other"] or found["owns"]:
            return f"{found[0]} [{'around ' if roughly else ''}{day}]"
        if text[: found.start()].lower().endswith((" by ", " until ", " since ", " from ", " for ")):
            return day
        return f"{'around' if roughly else 'on'} {day}"

    return _RELATIVE.sub(pin, text)
