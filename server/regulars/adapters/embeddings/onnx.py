"""A sentence-transformers model in ONNX form, from a folder or the Hugging Face hub, run on the processor."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer, Truncation

from regulars.errors import Problem

MOST_TOKENS = 128
_WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")  # Smallest first.
_BITS_SET = np.array([each.bit_count() for each in range(1 << 16)], np.uint8)
_UNIT = 127  # Vectors are stored as one signed byte a dimension.


class OnnxEmbedder:
    def __init__(self, model: str) -> None:
        try:
            self._tokenizer = Tokenizer.from_file(_locate(model, ["tokenizer.json"])).compile()
            options = onnxruntime.SessionOptions()
            options.intra_op_num_threads = 1  # The other cores are for the games.
            options.enable_cpu_mem_arena = False
            onnxruntime.disable_telemetry_events()
            self._session = onnxruntime.InferenceSession(_locate(model, _WEIGHTS), options, ["CPUExecutionProvider"])
            self._inputs = [each.name for each in self._session.get_inputs()]
            self._dimensions = len(self.embed(["a trial"]))
        except Exception as error:  # The three libraries have no base class of errors but this.
            why = (str(error).strip().splitlines() or [type(error).__name__])[0][:200].rstrip(".")
            message = f"Cannot load the embedding model {model}: {why}. Check REGULARS_EMBEDDING_MODEL."
            raise Problem("no_embedding_model", message) from error

    def embed(self, texts: Sequence[str]) -> bytes:
        """One at a time: lines differ so much in length that a batch is mostly padding."""
        return b"".join(map(self._embed, texts))

    def similarities(self, question: bytes, vectors: bytes) -> list[float]:
        if len(vectors) % len(question):  # The folder now holds another model.
            return []
        lines = np.frombuffer(vectors, np.int8).reshape(-1, len(question)).astype(np.float32)
        products = lines @ np.frombuffer(question, np.int8).astype(np.float32)
        return list((products / (np.linalg.norm(lines, axis=1) + 1e-6)).tolist())

    def sketch(self, vectors: bytes) -> bytes:
        """The sign of each dimension, as one bit. Each vector's are padded to an even number of bytes."""
        signs = np.frombuffer(vectors, np.int8).reshape(-1, self._dimensions) > 0
        return np.packbits(np.pad(signs, ((0, 0), (0, -self._dimensions % 16)))).tobytes()

    def best_similarities(self, question: bytes, sketches: Sequence[bytes]) -> list[float]:
        """By the number of signs that differ from the question's."""
        asked = np.frombuffer(self.sketch(question), np.uint16)
        counts, rests = np.divmod([len(each) for each in sketches], asked.nbytes)
        if not sketches or rests.any():  # The folder now holds another model.
            return []
        lines = np.frombuffer(b"".join(sketches), np.uint16).reshape(-1, len(asked))
        distances = _BITS_SET[lines ^ asked].sum(axis=1, dtype=np.int32)
        return list((-np.minimum.reduceat(distances, np.cumsum(counts) - counts)).tolist())

    def _embed(self, text: str) -> bytes:
        encoded = self._tokenizer.encode(text, padding=None, truncation=Truncation(max_length=MOST_TOKENS))
        ids = np.array([encoded.ids], np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        vector = self._session.run(None, {name: given[name] for name in self._inputs})[0][0].mean(axis=0)
        return bytes(np.round(vector * _UNIT / np.abs(vector).max()).astype(np.int8).tobytes())


def _locate(model: str, names: Sequence[str]) -> str:
    """The first of these files that the model has. Once downloaded, it needs no network."""
    if (folder := Path(model).expanduser()).is_dir():
        if found := next((folder / name for name in names if (folder / name).is_file()), None):
            return str(found)
        raise FileNotFoundError(f"the folder has no {names[-1]}")
    if folder.is_absolute() or model.startswith("."):
        raise FileNotFoundError("there is no such folder")
    failure: Exception = FileNotFoundError()
    for cached in (True, False):
        for name in names:
            try:
                return str(hf_hub_download(model, name, local_files_only=cached))
            except Exception as error:  # Which errors these are depends on the hub client's HTTP library.
                failure = error
    raise failure
