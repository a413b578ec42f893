"""The one place where the parts are built and joined."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial

from regulars.bootstrap.compaction import build_summarizers
from regulars.bootstrap.database import open_database
from regulars.bootstrap.encoder import search_encoder, shared_encoder
from regulars.bootstrap.voices import build_voices
from regulars.memory.screening.line_vectors import LineVectors
from regulars.services.admin import activity, directory, disk, retention
from regulars.services.company import backfill, gossip
from regulars.services.ingest import expiry
from regulars.services.ingest.ingest import Ingest
from regulars.services.jobs import Job
from regulars.services.keys import Keyring
from regulars.services.notes.compact import Compactor
from regulars.services.privacy.purging import purge_all_of
from regulars.services.recall.meaning import Meanings
from regulars.services.recall.recall import Recall
from regulars.services.records import news
from regulars.services.runtime import Runtime
from regulars.services.screening.screening import Screening
from regulars.settings import Settings


@asynccontextmanager
async def open_runtime(settings: Settings, stop: asyncio.Event | None = None) -> AsyncIterator[Runtime]:
    async with AsyncExitStack() as stack:
        database = await stack.enter_async_context(open_database(settings, stop))
        vectors = LineVectors(shared_encoder(settings.encoder_dir))
        screening = Screening(database, vectors)
        recall = Recall(database, screening, _meanings(settings, vectors))
        compactor = Compactor(database, screening, build_summarizers(stack, settings), partial(purge_all_of, database))
        voices = build_voices(stack, settings, database, recall)
        yield Runtime(settings, database, Keyring(database), Ingest(database), screening, recall, compactor, voices)


def worker_jobs(runtime: Runtime) -> list[Job]:
    return [
        *expiry.jobs(runtime.database, runtime.settings.server_ttl_s),
        *runtime.screening.jobs(),
        *runtime.compactor.jobs(),
        *runtime.recall.jobs(),
        *runtime.voices.jobs(),
        *retention.jobs(runtime),
        *gossip.jobs(runtime.database, runtime.screening),
        backfill.job(runtime.database),
        news.expiry_job(runtime.database),
        directory.closing_groups(runtime.database),
        disk.sampling(runtime.database),
        activity.counting(runtime.database),
    ]


def _meanings(settings: Settings, vectors: LineVectors) -> Meanings:
    encoder = search_encoder(settings.encoder_dir, settings.embedding_model)
    if encoder is shared_encoder(settings.encoder_dir):
        return Meanings(vectors, vectors)
    return Meanings(vectors, LineVectors(encoder), str(settings.embedding_model))
