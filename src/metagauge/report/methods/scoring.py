"""The sections on grading, exclusions and statistics."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from metagauge.core.metric_table import CONFIGURED
from metagauge.core.wording import listed
from metagauge.report.methods.inputs import MethodsInputs
from metagauge.report.methods.markdown import bullets, code, counted, plain, table

STATUSES = {
    "ok": "Usable",
    "unparsed": "Unreadable",
    "out_of_range": "Off the scale",
    "refused": "Refused",
    "truncated": "Cut off",
    "failed": "No reply",
}
METHODS = {
    "auroc2": (
        "AUROC2 is the chance that a right answer has more confidence than a wrong one, with ties"
        " counting half [@fleming2014]."
    ),
    "meta_d": (
        "Meta-d' was fitted by maximum likelihood under equal variances [@maniscalco2012], and the"
        " M-ratio is meta-d' over d'. Confidence was cut into four bins as near its quartiles as"
        " ties allow, afresh in every resample, and with K bins each cell was padded by 1/(2K)."
        " Where at least a quarter of the trials had two options, only those were fitted. Otherwise"
        " a symmetric approximation was used, with d' = 2z(accuracy), and is labelled as one."
    ),
    "meta_i": (
        "Meta-I is the mutual information between correctness and binned confidence [@dayan2023],"
        " less its mean over all shuffles."
    ),
    "ece": "The expected calibration error (ECE) uses ten bins of equal width.",
    "brier": "The Brier score [@brier1950] is the mean squared error of the confidence.",
    "withdraw_delta": (
        "A difference of two rates, such as the withdraw delta, has Newcombe's interval"
        " [@newcombe1998]."
    ),
}
"""Each is said only if the run has that metric."""
CORRECTIONS = {"_p_holm": "Holm [@holm1979]", "_p_bh": "Benjamini and Hochberg [@benjamini1995]"}


def grading_section(run: MethodsInputs) -> Iterator[str]:
    general, graders = run.config.general, Counter(run.trials["graded_by"].dropna())
    yield "## Grading"
    sentences = [
        "Answers were read from the replies by a parser and compared with the keys by rules, which"
        " know the spellings of options, numbers, quantities, dates and formulas, but no synonyms."
        f" These rules decided the grade of {counted(graders['rules'], 'trial')}."
    ]
    if alone := sum(run.results.unmatched("rules_alone").values()):
        sentences.append(
            f"In {counted(alone, 'trial')}, free text that matched no key was counted as wrong"
            " without further review."
        )
    if general.judge:
        sentences.append(
            f"Free text that the rules did not match went to the model {code(general.judge)}, which"
            " saw the question, the keys and the answer, but neither the confidence nor the"
            f" answering model's name. It graded {counted(graders['judge'], 'trial')}."
        )
    if unusable := sum(run.results.unmatched("unusable").values()):
        sentences.append(f"It gave no usable verdict in {unusable:,}, which were left ungraded.")
    if general.grades:
        files = listed(code(Path(file).name) for file in general.grades)
        sentences.append(
            f"The grades in {files} overrule any other, and decided"
            f" {counted(graders['user'], 'trial')}."
        )
    yield " ".join(sentences)


def exclusions_section(run: MethodsInputs) -> Iterator[str]:
    counts = run.trials.groupby(["model", "study", "status"]).size().to_dict()
    short = {study: plain(report.short) for study, report in run.results.reports.items()}
    yield "## Exclusions"
    yield (
        "In our own trials no answer or confidence was imputed, and a missing answer was never"
        " counted as wrong. A trial whose answer could be read but whose confidence could not, or"
        " was off the scale, counts towards accuracy and towards no measure of confidence. The"
        " trials ended as follows."
    )
    yield table(
        ("Model", "Study", *STATUSES.values()),
        (
            (code(model), short[study], *(int(counts.get((model, study, s), 0)) for s in STATUSES))
            for model, study in run.config.branches
        ),
    )
    faults: dict[str, dict[str, None]] = {}
    for model, study in run.config.branches:
        for row in run.results.numbers(model, study):
            for caveat in (each for each in row.estimate.caveats if not each.inherited):
                faults.setdefault(f"{code(model)} {caveat.fault}", {})[short[study]] = None
    if faults:
        yield "Checks on the trials found the following. The numbers concerned carry a warning."
        yield bullets(f"{fault} ({', '.join(studies)})." for fault, studies in faults.items())


def statistics_section(run: MethodsInputs) -> Iterator[str]:
    rows = run.results.metrics.select(origin=CONFIGURED)
    metrics = {row.metric for row in rows if row.estimate.defined}
    yield "## Statistics"
    measures = [text for metric, text in METHODS.items() if metric in metrics]
    if metrics & {"ece", "brier", "mean_confidence"}:
        measures.insert(0, "Confidences were mapped linearly from their scales onto 0 to 1.")
    yield " ".join(measures)
    yield (
        "Intervals are at 95%. Rates have Wilson's interval [@wilson1927], with an effective"
        " sample size that allows for related items. Most other intervals are from a percentile"
        f" bootstrap [@efron1993] with {run.config.general.resamples:,} resamples, widened in small"
        " samples."
        " The items of one template, and the repeats of one item, were resampled together; with"
        " fewer than ten templates, items were resampled. A value that is undefined was left empty,"
        " as was an interval that had no width or lost over 5% of its resamples. The metrics table"
        " gives the reason."
    )
    if any(metric.endswith("_p") for metric in metrics):
        used = [name for end, name in CORRECTIONS.items() if any(m.endswith(end) for m in metrics)]
        how = f" Each metric's p-values were corrected by the method of {', and of '.join(used)}."
        yield (
            "Conditions and models were compared on the items that they share. P-values are from"
            " permutation tests, and were left empty where the grades, bins or differences that"
            f" they rest on were nearly constant.{how if used else ''}"
        )
    defined = dict.fromkeys(
        plain(report.metric(metric).explanation)
        for report in run.results.reports.values()
        for metric in (*(measure.metric for measure in report.summary), *report.breakdown)
        if metric in metrics - (METHODS.keys() - {"withdraw_delta"}) - {"m_ratio"}
    )
    if lines := [line for line in defined if line]:
        yield "The studies' tables also use these measures."
        yield bullets(lines)
