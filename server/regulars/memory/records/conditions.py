"""What a player must have earned before some lore is told."""

from collections.abc import Mapping
from typing import Annotated, Any, Self, get_args

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, field_validator, model_validator

from regulars.memory.audience import EVERYONE_ELSE, NOBODY, Hearing
from regulars.memory.records.changes import QuestState, Scalar
from regulars.memory.records.record import MOST_VALUES, RecordView
from regulars.memory.records.standing import Tier

_TIERS = get_args(Tier)


class _Strict(BaseModel):
    # A misspelt condition would tell the secret to everyone.
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Range(_Strict):
    at_least: float | None = None
    at_most: float | None = None

    @model_validator(mode="after")
    def _has_a_bound(self) -> Self:
        if self.at_least is None and self.at_most is None:
            raise ValueError("should have at_least or at_most")
        return self

    def holds(self, value: Scalar) -> bool:
        if isinstance(value, str | bool):
            return False
        return (self.at_least is None or value >= self.at_least) and (self.at_most is None or value <= self.at_most)


class Condition(_Strict):
    """All of its parts must hold."""

    standing: Tier | None = Field(default=None, description="That tier or above.")
    quest: str | None = Field(default=None, min_length=1, coerce_numbers_to_str=True)
    state: QuestState | None = None
    values: dict[str, Range | bool | int | float | str] = {}

    @field_validator("values", "quest", mode="before")
    @classmethod
    def _can_be_stored(cls, given: Any) -> Any:
        parts = (*given, *given.values()) if isinstance(given, dict) else (given,)
        if any((isinstance(each, int | float) and not abs(each) < 2**63) or "\0" in str(each) for each in parts):
            raise ValueError("should have no \\u0000, and only numbers of up to 18 digits")
        return given

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if (self.quest is None) != (self.state is None):
            raise ValueError('should have both quest and state, such as state = "done"')
        if not (self.standing or self.quest or self.values):
            raise ValueError("should have standing, quest or values")
        return self

    def is_met_by(self, record: RecordView) -> bool:
        return (
            (self.standing is None or _TIERS.index(record.standing.tier) >= _TIERS.index(self.standing))
            and (
                self.quest is None or any(each.id == self.quest and each.state == self.state for each in record.quests)
            )
            and all(_matches(record.values.get(key), wanted) for key, wanted in self.values.items())
        )

    def hearing(self, records: Mapping[str, RecordView]) -> Hearing:
        """Return who may be told: those of these players who meet it, with everyone else left out.

        The audience rule then holds the lore back, and also each answer that was made with it.
        """
        earned = frozenset(player for player, record in records.items() if self.is_met_by(record))
        return Hearing(earned, left_out=frozenset([EVERYONE_ELSE])) if earned else NOBODY


def _fits_a_record(condition: Condition) -> Condition:
    if len(condition.values) > MOST_VALUES:
        raise ValueError(f"should have at most {MOST_VALUES} values, as a record does")
    return condition


NewCondition = Annotated[Condition, AfterValidator(_fits_a_record)]  # Every context reads it, for each of its passages.


def _matches(value: Scalar | None, wanted: Range | Scalar) -> bool:
    """Compare one value. One that was never set counts as 0, false or empty."""
    if isinstance(wanted, Range):
        return wanted.holds(0 if value is None else value)
    return not wanted if value is None else value == wanted and isinstance(value, bool) == isinstance(wanted, bool)
