"""Text files, as editors on any system save them."""

import codecs
from pathlib import Path

from regulars.errors import Problem


def read_text(path: Path) -> str:
    try:
        raw = path.read_bytes()
        text = raw.decode("utf-16" if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig")
    except OSError as error:
        raise Problem("unreadable_file", f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeError as error:
        raise Problem("unreadable_file", f"{path} is not Unicode text. Save it as UTF-8.") from error
    return text.replace("\r\n", "\n").replace("\r", "\n")
