"""Tells private chat channels from public ones by their names."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+[a-z]*")  # RBXTeamRed has three.
# A doubtful name counts as private, which only makes the NPC more discreet.
_PRIVATE_WORD = re.compile(
    r"[dp]ms?|.*whisper(?!ing).*|.*private(?!er).*|direct(?:m[es].*|chat)?|(?!.*steam).*team(?!work|ster).*"
)
_GROUP_CHAT = re.compile(r"(?:party|guild|clan|squad)(?:chat)?")  # Not `guild-hall`, which is a place.


@dataclass(slots=True)
class Channels:
    """Keeps what each channel of a file was taken as."""

    private: Collection[str] = ()  # As the user named them.
    public: Collection[str] = ()
    seen: dict[str, bool] = field(default_factory=dict)

    def is_private(self, name: str) -> bool:
        if name and name not in self.seen:
            if _fold(name) in map(_fold, (*self.private, *self.public)):
                self.seen[name] = _fold(name) in map(_fold, self.private)
            else:
                words = [word.lower() for word in _WORD.findall(name[:200].replace("Ms", "M"))]
                self.seen[name] = bool(
                    _GROUP_CHAT.fullmatch("".join(words)) or any(map(_PRIVATE_WORD.fullmatch, words))
                )
        return self.seen.get(name, False)

    def taken_as(self, private: bool) -> list[str]:
        return [name[:40] for name, is_private in self.seen.items() if is_private == private]

    def not_seen(self) -> list[str]:
        """Those that the user named and the file lacks, which are likely misspelt."""
        seen = set(map(_fold, self.seen))
        return [name for name in (*self.private, *self.public) if _fold(name) not in seen]


def _fold(name: str) -> str:
    return name.strip().removeprefix("#").casefold()
