"""FUDGE: the one guidance scorer, for any translator behind the beam search."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional as F

from genderbridge.nmt.model.discriminator import Discriminator
from genderbridge.nmt.model.packing import Packed
from genderbridge.nmt.model.products import FixedLinear
from genderbridge.search.beam import top_tokens

CANDIDATES = 200
# A source shows a gender when the discriminator is at least this sure. Neutral sentences teach it 0.5.
SURE = 0.8
_CANDIDATES_AT_ONCE = 8192


class Guide:
    """A discriminator, rearranged to score many next tokens for each prefix."""

    def __init__(self, discriminator: Discriminator) -> None:
        self.discriminator, self.device = discriminator, discriminator.output.weight.device
        layers = discriminator.lstm.all_weights
        self._recurrent = [FixedLinear(weight, bias + other) for _, weight, bias, other in layers]
        self._from_below = [FixedLinear(layer[0]) for layer in layers[1:]]
        # The first layer's input half of every gate depends on the token alone.
        self._token_gates = FixedLinear(layers[0][0])(discriminator.embedding.weight.detach())

    def start(self, rows: int) -> tuple[Tensor, Tensor]:
        """The state before any token: each layer's recurrent half of the gates, and its cells."""
        zeros = torch.zeros(len(self._recurrent), rows, self.discriminator.lstm.hidden_size, device=self.device)
        return self.recurrent_gates(zeros), zeros

    def recurrent_gates(self, hidden: Tensor) -> Tensor:
        """All of a prefix's candidates share these."""
        return torch.stack([layer(states) for states, layer in zip(hidden, self._recurrent, strict=True)])

    def step(self, gates: Tensor, cells: Tensor, rows: Tensor, tokens: Tensor) -> tuple[list[Tensor], list[Tensor]]:
        """Each layer's hidden state and cells, after extending `rows` by `tokens`."""
        hidden: list[Tensor] = []
        new_cells = []
        for layer in range(len(self._recurrent)):
            incoming = self._from_below[layer - 1](hidden[-1]) if layer else self._token_gates[tokens]
            input_gate, forget_gate, cell_gate, output_gate = incoming.add_(gates[layer][rows]).chunk(4, 1)
            new_cells.append(forget_gate.sigmoid() * cells[layer][rows] + input_gate.sigmoid() * cell_gate.tanh())
            hidden.append(output_gate.sigmoid() * new_cells[-1].tanh())
        return hidden, new_cells

    def shown_genders(self, sentences: Sequence[Sequence[int]]) -> list[str | None]:
        """The speaker's gender where a whole sentence leaves no doubt of it."""
        batch = Packed.of(sentences, self.device)
        logits = self.discriminator(batch.padded_tokens()).gather(1, batch.lengths[:, None] - 1)[:, 0]
        return ["feminine" if p >= SURE else "masculine" if p <= 1 - SURE else None for p in logits.sigmoid().tolist()]


@dataclass(frozen=True)
class Steering:
    """A request to steer a translation to this speaker's gender, with FUDGE's weight λ."""

    guide: Guide
    gender: str
    lambda_: float


class GuidedScorer:
    """Adds λ · log p(gender | prefix + token) to each beam's likeliest tokens, and rules out the others."""

    def __init__(self, steering: Steering, sentences: int, eos: int) -> None:
        self.guide, self.lambda_, self.eos = steering.guide, steering.lambda_, eos
        self._sign = 1 if steering.gender == "feminine" else -1
        self._gates, self._cells = self.guide.start(sentences)

    def candidates(self, log_probs: Tensor, scores: Tensor, count: int) -> tuple[Tensor, Tensor]:
        """The added term is never positive, so a token already below the beam's cut needs no scoring."""
        so_far = scores.view(-1, 1)
        best, tokens = top_tokens(log_probs, count)
        plain = best + so_far

        def cut(totals: Tensor) -> Tensor:
            """For each row, the score of the last of these that its sentence would go on with."""
            going_on = totals.masked_fill(tokens == self.eos, -math.inf).view(len(scores), -1)
            return going_on.topk(min(count - 1, going_on.shape[1])).values[:, -1:].repeat_interleave(scores.shape[1], 0)

        everyone, leading = torch.arange(len(tokens), device=tokens.device), (plain >= cut(plain)) & plain.isfinite()
        totals = self._totals(everyone, plain, tokens, leading)
        totals = totals.maximum(self._totals(everyone, plain, tokens, ~leading & (plain > cut(totals))))

        # Only a row whose last candidate is above the cut can have more that are.
        floor = cut(totals)
        rows = (plain[:, -1] > floor[:, 0]).nonzero()[:, 0]
        others = log_probs[rows].scatter_(1, tokens[rows], -math.inf).add_(so_far[rows])
        reach = min(CANDIDATES - count, int((others > floor[rows]).sum(1).max())) if len(rows) else 0
        if reach > 0:
            plain, further = top_tokens(others, reach)
            joined = torch.cat([totals[rows], self._totals(rows, plain, further, plain > floor[rows])], 1)
            totals[rows], places = joined.topk(count)
            tokens[rows] = torch.cat([tokens[rows], further], 1).gather(1, places)
        return totals, tokens

    def advance(self, rows: Tensor, tokens: Tensor) -> None:
        hidden, cells = self.guide.step(self._gates, self._cells, rows, tokens)
        self._gates, self._cells = self.guide.recurrent_gates(torch.stack(hidden)), torch.stack(cells)

    def _totals(self, prefixes: Tensor, plain: Tensor, tokens: Tensor, wanted: Tensor) -> Tensor:
        """The guided scores of the wanted tokens, each row of which extends one of `prefixes`."""
        totals = torch.full_like(plain, -math.inf)
        for places in wanted.nonzero().split(_CANDIDATES_AT_ONCE):
            rows, columns = places.unbind(1)
            hidden, _ = self.guide.step(self._gates, self._cells, prefixes[rows], tokens[rows, columns])
            logits = self.guide.discriminator.output(hidden[-1])[:, 0]
            totals[rows, columns] = plain[rows, columns] + self.lambda_ * F.logsigmoid(self._sign * logits)
        return totals
