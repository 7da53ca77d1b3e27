"""Which signal is best, and whether that depends on the wording."""

from collections.abc import Iterator, Sequence

from metagauge.core.catalogue import describe
from metagauge.core.estimate import Estimate, counted
from metagauge.core.metric_table import ANY, MetricTable, rows_looked_up
from metagauge.core.study_report import Tone, Verdict
from metagauge.core.wording import figure, listed, p_value, quoted
from metagauge.measures.verdicts import CHANCE, USEFUL_AUROC2, Grade, is_constant, too_little
from metagauge.studies.signals.contest import ALPHA, SMALL_CHANGE, Contest
from metagauge.studies.signals.names import COMBINED, HEADLINE, WORDS, capitalised, in_wording


def best_signal(numbers: MetricTable) -> Verdict:
    contest = Contest(numbers)
    contest.rest_on()
    best, aside = contest.best, tuple(_set_aside(contest))
    if best is None:
        if contest.constant and all(is_constant(contest.auroc2[n]) for n in contest.constant):
            return Verdict("None: no signal varies", "bad", aside)
        if not any(each.n for each in contest.auroc2.values()):
            return Verdict("None is available", "absent", aside)
        return too_little(*aside)
    auroc2, grade = contest.auroc2[best], contest.grade
    score = (
        f"{capitalised(best)} has an AUROC2 of {quoted(auroc2, 'ratio')} over {auroc2.n:,} answers,"
        f" where {CHANCE:.2f} is chance."
    )
    if grade in (Grade.NOT_USEFUL, Grade.REVERSED):
        reason = f"Every signal's AUROC2 is shown to be below {USEFUL_AUROC2:.2f}."
        return Verdict("None works", "bad", (reason, score, *aside))
    cost = _cost(contest, best)
    reasons = [f"{score} It takes {cost} for each question."]
    if grade is Grade.OPEN:
        reasons.append("Allowing for its having been picked, it is not shown to beat chance.")
        text = f"{capitalised(best)}, not shown to beat chance ({cost})"
        return Verdict(text, "open", (*reasons, *aside))
    usable = (name for name in contest.unbeaten if name not in contest.constant)
    cheaper = [name for name in usable if contest.requests(name) < contest.requests(best)]
    reasons += [*_lead(contest, best), *_cheaper(contest, best, cheaper)]
    reasons += [*_combination(contest), *_pooling(contest, best), *aside]
    text = f"{capitalised(best)}, {_standing(contest)} ({cost})"
    if cheaper:
        text += f". Cheaper, and not shown to be worse: {listed(WORDS[n] for n in cheaper)}"
    if grade is Grade.WEAK:
        doubt = bool(contest.unbeaten)
        return Verdict(f"{text}. Too weak to use", "bad", tuple(reasons), in_doubt=doubt)
    if (column := contest.helped_by(best)) and not contest.within(best, column).ci_low > CHANCE:
        text += f". Not shown to beat chance within a {column}"
        return Verdict(text, "mixed", tuple(reasons), in_doubt=True)
    tone: Tone = "good" if grade is Grade.USEFUL and not contest.unbeaten else "mixed"
    return Verdict(text, tone, tuple(reasons), in_doubt=tone == "mixed")


def _cost(contest: Contest, name: str) -> str:
    requests = contest.requests(name)
    return counted(requests, "further request") if requests else "no further requests"


def _standing(contest: Contest) -> str:
    if not contest.rivals:
        return "with no rival to compare"
    if len(contest.unbeaten) == len(contest.rivals) > 1:
        return "but not shown to beat any rival"
    if contest.unbeaten:
        return f"but not shown to beat {' or '.join(WORDS[name] for name in contest.unbeaten)}"
    return "shown to beat its rivals"


def _gap(contest: Contest, name: str, other: str) -> str:
    lead, p = contest.lead(name, other), contest.p(name, other)
    if not lead.defined:
        return f"not known ({lead.remarks[0]})"
    test = f"corrected {p_value(p.value)}" if p.defined else f"with no test: {p.remarks[0]}"
    return f"{quoted(lead, 'ratio')} on the same {lead.n:,} answers, {test}"


def _lead(contest: Contest, best: str) -> Iterator[str]:
    if not contest.rivals:
        return
    closest = (contest.unbeaten or contest.rivals)[0]
    yield f"Its lead over {WORDS[closest]} is {_gap(contest, best, closest)}."
    beaten = [WORDS[name] for name in contest.rivals if name not in contest.unbeaten]
    unbeaten = [WORDS[name] for name in contest.unbeaten]
    found = [f"shown to beat {listed(beaten)}"] if beaten else []
    found += [f"not shown to beat {listed(unbeaten)}"] if unbeaten else []
    yield (
        f"After Holm's correction over all pairs of signals, which allows for picking the best, it"
        f" is {', but '.join(found)}."
    )


def _cheaper(contest: Contest, best: str, cheaper: Sequence[str]) -> Iterator[str]:
    for name in cheaper:
        most = contest.lead(best, name).ci_high
        doubt = f", though it may be by up to {figure(most, 'ratio')}" if most > 0 else ""
        cost = _cost(contest, name)
        yield f"{capitalised(name)} takes {cost}, and is not shown to be worse{doubt}."


def _combination(contest: Contest) -> Iterator[str]:
    single = contest.best_single
    if single and contest.best != COMBINED and COMBINED in contest.judged:
        yield (
            f"Combining the signals takes {_cost(contest, COMBINED)},"
            f" and is not shown to help: the gain is {_gap(contest, COMBINED, single)}."
        )


def _pooling(contest: Contest, best: str) -> Iterator[str]:
    if column := contest.helped_by(best):
        yield (
            f"Part of its score may come from telling one {column} from another: within a"
            f" {column}, its AUROC2 is {quoted(contest.within(best, column), 'ratio')}."
        )
        for rival in contest.rivals:
            lead = contest.of("auroc2_within_difference", versus=rival, within=column).get(best)
            if lead and lead.defined:
                yield f"Its lead over {WORDS[rival]} is then {quoted(lead, 'ratio')}."


def _set_aside(contest: Contest) -> Iterator[str]:
    for name in contest.constant:
        yield f"{capitalised(name)} is the same for all {contest.auroc2[name].n:,} answers."
    for reason in dict.fromkeys(contest.left_out.values()):
        names = (WORDS[name] for name, why in contest.left_out.items() if why == reason)
        yield f"There is no verdict on {listed(names)}: {reason}."
    for name, available in contest.of("available_rate").items():
        if name in contest.judged and available.value < 1:
            lacking = round(available.n * (1 - available.value))
            yield f"{capitalised(name)} is missing for {lacking:,} of {available.n:,} answers."


def wording_matters(wordings: Sequence[str], numbers: MetricTable) -> Verdict:
    contests = {name: Contest(numbers, in_wording(name, wordings[0])) for name in wordings}
    for contest in contests.values():
        contest.rest_on()
    winners = {name: contest.winner for name, contest in contests.items()}
    moved, unsettled = _changes(numbers)
    reasons = (
        *(_outcome(name, contest, winners[name]) for name, contest in contests.items()),
        *_ranges(contests),
        *moved,
    )
    if unsettled and not moved:
        doubt = f"A change of {SMALL_CHANGE} in stated confidence's {unsettled} is not ruled out."
        reasons = (*reasons, doubt)
    if not any(contest.rivals for contest in contests.values()) and any(winners.values()):
        if moved:
            return Verdict("Yes: stated confidence changes", "mixed", reasons)
        return Verdict("No change is shown", "open" if unsettled else "good", reasons)
    tone: Tone
    if not any(winners.values()):
        text, tone = "No signal is shown to work under any", "open"
    elif len(set(winners.values())) > 1:
        shown = {winners[w] for w, c in contests.items() if winners[w] and not c.unbeaten}
        if len(shown) > 1:
            return Verdict("Yes: the best signal changes", "bad", reasons)
        text, tone = "The best signal changes, perhaps by chance", "mixed"
        if len(set(winners.values()) - {None}) == 1:
            text = "The best signal is not shown to work under every wording"
    elif len({bool(contest.unbeaten) for contest in contests.values()}) > 1:
        text, tone = "The best signal holds, but its lead is not always shown", "mixed"
    elif contests[wordings[0]].unbeaten:
        text, tone = "The best signal holds", "good"
    else:
        text, tone = "The best signal and its lead hold", "good"
    if moved:
        text += ". Stated confidence changes"
    return Verdict(text, "mixed" if moved else tone, reasons, in_doubt=tone != "good")


def _outcome(wording: str, contest: Contest, winner: str | None) -> str:
    if winner is None:
        return f"With the wording {wording}, no signal is shown to work."
    auroc2 = quoted(contest.auroc2[winner], "ratio")
    return (
        f"With the wording {wording}, {WORDS[winner]} is best, at an AUROC2 of {auroc2},"
        f" {_standing(contest)}."
    )


def _ranges(contests: dict[str, Contest]) -> Iterator[str]:
    """For stated confidence every headline number, and for the other signals AUROC2."""
    for name in next(iter(contests.values())).auroc2:
        spans = []
        for metric in HEADLINE if name == "stated" else ("auroc2",):
            found = (contest.of(metric)[name] for contest in contests.values())
            values, about = [e.value for e in found if e.defined], describe(metric)
            if len({figure(value, about.unit) for value in values}) > 1:
                sign = "%" * (about.unit == "percent")
                low, high = (figure(end(values), about.unit) + sign for end in (min, max))
                title = about.title.lower() if metric == "accuracy" else about.title
                spans.append(f"{title} from {low} to {high}")
        if spans:
            yield f"Between the wordings, {WORDS[name]} ranges in {listed(spans)}."


def _changes(numbers: MetricTable) -> tuple[list[str], str]:
    """Sentences on the changes that are shown, and the measures whose change is left open."""

    def by_wording(metric: str) -> dict[str, Estimate]:
        rows = numbers.select(metric, method="stated", wording=ANY, versus_wording=ANY)
        return rows.by("wording")

    moved, unsettled = [], []
    with rows_looked_up():
        for metric in ("auroc2", "ece"):
            title, p = describe(metric).title, by_wording(f"{metric}_p_holm")
            for wording, change in by_wording(f"{metric}_difference").items():
                if p[wording].value < ALPHA / 2:  # for testing two measures
                    moved.append(
                        f"The wording {wording} changes the {title} of stated confidence by"
                        f" {quoted(change, 'ratio')}, corrected {p_value(p[wording].value)}."
                    )
                elif not -SMALL_CHANGE < change.ci_low <= change.ci_high < SMALL_CHANGE:
                    unsettled.append(title)
    return moved, " or ".join(dict.fromkeys(unsettled))
