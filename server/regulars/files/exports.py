"""The export file, which every later release must open. docs/howto/import-and-backup.md describes it."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, NamedTuple, TypeVar

import orjson
from pydantic import AwareDatetime, BaseModel, Field, ValidationError

from regulars.errors import Problem
from regulars.files.text import LONGEST_DOCUMENT, MIB, TextFile
from regulars.wire.fields import Label

VERSION = 3  # 2 added records, news and a whole game's lore. 3 added company, rumours, mutes and replies.
ROWS_A_BATCH = 2000

_HEADER, _SECTION, _TRAILER = '{"regulars_export":', '{"table":', '{"end":'
_Model = TypeVar("_Model", bound=BaseModel)


class Header(BaseModel):
    regulars_export: int = VERSION
    release: str
    game: Label
    taken: AwareDatetime
    counters: dict[str, Annotated[int, Field(ge=0, lt=2**53)]]


class _Version(BaseModel):
    regulars_export: int


class _TableHeader(BaseModel):
    table: str
    columns: list[str]


class _Trailer(BaseModel):
    end: bool = True
    rows: dict[str, int]
    sha256: str


class ExportBatch(NamedTuple):
    line: int
    table: str
    columns: list[str]
    rows: list[str]  # Each a JSON object.


@dataclass(slots=True)
class ExportWriter:
    """Each call gives the next bytes of the file."""

    rows: Counter[str] = field(default_factory=Counter)
    _hash: Any = field(default_factory=hashlib.sha256)

    def header(self, header: Header) -> bytes:
        return self._lines([header.model_dump_json()])

    def add(self, table: str, columns: Sequence[str], rows: Sequence[str]) -> bytes:
        section = [] if table in self.rows else [_TableHeader(table=table, columns=list(columns)).model_dump_json()]
        self.rows[table] += len(rows)
        return self._lines([*section, *rows])

    def trailer(self) -> bytes:
        return self._lines([_Trailer(rows=self.rows, sha256=self._hash.hexdigest()).model_dump_json()])

    def _lines(self, lines: Sequence[str]) -> bytes:
        raw = "\n".join([*lines, ""]).encode()
        self._hash.update(raw)
        return raw


def is_export(file: TextFile) -> bool:
    return _HEADER.encode() in file.head()


def read_header(file: TextFile) -> Header:
    if not is_export(file):
        raise Problem("bad_file", f"{file.name} is not a file that `regulars export` wrote.")
    number, line = next(_lines(file), (1, ""))
    if _parsed(_Version, file, number, line).regulars_export > VERSION:
        raise from_a_later_release(file)
    return _parsed(Header, file, number, line)


def from_a_later_release(file: TextFile) -> Problem:
    return Problem("newer_export", f"{file.name} was written by a later release of Regulars. Upgrade this one first.")


def read_batches(file: TextFile) -> Iterator[ExportBatch]:
    """Yield the rows, and raise at the end if the file is not whole. Keep none of them before then."""
    lines, digest = _lines(file), hashlib.sha256()
    batch, size, number = None, 0, 0
    for number, line in lines:
        is_row = not line.startswith((_HEADER, _SECTION, _TRAILER))
        if batch and batch.rows and (not is_row or len(batch.rows) == ROWS_A_BATCH or size > MIB):
            yield batch
            batch, size = batch._replace(line=number, rows=[]), 0
        if line.startswith(_TRAILER):
            if _parsed(_Trailer, file, number, line).sha256 != digest.hexdigest() or next(lines, None):
                raise Problem("bad_file", f"{file.name} has been changed or damaged since it was written.")
            return
        digest.update(f"{line}\n".encode())
        if line.startswith(_SECTION):
            section = _parsed(_TableHeader, file, number, line)
            batch = ExportBatch(number + 1, section.table, section.columns, [])
        elif is_row and batch:
            batch.rows.append(line)
            size += len(line)
        elif is_row:
            raise file.fault(number, "it is damaged.")
    raise Problem("bad_file", f"{file.name} is cut short after line {number}. Get a whole copy of it.")


def _lines(file: TextFile) -> Iterator[tuple[int, str]]:
    stripped = (line.strip() for line in file.lines(LONGEST_DOCUMENT))
    return ((number, line) for number, line in enumerate(stripped, 1) if line)


def _parsed(model: type[_Model], file: TextFile, number: int, line: str) -> _Model:
    try:
        return model.model_validate(orjson.loads(line))
    except (ValidationError, orjson.JSONDecodeError):
        raise file.fault(number, "it is damaged or cut short.") from None
