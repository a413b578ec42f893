"""The cast file: a game's settings and lore, as TOML."""

import difflib
import re
import tomllib
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any, Self

import tomli_w
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from regulars.errors import Problem
from regulars.files.chat_logs import read_for_teaching
from regulars.files.text import TextFile, document_at
from regulars.memory.notes.draft import LONGEST_ADMIN_NOTE
from regulars.memory.notes.lore import Passage, passages
from regulars.memory.notes.note import MOST_ON_OWN_SHELF
from regulars.memory.npcs import NpcSettings
from regulars.memory.records.conditions import NewCondition
from regulars.wire.body import clean_text
from regulars.wire.faults import describe
from regulars.wire.fields import label

Place = tuple[str | int, ...]  # The keys and positions that lead to a value.
DEFAULTS: Place = ("defaults",)
_TABLES = ("defaults", "npcs", "circles")
_TOML_FAULT = re.compile(r"(.*) \(at (?:line (\d+), column \d+|end of document)\)", re.S)


class _LoreItem(BaseModel):
    model_config = ConfigDict(extra="forbid")

    text: str | None = Field(default=None, pattern=r"\S")
    file: str | None = Field(default=None, min_length=1)
    when: NewCondition | None = None
    keywords: list[Annotated[str, Field(pattern=r"\S", max_length=100)]] = []
    always: bool = False

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if (self.text is None) == (self.file is None):
            raise ValueError("should have either text or file")
        return self


@dataclass(slots=True)
class Definition:
    settings: dict[str, Any] = field(default_factory=dict)
    lore: list[Passage] = field(default_factory=list)


@dataclass(slots=True)
class Cast:
    file: TextFile
    tables: dict[Place, Definition] = field(default_factory=dict)  # Such as ("npcs", "goldie").
    notices: list[str] = field(default_factory=list)

    def fault(self, place: Place, reason: str) -> Problem:
        return self.file.fault(_line_of(self.file.whole(), place), f"in {_named(place)}, {reason}")


def read_cast(file: TextFile, folder: Path | None) -> Cast:
    """Read and check a cast file. Files of lore are looked for from `folder`, and without one they are refused."""
    cast = Cast(file, notices=file.notices)
    for name, table in _parse(file).items():
        if name not in _TABLES:
            raise cast.fault((name,), f"that is not one of the tables {', '.join(_TABLES)}.")
        for id, inner in [(None, table)] if name == "defaults" else _as_table(cast, (name,), table).items():
            place = (name,) if id is None else (name, id)
            cast.tables[place] = _definition(cast, place, dict(_as_table(cast, place, inner)), folder)
    if not cast.tables:
        raise Problem("bad_file", f"{file.name} defines nothing. It needs [defaults], [npcs.ID] or [circles.NAME].")
    members = {name for each in cast.tables.values() for name in each.settings.get("circles", ())}
    if empty := [str(place[1]) for place in cast.tables if place[0] == "circles" and place[1] not in members]:
        cast.notices.append(f"No NPC in this file has these in its `circles`: {', '.join(empty)}.")
    return cast


def write_cast(tables: Mapping[Place, Definition]) -> str:
    document: dict[str, Any] = {"defaults": {}}
    for place, definition in tables.items():
        lore = [{"text": each.text} | each.marks for each in definition.lore]
        parent = document if place == DEFAULTS else document.setdefault(str(place[0]), {})
        parent[str(place[-1])] = _without_nulls(definition.settings) | ({"lore": lore} if lore else {})
    return tomli_w.dumps(document, multiline_strings=True)


def _without_nulls(table: dict[str, Any]) -> dict[str, Any]:
    kept = ((name, value) for name, value in table.items() if value is not None)
    return {name: _without_nulls(value) if isinstance(value, dict) else value for name, value in kept}


def _parse(file: TextFile) -> dict[str, Any]:
    text = file.whole()
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise Problem("bad_file", f"{file.name} is nested too deep.") from None
    except ValueError as error:
        found = _TOML_FAULT.fullmatch(str(error))
        reason, line = found.groups() if found else (str(error), None)
        advice = 'Text stands in straight quotes ("), and a path is written with / and not \\.'
        number = int(line or text.count("\n") or 1)
        if re.search("[\u00a0\u202f\u3000]", text.split("\n")[number - 1]):
            advice = "It has a no-break space, as text from a web page may. Type the line again."
        raise file.fault(number, f"it is not valid TOML: {reason}. {advice}") from None


def _as_table(cast: Cast, place: Place, value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        example = "[defaults]" if place == DEFAULTS else f"[{place[0]}.NAME]"
        raise cast.fault(place, f"a table is expected, such as {example}, with single brackets.")
    return value


def _definition(cast: Cast, place: Place, table: dict[str, Any], folder: Path | None) -> Definition:
    try:
        label(place[-1])
    except ValueError as error:
        raise cast.fault(place, f"the id {error}.") from None
    known = (
        ["lore"] if place[0] == "circles" else ["lore", *(name for name in NpcSettings.model_fields if name != "owner")]
    )
    for name, value in table.items():
        if name not in known:
            likely = difflib.get_close_matches(name.lower(), known, 1)
            advice = f"Did you mean {likely[0]}?" if likely else f"It takes {', '.join(known)}."
            raise cast.fault((*place, name), f"{name[:64]} is not known. {advice}")
        if name != "lore" and "\\x00" in repr(value):
            raise cast.fault((*place, name), "the character \\u0000 cannot be stored.")
    items = table.pop("lore", [])
    try:
        definition = Definition(NpcSettings.model_validate(table).model_dump(exclude_unset=True))
    except ValidationError as error:
        raise cast.fault((*place, error.errors()[0]["loc"][0]), describe(error)) from None
    found: dict[tuple[str, str], Passage] = {}
    for index, item in enumerate(items if isinstance(items, list) else [items]):
        for passage in _lore_of(cast, (*place, "lore", index), item, definition, folder):
            found.setdefault((passage.text, repr(passage.when)), passage)
        if len(found) > MOST_ON_OWN_SHELF:
            raise cast.fault((*place, "lore", index), f"the lore passes {MOST_ON_OWN_SHELF:,} passages. Shorten it.")
    definition.lore = list(found.values())
    return definition


def _lore_of(cast: Cast, place: Place, given: Any, definition: Definition, folder: Path | None) -> list[Passage]:
    try:
        item = _LoreItem.model_validate({"text": given} if isinstance(given, str) else given)
    except ValidationError as error:
        raise cast.fault((*place, *error.errors()[0]["loc"]), describe(error).replace("The body", "the item")) from None
    if item.text is not None:
        text = " ".join(clean_text(item.text).split())
        found = list(map(Passage, [text] if len(text) <= LONGEST_ADMIN_NOTE else passages(item.text)))
    elif folder is None:
        raise cast.fault((*place, "file"), "a file can be read only by `regulars apply`. Give the text itself.")
    else:
        found = _from_file(cast, place, folder / str(item.file).replace("\\", "/"), item, definition)
    return [
        replace(
            each,
            keywords=(*each.keywords, *map(clean_text, item.keywords)),
            always=each.always or item.always,
            when=item.when,
        )
        for each in found
    ]


def _from_file(cast: Cast, place: Place, path: Path, item: _LoreItem, definition: Definition) -> list[Passage]:
    names = [definition.settings.get("name") or str(place[1]), str(place[1])] if place[0] == "npcs" else []
    try:
        lore = read_for_teaching(document_at(path), names)
        NpcSettings.model_validate(lore.settings)
    except Problem as problem:
        raise cast.fault(place, f"the file cannot be used. {problem.message}") from None
    except ValidationError as error:
        raise cast.fault(place, f"the file's {describe(error)}") from None
    if lore.settings and (item.when or not names):
        raise cast.fault(place, "the file gives a persona, so it is for one NPC and cannot have a `when`.")
    definition.settings = lore.settings | definition.settings
    cast.notices += [f"{item.file}: {notice}" for notice in lore.notices]
    return lore.passages


def _named(place: Place) -> str:
    """Name the table, and the item of lore if it is in one."""
    depth = 1 if place[0] == "defaults" else 2
    table, rest = f"[{'.'.join(str(each)[:128] for each in place[:depth])}]", place[depth:]
    return f"{table}, lore item {int(rest[1]) + 1}" if rest[:1] == ("lore",) and len(rest) > 1 else table


def _line_of(text: str, place: Place) -> int:
    """Find the first line by which the file holds as much of `place` as it ever will. tomllib keeps no positions."""
    lines = text.split("\n")

    def depth_by(count: int) -> int:
        for end in range(count, len(lines) + 1):
            for closing in "", "\n]", '"""', "'''":  # The line may be inside a list or a long text.
                with suppress(ValueError):
                    return _depth(tomllib.loads("\n".join(lines[:end]) + closing), place)
        return 0

    return max(bisect_left(range(len(lines) + 1), depth_by(len(lines)), key=depth_by), 1)


def _depth(value: Any, place: Sequence[str | int]) -> int:
    for depth, step in enumerate(place):
        try:
            value = value[step]
        except (LookupError, TypeError):
            return depth
    return len(place)
