from regulars.postgres.groups import view_group
from regulars.postgres.records.told import told_to
from tests.support.client import MIRA, event

EMPTY = {"values": {}, "quests": [], "standing": {"score": 0, "tier": "neutral", "reasons": []}}


def deed(at=0, text="traded", who=MIRA, npc="goldie", **fields):
    return event("action", who, at, npc, text=text, **fields)


def records(service, who=MIRA, npc="goldie"):
    return service.participant(who, npc)["records"]


def send(service, server, *events):
    return service.ok("POST", "/v1/events", {"server_id": server, "events": events})


def told(service, server, query=None, npc="goldie"):
    """What a context of this group is given."""

    async def read(runtime):
        async with runtime.database.connection() as connection:
            group = await view_group(connection, "default", npc, server)
            return await told_to(connection, group, group.listeners, group.roster.members, query)

    return service.call(read)
