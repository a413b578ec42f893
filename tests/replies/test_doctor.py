"""`regulars doctor` really asks each voice."""

import pytest

from tests.replies.steps import link
from tests.support.client import MIRA, chat
from tests.support.letta_app_server import MODEL


def voice_checks(service):
    checks = service.call(lambda runtime: runtime.voices.checks("default"))
    return [(each.ok, f"{each.finding} {each.fix}") for each in checks if each.name.startswith("Voice")]


@pytest.mark.parametrize("api", ["anthropic", "openai"])
def test_a_model_is_asked_to_speak_and_to_call_a_tool(with_model, model, api):
    service = with_model(api=api)
    service.post("a", chat(MIRA, "My boat is called Marigold"))
    for state, ok, words in [
        ({"calls": [("wave", {})]}, True, "chose the action"),
        ({}, True, "did not call the tool"),
        ({"drops_tools": True}, False, "drops tools"),
        ({"status": 404}, False, f"{api.upper()}_BASE_URL"),
        ({"says": "", "stop_reason": "max_tokens"}, False, "max_tokens"),
    ]:
        model.reset()
        vars(model).update(state)
        ((found, message),) = voice_checks(service)
        assert (found, words in message) == (ok, True), message
        assert "Marigold" not in str(model.prompts)


def test_each_model_in_use_is_asked_once_and_a_key_alone_sends_nothing(with_model, model):
    service, model.calls = with_model(), [("wave", {})]
    service.configure("pip", voice="model")
    service.configure("brom", voice="model", model="large")
    assert len(voice_checks(service)) == 2
    assert sorted(each["model"] for each in model.prompts) == ["claude-haiku-5-5", "large"]
    for npc in ("goldie", "pip", "brom"):
        service.configure(npc, voice=None)
    assert (voice_checks(service), len(model.prompts)) == ([], 2)


@pytest.mark.parametrize(
    ("settings", "fix"),
    [
        ({}, "OPENAI_API_KEY"),
        ({"openai_base_url": "localhost:11434"}, "OPENAI_BASE_URL should look like"),
        ({"openai_base_url": "http://127.0.0.1:1", "openai_api_key": "“dummy”"}, "curly quotes"),
        ({"openai_base_url": "http://127.0.0.1:1"}, "set REGULARS_MODEL"),
    ],
)
def test_a_missing_setting_is_named(start_service, settings, fix):
    service = start_service(model_api="openai", **settings)
    service.configure(voice="model")
    ((ok, message),) = voice_checks(service)
    assert (ok, fix in message) == (False, True)


def test_a_letta_agent_is_asked_without_its_blocks_in_a_conversation_that_is_then_deleted(with_api, letta_api):
    service = with_api()
    service.post("a", chat(MIRA, "My boat is called Marigold"))
    link(service, model=MODEL)
    assert voice_checks(service)[0][0]
    letta_api.stop_reason = "llm_api_error"
    ((ok, message),) = voice_checks(service)
    assert (ok, "llm_api_error" in message) == (False, True)
    assert ("Marigold" in str(letta_api.prompts), letta_api.conversations) == (False, {})
