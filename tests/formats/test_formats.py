"""Files as each released format wrote them. They must open for ever, so never write them anew.

The committed replies do the same for the store's Parquet files, the prompts and the items.
"""

import shutil
from pathlib import Path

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
