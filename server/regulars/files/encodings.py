"""Tells a file's encoding from its bytes, or says that it cannot."""

import codecs
import locale
import re
import sys
from collections.abc import Callable, Iterable, Iterator

from regulars.errors import Problem

WESTERN = "cp1252"

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",  # Before UTF-16, whose mark it starts with.
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_UTF8_LETTER = re.compile(rb"[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}")
# Western text has an accent here and there. Cyrillic, Greek and Asian code pages give whole words of high bytes,
# and the Central European one puts letters where the Western has fractions and signs.
_NOT_WESTERN = re.compile(rb"[\xc0-\xff]{4}|[\x81\x8d\x8f\x90\x9d]|[a-zA-Z][\xa3\xa5\xaf\xb3\xb9\xbe\xbf\x9f][a-zA-Z]")


def _known_encoding(name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise Problem("bad_encoding", f"{name[:40]!r} is not an encoding. Try utf-8, cp1252 or cp1251.") from None
    return codecs.lookup(name).name


def detect_encoding(name: str, chunks: Callable[[], Iterator[bytes]], stated: str | None) -> str:
    """Goes through the whole file, so that one which is cut or too large is refused before any of it is used."""
    stated = stated and _known_encoding(stated)
    rest = chunks()
    head = next(rest, b"")
    if wide := _wide_encoding(head):
        for _ in rest:
            pass
        return wide
    line = _first_line_not_in("utf-8", chunks())
    if line is None:
        return "utf-8"
    if stated:
        return stated
    if any(map(_UTF8_LETTER.search, chunks())):
        reason = "is not UTF-8, though other lines seem to be"
    elif legacy := _legacy_encoding(chunks):
        return legacy
    else:
        reason = "is in an old code page, and the file does not say which"
    raise Problem("bad_file", f'Line {line} of {name} {reason}. Save the file as UTF-8 (in Excel, "CSV UTF-8").')


def _wide_encoding(head: bytes) -> str | None:
    for mark, encoding in _MARKS.items():
        if head.startswith(mark):
            return encoding
    even, odd = head[0:400:2], head[1:400:2]
    if odd.count(0) > len(odd) / 2 > even.count(0):
        return "utf-16-le"
    return "utf-16-be" if even.count(0) > len(even) / 2 > odd.count(0) else None


def _legacy_encoding(chunks: Callable[[], Iterator[bytes]]) -> str | None:
    """On Windows, Excel and PowerShell write the machine's own code page."""
    own = locale.getencoding() if sys.platform == "win32" else WESTERN
    if own not in (WESTERN, "cp65001") and _first_line_not_in(own, chunks()) is None:
        return own
    return None if any(map(_NOT_WESTERN.search, chunks())) else WESTERN


def _first_line_not_in(encoding: str, chunks: Iterable[bytes]) -> int | None:
    decoder, line = codecs.getincrementaldecoder(encoding)(), 1
    try:
        for chunk in chunks:
            line += decoder.decode(chunk).count("\n")
        decoder.decode(b"", final=True)
    except UnicodeDecodeError as error:
        return line + error.object.count(b"\n", 0, error.start)
    return None
