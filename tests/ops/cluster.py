"""Two `serve` and two `worker` processes on one database, game servers that load them, and the audit afterwards."""

import json
import random
import threading
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from itertools import zip_longest

import httpx

from tests.support.client import GAME_KEY, Client, chat, event, eventually, roster
from tests.support.databases import query
from tests.support.processes import Process, ServeProcess

NPCS = ("goldie", "pete", "oz")
PRIVATE_WORD = "marmalade"  # In every line, and so never in a log.


class Cluster:
    def __init__(self, stack, folder, database_url, **variables):
        variables |= {"REGULARS_DATABASE_URL": database_url, "REGULARS_DATABASE_CONNECTIONS": "6"}
        self.workers = [stack.enter_context(closing(Process(folder, "worker", **variables))) for _ in range(2)]
        self.services = [
            stack.enter_context(closing(ServeProcess(folder, "--no-worker", **variables))) for _ in range(2)
        ]
        eventually(lambda: all("is running" in worker.output for worker in self.workers), 120)
        self.services[0].ok("PATCH", "/v1/admin/defaults", {"grace_s": 0, "replies_per_minute": 0})
        self._earlier_output = ""

    def kill_and_restart(self, process):
        process.kill()
        self._earlier_output += process.output
        process.start()

    @property
    def output(self):
        return self._earlier_output + "".join(process.output for process in (*self.services, *self.workers))


class GameServer:
    """Sends each batch to any service until it is acknowledged, and keeps its own account of what happened."""

    def __init__(self, number, seed, cluster):
        self.id, self.dice = f"server-{number}", random.Random(f"{seed} {number}")
        self.clients = [Client(service.url) for service in cluster.services]
        self.players = [(10_000 * (number + 1) + seat, f"Player{seat}") for seat in range(6)]
        self.rosters, self.visits, self.lines = defaultdict(set), Counter(), {}
        self.clock = self.events = 0
        self.outcomes = Counter()

    def play(self, stop):
        try:
            while not stop.wait(0.05):
                self.take_turn()
        finally:
            for client in self.clients:
                client.http.close()

    def take_turn(self):
        body = {"server_id": self.id, "events": [self._next_event() for _ in range(self.dice.randint(1, 12))]}
        answer = self.deliver("/v1/events", body)
        assert (answer["accepted"], answer["duplicates"]) in ((len(body["events"]), 0), (0, len(body["events"])))
        self.outcomes["committed, but its answer was lost"] += bool(answer["duplicates"])
        self.events += len(body["events"])
        if self.dice.random() < 0.1:
            assert self.deliver("/v1/events", body)["accepted"] == 0
        if self.dice.random() < 0.2:
            self.deliver(f"/v1/npcs/{self.dice.choice(NPCS)}/context", {"server_id": self.id, "query": "boat"})

    def deliver(self, path, body):
        deadline = time.monotonic() + 120
        while time.monotonic() < deadline:
            try:
                # Not by `self.dice`: the number of tries depends on timing, and the events must not.
                response = random.choice(self.clients).send("POST", path, body, key=GAME_KEY)
            except httpx.TransportError:
                self.outcomes["no answer"] += 1
            else:
                if response.is_success:
                    return response.json()
                assert response.status_code in (429, 503), response.text
                assert response.headers["Retry-After"]
                self.outcomes["refused"] += 1
            time.sleep(0.2)
        raise AssertionError(f"{path} was never answered.")

    def _next_event(self):
        self.clock += 1
        npc, who, roll = self.dice.choice(NPCS), self.dice.choice(self.players), self.dice.random()
        if roll < 0.03:
            for present in self.rosters.values():
                present.discard(who)
            return event("quit", who, self.clock)
        if roll < 0.08:
            self._become(npc, set(self.dice.sample(self.players, 3)))
            return roster(*sorted(self.rosters[npc]), at=self.clock, npc=npc)
        if roll < 0.4:
            kind = "leave" if who in self.rosters[npc] else "enter"
            self._become(npc, self.rosters[npc] ^ {who})
            return event(kind, who, self.clock, npc)
        return self._say(npc, who)

    def _say(self, npc, who):
        self._become(npc, self.rosters[npc] | {who})
        line = chat(who, f"My boat is called {PRIVATE_WORD} {self.clock}.", self.clock, npc)
        self.lines[line["id"]] = (npc, str(who[0]), line["text"], {str(id) for id, _ in self.rosters[npc]})
        return line

    def _become(self, npc, present):
        self.visits.update((npc, str(id)) for id, _ in present - self.rosters[npc])
        self.rosters[npc] = present


class TalkingServer(GameServer):
    """Asks Goldie for replies."""

    def take_turn(self):
        self.clock += 1
        line = self._say("goldie", self.players[0])
        answer = self.deliver("/v1/npcs/goldie/reply", {"server_id": self.id, "line": line})
        self.outcomes["replies skipped" if answer["skipped"] else "replies"] += 1
        self.events += 1
        time.sleep(0.3)


@contextmanager
def playing(servers):
    """On the way out, each server first gets its last batch acknowledged."""
    stop = threading.Event()
    with ThreadPoolExecutor(len(servers)) as threads:
        plays = [threads.submit(server.play, stop) for server in servers]
        try:
            yield
        finally:
            stop.set()
        for play in plays:
            play.result()


def audit(cluster, servers, database_url):
    for server in servers:
        _audit_events(cluster.services[0], server, database_url)
    _audit_compaction(cluster.services[1], database_url)
    assert PRIVATE_WORD not in cluster.output
    assert [line for line in cluster.output.splitlines() if '"level": "error"' in line or "Traceback" in line] == []


def _audit_events(service, server, database_url):
    statement = "select * from regulars.entries where server = $1 and audience is not null order by ref"
    rows = [dict(row) | json.loads(row["body"]) for row in query(database_url, statement, server.id)]
    said = [row for row in rows if not row["participant"].startswith("npc:")]
    stored = [(row["id"], (row["npc"], row["participant"], row["text"], set(row["audience"]))) for row in said]
    for npc in NPCS:
        lines = ([line for line in each if line[1][0] == npc] for each in (stored, server.lines.items()))
        for found, sent in zip_longest(*lines):
            assert found == sent, f"{server.id} sent {sent}, and the journal has {found}."
    # A reply that was skipped may have been recorded all the same.
    assert 0 <= len(rows) - len(said) - server.outcomes["replies"] <= server.outcomes["replies skipped"]
    for npc in NPCS:
        assert service.present(server.id, npc) == {str(id) for id, _ in server.rosters[npc]}
    ids = [str(id) for id, _ in server.players]
    people = query(database_url, "select * from regulars.people where participant = any($1)", ids)
    assert Counter({(row["npc"], row["participant"]): row["visits"] for row in people}) == server.visits
    spoken = Counter(line[:2] for line in server.lines.values())
    assert Counter({(row["npc"], row["participant"]): row["interactions"] for row in people}) == spoken


def _audit_compaction(service, database_url):
    """A window compacted twice would leave a run that counts lines which another run has marked as its own."""
    for npc in NPCS:
        service.compact(npc)
    marked = query(database_url, "select run, count(*) from regulars.entries where audience is not null group by run")
    done = "status = 'done' and report->>'kind' = 'compaction' and report->>'lines' <> '0'"
    counted = query(database_url, f"select id, (report->>'lines')::int from regulars.runs where {done}")
    assert dict(map(tuple, marked)) == dict(map(tuple, counted))


def runs_done(database_url):
    return query(database_url, "select count(*) from regulars.runs where status = 'done'")[0][0]
