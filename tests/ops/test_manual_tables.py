"""The manual's tables and samples that come from the code. `pytest tests/ops/test_manual_tables.py --write-docs`."""

import inspect
import json
import re
from pathlib import Path

import pytest
import typer

from regulars.cli import app
from regulars.http.app import OPERATIONS
from regulars.memory.npcs import NpcSettings
from regulars.settings import Settings
from tests.support.client import DAY, MIRA, chat, event

DOCS = Path(__file__).parents[2] / "docs"
LONGEST_DEFAULT = 40
OTTO, WREN = (2002, "Otto"), (2004, "Wren")


@pytest.fixture
def holds(pytestconfig):
    """Compares the text between `<!--name-->` and `<!--end-->` with what the code gives."""

    def check(page, name, wanted):
        text = (DOCS / page).read_text("utf-8")
        part = re.search(rf"<!--{name}-->\n(.*?)<!--end-->", text, re.S)
        if pytestconfig.getoption("write_docs"):
            (DOCS / page).write_text(
                f"{text[: part.start(1)]}\n{wanted}\n\n{text[part.end(1) :]}", "utf-8", newline="\n"
            )
        else:
            assert part[1].strip() == wanted, f"{page} is stale. Run this test with --write-docs."

    return check


def table(header, rows):
    first, *rest = (f"| {' | '.join(row)} |".replace("  ", " ") for row in (header, *rows))
    return "\n".join([first, "|" + "---|" * len(header), *rest])


def as_code(names):
    return ", ".join(f"`{name}`" for name in names)


def first_sentence(text):
    return re.split(r"(?<=\.)\s", inspect.cleandoc(text))[0].replace("\n", " ")


def setting_row(name, field):
    assert field.description, f"{name} needs a description."
    default = "" if field.default_factory or field.default in (None, "", []) else json.dumps(field.default).strip('"')
    return f"`{name}`", f"`{default}`" if 0 < len(default) <= LONGEST_DEFAULT else "", field.description


def test_npc_settings(holds):
    rows = [setting_row(*each) for each in NpcSettings.model_fields.items()]
    holds("settings.md", "npc-settings", table(("Setting", "Default", "Meaning"), rows))


def test_variables(holds):
    rows = [setting_row(field.validation_alias, field) for field in Settings.model_fields.values()]
    holds("settings.md", "variables", table(("Variable", "Default", "Meaning"), rows))


def test_commands(holds):
    def row(name, command):
        usage = f"{name} {'/'.join(getattr(command, 'commands', ()))}".strip()
        return f"`{usage}`", first_sentence(command.help)

    rows = [row(*each) for each in typer.main.get_command(app).commands.items()]
    holds("commands.md", "commands", table(("Command", "What it is for"), rows))


def test_routes(holds):
    def row(operation):
        fields = operation.form.model_fields if operation.form else {}
        takes = as_code(name if field.is_required() else f"{name}?" for name, field in fields.items())
        route = f"`{operation.method} {operation.path.removeprefix('/v1/npcs/{npc_id}')}`"
        return route, takes, first_sentence(operation.handler.__doc__)

    rows = [row(each) for each in OPERATIONS if each.path.startswith("/v1/npcs/")]
    holds("reference.md", "routes", table(("Route", "Takes", "What it is for"), rows))


def test_the_sample_context(holds, service):
    def come(server, at, *people):
        arrivals = [event("enter", at=at) | {"who": {"id": id, "name": name, "party": "p"}} for id, name in people]
        service.post(server, *arrivals)

    service.configure(name="Goldie")
    others = [{"id": id, "name": name} for id, name in (OTTO, WREN)]
    last_visit = [
        event("action", MIRA, 4 * DAY + 10, text="slew the troll", standing=20, **{"with": others}),
        event("action", WREN, 4 * DAY + 20, text="bought soup on credit", add={"debt": 3}),
        chat(MIRA, "my dog is called Rex", 4 * DAY + 30, to="npc:goldie"),
    ]
    for day in (0, 2, 4):
        come(day, day * DAY, MIRA, OTTO, WREN)
        quits = [event("quit", who, day * DAY + 60) for who in (MIRA, OTTO, WREN)]
        service.post(day, *(last_visit if day == 4 else ()), *quits)
        service.compact()
    come("today", 6 * DAY + 3600, MIRA, WREN)
    all_ages, restricted = (service.context("today", talk=talk)["text"] for talk in ("session", "lasting"))
    holds("memory.md", "all-ages", f"```text\n{all_ages}\n```")
    (told,) = (part for part in re.split(r"\n(?=## )", restricted) if part.startswith("## What you have been told"))
    assert "Rex" in told and "Rex" not in all_ages
    holds("memory.md", "restricted", f"```text\n{told}\n```")
