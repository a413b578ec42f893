"""Builds the summarizers and the compactor."""

from contextlib import AsyncExitStack
from functools import partial

from regulars.adapters.summarizers.builtin import Builtin
from regulars.bootstrap.encoder import shared_encoder
from regulars.bootstrap.models import NAME_A_MODEL, client_factory, default_model
from regulars.errors import Problem
from regulars.memory.notes.summarizing import Summarizer
from regulars.postgres.database import Database
from regulars.services.notes.compact import Compactor
from regulars.services.notes.summarizing import Summarizers
from regulars.services.privacy.purging import purge_all_of
from regulars.services.screening.screening import Screening
from regulars.settings import Settings, SummarizerName


async def build_compactor(
    stack: AsyncExitStack, settings: Settings, database: Database, screening: Screening
) -> Compactor:
    chosen = build_summarizer(stack, settings, settings.summarizer)
    limits = settings.summarizer_daily_tokens, settings.summarizer_fallback_s
    builtin = build_summarizer(stack, settings, "builtin")
    return Compactor(database, screening, Summarizers(chosen, builtin, *limits), partial(purge_all_of, database))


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
