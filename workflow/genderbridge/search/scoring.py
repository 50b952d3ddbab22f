"""How likely a translator finds outputs that it is given."""

from collections.abc import Sequence

import torch

from genderbridge.nmt.model.packing import Packed
from genderbridge.search.lattice import Ids
from genderbridge.search.searcher import Searcher

_IMPOSSIBLE = -20.0  # for a token that the search never writes, so that such outputs can still be ranked


@torch.inference_mode()
def log_probabilities(searcher: Searcher, sources: Sequence[Ids], outputs: Sequence[Ids], target: str) -> list[float]:
    """Of each output after its source. Both end in EOS."""
    scores = torch.zeros(len(sources), device=searcher.device)
    for rows in searcher.batches(sources):
        stepper = searcher.stepper(Packed.of([sources[row] for row in rows], searcher.device), target)
        padded = torch.nn.utils.rnn.pad_sequence([torch.tensor(outputs[row]) for row in rows], padding_value=-1)
        places = torch.arange(len(rows), device=searcher.device)
        for column in padded.to(searcher.device):
            tokens = column.clamp(0)
            scores[rows] += stepper.log_probs()[places, tokens].clamp(_IMPOSSIBLE) * (column >= 0)
            stepper.advance(places, tokens, None)
    return scores.tolist()
