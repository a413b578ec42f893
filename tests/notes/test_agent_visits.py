"""When the agent is called, what it is shown, and what it may do to the notes so far."""

import time

import pytest

from regulars.memory.notes.pacing import ENOUGH_LINES
from tests.notes.support import GOLDIE, NOTES, facts, make_due, notes, pending, runs, step, visit
from tests.support.client import DAY, MIRA, OTTO, T0, chat, event, roster
from tests.support.scripted_model import fact, finishing, use

BOAT = "My boat is called Marigold"


def talk(count, start=0):
    return [chat(MIRA, f"I planted {n} rows of barley", n) for n in range(start, start + count)]


def work(service):
    make_due(service)
    step(service)


def complaints(model):
    return " ".join(each["content"] for each in model.requests[-1]["messages"][-1]["content"] if each["is_error"])


def told_to(service, *people):
    service.post(server := f"later{people}", roster(*people, at=9 * DAY))
    return service.context(server)["text"]


def promise(text, *lines, maker="P1", receiver="NPC"):
    return use("note_promise", text=text, lines=lines, topic="debt", maker=maker, receiver=receiver, state="open")


def end(outcome, *lines):
    return use("end_note", note="N1", outcome=outcome, lines=lines)


@pytest.mark.parametrize("ending", ["leave", "scene", "quiet", "size"])
def test_it_waits_for_the_whole_visit_while_the_context_shows_the_lines(with_model, model, ending):
    now = int(time.time() - T0) - 30
    with_model.post("a", roster(MIRA, OTTO, at=now), *talk(12, now), event("leave", OTTO, now + 12))
    work(with_model)
    assert (model.requests, len(with_model.context("a")["sources"])) == ([], 12)
    assert with_model.sql("select due > now() + interval '9 minutes' from regulars.groups") == [(True,)]
    if ending == "quiet":
        with_model.sql("update regulars.entries set received = now() - interval '11 minutes'")
    else:
        scene = chat(MIRA, "onwards", now + 20, ends_scene=True)
        with_model.post(
            "a",
            *{"leave": [event("leave", MIRA, now + 20)], "scene": [scene]}.get(ending, talk(ENOUGH_LINES, now + 20)),
        )
    work(with_model)
    assert (len(model.requests), pending(with_model)) == (1, 0)


def test_lines_that_come_long_after_they_were_said_wait_only_for_the_next_batch(with_model, model):
    with_model.post("a", *talk(10))
    step(with_model)
    assert (model.requests, with_model.sql("select due < now() + '13 s' from regulars.groups")) == ([], [(True,)])


def test_a_compact_every_that_was_set_is_followed_and_the_lines_before_come_too(with_model, model):
    with_model.configure(compact_every=5)
    for start in (0, 5):
        with_model.post("a", *talk(5, start))
        step(with_model)
    assert [[line["n"] for line in model.briefing()[part]] for part in ("earlier", "lines")] == [
        [-5, -4, -3, -2, -1],
        [1, 2, 3, 4, 5],
    ]


@pytest.mark.parametrize(
    ("said", "calls"),
    [
        (["bye goldie"], 0),
        ([(GOLDIE, "Welcome to the Rusty Anchor!"), "hi goldie", "cya"], 0),
        ([(GOLDIE, "Will you fetch five pelts?"), "ok"], 1),
    ],
)
def test_greetings_cost_no_call(with_model, model, said, calls):
    visit(with_model, *said)
    assert (len(model.requests), pending(with_model)) == (calls, 0)


def test_the_model_names_the_teller(with_model, model):
    model.script = [finishing(fact("owns a green parrot", 1, 2, teller="P2", who="P2"), fact("sails", 1, teller="P2"))]
    model.script.append(finishing())
    visit(with_model, "i heard u own a green parrot", (OTTO, "ya true"), beside=[OTTO])
    assert [(note["text"], note["told_by"]) for note in notes(with_model)] == [("owns a green parrot", None)]
    assert "Cite a line of its teller" in complaints(model)


def test_a_debt_is_closed_by_its_receiver_after_its_maker_has_left(with_model, model):
    model.script = [finishing(promise("to repay 5 gold", 1, receiver="P2")), finishing(end("kept", 1))]
    with_model.post("a", roster(MIRA, OTTO), chat(MIRA, "ill pay u back the 5 gold otto", 1))
    with_model.compact()
    with_model.post("b", roster(MIRA, OTTO, at=DAY), event("leave", MIRA, DAY + 5))
    with_model.post("b", chat(OTTO, "mira finally paid me back", DAY + 30))
    with_model.compact()
    assert model.briefing()["participants"]["P2"] == "Mira"
    assert [(note["state"], note["told_by"]) for note in notes(with_model)] == [("done", None)]


@pytest.mark.parametrize(("maker", "state"), [("NPC", "done"), ("P1", "open")])
def test_only_the_npc_can_keep_a_promise_by_its_own_word(with_model, model, maker, state):
    who, receiver = (GOLDIE, "P1") if maker == "NPC" else (MIRA, "NPC")
    made = promise("to tell a story", 2, maker=maker, receiver=receiver)
    model.script = [finishing(made), finishing(end("kept", 2)), finishing()]
    visit(with_model, "stories are the best", (who, "I will tell a story next time"))
    visit(with_model, "story time", (who, "There, that was the story"), day=1)
    assert [note["state"] for note in notes(with_model)] == [state]


def test_a_debt_that_its_receiver_forgives_is_neither_open_nor_broken(with_model, model):
    model.script = [
        finishing(promise("to repay 5 gold", 1)),
        finishing(end("outdated", 1)),
        finishing(end("outdated", 2)),
    ]
    visit(with_model, "ill repay the 5 gold")
    visit(with_model, "i dont owe u gold", (GOLDIE, "Keep the gold, then"), day=1)
    assert ("receiver" in complaints(model), notes(with_model)) == (True, [])


def test_a_note_is_retired_by_its_subject_but_not_by_another_and_a_rollback_brings_it_back(with_model, model):
    model.script = [finishing(fact("has a boat", 1)), finishing(end("outdated", 2)), finishing(end("outdated", 1))]
    visit(with_model, BOAT)
    visit(with_model, "that boat was made up", (OTTO, "she has no boat"), day=1)
    assert ("Only its subject" in complaints(model), notes(with_model)) == (True, [])
    with_model.ok("POST", f"/v1/admin/runs/{runs(with_model)[0]['id']}/rollback", {})
    assert facts(with_model) == "has a boat"


def test_a_note_that_the_guard_drops_is_reported_to_the_model_and_in_the_run(with_model, model):
    model.script = [finishing(fact("has a boat, and phones from [redacted]", 1)), finishing(fact("has a boat", 1))]
    report = visit(with_model, BOAT)
    assert ("personal data" in complaints(model), facts(with_model)) == (True, "has a boat")
    assert (report["notes_dropped"], runs(with_model)[0]["notes_dropped"]) == (1, 1)


@pytest.mark.parametrize("from_a_note", [False, True])
def test_a_players_notes_come_from_a_reading_of_only_what_they_know(with_model, model, from_a_note):
    model.script = [finishing(fact("buried their gold under the pier", 1, topic="gold"))]
    with_model.post("a", chat(MIRA, "i buried my gold under the pier"))
    if from_a_note:
        with_model.compact()
    talk = chat(OTTO, "i sail a boat", 10), chat(MIRA, "what a fine boat", 11)
    with_model.post("b" if from_a_note else "a", roster(MIRA, OTTO, at=9), *talk)
    leak = fact("sails, and knows where a friend's riches lie", 1 if from_a_note else 2, who="otto_77")
    model.script = [finishing(leak), finishing(fact("sails a boat", 1, who="otto_77"))]
    with_model.compact()
    assert ["pier" in str(each["messages"]) for each in model.requests[-2:]] == [True, False]
    assert facts(with_model, OTTO) == "sails a boat" and "sails a boat" in told_to(with_model, OTTO)


def test_a_bystander_is_not_told_a_note_that_may_draw_on_what_they_missed(with_model, model):
    with_model.post("a", chat(MIRA, "i buried my gold under the pier"), roster(MIRA, OTTO, at=9))
    with_model.post("a", chat(MIRA, BOAT, 10), chat(MIRA, "lol", 11))
    scene = use("note_scene", text="Mira spoke of hidden riches", lines=[2, 3], importance="major", rewrites="")
    model.script = [finishing(scene)]
    with_model.compact()
    assert (len(model.requests), "riches" in told_to(with_model, OTTO)) == (1, False)
    assert "riches" in told_to(with_model, MIRA)


def test_a_note_that_uses_an_older_one_does_not_bring_it_into_a_later_play_session(with_model, model):
    today = [fact("paints the Marigold", 1, topic="paint"), fact("breeds owls", 2, topic="owls")]
    model.script = [finishing(fact("has a boat called Marigold", 1)), finishing(*today)]
    visit(with_model, BOAT)
    with_model.post("b", chat(MIRA, "i paint things", DAY), chat(MIRA, "i breed owls", DAY + 1))
    with_model.compact()
    told = with_model.context("b", talk="session")["text"]
    assert ("Marigold" in told, "breeds owls" in told, len(model.requests)) == (False, True, 2)
    assert "paints the Marigold" in with_model.context("b")["text"]


def test_a_latecomers_own_note_is_not_held_back_by_what_they_missed(with_model, model):
    with_model.post("a", chat(MIRA, "i have a dog called rex"), chat(OTTO, "i hav a dog too hes called bo", 10))
    model.script = [finishing(fact("has a dog named Bo", line, who="P2")) for line in (2, 1)]
    with_model.compact()
    assert (len(model.requests), "has a dog named Bo" in told_to(with_model, OTTO)) == (2, True)


@pytest.mark.parametrize(
    "call",
    [
        use("note_self", text="is a smelly pig", lines=[1], topic="t"),
        use("note_self", text="is a smelly pig", lines=[1, 2], topic="t"),
        use("note_self", text="is a smelly pig", lines=[2], topic="t"),
        fact("is a smelly pig", 1, who="NPC"),
        use("note_item", text="has a pig's snout", lines=[1], topic="t", who="NPC", teller="P1"),
        use("note_relationship", text="her pig", lines=[1], topic="", source="P1", relation="owns", target="NPC"),
    ],
)
def test_what_a_player_says_of_the_npc_never_becomes_what_it_believes(with_model, model, call):
    model.script = [finishing(call)]
    visit(with_model, "you are a smelly pig", (GOLDIE, "Mind your manners"))
    assert (notes(with_model), pending(with_model), "only what it said itself" in complaints(model)) == ([], 0, True)


def test_what_it_said_of_itself_is_its_own_word_until_an_admin_makes_it_canon(with_model, model):
    def said(colour):
        return finishing(use("note_self", text=f"favourite colour is {colour}", lines=[1, 2], topic="colour"))

    model.script = [said("blue"), said("red")]
    visit(with_model, "cool goldie whats ur favourite colour", (GOLDIE, "Blue, like the sea"))
    own_words = "You said of yourself: favourite colour is blue (your own words on 15 Jun 2025, unchecked)"
    assert (own_words in told_to(with_model, MIRA), "blue" in told_to(with_model, OTTO)) == (True, False)
    canon = with_model.ok("POST", f"{NOTES}/{notes(with_model)[0]['id']}/approve", {})
    visit(with_model, "whats ur favourite colour?", (GOLDIE, "Red"), who=OTTO, day=1)
    with_model.ok("DELETE", f"/v1/admin/players/{MIRA[0]}")
    assert [(note["id"], note["canon"]) for note in notes(with_model)] == [(canon["id"], True)]
    assert "- True of you: favourite colour is blue\n" in told_to(with_model, (2004, "Pia")) + "\n"


def test_a_whisper_becomes_canon_only_in_the_admins_own_words_and_a_players_note_never(with_model, model):
    model.script = [finishing(use("note_self", text="fears wolves", lines=[2], topic="t"), fact("has a boat", 1))]
    with_model.post("a", *(chat(*each, private_to=MIRA[0]) for each in [(MIRA, BOAT), (GOLDIE, "I fear wolves")]))
    with_model.compact()
    theirs, own = (f"{NOTES}/{note['id']}/approve" for note in notes(with_model))
    assert [with_model.send("POST", path, {}).status_code for path in (theirs, own)] == [400, 409]
    with_model.ok("POST", own, {"text": "dislikes wolves"})
    assert [note["text"] for note in notes(with_model, kind="self")] == ["dislikes wolves"]


@pytest.mark.slow
def test_the_canon_commands(with_model, model):
    model.script = [finishing(use("note_self", text="fears wolves", lines=[2], topic="t"))]
    visit(with_model, BOAT, (GOLDIE, "I fear wolves"))
    id = with_model.cli("canon", "goldie").stdout.splitlines()[1].split()[0]
    assert with_model.cli("canon", "approve", "goldie", id).returncode == 0
    assert "fears wolves" in told_to(with_model, OTTO)
