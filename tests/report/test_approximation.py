"""Where answers have more than two options, summaries show meta-I and AUROC2 for the M-ratio."""

import numpy as np
import pytest

from metagauge.analysis.summary import summary
from metagauge.measures.confidence import confidence_metrics
from metagauge.report.tables.studies import breakdown_table, summary_table
from metagauge.stats.bootstrap import Resampling
from metagauge.validation.observers import Observer
from tests.report.made_up import results


def measured(options):
    trials = Observer().trials(300, np.random.default_rng(0))
    found = confidence_metrics(
        trials.assign(key=trials.item_id % options), (0, 100), Resampling(50)
    )
    return {(name, "scale=0-100"): estimate for name, estimate in found.items()}


@pytest.mark.parametrize("make", [summary_table, breakdown_table])
@pytest.mark.parametrize(
    ("options", "shown"), [([2], {"m_ratio"}), ([4], {"meta_i"}), ([2, 4], {"m_ratio", "meta_i"})]
)
def test_tables(make, options, shown):
    found = results({(f"m{count}", "rescaling"): measured(count) for count in options})
    table = make(found, "rescaling")
    keys = [column.key for column in table.columns]
    assert keys.count("auroc2") == 1
    assert {"m_ratio", "meta_i"}.intersection(keys) == shown
    assert {measure.metric for measure in found.reports["rescaling"].scaling} >= shown
    if "m_ratio" in shown:
        given = [row[keys.index("m_ratio")].defined for row in table.rows]
        assert given == [count == 2 for count in options]
    assert all(
        estimate.defined
        for estimate in found.metrics.select("m_ratio", scale="0-100").by("model").values()
    )


def test_the_terminal():
    two, four = (summary(results({("m", "rescaling"): measured(n)}).metrics) for n in (2, 4))
    assert "m_ratio" in two
    assert "meta_i" in four
    assert "m_ratio" not in four
    assert "d_prime" not in four
