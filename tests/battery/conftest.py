import pytest

from metagauge.core.study import AnalysisSettings
from metagauge.studies.battery.published import reanalyse
from metagauge.studies.battery.study import BatterySettings


@pytest.fixture(scope="session")
def published(sources):
    return reanalyse({"battery": sources / "battery"}, AnalysisSettings(BatterySettings()))
