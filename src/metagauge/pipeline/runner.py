"""The one way to run a study's protocol, whether to ask a model, to replay it or to plan."""

from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import replace
from pathlib import Path

from metagauge.config.schema import Config
from metagauge.core import layout
from metagauge.core.item import Item
from metagauge.core.study import STUDIES
from metagauge.core.text_judging import JudgeQuestion
from metagauge.core.trial import Trial
from metagauge.grading.judge import Case
from metagauge.models.dry_run import DryRunSession
from metagauge.models.session import Session
from metagauge.models.usage import Usage
from metagauge.pipeline.event_loop import run_to_end
from metagauge.pipeline.judging import (
    cases_of,
    judge_replies,
    open_items,
    questions_of,
    with_judged_texts,
)
from metagauge.pipeline.regrading import regraded
from metagauge.pipeline.served import with_versions


async def every_repeat(
    session: Session, config: Config, study: str, items: Sequence[Item]
) -> AsyncIterator[list[Trial]]:
    run = config.run(session.model.name, study)
    for repeat in range(run.model.repeats):
        session.repeat = repeat
        trials = await STUDIES[study].run_protocol(session, items, run)
        yield [replace(trial, repeat=repeat) if repeat else trial for trial in trials]


async def fill_store(session: Session, config: Config, study: str, items: Sequence[Item]) -> None:
    """Run the protocol for its requests alone, and then ask the judge.

    A dry run leaves the judge out: its requests are shared between models, and counted apart.
    """
    judge = None if isinstance(session, DryRunSession) else config.general.judge
    by_id = open_items(items) if judge else {}

    async def ask_all() -> None:
        for_judge: dict[Case | JudgeQuestion, None] = {}
        async for trials in every_repeat(session, config, study, items):
            if judge:
                for_judge |= dict.fromkeys(cases_of(trials, by_id))
                for_judge |= dict.fromkeys(questions_of(study, trials))
            trials.clear()
        await judge_replies(session, judge, for_judge)

    await session.in_rounds(ask_all)


def run_protocol(
    config: Config,
    model: str,
    study: str,
    items: Sequence[Item],
    send: bool,
    stores: Path | None = None,
    opened: Callable[..., Session] = Session,
) -> tuple[list[Trial], Usage]:
    """Every repeat's trials, graded. With `send` off, replies come from the store alone."""

    async def all_trials(session: Session) -> list[Trial]:
        served: dict[int, str] = {}
        session.served = served
        repeats = every_repeat(session, config, study, items)
        trials = with_versions([trial async for trials in repeats for trial in trials], served)
        by_id = open_items(items)
        verdicts = await judge_replies(session, config.general.judge, cases_of(trials, by_id))
        trials, record = regraded(trials, by_id, verdicts, config.general.grades)
        session.usage.grading = vars(record)
        return await with_judged_texts(session, config.general.judge, study, trials)

    async def collect() -> tuple[list[Trial], Usage]:
        folder = stores or layout.path(layout.STORES)
        async with opened(config.models[model], folder, send, config.others(study)) as session:
            trials = await session.in_rounds(lambda: all_trials(session))
        return trials, session.usage

    return run_to_end(collect())
