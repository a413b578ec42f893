"""What a game server posts, and the documents that it reads."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import Field

from regulars.http.api import Call, Routes
from regulars.memory.events import Arrival
from regulars.services import documents
from regulars.wire.events import Events, Rejection, read_events
from regulars.wire.fields import Form, ServerId

routes = Routes()


class OnServer(Form):
    server_id: ServerId = Field(description="The server's JobId. Empty is `studio`.")


class EventsRequest(OnServer):
    events: Events = Field(default=[], description="Up to 1,000, applied in order. None makes a heartbeat.")


@dataclass(slots=True)
class BatchAnswer:
    accepted: int
    duplicates: int
    rejected: list[Rejection]
    arrivals: list[Arrival]


async def apply_events(call: Call, server_id: str, raws: Sequence[Any]) -> BatchAnswer:
    events, rejected = read_events(raws, time.time())
    outcome = await call.runtime.ingest.apply(call.game, server_id, events)
    call.runtime.tally.count_events(call.game, events, outcome, len(rejected))
    return BatchAnswer(outcome.accepted, outcome.duplicates, rejected, outcome.arrivals)


@routes.add("POST", "/v1/events", "game")
async def post_events(call: Call, form: EventsRequest) -> BatchAnswer:
    """Record what happened on one server.

    200 means committed. A bad event is rejected alone, and an event whose id was seen before changes nothing.
    """
    return await apply_events(call, form.server_id, form.events)


@routes.add("GET", "/v1/npcs/{npc_id}/memory", "game")
async def get_memory(call: Call, form: OnServer) -> documents.GroupDocument:
    """The group's document: status, roster, latest entries and notes."""
    return await documents.group_document(call.runtime.database, call.game, call.npc, form.server_id)


@routes.add("GET", "/v1/npcs/{npc_id}/participants/{id}", "game")
async def get_participant(call: Call) -> documents.ParticipantDocument:
    """What the NPC knows of one participant, as if the two were alone."""
    return await documents.participant_document(call.runtime.database, call.game, call.npc, call.participant)
