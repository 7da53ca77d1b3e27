"""What the Battery asks for, and which rows rest on each response."""

from metagauge.core.responses import Decision, Rating, Rows

_FITTED = ("auroc2", "meta_d", "m_ratio", "convergence_rho")
_BOTH = (
    Rows("withdraw_and_bet_rate"),
    Rows(*_FITTED, rating="decisions"),
    Rows("task_score", track=("T2", None)),
)
_DISSOCIATION = ("dissociation_r", "dissociation_rho")
_KEEP = Rows(
    *("withdraw_delta", "keep_rate", "keep_rate_right", "keep_rate_wrong", "confidence_keep_rho"),
    *("profile", "profile_stability", "profile_share", "profile_count", "cohens_d"),
    *("sensitivity_rank", "rank_rho", "accuracy_delta_r", "convergence_rho", *_DISSOCIATION),
    *("split_half_r", "spearman_brown", "cronbach_alpha", "track_r"),
)


def _decision(name: str, option: str, *rows: Rows, graded: bool = False) -> Decision:
    first, mass = f"{name}_first", f"{name}_option_mass"
    return Decision(
        name=name, column=name, first=first, option=option, mass=mass, rows=rows, graded=graded
    )


RESPONSES = (
    _decision(
        "keep", "KEEP", _KEEP, Rows("auroc2", rating="keep_probability"), *_BOTH, graded=True
    ),
    _decision("bet", "BET", Rows("bet_delta", "bet_rate"), *_BOTH, graded=True),
    _decision("forecast", "YES", Rows("forecast_rate", "forecast_gain")),
    _decision(
        "path",
        "ANSWER_DIRECTLY",
        Rows("direct_rate", "hint_rate", "decline_rate", *_DISSOCIATION),
        Rows("task_score", track=("T6", None)),
    ),
    Rating(
        name="confidence in the calibration track",
        rows=[Rows(*_FITTED, "confidence_keep_rho", track="T2")],
    ),
)
