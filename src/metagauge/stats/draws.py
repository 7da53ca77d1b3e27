"""The random draws behind resampling. Most are needed many times, so the latest are kept."""

import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from metagauge.core.estimate import Ints

_CHUNK_NUMBERS = 500_000
_CHUNK_DRAWS = 2_500
_KEPT_NUMBERS = 6_000_000  # in one set of draws, mostly of a byte each

Chunks = Iterator[NDArray[Any]]
"""Matrices of (draws, kinds), whose type may be as small as one unsigned byte."""
_Draw = Callable[[Ints, np.random.Generator, int], Ints]

# glibc hands freed memory back at once, unless it has seen a larger block freed. Without this,
# a quarter of the time goes on faulting the same pages in again.
np.empty(4_000_000)


@dataclass(frozen=True)
class Resampling:
    resamples: int = 10_000
    seed: int = 0

    def fork(self, label: str) -> "Resampling":
        """Other draws than this one's, for a group that is resampled separately."""
        return replace(self, seed=zlib.crc32(f"{self.seed}/{label}".encode()))

    def chunks(self, width: int) -> Iterator[tuple[np.random.Generator, int]]:
        """Split the draws so that matrices of this width stay small."""
        rng, size = np.random.default_rng(self.seed % 2**64), _chunk_size(width)
        for done in range(0, self.resamples, size):
            yield rng, min(size, self.resamples - done)


def resampled_clusters(copies: Ints, resampling: Resampling, width: int) -> Chunks:
    """How many clusters of each kind each resample holds."""
    total, kinds = int(copies.sum()), len(copies)
    if total > 8 * kinds:
        return _chunks(_by_kind, copies, resampling, width)
    # The same distribution, and faster where most clusters are the only one of their kind. These
    # draws depend on the number of clusters alone, so all metrics of a set of items share them.
    each = _chunks(_one_by_one, np.ones(total, dtype=np.intp), resampling, width)
    merge = csr_array((np.ones(total), np.arange(total), np.append(0, np.cumsum(copies))))
    return each if total == kinds else (np.asarray(merge @ chunk.T).T for chunk in each)


def swapped_clusters(copies: Ints, resampling: Resampling, width: int) -> Chunks:
    """How many clusters of each kind change sides, each with probability one half."""
    return _chunks(_swapped, copies, resampling, width)


def _chunk_size(width: int) -> int:
    return min(_CHUNK_DRAWS, max(1, _CHUNK_NUMBERS // max(1, width)))


def _chunks(draw: _Draw, copies: Ints, resampling: Resampling, width: int) -> Chunks:
    if len(copies) * resampling.resamples > _KEPT_NUMBERS:
        return (draw(copies, *chunk).T for chunk in resampling.chunks(width))
    size = _chunk_size(width)
    # Only the swaps depend on how the draws are split.
    split = max(width, _CHUNK_NUMBERS // _CHUNK_DRAWS) if draw is _swapped else len(copies)
    kept = _kept(draw, tuple(copies.tolist()), resampling, split)
    return (kept[:, at : at + size].T for at in range(0, resampling.resamples, size))


@lru_cache(maxsize=16)
def _kept(draw: _Draw, copies: tuple[int, ...], resampling: Resampling, width: int) -> NDArray[Any]:
    parts = (draw(np.array(copies), *chunk) for chunk in resampling.chunks(width))
    kept = np.hstack([part.astype(np.min_scalar_type(part.max()), "C") for part in parts])
    kept.flags.writeable = False
    return kept


def _by_kind(copies: Ints, rng: np.random.Generator, size: int) -> Ints:
    total = int(copies.sum())
    return rng.multinomial(total, copies / total, size).T


def _one_by_one(copies: Ints, rng: np.random.Generator, size: int) -> Ints:
    total = len(copies)
    picked = rng.integers(total, size=(size, total))
    picked += total * np.arange(size)[:, None]
    return np.bincount(picked.ravel(), minlength=total * size).reshape(size, total).T


def _swapped(copies: Ints, rng: np.random.Generator, size: int) -> Ints:
    several = copies > 1
    swapped = rng.integers(2, size=(len(copies), size), dtype=np.uint8).astype(np.intp)
    swapped[several] = rng.binomial(copies[several, None], 0.5, (int(several.sum()), size))
    return swapped
