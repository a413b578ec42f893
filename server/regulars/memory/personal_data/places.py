"""How an address or a school is told. A town may be in the game, so it counts only if it is said to be real."""

from regulars.memory.personal_data import wordings as w
from regulars.memory.personal_data.patterns import (
    DIGIT,
    END,
    IS,
    MAKE_BELIEVE,
    MAYBE_IS,
    MY,
    NAME,
    OF_MINE,
    PART,
    START,
    WORD,
    Rule,
    Words,
    needing,
)

_HOME, ADDRESS, _POSTCODE = Words(w.I_LIVE), Words(w.ADDRESS), Words(w.POSTCODE)
_STREET, ANY_STREET, STREET_FIRST = Words(w.STREETS), Words(w.STREETS, w.MAYBE_STREETS), Words(w.STREETS_FIRST)
HOUSE = r"(?<![\w.,:$#-])\d{1,5}[a-d]?\b"
_FLAT = rf"(?:,? (?:{Words(w.FLATS)}\.?\s?|#\s?)?\d{{1,5}}[a-d]?\b)"
_TOWN = rf"(?:(?:,| in| en| em| a| di)? {WORD}(?:,? {WORD}){{0,2}}(?:,? \d{{5}}\b)?{END})"
REST_OF_ADDRESS = rf"{_FLAT}{{0,3}}{_TOWN}?"
_STREET_NAME = rf"{PART}(?: {PART}){{0,2}}"
GERMAN_STREET = rf"{START}(?:[\w-]{{2,30}}|\w{{2,20}}er\s)(?:straße|strasse|str\b\.?|weg|allee|gasse|platz)"
_FOR_REAL = r"(?:irl|in real life)\b"
_AT_HOME = (
    rf"{_HOME}(?: \w{{1,7}}){{0,2}}?{MAYBE_IS}(?:(?:at|on|in|to|off|en|na|no|em|au|a|dans|an|am|di|sa|на|по) )?"
    r"(?:(?:la|der|dem) )?"
)

ADDRESSES = [
    # "i live on maple street"
    Rule(
        "address",
        rf"{_AT_HOME}((?:(?:apt|apartment|flat|unit) \w{{1,5}},? (?:on |at )?)?(?:{HOUSE},? )?"
        rf"{_STREET_NAME} {ANY_STREET}{REST_OF_ADDRESS})",
        needing(_HOME, ANY_STREET),
        unless=MAKE_BELIEVE,
    ),
    # "maple street is where we live"
    Rule(
        "address",
        rf"(?:\b(?:on|at|in|down|to) |^)((?:{HOUSE},? )?{_STREET_NAME} {ANY_STREET}),? (?:is |that'?s |it'?s )?"
        r"(?:where (?:i|we) live|(?:my|our) (?:street|road|address))",
        needing(ANY_STREET, ["live", "my", "our"]),
        unless=MAKE_BELIEVE,
    ),
    # "vivo en la calle mayor 12"
    Rule(
        "address",
        rf"{_AT_HOME}((?:{HOUSE},? )?{STREET_FIRST}\.? (?:{NAME}|\d{{1,3}}\b){REST_OF_ADDRESS})",
        needing(_HOME, STREET_FIRST),
        unless=MAKE_BELIEVE,
    ),
    # "ich wohne in der gartenstraße"
    Rule("address", rf"{_AT_HOME}({GERMAN_STREET}{REST_OF_ADDRESS})", needing(["wohne", "wohnst", "wohnt", "adresse"])),
    # "i live in dayton irl"
    Rule("address", rf"{_AT_HOME}({WORD}(?:,? {WORD}){{0,2}}?),? {_FOR_REAL}", needing(_HOME, ["irl", "real"])),
    # "i live at 42 maple"
    Rule(
        "address",
        rf"\b(?:i|you|u|we|^)\s?lives? (?:at|on) ({HOUSE} {_STREET_NAME}(?: {ANY_STREET})?{REST_OF_ADDRESS})",
        needing(["live", "lives"], DIGIT),
    ),
    # "my address is 42 maple"
    Rule(
        "address",
        rf"(?:{MY} (?:home |house |real )?|^){ADDRESS}{OF_MINE}?{MAYBE_IS}((?=[^.!?]{{0,40}}\d)"
        rf"(?:{HOUSE},? )?{NAME}(?: {ANY_STREET})?{REST_OF_ADDRESS})",
        needing(ADDRESS, DIGIT),
    ),
    # "my zip is 45402"
    Rule(
        "address",
        rf"{_POSTCODE}{MAYBE_IS}(\d{{4,6}}(?:-\d{{3,4}})?|[a-z]{{1,2}}\d\w?\s?\d[a-z]{{2}})\b",
        needing(_POSTCODE, DIGIT),
    ),
    # "42 maple street"
    Rule(
        "address",
        rf"({HOUSE},? {_STREET_NAME} (?:{_STREET}|{ANY_STREET}(?<!way)(?<!place)(?<!row)(?<!drive)(?<!close))"
        rf"(?:{END}|(?=\s(?:apt|\d))){REST_OF_ADDRESS})",
        needing(ANY_STREET, DIGIT),
        bare=True,
        unless=MAKE_BELIEVE,
    ),
    # "rua das flores 120"
    Rule(
        "address",
        rf"({HOUSE},? (?:rue|avenue|boulevard|impasse) {NAME}|(?!gang|av\b){STREET_FIRST}\.? {NAME}"
        rf"{_FLAT}{REST_OF_ADDRESS})",
        needing(STREET_FIRST, DIGIT),
        bare=True,
        unless=MAKE_BELIEVE,
    ),
    # "gartenstraße 5"
    Rule("address", rf"({GERMAN_STREET}\s?\d{{1,3}}[a-d]?\b)", needing(DIGIT), bare=True),
]

_ATTEND, SCHOOL, _TYPE_FIRST = Words(w.I_ATTEND), Words(w.SCHOOL), Words(w.SCHOOL_TYPES_FIRST)
_TYPE, ANY_TYPE = Words(w.SCHOOL_TYPES), Words(w.SCHOOL_TYPES, w.MAYBE_SCHOOL_TYPES)
_NO_NAME = Words(w.KINDS_OF_SCHOOL)
_SCHOOL_NAME = rf"(?!{ANY_TYPE}|{_NO_NAME}){PART}(?: {PART}){{0,3}}?"
_PLACE_NAME = (
    r"(?:st\.?\s\w{3,20}(?:'s)?|\w{2,20}(?:wood|field|view|ridge|dale|ton|side|brook|park|hill|lake|ford|ville"
    r"|mont|crest)\b)"
)
_MY_SCHOOL = rf"(?:{MY} {SCHOOL}|{SCHOOL}{OF_MINE}|sekolahku)"
_NUMBERED = r"(?:(?:negeri|no|n|номер|№|#)\.?\s?)?\d{1,4}\b"

SCHOOLS = [
    # "i go to westlake high"
    Rule(
        "school",
        rf"(?:{_ATTEND}(?: (?:school )?(?:at|in|sa|ako sa)\b)?|{_MY_SCHOOL}{MAYBE_IS}(?:called)?)\s{{0,3}}(?:the )?"
        rf"({_SCHOOL_NAME}(?: {ANY_TYPE}){{1,3}}){END}",
        needing(ANY_TYPE, _ATTEND.keys | SCHOOL.keys),
        unless=MAKE_BELIEVE,
    ),
    # "from lincoln middle school"
    Rule(
        "school",
        rf"(?:\b(?:at|from|to|in|is|it'?s) |^)({_SCHOOL_NAME} {_TYPE}(?: school)?){END}",
        needing(_TYPE),
        bare=True,
        unless=MAKE_BELIEVE,
    ),
    # "my school is called oakwood"
    Rule(
        "school",
        rf"(?:{_MY_SCHOOL}(?:'?s name is| name is| is called| is named| se llama| se chama| s'?appelle| heißt"
        r"| heisst| namanya| называется)|name of my school is|my school'?s called"
        r"|\b(?:go|goes) to (?:a )?school (?:at|called)"
        rf"|sekolah di|aaral (?:ako )?sa) (?:the )?({NAME}(?: {_NUMBERED})?)",
        needing(SCHOOL.keys | {"schools", "aaral"}),
        unless=MAKE_BELIEVE,
    ),
    # "oakwood academy thats my school"
    Rule(
        "school",
        rf"(?:\b(?:at|for|from|to) |^)({_SCHOOL_NAME}(?: {ANY_TYPE}){{1,2}}),? (?:is|that'?s|it'?s) {_MY_SCHOOL}",
        needing(ANY_TYPE, SCHOOL),
        unless=MAKE_BELIEVE,
    ),
    # "my school is westfield"
    Rule(
        "school",
        rf"(?:{_MY_SCHOOL}{IS}|\b(?:attend|attends|study at) )({_PLACE_NAME}(?: {WORD})?){END}",
        needing(SCHOOL.keys | {"attend", "attends", "study"}),
        unless=MAKE_BELIEVE,
    ),
    # "estudio en el colegio san jose"
    Rule(
        "school",
        rf"(?:{_ATTEND}|{_MY_SCHOOL})(?: \w{{1,4}}){{0,3}}? (?:l')?({_TYPE_FIRST} (?:{_NUMBERED}(?: {NAME})?"
        rf"|{NAME}))",
        needing(_TYPE_FIRST, _ATTEND.keys | SCHOOL.keys),
        unless=MAKE_BELIEVE,
    ),
    # "ich gehe auf die goetheschule"
    Rule(
        "school",
        r"\b(?:auf|an|in|aufs|ans|besuche)(?: (?:die|das|der|dem))? ((?!grund|real|haupt|gesamt|zauber)[\w-]{3,40}"
        r"(?:schule|gymnasium|\sgymnasium))\b",
        needing(["gehe", "geh", "bin", "besuche"]),
    ),
    # "smpn 5"
    Rule(
        "school",
        r"\b((?:sdn|smpn|sman|(?:sd|smp|sma|smk) negeri|p\.?s\.?(?=\s?\d\d))\s?\d{1,3}\b|"
        r"(?<=\sв\s)\d{1,4}\S{0,3} школ[еу])",
        needing(Words("sdn smpn sman negeri ps школе школу"), DIGIT),
        bare=True,
    ),
]
