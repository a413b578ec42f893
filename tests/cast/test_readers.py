import json

import pytest

from regulars.errors import Problem
from regulars.files.id_lists import read_player_ids
from regulars.files.lore import read_lore
from regulars.files.macros import Macros
from regulars.files.text import TextFile
from regulars.memory.notes.note import Note
from regulars.memory.search.keywords import by_keyword
from tests.support.client import MIRA, OTTO, chat, roster


def file_of(content, name="file"):
    return TextFile.of((content if isinstance(content, str) else json.dumps(content)).encode(), name)


def book(*entries):
    return json.dumps({"entries": {str(n): {"uid": n} | each for n, each in enumerate(entries)}})


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("It is {{random::grey::green}}, {{pick: cold, wet}}.", "It is grey or green, cold or wet."),
        ("{{random::{{char}}::<user>}} won.{{setvar::a::1}}{{trim}}", "Goldie or the player won."),
        ("It rains. The mood is {{getvar::mood}} now. Go home.", "It rains. Go home."),
    ],
)
def test_macros(written, plain):
    macros = Macros("Goldie")
    assert macros.expand(written) == plain and bool(macros.notices) == ("getvar" in written)


def test_a_pattern_is_read_if_it_is_a_list_of_words_and_else_reported():
    entries = (
        {"key": [r"/\b(inn|tavern)s?\b/i"], "content": "Ale."},
        {"key": ["/dra+gon/"], "comment": "Wyrm", "content": "Big."},
    )
    lore = read_lore(file_of(book(*entries)), [])
    assert [each.text for each in lore.passages] == ["inn, tavern: Ale.", "Wyrm: Big."]
    assert "/dra+gon/" in lore.notices[0]


@pytest.mark.parametrize(
    ("keyword", "line", "is_found"),
    [
        ("Will", "who is Will?", True),
        ("Will", "whos will", True),
        ("Will", "Will you sell me a sword?", False),
        ("Will", "i will bring fish", False),
        ("old mill", "seen the old mills?", True),
        ("old mill", "the mill is old", False),
        ("art", "lets party", False),
        ("渡船", "渡船什么时候走", True),
    ],
)
def test_keywords(keyword, line, is_found):
    assert bool(by_keyword(line, [Note("lore", "", 0, "", details={"keywords": [keyword]})])) == is_found


@pytest.mark.parametrize("path", ["/v1/admin/npcs/goldie/teach", "/v1/admin/teach"])
def test_constant_titled_and_named_entries_reach_a_crowded_context(service, path):
    passing = [{"key": [f"farm{n}"], "content": f"Farm{n} sells oats to the Petrel and to Will."} for n in range(120)]
    law = {"key": [], "comment": "memo", "content": "Fire is forbidden."}
    entries = [
        {"key": ["Petrel"], "content": "A slow black barge with a crew of nine, two masts and a very bad name."},
        {"key": ["Will"], "content": "The cooper owes nine barrels."},
        {"key": [], "comment": "Murkfin", "content": "An eel as long as a street."},
    ]
    service.ok("POST", path, {"text": book(*passing, law, *entries)})
    service.ok("POST", path, {"text": book(*passing, law | {"constant": True}, *entries), "replace": True})
    service.post("a", roster(MIRA))
    assert "- Fire is forbidden." in service.context("a", max_chars=600)["text"]
    for query, entry in zip(("what is the petrel", "who is Will?", "whats a murkfin"), entries, strict=True):
        assert entry["content"] in service.context("a", query=query, max_chars=600)["text"]


BLOCKS = [
    {"id": "block-0", "label": "system/persona", "value": "I keep the inn."},
    {"id": "block-1", "label": "human", "value": "Mira collects shells."},
    {"id": "block-2", "label": "town", "value": "The mill is shut."},
]
AGENT = {
    "agents": [{"name": "inn", "system": "You are Letta.", "block_ids": [each["id"] for each in BLOCKS]}],
    "blocks": BLOCKS,
}


@pytest.mark.parametrize("content", [AGENT, json.dumps(json.dumps(AGENT, indent=2)), {"core_memory": BLOCKS}])
def test_an_agent_file_gives_its_persona_and_its_blocks_but_not_those_about_users(content):
    lore = read_lore(file_of(content, "the text"), ["goldie"])
    assert (lore.settings, [each.text for each in lore.passages]) == (
        {"persona": "I keep the inn."},
        ["The mill is shut."],
    )
    assert "about players: human" in lore.notices[1]


SAID = {"type": "Default", "timestamp": "2025-06-15T10:00:00+00:00", "content": "i keep bees"}
SAID["author"] = {"id": "123456789012345678", "name": "Mira"}
TYPED = {"type": "message", "date": "2025-06-15T12:00:00", "date_unixtime": "1749981600", "from": "Mira"}
TYPED |= {"from_id": "user2002", "text": ["i keep ", {"type": "bold", "text": "bees"}]}


@pytest.mark.parametrize(
    ("export", "is_private"),
    [
        ({"channel": {"type": "GuildTextChat", "name": "general"}, "messages": [SAID | {"type": "Call"}, SAID]}, False),
        ({"channel": {"type": "DirectTextChat", "name": "Mira"}, "messages": [SAID]}, True),
        ([SAID | {"type": 0, "channel_id": "1", "author": {"id": "123456789012345678", "username": "Mira"}}], False),
        ({"name": "Inn", "type": "public_supergroup", "id": 1, "messages": [{"type": "service"}, TYPED]}, False),
        ({"name": "Mira", "type": "Personal_Chat ", "id": "1", "messages": [TYPED]}, True),
    ],
)
def test_discord_and_telegram(service, export, is_private):
    form = {"npc_id": "goldie", "names": {"Mira": 2001}, "text": json.dumps(export, indent=1)}
    service.ok("POST", "/v1/admin/import", form)
    (line,) = service.lines()
    assert (line["text"], line["participant"], line["timestamp"]) == ("i keep bees", "2001", 1749981600)
    assert bool(line.get("private_to")) == is_private


@pytest.mark.parametrize(
    "content",
    [
        "101\r\n2002\r\n\r\n101",
        "101, 2002",
        "[\n 101,\n 2002\n]",
        "Game ID;User ID\n9;101\n9;2002",
        '[{"UserId": 101, "GameIds": [9]}, {"UserId": 2002}]',
        "Hello,\nUser ID: 101 in the following game(s): 9\nUser ID: 2002 in the following game(s): 9",
    ],
)
def test_lists_of_ids(content):
    assert read_player_ids(file_of(content)) == ["101", "2002"]


@pytest.mark.parametrize("content", ["101,9\n2002,9", "101\n2.0E+9", "101\nMira", "npc:goldie", ""])
def test_a_list_that_could_erase_the_wrong_player_is_refused(content):
    with pytest.raises(Problem):
        read_player_ids(file_of(content))


def test_erasing_a_list(service, tmp_path):
    service.post("a", chat(MIRA, "hi"), chat(OTTO, "yo"), chat((7, "Zed"), "hey"))
    (tmp_path / "ids.txt").write_text(f"{OTTO[0]}\n")
    done = service.cli("players", "erase", str(MIRA[0]), "--from", tmp_path / "ids.txt", "--yes", "--json")
    assert [each["removed"]["lines"] for each in json.loads(done.stdout)] == [1, 1]
    assert [each["text"] for each in service.lines()] == ["hey"]


def test_a_cast_file_is_not_taught_as_lore_for_anyone(service):
    text = '[npcs.goldie]\nlore = [{ text = "The cellar hides a tunnel.", when = { standing = "friendly" } }]'
    assert "regulars apply" in service.send("POST", "/v1/admin/npcs/goldie/teach", {"text": text}).text
