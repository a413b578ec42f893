"""The agent's updaters, one for each kind of note. A model's docstring and descriptions are what the agent reads."""

from datetime import UTC, date, datetime, time
from typing import Annotated, Any, ClassVar, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from regulars.adapters.models.client import Tool
from regulars.adapters.summarizers.agent.view import View
from regulars.memory.journal import Line
from regulars.memory.notes import promises
from regulars.memory.notes.day_words import DAY
from regulars.memory.notes.draft import LONGEST_MATTER, Relationship, Update, UpdateError
from regulars.memory.notes.note import NoteKind, QuestState, digest

FINISH = "finish"
_WEIGHTS = {"minor": 0.4, "normal": 0.65, "major": 0.9}

Who = Annotated[str, Field(description="A participant's handle, such as P1.")]
End = Annotated[str, Field(description="A participant's handle, or the name of a place, item, quest or group.")]


class _Updater(BaseModel):
    model_config = ConfigDict(str_strip_whitespace=True)
    kind: ClassVar[NoteKind]

    text: str = Field(description="One short sentence.")
    lines: list[int] = Field(description="The numbers of the lines that it comes from.")
    importance: Literal["minor", "normal", "major"] = "normal"
    rewrites: str | None = Field("", description="The handle of the note that this one extends, or empty.")

    def update(self, view: View) -> Update:
        return Update(
            self.kind,
            view.spelled_out(self.text),
            cites=view.refs(self.lines),
            weight=_WEIGHTS[self.importance],
            rewrites=view.note_id(self.rewrites) if self.rewrites else None,
            **self._particulars(view),
        )

    def _particulars(self, view: View) -> dict[str, Any]:
        return {"matter": digest(view.refs(self.lines))}


class _Topical(_Updater):
    topic: str = Field(description="A few words for the matter. A newer note on the same topic replaces this one.")

    def _particulars(self, view: View) -> dict[str, Any]:
        return {"matter": view.spelled_out(self.topic)}


class _Personal(_Topical):
    who: Who

    def _particulars(self, view: View) -> dict[str, Any]:
        return super()._particulars(view) | {"subject": view.participant(self.who)}


class _ParticipantTool(_Personal):
    """Record a lasting fact about a participant: a taste, their history, a companion, an aim."""

    kind = "participant"


class _SelfTool(_Topical):
    """Record what the NPC said or learned about itself, so that it stays consistent."""

    kind = "self"


class _PlaceTool(_Topical):
    """Record a fact about a place or the world. Name the place in both the topic and the text."""

    kind = "place"


class _QuestTool(_Personal):
    """Record a quest that a participant was given or took in talk, or a change in its state."""

    kind = "quest"
    state: QuestState

    def _particulars(self, view: View) -> dict[str, Any]:
        return super()._particulars(view) | {"state": self.state}


class _PromiseTool(_Topical):
    """Record a promise, or that it was kept or broken. Its text is what was promised: "to bring five pelts"."""

    kind = "quest"
    maker: Who
    receiver: Who
    state: QuestState
    due: str | None = Field("", description="The last day for keeping it, as YYYY-MM-DD, or empty if none was said.")

    def _particulars(self, view: View) -> dict[str, Any]:
        maker, receiver, lines = view.participant(self.maker), view.participant(self.receiver), view.lines(self.lines)
        own_words = [line for line in lines if line.speaker == maker]
        if maker == receiver:
            raise UpdateError("A promise is made to someone else. Record an aim with note_participant.")
        details: dict[str, Any] = {"maker": maker, "receiver": receiver}
        if self.state == "open":
            if not own_words:
                raise UpdateError("Cite the line in which its maker gives the promise.")
            # Where the line's own words give a day, that is surer than a model's arithmetic.
            details = self._due(own_words[-1]) | promises.promise_details(maker, receiver, own_words[-1])
        elif self.state == "done" and not any(line.type == "action" or line.speaker == receiver for line in lines):
            raise UpdateError("Its maker's word does not settle a promise. Cite what was done, or leave it open.")
        elif self.state == "failed" and any(line.type == "chat" for line in own_words):
            details["taken_back"] = True
        subject = promises.subject_of(maker, receiver)
        return super()._particulars(view) | {"subject": subject, "state": self.state, "details": details}

    def _due(self, line: Line) -> dict[str, float]:
        if not self.due:
            return {}
        try:
            day = datetime.combine(date.fromisoformat(self.due), time(), UTC)
        except ValueError:
            raise UpdateError("Give `due` as YYYY-MM-DD, or leave it empty.") from None
        return {"due": day.timestamp() + DAY - line.utc_offset}


class _AbilityTool(_Personal):
    """Record a skill, spell or power that a participant has, lacks or has improved."""

    kind = "ability"


class _ItemTool(_Topical):
    """Record a notable item: who has it, gave it or lost it, or what it does."""

    kind = "item"
    who: str | None = Field("", description="The handle of the participant whom this concerns, or empty for nobody.")

    def _particulars(self, view: View) -> dict[str, Any]:
        return super()._particulars(view) | {"subject": view.participant(self.who) if self.who else None}


class _SceneTool(_Updater):
    """Tell what happened in a scene, with names, in at most 30 words. Leave out facts that have notes of their own."""

    kind = "scene"


class _RelationshipTool(_Topical):
    """Record how two participants, places, items or groups stand to each other."""

    kind = "relationship"
    source: End
    relation: str = Field(description='Such as "sister of", "owes money to" or "guards".')
    target: End

    def _particulars(self, view: View) -> dict[str, Any]:
        parts = (view.find(self.source) or self.source, self.relation, view.find(self.target) or self.target)
        if not all(0 < len(part) <= LONGEST_MATTER + 12 and part.isprintable() for part in parts):
            raise UpdateError("Give a few words on one line for each of `source`, `relation` and `target`.")
        return super()._particulars(view) | {"link": Relationship(*parts)}


_UPDATERS = {
    f"note_{tool.kind}": tool
    for tool in (
        _ParticipantTool,
        _SelfTool,
        _PlaceTool,
        _QuestTool,
        _AbilityTool,
        _ItemTool,
        _SceneTool,
        _RelationshipTool,
    )
} | {"note_promise": _PromiseTool}


def read(name: str, given: object, view: View) -> Update:
    if name not in _UPDATERS:
        raise UpdateError(f"There is no such tool. Use one of {', '.join(_UPDATERS)} and {FINISH}.")
    try:
        return _UPDATERS[name].model_validate(given).update(view)
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, each['loc'])) or 'input'}: {each['msg']}." for each in error.errors()[:5])
        raise UpdateError(" ".join(faults)) from None


def _definition(name: str, description: str, fields: dict[str, Any]) -> Tool:
    # Strict tools allow few optional or nullable fields in all, so here every field is required and has one type.
    kept = ("type", "description", "enum", "items")
    plain = {
        field: {"type": "string"} | {key: each[key] for key in kept if key in each} for field, each in fields.items()
    }
    schema = {"type": "object", "properties": plain, "required": list(plain), "additionalProperties": False}
    return Tool(name, description, schema, strict=True)


DEFINITIONS = [
    *(
        _definition(name, tool.__doc__ or "", tool.model_json_schema()["properties"])
        for name, tool in _UPDATERS.items()
    ),
    _definition(FINISH, "Say that every note for this window has been made.", {}),
]
