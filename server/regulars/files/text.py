"""Text files, as editors on any system save them."""

import gzip
import io
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import BinaryIO, Self, cast

from regulars.errors import Problem
from regulars.files.encodings import detect_encoding
from regulars.wire.body import clean_text

MIB = 1024 * 1024
LONGEST_LINE = 2 * MIB
LONGEST_DOCUMENT = 32 * MIB

DUMP = b"PGDMP"  # How the files of pg_dump start.
_GZIP = b"\x1f\x8b"
_NOT_TEXT = {
    b"PK\x03\x04": "is a workbook, a document or a zip file. Save or unpack it as CSV or plain text",
    b"\xd0\xcf\x11\xe0": "is an Office file. Save it as CSV or plain text",
    b"{\\rtf": "is rich text. Save it as plain text",
    b"%PDF-": "is a PDF. Save its text as plain text",
    DUMP: "is a dump of a whole database. Give it to `regulars import`, with a new --data-dir",
}


@dataclass(frozen=True)
class TextFile:
    """Can be read any number of times, zipped with gzip or not, and is never held whole."""

    name: str
    opener: Callable[[], BinaryIO]
    stated_encoding: str | None = None  # In case it is not Unicode.
    most_bytes: int | None = None  # Once unzipped.

    @classmethod
    def at(cls, path: Path, encoding: str | None = None) -> Self:
        path = path.expanduser()
        file = cls(str(path), lambda: path.open("rb"), encoding)
        with file._opened() as stream:
            # A pipe gives its bytes only once.
            return file if stream.seekable() else cls.of(stream.read(LONGEST_DOCUMENT + 1), file.name, encoding)

    @classmethod
    def of(cls, raw: bytes, name: str, encoding: str | None = None) -> Self:
        if len(raw) > LONGEST_DOCUMENT:
            raise _too_large(name, LONGEST_DOCUMENT)
        return cls(name, partial(io.BytesIO, raw), encoding)

    def fault(self, line: int, reason: str) -> Problem:
        return Problem("bad_file", f"Line {line} of {self.name}: {reason}")

    @cached_property
    def encoding(self) -> str:
        return detect_encoding(self.name, self._chunks, self.stated_encoding)

    @property
    def notices(self) -> list[str]:
        is_sure = self.stated_encoding or self.encoding.startswith("utf")
        return [] if is_sure else [f"{self.name} is not Unicode, and was read as {self.encoding}."]

    def head(self) -> bytes:
        """Enough to look for an ASCII word in, whatever the encoding, with no pass over the rest."""
        with self._unzipped() as stream:
            return stream.read(200).replace(b"\0", b"")

    def lines(self, longest: int = LONGEST_LINE) -> Iterator[str]:
        """Each ends in one line feed, but perhaps the last. Characters that PostgreSQL cannot store are gone."""
        encoding, number = self.encoding, 0
        with self._unzipped() as stream, io.TextIOWrapper(stream, encoding) as text:
            try:
                for number, line in enumerate(iter(partial(text.readline, longest + 1), ""), 1):
                    if len(line) > longest:
                        raise self.fault(number, f"it is longer than {longest // MIB} MiB.")
                    # Files joined by `copy` or `cat` have a mark at each seam.
                    yield clean_text(line).lstrip("\ufeff").removesuffix("\x1a")
            except UnicodeError:
                reason = f"cannot be read as {encoding} past line {number}. It is damaged, or has another encoding"
                raise Problem("bad_file", f"{self.name} {reason}.") from None

    def whole(self) -> str:
        text = io.StringIO()
        for line in self.lines(LONGEST_DOCUMENT):
            text.write(line)
            if text.tell() > LONGEST_DOCUMENT:
                raise _too_large(self.name, LONGEST_DOCUMENT)
        return text.getvalue()

    def _chunks(self) -> Iterator[bytes]:
        size = 0
        with self._unzipped() as stream:
            while chunk := stream.read(MIB):
                for start, complaint in _NOT_TEXT.items():
                    if not size and chunk.startswith(start):
                        raise Problem("bad_file", f"{self.name} {complaint}.")
                size += len(chunk)
                if self.most_bytes and size > self.most_bytes:
                    raise _too_large(self.name, self.most_bytes)
                yield chunk

    @contextmanager
    def _unzipped(self) -> Iterator[BinaryIO]:
        with self._opened() as stream:
            zipped = stream.read(len(_GZIP)) == _GZIP
            stream.seek(0)
            try:
                yield cast(BinaryIO, gzip.GzipFile(fileobj=stream, mode="rb")) if zipped else stream
            except (gzip.BadGzipFile, EOFError, zlib.error):
                raise Problem("bad_file", f"{self.name} is cut short or damaged. Get a whole copy of it.") from None

    @contextmanager
    def _opened(self) -> Iterator[BinaryIO]:
        try:
            stream = self.opener()
        except OSError as error:
            raise Problem("unreadable_file", f"Cannot read {self.name}: {error.strerror}.") from error
        with stream:
            yield stream


def read_text(path: Path) -> str:
    return replace(TextFile.at(path), most_bytes=LONGEST_DOCUMENT).whole()


def _too_large(name: str, most_bytes: int) -> Problem:
    return Problem("file_too_large", f"{name} is over {most_bytes // MIB} MiB. Split it.", 413)
