"""`/reply`, with the model voice. These rules hold for every voice."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from regulars.memory.voice.speech import fingerprint
from regulars.postgres.replies.replies import sweep
from regulars.services.replies.limits import NPC_ANSWERS
from tests.replies.steps import reply
from tests.support.client import DAY, MIRA, OTTO, ZOE, chat, event, eventually, roster
from tests.support.loopback import Loopback

GOLDIE, PIP = ("npc:goldie", "Goldie"), ("npc:pip", "Pip")


@pytest.fixture
def service(with_model):
    return with_model()


@pytest.fixture
def threads(model):
    with ThreadPoolExecutor(8) as threads:
        yield threads
        model.gate.set()


def test_one_call_records_the_line_asks_the_voice_and_records_the_answer(service, model):
    service.post("a", chat(MIRA, "My boat is called Marigold"), event("leave", MIRA, 9))
    answer = reply(service, "b", chat(MIRA, "What is my boat called?", DAY))
    assert (answer["text"], answer["skipped"], answer["private"]) == ("Fair winds.", None, False)
    assert [arrival["visits"] for arrival in answer["arrivals"]] == [2]
    assert all(words in model.last for words in ("Marigold", "You mend nets.", "crisis", "Mira says: What is my boat"))
    last = service.lines()[-1]
    assert (last["participant"], last["text"], last["to"]) == ("npc:goldie", "Fair winds.", "2001")


def test_a_line_is_answered_once_also_by_two_processes_at_the_same_time(service, with_model, model, threads):
    other, line = with_model(service.database_url), chat(MIRA, "Hello")
    model.gate.clear()
    calls = [threads.submit(reply, each, "a", line) for each in (service, other) * 3]
    eventually(lambda: model.prompts)
    model.gate.set()
    assert {call.result()["text"] for call in calls} == {"Fair winds."}
    model.says = "Something else."
    assert reply(service, "a", line)["text"] == "Fair winds."
    assert (len(model.prompts), len(service.lines())) == (1, 2)


def test_a_failure_keeps_the_line_and_is_tried_afresh(service, model):
    line, model.status = chat(MIRA, "Hello"), 401
    answer = reply(service, "a", line)
    assert (answer["text"], answer["skipped"]) == (None, "misconfigured")
    assert "ANTHROPIC_API_KEY" in answer["detail"]
    assert [each["text"] for each in service.lines()] == ["Hello"]
    model.status = 200
    assert reply(service, "a", line)["text"] == "Fair winds."


def test_a_voice_that_hangs_is_given_up_at_the_deadline(with_model, model):
    service = with_model(reply_timeout_s=1)
    model.gate.clear()
    assert reply(service, "a", chat(MIRA, "Hello"))["skipped"] == "timeout"
    assert len(service.lines()) == 1
    assert service.sql("select * from regulars.reply_claims") == []


def test_the_claim_of_a_process_that_died_runs_out(service):
    line = chat(MIRA, "Hello")
    key = "reply-" + fingerprint(f"{line['who']['id']} {line['id']}")
    service.sql(
        "insert into regulars.reply_claims values ('default', 'goldie', 'a', $1, gen_random_uuid(), now())", key
    )
    assert reply(service, "a", line)["text"] == "Fair winds."


def test_the_answer_is_heard_by_those_who_heard_the_line_and_not_by_who_came_meanwhile(service, model, threads):
    model.gate.clear()
    call = threads.submit(reply, service, "a", chat(MIRA, "Hello", 1), events=[roster(MIRA, OTTO)])
    eventually(lambda: model.prompts)
    service.post("a", event("enter", ZOE, 2))
    model.gate.set()
    call.result()
    service.post("a", roster(ZOE, at=3))
    assert "Fair winds" not in service.context("a")["text"]
    service.post("a", roster(OTTO, at=4))
    assert "Fair winds" in service.context("a")["text"]


@pytest.mark.parametrize("discretion", ["strict", "witnessed"])
def test_one_who_left_between_the_line_and_its_answer_did_not_hear_the_answer(service, model, discretion):
    service.configure(discretion=discretion)
    line, model.says = chat(MIRA, "Where is my key?", 2), "Under the anvil."
    service.post("a", chat(MIRA, "My key is under the anvil"), event("enter", OTTO, 1), line, event("leave", OTTO, 3))
    assert reply(service, "a", line)["audience"] == ["2001"]
    service.post("a", roster(OTTO, at=60))
    assert "anvil" not in service.context("a", query="key anvil")["text"]


@pytest.mark.parametrize(
    ("says", "text", "skipped"),
    [("", None, "max_tokens"), ("Well, the", None, "max_tokens"), ("Fair winds. And the", "Fair winds.", None)],
)
def test_a_stop_at_max_tokens_is_named_and_only_whole_sentences_are_spoken(service, model, says, text, skipped):
    model.says, model.stop_reason = says, "max_tokens"
    answer = reply(service, "a", chat(MIRA, "Hello"))
    assert (answer["text"], answer["skipped"], "max_tokens" in answer["detail"]) == (text, skipped, True)


def test_an_npc_may_name_its_own_model(service, model):
    service.configure("pip", voice="model", model="large")
    for npc in ("goldie", "pip"):
        reply(service, "a", chat(MIRA, "Hello", npc=npc), npc)
    assert [prompt["model"] for prompt in model.prompts] == ["claude-haiku-5-5", "large"]


def test_an_npc_greets_another(service, model):
    answer = reply(service, "a", greet={"id": "g", "who": {"id": PIP[0]}}, events=[roster(PIP)])
    assert (answer["text"], answer["audience"], "Pip has just come" in model.last) == ("Fair winds.", [PIP[0]], True)


def test_the_answer_to_a_whisper_is_private(service, model):
    whisper = chat(MIRA, "The key is under the anvil", 1, private_to=MIRA[0])
    assert reply(service, "a", whisper, events=[roster(MIRA, OTTO)])["private"]
    assert reply(service, "a", whisper)["private"]
    assert "anvil" in model.last
    assert not reply(service, "a", chat(OTTO, "Where is the key?", 2))["private"]
    assert "anvil" not in model.last
    assert "Fair winds" not in model.last


def test_an_answer_is_private_if_its_context_held_a_secret(service):
    service.post("a", chat(MIRA, "The key is under the anvil", private_to=MIRA[0]))
    assert reply(service, "a", chat(MIRA, "Where is the key?", 1))["private"]
    service.post("a", event("enter", OTTO, 2))
    assert "Fair winds" not in service.context("a")["text"]


def test_one_who_has_left_is_not_answered_in_front_of_others(service, model):
    line = chat(MIRA, "The key is under the anvil")
    service.post("a", line, roster(OTTO, at=5))
    assert reply(service, "a", line)["skipped"] == "speaker_left"
    assert model.prompts == []


def test_a_burst_is_answered_as_one_question_but_only_its_speakers_lines_with_the_same_audience(service, model):
    burst = [
        chat(MIRA, "I stole it", 1, private_to=MIRA[0]),
        chat(MIRA, "mail me at mira@example.com", 2),
        chat(OTTO, "wanna trade", 3),
        chat(MIRA, "whats my boat called", 4),
    ]
    service.post("a", roster(MIRA, OTTO), *burst)
    last = chat(MIRA, "pls", 5)
    answer = reply(service, "a", last, burst=[each["id"] for each in (last, *burst[::-1], *burst)] + ["unknown"])
    asked = model.prompts[0]["messages"][0]["content"]
    assert asked.endswith("Mira says: mail me at [redacted] whats my boat called pls")
    assert "stole" not in asked and not answer["private"]


def test_a_greeting_is_given_once_and_knows_who_came(service, model):
    service.post("a", chat(MIRA, "My name is Mira and I love sailing"), event("leave", MIRA, 9))
    service.compact()
    request = {"greet": {"id": "g1", "who": {"id": MIRA[0]}}, "events": [event("enter", MIRA, DAY)]}
    assert reply(service, "b", **request)["text"] == reply(service, "b", **request)["text"] == "Fair winds."
    assert len(model.prompts) == 1
    assert "Mira has just come" in model.last
    assert "sailing" in model.last
    assert reply(service, "b", greet={"id": "g2", "who": {"id": OTTO[0]}})["skipped"] == "speaker_left"


def test_each_player_has_a_limit_of_their_own(service, model, threads):
    service.configure(replies_per_minute=3)
    answers = list(threads.map(lambda n: reply(service, f"server-{n % 2}", chat(MIRA, "Hello")), range(8)))
    assert sorted(answer["skipped"] or "" for answer in answers) == [""] * 3 + ["rate_limited"] * 5
    assert reply(service, "a", chat(OTTO, "Hello"))["text"]
    service.sql("update regulars.reply_rates set counted = array[now(), now(), now()] where asker = '2001'")
    assert reply(service, "a", chat(MIRA, "Hello"))["text"]
    assert (len(model.prompts), len(service.lines())) == (5, 15)


def test_limits_that_have_run_out_are_cleared_away(service):
    reply(service, "a", chat(MIRA, "Hello"))
    reply(service, "a", chat(OTTO, "Hello"))
    service.sql("update regulars.reply_rates set counted = array[now()] where asker = '2001'")
    service.call(lambda runtime: runtime.database.call(sweep))
    assert [row["asker"] for row in service.sql("select asker from regulars.reply_rates")] == ["2002"]


def test_the_daily_budget_covers_all_of_a_games_npcs_and_is_new_each_day(with_model):
    service = with_model(replies_per_day=2)
    service.configure("pip", voice="model")
    skips = [reply(service, "a", chat(MIRA, "Hi", npc=npc), npc)["skipped"] for npc in ("goldie", "pip", "pip")]
    assert skips == [None, None, "over_budget"]
    assert not all(check.ok for check in service.call(lambda runtime: runtime.voices.checks("default")))
    service.sql("update regulars.reply_budgets set day = day - 1")
    assert reply(service, "a", chat(MIRA, "Hi"))["text"]


def test_a_voice_that_is_down_does_not_use_up_the_budget(start_service):
    with Loopback() as closed:
        service = start_service(anthropic_base_url=closed.url, replies_per_day=1)
    service.configure(voice="model")
    assert [reply(service, "a", chat(MIRA, "Hi"))["skipped"] for _ in range(2)] == ["unavailable"] * 2


def test_an_npc_never_answers_itself(service):
    assert reply(service, "a", chat(GOLDIE, "Nice day"))["skipped"] == "own_line"


def test_two_npcs_fall_silent_even_with_no_limit_and_a_player_chiming_in(service):
    service.ok("PATCH", "/v1/admin/defaults", {"voice": "model", "replies_per_minute": 0})
    skips = []
    for turn in range(2 * NPC_ANSWERS + 1):
        npc, speaker = ("pip", GOLDIE) if turn % 2 else ("goldie", PIP)
        answer = reply(
            service, "a", chat(speaker, "Fair winds.", turn, npc), npc, events=[chat(MIRA, "lol", turn, npc)]
        )
        skips.append(answer["skipped"])
    assert skips == [None] * 2 * NPC_ANSWERS + ["npc_loop"]
    assert reply(service, "a", chat(MIRA, "Hello", 20))["text"]


@pytest.mark.parametrize(
    ("settings", "skipped", "fix"),
    [
        ({}, "no_voice", "voice"),
        ({"voice": "model"}, "misconfigured", "ANTHROPIC_API_KEY"),
        ({"voice": "letta"}, "misconfigured", "REGULARS_LETTA_URL"),
    ],
)
def test_a_voice_that_is_not_set_up_names_the_fix_and_keeps_the_line(start_service, settings, skipped, fix):
    service = start_service()
    service.configure(**settings)
    answer = reply(service, "a", chat(MIRA, "Hello"))
    assert (answer["skipped"], fix in answer["detail"], len(service.lines())) == (skipped, True, 1)


def test_a_line_needs_only_its_speaker_and_text_and_a_bad_event_costs_it_nothing(service):
    answer = reply(service, "", {"who": {"id": 101.0}, "text": "Hello", "npc_id": None}, events=[{"type": "dance"}])
    assert (answer["text"], answer["rejected"][0]["index"]) == ("Fair winds.", 0)


def test_a_bad_request_names_its_field_and_records_nothing(service):
    greet = {"id": "g", "who": {"id": 1}}
    for fields, named in [
        ({}, "line or greet"),
        ({"line": chat(MIRA, "Hi"), "greet": greet}, "line or greet"),
        ({"line": "Hi"}, "line"),
        ({"line": {"text": "Hi"}}, "who"),
        ({"line": event("enter", MIRA)}, "line.type"),
        ({"line": chat(MIRA, "Hi", npc="pip")}, "line.npc_id"),
    ]:
        response = service.send("POST", "/v1/npcs/goldie/reply", {"server_id": "a", "events": [roster(OTTO)], **fields})
        assert response.status_code == 400
        assert named in response.json()["error"]["message"]
    assert service.journal() == []


def test_no_chat_reaches_the_log(service, model, caplog):
    caplog.set_level("DEBUG")
    reply(service, "a", chat(MIRA, "The key is under the anvil"))
    model.status = 400
    reply(service, "a", chat(MIRA, "The key is under the anvil"))
    assert "gave no reply" in caplog.text
    assert "anvil" not in caplog.text
    assert "dummy-key" not in caplog.text
