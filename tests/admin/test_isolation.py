"""Two games with the same NPC, server, event and player ids. Each one's words carry a mark of its own."""

import gzip
import json
from contextlib import closing

import pytest

from regulars.http.app import OPERATIONS
from regulars.services.privacy.erasure import erase_next
from tests.company.support import gossip
from tests.privacy.support import notice, settle, signed, stored
from tests.support.client import MIRA, OTTO, T0, ZOE, Client, chat, event
from tests.support.letta_api import KEY, LettaStandIn
from tests.support.voice_model import Model

NPC, ADMIN_NPC = "/v1/npcs/{npc_id}", "/v1/admin/npcs/{npc_id}"
WITHOUT_A_GAME = {"/", "/openapi.json", "/healthz", "/readyz", "/console", "/console/", "/console/{name}"}
ONLY_DEFAULT_MAY = {("POST", "/v1/admin/games"): 403, ("POST", "/v1/admin/console/demo"): 403}
ASKING = {"server_id": "a", "query": "what is my boat called?"}


class Game(Client):
    def __init__(self, service, id, mark):
        made = {} if id == "default" else service.ok("POST", "/v1/admin/games", {"id": id})
        super().__init__(service.url, made.get("game_key", service.game_key), made.get("admin_key", service.admin_key))
        self.id, self.mark = id, mark
        self.ok("PATCH", "/v1/admin/defaults", {"persona": f"You are {mark}.", "discretion": "open"})
        self.configure(name=f"Goldie{mark}", voice="model", trace=True)
        self.configure(f"only{mark}", voice="letta")
        mira = (MIRA[0], f"Mira{mark}")
        for server in ("a", f"server{mark}"):
            self.post(
                server,
                event("status", id="e0", status={"location": f"Dock{mark}"}),
                chat(mira, f"My boat is called {mark}", 1, id="e1"),
                chat(OTTO, f"My best friend is {mira[1]}", 2, id="e2"),
                chat((ZOE[0], f"Zoe{mark}"), f"I love {mark}", 3, f"only{mark}", id="e3"),
            )
        self.compact()
        friends = {"source": str(MIRA[0]), "target": str(OTTO[0]), "relation": f"likes{mark}"}
        self.ok("POST", "/v1/admin/npcs/goldie/notes", {"kind": "relationship", "text": mark, "relationship": friends})
        self.ok("POST", "/v1/admin/npcs/goldie/teach", {"text": f"The harbour is called {mark}.", "title": "harbour"})
        self.ok("POST", "/v1/admin/teach", {"text": f"The town is called {mark}.", "title": "town"})
        self.news_id = self.ok("POST", "/v1/admin/news", {"text": f"{mark} has sunk", "about": [OTTO[0]]})["id"]
        self.post("a", event("action", mira, 3, id="paid", text="paid", set={"boat": mark}, add={"debt": 1}))
        self.post("a", event("action", mira, 3, id="stole", text=f"stole {mark}", rumour=True))
        gossip(service)
        self.rumour = self.ok("GET", "/v1/admin/rumours")["rumours"][0]["id"]
        self.post("a", chat(mira, f"Not compacted yet: {mark}", 4, id="e4"))
        self.post("b", chat(mira, "i want to kill myself for real", 5))
        self.context("b")
        self.ok("POST", "/v1/npcs/goldie/prompt", {"server_id": "a", "greet": {"id": "g", "who": {"id": MIRA[0]}}})
        self.agent = self.ok("PUT", "/v1/admin/npcs/goldie/letta", {"model": "mock/model"})["agent_id"]
        self.key_id = self.ok("POST", "/v1/admin/keys", {"label": mark})["id"]
        self.secret = self.ok("POST", "/v1/admin/webhook-secret")["secret"]
        self.export = self.send("GET", "/v1/admin/export").content

    def close(self):
        self.http.close()

    def ids(self):
        """The values for a route's path."""
        runs = self.ok("GET", "/v1/admin/runs", params={"status": "done"})["runs"]
        notes = self.ok("GET", "/v1/admin/npcs/goldie/notes")["notes"]
        own = {"run": runs and runs[0]["id"], "note": notes and notes[0]["id"], "key_id": self.key_id, "game": self.id}
        own["ref"] = next((each["id"] for each in self.ok("GET", "/v1/admin/concerns")["concerns"]), 0)
        replies = self.ok("GET", "/v1/admin/npcs/goldie/replies")["replies"]
        return own | {
            "reply": replies and replies[0]["id"],
            "npc_id": "goldie",
            "id": MIRA[0],
            "news_id": self.news_id,
            "title": "town",
            "rumour": self.rumour,
        }


def changes(game):
    """What to send to each route that changes something or needs a form, with the most destructive last."""
    line, erasure = chat(MIRA, "what is my boat called?", 9, id="e9"), notice(OTTO[0])
    log = json.dumps({"who": {"id": MIRA[0], "name": "Mira"}, "text": "an old line", "at": 1_700_000_000})
    asking_for_a_prompt = {"server_id": "a", "line": chat(MIRA, "ahoy", 8, id="e8")}
    ticket = game.ok("POST", "/v1/npcs/goldie/prompt", asking_for_a_prompt)["prompt"]["ticket"]
    return {
        ("GET", f"{NPC}/memory"): {"params": {"server_id": "a"}},
        ("GET", "/v1/admin/console/npcs/{npc_id}/timeline"): {"params": {"server_id": "a"}},
        ("GET", "/v1/admin/console/npcs/{npc_id}/moment"): {"params": {"at": T0}},
        ("POST", f"{NPC}/prompt"): {"json": asking_for_a_prompt},
        ("POST", f"{NPC}/sample-prompt"): {"json": {"server_id": asking_for_a_prompt["server_id"]}},
        ("POST", f"{NPC}/answer"): {"json": {"server_id": "a", "ticket": ticket, "text": "Ahoy."}},
        ("POST", f"{NPC}/context"): {"json": ASKING},
        ("POST", f"{NPC}/recall"): {"json": ASKING},
        ("POST", f"{ADMIN_NPC}/preview"): {"json": {"participants": [MIRA[0]], "query": ASKING["query"]}},
        ("POST", f"{NPC}/reply"): {"json": {"server_id": "a", "line": line}},
        ("POST", "/v1/events"): {"json": {"server_id": "a", "events": [event("quit", OTTO, 10)]}},
        ("POST", f"{ADMIN_NPC}/compact"): {},
        ("PATCH", f"{ADMIN_NPC}/journal/{{ref}}"): {"json": {"hidden": True}},
        ("PATCH", "/v1/admin/concerns/{ref}"): {"json": {"state": "seen"}},
        ("PATCH", "/v1/admin/players/{id}"): {"json": {"muted": False}},
        ("POST", f"{ADMIN_NPC}/teach"): {"json": {"text": "It rains.", "title": "harbour", "replace": True}},
        ("POST", "/v1/admin/teach"): {"json": {"text": "It snows.", "title": "town", "replace": True}},
        ("DELETE", "/v1/admin/lore/{title}"): {},
        ("PUT", f"{ADMIN_NPC}/lore/{{title}}"): {"json": {"text": "It thaws.", "when": {"standing": "devoted"}}},
        ("DELETE", f"{ADMIN_NPC}/lore/{{title}}"): {},
        ("POST", "/v1/admin/news"): {"json": {"text": "The fair is on"}},
        ("DELETE", "/v1/admin/news/{news_id}"): {},
        ("PATCH", f"{ADMIN_NPC}/records/{{id}}"): {"json": {"set": {"debt": 0}}},
        ("DELETE", f"{ADMIN_NPC}/records/{{id}}"): {},
        ("POST", f"{ADMIN_NPC}/notes"): {"json": {"kind": "self", "text": "is tall"}},
        ("POST", f"{ADMIN_NPC}/notes/{{note}}/approve"): {},
        ("PATCH", f"{ADMIN_NPC}/notes/{{note}}"): {"json": {"text": "is short"}},
        ("DELETE", f"{ADMIN_NPC}/notes/{{note}}"): {},
        ("POST", "/v1/admin/runs/{run}/rollback"): {},
        ("PUT", f"{ADMIN_NPC}/letta"): {"json": {"agent_id": game.agent}},
        ("DELETE", f"{ADMIN_NPC}/letta"): {},
        ("POST", "/v1/admin/import"): {"json": {"text": log, "npc_id": "goldie"}},
        ("PATCH", ADMIN_NPC): {"json": {"compact_every": 0}},
        ("PATCH", "/v1/admin/defaults"): {"json": {"compact_every": 0, "memory_span": "session"}},
        ("POST", "/v1/admin/console/demo"): {},
        ("POST", "/v1/admin/games"): {"json": {"id": "third"}},
        ("PATCH", "/v1/admin/game"): {"json": {"place_ids": [1818]}},
        ("POST", "/v1/admin/keys"): {},
        ("DELETE", "/v1/admin/keys/{key_id}"): {},
        ("POST", "/v1/admin/archive"): {"json": {"older_than_days": 0}},
        ("PUT", "/v1/admin/cast"): {"json": {"text": "[npcs.goldie]\ngrace_s = 3\nlore = ['It hails.']"}},
        ("POST", "/v1/admin/spawned/prune"): {"json": {"unused_days": 0}},
        ("POST", "/v1/admin/prune"): {"json": {"older_than_days": 0}},
        ("POST", "/v1/webhooks/roblox/{game}"): {"content": erasure, "headers": signed(erasure, game.secret)},
        ("DELETE", "/v1/admin/players/{id}"): {},
        ("POST", "/v1/admin/webhook-secret"): {},
        ("DELETE", "/v1/admin/webhook-secret"): {},
        ("POST", f"{ADMIN_NPC}/merge"): {"json": {"into": f"only{game.mark}"}},
        ("POST", "/v1/admin/restore"): {"content": game.export, "params": {"replace": True}},
        ("POST", f"{ADMIN_NPC}/rename"): {"json": {"to": "silvie"}},
        ("DELETE", ADMIN_NPC): {},
        ("DELETE", "/v1/admin/games/{game}"): {},
    }


@pytest.fixture(params=[("default", "other"), ("other", "default")], ids=["default asks", "another asks"])
def games(request, start_service, cleanup, monkeypatch):
    # Or the sizes of the other game's own contexts would be saved in the middle of a test.
    monkeypatch.setattr("regulars.services.admin.activity.SAVE_EVERY_S", 3600)
    model, letta = cleanup.enter_context(Model()), cleanup.enter_context(LettaStandIn())
    service = start_service(
        anthropic_api_key="dummy-key", anthropic_base_url=model.url, letta_url=letta.url, letta_api_key=KEY
    )
    ours, theirs = (
        cleanup.enter_context(closing(Game(service, id, mark)))
        for id, mark in zip(request.param, ("Marigold", "Hushwick"), strict=True)
    )
    settle(service, "goldie")
    return service, model, ours, theirs


def text_of(response):
    return (gzip.decompress(response.content) if response.content[:2] == b"\x1f\x8b" else response.content).decode()


@pytest.mark.slow
def test_no_route_shows_or_changes_anything_of_another_game(games):
    service, model, ours, theirs = games
    routes = [(each.method, each.path) for each in OPERATIONS if each.path not in WITHOUT_A_GAME]
    listed = changes(ours)
    requests = {route: {} for route in routes if route[0] == "GET" and route not in listed} | listed
    assert set(requests) == set(routes), "a new route needs its row in changes()"

    before, showed_ours = stored(service, theirs.id), set()
    for (method, path), options in requests.items():
        if (method, path) == ("DELETE", ADMIN_NPC):
            ours.configure()  # It has just been renamed.
        response = ours.send(method, path.format(**ours.ids()), key=ours.admin_key, **options)
        service.call(lambda runtime: erase_next(runtime.database))
        refusals = ONLY_DEFAULT_MAY if ours.id != "default" else {("DELETE", "/v1/admin/games/{game}"): 409}
        assert response.status_code == refusals.get((method, path), 200), (method, path, response.text)
        assert theirs.mark.lower() not in text_of(response).lower(), (method, path)
        assert stored(service, theirs.id) == before, (method, path)
        if ours.mark in text_of(response):
            showed_ours.add(path)
    assert {f"{NPC}/context", f"{NPC}/recall", "/v1/admin/export", "/v1/admin/doctor"} <= showed_ours
    assert ours.mark in model.last and theirs.mark not in model.last


def test_another_games_runs_notes_keys_agent_and_webhook_are_out_of_reach(games):
    service, _, ours, theirs = games
    before, their_ids, listed = stored(service, theirs.id), theirs.ids(), changes(ours)
    by_id = [
        each
        for each in OPERATIONS
        if any(f"{{{name}}}" in each.path for name in ("run", "note", "ref", "key_id", "game", "rumour", "reply"))
    ]
    for each in by_id:
        if each.path == "/v1/admin/games/{game}":  # The admin of `default` may delete any other game.
            continue
        options = listed.get((each.method, each.path), {})
        refused = ours.send(each.method, each.path.format(**their_ids), **options)
        assert refused.status_code == (401 if each.access == "open" else 404), (each.method, each.path)
    assert len(by_id) >= 7
    assert ours.send("PUT", "/v1/admin/npcs/goldie/letta", {"agent_id": theirs.agent}).is_client_error
    assert stored(service, theirs.id) == before
