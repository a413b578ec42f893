"""Builds the voices that the settings ask for. An SDK is loaded only by a process that is set up to use it."""

from contextlib import AsyncExitStack

from regulars.adapters.models.voice import ModelVoice
from regulars.memory.voice.interfaces import Blocks, Letta, Model
from regulars.postgres.database import Database
from regulars.services.letta.announcements import Announcer
from regulars.services.letta.links import LettaLinks
from regulars.services.letta.sync import LettaSync
from regulars.services.letta.talk import LettaTalk
from regulars.services.recall.recall import Recall
from regulars.services.replies.reply import Replies
from regulars.services.replies.speakers import Speakers
from regulars.services.replies.voices import Voices
from regulars.settings import ANTHROPIC_URL, Settings


async def build_voices(stack: AsyncExitStack, settings: Settings, database: Database, recall: Recall) -> Voices:
    sync = talk = None
    if settings.letta_url:
        letta, blocks = _letta(settings.letta_url, settings)
        stack.push_async_callback(letta.close)
        talk = LettaTalk(database, letta, blocks)
        announcer = Announcer(database, talk, blocks, settings.replies_per_day) if blocks else None
        sync = LettaSync(database, recall.contexts, letta, blocks, announcer)
    if model := _model(settings):
        stack.push_async_callback(model.close)
    replies = Replies(database, recall, Speakers(model, sync, talk), settings.reply_timeout_s, settings.replies_per_day)
    return Voices(replies, LettaLinks(database, recall.contexts, sync), sync, talk)


def _letta(url: str, settings: Settings) -> tuple[Letta, Blocks | None]:
    key = settings.letta_api_key.get_secret_value() if settings.letta_api_key else None
    if url.startswith("ws"):
        from regulars.adapters.letta.app_server import AppServer

        return AppServer(url, key), None
    from regulars.adapters.letta.api import LettaApi

    api = LettaApi(url, key)
    return api, api


def _model(settings: Settings) -> Model | None:
    """It is sent nothing until an NPC's voice is set to `model`."""
    if settings.anthropic_api_key is None and settings.anthropic_base_url == ANTHROPIC_URL:
        return None
    # Ollama and llama.cpp want no key, but the SDK does.
    key = settings.anthropic_api_key.get_secret_value() if settings.anthropic_api_key else "none"
    return ModelVoice(settings.model, key, settings.anthropic_base_url)
