"""Logs whose channels and ids are not Roblox's."""

import pytest

from regulars.files.channels import Channels

IMPORT = "/v1/admin/import"
CHANNELS = "user_id,channel,text\n2001,steam-room,Anyone here\n2001,DM,I hid the coin\n2001,backroom,I sold the map\n"
DISCORD = 'AuthorID,Author,Date,Content\n"812345678901234567","Mira","2025-06-15T10:00:08.73+07:00","I keep bees"\n'


@pytest.mark.parametrize(
    "name",
    [
        *(
            "DM",
            "DMs",
            "dm-mira",
            "group_dm",
            "PM",
            "Direct Messages",
            "directmessage",
            "direct",
            "Private",
            "whispers",
        ),
        *("RBXWhisper:1_2", "RBXTeamBright red", "rbxteamblue", "Team 2", "redteam", "teamchat", "Party", "guild-chat"),
    ],
)
def test_a_private_channel_is_known_by_its_name(name):
    assert Channels().is_private(name)


@pytest.mark.parametrize(
    "name",
    [
        *("", "RBXGeneral", "steam-room", "Steampunk", "directions", "director", "privateer-cove", "teamwork"),
        *("Whispering Woods", "admin", "5pm-market", "guild-hall", "общий"),
    ],
)
def test_a_name_that_only_contains_such_letters_is_public(name):
    assert not Channels().is_private(name)


def test_an_import_says_which_channels_it_took_as_which_and_can_be_told(service):
    (service.folder / "log.csv").write_text(CHANNELS)
    command = "import", "log.csv", "--npc", "goldie"
    shown = service.cli(*command, "--dry-run").stdout
    assert "taken as private: DM." in shown and "taken as public: steam-room, backroom." in shown
    assert "has no channel bakroom" in service.cli(*command, "--private-channel", "bakroom").stderr
    assert "taken as private: DM, backroom." in service.cli(*command, "--private-channel", "#Backroom").stdout
    assert [line.get("private_to") for line in service.lines()] == [None, "2001", "2001"]
    service.ok("POST", IMPORT, {"text": CHANNELS, "npc_id": "bram", "public_channels": ["dm"]})
    assert [line.get("private_to") for line in service.lines("bram")] == [None] * 3


@pytest.mark.parametrize("column", ["AuthorID", "user_id"])
@pytest.mark.parametrize("names", [{"Mira": 2001}, {"812345678901234567": 2001, "Mira": 9}])
def test_the_list_of_names_turns_discords_ids_into_user_ids(service, column, names):
    done = service.ok("POST", IMPORT, {"text": DISCORD.replace("AuthorID", column), "npc_id": "goldie", "names": names})
    assert [line["participant"] for line in service.lines()] == ["2001"]
    assert service.participant((2001,))["name"] == "Mira"
    assert "ids are Discord's" in done["notices"][-1]


def test_discords_ids_are_never_stored_as_user_ids_unremarked(service):
    error = service.send("POST", IMPORT, {"text": DISCORD, "npc_id": "goldie"}).json()["error"]
    assert error["code"] == "unknown_names" and "Mira" in error["message"] and "Discord" in error["message"]
    done = service.ok("POST", IMPORT, {"text": DISCORD.replace("AuthorID", "user_id"), "npc_id": "goldie"})
    assert "as long as Discord's ids" in done["notices"][-1]


def test_a_user_id_in_the_log_still_comes_before_the_list(service):
    service.ok("POST", IMPORT, {"text": "author_id,name,text\n7,Mira,Hi", "npc_id": "goldie", "names": {"Mira": 2001}})
    assert [line["participant"] for line in service.lines()] == ["7"]
