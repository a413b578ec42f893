"""What a context says of the group."""

import re

import pytest

from regulars.memory.voice.blocks import GROUP_MEMORY
from regulars.services.letta.blocks import contents_for
from tests.company.support import PIP, WREN, befriend, company, deed, enter, greeting, in_party, outing, rows
from tests.support.client import DAY, MIRA, OTTO, chat, event


def section(text, heading="## Their company"):
    return text.partition(heading + "\n")[2].partition("\n## ")[0].splitlines()


def test_it_says_who_is_missing_who_is_new_and_what_they_did(service):
    befriend(service, MIRA, OTTO, WREN, days=range(2))
    outing(service, 2, MIRA, OTTO, WREN, doing=[deed("slew the troll", MIRA, OTTO, WREN, at=2 * DAY + 9)])
    service.compact()
    service.post("a", *in_party("p", *enter(MIRA, OTTO, PIP, at=5 * DAY)))
    assert section(service.context("a")["text"]) == [
        "- Mira and otto_77 are one party, and have come together 4 times.",
        "- Wren usually comes with them (3 times, last on 17 Jun 2025), but is not here.",
        "- New to their party: Pip.",
        "- Mira, otto_77 and Wren slew the troll (17 Jun 2025)",
    ]


def test_one_who_has_just_left_is_not_said_to_be_missing(service):
    befriend(service, MIRA, OTTO)
    service.post("a", *enter(MIRA, OTTO, at=5 * DAY), event("leave", OTTO, 5 * DAY + 50))
    assert section(service.context("a")["text"]) == ["- otto_77 was here with Mira, and has left."]


def test_a_player_is_not_told_with_whom_a_companion_comes_otherwise(service):
    befriend(service, MIRA, OTTO)
    befriend(service, OTTO, WREN, days=range(3, 6))
    assert "Wren" not in greeting(service, MIRA, OTTO, day=7)
    assert "Wren usually comes with otto_77" in greeting(service, OTTO, day=8)


def test_a_strict_npc_does_not_speak_of_companions_before_a_stranger(service):
    service.configure(discretion="strict")
    befriend(service, MIRA, OTTO)
    assert "otto_77" in greeting(service, MIRA) and "otto_77" not in greeting(service, MIRA, PIP, day=6)


def test_a_deed_posted_for_each_is_told_once_also_if_it_was_compacted_in_pieces(service):
    party = [(3000 + n, f"Raider{n}") for n in range(4)]
    service.post("a", *enter(*party))
    for n, raider in enumerate(party):
        service.post("a", deed("slew the troll", raider, at=9 + n / 2))
        service.compact()
    everyone = "Raider0, Raider1, Raider2 and Raider3 slew the troll"
    for text in (service.context("a")["text"], greeting(service, *party, query="who slew the troll?")):
        told = rows(text, "troll")
        assert 1 <= len(told) <= 2 and all(everyone in row for row in told), told


def test_a_raid_is_not_listed_whole(service):
    raid = [(3000 + n, f"Raider{n}") for n in range(40)]
    service.post("a", deed("slew the dragon", *raid))
    service.compact()
    assert all("Raider39" in row and "35 others" in row for row in rows(greeting(service, raid[-1]), "dragon") or [""])


def test_it_says_who_missed_which_part_of_the_talk(service):
    service.post(
        "a",
        *enter(MIRA, WREN),
        chat(MIRA, "we raid the mill", 5),
        event("leave", WREN, 6),
        chat(MIRA, "at dusk", 7),
        *enter(OTTO, at=30),
        chat(MIRA, "bring a rope", 33),
        *enter(WREN, at=40),
    )
    assert section(service.context("a")["text"], "## The talk now") == [
        "Mira: we raid the mill",
        "Mira: at dusk",
        "(otto_77 came now, and did not hear the above)",
        "Mira: bring a rope",
        "(Wren came back now, and missed the talk while away)",
    ]


def test_a_friend_is_not_told_of_an_outing_that_they_missed(service):
    befriend(service, MIRA, OTTO, WREN)
    outing(service, 3, OTTO, WREN, doing=[deed("found a ring", OTTO, WREN, at=3 * DAY + 9)])
    service.compact()
    told = section(greeting(service, MIRA, OTTO))
    assert told[1:] == ["- Wren often comes with them, but is not here."]
    assert rows("\n".join(section(greeting(service, OTTO, PIP, day=6))), "found a ring")


@pytest.mark.parametrize(
    "query", [None, "has otto been here? who was he with?", "who found the ring?", "what happened last time?"]
)
@pytest.mark.parametrize("speaker", [MIRA, OTTO])
def test_nothing_tells_a_friend_when_the_other_came_without_them_or_with_whom(service, query, speaker):
    befriend(service, MIRA, OTTO, days=range(2))
    outing(service, 2, MIRA, OTTO, doing=[chat(OTTO, "is the ferry running?", 2 * DAY + 9)])
    at = 6 * DAY + 9
    alone = deed("bought a lantern", OTTO, at=at), chat(OTTO, "my dog is called Biscuit", at + 1)
    promise = chat(OTTO, "I promise to bring you three blue shells", at + 2)
    outing(service, 6, OTTO, WREN, doing=[*alone, promise, deed("found a ring", OTTO, WREN, at=at + 3)])
    service.compact()
    text = greeting(service, MIRA, OTTO, day=9, query=query, speaker_id=speaker[0])
    assert not re.search("Wren|ring\\b(?! you)|21 Jun|3 days", text), text
    assert "Biscuit" in text and "lantern" in text and "shells" in text
    assert "Wren" not in str(service.memory("greeting-9-[2001, 2002]")["company"])
    assert re.search("Wren.*found a ring.*21 Jun", greeting(service, OTTO, day=10))


def test_the_memory_document_does_not_show_that_a_companion_was_here_earlier(service):
    befriend(service, MIRA, OTTO)
    outing(service, 4, OTTO, WREN)
    service.post("day4", *enter(MIRA, at=4 * DAY + 900))
    memory = str(service.memory("day4")["group_memory"])
    assert "2002" not in memory and "Wren" in memory


def test_last_time_names_friends_and_no_idler(service):
    befriend(service, MIRA, OTTO)
    service.post("day3", *enter(PIP, at=3 * DAY - 2000))
    outing(service, 3, MIRA, OTTO, doing=[chat(MIRA, "is the ferry running?", 3 * DAY + 9)])
    assert rows(greeting(service, MIRA), "###") == ["### Last time, 18 Jun 2025: Mira, with otto_77"]
    assert "back after 1 day" in greeting(service, MIRA, day=6)


def test_a_script_sees_a_shared_deed_before_it_is_compacted(service):
    service.post(
        "a",
        deed("rang 937 555 0142 for a song", MIRA, OTTO, at=5),
        *(deed("slew the troll", each) for each in (MIRA, WREN)),
    )
    at_once = company(service)["deeds"]
    assert [[each["name"] for each in done["with"]] for done in at_once] == [["Wren"], ["otto_77"]]
    assert "0142" not in str(at_once)
    assert service.memory("a")["company"]["2001"]["deeds"] == at_once
    service.post("a", event("leave", MIRA, 20))
    assert service.post("b", *enter(MIRA, at=900))["arrivals"][0]["company"]["deeds"] == at_once
    service.compact()
    assert company(service)["deeds"] == at_once


def test_lettas_blocks_have_company_and_an_erasure_can_find_it_there(service):
    befriend(service, MIRA, OTTO)
    service.post("a", *enter(MIRA, at=5 * DAY))
    contents = service.call(lambda runtime: contents_for(runtime.recall.contexts, "default", "goldie", ["a"], True))
    assert "otto_77 usually comes with Mira" in contents.values[GROUP_MEMORY]
    assert contents.exposure.players == {"2001", "2002"}
