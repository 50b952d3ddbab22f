"""T5 and mT5 behind the beam search, on the weights of transformers' own classes."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F

from genderbridge.core.settings import MAX_SUBWORDS
from genderbridge.nmt.model.packing import Packed
from genderbridge.nmt.model.products import FixedLinear
from genderbridge.search.cache import Cache
from genderbridge.search.stepper import log_softmax_


def _joined(dtype: torch.dtype, *layers: Any) -> FixedLinear:
    return FixedLinear(
        torch.cat([layer.weight for layer in layers]) if len(layers) > 1 else layers[0].weight, None, dtype
    )


def _normalised(norm: Any, states: Tensor, dtype: torch.dtype) -> Tensor:
    return F.rms_norm(states, states.shape[1:], norm.weight.float(), norm.variance_epsilon).to(dtype)


class _Sublayer:
    """Adds `output(middle(first(norm(states))))` to the states, which stay in fp32 because T5's grow large."""

    def __init__(self, norm: Any, first: list[Any], output: Any, dtype: torch.dtype) -> None:
        self._norm, self._dtype = norm, dtype
        self._first, self._output = _joined(dtype, *first), _joined(dtype, output)

    def __call__(self, states: Tensor, middle: Callable[[Tensor], Tensor]) -> Tensor:
        return states + self._output(middle(self._first(_normalised(self._norm, states, self._dtype))))


class _Block:
    def __init__(self, block: Any, dtype: torch.dtype) -> None:
        first, *between, last = block.layer
        own, dense = first.SelfAttention, last.DenseReluDense
        self.attention = _Sublayer(first.layer_norm, [own.q, own.k, own.v], own.o, dtype)
        self._activation, self._is_gated = dense.act, not hasattr(dense, "wi")
        widening = [dense.wi_0, dense.wi_1] if self._is_gated else [dense.wi]
        self.feed_forward = partial(_Sublayer(last.layer_norm, widening, dense.wo, dtype), middle=self._activate)
        if between:  # only a decoder attends to the source
            [layer] = between
            cross = layer.EncDecAttention
            self.cross_attention = _Sublayer(layer.layer_norm, [cross.q], cross.o, dtype)
            self.keys_and_values = _joined(dtype, cross.k, cross.v)

    def _activate(self, widened: Tensor) -> Tensor:
        if not self._is_gated:
            return self._activation(widened)
        gate, values = widened.chunk(2, 1)
        return self._activation(gate) * values


class FixedT5:
    """The model's weights, made ready for decoding. The model itself is left as it is."""

    @torch.no_grad()
    def __init__(self, model: Any, dtype: torch.dtype) -> None:
        self.model, self.dtype, self.heads = model, dtype, model.config.num_heads
        self.encoder = [_Block(block, dtype) for block in model.encoder.block]
        self.decoder = [_Block(block, dtype) for block in model.decoder.block]
        self._output = _joined(dtype, model.lm_head)
        self._scale = model.config.d_model**-0.5 if getattr(model.config, "scale_decoder_outputs", False) else 1
        # [heads, distance]: what a query adds to the score of a key that many tokens before it.
        self.distance_bias = self._position_bias(model.decoder, MAX_SUBWORDS)[0, :, -1].flip(1)

    def encode(self, source: Packed) -> Tensor:
        bias = self._position_bias(self.model.encoder, source.longest) + source.padding_bias.to(self.dtype)

        def attend(projected: Tensor) -> Tensor:
            queries, keys, values = source.by_head(projected, 3, self.heads)
            return source.joined((queries @ keys.mT).add_(bias).softmax(-1) @ values)

        states = self.model.encoder.embed_tokens(source.tokens).float()
        for block in self.encoder:
            states = block.feed_forward(block.attention(states, attend))
        return _normalised(self.model.encoder.final_layer_norm, states, self.dtype)

    def logits(self, states: Tensor) -> Tensor:
        return self._output(_normalised(self.model.decoder.final_layer_norm, states, self.dtype) * self._scale)

    def _position_bias(self, stack: Any, length: int) -> Tensor:
        return stack.block[0].layer[0].SelfAttention.compute_bias(length, length).to(self.dtype)


class T5Stepper:
    def __init__(self, fixed: FixedT5, source: Packed, start: int, eos: int) -> None:
        self._fixed, self.eos, self.device = fixed, eos, source.tokens.device
        encoded = fixed.encode(source)
        self._cache = Cache(source, (block.keys_and_values(encoded) for block in fixed.decoder), fixed.heads, scale=1)
        self._tokens = torch.full((source.sentences,), start, device=self.device)

    def log_probs(self) -> Tensor:
        fixed, cache = self._fixed, self._cache
        ancestry = cache.begin_step()
        bias = ancestry + fixed.distance_bias[:, None, cache.position - cache.slot_positions]
        states = fixed.model.decoder.embed_tokens(self._tokens).float()
        for index, block in enumerate(fixed.decoder):
            states = block.attention(states, partial(cache.attend_to_self, index, bias))
            states = block.feed_forward(block.cross_attention(states, partial(cache.attend_to_source, index)))
        return log_softmax_(fixed.logits(states))

    def advance(self, rows: Tensor, tokens: Tensor, sentences: Tensor | None) -> None:
        self._tokens = tokens
        self._cache.advance(rows, sentences)
