import pytest

from regulars.memory.events import Event, Who
from regulars.memory.groups.group import Group
from regulars.memory.groups.servers import Server
from regulars.memory.npcs import NpcSettings

MIRA = (Who("1", "Mira"),)


def status(at=1, **fields):
    return Event("status", at, npc="a", status=fields)


def play(*events):
    server = Server({"a": Group("a", NpcSettings())})
    server.apply(events)
    return server.groups["a"]


@pytest.mark.parametrize(
    ("between", "next_line_at", "ends"),
    [
        ([status(location="Inn")], 5, True),
        ([status(scene_id="act 2")], 5, True),
        ([status(in_combat=True)], 5, True),
        ([Event("action", 1, npc="a", people=MIRA, ends_scene=True)], 5, True),
        ([], 1800, True),
        ([Event("leave", 1, npc="a", people=MIRA)], 60, True),
        ([Event("leave", 1, npc="a", people=MIRA)], 5, False),
        ([status(location="Pier", in_combat=False, current_action="fishing")], 5, False),
        ([status(-0.5, location="Inn")], 5, False),
        ([], 1799, False),
    ],
)
def test_what_ends_a_scene(between, next_line_at, ends):
    first, last = (Event("chat", at, npc="a", people=MIRA) for at in (0, next_line_at))
    lines = [entry for entry in play(status(0, location="Pier"), first, *between, last).entries if entry.type == "chat"]
    assert [line.scene for line in lines] == [1, 2 if ends else 1]


def test_a_status_merges_field_by_field_and_an_empty_string_clears():
    group = play(
        status(5, location="Inn", region="Harbour"),
        status(1, location="Pier", current_action="mending"),
        status(6, region=""),
    )
    assert group.stage.status == {"location": "Inn", "current_action": "mending"}
