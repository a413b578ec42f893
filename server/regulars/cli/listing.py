"""Groups of commands that list something when no command is named, and the tables that they print."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any

import typer
from rich.cells import cell_len
from typer.core import TyperGroup

from regulars.cli.common import as_typed, printable, say

After = Annotated[str, typer.Option(parser=as_typed, metavar="ID", help="Go on after this id.", show_default=False)]
Limit = Annotated[int, typer.Option(min=1, max=100_000, metavar="N", help="The most to list.")]
_EPOCH = datetime.fromtimestamp(0, UTC)


class _FirstByDefault(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        named = bool(args) and (args[0] in self.commands or args[0] in ctx.help_option_names)
        return super().parse_args(ctx, args if named else [next(iter(self.commands)), *args])


def command_group(parent: typer.Typer, name: str, help: str) -> typer.Typer:
    """Add a group of commands. `regulars NAME` alone runs the group's first command."""
    group = typer.Typer(
        cls=_FirstByDefault, help=f"{help}\n\nAlone, it runs the first command below. Each has a --help of its own."
    )
    parent.add_typer(group, name=name)
    return group


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], empty: str, next: object = None) -> None:
    """Print a table without cutting or wrapping a cell, so that an id can be copied."""
    cells = list(rows)
    if not cells:
        return say(empty)
    _print([header, *cells])
    return say(printable(f"There are more. Add: --after {next}")) if next is not None else None


def print_fields(fields: dict[str, object]) -> None:
    _print(fields.items())


def when(seconds: float | None) -> str:
    # By addition, as Windows refuses to convert a time after the year 3000.
    return "" if seconds is None else f"{_EPOCH + timedelta(seconds=seconds):%Y-%m-%d %H:%M}"


def _print(rows: Iterable[Sequence[object]]) -> None:
    """Pad the columns. Rich's own tables would take a millisecond for each row."""
    texts = [[printable("-" if each in (None, "") else str(each)) for each in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*texts, strict=True)]
    padded = ((text + " " * (width - cell_len(text)) for text, width in zip(row, widths, strict=True)) for row in texts)
    say("\n".join("  ".join(row).rstrip() for row in padded))
