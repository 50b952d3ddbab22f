"""Our Transformer behind the beam search."""

import math
from functools import partial

import torch
from torch import Tensor

from genderbridge.nmt.model.packing import Packed
from genderbridge.nmt.model.transformer import Transformer
from genderbridge.nmt.text.symbols import EOS, SPECIALS, UNKNOWN
from genderbridge.search.cache import Cache

BF16_FROM_WIDTH = 256  # a narrower model gains too little to be worth a changed output


class TransformerStepper:
    eos = EOS

    def __init__(self, network: Transformer, source: Packed, language: int) -> None:
        self.network, self.language, self.device = network, language, network.embedding.device
        self._layers = network.decoder_layers()
        encoded, heads = network.encode(source), self._layers[0].attention.heads
        keys_and_values = (layer.cross_attention.project(encoded) for layer in self._layers)
        self._cache = Cache(source, keys_and_values, heads, scale=(network.width / heads) ** -0.5)
        self._tokens = torch.full((source.sentences,), EOS, device=self.device)

    def log_probs(self) -> Tensor:
        network, cache, tokens = self.network, self._cache, self._tokens
        ancestry = cache.begin_step()
        positions, languages = (torch.full_like(tokens, value) for value in (cache.position, self.language))
        states = network.decoder_input(network.embed(tokens), positions, languages, network.embedding.dtype)
        for index, layer in enumerate(self._layers):
            to_self = partial(layer.attention.step, attend=partial(cache.attend_to_self, index, ancestry))
            to_source = partial(layer.cross_attention.step, attend=partial(cache.attend_to_source, index))
            states = layer(states, to_self, to_source)
        log_probs = log_softmax_(network.logits(network.decoder_norm(states)))
        log_probs[:, UNKNOWN : len(SPECIALS)] = -math.inf
        return log_probs

    def advance(self, rows: Tensor, tokens: Tensor, sentences: Tensor | None) -> None:
        self._tokens = tokens
        self._cache.advance(rows, sentences)


def log_softmax_(logits: Tensor) -> Tensor:
    """In fp32, and in place if they are that already."""
    logits = logits.detach().float().contiguous()
    return torch.log_softmax(logits, -1, out=logits)
