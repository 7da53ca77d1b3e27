"""Next-token probabilities for many token sequences, reading what they share only once."""

import inspect
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import DynamicCache

from metagauge.models.providers.local.attention import visible_blocks

Tokens = tuple[int, ...]
LogProbabilities = NDArray[np.float32]
ROOT = -1
CHUNK = 512
"""Tokens in one forward pass."""


def shared_length(*sequences: Tokens) -> int:
    """How many tokens at the start are the same in all."""
    differing = (
        at for at, column in enumerate(zip(*sequences, strict=False)) if len(set(column)) > 1
    )
    return next(differing, min(map(len, sequences)))


def _log_softmax(logits: Any) -> list[LogProbabilities]:
    return list(torch.log_softmax(logits.float(), dim=-1).cpu().numpy())


def _cache_argument(model: Any) -> str:
    """transformers renamed it in the course of version 5."""
    return "cache" if "cache" in inspect.signature(model.forward).parameters else "past_key_values"


class TreeReader:
    """Keeps every sequence in one attention cache, as a tree in which a token sees its ancestors.

    A batch then needs no padding, and a system prompt, a question or an earlier turn is read once
    however many requests continue from it.
    """

    def __init__(self, model: Any) -> None:
        self._model = model
        self._argument = _cache_argument(model)
        self._cache = DynamicCache()
        self._children: dict[tuple[int, int], int] = {}
        self._nodes: list[tuple[int, int]] = []  # (parent, token), parents first
        self._depths: list[int] = []
        self._sees = np.zeros((0, 0), dtype=bool)

    def keep_only(self, sequences: Sequence[Tokens]) -> None:
        """Forget what these do not start with, since attention pays for all that is cached."""
        kept = sorted({node for tokens in sequences for node in self._known(tokens)})
        if len(kept) == len(self._nodes):
            return
        renumbered = {ROOT: ROOT} | {old: new for new, old in enumerate(kept)}
        self._nodes = [(renumbered[self._nodes[old][0]], self._nodes[old][1]) for old in kept]
        self._children = {node: number for number, node in enumerate(self._nodes)}
        self._depths = [self._depths[old] for old in kept]
        self._sees = self._sees[np.ix_(kept, kept)]
        for layer in self._cache.layers:
            index = torch.tensor(kept, dtype=torch.long, device=layer.keys.device)
            layer.keys = layer.keys.index_select(-2, index)
            layer.values = layer.values.index_select(-2, index)

    def read(self, sequences: Sequence[Tokens]) -> list[LogProbabilities]:
        cached = len(self._nodes)
        ends = [self._insert(tokens, cached) for tokens in sequences]
        self._extend_visibility(cached)
        found: dict[int, LogProbabilities] = {}
        for start in range(cached, len(self._nodes), CHUNK):
            stop = min(start + CHUNK, len(self._nodes))
            wanted = sorted({end for end in ends if start <= end < stop})
            found.update(zip(wanted, self._forward(start, stop, wanted), strict=True))
        return [found[end] for end in ends]

    def _known(self, tokens: Tokens) -> Iterator[int]:
        node = ROOT
        for token in tokens:
            if (node, token) not in self._children:
                return
            node = self._children[node, token]
            yield node

    def _insert(self, tokens: Tokens, cached: int) -> int:
        path = list(self._known(tokens))
        if len(path) == len(tokens) and path[-1] < cached:
            path.pop()  # its logits are gone, so the last token is read again, as a twin
        node = path[-1] if path else ROOT
        for depth in range(len(path), len(tokens)):
            self._nodes.append((node, tokens[depth]))
            self._depths.append(depth)
            node = len(self._nodes) - 1
            self._children[self._nodes[-1]] = node
        return node

    def _extend_visibility(self, cached: int) -> None:
        if len(self._nodes) > len(self._sees):
            self._sees = np.pad(self._sees, (0, len(self._nodes) - len(self._sees) + CHUNK))
        for node in range(cached, len(self._nodes)):
            parent = self._nodes[node][0]
            if parent != ROOT:
                self._sees[node] = self._sees[parent]
            self._sees[node, node] = True

    def _forward(self, start: int, stop: int, wanted: list[int]) -> list[LogProbabilities]:
        device, dtype = self._model.device, self._model.dtype
        sees = self._sees[start:stop, :stop]
        hidden = torch.from_numpy(~sees).to(device)[None, None]
        mask = torch.zeros(hidden.shape, dtype=dtype, device=device)
        mask.masked_fill_(hidden, torch.finfo(dtype).min)
        output = self._model(
            input_ids=torch.tensor([[t for _, t in self._nodes[start:stop]]], device=device),
            position_ids=torch.tensor([self._depths[start:stop]], device=device),
            attention_mask=mask,
            use_cache=True,
            logits_to_keep=torch.tensor(wanted or [start], device=device) - start,
            **{self._argument: self._cache},
            **visible_blocks(self._model, sees, mask),
        )
        return _log_softmax(output.logits[0, : len(wanted)])


class PlainReader:
    """One sequence at a time, for architectures and lengths that a tree mask does not suit."""

    def __init__(self, model: Any) -> None:
        self._model = model
        self._argument = _cache_argument(model)
        self._caches: dict[Tokens, Any] = {}

    def keep_only(self, sequences: Sequence[Tokens]) -> None:
        self._caches = {}

    def read(self, sequences: Sequence[Tokens]) -> list[LogProbabilities]:
        previous, self._caches = self._caches, {}
        found = []
        for tokens in sequences:
            cache = previous.pop(tokens[:-1], None)
            unread = tokens if cache is None else tokens[-1:]
            output = self._model(
                input_ids=torch.tensor([unread], device=self._model.device),
                use_cache=True,
                **{self._argument: cache},
            )
            self._caches[tokens] = getattr(output, self._argument, None)
            found += _log_softmax(output.logits[0, -1:])
        return found


def suits_tree(model: Any, prose: Tokens) -> bool:
    """Whether the model keeps a tree's branches apart, which recurrent layers, for one, do not.

    Tried rather than looked up by name: a branch must read the same whatever lies beside it.
    `prose` is 13 tokens or more of ordinary text. On nonsense, 16 bits round too wildly to compare.
    """
    branch = prose[:5]
    try:
        plain = PlainReader(model).read([branch])[0]
        beside = []
        for other in (prose[:2] + prose[5:9], prose[:2] + prose[9:13]):
            tree = TreeReader(model)
            tree.read([other, branch[:3]])
            tree.keep_only([other, branch])
            beside.append(tree.read([branch])[0])
    except (AttributeError, IndexError, KeyError, RuntimeError, TypeError, ValueError):
        return False
    rounding = 1e-3 if model.dtype == torch.float32 else 0.25
    apart = np.abs(beside[0] - beside[1]).max() < 1e-4
    return bool(apart and np.abs(beside[0] - plain).mean() < rounding)
