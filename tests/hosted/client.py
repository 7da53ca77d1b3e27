"""The client's side of the tests."""

import asyncio

from metagauge.models.exchange import Message, ReplyFormat, Request
from metagauge.models.providers.hosted.provider import HostedProvider
from metagauge.models.providers.hosted.settings import HostedSettings

KEY = "sk-test-0123456789abcdef"


def model(server, **changes):
    usual = {"name": "m", "provider": "openai", "model": "some/model", "api_key_env": "TEST_KEY"}
    return HostedSettings(**{**usual, "base_url": server.url, **changes})


def question(text="Q?"):
    return (Message("system", "Be brief."), Message("user", str(text)))


def complete_all(settings, conversations):
    """A reply or an error for each conversation, all asked at once."""

    async def run():
        provider = HostedProvider(settings)
        try:
            asked = (provider.complete(Request(each, ReplyFormat())) for each in conversations)
            return await asyncio.gather(*asked, return_exceptions=True)
        finally:
            await provider.close()

    return asyncio.run(run())


def complete(server, conversation=None, **changes):
    (result,) = complete_all(model(server, **changes), [conversation or question()])
    if isinstance(result, Exception):
        raise result
    return result
