"""Asking an NPC to speak."""

import time
from dataclasses import dataclass
from typing import Annotated, Any, Self
from uuid import uuid4

from pydantic import Field, SkipValidation, model_validator

from regulars.errors import Problem
from regulars.http.api import Call, Routes
from regulars.http.routes.game import OnServer
from regulars.memory.context.situation import Memory
from regulars.memory.events import Arrival, Event
from regulars.memory.screening.marks import ConcernKind
from regulars.memory.voice.actions import Action, ChosenAction
from regulars.memory.voice.interfaces import Skip
from regulars.services.replies.answers import Reply
from regulars.services.replies.samples import SamplePrompt, sample_prompt
from regulars.services.replies.turns import Cue
from regulars.wire.events import Events, LineForm, Rejection, WhoForm, all_rejected, read_event, read_events
from regulars.wire.fields import Apart, Form, Label, LeftOut, List, Talk, Text
from regulars.wire.replies import Actions, OfferForm, Ticket, ticket_of

routes = Routes()


class Greet(Form):
    id: Label = Field(description="Makes asking again harmless.")
    who: WhoForm
    left_out: LeftOut = Field(default=[], description="Players who may not chat with the one who is greeted.")


class ReplyRequest(OnServer):
    line: Annotated[LineForm, SkipValidation] | None = Field(default=None, description="The line to answer.")
    burst: List[Label] = Field(
        default=[], max_length=16, description="The ids of the speaker's lines just before it, to answer with it."
    )
    greet: Greet | None = Field(default=None, description="In place of `line`: greet someone who is in the group.")
    events: Events = Field(default=[], description="Applied before the line.")
    apart: Apart = Field(default=[])
    talk: Talk = "lasting"
    situation: str | None = Field(default=None, max_length=2000, description="What holds just now. It is not stored.")
    actions: Actions | None = Field(default=None, description="What the NPC may do.")

    @model_validator(mode="after")
    def _asks_one_thing(self) -> Self:
        if (self.line is None) == (self.greet is None):
            raise ValueError("should have either line or greet")
        return self


class PromptRequest(ReplyRequest):
    memory: Memory = Field(default="all", description="Less than all, to retry a prompt that the model refused.")


class SampleRequest(OnServer):
    talk: Talk = "lasting"


class AnswerRequest(OnServer):
    ticket: Ticket
    text: Text = Field(description="What the model generated, unchanged.")
    actions: Actions | None = Field(default=None, description="The same as were offered for the prompt.")
    talk: Talk = Field(default="lasting", description="It changes nothing here: the prompt's holds.")


@dataclass(slots=True)
class ReplyAnswer:
    text: str | None
    skipped: Skip | None
    detail: str | None
    private: bool
    actions: list[ChosenAction]
    audience: list[str]
    left_out: list[str]
    concern: ConcernKind | None
    arrivals: list[Arrival]
    rejected: list[Rejection]


@dataclass(slots=True)
class PromptParts:
    system: str
    message: str
    schema: str | None
    max_tokens: int
    ticket: str


@dataclass(slots=True)
class PromptAnswer(ReplyAnswer):
    prompt: PromptParts | None


@routes.add("POST", "/v1/npcs/{npc_id}/reply", "game")
async def reply(call: Call, form: ReplyRequest) -> ReplyAnswer:
    """Record a line, ask the NPC's voice, and record the answer.

    Asking again with the same id gives the same answer. When `skipped` names a reason, `text` is null and the line is
    kept all the same. It is also null when the NPC only acts. The game decides whether to carry out the `actions`.
    Show a `private` answer only to the one who asked, and no answer to those in `left_out`, where `*` means
    everyone outside the `audience`. With a `concern`, `text` is the NPC's `help_text`, and no voice was asked.
    """
    replies = call.runtime.voices.replies
    deadline = replies.deadline()
    cue, arrivals, rejected = await _apply(call, form)
    said = await replies.answer(call.game, call.npc, form.server_id, cue, deadline)
    _count(call, said)
    return ReplyAnswer(**_fields(said), arrivals=arrivals, rejected=rejected)


@routes.add("POST", "/v1/npcs/{npc_id}/prompt", "game")
async def prompt(call: Call, form: PromptRequest) -> PromptAnswer:
    """Record a line, and get the prompt for a model that the game calls itself. Send what it says to `answer`.

    `prompt` is null if the reply is skipped, or if the line has its answer already, which is then given.
    """
    cue, arrivals, rejected = await _apply(call, form)
    made = await call.runtime.voices.prompts.prompt(
        call.game, call.npc, form.server_id, cue._replace(memory=form.memory)
    )
    if isinstance(made, Reply):
        _count(call, made)
        return PromptAnswer(**_fields(made), arrivals=arrivals, rejected=rejected, prompt=None)
    parts = PromptParts(made.system, made.message, made.schema, made.max_tokens, ticket_of(made.pending))
    return PromptAnswer(**_fields(Reply()), arrivals=arrivals, rejected=rejected, prompt=parts)


@routes.add("POST", "/v1/npcs/{npc_id}/sample-prompt", "game")
async def post_sample_prompt(call: Call, form: SampleRequest) -> SamplePrompt:
    """A prompt with the NPC's real persona and memory, to test the game's own model with. Nothing is recorded."""
    runtime = call.runtime
    return await sample_prompt(
        runtime.database, runtime.recall, call.game, call.npc, form.server_id, form.talk == "session"
    )


@routes.add("POST", "/v1/npcs/{npc_id}/answer", "game")
async def answer(call: Call, form: AnswerRequest) -> ReplyAnswer:
    """Record what the game's own model said to a `prompt`, once, and get it back as `reply` would give it."""
    if (form.ticket.npc, form.ticket.server) != (call.npc, form.server_id):
        raise Problem("bad_request", "ticket is for another NPC or server_id.")
    said = await call.runtime.voices.prompts.answer(call.game, form.ticket, form.text, _offered(form.actions))
    _count(call, said)
    return ReplyAnswer(**_fields(said), arrivals=[], rejected=[])


async def _apply(call: Call, form: ReplyRequest) -> tuple[Cue, list[Arrival], list[Rejection]]:
    now = time.time()
    events, rejected = await call.parse(lambda: read_events(form.events, now))
    if form.greet:
        cue = Cue(form.greet.id, form.greet.who.id, is_greeting=True, left_out=frozenset(form.greet.left_out))
    else:
        events.append(line := _read_line(form.line, call.npc, now))
        line.id = line.id or uuid4().hex
        cue = Cue(line.id, line.who.id, burst=form.burst)
    outcome = await call.runtime.ingest.apply(call.game, form.server_id, events)
    rejected = all_rejected(events, rejected, outcome)
    call.runtime.counters.count_events(call.game, events, outcome, len(rejected))
    return (
        cue._replace(
            apart=form.apart,
            this_session=form.talk == "session",
            situation=form.situation or "",
            actions=_offered(form.actions),
        ),
        outcome.arrivals,
        rejected,
    )


def _offered(actions: list[OfferForm] | None) -> list[Action]:
    return [each.as_action() for each in actions or ()]


def _count(call: Call, said: Reply) -> None:
    call.runtime.counters.count(call.game, "replies", (said.outcome or "answered",))


def _fields(said: Reply) -> dict[str, Any]:
    return {name: getattr(said, name) for name in Reply.__slots__}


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
