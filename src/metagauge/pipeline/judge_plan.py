"""What the judge has still to be asked, over all models and studies."""

import zlib
from collections import Counter

from metagauge.config.schema import Config
from metagauge.core import layout
from metagauge.core.study import STUDIES
from metagauge.core.text_judging import JudgeQuestion
from metagauge.grading.judge import Case
from metagauge.models.dry_run import DryRunSession, StubReply
from metagauge.models.exchange import Conversation, Reply, ReplyFormat
from metagauge.pipeline.event_loop import run_to_end
from metagauge.pipeline.items import make_items
from metagauge.pipeline.judging import ask_judge, cases_of, open_items, questions_of
from metagauge.pipeline.runner import every_repeat

_UNSEEN = "unseen words"


class _AlwaysOtherWords(StubReply):
    """The most that a judge can cost: no answer matches its key, or any other answer."""

    def reply(self, conversation: Conversation, expected: ReplyFormat) -> Reply:
        lines = super().reply(conversation, expected).text.split("\n")
        for place, line in enumerate(expected.lines):
            if line.form == "text":
                mark = zlib.crc32(repr((conversation, place)).encode())
                lines[place] = f"{line.label}: {_UNSEEN} {mark}"
        return Reply("\n".join(lines))


def rehearse_judge(config: Config, judge: str) -> list[Counter[str]]:
    """The judge's counts for the stored answers alone, and if every missing one needs it too."""
    stores = layout.path(layout.STORES)
    stored: dict[Case | JudgeQuestion, None] = {}
    possible: dict[Case | JudgeQuestion, None] = {}

    async def collect(model: str, study: str) -> None:
        items = make_items(config, model, study)
        if not (by_id := open_items(items)) and not STUDIES[study].text_judging:
            return
        stub = _AlwaysOtherWords("wrong", -1)
        async with DryRunSession(config.models[model], stores, stub, config.others(study)) as dry:
            async for trials in every_repeat(dry, config, study, items):
                asker = zlib.crc32(f"{model} {dry.repeat}".encode())
                for asked in cases_of(trials, by_id) + questions_of(study, trials):
                    if isinstance(asked, Case) and asked.answer.startswith(_UNSEEN):
                        possible[asked._replace(answer=f"{asked.answer} {asker}")] = None
                    elif isinstance(asked, JudgeQuestion) and _UNSEEN in asked.text:
                        possible[asked._replace(text=f"{asked.text} {asker}")] = None
                    else:
                        stored[asked] = None

    async def count(asked: list[Case | JudgeQuestion]) -> Counter[str]:
        async with DryRunSession(config.every_model[judge], stores) as dry:
            await ask_judge(dry, asked)
        return dry.counts[judge]

    for branch in config.branches:
        run_to_end(collect(*branch))
    return [run_to_end(count(cases)) for cases in ([*stored], [*stored, *possible])]
