"""The window as the model sees it: handles in place of user ids, and chat as JSON strings."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import orjson

from regulars.memory.journal import Line
from regulars.memory.labels import day_of
from regulars.memory.notes.day_words import DAY
from regulars.memory.notes.draft import UpdateError, Window
from regulars.memory.notes.note import Note
from regulars.memory.participants import is_player
from regulars.memory.text import fold

_OWN = "NPC"
_WITHOUT_TOPIC = ("scene", "summary", "milestone", "lore", "deed")
_WEEKDAYS = ("Thu", "Fri", "Sat", "Sun", "Mon", "Tue", "Wed")  # From 1 January 1970.
_HANDLE = re.compile(r"\bP\d+\b")
_NUMBER = re.compile(r"-?\d{3,}")  # A shorter one is far more often a count than an id.
_ID_FIELD = re.compile(r"(?:user|player|owner|creator|sender|target)[_ ]?ids?$", re.IGNORECASE)


class View:
    def __init__(self, window: Window) -> None:
        self._window, self.own_id = window, window.own_id
        # Earlier lines count up to -1, and new ones from 1.
        self._lines = dict(enumerate(window.before, -len(window.before))) | dict(enumerate(window.lines, 1))
        others = (id for id in window.names if id != window.own_id)
        self._handles = {window.own_id: _OWN} | {id: f"P{number}" for number, id in enumerate(others, 1)}
        self._ids = {handle: id for id, handle in self._handles.items()}
        self._hidden = {id for line in self._lines.values() for id in line.hearing.audience} | window.involved
        self._notes = {f"N{number}": note for number, note in enumerate(window.known, 1)}

    def briefing(self) -> str:
        people = {handle: self._name(id) for id, handle in self._handles.items()}
        notes = [self._note(handle, note) for handle, note in self._notes.items()]
        lines, split = list(self._shown_lines()), len(self._window.before)
        earlier = {"earlier": lines[:split]} if split else {}
        return orjson.dumps({"participants": people, "notes": notes, **earlier, "lines": lines[split:]}).decode()

    def participant(self, handle: str) -> str:
        if (id := self.find(handle)) is None:
            raise UpdateError("There is no such participant. Give a handle from `participants`, such as P1.")
        return id

    def find(self, handle: str) -> str | None:
        """Return the id for a handle, or for a name that only one participant has."""
        bearers = [id for id, name in self._window.names.items() if fold(name) == fold(handle)]
        return self._ids.get(handle.upper()) or (bearers[0] if len(bearers) == 1 else None)

    def refs(self, numbers: Sequence[int]) -> list[int]:
        return [line.ref for line in self.lines(numbers)]

    def lines(self, numbers: Sequence[int]) -> list[Line]:
        if not (self._lines.keys() >= set(numbers) and max(numbers, default=0) > 0):
            raise UpdateError(f"Cite lines by their `n`, with at least one from 1 to {len(self._window.lines)}.")
        return [self._lines[number] for number in sorted(set(numbers))]

    def note(self, handle: str) -> Note:
        if handle.upper() not in self._notes:
            raise UpdateError("There is no such note. Give a handle from `notes`.")
        return self._notes[handle.upper()]

    def open_promise(self, maker: str, topic: str) -> Note | None:
        made = (note for note in self._notes.values() if note.state == "open" and note.details.get("maker") == maker)
        return next((note for note in made if note.matter == fold(topic)), None)

    def spelled_out(self, text: str) -> str:
        """Replace handles such as P1 by names, since a handle means nothing outside this window."""
        return _HANDLE.sub(lambda found: self._name(self._ids[found[0]]) if found[0] in self._ids else found[0], text)

    def _name(self, id: str) -> str:
        name = self._window.names.get(id, id)
        return "a player" if is_player(id) and name == id else self._without_ids(name)

    def _note(self, handle: str, note: Note) -> dict[str, Any]:
        shown = {
            "handle": handle,
            "kind": "promise" if note.kind == "quest" else note.kind,
            "who": self._handles.get(note.subject or ""),
            "topic": None if note.kind in _WITHOUT_TOPIC or note.quoted else note.matter.partition(" #")[0],
            "text": self._without_ids(note.text),
            "state": note.state,
            "maker": self._party(note.details.get("maker")),
            "receiver": self._party(note.details.get("receiver")),
            "teller": self._party(note.told_by),
            "fixed": note.recorded or note.pinned,
            "date": day_of(note.at),
        }
        return {key: value for key, value in shown.items() if value}

    def _party(self, id: str | None) -> str | None:
        return id and self._handles.get(id, "someone absent")

    def _shown_lines(self) -> Iterator[dict[str, Any]]:
        """Give the date and the place only where they change."""
        last = None
        for number, line in self._lines.items():
            local = line.at + line.utc_offset
            weekday = _WEEKDAYS[int(local // DAY) % 7]  # For "by Friday".
            setting = {"date": f"{weekday} {day_of(local)}", "place": line.place}
            shown = {"n": number} | (setting if setting != last else {}) | self._line(line)
            yield {key: value for key, value in shown.items() if value}
            last = setting

    def _line(self, line: Line) -> dict[str, Any]:
        return {
            "who": self._handles.get(line.speaker, "someone"),
            "with": [self._handles.get(id) or self._without_ids(name) for id, name in line.others],
            "to": self._handles.get(line.to or ""),
            "said" if line.type == "chat" else "did": self._without_ids(line.text),
            "quest": line.quest and self._without_ids(f"{line.quest.title or line.quest.id}: {line.quest.state}"),
            "data": self._data(line.game_data),
        }

    def _data(self, value: Any, field: str = "") -> Any:
        if isinstance(value, dict):
            return {self._without_ids(key): self._data(each, key) for key, each in value.items()}
        if isinstance(value, list):
            return [self._data(each, field) for each in value]
        written = str(value).removesuffix(".0")
        if _ID_FIELD.search(field):
            return self._handles.get(written, "someone")
        return value if (shown := self._without_ids(written)) == written else shown

    def _without_ids(self, text: str) -> str:
        return _NUMBER.sub(
            lambda found: self._handles.get(found[0]) or ("someone" if found[0] in self._hidden else found[0]), text
        )


def story_of(parts: Sequence[Note]) -> str:
    heard = {id for part in parts for hearing in part.hearings for id in hearing.audience}
    told = (
        (day_of(part.at), _NUMBER.sub(lambda found: "a player" if found[0] in heard else found[0], part.text))
        for part in parts
    )
    return orjson.dumps([{"date": day, "text": text} for day, text in told]).decode()
