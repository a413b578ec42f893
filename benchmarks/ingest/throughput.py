"""Ingest against one bare INSERT a batch, and against one JSONB document an NPC, in alternating rounds.

python -m benchmarks.ingest.throughput
"""

import asyncio
from statistics import median

from benchmarks.support import rivals
from benchmarks.support.harness import rivals_on, spread, temporary_service
from benchmarks.support.traffic import connection, flat_out, game_servers, request

SERVERS, BATCH, ROUNDS = 16, 20, 7
BATCHES_A_ROUND = 80  # For each server.
DOCUMENT_BATCHES_A_ROUND = 2


async def fill_documents(port: int) -> None:
    await flat_out(port, [[server.batch(1000) for _ in range(12)] for server in game_servers(10, rivals.NPCS)])
    async with connection(port) as ask:
        if (await ask(request("/fill", {})))["documents"] != rivals.NPCS:
            raise RuntimeError("Some NPC has too few entries for its document.")


async def measure(our_port: int, rivals_port: int) -> list[tuple[float, float, float]]:
    """Events a second in each round: ours, the bare INSERT's and the document's. All get the same batches."""
    await fill_documents(rivals_port)
    servers, rounds = game_servers(SERVERS, rivals.NPCS, first=100), []
    await flat_out(our_port, [[server.opening()] for server in servers])
    for _ in range(1 + ROUNDS):
        queues = [[server.batch(BATCH) for _ in range(BATCHES_A_ROUND)] for server in servers]
        few = [
            [raw.replace(b"/events", b"/rewrite", 1) for raw in queue[:DOCUMENT_BATCHES_A_ROUND]] for queue in queues
        ]
        rounds.append(
            (await flat_out(our_port, queues), await flat_out(rivals_port, queues), await flat_out(rivals_port, few))
        )
    return rounds[1:]  # The first one opens connections and prepares statements.


def main() -> None:
    with temporary_service("--no-worker") as service, rivals_on(service.database_url) as (port, _):
        rounds = asyncio.run(measure(service.port, port))
    ours, floors, documents = zip(*rounds, strict=True)
    print(f"Events a second: Regulars {median(ours):,.0f}, bare INSERT {median(floors):,.0f}, ", end="")
    print(f"one document {median(documents):,.0f}")
    print(f"Against the bare INSERT: {spread(ours, floors, '.2f')}")
    print(f"Against the one document: {spread(ours, documents, '.0f')}")


if __name__ == "__main__":
    main()
