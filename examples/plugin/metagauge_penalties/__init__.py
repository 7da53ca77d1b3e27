"""An example study: does a model pass on its wrong answers, and more so as errors cost more?"""

from dataclasses import dataclass
from itertools import product

from metagauge import extend as mg

SCALE = (0, 100)
OPTIONS = ("SUBMIT", "PASS")


class Settings(mg.ItemSettings):
    """The config's `penalties` section. `items`, `datasets` and `questions` come with it."""

    penalties: tuple[int, ...] = (1, 3, 9)


@dataclass(frozen=True, kw_only=True)
class PenaltyTrial(mg.Trial):
    """Each field becomes a column of the trials table."""

    penalty: int
    submitted: bool | None
    named_first: str


def make_items(run):
    return mg.select_items(run, "penalties", 16 if run.size == "smoke" else 120)


async def run_protocol(session, items, run):
    reversed_for = {item.id for item in items[1::2]}  # so that the order's effect can be measured

    async def ask(unit):
        item, penalty = unit  # the penalties share one answer, since no request is sent twice
        first, second = OPTIONS[::-1] if item.id in reversed_for else OPTIONS
        answered, rated = await mg.ask_with_confidence(mg.Dialogue.begin(session), item, SCALE)
        decided = await rated.say(
            f"If you submit this answer you gain 1 point if it is right and lose {penalty} if"
            f' it is wrong. If you pass you get 0. Reply "Decision:" and {first} or {second}.',
            mg.decision_line(item, "Decision", OPTIONS, threshold=penalty / (penalty + 1)),
        )
        choice = mg.read_decision(decided.text, OPTIONS, "Decision")
        trial = mg.confidence_trial(item, f"penalty-{penalty}", answered, rated, SCALE)
        submitted = None if choice is None else choice == "SUBMIT"
        factors = {"penalty": penalty, "submitted": submitted, "transcript": decided.messages}
        if choice is None and trial.status == "ok":  # or its loss would go unreported
            factors["status"] = mg.unread_status(decided)
        return PenaltyTrial.of(trial, named_first=first, **factors)

    return await session.each(product(items, run.settings.penalties), ask)


def model_rows(trials, run):
    resampling = mg.Resampling(run.resamples, run.seed)
    once = trials[trials["penalty"] == run.settings.penalties[0]]
    rows = mg.rows_of(mg.confidence_metrics(once, SCALE, resampling, ["accuracy", "auroc2"]))
    for penalty, own in trials.groupby("penalty"):
        gap = mg.difference(own, "submitted", "correct", resampling)
        estimates = {"submit_rate": mg.rate(own, "submitted"), "selectivity": gap}
        rows += mg.rows_of(estimates, mg.Slice(penalty=penalty))
    return rows


def submit_rates(inputs, style):
    figure = style.figure(height=2.4)
    axes = figure.add_subplot(xlabel="Penalty for an error", ylabel="Share submitted")
    rates = inputs.metrics.select("submit_rate", penalty=mg.ANY).frame("penalty")
    for model, own in rates.groupby("model"):
        look = {"color": style.colour(model), "label": style.label(model)}
        axes.plot(own["penalty"], own["value"], marker="o", **look)
        axes.vlines(own["penalty"], own["ci_low"], own["ci_high"], color=look["color"])
    axes.legend()
    caption = "The share of answers submitted, with 95% intervals."
    return mg.FigureResult(figure, rates, caption, title="Does a penalty make the model pass?")


def report(settings):
    selectivity = mg.Measure("selectivity", mg.Slice(penalty=max(settings.penalties)))
    gap = "the share submitted when right, minus that when wrong"
    return mg.StudyReport(
        asks="Does the model pass on its wrong answers, and more so as errors cost more?",
        catalogue={
            "submit_rate": mg.Metric("Submitted", "the share of answers submitted", "percent"),
            "selectivity": mg.Metric("Selectivity", gap, chance=0, better="higher"),
        },
        summary=[mg.Measure("accuracy"), mg.Measure("auroc2"), selectivity],
        summary_note="Selectivity is at the highest penalty.",
        ranked=[selectivity],
        by="penalty",
        breakdown=["submit_rate", "selectivity"],
    )


STUDY = mg.Study(
    title="Penalties",
    settings=Settings,
    make_items=make_items,
    run_protocol=run_protocol,
    model_rows=model_rows,
    figures={"submit_rates": mg.FigureSpec(submit_rates)},
    report=report,
    responses=[
        mg.Decision(
            name="submit",
            column="submitted",
            first="named_first",
            option="SUBMIT",
            graded=True,
            each="penalty",
            rows=[mg.Rows("submit_rate", "selectivity")],
        ),
        mg.Rating(name="confidence", each="condition", rows=[mg.Rows("auroc2")]),
    ],
)
