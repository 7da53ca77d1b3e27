import asyncio

import pytest

from metagauge.models.exchange import Message, ModelStoppedError, ReplyField, ReplyFormat, Request
from metagauge.models.providers.local.provider import LocalProvider
from metagauge.models.providers.local.settings import LocalSettings

REQUEST = Request(
    (Message("user", "Why?"),), ReplyFormat((ReplyField("Answer", "choice", ("A", "B")),))
)


def described(**settings):
    return LocalSettings(**{"name": "m", "model": "org/model"} | settings).describe(REQUEST)


@pytest.mark.parametrize(
    "setting",
    [
        {"model": "b"},
        {"revision": "b"},
        {"dtype": "bfloat16"},
        {"guided": False},
        {"temperature": 1},
    ],
)
def test_what_changes_a_reply_changes_its_key(setting):
    assert described(**setting) != described()


def test_nothing_else_does():
    assert described(name="n", device="cuda", concurrency=3, levels=[1], family="f") == described()


def test_without_the_extra_the_message_says_how_to_get_it(monkeypatch):
    monkeypatch.setattr("metagauge.models.providers.local.provider.find_spec", lambda _: None)
    with pytest.raises(ModelStoppedError, match="`local` extra"):
        asyncio.run(LocalProvider(LocalSettings(name="m", model="x")).complete(REQUEST))
