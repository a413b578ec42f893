"""The shapes of sentence in which people tell of themselves. The first that fits a clause wins."""

import re
from dataclasses import dataclass

from regulars.memory.notes.note import NoteKind, QuestState


@dataclass(frozen=True, slots=True)
class Shape:
    """`matter` is filled with the terms of the pattern's groups, so a denial meets what it denies."""

    pattern: re.Pattern[str]
    matter: str
    weight: float
    kind: NoteKind = "participant"
    state: QuestState | None = None


def _shape(
    pattern: str, matter: str, weight: float, kind: NoteKind = "participant", state: QuestState | None = None
) -> Shape:
    return Shape(re.compile(pattern, re.IGNORECASE), matter, weight, kind, state)


def _any(words: str) -> str:
    return f"(?:{'|'.join(words.split()).replace('_', ' ')})"


_HEDGES = f"(?:{_any('really also just actually still absolutely totally kinda honestly now only so very finally')} )*"
_I = f"i {_HEDGES}(?:(?:do not|no longer|never|used to|do) )?{_HEDGES}"
_I_AM = f"i am {_HEDGES}(?:(?:not|no longer) )?{_HEDGES}"
_I_DID = f"i (?:have )?{_HEDGES}"
_X = r"(?P<x>.+)"
_THING = r"(?P<thing>[\w'-]+(?: [\w'-]+){0,3}?)"
_IS = "(?:is|are)(?: not| no longer| now)?"
_FAVOURITE = "(?:favou?rite|fave?)"
_TRADE = _any("""
    blacksmith smith baker farmer fisherman fisher miner hunter merchant trader guard soldier sailor cook chef builder
    carpenter tailor healer doctor nurse teacher student lawyer engineer programmer alchemist librarian shopkeeper
""")
_CLASS = _any("mage wizard witch knight warrior archer rogue paladin ranger druid cleric bard monk ninja necromancer")
_COLOUR = _any("red orange yellow green blue purple pink brown black white gr[ae]y gold silver")
_ONE_AT_A_TIME = _any("birthday job class level rank guild clan team goal dream age hobby main home best_friend")
_SKILL = _any("swim fly cook bake sing dance draw paint ride sail climb fish juggle speak cast play forge brew craft")
_HABIT = _any("""
    play collect breed study speak teach raise grow sell train practi[cs]e ride drive volunteer work_on eat drink
""")
_DEED = _any("""
    won lost beat defeated killed slew caught found bought built made crafted forged tamed adopted unlocked reached
    joined founded married planted hid buried stole rescued saved discovered graduated visited broke
""")
_NOT_A_ROLE = _any("bit little lot tad")
_NOT_A_POSSESSION = _any("question feeling idea problem minute second sec moment chance point look clue plan thought")
_NOT_MINE = _any("turn bad point guess question god problem answer thought mistake fault game screen wifi internet")
_QUEST = r"(?:the |a |my |your )?(?:(?P<x>.+?) (?:quest|mission)|(?:quest|mission):? (?P<y>.+))"
KIN = _any("""
    best_friend friend bestie brother sister cousin mother father mom mum dad partner rival enemy teammate boss
    apprentice neighbou?r
""")

QUESTS = (
    _shape(f"(?:{_I_DID})?(?:accepted|started|began|took|am on) {_QUEST}", "{x}{y}", 0.8, "quest", "open"),
    _shape(f"(?:{_I_DID})?(?:finished|completed|beat|did) {_QUEST}", "{x}{y}", 0.7, "quest", "done"),
    _shape(f"(?:{_I_DID})?(?:failed|abandoned|gave up(?: on)?) {_QUEST}", "{x}{y}", 0.6, "quest", "failed"),
)

ENGLISH = (
    _shape(f"my (?:real )?name {_IS} {_X}|i am called (?P<y>.+)", "name", 0.95),
    _shape(r"(?:you can |please )?call me (?!later|back|when|if|at|on|maybe|tomorrow)(?P<x>\S+)", "nickname", 0.95),
    _shape(f"my {_THING}(?: {_IS} (?:called|named)|(?:'s|s)? name is) {_X}", "name of {thing}", 0.9),
    _shape(f"i (?:have|own|got) an? {_THING} (?:called|named) {_X}", "name of {thing}", 0.9),
    _shape(f"i (?:re)?named my {_THING} {_X}", "name of {thing}", 0.9),
    _shape(f"my {_FAVOURITE} {_THING} {_IS} {_X}", "favourite {thing}", 0.85),
    _shape(f"{_X} (?:is|are) my {_FAVOURITE} {_THING}", "favourite {thing}", 0.85),
    _shape(f"(?:{_I}live (?:in|at|on|near|by)|{_I_DID}moved to) {_X}", "home", 0.85),
    _shape(f"(?:{_I_AM}|{_I}come )from {_X}", "origin", 0.8),
    _shape(r"i (?:am|(?:just )?turned) \d\d?(?: years? old| yo)?(?: now| today| yesterday)?", "age", 0.8),
    _shape(rf"i {_HEDGES}(?:am|reached|hit) {_HEDGES}(?:level|lvl) ?\d+(?: \w+)?", "level", 0.7),
    _shape(f"{_I}work as {_X}", "work", 0.85),
    _shape(f"{_I}work (?:at|in|for) {_X}", "workplace", 0.8),
    _shape(rf"(?:{_I_AM}|i became )an? (?:\w+ )?(?P<x>{_TRADE})\b.*", "work", 0.85),
    _shape(rf"(?:{_I_AM}|i became )an? (?:\w+ ){{0,2}}(?P<x>{_CLASS})\b.*", "class", 0.85),
    _shape(f"{_I_AM}(?:an? (?!{_NOT_A_ROLE} )|the (?=.* of )){_X}", "is {x}", 0.75),
    _shape(f"{_I_AM}(?P<x>vegan|vegetarian|married|colou?rblind|left.handed|deaf|blind)(?: .*)?", "is {x}", 0.8),
    _shape(f"{_I_AM}allergic to {_X}", "allergy {x}", 0.9),
    _shape(f"{_I_AM}(?:afraid|scared|terrified) of {_X}", "fear {x}", 0.8),
    _shape(f"{_I_AM}(?:good|great|bad|terrible) at {_X}", "{x}", 0.7, "ability"),
    _shape(f"{_I}(?:know how to|learn(?:ed|t) (?:how )?to) {_X}", "{x}", 0.7, "ability"),
    _shape(rf"i can(?:not)? {_HEDGES}(?P<x>{_SKILL}\b.*)", "{x}", 0.65, "ability"),
    _shape(f"(?:{_I}(?:love|luv|like|enjoy|adore|prefer|hate|dislike)|i cannot stand) {_X}", "taste {x}", 0.75),
    _shape(f"i (?:promise|swear) (?:to|(?:that )?i will) {_X}", "promise {x}", 0.8, "quest", "open"),
    _shape("i will (?P<x>(?:bring|fetch|pay|repay) you .+)", "promise {x}", 0.7, "quest", "open"),
    *QUESTS,
    _shape(f"{_I_AM}(?:looking|searching|saving(?: up)?) for {_X}", "seeks {x}", 0.6),
    _shape(f"{_I_AM}(?:learning|studying|training) {_X}", "learns {x}", 0.65),
    _shape(f"{_I}want to (?P<x>(?:be an?|become|learn) .+)", "aim {x}", 0.65),
    _shape(
        rf"{_I}(?:have(?: got)?|own) (?:an?|two|three|four|five|\d+) (?!{_NOT_A_POSSESSION}s?\b){_X}",
        "has {x}",
        0.65,
        "item",
    ),
    _shape(f"{_I_DID}(?:lost|sold|gave away) my {_X}", "has {x}", 0.65, "item"),
    _shape(f"{_I}(?P<verb>{_HABIT}) {_X}", "{verb} {x}", 0.6),
    _shape(f"my (?P<thing>{_ONE_AT_A_TIME}) (?:{_IS}|was) {_X}", "{thing}", 0.8),
    _shape(f"my {_THING} {_IS} (?P<x>{_COLOUR})(?: now| any ?more)?", "colour of {thing}", 0.6),
    _shape(rf"my (?!{_NOT_MINE}\b){_THING} (?:{_IS}|lives|works|loves|likes|hates) {_X}", "{thing} {x}", 0.55),
    _shape(f"{_I_DID}(?P<verb>{_DEED}) {_X}", "{verb} {x}", 0.5),
    _shape(rf"{_I_DID}(?P<x>(?:\w+ed|went|met|saw|got) .*\b(?:yesterday|last night|last week|ago)\b.*)", "{x}", 0.5),
)

# These are quoted, not reworded. Patterns are in folded form.
OTHER_LANGUAGES = (
    _shape(
        _any("me_llamo mi_nombre_es meu_nome_e me_chamo je_m.appelle ich_heisse nama_saya nama_aku меня_зовут")
        + " (?P<x>.+)|(?:我叫|我的名字是|私の名前は|僕の名前は|제 이름은|내 이름은)(?P<y>.+)",
        "name",
        0.95,
    ),
    _shape(
        f"(?:yo |eu |aku |saya |я )?{_any('vivo_en moro_em moro_n[ao] j.habite ich_wohne tinggal_di живу_в')} {_X}"
        "|我住在(?P<y>.+)|(?:私は|僕は)?(?P<z>.+)に住んで(?:います|いる|る)",
        "home",
        0.85,
    ),
    _shape(
        f"{_any('mi meu minha mon ma meine? mio mia')} {_THING} "
        f"{_any('se_llama se_chama s.appelle heisst si_chiama')} {_X}",
        "name of {thing}",
        0.9,
    ),
    _shape(f"(?:моего|мою) {_THING} зовут {_X}", "name of {thing}", 0.9),
    _shape("(?:我的|私の|僕の)(?P<thing>.{1,8}?)(?:叫|の名前は)(?P<x>.+)", "name of {thing}", 0.9),
    _shape(f"(?:mi|meu|minha|mon|ma) {_THING} (?:favorit[oa]|preferee?) (?:es|e|est) {_X}", "favourite {thing}", 0.85),
    _shape(
        "(?:yo |eu |aku |saya |я )?(?:ya )?(?:no |nao |tidak |не )?"
        + _any("me_gustan? me_encantan? odio gosto_de adoro odeio j.aime j.adore je_deteste je_n.aime_pas suka benci")
        + f" {_X}|(?:ich (?:mag|liebe|hasse)|я (?:не )?(?:люблю|ненавижу)) (?P<y>.+?)(?: nicht)?"
        + "|我(?:很|不)?(?:喜欢|喜歡|讨厌|討厭)(?P<z>.+)|(?:私は|僕は)(?P<w>.+)が大?(?:好き|嫌い)(?:です)?",
        "taste {x}{y}{z}{w}",
        0.75,
    ),
)
