"""Builds the voices that the settings ask for. An SDK is loaded only by a process that is set up to use it."""

from contextlib import AsyncExitStack

from regulars.bootstrap.models import NAME_A_MODEL, client_factory, default_model
from regulars.errors import Problem
from regulars.memory.voice.interfaces import Blocks, Letta, Model
from regulars.postgres.database import Database
from regulars.services.letta.announcements import Announcer
from regulars.services.letta.links import LettaLinks
from regulars.services.letta.sync import LettaSync
from regulars.services.letta.talk import LettaTalk
from regulars.services.recall.recall import Recall
from regulars.services.replies.prompts import Prompts
from regulars.services.replies.reply import Replies
from regulars.services.replies.speakers import Speakers
from regulars.services.replies.voices import Voices
from regulars.settings import Settings


def build_voices(stack: AsyncExitStack, settings: Settings, database: Database, recall: Recall) -> Voices:
    sync = talk = None
    if settings.letta_url:
        letta, blocks = _letta(settings.letta_url, settings)
        stack.push_async_callback(letta.close)
        talk = LettaTalk(database, letta, blocks)
        announcer = Announcer(database, talk, blocks, settings.replies_per_day) if blocks else None
        sync = LettaSync(database, recall.contexts, letta, blocks, announcer)
    model, fix = None, NAME_A_MODEL
    try:  # Nothing is sent to the model until an NPC's voice is set to `model`.
        model = _model_voice(settings)
        stack.push_async_callback(model.close)
    except Problem as problem:
        fix = problem.message
    speakers = Speakers(model, default_model(settings), fix, sync, talk)
    replies = Replies(database, recall, speakers, settings.reply_timeout_s, settings.replies_per_day)
    return Voices(replies, Prompts(database, recall), LettaLinks(database, recall.contexts, sync), sync, talk)


def _model_voice(settings: Settings) -> Model:
    connect = client_factory(settings, 2 * settings.reply_timeout_s)  # The reply's own deadline comes first.
    from regulars.adapters.models.voice import ModelVoice

    return ModelVoice(connect)


def _letta(url: str, settings: Settings) -> tuple[Letta, Blocks | None]:
    key = settings.letta_api_key.get_secret_value() if settings.letta_api_key else None
    if url.startswith("ws"):
        from regulars.adapters.letta.app_server import AppServer

        return AppServer(url, key), None
    from regulars.adapters.letta.api import LettaApi

    api = LettaApi(url, key)
    return api, api
