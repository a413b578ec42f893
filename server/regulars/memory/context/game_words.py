"""The texts that a game writes outside lines: records, news, a status and looks. Any may quote what a player typed."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from regulars.memory.company.company import Company
from regulars.memory.company.deeds import SharedDeed
from regulars.memory.context.situation import Situation, Visitor
from regulars.memory.context.told import Told, ToldRecord
from regulars.memory.participants import Person
from regulars.memory.personal_data import MARK
from regulars.memory.records.news import News
from regulars.memory.records.record import QuestView, RecordView
from regulars.memory.records.standing import Reason, Standing

# The fields that hold such texts. Ids and names are not among them.
_FIELDS: dict[type, tuple[str, ...]] = {
    Company: ("pending",),
    SharedDeed: ("text",),
    Told: ("records", "news"),
    ToldRecord: ("values", "quests", "reasons"),
    RecordView: ("values", "quests", "standing"),
    QuestView: ("title",),
    Standing: ("reasons",),
    Reason: ("text",),
    News: ("text",),
    Situation: ("visitors", "status"),
    Visitor: ("person",),
    Person: ("appearance",),
}
# Values that only a context is made of. Scripts go by keys and compute with numbers, so theirs stay as they are.
_WORDED: dict[type, str] = {ToldRecord: "values", Situation: "status"}
_SHORTEST_PHONE = 1_000_000


def reworded(value: Any, change: Callable[[str], str]) -> Any:
    """Apply `change` to each such text in the value. What it leaves as it was is not copied."""
    if isinstance(value, str):
        return change(value)
    if isinstance(value, dict):
        return {key: reworded(each, change) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [reworded(each, change) for each in value]
    before = {name: getattr(value, name) for name in _FIELDS.get(type(value), ())}
    after = reworded(before, change)
    if name := _WORDED.get(type(value)):
        after[name] = dict(_reworded_field(key, each, change) for key, each in after[name].items())
    return value if after == before else replace(value, **after)


def _reworded_field(key: str, value: Any, change: Callable[[str], str]) -> tuple[str, Any]:
    """A key that is no identifier may be a player's words. A number needs its key, to tell a phone from gold."""
    if type(value) is int and value >= _SHORTEST_PHONE and str(value) not in change(f"{key}: {value}"):
        value = MARK
    return key if key.isidentifier() else change(key), value
