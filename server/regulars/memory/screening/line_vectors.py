"""The vectors of recent lines, so that screening, compaction and indexing encode a line once between them.

They are kept in memory and not with each line, where they would make the journal a tenth larger.
"""

import threading
from collections import OrderedDict
from collections.abc import Sequence

from regulars.memory.small_talk import content_of
from regulars.memory.text import words
from regulars.memory.vectors import Encoder, pack

MOST_KEPT = 50_000  # About 18 MB. A line is indexed when its passage is full, so this serves 1,000 busy groups.
_LONGEST_SMALL_TALK = 3  # Words. A longer line of common words can still mean much: "i dont want to be here".


def is_small_talk(text: str) -> bool:
    said = words(text[:200])
    return len(said) <= _LONGEST_SMALL_TALK and not content_of(said)


class LineVectors:
    """Safe to share between threads."""

    def __init__(self, encoder: Encoder, most_kept: int = MOST_KEPT) -> None:
        self._encoder, self._most_kept, self._lock = encoder, most_kept, threading.Lock()
        self._kept = OrderedDict[int, bytes]()  # By the text's hash, so that no words outlive an erasure here.

    def known(self, text: str) -> bytes | None:
        """Return the packed vector if it needs no encoding. That of small talk is empty."""
        return self._kept.get(hash(text))

    def of(self, texts: Sequence[str]) -> list[bytes | None]:
        """Return each text's packed vector, or None for small talk. Call it in a thread."""
        found = {text: self.known(text) for text in texts}
        if new := [text for text, vector in found.items() if vector is None and not is_small_talk(text)]:
            found |= zip(new, pack(self._encoder.encode(new)), strict=True)
        with self._lock:
            for text, vector in found.items():
                self._kept[hash(text)] = vector or b""
                self._kept.move_to_end(hash(text))
            while len(self._kept) > self._most_kept:
                self._kept.popitem(last=False)
        return [found[text] or None for text in texts]
