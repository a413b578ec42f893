"""What can be taught: plain text, Markdown, SillyTavern's lorebooks and character cards, and Letta's agents."""

import base64
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import Any

from pydantic import AliasChoices, BaseModel, Field, ValidationError, model_validator

from regulars.errors import Problem
from regulars.files.agent_files import is_agent_file, read_agent
from regulars.files.json_records import first_line, json_records, keys_of
from regulars.files.macros import Macros
from regulars.files.png import text_chunks
from regulars.files.text import LONGEST_DOCUMENT, PNG, TextFile
from regulars.memory.notes.lore import Passage, passages
from regulars.wire.faults import describe
from regulars.wire.unknown_fields import is_a_rule, is_misplaced_privacy

MOST_CHARACTERS = 500_000
_LONGEST_KEYWORDS = 100
_NOT_PROSE = (".csv", ".tsv", ".yaml", ".yml", ".lua", ".luau")  # Their rows would run together.
_JSON_START = re.compile(r'\{\s*(?:["}]|$)|\[\s*(?:[]{["]|$)')  # Prose may start with {{char}} or [Draft].
_JSON_IN_A_STRING = re.compile(r'"\{(?:\s|\\[nrt])*\\"')
_DECORATOR = re.compile(r"^@@.*\n?", re.M)  # Tells the app where to put an entry, or not to use it.
_PATTERN = re.compile(r"/(.+)/[a-z]*", re.S)
_PLAIN_CHOICES = re.compile(r"(?:\\b)?(?:\((?:\?:)?)?([\w '|-]+?)\)?(?:s\?)?(?:\\b)?")  # As in /\b(inn|tavern)s?\b/i.
_ROOM_FOR_CONSTANTS = 2000  # Half of a context of the usual size.
_UNUSED = {
    "first_mes": "greeting",
    "mes_example": "example messages",
    "system_prompt": "system prompt",
    "post_history_instructions": "post-history instructions",
}


@dataclass(slots=True)
class Lore:
    passages: list[Passage]
    settings: dict[str, str] = field(default_factory=dict)  # A card's `name` and `persona`.
    notices: list[str] = field(default_factory=list)
    is_prose: bool = False  # Not a lorebook or a card.


class _Lenient(BaseModel):
    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, given: Any) -> Any:
        return {name: value for name, value in given.items() if value is not None} if isinstance(given, dict) else given


class _CharacterFilter(_Lenient):
    names: list[str] = []
    excludes: bool = Field(default=False, alias="isExclude")


class _BookEntry(_Lenient):
    """A lorebook of its own says `key` and `disable`; one inside a card says `keys` and `enabled`."""

    content: str = ""
    keys: list[str] | str = Field(default=[], validation_alias=AliasChoices("key", "keys"))
    comment: str = ""  # Its title, or a memo.
    name: str = ""
    constant: bool = False
    disable: bool = False
    enabled: bool = True
    only_for: _CharacterFilter = Field(default=_CharacterFilter(), alias="characterFilter")

    @model_validator(mode="before")
    @classmethod
    def _is_for_anyone(cls, given: Any) -> Any:
        for name, value in given.items() if isinstance(given, dict) else ():
            if is_misplaced_privacy(name, value) or is_a_rule(name, value):
                raise ValueError(f"{name[:64]} cannot limit who is told an entry. Give it a `when` in a cast file")
        return given

    def is_on(self) -> bool:
        return self.enabled and not self.disable and "@@dont_activate" not in self.content

    def is_for(self, names: list[str]) -> bool:
        listed = {name.casefold() for name in self.only_for.names}
        if not listed or not names:  # No names means that every NPC is taught, including any that the entry excludes.
            return not listed
        return listed.isdisjoint(name.casefold() for name in names) == self.only_for.excludes


class _Book(_Lenient):
    entries: list[_BookEntry] = []

    @model_validator(mode="before")
    @classmethod
    def _numbered_entries(cls, given: Any) -> Any:
        entries = given.get("entries") if isinstance(given, dict) else None
        return {"entries": list(entries.values())} if isinstance(entries, dict) else given


class _Card(_Lenient):
    name: str = Field(default="", validation_alias=AliasChoices("name", "char_name"))
    description: str = Field(default="", validation_alias=AliasChoices("description", "char_persona"))
    personality: str = ""
    scenario: str = Field(default="", validation_alias=AliasChoices("scenario", "world_scenario"))
    character_book: _Book = _Book()


def read_lore(file: TextFile, names: list[str]) -> Lore:
    """Read a file of lore. `names` are the NPC's name and id, or none when every NPC is taught."""
    file = replace(file, most_bytes=LONGEST_DOCUMENT)
    if file.head().startswith(PNG):
        file = _card_in_image(file)
    suffix = PurePath(file.name).suffix.lower()
    start = first_line(file)
    if (start and suffix in (".json", ".jsonl", ".af")) or _JSON_START.match(start) or _JSON_IN_A_STRING.match(start):
        lore = _read_json(file, names)
    elif suffix in _NOT_PROSE:
        advice = "It reads text, Markdown, lorebooks and character cards. If this is prose, name it .txt"
        raise Problem("unreadable_file", f"{file.name} is a {suffix} file, which teach does not read. {advice}.")
    else:
        lore = Lore(list(map(Passage, passages(_within_limit(file, file.whole())))), is_prose=True)
    if not (lore.passages or lore.settings):
        reason = "it is empty, or has only headings, comments and entries that are switched off"
        raise Problem("no_lore", " ".join([f"There is nothing to teach in {file.name}: {reason}.", *lore.notices]))
    lore.notices += file.notices
    return lore


def kind_of_lore(record: Any) -> str | None:
    """Tell a lorebook, a character card and a Letta agent from other JSON."""
    if is_agent_file(record):
        return "Letta agent file"
    body = _body(record)
    if not isinstance(body, dict):
        return None
    if "char_persona" in body or ("name" in body and not body.keys().isdisjoint(("first_mes", "personality"))):
        return "character card"
    if str(record.get("spec")).startswith("chara_card"):
        return "character card"
    entries = body.get("entries")
    listed = list(entries.values()) if isinstance(entries, dict) else entries
    if isinstance(listed, list) and (not listed or any(map(_is_entry, listed))):
        return "lorebook"
    return None


def _is_entry(entry: Any) -> bool:
    return isinstance(entry, dict) and "content" in entry and not entry.keys().isdisjoint(("key", "keys", "uid"))


def _body(record: Any) -> Any:
    """Return a character card's content, which from version 2 on is under `data`."""
    return record["data"] if isinstance(record, dict) and {"spec", "data"} <= record.keys() else record


def _card_in_image(file: TextFile) -> TextFile:
    chunks = {keyword.lower(): content for keyword, content in text_chunks(file.raw())}
    try:
        return TextFile.of(base64.b64decode(chunks.get("ccv3") or chunks["chara"]), file.name)
    except (KeyError, ValueError):
        advice = "Export it again from SillyTavern: chat apps and image editors remove the card"
        raise Problem("unreadable_file", f"{file.name} is an image with no character card in it. {advice}.") from None


def unwrapped(file: TextFile) -> TextFile:
    """Open JSON that was saved inside a JSON string, as Letta's exports often are."""
    if not _JSON_IN_A_STRING.match(first_line(file)):
        return file
    return TextFile.of(next(json_records(file))[1].encode(), file.name)


def _read_json(file: TextFile, names: list[str]) -> Lore:
    file = unwrapped(file)
    records = json_records(file)
    _, record = next(records, (1, None))
    kind = kind_of_lore(record)
    if kind is None or next(records, None):
        found = "several records" if kind else keys_of(record)
        message = f"{file.name} is JSON with {found}, not one SillyTavern lorebook or character card, or Letta agent."
        raise Problem("unreadable_file", f"{message} Chat logs and players' notes go to `regulars import`.")
    try:
        if kind == "Letta agent file":
            return _read_agent(file, record, names)
        if kind == "lorebook":
            return _read_book(file, _Book.model_validate(_body(record)), names)
        card = _Card.model_validate(_body(record))
    except ValidationError as error:
        raise Problem("bad_file", f"{file.name} is a {kind} with a fault: {describe(error)}") from None
    name = card.name.strip()
    lore = _read_book(file, card.character_book, [name, *names] if name and names else names, name)
    parts = {"": card.description, "Personality: ": card.personality, "Scenario: ": card.scenario}
    persona = "\n\n".join(label + text.strip() for label, text in parts.items() if text.strip())
    macros = Macros(name or _called(names))
    settings = {"name": name, "persona": macros.expand(persona.replace("\r\n", "\n")).strip()}
    lore.notices += macros.notices
    lore.settings = {setting: value for setting, value in settings.items() if value}
    if unused := [words for key, words in _UNUSED.items() if _body(record).get(key)]:
        lore.notices.append(f"Not used: the card's {', '.join(unused)}.")
    return lore


def _read_agent(file: TextFile, record: Any, names: list[str]) -> Lore:
    persona, blocks, left_out = read_agent(file.name, record, names)
    _within_limit(file, "".join(blocks.values()))
    found = dict.fromkeys(text for value in blocks.values() for text in passages(value))
    lore = Lore(list(map(Passage, found)), {"persona": persona} if persona else {})
    if blocks:
        lore.notices.append(f"Blocks taught as lore, which anyone may be told: {', '.join(blocks)}.")
    if left_out:
        advice = "Save players' notes as JSON, and give that to `regulars import`"
        lore.notices.append(f"Blocks left out, as they may be about players: {', '.join(left_out)}. {advice}.")
    return lore


def _read_book(file: TextFile, book: _Book, names: list[str], character: str = "") -> Lore:
    switched_on = [entry for entry in book.entries if entry.is_on()]
    taken = [entry for entry in switched_on if entry.is_for(names)]
    _within_limit(file, "".join(entry.content for entry in taken))
    macros, patterns, found = Macros(character or _called(names)), list[str](), dict[str, Passage]()
    for entry in taken:
        for passage in _passages_of(entry, _keywords_of(entry, macros, patterns), macros):
            twin = found.get(passage.text, passage)
            keywords = tuple(dict.fromkeys(twin.keywords + passage.keywords))
            found[passage.text] = Passage(passage.text, keywords, twin.always or passage.always)
    left_out = {
        "switched off": len(book.entries) - len(switched_on),
        "meant for other characters": len(switched_on) - len(taken),
    }
    notices = [f"Entries left out, being {reason}: {count:,}." for reason, count in left_out.items() if count]
    if patterns:
        example = f"{len(patterns):,}, such as {patterns[0][:60]}"
        notices.append(f"Keywords left out, being regular expressions: {example}. Write their words out instead.")
    if (size := sum(len(each.text) for each in found.values() if each.always)) > _ROOM_FOR_CONSTANTS:
        room = f"a context of the usual size has room for {_ROOM_FOR_CONSTANTS:,}"
        notices.append(f"The constant entries have {size:,} characters, and {room}. The rest come up when asked about.")
    return Lore(list(found.values()), notices=notices + macros.notices)


def _keywords_of(entry: _BookEntry, macros: Macros, patterns: list[str]) -> list[str]:
    """Return an entry's keywords, or its title if it has none. Regular expressions go to `patterns` instead.

    One of those could take hours on a player's line, so only a plain list of choices is read.
    """
    keywords = []
    for key in entry.keys.split(",") if isinstance(entry.keys, str) else entry.keys:
        if not (pattern := _PATTERN.fullmatch(key.strip())):
            keywords.append(macros.expand(key))
        elif choices := _PLAIN_CHOICES.fullmatch(pattern[1]):
            keywords += choices[1].split("|")
        else:
            patterns.append(key)
    if not any(map(str.strip, keywords)):
        keywords = [macros.expand(entry.name or entry.comment)]
    tidied = (" ".join(each.split()) for each in keywords)
    return list(dict.fromkeys(each for each in tidied if 0 < len(each) < _LONGEST_KEYWORDS))


def _passages_of(entry: _BookEntry, keywords: list[str], macros: Macros) -> Iterator[Passage]:
    """Cut an entry into passages. Each starts with the keywords that it lacks, so that it says what it is about."""
    for text in passages(macros.expand(_DECORATOR.sub("", entry.content))):
        lacking = ""
        for word in () if entry.constant and not entry.keys else keywords:
            if word.casefold() not in (lacking + text).casefold() and len(lacking + word) < _LONGEST_KEYWORDS:
                lacking += f", {word}" if lacking else word
        yield Passage(f"{lacking}: {text}" if lacking else text, tuple(keywords), entry.constant)


def _called(names: list[str]) -> str:
    return names[0] if names else "this character"


def _within_limit(file: TextFile, text: str) -> str:
    if len(text) > MOST_CHARACTERS:
        raise Problem("too_much_lore", f"{file.name} is over {MOST_CHARACTERS:,} characters. Shorten it.", 413)
    return text
