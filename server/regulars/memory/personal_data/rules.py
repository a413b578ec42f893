"""How each kind of personal data is told in one line."""

# ruff: noqa: E501
from regulars.memory.personal_data import wordings as w
from regulars.memory.personal_data.patterns import (
    DIGIT,
    END,
    HANDLE,
    IS,
    MAKE_BELIEVE,
    MAYBE_IS,
    MY,
    NAME,
    NOT_A_NAME,
    OF_MINE,
    PART,
    PARTICLE,
    START,
    STOP,
    SUBJECT,
    TOKEN,
    UNSPACED,
    WORD,
    Rule,
    Words,
    needing,
)

_ENGLISH_NUMBER, _NUMBER_WORD = Words(w.ENGLISH_NUMBERS), Words(w.ENGLISH_NUMBERS, w.OTHER_NUMBERS)
_FIGURES = r"(?<![\d.,$#])(?:[1-9]\d|[4-9])(?:\.5| and a half| 1/2)?(?!\d)"
NUMBER = rf"(?:{_FIGURES}|{_NUMBER_WORD})"
YEARS, YEARS_OLD = Words(w.YEARS), Words(w.YEARS_OLD)
AGE_ENDS = rf"(?:{STOP}|(?= {Words(w.AFTER_AN_AGE)})|(?=[\s-]?{YEARS_OLD})|(?=\s?{YEARS}{END}))"
_I_AM, _HAVE, _AGE, _BORN, _GRADE = map(Words, (w.I_AM, w.I_HAVE_YEARS, w.AGE, w.BORN, w.GRADE))
_ADVERBS, _ANY_NUMBER = rf"(?:{Words(w.ADVERBS)} ){{0,2}}", DIGIT | _NUMBER_WORD.keys
# How a note says it: "Is 12", "Mira is 12", "said she is 12".
_THEY_ARE = rf"(?:(?:^|{SUBJECT},? |[.;] )(?:who )?|(?:said|says|that) (?:she|he|they) )(?:is|are|was|turned|turns)"
_BIRTH_YEAR = r"(?:19[5-9]\d|20[0-3]\d)\b"

_AGES = [
    Rule("age", rf"{_I_AM}\s{{0,3}}{_ADVERBS}({_FIGURES}|{_ENGLISH_NUMBER}){AGE_ENDS}", needing(_I_AM, _ANY_NUMBER)),
    Rule("age", rf"(?:ich bin|мне) {_ADVERBS}({NUMBER}){AGE_ENDS}", needing(["bin", "мне"], _NUMBER_WORD)),
    Rule("age", rf"{_THEY_ARE} {_ADVERBS}(?:an? )?({NUMBER}){AGE_ENDS}", needing(_ANY_NUMBER, Words("is are was turned turns"))),
    Rule("age", rf"(?:{_I_AM}|\bas) {_ADVERBS}an? ({NUMBER})[\s-]?{YEARS_OLD}", needing(YEARS_OLD, _ANY_NUMBER)),
    Rule("age", rf"{_HAVE} {_ADVERBS}({NUMBER})\s?{YEARS}(?:{END}|(?= de (?:edad|idade)))", needing(_HAVE, YEARS)),
    Rule("age", rf"(?:{MY} (?:real )?|^|[,.;(]\s?){_AGE}{OF_MINE}?{MAYBE_IS}{_ADVERBS}({NUMBER}){AGE_ENDS}", needing(_AGE, _ANY_NUMBER)),
    Rule("age", rf"\b(?:aku|saya|gue|gw) {_AGE} ({NUMBER})", needing(_AGE, _ANY_NUMBER)),
    Rule("age", rf"(?:^|[,.!]\s?)({NUMBER})[\s-]?{YEARS_OLD}(?:{END}|(?= (?:girl|boy|kid)))", needing(YEARS_OLD, _ANY_NUMBER), bare=True),
    Rule("age", rf"({NUMBER})(?: {YEARS_OLD})?(?: (?:na|pa|lang|palang|po)){{1,3}} ako\b", needing(["ako"], _ANY_NUMBER)),
    Rule("age", r"(?:^|\bi'?m )(1\d\s?(?:/\s?[mf]|f)|[mf]/?1\d)(?=$|[\s,/])", needing(DIGIT, "mf"), bare=True),
    Rule("age", r"\bmy (\d\d?(?:st|nd|rd|th)) (?:birthday|bday)", needing(["birthday", "bday"], DIGIT)),
    Rule("age", rf"(?:\bi was |\bim |\bi'm |{MY} (?:date of )?|^(?:was |eu |yo )?|\b(?:suis|bin|aku|saya|я) ){_BORN}(?: (?:is|in|on|en|em|el|am|tahun|noong|в))?:? ((?:[\w,]{{1,9}}[\s/.-]){{0,4}}{_BIRTH_YEAR})", needing(_BORN, DIGIT)),
    Rule("age", rf"(?:(?:{_I_AM}|^is|{SUBJECT} is) {_ADVERBS}(?:in|a|an|going into|starting) (?:the )?)(\d\d?(?:st|nd|rd|th)|(?:four|fif|six|seven|eigh|nin|ten)th) grader?\b", needing(_GRADE)),
    Rule("age", rf"(?:{_I_AM} in (?:grade|year)|\b(?:aku|saya|gue|gw) kelas) (\d\d?){END}", needing(["grade", "year", "kelas"], DIGIT)),
    Rule("age", rf"\b(?:estoy en|voy en|to no|estou no|estou na|in der|in die|я в|учусь в) (\d\d?)[\w.°-]{{0,3}} {_GRADE}", needing(_GRADE, DIGIT)),
]  # fmt: skip

_PHONE, _COUNTED, _SPELT_DIGIT = Words(w.PHONE), Words(w.COUNTED), Words(w.DIGITS)
_GAP = r"[\s.()/-]{0,3}"
_DIGITS = rf"(?<![\w+])[+(]{{0,2}}\d(?:{_GAP}\d){{6,14}}(?!\d)"
_NOT_COUNTED = rf"(?<!000)(?![\w%]|[.,:/-]\d|\s?{_COUNTED})"
_PHONE_SHAPES = (
    rf"\+\d(?:{_GAP}\d){{7,14}}",
    rf"0\d(?:{_GAP}\d){{7,11}}",
    r"(?:\d[\s.-]?)?\(?\d{3}\)?[\s.-]{1,3}\d{3}[\s.-]{0,3}\d\d[\s-]?\d\d",
    r"\(?\d\d\)?\s?9?\d{4}[\s-]\d{4}",
    r"[2-9]\d\d-\d{4}(?<!00)",
)

_PHONES = [
    Rule("phone", rf"(?:{_PHONE}|#)(?:[^\d.!?]{{0,24}}?)({_DIGITS}){_NOT_COUNTED}", needing(_PHONE.keys | {"#"}, DIGIT)),
    Rule("phone", rf"(?<![\w.,:/=-])(?<!\d\s)({'|'.join(_PHONE_SHAPES)}){_NOT_COUNTED}(?!\s\d)", needing(DIGIT)),
    # An asset's id is as long, so these digits count only where the line has no word for something counted.
    Rule("phone", rf"^(?!.{{0,80}}{_COUNTED}).{{0,80}}?(?<![\w.,:/=#-])(\d{{10,12}}){_NOT_COUNTED}", needing(DIGIT), bare=True),
    Rule("phone", rf"(?!one\W{{1,2}}two\W{{1,2}}three)((?:{_SPELT_DIGIT}[\s,-]{{1,2}}){{6,14}}{_SPELT_DIGIT})", needing(_SPELT_DIGIT.keys - {"one", "oh", "two"}), bare=True),
]  # fmt: skip

_HOST, _MAILBOX = Words(w.MAIL_HOSTS), r"(?<![\w.+-])[\w.+-]{1,64}"
_AT, _DOT = r"(?:\s?@\s?|\s?[(\[]at[)\]]\s?| (?:at|arroba|собака) )", r"(?:\s?\.\s?|\s?[(\[]dot[)\]]\s?| (?:dot|punto|ponto|point|punkt) )"  # fmt: skip

_EMAILS = [
    Rule("email", rf"({_MAILBOX}@[\w-]{{1,63}}(?:\.[a-z][\w-]{{1,30}}){{1,4}})", needing("@")),
    Rule("email", rf"({START}(?:\w{{1,30}} dot ){{0,2}}(?!{NOT_A_NAME}\s)[\w.+-]{{3,64}}{_AT}{_HOST}(?:(?:{_DOT}| )(?:com|net|ru|de|fr|es|co)\b)?)", needing(_HOST)),
    Rule("email", rf"({_MAILBOX}{_AT}\w{{2,30}} dot (?:com|net|org|edu)\b)", needing(["dot"])),
    Rule("email", rf"{MY} {Words(w.MAIL)}(?: address)?{MAYBE_IS}({HANDLE})(?!{_AT})", needing(Words(w.MAIL))),
]  # fmt: skip

PLATFORM, ACCOUNT, ADD_ME, ON = map(Words, (w.PLATFORMS, w.ACCOUNT, w.ADD_ME, w.ON))
_SITES = Words("discord discordapp instagram tiktok snapchat youtube twitch twitter facebook vk t wa")

_HANDLES = [
    Rule("handle", rf"(?:{MY} {PLATFORM}(?: {ACCOUNT})?|{PLATFORM}(?: {ACCOUNT}|{OF_MINE})|{ACCOUNT} {ON} {PLATFORM}){IS}({TOKEN}){END}", needing(PLATFORM)),
    Rule("handle", rf"(?:(?:^|[,.] |{MY} ){PLATFORM}\s?[:=]\s?|{PLATFORM}{OF_MINE} |\b(?:мои|моя) {PLATFORM} )({TOKEN}){STOP}", needing(PLATFORM)),
    Rule("handle", rf"{ADD_ME} (?:{ON} )?{PLATFORM}[\s,:-]{{1,3}}(?:(?:it'?s|i'?m|at|as|my {ACCOUNT} is|soy|sou|c'?est) )?({TOKEN}){END}", needing(ADD_ME, PLATFORM)),
    Rule("handle", rf"(?:\bi'?m|\bi am|\b(?:go|goes) by|{ADD_ME} (?:at|as)|\badd|\bfollow) (?!\w{{2,20}}(?:ing|ed|ly|ous|ive|ar)\b)({TOKEN}) on {PLATFORM}", needing(PLATFORM, ["on"])),
    Rule("handle", rf"{PLATFORM}(?:[\s,:=-]{{1,3}}[^\s]{{1,12}}){{0,3}}?[\s,:=\"'(-]{{1,3}}({HANDLE})", needing(PLATFORM)),
    Rule("handle", rf"({HANDLE})[\"']? (?:{ON}|is my|that'?s my) {PLATFORM}", needing(PLATFORM)),
    Rule("handle", rf"{START}([^\W\d][\w.]{{1,31}}#\d{{4}})\b", needing("#", DIGIT)),
    Rule("handle", rf"({_SITES}\.(?:com|gg|tv|me)/(?!watch|shorts)[^\s\"]{{2,80}})", needing(["com", "gg", "tv", "me"], _SITES)),
]  # fmt: skip

PASSWORD, _LOGIN = Words(w.PASSWORD), Words(w.LOGINS)
_FOR = r"(?: (?:for|to|on|de|do|da|fur|от) (?:my |the |mi )?\w{1,20})?"

_PASSWORDS = [
    Rule("password", rf"(?:{MY} (?:{_LOGIN} ){{0,2}}{PASSWORD}|{_LOGIN} {PASSWORD}|{PASSWORD}{OF_MINE}){_FOR}(?:{IS}|(?<=[\wь]{{6}}) (?=[^\s]{{1,63}}$)| to (?=[^\s]{{1,63}}$))(?!expired)({TOKEN}!{{0,3}}(?: \d{{1,8}}\b)?)", needing(PASSWORD)),
    # "The password is swordfish" opens a door in the game, so with no owner it must look like a real one.
    Rule("password", rf"{PASSWORD}{OF_MINE}?{_FOR}{MAYBE_IS}({HANDLE}[!$*]{{0,3}})", needing(PASSWORD), bare=True),
    Rule("password", rf"{START}({TOKEN}) is my (?:{_LOGIN} )?passw", needing(["password"])),
    Rule("password", rf"^(?:password|pw|pwd)\s?[:=]\s?({TOKEN})", needing(PASSWORD), bare=True),
]  # fmt: skip

_MY_NAME_IS, FULL_NAME, LAST_NAME, SURNAME = map(Words, (w.MY_NAME_IS, w.FULL_NAME, w.LAST_NAME, w.SURNAMES))
MORE_NAMES = rf"(?: {PARTICLE}{{0,2}}(?:[a-z]\.? )?{WORD})"
_OWN_NAME = rf"(?:^|(?<=[,.!]\s)|{MY} |(?=my|ur|your|m[ei] |me[ui]|mon|je |ich|nama|pangalan|ako|меня|мое))"  # fmt: skip

_NAMES = [
    Rule("name", rf"{_OWN_NAME}{_MY_NAME_IS} (?:actually |really )?({WORD}{MORE_NAMES}{{1,3}}){END}", needing(_MY_NAME_IS), unless=MAKE_BELIEVE),
    Rule("name", rf"(?:{MY} |^|(?=nama|buong|tunay)){FULL_NAME}{OF_MINE}?{MAYBE_IS}({WORD}{MORE_NAMES}{{1,4}})", needing(FULL_NAME)),
    Rule("name", rf"(?:{MY} |^|(?=nama|apelyido)){LAST_NAME}{OF_MINE}?{MAYBE_IS}({PARTICLE}{{0,2}}{WORD}{MORE_NAMES}?){END}", needing(LAST_NAME)),
    Rule("name", rf"(?:\b(?:i'?m|i am|call me|this is|soy|sou|je suis|ich bin|aku|я)|^is (?:called|named)) ({WORD}(?: {WORD})? {SURNAME})", needing(SURNAME), unless=MAKE_BELIEVE),
    Rule("name", rf"(?:\bi'?m|\bi am) ({WORD}{MORE_NAMES}{{1,2}}) (?:irl|in real life)", needing(["irl", "real"]), unless=MAKE_BELIEVE),
    Rule("name", rf"^(?:is called|is named|goes by) ({WORD}{MORE_NAMES}{{1,2}}){STOP}", needing(["called", "named", "goes"]), unless=MAKE_BELIEVE),
]  # fmt: skip

_HOME, ADDRESS, _POSTCODE = Words(w.I_LIVE), Words(w.ADDRESS), Words(w.POSTCODE)
_STREET, ANY_STREET, STREET_FIRST = Words(w.STREETS), Words(w.STREETS, w.MAYBE_STREETS), Words(w.STREETS_FIRST)
HOUSE = r"(?<![\w.,:$#-])\d{1,5}[a-d]?\b"
_FLAT = rf"(?:,? (?:{Words(w.FLATS)}\.?\s?|#\s?)?\d{{1,5}}[a-d]?\b)"
_TOWN = rf"(?:(?:,| in| en| em| a| di)? {WORD}(?:,? {WORD}){{0,2}}(?:,? \d{{5}}\b)?{END})"
REST_OF_ADDRESS = rf"{_FLAT}{{0,3}}{_TOWN}?"
_STREET_NAME = rf"{PART}(?: {PART}){{0,2}}"
GERMAN_STREET = rf"{START}(?:[\w-]{{2,30}}|\w{{2,20}}er\s)(?:straße|strasse|str\b\.?|weg|allee|gasse|platz)"
_AT_HOME = rf"{_HOME}(?: \w{{1,7}}){{0,2}}?{MAYBE_IS}(?:(?:at|on|in|to|off|en|na|no|em|au|a|dans|an|am|di|sa|на|по) )?(?:(?:la|der|dem) )?"  # fmt: skip

_ADDRESSES = [
    Rule("address", rf"{_AT_HOME}((?:{HOUSE},? )?{_STREET_NAME} {ANY_STREET}{REST_OF_ADDRESS})", needing(_HOME, ANY_STREET), unless=MAKE_BELIEVE),
    Rule("address", rf"{_AT_HOME}((?:{HOUSE},? )?{STREET_FIRST}\.? (?:{NAME}|\d{{1,3}}\b){REST_OF_ADDRESS})", needing(_HOME, STREET_FIRST), unless=MAKE_BELIEVE),
    Rule("address", rf"{_AT_HOME}({GERMAN_STREET}{REST_OF_ADDRESS})", needing(["wohne", "wohnst", "wohnt", "adresse"])),
    Rule("address", rf"\b(?:i|you|u|we|^)\s?lives? (?:at|on) ({HOUSE} {_STREET_NAME}(?: {ANY_STREET})?{REST_OF_ADDRESS})", needing(["live", "lives"], DIGIT)),
    Rule("address", rf"(?:{MY} (?:home |house |real )?|^){ADDRESS}{OF_MINE}?{MAYBE_IS}((?=[^.!?]{{0,40}}\d)(?:{HOUSE},? )?{NAME}(?: {ANY_STREET})?{REST_OF_ADDRESS})", needing(ADDRESS, DIGIT)),
    Rule("address", rf"{_POSTCODE}{MAYBE_IS}(\d{{4,6}}(?:-\d{{3,4}})?|[a-z]{{1,2}}\d\w?\s?\d[a-z]{{2}})\b", needing(_POSTCODE, DIGIT)),
    Rule("address", rf"({HOUSE},? {_STREET_NAME} (?:{_STREET}|(?<!\d\s){ANY_STREET}(?<!way)(?<!place)(?<!row)(?<!drive)(?<!close){STOP}){REST_OF_ADDRESS})", needing(ANY_STREET, DIGIT), bare=True, unless=MAKE_BELIEVE),
    Rule("address", rf"({HOUSE},? (?:rue|avenue|boulevard|impasse) {NAME}|(?!gang|av\b){STREET_FIRST}\.? {NAME}{_FLAT}{REST_OF_ADDRESS})", needing(STREET_FIRST, DIGIT), bare=True, unless=MAKE_BELIEVE),
    Rule("address", rf"({GERMAN_STREET}\s?\d{{1,3}}[a-d]?\b)", needing(DIGIT), bare=True),
]  # fmt: skip

_ATTEND, SCHOOL, _TYPE_FIRST = Words(w.I_ATTEND), Words(w.SCHOOL), Words(w.SCHOOL_TYPES_FIRST)
_TYPE, ANY_TYPE = Words(w.SCHOOL_TYPES), Words(w.SCHOOL_TYPES, w.MAYBE_SCHOOL_TYPES)
_NO_NAME = Words("public online summer boarding night law med medical art grad dance music driving sunday home local community")  # fmt: skip
_SCHOOL_NAME = rf"(?!{ANY_TYPE}|{_NO_NAME}){PART}(?: {PART}){{0,3}}?"
_PLACE_NAME = r"(?:st\.?\s\w{3,20}(?:'s)?|\w{2,20}(?:wood|field|view|ridge|dale|ton|side|brook|park|hill|lake|ford|ville|mont|crest)\b)"  # fmt: skip
_MY_SCHOOL = rf"(?:{MY} {SCHOOL}|{SCHOOL}{OF_MINE}|sekolahku)"
_NUMBERED = r"(?:(?:negeri|no|n|номер|№|#)\.?\s?)?\d{1,4}\b"

_SCHOOLS = [
    Rule("school", rf"(?:{_ATTEND}(?: (?:school )?(?:at|in|sa|ako sa))?|{_MY_SCHOOL}{MAYBE_IS}(?:called)?)\s{{0,3}}(?:the )?({_SCHOOL_NAME}(?: {ANY_TYPE}){{1,3}}){END}", needing(ANY_TYPE, _ATTEND.keys | SCHOOL.keys), unless=MAKE_BELIEVE),
    Rule("school", rf"(?:\b(?:at|from|to|in|is|it'?s) |^)({_SCHOOL_NAME} {_TYPE}(?: school)?){END}", needing(_TYPE), bare=True, unless=MAKE_BELIEVE),
    Rule("school", rf"(?:{_MY_SCHOOL}(?:'?s name is| name is| is called| is named| se llama| se chama| s'?appelle| heißt| heisst| namanya| называется)|name of my school is|\b(?:go|goes) to (?:a )?school (?:at|called)|sekolah di|aaral (?:ako )?sa) (?:the )?({NAME}(?: {_NUMBERED})?)", needing(SCHOOL.keys | {"aaral"}), unless=MAKE_BELIEVE),
    Rule("school", rf"(?:{_MY_SCHOOL}{IS}|\b(?:attend|attends|study at) )({_PLACE_NAME}(?: {WORD})?){END}", needing(SCHOOL.keys | {"attend", "attends", "study"}), unless=MAKE_BELIEVE),
    Rule("school", rf"(?:{_ATTEND}|{_MY_SCHOOL})(?: \w{{1,4}}){{0,3}}? (?:l')?({_TYPE_FIRST} (?:{_NUMBERED}(?: {NAME})?|{NAME}))", needing(_TYPE_FIRST, _ATTEND.keys | SCHOOL.keys), unless=MAKE_BELIEVE),
    Rule("school", r"\b(?:auf|an|in|aufs|ans|besuche)(?: (?:die|das|der|dem))? ((?!grund|real|haupt|gesamt|zauber)[\w-]{3,40}(?:schule|gymnasium|\sgymnasium))\b", needing(["gehe", "geh", "bin", "besuche"])),
    Rule("school", r"\b((?:sdn|smpn|sman|(?:sd|smp|sma|smk) negeri|p\.?s\.?(?=\s?\d\d))\s?\d{1,3}\b|(?<=\sв\s)\d{1,4}\S{0,3} школ[еу])", needing(Words("sdn smpn sman negeri ps школе школу"), DIGIT), bare=True),
]  # fmt: skip

_CJK, _LATIN = f"[{UNSPACED}]", "[a-z0-9_@][a-z0-9_.@#!-]{2,40}"
_COPULA = r"\s?(?:是|为|為|叫|は|が|는|은|:)?\s?"

# Chinese, Japanese and Korean, in that order within each rule.
_WITHOUT_SPACES = [
    Rule("age", r"(?:(?:我|你|私|僕|俺|나|저|난|전)[今年才已经經快はもうまだ는도、\s]{0,5}|^(?:今年)?)(\d\d?|[一二]?十[一二三四五六七八九]?|[六七八九]|열\s?[한두세네]?)\s?[岁歲歳才살]", needing("岁歲歳才살")),
    Rule("phone", rf"(?:电话|電話|手机|手機|番号|번호)\D{{0,6}}(\d(?:{_GAP}\d){{6,14}})", needing("话話机機番번", DIGIT)),
    Rule("handle", rf"(?:微信|抖音|(?<![a-z])(?:qq|line|discord)|ライン|インスタ|ディスコード|카톡|디코|디스코드|인스타)\s?(?:号|號|の?id|아이디)?{_COPULA}({_LATIN})", needing("微抖是号はラスデ톡디스")),
    Rule("password", rf"(?:密码|密碼|パスワード|비밀번호|비번){_COPULA}({_LATIN})", needing("密パ비")),
    Rule("name", rf"(?:真名|全名|本名|フルネーム|본명|실명){_COPULA}((?:(?!です|だよ|이야|입니){_CJK}){{2,8}})", needing("名フ명")),
    Rule("address", rf"(?:住在|地址是|住所は|주소는)\s?((?=[^,。]{{0,30}}(?:\d|[路街号號]|丁目))(?:(?!です|이야){_CJK}|[\d\s-]){{3,40}})", needing("住址소")),
    Rule("address", rf"((?:{_CJK}{{1,6}}[시구동]\s){{0,3}}{_CJK}{{1,8}}[로길]\s?\d[\d-]{{0,6}})(?=.{{0,8}}살)", needing("로길", DIGIT)),
    Rule("school", rf"(?:在|是|上|は|^|\s)((?:(?![在是上は的の我私僕]){_CJK}){{2,10}}(?:小学校?|中学校?|小學|中學|高校|초등학교|중학교|고등학교))", needing("学學校교"), unless=Words("魔 법")),
]  # fmt: skip

RULES = (*_AGES, *_PHONES, *_EMAILS, *_HANDLES, *_PASSWORDS, *_NAMES, *_ADDRESSES, *_SCHOOLS, *_WITHOUT_SPACES)
