"""Asking an NPC to speak."""

import time
from dataclasses import dataclass
from typing import Annotated, Self
from uuid import uuid4

from pydantic import Field, SkipValidation, model_validator

from regulars.errors import Problem
from regulars.http.api import Call, Routes
from regulars.http.routes.game import OnServer
from regulars.memory.events import Arrival, Event
from regulars.memory.voice.interfaces import Skip
from regulars.services.replies.reply import Cue
from regulars.wire.events import Events, LineForm, Rejection, WhoForm, read_event, read_events
from regulars.wire.fields import Form, Label

routes = Routes()


class Greet(Form):
    id: Label = Field(description="Makes asking again harmless.")
    who: WhoForm


class ReplyRequest(OnServer):
    line: Annotated[LineForm, SkipValidation] | None = Field(default=None, description="The line to answer.")
    greet: Greet | None = Field(default=None, description="In place of `line`: greet someone who is in the group.")
    events: Events = Field(default=[], description="Applied before the line.")

    @model_validator(mode="after")
    def _asks_one_thing(self) -> Self:
        if (self.line is None) == (self.greet is None):
            raise ValueError("should have either line or greet")
        return self


@dataclass(slots=True)
class ReplyAnswer:
    text: str | None
    skipped: Skip | None
    detail: str | None
    private: bool
    arrivals: list[Arrival]
    rejected: list[Rejection]


@routes.add("POST", "/v1/npcs/{npc_id}/reply", "game")
async def reply(call: Call, form: ReplyRequest) -> ReplyAnswer:
    """Record a line, ask the NPC's voice, and record the answer.

    Asking again with the same id gives the same answer. When `skipped` names a reason, `text` is null and the line is
    kept all the same. A `private` answer must be shown only to the one who asked.
    """
    replies, now = call.runtime.voices.replies, time.time()
    deadline = replies.deadline()
    events, rejected = read_events(form.events, now)
    if form.greet:
        cue = Cue(form.greet.id, form.greet.who.id)
    else:
        events.append(line := _read_line(form.line, call.npc, now))
        line.id = line.id or uuid4().hex
        cue = Cue(line.id)
    outcome = await call.runtime.ingest.apply(call.game, form.server_id, events)
    call.runtime.tally.count_events(call.game, events, outcome, len(rejected))
    said = await replies.answer(call.game, call.npc, form.server_id, cue, deadline)
    call.runtime.tally.count(call.game, "replies", (said.skipped or "answered",))
    return ReplyAnswer(said.text, said.skipped, said.detail, said.private, outcome.arrivals, rejected)


def _read_line(raw: object, npc: str, now: float) -> Event:
    if isinstance(raw, dict):
        raw = {"type": "chat", "npc_id": npc} | {name: value for name, value in raw.items() if value is not None}
    try:
        line = read_event(raw, now)
    except Problem as problem:
        raise Problem("bad_request", f"In line: {problem.message}") from None
    if not line.is_line:
        raise Problem("bad_request", "line.type should be chat or action. Send other events in events.")
    if line.npc != npc:
        raise Problem("bad_request", "line.npc_id should be the NPC in the path, or be left out.")
    return line
