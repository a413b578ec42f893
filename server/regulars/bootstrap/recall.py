"""Builds recall, with an embedding model if one is set."""

from contextlib import AsyncExitStack
from functools import partial

from regulars.errors import Problem
from regulars.postgres.database import Database
from regulars.services.recall.meaning import Embedder, Meanings
from regulars.services.recall.recall import Recall
from regulars.settings import Settings


async def build_recall(stack: AsyncExitStack, settings: Settings, database: Database) -> Recall:
    model = settings.embedding_model
    return Recall(database, Meanings(database, model, partial(_load, model)) if model else None)


def _load(model: str) -> Embedder:
    try:
        from regulars.adapters.embeddings.onnx import OnnxEmbedder
    except ImportError as error:
        message = "REGULARS_EMBEDDING_MODEL needs the `semantic` extra. Install Regulars again with it."
        raise Problem("no_semantic_extra", message) from error
    return OnnxEmbedder(model)
