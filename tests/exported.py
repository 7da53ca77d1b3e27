"""Rows as they stand in metrics.csv, and back."""

import pandas as pd

from metagauge.core.metric_table import MetricTable, rows_for
from metagauge.report.results import declared_report


def table(rows, study, origin, model):
    return MetricTable(rows_for(origin, model, rows), study).frame()


def exported(rows):
    return MetricTable(rows).frame()


def read_back(*frames):
    return MetricTable.from_frame(pd.concat(frames))


def uncatalogued(study, rows):
    report = declared_report(study)
    return {name for name in {row.metric for row in rows} if not report.metric(name).definition}
