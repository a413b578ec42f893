"""What a game or a script of the first release does. Add to these, and change nothing that is here."""

import gzip
import json

from tests.bridge.game import Game
from tests.bridge.network import Network
from tests.support.client import DAY, MIRA, OTTO, T0, ZOE, chat, event, roster

NPC_SETTINGS = {
    "name": "Goldie",
    "persona": "You mend nets.",
    "discretion": "strict",
    "memory_span": "session",
    "grace_s": 2.5,
    "greet_cooldown_s": 0,
    "compact_every": 0,
    "reflect_every": 50,
    "archive_after_days": 7,
    "replies_per_minute": 0,
    "trace": True,
    "voice": "model",
}
FILES = {
    "lore.md": "The mill burned down.",
    "chat.csv": "time,user_id,name,text\n2025-01-25 13:36:00,2001,Mira,I keep bees\n",
    "people.json": '{"members": {"2001": {"name": "Mira", "notes": "Keeps bees"}}}',
    "events.jsonl": json.dumps(chat(MIRA, "I have a cat called Tom", npc="smith") | {"server_id": "replayed"}),
}
COMMANDS = [
    *("npcs", "npcs show goldie", "npcs set barkeep name=Bram", "defaults", "defaults set grace_s=4"),
    *("journal goldie", "groups goldie --all", "groups show goldie live", "context goldie --player {mira}"),
    *("context goldie --server live --query anvil --explain", "players", "players show {mira}"),
    *("players export {mira}", "runs", "runs goldie --limit 1", "rollback {run} --dry-run", "doctor --quick"),
    *("compact goldie --dry-run", "compact goldie", "teach goldie lore.md", "replay events.jsonl"),
    *("replay events.jsonl --dry-run", "import chat.csv --npc baker", "import people.json --npc baker"),
    *("export all.jsonl.gz", "import all.jsonl.gz --dry-run --replace", "compare smith"),
    *("letta link goldie --agent {agent}", "letta status", "letta preview goldie", "letta unlink goldie --yes"),
    *("archive --older-than 0", "prune --older-than 0 --dry-run", "players erase {otto} --yes"),
    *("games", "games create harbour --place-id 7", "games set --place-id 8", "keys", "keys create --role game"),
    *("keys revoke {key} --yes", "webhook create --yes", "webhook", "webhook revoke --yes"),
]


def visits(service):
    """Gives (what, value) for each field of an event, by the effect that it has."""
    status = {"region": "Hills", "location": "Apiary", "current_action": "weeding", "in_combat": False}
    first = [
        event("enter", MIRA, id="in", text="Walked up"),
        event("status", at=1, status=status | {"scene_id": "dawn"}),
        roster(MIRA, OTTO, at=2),
        chat(MIRA, "The ferry is late", 3, id="said", to=OTTO[0]),
        chat(OTTO, "The key is under the anvil", 4, id="whisper", private_to=OTTO[0]),
        event("action", MIRA, 5, id="gift", text="gave honey", milestone=True, ends_scene=True, data={"jars": 2}),
        event("leave", OTTO, 6),
    ]
    for name in ("first", "again"):
        answer = service.post("a", *first)
        yield f"{name} batch", [answer["accepted"], answer["duplicates"], len(answer["arrivals"])]
    memory = service.memory("a")
    yield "status", {name: memory["status"][name] for name in status}
    yield "present", memory["group_memory"]["current_participants"]
    yield "archived", list(memory["group_memory"]["participant_notes"]["archived"])
    for line in service.lines():
        for name in ("type", "participant", "text", "audience", "to", "private_to", "milestone", "ends_scene", "data"):
            if line.get(name):
                yield f"line {line['id']} {name}", line[name]
        yield f"line {line['id']} timestamp", line["timestamp"] - T0
    yield "quoted for Mira", sorted(service.context("a")["sources"])
    yield "recalled for Mira", [each["id"] for each in service.recall("a", "ferry anvil", limit=1)]
    service.post("a", event("quit", MIRA, 10), event("enter", ZOE, 11))
    yield "present after a quit", sorted(service.present("a"))
    service.post("a", event("shutdown", at=12))
    yield "present after a shutdown", sorted(service.present("a"))
    (arrival,) = service.post("b", event("enter", MIRA, DAY + 10, id="back"))["arrivals"]
    for name in ("event_id", "npc_id", "id", "name", "first_meeting", "visits", "away_s", "greet"):
        yield f"arrival {name}", arrival[name]
    known = service.participant(MIRA)
    for name in ("id", "name", "first_met", "last_seen", "visits", "interactions"):
        yield f"participant {name}", known[name]


def mistakes(service):
    """Gives (what, [status, code])."""
    npc, events = "/v1/admin/npcs/goldie", "/v1/events"
    service.post("a", chat(MIRA, "Hello"))
    service.ok("POST", "/v1/admin/webhook-secret")
    service.ok("POST", "/v1/admin/games", {"id": "harbour"})
    export = service.send("GET", "/v1/admin/export").content
    (admin_key,) = (key["id"] for key in service.ok("GET", "/v1/admin/keys")["keys"] if key["role"] == "admin")
    hook, signed = "/v1/webhooks/roblox/default", {"roblox-signature": "t=1,v1=AAAA"}
    requests = {
        "no key": ("POST", events, {"key": None}),
        "a wrong key": ("POST", events, {"key": "not-a-key-of-this-service"}),
        "a game key on an admin route": ("GET", npc, {"key": service.game_key}),
        "no such route": ("GET", "/v1/nothing", {}),
        "a wrong method": ("GET", events, {}),
        "broken JSON": ("POST", events, {"content": b"{"}),
        "broken gzip": ("POST", events, {"content": gzip.compress(b"{}")[:-9]}),
        "deep JSON": ("POST", events, {"content": b"[" * 40 + b"]" * 40}),
        "a large body": ("POST", events, {"content": gzip.compress(b" " * 3_000_000)}),
        "many events": ("POST", events, {"json": {"server_id": "a", "events": [{}] * 1001}}),
        "no server": ("POST", events, {"json": {"events": []}}),
        "a stranger": ("GET", "/v1/npcs/goldie/participants/5", {}),
        "a name for an id": ("DELETE", "/v1/admin/players/Mira", {}),
        "erasing an NPC": ("DELETE", "/v1/admin/players/npc:goldie", {}),
        "an unknown setting": ("PATCH", npc, {"json": {"discreton": "open"}}),
        "a wrong setting": ("PATCH", npc, {"json": {"discretion": "shy"}}),
        "an unknown note": ("GET", f"{npc}/notes/999", {}),
        "an unknown run": ("GET", "/v1/admin/runs/999", {}),
        "an unknown key": ("DELETE", "/v1/admin/keys/abc", {}),
        "the last admin key": ("DELETE", f"/v1/admin/keys/{admin_key}", {}),
        "a game twice": ("POST", "/v1/admin/games", {"json": {"id": "harbour"}}),
        "archiving an unknown NPC": ("POST", "/v1/admin/archive", {"json": {"older_than_days": 1, "npc_id": "x"}}),
        "a link with no Letta": ("PUT", f"{npc}/letta", {"json": {"agent_id": "agent-1"}}),
        "an unreadable file": ("POST", "/v1/admin/import", {"json": {"npc_id": "goldie", "text": "when,what\n1,2"}}),
        "restoring over data": ("POST", "/v1/admin/restore", {"content": export}),
        "an unsigned notice": ("POST", hook, {"json": {}, "key": None}),
        "a badly signed notice": ("POST", hook, {"json": {}, "key": None, "headers": signed}),
    }
    for name, (method, path, options) in requests.items():
        response = service.send(method, path, **options)
        yield name, [response.status_code, response.json()["error"]["code"]]
    (rejected,) = service.ok("POST", events, {"server_id": "a", "events": [event("enter")]})["rejected"]
    yield "a bad event", [rejected["index"], rejected["error"]["code"]]
    line = chat(MIRA, "Anyone there?")
    yield "no voice", service.ok("POST", "/v1/npcs/goldie/reply", {"server_id": "a", "line": line})["skipped"]


_STAGE = """
    function kinds(values)
        local found = {}
        for name, value in values do found[name] = if type(value) == "table" then "table" else value end
        return found
    end
    goldie = npc("goldie", 0, 0, { NpcName = "Goldie", Appearance = "an apron", CurrentAction = "weeding" })
    npc("brom", 3, 0, { Region = "Hills", Location = "Forge", SceneId = "dawn", InCombat = true })
    zone("Apiary", 0, 50, 50)
    kai = join(101, "Kaiden", 2)
    task.wait(4)
    chat(kai, "Goldie, the ferry is late")
    task.wait(2)
"""
_CALLS = {
    "arrived": "kinds(arrived[1])",
    "npcArrived": "kinds(npcArrived[1])",
    "heard": "kinds(heard[1])",
    "action": "Regulars.action(goldie, kai, 'waved', { data = { hand = 'left' }, endsScene = true, private = false })",
    "milestone": "Regulars.milestone('goldie', kai, 'won the race', { private = true })",
    "say": "Regulars.say('goldie', 'Well run', { to = kai, private = true })",
    "context": "Regulars.context('goldie', { query = 'ferry', speaker = kai, maxChars = 2000 })",
    "recall": "Regulars.recall('goldie', 'ferry', { limit = 1 })",
    "greet": "Regulars.greet(if arrived[1].npcId == 'goldie' then arrived[1] else arrived[2])",
    "reply": "Regulars.reply(heard[1], 'goldie')",
    "stats": "Regulars.stats()",
    "hear": "Regulars.hear(nil)",
    "installChat": "Regulars.installChat(channel('Other'))",
    "a wrong option": "select(2, Regulars.say('goldie', 'Hi', { loud = true }))",
    "no voice": "select(2, Regulars.reply(heard[1], 'brom'))",
}


def luau(service):
    """Gives (what, value) for each function, option, signal and attribute, from a game on the real service."""
    game = Game(Network(service.http, service.url, service.game_key))
    try:
        yield "before start", game.run("return (select(2, Regulars.stats()))")
        options = "enterRadius = 10, leaveRadius = 15, dwell = 0.5, maxQueued = 100, notice = 'AI speaks here.'"
        game.start(f"secret = 'REGULARS_GAME_KEY', {options}")
        for signal in ("arrived", "npcArrived", "heard"):
            game.record(signal)
        game.run(_STAGE)
        for name, call in _CALLS.items():
            yield name, game.run(f"return ({call})")
        for npc in ("goldie", "brom"):
            for name, value in service.memory(game.job_id, npc)["status"].items():
                yield f"{npc}'s {name}", value
        yield "NpcName and Appearance", "an apron" in service.context(game.job_id, "brom")["text"]
        yield "lines", "; ".join(line["text"] for line in service.lines())
        game.run("close()")
        yield "after closing", game.run("return (select(2, Regulars.say('goldie', 'Bye')))")
    finally:
        Game.stop_all()
