"""Backs up one game, then archives its old entries. Run it each night from cron or the Windows Task Scheduler.

    python nightly_archive.py --url https://npc.example.com --folder backups

It reads the admin key from REGULARS_ADMIN_KEY, needs only Python 3.11, and exits with 1 if a step fails.
"""

import argparse
import gzip
import json
import os
import shutil
import sys
from datetime import UTC, datetime
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen


def call(url: str, path: str, body: dict[str, Any] | None = None) -> Any:
    headers = {"Authorization": f"Bearer {os.environ['REGULARS_ADMIN_KEY']}", "Content-Type": "application/json"}
    data = None if body is None else json.dumps(body).encode()
    return urlopen(Request(url.rstrip("/") + path, data, headers), timeout=3600)


def back_up(url: str, folder: Path, keep: int) -> Path:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    game = json.load(call(url, "/v1/admin/game"))["id"]
    backup = folder / f"{game}.{datetime.now(UTC):%Y-%m-%d}.jsonl.gz"
    partial = backup.with_suffix(".part")
    with call(url, "/v1/admin/export") as export, partial.open("wb") as file:
        shutil.copyfileobj(export, file)
    with gzip.open(partial) as check:  # Reading to the end fails if the download was cut short.
        while check.read(2**20):
            pass
    partial.replace(backup)
    # An erased player stays in old backups, so they must not pile up.
    for old in sorted(folder.glob(f"{game}.????-??-??.jsonl.gz"))[:-keep]:
        old.unlink()
    return backup


def main() -> None:
    parser = argparse.ArgumentParser(description="Back up one game, then archive its old entries.")
    parser.add_argument("--url", default="http://127.0.0.1:8080", help="the service's address")
    parser.add_argument("--folder", type=Path, default=Path("backups"), help="where the backups go")
    parser.add_argument("--keep", type=int, default=14, help="how many backups to keep")
    parser.add_argument("--archive-after", type=float, default=30, metavar="DAYS")
    parser.add_argument("--prune-after", type=float, metavar="DAYS", help="also delete what is older than this")
    options = parser.parse_args()
    if options.keep < 1 or not os.environ.get("REGULARS_ADMIN_KEY"):
        parser.error("set REGULARS_ADMIN_KEY to the game's admin key, and keep at least one backup")

    try:
        # First, so that nothing is deleted that is in no backup.
        print(f"Backed up to {back_up(options.url, options.folder, options.keep)}.")
        archived = json.load(call(options.url, "/v1/admin/archive", {"older_than_days": options.archive_after}))
        print(f"Entries archived: {archived['archived']}.")
        if options.prune_after is not None:
            pruned = json.load(call(options.url, "/v1/admin/prune", {"older_than_days": options.prune_after}))
            print(f"Lines pruned: {pruned['pruned']}.")
    except HTTPError as error:
        sys.exit(f"The service answered {error.code}: {error.read(1000).decode(errors='replace')}")
    except (OSError, EOFError, HTTPException) as error:
        sys.exit(f"Stopped: {error}")


if __name__ == "__main__":
    main()
