"""The manual's examples of importing, backing up and settings, run as they are written."""

import json
import re
from pathlib import Path

import pytest

from tests.support.client import MIRA, chat
from tests.transfer.test_lore import CARD, png

DOCS = Path(__file__).parents[2] / "docs"


def blocks(page, language=""):
    found = re.findall(r"^```(\w*)\n(.*?)^```", (DOCS / page).read_text("utf-8"), re.M | re.S)
    return [block for kind, block in found if kind == language]


def run_all(service, block):
    for command in block.splitlines():
        done = service.cli(*command.removeprefix("regulars ").split())
        assert done.returncode == 0, f"{command}: {done.stderr}"


@pytest.mark.slow
def test_a_character_and_a_history_are_brought_in_and_survive_a_backup(service):
    log, names = blocks("formats.md", "csv")
    event = json.dumps(chat(MIRA, "I keep goats", 86_400) | {"server_id": "a"})
    files = {"harbour.md": "The pier is old.", "chat.csv": log, "user_ids.csv": names, "evening.jsonl": event}
    for name, text in files.items():
        (service.folder / name).write_text(text, "utf-8")
    (service.folder / "goldie.png").write_bytes(png(chara=CARD))
    for block in blocks("howto/import-and-backup.md"):
        run_all(service, block)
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
