"""Recall: contexts, searches, and the worker's jobs that keep them quick."""

import asyncio
from collections.abc import Callable, Sequence

from regulars.errors import Problem
from regulars.memory.context.briefing import Ask, Context
from regulars.memory.search.ranking import Hit
from regulars.postgres.database import Database
from regulars.postgres.groups import view_group
from regulars.postgres.recall.search import Index, count_due_groups
from regulars.services.jobs import Check, Job
from regulars.services.recall.context import Contexts, situation_of
from regulars.services.recall.indexing import Indexer
from regulars.services.recall.meaning import Meanings
from regulars.services.recall.search import Search, find
from regulars.services.screening.screening import Screening

MOST_GROUPS_BEHIND = 1000


class Recall:
    def __init__(self, database: Database, screening: Screening, meanings: Meanings) -> None:
        self._database, self.screening = database, screening
        self.indexer = Indexer(database, screening, meanings)
        self.contexts = Contexts(self.indexer)
        self.observers: list[Callable[[str, str, int], None]] = []  # Told of (game, npc, characters).

    async def brief(self, game: str, npc: str, server: str, ask: Ask) -> Context:
        """Build a context for a prompt, and count its size."""
        context = await self.contexts.for_group(game, npc, server, ask)
        for observe in () if ask.explain else self.observers:
            observe(game, npc, len(context.text))
        return context

    async def search(
        self,
        game: str,
        npc: str,
        server: str,
        query: str,
        limit: int,
        speaker: str | None = None,
        apart: Sequence[Sequence[str]] = (),
        this_session: bool = False,
    ) -> list[Hit]:
        """Return the lines that bear on the query and that this group may be told, best first."""
        group = await self._database.call(view_group, game, npc, server, this_session)
        question = situation_of(group, {}).query(query, speaker)
        listeners = Ask(speaker=speaker, apart=apart).narrowed(group.listeners)
        wanted = Search(Index(game, npc), listeners.for_an_index(), question, limit)
        hits = await find(self.indexer, wanted)
        return [hit for hit in hits if hit.line.usable_by(listeners)]

    def jobs(self) -> list[Job]:
        return [
            Job("search index", self.indexer.index_some, idle_s=2),
            Job("embeddings", self.indexer.encode_some, idle_s=10),
            Job("note vectors", self.indexer.encode_notes, idle_s=2),
        ]

    async def checks(self) -> list[Check]:
        behind = await self._database.call(count_due_groups)
        ok = behind <= MOST_GROUPS_BEHIND
        fix = None if ok else "Run `regulars worker`. Until it catches up, a player's first question is slow."
        return [Check("search index", ok, f"Groups waiting to be indexed: {behind}.", fix), await self._check_models()]

    async def _check_models(self) -> Check:
        meanings = self.indexer.meanings
        try:
            for vectors in (meanings.of_notes, meanings.of_lines):
                await asyncio.to_thread(vectors.of, ["a line to try the model with"])
        except Problem as problem:
            return Check("embedding model", False, "The model does not load.", problem.message)
        return Check("embedding model", True, f"{meanings.model or 'The built-in model'} loads.")
