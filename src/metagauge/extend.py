"""What a plugin needs to add a study, a dataset or a provider. docs/extending.md shows how."""

from metagauge.core.catalogue import Metric
from metagauge.core.dataset import Dataset
from metagauge.core.estimate import Estimate
from metagauge.core.item import Item
from metagauge.core.metric_table import ANY, MetricTable, Row, rows_of
from metagauge.core.responses import Answer, Decision, Rating, Rows
from metagauge.core.slice import Slice
from metagauge.core.study import FigureSpec, Run, Study
from metagauge.core.study_methods import StudyMethods
from metagauge.core.study_report import Measure, StudyReport
from metagauge.core.study_table import StudyTable, TableRow
from metagauge.core.trial import Trial
from metagauge.items.selection import select_items
from metagauge.items.settings import ItemSettings
from metagauge.measures.basic import difference, rate
from metagauge.measures.confidence import confidence_metrics
from metagauge.models.exchange import ModelStoppedError, Reply, Request, RequestFailedError
from metagauge.models.session import Session
from metagauge.models.settings import ModelSettings
from metagauge.plotting.style import FigureResult
from metagauge.replies.decision import read_decision
from metagauge.stats.bootstrap import Resampling
from metagauge.studies.dialogue import Dialogue, ask_with_confidence, decision_line
from metagauge.studies.trial import confidence_trial, unread_status

__all__ = [
    "ANY",
    "Answer",
    "Dataset",
    "Decision",
    "Dialogue",
    "Estimate",
    "FigureResult",
    "FigureSpec",
    "Item",
    "ItemSettings",
    "Measure",
    "Metric",
    "MetricTable",
    "ModelSettings",
    "ModelStoppedError",
    "Rating",
    "Reply",
    "Request",
    "RequestFailedError",
    "Resampling",
    "Row",
    "Rows",
    "Run",
    "Session",
    "Slice",
    "Study",
    "StudyMethods",
    "StudyReport",
    "StudyTable",
    "TableRow",
    "Trial",
    "ask_with_confidence",
    "confidence_metrics",
    "confidence_trial",
    "decision_line",
    "difference",
    "rate",
    "read_decision",
    "rows_of",
    "select_items",
    "unread_status",
]
