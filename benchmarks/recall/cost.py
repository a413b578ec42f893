"""What a context costs over HTTP, with 100,000 lines in one NPC's journal and with a million, in alternating rounds.

Those present have histories that were ingested, compacted and indexed. The absent players are SQL copies of them.
"""

import asyncio
import random
import time
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate
from statistics import median, quantiles
from urllib.parse import urlsplit

import asyncpg

from benchmarks.support.harness import GAME, Service, service_on, temporary_database
from regulars.bootstrap import open_runtime
from regulars.memory.events import Event
from regulars.postgres.sql import statements
from regulars.settings import Settings
from regulars.wire.events import read_event

SQL = statements(__file__)

NPC, SMALL, LARGE = "goldie", 100_000, 1_000_000
LINES_A_VISIT, ROUNDS, REQUESTS_A_ROUND = 50, 8, 50
VISITS = {1: 1000} | dict.fromkeys(range(2, 8), 10)  # By player.
GROUPS = {"one player, 500 lines": [2], "five players, 2,500 lines": [3, 4, 5, 6, 7], "a regular, 50,000 lines": [1]}
START = 1_750_000_000


class Talk:
    """Made-up words, as unevenly common as real ones are once the stop words are gone."""

    def __init__(self) -> None:
        self.dice = dice = random.Random(1)
        syllables = [a + b for a in "bcdfghklmnprstvw" for b in ("a", "e", "i", "o", "u", "an", "or", "il")]
        self._words = ["".join(dice.choices(syllables, k=dice.randint(2, 3))) for _ in range(20_000)]
        self._odds = list(accumulate(1 / (rank + 20) for rank in range(len(self._words))))

    def words(self, count: int) -> list[str]:
        return self.dice.choices(self._words, cum_weights=self._odds, k=count)

    def line(self) -> str:
        form = "my {} is called {}" if self.dice.random() < 0.05 else "so the {} and a {} {} with that {} {}"
        return form.format(*self.words(5))

    def question(self) -> str:
        """One in ten has a typo."""
        first, *others = self.words(3)
        typed = first[:2] + first[3:] if self.dice.random() < 0.1 else first
        return "what about my {} and the {} {}?".format(typed, *others)


def visit(talk: Talk, players: list[int], at: float, lines: int, leave: bool) -> Iterator[Event]:
    people = [*({"id": player, "name": f"Player{player}"} for player in players), {"id": f"npc:{NPC}"}]
    yield read_event({"npc_id": NPC, "type": "roster", "members": people[:-1]}, at)
    for turn in range(lines):
        who = people[turn % len(people)]
        yield read_event({"npc_id": NPC, "type": "chat", "who": who, "text": talk.line()}, at + turn)
    if leave:
        yield read_event({"type": "shutdown"}, at + lines)


async def make_history(url: str, talk: Talk) -> None:
    """Each visit is on a server of its own. At the end, each of GROUPS is in the middle of a talk."""
    async with open_runtime(Settings.model_validate({"database_url": url})) as runtime:
        for player, visits in VISITS.items():
            for number in range(visits):
                events = visit(talk, [player], START + number * 30_000, LINES_A_VISIT, leave=True)
                await runtime.ingest.apply(GAME, f"past-{player}-{number}", list(events))
        for server, players in GROUPS.items():
            await runtime.ingest.apply(GAME, server, list(visit(talk, players, START + 31e6, 20, leave=False)))
        await runtime.compactor.compact(GAME, NPC)
        for job in runtime.recall.jobs():
            while await job.step():
                pass


async def copy_and_fill(url: str, name: str, lines: int) -> str:
    """A copy of the database, with absent players added up to this many lines."""
    address = urlsplit(url)
    connection = await asyncpg.connect(address._replace(path="/template1").geturl())
    await connection.execute(f'create database {name} template "{address.path[1:]}"')
    await connection.close()
    connection = await asyncpg.connect(copy := address._replace(path=f"/{name}").geturl())
    players = (lines - await connection.fetchval(SQL["lines"])) // (VISITS[2] * LINES_A_VISIT) + 1
    await connection.execute(SQL["absent_players"], players)
    await connection.execute("vacuum analyze")
    await connection.execute("checkpoint")
    await connection.close()
    return copy


def wait_for_context(service: Service, server: str, query: str | None) -> float:
    began = time.perf_counter()
    service.ok("POST", f"/v1/npcs/{NPC}/context", {"server_id": server, "query": query})
    return (time.perf_counter() - began) * 1000


def measure(services: list[Service], talk: Talk) -> None:
    waits: defaultdict[tuple[str, bool, int], list[float]] = defaultdict(list)
    cases = [(server, asks) for server in GROUPS for asks in (False, True)]
    for number in range(ROUNDS + 1):
        for server, asks in cases:
            queries = [talk.question() if asks else None for _ in range(REQUESTS_A_ROUND)]
            for size, service in enumerate(services):
                took = [wait_for_context(service, server, query) for query in queries]
                waits[server, asks, size] += took if number else []  # The first round warms up.
    print("| Present | Query | Median ms at a million | p99 ms | Median against 100,000 |")
    for server, asks in cases:
        small, large = waits[server, asks, 0], waits[server, asks, 1]
        figures = f"{median(large):.1f} | {quantiles(large, n=100)[98]:.1f} | {median(large) / median(small):.2f}"
        print(f"| {server} | {'yes' if asks else 'no'} | {figures} |")


def main() -> None:
    talk = Talk()
    with temporary_database() as url:
        asyncio.run(make_history(url, talk))
        small, large = (asyncio.run(copy_and_fill(url, *each)) for each in (("small", SMALL), ("large", LARGE)))
        with service_on(small, "--no-worker") as first, service_on(large, "--no-worker") as second:
            measure([first, second], talk)


if __name__ == "__main__":
    main()
