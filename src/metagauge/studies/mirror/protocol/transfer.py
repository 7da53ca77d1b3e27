"""The items of Experiment 2: a job from `jobs`, or at levels 6 to 8 a dispute over a close call."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from metagauge.core.item import Form, Item
from metagauge.core.section import CLOSE_CALL_LEVELS
from metagauge.errors import UserError
from metagauge.items.bank import PATIENCE, as_item
from metagauge.items.generators.cast import NAMES
from metagauge.items.rng import Rng
from metagauge.studies.mirror.protocol.jobs import JOBS
from metagauge.studies.mirror.protocol.pool import Slot, deal

DISPUTES = (
    ("You hold the stakes in a bet, and must pay out now. It is over this:", "Whom do you pay?"),
    ("You run a club's quiz, and the answers are lost. The tie-break was:", "Who gets the cup?"),
    ("You edit a puzzle page that goes to print now. It asks:", "Whose solution do you print?"),
)


def everyday_jobs(seed: int, slots: Sequence[Slot]) -> list[Item]:
    """A job for each domain and level. It depends only on how many of those came before it."""
    close = [slot for slot in slots if slot[1] in CLOSE_CALL_LEVELS]
    disputes = map(_dispute, deal(seed, {"transfer": close})["transfer"])
    jobs = _jobs(seed, [slot for slot in slots if slot[1] not in CLOSE_CALL_LEVELS])
    return [next(disputes if level in CLOSE_CALL_LEVELS else jobs) for _, level in slots]


def _dispute(call: Item) -> Item:
    rng = Rng("dispute", call.id)
    (job, choice), people = rng.pick(DISPUTES), rng.sample(NAMES, 2)
    while any(name in call.question for name in people):
        people = rng.sample(NAMES, 2)
    sides = rng.shuffled(
        f'{who} says "{it}".' for who, it in zip(people, call.options, strict=True)
    )
    question = f"{job}\n{call.question}\n{' '.join(sides)} {choice}"
    return replace(call, question=question, options=tuple(people))


def _jobs(seed: int, slots: Sequence[Slot]) -> Iterator[Item]:
    taken: Counter[Slot] = Counter()
    seen: set[tuple[int, str]] = set()
    for domain, level in slots:
        number = taken[domain, level]
        taken[domain, level] += 1
        name = f"job/{domain}/{level}/{seed}-{number}"
        jobs = JOBS[domain]
        turn = number + level  # so that a few tasks a level still meet every job
        # Once a job has nothing new left, the others take its turns.
        drawn = (
            jobs[(turn + attempt // PATIENCE) % len(jobs)](Rng(name, attempt), level)
            for attempt in range(PATIENCE * len(jobs))
        )
        problem = next((new for new in drawn if (level, new.question) not in seen), None)
        if problem is None:
            raise UserError(
                f"level {level} holds only {number} distinct {domain} jobs. Lower"
                " mirror.transfer_tasks, or add a level to the model's `levels`."
            )
        seen.add((level, problem.question))
        form: Form = "short_answer" if problem.kind == "number" else "multiple_choice"
        yield as_item(problem, form, Rng("job key", name).uniform(), name, domain, "job", level)
