"""Otto may not chat with Mira. Nothing that she says reaches him through the NPC."""

import json
import random
import re

import pytest

from regulars.memory.voice.blocks import GROUP_MEMORY
from tests.replies.steps import erase, link, reply, status, sync
from tests.support.client import DAY, MIRA, OTTO, ZOE, chat, event, roster
from tests.support.letta_app_server import MODEL
from tests.support.loopback import event_stream

BOAT = "My boat is called Marigold"


def mira_says(text, at):
    return chat(MIRA, text, at, left_out=[OTTO[0]])


def told(service, server):
    return json.dumps(
        [
            service.context(server, query="boat Marigold"),
            service.recall(server, "boat Marigold"),
            service.memory(server),
        ]
    )


@pytest.mark.parametrize("discretion", ["open", "witnessed", "strict"])
def test_neither_the_line_nor_its_answer_nor_their_notes_come_up_in_front_of_him(with_model, model, discretion):
    service, model.says = with_model(), "The Marigold is a fine boat."
    service.configure(discretion=discretion)
    said = reply(service, "a", mira_says(BOAT, 1), events=[roster(MIRA, OTTO, ZOE)])
    assert (said["audience"], said["left_out"], said["private"]) == (["2001", "2003"], ["2002"], False)
    assert all("2002" not in line["audience"] for line in service.lines())
    assert "Marigold" not in told(service, "a")
    service.compact()
    for day, group in enumerate([(OTTO,), (MIRA, OTTO), (ZOE, OTTO), (MIRA, ZOE)], 1):
        service.post(f"s{day}", roster(*group, at=day * DAY))
        assert ("Marigold" in told(service, f"s{day}")) == (OTTO not in group)


def test_she_is_still_answered_from_her_memory_while_he_stands_by_but_not_from_her_whispers(with_model, model):
    service = with_model()
    service.post("a", chat(MIRA, "The key is under the anvil", private_to=MIRA[0]), roster(MIRA, OTTO, at=1))
    service.post("a", mira_says(BOAT, 2), chat(OTTO, "My cat is called Biscuit", 3, left_out=[MIRA[0]]))
    assert not reply(service, "a", mira_says("What is my boat called?", 4))["private"]
    assert [word in model.last for word in ("Marigold", "Biscuit", "anvil", "otto")] == [True, False, False, False]
    assert "Marigold" in service.context("a", left_out=[OTTO[0]])["text"]


def test_a_later_answer_that_could_repeat_her_words_is_kept_from_him_too(with_model, model):
    service, model.says = with_model(), "The Marigold."
    service.post("a", roster(MIRA, OTTO), mira_says(BOAT, 1), event("leave", OTTO, 2))
    assert reply(service, "a", chat(MIRA, "What is my boat called?", 30))["left_out"] == ["2002"]
    assert service.context("a")["left_out"] == ["2002"]
    service.post("a", event("enter", OTTO, 60))
    assert "Marigold" not in told(service, "a")


def test_her_greeting_is_not_for_him(with_model):
    greet = {"id": "g", "who": {"id": MIRA[0]}, "left_out": [OTTO[0], MIRA[0]]}
    said = reply(with_model(), "a", greet=greet, events=[roster(MIRA, OTTO)])
    assert (said["audience"], said["left_out"]) == (["2001"], ["2002"])


@pytest.mark.slow
def test_it_holds_after_a_restore(start_service, tmp_path):
    service = start_service()
    service.configure(discretion="open")
    service.post("a", roster(MIRA, OTTO), mira_says(BOAT, 1))
    service.compact()
    restored = start_service()
    service.cli("export", str(tmp_path / "game.jsonl"))
    restored.cli("import", str(tmp_path / "game.jsonl"))
    for day, group in enumerate([(MIRA,), (MIRA, OTTO)], 1):
        restored.post(f"s{day}", roster(*group, at=day * DAY))
        assert ("Marigold" in told(restored, f"s{day}")) == (OTTO not in group)


@pytest.mark.parametrize("was_in_the_group", [True, False])
def test_his_id_goes_with_his_erasure_and_he_is_still_not_told(with_model, model, was_in_the_group):
    service, model.says = with_model(), "The Marigold is a fine boat."
    reply(service, "a", mira_says(BOAT, 1), events=[roster(MIRA, *[OTTO] * was_in_the_group)])
    service.compact()
    erase(service, OTTO)
    assert '"2002"' not in json.dumps(service.journal())
    assert "2002" not in str(service.sql("select hearings from regulars.notes"))
    assert service.sql("select from regulars.stays where participant = '2002'") == []
    for day, group in enumerate([(MIRA,), (MIRA, OTTO)], 1):
        service.post(f"s{day}", roster(*group, at=day * DAY))
        assert ("Marigold" in told(service, f"s{day}")) == (OTTO not in group)


def test_lettas_blocks_and_history_never_carry_it_to_him(with_api, letta_api):
    service = with_api()
    link(service, model=MODEL)
    service.post("a", chat(MIRA, "Nice weather"))
    assert reply(service, "a", mira_says(BOAT, 2), events=[roster(MIRA, OTTO, at=1)])["text"]
    assert reply(service, "a", chat(OTTO, "What did she say?", 3, left_out=[MIRA[0]]))["text"]
    assert reply(service, "a", chat(ZOE, "What did she say?", 4))["text"]
    assert ["Marigold" in prompt for prompt in letta_api.prompts] == [True, False, False]
    service.post("a", roster(MIRA, at=5))
    sync(service)
    assert "Marigold" not in json.dumps(letta_api.writes)
    assert "Nice weather" in letta_api.values(status(service)["agent_id"])[GROUP_MEMORY]


@pytest.mark.slow
def test_in_a_random_story_no_word_reaches_one_who_was_left_out_of_it(with_model, model):
    """The voice repeats the oldest word that it is told, and everything is compacted on the way."""
    service, chance = with_model(), random.Random(3)
    service.configure(discretion="open", replies_per_minute=0, reflect_every=5)
    barred, group, repeated = {}, set(), 0

    def check(text, listeners):
        found = {int(each) for each in re.findall(r"x(\d+)x", text)}
        assert [each for each in found if barred[each] & listeners] == []
        return found

    for step in range(40):
        who, roll, at = chance.choice([MIRA, OTTO, ZOE]), chance.random(), step * DAY // 4
        if roll < 0.35:
            group ^= {who}
            service.post("a", roster(*group, at=at))
            service.compact()
        else:
            group.add(who)
            barred[step] = group & {MIRA: {OTTO}, OTTO: {MIRA}, ZOE: set()}[who]
            left_out = [each[0] for each in barred[step]]
            text = chance.choice(["My boat is called x{}x", "I promise to bring you x{}x", "what did i say about x{}x"])
            line = chat(who, text.format(step), at, left_out=left_out)
            if roll > 0.85:
                line |= {"type": "action", "text": f"found x{step}x", "set": {"found": f"x{step}x"}, "standing": 5}
            model.fault = lambda request: _repeating(model, request)
            assert reply(service, "a", line)["text"]
            repeated += len(check(model.last, group - barred[step])) > 1
        for query in ("what is my boat called", "what did we talk about last time"):
            check(json.dumps([service.context("a", query=query), service.recall("a", query)]), group)
        check(json.dumps(service.memory("a")), group)
    assert repeated > 10 and any(barred.values())


def _repeating(model, request):
    oldest = min(map(int, re.findall(r"x(\d+)x", json.dumps(request))))
    return event_stream(model.as_anthropic([f"Ah, x{oldest}x again."], 1)[1])
