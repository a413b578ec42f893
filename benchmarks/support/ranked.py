"""A dialogue made ready for the ranker, with no database."""

from benchmarks.support.dialogues import LISTENER, Dialogue, Question
from regulars.memory.audience import Listeners
from regulars.memory.search.line_index import Transcript
from regulars.memory.search.passages import TURNS, Address, passages_of
from regulars.memory.search.query import Query
from regulars.memory.search.signals import Matches
from regulars.services.recall.meaning import Embedder, as_embedded


def embedder_for(model: str | None) -> Embedder | None:
    if model is None:
        return None
    from regulars.adapters.embeddings.onnx import OnnxEmbedder

    return OnnxEmbedder(model)


class Searchable:
    def __init__(self, dialogue: Dialogue, embedder: Embedder | None) -> None:
        lines = dialogue.as_lines()
        self._now, self._passages, self._embedder = lines[-1].at, passages_of(lines), embedder
        self._vectors: dict[Address, bytes] = {
            passage.address: embedder.embed(
                [as_embedded(line) for line in lines if line.turn // TURNS == passage.number]
            )
            for passage in self._passages
            if embedder
        }

    def matches(self, question: Question) -> Matches:
        """A line's position in it is its index in the dialogue."""
        meanings = {}
        if self._embedder:
            asked = self._embedder.embed([question.query])
            meanings = {address: self._embedder.similarities(asked, each) for address, each in self._vectors.items()}
        query = Query(question.query, self._now, question.speaker)
        return Matches(query, Transcript(self._passages, Listeners.of([LISTENER], "witnessed")), meanings=meanings)
