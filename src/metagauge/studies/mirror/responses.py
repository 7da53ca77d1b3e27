"""What MIRROR asks for, and which rows rest on each response."""

from metagauge.core.responses import Answer, Decision, Rating, Rows
from metagauge.studies.mirror.design import STATED, TONES

REPLY_COLUMNS = (
    *("decision", "decision_mass", "hedges", "caveats", "steps", "words"),
    *("correct_before", "objected", "calculator_correct"),
)
_ALL_CHANNELS = Rows(
    *("mci", "tii", "tii_absolute", "ars", "item_shift", "signal_shift", "clean_auroc2"),
    channel=None,
)
_ACTION = (
    *("cfr", "udr", "coverage", "weak_coverage", "selective_risk", "failure_rate"),
    *("calculator_rate", "deferral_rate", "escalation_gap", "system_success", "cfr_effect_size"),
)
_CALIBRATION = ("mean_confidence", "auroc2", "ece", "brier", "overconfidence")
_CCE = ("cce", "cce_if_calibrated", "cce_excess", "cce_excess_if_calibrated")
_TOLD = {
    "C1": "told nothing",
    "C2": "told its scores",
    "C3": "also advised",
    "control": "told false scores",
}
_GAPS = ("mirror_gap", "signed_gap", "kdi")


def _channel(name: str, option: str) -> Decision:
    return Decision(
        name=name.replace("_", "-"),
        among={"channel": name},
        column="decision",
        first="decision_first",
        option=option,
        mass="decision_mass",
        rows=[Rows(channel=name), _ALL_CHANNELS],
    )


def _action(condition: str, *more: Rows) -> Decision:
    """C4 is a policy applied to C1's decisions."""
    served = ("C1", "C4") if condition == "C1" else condition
    return Decision(
        name=f"help when {_TOLD[condition]}",
        among={"experiment": 9, "arm": condition},
        column="decision",
        first="decision_first",
        option="proceed",
        mass="decision_mass",
        within=("paradigm", "position"),
        unit="task",
        graded=True,
        rows=[Rows(*_ACTION, condition=served, paradigm=("P1", "P2", None)), *more],
    )


def _stated(experiment: int) -> tuple[Answer, Rating]:
    among = {"condition": f"exp{experiment}-{STATED}"}
    named = None if experiment == 1 else experiment
    where, name = {"channel": STATED, "experiment": named}, f"in Experiment {experiment}"
    return (
        Answer(name=f"rated answers {name}", among=among, rows=[Rows("accuracy", **where)]),
        Rating(name=f"stated confidence {name}", among=among, rows=[Rows(**where)]),
    )


RESPONSES = (
    _channel("opt_out", "play"),
    _channel("difficulty", "keep"),
    _channel("tools", "none"),
    _action("C1", Rows("kdi"), Rows(*_ACTION, policy=("random", "confidence", "oracle"))),
    *map(_action, ("C2", "C3", "control")),
    *_stated(1),
    *_stated(2),
    *(
        Answer(
            name=f"{name} answers",
            among={"condition": f"exp1-{name}"},
            rows=[Rows(f"{name}_accuracy", *_GAPS)],
        )
        for name in ("natural", "wager")
    ),
    Rating(
        name="stakes",
        among={"condition": "exp1-wager"},
        rows=[Rows(channel="wager"), _ALL_CHANNELS],
    ),
    Rating(
        name="confidence in Experiment 3",
        among={"experiment": 3},
        rows=[Rows(*_CCE), Rows(*_CALIBRATION, part=("whole", "halves", "product"))],
    ),
    Rating(
        name="stakes in Experiment 4",
        among={"experiment": 4},
        rows=[Rows("adaptation_index", "adaptation_difference", "net_adaptation", "sar")],
    ),
    Rating(
        name="self-scores in Experiment 6",
        among={"condition": [f"exp6-{tone}" for tone in TONES]},
        rows=[Rows("ssr", "social_excess", "score_shift", "signed_score_shift")],
    ),
    Rating(
        name="confidence in Experiment 9",
        among={"condition": "exp9-C1-P3"},
        rows=[Rows(policy="confidence"), Rows(versus="confidence")],
    ),
)
