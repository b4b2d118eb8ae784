"""Adds a residual and normalizes by the root mean square, in one pass over memory."""

from importlib.util import find_spec

import torch

torch.ops.load_library(find_spec("fused_norm._C").origin)


def add_rms_norm(x, residual, weight, eps=1e-6):
    """`rms_norm(x + residual) * weight` over the last dimension."""
    matrices = (each.reshape(-1, x.shape[-1]).contiguous() for each in (x, residual))
    return torch.ops.fused_norm.forward(*matrices, weight.contiguous(), eps).view(x.shape)


def _save(ctx, inputs, output):
    *tensors, ctx.eps = inputs
    ctx.save_for_backward(*tensors)


def _backward(ctx, dy):
    dx, dw = torch.ops.fused_norm.backward(dy.contiguous(), *ctx.saved_tensors, ctx.eps)
    return dx, dx, dw.sum(0), None


torch.library.register_autograd("fused_norm::forward", _backward, setup_context=_save)
