"""The fault run's game servers for an NPC with session memory, and their audit."""

import json
import time

from tests.ops.cluster import PRIVATE_WORD, GameServer
from tests.support.client import chat, event, eventually
from tests.support.databases import query

NPC = "hermit"


class SessionServer(GameServer):
    """Guests come, talk and quit, again and again. The first player never quits, and must lose nothing."""

    def __init__(self, number, seed, cluster):
        super().__init__(number, seed, cluster)
        cluster.services[0].configure(NPC, memory_span="session")
        self.secrets, self.ended, self.kept = {}, [], []

    def take_turn(self):
        self.clock += 1
        who = self.dice.choice(self.players)
        if who in self.secrets and who != self.players[0] and self.dice.random() < 0.3:
            self.deliver("/v1/events", {"server_id": self.id, "events": [event("quit", who, self.clock)]})
            self.ended.append(self.secrets.pop(who))
        else:
            self._talk(who)
        self.events += 1
        time.sleep(0.05)

    def _talk(self, who):
        is_new = who not in self.secrets
        secret = self.secrets.setdefault(who, f"secret{who[0]}x{self.clock}x")
        line = chat(who, f"My boat is called {secret} {PRIVATE_WORD}.", self.clock, NPC)
        arrivals = self.deliver("/v1/events", {"server_id": self.id, "events": [line]})["arrivals"]
        assert [each["first_meeting"] for each in arrivals] == [True] * is_new
        self.kept += [line["id"]] * (who == self.players[0])


def audit_sessions(cluster, servers, database_url):
    cluster.services[0].compact(NPC)
    eventually(lambda: not query(database_url, "select from regulars.purges"))
    for table in ("entries", "notes", "passages", "runs"):
        stored = " ".join(row[0] for row in query(database_url, f"select t::text from regulars.{table} t"))
        assert [secret for server in servers for secret in server.ended if secret in stored] == []
    statement = "select body from regulars.entries where server = $1 and participant = $2 and turn > 0 order by ref"
    for server in servers:
        bodies = [json.loads(body) for (body,) in query(database_url, statement, server.id, str(server.players[0][0]))]
        assert [body["id"] for body in bodies if "text" in body] == server.kept
        assert server.ended and cluster.services[0].present(server.id, NPC) == {str(id) for id, _ in server.secrets}
