"""What one NPC holds on one participant on the game's word.

Changes arrive late and from several servers, so each part keeps the time of the change that made it. The newest `at`
wins; of equal times, the last to arrive.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeVar

from regulars.errors import Problem
from regulars.memory.audience import NOBODY, Hearing
from regulars.memory.records.changes import (
    Number,
    QuestChange,
    QuestState,
    RecordChange,
    Scalar,
    both,
    is_private,
    total,
)
from regulars.memory.records.standing import Clock, Deed, Standing, standing_of, with_deeds

MOST_VALUES = MOST_QUESTS = 100
MOST_REMOVED = 200  # Removed values and quests whose time is kept, so that a late event cannot bring them back.
REASONS_SHOWN = 5
NEVER = -1.0


class Value(NamedTuple):
    """The newest `set` of a key, and the sum of what was added since."""

    base: Scalar | None = None
    set_at: float = NEVER
    set_hearing: Hearing | None = None
    added: Number = 0
    added_at: float = NEVER
    add_hearing: Hearing | None = None

    @property
    def has_additions(self) -> bool:
        return self.added_at != NEVER

    @property
    def current(self) -> Scalar | None:
        if isinstance(self.base, str | bool) or not self.has_additions:
            return self.base
        return total(self.base or 0, self.added)

    @property
    def at(self) -> float:
        return max(self.set_at, self.added_at)

    @property
    def hearing(self) -> Hearing | None:
        return both(self.set_hearing, self.add_hearing)


class Addition(NamedTuple):
    """One `add`. They are kept apart, because a late `set` must leave those that are newer than it."""

    key: str
    at: float
    amount: Number


class Quest(NamedTuple):
    state: QuestState | None = None  # None once it has been removed.
    at: float = NEVER
    state_hearing: Hearing | None = None
    title: str | None = None
    title_at: float = NEVER
    title_hearing: Hearing | None = None

    @property
    def hearing(self) -> Hearing | None:
        return both(self.state_hearing, self.title_hearing)


_Part = TypeVar("_Part", Value, Quest)


@dataclass(frozen=True, slots=True)
class QuestView:
    id: str
    title: str  # The id, if the game gave no title.
    state: QuestState


_NO_STANDING = Standing(0, "neutral", [])


@dataclass(frozen=True, slots=True)
class RecordView:
    """A record as the game's scripts see it."""

    values: dict[str, Scalar] = field(default_factory=dict)
    quests: list[QuestView] = field(default_factory=list)  # The open ones first, then the newest.
    standing: Standing = _NO_STANDING


@dataclass(slots=True)
class Record:
    values: dict[str, Value] = field(default_factory=dict)
    quests: dict[str, Quest] = field(default_factory=dict)
    deeds: list[Deed] = field(default_factory=list)
    # Those to be stored. Before a key is set, its stored additions must be moved here.
    additions: list[Addition] = field(default_factory=list)
    # The values and quests that a private action changed, as they would be without it. Others are told these.
    public: "Record | None" = None

    def __bool__(self) -> bool:
        return bool(self.values or self.quests or self.deeds)

    def changed(
        self, change: RecordChange, at: float, reason: str, hearing: Hearing | None, half_life_days: float = 0
    ) -> "Record":
        """Return the record after a change. Raises a Problem if any part of the change must be refused."""
        after = Record(dict(self.values), dict(self.quests), self.deeds, list(self.additions))
        for key, value in change.set.items():
            after._set(key, None if value == "" else value, at, hearing)
        for key, amount in change.add.items():
            after._add(key, amount, at, hearing)
        if len(after.values) > MOST_VALUES and len(after.current_values()) > max(
            MOST_VALUES, len(self.current_values())
        ):
            message = f'A participant can have {MOST_VALUES} values with one NPC. Remove one by setting it to "".'
            raise Problem("record_limit", message)
        if change.quest:
            after._move_quest(change.quest, at, hearing)
        if change.standing:
            after.deeds = with_deeds(self.deeds, [Deed(reason, change.standing, at, hearing)], half_life_days)
        after._drop_oldest_removals()
        return after.with_public(self._public_after(change, at, hearing))

    def with_public(self, public: "Record") -> "Record":
        """Return the record with those parts of `public` that stand in for a private one."""
        kept = Record(_behind(self.values, public.values), _behind(self.quests, public.quests))
        return replace(self, public=kept or None)

    def only(self, allowed: Callable[[Hearing | None], bool]) -> "Record":
        """Return the parts that may be told. Where a private part may not, the public one stands."""
        public = self.public or Record()
        return Record(
            {key: each for key, each in (*public.values.items(), *self.values.items()) if allowed(each.hearing)},
            {id: each for id, each in (*public.quests.items(), *self.quests.items()) if allowed(each.hearing)},
            [each for each in self.deeds if allowed(each.hearing)],
        )

    def aloud(self) -> "Record":
        """Return the record as it would be without private actions."""
        return self.only(lambda hearing: not is_private(hearing))

    def current_values(self) -> dict[str, Scalar]:
        return {key: current for key in sorted(self.values) if (current := self.values[key].current) is not None}

    def current_quests(self) -> list[QuestView]:
        ordered = sorted(self.quests.items(), key=lambda each: (each[1].state != "open", -each[1].at, each[0]))
        return [QuestView(id, quest.title or id, quest.state) for id, quest in ordered if quest.state]

    def current_keys(self) -> list[str]:
        """Return the keys of its values, and the ids of its quests."""
        return [*self.current_values(), *(each.id for each in self.current_quests())]

    def view(self, clock: Clock, most_reasons: int | None = REASONS_SHOWN) -> RecordView:
        return RecordView(self.current_values(), self.current_quests(), standing_of(self.deeds, clock, most_reasons))

    def hearings(self) -> Iterator[Hearing]:
        for value in self.values.values():
            yield from filter(None, (value.set_hearing, value.add_hearing))
        for quest in self.quests.values():
            yield from filter(None, (quest.state_hearing, quest.title_hearing))
        yield from filter(None, (deed.hearing for deed in self.deeds))
        yield from self.public.hearings() if self.public else ()

    def with_hearings(self, change: Callable[[Hearing], Hearing]) -> "Record":
        def new(hearing: Hearing | None) -> Hearing | None:
            return hearing and change(hearing)

        values = {
            key: each._replace(set_hearing=new(each.set_hearing), add_hearing=new(each.add_hearing))
            for key, each in self.values.items()
        }
        quests = {
            id: each._replace(state_hearing=new(each.state_hearing), title_hearing=new(each.title_hearing))
            for id, each in self.quests.items()
        }
        deeds = [each._replace(hearing=new(each.hearing)) for each in self.deeds]
        public = self.public and self.public.with_hearings(change)
        return replace(self, values=values, quests=quests, deeds=deeds, public=public)

    def without_witness(self, erased: str) -> "Record":
        return self.with_hearings(lambda each: NOBODY if each.private_to == erased else each.without(erased))

    def _public_after(self, change: RecordChange, at: float, hearing: Hearing | None) -> "Record":
        public = self.aloud() if self.public or is_private(hearing) else Record()
        if is_private(hearing):
            public.values |= {key: Value() for key in (*change.set, *change.add) if key not in self.values}
            if change.quest and change.quest.id not in self.quests:
                public.quests[change.quest.id] = Quest()
            return public
        for key in change.set.keys() & public.values.keys():
            if public.values[key].added_at > at:  # Stored additions do not say which were private, so the sum is lost.
                del public.values[key]
            else:
                public._set(key, None if change.set[key] == "" else change.set[key], at, hearing)
        for key in change.add.keys() & public.values.keys():
            with suppress(Problem):  # In public it is still text.
                public._add(key, change.add[key], at, hearing)
        if change.quest and change.quest.id in public.quests:
            with suppress(Problem):
                public._move_quest(change.quest, at, hearing)
        return public

    def _set(self, key: str, base: Scalar | None, at: float, hearing: Hearing | None) -> None:
        old = self.values.get(key, Value())
        if at < old.set_at:
            return
        self.additions = [each for each in self.additions if each.key != key or each.at > at]
        value = Value(base, at, hearing if base is not None or is_private(hearing) else None)
        if old.added_at > at:
            later = total(*(each.amount for each in self.additions if each.key == key))
            value = value._replace(added=later, added_at=old.added_at, add_hearing=old.add_hearing)
        self.values[key] = value

    def _add(self, key: str, amount: Number, at: float, hearing: Hearing | None) -> None:
        old = self.values.get(key, Value())
        if at < old.set_at:
            return
        if isinstance(old.base, str | bool):
            raise Problem("bad_record", f"add.{key} cannot be added to, as its value is not a number. Use set.")
        self.additions.append(Addition(key, at, amount))
        self.values[key] = old._replace(
            added=total(old.added, amount), added_at=max(at, old.added_at), add_hearing=both(old.add_hearing, hearing)
        )

    def _move_quest(self, change: QuestChange, at: float, hearing: Hearing | None) -> None:
        quest = old = self.quests.get(change.id, Quest())
        if at >= quest.at:
            quest = quest._replace(state=change.state, at=at, state_hearing=hearing)
        if change.title and quest.state and at >= quest.title_at:
            quest = quest._replace(title=change.title, title_at=at, title_hearing=hearing)
        if quest.state and not old.state:
            self._make_room_for_a_quest()
        self.quests[change.id] = quest

    def _make_room_for_a_quest(self) -> None:
        if sum(quest.state is not None for quest in self.quests.values()) < MOST_QUESTS:
            return
        finished = [(quest.at, id) for id, quest in self.quests.items() if quest.state in ("done", "failed")]
        if not finished:
            message = f"A participant can have {MOST_QUESTS} open quests with one NPC. Mark one done or failed."
            raise Problem("record_limit", message)
        at, id = min(finished)
        self.quests[id] = Quest(None, at)

    def _drop_oldest_removals(self) -> None:
        if len(self.values) > MOST_REMOVED:
            removed = sorted((each.at, key) for key, each in self.values.items() if each.current is None)
            for _, key in removed[:-MOST_REMOVED]:
                del self.values[key]
        if len(self.quests) > MOST_REMOVED:
            removed = sorted((each.at, id) for id, each in self.quests.items() if each.state is None)
            for _, id in removed[:-MOST_REMOVED]:
                del self.quests[id]


def _behind(parts: Mapping[str, _Part], public: Mapping[str, _Part]) -> dict[str, _Part]:
    return {key: each for key, each in public.items() if key in parts and is_private(parts[key].hearing)}
