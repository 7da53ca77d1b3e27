"""The local provider against transformers' own forward pass and `generate`."""

import asyncio
import math
import re

import numpy as np
import pytest

from metagauge.models.exchange import Message, ModelStoppedError, ReplyField, ReplyFormat, Request
from metagauge.models.providers.local.provider import LocalProvider, memory_lock
from metagauge.models.providers.local.settings import LocalSettings

torch = pytest.importorskip("torch", reason="needs the `local` extra")
transformers = pytest.importorskip("transformers", reason="needs the `local` extra")
from metagauge.models.providers.local.attention import use_block_attention  # noqa: E402
from metagauge.models.providers.local.engine import Engine  # noqa: E402
from metagauge.models.providers.local.precision import adapt_to_precision  # noqa: E402
from metagauge.models.providers.local.readers import (  # noqa: E402
    PlainReader,
    TreeReader,
    suits_tree,
)

SMALLEST = {
    "name": "smallest",
    "model": "HuggingFaceTB/SmolLM2-135M-Instruct",
    "revision": "12fd25f77366fa6b3b4b768ec3050bf629380bac",
}
TINY = {"vocab_size": 64, "hidden_size": 32, "num_hidden_layers": 2, "initializer_range": 0.3}
HEADS = {"num_attention_heads": 4, "num_key_value_heads": 2, "intermediate_size": 48}


def tiny(architecture, **more):
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(architecture, **TINY, **more)
    return transformers.AutoModelForCausalLM.from_config(config).eval()


def whole(model, tokens):
    return model(torch.tensor([tokens])).logits[0, -1].log_softmax(-1).numpy()


def asking(text, *lines, **more):
    return Request((Message("user", text),), ReplyFormat(lines, **more))


@pytest.fixture(scope="module")
def engine():
    return Engine(LocalSettings(**SMALLEST))


@pytest.fixture(autouse=True)
def own_lock(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))


@pytest.mark.parametrize("blocks", [False, True])
@pytest.mark.parametrize("architecture", ["llama", "qwen3", "gemma2"])
@torch.inference_mode()
def test_a_tree_reads_as_each_sequence_does_alone(architecture, blocks):
    model, reference = (tiny(architecture, **HEADS, head_dim=8) for _ in range(2))
    if blocks:
        use_block_attention(model)
    assert suits_tree(model, tuple(range(5, 18)))
    random = np.random.default_rng(0)
    reader, sequences = TreeReader(model), [(1, 2, 3)]
    for _ in range(3):  # branch, repeat a sequence, end inside another, and forget some
        stems = [sequences[i] for i in random.integers(len(sequences), size=9)]
        grown = [(*stem, *map(int, random.integers(64, size=70))) for stem in stems]
        sequences = [*grown, stems[0], grown[0][:-5]]
        reader.keep_only(sequences)
        for tokens, found in zip(sequences, reader.read(sequences), strict=True):
            np.testing.assert_allclose(found, whole(reference, tokens), atol=1e-3)


@torch.inference_mode()
def test_widened_16_bit_weights_read_as_torchs_own_arithmetic_does(monkeypatch):
    monkeypatch.setattr("metagauge.models.providers.local.precision.WIDENED", 700)
    monkeypatch.setattr("torch.ops.mkldnn._is_mkldnn_bf16_supported", lambda: False)
    model, reference = (tiny("llama", **HEADS, attention_bias=True).bfloat16() for _ in range(2))
    for each in (model, reference):
        each.model.layers[0].self_attn.v_proj.bias.fill_(1)
    adapt_to_precision(model)
    use_block_attention(model)
    tokens = tuple(range(60))
    expected = reference(torch.tensor([tokens])).logits[0, -1].float().log_softmax(-1)
    np.testing.assert_allclose(TreeReader(model).read([tokens])[0], expected, atol=0.15)


@torch.inference_mode()
def test_a_recurrent_model_is_read_plainly():
    model = tiny("mamba", state_size=4)
    assert not suits_tree(model, tuple(range(5, 18)))
    reader = PlainReader(model)
    for tokens in [(1, 2, 3), (1, 2, 3, 4), (1, 2, 3, 4, 5)]:
        np.testing.assert_allclose(reader.read([tokens])[0], whole(model, tokens), atol=1e-3)


@pytest.mark.live
@torch.inference_mode()
def test_free_replies_are_those_of_generate(engine):
    requests = [asking(text, text_tokens=10) for text in ("Name a fruit.", "Name a big city.")]
    for place, reply in engine.answer(requests):
        prompt = engine.vocabulary.encode(
            engine.vocabulary.prompt(requests[place].conversation, True)
        )
        tokens = engine.model.generate(torch.tensor([prompt]), max_new_tokens=10, do_sample=False)
        written = [t for t in tokens[0, len(prompt) :].tolist() if t not in engine.vocabulary.stops]
        assert reply.text == engine.vocabulary.decode(written)


@pytest.mark.live
@torch.inference_mode()
def test_a_choice_keeps_each_options_probability_and_their_mass(engine):
    request = asking("Keep or withdraw?", ReplyField("Decision", "choice", ("KEEP", "WITHDRAW")))
    ((_, reply),) = engine.answer([request])
    start = engine.vocabulary.prompt(request.conversation, True) + "Decision:"
    skipped = len(engine.vocabulary.encode(start))
    known = reply.probabilities["lines"]["Decision"]
    for option, chance in known["options"].items():
        tokens = engine.vocabulary.encode(f"{start} {option}")
        total = sum(whole(engine.model, tokens[:i])[tokens[i]] for i in range(skipped, len(tokens)))
        assert chance == pytest.approx(math.exp(total), rel=1e-3)
    assert known["mass"] == pytest.approx(sum(known["options"].values()), rel=1e-5)
    assert reply.text == f"Decision: {max(known['options'], key=known['options'].get)}"


@pytest.mark.live
def test_a_confidence_is_held_to_digits_and_not_to_its_scale(engine):
    line = ReplyField("Confidence", "digits", means="confidence", scale=(0, 5))
    ((_, reply),) = engine.answer([asking("Repeat exactly. Confidence: 95", line)])
    assert float(re.fullmatch(r"Confidence: ([\d.]+)", reply.text)[1]) > 5


@pytest.mark.live
def test_a_reply_that_hits_its_cap_is_truncated_and_a_long_prompt_fails_alone(engine):
    replies = dict(engine.answer([asking("Tell a story.", text_tokens=3), asking("a b " * 9000)]))
    assert replies[0].outcome == "truncated"
    assert "exceed" in str(replies[1])


def test_a_model_that_cannot_be_loaded_names_the_settings(tmp_path):
    provider = LocalProvider(LocalSettings(name="none", model=str(tmp_path)))

    async def ask():
        try:
            await provider.complete(asking("Hello"))
        finally:
            await provider.close()

    with pytest.raises(ModelStoppedError, match="Check `model`"):
        asyncio.run(ask())


def test_a_second_model_waits_for_the_memory(tmp_path):
    async def ask_beside_another():
        provider = LocalProvider(LocalSettings(name="second", model=str(tmp_path)))
        with memory_lock():
            asked = asyncio.create_task(provider.complete(asking("Hello")))
            await asyncio.sleep(0.1)
            assert not asked.done()
        with pytest.raises(ModelStoppedError):
            await asked
        await provider.close()

    asyncio.run(ask_beside_another())


@pytest.mark.live
def test_a_guided_reply_that_may_explain_works_first_and_still_ends_in_its_line(
    engine, monkeypatch
):
    settings = engine._settings.model_copy(update={"explain": True, "max_tokens": 60})
    monkeypatch.setattr(engine, "_settings", settings)
    line = ReplyField("Answer", "choice", ("yes", "no"))
    replies = dict(engine.answer([asking("Name a fruit.", line), asking("Tell a story.", line)]))
    assert re.fullmatch(r"(?s).{5,}\nAnswer: (yes|no)", replies[0].text)
    assert replies[1].outcome == "truncated"
