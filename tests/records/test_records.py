import time
from random import Random

import pytest

from regulars.memory.audience import Hearing, Listeners
from regulars.memory.context.told import tell
from regulars.memory.records.changes import QuestChange, RecordChange
from regulars.memory.records.merging import merged
from regulars.memory.records.record import Record
from regulars.memory.records.standing import Clock, Deed, standing_of, tier_of, with_deeds
from regulars.postgres.records.records import from_state, to_state
from tests.records.support import EMPTY, deed, records, send, told
from tests.support.client import DAY, MIRA, OTTO, T0, ZOE, chat, event, roster


def test_arrivals_carry_the_records_also_when_resent_and_are_empty_for_a_newcomer(service):
    service.post("a", deed(text="bought a sword on credit", add={"debt": 120}, standing=20))
    both = roster(MIRA, OTTO, at=DAY)
    first = {each["id"]: each["records"] for each in service.post("b", both)["arrivals"]}
    reason = {"text": "bought a sword on credit", "change": 20, "at": T0}
    standing = {"score": 20, "tier": "friendly", "reasons": [reason]}
    assert first == {"2001": {"values": {"debt": 120}, "quests": [], "standing": standing}, "2002": EMPTY}
    assert {each["id"]: each["records"] for each in service.post("b", both)["arrivals"]} == first
    assert "sword" not in str(service.sql("select r::text from regulars.receipts r"))


def test_a_record_belongs_to_one_npc(service):
    service.post("a", deed(standing=-60, set={"banned": True}), event("enter", MIRA, 1, "brom"))
    assert records(service, npc="brom") == EMPTY


def test_events_with_the_same_time_apply_in_their_order(service):
    service.post("a", deed(add={"debt": 5}), deed(set={"debt": 0, "gold": 1}, add={"gold": 2}), deed(add={"gold": 4}))
    assert records(service)["values"] == {"debt": 0, "gold": 7}


def test_chat_changes_no_record_and_the_sender_is_told(service):
    answer = service.post("a", chat(MIRA, "i paid", set={"debt": 0}, quest="anything"))
    assert records(service) == EMPTY
    assert [each["message"] for each in answer["warnings"]] == [
        "quest was ignored: only an action can change a record."
    ]


def test_luau_spellings_mean_the_same(service):
    nan = {"m": None, "t": "numeric", "v": "nan"}
    quest = {"id": 7, "state": "OPEN"}
    service.post("a", deed(set=[], add=[], quest=[]), deed(1, set={"gold": 5.0, "hp": nan}, quest=quest, standing=nan))
    assert records(service) == EMPTY | {"values": {"gold": 5}, "quests": [{"id": "7", "title": "7", "state": "open"}]}


def test_a_bad_field_is_named_and_its_event_changes_nothing(service):
    faults = {
        "add.gold should be a number.": {"set": {"hat": "red"}, "add": {"gold": True}},
        "set.bag should be text, a number or a boolean.": {"set": {"bag": {"apples": 2}}},
        "set.motto should have at most 200 characters.": {"set": {"motto": "x" * 201}},
        "should have 1 to 64 characters.": {"set": {"k" * 65: 1}},
        "quest.state should be 'open', 'done' or 'failed'.": {"quest": {"id": "q", "state": "soon"}},
        "quest.id is required.": {"quest": {"state": "open"}},
        "standing should be between -1e+100 and 1e+100.": {"standing": 1e200},
    }
    rejected = send(service, "a", *(deed(**fields) for fields in faults.values()))["rejected"]
    assert all(each["error"]["message"].endswith(end) for each, end in zip(rejected, faults, strict=True))
    assert service.journal() == []


def test_an_event_past_a_limit_is_rejected_whole_and_at_its_own_index(service):
    service.post("a", deed(set={f"key{n}": n for n in range(99)} | {"guild": "Owls"}))
    one_more = deed(1, "too much", set={"more": 1}, standing=50)
    answer = send(
        service, "b", {"type": "nonsense"}, one_more, deed(2, "onto text", add={"guild": 1}), chat(OTTO, "hi")
    )
    codes = [(each["index"], each["error"]["code"]) for each in answer["rejected"]]
    assert (answer["accepted"], codes) == (1, [(0, "bad_event"), (1, "record_limit"), (2, "bad_record")])
    assert service.present("b") == {"2002"} and records(service)["standing"]["score"] == 0
    service.post("b", deed(3, set={"key0": ""}), one_more)
    assert records(service)["values"]["more"] == 1


def test_finished_quests_give_way_oldest_first_and_open_ones_never(service):
    def quest(n, state, at=None):
        return deed(n if at is None else at, quest={"id": f"q{n}", "state": state})

    service.post("a", *(quest(n, "done" if n in (7, 9) else "open") for n in range(100)), quest(100, "open"))
    service.post("late", quest(7, "open", at=6))
    ids = {each["id"] for each in records(service)["quests"]}
    assert len(ids) == 100 and "q7" not in ids and "q9" in ids
    rejected = send(service, "a", quest(101, "open"), quest(102, "open"))["rejected"]
    assert [(each["index"], each["error"]["code"]) for each in rejected] == [(1, "record_limit")]


def test_a_secret_record_is_told_only_alone_and_does_not_show_in_the_tier(service):
    secret = {"set": {"order": "Nightshade"}, "add": {"debt": 5}, "quest": {"id": "spy", "state": "open"}}
    service.post(
        "a",
        deed(0, "bought bread", add={"debt": 1, "loaves": 1}, standing=20),
        deed(1, "poisoned the well", standing=-90, private_to=MIRA[0], **secret),
    )
    alone = told(service, "a")
    assert any(hearing.private_to for hearing in alone.records["2001"].hearings)
    assert (alone.records["2001"].tier, len(alone.records["2001"].values)) == ("hostile", 3)
    service.post("a", event("enter", OTTO, 2))
    company = told(service, "a")
    mira = company.records["2001"]
    assert not any(hearing.private_to for hearing in mira.hearings)
    assert (mira.values, mira.quests, mira.tier) == ({"debt": 1, "loaves": 1}, [], "friendly")
    assert [each.text for each in mira.reasons] == ["bought bread"]


@pytest.mark.parametrize("seed", range(30))
def test_what_others_are_told_of_a_record_does_not_depend_on_private_actions(seed):
    dice, company = Random(seed), Listeners.of(["1", "2"], "witnessed")
    aloud, secret = Hearing(frozenset(["1"])), Hearing(frozenset(["1"]), "1")
    halves, without = [Record(), Record()], [Record(), Record()]
    for at in range(60):
        change = RecordChange(
            set={dice.choice("ab"): dice.choice(["", 3, 40])} if dice.random() < 0.3 else {},
            add={dice.choice("bc"): dice.randrange(1, 9)} if dice.random() < 0.4 else {},
            quest=QuestChange(dice.choice("pq"), dice.choice(["open", "done"]), dice.choice([None, f"Job {at}"])),
            standing=dice.randrange(-9, 9),
        )
        half, hearing = at // 30, dice.choice([aloud, secret])
        halves[half] = from_state(to_state(halves[half].changed(change, at, f"deed {at}", hearing)))
        if hearing is aloud:
            without[half] = from_state(to_state(without[half].changed(change, at, f"deed {at}", hearing)))
        assert tell(halves[half], "1", company, Clock(at, 0)) == tell(without[half], "1", company, Clock(at, 0))
    assert tell(merged(*halves, 0), "1", company, Clock(60, 0)) == tell(merged(*without, 0), "1", company, Clock(60, 0))


def test_a_secret_that_an_admin_corrects_leaves_the_public_value(service):
    service.post("a", deed(0, set={"guild": "Owls"}), deed(1, set={"guild": "Nightshade"}, private_to=MIRA[0]))
    service.ok("PATCH", "/v1/admin/npcs/goldie/records/2001", {"set": {"guild": "Foxglove"}})
    assert told(service, "a").records["2001"].values == {"guild": "Foxglove"}
    service.post("a", event("enter", OTTO, 2))
    assert told(service, "a").records["2001"].values == {"guild": "Owls"}


def test_under_strict_a_record_is_told_only_to_those_who_all_saw_it_made(service):
    service.configure(discretion="strict")
    service.post("a", roster(MIRA, OTTO), deed(1, set={"rank": 3}))
    assert told(service, "a").records["2001"].values == {"rank": 3}
    service.post("a", event("enter", ZOE, 2))
    assert told(service, "a").records == {}


def test_rollback_and_prune_leave_the_records(service):
    service.post("a", deed(add={"debt": 120}, standing=-20), chat(MIRA, "I have a dog called Rex", 1))
    before = records(service)
    service.compact()
    run = service.ok("GET", "/v1/admin/runs")["runs"][-1]["id"]
    service.ok("POST", f"/v1/admin/runs/{run}/rollback", {})
    service.compact()
    assert service.ok("POST", "/v1/admin/prune", {"older_than_days": 0})["pruned"] == 2
    assert records(service) == before != EMPTY


def test_standing_fades_only_where_it_is_set_to(service):
    ten_days_ago = time.time() - T0 - 10 * DAY
    service.post("a", deed(ten_days_ago, "attacked Brom", standing=-80))
    assert records(service)["standing"]["score"] == -80
    service.configure(standing_half_life_days=5)
    (arrival,) = service.post("b", event("enter", MIRA, ten_days_ago + 10 * DAY))["arrivals"]
    for standing in (records(service)["standing"], arrival["records"]["standing"]):
        assert (standing["score"], standing["tier"], standing["reasons"][0]["change"]) == (-20, "wary", -80)


def test_deeds_that_lose_their_reasons_still_count_and_fade_alike():
    every = [Deed(f"deed {n}", (-1) ** n * (n % 7 + 1) + 1, n * DAY, Hearing(frozenset("1"))) for n in range(200)]
    kept = []
    for each in reversed(every):
        kept = with_deeds(kept, [each], 30)
    clock = Clock(220 * DAY, 30)
    assert len(kept) <= 21 and standing_of(kept, clock).score == standing_of(every, clock).score != 0
    assert standing_of(kept, Clock(2000 * DAY, 30)).reasons == []


@pytest.mark.parametrize(
    ("score", "tier"),
    [
        (-50, "hostile"),
        (-49.5, "wary"),
        (-15, "wary"),
        (-14, "neutral"),
        (14, "neutral"),
        (15, "friendly"),
        (50, "devoted"),
    ],
)
def test_tiers(score, tier):
    assert tier_of(score) == tier
