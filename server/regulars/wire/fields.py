"""Field types that take every spelling of the same value."""

import re
from contextlib import suppress
from datetime import datetime
from functools import partial
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PlainValidator, WithJsonSchema

from regulars.memory.audience import EVERYONE_ELSE
from regulars.memory.participants import NPC_PREFIX

LONGEST_ID = 128
LONGEST_TEXT = 8000
MOST_ITEMS = 1000
MOST_KEYS = MOST_PAIRS = 10_000
STUDIO = "studio"
FIRST_MILLISECOND_TIME = 1e11  # As seconds this is in the year 5138; as milliseconds, in 1973.

_WHOLE_NUMBER = re.compile(r"\s*(-?[0-9]{1,20})(?:\.0+)?\s*")
_CONTROL = re.compile("[\x00-\x1f\x7f]")


def label(value: Any) -> str:
    """Read the id of an event, an NPC or a server."""
    if type(value) is not str:
        if type(value) not in (int, float):
            raise ValueError("should be text or a number")
        value = str(int(value) if value % 1 == 0 else value)
    if not 0 < len(value) <= LONGEST_ID:
        raise ValueError(f"should have 1 to {LONGEST_ID} characters")
    if not value.isprintable() and _CONTROL.search(value):
        raise ValueError("should have no control characters, such as a line break")
    if value in (".", ".."):
        raise ValueError("should not be . or .., which cannot stand in a URL")
    return str(value)


def participant_id(value: Any) -> str:
    if type(value) is str:
        if value.startswith(NPC_PREFIX):
            return NPC_PREFIX + label(value.removeprefix(NPC_PREFIX))
        if found := _WHOLE_NUMBER.fullmatch(value):
            value = int(found[1])
    elif type(value) is float and value.is_integer():
        value = int(value)
    if type(value) is not int or not -(2**63) <= value < 2**64:
        raise ValueError("should be a UserId (a whole number of up to 64 bits) or npc:<npc_id>")
    return str(value)


def moment(value: Any) -> float:
    """Read a time, as seconds since 1970."""
    if type(value) is str:
        value = _read_time(value.strip())
    if type(value) not in (int, float) or not 0 <= value < FIRST_MILLISECOND_TIME * 1000:
        raise ValueError("should be seconds or milliseconds since 1970, or ISO 8601 with a zone")
    return float(value / 1000 if value >= FIRST_MILLISECOND_TIME else value)


def utc_offset(value: Any) -> int:
    """Return seconds east of UTC, for a value that `moment` has accepted. Only ISO 8601 has a zone."""
    if type(value) is str:
        with suppress(ValueError):
            if offset := datetime.fromisoformat(value.strip().upper()).utcoffset():
                return round(offset.total_seconds())
    return 0


def _read_time(text: str) -> float | None:
    with suppress(ValueError):
        return float(text)
    with suppress(ValueError, OverflowError):
        if (time := datetime.fromisoformat(text.upper())).tzinfo:
            return time.timestamp()
    return None


def _as_list(value: Any, *, most: int = MOST_ITEMS) -> Any:
    if isinstance(value, list) and len(value) > most:
        raise ValueError(f"should have at most {most} items")
    return [] if value == {} else value


def _as_object(value: Any) -> Any:
    if isinstance(value, dict) and len(value) > MOST_KEYS:
        raise ValueError(f"should have at most {MOST_KEYS} fields")
    return {} if value == [] else value


def _any_of(*types: str, **more: Any) -> WithJsonSchema:
    return WithJsonSchema({"type": list(types), **more}, mode="validation")


_Item = TypeVar("_Item")
_AN_ID = _any_of("string", "integer", maxLength=LONGEST_ID)

Label = Annotated[str, PlainValidator(label), _AN_ID]
OptionalLabel = Annotated[
    str | None, PlainValidator(lambda value: None if value in ("", None) else label(value)), _AN_ID
]
ServerId = Annotated[str, PlainValidator(lambda value: STUDIO if value == "" else label(value)), _AN_ID]
ParticipantId = Annotated[str, PlainValidator(participant_id), _AN_ID]
Moment = Annotated[float, PlainValidator(moment), _any_of("number", "string")]
Name = Annotated[str, Field(max_length=LONGEST_ID)]
Text = Annotated[str, Field(max_length=LONGEST_TEXT)]
# Luau has one kind of table, so an empty one may arrive as either. A huge one is refused before its items are read.
Object = Annotated[_Item, BeforeValidator(_as_object)]
List = Annotated[list[_Item], Field(fail_fast=True), BeforeValidator(_as_list)]
LongList = Annotated[list[_Item], Field(fail_fast=True), BeforeValidator(lambda value: [] if value == {} else value)]
_LeftOutId = Annotated[str, PlainValidator(lambda id: id if id == EVERYONE_ELSE else participant_id(id)), _AN_ID]
LeftOut = Annotated[List[_LeftOutId], Field(max_length=MOST_ITEMS)]
Apart = Annotated[
    LongList[Annotated[List[_LeftOutId], Field(min_length=2, max_length=2)]],
    BeforeValidator(partial(_as_list, most=MOST_PAIRS)),
    Field(
        description="Pairs of players who may not chat. Neither is told a line that only the other was there for. "
        "`*` is every player who is not in the group.",
    ),
]
Talk = Annotated[
    Literal["lasting", "session"],
    Field(
        description="With `session`, chat and its notes are used only if they are of this play session on this server."
    ),
]


class Form(BaseModel):
    """A request. A number is taken where text is wanted. `http/reading.py` decides about unknown fields."""

    model_config = ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False)
