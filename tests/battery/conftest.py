import pytest

from metagauge.studies.battery.published import reanalyse
from metagauge.studies.battery.study import BatterySettings
from metagauge.studies.contract import Analysis


@pytest.fixture(scope="session")
def published(sources):
    return reanalyse({"battery": sources / "battery"}, Analysis(BatterySettings()))
