import json

import pytest

from regulars.errors import Problem
from regulars.files.cast import read_cast
from regulars.files.text import TextFile
from regulars.memory.records.conditions import Condition
from regulars.memory.records.record import RecordView
from tests.support.client import MIRA, OTTO, ZOE, chat, event, roster

CAST = """
[defaults]
grace_s = 5

[npcs.goldie]
name = "Goldie"
circles = ["town"]
lore = [
  "The inn has nine rooms.",
  { text = "The cellar hides a smugglers' tunnel.", when = { standing = "friendly" } },
]

[npcs.guard]
persona = "You are a guard."
circles = ["town"]
lore = [{ text = "The password is marigold.", when = { values = { bribes = { at_least = 2 } } } }]

[npcs.captain]
template = "guard"

[[circles.town.lore]]
text = "The gate shuts at the ninth bell."
"""


def apply(service, text=CAST, **options):
    return service.ok("PUT", "/v1/admin/cast", {"text": text, **options})["changes"]


def told(service, *present, npc="goldie", **ask):
    server = f"{npc}-{present[-1:]}-{len(present)}"
    service.post(server, roster(*present, at=900, npc=npc))
    documents = [
        service.context(server, npc, **ask),
        service.memory(server, npc),
        service.recall(server, "tunnel", npc),
    ]
    return json.dumps(documents)


def test_a_second_apply_changes_nothing_and_an_edit_takes_back_only_what_the_file_gave(service):
    assert '[npcs.goldie] + name: not set -> "Goldie"' in apply(service, dry_run=True)
    assert service.ok("GET", "/v1/admin/npcs")["npcs"] == []
    assert apply(service) and apply(service) == []
    service.configure(discretion="strict")
    service.ok("POST", "/v1/admin/npcs/goldie/teach", {"text": "The well is dry."})
    edited = (
        CAST.replace('name = "Goldie"', "").replace("ninth", "tenth").replace('[npcs.captain]\ntemplate = "guard"', "")
    )
    assert apply(service, edited) == [
        '[npcs.captain] - template: "guard" -> not set',
        '[npcs.goldie] - name: "Goldie" -> not set',
        '[circles.town] - lore: "The gate shuts at the ninth bell."',
        '[circles.town] + lore: "The gate shuts at the tenth bell."',
    ]
    assert service.configure()["discretion"] == "strict"
    text = told(service, MIRA)
    assert "tenth" in text and "ninth" not in text and "well is dry" in text
    assert "tenth" not in told(service, MIRA, npc="captain")


def test_a_fault_that_only_the_game_shows_undoes_everything(service):
    refused = service.send("PUT", "/v1/admin/cast", {"text": CAST.replace('template = "guard"', 'template = "gaurd"')})
    assert refused.json()["error"]["message"].startswith("Line 19 of the text: in [npcs.captain], template should")
    assert service.ok("GET", "/v1/admin/npcs")["npcs"] == [] and service.configure()["grace_s"] == 10


@pytest.mark.parametrize(
    ("right", "wrong", "line", "words"),
    [
        ("persona", "personna", 14, "Did you mean persona?"),
        ("standing", "standng", 10, "lore item 2, when.standng is not a known field"),
        ('"friendly"', '"pals"', 10, "when.standing should be"),
        ('standing = "friendly"', "", 10, "should have standing, quest or values"),
        ('standing = "friendly"', 'quest = "net"', 10, "both quest and state"),
        ("at_least", "above", 16, "values"),
        ("grace_s = 5", "grace_s = -5", 3, "grace_s should be"),
        ('"Goldie"', "“Goldie”", 6, "straight quotes"),
        ("[npcs.guard]", "[npc.guard]", 13, "not one of the tables"),
        ("[npcs.captain]", "[[npcs.captain]]", 18, "single brackets"),
        ('text = "The gate', 'file = "The gate', 22, "regulars apply"),
    ],
)
def test_a_fault_names_its_line(right, wrong, line, words):
    with pytest.raises(Problem) as raised:
        read_cast(TextFile.of(CAST.replace(right, wrong).encode(), "cast.toml"), None)
    assert raised.value.message.startswith(f"Line {line} of cast.toml") and words in raised.value.message


def test_lore_waits_until_everyone_present_has_earned_it(service):
    service.ok("POST", "/v1/admin/npcs/goldie/teach", {"text": "The cellar hides a smugglers' tunnel."})
    apply(service, CAST.replace("grace_s = 5", 'discretion = "open"'))
    assert "smugglers" not in told(service, MIRA) + told(service)
    crowd = [(id, f"Fan{id}") for id in range(1, 31)]
    service.post("deeds", *(event("action", who, text="helped", standing=20) for who in (MIRA, *crowd)))
    assert "smugglers" in told(service, MIRA) and "smugglers" in told(service, *crowd, query="any tunnel?")
    assert "smugglers" not in told(service, MIRA, OTTO) + told(service, MIRA, speaker_id=ZOE[0])


def test_an_answer_that_was_made_with_earned_lore_is_kept_from_others(service):
    apply(service)
    service.post("a", event("action", MIRA, text="helped", standing=20))
    asked = {"server_id": "a", "line": chat(MIRA, "what is in the cellar?", 1)}
    prompt = service.ok("POST", "/v1/npcs/goldie/prompt", asked)["prompt"]
    assert "smugglers" in str(prompt)
    answer = {"server_id": "a", "ticket": prompt["ticket"], "text": "There is a smugglers' tunnel."}
    service.ok("POST", "/v1/npcs/goldie/answer", answer)
    assert "There is a smugglers" in str(service.memory("a"))
    service.post("a", event("enter", OTTO, 5))
    assert "smugglers" not in str([service.context("a", query="tunnel"), service.memory("a")])


def test_a_follower_has_its_templates_lore_and_circles_but_its_own_records_and_notes(service):
    apply(service)
    service.ok("POST", "/v1/admin/npcs/guard/teach", {"text": "Guards wear blue."})
    service.ok("POST", "/v1/admin/npcs/guard/notes", {"kind": "place", "text": "My own bunk is by the door."})
    service.post(
        "a", event("npc", npc="g1", template="guard"), event("action", MIRA, 1, "g1", text="paid", add={"bribes": 3})
    )
    text = told(service, MIRA, npc="g1")
    assert all(words in text for words in ("marigold", "wear blue", "ninth bell")) and "bunk" not in text
    assert "marigold" not in told(service, MIRA, npc="captain")
    known = service.ok("GET", "/v1/admin/npcs/g1/lore")["lore"]
    assert [(each["npc_id"], each["circle"], bool(each["when"])) for each in known] == [
        ("guard", None, True),
        ("guard", None, False),
        (None, "town", False),
    ]
    (town,) = service.ok("GET", "/v1/admin/circles")["circles"]
    assert (town["npcs"], len(town["lore"])) == (["captain", "goldie", "guard"], 1)


@pytest.mark.parametrize(
    ("wanted", "held", "is_met"),
    [
        (5, 5.0, True),
        (5, 6, False),
        (True, 1, False),
        (False, None, True),
        (True, None, False),
        ("a", "a", True),
        ({"at_least": 2}, None, False),
        ({"at_most": 2}, 2, True),
        ({"at_least": 0}, "9", False),
    ],
)
def test_values(wanted, held, is_met):
    record = RecordView({} if held is None else {"key": held})
    assert Condition(values={"key": wanted}).is_met_by(record) == is_met


def test_a_written_cast_changes_nothing_here_and_sets_up_another_game(service, start_service, tmp_path):
    (tmp_path / "lore").mkdir()
    (tmp_path / "lore" / "inn.md").write_text("# Inn\n\nZoë built it.\n", "utf-8")
    (tmp_path / "cast.toml").write_text(CAST.replace('"The inn has nine rooms."', '{ file = "lore/inn.md" }'), "utf-8")
    assert service.cli("apply", tmp_path / "cast.toml", "--yes").returncode == 0
    service.configure("smith", persona='Say "aye".\nC:\\forge', letta={"model": "m"})
    service.ok("POST", "/v1/admin/npcs/smith/teach", {"text": "Iron is dear."})
    service.ok("POST", "/v1/admin/teach", {"text": "Guards drink free.", "circle": "town"})
    service.post("a", event("npc", npc="pet-77", name="Rex", owner=77))
    text = service.ok("GET", "/v1/admin/cast")["text"]
    assert "Inn: Zoë built it." in text and "Rex" not in text
    assert apply(service, text) == [] == apply(service, text)
    other = start_service()
    assert (
        apply(other, text) and other.ok("GET", "/v1/admin/cast")["text"] == service.ok("GET", "/v1/admin/cast")["text"]
    )


@pytest.mark.parametrize("value", ['"a\\u0000"', "nan", "99999999999999999999999"])
def test_a_condition_that_cannot_be_stored_is_refused_by_its_line(service, value):
    text = f'[npcs.x]\nlore = [{{ text = "A tunnel.", when = {{ values = {{ gold = {value} }} }} }}]'
    refused = service.send("PUT", "/v1/admin/cast", {"text": text}).json()["error"]["message"]
    assert "Line 2" in refused and "when.values should have" in refused
