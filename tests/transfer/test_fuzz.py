"""Whatever the bytes, a reader gives a result or one clear sentence."""

import json
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from regulars.errors import Problem
from regulars.files.chat_logs import SPELLINGS, ImportContext, read_chat_log
from regulars.files.letta_notes import read_letta_notes
from regulars.files.names import Names, read_names
from regulars.files.replays import check_replay
from regulars.files.text import TextFile
from regulars.files.times import TimeReader, read_zone
from regulars.memory.groups.imported_logs import as_events
from regulars.services.admin.backup import check_export
from tests.transfer.samples import FILES

seeded = settings(max_examples=300, derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck)

KEYS = [
    *(names.split()[0] for names in SPELLINGS.values()),
    *("who", "id", "server_id", "events", "group_memory", "journal", "participant_notes", "active", "members"),
    *("human_blocks", "notes", "interactions", "first_met", "last_seen", "participant", "participants", "timestamp"),
]
WORDS = ["chat", "leave", "member_joined", "assistant", "npc:goldie", "npc:", "2001", "Mira", "true", "1/2/2025", ""]
leaves = st.one_of(st.none(), st.booleans(), st.integers(), st.floats(), st.text(max_size=8), st.sampled_from(WORDS))
values = st.recursive(leaves, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner))
PIECES = [b'"', b",", b"\n", b"\r", b"{", b"[", b"]", b"\0", b"\xff", b"\\ud800", b"9" * 5000, b"[" * 3000, b"1e999"]


def read_every_way(raw):
    file = TextFile.of(raw, "file")
    for read in (check_replay, check_export, read_names, read_as_import, TextFile.whole):
        with suppress(Problem):
            read(file)


def read_as_import(file):
    reading = ImportContext("goldie", Names(), TimeReader())
    material = read_letta_notes(file, reading)
    servers = as_events(material.steps if material else read_chat_log(file, reading), 1.75e9, True, ())
    for event in (event for events in servers.values() for event in events):
        assert b"\0" not in (event.text + event.who.id + (event.who.name or "")).encode()


@st.composite
def damaged_files(draw):
    raw = draw(st.sampled_from(sorted(FILES.values()))).encode(draw(st.sampled_from(["utf-8", "utf-8", "utf-16"])))
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(raw)))
        raw = (
            raw[:start] + draw(st.sampled_from(PIECES) | st.binary(max_size=4)) + raw[start + draw(st.integers(0, 9)) :]
        )
    return raw


@st.composite
def documents_with_a_wrong_part(draw):
    text = draw(st.sampled_from([text for name, text in sorted(FILES.items()) if ".json" in name]))
    document = holder = json.JSONDecoder().raw_decode(text)[0]
    while True:
        key = draw(st.sampled_from(list(holder) if isinstance(holder, dict) else range(len(holder))))
        if not (holder[key] and isinstance(holder[key], dict | list) and draw(st.integers(0, 4))):
            holder[key] = draw(values)
            return document
        holder = holder[key]


@pytest.mark.slow
@seeded
@given(damaged_files() | st.binary(max_size=40))
@example(b"\x1f\x8b")
@example(b"name,text\r\n" + b"a" * 200_000)
def test_damaged_bytes_never_give_a_traceback(raw):
    read_every_way(raw)


@pytest.mark.slow
@seeded
@given(documents_with_a_wrong_part() | values, st.sampled_from([None, 1]))
def test_json_of_any_shape_never_gives_a_traceback(document, indent):
    read_every_way(json.dumps(document, indent=indent).encode())


@seeded
@given(st.lists(st.sampled_from([*"0123456789-/.:,+ TZ", "2025", "12", "99", "Jan", "pm", "utc", "e", "²", "٣"])))
def test_a_time_is_read_within_bounds_or_refused(pieces):
    text, clock = "".join(pieces), TimeReader()
    clock.learn_order([text])
    with suppress(ValueError):
        assert 0 < clock.read(text) < 1e10
    with suppress(Problem):
        read_zone(text)
