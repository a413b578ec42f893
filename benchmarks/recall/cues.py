"""How often a remark brings to mind the line that it hints at, among the first five, when the two share few words.

`cues.jsonl` is model-written and model-labelled, and nothing is fitted on it. One player tells each thing on a day of
its own, among chatter.
"""

import json
import random
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import mean

from benchmarks.recall.players import read_rows
from benchmarks.support.bm25 import Bm25
from benchmarks.support.dialogues import Dialogue, Question, Said
from benchmarks.support.ranked import Searchable

FIRST, CHATTER_A_DAY, PLAYER = 5, 6, "Mira"


def cued_chat(pairs: Iterable[Sequence[str]], chatter: Sequence[str]) -> Dialogue:
    """Each pair is a line, and the remark that hints at it."""
    lines, questions, dice = list[Said](), [], random.Random(1)
    for day, (told, cue) in enumerate(pairs):
        said = dice.sample(chatter, CHATTER_A_DAY)
        said.insert(place := dice.randrange(len(said) + 1), told)
        questions.append(Question(cue, [str(len(lines) + place)], PLAYER))
        for text in said:
            lines.append(Said(str(len(lines)), PLAYER, text, 1_750_000_000 + day * 86_400 + len(lines), day))
    return Dialogue(lines, questions)


def main() -> None:
    cases = map(json.loads, Path(__file__).with_suffix(".jsonl").read_text("utf-8").splitlines())
    chatter = [row[0] for row in read_rows() if len(row) == 1]
    dialogue = cued_chat(((case["told"], case["cue"]) for case in cases), chatter)
    searchable, bm25 = Searchable(dialogue), Bm25(dialogue.lines)
    by_words = mean(
        any(line.id in each.evidence for line in bm25.rank(each.query)[:FIRST]) for each in dialogue.questions
    )
    ours = mean(searchable.finds(each, FIRST) for each in dialogue.questions)
    print(f"{len(dialogue.questions)} remarks, {len(dialogue.lines)} lines: BM25 {by_words:.2f}, Regulars {ours:.2f}")


if __name__ == "__main__":
    main()
