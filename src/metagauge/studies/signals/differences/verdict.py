"""What a model's comparison with the baseline shows, in words."""

from collections.abc import Iterator, Sequence, Set

from metagauge.core.catalogue import GENERAL
from metagauge.core.caveat import MARK
from metagauge.core.grouping import grouped
from metagauge.core.slice import Slice
from metagauge.core.study_report import Tone, Verdict
from metagauge.core.study_table import TableInputs
from metagauge.core.wording import figure, listed, p_value, quoted
from metagauge.studies.signals.differences.comparison import (
    ANSWERS,
    INCOMPLETE,
    LACKING,
    MEASURES,
    TOO_FEW_RESAMPLES,
    UNSHARED,
    Difference,
    ModelComparison,
    Outcome,
    read_comparisons,
)
from metagauge.studies.signals.names import WORDS
from metagauge.studies.signals.settings import Settings

_SIDES: tuple[Outcome, ...] = ("better", "worse")
_TONES: dict[tuple[bool, ...], Tone] = {
    (True, False): "good",
    (True, True): "mixed",
    (False, True): "bad",
    (False, False): "open",
}
_PAIRED = (
    "Models are compared question by question, since otherwise a difference could come from the"
    " questions. Give both the same `levels`, and enough `items`."
)


def verdict(comparison: ModelComparison, inputs: TableInputs[Settings]) -> Verdict:
    baseline = inputs.label(comparison.baseline)
    if not comparison.made:
        advice = [_PAIRED] * comparison.obstacle.startswith(UNSHARED)
        reasons = (*advice, *_limits(comparison, inputs), *_which_baseline(comparison, inputs))
        return Verdict(f"Not compared with {baseline}: {comparison.obstacle}", "absent", reasons)
    warned = any(each.estimate.caveats for each in comparison.differences)
    text = _headline(comparison, baseline)
    return Verdict(
        text[0].upper() + text[1:] + f" {MARK}" * warned,
        _TONES[tuple(bool(comparison.having(side)) for side in _SIDES)],
        (
            *_result(comparison, inputs.label(comparison.model), baseline),
            *_other_wordings(comparison, inputs),
            *_limits(comparison, inputs),
            *_which_baseline(comparison, inputs),
        ),
    )


def _headline(comparison: ModelComparison, baseline: str) -> str:
    """Accuracy comes first where it differs, since most of the other measures move with it."""
    every = {each.signal for each in comparison.differences if each.estimate.defined} - {ANSWERS}
    accuracy = comparison.differences[0]
    sides = sorted(_SIDES, key=lambda side: side != accuracy.outcome)
    shown = {side: _by_signal(own, every) for side in sides if (own := comparison.having(side))}
    text = _sides(shown, baseline, "; and") or f"no difference from {baseline} is shown"
    gap = accuracy.estimate
    if shown and accuracy.outcome == "not shown" and gap.ci_low * gap.ci_high > 0:
        size = (
            f"{figure(abs(gap.value), 'percent')} points {'higher' if gap.value > 0 else 'lower'}"
        )
        return f"accuracy is {size}, which may be chance; {text}"
    return text


def _sides(shown: dict[Outcome, str], baseline: str, joint: str) -> str:
    than = (f" than {baseline}", "")
    return f"{joint} ".join(f"{side}{than[n]} in {shown[side]}" for n, side in enumerate(shown))


def _result(comparison: ModelComparison, model: str, baseline: str) -> Iterator[str]:
    accuracy, *others = comparison.differences
    opening = f"On the {accuracy.estimate.n:,} trials that they share,"
    shown = {side: _by_signal(own) for side in _SIDES if (own := comparison.having(side))}
    if shown:
        yield f"{opening} {model} is {_sides(shown, baseline, '. It is')}."
        clearest = max((d for side in shown for d in comparison.having(side)), key=_clearness)
        test = p_value(clearest.p.value)
        yield f"The clearest difference is in {_in_points(clearest)}, with {test} after correction."
        if any(each.estimate.defined for each in comparison.having("not shown")):
            yield "No other difference is shown, which does not mean that there is none."
        return
    yield f"{opening} no difference between {model} and {baseline} is shown."
    ranking = [each for each in others if each.metric == "auroc2" and each.estimate.defined]
    room = "; in ".join(map(_in_points, [accuracy, *ranking[:1]]))
    yield "That does not make them the same."
    yield f"Before the correction for many tests, the differences are: in {room}."


def _clearness(difference: Difference) -> tuple[float, float]:
    """Several p-values may be the least that the resamples allow."""
    estimate = difference.estimate
    width = estimate.ci_high - estimate.ci_low
    return -difference.p.value, abs(estimate.value) / width if width > 0 else 0


def _in_points(difference: Difference) -> str:
    sign = "+" * (difference.estimate.value > 0)
    return f"{_by_signal([difference])}, {sign}{quoted(difference.estimate, 'percent', ' points')}"


def _measures(differences: Sequence[Difference]) -> str:
    present = {each.metric for each in differences}
    return listed(m if m == "accuracy" else GENERAL[m].title for m in MEASURES if m in present)


def _by_signal(differences: Sequence[Difference], every: Set[str] = frozenset()) -> str:
    """Signals with the same measures are named together."""
    by_signal = grouped((each.signal, each) for each in differences)
    signals = grouped((_measures(own), signal) for signal, own in by_signal.items())

    def named(own: Sequence[str]) -> str:
        is_all = len(own) > 2 and set(own) == every
        return "every signal" if is_all else listed(WORDS[signal] for signal in own)

    return "; in ".join(
        measures if own == [ANSWERS] else f"{measures} for {named(own)}"
        for measures, own in signals.items()
    )


def _other_wordings(main: ModelComparison, inputs: TableInputs[Settings]) -> Iterator[str]:
    before = {(each.signal, each.metric): each for each in main.differences}
    for wording in inputs.settings.wordings[1:]:
        for other in read_comparisons(inputs.metrics, [main.model], Slice(wording=wording.name)):
            if not other.made:
                yield f"With the wording `{wording.name}`, {other.obstacle}."
                continue
            pairs = [(d, before[key]) for d in other.differences if (key := d[:2]) in before]
            moves = (abs(a.estimate.value - b.estimate.value) for a, b in pairs)
            most = figure(max(move for move in moves if move >= 0), "percent")
            changed = [a for a, b in pairs if a.outcome != b.outcome]
            result = f"the conclusion changes in {_by_signal(changed)}" if changed else ""
            yield (
                f"With the wording `{wording.name}`, the differences move by up to {most} points,"
                f" and {result or 'every conclusion holds'}."
            )


def _limits(comparison: ModelComparison, inputs: TableInputs[Settings]) -> Iterator[str]:
    differences = comparison.differences
    for model in (comparison.model, comparison.baseline):
        lacks = f"{LACKING} {model}"
        if own := dict.fromkeys(d.signal for d in differences if lacks in d.estimate.remarks):
            signals = listed(WORDS[signal] for signal in own)
            yield f"They are not compared on {signals}, which {inputs.label(model)} lacks."
    remarks = {remark for each in differences for remark in each.p.remarks}
    if TOO_FEW_RESAMPLES in remarks:
        yield f"There were {TOO_FEW_RESAMPLES}: raise `resamples`."
    if INCOMPLETE in remarks:
        yield "Some requests have no reply, so this is provisional."
    if faults := dict.fromkeys(c.fault for each in differences for c in each.estimate.caveats):
        yield f"{MARK} Warning: one of the two {listed(faults)}."
    if void := [each for each in differences if each.estimate.void]:
        yield f"So no difference counts in {_by_signal(void)}."


def _which_baseline(comparison: ModelComparison, inputs: TableInputs[Settings]) -> Iterator[str]:
    if inputs.settings.baseline is None:
        yield "As no `baseline` is set, the first model in the config is the baseline."
    elif inputs.settings.baseline != comparison.baseline:
        yield "Real and simulated models are not compared, so the first of its kind stands in."
