"""Makes an NPC's notes afresh from its journal, with the summarizer that is now set."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from regulars.errors import Problem
from regulars.memory.notes.runs import RunTotals
from regulars.postgres.notes import rebuild as store
from regulars.services.privacy.purging import purge_all_of
from regulars.services.runtime import Runtime

LINES_A_STEP = 500  # Only this many lines are without their notes at any moment.


@dataclass(slots=True)
class Rebuilt:
    npc_id: str
    lines: int = 0
    lines_kept: int = 0  # Their notes stay: edited by an admin, deeds, or resting on pruned lines too.
    notes_removed: int = 0
    notes_added: int = 0
    tokens: int = 0
    resumed: bool = False


async def plan(runtime: Runtime, game: str, npc: str) -> Rebuilt:
    """Return how many lines a rebuild would read."""
    async with runtime.database.connection() as connection:
        span = await store.span_left(connection, game, npc)
        return Rebuilt(npc, await store.count_lines(connection, game, npc, span), resumed=span.after > 0)


async def rebuild(runtime: Runtime, game: str, npc: str, advance: Callable[[int], None] = lambda _: None) -> Rebuilt:
    """Make an NPC's notes afresh.

    Each step commits by itself, so after an interruption the next call goes on from there.
    """
    database = runtime.database
    async with database.connection() as connection:
        span: store.RefRange | None = await store.span_left(connection, game, npc)
        last_run = await store.last_run(connection, game, npc)
    done = Rebuilt(npc, resumed=bool(span and span.after))
    while span:
        await purge_all_of(database, game, npc)  # A forgotten player's lines must not become notes again.
        cleared = await database.atomically(
            partial(store.clear_next, game=game, npc=npc, span=span, limit=LINES_A_STEP)
        )
        made = RunTotals.of(await runtime.compactor.compact(game, npc))
        if made.error:
            raise Problem("compaction_failed", f"A run failed. Run the command again to go on from here. {made.error}")
        done.lines += cleared.lines
        done.lines_kept += cleared.lines_kept
        done.notes_removed += cleared.notes
        advance(cleared.lines)
        span = cleared.rest
    # A running worker takes some of the lines, and its runs count too.
    done.notes_added, done.tokens = await database.call(store.made_after, game, npc, last_run)
    return done
