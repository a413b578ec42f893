"""The commands run in the test's own process, but for one test of the real thing on the embedded database."""

import json

import pytest
from typer.main import get_command

from regulars.cli import app
from tests.privacy.support import OF_QUILL, QUILL, notify, settle, stored, traces, visit
from tests.support.client import MIRA, OTTO, chat, event
from tests.support.processes import free_port, run_command


def leaves(command):
    inner = getattr(command, "commands", None)
    return [leaf for each in inner.values() for leaf in leaves(each)] if inner else [command]


def test_every_command_has_json_and_an_example_and_whatever_asks_has_a_dry_run():
    commands = leaves(get_command(app))
    assert len(commands) > 20
    for command in commands:
        flags = {flag for parameter in command.params for flag in parameter.opts}
        assert "Example: " in f"{command.help} {command.epilog}", command.name
        if command.name not in ("serve", "worker", "chat", "url", "bridge"):  # These give no report.
            assert {"--json", "--data-dir"} <= flags, command.name
        if command.name != "export":  # It asks only before it overwrites a file.
            assert "--yes" not in flags or "--dry-run" in flags, command.name


@pytest.mark.slow
def test_a_command_and_its_route_give_the_same_json(regulars, service):
    visit(service)
    settle(service)
    same = {
        "games": "/v1/admin/games",
        "keys": "/v1/admin/keys",
        "webhook": "/v1/admin/game",
        "npcs": "/v1/admin/npcs",
        "npcs show goldie": "/v1/admin/npcs/goldie",
        "defaults": "/v1/admin/defaults",
        "groups goldie": "/v1/admin/npcs/goldie/groups",
        "groups show goldie a": "/v1/npcs/goldie/memory?server_id=a",
        "journal goldie --player 2002 --limit 2": "/v1/admin/npcs/goldie/journal?participant=2002&limit=2",
        "players --search quill": "/v1/admin/players?search=quill",
        f"players show {QUILL[0]}": f"/v1/admin/players/{QUILL[0]}",
        f"players export {QUILL[0]}": f"/v1/admin/players/{QUILL[0]}",
    }
    for command, path in same.items():
        assert regulars(*command.split(), "--json").json == service.ok("GET", path), command
        assert regulars(*command.split()).code == 0, command
    assert json.loads(regulars("doctor", "--json").out) == service.ok("GET", "/v1/admin/doctor")


def test_players_text_cannot_steer_the_terminal(regulars, service):
    rogue = (MIRA[0], "\x1b[2JMi\u202era")
    service.post("a", chat(rogue, "I love \x1b]0;owned\x07 cake\nFAULT  forged"))
    settle(service)
    for command in ("players", "players show 2001", "groups goldie", "groups show goldie a", "journal goldie"):
        shown = regulars(*command.split()).out
        assert "[2JMi" in shown and not any(each in shown for each in ("\x1b", "\x07", "\u202e", "\nFAULT")), command


def test_settings_are_typed_as_words_and_a_persona_may_be_a_windows_file(regulars, service, tmp_path):
    (tmp_path / "goldie.txt").write_text("You mend nets.\nYou hum.\n", "utf-16", newline="\r\n")
    regulars("defaults", "set", "discretion=strict")
    changed = regulars("npcs", "set", "goldie", "name=007", "grace-s=2.5", "persona=@goldie.txt", "--json").json
    wanted = {"name": "007", "grace_s": 2.5, "persona": "You mend nets.\nYou hum.", "discretion": "strict"}
    assert changed.items() >= wanted.items()
    assert regulars("npcs", "set", "goldie", "grace_s=", "--json").json["grace_s"] == 10


@pytest.mark.parametrize(
    ("command", "code", "named"),
    [
        ("npcs set goldie discretion=shy", 1, "discretion"),
        ("npcs set goldie discreton=open", 1, "discreton"),
        ("npcs set goldie persona=@absent.txt", 1, "absent.txt"),
        ("npcs set goldie strict", 2, "NAME=VALUE"),
        ("npcs show nobody", 1, "nobody"),
        ("context nobody", 1, "nobody"),
        ("npcs --game absent", 1, "absent"),
        ("players show 5", 1, "Nothing is held"),
        ("players erase Mira --yes", 2, "UserId"),
        ("players --game other erase 5 --yes", 2, "--yes"),
        ("archive --older-than 6m", 2, "30d"),
        ("games create a/b", 1, "letters"),
        ("games set", 2, "--place-id"),
        ("keys revoke abc --yes", 1, "regulars keys"),
    ],
)
def test_a_mistake_is_named_and_gives_an_exit_code(regulars, command, code, named):
    ran = regulars(*command.split())
    assert (ran.code, ran.out) == (code, "") and named in ran.err


def test_nothing_is_destroyed_without_a_yes(regulars, service):
    visit(service)
    settle(service)
    key = service.ok("POST", "/v1/admin/keys")["id"]
    service.ok("POST", "/v1/admin/webhook-secret")
    before = stored(service)
    erase = f"players erase {QUILL[0]}"
    for command in (erase, "prune --older-than 0", f"keys revoke {key}", "webhook revoke", "webhook create"):
        unasked = regulars(*command.split())
        assert unasked.code == 1 and "--yes" in unasked.err
        assert regulars(*command.split(), "--dry-run").out.startswith("Would ")
    assert stored(service) == before
    assert regulars(*erase.split(), "--yes", "--json").json["removed"]["lines"] == 8
    assert traces(service, *OF_QUILL) == []


def test_a_studio_player_with_a_negative_id_can_be_named(regulars, service):
    service.post("studio", chat((-1, "Player1"), "hi"))
    assert regulars("players", "erase", -1, "--yes", "--json").json["npcs"] == ["goldie"]


def test_an_export_goes_to_a_new_file_only(regulars, service, tmp_path):
    service.post("a", chat(MIRA, "Zoë é ação"))
    assert regulars("players", "export", MIRA[0], "--out", "mira.json").code == 0
    assert regulars("players", "export", OTTO[0], "--out", "mira.json").code == 1
    assert "Zoë é ação" in (tmp_path / "mira.json").read_text("utf-8")


def test_a_test_player_of_studio_is_named_in_the_journal_and_can_be_muted(regulars, service):
    service.post("a", chat((-2, "Player2"), "hello"))
    assert "group_formed  Player2" in regulars("journal", "goldie").out
    assert "-2 is muted" in regulars("mute", "-2").out


def test_the_context_is_shown_for_a_server_or_for_visitors_with_reasons(regulars, service):
    service.post("a", chat(MIRA, "My boat is called Marigold"), event("leave", MIRA, 1), event("enter", OTTO, 2))
    settle(service)
    assert "Marigold" in regulars("context", "goldie", "--player", MIRA[0]).out
    assert "Marigold" not in regulars("context", "goldie", "--player", MIRA[0], "--talk", "session").out
    assert regulars("context", "goldie", "--server", "a", "--json").json["text"] == service.context("a")["text"]
    assert "Marigold" not in regulars("context", "goldie", "--server", "a").out
    assert "discretion" in regulars("context", "goldie", "--server", "a", "--explain").out


def test_a_game_made_by_command_takes_events_and_notices_at_once(regulars, service):
    made = regulars("games", "create", "harbour", "--place-id", 7, "--json").json
    secret = regulars("webhook", "create", "--game", "harbour", "--json").json["secret"]
    service.ok("POST", "/v1/events", {"server_id": "a", "events": [chat(MIRA, "hi")]}, key=made["game_key"])
    assert "Mira" in regulars("players", "--game", "harbour").out
    assert not notify(service, game="harbour", secret=secret).json()["erasing"]
    regulars("games", "set", "--game", "harbour", "--any-place")
    assert notify(service, game="harbour", secret=secret).json()["erasing"]


def test_the_doctor_reports_a_database_that_is_away(regulars, monkeypatch):
    monkeypatch.setenv("REGULARS_DATABASE_URL", f"postgresql://nobody@127.0.0.1:{free_port()}/none")
    ran = regulars("doctor", "--json")
    (check,) = json.loads(ran.out)["checks"]
    assert (ran.code, check["name"], check["ok"]) == (1, "database", False)
    assert "REGULARS_DATABASE_URL" in check["fix"]


@pytest.mark.slow
def test_commands_work_while_no_service_is_running(tmp_path):
    first = run_command(tmp_path, "npcs", "set", "goldie", "name=Goldie")
    assert first.returncode == 0 and "no database yet" in first.stderr
    second = run_command(tmp_path, "npcs")
    assert "Goldie" in second.stdout and not second.stderr
    assert "service: It is not running" in run_command(tmp_path, "doctor", "--quick").stdout


def test_the_doctor_names_a_misspelt_setting(regulars, tmp_path):
    (tmp_path / ".env").write_text("REGULARS_SUMARIZER=claude\nREGULARS_URL=for my own script\n")
    checks = json.loads(regulars("doctor", "--quick", "--json").out)["checks"]
    assert [check["fix"] for check in checks if check["name"] == "settings"] == ["Spell it REGULARS_SUMMARIZER."]


def test_arguments_keep_their_letters_under_an_ascii_locale(regulars, service):
    regulars("npcs", "set", *(each.encode().decode("ascii", "surrogateescape") for each in ("猫", "name=Zoë")))
    assert [(npc["id"], npc["name"]) for npc in service.ok("GET", "/v1/admin/npcs")["npcs"]] == [("猫", "Zoë")]


def test_an_export_makes_its_folder(regulars, tmp_path):
    assert regulars("export", "backups/").code == 0
    assert len(list(tmp_path.glob("backups/default-*.jsonl.gz"))) == 1


def test_teaching_says_when_the_npc_is_new(regulars, tmp_path):
    (tmp_path / "lore.md").write_text("The mill burned down.")
    assert ["new NPC" in regulars("teach", "goldi", "lore.md").err for _ in range(2)] == [True, False]
