"""From names to UserIds, by the user's own list. A name that is not on it gets no id."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from regulars.errors import Problem
from regulars.files.json_records import first_line, is_json, json_records
from regulars.files.tables import DELIMITERS, OTHERS, Columns, csv_cells, find_header, rows
from regulars.files.text import TextFile
from regulars.memory.events import Who
from regulars.memory.groups.imported_logs import NO_ID
from regulars.memory.participants import as_participant
from regulars.wire.fields import LONGEST_ID, participant_id

ID_COLUMNS = "user_id player_id roblox_id roblox_user_id uid"
_GROUPED = re.compile(r"-?[0-9]{1,3}(?:[,.'’\s][0-9]{3})+")
_ROUNDED = re.compile(r"[0-9][.,]?[0-9]*[eE]\+[0-9]+")


def read_id(value: Any) -> str:
    """Read a UserId, also as a spreadsheet formats it."""
    if isinstance(value, str):
        value = value.strip().removeprefix("=").strip("'\"")
        if _ROUNDED.fullmatch(value):
            raise ValueError(f"the UserId {value[:40]} has been rounded by a spreadsheet. Format the column as text")
        if re.fullmatch(r"-?[0-9]{1,3}\.000", value):
            raise ValueError(f"the UserId {value} could be two numbers. Write it with digits only")
        value = re.sub(r"[^-0-9]", "", value) if _GROUPED.fullmatch(value) else re.sub(r",0{1,2}$", "", value)
    try:
        return participant_id(value)
    except ValueError as error:
        raise ValueError(f"{str(value)[:40]!r} {error}") from None


def looks_like_discords(id: str) -> bool:
    """Tell whether an id may be Discord's, which has 17 to 19 digits. A UserId may be as long."""
    return id.isdecimal() and 17 <= len(id) <= 19


def read_name(value: Any) -> str:
    if type(value) not in (str, int) or len(name := str(value).strip()) > LONGEST_ID:
        raise ValueError(f"a name should be text of up to {LONGEST_ID} characters")
    return name


@dataclass(slots=True)
class Names:
    """The user's list. A name on it may also be another platform's id, such as Discord's."""

    _exact: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    _folded: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))

    def add(self, name: str, id: str) -> None:
        self._exact[name].add(id)
        self._folded[_fold(name)].add(id)

    def listed(self, name: str) -> Who | None:
        ids = self._ids(name)
        return Who(next(iter(ids)), name) if len(ids) == 1 else None

    def who(self, name: str, npc: str, may_be_id: bool = False) -> Who:
        """Find who has this name. A name that is unknown, or that two players share, gets no id."""
        if self._ids(name):
            return self.listed(name) or Who(NO_ID + name, name)
        if _fold(name) == _fold(npc):
            return Who(as_participant(npc), name)
        if may_be_id:
            with suppress(ValueError):
                return Who(participant_id(name))
        return Who(NO_ID + name, name)

    def _ids(self, name: str) -> set[str]:
        return self._exact.get(name) or self._folded.get(_fold(name), set())


def read_names(file: TextFile) -> Names:
    names = Names()
    pairs = list(_pairs(file))
    for line, name, id in pairs:
        try:
            if id not in ("", None):  # A row with no id yet is skipped: the user has still to look it up.
                names.add(read_name(name), read_id(id))
        except ValueError as error:
            raise file.fault(line, f"{error}.") from None
    if not pairs:
        raise Problem("bad_file", f"{file.name} holds no names.")
    return names


def _fold(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).casefold().split()).removeprefix("@")


def _pairs(file: TextFile) -> Iterator[tuple[int, Any, Any]]:
    spellings = {
        "name": "name player_name player user speaker",
        "username": "username",
        "display_name": "display_name",
        "id": f"{ID_COLUMNS} id",
    }
    columns = Columns(spellings, lambda found: "id" in found and len(found) > 1, "the columns name and user_id")
    if is_json(file):
        line, record = next(json_records(file), (1, None))
        if isinstance(record, dict) and not columns.suffice(set(columns.match(list(record)))):
            yield from ((line, name, id) for line, record in json_records(file) for name, id in _items(record))
            return
    elif not find_header(file, columns) and (delimiter := _delimiter_of_bare_pairs(file)):
        for line, cells in csv_cells(file, delimiter):
            if len(cells) < 2 or any(cells[2:]):
                raise file.fault(line, "it should hold a name and then a UserId.")
            yield line, cells[0], cells[1]
        return
    for line, row in rows(file, columns):
        del row[OTHERS]
        if "id" not in row and len(row) < 2 and not is_json(file):
            raise file.fault(line, "it should hold a name and a UserId.")
        yield from ((line, name, row.get("id")) for meaning, name in row.items() if meaning != "id" and name != "")


def _items(record: Any) -> list[tuple[Any, Any]]:
    return list(record.items()) if isinstance(record, dict) else [(None, record)]


def _delimiter_of_bare_pairs(file: TextFile) -> str | None:
    found = re.search(f'([{DELIMITERS}]) *"?(?:-?[0-9]+|npc:.+)"?$', first_line(file)[:1000])
    return found[1] if found else None
