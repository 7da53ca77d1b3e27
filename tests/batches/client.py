"""The client's side of the tests: short conversations, asked in rounds."""

import asyncio

from metagauge.models.exchange import Message, ReplyFormat
from metagauge.models.providers.hosted.batches.ledger import Ledger
from metagauge.models.providers.hosted.settings import HostedSettings
from metagauge.models.session import Session

VENDORS = ["openai", "anthropic", "gemini"]
FORMS = [*VENDORS, "responses"]
PRICES = {"input": 1000, "output": 10_000}
"""A reply of the test server costs 0.2 directly."""


def settings(server, form, **changes):
    vendor = "openai" if form == "responses" else form
    usual = {"name": "m", "provider": vendor, "model": "some-model", "api_key_env": "TEST_KEY"}
    usual |= {"base_url": server.url(vendor), "batch": True}
    return usual | ({"api": form} if form == "responses" else {}) | changes


def model(server, form, **changes):
    return HostedSettings(**settings(server, form, **changes))


async def converse(session, number, turns):
    messages = (Message("system", "Be brief."),)
    for turn in range(turns):
        messages += (Message("user", f"Question {number}.{turn}"),)
        reply = await session.ask(messages, ReplyFormat())
        if reply.outcome != "ok":
            break
        messages += (Message("assistant", reply.text),)
    return reply


async def asking(model, stores, numbers=range(6), turns=1):
    async with Session(model, stores) as session:
        replies = await session.in_rounds(
            lambda: session.each(numbers, lambda number: converse(session, number, turns))
        )
    return replies, session.usage


def ask(*arguments, **named):
    """The last reply of each conversation, and what the session used."""
    return asyncio.run(asking(*arguments, **named))


def leave_pending(server, model, stores, step="poll", **named):
    """Interrupt a run once the server has carried out that step."""

    async def run():
        loop, task = asyncio.get_running_loop(), asyncio.current_task()

        def interrupt(done):
            if done == step:
                loop.call_soon_threadsafe(task.cancel)
                raise ConnectionError

        server.after = interrupt
        try:
            await asking(model, stores, **named)
        except asyncio.CancelledError:
            server.after = lambda step: None

    asyncio.run(run())
    assert pending(stores)


def pending(stores):
    return Ledger(stores / "m").pending()


def outcomes(replies):
    return [reply.outcome for reply in replies]
