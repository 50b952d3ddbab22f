"""Our Transformer behind the beam search, with a key/value cache that is never reordered."""

import math
from functools import partial

import torch
from torch import Tensor

from genderbridge.nmt.model.packing import Packed
from genderbridge.nmt.model.products import product
from genderbridge.nmt.model.transformer import Transformer
from genderbridge.nmt.text.symbols import EOS, SPECIALS, UNKNOWN

_SPARE_STEPS = 8


class TransformerStepper:
    eos = EOS

    def __init__(self, model: Transformer, source: Packed, language: int) -> None:
        self.model, self.language, self.device = model, language, model.embedding.device
        self._layers = model.decoder_layers()
        encoded = model.encode(source)
        self._memories = [layer.cross_attention.remember(encoded, source) for layer in self._layers]
        self._output = model.embedding.T.contiguous()
        keys = self._memories[0][0]
        self._pasts = [keys.new_empty(len(keys), 2, keys.shape[1], 0, keys.shape[3]) for _ in self._layers]
        # For each row and slot of its sentence's past: 0 for its own tokens, and -inf for other beams'.
        self._ancestry = keys.new_empty(source.sentences, 0)
        self._tokens, self._position = torch.full((source.sentences,), EOS, device=self.device), 0

    def log_probs(self) -> Tensor:
        model, tokens, sentences = self.model, self._tokens, len(self._pasts[0])
        beams = len(tokens) // sentences
        newest = self._ancestry.new_full((beams, beams), -math.inf).fill_diagonal_(0)
        self._ancestry = torch.cat([self._ancestry, newest.repeat(sentences, 1)], 1)
        ancestry, slots = self._ancestry.view(sentences, 1, beams, -1), self._ancestry.shape[1]
        if slots > self._pasts[0].shape[3]:
            self._pasts = [_with_room(past, slots + slots // 2 + _SPARE_STEPS * beams) for past in self._pasts]

        positions, languages = (torch.full_like(tokens, value) for value in (self._position, self.language))
        states = model.decoder_input(model.embed(tokens), positions, languages)
        for layer, past, memory in zip(self._layers, self._pasts, self._memories, strict=True):
            attend_to_self = partial(layer.attention.step, past=past[..., :slots, :], ancestry=ancestry)
            states = layer(states, attend_to_self, partial(layer.cross_attention.step, memory=memory))
        log_probs = product(model.decoder_norm(states), self._output).log_softmax(-1, dtype=torch.float32)
        log_probs[:, UNKNOWN : len(SPECIALS)] = -math.inf
        return log_probs

    def advance(self, rows: Tensor, tokens: Tensor, sentences: Tensor | None) -> None:
        self._tokens, self._ancestry, self._position = tokens, self._ancestry[rows], self._position + 1
        if sentences is None:
            return
        places = (sentences != torch.arange(len(sentences), device=self.device)).nonzero()[:, 0]
        movers = sentences[places]

        def kept(values: Tensor) -> Tensor:
            """`values[sentences]`, copying only the sentences that change place."""
            return values.index_copy_(0, places, values.index_select(0, movers))[: len(sentences)]

        self._pasts = list(map(kept, self._pasts))
        self._memories = [tuple(map(kept, memory)) for memory in self._memories]


def _with_room(past: Tensor, slots: int) -> Tensor:
    larger = past.new_empty(*past.shape[:3], slots, past.shape[4])
    larger[..., : past.shape[3], :] = past
    return larger
