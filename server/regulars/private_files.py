"""Files that hold keys or chat: readable by their owner alone, and never left half written."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO


@contextmanager
def written_privately(path: Path) -> Iterator[IO[bytes]]:
    """The file takes the place of any earlier one only once it is complete."""
    handle, draft = tempfile.mkstemp(dir=path.parent, prefix=".draft-")
    try:
        with os.fdopen(handle, "wb") as target:
            yield target
            target.flush()
            os.fsync(handle)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)


def write_private(path: Path, text: str) -> None:
    with written_privately(path) as target:
        target.write(text.encode())
