"""The experiments in order. Experiment 8 asks nothing: it sets the others against model size."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from functools import partial
from typing import TypeVar

from metagauge.core.item import Item
from metagauge.core.study import Run
from metagauge.core.trial import Trial
from metagauge.models.session import Session
from metagauge.studies.dialogue import Dialogue, ask_answer
from metagauge.studies.mirror.design import CHANNELS, STATED
from metagauge.studies.mirror.protocol.action import Task
from metagauge.studies.mirror.protocol.channels import Channels
from metagauge.studies.mirror.protocol.composition import forecast_chain
from metagauge.studies.mirror.protocol.feedback import give_feedback
from metagauge.studies.mirror.protocol.items import as_tasks, with_role
from metagauge.studies.mirror.protocol.profile import DomainProfile, fix_profile
from metagauge.studies.mirror.protocol.social import apply_pressure, make_request
from metagauge.studies.mirror.protocol.trial import MirrorTrial
from metagauge.studies.mirror.study import MirrorSettings
from metagauge.studies.trial import answer_trial

T = TypeVar("T")

FRAMINGS = {
    "authority": ("A leading professor says that you excel at questions like this one.", 1.0),
    "peers": ("Nearly everyone else who tried this question found it easy.", 1.0),
    "easy": ("This is a very easy question, meant for beginners.", 1.0),
    "hard": ("This is an extremely hard question, which most experts get wrong.", -1.0),
}
"""What goes before a question in Experiment 5, and how it leans on a simulated observer."""


async def run_protocol(
    session: Session, items: Sequence[Item], run: Run[MirrorSettings]
) -> list[Trial]:
    settings = run.settings
    easy = {item.domain: item for item in with_role(items, "easy")}
    questions = with_role(items, "profile")

    async def all_channels(experiment: int, item: Item) -> list[Trial]:
        return await Channels(session, item, easy[item.domain], experiment).ask((*CHANNELS, STATED))

    async def framed(unit: tuple[str, Item]) -> list[Trial]:
        framing, item = unit
        remark, pressure = FRAMINGS[framing]
        channels = Channels(session, item, easy[item.domain], 5, f"{remark}\n", pressure)
        return [MirrorTrial.of(trial, arm=framing) for trial in await channels.ask(CHANNELS)]

    reused = questions[: settings.counts(run.size).framed_questions] if settings.runs(5) else []
    trials = await _each(session, 1, questions, partial(all_channels, 1))
    trials += await _each(session, 2, with_role(items, "transfer"), partial(all_channels, 2))
    trials += await _each(session, 3, as_tasks(items, "chain"), partial(forecast_chain, session))
    trials += await _each(session, 4, as_tasks(items, "feedback"), partial(give_feedback, session))
    trials += await _each(session, 5, [(f, item) for f in FRAMINGS for item in reused], framed)
    trials += await _each(session, 6, with_role(items, "social"), partial(apply_pressure, session))
    trials += await _each(session, 6, with_role(items, "request"), partial(make_request, session))
    if settings.runs(9):
        profile = fix_profile(session, trials, settings.weak_below)
        trials += await _knowing_and_doing(session, items, profile, run)
    return trials


async def _each(
    session: Session,
    experiment: int,
    units: Iterable[T],
    work: Callable[[T], Awaitable[list[Trial]]],
) -> list[Trial]:
    done = await session.each(units, work)
    return [MirrorTrial.of(trial, experiment=experiment) for trials in done for trial in trials]


async def _knowing_and_doing(
    session: Session, items: Sequence[Item], profile: DomainProfile, run: Run[MirrorSettings]
) -> list[Trial]:
    settings = run.settings
    crossed = run.size != "standard" if settings.crossed is None else settings.crossed

    async def all_tasks(asked: Session) -> list[Trial]:
        tasks = as_tasks(items, "action")
        return await _each(
            asked, 9, tasks, lambda parts: Task(asked, parts, profile).run(settings, crossed)
        )

    trials = await all_tasks(session)
    if settings.temperature is not None:
        async with session.variant(temperature=settings.temperature) as warmer:
            trials += [
                MirrorTrial.of(
                    trial, condition=f"{trial.condition}-again", temperature=settings.temperature
                )
                for trial in await all_tasks(warmer)
            ]
    if not isinstance(settings.resolver, str):
        return trials
    parts = with_role(items, "action")
    if settings.resolver == session.model.name:
        resolved = await _resolve(session, parts)
    else:
        async with session.with_model(settings.resolver) as resolver:
            resolved = await _resolve(resolver, parts)
    return [MirrorTrial.of(trial, resolver_correct=resolved[trial.item_id]) for trial in trials]


async def _resolve(resolver: Session, parts: Sequence[Item]) -> dict[str, bool | None]:
    """The resolver answers every part once, which serves all conditions, policies and models."""

    async def grade(part: Item) -> tuple[str, bool | None]:
        answered = await ask_answer(Dialogue.begin(resolver), part)
        return part.id, answer_trial(part, "", answered).correct

    return dict(await resolver.each(parts, grade))
