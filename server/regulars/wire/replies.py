"""The actions that a game offers with a reply, and the ticket of a reply that the game itself speaks."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from functools import lru_cache
from typing import Annotated, Any

import orjson
from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match
from pydantic import AfterValidator, Field, PlainValidator, WithJsonSchema
from pydantic_core import SchemaError

from regulars.memory.audience import Hearing
from regulars.memory.voice.actions import Action, linear_pattern
from regulars.memory.voice.conversations import PendingAnswer
from regulars.wire.fields import Form, Label, LeftOut, List, LongList, Moment, Object, ParticipantId

MOST_ACTIONS = 32
MOST_SCHEMA_BYTES = 4096

_SCHEMA_OF_SCHEMAS = Draft202012Validator(
    Draft202012Validator.META_SCHEMA, format_checker=Draft202012Validator.FORMAT_CHECKER
)
_LISTS = ("required", "enum", "anyOf", "oneOf", "allOf", "prefixItems", "examples")
_SCHEMAS_BY_NAME = ("properties", "dependentSchemas", "$defs")
_VALUES = ("const", "default", "enum", "examples")


def _from_luau(schema: Any) -> Any:
    """Repair a schema from Luau, which writes every empty table as [].

    The keyword tells whether an object was meant.
    """
    if isinstance(schema, list):
        return [_from_luau(each) for each in schema] if schema else {}
    if not isinstance(schema, dict):
        return schema
    read: dict[str, Any] = {}
    for keyword, value in schema.items():
        if keyword in ("$ref", "$dynamicRef", "$schema", "$id"):
            if keyword.lower().endswith("ref"):  # A validator would fetch it, and providers differ on it.
                raise ValueError(f"should have no {keyword}: write the schema out in its place")
        elif keyword == "patternProperties":  # The validator would match them by backtracking.
            raise ValueError("should have no patternProperties: list the properties, or use propertyNames")
        elif keyword == "pattern" and isinstance(value, str):
            read[keyword] = _linear(value)
        elif keyword in _LISTS and value in ([], {}):
            read[keyword] = []
        elif keyword in _SCHEMAS_BY_NAME and isinstance(value, dict):
            read[keyword] = {name: _from_luau(each) for name, each in value.items()}
        else:
            read[keyword] = value if keyword in _VALUES else _from_luau(value)
    return read


def _linear(pattern: str) -> str:
    try:
        linear_pattern(pattern)
    except (SchemaError, ValueError):
        raise ValueError(
            "should have a valid pattern, with no look-around, back-reference, \\p or huge repetition"
        ) from None
    return pattern


@lru_cache(maxsize=1024)  # A game sends the same few with every reply, and each takes a millisecond to check.
def _checked(written: bytes) -> dict[str, Any]:
    schema: dict[str, Any] = _from_luau(orjson.loads(written))
    if error := best_match(_SCHEMA_OF_SCHEMAS.iter_errors(schema)):
        raise ValueError(f"should be JSON Schema, but {'.'.join(map(str, error.absolute_path))} is not valid")
    if schema.get("type", "object") != "object":
        raise ValueError('should be the schema of an object: {"type": "object", "properties": {...}}')
    return schema


def _schema(given: dict[str, Any]) -> dict[str, Any]:
    if len(written := orjson.dumps(given)) > MOST_SCHEMA_BYTES:
        raise ValueError("should be at most 4 KiB as JSON")
    return _checked(written)


class OfferForm(Form):
    name: str = Field(pattern=r"^[A-Za-z0-9_-]{1,64}$")
    description: str = Field(default="", max_length=1000, description="When and why the NPC would do it.")
    parameters: Annotated[Object[dict[str, Any]], AfterValidator(_schema)] | None = Field(
        default=None, description="The JSON Schema of its arguments."
    )

    def as_action(self) -> Action:
        return Action(self.name, self.description or self.name, self.parameters or None)


def _distinct(actions: list[OfferForm]) -> list[OfferForm]:
    if len({each.name for each in actions}) < len(actions):
        raise ValueError("should each have a name of their own")
    return actions


Actions = Annotated[List[OfferForm], Field(max_length=MOST_ACTIONS), AfterValidator(_distinct)]


class _TicketForm(Form):
    npc: Label
    server: Label
    id: Label
    asker: ParticipantId
    audience: LongList[ParticipantId]
    private_to: ParticipantId | None
    left_out: LeftOut
    at: Moment
    epoch: int
    record: int = Field(default=0, ge=0, lt=2**63)


def ticket_of(pending: PendingAnswer) -> str:
    """Encode a pending answer as a ticket.

    It is not signed: whoever has the game's key could post the same line as an event.
    """
    audience, private_to, left_out = pending.hearing
    fields = {name: getattr(pending, name) for name in ("npc", "server", "id", "asker", "at", "epoch", "record")}
    fields |= {"audience": sorted(audience), "private_to": private_to, "left_out": sorted(left_out)}
    return urlsafe_b64encode(orjson.dumps(fields)).decode()


def _read_ticket(ticket: Any) -> PendingAnswer:
    try:
        form = _TicketForm.model_validate_json(urlsafe_b64decode(ticket))
    except (TypeError, ValueError):
        raise ValueError("should be the ticket that came with the prompt, unchanged") from None
    hearing = Hearing(frozenset(form.audience), form.private_to, frozenset(form.left_out))
    return PendingAnswer(form.npc, form.server, form.id, form.asker, hearing, form.at, form.epoch, form.record)


Ticket = Annotated[PendingAnswer, PlainValidator(_read_ticket), WithJsonSchema({"type": "string"}, mode="validation")]
