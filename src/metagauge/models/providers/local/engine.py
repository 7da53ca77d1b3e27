"""A loaded Hugging Face model that answers a batch of requests."""

import os
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer
from transformers.utils import cached_file, logging

from metagauge.items.rng import Rng
from metagauge.models.exchange import ModelStoppedError, Reply, Request, RequestFailedError
from metagauge.models.providers.local.attention import use_block_attention
from metagauge.models.providers.local.precision import adapt_to_precision
from metagauge.models.providers.local.readers import (
    PlainReader,
    Tokens,
    TreeReader,
    shared_length,
    suits_tree,
)
from metagauge.models.providers.local.settings import LocalSettings
from metagauge.models.providers.local.vocabulary import Vocabulary
from metagauge.models.providers.local.writing import Steps, Writer

CACHE_TOKENS = {"cpu": 8192, "gpu": 16384}
"""How many distinct tokens a batch may hold. Its memory grows with them."""
PROSE = "It was raining when we left home, but by noon a warm sun had dried all our clothes."


class Engine:
    def __init__(self, settings: LocalSettings) -> None:
        self._settings = settings
        logging.disable_progress_bar()
        torch.set_num_threads(min(torch.get_num_threads(), os.cpu_count() or 1))
        device = settings.device or _best_device()
        dtype = settings.dtype or ("float32" if device == "cpu" else "auto")
        try:
            # Left unset, `trust_remote_code` makes transformers ask on the terminal.
            source: dict[str, Any] = {"revision": settings.revision, "trust_remote_code": False}
            tokenizer = AutoTokenizer.from_pretrained(settings.model, **source)
            self.model = AutoModelForCausalLM.from_pretrained(
                settings.model, dtype=dtype, **source
            ).to(device)
        except (OSError, ValueError, RuntimeError, AssertionError) as error:
            raise ModelStoppedError(
                f"could not load {settings.model!r} on {device}: {_cause(error)}"
            ) from error
        if not tokenizer.chat_template:
            raise ModelStoppedError(
                f"{settings.model!r} has no chat template. Set `model` to a chat or instruct model."
            )
        adapt_to_precision(self.model)
        use_block_attention(self.model)
        self.vocabulary = Vocabulary(tokenizer, self.model.generation_config.eos_token_id)
        config = self.model.config.get_text_config()
        self._version = _commit(settings)
        self._context = getattr(config, "max_position_embeddings", None) or 10**9
        window = getattr(config, "sliding_window", None) or self._context
        with torch.inference_mode():
            suited = suits_tree(self.model, self.vocabulary.encode(PROSE))
        self._longest_in_tree = window if suited else 0
        if not suited:
            print(f"{settings.name}: cannot share prefixes, so it will be slow", file=sys.stderr)
        self._room = CACHE_TOKENS["cpu" if device == "cpu" else "gpu"]
        self._tree, self._plain = TreeReader(self.model), PlainReader(self.model)

    def answer(self, requests: Sequence[Request]) -> Iterator[tuple[int, Reply | Exception]]:
        """Each request's place in the batch with its reply, as they are finished."""
        settings = self._settings
        prompts = [self.vocabulary.prompt(r.conversation, settings.guided) for r in requests]
        tokens = [self.vocabulary.encode(prompt) for prompt in prompts]
        fitting = []
        for place, request in enumerate(requests):
            if len(tokens[place]) + self._reply_room(request) <= self._context:
                fitting.append(place)
                continue
            message = f"a prompt and its reply exceed the model's {self._context:,} tokens"
            yield place, RequestFailedError(message)
        for group in self._groups(fitting, tokens, requests):
            started = time.monotonic()
            longest = max(len(tokens[p]) + self._reply_room(requests[p]) for p in group)
            reader = self._tree if longest <= self._longest_in_tree else self._plain
            writers = {place: self._writer(requests[place], prompts[place]) for place in group}
            steps = {
                place: writer.guided(requests[place].expected, settings.working_tokens)
                if settings.guided
                else writer.freely(settings.max_tokens)
                for place, writer in writers.items()
            }
            with torch.inference_mode():
                reader.keep_only([tokens[place] for place in group])
            for place in _advance(reader, steps):
                seconds = (time.monotonic() - started) / len(group)
                yield place, self._reply(writers[place], len(tokens[place]), seconds)

    def _reply_room(self, request: Request) -> int:
        if not self._settings.guided:
            return self._settings.max_tokens
        lines = request.expected.lines
        texts = sum(line.form == "text" for line in lines) if lines else 1
        return 6 * len(lines) + texts * request.expected.text_tokens + self._settings.working_tokens

    def _groups(
        self, places: list[int], tokens: list[Tokens], requests: Sequence[Request]
    ) -> Iterator[list[int]]:
        """Batches that fit the cache. Sorting puts prompts that share a start side by side."""
        group: list[int] = []
        used = 0
        for place in sorted(places, key=tokens.__getitem__):
            size = len(tokens[place]) + min(self._reply_room(requests[place]), 256)
            shared = shared_length(tokens[group[-1]], tokens[place]) if group else 0
            if group and used + size - shared > self._room:
                yield group
                group, used, shared = [], 0, 0
            group.append(place)
            used += size - shared
        if group:
            yield group

    def _writer(self, request: Request, prompt: str) -> Writer:
        settings = self._settings
        temperature = settings.temperature_for(request, settings.temperature or 0.0) or 0.0
        rng = Rng("sampling", settings.describe(request))
        return Writer(self.vocabulary, prompt, temperature, rng)

    def _reply(self, writer: Writer, input_tokens: int, seconds: float) -> Reply:
        return Reply(
            writer.text,
            "truncated" if writer.cut_off else "ok" if writer.text.strip() else "empty",
            model_version=self._version,
            input_tokens=input_tokens,
            output_tokens=len(writer.tokens),
            seconds=round(seconds, 3),
            probabilities={"tokens": writer.tokens, "lines": writer.lines},
        )


def _advance(reader: TreeReader | PlainReader, steps: dict[int, Steps[None]]) -> Iterator[int]:
    """Run the writers in step, yielding each one's place when it is done."""
    waiting = {place: next(step) for place, step in steps.items()}
    while waiting:
        with torch.inference_mode():
            found = iter(reader.read([tokens for asked in waiting.values() for tokens in asked]))
        for place, asked in list(waiting.items()):
            try:
                waiting[place] = steps[place].send([next(found) for _ in asked])
            except StopIteration:
                del waiting[place]
                yield place


def _cause(error: Exception) -> str:
    if "gated repo" in str(error):
        return "it is gated. Accept its terms on huggingface.co, and set HF_TOKEN."
    if "trust_remote_code" in str(error):
        return (
            "it needs code of its own, which metagauge never runs. Serve it yourself and use"
            " `provider: openai` with `base_url`."
        )
    return f"{str(error).splitlines()[0]} Check `model`, `revision` and `device`."


def _commit(settings: LocalSettings) -> str:
    """The cache keeps a download in a folder that is named after its commit."""
    if not Path(settings.model).is_dir():
        with suppress(OSError):
            revision = settings.revision
            file = cached_file(
                settings.model, "config.json", revision=revision, local_files_only=True
            )
            return Path(str(file)).parent.name
    return settings.revision or ""


def _best_device() -> str:
    accelerator = torch.accelerator.current_accelerator(check_available=True)
    return "cpu" if accelerator is None else str(accelerator.type)
