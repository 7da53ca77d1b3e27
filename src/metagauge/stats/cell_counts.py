"""Trials reduced to counts, which is all that resampling needs.

Trials with the same values share a *cell*. Trials that must be resampled together form a
*cluster*, and clusters with the same cells are one *kind*. Cells and kinds are ordered by their
content, so nothing downstream can depend on the order of the rows.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

from metagauge.core.estimate import Floats, Ints, counted

MIN_CLUSTERS = 10
"""With fewer, a bootstrap over clusters undercovers and a swap test can hardly reach 0.05."""


@dataclass(frozen=True)
class CellCounts:
    columns: tuple[NDArray[Any], ...]
    """For each column given to `tally`, its value in each cell."""
    counts: Floats
    """Trials in each cell."""
    kinds: "csr_array[Any, tuple[int, int]]"
    """(kinds, cells): the trials in one cluster of each kind."""
    copies: Ints
    """Clusters of each kind."""
    items: int
    """Distinct items, which is fewer than `n` where items were repeated."""
    note: str = ""

    @property
    def n(self) -> int:
        return int(self.counts.sum())

    @property
    def clusters(self) -> int:
        return int(self.copies.sum())

    @property
    def independent(self) -> bool:
        return self.clusters == self.n

    def cell_counts(self, clusters: NDArray[Any]) -> Floats:
        """From (draws, kinds) numbers of clusters to (draws, cells) numbers of trials."""
        # Column-major, because NumPy sums over a short contiguous axis slowly.
        by_kind = np.ascontiguousarray(clusters.T, dtype=float)
        return by_kind.T if self.independent else np.asarray(self.kinds.T @ by_kind).T


def tally(
    *columns: ArrayLike, families: ArrayLike | None = None, items: ArrayLike | None = None
) -> CellCounts:
    """Count the distinct rows of equally long columns (numbers, NaN, booleans or text).

    For a paired design, give both sides' columns with one row for each pair.

    Trials of one family are resampled together. Below `MIN_CLUSTERS` families that cannot be
    trusted, so only the repeats of an item stay together, and the note says that the result holds
    for these families alone.
    """
    arrays = [np.asarray(column) for column in columns]
    cell, cells = _codes(arrays[0])
    for array in arrays[1:]:
        codes, size = (array, 2) if array.dtype == bool else _codes(array)
        cell *= size
        cell += codes
        cells *= size
        if cells > len(cell):
            cell, cells = _codes(cell)
    cell, _ = _codes(cell)
    counts = np.bincount(cell)
    example = np.empty(len(counts), dtype=np.intp)
    example[cell] = np.arange(len(cell))

    cluster, item_count = (None, len(cell)) if items is None else _codes(np.asarray(items))
    cluster_count, note = item_count, ""
    if families is not None:
        family, family_count = _codes(np.asarray(families))
        if family_count >= MIN_CLUSTERS:
            cluster, cluster_count = family, family_count
        elif family_count < item_count:
            note = f"{counted(family_count, 'family', 'families')}, too few to generalise from"

    if cluster is None or cluster_count == len(cell):
        size = len(counts)
        kinds = csr_array((np.ones(size), np.arange(size), np.arange(size + 1)), shape=(size, size))
        copies = counts
    else:
        kinds, copies = _kinds(cell, len(counts), cluster, cluster_count)
    values = tuple(array[example] for array in arrays)
    return CellCounts(values, counts.astype(float), kinds, copies, item_count, note)


def _codes(values: NDArray[Any]) -> tuple[Ints, int]:
    """Each value's rank among the distinct values, and their number."""
    if values.dtype.kind in "bi" and len(values):
        whole = values.astype(np.intp, copy=False)
        if whole.min() >= 0 and whole.max() <= 4 * len(whole):  # counting beats sorting
            rank = np.cumsum(np.bincount(whole) > 0) - 1
            return rank[whole], int(rank[-1]) + 1
    comparable = values.astype(str) if values.dtype == object else values
    distinct = np.unique(comparable)
    return np.searchsorted(distinct, comparable), len(distinct)


def _kinds(
    cell: Ints, cells: int, cluster: Ints, clusters: int
) -> tuple["csr_array[Any, tuple[int, int]]", Ints]:
    # A sum of random 64-bit tags identifies a cluster's content, whatever its name or order.
    tags = np.random.PCG64(0).random_raw(cells)
    content = np.zeros(clusters, dtype=np.uint64)
    np.add.at(content, cluster, tags[cell])
    _, first, copies = np.unique(content, return_index=True, return_counts=True)
    trials = csr_array((np.ones(len(cell)), (cluster, cell)), shape=(clusters, cells))
    return trials[first], copies
