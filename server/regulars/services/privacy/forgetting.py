"""Makes one NPC forget one player, in the caller's transaction. Erasure and session memory both come to this."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Any

from regulars.memory.participants import as_participant
from regulars.memory.privacy.erasure import Eraser, StoredEntry
from regulars.memory.privacy.mentions import Mentions, is_common_word, name_key
from regulars.postgres.database import Connection
from regulars.postgres.notes.rollback import Undone, forget_participant
from regulars.postgres.privacy import erasure as store
from regulars.postgres.privacy.erasure import Attendance, StoredGroup, Traces
from regulars.postgres.recall.search import drop_index
from regulars.services.npcs import read_settings
from regulars.services.privacy.letta_erasure import LettaTraces, forget_in_letta


@dataclass(slots=True)
class _Plan:
    removed: list[StoredEntry] = field(default_factory=list)
    bodies: dict[int, dict[str, Any]] = field(default_factory=dict)
    runs: set[int] = field(default_factory=set)
    turns: dict[str, tuple[int, int]] = field(default_factory=dict)  # For each server, the span that changes.

    def touch(self, server: str, entry: StoredEntry) -> None:
        first, last = self.turns[server]
        self.turns[server] = min(first, entry.turn), max(last, entry.turn)
        if entry.run is not None:
            self.runs.add(entry.run)


@dataclass(frozen=True, slots=True)
class Forgotten:
    removed: list[StoredEntry]
    edited: int
    undone: Undone
    letta: LettaTraces


async def forget(
    connection: Connection,
    game: str,
    npc: str,
    player: str,
    names: Collection[str],
    listed_on: Iterable[str],
    *,
    for_good: bool,
) -> Forgotten:
    """`names` are those by which other NPCs know them, and `listed_on` are servers that their stays may not lead to.

    Only `for_good` reaches the notes that merely have one of their names: a visitor who called themselves "Sword"
    must not take an admin's notes on swords along each time that a session ends.
    """
    traces = await Traces.hold(connection, game, npc, player, listed_on)
    eraser = await _eraser(traces, names)
    groups = await traces.groups()
    plan = await _plan(traces, eraser, groups)
    theirs_alone = _names_of_nobody_else(eraser) if for_good else []
    if for_good:
        plan.runs |= await traces.runs_quoting_pruned_lines(Mentions(player, theirs_alone))
    # While their lines are still there, or they would be counted as pruned.
    undone = await forget_participant(connection, game, npc, player, plan.runs, theirs_alone)
    await traces.change_entries((entry.ref for entry in plan.removed), plan.bodies)
    for server, (first, last) in plan.turns.items():
        await drop_index(connection, game, npc, server, first, last)
    for group in groups:
        group.roster.forget(player)
        group.stage.status = eraser.redact_setting(group.stage.status)
    await traces.store_groups(groups)
    await traces.clear_records()
    return Forgotten(plan.removed, len(plan.bodies), undone, await forget_in_letta(connection, game, [npc], player))


async def _eraser(traces: Traces, names: Collection[str]) -> Eraser:
    link, game, npc, player = traces.link, traces.game, traces.npc, traces.player
    eraser = Eraser(npc, Mentions(player, {*names, *await store.names(link, game, [npc], player)}))
    for name in (npc, (await read_settings(link, game, npc)).name):
        eraser.meet(as_participant(npc), name)
    for participant, name in await traces.namesakes(eraser.mentions):
        eraser.meet(participant, name)
    return eraser


async def _plan(traces: Traces, eraser: Eraser, groups: Iterable[StoredGroup]) -> _Plan:
    plan, attendance = _Plan(), await traces.attendance()
    for group in groups:
        if attended := attendance.get(group.server):
            await _plan_group(plan, traces, eraser, group, attended)
    return plan


async def _plan_group(plan: _Plan, traces: Traces, eraser: Eraser, group: StoredGroup, attended: Attendance) -> None:
    plan.turns[group.server] = attended.first_turn, attended.last_turn
    async for entries in traces.candidates(group, attended.scenes, eraser.mentions):
        for entry in entries:
            eraser.meet(entry.participant, entry.body.get("name"))
        for entry in entries:
            if eraser.removes(entry):
                plan.removed.append(entry)
                plan.touch(group.server, entry)
            elif (body := eraser.redact(entry, entry.scene in attended.scenes)) != entry.body:
                plan.bodies[entry.ref] = body
                plan.touch(group.server, entry)


def _names_of_nobody_else(eraser: Eraser) -> list[str]:
    return [
        name for name in eraser.mentions.names if name_key(name) not in eraser.namesakes and not is_common_word(name)
    ]
