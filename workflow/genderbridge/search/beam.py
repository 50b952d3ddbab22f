"""The one beam search. A model plugs in as a stepper, and guidance as a scorer."""

import math
from collections.abc import Sequence
from typing import Protocol

import torch
from torch import Tensor

from genderbridge.nmt.model.products import rounded_up

_BLOCK = 64


class Stepper(Protocol):
    """A model part-way through a batch. Rows are hypotheses, and each sentence has equally many."""

    eos: int
    device: torch.device

    def log_probs(self) -> Tensor:
        """[rows, vocabulary], for the next token."""

    def advance(self, rows: Tensor, tokens: Tensor, sentences: Tensor | None) -> None:
        """Extend the given rows by a token each. `sentences` lists those that go on, if some ended."""


class TokenScorer(Protocol):
    """Ranks the next tokens: by likelihood alone, or with guidance."""

    def candidates(self, log_probs: Tensor, scores: Tensor, count: int) -> tuple[Tensor, Tensor]:
        """Each row's `count` best continuations: their total scores and their tokens.

        `scores` is [sentences, beams]. A continuation may be left out if `count - 1` others of its
        sentence beat it and are not EOS.
        """

    def advance(self, rows: Tensor, tokens: Tensor) -> None:
        """As `Stepper.advance`."""


class LikelihoodScorer:
    """Plain decoding."""

    def candidates(self, log_probs: Tensor, scores: Tensor, count: int) -> tuple[Tensor, Tensor]:
        best, tokens = top_tokens(log_probs, count)
        return best + scores.view(-1, 1), tokens

    def advance(self, rows: Tensor, tokens: Tensor) -> None:
        pass


def top_tokens(log_probs: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """`topk`, several times faster: the best `count` lie in the blocks with the best maxima."""
    rows, vocabulary = log_probs.shape
    blocks = vocabulary // _BLOCK
    if blocks < 2 * count:
        return log_probs.topk(min(count, vocabulary))
    maxima = log_probs[:, : blocks * _BLOCK].view(rows, blocks, _BLOCK).amax(-1)
    inside = maxima.topk(count).indices[..., None] * _BLOCK + torch.arange(_BLOCK, device=log_probs.device)
    rest = torch.arange(blocks * _BLOCK, vocabulary, device=log_probs.device).expand(rows, -1)
    tokens = torch.cat([inside.flatten(1), rest], 1)
    best, places = log_probs.gather(1, tokens).topk(count)
    return best, tokens.gather(1, places)


def beam_search(
    stepper: Stepper, limits: Sequence[int], beam: int, scorer: TokenScorer | None = None, patience: int = 1
) -> list[list[int]]:
    """Each sentence's best output by score over length, with EOS counted and included.

    A hypothesis may end when its EOS is among the step's best `beam`. A sentence is done once no live
    hypothesis beats its `patience` best ended ones, or at its own limit; its neighbours play no part.
    The `generate` of transformers has a patience of `beam`.
    """
    scorer, device = scorer or LikelihoodScorer(), stepper.device
    outputs = [[stepper.eos] for _ in limits]
    alive = torch.arange(len(limits), device=device)
    limit = torch.tensor(limits, device=device)
    best = torch.full((len(limits), patience), -math.inf, device=device)
    scores = torch.zeros(len(limits), 1, device=device)
    prefixes = torch.empty(len(limits), 0, dtype=torch.long, device=device)
    for length in range(1, max(limits) + 1):
        totals, tokens = scorer.candidates(stepper.log_probs(), scores, beam + 1)
        sentences, width = scores.shape
        rows = torch.arange(sentences * width, device=device)[:, None].expand_as(tokens).reshape(sentences, -1)
        totals, tokens = totals.view(sentences, -1), tokens.view(sentences, -1)

        leaders, places = totals.topk(min(beam, totals.shape[1]))
        ends = (tokens.gather(1, places) == stepper.eos) | (limit == length)[:, None]
        endings = (leaders / length).masked_fill(~ends, -math.inf)
        ended, which = endings.max(1)
        if len(improved := (ended > best[:, 0]).nonzero()[:, 0]):
            winners = prefixes[rows[improved, places[improved, which[improved]]]].tolist()
            for sentence, prefix in zip(alive[improved].tolist(), winners, strict=True):
                outputs[sentence] = [*prefix, stepper.eos]
        best = torch.cat([best, endings], 1).topk(patience).values

        scores, places = totals.masked_fill(tokens == stepper.eos, -math.inf).topk(leaders.shape[1])
        goes_on = (scores[:, 0] / length > best[:, -1]) & (limit > length)
        if not (count := int(goes_on.sum())):
            break
        # A few that are done ride along, without hope, so that the kernels meet few shapes.
        scores = scores.masked_fill(~goes_on[:, None], -math.inf)
        rows, tokens, going = rows.gather(1, places), tokens.gather(1, places), None
        if rounded_up(count) < sentences:
            going = _compacted(goes_on | ((~goes_on).cumsum(0) <= rounded_up(count) - count))
            rows, tokens, scores = rows[going], tokens[going], scores[going]
            alive, limit, best = alive[going], limit[going], best[going]
        rows, tokens = rows.flatten(), tokens.flatten()
        prefixes = torch.cat([prefixes[rows], tokens[:, None]], 1)
        stepper.advance(rows, tokens, going)
        scorer.advance(rows, tokens)
    return outputs


def _compacted(goes_on: Tensor) -> Tensor:
    """The sentences that go on. The last ones take the places of those that ended, so the others stay put."""
    going = goes_on.nonzero()[:, 0]
    order, gaps = torch.arange(len(going), device=going.device), ~goes_on[: len(going)]
    return order.masked_scatter_(gaps, going[going >= len(going)])
