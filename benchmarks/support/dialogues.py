"""Reads dialogues with questions, where each question names the lines that answer it.

Four forms: the scripts in `recall/training`, LoCoMo's `locomo10.zip` or `.json`, FriendsQA's `friendsqa_*.json`,
and a list of `{"lines": [{id, speaker, text, at, scene}], "questions": [{query, evidence, speaker?, kind?}]}`.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import count, takewhile
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from regulars.memory.audience import Hearing
from regulars.memory.journal import Line

BUDGET = 4000
LISTENER, NPC = "999999", "Goldie"
SECONDS_A_LINE = 5
UNANSWERABLE = 5  # The category of LoCoMo's adversarial questions.


@dataclass(frozen=True)
class Said:
    id: str
    speaker: str
    text: str
    at: float
    scene: int


@dataclass(frozen=True)
class Question:
    query: str
    evidence: list[str]
    speaker: str | None = None
    kind: str = ""


@dataclass(frozen=True)
class Dialogue:
    lines: list[Said]
    questions: list[Question]

    def as_lines(self) -> list[Line]:
        """As the journal would hold them, all heard by LISTENER. A speaker's id is their name."""
        heard = Hearing(frozenset([LISTENER]))
        return [
            Line(turn, said.id, "stage", turn, said.scene, said.at, said.speaker, said.speaker, said.text, heard)
            for turn, said in enumerate(self.lines, 1)
        ]


def share_found(ranked: Iterable[Said], evidence: Sequence[str], room: int = BUDGET) -> float:
    """Return the share of the evidence among the best lines that fit the room as "Name: text" rows."""
    found = 0
    for line in ranked:
        if (size := len(f"{line.speaker}: {line.text}\n")) <= room:
            room -= size
            found += line.id in evidence
    return found / len(evidence)


def load_part(argument: str) -> list[Dialogue]:
    """PATH, or PATH@5-9 for some of its dialogues."""
    if part := re.fullmatch(r"(.+)@(\d+)-(\d+)", argument):
        return load(Path(part[1]))[int(part[2]) : int(part[3]) + 1]
    return load(Path(argument))


def joined(dialogues: Sequence[Dialogue]) -> Dialogue:
    """Make one long history of several. Dates in the questions still hold, since the times are kept."""
    lines, questions = list[Said](), list[Question]()
    for number, dialogue in enumerate(dialogues):
        scenes = max((each.scene for each in lines), default=-1) + 1
        lines += [replace(each, id=f"{number}/{each.id}", scene=scenes + each.scene) for each in dialogue.lines]
        questions += [replace(each, evidence=[f"{number}/{id}" for id in each.evidence]) for each in dialogue.questions]
    began = {line.scene: line.at for line in reversed(lines)}
    return Dialogue(sorted(lines, key=lambda line: began[line.scene]), questions)


def load(path: Path) -> list[Dialogue]:
    if path.suffix == ".txt":
        return [_script(path.read_text("utf-8").splitlines())]
    if path.suffix == ".zip":
        with ZipFile(path) as archive:
            names = sorted(name for name in archive.namelist() if re.search(r"/\d+\.json$", name))
            return [_locomo(json.loads(archive.read(name))) for name in names]
    data = json.loads(path.read_text("utf-8"))
    if isinstance(data, dict):
        return [_friends([scene["paragraphs"][0] for scene in data["data"]])]
    return [_locomo(each) if "conversation" in each else _plain(each) for each in data]


def _script(rows: list[str]) -> Dialogue:
    lines, asked, tagged, scene, at = list[Said](), [], defaultdict[str, list[str]](list), 0, 0.0
    for row in rows:
        row, *tags = row.split(" #")
        head, _, text = row.partition(" " if row.startswith(("==", "?")) else ": ")
        if head == "==":
            scene, at = scene + 1, datetime.fromisoformat(f"{text}T12:00Z").timestamp()
        elif head.startswith("?"):
            asked.append((text, lines[-1].id, tags, head[1:] or None))
        else:
            lines.append(Said(str(len(lines)), head, text, at := at + SECONDS_A_LINE, scene))
            for tag in tags:
                tagged[tag].append(lines[-1].id)
    return Dialogue(
        lines,
        [Question(text, sorted({id}.union(*map(tagged.__getitem__, tags))), who) for text, id, tags, who in asked],
    )


def _plain(data: dict[str, Any]) -> Dialogue:
    return Dialogue([Said(**line) for line in data["lines"]], [Question(**each) for each in data["questions"]])


def _locomo(data: dict[str, Any]) -> Dialogue:
    talk, lines = data.get("conversation", data), []
    for scene in takewhile(lambda number: f"session_{number}" in talk, count(1)):
        began = datetime.strptime(talk[f"session_{scene}_date_time"], "%I:%M %p on %d %B, %Y").replace(tzinfo=UTC)
        for turn, line in enumerate(talk[f"session_{scene}"]):
            text = line["text"] + (f" [image: {line['blip_caption']}]" if "blip_caption" in line else "")
            lines.append(Said(line["dia_id"], line["speaker"], text, began.timestamp() + turn * SECONDS_A_LINE, scene))
    ids = {line.id for line in lines}
    questions = [
        Question(each["question"], sorted(ids.intersection(re.findall(r"D\d+:\d+", " ".join(each["evidence"])))))
        for each in data["qa"]
        if each["category"] != UNANSWERABLE
    ]
    return Dialogue(lines, [each for each in questions if each.evidence])


def _friends(scenes: list[dict[str, Any]]) -> Dialogue:
    """The scenes have no times, so each is given a day of its own."""
    lines, questions = [], []
    for number, scene in enumerate(scenes):
        for line in scene["utterances:"]:
            speaker = " and ".join(line["speakers"]).replace("#NOTE#", "Narrator") or "Narrator"
            at = 1_700_000_000 + number * 86_400 + line["uid"] * SECONDS_A_LINE
            lines.append(Said(f"{number}:{line['uid']}", speaker, _untokenized(line["utterance"]), at, number))
        for each in scene["qas"]:
            evidence = sorted({f"{number}:{answer['utterance_id']}" for answer in each["answers"]})
            questions.append(Question(_untokenized(each["question"]), evidence))
    return Dialogue([line for line in lines if line.text], questions)


def _untokenized(text: str) -> str:
    return re.sub(r" (?=[.,!?:;]|n't|'(?:s|m|re|ve|ll|d)\b)", "", text).strip()
