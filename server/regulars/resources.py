"""Folders that lie beside the source in a checkout, and inside the package once it is installed."""

from pathlib import Path
from typing import Literal


def folder(name: Literal["migrations", "roblox_bridge"]) -> Path:
    package = Path(__file__).resolve().parent
    return package / name if (package / name).is_dir() else package.parents[1] / name
