"""`regulars doctor`."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated

import typer

from regulars.cli.commands import Cli, Commands
from regulars.cli.common import printable
from regulars.errors import Problem
from regulars.postgres.embedded import Embedded
from regulars.services.admin.doctor import Diagnosis, cannot_start, diagnose
from regulars.services.jobs import Check
from regulars.settings import Settings, load_settings, misspelt_names

app = Commands()


@app.command(epilog="Example: regulars doctor")
def doctor(
    cli: Cli,
    quick: Annotated[bool, typer.Option("--quick", help="Leave out the checks that call a model or Letta.")] = False,
) -> None:
    """Check the database, migrations, keys, worker, model and Letta. Exits with 1 if there is a fault."""
    try:
        here = list(_checks_of_this_machine(load_settings(cli.data_dir)))
        diagnosis = Diagnosis.of([*cli.run(diagnose, cli.game, quick).checks, *here])
    except Problem as problem:
        diagnosis = cannot_start(problem)
    rows = []
    for check in diagnosis.checks:
        rows.append(f"{'ok   ' if check.ok else 'FAULT'}  {check.name}: {check.finding}")
        rows += [f"       Fix: {check.fix}"] if check.fix else []
    cli.show(diagnosis, *map(printable, rows))
    raise typer.Exit(0 if diagnosis.ok else 1)


def _checks_of_this_machine(settings: Settings) -> Iterator[Check]:
    for typo, meant in misspelt_names().items():
        yield Check("settings", False, f"{typo} is not a setting.", f"Spell it {meant}.")
    embedded = Embedded(settings.data_dir)
    with suppress(OSError):  # Opening the database then says what is wrong with the folder.
        if not settings.database_url and not embedded.is_in_use():
            # Not a failure: the commands work without the service.
            yield Check("service", True, f"It is not running on {embedded.folder}. `regulars serve` starts it.")
