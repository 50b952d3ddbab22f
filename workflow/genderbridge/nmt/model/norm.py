"""Layer norm with fp32 weights, for states in either precision."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F


class LayerNorm(nn.LayerNorm):
    def forward(self, states: Tensor) -> Tensor:
        weight, bias = self.weight.to(states.dtype), self.bias.to(states.dtype)
        if states.is_cpu and states.dtype == torch.bfloat16 and torch.is_grad_enabled():
            # The CPU's kernel would sum the weights' gradients in bf16, and be several percent off.
            return torch.addcmul(bias, F.layer_norm(states, self.normalized_shape), weight)
        return F.layer_norm(states, self.normalized_shape, weight, bias)
