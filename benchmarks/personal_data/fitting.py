"""Trains the network of `regulars.memory.personal_data.network` with PyTorch, which only training needs."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

import numpy as np
import torch

from regulars.memory.personal_data.network import (
    REACHES,
    Array,
    Batch,
    Weights,
    Word,
    convolve,
    in_one_text,
    layer,
    rows_of,
)

_NARROW = 24  # Numbers for each trait. Their rows are most of the saved file.
_LEARNING_RATE, _TRAIT_RATE, _DECAY = 0.003, 0.008, 0.05
_RARE = 4  # A trait that is seen less often is left out, and one seen this often is dropped half the time.
_TRAITS_DROPPED = 0.08


def new_weights(
    sample: Iterable[Word], width: int, layers: Mapping[str, tuple[int, int]], matrices: Mapping[str, tuple[int, int]]
) -> Weights:
    """Start those that `read` needs, and more: `layers` have a bias, and `matrices` have none."""
    torch.manual_seed(0)
    torch.set_num_threads(1)
    square, depths = (width, width), range(len(REACHES))
    layers = {"widen": (_NARROW, width), **{f"own{depth}": square for depth in depths}, **layers}
    matrices = {**{f"{side}{depth}": square for depth in depths for side in ("left", "right")}, **matrices}
    weights = {name: torch.randn(shape) * 0.4 / shape[0] ** 0.5 for name, shape in (layers | matrices).items()}
    weights |= {f"{name}_bias": torch.zeros(shape[1]) for name, shape in layers.items()}
    traits, counts = np.unique([trait for word in sample for trait in word], return_counts=True)
    known, counts = np.append(0, traits[counts >= _RARE]), np.append(0, counts[counts >= _RARE])
    weights["traits"] = torch.zeros(len(known), _NARROW)
    return {name: each.requires_grad_() for name, each in weights.items()} | {"known": known, "counts": counts}


def read(weights: Weights, batch: Batch) -> tuple[Array, Array]:
    """Do what `network.read` does, but drop rare traits at times, so that a word is known by its neighbours too."""
    rows, sizes = rows_of(weights, batch.traits), np.diff(batch.word_starts, append=len(batch.traits))
    is_kept = np.repeat(torch.rand(len(sizes)).numpy(), sizes) > _RARE / (_RARE + weights["counts"][rows])
    kept = dropped(torch.from_numpy(is_kept).float(), _TRAITS_DROPPED)
    _, word_starts, _, text_of = map(torch.from_numpy, batch)
    embedded = torch.nn.functional.embedding_bag(
        torch.from_numpy(rows), weights["traits"], word_starts, mode="sum", per_sample_weights=kept
    )
    apart = {reach: torch.from_numpy(flags) for reach, flags in in_one_text(batch).items()}
    words = convolve(weights, layer(weights, "widen", embedded), apart)
    count = len(batch.text_starts)
    return dropped(words), dropped(torch.cat([pooled(words, text_of, count, how) for how in ("amax", "mean")], dim=1))


def dropped(rows: Array, share: float = 0.1) -> Array:
    return torch.nn.functional.dropout(rows, share)


def pooled(rows: Array, groups: Array, count: int, how: str) -> Array:
    """Return one row for each group of rows, and zeros for a group with none."""
    start = torch.zeros(count, rows.shape[1])
    return start.scatter_reduce(0, groups[:, None].expand_as(rows), rows, how, include_self=False)


def train(weights: Weights, losses: Callable[[], Iterable[tuple[float, Array]]], rounds: int, file: Path) -> None:
    """`losses` goes through the examples once, giving each batch's loss after the share of the round that is done."""
    learned = {name: each for name, each in weights.items() if torch.is_tensor(each)}
    others = [each for name, each in learned.items() if name != "traits"]
    optimizer = torch.optim.AdamW(
        [{"params": others}, {"params": [weights["traits"]]}], weight_decay=_DECAY, fused=True
    )
    for number in range(rounds):
        seen = []
        for share, loss in losses():
            done = (number + share) / rounds
            for group, rate in zip(optimizer.param_groups, (_LEARNING_RATE, _TRAIT_RATE), strict=True):
                group["lr"] = rate * min(0.02 + done * 30, 1 - done)
            optimizer.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(others, 1.0)
            optimizer.step()
            seen.append(loss.item())
        print(f"Round {number + 1} of {rounds}: loss {np.mean(seen):.4f}", flush=True)
    arrays: dict[str, Array] = {name: each.detach().half().numpy() for name, each in learned.items()}
    arrays["traits"] = np.round(arrays["traits"] * 64) / 64  # So that the file compresses well.
    np.savez_compressed(file, known=weights["known"].astype(np.uint32), **arrays)
