"""`regulars bridge`."""

from pathlib import Path
from typing import Annotated

import typer

from regulars.cli.common import say
from regulars.roblox_model import model_xml

app = typer.Typer()

FILE_NAME = "Regulars.rbxmx"


@app.command()
def bridge(
    out: Annotated[Path, typer.Option(metavar="FILE.rbxmx", help="The model to write.")] = Path(FILE_NAME),
    example: Annotated[bool, typer.Option("--example", help="Add a shopkeeper who greets returning players.")] = False,
) -> None:
    """Write the Roblox bridge as a model for Studio.

    Example: regulars bridge --out Regulars.rbxmx --example
    """
    out = out.expanduser()
    if out.is_dir():
        out /= FILE_NAME
    # This also keeps a typo from overwriting a place file.
    if out.suffix.lower() != ".rbxmx":
        raise typer.BadParameter(f"Studio needs a name that ends in .rbxmx, such as {FILE_NAME}.", param_hint="--out")
    model = model_xml(with_example=example)
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        out.write_bytes(model)
    except OSError as error:
        raise typer.BadParameter(f"Cannot write {out}: {error.strerror}.", param_hint="--out") from error
    say(f"Wrote {out}. Insert it into ServerScriptService in Roblox Studio.")
