"""A merge loses no privacy setting, and no record's value without being told to."""

import pytest

from tests.records.support import deed, records
from tests.support.client import MIRA, chat


def merge(service, **fields):
    return service.send("POST", "/v1/admin/npcs/typo/merge", {"into": "goldie", **fields}).json()


@pytest.mark.parametrize("setting", [{"memory_span": "session"}, {"discretion": "strict"}, {"prune_after_days": 30}])
def test_a_merge_that_would_loosen_a_setting_is_refused_until_the_two_are_alike(service, setting):
    service.configure("typo", **setting)
    service.post("a", chat(MIRA, "hi"), chat(MIRA, "psst", npc="typo"))
    (conflict,) = merge(service, dry_run=True)["conflicts"]
    assert next(iter(setting)) in conflict
    assert conflict in merge(service, overwrite=True)["error"]["message"]
    service.configure(**setting)
    assert merge(service)["conflicts"] == [] and len(service.lines()) == 2


def test_a_merge_shows_the_values_that_it_would_overwrite_and_needs_leave_to(service):
    service.post(
        "a",
        deed(1, set={"debt": 100, "guild": "Owls", "gold": 5}, add={"pelts": 3}, quest={"id": "ore", "state": "done"}),
        deed(2, npc="typo", set={"debt": 7, "guild": "Owls", "pelts": 1}, add={"gold": 1}),
        deed(3, npc="typo", quest={"id": "ore", "state": "open"}),
    )
    before = records(service), records(service, npc="typo")
    assert [each.partition(", ")[2] for each in merge(service, dry_run=True)["conflicts"]] == [
        "debt = 100 becomes 7.",
        "pelts = 3 becomes 1.",
        "the quest ore, done, becomes open.",
    ]
    assert merge(service)["error"]["code"] == "merge_conflict"
    assert (records(service), records(service, npc="typo")) == before
    merge(service, overwrite=True)
    assert records(service)["values"] == {"debt": 7, "gold": 6, "guild": "Owls", "pelts": 1}


@pytest.mark.parametrize("pet", ["typo", "goldie"])
def test_a_merge_does_not_change_whose_erasure_deletes_the_memories(service, pet):
    service.post("a", chat(MIRA, "hi"), chat(MIRA, "psst", npc="typo"))
    service.configure(pet, owner="2002")
    assert "owner=" in merge(service)["error"]["message"]
