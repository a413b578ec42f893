"""A short history with one of everything that a backup must hold."""

from tests.support.client import DAY, MIRA, OTTO, ZOE, chat, event, roster

GOLDIE = ("npc:goldie", "Goldie")
ERASED = (2009, "Quillon")
ADA, BEN = (3001, "Ada"), (3002, "Ben")
PLACE = {"region": "Hills", "location": "Apiary"}


def tell(service):
    service.ok("PATCH", "/v1/admin/defaults", {"grace_s": 5})
    service.configure(name="Goldie", persona="A beekeeper who never hurries.", compact_every=50)
    service.configure("barkeep", discretion="strict")
    service.ok("POST", "/v1/admin/npcs/goldie/teach", {"text": "The old well was sealed after the flood."})
    service.post(
        "first",
        event("status", status=PLACE),
        roster(MIRA, OTTO, ERASED, at=1),
        chat(MIRA, "My favourite colour is green", 2.125),
        chat(ERASED, "I buried a trumpet in the orchard", 3),
        chat(OTTO, "Quillon, I have a dog called Biscuit 🐕", 4),
        chat(GOLDIE, 'Bring "Biscuit" along\\next time', 5, to=OTTO[0]),
        chat(OTTO, "I keep my savings under the anvil", 6, private_to=OTTO[0]),
        event("action", MIRA, 7, text="gave Goldie a silver smoker", milestone=True, data={"item": {"worth": 1.5}}),
        chat(ZOE, "I am looking for my brother", 8, npc="barkeep"),
        event("shutdown", at=60),
    )
    service.compact()
    service.post("second", chat(MIRA, "My favourite colour is violet", DAY), event("quit", MIRA, DAY + 9))
    service.compact()
    note = {"participant": MIRA[0], "text": "Is owed a jar of honey", "pinned": True}
    service.ok("POST", "/v1/admin/npcs/goldie/notes", note)
    service.ok("DELETE", f"/v1/admin/players/{ERASED[0]}")
    service.compact()
    service.compact("barkeep")
    service.ok("POST", "/v1/admin/teach", {"text": "The moor is closed in winter."})
    change = {
        "set": {"guild": "Owls"},
        "add": {"debt": 2.5},
        "quest": {"id": "wax", "state": "open"},
        "standing": 20,
    }
    deed = event("action", ZOE, DAY + 20, text="bought wax on credit", **change)
    service.post("market", deed, event("news", at=DAY + 21, text="The fair opens"), event("shutdown", at=DAY + 30))
    service.ok("GET", "/v1/admin/npcs")  # It closes the groups that have ended.
    service.post("live", roster(MIRA, ZOE, at=2 * DAY), chat(ZOE, "Is the heather out yet?", 2 * DAY + 1, id="last"))


def tell_of_a_party(service):
    """Company, a rumour, moderation and a pet, at NPCs and with players of their own."""
    service.configure("smith", circles=["town"])
    ada, ben = ({"id": id, "name": name, "party": "p1"} for id, name in (ADA, BEN))
    deed = event("action", ADA, 2, "smith", text="slew the bog troll", rumour=True) | {"with": [ben]}
    service.post(
        "forge",
        *(event("enter", at=1, npc="smith") | {"who": each} for each in (ada, ben)),
        deed,
        chat(BEN, "i want to kill myself and i mean it", 3, "smith"),
        chat(ADA, "my number is 937-555-0142", 4, "smith"),
        event("npc", at=5, npc="pet-ada", name="Sprocket", template="smith", owner=ADA[0]),
        event("shutdown", at=60),
    )
    service.compact("smith")
    service.ok("PATCH", f"/v1/admin/players/{BEN[0]}", {"muted": True})


def records(service):
    """What the service holds, by the routes that every release keeps."""
    notes = {npc: service.ok("GET", f"/v1/admin/npcs/{npc}/notes?history=true") for npc in ("goldie", "barkeep")}
    return {
        "settings": [service.ok("GET", f"/v1/admin/npcs/{npc}") for npc in notes],
        "journals": [service.journal(npc) for npc in notes],
        "notes": notes,
        "people": [service.participant(who) for who in (MIRA, OTTO, ZOE)],
        "live": service.memory("live"),
        "concerns": service.ok("GET", "/v1/admin/concerns"),
        "party": [service.send("GET", f"/v1/npcs/smith/participants/{id}").json() for id, _ in (ADA, BEN)],
    }


def contexts(service):
    """What Goldie is told in the group under way, and with each set of returning players."""
    told = {"live": service.context("live")["text"]}
    for people in ([MIRA], [OTTO], [ZOE], [MIRA, OTTO]):
        server = "+".join(name for _, name in people)
        service.post(server, roster(*people, at=3 * DAY))
        told[server] = service.context(server, query="savings anvil trumpet Biscuit well")["text"]
    return told
