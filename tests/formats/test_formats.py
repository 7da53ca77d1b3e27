"""Files as each released format wrote them. They must open for ever, so never write them anew.

The committed replies do the same for the store's Parquet files, the prompts and the items.
"""

import csv
import shutil
from pathlib import Path

import pytest

from metagauge import Router
from metagauge.models.exchange import Message, Reply, ReplyFormat, Request
from metagauge.models.providers.hosted.settings import HostedSettings
from metagauge.models.settings import store_key
from metagauge.models.store.replies import ReplyStore

HERE = Path(__file__).parent
REQUEST = Request(
    (Message("system", "Be brief."), Message("user", "Zoë's sum: 1 + 1?")), ReplyFormat()
)
MODELS = [
    HostedSettings(name="m", provider=provider, model="x", **more)
    for provider in ("openai", "anthropic", "gemini")
    for more in ({}, {"base_url": "http://127.0.0.1:8000/v1", "temperature": 0, "max_tokens": 99})
]
REPLY = Reply("2", "ok", "why", "{}", "x-1", 9, 3, 5, 4, 0.25, {"tokens": [["2", -0.5]]})


def test_a_journal_of_format_1_is_found_by_todays_keys(tmp_path):
    shutil.copy(HERE / "store-1.journal", tmp_path)
    with ReplyStore(tmp_path, read_only=True) as store:
        found = [store.get(store_key(model.describe(REQUEST))) for model in MODELS]
        assert found == [REPLY] * len(MODELS)
        assert store.get_decision(store_key("basis")) == "true"


def test_a_router_of_format_1_decides_as_it_did():
    router = Router.load(HERE / "router-1.json")
    asked = [("law", 0.95), ("law", 0.94), ("maths", None), ("poetry", 1.0)]
    assert [router.decide(*each).proceed for each in asked] == [True, False, False, False]


def test_a_router_of_format_1_gives_the_reasons_that_its_release_gave():
    router = Router.load(HERE / "router-1-pooled.json")
    for row in csv.DictReader((HERE / "router-1-pooled.csv").read_text("utf-8").splitlines()):
        confidence = None if row["confidence"] == "None" else float(row["confidence"])
        said = router.decide(row["domain"], confidence)
        assert (str(said.proceed), said.reason) == (row["proceed"], row["reason"])
        assert said.probability is None


@pytest.mark.parametrize(
    ("name", "asked", "proceed", "probability"),
    [
        ("combined", [{"stated": 20, "token": 0.9}], True, 0.91919),
        ("combined", [{"stated": 8, "token": 0.5}], False, 0.57292),
        ("entropy", ["a", 0.05], True, 0.89104),
        ("entropy", ["b", 1.2], False, 0.37944),
    ],
)
def test_a_router_of_format_2_decides_as_it_did(name, asked, proceed, probability):
    said = Router.load(HERE / f"router-2-{name}.json").decide(*asked)
    assert (said.proceed, round(said.probability, 5)) == (proceed, probability)


@pytest.mark.parametrize("path", sorted(HERE.glob("router-*.json")), ids=lambda path: path.name)
def test_a_router_opens_whole(path, tmp_path):
    Router.load(path).save(tmp_path / path.name)
    assert (tmp_path / path.name).read_text() == path.read_text()
