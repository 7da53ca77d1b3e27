"""`metagauge plan`."""

import textwrap
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from metagauge.pipeline.plan import Entry, ModelPlan, Span

HEADINGS = ("model", "study", "stored", "to send", "input tokens", "output tokens", "cost")
TEXT_COLUMNS = 2


def plan() -> None:
    """Show the requests, tokens and cost still to be paid, by model and study. Sends nothing."""
    from metagauge.config.load import load_config
    from metagauge.items.questions.description import describe_files
    from metagauge.pipeline.plan import absent_sources, make_plan

    config = load_config()
    for description in describe_files(config.studies.values(), config.general.seed):
        print(description, end="\n\n")
    plans = make_plan(config)
    rows: list[tuple[str, ...]] = [HEADINGS]
    for each in plans:
        entries = each.entries + [each.total] * (len(each.entries) > 1)
        rows += [_row(each, entry) for entry in entries]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        aligns = "<" * TEXT_COLUMNS + ">" * (len(row) - TEXT_COLUMNS)
        print("  ".join(f"{c:{a}{w}}" for c, a, w in zip(row, aligns, widths, strict=True)))
    print()
    notes = list(_notes(plans))
    if absent := absent_sources(config):
        notes.append(
            f"The items of {', '.join(absent)} are NOT counted, since they are not downloaded yet."
            " Use `metagauge run sources`, then plan again."
        )
    for note in notes:
        print(textwrap.fill(note, 100, subsequent_indent="  ", break_on_hyphens=False))


def _row(plan: "ModelPlan", entry: "Entry") -> tuple[str, ...]:
    cost = plan.cost(entry)
    counts = (entry.to_send, entry.input_tokens, entry.output_tokens)
    return (
        plan.model.name,
        entry.study,
        _whole(entry.stored),
        *(_span(span, _whole) for span in counts),
        "no prices" if cost is None else _span(cost, _money),
    )


def _notes(plans: list["ModelPlan"]) -> Iterator[str]:
    from metagauge.pipeline.plan import Span

    waiting = [each for each in plans if each.total.to_send.high]
    requests, cost, unpriced = Span(), Span(), []
    for each in waiting:
        requests = requests.plus(each.total.to_send)
        cost = cost.plus(each.cost(each.total) or Span())
        unpriced += [each.model.name] * (each.cost(each.total) is None)
    if not waiting:
        yield "Nothing to send: every reply is stored."
    else:
        price = f", at a cost of {_span(cost, _money)}" * bool(cost.high)
        yield f"To send: {_span(requests, _whole)} requests{price}. Tokens and cost are estimates."
    if unpriced:
        yield f"Not in the cost, for lack of `prices`: {', '.join(unpriced)}."
    if requests.low != requests.high:
        yield "Requests are a range where a turn is asked only after certain replies."
    if any(each.unmeasured for each in waiting):
        yield (
            "Until a model has stored replies, its output runs from bare answers to reasoning up"
            " to `max_tokens` every time. A run at `size: smoke` narrows that."
        )
    for each in plans:
        yield from _spending(each)


def _spending(plan: "ModelPlan") -> Iterator[str]:
    spent, cost = plan.spent(), plan.cost(plan.total)
    budget = plan.model.spending_limit
    if spent is None or cost is None or not (spent or budget is not None):
        return
    note = f"{plan.model.name}: {_money(spent)} spent so far"
    if budget is not None:
        note += f" of a budget of {_money(budget)}"
        if cost.high and spent + cost.high > budget:
            note += f", which {'will' if spent + cost.low > budget else 'may'} stop the run"
    yield note + "."


def _span(span: "Span", show: Callable[[float], str]) -> str:
    return " to ".join(dict.fromkeys(map(show, span)))


def _whole(number: float) -> str:
    return f"{round(number):,}"


def _money(amount: float) -> str:
    return f"{amount:.4f}" if 0 < amount < 0.1 else f"{amount:,.2f}"
