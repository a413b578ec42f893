"""Makes one record of two, for when two NPCs become one."""

from collections.abc import Iterator

from regulars.memory.records.changes import both, total
from regulars.memory.records.record import NEVER, Addition, Quest, Record, Value
from regulars.memory.records.standing import with_deeds


def merged(kept: Record, other: Record, half_life_days: float) -> Record:
    """Merge two records as if every change had gone to one, though it may then be over its limits.

    Both need their additions.
    """
    record = Record(deeds=with_deeds(kept.deeds, other.deeds, half_life_days))
    for key in kept.values.keys() | other.values.keys():
        parts = [(each.values[key], _additions(each, key)) for each in (kept, other) if key in each.values]
        newest = max((value for value, _ in parts), key=lambda value: value.set_at)
        value = Value(newest.base, newest.set_at, newest.set_hearing)
        for part, additions in parts:
            if counting := [each for each in additions if each.at >= value.set_at]:
                record.additions += counting
                value = value._replace(
                    added=total(value.added, *(each.amount for each in counting)),
                    added_at=max(value.added_at, part.added_at),
                    add_hearing=both(value.add_hearing, part.add_hearing),
                )
        record.values[key] = value
    for id in kept.quests.keys() | other.quests.keys():
        quests = [each.quests[id] for each in (kept, other) if id in each.quests]
        latest, titled = max(quests, key=lambda each: each.at), max(quests, key=lambda each: each.title_at)
        record.quests[id] = Quest(
            latest.state, latest.at, latest.state_hearing, titled.title, titled.title_at, titled.title_hearing
        )
    if kept.public or other.public:
        return record.with_public(merged(kept.aloud(), other.aloud(), half_life_days))
    return record


def overwritten(part: Record, whole: Record) -> Iterator[str]:
    """Describe each value and finished quest of `part` that the merged record `whole` has lost."""
    for key, value in sorted(part.values.items()):
        now = whole.values[key]
        lost_base = value.base is not None and (value.base, value.set_at) != (now.base, now.set_at)
        lost_additions = any(each.at < now.set_at for each in _additions(part, key))
        if value.current not in (None, now.current) and (lost_base or lost_additions):
            yield f"{key} = {value.current} becomes {'unset' if now.current is None else now.current}"
    for id, quest in sorted(part.quests.items()):
        if quest.state in ("done", "failed") and quest.state != (state := whole.quests[id].state):
            yield f"the quest {id}, {quest.state}, becomes {state or 'unset'}"


def _additions(record: Record, key: str) -> list[Addition]:
    """Return the additions to this key, plus one that sums those already pruned."""
    value, known = record.values[key], [each for each in record.additions if each.key == key]
    pruned = total(value.added, *(-each.amount for each in known))
    at = min((each.at for each in known), default=value.added_at)
    return [*known, Addition(key, at, pruned)] if pruned and at != NEVER else known
