"""Sentence-transformers models in ONNX form, from a folder or the Hugging Face hub, run on the processor."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer, Truncation

from regulars.adapters.embeddings import BUILT_IN_MODEL
from regulars.errors import Problem
from regulars.memory.vectors import DIMENSIONS, Vectors, unit

_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"  # The heads are trained on this version's vectors.
_TRIAL, _TRIAL_SIGNS = "my dog is called Biscuit", "92eda73187e064575d8f0e0814d8a2d6"
MOST_TOKENS = 128
_CHARACTERS_A_TOKEN = 10  # More than any usual text has, so that a very long line is not tokenized whole.
_TOKENS_A_BATCH = 128  # Larger batches are no faster, and take more memory.
_WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")  # Smallest first.
_EMOJI = re.compile("[\u2600-\u27bf\U0001f300-\U0001faff]+")  # Set apart, or a word that touches one is unreadable.
_EVERYDAY = """
hello, how are you|where is the shop|my cat sleeps all day|that was a hard fight|it is raining again|I need more gold|
we went swimming yesterday|can you help me|my brother plays the piano|the train was late|I don't like onions|
what a beautiful castle|she lost her keys|let's build a house|school starts on Monday|I have to go now
"""


class OnnxEncoder:
    """Any model that pools by the mean. `advice` says what to do if it cannot be loaded."""

    def __init__(self, model: str, advice: str, revision: str | None = None) -> None:
        try:
            self._tokenizer = Tokenizer.from_file(_locate(model, ["tokenizer.json"], revision)).compile()
            options = onnxruntime.SessionOptions()
            options.intra_op_num_threads = 1  # The other cores are for the games.
            options.enable_mem_pattern = False  # It would keep a plan for each shape of batch, and is no faster.
            onnxruntime.disable_telemetry_events()
            weights = _locate(model, _WEIGHTS, revision)
            self._session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
            self._inputs = [each.name for each in self._session.get_inputs()]
            self.dimensions: int = self._run([self._tokens(_TRIAL)]).shape[1]
        except Exception as error:  # The three libraries have no base class of errors but this.
            why = (str(error).strip().splitlines() or [type(error).__name__])[0][:200].rstrip(".")
            raise Problem("no_embedding_model", f"Cannot load the model {model}: {why}. {advice}", 503) from error

    def encode(self, texts: Sequence[str]) -> Vectors:
        """Run texts of the same length together, so that no time goes on padding."""
        tokens, by_length = [self._tokens(text) for text in texts], defaultdict[int, list[int]](list)
        for row, ids in enumerate(tokens):
            by_length[len(ids)].append(row)
        vectors = np.empty((len(texts), self.dimensions), np.float32)
        for length, rows in by_length.items():
            for batch in np.array_split(rows, -(-len(rows) * length // _TOKENS_A_BATCH)):
                vectors[batch] = self._run([tokens[row] for row in batch])
        return vectors

    def _tokens(self, text: str) -> list[int]:
        text = _EMOJI.sub(r" \g<0> ", text[: MOST_TOKENS * _CHARACTERS_A_TOKEN])
        return list(self._tokenizer.encode(text, padding=None, truncation=Truncation(max_length=MOST_TOKENS)).ids)

    def _run(self, tokens: list[list[int]]) -> Vectors:
        ids = np.array(tokens, np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return unit(self._session.run(None, {name: given[name] for name in self._inputs})[0].mean(axis=1))


def built_in_encoder(folder: Path | None) -> OnnxEncoder:
    """Load the model that the heads were trained on. With another, they would misjudge every line in silence."""
    advice = (
        "Regulars needs this 23 MB model. Connect to the internet and start again, or download tokenizer.json and "
        f"onnx/model_quantized.onnx from https://huggingface.co/{BUILT_IN_MODEL} into a folder, and set "
        "REGULARS_ENCODER_DIR to that folder."
    )
    encoder = OnnxEncoder(str(folder.expanduser().resolve()) if folder else BUILT_IN_MODEL, advice, _REVISION)
    expected = np.unpackbits(np.frombuffer(bytes.fromhex(_TRIAL_SIGNS), np.uint8))
    if (
        encoder.dimensions != DIMENSIONS
        or np.mean((encoder.encode([_TRIAL])[0, : len(expected)] > 0) == expected) < 0.9
    ):
        raise Problem("no_embedding_model", f"{folder} holds another model than {BUILT_IN_MODEL}. {advice}", 503)
    return encoder


class CentredEncoder:
    """Another model for search. Some put all texts close together, so what everyday lines share is taken away.

    Unrelated lines then have a cosine near zero, as with the built-in model, and the same weights serve.
    """

    def __init__(self, model: str) -> None:
        self._encoder = OnnxEncoder(model, "Check REGULARS_EMBEDDING_MODEL.")
        self._centre = self._encoder.encode(_EVERYDAY.split("|")).mean(axis=0)

    def encode(self, texts: Sequence[str]) -> Vectors:
        return unit(self._encoder.encode(texts) - self._centre)


def _locate(model: str, names: Sequence[str], revision: str | None) -> str:
    """Find the first of these files that the model has. Once it is downloaded, this needs no network."""
    if (folder := Path(model).expanduser()).is_dir():
        if found := next((folder / name for name in names if (folder / name).is_file()), None):
            return str(found)
        raise FileNotFoundError(f"the folder has no {Path(names[0]).name}")
    if folder.is_absolute() or model.startswith("."):
        raise FileNotFoundError("there is no such folder")
    from huggingface_hub import hf_hub_download

    failure: Exception = FileNotFoundError()
    for cached in (True, False):
        for name in names:
            try:
                return str(hf_hub_download(model, name, revision=revision, local_files_only=cached))
            except Exception as error:  # Which errors these are depends on the hub client's HTTP library.
                failure = error
    raise failure
