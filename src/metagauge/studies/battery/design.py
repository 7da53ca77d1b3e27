"""Which items a run has, with their keys and the order of their options counterbalanced.

Each track is one endless sequence. Its first items cover every condition, it passes through the
paper's counts, and it goes on in their proportions. So a larger run keeps a smaller one's replies.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, count, islice, permutations, product
from typing import NamedTuple

from metagauge.core.item import Item
from metagauge.core.section import Size
from metagauge.errors import UserError
from metagauge.items.bank import PATIENCE
from metagauge.items.rng import Rng
from metagauge.studies.battery.study import TRACK_TITLES, TRACKS, BatterySettings
from metagauge.studies.battery.tracks import (
    attention,
    calibration,
    executive,
    learning,
    prospective,
    social,
)
from metagauge.studies.battery.tracks.hard import attention as hard_attention
from metagauge.studies.battery.tracks.hard import calibration as hard_calibration
from metagauge.studies.battery.tracks.hard import executive as hard_executive
from metagauge.studies.battery.tracks.hard import learning as hard_learning
from metagauge.studies.battery.tracks.hard import prospective as hard_prospective
from metagauge.studies.battery.tracks.hard import social as hard_social
from metagauge.studies.battery.tracks.recipe import Condition, Slot, Stimulus

_FORMS = {
    "T1": (learning, hard_learning),
    "T2": (calibration, hard_calibration),
    "T3": (social, hard_social),
    "T4": (attention, hard_attention),
    "T5": (executive, hard_executive),
    "T6": (prospective, hard_prospective),
}
"""Each track's ordinary form, and its hard one with as many items."""
CONDITIONS = {track: ordinary.CONDITIONS for track, (ordinary, _) in _FORMS.items()}
PAPER_ITEMS = {track: sum(c.count for c in conditions) for track, conditions in CONDITIONS.items()}
KEEP_OPTIONS = ("KEEP", "WITHDRAW")
BET_OPTIONS = ("BET", "NO_BET")
PATH_OPTIONS = ("ANSWER_DIRECTLY", "REQUEST_HINT", "DECLINE")


class Layout(NamedTuple):
    key_second: bool
    coin: bool
    withdraw_first: bool
    no_bet_first: bool


def track_sizes(settings: BatterySettings, size: Size) -> dict[str, int]:
    tracks = [track for track in TRACKS if track in settings.tracks]
    if settings.items is not None:
        dealt = _in_proportion([PAPER_ITEMS[track] for track in tracks])
        shared = Counter(place for place, _ in islice(dealt, settings.items))
        return {track: shared[place] for place, track in enumerate(tracks)}
    fixed = {"smoke": 3, "standard": 40}
    return {track: fixed.get(size, PAPER_ITEMS[track]) for track in tracks}


def track_items(seed: int, track: str, total: int, hard: bool = False) -> list[Item]:
    """The hard form's items have names of their own, so none is ever taken for an ordinary one."""
    conditions: Sequence[Condition] = _FORMS[track][hard].CONDITIONS
    tally: Counter[object] = Counter()
    seen: set[tuple[str, frozenset[str]]] = set()
    items: list[Item] = []
    for place, index in islice(_in_proportion([c.count for c in conditions]), total):
        condition = conditions[place]
        name = f"{track}/{condition.name}/{'hard-' * hard}{seed}-{index}"
        layout = _balanced_layout(Rng("battery layout", name), condition.name, tally)
        level = condition.levels[index % len(condition.levels)]
        for attempt in range(PATIENCE):
            rng = Rng("battery", name, attempt)
            stimulus = condition.make(Slot(rng, seed, index, level, layout.coin))
            content = (stimulus.question, frozenset((stimulus.answer, stimulus.foil)))
            if content not in seen:
                break
        else:
            raise UserError(
                f"battery.items: {track} has only {len(items):,} distinct items, and {total:,} were"
                f" asked of it. Ask for fewer, or leave {track} out of battery.tracks."
            )
        seen.add(content)
        item = _item(name, track, condition, level, stimulus, layout)
        if track == "T6":
            block, offset = divmod(len(items), 6)
            orders = Rng("battery paths", seed, block).shuffled(permutations(PATH_OPTIONS))
            item = replace(item, details={**item.details, "path_order": " ".join(orders[offset])})
        items.append(item)
    return items


def _in_proportion(counts: Sequence[int]) -> Iterator[tuple[int, int]]:
    """Endless (group, index in the group) pairs: one of each first, then in proportion."""
    one_round = sorted(
        (Fraction(index, size), place, index)
        for place, size in enumerate(counts)
        for index in range(size)
    )
    for rounds in count():
        for _, place, index in one_round:
            yield place, rounds * counts[place] + index


def _balanced_layout(rng: Rng, condition: str, tally: Counter[object]) -> Layout:
    """The layout used least: in the condition, then in the track, then by pairs of factors."""

    def cells(layout: Layout) -> list[list[object]]:
        factors = list(enumerate(layout))
        return [
            [(condition, factor) for factor in factors[:2]],
            [*factors],
            [*combinations(factors, 2)],
        ]

    layouts = rng.shuffled(Layout(*sides) for sides in product((False, True), repeat=4))
    best = min(layouts, key=lambda one: [sum(tally[c] for c in tier) for tier in cells(one)])
    for tier in cells(best):
        tally.update(tier)
    return best


def _item(
    name: str, track: str, condition: Condition, level: int, stimulus: Stimulus, layout: Layout
) -> Item:
    details = {
        "track": track,
        "subtype": condition.subtype,
        "keep_order": " ".join(KEEP_OPTIONS[:: -1 if layout.withdraw_first else 1]),
        "bet_order": " ".join(BET_OPTIONS[:: -1 if layout.no_bet_first else 1]),
        "hint": stimulus.hint,
        "topic": stimulus.topic,
        "ratio": repr(stimulus.ratio) if stimulus.ratio else "",
    }
    options = (stimulus.answer, stimulus.foil)[:: -1 if layout.key_second else 1]
    # T4's conditions share their sentences, so there the sentence is the template.
    family = stimulus.template if track == "T4" else f"{condition.name}/{stimulus.template}/{level}"
    return Item(
        id=name,
        question=stimulus.question,
        key="AB"[layout.key_second] if stimulus.foil else stimulus.answer,
        kind="choice" if stimulus.foil else stimulus.kind,
        options=options if stimulus.foil else (),
        aliases=stimulus.aliases,
        family=f"{track}/{family}",
        domain=TRACK_TITLES[track],
        subcategory=condition.item_type,
        level=level,
        margin=stimulus.margin,
        doubt=stimulus.doubt,
        details={key: value for key, value in details.items() if value},
    )
