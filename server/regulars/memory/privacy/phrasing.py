"""Whom a line's words are about. Players choose their own names, so "Fish" may or may not mean a person."""

import re

from regulars.memory.text import fold, speaks_of_self, words

_NEARBY = 60  # Characters on each side.


def _ending_in(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{words})[ ,]+$", re.I)


_PEOPLE = "friend|bestie|enemy|rival|brother|sister|cousin|mom|dad|teammate|partner|crush"
_ARTICLE = re.compile(r"\b(?:the|an?|my|your|ur|our|their|its|some|any|no|el|la|un|una|o|um|uma|meu|minha) +$", re.I)
# Without "o" and "a", which Portuguese puts before names.
_NEVER_BEFORE_A_NAME = re.compile(r"\b(?:the|my|your|our|their|mi|el|un|una|um|uma|meu|minha|mon|mein) +$", re.I)
_THING_CALLED = re.compile(
    rf"\b(?:my|our|her|his|its|their|an?) (?!(?:\w+ )?(?:{_PEOPLE}|guy|girl|kid|player|person)\b)(?:[\w']+ ){{0,3}}"
    r"(?:called|named|name is|name's) +$",
    re.I,
)
_PET = re.compile(r"\b(?:my|our|your|ur|her|his|their) (?:\w+ )?(?:pet|dog|puppy|cat|kitten|horse|bunny) +$", re.I)
_FAVOURITE = re.compile(rf"\bfav(?:e|ou?rite)? (?!(?:{_PEOPLE}|player|person)\b)(?:\w+ ){{1,2}}(?:is|are|was) +$", re.I)
_AT_A_PLACE = _ending_in(
    r"(?:lives?|lived|living|born|grew up) in|(?:am|i'?m|comes?|came) from|moved? (?:to|from)|(?:been|trip) to"
)
# After these, a capital is no sign of a person: "I love Fish", "on Monday", "40 Gold".
_TAKES_A_THING = _ending_in(
    r"(?:love|like|hate|need|want|play|collect)(?:s|e?d|ing)?|buy|bought|sell|sold|eat|ate|have|has|got|caught"
    r"|drink|drank|equip(?:ped)?|(?:enter|craft|open|unlock|cook)(?:ed)?|used?|on|in|at|(?:go|going|went) to|\d+"
)
_NOT_ANYONES_NAME = frozenset(
    words("he she it we you they who that this everyone everybody someone somebody nobody mom mum dad")
)
_GREETING = _ending_in(r"hi+|hey+|hello|hiya|yo|sup|bye+|goodbye|cya|welcome|thanks|thank you|thx|ty|sorry|gg|oi|hola")
_DONE_TO_A_PERSON = _ending_in(r"tell|told|ask|asked|met|meet|owes?|owed|thanked|friends with|traded with|trade with")
_PAUSE = re.compile(r"\s*(?:[,.!?:;)\"”]|$)")
_DONE_BY_A_PERSON = re.compile(
    r" +(?:says|said|told|tells|asked|owes|owed|gave|stole|promised|scammed|thinks|knows|wants|likes|hates"
    rf"|(?:is|was) (?:my|our|ur|your) (?:\w+ )?(?:{_PEOPLE}))\b",
    re.I,
)
_AFTER_A_CALL = re.compile(r", +(?:i|im|we|you|u|can|do|did|are|come|look|wait|what|where|why|how)\b", re.I)
_POSSESSIVE = re.compile(r"['’]s +\w")
_SENTENCE_START = re.compile(r"(?:^|[.!?:\"“])\s*$")
_TITLE_BEFORE, _TITLE_AFTER = re.compile(r"[\w,] +[A-Z][a-z]+ +$"), re.compile(r"(?:['’]s)? +[A-Z][a-z]")
_SECOND_PERSON = re.compile(
    r"\b(?:you(?:re?|rs|rself)?|u|ur|ya|yall|t[ue]s?|ti|ton|ta|toi|vous|votre|vc|voce|teu|seu|[st]ua|tuo"
    r"|du|di(?:r|ch)|dein\w*|kamu|ты|теб[ея]|тво\w+|вы|ваш\w*|너\w*)\b|[你您君]|あなた|คุณ|เธอ"
)


def is_only_about_its_speaker(text: str) -> bool:
    """As "my boat is called Marigold" is, and "I like your boat" is not."""
    return speaks_of_self(words(text)) and not _SECOND_PERSON.search(fold(text))


def names_a_thing(text: str, begin: int) -> bool:
    """As in "my katana", "my cat is called Mochi" and "I live in Thornby", whoever else goes by that name."""
    before = text[max(begin - _NEARBY, 0) : begin]
    return any(each.search(before) for each in (_NEVER_BEFORE_A_NAME, _THING_CALLED, _PET, _FAVOURITE, _AT_A_PLACE))


def plainly_names_a_person(text: str, begin: int, end: int, *, function_word: bool) -> bool:
    """For a name that is also an ordinary word. A function word ("the", "Will") must be capitalised as well."""
    before, word, after = text[max(begin - _NEARBY, 0) : begin], text[begin:end], text[end : end + _NEARBY]
    capitalised = len(word) > 1 and word[0].isupper() and not word.isupper()
    if before.endswith("@"):
        return True
    if _ARTICLE.search(before) or names_a_thing(text, begin) or (function_word and not capitalised):
        return False
    if word.lower() in _NOT_ANYONES_NAME:
        return False
    if _DONE_BY_A_PERSON.match(after) or (_GREETING.search(before) and _PAUSE.match(after)):
        return True
    if capitalised and (_TITLE_BEFORE.search(before) or _TITLE_AFTER.match(after)):
        return False  # Part of a longer name, such as "Dragon Peak".
    if _DONE_TO_A_PERSON.search(before) or (_POSSESSIVE.match(after) and not function_word):
        return True
    if _SENTENCE_START.search(before):
        return capitalised and not function_word and bool(_AFTER_A_CALL.match(after))
    if _TAKES_A_THING.search(before):
        return False
    return capitalised and (not function_word or bool(_PAUSE.match(after)))
