"""What a game server posts, and the documents that it reads."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import ConfigDict, Field

from regulars.http.api import Call, Routes
from regulars.memory.events import Arrival
from regulars.services import documents
from regulars.services.admin.similar_ids import find_similar_ids, merge_advice
from regulars.services.screening.concerns import ConcernNotice, notices_for
from regulars.wire.events import Events, Rejection, all_rejected, check_batch, read_events
from regulars.wire.fields import Form, ServerId, Talk

routes = Routes()
MOST_WARNINGS = 10
MANY_EVENTS = 200  # Each may hold an NPC's name, which is checked for personal data.


class OnServer(Form):
    server_id: ServerId = Field(description="The server's JobId. Empty is `studio`.")


class MemoryQuery(OnServer):
    talk: Talk = "lasting"


class EventsRequest(OnServer):
    model_config = ConfigDict(extra="allow")

    events: Events = Field(default=[], description="Up to 1,000, applied in order. None makes a heartbeat.")


@dataclass(slots=True)
class BatchWarning:
    code: str
    message: str


@dataclass(slots=True)
class BatchAnswer:
    accepted: int
    duplicates: int
    rejected: list[Rejection]
    arrivals: list[Arrival]
    warnings: list[BatchWarning]
    concerns: list[ConcernNotice]


async def apply_events(call: Call, server_id: str, raws: Sequence[Any]) -> BatchAnswer:
    events, rejected = await call.parse(lambda: read_events(raws, time.time()), slow=len(raws) > MANY_EVENTS)
    outcome = await call.runtime.ingest.apply(call.game, server_id, events)
    rejected = all_rejected(events, rejected, outcome)
    call.runtime.counters.count_events(call.game, events, outcome, len(rejected))
    messages = dict.fromkeys(event.warning for event in events if event.warning)
    warnings = [BatchWarning("ignored_field", message) for message in list(messages)[:MOST_WARNINGS]]
    if outcome.new_npcs:
        similar = await find_similar_ids(call.database, call.game)
        warnings += [BatchWarning("similar_npc_ids", merge_advice(ids)) for ids in similar if outcome.new_npcs & {*ids}]
    concerns = await notices_for(call.database, call.game, server_id) if outcome.has_concerns else []
    return BatchAnswer(outcome.accepted, outcome.duplicates, rejected, outcome.arrivals, warnings, concerns)


@routes.add("POST", "/v1/events", "game")
async def post_events(call: Call, form: EventsRequest) -> BatchAnswer:
    """Record what happened on one server.

    200 means committed. A bad event is rejected alone, and an event whose id was seen before changes nothing.
    A line is among the `concerns` from about a second after it was posted, in every answer for ten minutes.
    """
    check_batch(form.model_extra or {}, form.events)
    answer = await apply_events(call, form.server_id, form.events)
    if form.model_extra and "events" not in form.model_fields_set:
        fields = ", ".join(name[:64] for name in list(form.model_extra)[:5])
        message = (
            f"The body has no events, so nothing was recorded of {fields}. Send what happened as a list in events."
        )
        answer.warnings.append(BatchWarning("no_events", message))
    return answer


@routes.add("GET", "/v1/npcs/{npc_id}/memory", "game")
async def get_memory(call: Call, form: MemoryQuery) -> documents.GroupDocument:
    """The group's document: status, roster, latest entries and notes."""
    runtime = call.runtime
    return await documents.group_document(
        runtime.database, runtime.screening.lines, call.game, call.npc, form.server_id, form.talk == "session"
    )


@routes.add("GET", "/v1/npcs/{npc_id}/participants/{id}", "game")
async def get_participant(call: Call) -> documents.ParticipantDocument:
    """What the NPC knows of one participant, as if the two were alone."""
    return await documents.participant_document(call.database, call.game, call.npc, call.participant)
