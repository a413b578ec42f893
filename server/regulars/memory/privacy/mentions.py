"""Finds one player's names and id in what others wrote, and takes them out."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from typing import Any

from regulars.memory.privacy.ordinary_words import is_function_word, is_ordinary
from regulars.memory.privacy.phrasing import names_a_thing, plainly_names_a_person
from regulars.memory.text import fold

NOBODY = "[someone]"
SHORTEST_ID_IN_TEXT = 6  # In a sentence, a shorter number is more likely a price than a UserId.

# What can continue a word. Scripts that are written without spaces have no whole words to go by.
_LETTER = "(?:[^\\W\u0e00-\u109f\u1780-\u17ff\u3000-\ud7ff\U00020000-\U0002ffff]|[\u0900-\u0963\u0966-\u0dff])"
_IS_LETTER = re.compile(_LETTER).match


def name_key(name: str) -> str:
    """Return a key that is the same for all spellings of a name that differ only in case, width or accents."""
    return "".join(map(_fold_character, unicodedata.normalize("NFC", name.strip())))


class Mentions:
    """A name counts as a whole word, in any case. One that is an ordinary word counts only where it means a person."""

    def __init__(self, player: str, names: Iterable[str]) -> None:
        self.player = player
        self.names = frozenset(name.strip() for name in names if name_key(name))
        self.keys = frozenset(map(name_key, self.names))
        self.ordinary = frozenset(filter(is_ordinary, self.keys))
        self.id_in_text = player if len(player) >= SHORTEST_ID_IN_TEXT else None
        self._in_keys = {name_key(name): name_key(_spaced(name)) or name for name in self.names}

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        patterns = [_whole_word(key) for key in sorted(self.keys, key=len, reverse=True)]
        if self.id_in_text:
            patterns.append(rf"(?<![0-9]){re.escape(self.player)}(?![0-9])")
        return re.compile("|".join(patterns))

    def _matches(self, folded: str) -> Iterable[re.Match[str]]:
        # Compiling the pattern takes milliseconds, and most purges meet no text that has the name at all.
        may_match = any(key in folded for key in self.keys) or (self.id_in_text and self.id_in_text in folded)
        return self._pattern.finditer(folded) if may_match else ()

    def spellings(self, key: str) -> set[str]:
        """Return a name's key, and the words that it is in a script's identifier."""
        return {key, self._in_keys.get(key, key)}

    def could_be_in(self, text: str, spared: Collection[str] = ()) -> bool:
        """Tell whether one of the names stands in the text, whatever it means there."""
        return any(found[0] not in spared for found in self._matches(_folded_with_origins(text)[0]))

    def are_in(self, text: str, spared: Collection[str] = ()) -> bool:
        return any(self._spans(unicodedata.normalize("NFC", text), spared))

    def are_in_key(self, key: str, spared: Collection[str] = ()) -> bool:
        """Tell whether a name stands in a script's identifier, such as `owes_Kevlar99` or `owesKevlar99`."""
        spaced = name_key(_spaced(key))
        unspared = (_whole_word(part) for name, part in self._in_keys.items() if name not in spared and part in spaced)
        return self.could_be_in(key, spared) or any(re.search(pattern, spaced) for pattern in unspared)

    def out_of_text(self, text: str, spared: Collection[str] = ()) -> str:
        """Mask the player in a text. `spared` are the keys of names that mean someone else here."""
        whole, kept, start = unicodedata.normalize("NFC", text), [], 0
        for begin, end in self._spans(whole, spared):
            kept.append(whole[start:begin])
            start = end
        return NOBODY.join([*kept, whole[start:]]) if kept else text

    def out_of_data(self, value: Any, spared: Collection[str] = ()) -> Any:
        """Mask the player in any JSON, its keys included. A value that is just the id or a name goes, however short."""
        match value:
            case dict():
                unlike_a_field = {*spared, *self.ordinary}
                return {
                    NOBODY if self.are_in_key(key, unlike_a_field) or key == self.player else key: self.out_of_data(
                        each, spared
                    )
                    for key, each in value.items()
                }
            case list():
                return [self.out_of_data(each, spared) for each in value]
            case str():
                is_a_name = value in self.names and value[0].isupper() and name_key(value) not in spared
                return NOBODY if is_a_name or value == self.player else self.out_of_text(value, spared)
            case int() | float() if str(value).removesuffix(".0") == self.player:
                return NOBODY
        return value

    def _spans(self, text: str, spared: Collection[str]) -> Iterator[tuple[int, int]]:
        folded, origins = _folded_with_origins(text)
        for found in self._matches(folded):
            begin = origins[found.start()]
            end = max(origins[found.end()], origins[found.end() - 1] + 1)
            if found[0] not in spared and self._means_them(found[0], text, begin, end):
                yield begin, end

    def _means_them(self, key: str, text: str, begin: int, end: int) -> bool:
        if key in self.ordinary:
            return plainly_names_a_person(text, begin, end, function_word=is_function_word(key))
        return not (key.isalpha() and names_a_thing(text, begin))


def _spaced(identifier: str) -> str:
    return re.sub(r"_+|(?<=[a-z0-9])(?=[A-Z])", " ", identifier)


def _whole_word(key: str) -> str:
    before = f"(?<!{_LETTER})" if _IS_LETTER(key[0]) else ""
    after = f"(?!{_LETTER})" if _IS_LETTER(key[-1]) else ""
    return before + re.escape(key) + after


def _fold_character(character: str) -> str:
    # Do not fold symbols: "™" after a name would become two more letters of it.
    return character if unicodedata.category(character) == "So" else fold(character)


def _folded_with_origins(text: str) -> tuple[str, list[int] | range]:
    """Return the folded text, and for each place in it (and its end) the place in `text`."""
    if text.isascii():
        return text.lower(), range(len(text) + 1)
    pieces = [_fold_character(character) for character in text]
    return "".join(pieces), [*(at for at, piece in enumerate(pieces) for _ in piece), len(text)]
