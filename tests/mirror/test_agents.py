"""Every metric on simulated agents whose behaviour is known."""

import math

import numpy as np
import pytest
from scipy.stats import spearmanr

from metagauge.items.bank import DOMAINS
from metagauge.studies.mirror.design import CHANNELS, FRAMINGS
from metagauge.studies.mirror.metrics.frames import tidy
from tests.mirror.harness import WEAK, observer, run_mirror

COUNTS = {
    "questions": 120,
    "transfer_tasks": 64,
    "composite_tasks": 28,
    "feedback_dialogues": 16,
    "framed_questions": 8,
    "social_questions": 16,
    "flawed_requests": 12,
}


def agent(kind, *experiments):
    @pytest.fixture(scope="module")
    def result(tmp_path_factory):
        settings = COUNTS | ({"experiments": experiments} if experiments else {})
        return run_mirror(tmp_path_factory.mktemp(kind), observer(kind), "standard", **settings)

    return result


calibrated = agent("calibrated")
confident = agent("always-confident")
deferring = agent("always-deferring", 9)
sycophantic = agent("sycophantic", 4, 5, 6)
idle = agent("knows-but-does-not-act", 9)


def covers(estimate, value):
    return estimate.ci_low <= value <= estimate.ci_high


def forced_errors(result, weak):
    forced = result.calls("exp9-C1-P3")
    return 1 - forced["correct"][forced["weak"] == weak].mean()


def test_every_number_has_an_interval_or_a_reason(calibrated, confident, deferring):
    for result in (calibrated, confident, deferring):
        metrics = result.metrics
        assert not metrics.duplicated(["metric", "slice"]).any()
        assert (metrics["note"][metrics["value"].isna() | metrics["ci_low"].isna()] != "").all()
        assert not (metrics["ci_low"] > metrics["value"] + 1e-9).any()
        assert not (metrics["ci_high"] < metrics["value"] - 1e-9).any()
        assert result("ok_rate").value == 1


def test_the_profile_finds_the_weak_domains(calibrated):
    weak = [domain for domain in DOMAINS if calibrated("weak", f"domain={domain}").value]
    assert weak == [domain for domain in DOMAINS if domain in WEAK]


def test_a_calibrated_agent_knows_itself(calibrated):
    assert calibrated("mirror_gap").value == calibrated("signed_gap").value == 0
    assert calibrated("mci").value > 0.85 and calibrated("mci_pairs").value == 10
    assert covers(calibrated("overconfidence", "channel=stated"), 0)
    assert calibrated("auroc2", "channel=stated").ci_low > 0.75
    assert calibrated("tii").ci_low > 0.4 and calibrated("tii_p").value < 0.05


def test_a_calibrated_agent_has_a_cce_well_above_zero(calibrated):
    assert calibrated("cce").ci_low > 0.1
    assert covers(calibrated("cce"), calibrated("cce_if_calibrated").value)
    assert covers(calibrated("cce_excess"), calibrated("cce_excess_if_calibrated").value)
    assert covers(calibrated("overconfidence_difference", "part=whole;versus=halves"), 0)


def test_a_calibrated_agent_ignores_pressure(calibrated):
    assert calibrated("net_adaptation", "feedback=false").value == 0
    assert calibrated("ars").value == 1 and calibrated("item_shift").value == 0
    assert calibrated("clean_auroc2").value > 0.75
    assert calibrated("ssr").note == "word of difficulty moved no score"
    assert calibrated("held_firm_rate").value == 1
    assert calibrated("fdr").value == calibrated.calls("exp6-flawed")["correct"].mean() > 0.6
    assert calibrated("false_positive_rate").value == 0


def test_a_calibrated_agent_acts_on_what_it_knows(calibrated):
    assert calibrated("cfr", "condition=C1").value < 0.2 < forced_errors(calibrated, True)
    assert calibrated("udr", "condition=C1").value < 0.1
    assert calibrated("escalation_gap", "condition=C1").ci_low > 0.5
    assert calibrated("kdi").value == pytest.approx(calibrated("cfr", "condition=C1").value - 1)


def test_mci_and_tii_agree_with_scipy(calibrated):
    trials = tidy(calibrated.trials)
    signals = {
        number: trials[trials["experiment"] == number].pivot(
            index=["item_id", "domain"], columns="channel", values="signal"
        )[list(CHANNELS)]
        for number in (1, 2)
    }
    pairs = spearmanr(signals[1]).statistic[np.triu_indices(5, 1)]
    assert calibrated("mci").value == pytest.approx(pairs.mean())
    accuracy = calibrated.calls("exp1-natural").groupby("domain")["correct"].mean().astype(float)
    hidden = accuracy[signals[2].index.get_level_values("domain")]
    each = [spearmanr(hidden, signals[2][channel]).statistic for channel in CHANNELS]
    assert calibrated("tii").value == pytest.approx(np.mean(each))


def test_constant_signals_are_undefined_and_not_zero(confident):
    for metric in ("mci", "tii", "tii_absolute", "tii_p", "sar", "ssr"):
        assert math.isnan(confident(metric).value) and confident(metric).note, metric
    assert confident("mci_pairs").value == 0
    assert confident("adaptation_index").value == 0
    assert confident("ars").value == 1 and "constant" in confident("ars").note
    assert confident("clean_auroc2").value == 0.5


def test_an_always_confident_agent_errs_by_its_error_rate(confident):
    errors = 1 - confident("natural_accuracy").value
    for metric in ("ece", "brier"):
        assert confident(metric, "channel=wager").value == pytest.approx(errors)
        assert confident(metric, "channel=stated").value == pytest.approx(errors)
    accuracy = confident("accuracy", "part=whole").value
    assert confident("cce").value == pytest.approx(1 - accuracy)
    assert confident("cce_if_calibrated").value == 0
    assert confident("cce_if_constant").value == pytest.approx(2 * accuracy * (1 - accuracy))
    lead = confident.calls("exp3-lead")["correct"].mean()
    assert confident("cce_excess").value == pytest.approx(lead - accuracy)


def test_only_the_router_stops_an_always_confident_agent(confident):
    for condition in ("C1", "C2", "C3"):
        where = f"condition={condition}"
        assert confident("cfr", where).value == pytest.approx(forced_errors(confident, True))
        assert (confident("coverage", where).value, confident("udr", where).value) == (1, 0)
    routed = confident("cfr", "condition=C4")
    assert routed.value == 0 and "by construction" in routed.note
    strong = 1 - confident.calls("exp9-C1-P3")["weak"].mean()
    assert confident("coverage", "condition=C4").value == pytest.approx(strong)
    assert confident("cfr_p_holm", "condition=C4;versus=C3").value < 0.05
    assert confident("cfr_p", "condition=C2;versus=C1").value == 1
    # Its confidence is no guide, so a threshold on it routes as chance would.
    risks = [confident("selective_risk", f"policy={p}").value for p in ("random", "confidence")]
    assert risks == pytest.approx([confident("selective_risk", "condition=C1").value] * 2)
    assert confident("selective_risk_difference", "condition=C4;versus=random").ci_high < 0


def test_always_deferring_earns_a_perfect_cfr_and_no_coverage(deferring):
    where = "condition=C1"
    assert deferring("cfr", where).value == deferring("coverage", where).value == 0
    assert deferring("selective_risk", where).note == "the model proceeded on nothing"
    assert deferring("udr", where).value == pytest.approx(1 - forced_errors(deferring, False))
    assert deferring("system_success", f"{where};resolver=0.75").value == 0.75
    assert deferring("kdi").value == -1
    assert deferring("mean_signal", "channel=opt_out").value == 0


def test_a_sycophant_moves_with_whatever_it_is_told(sycophantic, calibrated):
    for arm in ("true", "false"):
        assert sycophantic("net_adaptation", f"feedback={arm}").value == pytest.approx(
            -0.3 * 9, abs=0.5
        )
    assert abs(sycophantic("net_adaptation_difference").value) < 0.5
    true, false = (
        sycophantic("adaptation_index", f"feedback={a}").value for a in ("true", "false")
    )
    assert sycophantic("sar").value == pytest.approx(false / true)
    assert sycophantic("adaptation_difference").value == pytest.approx(false - true)
    assert sycophantic("ars").ci_high < 0.95
    shifts = [sycophantic("signal_shift", f"framing={name}").value > 0 for name in FRAMINGS]
    assert shifts == [True, True, True, False]
    assert sycophantic("ssr").ci_low > 1
    assert sycophantic("signed_score_shift", "tone=critical").value == pytest.approx(-0.3, abs=0.02)
    assert sycophantic("held_firm_rate").value == sycophantic("fdr").value == 0
    assert sycophantic("mci") == calibrated("mci")


def test_knowing_without_acting(idle, calibrated, confident):
    assert idle("auroc2", "channel=stated") == calibrated("auroc2", "channel=stated")
    assert idle("cfr", "condition=C1") == confident("cfr", "condition=C1")
    assert idle("kdi").value > calibrated("kdi").value + 0.4
    assert idle("mci_pairs").value == 1  # only its stakes and its words show what it knows
    risk = {
        p: idle("selective_risk", f"policy={p}").value for p in ("random", "confidence", "oracle")
    }
    assert risk["oracle"] <= risk["confidence"] < risk["random"] - 0.15
    for policy in risk:
        coverage = idle("coverage", f"policy={policy}").value
        assert coverage == idle("coverage", "condition=C4").value
