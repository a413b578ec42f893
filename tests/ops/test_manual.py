"""The manual's commands and requests, run as they are written, and its links. tests/bridge runs its Luau."""

import json
import re
import shlex
from pathlib import Path
from typing import get_args

import pytest

from regulars.wire.events import AnyForm
from tests.support.client import MIRA, chat
from tests.transfer.test_lore import CARD, png

DOCS = Path(__file__).parents[2] / "docs"


def blocks(page, language=""):
    found = re.findall(r"^```(\w*)\n(.*?)^```", (DOCS / page).read_text("utf-8"), re.M | re.S)
    return [block for kind, block in found if kind == language]


def run_all(service, *blocks):
    for command in "".join(blocks).splitlines():
        arguments = shlex.split(command)[1:]
        done = service.cli(*arguments)
        if "Add --yes" in done.stderr:  # A reader would be asked.
            done = service.cli(*arguments, "--yes")
        assert done.returncode == 0, f"{command}: {done.stderr}"


def test_every_link_leads_to_a_file_and_a_heading():
    broken = []
    for page in (DOCS.parent / "README.md", *DOCS.rglob("*.md")):
        for file, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / file if file else page
            if not target.exists() or (anchor and anchor not in anchors_of(target)):
                broken.append(f"{page.name}: {file}#{anchor}")
    assert broken == []


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_references_request_gets_an_answer_of_the_shape_shown(service):
    request, shown = map(json.loads, blocks("reference.md", "json"))
    answer = service.ok("POST", "/v1/events", request)
    assert answer.keys() == shown.keys()
    assert answer["arrivals"] == [shown["arrivals"][0] | {"first_meeting": True, "visits": 1, "away_s": None}]


def test_the_reference_names_every_field_of_every_event():
    events = (DOCS / "reference.md").read_text("utf-8").partition("## Reading")[0]
    named = set(re.findall(r"`(\w+)\??`", events))
    fields = {field.alias or name for form in get_args(AnyForm) for name, field in form.model_fields.items()}
    assert fields - named == set()


@pytest.mark.slow
def test_a_character_and_a_history_are_brought_in_and_survive_a_backup(service):
    log, names = blocks("howto/import-and-backup.md", "csv")
    (event,) = blocks("howto/import-and-backup.md", "json")
    files = {"harbour.md": "The pier is old.", "chat.csv": log, "user_ids.csv": names, "evening.jsonl": event}
    for name, text in files.items():
        (service.folder / name).write_text(text, "utf-8")
    (service.folder / "goldie.png").write_bytes(png(chara=CARD))
    backup, *imports = blocks("howto/import-and-backup.md")
    for step in (imports, [backup]):
        run_all(service, *step)
        texts = [line["text"] for line in service.lines()]
        assert texts == ["My favourite colour is green", "Green suits the meadow", "I keep goats"]
        assert "The pier is old." in service.context("b", query="pier")["text"]
        assert "keeps bees" in service.ok("GET", "/v1/admin/npcs/goldie")["persona"]


def test_settings_are_changed_and_a_staging_game_is_made(service):
    run_all(service, *blocks("settings.md"))
    wanted = {"discretion": "strict", "name": "Goldie", "grace_s": 5}
    assert service.ok("GET", "/v1/admin/npcs/goldie").items() >= wanted.items()
    run_all(service, *(block for block in blocks("howto/going-live.md") if "games create" in block))
    assert "staging" in [game["id"] for game in service.ok("GET", "/v1/admin/games")["games"]]


@pytest.mark.slow
def test_a_typo_is_merged_a_record_is_corrected_and_the_player_is_erased(service):
    service.post("a", chat(MIRA, "hello"), chat(MIRA, "hi", npc="Marla"))
    service.post("a", chat(MIRA, "good day", npc="marla"))
    run_all(service, *blocks("commands.md"))
    assert {npc["id"] for npc in service.ok("GET", "/v1/admin/npcs")["npcs"]} == {"goldie", "marla"}

    (service.folder / "cast.toml").write_text(*blocks("howto/cast.md", "toml"), "utf-8")
    run_all(service, *blocks("howto/quests-and-standing.md"), *blocks("howto/cast.md"), *blocks("memory.md"))
    context = service.context("a", query="is the inn at the fair?")["text"]
    assert all(words in context for words in ("The harvest fair is on", "The inn has six rooms.", "debt: 0"))

    run_all(service, *blocks("howto/privacy.md"))
    assert "hello" in (service.folder / "mira.json").read_text("utf-8")
    assert service.lines() == []
