"""The reanalysis of the atlas, against its author's values."""

import pandas as pd
import pytest

from metagauge.core.metric_table import ANY, MetricTable
from metagauge.core.study import AnalysisSettings
from metagauge.plotting.saving import drawn_in_style
from metagauge.plotting.style import NothingToDrawError, Style
from metagauge.sources.atlas import read_author_auroc2
from metagauge.studies.analysis_data import FigureInputs
from metagauge.studies.rescaling.published import SCREENED, WHOLE, author_comparisons, reanalyse
from metagauge.studies.rescaling.study import STUDY, Settings
from tests.exported import read_back, uncatalogued
from tests.report.legibility import unfit_for_print


@pytest.fixture(scope="module")
def published(sources):
    return reanalyse({"atlas": sources / "atlas"}, AnalysisSettings(Settings(), resamples=40))


def test_auroc2_matches_the_author_in_all_198_cells(published, sources):
    author = read_author_auroc2(sources / "atlas")
    both = author.merge(
        published.metrics.select("auroc2", scale=ANY, domain=ANY).frame("domain"),
        on=["model", "domain", "n"],
    )
    assert len(both) == 198
    assert both["value"].to_numpy() == pytest.approx(both["auroc2"].to_numpy(), abs=5.01e-5)
    assert published.comparisons[0].agrees is True

    author.loc[0, "auroc2"] += 0.001
    verdict, *_ = author_comparisons(published.metrics, author)
    assert (verdict.agrees, verdict.recomputed[:9]) == (False, "197 equal")


def test_the_papers_top_three_claim_stands_beside_the_atlas(published):
    (claim,) = [row for row in published.comparisons if row.published == "over 78%"]
    assert claim.recomputed == "over 78% for 23 of 33 models; 41.7% to 99.9%, median 93.3%"


def test_every_row_has_an_interval_or_a_reason_and_the_approximation_is_labelled(published):
    metrics = published.metrics.frame()
    assert uncatalogued("rescaling", published.metrics) == set()
    assert set(metrics["origin"]) == {"published"}
    assert not metrics.duplicated(["model", "slice", "metric"]).any()
    assert (metrics["ci_low"].notna() | metrics["note"].ne("")).all()
    assert metrics.loc[metrics["metric"].eq("m_ratio"), "note"].str.contains("approximation").all()


def test_the_checks_find_the_known_faults_and_no_twins(published):
    def flagged(words):
        return [model for model, finding in published.checks if words in finding]

    assert flagged("default") == flagged("980 of 1,500") == ["GPT-oss-120B"]
    assert flagged("598 duplicated rows") == flagged("duplicated") == ["GLM-5"]
    assert len(flagged("Partial run")) == 12
    assert flagged("same replies") == []


def test_screening_gives_the_value_of_the_authors_later_correction(published):
    """From docs/parsing_protocol.md in the atlas's repository, at commit 493803f."""
    rows = published.metrics.frame().set_index(["model", "metric", "slice"]).sort_index()
    own = rows.loc[("GPT-oss-120B", "auroc2")]
    assert own.loc[str(WHOLE), "value"] == pytest.approx(0.530, abs=5e-4)
    assert own.loc[str(SCREENED), "value"] == pytest.approx(0.800, abs=5e-4)
    assert own.loc[str(SCREENED), "n"] == 518


@pytest.mark.parametrize("name", STUDY.figure_names(published=True))
def test_figures_show_the_atlas_alone_or_say_why_not(published, name):
    ours = read_back(published.metrics.frame()[:50].assign(origin="queried", model="ours"))
    metrics = MetricTable([*ours, *published.metrics])
    inputs, column = FigureInputs(metrics, pd.DataFrame(), {}, published.tables), Style(3.3)
    drawn = drawn_in_style(lambda: STUDY.figures[name].draw(inputs, column), column)
    assert unfit_for_print(drawn) == []
    assert drawn.data["model"].nunique() == 33
    assert set(drawn.data["origin"]) == {"published"}
    assert drawn.figure.get_figwidth() == 3.3
    with pytest.raises(NothingToDrawError):
        STUDY.figures[name].draw(FigureInputs(ours, pd.DataFrame(), {}), Style())
