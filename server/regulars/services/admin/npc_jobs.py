"""Deletes, renames and merges NPCs, and deletes games. Each is all or nothing."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from regulars.errors import Problem
from regulars.memory.notes.note import MOST_ON_OWN_SHELF
from regulars.memory.notes.whispers import settle_apart
from regulars.memory.npcs import NpcSettings
from regulars.memory.participants import as_participant
from regulars.memory.records.ledger import Owner
from regulars.memory.records.merging import merged, overwritten
from regulars.postgres import keys
from regulars.postgres.admin import npc_jobs as store
from regulars.postgres.database import Connection, Database
from regulars.postgres.notes.changes import Change
from regulars.postgres.notes.history import count_on_own_shelf
from regulars.postgres.notes.shelves import notes_by_id, rivals_of
from regulars.postgres.npcs import roles
from regulars.postgres.records import news, records
from regulars.services.keys import DEFAULT_GAME, require_game
from regulars.services.npcs import has_npc, read_settings, require_npc
from regulars.services.privacy.purging import portions, purge_all_of

NOTES_A_STEP = NPCS_A_STEP = 500
MOST_CONFLICTS_SHOWN = 100
# The settings that protect players, with their values from the least strict to the most.
_STRICTNESS = {
    "discretion": ("open", "witnessed", "strict"),
    "memory_span": ("lasting", "records", "session"),
    "personal_data": ("keep", "mask"),
}


@dataclass(frozen=True, slots=True)
class Affected:
    """What the NPC or the game held."""

    dry_run: bool
    conflicts: list[str]  # Of a merge: the settings and values that would be lost.
    entries: int
    notes: int
    people: int
    records: int


@dataclass(frozen=True, slots=True)
class PrunedNpcs:
    dry_run: bool
    deleted: int


async def delete_npc(database: Database, game: str, npc: str, *, dry_run: bool = False) -> Affected:
    """Delete an NPC. What other NPCs remember of it stays."""
    await require_npc(database, game, npc)

    async def work(connection: Connection) -> Affected:
        if (await roles(connection, game, [npc]))[npc].has_followers:  # They would lose its privacy settings.
            advice = (
                f"Merge it into another template, or first run: regulars npcs prune --template {npc} --unused-for 0"
            )
            raise Problem("template_in_use", f"{npc} is the template of other NPCs. {advice}", 409)
        if not dry_run:
            await store.hold(connection, game, [npc])
        affected = Affected(dry_run, [], **await store.count_rows(connection, game, npc))
        if not dry_run:
            await store.delete_npc(connection, game, npc)
        return affected

    return await database.atomically(work)


async def prune_spawned(
    database: Database, game: str, unused_days: float, template: str | None = None, *, dry_run: bool = False
) -> PrunedNpcs:
    """Delete the spawned NPCs that no server has used for so long. Each step commits by itself."""
    if template is not None:
        await require_npc(database, game, template)

    async def step(after: str, connection: Connection) -> list[str]:
        npcs = await store.unused(connection, game, after, NPCS_A_STEP, unused_days, template)
        if npcs and not dry_run:
            await store.hold(connection, game, npcs)
            # Look again under the lock, as one may have come back.
            still = await store.unused(connection, game, after, len(npcs), unused_days, template)
            await store.delete_npc(connection, game, *set(npcs).intersection(still))
        return npcs

    deleted, after = 0, ""
    while npcs := await database.atomically(partial(step, after)):
        deleted, after = deleted + len(npcs), npcs[-1]
    return PrunedNpcs(dry_run, deleted)


async def delete_game(database: Database, game: str, *, dry_run: bool = False) -> Affected:
    await require_game(database, game)
    if game == DEFAULT_GAME:
        message = "The game default cannot be deleted, as its admin key manages the others. Delete its NPCs instead."
        raise Problem("default_game", message, 409)

    async def work(connection: Connection) -> Affected:
        affected = Affected(dry_run, [], **await store.count_rows(connection, game, None))
        if not dry_run:
            await keys.lock_game(connection, game)
            await store.delete_game(connection, game)
        return affected

    return await database.atomically(work)


async def rename_npc(database: Database, game: str, npc: str, to: str, *, dry_run: bool = False) -> Affected:
    await require_npc(database, game, npc)
    if await has_npc(database, game, to):
        raise Problem("npc_exists", f"The game has an NPC {to} already. To make the two one, merge them.", 409)
    return await _move(database, game, npc, to, dry_run, merging=False, overwrite=True)


async def merge_npc(
    database: Database, game: str, npc: str, into: str, *, dry_run: bool = False, overwrite: bool = False
) -> Affected:
    """Merge `npc` into `into`, which keeps its own settings and Letta agent.

    It is refused if `npc` has a stricter setting, or, without `overwrite`, if a record would lose a value.
    """
    await require_npc(database, game, npc)
    await require_npc(database, game, into)
    if npc == into:
        raise Problem("bad_request", "An NPC cannot be merged into itself. Name two different ids.")
    return await _move(database, game, npc, into, dry_run, merging=True, overwrite=overwrite)


async def _move(
    database: Database, game: str, old: str, new: str, dry_run: bool, *, merging: bool, overwrite: bool
) -> Affected:
    if not dry_run:  # Finish purges first: they name their turns by server id, which a merge can change.
        for npc in (old, new):
            await purge_all_of(database, game, npc)

    async def work(connection: Connection) -> Affected:
        affected = Affected(dry_run, [], **await store.count_rows(connection, game, old))
        await _check_room_for_lore(connection, game, old, new)
        both = await roles(connection, game, [old, new])
        if both[old].has_followers and both[new].template:
            raise Problem("merge_conflict", f"{old} is a template, and {new} follows one, so it cannot be one.", 409)
        settings = (
            [*_looser_settings(old, new, *[await read_settings(connection, game, npc) for npc in (old, new)])]
            if merging
            else []
        )
        if dry_run:
            lost = await _merge_all_records(connection, game, old, new) + await _merge_records_on(
                connection, game, old, new
            )
            return replace(affected, conflicts=[*settings, *lost][:MOST_CONFLICTS_SHOWN])
        if settings:
            raise Problem("merge_conflict", " ".join([*settings, "Nothing was changed."]), 409)
        others = set(await store.acquaintances(connection, game, old)) - {old, new}
        found = await store.hold(connection, game, [old, new, *others])
        if old not in found or (new in found) != merging:
            raise Problem("npc_changed", "One of the two NPCs was made or deleted just now. Try again.", 409)
        notes = await store.current_note_ids(connection, game, old) if merging else []
        lost = await _merge_all_records(connection, game, old, new)
        await store.move_npc(connection, game, old, new, merging=merging)
        lost += await _merge_records_on(connection, game, old, new)
        if lost and not overwrite:
            advice = (
                "Nothing was changed. A dry run lists them all, and --overwrite (overwrite) keeps the newest of each."
            )
            raise Problem("merge_conflict", f"Records differ in {len(lost):,} of their values. {lost[0]} {advice}", 409)
        await store.move_participant(connection, game, old, new, [new, *others])
        if items := await store.take_news(connection, game, old):
            await news.add_news(connection, game, [replace(each, npc=new) for each in items])
        await _settle_notes(connection, game, new, notes)
        return replace(affected, conflicts=lost[:MOST_CONFLICTS_SHOWN])

    return await database.atomically(work, dry_run=dry_run)


def _looser_settings(old: str, new: str, olds: NpcSettings, news: NpcSettings) -> Iterator[str]:
    """Describe each setting that would protect the moved memories less. Adopting one could delete the target's."""
    looser = [
        name
        for name, order in _STRICTNESS.items()
        if order.index(getattr(olds, name)) > order.index(getattr(news, name))
    ]
    if 0 < olds.prune_after_days < (news.prune_after_days or math.inf):
        looser.append("prune_after_days")
    if olds.owner != news.owner:  # An erasure would delete too much, or too little.
        looser.append("owner")
    for name in looser:
        yield f"{old} has {name}={getattr(olds, name)} and {new} has {getattr(news, name)}: set the two alike first."


async def _merge_all_records(connection: Connection, game: str, old: str, new: str) -> list[str]:
    """Merge the records that both NPCs hold on the same participant, and describe what that overwrites."""
    owners = await store.records_in_both(connection, game, "npc", old, new)
    return [each for owner in owners for each in await _merge_records(connection, game, owner, (new, owner[1]))]


async def _merge_records_on(connection: Connection, game: str, old: str, new: str) -> list[str]:
    """Do the same for the records that another NPC holds on both of them."""
    before, after = as_participant(old), as_participant(new)
    owners = await store.records_in_both(connection, game, "participant", before, after)
    return [each for owner in owners for each in await _merge_records(connection, game, owner, (owner[0], after))]


async def _check_room_for_lore(connection: Connection, game: str, old: str, new: str) -> None:
    count = await count_on_own_shelf(connection, game, old) + await count_on_own_shelf(connection, game, new)
    if count > MOST_ON_OWN_SHELF:
        message = f"The two have {count:,} passages of lore, and an NPC holds {MOST_ON_OWN_SHELF:,}. Retire some first."
        raise Problem("too_much_lore", message, 413)


async def _merge_records(connection: Connection, game: str, old: Owner, new: Owner) -> list[str]:
    keys_held = {
        owner: record.values for owner, record in (await records.read_records(connection, game, [old, new])).items()
    }
    both = await records.lock_records(connection, game, keys_held)
    half_life_days = (await read_settings(connection, game, new[0])).standing_half_life_days
    await records.delete_records(connection, game, *old)
    whole = merged(both[new], both[old], half_life_days)
    await records.save_records(connection, game, {new: whole})
    return [
        f"In {npc}'s record of {who}, {each}." for npc, who in (new, old) for each in overwritten(both[npc, who], whole)
    ]


async def _settle_notes(connection: Connection, game: str, npc: str, moved: list[int]) -> None:
    """Let the newer note supersede the older, where both NPCs had one on the same matter."""
    change = await Change.begin(connection, game, npc)
    for ids in portions(moved, NOTES_A_STEP):
        rivals = await rivals_of(connection, game, npc, await notes_by_id(connection, game, npc, ids))
        await change.end(settle_apart(rivals, []).ended)
