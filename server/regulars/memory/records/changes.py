"""What an event or an admin asks to change, and why it can be refused."""

from dataclasses import dataclass, field
from decimal import Decimal
from typing import Literal, NamedTuple

from regulars.memory.audience import NOBODY, Hearing, combined

Number = int | float
Scalar = bool | int | float | str
QuestState = Literal["open", "done", "failed"]

LONGEST_KEY, LONGEST_TEXT = 64, 200


class QuestChange(NamedTuple):
    id: str
    state: QuestState
    title: str | None = None


@dataclass(frozen=True, slots=True)
class RecordChange:
    set: dict[str, Scalar] = field(default_factory=dict)
    add: dict[str, Number] = field(default_factory=dict)
    quest: QuestChange | None = None
    standing: Number = 0

    def __bool__(self) -> bool:
        return bool(self.set or self.add or self.quest or self.standing)

    def as_json(self) -> dict[str, object]:
        """Return the fields as a game posts them."""
        quest = self.quest and {name: value for name, value in self.quest._asdict().items() if value}
        fields = {"set": self.set, "add": self.add, "quest": quest, "standing": self.standing}
        return {name: value for name, value in fields.items() if value}


def total(*numbers: Number | Decimal) -> Number:
    """Add in decimal, so that 0.1 + 0.2 is 0.3 in any order. A whole result is an int."""
    exact = sum((Decimal(str(each)) for each in numbers), Decimal())
    return int(exact) if abs(exact) < 2**63 and exact == exact.to_integral_value() else float(exact)


def is_private(hearing: Hearing | None) -> bool:
    return hearing is not None and hearing.private_to is not None


def both(first: Hearing | None, second: Hearing | None) -> Hearing | None:
    """Return who may be told something that two changes made. None is an admin's change, which anyone may be told."""
    if first is None or second is None:
        return first or second
    if len({first.private_to, second.private_to} - {None}) > 1:
        return NOBODY
    return combined([first, second])
