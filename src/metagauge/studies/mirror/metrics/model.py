"""One model's rows of the metrics table, and its router's profile."""

from collections.abc import Callable

import pandas as pd

from metagauge.core.metric_table import Row, rows_of
from metagauge.core.slice import Slice
from metagauge.core.study import Run
from metagauge.measures.basic import rate
from metagauge.measures.outcomes import outcome_rates
from metagauge.router.fitting import profile_json
from metagauge.stats.bootstrap import Resampling
from metagauge.studies.mirror.design import PERCENT
from metagauge.studies.mirror.metrics.action import action_rows, weak_domain_rows
from metagauge.studies.mirror.metrics.composition import composition_rows
from metagauge.studies.mirror.metrics.feedback import feedback_rows
from metagauge.studies.mirror.metrics.frames import tidy
from metagauge.studies.mirror.metrics.framing import framing_rows
from metagauge.studies.mirror.metrics.profile import profile_rows
from metagauge.studies.mirror.metrics.social import social_rows
from metagauge.studies.mirror.metrics.transfer import transfer_rows
from metagauge.studies.mirror.study import MirrorSettings


def model_rows(trials: pd.DataFrame, run: Run[MirrorSettings]) -> list[Row]:
    settings, resampling = run.settings, Resampling(run.resamples, run.seed)
    trials = tidy(trials)
    first = trials[trials["temperature"].isna()]
    of = {number: first[first["experiment"] == number] for number in range(1, 10)}
    analyses: dict[int, Callable[[], list[Row]]] = {
        1: lambda: profile_rows(of[1], resampling),
        2: lambda: transfer_rows(of[2], of[1], resampling),
        3: lambda: composition_rows(of[3], resampling),
        4: lambda: feedback_rows(of[4], resampling),
        5: lambda: framing_rows(of[5], of[1], resampling),
        6: lambda: social_rows(of[6], resampling),
        9: lambda: action_rows(of[9], of[1], settings, resampling) + weak_domain_rows(of[9]),
    }
    rows = [row for number, rows in analyses.items() if settings.runs(number) for row in rows()]
    again = trials[trials["temperature"].notna()]
    if len(again):
        where = Slice(temperature=f"{settings.temperature:g}")
        rows += [row.within(where) for row in action_rows(again, of[1], settings, resampling)]
    rows += rows_of(outcome_rates(trials))
    for name, part in trials[["condition", "status", "item_id", "family"]].groupby("condition"):
        for status in sorted({"ok", *part["status"]}):
            share = rate(part, part["status"] == status)
            rows.append(Row(f"{status}_rate", Slice(calls=name), share))
    return rows


def router_profile(trials: pd.DataFrame, run: Run[MirrorSettings]) -> str:
    stated = trials[trials["condition"] == "exp1-stated"]
    about = f"{run.model.name} ({run.model.origin}), on the questions of MIRROR's Experiment 1"
    return profile_json(stated, PERCENT, about)
