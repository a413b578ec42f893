"""The model voice, and so Anthropic's real SDK, against the stand-in model."""

import pytest

from regulars.adapters.models.voice import ModelVoice
from regulars.memory.voice.interfaces import Skipped

pytestmark = pytest.mark.anyio


@pytest.fixture
async def voice(model):
    voice = ModelVoice("mock", "dummy-key", model.url)
    yield voice
    await voice.close()


async def test_the_answer_streams_and_the_model_has_no_tools(voice, model):
    pieces = []
    assert await voice.say("You mend nets.", "Hello", pieces.append) == "Fair winds."
    assert pieces == ["Fair", " winds."]
    assert model.prompts[0].keys() == {"model", "max_tokens", "system", "messages", "stream"}


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ({"status": 401}, "misconfigured"),
        ({"status": 404}, "misconfigured"),
        ({"status": 529}, "unavailable"),
        ({"stop_reason": "refusal"}, "no_answer"),
        ({"stop_reason": None}, "unavailable"),
    ],
)
async def test_a_failure_has_a_named_reason(voice, model, fault, reason):
    vars(model).update(fault)
    with pytest.raises(Skipped) as skipped:
        await voice.say("You mend nets.", "Hello", print)
    assert skipped.value.reason == reason
