"""Learns the company in journals from before an upgrade, by playing them through the rules that ingest uses.

Each group is one transaction, so the work can be stopped at any time.
"""

from collections.abc import Mapping, Sequence
from functools import partial

from regulars.memory.company.deeds import alike
from regulars.memory.company.ties import Tie
from regulars.memory.groups.group import Group
from regulars.memory.groups.servers import Server
from regulars.memory.journal import Line
from regulars.memory.npcs import NpcSettings
from regulars.memory.participants import nameless
from regulars.postgres.company import backfill as store
from regulars.postgres.company.backfill import OldGroup
from regulars.postgres.database import Connection, Database
from regulars.services.jobs import Job

GROUPS_A_STEP, TURNS_A_READ = 20, 1000
Ties = Mapping[str, Mapping[str, Tie]]


def job(database: Database) -> Job:
    return Job("company backfill", partial(learn_some, database), idle_s=10)


async def learn_some(database: Database) -> bool:
    groups = await database.call(store.waiting, GROUPS_A_STEP)
    for old in groups:
        await database.atomically(partial(_store, old, *await _play(database, old)))
    return bool(groups)


async def _play(database: Database, old: OldGroup) -> tuple[Ties, list[list[Line]]]:
    """Find the group's ties, and the lines of each shared deed."""
    group, deeds = Group(old.npc, NpcSettings()), list[list[Line]]()
    for first in range(0, old.turn + 1, TURNS_A_READ):
        events, actions = await database.call(store.read_turns, old, first, first + TURNS_A_READ - 1)
        Server({old.npc: group}).apply(events)
        group.entries.clear()
        deeds += (deed for deed in alike(actions) if len(deed) > 1)
    return group.bonds.added, deeds


async def _store(old: OldGroup, found: Ties, deeds: Sequence[Sequence[Line]], connection: Connection) -> None:
    players = {*found, *(line.speaker for deed in deeds for line in deed)}
    if not (await store.take(connection, old) and players):
        return
    names = await store.names_of_remembered(connection, old, players)

    def named(tie: Tie) -> Tie:
        """Fill in a missing name. A `group_formed` entry lists its members by id alone."""
        return tie._replace(name=names[tie.other]) if tie.name == nameless(tie.other) else tie

    ties = {
        player: {other: named(tie) for other, tie in theirs.items() if other in names}
        for player, theirs in found.items()
        if player in names
    }
    await store.add_ties(connection, old, ties)
    await store.share_deeds(connection, old, ([line for line in deed if line.speaker in names] for deed in deeds))
