"""Attention that skips the keys which a block of tokens cannot see.

In a tree a token sees a small part of the cache. A CPU pays for the masked part all the same.
"""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AttentionInterface, AttentionMaskInterface

from metagauge.models.providers.local.precision import emulated

NAME = "metagauge_blocks"
BLOCK = 48


def use_block_attention(model: Any) -> None:
    """Switch a model over, if it runs on a CPU and its attention can be replaced."""
    if model.device.type != "cpu" or model.config._attn_implementation != "sdpa":
        return
    AttentionInterface.register(NAME, _attend)
    AttentionMaskInterface.register(NAME, AttentionMaskInterface()["sdpa"])
    model.set_attn_implementation(NAME)


def visible_blocks(model: Any, sees: NDArray[np.bool_], mask: Any) -> dict[str, Any]:
    """The keyword argument that tells each layer which keys each block of tokens needs."""
    if model.config._attn_implementation != NAME:
        return {}
    blocks = []
    for start in range(0, len(sees), BLOCK):
        rows = slice(start, start + BLOCK)
        keys = torch.from_numpy(np.flatnonzero(sees[rows].any(axis=0)))
        blocks.append((rows, keys, mask[:, :, rows].index_select(-1, keys)))
    return {"visible_blocks": blocks}


def _attend(
    module: Any,
    query: Any,
    key: Any,
    value: Any,
    mask: Any,
    visible_blocks: Any = None,
    **more: Any,
) -> tuple[Any, None]:
    dense = AttentionInterface()["sdpa"]
    if visible_blocks is None:
        return dense(module, query, key, value, mask, **more)[0], None
    working = torch.float32 if emulated(query.device, query.dtype) else query.dtype
    parts = [
        dense(
            module,
            query[:, :, rows].to(working),
            key.index_select(2, keys).to(working),
            value.index_select(2, keys).to(working),
            part.to(working),
            **more,
        )[0]
        for rows, keys, part in visible_blocks
    ]
    return torch.cat(parts, dim=1).to(query.dtype), None
