"""Talks to a service over real HTTP, as a game or an admin script would."""

import itertools
import time

import httpx

GAME_KEY = "dummy-game-key-for-tests"
ADMIN_KEY = "dummy-admin-key-for-tests"
T0 = 1_750_000_000
DAY = 86_400
MIRA, OTTO, ZOE = (2001, "Mira"), (2002, "otto_77"), (2003, "Zoë")

_event_ids = itertools.count()


def event(type, who=None, at=0, npc="goldie", **fields):
    """An event with a new id, `at` seconds after T0. `who` is an (id, name) pair."""
    made = {"id": f"event-{next(_event_ids)}", "type": type, "at": T0 + at}
    if type not in ("quit", "shutdown"):
        made["npc_id"] = npc
    if who:
        made["who"] = {"id": who[0], "name": who[1]}
    return made | fields


def chat(who, text, at=0, npc="goldie", **fields):
    return event("chat", who, at, npc, text=text, **fields)


def roster(*people, at=0, npc="goldie"):
    return event("roster", at=at, npc=npc, members=[{"id": id, "name": name} for id, name in people])


def eventually(condition, seconds=30):
    """Waits for a true value and gives it."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still {value!r} after {seconds} s"
        time.sleep(0.05)
    return value


class Client:
    def __init__(self, url, game_key=GAME_KEY, admin_key=ADMIN_KEY):
        self.url, self.game_key, self.admin_key = url, game_key, admin_key
        self.http = httpx.Client(base_url=url, timeout=60, trust_env=False, verify=False)

    def send(self, method, path, json=None, key=..., headers=None, **options):
        """Gives the response. Admin routes get the admin key, unless `key` says otherwise."""
        if key is ...:
            key = self.admin_key if path.startswith("/v1/admin") else self.game_key
        headers = ({"Authorization": f"Bearer {key}"} if key else {}) | (headers or {})
        return self.http.request(method, path, json=json, headers=headers, **options)

    def ok(self, method, path, json=None, **options):
        response = self.send(method, path, json, **options)
        assert response.is_success, f"{method} {path} gave {response.status_code}: {response.text}"
        return response.json()

    def post(self, server, *events):
        answer = self.ok("POST", "/v1/events", {"server_id": server, "events": events})
        assert answer["rejected"] == []
        return answer

    def memory(self, server, npc="goldie"):
        return self.ok("GET", f"/v1/npcs/{npc}/memory", params={"server_id": server})

    def present(self, server, npc="goldie"):
        return set(self.memory(server, npc)["group_memory"]["current_participants"])

    def participant(self, who, npc="goldie"):
        return self.ok("GET", f"/v1/npcs/{npc}/participants/{who[0]}")

    def context(self, server, npc="goldie", **fields):
        return self.ok("POST", f"/v1/npcs/{npc}/context", {"server_id": server, **fields})

    def recall(self, server, query, npc="goldie", **fields):
        return self.ok("POST", f"/v1/npcs/{npc}/recall", {"server_id": server, "query": query, **fields})["results"]

    def configure(self, npc="goldie", **settings):
        return self.ok("PATCH", f"/v1/admin/npcs/{npc}", settings)

    def compact(self, npc="goldie"):
        return self.ok("POST", f"/v1/admin/npcs/{npc}/compact", {})

    def journal(self, npc="goldie", **filters):
        entries, after = [], 0
        while after is not None:
            page = self.ok("GET", f"/v1/admin/npcs/{npc}/journal", params={"limit": 1000, "after": after, **filters})
            entries, after = entries + page["entries"], page["next"]
        return entries

    def lines(self, npc="goldie"):
        return [entry for entry in self.journal(npc) if entry["type"] in ("chat", "action")]
