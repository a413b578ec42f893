"""Named statements. Each module's SQL is in the .sql file of the same name, under `-- name:` lines."""

import re
from pathlib import Path


def statements(module_file: str) -> dict[str, str]:
    parts = re.split(r"^-- name: (\w+)$", Path(module_file).with_suffix(".sql").read_text("utf-8"), flags=re.M)
    return {name: body.strip().removesuffix(";") for name, body in zip(parts[1::2], parts[2::2], strict=True)}
