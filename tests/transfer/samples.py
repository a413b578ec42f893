"""One small file of each kind that can be imported."""

import json

from tests.support.client import T0

GROUP_MEMORY = {
    "status": {"region": "Hills", "nearby_people": ["Mira"]},
    "group_memory": {
        "current_participants": ["Mira"],
        "journal": [
            {"timestamp": T0, "type": "group_formed", "participants": ["Mira", "Zoë"]},
            {"timestamp": T0 + 5, "type": "chat", "participant": "Mira", "text": "The well is haunted"},
            {"timestamp": T0 + 9, "type": "member_left", "participant": "Zoë"},
            {"timestamp": T0 + 20, "type": "member_joined", "participant": "otto_77", "context": "Rode in"},
        ],
        "participant_notes": {
            "active": {"Mira": {"notes": "Keeps bees on the ridge"}},
            "archived": {"Zoë": {"notes": "Lost a wager on frogs"}},
        },
    },
}
HUMAN_BLOCKS = {
    "human_blocks": {
        "Mira": {"first_met": T0, "interactions": ["Sold a jar of honey"], "notes": "Keeps bees on the ridge"},
        "Zoë": {"first_met": T0, "interactions": [], "notes": "Lost a wager on frogs"},
    }
}
MEMBERS = {
    "members": {
        "2001": {
            "name": "Mira",
            "appearance": "Straw hat",
            "last_seen": "2025-06-15T15:06:40",
            "notes": "Keeps bees on the ridge",
        },
        "2003": {"name": "Zoë", "is_present": False, "appearance": "", "notes": "Lost a wager on frogs"},
    },
    "summary": "Mira is here",
}
FILES = {
    "group_memory.json": json.dumps(GROUP_MEMORY, indent=2, ensure_ascii=False),
    "human_blocks.json": json.dumps(HUMAN_BLOCKS),
    "members.json": json.dumps(MEMBERS, indent=2),
    "names.csv": "name,user_id\nMira,2001\notto_77,2002\nZoë,2003\n",
    "chat.csv": (
        "time,speaker,text,private\n"
        "2025-06-15 10:00:00,Mira,My favourite colour is green,\n"
        "2025-06-15 10:00:05,Goldie,Green suits the meadow,\n"
        "2025-06-15 10:04:00,otto_77,The key is under the anvil,true\n"
        "2025-06-15 10:04:05,Goldie,The anvil will keep your secret,\n"
        "2025-06-16 08:00:00,Mira,Good morning,\n"
    ),
    "events.jsonl": json.dumps(
        {"server_id": "a", "type": "chat", "npc_id": "goldie", "at": T0, "who": {"id": 1, "name": "A"}, "text": "Hi"}
    ),
    "export.jsonl": (
        '{"regulars_export":1,"release":"0.1.0","game":"a","taken":"2025-06-15T10:00:00Z","counters":{"refs":1}}\n'
        '{"table":"npcs","columns":["npc"]}\n{"npc":"goldie"}\n{"end":true,"rows":{"npcs":1},"sha256":"0"}\n'
    ),
}
