"""Records and news as a game or an admin posts them."""

from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator, WithJsonSchema, model_validator

from regulars.memory.records import news
from regulars.memory.records.changes import (
    LONGEST_KEY,
    LONGEST_TEXT,
    Number,
    QuestChange,
    QuestState,
    RecordChange,
    Scalar,
    total,
)
from regulars.memory.records.record import MOST_VALUES
from regulars.wire.fields import Form, Label, List, Object, OptionalLabel, ParticipantId, Text, label

LARGEST = 1e100  # No sum of such numbers can overflow.


def key(value: Any) -> str:
    if not 0 < len(str(value)) <= LONGEST_KEY:
        raise ValueError(f"should have 1 to {LONGEST_KEY} characters")
    return label(value)


def number(value: Any) -> Number:
    if type(value) not in (int, float):
        raise ValueError("should be a number")
    if not abs(value) <= LARGEST:
        raise ValueError(f"should be between -{LARGEST:g} and {LARGEST:g}")
    return total(value)


def scalar(value: Any) -> Scalar:
    if type(value) in (int, float):
        return number(value)
    if not isinstance(value, str | bool):
        raise ValueError("should be text, a number or a boolean")
    if isinstance(value, str) and len(value) > LONGEST_TEXT:
        raise ValueError(f"should have at most {LONGEST_TEXT} characters")
    return value


def _without_nulls(given: Any) -> Any:
    return {name: value for name, value in given.items() if value is not None} if isinstance(given, dict) else given


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("should not be empty")
    return text.strip()


Key = Annotated[str, PlainValidator(key), WithJsonSchema({"type": "string", "maxLength": LONGEST_KEY})]
Amount = Annotated[Number, PlainValidator(number), WithJsonSchema({"type": "number"})]
AnyScalar = Annotated[Scalar, PlainValidator(scalar), WithJsonSchema({"type": ["string", "number", "boolean"]})]
# Enough to replace every value at once.
Values = Annotated[dict[Key, AnyScalar], Field(max_length=2 * MOST_VALUES), BeforeValidator(_without_nulls)]
Amounts = Annotated[dict[Key, Amount], Field(max_length=2 * MOST_VALUES), BeforeValidator(_without_nulls)]
State = Annotated[QuestState, BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)]


class QuestForm(Form):
    id: Key
    state: State
    title: Annotated[str, Field(max_length=LONGEST_TEXT)] | None = None

    def as_change(self) -> QuestChange:
        return QuestChange(self.id, self.state, (self.title or "").strip() or None)


class RecordFields(Form):
    set: Object[Values] | None = Field(default=None, description='The newest `at` wins. "" removes the key.')
    add: Object[Amounts] | None = Field(default=None, description="Added to the value, or to 0.")
    quest: Annotated[QuestForm | None, BeforeValidator(lambda value: None if value in ([], {}) else value)] = None
    standing: Amount | None = Field(default=None, description="Added to how the NPC regards them.")

    def as_change(self) -> RecordChange:
        quest = self.quest.as_change() if self.quest else None
        return RecordChange(self.set or {}, self.add or {}, quest, self.standing or 0)


class NewsFields(Form):
    text: Annotated[Text, AfterValidator(_not_blank)]
    npc_id: OptionalLabel = Field(default=None, description="Absent: every NPC of the game.")
    circle: Label | None = Field(default=None, description="Only for the NPCs of this circle.")
    for_s: Annotated[float, Field(gt=0, le=news.LONGEST_S)] | None = Field(default=None, description="Absent: a week.")
    about: Annotated[List[ParticipantId], Field(max_length=news.MOST_ABOUT)] | None = Field(
        default=None, description="The players in it. Erasing one of them removes it."
    )

    @model_validator(mode="after")
    def _has_one_audience(self) -> Self:
        if self.npc_id and self.circle:
            raise ValueError("should have npc_id or circle, and not both")
        return self

    def as_news(self, at: float) -> news.News:
        about = tuple(dict.fromkeys(self.about or ()))
        until = at + (self.for_s or news.USUAL_S)
        return news.News(self.npc_id or news.EVERY_NPC, self.text, at, until, about, self.circle or "")
