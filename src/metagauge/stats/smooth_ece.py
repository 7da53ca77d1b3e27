"""Smooth ECE (Blasiok and Nakkiran, 2024), on rating tables.

A Gaussian that is reflected at 0 and 1 is a cosine series whose terms die away. In that form a
confidence of exactly 0 or 1 keeps its whole weight.
"""

import math

import numpy as np

from metagauge.core.estimate import Floats

_STEPS = 2_000  # of the grid for the value, on which every stated percentage lies
_NARROWEST = 0.002  # bandwidth in a resample, which bounds the work


def smooth_ece(table: Floats, levels: Floats) -> float:
    """For one table: the bandwidth at which the smoothed gaps' absolute area equals it."""
    from scipy.fft import dct, idct
    from scipy.optimize import brentq

    right, wrong = table.sum(axis=(1, 3)) / table.sum()
    gaps = right * (1 - levels) - wrong * levels
    node = np.minimum(levels * _STEPS, _STEPS - 1).astype(np.intp)
    past = levels * _STEPS - node
    on_grid = np.bincount(np.r_[node, node + 1], np.r_[gaps * (1 - past), gaps * past], _STEPS + 1)
    widths = np.r_[0.5, np.ones(_STEPS - 1), 0.5]
    series = dct(on_grid / widths, type=1)

    def excess(bandwidth: float) -> float:
        smoothed = idct(series * _damping(_STEPS + 1, bandwidth), type=1)
        return float(widths @ np.abs(smoothed)) - bandwidth

    return round(float(brentq(excess, 0.0, 2.0, xtol=1e-11)), 10)


def smooth_bins(levels: Floats, bandwidth: float) -> Floats:
    """(points, levels): the share of each level that smoothing moves to each point of a grid."""
    bandwidth = max(bandwidth, _NARROWEST)
    points = max(10, math.ceil(2 / bandwidth))
    terms = np.pi * np.arange(points)
    at_points = np.cos(np.outer((np.arange(points) + 0.5) / points, terms))
    kernel = 2 * (at_points * _damping(points, bandwidth)) @ np.cos(np.outer(terms, levels)) - 1
    return np.asarray(kernel / points)


def _damping(terms: int, bandwidth: float) -> Floats:
    return np.asarray(np.exp(-((np.pi * np.arange(terms) * bandwidth) ** 2) / 2))
