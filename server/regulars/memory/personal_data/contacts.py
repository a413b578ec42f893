"""How a phone number, an email address, a handle elsewhere or a password is told."""

from regulars.memory.personal_data import wordings as w
from regulars.memory.personal_data.patterns import (
    DIGIT,
    END,
    HANDLE,
    IS,
    MAYBE_IS,
    MY,
    NOT_A_NAME,
    OF_MINE,
    START,
    STOP,
    TOKEN,
    WORD,
    Rule,
    Words,
    needing,
)

_PHONE, _COUNTED, _SPELT_DIGIT = Words(w.PHONE), Words(w.COUNTED), Words(w.DIGITS)
GAP = r"[\s.()/-]{0,3}"
_DIGITS = rf"(?<![\w+])[+(]{{0,2}}\d(?:{GAP}\d){{6,14}}(?!\d)"
_NOT_COUNTED = rf"(?<!000)(?![\w%]|[.,:/-]\d|\s?{_COUNTED})"
_PHONE_SHAPES = (
    rf"\+\d(?:{GAP}\d){{7,14}}",
    rf"0\d(?:{GAP}\d){{7,11}}",
    r"(?:\d[\s.-]?)?\(?\d{3}\)?[\s.-]{1,3}\d{3}[\s.-]{0,3}\d\d[\s-]?\d\d",
    r"\(?\d\d\)?\s?9?\d{4}[\s-]\d{4}",
    r"[2-9]\d\d-\d{4}(?<!00)",
)

PHONES = [
    # "my number is 555 0142"
    Rule(
        "phone", rf"(?:{_PHONE}|#)(?:[^\d.!?]{{0,24}}?)({_DIGITS}){_NOT_COUNTED}", needing(_PHONE.keys | {"#"}, DIGIT)
    ),
    # "(937) 555-0142"
    Rule("phone", rf"(?<![\w.,:/=-])(?<!\d\s)({'|'.join(_PHONE_SHAPES)}){_NOT_COUNTED}(?!\s\d)", needing(DIGIT)),
    # An asset's id is as long, so these digits count only where the line has no word for something counted.
    Rule(
        "phone",
        rf"^(?!.{{0,80}}{_COUNTED}).{{0,80}}?(?<![\w.,:/=#-])(\d{{10,12}}){_NOT_COUNTED}",
        needing(DIGIT),
        bare=True,
    ),
    # A payment card's number.
    Rule("phone", r"(?<![\w.,:/=-])(\d{4}(?:[ -]\d{4}){3})(?![\w-]| \d)", needing(DIGIT)),
    # "nine three seven five five five oh"
    Rule(
        "phone",
        rf"(?!one\W{{1,2}}two\W{{1,2}}three)((?:{_SPELT_DIGIT}[\s,-]{{1,2}}){{6,14}}{_SPELT_DIGIT})",
        needing(_SPELT_DIGIT.keys - {"one", "oh", "two"}),
        bare=True,
    ),
]

_HOST, _MAILBOX = Words(w.MAIL_HOSTS), r"(?<![\w.+-])[\w.+-]{1,64}"
_AT, _DOT = (
    r"(?:\s?@\s?|\s?[(\[]at[)\]]\s?| (?:at|arroba|собака) )",
    r"(?:\s?\.\s?|\s?[(\[]dot[)\]]\s?| (?:dot|punto|ponto|point|punkt) )",
)

EMAILS = [
    # "mira@example.com"
    Rule("email", rf"({_MAILBOX}@[\w-]{{1,63}}(?:\.[a-z][\w-]{{1,30}}){{1,4}})", needing("@")),
    # "mira at gmail"
    Rule(
        "email",
        rf"({START}(?:\w{{1,30}} dot ){{0,2}}(?!{NOT_A_NAME}\s)[\w.+-]{{3,64}}{_AT}{_HOST}(?:(?:{_DOT}| )(?:com|net"
        r"|ru|de|fr|es|co)\b)?)",
        needing(_HOST),
    ),
    # "mira at example dot com"
    Rule("email", rf"({_MAILBOX}{_AT}\w{{2,30}} dot (?:com|net|org|edu)\b)", needing(["dot"])),
    # "my email is mira_77"
    Rule("email", rf"{MY} {Words(w.MAIL)}(?: address)?{MAYBE_IS}({HANDLE})(?!{_AT})", needing(Words(w.MAIL))),
]

PLATFORM, ACCOUNT, ADD_ME, ON = map(Words, (w.PLATFORMS, w.ACCOUNT, w.ADD_ME, w.ON))
_SITES = Words("discord discordapp instagram tiktok snapchat youtube twitch twitter facebook vk t wa")

HANDLES = [
    # "my discord is starfox"
    Rule(
        "handle",
        rf"(?:{MY} {PLATFORM}(?: {ACCOUNT})?|{PLATFORM}(?: {ACCOUNT}|{OF_MINE})|{ACCOUNT} {ON} {PLATFORM}){IS}"
        rf"({TOKEN}){END}",
        needing(PLATFORM),
    ),
    # "discord: starfox"
    Rule(
        "handle",
        rf"(?:(?:^|[,.] |{MY} ){PLATFORM}\s?[:=]\s?|{PLATFORM}{OF_MINE} |\b(?:мои|моя) {PLATFORM} )"
        rf"({TOKEN}(?: {WORD})?){STOP}",
        needing(PLATFORM),
    ),
    # "add me on snap starfox"
    Rule(
        "handle",
        rf"{ADD_ME} (?:{ON} )?{PLATFORM}[\s,:-]{{1,3}}(?:(?:it'?s|i'?m|at|as|my {ACCOUNT} is|soy|sou|c'?est) )?"
        rf"({TOKEN}){END}",
        needing(ADD_ME, PLATFORM),
    ),
    # "im starfox on tiktok"
    Rule(
        "handle",
        rf"(?:\bi'?m|\bi am|\b(?:go|goes) by|{ADD_ME} (?:at|as)|\badd|\bfollow) (?!\w{{2,20}}(?:ing|ed|ly|ous|ive"
        rf"|ar)\b)({TOKEN}) on {PLATFORM}",
        needing(PLATFORM, ["on"]),
    ),
    # "follow my insta mira_77"
    Rule(
        "handle", rf"{PLATFORM}(?:[\s,:=-]{{1,3}}[^\s]{{1,12}}){{0,3}}?[\s,:=\"'(-]{{1,3}}({HANDLE})", needing(PLATFORM)
    ),
    # "mira_77 on insta"
    Rule("handle", rf"({HANDLE})[\"']? (?:{ON}|is my|that'?s my) {PLATFORM}", needing(PLATFORM)),
    # "sub to my channel PixelPup"
    Rule("handle", rf"\bmy channel(?: name)?(?: is| is called|:)? ({TOKEN}){STOP}", needing(["channel"])),
    # "follow my twitch starfox"
    Rule(
        "handle", rf"\b(?:sub|subscribe|follow|check|add)(?: to| out)? my {PLATFORM} ({TOKEN}){END}", needing(PLATFORM)
    ),
    # "snap me mira_77"
    Rule("handle", rf"\b(?:snap|dm) me (?:at )?({HANDLE}|\w{{2,30}}\.\w)", needing(["snap", "dm"], ["me"])),
    # "mira#4821"
    Rule("handle", rf"{START}([^\W\d][\w.]{{1,31}}#\d{{4}})\b", needing("#", DIGIT)),
    # "discord.gg/abc"
    Rule(
        "handle",
        rf"({_SITES}\.(?:com|gg|tv|me)/(?!watch|shorts)[^\s\"]{{2,80}})",
        needing(["com", "gg", "tv", "me"], _SITES),
    ),
]

PASSWORD, _LOGIN = Words(w.PASSWORD), Words(w.LOGINS)
_FOR = r"(?: (?:for|to|on|de|do|da|fur|от) (?:my |the |mi )?\w{1,20})?"

PASSWORDS = [
    # "my password is pickles"
    Rule(
        "password",
        rf"(?:{MY} (?:{_LOGIN} ){{0,2}}{PASSWORD}|{_LOGIN} {PASSWORD}|{PASSWORD}{OF_MINE}){_FOR}(?:{IS}|"
        rf"(?<=[\wь]{{6}}) (?=[^\s]{{1,63}}$)| to (?=[^\s]{{1,63}}$))(?!expired)({TOKEN}!{{0,3}}(?: \d{{1,8}}\b)?)",
        needing(PASSWORD),
    ),
    # "The password is swordfish" opens a door in the game, so with no owner it must look like a real one.
    Rule("password", rf"{PASSWORD}{OF_MINE}?{_FOR}{MAYBE_IS}({HANDLE}[!$*]{{0,3}})", needing(PASSWORD), bare=True),
    # "pickles is my password"
    Rule("password", rf"{START}({TOKEN}) is my (?:{_LOGIN} )?passw", needing(["password"])),
    # "pw: pickles"
    Rule("password", rf"^(?:password|pw|pwd)\s?[:=]\s?({TOKEN})", needing(PASSWORD), bare=True),
]
