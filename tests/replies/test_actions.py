"""The situation and the actions of a reply."""

import json

import pytest

from regulars.memory.voice.actions import MOST_CHOSEN, Action, read_written, valid_choices
from regulars.wire.replies import OfferForm
from tests.replies.steps import OFFER, ROPE, discard_closed, reply
from tests.support.client import MIRA, chat
from tests.support.letta_app_server import MODEL


class Voice:
    """Goldie, with each of the voices in turn."""

    def __init__(self, request):
        self.kind = request.param
        self.model = request.getfixturevalue("letta_api" if self.kind == "api" else "model")
        if self.kind in ("anthropic", "openai"):
            self.service = request.getfixturevalue("with_model")(api=self.kind)
        else:
            self.service = request.getfixturevalue(f"with_{self.kind}")()
            self.service.configure(voice="letta", letta={"model": MODEL})

    def will(self, say, *calls):
        if self.kind in ("anthropic", "openai"):
            self.model.says, self.model.calls = say, list(calls)
        else:
            self.model.says = json.dumps({"say": say, "actions": [{"name": n, "arguments": a} for n, a in calls]})


@pytest.fixture(params=["anthropic", "openai", "api", pytest.param("app_server", marks=pytest.mark.slow)])
def voice(request):
    return Voice(request)


def test_every_voice_sees_the_situation_and_chooses_only_what_is_offered_in_one_call(voice):
    voice.will("Here you are.", ("sell", {"item": "rope"}), ("sell", {"item": "crown"}), ("give_admin", {}))
    request = {"line": chat(MIRA, "rope please"), "situation": "Mira has 37 doubloons", "actions": OFFER}
    answer = reply(voice.service, "a", **request)
    assert (answer["text"], answer["actions"]) == ("Here you are.", [ROPE])
    assert all(words in json.dumps(voice.model.prompts) for words in ("37 doubloons", "Sell an item", "lamp"))
    assert reply(voice.service, "a", **request)["actions"] == [ROPE]
    assert len(voice.model.prompts) == 1
    assert voice.kind != "app_server" or not voice.model.prompts[0].get("tools")

    voice.will("", ("follow", {}))
    request = {"line": chat(MIRA, "come along", 5), "actions": OFFER}
    for answer in (reply(voice.service, "a", **request) for _ in range(2)):
        assert (answer["text"], answer["skipped"]) == (None, None)
        assert answer["actions"] == [{"name": "follow", "arguments": {}}]
    assert "doubloons" not in json.dumps([voice.model.prompts[-1], voice.service.journal()])
    assert voice.service.context("a")["text"].endswith("Mira: come along"), "the game may have refused"
    if voice.kind == "api":
        discard_closed(voice.service)
        assert voice.model.conversations == {}


def test_a_call_is_dropped_when_nothing_was_offered(with_model, model):
    service, model.calls = with_model(), [("sell", {"item": "rope"})]
    assert reply(service, "a", chat(MIRA, "rope please"))["actions"] == []
    model.says = ""
    assert reply(service, "a", chat(MIRA, "rope please"))["skipped"] == "no_answer"


def test_a_bad_offer_names_its_fault_and_records_nothing(with_model):
    service = with_model()
    for fields, named in [
        ({"actions": [{"name": "sell it"}]}, "name"),
        ({"actions": [OFFER[0]] * 2}, "name of their own"),
        ({"actions": [{"name": f"a{n}"} for n in range(33)]}, "32"),
        ({"actions": [{"name": "a", "parameters": {"type": "string"}}]}, "of an object"),
        ({"actions": [{"name": "a", "parameters": {"properties": {"n": {"type": "int"}}}}]}, "properties.n.type"),
        ({"actions": [{"name": "a", "parameters": {"properties": {"n": {"pattern": "("}}}}]}, "pattern"),
        ({"actions": [{"name": "a", "parameters": {"properties": {"n": {"$ref": "#"}}}}]}, "$ref"),
        ({"actions": [{"name": "a", "parameters": {"description": "x" * 5000}}]}, "4 KiB"),
        ({"situation": "x" * 2001}, "situation"),
    ]:
        response = service.send("POST", "/v1/npcs/goldie/reply", {"server_id": "a", "line": chat(MIRA, "Hi"), **fields})
        assert response.status_code == 400
        assert named in response.json()["error"]["message"]
    assert service.journal() == []


def test_luaus_empty_tables_are_read_by_their_keyword():
    def read(parameters):
        return OfferForm(name="a", parameters=parameters).as_action().schema

    assert read([]) == {"type": "object", "properties": {}}
    assert read({"properties": [], "required": {}}) == {"type": "object", "properties": {}, "required": []}
    nested = {"required": {"type": "array", "items": [], "default": []}}
    assert read({"properties": nested})["properties"] == {"required": {"type": "array", "items": {}, "default": []}}


@pytest.mark.parametrize(
    "arguments",
    [
        "{broken",
        [1],
        {"n": "3"},
        {"n": 0},
        {"n": float("nan")},
        {"n": 2**70},
        {"s": "\0"},
        {"s": "\ud83d"},
        {"s": "x" * 2000},
    ],
)
def test_arguments_that_are_invalid_or_cannot_be_stored_are_dropped(arguments):
    give = Action("give", "", {"properties": {"n": {"type": "number", "minimum": 1}}})
    assert [each.arguments for each in valid_choices([give], [("give", arguments), ("give", {"n": 3})])] == [{"n": 3}]


def test_a_choice_counts_once_and_there_are_only_a_few():
    give, wave = Action("give", "", {"type": "object"}), Action("wave", "")
    assert [each.arguments for each in valid_choices([wave], [("wave", {"made": "up"}), ("wave", None)])] == [{}]
    assert len(valid_choices([give], [("give", {"n": n}) for n in range(20)])) == MOST_CHOSEN


@pytest.mark.parametrize(
    ("written", "words", "names"),
    [
        ("Fair winds.", "Fair winds.", []),
        ('```json\n{"say": "Hi {you}.", "actions": [{"name": "wave"}]}\n```', "Hi {you}.", ["wave"]),
        ('Sure! {"actions": [{"name": "wave", "arguments": {}}]} Bye', "Sure!", ["wave"]),
        ('On my way. {"name": "follow"}', "On my way.", ["follow"]),
        ('{"say": "A \\"fine\\" rope.", "actions": [{"name": "se', 'A "fine" rope.', []),
        ('{"say": "A fine ro', "", []),
        ('{"say": 5, "actions": "wave"}', "", []),
        ('{"a":' * 5000, "", []),
    ],
)
def test_a_written_answer_is_read_leniently_and_its_json_is_never_spoken(written, words, names):
    text, calls = read_written(written)
    assert (text.strip(), [name for name, _ in calls]) == (words, names)
