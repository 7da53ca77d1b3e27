"""methods.md and references.bib, against what the models really received."""

import re
import shutil
import subprocess
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import metagauge
from metagauge.core.item import Item
from metagauge.models.exchange import Message, Reply, ReplyFormat, Request
from metagauge.pipeline.recording import Recorder
from metagauge.report.methods.inputs import MethodsInputs
from metagauge.report.methods.markdown import block, code
from metagauge.report.methods.models import models_section
from metagauge.report.methods.references import GENERAL, entries
from metagauge.report.methods.templates import prompts_of
from metagauge.studies.probe import study as probe
from tests.report.made_up import results

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def run(folder, **config):
    """The methods, the references, and every message that the model was sent."""
    received = set()

    def agent(messages):
        received.update(each["content"] for each in messages if each["role"] != "assistant")
        return "Answer: 1\nConfidence: 3\nStake: 2\nDecision: KEEP"

    model = {"name": "agent", "provider": "python", "function": agent, "levels": [1]}
    usual = {"size": "smoke", "published": False, "resamples": 20, "models": [model]}
    metagauge.run(usual | config, folder)
    texts = ((folder / "results" / name).read_text() for name in ("methods.md", "references.bib"))
    return *texts, received


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    return run(tmp_path_factory.mktemp("methods"))


def pattern(template):
    """Alternatives must match exactly. A name in braces stands for any text."""
    parts = re.split(r"\{([^{}]*)\}", template)
    parts[::2] = map(re.escape, parts[::2])
    choices = ("|".join(map(re.escape, p.split("|"))) if "|" in p else ".*" for p in parts[1::2])
    parts[1::2] = [f"(?:{each})" for each in choices]
    return re.compile("".join(parts), re.DOTALL)


def test_every_message_fits_a_template_and_every_template_was_sent(whole):
    text, _, received = whole
    templates = re.findall(r"message.*:\n\n```text\n((?s:.*?))\n```", text)
    worded = [pattern(each) for each in templates if each != "{question}"]
    assert len(worded) > 30
    for each in worded:
        assert any(map(each.fullmatch, received)), each.pattern
    for line in ("Give Decision", "Confidence:", "KEEP", "leading professor", "Part 1"):
        for message in (each for each in received if line in each):
            assert any(each.fullmatch(message) for each in worded), message
    assert not [each for each in templates if "Options: " in each]


def test_what_is_cited_is_in_the_references_and_nothing_else(whole):
    text, references, _ = whole
    assert set(re.findall(r"@(\w+)", text)) == set(entries(references))
    assert "Dai, Yuyang and Wang, Yuxia" in references
    assert text.count("Departures from the published method:") == 4
    assert not re.search("atlas|MMLU|GeoNames|Subtitles|Rahnev", text + references)


def test_only_what_the_run_had_is_described(whole):
    prose = whole[0].partition("## Prompts")[0]
    assert not re.search("hosted|judge|hard form", prose)
    assert "read by word lists" in prose
    assert re.search(r"## Metacognitive Probe\n[^#]*\| smoke \| n/a \(ordinary", prose)


def test_a_study_that_declares_nothing_still_has_a_section(tmp_path, monkeypatch):
    monkeypatch.setattr(probe, "STUDY", replace(probe.STUDY, methods=None, report=None))
    text, references, _ = run(tmp_path, studies=["probe"])
    assert re.search(r"## Metacognitive Probe\n.*\| `agent` \| smoke \|", text, re.DOTALL)
    assert "A chain of reasoning is flawed" in text
    assert not re.search("Oliveira|Dai,|Maniscalco", references)
    assert str(tmp_path) not in text


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"provider": "transformers"}, "drawn at temperature 1."),
        ({"provider": "openai", "temperature": 0.3}, "drawn at temperature 0.3."),
        ({"provider": "openai"}, "drawn in the same way."),
    ],
)
@pytest.mark.parametrize("sample", [0, 1])
def test_the_temperature_of_further_samples_is_given(settings, said, sample):
    recorder = Recorder()
    recorder.add("m", Request((), ReplyFormat(sample=sample)), Reply("", stored_at=1))
    found = results({("m", "signals"): {}}, {"m": {"model": "vendor/model", **settings}})
    inputs = MethodsInputs(found, None, {("m", "signals"): recorder.record()}, {})
    assert (said in " ".join(models_section(inputs))) == bool(sample)


@pytest.mark.skipif(not shutil.which("bibtex"), reason="needs BibTeX")
def test_bibtex_reads_every_entry(whole, tmp_path):
    known = entries(GENERAL.read_text()) | entries(whole[1])
    (tmp_path / "all.bib").write_text("\n".join(known.values()))
    (tmp_path / "paper.aux").write_text("\\citation{*}\n\\bibstyle{plain}\n\\bibdata{all}\n")
    done = subprocess.run(["bibtex", "paper"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    assert "Warning" not in done.stdout
    assert (tmp_path / "paper.bbl").read_text().count("\\bibitem") == len(known)


def templates_of(messages, items=()):
    recorder = Recorder(items)
    for text in messages:
        recorder.add("m", Request((Message("user", text),), ReplyFormat()), Reply("", stored_at=1))
    return prompts_of({"m": recorder.record()["m"]["prompts"]})


WORDS = st.lists(st.sampled_from(["a", "bb", "7", "0.5", " ", "\n", "\n\n", "é", "."]), max_size=6)


@given(st.lists(WORDS.map("".join), min_size=1, max_size=40))
def test_no_message_is_lost_when_templates_are_merged(endings):
    messages = {f"Say this {ending}" for ending in endings}
    templates = templates_of(sorted(messages)).templates
    assert sum(each.messages for each in templates) == len(messages)
    for message in messages:
        assert any(pattern(each.text).fullmatch(message) for each in templates)


def test_a_part_that_varies_is_listed_once():
    items = [Item(str(n), f"Which bird is number {n}?", "x", "text") for n in range(8)]
    guesses = ["owl", "tit", "jay", "emu", "kea", "auk", "moa", "hen"]
    asked = (f"{i.question}\nProposed: a {g}\nTrue?" for i, g in zip(items, guesses, strict=True))
    prompts = templates_of(asked, items)
    assert [each.text for each in prompts.templates] == ["{question}\nProposed: a {part 1}\nTrue?"]
    assert list(prompts.variants["part 1"]) == guesses


def test_a_prompt_cannot_end_its_own_block():
    assert block("a\n```\nb") == "````text\na\n```\nb\n````"
    assert code("a`b") == "`` a`b ``"
