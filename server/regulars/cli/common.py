"""Options and helpers that the commands share."""

import asyncio
import gc
import json
import sys
from collections.abc import Callable, Coroutine, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer
from pydantic_core import to_jsonable_python

from regulars.errors import Problem
from regulars.services.admin.similar_ids import find_similar_ids, merge_advice
from regulars.services.runtime import Runtime
from regulars.wire.body import clean_text
from regulars.wire.fields import label, participant_id

_Result = TypeVar("_Result")
_CONTROLS = [*range(0x20), *range(0x7F, 0xA0), 0x2028, 0x2029, *range(0x202A, 0x202F), *range(0x2066, 0x206A)]
_SHOWN_AS = {code: " " if chr(code).isspace() else "\ufffd" for code in _CONTROLS}


def as_typed(argument: str) -> str:
    """Repair an argument: under an ASCII locale, Python splits other letters into their bytes."""
    with suppress(UnicodeError):
        argument = argument.encode(errors="surrogateescape").decode()
    return clean_text(argument)


def checked(read: Callable[[str], _Result]) -> Callable[[str], _Result]:
    """Turn a field validator of the HTTP API into a `parser` for an argument."""

    def text(value: str) -> _Result:
        try:
            return read(as_typed(value))
        except ValueError as error:
            raise typer.BadParameter(f"it {error}") from None

    return text


def id_argument(metavar: str, help: str) -> Any:
    return typer.Argument(metavar=metavar, parser=checked(label), help=help)


def id_option(metavar: str, help: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, parser=checked(label), help=help)


def number_argument(metavar: str, help: str) -> Any:
    return typer.Argument(metavar=metavar, min=1, max=LARGEST_ID, help=help)


DataDir = Annotated[Path | None, typer.Option("--data-dir", metavar="DIR", help="The folder of the database and keys.")]
Game = Annotated[str, typer.Option("--game", parser=checked(label), help="The game to work on.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, for scripts.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Say what would be done, and change nothing.")]
Encoding = Annotated[
    str | None, typer.Option("--encoding", metavar="NAME", help="The file's code page, if it is not Unicode: cp1251.")
]
Npc = Annotated[str, typer.Argument(metavar="NPC", parser=checked(label), help="The NPC's id.")]
Player = Annotated[str, typer.Argument(metavar="PLAYER", parser=checked(participant_id), help="The player's UserId.")]
LARGEST_ID = 2**63 - 1  # Of a note, a run, a reply or a line.
NEGATIVE_IDS = {"ignore_unknown_options": True}  # For a command with a Player. Studio's are -1, -2 and so on.


def run_loop(main: Coroutine[Any, Any, _Result]) -> _Result:
    # Requests make many short-lived objects and few reference cycles, so collect garbage less often.
    gc.freeze()
    gc.set_threshold(20_000)
    if sys.platform == "win32":
        return asyncio.run(main)
    import uvloop

    return uvloop.run(main)


async def warn_of_similar_ids(runtime: Runtime, game: str, npcs: Iterable[str]) -> None:
    """Warn if one of these ids looks like a typo of another NPC's. A command makes an NPC when it meets a new id."""
    named = set(npcs)
    for ids in await find_similar_ids(runtime.database, game):
        if not named.isdisjoint(ids):
            warn(merge_advice(ids))


def printable(text: str) -> str:
    """Return the text as one line, with no control characters for a terminal to act on."""
    return text.translate(_SHOWN_AS)


def say(text: str = "") -> None:
    print("\n".join(map(printable, text.split("\n"))), flush=True)


def warn(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def print_json(value: Any) -> None:
    """Print JSON in ASCII, which every shell and code page passes on unharmed."""
    print(json.dumps(to_jsonable_python(value), indent=2))


def confirm(question: str, yes: bool) -> None:
    if yes:
        return
    if not sys.stdin.isatty():
        raise Problem("not_confirmed", f"{question} Add --yes to go ahead without being asked. Nothing was changed.")
    typer.confirm(printable(question), abort=True, err=True)
