"""Builds the summarizers."""

from contextlib import AsyncExitStack

from regulars.adapters.summarizers.builtin import Builtin
from regulars.bootstrap.encoder import shared_encoder
from regulars.bootstrap.models import NAME_A_MODEL, client_factory, default_model
from regulars.errors import Problem
from regulars.memory.notes.summarizing import Summarizer
from regulars.services.notes.summarizing import Summarizers
from regulars.settings import Settings, SummarizerName


def build_summarizers(stack: AsyncExitStack, settings: Settings) -> Summarizers:
    chosen, builtin = (
        build_summarizer(stack, settings, settings.summarizer),
        build_summarizer(stack, settings, "builtin"),
    )
    return Summarizers(chosen, builtin, settings.summarizer_daily_tokens, settings.summarizer_fallback_s)


def build_summarizer(stack: AsyncExitStack, settings: Settings, name: SummarizerName) -> Summarizer:
    if name == "builtin":
        return Builtin(shared_encoder(settings.encoder_dir))
    seconds, model = settings.summarizer_timeout_s, default_model(settings)
    # The summarizer's own timeout must fire first, since its message names the fix.
    connect = client_factory(settings, 2 * seconds)
    if model is None:
        raise Problem("bad_setting", NAME_A_MODEL)

    from regulars.adapters.summarizers.agent import AgentSummarizer

    agent = AgentSummarizer(name, connect(), model, seconds)
    stack.push_async_callback(agent.close)
    return agent
