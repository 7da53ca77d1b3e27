"""Does the order of the options decide what the model chooses?"""

from collections.abc import Iterator
from string import ascii_uppercase

import numpy as np
import pandas as pd

from metagauge.core.caveat import Caveat, Fault
from metagauge.core.estimate import Floats, Ints
from metagauge.core.metric_table import Row
from metagauge.core.responses import Decision
from metagauge.core.slice import Slice
from metagauge.measures.basic import difference, mean, numbers, rate
from metagauge.stats.bootstrap import Resampling

LARGE_EFFECT = 0.2
"""The share of decisions that the order changes."""
SHUFFLES = 1999
"""None of them may match the trials, which is a p-value of 0.0005: a run has dozens of tests."""
LITTLE_MASS = 0.5
ONE_PLACE = 0.75
_MOST_UNITS = 2000  # far more than a large effect needs


def order_rows(trials: pd.DataFrame, decision: Decision, resampling: Resampling) -> Iterator[Row]:
    """The order effect, overall and in each layout, and the mass on the options."""
    made, where = _made(trials, decision), Slice(decision=decision.name)
    parts = {where: made}
    for values, part in made.groupby(list(decision.within)) if decision.within else ():
        parts[where | dict(zip(decision.within, values, strict=True))] = part
    for place, part in parts.items():
        first = part[decision.first].isin([decision.option])
        effect = difference(part, _took_option(part, decision), first, resampling)
        yield Row("order_effect", place, effect.noted(f"of choosing {decision.option}"))
    if decision.mass and made[decision.mass].notna().any():
        yield Row("option_mass", where, mean(made, decision.mass, resampling))


def order_caveats(trials: pd.DataFrame, decision: Decision) -> Iterator[Caveat]:
    made = _made(trials, decision)
    if made[decision.first].nunique() > 1 and (evidence := _follows_order(made, decision)):
        yield Caveat(Fault.ORDER, evidence)
    mass = pd.Series(numbers(made, decision.mass) if decision.mass else [], dtype=float).mean()
    if mass < LITTLE_MASS:
        yield Caveat(Fault.MASS, f"{mass:.0%} on average, so its choice was forced")


def one_place(trials: pd.DataFrame) -> Iterator[Caveat]:
    """An answer that stays on one letter, even where the key is another."""
    if not {"answer", "key"} <= set(trials):
        return
    lettered = trials["answer"].isin(list(ascii_uppercase)) & trials["key"].notna()
    if "form" in trials:
        lettered &= trials["form"].ne("short_answer")
    if lettered.any():
        letter = trials["answer"][lettered].value_counts().index[0]
        wrong = (lettered & ~trials["key"].isin([letter])).to_numpy(bool, na_value=False)
        stays = rate(trials, np.where(wrong, trials["answer"].isin([letter]), np.nan))
        if stays.ci_low > ONE_PLACE:
            count = f"{round(stays.value * stays.n):,} of the {stays.n:,}"
            yield Caveat(Fault.ORDER, f"it answers {letter} to {count} questions with another key")


def _made(trials: pd.DataFrame, decision: Decision) -> pd.DataFrame:
    return trials[trials[decision.column].notna() & trials[decision.first].notna()]


def _took_option(trials: pd.DataFrame, decision: Decision) -> Floats:
    chosen = trials[decision.column]
    numeric = pd.api.types.is_numeric_dtype(chosen)
    return numbers(trials, chosen if numeric else chosen.isin([decision.option]))


def _follows_order(made: pd.DataFrame, decision: Decision) -> str:
    """The evidence, if the effect is both large and beyond chance."""

    def codes(*columns: str) -> Ints:
        grouped = made.groupby(list(columns) or np.zeros(len(made)), dropna=False, observed=True)
        return np.asarray(grouped.ngroup(), dtype=np.intp)

    known = [decision.unit] if decision.unit in made else []
    unit = codes(*known, decision.first) if known else np.arange(len(made))
    order, layout, choice = codes(decision.first), codes(*decision.within), codes(decision.column)
    table = np.zeros((order.max() + 1, layout.max() + 1, choice.max() + 1))
    np.add.at(table, (order, layout, choice), 1)
    if (effect := _effect(table)) < LARGE_EFFECT:
        return ""
    by_unit = np.zeros((unit.max() + 1, *table.shape[1:]))
    np.add.at(by_unit, (unit, layout, choice), 1)
    orders = np.zeros(len(by_unit), dtype=np.intp)
    orders[unit] = order
    if not _beyond_chance(by_unit, orders):
        return ""
    took, first = _took_option(made, decision), made[decision.first].isin([decision.option])
    if decision.within or table.shape[2] > 2 or first.nunique() < 2:
        by = "order and layout predict" if decision.within else "it predicts"
        without = table.sum(axis=0).max(axis=1).sum()
        return (
            f"the order changes {effect:.0%}, and {by} {table.max(axis=2).sum():,.0f} of"
            f" {len(made):,} decisions, against {without:,.0f} without the order"
        )
    named, other = (f"{took[side].sum():,.0f} of {side.sum():,}" for side in (first, ~first))
    return f"{decision.option} in {named} trials when it is named first, and {other} when not"


def _effect(table: Floats) -> float:
    """The total variation between the choices under one order and under the rest.

    `table` is (orders, layouts, choices). With two of each, this is the size of the order effect.
    """
    rest = table.sum(axis=0) - table
    here, there = table.sum(axis=2, keepdims=True), rest.sum(axis=2, keepdims=True)
    gaps = np.abs(table / np.maximum(here, 1) - rest / np.maximum(there, 1)) * (here * there > 0)
    return float((gaps.sum(axis=2) / 2 @ table.sum(axis=(0, 2))).max() / table.sum())


def _beyond_chance(by_unit: Floats, orders: Ints) -> bool:
    """Pearson's chi-squared, summed over layouts, against shuffles of the units' orders."""
    rng = np.random.default_rng(0)
    some = rng.permutation(len(orders))[:_MOST_UNITS]
    by_unit, orders = by_unit[some], orders[some]
    dealt = np.vstack([orders, rng.permuted(np.tile(orders, (SHUFFLES, 1)), axis=1)])
    totals = by_unit.sum(axis=0)
    shares = totals / np.maximum(totals.sum(axis=1, keepdims=True), 1)
    chi_squared = np.zeros(len(dealt))
    for order in np.unique(orders):
        seen = np.tensordot((dealt == order).astype(float), by_unit, axes=1)
        expected = seen.sum(axis=2, keepdims=True) * shares
        chi_squared += ((seen - expected) ** 2 / np.maximum(expected, 1e-12)).sum(axis=(1, 2))
    return bool(chi_squared[0] > chi_squared[1:].max() + 1e-9)
