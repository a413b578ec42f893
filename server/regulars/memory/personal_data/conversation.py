"""Personal data that only the lines before give away: a bare answer to a question, and a datum said again."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import NamedTuple

from regulars.memory.participants import is_player
from regulars.memory.personal_data import wordings as w
from regulars.memory.personal_data.ages import AGE_ENDS, NUMBER
from regulars.memory.personal_data.contacts import ACCOUNT, ADD_ME, ON, PASSWORD, PLATFORM
from regulars.memory.personal_data.finding import LONGEST_CACHED, Author, Datum, find
from regulars.memory.personal_data.names import FULL_NAME, LAST_NAME, MORE_NAMES, SURNAME
from regulars.memory.personal_data.patterns import (
    END,
    FILLER,
    HANDLE,
    IS,
    MAKE_BELIEVE,
    MY,
    NAME,
    NOT_A_NAME,
    OF_MINE,
    PARTICLE,
    STOP,
    TOKEN,
    WORD,
    Kind,
    Rule,
    Words,
    keys_in,
    plain,
    span_of,
)
from regulars.memory.personal_data.places import (
    ADDRESS,
    ANY_STREET,
    ANY_TYPE,
    GERMAN_STREET,
    HOUSE,
    REST_OF_ADDRESS,
    SCHOOL,
    STREET_FIRST,
)

LOOK_BACK = 8  # The turns before a line that decide what is masked in it.
_WAITS = 5  # Turns for which a question waits for its answer, since others speak in between.
_TAIL = 100  # Characters at the end of a line in which a question or a lead-in is looked for.


class _Inquiry(NamedTuple):
    """How a kind of personal data is asked for or announced, and what then counts as the answer."""

    subject: Words
    question: str  # Anyone else may answer it.
    lead_in: str  # Its speaker goes on.
    answers: tuple[Rule, ...]
    may_come_late: bool  # Where any word could pass for the answer, it gets one line.


def _inquiry(kind: Kind, subject: Words, question: str, lead_in: str, *answers: str, late: bool = False) -> _Inquiry:
    unless = MAKE_BELIEVE if kind in ("name", "address", "school") else None
    return _Inquiry(subject, question, lead_in, tuple(Rule(kind, each, unless=unless) for each in answers), late)


_WHICH, _YOUR = Words(w.WHICH), Words("your ur yo you u tu seu sua teu ton ta dein deine твой твоя")
_MAIL, _PHONE = Words(w.MAIL), Words(w.PHONE)
_OPENS, _CLOSES = rf"^\W{{0,3}}(?:{FILLER}[\s,.:]{{1,4}}){{0,4}}", rf"(?:\W{{1,3}}{FILLER}){{0,2}}\W{{0,8}}$"
_HANGS = rf"(?:{IS})?\W{{0,4}}$"


def _asks_for(thing: object) -> str:
    return rf"(?:{_YOUR} (?:\w{{1,10}} )?{thing}|{thing}\s?(?:mu|kamu|mo)\b|^{thing}\s?\?)"


def _offers(thing: object) -> str:
    return rf"(?:{MY} (?:\w{{1,10}} )?{thing}|{thing}{OF_MINE})(?: {ACCOUNT})?{_HANGS}"


_ONE_TOKEN = (rf"({HANDLE})", rf"{_OPENS}({TOKEN}){_CLOSES}")
_A_HANDLE = (_ONE_TOKEN[0], rf"{_OPENS}(?=[^\s]{{5}})({TOKEN}){_CLOSES}")  # A shorter word is more often chatter.
_STREETS = (
    rf"{_OPENS}(?:on |in |en |na )?((?:{HOUSE},? )?(?:{NAME} {ANY_STREET}|{STREET_FIRST}\.? {NAME}"
    rf"|{GERMAN_STREET}){REST_OF_ADDRESS})",
    rf"{_OPENS}({HOUSE},? {NAME}{REST_OF_ADDRESS}){_CLOSES}",
)
_INQUIRIES = (
    _inquiry(
        "age",
        Words(w.ASKS_AGE, "几 幾 歳 才 살 大"),
        rf"(?:{Words(w.ASKS_AGE)}(?! (?:is|was|are (?:the|your|ur|they)|do you think (?:the|my)|of)\b)"
        r"|[几幾何][岁歲歳才]|多大|몇\s?살)",
        rf"(?:how old i am|{MY} age{_HANGS})",
        rf"(?:{_OPENS}|{FILLER} |\b(?:turned|turning|be) )({NUMBER}){AGE_ENDS}",
        late=True,
    ),
    _inquiry(
        "phone",
        _PHONE,
        rf"(?<!favorite\s)(?<!favourite\s)(?!{_YOUR} (?:fav|lucky)){_asks_for(_PHONE)}",
        rf"(?:{_offers(_PHONE)}|(?:call|text) me(?: at| on)?\W{{0,4}}$)",
        rf"{_OPENS}([+(]{{0,2}}\d(?:[\s.()-]{{0,3}}\d){{2,14}}){END}",
        late=True,
    ),
    _inquiry("email", _MAIL, _asks_for(_MAIL), _offers(_MAIL), *_ONE_TOKEN),
    _inquiry(
        "handle",
        PLATFORM,
        rf"(?:{_asks_for(PLATFORM)}|(?:have|got|tienes|tem|as|hast du|punya) (?:an? )?{PLATFORM}"
        rf"|{ACCOUNT} {ON} {PLATFORM})",
        rf"(?:{_offers(PLATFORM)}|{ADD_ME} (?:{ON} )?{PLATFORM}(?: \w{{1,6}}){{0,2}}\W{{0,4}}$)",
        *_A_HANDLE,
    ),
    _inquiry("password", PASSWORD, _asks_for(PASSWORD), _offers(PASSWORD), *_ONE_TOKEN),
    _inquiry(
        "name",
        Words(w.FULL_NAME),
        _asks_for(FULL_NAME),
        _offers(FULL_NAME),
        rf"{_OPENS}({WORD}{MORE_NAMES}{{1,4}}){END}",
    ),
    _inquiry(
        "name",
        LAST_NAME,
        _asks_for(LAST_NAME),
        _offers(LAST_NAME),
        rf"{_OPENS}({PARTICLE}{{0,2}}{WORD}{MORE_NAMES}?){_CLOSES}",
    ),
    _inquiry(
        "name",
        Words(w.ASKS_NAME),
        str(Words(w.ASKS_NAME)),
        _offers("name"),
        rf"{_OPENS}({WORD}(?: {WORD})? {SURNAME}){END}",
    ),
    _inquiry(
        "address",
        Words("irl real"),
        rf"{Words(w.ASKS_HOME)}(?: \w{{1,5}})? (?:irl|in real life)\b",
        r"\birl i live(?: at| on| in)?\W{0,4}$",
        rf"{_OPENS}(?:in |near )?({NAME}){_CLOSES}",
    ),
    _inquiry(
        "address",
        Words(w.ASKS_HOME, w.ADDRESS),
        rf"(?:{Words(w.ASKS_HOME)}|{_asks_for(ADDRESS)})",
        rf"(?:{_offers(ADDRESS)}|\bi live(?: at| on| in)?\W{{0,4}}$)",
        *_STREETS,
        late=True,
    ),
    _inquiry(
        "address",
        Words("street"),
        r"\b(?:what|which) street\b",
        _offers("street"),
        rf"{_OPENS}(?:on )?({NAME}){_CLOSES}",
    ),
    _inquiry(
        "school",
        SCHOOL,
        rf"(?:(?:{_WHICH}(?: \w{{1,6}}){{0,4}}|name of {_YOUR}) {SCHOOL}(?! of\b)(?: \w{{1,7}}){{0,5}}\W{{0,4}}$"
        rf"|{SCHOOL} (?:di\s?)?mana)",
        rf"(?:{MY} {SCHOOL}(?:'?s name)?(?: is)? (?:is|called)|i go to school at)\W{{0,4}}$",
        rf"{_OPENS}(?:i go to |na |no |en |au |di |sa |в )?(?:the )?({NAME}(?: \d{{1,4}}\b)?)"
        rf"(?:{STOP}|(?= (?:and|but|in|wbu|hbu|u|lol)\b))",
    ),
    _inquiry(
        "school",
        SCHOOL,
        rf"{_YOUR} {SCHOOL}",
        rf"{MY} {SCHOOL}",
        rf"{_OPENS}(?:it'?s (?:called )?)?({NAME}(?: {ANY_TYPE}){{1,2}}){_CLOSES}",
        late=True,
    ),
)
_AGE = _INQUIRIES[0]
_I_AM_ALONE = re.compile(r"(?:i'?m|i am|tengo|tenho|мне)\W{0,4}")
_INQUIRY_KEYS = frozenset().union(*(inquiry.subject.keys for inquiry in _INQUIRIES))
_AND_YOU = re.compile(rf"(?:^|\W){Words(w.AND_YOU)}\W{{0,4}}$")
_IDLE = re.compile(rf"(?:\W{{0,4}}(?:{FILLER}|wait|sec|hold on|why)){{0,4}}\W{{0,8}}")
_ASKS = re.compile(rf"{_WHICH}|how\b")
_WORDS = re.compile(r"[\w@#]+(?:[.'][\w@#]+)*")
_COMMON = NOT_A_NAME.phrases.union(*(each.keys for each in (ANY_STREET, STREET_FIRST, ANY_TYPE, SCHOOL)))
_COMMON |= Words(w.PARTICLES, w.FLATS, w.SCHOOL_TYPES_FIRST, w.MAIL_HOSTS, "dot com main north south east west").keys
_SPELT = dict(zip(map(str, range(4, 20)), w.ENGLISH_NUMBERS.split(), strict=True))
_SAME_NUMBER = _SPELT | {word: figures for figures, word in _SPELT.items()}
_AS_AGE = Rule("age", rf"(?<!level\s)(?<!lvl\s)(?<!lv\s)({NUMBER})(?:{AGE_ENDS}|(?= (?:is|years)\b))")


@cache
def _opener(pattern: str) -> Rule:
    return Rule("age", pattern)


class _Reading(NamedTuple):
    """What a line means for the lines after it."""

    asked: tuple[_Inquiry, ...]
    led_into: tuple[_Inquiry, ...]
    is_question: bool


def _read(ending: str) -> _Reading:
    ending = plain(ending)
    keys = keys_in(ending)
    inquiries = [] if _INQUIRY_KEYS.isdisjoint(keys) else [each for each in _INQUIRIES if each.subject.keys & keys]
    if _I_AM_ALONE.fullmatch(ending):
        return _Reading((), (_AGE,), False)
    return _Reading(
        tuple(each for each in inquiries if any(_opener(each.question).matches(ending))),
        tuple(each for each in inquiries if any(_opener(each.lead_in).matches(ending))),
        "?" in ending[-4:] or bool(_ASKS.match(ending)),
    )


_reading_of = lru_cache(maxsize=2048)(_read)


@dataclass(slots=True)
class _Open:
    inquiry: _Inquiry
    turn: int
    by: str
    is_lead_in: bool
    answered: set[str] = field(default_factory=set)

    def awaits(self, speaker: str) -> bool:
        return (speaker == self.by) == self.is_lead_in and speaker not in self.answered


class Screener:
    """Reads one group's lines in order."""

    def __init__(self) -> None:
        self._open: list[_Open] = []
        self._told: dict[str, tuple[int, Kind]] = {}  # The telling words of recent data, with their turn.
        self._last_told: tuple[int, Kind] | None = None

    def read(self, turn: int, speaker: str, text: str, *, is_action: bool = False) -> list[Datum]:
        author: Author = "game" if is_action else "player" if is_player(speaker) else "npc"
        data = list(find(text, author))
        if self._open:
            self._open = [each for each in self._open if turn - each.turn <= _WAITS]
            data += self._answers(turn, speaker, text) if author == "player" else ()
        if self._told:
            self._told = {word: told for word, told in self._told.items() if turn - told[0] <= LOOK_BACK}
        repeats = list(self._repeats(text)) if self._told and not is_action else []
        for datum in data:
            self._told |= dict.fromkeys(_telling_words(text, datum), (turn, datum.kind))
            self._last_told = turn, datum.kind
        if not is_action:
            self._follow(turn, speaker, text)
        return data + repeats

    def _answers(self, turn: int, speaker: str, text: str) -> Iterator[Datum]:
        start = plain(text[:LONGEST_CACHED])
        for each in self._open:
            if each.awaits(speaker) and not _IDLE.fullmatch(start):
                rules = each.inquiry.answers
                yield from (Datum(*span_of(match), rule.kind) for rule in rules for match in rule.matches(start))
                if not each.inquiry.may_come_late:
                    each.answered.add(speaker)

    def _repeats(self, text: str) -> Iterator[Datum]:
        plain_text = plain(text)
        for word in _WORDS.finditer(plain_text):
            _, kind = self._told.get(word[0].removesuffix("'s").lstrip("@"), (0, None))
            if kind not in (None, "age"):
                yield Datum(*word.span(), kind)
        if any(kind == "age" for _, kind in self._told.values()):
            ages = (match for match in _AS_AGE.matches(plain_text) if match[1] in self._told)
            yield from (Datum(*span_of(match), "age") for match in ages)

    def _follow(self, turn: int, speaker: str, text: str) -> None:
        asked, led_into, is_question = _reading_of(text[-_TAIL:])
        if self._last_told and turn - self._last_told[0] <= _WAITS and _AND_YOU.search(plain(text[-_TAIL:])):
            asked += tuple(each for each in _INQUIRIES if each.answers[0].kind == self._last_told[1])[:1]
        if is_question and self._open:  # "How many wolves?" takes the place of "How old are you?".
            self._open = [each for each in self._open if each.by != speaker or each.is_lead_in]
        if asked or led_into:
            self._open += [_Open(inquiry, turn, speaker, False) for inquiry in asked]
            self._open += [_Open(inquiry, turn, speaker, True) for inquiry in led_into]


def _telling_words(text: str, datum: Datum) -> list[str]:
    """The words by which a datum is known again. A first name is not one."""
    words = [word.lstrip("@") for word in _WORDS.findall(plain(text[datum.start : datum.end]))]
    if datum.kind == "age":
        return [*words[:1], *filter(None, map(_SAME_NUMBER.get, words[:1]))]
    if datum.kind == "name":
        words = words[1:] or words
    return [word for word in words if len(word) >= 3 and word not in _COMMON]
