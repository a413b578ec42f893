"""What the tests of replies and of Letta do to a service."""

TABLES = ("letta_links", "letta_conversations", "reply_claims", "reply_rates", "reply_budgets")
ITEM = {"type": "object", "properties": {"item": {"enum": ["rope", "lamp"]}}, "required": ["item"]}
OFFER = [
    {"name": "sell", "description": "Sell an item to the speaker.", "parameters": ITEM},
    {"name": "follow", "description": "Walk with the speaker."},
]
ROPE = {"name": "sell", "arguments": {"item": "rope"}}


def reply(service, server, line=None, npc="goldie", **fields):
    return service.ok("POST", f"/v1/npcs/{npc}/reply", {"server_id": server, "line": line, **fields})


def link(service, npc="goldie", **fields):
    return service.ok("PUT", f"/v1/admin/npcs/{npc}/letta", fields)


def status(service, npc="goldie"):
    return service.ok("GET", f"/v1/admin/npcs/{npc}/letta")


def sync(service, npc="goldie"):
    service.call(lambda runtime: runtime.voices.sync.sync_now("default", npc))


def discard_closed(service):
    while service.call(lambda runtime: runtime.voices.talk.discard_one()):
        pass


def erase(service, who):
    return service.ok("DELETE", f"/v1/admin/players/{who[0]}")


def held_in_tables(service):
    return str([service.sql(f"select * from regulars.{table}") for table in TABLES])
