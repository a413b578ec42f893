import json

import pytest

from regulars.memory.notes.note import SHELF_BYTES
from regulars.postgres.notes.shelves import current_notes
from tests.notes.support import GOLDIE, facts, make_due, notes, pending, runs, step, visit
from tests.support.client import DAY, MIRA, OTTO, T0, ZOE, chat, event, eventually, roster
from tests.support.scripted_model import fact, finishing


def talk(count, start=0, who=MIRA):
    return [
        chat(who, f"crate {turn} holds rope, tar and {turn * 7} nails", turn) for turn in range(start, start + count)
    ]


def shelf(service, who):
    async def read(runtime):
        async with runtime.database.connection() as connection:
            return await current_notes(connection, "default", "goldie", [str(who[0])])

    return service.call(read)


def shelved_bytes(service, who):
    return service.sql("select sum(size) from regulars.shelves where holder = $1", str(who[0]))[0][0]


@pytest.mark.slow
def test_a_short_visit_is_known_at_the_next_greeting_on_another_server(start_service):
    service = start_service(worker=True)
    visit(service, "My boat is called Marigold", compact=False)
    eventually(lambda: "Marigold" in facts(service))
    service.post("b", event("enter", MIRA, DAY))
    assert "Marigold" in service.context("b")["text"]


def test_an_idle_npc_costs_nothing(service):
    service.post("a", *talk(5))
    assert [step(service), step(service)] == [True, False]
    assert (service.compact()["runs"], len(runs(service))) == (0, 1)


def test_switched_off_it_runs_only_by_hand(service):
    service.post("a", *talk(5))
    service.configure(compact_every=0)
    step(service)
    assert (pending(service), step(service)) == (5, False)
    assert service.compact()["lines"] == 5


def test_a_backlog_is_taken_in_bounded_windows_in_order(service):
    service.post("a", *talk(450))
    while step(service):
        pass
    windows = [(run["first_turn"], run["last_turn"]) for run in runs(service) if run["kind"] == "compaction"]
    assert windows[::-1] == [(1, 200), (201, 400), (401, 450)]
    assert (pending(service), len(service.lines())) == (0, 450)


def test_the_newer_fact_supersedes_and_the_history_stays(service):
    visit(service, "I love fishing")
    report = visit(service, "I hate fishing", day=1)
    assert (facts(service), report["notes_added"], report["notes_superseded"]) == ('"I hate fishing"', 1, 1)
    assert [note["ended"] for note in notes(service, history=True)] == [None, "superseded"]


def test_an_older_fact_compacted_later_never_replaces_the_newer(service):
    visit(service, "I hate fishing", day=5)
    visit(service, "I love fishing", day=1)
    assert facts(service) == '"I love fishing", and later "I hate fishing"'


def test_a_denial_ends_only_what_it_denies(service):
    visit(service, "I'm a blacksmith", "I live in Thornby")
    visit(service, "I'm not a baker", "I don't live in Thornby", day=1)
    held = ("I'm a blacksmith", "I'm not a baker", "I don't live in Thornby")
    assert {note["text"] for note in notes(service)} == {f'"{each}"' for each in held}


def test_a_talk_is_read_across_the_edges_of_windows(service):
    said = [(MIRA, "i have a cat"), (GOLDIE, "What is its name?"), (MIRA, "snowball"), (MIRA, "shes all white")]
    for turn, (who, text) in enumerate(said):
        service.post("a", chat(who, text, turn))
        service.compact()
    (note,) = notes(service, kind="participant")
    assert note["text"] == '"i have a cat", then "snowball" when asked "What is its name?", then "shes all white"'
    assert len(note["sources"]) == 4


def test_a_whisper_does_not_continue_a_public_line(service):
    for turn, line in enumerate([{"text": "i have a cat"}, {"text": "her name is mochi", "private_to": MIRA[0]}]):
        service.post("a", chat(MIRA, at=turn, **line))
        service.compact()
    assert [note["text"] for note in notes(service) if not note["private"]] == ['"i have a cat"']
    assert {len(note["sources"]) for note in notes(service)} == {1}


def test_a_deed_on_another_server_keeps_a_promise_and_a_rollback_reopens_it(service):
    visit(service, "I promise to bring you two pears")
    service.post("b", event("action", MIRA, DAY, text="gave Goldie two pears"))
    service.compact()
    assert facts(service).splitlines() == [
        "gave Goldie two pears",
        'promised "I promise to bring you two pears" (kept)',
    ]
    last = next(run for run in runs(service) if run["kind"] == "compaction")
    service.ok("POST", f"/v1/admin/runs/{last['id']}/rollback", {})
    assert [fact.get("state") for fact in service.participant(MIRA)["facts"]] == ["open"]


def test_a_promise_is_dated_by_the_players_own_day(service):
    service.post("a", chat(MIRA, "I promise to bring you pears tomorrow") | {"at": "2025-03-10T19:30:00-07:00"})
    service.compact()
    assert 'tomorrow" [11 Mar 2025]' in facts(service)


def test_a_note_that_is_asked_about_gains_weight(service):
    visit(service, "I love kites", "I love marbles")
    visit(service, "do u remember my kites", day=1)
    kites, marbles = sorted(shelf(service, MIRA), key=lambda note: note.id)[:2]
    assert kites.weight > marbles.weight


def test_a_huge_milestone_hides_nothing_else(service):
    deeds = [
        event("action", MIRA, text=text, milestone=True) for text in ("slew the dragon", "竜" * 8000, "won " * 1975)
    ]
    service.post("a", *deeds, *(event("action", MIRA, text=f"caught star {n}") for n in range(40)))
    service.compact()
    assert (len(shelf(service, MIRA)), len(notes(service, kind="milestone"))) == (41, 3)


def test_servers_that_compact_at_once_agree_on_the_latest_fact(service):
    for day in range(24):
        visit(service, "I love fishing", day=day, compact=False)
    make_due(service)

    async def work(runtime):
        while (await runtime.compactor.step()).groups:
            pass

    for worker in [service.begin(work) for _ in range(6)]:
        worker.result(60)
    assert [(note["text"], note["at"]) for note in notes(service)] == [('"I love fishing"', T0 + 23 * DAY + 1)]
    assert sum(run["lines"] for run in runs(service)) == 24


def test_whispers_are_compacted_apart_and_stay_private(service):
    secret = chat(MIRA, "I have a stolen crown", 2, private_to=MIRA[0])
    service.post("a", roster(MIRA, OTTO), chat(MIRA, "I love fishing", 1), secret, chat(OTTO, "I love cards", 3))
    service.compact()
    assert [run["lines"] for run in runs(service)] == [1, 2]
    assert "crown" not in json.dumps([service.context("a"), service.memory("a")])
    assert "crown" in facts(service)


def test_either_telling_of_a_fact_is_enough(service):
    service.configure(discretion="strict")
    for day, other in enumerate([OTTO, ZOE]):
        visit(service, (other, "hi"), "I breed owls", day=day)
    for other, is_told in [(OTTO, True), (ZOE, True), ((9, "Nox"), False)]:
        service.post(other[1], roster(MIRA, other, at=3 * DAY))
        text = service.context(other[1])["text"]
        assert (text.count('"I breed owls"'), "owls" in text) == (is_told, is_told)


def test_a_crowd_loads_a_bounded_number_of_notes_with_each_ones_best(service):
    crowd = [(number, f"Guest{number}") for number in range(1, 201)]
    service.post("a", *(chat(who, f"My boat is called Boat{who[0]}", who[0]) for who in crowd), *talk(200, 300))
    service.compact()
    assert service.sql("select count(*) from regulars.shelves")[0][0] < 250
    assert facts(service, crowd[77]) == '"My boat is called Boat78"'


@pytest.mark.usefixtures("with_scenes")
class TestReflection:
    def test_old_scenes_roll_up_and_the_originals_stay(self, service):
        for day in range(20):
            visit(service, f"the tide brought {day + 2} barrels ashore", day=day)
        (summary,) = notes(service, kind="summary")
        assert summary["text"].startswith("15 Jun 2025 to 26 Jun 2025: Mira told that the tide brought 2 barrels")
        assert (len(summary["inherits"]), len(notes(service, kind="scene"))) == (12, 20)
        assert len(shelf(service, MIRA)) == 9

    def test_a_summary_holds_only_what_its_holder_heard(self, service):
        service.post("a", roster(MIRA), *talk(160), roster(MIRA, OTTO, at=160), *talk(480, 160, OTTO))
        service.compact()
        summaries = [note for note in shelf(service, OTTO) if note.kind == "summary"]
        first_heard = service.sql("select ref from regulars.entries where turn = 161 and type = 'chat'")[0][0]
        assert summaries
        assert min(ref for note in summaries for ref in note.sources) >= first_heard

    @pytest.mark.slow
    def test_a_shelf_stays_under_10_kb_and_a_flood_of_one_kind_spares_the_rest(self, service):
        deed = event("action", MIRA, 0, text="was given the Lantern of Tides", milestone=True)
        service.post("a", deed, chat(MIRA, "My boat is called Marigold"))
        for start in range(0, 900, 300):
            flood = [event("action", MIRA, n, text=f"caught star {n}") for n in range(start, start + 300)]
            service.post("a", *flood, *talk(300, start))
            service.compact()
            assert shelved_bytes(service, MIRA) <= SHELF_BYTES
        texts = " ".join(note.text for note in shelf(service, MIRA))
        assert all(word in texts for word in ("Lantern of Tides", "Marigold", "star 899", "nails"))
        assert len(notes(service, kind="deed")) == 900

    def test_switched_off_the_active_notes_are_still_bounded(self, service):
        service.configure(reflect_every=0)
        service.post("a", *(chat(MIRA, f"My boat is called Northern Star {n}", n) for n in range(400)))
        service.compact()
        assert shelved_bytes(service, MIRA) > SHELF_BYTES >= sum(note.size for note in shelf(service, MIRA))


class TestARunInFlight:
    @pytest.fixture
    def flight(self, with_model, model):
        """A worker that is waiting for the model's answer."""
        model.script = [finishing(fact("owns crates", 1))]
        model.may_answer.clear()
        with_model.configure(compact_every=5)
        with_model.post("a", *talk(5))
        future = with_model.begin(lambda runtime: runtime.compactor.step())
        eventually(lambda: model.requests)
        return future

    @staticmethod
    def land(flight, model):
        model.may_answer.set()
        flight.result(60)

    def test_holds_no_lock_and_loses_no_mark(self, with_model, model, flight):
        with_model.post("a", *talk(5, 5))
        assert len(with_model.context("a")["sources"]) == 10
        assert not step(with_model)
        self.land(flight, model)
        assert (pending(with_model), step(with_model), pending(with_model)) == (5, True, 0)

    def test_cannot_commit_once_its_lease_has_run_out(self, with_model, model, flight):
        make_due(with_model)
        self.land(flight, model)
        assert (pending(with_model), notes(with_model), runs(with_model)) == (5, [], [])

    def test_is_taken_over_and_the_window_is_compacted_once(self, with_model, model, flight):
        make_due(with_model)
        other = with_model.begin(lambda runtime: runtime.compactor.step())
        eventually(lambda: len(model.requests) == 2)
        self.land(flight, model)
        other.result(60)
        assert (pending(with_model), len(notes(with_model, history=True)), len(runs(with_model))) == (0, 1, 1)

    def test_cannot_commit_after_lines_were_taken_away(self, with_model, model, flight):
        with_model.sql("delete from regulars.entries where turn = 5")
        with_model.sql("update regulars.groups set epoch = epoch + 1")
        self.land(flight, model)
        assert (pending(with_model), notes(with_model)) == (4, [])
        make_due(with_model)
        assert (step(with_model), pending(with_model)) == (True, 0)

    def test_is_waited_for_by_a_compaction_by_hand(self, with_model, model, flight):
        by_hand = with_model.begin(lambda runtime: runtime.compactor.compact("default", "goldie"))
        with pytest.raises(TimeoutError):
            by_hand.result(0.3)
        self.land(flight, model)
        assert (by_hand.result(60), pending(with_model)) == ([], 0)

    def test_gives_its_group_back_when_the_worker_stops(self, with_model, model, flight):
        flight.cancel()
        eventually(lambda: with_model.sql("select 1 from regulars.groups where lease is null and held_until < now()"))
        assert pending(with_model) == 5
