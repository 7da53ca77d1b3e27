"""Running 16-bit weights without losing speed on a CPU, or close choices to rounding."""

from functools import partial
from typing import Any

import torch

WIDENED = 1 << 22
"""Weights that are widened at a time. They share one buffer, since fresh memory is slow to get."""


def adapt_to_precision(model: Any) -> None:
    if model.dtype == torch.float32:
        return
    model.get_output_embeddings().register_forward_hook(_sharpen)
    if emulated(model.device, model.dtype):
        buffer = torch.empty(WIDENED)
        for module in model.modules():
            if type(module) is torch.nn.Linear:
                setattr(module, "forward", partial(_widened_linear, module, buffer))  # noqa: B010


def emulated(device: Any, dtype: Any) -> bool:
    """Whether torch would multiply this type in software, about seven times slower."""
    if device.type != "cpu" or dtype == torch.float32:
        return False
    name = "bf16" if dtype == torch.bfloat16 else "fp16"
    native = getattr(torch.ops.mkldnn, f"_is_mkldnn_{name}_supported", None)
    return not (native and native())


def _widened_linear(layer: Any, buffer: Any, inputs: Any) -> Any:
    """Sums in float32 and rounds once, as hardware for 16 bits does."""
    wide = inputs.float()
    parts = [
        wide @ buffer[: rows.numel()].view(rows.shape).copy_(rows).T
        for rows in layer.weight.detach().split(WIDENED // layer.in_features)
    ]
    outputs = torch.cat(parts, dim=-1)
    return (outputs if layer.bias is None else outputs + layer.bias.detach()).to(inputs.dtype)


def _sharpen(head: Any, inputs: tuple[Any, ...], logits: Any) -> Any:
    """Redo the likeliest logits in float32. In 16 bits they tie, and the first option would win."""
    likeliest = logits.topk(min(32, logits.shape[-1])).indices
    exact = torch.einsum("bnkh,bnh->bnk", head.weight[likeliest].float(), inputs[0].float())
    if head.bias is not None:
        exact += head.bias[likeliest]
    return logits.float().scatter(-1, likeliest, exact)
