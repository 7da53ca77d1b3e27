"""Chat templates and repositories that do more than hold a conversation."""

import json

import pytest

from metagauge.models.exchange import Message, ModelStoppedError
from metagauge.models.providers.local.settings import LocalSettings

transformers = pytest.importorskip("transformers", reason="needs the `local` extra")
pytest.importorskip("torch", reason="needs the `local` extra")
from tokenizers import Tokenizer, models  # noqa: E402

from metagauge.models.providers.local import engine  # noqa: E402
from metagauge.models.providers.local.vocabulary import Vocabulary  # noqa: E402


def tokenizer(opening, finished="<assistant>", head=""):
    made = transformers.PreTrainedTokenizerFast(tokenizer_object=Tokenizer(models.BPE()))
    made.chat_template = (
        head + "{% for m in messages %}{% if m.role == 'user' %}<user>{% else %}" + finished
        + "{% endif %}{{ m.content }}{% endfor %}{% if add_generation_prompt %}" + opening
        + "{% endif %}"
    )  # fmt: skip
    return made


def prompt(tokenizer, guided):
    return Vocabulary(tokenizer).prompt((Message("user", "Hi"),), guided)


@pytest.mark.parametrize(
    ("opening", "finished", "guided"),
    [
        ("<assistant>", "<assistant> ", "<assistant>"),
        ("<assistant><think>", "<assistant>", "<assistant>"),
        ("<assistant>", "<assistant><final>", "<assistant><final>"),
        ("<assistant><think></think>", "<assistant>", "<assistant><think></think>"),
    ],
)
def test_a_guided_reply_never_starts_inside_a_thought(opening, finished, guided):
    assert prompt(tokenizer(opening, finished), True) == f"<user>Hi{guided}"
    assert prompt(tokenizer(opening, finished), False) == f"<user>Hi{opening}"


def test_the_date_is_fixed():
    dated = tokenizer("<assistant>", head="{{ strftime_now('%d %b %Y') }}")
    assert prompt(dated, True) == "01 Jan 2025<user>Hi<assistant>"


def test_a_model_with_its_own_code_is_refused_without_a_question(tmp_path, monkeypatch):
    monkeypatch.setattr("builtins.input", lambda *_: pytest.fail("it asked"))
    tokenizer("").save_pretrained(tmp_path)
    own = {"AutoConfig": "own.Config", "AutoModelForCausalLM": "own.Model"}
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "own", "auto_map": own}))
    with pytest.raises(ModelStoppedError, match="needs code of its own"):
        engine.Engine(LocalSettings(name="own", model=str(tmp_path)))


def test_the_version_is_the_commit_that_was_loaded(tmp_path, monkeypatch):
    repository, commit = tmp_path / "models--some--model", "ab" * 20
    (repository / "snapshots" / commit).mkdir(parents=True)
    (repository / "snapshots" / commit / "config.json").write_text("{}")
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text(commit)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    assert engine._commit(LocalSettings(name="m", model="some/model")) == commit
