"""Finds the fields that a request does not take, and tells which of them it would be harmful to ignore."""

import re
from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+[a-z]*")  # RBXTeamRed has three.

# These patterns are matched against names in lower case with only their letters left, so `Left-Out` is `leftout`.
_ALWAYS_PRIVATE = re.compile(
    r"(priv|pirv|prvat|prviat)(?!ateserver|ateer|il)|wh?isp|whsip|leftout|leaveout|confidential"
)
_FILLER = r"(?:is|was|keep|to|for|from|with|by|ids?|users?|players?|message|msg|chat|line|flag|list)*"
# These words have other uses, as in `secrets_found`, so they count only by themselves.
_PRIVATE_ALONE = re.compile(
    rf"{_FILLER}(?:secret(?:ly)?|[dp]m|direct|hidden|hide|excluded?|except|omit|blocked|restrict(?:ed)?|sensitive"
    rf"|recipients|audience|listeners|heard|(?:team|party|guild|friends|staff|visible)?only|(?:team|party|guild)chat"
    rf"|visibleto|showto|notfor){_FILLER}"
)
_PUBLIC = re.compile(rf"{_FILLER}(?:public|visible|visibility|broadcast|global|shared){_FILLER}")
_CHANNEL = re.compile(r".*(?:channel(?:name|id)?|type|kind|mode|scope|access|category)")
_MISPLACED = re.compile(r"(?:is)?(?:private|whisper)(?:to)?|leftout")

_NO = ("", "0", "false", "no", "n", "f", "off", "none", "null", "nil", "-")
_EVERYONE = ("public", "all", "everyone", "everybody", "global", "general", "visible", "normal", "default", "open")
_YES = ("1", "true", "yes", "y", "t", "on")

# A doubtful channel counts as private, which only makes the NPC more discreet.
_PRIVATE_WORD = re.compile(
    r"[dp]ms?|.*whisper(?!ing).*|.*private(?!er).*|direct(?:m[es].*|chat)?|(?!.*steam).*team(?!work|ster).*"
)
_GROUP_CHAT = re.compile(r"(?:party|guild|clan|squad)(?:chat)?")  # Not `guild-hall`, which is a place.


def unknown_fields(given: Any, read: Any, path: str = "") -> Iterator[tuple[str, str, Any]]:
    """Yield the path, name and value of each field in `given` that has no place in `read`, its validated form."""
    if isinstance(read, BaseModel) and read.__pydantic_root_model__:
        return
    if isinstance(read, BaseModel) and isinstance(given, dict):
        known = {field.alias or name: name for name, field in read.__pydantic_fields__.items()}
        for name, value in given.items():
            if name in known:
                if type(value) in (dict, list):
                    yield from unknown_fields(value, getattr(read, known[name], None), f"{path}{name}.")
            elif value is not None:
                yield path + name[:64], name, value
    elif read is not given and isinstance(given, dict) and isinstance(read, dict):
        for name, each in read.items():
            if isinstance(each, BaseModel):
                yield from unknown_fields(given.get(name), each, f"{path}{name}.")
    elif isinstance(given, list) and isinstance(read, list) and read and isinstance(read[0], BaseModel):
        for index, (raw, each) in enumerate(zip(given, read, strict=False)):
            yield from unknown_fields(raw, each, f"{path}{index}.")


def is_dry_run(name: str) -> bool:
    return _letters(name) == "dryrun"


def names_a_hearer(name: str) -> bool:
    return bool(re.search("npc|circle|^(to|for)$", _letters(name)))


def names_the_asker(name: str) -> bool:
    return _letters(name) in ("speaker", "speakerid")


def narrows_a_read(name: str, value: Any) -> bool:
    """Tell whether it looks like `talk: session` or `apart`, misspelt or where they are not taken."""
    name = _letters(name)
    return value == "session" or (name.startswith("apart") and bool(value)) or ("session" in name and value is True)


def is_a_rule(name: str, value: Any) -> bool:
    """Tell whether it is a read's `apart` or a cast file's `when`, which would limit who is told something."""
    return bool(value) and (name == "apart" or (name == "when" and isinstance(value, dict)))


def says_no(value: Any) -> bool:
    return not value or (isinstance(value, str) and value.strip().lower() in _NO)


def asks_for_privacy(name: str, value: Any) -> bool:
    """Tell whether a field or column that Regulars does not know looks like a wish to keep a line from someone."""
    name, said = _letters(name), str(value).strip().lower() if isinstance(value, str | int) else None
    if value is None or said == "" or said in _EVERYONE:
        return False
    if _ALWAYS_PRIVATE.search(name) or _PRIVATE_ALONE.fullmatch(name):
        return not says_no(value)
    if _PUBLIC.fullmatch(name):
        return said not in _YES
    if isinstance(value, dict):  # Such as options = { private = true }.
        return any(is_misplaced_privacy(*each) for each in value.items())
    if name in ("flags", "tags") and isinstance(value, list):
        return any(is_misplaced_privacy(each, True) for each in value if isinstance(each, str))
    return isinstance(value, str) and bool(_CHANNEL.fullmatch(name)) and is_private_channel(value)


def is_misplaced_privacy(name: str, value: Any) -> bool:
    """Like `asks_for_privacy`, for fields that a game names freely, as in `data`. So few names count."""
    if (name := _letters(name)) == "channel":
        return isinstance(value, str) and is_private_channel(value)
    return bool(_MISPLACED.fullmatch(name)) and not says_no(value)


def is_private_channel(name: str) -> bool:
    words = [word.lower() for word in _WORD.findall(name[:200].replace("Ms", "M"))]
    return bool(_GROUP_CHAT.fullmatch("".join(words)) or any(map(_PRIVATE_WORD.fullmatch, words)))


def _letters(name: str) -> str:
    return "".join(filter(str.isalpha, name[:64].lower()))
