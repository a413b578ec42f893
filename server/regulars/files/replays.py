"""A file of events as games post them, each with its own `server_id`."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import orjson
from pydantic import ValidationError

from regulars.errors import Problem
from regulars.files.json_records import first_line, is_json, json_records
from regulars.files.text import MIB, TextFile
from regulars.memory.events import Event
from regulars.wire.events import check_batch, read_event
from regulars.wire.faults import describe
from regulars.wire.fields import Form, LongList, ServerId
from regulars.wire.unknown_fields import unknown_fields

EVENTS_A_BATCH = 200  # A batch holds its players' rows, so a larger one would keep a live game waiting.
BYTES_A_BATCH = MIB


class _Envelope(Form):
    server_id: ServerId
    events: LongList[Any] | None = None  # A record can also be a whole request, as it was posted.


class Recorded(NamedTuple):
    line: int
    server: str
    raw: dict[str, Any]
    event: Event


@dataclass(slots=True)
class ReplayContents:
    events: int = 0
    servers: set[str] = field(default_factory=set)
    npcs: set[str] = field(default_factory=set)


def check_replay(file: TextFile) -> ReplayContents:
    """Read it all, so that a fault on the last line is found before the first is played."""
    if first_line(file) and not is_json(file):
        raise Problem("bad_file", f"{file.name} is not JSON Lines of events. A chat log goes to `regulars import`.")
    contents = ReplayContents()
    for each in _recorded(file):
        contents.events += 1
        contents.servers.add(each.server)
        if each.event.npc:
            contents.npcs.add(each.event.npc)
    if not contents.events:
        raise Problem("bad_file", f"{file.name} holds no events.")
    return contents


def replay_batches(file: TextFile) -> Iterator[list[Recorded]]:
    """Yield batches in the file's order, each of one server."""
    batch: list[Recorded] = []
    size = 0
    for each in _recorded(file):
        own_size = len(orjson.dumps(each.raw))
        if batch and (
            each.server != batch[0].server or len(batch) == EVENTS_A_BATCH or size + own_size > BYTES_A_BATCH
        ):
            yield batch
            batch, size = [], 0
        batch.append(each)
        size += own_size
    if batch:
        yield batch


def _recorded(file: TextFile) -> Iterator[Recorded]:
    for line, record in json_records(file):
        try:
            if not isinstance(record, dict):
                raise Problem("bad_event", "an event should be an object.")
            envelope = _Envelope.model_validate(record)
            del record["server_id"]
            if envelope.events is not None:
                check_batch({name: value for _, name, value in unknown_fields(record, envelope)}, envelope.events)
            for raw in [record] if envelope.events is None else envelope.events:
                yield Recorded(line, envelope.server_id, raw, read_event(raw, time.time()))
        except ValidationError as error:
            raise file.fault(line, describe(error)) from None
        except Problem as problem:
            raise file.fault(line, problem.message) from None
