"""Our Transformer behind the beam search, with its key/value cache."""

import math
from functools import partial

import torch
from torch import Tensor

from genderbridge.model.packing import Packed
from genderbridge.model.transformer import Transformer
from genderbridge.text.symbols import EOS, SPECIALS, UNKNOWN


class TransformerStepper:
    eos = EOS

    def __init__(self, model: Transformer, source: Packed, language: int) -> None:
        self.model, self.language, self.device = model, language, model.embedding.device
        self._layers = model.decoder_layers()
        encoded = model.encode(source)
        self._memories = [layer.cross_attention.remember(encoded, source) for layer in self._layers]
        keys = self._memories[0][0]
        self._pasts = [keys.new_empty(1, source.sentences, 2 * model.width) for _ in self._layers]
        self._tokens = torch.full((source.sentences,), EOS, device=self.device)

    def log_probs(self) -> Tensor:
        model, tokens = self.model, self._tokens
        positions = torch.full_like(tokens, len(self._pasts[0]) - 1)
        states = model.decoder_input(model.embed(tokens), positions, torch.full_like(tokens, self.language))
        for layer, past, memory in zip(self._layers, self._pasts, self._memories, strict=True):
            attend_to_self = partial(layer.attention.step, past=past)
            states = layer(states, attend_to_self, partial(layer.cross_attention.step, memory=memory))
        log_probs = (model.decoder_norm(states) @ model.embedding.T).log_softmax(-1, dtype=torch.float32)
        log_probs[:, UNKNOWN : len(SPECIALS)] = -math.inf
        return log_probs

    def advance(self, rows: Tensor, tokens: Tensor, sentences: Tensor | None) -> None:
        self._tokens = tokens
        for index, past in enumerate(self._pasts):
            # One copy both reorders the beams and makes room for the next token.
            self._pasts[index] = past.new_empty(len(past) + 1, len(rows), past.shape[2])
            torch.index_select(past, 1, rows, out=self._pasts[index][:-1])
        if sentences is not None:
            self._memories = [tuple(part[sentences] for part in memory) for memory in self._memories]
