"""Holding a translator to a given sentence, in which each word may take one of a few forms."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor

from genderbridge.search.beam import Stepper

Ids = tuple[int, ...]
Lattice = tuple[tuple[Ids, ...], ...]  # for each word, its allowed forms; the last word is EOS


class WithinLattice:
    """A stepper that rules out every token which would leave the sentence's lattice."""

    def __init__(self, stepper: Stepper, lattices: Sequence[Lattice]) -> None:
        self._stepper, self.eos, self.device = stepper, stepper.eos, stepper.device
        # For each row: the words still to come, and what it has written of the first of them.
        self._rows: list[tuple[Lattice, Ids]] = [(lattice, ()) for lattice in lattices]

    def log_probs(self) -> Tensor:
        log_probs = self._stepper.log_probs()
        allowed = [
            (row, form[len(written)])
            for row, (words, written) in enumerate(self._rows)
            for form in (words[0] if words else ())
            if form[: len(written)] == written
        ]
        rows, tokens = torch.tensor(allowed, device=self.device).unbind(1)
        return torch.full_like(log_probs, -math.inf).index_put_((rows, tokens), log_probs[rows, tokens])

    def advance(self, rows: Tensor, tokens: Tensor, sentences: Tensor | None) -> None:
        self._stepper.advance(rows, tokens, sentences)
        states = []
        for row, token in zip(rows.tolist(), tokens.tolist(), strict=True):
            words, written = self._rows[row]
            written += (token,)
            # A word's last piece differs from any inner piece, so no form is the start of another.
            states.append((words[1:], ()) if words and written in words[0] else (words, written))
        self._rows = states
