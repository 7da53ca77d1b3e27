"""The appendix of prompts, from the requests that the run's trials rest on."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from metagauge.core.grouping import grouped
from metagauge.core.study import STUDIES
from metagauge.core.wording import listed
from metagauge.report.methods.inputs import MethodsInputs
from metagauge.report.methods.markdown import block, code, counted, plain
from metagauge.report.methods.templates import prompts_of

MOST_TEMPLATES = 300
MOST_WORDINGS = 40
ROLES = {"system": "System message", "user": "User message"}


def prompts_section(run: MethodsInputs) -> Iterator[str]:
    yield "## Prompts"
    yield (
        "These templates were derived from the requests themselves. `{question}` stands for an"
        " item: its question and then its options, if it has any, either as `Options: one | other`"
        " or as lines that begin `A.`, `B.` and so on. `{a|b}` stands for one of those values,"
        " though not every combination occurred. Any other name in braces is a part that varies."
    )
    for study in run.config.studies:
        records = [record for (_, name), record in run.asked.items() if name == study]
        yield from _listing(plain(STUDIES[study].title), records)
    yield from _listing("The pilot", [each.get("asked", {}) for each in run.pilots.values()])


def _listing(title: str, records: Iterable[Mapping[str, Any]]) -> Iterator[str]:
    asked = grouped(pair for record in records for pair in record.items())
    recorded = {model: [p for each in own for p in each["prompts"]] for model, own in asked.items()}
    unlisted = sum(each["unlisted"] for own in asked.values() for each in own)
    if not recorded:
        return
    prompts = prompts_of(recorded)
    yield f"### {title}"
    templates = prompts.templates[:MOST_TEMPLATES]
    for template in (each for each in templates if each.role in ROLES):
        only = listed(code(model) for model in recorded if model in template.models)
        everyone = len(template.models) == len(recorded)
        yield f"{ROLES[template.role]}{'' if everyone else f', to {only}'}:"
        yield block(template.text)
    if scripted := [each.text for each in templates if each.role not in ROLES]:
        yield (
            "Some requests held a turn of the model's that we wrote in, such as its own earlier"
            " answer in a fixed form. These turns were:"
        )
        yield block("\n\n".join(scripted))
    unlisted += sum(template.messages for template in prompts.templates[MOST_TEMPLATES:])
    if unlisted:
        yield f"{counted(unlisted, 'further message')} fit none of these, and are in the store."
    for name, wordings in prompts.variants.items():
        shown = [text for text, _ in wordings.most_common(MOST_WORDINGS)]
        rest = f", of which these are the {len(shown)} commonest" * (len(shown) < len(wordings))
        yield f"`{{{name}}}` had {len(wordings):,} wordings{rest}:"
        yield block(("\n\n" if any("\n" in text for text in shown) else "\n").join(shown))
