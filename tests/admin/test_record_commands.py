import time

from tests.records.support import EMPTY, deed, records, told
from tests.support.client import MIRA, OTTO, T0, event

PATH = "/v1/admin/npcs/goldie/records/2001"


def test_an_admins_word_stands_and_a_corrected_secret_stays_secret(service):
    ahead = time.time() - T0 + 200
    service.post("a", deed(ahead, set={"order": "Nightshade"}, private_to=MIRA[0]), event("enter", OTTO, ahead))
    edit = {"set": {"order": "Foxglove", "debt": 5}, "standing": -20, "reason": "cheated"}
    assert service.ok("PATCH", PATH, edit | {"dry_run": True})["values"] != records(service)["values"]
    changed = service.ok("PATCH", PATH, edit)
    for_admins = {"private": {"values": ["order"], "quests": []}, "standing_sum": changed["standing"]["score"]}
    assert changed == service.ok("GET", PATH) == records(service) | for_admins
    assert changed["values"] == edit["set"] and told(service, "a").records["2001"].values == {"debt": 5}
    assert (
        service.send("PATCH", PATH, {"sett": {"debt": 0}}).json()["error"]["message"].startswith("sett is not a known")
    )
    assert service.ok("DELETE", PATH) == changed and records(service) == EMPTY


def test_records_are_changed_shown_and_cleared_from_the_command_line(service, regulars):
    service.configure()
    flags = "--set", "guild=Night Owls", "--set", "vip=true", "--add", "debt=-2.5", "--standing", "-20"
    ran = regulars("records", "change", "goldie", -1, *flags, "--quest", "pelts=open", "--title", "Five pelts")
    assert ran.out.splitlines()[:5] == [
        "[value] debt = -2.5",
        '[value] guild = "Night Owls"',
        "[value] vip = true",
        "[quest] pelts: open (Five pelts)",
        "[standing] wary, -20",
    ]
    assert "Night Owls" in regulars("players", "show", -1).out  # Though Goldie has not met them.
    assert "add.debt should be a number" in regulars("records", "change", "goldie", -1, "--add", "debt=lots").err
    assert "has no NPC Goldie" in regulars("records", "show", "Goldie", -1).err
    left = regulars("records", "change", "goldie", -1, "--remove-quest", "pelts", "--clear-standing", "--json").json
    assert (left["quests"], left["standing"]) == ([], EMPTY["standing"])
    assert "--yes" in regulars("records", "clear", "goldie", -1).err
    assert "Night Owls" in regulars("records", "clear", "goldie", -1, "--yes").out
    assert regulars("records", "show", "goldie", -1).out == "No values, quests or standing.\n"


def test_news_is_added_listed_and_removed_from_the_command_line(regulars):
    added = regulars("news", "add", "Mira won the regatta", "--for", "2d", "--about", 2001, "--json").json
    assert round(added["until"] - added["at"]) == 2 * 86_400
    assert added["id"] in regulars("news").out and "regatta" in regulars("players", "show", 2001).out
    assert regulars("news", "remove", added["id"]).out == "Removed: Mira won the regatta\n"
    assert regulars("news").out == "No news.\n"
    assert [bool(regulars("news", "add", "x" * length).err) for length in (400, 401)] == [False, True]
