"""Running 16-bit weights without losing speed on a CPU, or close choices to rounding."""

from functools import partial
from typing import Any

import torch

ROWS = 1024
"""Rows of a weight that are widened at a time, so that they stay in the processor's cache."""


def adapt_to_precision(model: Any) -> None:
    if model.dtype == torch.float32:
        return
    model.get_output_embeddings().register_forward_hook(_sharpen)
    if emulated(model.device, model.dtype):
        for module in model.modules():
            if type(module) is torch.nn.Linear:
                setattr(module, "forward", partial(_widened_linear, module))  # noqa: B010


def emulated(device: Any, dtype: Any) -> bool:
    """Whether torch would multiply this type in software, about seven times slower."""
    if device.type != "cpu" or dtype == torch.float32:
        return False
    name = "bf16" if dtype == torch.bfloat16 else "fp16"
    native = getattr(torch.ops.mkldnn, f"_is_mkldnn_{name}_supported", None)
    return not (native and native())


def _widened_linear(layer: Any, inputs: Any) -> Any:
    """Sums in float32 and rounds once, as hardware for 16 bits does."""
    columns = inputs.reshape(-1, inputs.shape[-1]).float().T
    outputs = torch.empty(len(layer.weight), columns.shape[1])
    for rows, into in zip(layer.weight.detach().split(ROWS), outputs.split(ROWS), strict=True):
        torch.mm(rows.float(), columns, out=into)
    if layer.bias is not None:
        outputs += layer.bias.detach()[:, None]
    return outputs.to(inputs.dtype).T.contiguous().view(*inputs.shape[:-1], -1)


def _sharpen(head: Any, inputs: tuple[Any, ...], logits: Any) -> Any:
    """Redo the likeliest logits in float32. In 16 bits they tie, and the first option would win."""
    likeliest = logits.topk(min(32, logits.shape[-1])).indices
    exact = torch.einsum("bnkh,bnh->bnk", head.weight[likeliest].float(), inputs[0].float())
    if head.bias is not None:
        exact += head.bias[likeliest]
    return logits.float().scatter(-1, likeliest, exact)
