"""What a game lets an NPC do, and which of a voice's choices are passed on. The game alone carries them out."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from math import prod
from typing import Any

import orjson
from pydantic_core import SchemaValidator, core_schema

MOST_CHOSEN = 4
LONGEST_ARGUMENTS = 1500  # Bytes of JSON, so that all that is chosen fits an entry's `data`.
MOST_REPEATS = 2000

# The classes as JSON Schema defines them. It has no \p, which becomes an escape that is not valid.
_ASCII_CLASSES = {
    **{f"\\{letter}": f"[[:{name}:]]" for letter, name in zip("wds", ("word", "digit", "space"), strict=True)},
    **{f"\\{letter}": f"[[:^{name}:]]" for letter, name in zip("WDS", ("word", "digit", "space"), strict=True)},
    **dict.fromkeys((r"\p", r"\P"), r"\q"),
}
_REPEAT = re.compile(r"([)}]?)\{(?:[0-9]*,)?([0-9]+),?(?=\})")

_WHEN = (
    "Act only when it fits your role and what was just said; most answers need no action. "
    "The game decides whether an action works, so do not speak as if it already had."
)
TOOL_GUIDE = f"Your tools are the actions open to you now. Say your words first, then call any that you choose. {_WHEN}"

_SAY = re.compile(r'"say"\s*:\s*("(?:[^"\\]|\\.)*")')
_NUL = re.compile(rb"(?<!\\)(?:\\\\)*\\u0000")


@dataclass(frozen=True, slots=True)
class Action:
    name: str
    description: str
    parameters: dict[str, Any] | None = None  # The JSON Schema of an object.

    @property
    def schema(self) -> dict[str, Any]:
        return {"type": "object", "properties": {}} | (self.parameters or {})


@dataclass(frozen=True, slots=True)
class ChosenAction:
    name: str
    arguments: dict[str, Any]


def valid_choices(offered: Sequence[Action], calls: Iterable[tuple[object, object]]) -> list[ChosenAction]:
    """Return of a voice's (name, arguments) pairs, those that were offered and fit their schema, each once."""
    chosen: list[ChosenAction] = []
    for name, given in calls:
        if action := next((each for each in offered if each.name == name), None):
            arguments = given if action.parameters and given not in (None, []) else {}
            if isinstance(arguments, dict) and _fits(action, arguments):
                choice = ChosenAction(action.name, arguments)
                if choice not in chosen and len(chosen) < MOST_CHOSEN:
                    chosen.append(choice)
    return chosen


def is_storable(value: object) -> bool:
    """Tell whether PostgreSQL can store this as JSON, which rules out NUL, half a character and NaN."""
    try:
        json.dumps(value, allow_nan=False)
        return not _NUL.search(orjson.dumps(value))
    except (TypeError, ValueError, RecursionError):
        return False


def written_guide(offered: Sequence[Action]) -> str:
    """Explain the actions to a voice that is given no tools, and so must write its choices down."""
    listed = (
        json.dumps({"name": each.name, "description": each.description, "parameters": each.schema}, ensure_ascii=False)
        for each in offered
    )
    form = '{"say": "the words that you say aloud", "actions": [{"name": "...", "arguments": {}}]}'
    rule = f"This time, answer with one JSON object and nothing else: {form}. For no action, give an empty list."
    return "\n".join(["# The actions open to you now", *listed, f"{_WHEN} {rule}"])


def written_schema(offered: Sequence[Action]) -> str:
    """Return the JSON Schema of the answer that `written_guide` asks for."""
    choices = [_object(name={"type": "string", "enum": [each.name]}, arguments=each.schema) for each in offered]
    return json.dumps(_object(say={"type": "string"}, actions={"type": "array", "items": {"anyOf": choices}}))


def read_written(answer: str) -> tuple[str, list[tuple[object, object]]]:
    """Return the words and the choices in a written answer.

    Models add prose or fences, or ignore the form altogether.
    """
    prose, brace, rest = answer.partition("{")
    prose = prose.partition("```")[0]
    if not brace:
        return prose, []
    try:
        written = json.JSONDecoder(strict=False).raw_decode(brace + rest)[0]
    except (ValueError, RecursionError):
        # Broken or cut off. Its words may still be whole, and JSON must never be spoken.
        with suppress(ValueError):
            if said := _SAY.search(rest):
                return json.loads(said[1], strict=False), []
        return prose, []
    say, listed = written.get("say"), written.get("actions", [written])
    calls = [each for each in listed if isinstance(each, dict)] if isinstance(listed, list) else []
    return say if isinstance(say, str) else prose, [(each.get("name"), each.get("arguments")) for each in calls]


@lru_cache(maxsize=256)
def linear_pattern(pattern: str) -> SchemaValidator:
    """Compile a pattern for pydantic's regex engine. It never backtracks, where Python's can take minutes.

    Compiling blocks every thread, so it must be quick: a repeated Unicode class would take a tenth of a second.
    """
    repeats = [(bool(group), int(count)) for group, count in _REPEAT.findall(pattern)]
    if sum(count for _, count in repeats) * prod(count or 1 for group, count in repeats if group) > MOST_REPEATS:
        raise ValueError("It repeats too much.")
    in_ascii = re.sub(r"\\.", lambda found: _ASCII_CLASSES.get(found[0], found[0]), pattern)
    return SchemaValidator(core_schema.str_schema(pattern=in_ascii, regex_engine="rust-regex"))


@cache
def _validator() -> Any:
    """Return a validator class whose `pattern` cannot backtrack. The import is slow, and few commands need it."""
    from jsonschema import Draft202012Validator, ValidationError, validators

    def check_pattern(validator: object, pattern: str, value: object, schema: object) -> Iterator[ValidationError]:
        if isinstance(value, str) and not linear_pattern(pattern).isinstance_python(value):
            yield ValidationError("It does not match the pattern.")

    return validators.extend(Draft202012Validator, {"pattern": check_pattern})  # type: ignore[no-untyped-call]


def _fits(action: Action, arguments: dict[str, Any]) -> bool:
    return (
        is_storable(arguments)
        and len(orjson.dumps(arguments)) <= LONGEST_ARGUMENTS
        and _validator()(action.schema).is_valid(arguments)
    )


def _object(**properties: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties)}
