"""d', meta-d' and the M-ratio (Maniscalco and Lau, 2012)."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri

from metagauge.core.estimate import Flags, Floats, Ints
from metagauge.errors import UserError
from metagauge.stats.meta_d_solver import solve

MIN_D_PRIME = 0.2
"""Below it, the M-ratio is mostly the noise of its denominator."""

REASONS = (
    "",
    "no trials",
    "one stimulus class",
    "no errors",
    "no right answers",
    "the same response throughout",
    "constant confidence",
    "a hit or false-alarm rate of 0 or 1, with no padding",
    "confidence follows from the response alone",
    "d' is zero",
    "confidence separates right from wrong perfectly, and there is no padding",
    "the fit did not converge",
    f"d' is below {MIN_D_PRIME}",
)


@dataclass(frozen=True)
class MetaD:
    """Floats and a string for one table, arrays for a batch."""

    d_prime: Any
    meta_d: Any
    m_ratio: Any
    reason: Any
    """Why a value is NaN, or empty."""


class Fits(NamedTuple):
    d_prime: Floats
    meta_d: Floats
    m_ratio: Floats
    reason: Ints
    """A place in `REASONS`."""
    influence: Floats
    """If asked for: the derivative of the M-ratio by each count."""


def meta_d(nr_s1: ArrayLike, nr_s2: ArrayLike, padding: float | None = None) -> MetaD:
    """Fit the equal-variance model by maximum likelihood, to one table or a batch of them.

    `nr_s1` and `nr_s2` count the trials of each stimulus, with shape (2K,) or (batch, 2K) for K
    ratings: from the surest "S1" response to the least sure, then from the least sure "S2"
    response to the surest. `padding` is added to every cell, and defaults to 1 / (2K).
    """
    first, second = _checked(nr_s1, "nr_s1"), _checked(nr_s2, "nr_s2")
    if first.shape != second.shape:
        raise UserError(f"nr_s1 has shape {first.shape} and nr_s2 {second.shape}; they must match.")
    k = first.shape[-1] // 2
    padding = 1 / (2 * k) if padding is None else padding
    if not 0 <= padding < math.inf:
        raise UserError(f"padding is {padding}; it must be a number, zero or more.")
    s1, s2 = np.atleast_2d(first).T, np.atleast_2d(second).T
    table = np.array([[s1[k - 1 :: -1], s2[k:]], [s2[k - 1 :: -1], s1[k:]]])
    fits = fit(table, padding)
    fields = (fits.d_prime, fits.meta_d, fits.m_ratio, np.array(REASONS, dtype=object)[fits.reason])
    return MetaD(*(fields if first.ndim == 2 else (field.item() for field in fields)))


def fit(
    table: Floats, padding: float | None = None, influence: bool = False, ratio_only: bool = False
) -> Fits:
    """Fit tables with the axes (right or wrong, response, confidence bin, batch).

    With two responses this is the two-class model. With one it is the symmetric approximation,
    which has no bias and takes d' from accuracy. Without a `padding`, bins that are empty
    throughout are dropped, and the K left get 1 / (2K) a cell, or 1 / K in the symmetric form.
    `ratio_only` leaves meta-d' unfitted where d' is too low for an M-ratio.
    """
    responses = table.shape[1]
    occupied = table.sum(axis=(0, 1)) > 0
    bins = occupied.sum(axis=0)
    with np.errstate(all="ignore"):
        padded = table + (occupied / (responses * bins) if padding is None else padding)
        # The stimulus of a right answer is its response; that of a wrong one is the other.
        right, wrong = padded.sum(axis=2)
        shown = right + wrong[::-1]
        z = ndtri(right / shown)
        d_prime = z[0] + z[-1]
        # The relative criterion c / d', signed towards each response.
        lean = (z - z[::-1]) / (2 * d_prime) if responses == 2 else np.zeros_like(z)
        slopes = np.stack([lean + 0.5, lean - 0.5])

        totals = table.sum(axis=2)
        faults = [
            bins == 0,
            (totals[0] + totals[1, ::-1] == 0).any(axis=0),
            totals[1].sum(axis=0) == 0,
            totals[0].sum(axis=0) == 0,
            (totals.sum(axis=0) == 0).any(axis=0),
            bins == 1,
            ~np.isfinite(d_prime),
            ((table[0] + table[1] > 0).sum(axis=1) < 2).all(axis=0),
            (np.abs(d_prime) < 1e-9) & (responses == 2),
            _separated(table) if padding == 0 else np.zeros(len(bins), dtype=bool),
        ]
        reason = np.select(faults, range(1, len(faults) + 1))

        if ratio_only:
            reason[(reason == 0) & (d_prime < MIN_D_PRIME)] = len(REASONS) - 1
        sound = np.flatnonzero(reason == 0)
        solution = solve(
            padded.take(sound, axis=-1), slopes.take(sound, axis=-1), d_prime[sound], influence
        )
        m = np.full_like(d_prime, np.nan)
        m[sound] = solution.meta_d
        reason[(reason == 0) & np.isnan(m)] = len(REASONS) - 2
        reason[(reason == 0) & (d_prime < MIN_D_PRIME)] = len(REASONS) - 1
        ratio = np.where(reason == 0, m / d_prime, np.nan)

        effect = np.zeros_like(table)
        if influence:
            by_lean = np.zeros_like(z)
            effect[..., sound], by_lean[:, sound] = solution.by_count, solution.by_slope.sum(axis=0)
            by_d_prime = -(by_lean * lean).sum(axis=0) / d_prime - ratio
            by_z = (by_lean - by_lean[::-1]) / (2 * d_prime) + by_d_prime * 2 / responses
            by_rate = by_z * math.sqrt(2 * math.pi) * np.exp(z * z / 2) / shown**2
            effect += np.stack([by_rate * wrong[::-1], -(by_rate * right)[::-1]])[:, :, None]
            effect /= d_prime
    no_d_prime = faults[0] | faults[1] | ~np.isfinite(d_prime)
    return Fits(np.where(no_d_prime, np.nan, d_prime), m, ratio, reason, effect)


def _separated(table: Floats) -> Flags:
    """Whether the likelihood rises for ever, as meta-d' goes to plus or minus infinity."""
    seen_lower = np.cumsum(table, axis=2)[:, :, :-1] > 0
    overlaps = (seen_lower & (table[::-1, :, 1:] > 0)).any(axis=(1, 2))
    return ~np.asarray(overlaps.all(axis=0))


def _checked(counts: ArrayLike, name: str) -> Floats:
    try:
        array = np.asarray(counts, dtype=float)
    except (TypeError, ValueError) as error:
        raise UserError(f"{name} must hold numbers, in rows of equal length.") from error
    if array.ndim not in (1, 2) or array.shape[-1] % 2 or array.shape[-1] == 0:
        raise UserError(f"{name} has shape {array.shape}; it must be (2K,) or (batch, 2K).")
    if not np.all(np.isfinite(array) & (array >= 0)):
        raise UserError(f"{name} holds a negative or missing count.")
    return array
