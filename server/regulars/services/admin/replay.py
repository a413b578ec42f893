"""Plays recorded events, and compacts what they left."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass, field

from regulars.errors import Problem
from regulars.files.replays import Recorded, replay_batches
from regulars.files.text import TextFile
from regulars.memory.notes.runs import Report
from regulars.services.ingest.ingest import apply_within
from regulars.services.npcs import read_settings
from regulars.services.runtime import Runtime

Advance = Callable[[int], None]
Post = Callable[[Sequence[Recorded]], Awaitable[int]]  # Gives how many of the events were new.


@dataclass(slots=True)
class ReplayCompaction:
    lines: int = 0
    runs: int = 0
    errors: dict[str, str] = field(default_factory=dict)  # By NPC.


async def play(file: TextFile, post: Post, advance: Advance) -> int:
    accepted = 0
    for batch in replay_batches(file):
        accepted += await post(batch)
        advance(len(batch))
    return accepted


async def post_directly(runtime: Runtime, game: str, batch: Sequence[Recorded]) -> int:
    server, events = batch[0].server, [each.event for each in batch]
    outcome = await runtime.database.atomically(
        lambda connection: apply_within(connection, game, server, events, keep_ids=True)
    )
    for event, problem in outcome.refused:
        line = next(each.line for each in batch if each.event is event)
        raise Problem(problem.code, f"Line {line} was refused, so the replay stopped. {problem.message}")
    return outcome.accepted


async def compact_npcs(runtime: Runtime, game: str, npcs: Iterable[str], advance: Advance) -> ReplayCompaction:
    """Compact all that these NPCs have pending, but for those whose compaction is off."""
    done = ReplayCompaction()

    def observe(_: str, report: Report) -> None:
        if report.kind == "compaction" and not report.error:
            done.lines += report.lines
            done.runs += 1
            advance(report.lines)

    runtime.compactor.observers.append(observe)
    try:
        for npc in npcs:
            settings = await runtime.database.call(read_settings, game, npc)
            if settings.compact_every:
                for report in await runtime.compactor.compact(game, npc):
                    if report.kind == "compaction" and report.error:
                        done.errors[npc] = report.error
    finally:
        runtime.compactor.observers.remove(observe)
    return done
