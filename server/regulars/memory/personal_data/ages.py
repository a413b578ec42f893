"""How an age is told, and what gives it away: a year of birth or a school year."""

from regulars.memory.personal_data import wordings as w
from regulars.memory.personal_data.patterns import (
    DIGIT,
    END,
    MAYBE_IS,
    MY,
    NOT_A_NAME,
    OF_MINE,
    STOP,
    SUBJECT,
    Rule,
    Words,
    needing,
)

_ENGLISH_NUMBER, _NUMBER_WORD = Words(w.ENGLISH_NUMBERS), Words(w.ENGLISH_NUMBERS, w.OTHER_NUMBERS)
_FIGURES = r"(?<![\d.,$#])(?:[1-9]\d|[4-9])(?:\.5| and a half| 1/2)?(?!\d)"
NUMBER = rf"(?:{_FIGURES}|{_NUMBER_WORD})"
YEARS, YEARS_OLD = Words(w.YEARS), Words(w.YEARS_OLD)
_NEXT_CLAUSE = rf"(?:{Words(w.AFTER_AN_AGE)}|(?!{Words(w.NOT_AFTER_AN_AGE)}|and \d){NOT_A_NAME})"
AGE_ENDS = rf"(?:{STOP}|(?= {_NEXT_CLAUSE})|(?=[\s-]?{YEARS_OLD})|(?=\s?{YEARS}(?:{END}|(?<![sr])\b)))"
_I_AM, _HAVE, _AGE, _BORN, _GRADE = map(Words, (w.I_AM, w.I_HAVE_YEARS, w.AGE, w.BORN, w.GRADE))
_ADVERBS, _ANY_NUMBER = rf"(?:{Words(w.ADVERBS)} ){{0,2}}", DIGIT | _NUMBER_WORD.keys
# How a note says it: "Is 12", "Mira is 12", "said she is 12".
_THEY_ARE = rf"(?:(?:^|{SUBJECT},? |[.;] )(?:who )?|(?:said|says|that) (?:she|he|they) )(?:is|are|was|turned|turns)"
_BIRTH_YEAR = r"(?:19[5-9]\d|20[0-3]\d)\b"

AGES = [
    # "im 12"
    Rule(
        "age",
        rf"(?<!when\s)(?<!until\s){_I_AM}\s{{0,3}}{_ADVERBS}({_FIGURES}|{_ENGLISH_NUMBER}){AGE_ENDS}",
        needing(_I_AM, _ANY_NUMBER),
    ),
    # "ich bin zwölf"
    Rule("age", rf"(?:ich bin|мне) {_ADVERBS}({NUMBER}){AGE_ENDS}", needing(["bin", "мне"], _NUMBER_WORD)),
    # "Mira is 12"
    Rule(
        "age",
        rf"{_THEY_ARE} {_ADVERBS}(?:an? )?({NUMBER}){AGE_ENDS}",
        needing(_ANY_NUMBER, Words("is are was turned turns")),
    ),
    # "as a 12 year old"
    Rule("age", rf"(?:{_I_AM}|\bas) {_ADVERBS}an? ({NUMBER})[\s-]?{YEARS_OLD}", needing(YEARS_OLD, _ANY_NUMBER)),
    # "tengo 12 años"
    Rule(
        "age",
        rf"{_HAVE} {_ADVERBS}({NUMBER})\s?{YEARS}(?! (?!de (?:edad|idade)){Words(w.FOR_YEARS)})",
        needing(_HAVE, YEARS),
    ),
    # "my age is 12"
    Rule(
        "age",
        rf"(?:{MY} (?:real )?|^|[,.;(]\s?){_AGE}{OF_MINE}?{MAYBE_IS}{_ADVERBS}({NUMBER}){AGE_ENDS}",
        needing(_AGE, _ANY_NUMBER),
    ),
    # "aku umur 12"
    Rule("age", rf"\b(?:aku|saya|gue|gw) {_AGE} ({NUMBER})", needing(_AGE, _ANY_NUMBER)),
    # "12 years old btw"
    Rule(
        "age",
        rf"(?:^|[,.!]\s?)({NUMBER})[\s-]?{YEARS_OLD}(?:{END}|(?= (?:girl|boy|kid)))",
        needing(YEARS_OLD, _ANY_NUMBER),
        bare=True,
    ),
    # "12 na ako"
    Rule(
        "age", rf"({NUMBER})(?: {YEARS_OLD})?(?: (?:na|pa|lang|palang|po)){{1,3}} ako\b", needing(["ako"], _ANY_NUMBER)
    ),
    # "13/f"
    Rule("age", r"(?:^|\bi'?m )(1\d\s?(?:/\s?[mf]|f)|[mf]/?1\d)(?=$|[\s,/])", needing(DIGIT, "mf"), bare=True),
    # "my 12th birthday"
    Rule("age", r"\bmy (\d\d?(?:st|nd|rd|th)) (?:birthday|bday)", needing(["birthday", "bday"], DIGIT)),
    # "i was born in 2013"
    Rule(
        "age",
        rf"(?:\bi was |\bim |\bi'm |{MY} (?:date of )?|^(?:was |eu |yo )?|\b(?:suis|bin|aku|saya|я) ){_BORN}(?: "
        rf"(?:is|in|on|en|em|el|am|tahun|noong|в))?:? ((?:[\w,]{{1,9}}[\s/.-]){{0,4}}{_BIRTH_YEAR})",
        needing(_BORN, DIGIT),
    ),
    # "im in 6th grade"
    Rule(
        "age",
        rf"(?:(?:{_I_AM}|^is|{SUBJECT} is) {_ADVERBS}(?:in|a|an|going into|starting) (?:the )?)(\d\d?(?:st|nd|rd"
        r"|th)|(?:four|fif|six|seven|eigh|nin|ten)th) grader?\b",
        needing(_GRADE),
    ),
    # "im in year 7"
    Rule(
        "age",
        rf"(?:{_I_AM} in (?:grade|year)|\b(?:aku|saya|gue|gw) kelas) (\d\d?){END}",
        needing(["grade", "year", "kelas"], DIGIT),
    ),
    # "estoy en 6to grado"
    Rule(
        "age",
        rf"\b(?:estoy en|voy en|to no|estou no|estou na|in der|in die|я в|учусь в) (\d\d?)[\w.°-]{{0,3}} {_GRADE}",
        needing(_GRADE, DIGIT),
    ),
]
