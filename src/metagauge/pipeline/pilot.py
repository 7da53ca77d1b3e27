"""Choose the level of a model with `levels: auto`, and record how that went."""

import json
from collections import Counter
from collections.abc import Sequence
from functools import partial

from metagauge.config.schema import Config
from metagauge.core import layout
from metagauge.core.section import CLOSE_CALL_LEVELS, LEVELS
from metagauge.items.bank import PILOT
from metagauge.items.close_calls.tables import check_tables
from metagauge.models.dry_run import TYPICAL, DryRunSession, StubReply
from metagauge.models.session import Session
from metagauge.models.usage import Usage
from metagauge.pipeline.event_loop import run_to_end
from metagauge.pipeline.items import make_items
from metagauge.pipeline.levels import at_levels
from metagauge.pipeline.query import ask_model
from metagauge.pipeline.recording import Recorder
from metagauge.pipeline.retries import ask_for_retry
from metagauge.studies.pilot import USABLE, Pilot, run_pilot

UNLIKE_LEVELS = (LEVELS[2], CLOSE_CALL_LEVELS[0])
PLANNED_LEVELS = (LEVELS[0], LEVELS[-1], CLOSE_CALL_LEVELS[0])
"""Those with the shortest questions, the longest, and the studies' hard forms."""


def needs_pilot(config: Config, model: str) -> bool:
    """Whether any of its items depend on the level. A bad file or table stops the run here."""
    studies = config.only([model]).studies
    easy, hard = (at_levels(config, model, [level]) for level in UNLIKE_LEVELS)
    items = {study: make_items(easy, model, study) for study in studies}
    needed = any(items[study] != make_items(hard, model, study) for study in studies)
    if needed:
        check_tables()
    return needed


async def choose_level(config: Config, model: str) -> Usage:
    """Like a query, a pilot that ends early still succeeds, and the next run resumes it."""
    pilot, usage = None, Usage()
    if needs_pilot(config, model):
        work = partial(_in_rounds, seed=config.general.seed)
        usage = await ask_model(config.models[model], {}, f"{model}, {PILOT}", work)
        pilot = await _replay(config, model)
    _record(model, pilot, usage)
    return usage


def recall_level(config: Config, model: str) -> None:
    """As `choose_level`, from the store alone."""
    pilot = run_to_end(_replay(config, model)) if needs_pilot(config, model) else None
    _record(model, pilot, Usage())


def rehearse_pilot(config: Config, model: str) -> tuple[list[Sequence[int]], list[Counter[str]]]:
    """The levels that a plan must allow for, and the pilot's counts as it goes up and down."""

    async def rehearse(stub: StubReply) -> Counter[str]:
        async with DryRunSession(config.models[model], layout.path(layout.STORES), stub) as session:
            await _in_rounds(session, config.general.seed)
        return session.counts[model]

    if not needs_pilot(config, model):
        return [LEVELS], []
    pilot = run_to_end(_replay(config, model))
    levels = PLANNED_LEVELS if pilot.problem else (pilot.level,)
    counts = [run_to_end(rehearse(stub)) for stub in (TYPICAL, StubReply("wrong", 0))]
    return [[level] for level in levels], counts


async def _in_rounds(session: Session, seed: int) -> Pilot:
    return await session.in_rounds(partial(run_pilot, session, seed))


async def _replay(config: Config, model: str) -> Pilot:
    recorder, stores = Recorder(), layout.path(layout.STORES)
    async with recorder.session(config.models[model], stores, send=False) as session:
        pilot = await run_pilot(session, config.general.seed)
    pilot.usage.asked = recorder.record()
    return pilot


def _record(model: str, pilot: Pilot | None, asked: Usage) -> None:
    record: dict[str, object] = {"levels": LEVELS}
    if pilot:
        problem = pilot.problem and f"its pilot chose no level: {asked.problem or pilot.problem}"
        notices = list(asked.damage)
        if not problem and not USABLE[0] <= (at := pilot.scores[pilot.level]).accuracy <= USABLE[1]:
            notices.append(
                f"no level was found at which the model is right {USABLE[0]:.0%} to {USABLE[1]:.0%}"
                f" of the time. The nearest is used: level {pilot.level}, with {at.right} of"
                f" {at.graded}."
            )
        record = {
            "levels": [pilot.level],
            "scores": {level: score._asdict() for level, score in sorted(pilot.scores.items())},
            "problem": problem,
            "notices": notices,
            "counts": pilot.usage.counts,
            "asked": pilot.usage.asked,
        }
        if problem:
            ask_for_retry(model, PILOT)
    layout.output(layout.PILOT, model=model).write_text(json.dumps(record, indent=1))
