"""Groups as rows, and the settings of their NPCs."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from regulars.memory.audience import Listeners, Session
from regulars.memory.groups.presence import Leaver, Member, Roster
from regulars.memory.groups.scenes import Stage
from regulars.memory.groups.signs import Mingling
from regulars.memory.npcs import NpcSettings
from regulars.memory.participants import Person
from regulars.postgres.database import Connection
from regulars.postgres.sql import statements

SQL = statements(__file__)


@dataclass(slots=True)
class GroupView:
    """A group at one moment. One that does not exist is empty."""

    game: str
    npc: str
    server: str
    settings: NpcSettings
    epoch: int  # Rises when lines or notes are erased, so that a reply in progress can tell that it is outdated.
    roster: Roster
    stage: Stage
    turn: int
    compacted_turn: int
    now: float  # The game's time: the newest `at` that this server has sent, or else the database's clock.
    may_be_told: bool = True  # False if the NPC has no records, news, shared lore, ties or rumours.
    session: Session | None = None  # Read only for `talk: session`.

    @property
    def listeners(self) -> Listeners:
        return Listeners.of(self.roster.members, self.settings.discretion, self.session)


@lru_cache(maxsize=1024)  # Every batch reads its NPCs' settings, which seldom change.
def parse_settings(stored: str) -> NpcSettings:
    return NpcSettings.model_validate_json(stored)


def from_state(state: dict[str, Any] | None) -> tuple[Roster, Stage]:
    if state is None:
        return Roster(), Stage()
    members = {participant: Member(*row) for participant, row in state["members"].items()}
    leavers = {participant: Leaver(*row) for participant, row in state["leavers"].items()}
    mingling = Mingling(*state.get("mingling", ()))
    return Roster(members, leavers, state["settled"], mingling), Stage(state["status"], *state["stage"])


def to_state(roster: Roster, stage: Stage) -> dict[str, Any]:
    return {
        "members": _as_arrays(roster.members),
        "leavers": _as_arrays(roster.leavers),
        "settled": roster.settled,
        "mingling": roster.mingling.as_json(),
        "status": stage.status,
        "stage": (stage.status_at, stage.scene, stage.last_line_at, stage.emptied_at),
    }


def _as_arrays(rows: Mapping[str, tuple[Any, ...]]) -> dict[str, tuple[Any, ...]]:
    """Turn named tuples into plain ones, which orjson writes as arrays."""
    return {participant: row[:] for participant, row in rows.items()}


async def view_group(connection: Connection, game: str, npc: str, server: str, this_session: bool = False) -> GroupView:
    return (await view_with_members(connection, game, npc, server, this_session, members=False))[0]


async def view_with_members(
    connection: Connection, game: str, npc: str, server: str, this_session: bool = False, *, members: bool = True
) -> tuple[GroupView, dict[str, Person]]:
    (row,) = await connection.fetch(SQL["view"], game, npc, server, members, this_session)
    settings, epoch, state, *rest, people, closed_at, quits = row
    group = GroupView(game, npc, server, parse_settings(settings), epoch, *from_state(state), *rest)
    if this_session:
        group.session = Session(server, closed_at, tuple(map(tuple, quits or ())))
    return group, {row[0]: Person(*row) for row in people or ()}


async def find_people(connection: Connection, game: str, npc: str, participants: list[str]) -> dict[str, Person]:
    return {row[0]: Person(*row) for row in await connection.fetch(SQL["people"], game, npc, participants)}
