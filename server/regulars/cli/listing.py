"""The tables that commands print."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from typing import Annotated

import typer
from rich.cells import cell_len

from regulars.cli.common import as_typed, printable

After = Annotated[str, typer.Option(parser=as_typed, metavar="ID", help="Go on after this id.", show_default=False)]
Limit = Annotated[int, typer.Option(min=1, max=100_000, metavar="N", help="The most to list.")]
_EPOCH = datetime.fromtimestamp(0, UTC)


def table(header: Sequence[str], rows: Iterable[Sequence[object]], empty: str, next: object = None) -> str:
    """Lay out a table without cutting or wrapping a cell, so that an id can be copied."""
    if not (cells := list(rows)):
        return empty
    more = "" if next is None else "\n" + printable(f"There are more. Add: --after {next}")
    return _columns([header, *cells]) + more


def fields(values: Mapping[str, object]) -> str:
    return _columns(values.items())


def when(seconds: float | None) -> str:
    # By addition, as Windows refuses to convert a time after the year 3000.
    return "" if seconds is None else f"{_EPOCH + timedelta(seconds=seconds):%Y-%m-%d %H:%M}"


def _columns(rows: Iterable[Sequence[object]]) -> str:
    """Pad the columns. Rich's own tables would take a millisecond for each row."""
    texts = [[printable("-" if each in (None, "") else str(each)) for each in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*texts, strict=True)]
    padded = ((text + " " * (width - cell_len(text)) for text, width in zip(row, widths, strict=True)) for row in texts)
    return "\n".join("  ".join(row).rstrip() for row in padded)
