"""The thesis's multilingual pre-norm Transformer."""

from collections.abc import Callable
from copy import deepcopy
from functools import partial

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from genderbridge.core.settings import MAX_SUBWORDS, Architecture
from genderbridge.nmt.model.attention import CrossAttention, SelfAttention
from genderbridge.nmt.model.dropout import Dropout
from genderbridge.nmt.model.norm import LayerNorm
from genderbridge.nmt.model.packing import Packed
from genderbridge.nmt.model.products import FixedLinear, Linear, with_aligned_rows


class FeedForward(nn.Module):
    def __init__(self, shape: Architecture) -> None:
        super().__init__()
        self.norm = LayerNorm(shape.width)
        self.expand = Linear(shape.width, shape.feed_forward)
        self.output = Linear(shape.feed_forward, shape.width)
        self.dropout = Dropout(shape.dropout)

    def forward(self, states: Tensor) -> Tensor:
        return self.output(self.dropout(self.expand(self.norm(states), relu=True)))


class EncoderLayer(nn.Module):
    def __init__(self, shape: Architecture, keeps_residual: bool) -> None:
        super().__init__()
        self.keeps_residual = keeps_residual
        self.attention = SelfAttention(shape)
        self.feed_forward = FeedForward(shape)
        self.dropout = Dropout(shape.dropout)

    def forward(self, states: Tensor, source: Packed) -> Tensor:
        attended = self.dropout(self.attention(states, source, causal=False))
        states = states + attended if self.keeps_residual else attended
        return states + self.dropout(self.feed_forward(states))


class DecoderLayer(nn.Module):
    def __init__(self, shape: Architecture) -> None:
        super().__init__()
        self.attention = SelfAttention(shape)
        self.cross_attention = CrossAttention(shape)
        self.feed_forward = FeedForward(shape)
        self.dropout = Dropout(shape.dropout)

    def forward(self, states: Tensor, *attentions: Callable[[Tensor], Tensor]) -> Tensor:
        """`attentions` are this layer's two, bound to a whole batch or to one decoding step."""
        sublayers: list[Callable[[Tensor], Tensor]] = [*attentions, self.feed_forward]
        for sublayer in sublayers:
            states = states + self.dropout(sublayer(states))
        return states


class Transformer(nn.Module):
    """With `drops_residual` (the R models), the middle encoder layer's attention does not add its input."""

    sinusoids: Tensor

    def __init__(self, shape: Architecture, vocabulary: int, languages: int, drops_residual: bool) -> None:
        super().__init__()
        self.width = shape.width
        # About what the backward pass keeps in bf16, with the logits.
        per_layer = 30 * shape.width + 5 * shape.feed_forward
        self.training_bytes_per_token = (shape.encoder_layers + shape.decoder_layers) * per_layer + 2 * vocabulary
        self.embedding = nn.Parameter(torch.empty(vocabulary, shape.width))
        self.language_embedding = nn.Parameter(torch.empty(languages, shape.width))
        self.language_merge = Linear(2 * shape.width, shape.width)
        without_residual = (shape.encoder_layers - 1) // 2 if drops_residual else None
        self.encoder = nn.ModuleList(
            EncoderLayer(shape, index != without_residual) for index in range(shape.encoder_layers)
        )
        self.decoder = nn.ModuleList(DecoderLayer(shape) for _ in range(shape.decoder_layers))
        self.encoder_norm, self.decoder_norm = LayerNorm(shape.width), LayerNorm(shape.width)
        self.dropout, self.word_dropout = Dropout(shape.dropout), Dropout(shape.word_dropout)
        self.fixed_output: FixedLinear | None = None
        self.register_buffer("sinusoids", _sinusoids(MAX_SUBWORDS + 2, shape.width), persistent=False)

    @torch.no_grad()
    def initialise(self) -> None:
        """Draws the weights of the thesis's random start, from torch's seed."""
        for name, weight in self.named_parameters():
            if name == "language_embedding":
                # As strong as the states beside it, or the decoder takes its language from the source.
                nn.init.normal_(weight)
            elif weight.dim() == 2:
                # Queries, keys and values share a tensor, but each is a matrix of its own.
                for matrix in weight.split(self.width) if name.endswith("project.weight") else [weight]:
                    nn.init.xavier_normal_(matrix)
            elif name.endswith("bias"):
                weight.zero_()

    def fixed(self, dtype: torch.dtype) -> "Transformer":
        """A copy for decoding, all in `dtype`."""
        layers = {
            id(own): FixedLinear(own.weight, own.bias, dtype) for own in self.modules() if isinstance(own, Linear)
        }
        copy = deepcopy(self, layers).to(dtype).eval().requires_grad_(False)
        copy.fixed_output = FixedLinear(
            self.embedding if self.embedding.is_cpu else with_aligned_rows(self.embedding), None, dtype
        )
        return copy

    def logits(self, states: Tensor) -> Tensor:
        """The decoder's [tokens, width] to [tokens, vocabulary]."""
        if self.fixed_output:
            return self.fixed_output(states)[:, : len(self.embedding)]
        return F.linear(states, self.embedding)

    def encode(self, source: Packed, dtype: torch.dtype | None = None) -> Tensor:
        """The layers compute in `dtype`, by default the weights' own. The decoder follows the encoder."""
        states = self.embed(source.tokens) + self.sinusoids[source.positions]
        states = self.dropout(states.to(dtype or states.dtype))
        for layer in self.encoder:
            states = layer(states, source)
        return self.encoder_norm(states)

    def decode(self, target: Packed, languages: Tensor, encoded: Tensor, source: Packed) -> Tensor:
        """For each target token, the state from which it is predicted."""
        previous = self.embed(target.tokens.roll(1))
        states = self.decoder_input(previous, target.positions, languages[target.rows], encoded.dtype)
        for layer in self.decoder_layers():
            attend_to_self = partial(layer.attention, batch=target, causal=True)
            attend_to_source = partial(layer.cross_attention, target=target, encoded=encoded, source=source)
            states = layer(states, attend_to_self, attend_to_source)
        return self.decoder_norm(states)

    def decoder_input(self, previous: Tensor, positions: Tensor, languages: Tensor, dtype: torch.dtype) -> Tensor:
        """The language vector stands in for the previous word at position 0, and joins every position."""
        language = F.embedding(languages, self.language_embedding)
        words = torch.where(positions[:, None] == 0, language, previous)
        states = self.dropout((words + self.sinusoids[positions]).to(dtype))
        return self.language_merge(torch.cat([states, language.to(dtype)], -1), relu=True)

    def decoder_layers(self) -> list[DecoderLayer]:
        return [layer for layer in self.decoder if isinstance(layer, DecoderLayer)]

    def embed(self, tokens: Tensor) -> Tensor:
        """Ids to [tokens, width], scaled by √width. In training, word dropout zeroes whole rows."""
        scale = self.word_dropout(self.embedding.new_full((len(tokens), 1), self.width**0.5))
        return F.embedding(tokens, self.embedding) * scale


def _sinusoids(length: int, width: int) -> Tensor:
    angles = torch.arange(length)[:, None] * 10_000 ** -(torch.arange(0, width, 2) / width)
    return torch.cat([angles.sin(), angles.cos()], -1)
