"""Ties and rumours as an admin sees them."""

from typing import Literal

from typing_extensions import TypedDict

from regulars.errors import Problem
from regulars.memory.company.company import Named, named
from regulars.memory.company.deeds import doers_of
from regulars.memory.company.rumours import Hop
from regulars.memory.company.ties import FADED, strength_of
from regulars.postgres.company import rumours, ties
from regulars.postgres.company.rumours import Witnessed
from regulars.postgres.database import Connection, Database
from regulars.services.npcs import require_npc


class TieView(TypedDict):
    source: Named
    target: Named
    together: int
    last_at: float
    strength: float  # From 0 to 1.


class TieList(TypedDict):
    ties: list[TieView]


class RumourSummary(TypedDict):
    id: int
    text: str
    who: list[Named]
    at: float
    witness: str
    heard_by: int  # Other NPCs, with those that have yet to wait out a delay.


class RumourList(TypedDict):
    rumours: list[RumourSummary]


Step = TypedDict(
    "Step",
    {"npc_id": str, "from": str | None, "by": Literal["witness", "meeting", "circle"], "steps": int, "at": float},
)


class RumourPath(RumourSummary):
    path: list[Step]


async def list_ties(database: Database, game: str, npc: str, player: str | None, limit: int) -> TieList:
    await require_npc(database, game, npc)
    edges = await database.call(ties.latest_pairs, game, npc, player, limit)
    return {
        "ties": [
            {
                "source": {"id": each.source, "name": each.source_name},
                "target": {"id": each.target, "name": each.target_name},
                "together": each.together,
                "last_at": each.last_at,
                "strength": strength_of(each.weight),
            }
            for each in sorted(edges, key=lambda each: -each.weight)
            if each.weight >= FADED
        ]
    }


async def list_rumours(database: Database, game: str, player: str | None, limit: int) -> RumourList:
    return {"rumours": await database.call(rumours_of, game, player, limit)}


async def rumours_of(connection: Connection, game: str, player: str | None, limit: int | None) -> list[RumourSummary]:
    return list(map(_summary, await rumours.witnessed(connection, game, None, player, limit)))


async def rumour_path(database: Database, game: str, id: int) -> RumourPath:
    async with database.snapshot() as connection:
        if not (found := await rumours.witnessed(connection, game, id, None, 1)):
            raise Problem("unknown_rumour", f"The game has no rumour {id}. It may have faded, or been erased.", 404)
        return {**_summary(found[0]), "path": list(map(_step, await rumours.path_of(connection, game, id)))}


def _summary(rumour: Witnessed) -> RumourSummary:
    line, witness, heard_by = rumour
    who = named(doers_of([line]).items())
    return {"id": line.ref, "text": line.text, "who": who, "at": line.at, "witness": witness, "heard_by": heard_by}


def _step(hop: Hop) -> Step:
    return {
        "npc_id": hop.npc,
        "from": hop.told_by,
        "by": "circle" if hop.by_circle else "meeting" if hop.told_by else "witness",
        "steps": hop.steps,
        "at": hop.heard_at,
    }
