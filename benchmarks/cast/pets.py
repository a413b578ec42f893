"""What 100,000 pets cost everything else, as a ratio to the same game with 100.

Each pet has a record of its owner, and has met a guard, on a server that has ended.
Run: python -m benchmarks.cast.pets
"""

import asyncio
import itertools
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable
from statistics import median

from benchmarks.support.harness import GAME, temporary_runtime
from regulars.postgres.totals import close_groups
from regulars.services.admin import activity, directory, doctor, retention
from regulars.services.admin.similar_ids import find_similar_ids
from regulars.services.npcs import change_settings
from regulars.services.privacy.erasure import erase
from regulars.services.runtime import Runtime
from regulars.wire.events import read_event

FEW, MANY, ROUNDS, FIRST_OWNER = 100, 100_000, 21, 70_000_000
# Writing the rows is far quicker than posting each.
_COPY = """
insert into regulars.npcs (game, npc, given)
select $1, 'pet-' || id, jsonb_build_object('template', 'pet', 'name', 'Pet ' || md5(id::text), 'owner', id::text)
from generate_series($2::int, $3::int) id;
insert into regulars.people (game, npc, participant, name, appearance, first_met, last_seen, visits, interactions)
select $1, 'pet-' || id, id::text, 'Owner' || md5(id::text), 'a red cap', 0, 0, 1, 1
from generate_series($2::int, $3::int) id;
insert into regulars.people (game, npc, participant, name, first_met, last_seen, visits, interactions)
select $1, 'guard', 'npc:pet-' || id, 'Pet ' || md5(id::text), 0, 0, 1, 1 from generate_series($2::int, $3::int) id;
insert into regulars.records (game, npc, participant, state, witnesses)
select $1, 'pet-' || id, id::text, '{"values": {"meals": [3, 0]}}', '{}' from generate_series($2::int, $3::int) id;
insert into regulars.groups (game, npc, server, state, members, turn, changed, counted_turn)
select $1, 'pet-' || id, 'past', (select state from regulars.groups where server = 'first'), 0, 0, now(), -1
from generate_series($2::int, $3::int) id
"""


async def add_pets(runtime: Runtime, first: int, last: int) -> None:
    async with runtime.database.connection() as connection:
        for statement in _COPY.split(";"):
            await connection.execute(statement, GAME, FIRST_OWNER + first, FIRST_OWNER + last, timeout=600)
        while await close_groups(connection, GAME):
            pass
        await connection.execute("vacuum analyze", timeout=600)


def uses(runtime: Runtime) -> dict[str, Callable[[], Awaitable[object]]]:
    database, owners = runtime.database, itertools.count(FIRST_OWNER - 1000)
    spawned = []

    async def spawn() -> None:
        spawned.append(owner := next(owners))
        pet, who = {"npc_id": f"pet-{owner}"}, {"id": owner, "name": f"Tamsyn{owner % 1000}x"}
        raws = [pet | {"type": "npc", "template": "pet", "owner": owner}, pet | {"type": "enter", "who": who}]
        await runtime.ingest.apply(GAME, "live", [read_event(raw, time.time()) for raw in raws])
        await find_similar_ids(database, GAME)

    jobs = [*retention.jobs(runtime), activity.counting(database), directory.closing_groups(database)]

    async def idle_worker() -> None:
        for job in jobs:
            await job.step()

    return {
        "Spawning a pet": spawn,
        "Erasing its owner": lambda: erase(database, GAME, str(spawned.pop())),
        "The list of NPCs": lambda: directory.list_npcs(database, GAME, spawned=False),
        "A page of a template's NPCs": lambda: directory.list_npcs(database, GAME, template="pet"),
        "A page of players": lambda: directory.list_players(database, GAME),
        "doctor": lambda: doctor.diagnose(runtime, GAME, quick=True),
        "One turn of the worker's upkeep": idle_worker,
        "Changing the template": lambda: change_settings(database, GAME, "pet", {"grace_s": 5}),
    }


async def game_with(runtime: Runtime, pets: int) -> dict[str, Callable[[], Awaitable[object]]]:
    await change_settings(runtime.database, GAME, "pet", {"persona": "A fox kit.", "prune_after_days": 90})
    await change_settings(runtime.database, GAME, "guard", {"name": "Guard"})
    status = {"type": "status", "npc_id": "pet", "status": {"location": "Den"}}
    await runtime.ingest.apply(GAME, "first", [read_event(status, time.time())])
    await add_pets(runtime, 1, pets)
    return uses(runtime)


async def main() -> None:
    spent = defaultdict[tuple[str, int], list[float]](list)
    async with temporary_runtime() as small, temporary_runtime() as large:
        games = {FEW: await game_with(small, FEW), MANY: await game_with(large, MANY)}
        # In turns, so that whatever else the machine is doing slows both alike.
        for _, name, pets in itertools.product(range(ROUNDS), games[FEW], games):
            began = time.perf_counter()
            await games[pets][name]()
            spent[name, pets].append((time.perf_counter() - began) * 1000)
    for name in games[FEW]:
        few, many = (median(spent[name, pets]) for pets in games)
        print(f"{name}: {many / few:.1f} times as long ({few:.1f} to {many:.1f} ms)")


if __name__ == "__main__":
    asyncio.run(main())
