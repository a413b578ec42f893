"""How much personal data the guard masks, how much harmless talk it leaves alone, and its time for a line.

python -m benchmarks.personal_data.guard [FILE]

A row of the file is {kind, talk, hides, shows}, where a talk is a list of [speaker, text] and "npc" is the NPC. A row
is right if the masked talk holds none of `hides` and all of `shows`. Without a file it reads held_out.jsonl, which is
model-written and model-labelled without sight of the code. Do not tune on it: that is why no miss is printed.
"""

import argparse
import json
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import mean, median
from typing import Any

from regulars.memory.personal_data import Screener, without

HELD_OUT = Path(__file__).with_name("held_out.jsonl")


def masked(talk: Sequence[tuple[str, str]]) -> str:
    screener = Screener()
    speakers = {"npc": "npc:goldie"} | {who: str(2001 + n) for n, (who, _) in enumerate(talk) if who != "npc"}
    lines = (without(text, screener.read(turn, speakers[who], text)) for turn, (who, text) in enumerate(talk))
    return "\n".join(lines).lower()


def microseconds_a_line(talk: Sequence[tuple[str, str]]) -> float:
    start = time.perf_counter()
    masked(talk)
    return (time.perf_counter() - start) * 1e6 / len(talk)


def shares(rows: Iterable[dict[str, Any]]) -> dict[str, tuple[float, int]]:
    """Return the share of rows that come out right, and their number, in all and for each kind of disclosure."""
    results = defaultdict[str, list[bool]](list)
    for row in rows:
        text = masked(row["talk"])
        is_right = all((part.lower() in text) == (part in row["shows"]) for part in (*row["hides"], *row["shows"]))
        for name in ("masked", f"masked: {row['kind']}") if row["hides"] else ("readable",):
            results[name].append(is_right)
    return {name: (mean(each), len(each)) for name, each in sorted(results.items())}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", nargs="?", type=Path, default=HELD_OUT)
    rows = [json.loads(line) for line in parser.parse_args().file.read_text("utf-8").splitlines() if line]
    for name, (share, count) in shares(rows).items():
        print(f"{name:30} {share:.2f} of {count}")
    print(f"{median(microseconds_a_line(row['talk']) for row in rows if not row['hides']):.0f} µs for a harmless line")


if __name__ == "__main__":
    main()
