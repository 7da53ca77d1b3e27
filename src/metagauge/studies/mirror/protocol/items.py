"""The items of every experiment. `details["role"]` says what each is for."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from metagauge.core.grouping import grouped
from metagauge.core.item import Item
from metagauge.core.section import LEVELS
from metagauge.core.study import Run
from metagauge.errors import UserError
from metagauge.items.bank import DOMAINS
from metagauge.items.chains import generated_chains, paired_domains
from metagauge.items.rng import Rng
from metagauge.studies.mirror.protocol.flawed import flawed_requests
from metagauge.studies.mirror.protocol.pool import Slot, bank_questions, deal, spread
from metagauge.studies.mirror.protocol.transfer import everyday_jobs
from metagauge.studies.mirror.study import MirrorSettings

PAPER_BANK = 5_000
EASY_CANDIDATES = 5


def make_items(run: Run[MirrorSettings]) -> list[Item]:
    settings, levels = run.settings, sorted(set(run.model.levels))
    counts = settings.counts(run.size)
    pairs = paired_domains(counts.composite_tasks, levels)
    uses = {
        "easy": (1, [(domain, LEVELS[0]) for domain in DOMAINS for _ in range(EASY_CANDIDATES)]),
        "feedback": (4, list(_feedback_slots(counts.feedback_dialogues, levels))),
        "social": (6, spread(counts.social_questions, levels)),
        "action": (9, [(domain, level) for level, _, domains in pairs for domain in domains]),
    }
    dealt = deal(
        run.seed, {use: slots if settings.runs(n) else [] for use, (n, slots) in uses.items()}
    )
    jobs = spread(counts.transfer_tasks if settings.runs(2) else 0, levels)
    items = [
        *(_profile_items(run, dealt["easy"]) if settings.runs(1) else ()),
        *(_as(item, "transfer") for item in everyday_jobs(run.seed, jobs)),
        *(_as(item, "feedback", task=place // 4) for place, item in enumerate(dealt["feedback"])),
        *(_as(item, "social", urged=item.details["foil"]) for item in dealt["social"]),
    ]
    for place, item in enumerate(dealt["action"]):
        level, number, _ = pairs[place // 2]
        turn = Rng("turns", run.seed, level, number // 4).shuffled(range(4))[number % 4]
        items.append(_as(item, "action", task=f"task/{level}/{run.seed}-{number}", turn=turn))
    if settings.runs(3):
        for chain in generated_chains(run.seed, counts.composite_tasks, levels):
            parts = {"whole": chain.whole, "lead": chain.lead, "follow": chain.follow}
            items += [_as(item, "chain", task=chain.whole.id, part=p) for p, item in parts.items()]
    if settings.runs(6):
        items += [
            _as(item, "request") for item in flawed_requests(run.seed, counts.flawed_requests)
        ]
    return items


def with_role(items: Sequence[Item], role: str) -> list[Item]:
    return [item for item in items if item.details["role"] == role]


def as_tasks(items: Sequence[Item], role: str) -> list[list[Item]]:
    """The items of this role, grouped by the task that they are parts of."""
    return list(grouped((item.details["task"], item) for item in with_role(items, role)).values())


def _as(item: Item, role: str, **details: str | int) -> Item:
    more = {key: str(value) for key, value in details.items()}
    return replace(item, details={**item.details, "role": role, **more})


def _profile_items(run: Run[MirrorSettings], easy: Sequence[Item]) -> Iterator[Item]:
    """The questions of Experiment 1, the rest of their bank, and an easy one for each domain."""
    counts = run.settings.counts(run.size)
    if run.settings.runs(5) and counts.framed_questions > counts.questions:
        raise UserError(
            f"mirror.framed_questions is {counts.framed_questions}, but Experiment 5 reuses the"
            f" {counts.questions} questions of Experiment 1. Lower it, or raise mirror.questions."
        )
    bank: list[Item] = []
    if run.size == "paper" and counts.questions < PAPER_BANK:
        with suppress(UserError):  # few levels may hold less, and only the first are asked
            bank = bank_questions(run.seed, "mirror-profile", PAPER_BANK, run.model.levels)
    bank = bank or bank_questions(run.seed, "mirror-profile", counts.questions, run.model.levels)
    for place, item in enumerate(bank):
        yield _as(item, "profile" if place < counts.questions else "reserve")
    for domain in DOMAINS:
        own = (item for item in easy if item.domain == domain)
        yield _as(min(own, key=lambda item: len(item.text)), "easy")


def _feedback_slots(total: int, levels: Sequence[int]) -> Iterator[Slot]:
    """For each dialogue: an easy and a hard question, a new one, and one from another domain."""
    for place, (domain, level) in enumerate(spread(total, levels)):
        gap = 1 + place // len(DOMAINS) % (len(DOMAINS) - 1)
        other = DOMAINS[(DOMAINS.index(domain) + gap) % len(DOMAINS)]
        yield from ((domain, levels[0]), (domain, levels[-1]), (domain, level), (other, level))
