"""Batches that share a commit must end as they would have alone."""

import asyncio
import random

import pytest

from regulars.fair_semaphore import FairSemaphore
from regulars.memory.groups.servers import Server
from regulars.postgres.database import connection_quota
from regulars.postgres.ingest import batches as loading
from regulars.postgres.ingest import rows as store
from regulars.services.ingest.ingest import apply_within
from regulars.wire.events import read_events
from tests.ops.steps import holding
from tests.support.client import DAY, MIRA, OTTO, T0, ZOE, chat, event, roster

NOW = T0 + DAY


def at_once(service, batches):
    """Gives each server's outcome, or its error."""

    async def apply(runtime):
        work = (runtime.ingest.apply("default", server, read_events(raws, NOW)[0]) for server, raws in batches.items())
        return dict(zip(batches, await asyncio.gather(*work, return_exceptions=True), strict=True))

    return service.call(apply)


def said(service):
    return sorted((line["server_id"], line["text"], line["audience"]) for line in service.lines())


def commits(service):
    return service.sql("select count(distinct received) from regulars.entries")[0][0]


def test_batches_that_wait_together_share_a_commit_and_keep_their_own_rows_and_answers(service):
    outcomes = at_once(
        service, {"c": [chat(ZOE, "three")], "a": [chat(MIRA, "one")], "b": [chat(OTTO, "two")], "d": []}
    )
    assert commits(service) == 1
    assert said(service) == [("a", "one", ["2001"]), ("b", "two", ["2002"]), ("c", "three", ["2003"])]
    arrived = {server: [each.id for each in outcome.arrivals] for server, outcome in outcomes.items()}
    assert arrived == {"a": ["2001"], "b": ["2002"], "c": ["2003"], "d": []}


def test_a_player_on_two_servers_at_once_is_counted_on_both(service, caplog):
    at_once(service, {"a": [chat(MIRA, "one")], "b": [chat(MIRA, "two", 1)], "c": [chat(OTTO, "three")]})
    known = service.participant(MIRA)
    assert (known["visits"], known["interactions"], commits(service), caplog.records) == (2, 2, 2, [])


def test_a_server_that_was_changed_meanwhile_starts_again_alone(service, monkeypatch):
    service.post("a", event("enter", MIRA))
    save = store.save

    async def overtaken(connection, *arguments, **options):
        monkeypatch.undo()
        await connection.execute("update regulars.servers set version = version + 1 where server = 'a'")
        return await save(connection, *arguments, **options)

    monkeypatch.setattr(store, "save", overtaken)
    outcomes = at_once(service, {"a": [chat(MIRA, "one", 1)], "b": [chat(OTTO, "two", 1)]})
    assert [outcome.accepted for outcome in outcomes.values()] == [1, 1]
    assert said(service) == [("a", "one", ["2001"]), ("b", "two", ["2002"])]
    assert service.participant(MIRA)["interactions"] == 1


def test_a_server_whose_rows_are_held_does_not_hold_up_the_others(service):
    service.post("held", event("enter", MIRA))
    batches = {"held": [chat(MIRA, "late", 1)], "free": [chat(OTTO, "prompt", 1)]}

    async def begin(runtime):
        return [
            asyncio.create_task(runtime.ingest.apply("default", server, read_events(raws, NOW)[0]))
            for server, raws in batches.items()
        ]

    with holding(
        service.database_url, "select from regulars.servers where game = 'default' and server = 'held' for update"
    ):
        held, free = service.call(begin)
        service.call(lambda _: free)
        assert [line["text"] for line in service.lines()] == ["prompt"]
    assert service.call(lambda _: held).accepted == 1


def test_a_batch_that_breaks_takes_no_other_with_it(service, monkeypatch):
    apply = Server.apply

    def breaking(server, events):
        if events[0].text == "poison":
            raise ZeroDivisionError
        return apply(server, events)

    monkeypatch.setattr(Server, "apply", breaking)
    outcomes = at_once(service, {"a": [chat(MIRA, "fine")], "b": [chat(OTTO, "poison")]})
    assert isinstance(outcomes["b"], ZeroDivisionError)
    assert said(service) == [("a", "fine", ["2001"])]


def test_batches_that_share_the_commit_which_makes_an_npc_are_all_told_that_it_is_new(service):
    first = at_once(service, {"a": [chat(MIRA, "one")], "b": [chat(OTTO, "two")]})
    later = at_once(service, {"a": [chat(MIRA, "three", 1)], "c": [chat(ZOE, "four", 1)]})
    assert [each.new_npcs for each in (*first.values(), *later.values())] == [{"goldie"}, {"goldie"}, set(), set()]
    assert len(service.sql("select from regulars.npcs")) == 1


@pytest.mark.parametrize("seed", range(3))
def test_together_or_one_by_one_the_same_is_stored(start_service, seed):
    together, apart, dice = start_service(), start_service(), random.Random(seed)

    def random_event(server, at):
        kind = dice.choice(["enter", "leave", "chat", "chat", "quit"])
        return event(kind, (10 * server + dice.randrange(1, 4), "P"), at, text=f"at {at}")

    for service in (together, apart):  # A new NPC is new to each batch of the commit that makes it.
        service.configure("goldie", name="Goldie")
    batches = {}
    for number in range(20):
        fresh = {f"s{n}": [random_event(n, number * 20 + 4 * k) for k in range(4)] for n in range(5)}
        batches = fresh | dict(dice.sample(list(batches.items()), len(batches) // 5))  # One is sent again.
        alone = {server: at_once(apart, {server: raws})[server] for server, raws in batches.items()}
        assert at_once(together, batches) == alone
    assert said(together) == said(apart) != []
    for table in ("people", "stays"):
        rows = f"select row::text from regulars.{table} row order by 1"
        assert together.sql(rows) == apart.sql(rows)


def test_a_batch_is_not_kept_to_the_connection_quota_of_the_request_that_started_the_writer(service):
    async def apply(runtime):
        spent = FairSemaphore(1, wait_s=0.1)
        await spent.acquire("replies")
        connection_quota.set((spent, "replies"))
        return await runtime.ingest.apply("default", "a", read_events([chat(MIRA, "hello")], NOW)[0])

    assert service.call(apply).accepted == 1


# Every column that ingest writes, but for the database's clock and the random versions.
STORED = {
    "servers": "server, alive, last_at, closed_at, quits",
    "npcs": "npc, settings",
    "groups": "npc, server, state, members, turn, due is null",
    "people": "people",
    "stays": "stays",
    "entries": "npc, server, type, turn, scene, at, participant, audience, private_to, body",
    "receipts": "npc, server, key, turn, arrivals",
}


def any_event(dice, at):
    people = [(2000 + number, dice.choice(["Ann", 'B"ob', "Zoë"])) for number in range(4)]
    who, npc, at = dice.choice(people), dice.choice(["goldie", "brom"]), at - dice.choice([0, 0, 0, 30])
    return dice.choice(
        [
            event("enter", who, at, npc),
            event("leave", who, at, npc),
            chat(who, f"at {at}", at, npc),
            chat(who, "psst", at, npc, private_to=who[0], id=None),
            chat((f"npc:{npc}", "Me"), "well met", at, npc, to=who[0]),
            event("action", who, at, npc, text="won", milestone=True, ends_scene=True, data={"gold": 3}),
            roster(*dice.sample(people, 2), at=at, npc=npc),
            event("status", None, at, npc, status={"location": dice.choice(["Docks", "Inn"])}),
            event("quit", who, at) if dice.random() < 0.8 else event("shutdown", None, at),
        ]
    )


@pytest.mark.parametrize("seed", range(2))
def test_the_group_commit_and_a_transaction_of_its_own_answer_and_store_the_same(start_service, seed):
    shared, alone, dice, sent = start_service(), start_service(), random.Random(seed), []

    def in_a_transaction(server, raws):
        events = read_events(raws, NOW)[0]
        return alone.call(
            lambda runtime: runtime.database.atomically(lambda each: apply_within(each, "default", server, events))
        )

    for number in range(1, 40):
        sent.append((dice.choice("ab"), [any_event(dice, 40 * number + 7 * k) for k in range(dice.randrange(6))]))
        server, raws = dice.choice(sent) if number % 5 == 0 else sent[-1]
        assert at_once(shared, {server: raws})[server] == in_a_transaction(server, raws)
    for table, columns in STORED.items():
        rows = f"select row({columns})::text from regulars.{table} {table} where game = 'default' order by 1"
        assert shared.sql(rows) == alone.sql(rows) != [], table


def settle_in(service):
    """Post until the process knows the server well enough to save a line without reading first."""
    for at in range(3):
        service.post("a", chat(MIRA, "hello", at))


def test_a_members_line_is_saved_without_a_read_and_an_arrival_is_not(service, databases, monkeypatch):
    if databases.workers:
        pytest.skip("on Citus, every batch is read first")
    settle_in(service)
    loads, load = [], loading.load
    monkeypatch.setattr(loading, "load", lambda *arguments: loads.append(1) or load(*arguments))
    service.post("a", chat(MIRA, "one", 5), chat(("npc:goldie", "Goldie"), "two", 6))
    service.post("a")
    assert loads == []
    service.post("a", chat(OTTO, "three", 7))
    assert loads == [1]
    assert [line["text"] for line in service.lines()][3:] == ["one", "two", "three"]


def test_a_batch_that_was_not_read_first_meets_settings_that_have_just_changed(service):
    settle_in(service)
    service.configure("goldie", compact_every=1)
    service.post("a", chat(MIRA, "one", 5))
    assert service.sql("select due <= now() from regulars.groups")[0][0]


@pytest.mark.parametrize("change", ["delete from regulars.servers", "update regulars.servers set version = 7"])
def test_a_batch_that_was_not_read_first_meets_what_another_process_did(service, change):
    settle_in(service)
    service.sql("update regulars.groups set turn = 10")
    service.sql(change)
    service.post("a", chat(MIRA, "one", 5))
    assert service.lines()[-1]["turn"] == 11


def test_a_late_line_that_was_not_read_first_does_not_bring_back_an_erased_player(service):
    service.post("b", event("enter", OTTO, 10))
    settle_in(service)
    service.ok("DELETE", f"/v1/admin/players/{OTTO[0]}")
    service.post("a", chat(MIRA, "bye", 5, to=OTTO[0]))
    assert service.sql("select from regulars.stays where participant = '2002'") == []
