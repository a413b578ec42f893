"""What the built-in summarizer saves, how long it takes, and what killing its workers costs.

python -m benchmarks.notes.compaction [TRANSCRIPT.json]

A transcript is a list of `{speaker, text, scene}`. Without one, the talk is generated.
"""

import argparse
import itertools
import json
import random
import statistics
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

import asyncpg

from benchmarks.support.harness import Service, regulars_on, temporary_service
from regulars.cli.common import run_loop

T0 = 1_750_000_000
TURNS, SAMPLES = (20, 50, 200), 9
NPCS, SERVERS, WORKERS, RUNS_BETWEEN_KILLS = 100, 50, 2, 500


class Said(NamedTuple):
    speaker: str
    text: str
    scene: int


def generated_talk() -> Iterator[Said]:
    dice = random.Random(1)
    things = ["the lighthouse", "a rusty key", "the ferry", "Captain Orla", "the north mine", "three wolves", "my boat"]
    frames = ["lol", "ok wait for me", "has anyone seen {} near {}?", "we should take {} to {} before it gets dark"]
    frames += ["I think {} is behind {}", "no way, {} was right next to {} a minute ago", "go left at {}", "I love {}"]
    for turn in itertools.count():
        text = dice.choice(frames).format(*dice.sample(things, 2))
        yield Said(dice.choice(["Mira", "Otto", "Zoë", "Bram"]), text, turn // 100)


def post(service: Service, server: str, events: Sequence[dict[str, Any]]) -> None:
    if rejected := service.ok("POST", "/v1/events", {"server_id": server, "events": events})["rejected"]:
        raise RuntimeError(rejected[0])


def compact(service: Service, npc: str) -> None:
    service.ok("POST", f"/v1/admin/npcs/{npc}/compact", {})


def play(service: Service, npc: str, talk: Sequence[Said], every: int | None) -> int:
    """Gives the characters that the talk adds to the context, when it is compacted after every so many turns."""
    speakers = dict.fromkeys(said.speaker for said in talk)
    cast = {name: {"id": number, "name": name} for number, name in enumerate(speakers, 1)}

    def size() -> int:
        return len(service.ok("POST", f"/v1/npcs/{npc}/context", {"server_id": "a", "max_chars": 100_000})["text"])

    post(service, "a", [{"type": "roster", "npc_id": npc, "at": T0, "members": list(cast.values())}])
    fixed, events = size(), list[dict[str, Any]]()
    for turn, said in enumerate(talk, 1):
        common = {"npc_id": npc, "at": T0 + turn}
        events.append(common | {"type": "status", "status": {"scene_id": str(said.scene)}})
        events.append(common | {"type": "chat", "who": cast[said.speaker], "text": said.text})
        if turn % (every or len(talk)) == 0:
            post(service, "a", events)
            events = []
            if every:
                compact(service, npc)
    return size() - fixed


def measure_size(service: Service, talk: Sequence[Said]) -> None:
    print("The talk's share of the context after compaction, against before (median, worst):")
    for turns in TURNS:
        starts = [number * (len(talk) - turns) // SAMPLES for number in range(SAMPLES)]
        shares = [
            play(service, f"after-{turns}-{number}", talk[start : start + turns], 5)
            / play(service, f"before-{turns}-{number}", talk[start : start + turns], None)
            for number, start in enumerate(starts)
        ]
        print(f"  {turns:3} turns: {statistics.median(shares):.0%}, {max(shares):.0%}")


def measure_time(service: Service, talk: Sequence[Said]) -> None:
    waits = []
    for start in range(0, 250, 5):
        line = {"type": "chat", "npc_id": "timed", "who": {"id": 1, "name": "Mira"}}
        post(service, "a", [line | {"text": said.text} for said in talk[start : start + 5]])
        began = time.perf_counter()
        compact(service, "timed")
        waits.append(1000 * (time.perf_counter() - began))
    print(f"Five turns, over HTTP: median {statistics.median(waits):.0f} ms, worst {max(waits):.0f} ms")


def ask(service: Service, statement: str) -> Any:
    async def fetch() -> Any:
        connection = await asyncpg.connect(service.database_url)
        try:
            return await connection.fetchval(statement)
        finally:
            await connection.close()

    return run_loop(fetch())


def measure_kills(service: Service) -> bool:
    """Each group has one window. Every line is a fact of its own, so a lost or doubled line shows in the notes."""
    for server in range(SERVERS):
        line = {"type": "chat", "at": T0 + server, "who": {"id": server % 10 + 1, "name": "Mira"}}
        facts = [f"I love star{server}x{turn}" for turn in range(5)]
        post(
            service, f"s{server}", [line | {"npc_id": f"n{npc}", "text": text} for npc in range(NPCS) for text in facts]
        )
    kills, orphaned = 0, set()
    while ask(service, "select count(*) from regulars.groups where compacted_turn < turn"):
        goal = min(ask(service, "select count(*) from regulars.runs") + RUNS_BETWEEN_KILLS, NPCS * SERVERS)
        with ExitStack() as stack:
            workers = [stack.enter_context(regulars_on(service.database_url, "worker")) for _ in range(WORKERS)]
            while ask(service, "select count(*) from regulars.runs") < goal:
                if any(worker.poll() is not None for worker in workers):
                    raise RuntimeError("A worker stopped by itself.")
                time.sleep(0.2)
            for worker in workers:
                worker.kill()
        kills += WORKERS
        orphaned.update(ask(service, "select array(select lease from regulars.groups where lease is not null)"))
    runs = ask(service, "select count(*) from regulars.runs")
    failed = ask(service, "select count(*) from regulars.runs where status = 'failed'")
    lines = ask(service, "select count(*) from regulars.entries where type = 'chat'")
    noted = ask(service, "select count(distinct sources) from regulars.notes")
    doubled = ask(service, "select count(*) from regulars.notes") - noted
    print(f"{runs:,} runs with {kills} workers killed: {failed} failed, {len(orphaned)} cut off and done again.")
    print(f"{lines:,} lines: {lines - noted} lost, {doubled} compacted twice.")
    return bool(failed < runs / 1000 and lines == noted == 5 * NPCS * SERVERS and not doubled)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("transcript", type=Path, nargs="?")
    parser.add_argument("--no-kills", action="store_true", help="Leave out the slow part.")
    options = parser.parse_args()
    if options.transcript:
        rows = json.loads(options.transcript.read_text("utf-8"))
        talk = [Said(row["speaker"], row["text"], row.get("scene", 0)) for row in rows]
    else:
        talk = list(itertools.islice(generated_talk(), 2000))
    with temporary_service("--no-worker") as service:
        measure_size(service, talk)
        measure_time(service, talk)
    if not options.no_kills:
        with temporary_service("--no-worker") as service:
            raise SystemExit(not measure_kills(service))


if __name__ == "__main__":
    main()
