"""Reads a participant's record, and lets an admin change it."""

import time
from dataclasses import dataclass, replace

from regulars.errors import Problem
from regulars.memory.records.changes import Number, RecordChange, Scalar, is_private, total
from regulars.memory.records.record import Quest, QuestView, Record
from regulars.memory.records.standing import Clock, Reason, Standing
from regulars.postgres.database import Connection, Database
from regulars.postgres.privacy.erasure import require_not_erased
from regulars.postgres.records import records as store
from regulars.postgres.records.news import refresh_blocks
from regulars.services.npcs import read_settings, require_npc

ADMIN_REASON = "an admin's decision"


@dataclass(frozen=True, slots=True)
class PrivateParts:
    """Those that a private action made, which are told only while their player is alone."""

    values: list[str]
    quests: list[str]


@dataclass(frozen=True, slots=True)
class FullRecord:
    values: dict[str, Scalar]
    quests: list[QuestView]
    standing: Standing  # With every reason that is kept.
    private: PrivateParts
    standing_sum: Number  # The score before it is held between -100 and 100.


@dataclass(frozen=True, slots=True)
class Edit:
    change: RecordChange
    reason: str | None = None
    remove_quest: str | None = None
    clear_standing: bool = False
    remove_reason: Reason | None = None


async def find_record(connection: Connection, game: str, npc: str, participant: str) -> FullRecord | None:
    record = (await store.read_records(connection, game, [(npc, participant)])).get((npc, participant))
    return await _in_full(connection, game, npc, record) if record else None


async def read_record(database: Database, game: str, npc: str, participant: str) -> FullRecord:
    """Read a participant's record, which is empty if they have none."""
    await require_npc(database, game, npc)
    async with database.connection() as connection:
        found = await find_record(connection, game, npc, participant)
        return found or await _in_full(connection, game, npc, Record())


async def change_record(
    database: Database, game: str, npc: str, participant: str, edit: Edit, *, dry_run: bool = False
) -> FullRecord:
    """Edit a record with no journal entry, and return the record as it then is."""
    await require_npc(database, game, npc)

    async def work(connection: Connection) -> FullRecord:
        await require_not_erased(connection, game, [participant])
        owner, settings = (npc, participant), await read_settings(connection, game, npc)
        record = (await store.lock_records(connection, game, {owner: edit.change.set}))[owner]
        record = _edited(record, edit, time.time(), settings.standing_half_life_days)
        await store.save_records(connection, game, {owner: record})
        await refresh_blocks(connection, game, [npc])
        return await _in_full(connection, game, npc, record)

    return await database.atomically(work, dry_run=dry_run)


async def clear_record(
    database: Database, game: str, npc: str, participant: str, *, dry_run: bool = False
) -> FullRecord:
    """Delete a participant's record, and return what it held."""
    held = await read_record(database, game, npc, participant)

    async def work(connection: Connection) -> None:
        await store.delete_records(connection, game, npc, participant)
        await refresh_blocks(connection, game, [npc])

    await database.atomically(work, dry_run=dry_run)
    return held


def _edited(record: Record, edit: Edit, now: float, half_life_days: float) -> Record:
    # An admin's word stands even if the game's clock is ahead.
    at = max([now, *(each.at for each in record.values.values()), *(each.at for each in record.quests.values())])
    if edit.clear_standing:
        record = replace(record, deeds=[])
    if edit.remove_reason is not None:
        reasons = [Reason(each.text, each.change, each.at) for each in record.deeds]
        if edit.remove_reason not in reasons:
            raise Problem("unknown_reason", "Their standing has no such reason. Read the record again.", 404)
        place = reasons.index(edit.remove_reason)
        record = replace(record, deeds=record.deeds[:place] + record.deeds[place + 1 :])
    if edit.remove_quest is not None:
        if not record.quests.get(edit.remove_quest, Quest()).state:
            raise Problem("unknown_quest", f"They have no quest {edit.remove_quest}. Check its id.", 404)
        record.quests[edit.remove_quest] = Quest(None, at)
    after = record.changed(edit.change, at, edit.reason or ADMIN_REASON, None, half_life_days)
    # An admin's edit keeps the value's audience, so that correcting a secret does not make it public.
    for key in edit.change.set.keys() & record.values.keys() & after.current_values().keys():
        after.values[key] = after.values[key]._replace(set_hearing=record.values[key].hearing)
    if (quest := edit.change.quest) and quest.id in record.quests:
        after.quests[quest.id] = after.quests[quest.id]._replace(state_hearing=record.quests[quest.id].hearing)
    public, before = after.aloud(), record.public or Record()
    public.values, public.quests = before.values | public.values, before.quests | public.quests
    return after.with_public(public)


async def _in_full(connection: Connection, game: str, npc: str, record: Record) -> FullRecord:
    settings = await read_settings(connection, game, npc)
    clock = Clock(time.time(), settings.standing_half_life_days)
    view = record.view(clock, most_reasons=None)
    hearings = (
        {key: record.values[key].hearing for key in view.values},
        {quest.id: record.quests[quest.id].hearing for quest in view.quests},
    )
    values, quests = ([key for key, each in part.items() if is_private(each)] for part in hearings)
    standing_sum = total(round(total(*map(clock.worth, record.deeds)), 2))
    return FullRecord(view.values, view.quests, view.standing, PrivateParts(values, quests), standing_sum)
