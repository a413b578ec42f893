"""`regulars doctor`."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated

import typer

from regulars.cli.common import AsJson, DataDir, Game, print_json, printable, run, say
from regulars.errors import Problem
from regulars.postgres.embedded import Embedded
from regulars.services.admin.doctor import Diagnosis, cannot_start, diagnose
from regulars.services.jobs import Check
from regulars.services.keys import DEFAULT_GAME
from regulars.settings import Settings, load_settings, misspelt_names

app = typer.Typer()


@app.command(epilog="Example: regulars doctor")
def doctor(
    quick: Annotated[bool, typer.Option("--quick", help="Leave out the checks that call a model or Letta.")] = False,
    as_json: AsJson = False,
    game: Game = DEFAULT_GAME,
    data_dir: DataDir = None,
) -> None:
    """Check the database, migrations, keys, worker, model and Letta. Exits with 1 if there is a fault."""
    try:
        here = list(_checks_of_this_machine(load_settings(data_dir)))
        diagnosis = Diagnosis.of([*run(data_dir, lambda runtime: diagnose(runtime, game, quick), game).checks, *here])
    except Problem as problem:
        diagnosis = cannot_start(problem)
    if as_json:
        print_json(diagnosis)
    else:
        for check in diagnosis.checks:
            say(printable(f"{'ok   ' if check.ok else 'FAULT'}  {check.name}: {check.finding}"))
            if check.fix:
                say(printable(f"       Fix: {check.fix}"))
    raise typer.Exit(0 if diagnosis.ok else 1)


def _checks_of_this_machine(settings: Settings) -> Iterator[Check]:
    for typo, meant in misspelt_names().items():
        yield Check("settings", False, f"{typo} is not a setting.", f"Spell it {meant}.")
    embedded = Embedded(settings.data_dir)
    with suppress(OSError):  # Opening the database then says what is wrong with the folder.
        if not settings.database_url and not embedded.is_in_use():
            # Not a failure: the commands work without the service.
            yield Check("service", True, f"It is not running on {embedded.folder}. `regulars serve` starts it.")
