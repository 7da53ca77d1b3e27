"""The section on the models: what was asked for, what was served, when, and at which level."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from metagauge.core.section import CLOSE_CALL_LEVELS
from metagauge.core.wording import listed
from metagauge.models.exchange import ReplyFormat, Request
from metagauge.models.settings import ModelSettings
from metagauge.report.methods.inputs import MethodsInputs
from metagauge.report.methods.markdown import bullets, code, settings_of, table
from metagauge.report.methods.studies import TABLES
from metagauge.report.privacy import shareable_config, shareable_message
from metagauge.studies.pilot import ROUND_ITEMS, ROUNDS, TARGET

NO_BEARING = (
    *("name", "provider", "model", "function", "studies", "levels", "confidence_turn", "family"),
    *("concurrency", "timeout", "retries", "deadline", "requests_per_minute", "prices", "budget"),
    *("base_url", "headers", "query", "max_tokens_field", "parameters", "edition"),
)
"""Settings that are given in words, or that cannot change a reply."""


def models_section(run: MethodsInputs) -> Iterator[str]:
    config = run.config
    shown = {given["name"]: given for given in shareable_config(config)["models"]}
    used = [name for name in config.every_model if name in config.models or run.records_of(name)]
    yield "## Models"
    yield table(
        ("Name", "Provider", "Asked for", "Served as", "Replies received (UTC)"),
        (_row(run, name, shown[name]) for name in used),
    )
    yield bullets(_described(run, config.every_model[name], shown[name]) for name in used)
    yield from _pilots(run)


def _row(run: MethodsInputs, name: str, given: dict[str, Any]) -> list[str]:
    records, host = run.records_of(name), run.config.every_model[name].private_host
    versions = sorted({version for each in records for version in each["versions"]} - {""})
    served = ", ".join(code(shareable_message(version, run.config)) for version in versions)
    times = sorted(each[end] for each in records for end in ("first", "last"))
    days = (datetime.fromtimestamp(time / 1e6, UTC).date() for time in times[:1] + times[-1:])
    return [
        code(name),
        given["provider"] + " (that API, at another address)" * bool(host),
        code(given.get("model") or given.get("function") or name),
        served or "not reported",
        " to ".join(map(str, dict.fromkeys(days))) or "none",
    ]


def _described(run: MethodsInputs, model: ModelSettings, given: dict[str, Any]) -> str:
    sentences = []
    if model.origin == "simulated":
        sentences.append("It is a **simulated** observer, not a language model.")
    if model.name in run.config.models:
        turn = "the same reply as" if model.confidence_turn == "same" else "a second turn, after"
        sentences.append(f"Where it stated a confidence, it did so in {turn} its answer.")
    else:
        sentences.append("It only graded or took over other models' work, and was not measured.")
    if "temperature" in type(model).model_fields and "temperature" not in given:
        unset = "No temperature was sent." if model.billed else "Answers were decoded greedily."
        sentences += [unset] * ("temperature" not in str(given.get("extra_body")))
    sampled = any(record.get("sampled") for record in run.records_of(model.name))
    if sampled and "temperature" in type(model).model_fields:
        usual = given.get("temperature", None if model.billed else 0.0)
        warmth = model.temperature_for(Request((), ReplyFormat(sample=1)), usual)
        how = "in the same way" if warmth is None else f"at temperature {warmth:g}"
        sentences.append(f"Further samples of a question were drawn {how}.")
    if model.origin != "simulated" and not model.writes_freely:
        sentences.append(
            'Decoding was constrained: we wrote the label of each line, such as "Answer:", and the'
            " model could fill in only an option, a number or one line of text, as was asked."
        )
    defaults = {name: field.default for name, field in type(model).model_fields.items()}
    idle = {name for name, value in given.items() if not value and value == defaults.get(name)}
    if rest := settings_of({k: v for k, v in given.items() if k not in (*NO_BEARING, *idle)}):
        sentences.append(f"Settings: {rest}.")
    return f"{code(model.name)}: {' '.join(sentences)}"


def _pilots(run: MethodsInputs) -> Iterator[str]:
    if not run.pilots:
        return
    yield (
        f"The level of difficulty for {listed(map(code, run.pilots))} was chosen by a pilot: a"
        f" staircase of {ROUNDS} rounds of {ROUND_ITEMS} generated items, which seeks the level at"
        f" which a model is right {TARGET:.0%} of the time. The studies then ran at that one level"
        " on other items, since adapting the level during a measurement inflates sensitivity"
        " [@rahnev2019]. Pilot trials enter no result."
    )
    if any(int(n) in CLOSE_CALL_LEVELS for pilot in run.pilots.values() for n in pilot["scores"]):
        yield f"From level 6 up, some of its keys came from {listed(TABLES.values())}."
    rows = []
    for name, pilot in run.pilots.items():
        level = "none: the pilot did not finish" if pilot["problem"] else pilot["levels"][0]
        scores = (f"level {n}: {s['right']} of {s['graded']}" for n, s in pilot["scores"].items())
        rows.append((code(name), level, "; ".join(scores)))
    yield table(("Model", "Level chosen", "Right answers in the pilot"), rows)
