"""Builds the summarizers and the compactor."""

from contextlib import AsyncExitStack

from regulars.adapters.summarizers.builtin import Builtin
from regulars.errors import Problem
from regulars.memory.notes.summarizing import Summarizer
from regulars.postgres.database import Database
from regulars.services.notes.compact import Compactor
from regulars.services.notes.summarizing import Summarizers
from regulars.settings import ANTHROPIC_URL, Settings, SummarizerName


async def build_compactor(stack: AsyncExitStack, settings: Settings, database: Database) -> Compactor:
    chosen = build_summarizer(stack, settings, settings.summarizer)
    limits = settings.summarizer_daily_tokens, settings.summarizer_fallback_s
    return Compactor(database, Summarizers(chosen, Builtin(), *limits))


def build_summarizer(stack: AsyncExitStack, settings: Settings, name: SummarizerName) -> Summarizer:
    if name == "builtin":
        return Builtin()
    if settings.anthropic_api_key is None and settings.anthropic_base_url == ANTHROPIC_URL:
        message = "The claude summarizer needs ANTHROPIC_API_KEY, or ANTHROPIC_BASE_URL for a model of your own."
        raise Problem("bad_setting", message)

    from regulars.adapters.summarizers.agent import Claude
    from regulars.adapters.summarizers.agent.model import Model

    key = settings.anthropic_api_key.get_secret_value() if settings.anthropic_api_key else "none"
    seconds = settings.summarizer_timeout_s
    claude = Claude(Model(settings.model, key, settings.anthropic_base_url, seconds), seconds)
    stack.push_async_callback(claude.close)
    return claude
