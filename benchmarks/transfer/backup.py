"""The time and memory of import, export and restore, for a small game and for one ten times its size.

python -m benchmarks.transfer.backup
"""

import csv
import random
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from benchmarks.support.harness import regulars_on, temporary_database

SMALL, LARGE = 20_000, 200_000
PLAYERS, AT_ONCE, SECONDS_APART = 2000, 8, 20
MB = 1e6


class Cost(NamedTuple):
    seconds: float
    most_memory: int


def write_log(path: Path, lines: int) -> None:
    dice = random.Random(1)
    words = ["".join(dice.choices("etaoinshrdlu", k=dice.randint(2, 8))) for _ in range(3000)]
    with path.open("w", encoding="utf-8", newline="") as file:
        log = csv.writer(file)
        log.writerow(["time", "user_id", "name", "text"])
        for line in range(lines):
            player = (line // 25 + dice.randrange(AT_ONCE)) % PLAYERS + 1
            text = " ".join(dice.choices(words, k=dice.randint(3, 14)))
            log.writerow([1_700_000_000 + line * SECONDS_APART, player, f"Player{player}", text])


def cost_of(database_url: str, *arguments: str) -> Cost:
    """Of the whole command, its start included."""
    began, most = time.perf_counter(), 0
    with regulars_on(database_url, *arguments) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                most = max(most, psutil.Process(process.pid).memory_info().rss)
            time.sleep(0.02)
    if process.returncode:
        raise RuntimeError(f"regulars {arguments[0]} failed.")
    return Cost(time.perf_counter() - began, most)


def measure(lines: int) -> dict[str, Cost]:
    with tempfile.TemporaryDirectory() as folder, temporary_database() as source, temporary_database() as target:
        log, export = Path(folder, "chat.csv"), Path(folder, "game.jsonl.gz")
        write_log(log, lines)
        costs = {
            "import": cost_of(source, "import", str(log), "--npc", "goldie"),
            "export": cost_of(source, "export", str(export)),
            "restore": cost_of(target, "import", str(export)),
        }
        log_mb, export_mb = (path.stat().st_size / MB for path in (log, export))
        print(f"{lines:,} lines: a log of {log_mb:.1f} MB, an export of {export_mb:.1f} MB")
    return costs


def main() -> None:
    small, large = measure(SMALL), measure(LARGE)
    for name, one in small.items():
        other = large[name]
        print(
            f"{name}: {one.seconds:.1f} s and {other.seconds:.1f} s ({other.seconds / one.seconds:.1f} times); "
            f"{one.most_memory / MB:.0f} MB and {other.most_memory / MB:.0f} MB "
            f"({other.most_memory / one.most_memory:.2f} times)"
        )


if __name__ == "__main__":
    main()
