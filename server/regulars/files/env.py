"""A `.env` file, also as people on Windows write one."""

import io
import re
from pathlib import Path

from dotenv.parser import parse_stream

from regulars.errors import Problem
from regulars.files.text import document_at

_SHELL_PREFIX = re.compile(r"^[ \t]*(?:set[ \t]+(?=\w)|\$env:)", re.I | re.M)
_QUOTED = re.compile(r"""^[\w \t]+=[ \t]*(?:"[^"\n]*"|'[^'\n]*')(?=[ \t]*(?:#|$))""", re.M)


def read_env_file(path: Path) -> dict[str, str]:
    if not path.is_file():  # Some people name their virtual environment `.env`.
        return {}
    text = _SHELL_PREFIX.sub("", document_at(path).whole())
    # A backslash stays one, also in quotes: "C:\new" is a folder, and no setting holds a line break.
    text = _QUOTED.sub(lambda found: found[0].replace("\\", "\\\\"), text)
    found = {}
    for binding in parse_stream(io.StringIO(text)):
        if binding.error or (binding.key and binding.value is None):
            written = binding.original.string
            line = binding.original.line + written[: -len(written.lstrip())].count("\n")
            raise Problem("bad_setting", f"Line {line} of {path} should look like NAME=value.")
        if binding.key and binding.value is not None:
            found[binding.key] = binding.value
    return found
