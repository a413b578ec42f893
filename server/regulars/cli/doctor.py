"""`regulars doctor`."""

from typing import Annotated

import typer

from regulars.cli.common import AsJson, DataDir, Game, inert, print_json, run, say
from regulars.errors import Problem
from regulars.services.doctor import cannot_start, diagnose
from regulars.services.keys import DEFAULT_GAME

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
        diagnosis = run(data_dir, lambda runtime: diagnose(runtime, game, quick), game)
    except Problem as problem:
        diagnosis = cannot_start(problem)
    if as_json:
        print_json(diagnosis)
    else:
        for check in diagnosis.checks:
            say(inert(f"{'ok   ' if check.ok else 'FAULT'}  {check.name}: {check.finding}"))
            if check.fix:
                say(inert(f"       Fix: {check.fix}"))
    raise typer.Exit(0 if diagnosis.ok else 1)
