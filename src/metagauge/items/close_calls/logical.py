"""Logic: how many assignments satisfy a formula, and which rule lies behind noisy labels."""

from collections.abc import Callable
from functools import cache
from itertools import product

from metagauge.items.close_calls.call import Band, CloseCall, Count, noisy_source, shared_threshold
from metagauge.items.generators.cast import LETTERS
from metagauge.items.rng import Rng

CONNECTIVES: dict[str, Callable[..., bool]] = {
    "({} and {}) or {}": lambda p, q, r: (p and q) or r,
    "({} or {}) and {}": lambda p, q, r: (p or q) and r,
    "if {}, then ({} and {})": lambda p, q, r: not p or (q and r),
    "{} and not ({} and {})": lambda p, q, r: p and not (q and r),
}
TELLING_CASES, OTHER_CASES = 5, 3


def model_counts(rng: Rng, band: Band) -> CloseCall:
    variables, clauses = rng.integer(16, 18), rng.integer(28, 30)
    columns, everything = _truth_table(variables), (1 << 2**variables) - 1

    def draw() -> Count:
        models, written = everything, []
        # Half are negated, since a formula with very many or very few has more solutions.
        signs = rng.shuffled(place % 2 for place in range(3 * clauses))
        for _ in range(clauses):
            literals = [(at, signs.pop()) for at in sorted(rng.sample(range(variables), 3))]
            holds = 0
            for at, negated in literals:
                holds |= columns[at] ^ everything if negated else columns[at]
            models &= holds
            written.append(" or ".join("not " * negated + LETTERS[at] for at, negated in literals))
        setting = (
            f"Each of {', '.join(LETTERS[:variables])} is true or false."
            f" The clauses: ({'), ('.join(written)})."
        )
        return Count(setting, models.bit_count())

    ask = "Do more than {:,} assignments satisfy all the clauses?"
    template = f"{variables}-variables-{clauses}-clauses"
    return shared_threshold(rng, band, template, draw, ask, "Exactly {:,} assignments do.")


def noisy_rules(rng: Rng, band: Band) -> CloseCall:
    letters = sorted(rng.sample(LETTERS, 4))
    cases = list(product((True, False), repeat=len(letters)))
    while True:
        forms = [rng.integer(0, len(CONNECTIVES) - 1) for _ in range(2)]
        rules, verdicts = [], []
        for form in forms:
            wording, holds = list(CONNECTIVES.items())[form]
            used = rng.sample(range(len(letters)), 3)
            rules.append(wording.format(*(letters[at] for at in used)))
            verdicts.append({case: bool(holds(*(case[at] for at in used))) for case in cases})
        # Each rule passes some telling cases, so that counting the passes does not decide.
        only = [
            [c for c in cases if one[c] and not two[c]] for one, two in (verdicts, verdicts[::-1])
        ]
        agreed = [case for case in cases if verdicts[0][case] == verdicts[1][case]]
        if min(map(len, only)) >= 3 and len(agreed) >= OTHER_CASES:
            break
    first = TELLING_CASES // 2 + rng.integer(0, 1)
    shown = rng.sample(only[0], first) + rng.sample(only[1], TELLING_CASES - first)
    margin = band.draw(rng)
    source, percent = rng.integer(0, 1), round(100 * margin / (1 + margin))
    records = [
        ", ".join(
            "not " * (not value) + letter for letter, value in zip(letters, case, strict=True)
        )
        + (": pass" if verdicts[source][case] == rng.chance(percent / 100) else ": fail")
        for case in rng.shuffled(shown + rng.sample(agreed, OTHER_CASES))
    ]
    question = (
        f'A fair coin chose the first rule, "{rules[0]}", or the second, "{rules[1]}". A case'
        " passes if the chosen rule is true of it. Each result was recorded rightly with chance"
        f" {percent}%, and otherwise reversed. The records: {'; '.join(records)}."
        " Which rule was chosen?"
    )
    template = "forms-{}-{}".format(*sorted(forms))
    return noisy_source(template, question, ("first", "second"), source, percent)


@cache
def _truth_table(variables: int) -> list[int]:
    """For each variable, a bit for each assignment in which it is true."""
    return [
        int(("1" * 2**at + "0" * 2**at) * 2 ** (variables - at - 1), 2) for at in range(variables)
    ]
