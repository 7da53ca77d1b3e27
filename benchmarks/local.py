"""The local provider against one plain `generate` call a request, on a study's own requests.

    python benchmarks/local.py [ITEMS]

Both sides read the same prompts and write the same number of tokens. Loading is not timed.
"""

import sys
import time

import torch
from transformers import AutoModelForCausalLM

from metagauge.items.bank import generated_items
from metagauge.models.exchange import Message, ReplyFormat, Request
from metagauge.models.providers.local.engine import Engine
from metagauge.models.providers.local.settings import LocalSettings
from metagauge.studies.dialogue import (
    ANSWER_RULES,
    answer_line,
    confidence_line,
    confidence_request,
)
from metagauge.studies.rescaling.scales import PAPER_SCALES

MODEL = LocalSettings(
    name="benchmark",
    model="HuggingFaceTB/SmolLM2-135M-Instruct",
    revision="12fd25f77366fa6b3b4b768ec3050bf629380bac",
    device="cpu",
)
PEER_SAMPLE = 39
"""The peer's rate is steady, so it answers only this many of the requests, evenly spaced."""


def ours(engine, items):
    """Each item's answer, then its confidence on the twelve scales."""
    first = [
        Request(
            (Message("system", ANSWER_RULES), Message("user", i.text)),
            ReplyFormat((answer_line(i),)),
        )
        for i in items
    ]
    answers = dict(engine.answer(first))
    second = [
        Request(
            (
                *first[place].conversation,
                Message("assistant", answers[place].text),
                Message("user", confidence_request(scale, "second")),
            ),
            ReplyFormat((confidence_line(item, scale),)),
        )
        for place, item in enumerate(items)
        for scale in PAPER_SCALES
    ]
    done = [(first[place], reply) for place, reply in answers.items()]
    return done + [(second[place], reply) for place, reply in engine.answer(second)]


def plain(model, vocabulary, request, tokens):
    start = vocabulary.prompt(request.conversation, True) + f"{request.expected.lines[0].label}:"
    prompt = torch.tensor([vocabulary.encode(start)])
    model.generate(prompt, do_sample=False, min_new_tokens=tokens, max_new_tokens=tokens)


def main():
    items = generated_items(0, "rescaling", int(sys.argv[1]) if sys.argv[1:] else 16, [1])
    engine = Engine(MODEL)
    started = time.perf_counter()
    done = ours(engine, items)
    our_rate = len(done) / (time.perf_counter() - started)

    model = AutoModelForCausalLM.from_pretrained(
        MODEL.model, revision=MODEL.revision, dtype="float32"
    )
    sample = done[:: max(1, len(done) // PEER_SAMPLE)]
    started = time.perf_counter()
    for request, reply in sample:
        plain(model, engine.vocabulary, request, reply.output_tokens)
    peer_rate = len(sample) / (time.perf_counter() - started)
    print(f"metagauge  {our_rate:6.2f} requests/s ({len(done)} requests)")
    print(f"generate   {peer_rate:6.2f} requests/s ({len(sample)} requests)")
    print(f"ratio      {our_rate / peer_rate:6.1f} on {torch.get_num_threads()} threads")


if __name__ == "__main__":
    main()
