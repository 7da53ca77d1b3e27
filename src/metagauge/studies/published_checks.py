"""The one tolerance by which a recomputed number agrees with a published one."""

import numpy as np
from numpy.typing import ArrayLike

from metagauge.core.estimate import Flags
from metagauge.studies.analysis_data import PublishedCheck


def within_tolerance(ours: ArrayLike, published: ArrayLike, digits: int) -> Flags:
    """Whether each of ours is within half a unit of the last digit that the paper prints."""
    return np.asarray(np.abs(np.subtract(ours, published)) <= 0.5 * 10.0**-digits + 1e-9)


def compared(
    quantity: str,
    published: ArrayLike,
    ours: ArrayLike,
    digits: int,
    note: str = "",
    more: int = 0,
    from_rounded: ArrayLike | None = None,
) -> PublishedCheck:
    """The paper prints so many `digits`, and we show `more`.

    A difference is put down to rounding only if rounding too early gives the paper's number:
    either ours when it is first rounded to one more digit, or ours `from_rounded` inputs.
    """
    theirs, exact = (np.ravel(np.asarray(values, dtype=float)) for values in (published, ours))
    check = PublishedCheck(
        quantity, printed(theirs, digits), printed(exact, digits + more), True, note
    )
    if within_tolerance(exact, theirs, digits).all():
        return check
    early = (exact.round(digits + 1), exact if from_rounded is None else from_rounded)
    if any(within_tolerance(values, theirs, digits).all() for values in early):
        return check._replace(agrees=None, because="rounding")
    return check._replace(agrees=False)


def printed(values: ArrayLike, digits: int) -> str:
    return ", ".join(f"{value:.{digits}f}" for value in np.ravel(np.asarray(values, dtype=float)))
