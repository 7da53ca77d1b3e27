"""What `metagauge plan` prints."""

import textwrap
from collections.abc import Callable, Iterator
from functools import partial

from metagauge.config.schema import Config
from metagauge.core import layout
from metagauge.core.grouping import grouped
from metagauge.models.rounds import pending_note
from metagauge.pipeline.estimates import REPAIR_GROWTH, Entry, ModelPlan, Span
from metagauge.pipeline.plan import JUDGING, ONE_JUDGED_IN, absent_sources, make_plan
from metagauge.pipeline.precision import ASSUMED_AUROC2, Precision, precisions

TEXT_COLUMNS = 2
SAMPLE = 20


def plan_text(config: Config, width: float) -> str:
    plans = make_plan(config)
    notes = list(_notes(plans))
    for plan in plans:
        notes += _spending(plan)
        notes += filter(None, [pending_note(plan.model, layout.path(layout.STORES))])
    if absent := absent_sources(config):
        notes.append(
            f"The items of {', '.join(absent)} are NOT counted, since they are not downloaded yet."
            " Use `metagauge run sources`, then plan again."
        )
    widths = [_precision(p.model.name, each, width) for p in plans for each in precisions(p, width)]
    wrapped = partial(textwrap.fill, width=100, subsequent_indent="  ", break_on_hyphens=False)
    blocks = [_table(plans), *("\n".join(map(wrapped, block)) for block in (notes, widths))]
    return "\n\n".join(filter(None, blocks))


def _table(plans: list[ModelPlan]) -> str:
    rows = [_row(p, entry) for p in plans for entry in p.entries + [p.total] * (len(p.entries) > 1)]
    hidden = set() if any(plan.total.pending for plan in plans) else {"pending"}
    names = [name for name in rows[0] if name not in hidden] if rows else []
    lines = [names, *([row[name] for name in names] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join(
        "  ".join(
            cell.ljust(width) if place < TEXT_COLUMNS else cell.rjust(width)
            for place, (cell, width) in enumerate(zip(line, widths, strict=True))
        ).rstrip()
        for line in lines
    )


def _row(plan: ModelPlan, entry: Entry) -> dict[str, str]:
    cost = plan.cost(entry)
    return {
        "model": plan.model.name,
        "study": entry.study,
        "stored": _whole(entry.stored),
        "pending": _whole(entry.pending),
        "to send": _span(entry.to_send, _whole),
        "input tokens": _span(entry.input_tokens, _whole),
        "output tokens": _span(entry.output_tokens, _whole),
        "cost": "no prices" if cost is None else _span(cost, _money),
        "likely cost": "" if cost is None else _money(cost.likely),
    }


def _notes(plans: list[ModelPlan]) -> Iterator[str]:
    waiting = [each for each in plans if each.total.to_send.high]
    requests = Span.total(each.total.to_send for each in waiting)
    cost = Span.total(each.cost(each.total) or Span() for each in waiting)
    if waiting:
        price = f", at a cost of {_span(cost, _money)}, likely {_money(cost.likely)}"
        yield (
            f"To send: {_span(requests, _whole)} requests{price * bool(cost.high)}."
            " Tokens and cost are estimates."
        )
    elif not any(each.total.pending for each in plans):
        yield "Nothing to send: every reply is stored."
    if unpriced := [each.model.name for each in waiting if each.cost(each.total) is None]:
        yield f"Not in the cost, for lack of `prices`: {', '.join(unpriced)}."
    if batched := [each.model.name for each in waiting if each.model.batched]:
        yield f"At the price of a batch: {', '.join(batched)}."
    if requests.low != requests.high:
        yield "Requests are a range where a turn is asked only after certain replies."
    if any(e.study == JUDGING and e.to_send.low < e.to_send.high for p in plans for e in p.entries):
        yield f"The likely cost has the judge see one in {ONE_JUDGED_IN} free-text answers to come."
    yield from _assumptions([each for each in waiting if each.model.billed])


def _assumptions(paid: list[ModelPlan]) -> Iterator[str]:
    if measured := [f"{p.model.name} ({p.measured:,})" for p in paid if not p.unmeasured]:
        yield f"Tokens are scaled from the stored replies of {', '.join(measured)}."
    for plan in paid:
        if cut := sum(entry.cut for entry in plan.entries):
            yield (
                f"{plan.model.name}: truncated replies to ask again: {cut:,}. Each may run to the"
                f" cap. The likely cost has it {REPAIR_GROWTH} times as long as before,"
                " if that fits."
            )
    unmeasured = [plan for plan in paid if plan.unmeasured]
    if not unmeasured:
        return
    names = grouped((plan.model.usual_reasoning, plan.model.name) for plan in unmeasured)
    assumed = "; ".join(f"{tokens:,} for {', '.join(each)}" for tokens, each in names.items())
    yield (
        "Until a model has stored replies, its output runs from bare answers to reasoning up to"
        " `max_tokens` every time. The likely cost assumes this many tokens of reasoning or"
        f" explanation in each reply: {assumed}."
    )
    if any(plan.model.studies != () for plan in unmeasured):
        yield (
            f"To narrow that, `metagauge plan --sample {SAMPLE}` sends {SAMPLE} real requests for"
            f" each paid model{_sample_cost(paid)}. The run reuses their replies."
        )


def _sample_cost(paid: list[ModelPlan]) -> str:
    likely = most = 0.0
    for plan in paid:
        total = plan.total
        if plan.model.pricing is None:
            return ""
        if total.to_send.likely and plan.model.studies != ():
            count = min(SAMPLE, total.to_send.likely)
            share = count / total.to_send.likely
            read = {"input_tokens": share * total.input_tokens.likely}
            likely += plan.model.cost(read | {"output_tokens": share * total.output_tokens.likely})
            most += plan.model.cost(read | {"output_tokens": count * (plan.model.output_cap or 0)})
    return f", for likely {_money(likely)} and up to about {_money(max(likely, most))}"


def _spending(plan: ModelPlan) -> Iterator[str]:
    model, cost = plan.model, plan.cost(plan.total)
    if model.pricing is None or cost is None:
        return
    bill, budget = plan.spent(), model.spending_limit
    spent = model.cost(bill)
    if not spent and budget is None:
        return
    note = f"{model.name}: {_money(spent)} spent so far"
    if budget is not None:
        note += f" of a budget of {_money(budget)}"
        promised = model.committed(layout.path(layout.STORES) / model.name)
        if cost.high and spent + promised + cost.high > budget:
            surely = "will likely" if spent + cost.likely > budget else "may"
            note += f", which {'will' if spent + cost.low > budget else surely} stop the run"
    if bill["unmetered"]:
        note += (
            f". That is an estimate on the safe side: {bill['unmetered']:,} of its replies came"
            " without token counts"
        )
    yield note + "."


def _precision(model: str, found: Precision, width: float) -> str:
    basis = f"assuming {found.accuracy:.0%} right answers and an AUROC2 of {ASSUMED_AUROC2}"
    if found.answers:
        basis = f"going by {found.answers:,} stored answers, {found.accuracy:.0%} of them right"
    cost = found.cost_for_width
    price = "" if cost is None else f", with {_money(cost)} still to pay"
    outlook = (
        f"with {found.items:,} items, the 95% interval of AUROC2 will be about"
        f" {found.auroc2_width:.2f} wide"
    )
    if found.items * min(found.accuracy, 1 - found.accuracy) < 1:  # it takes an answer of each kind
        outlook = f"there are too few items ({found.items:,}) to measure AUROC2"
    return (
        f"{model}, {found.study}: {outlook}, {basis}. A width of {width:g} takes about"
        f" {found.items_for_width:,} items{price}."
    )


def _span(span: Span, show: Callable[[float], str]) -> str:
    return " to ".join(dict.fromkeys(map(show, (span.low, span.high))))


def _whole(number: float) -> str:
    return f"{round(number):,}"


def _money(amount: float) -> str:
    return f"{amount:.4f}" if 0 < amount < 0.1 else f"{amount:,.2f}"
