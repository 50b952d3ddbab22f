"""How likely a Hugging Face model finds answers that it is given."""

from collections.abc import Sequence
from typing import Any

import torch
from torch.nn.utils.rnn import pad_sequence

Ids = list[int]

_LOGITS_AT_ONCE = 1 << 25  # each token of a batch has a score for every word of the vocabulary


@torch.inference_mode()
def score_answers(
    model: Any, sources: Sequence[Ids] | None, openings: Sequence[Ids], answers: Sequence[Ids], longest: int
) -> list[float]:
    """Return each answer's log-probability after its opening, as far as both fit into `longest` tokens.

    A translator's encoder reads `sources`, and its openings are start tokens. A chat model's are its prompts.
    """
    texts = [(opening + answer)[:longest] for opening, answer in zip(openings, answers, strict=True)]
    budget = _LOGITS_AT_ONCE // len(model.get_output_embeddings().weight)
    waiting, scores = sorted(range(len(texts)), key=lambda row: len(texts[row])), [0.0] * len(texts)
    while waiting:
        size = min(len(waiting), max(1, budget // len(texts[waiting[-1]])))
        batch = [waiting.pop() for _ in range(size)]
        # No token looks ahead, so the decoder needs no mask for the padding at the end.
        tokens = _padded([texts[row] for row in batch], model.device)
        if sources is None:
            logits = model(input_ids=tokens[:, :-1]).logits
        else:
            read = [sources[row][:longest] for row in batch]
            mask = _padded([[1] * len(ids) for ids in read], model.device)
            logits = model(_padded(read, model.device), attention_mask=mask, decoder_input_ids=tokens[:, :-1]).logits
        log_probs = logits.float().log_softmax(-1).gather(-1, tokens[:, 1:, None])[..., 0].cpu()
        for row, own in zip(batch, log_probs, strict=True):
            scores[row] = float(own[len(openings[row]) - 1 : len(texts[row]) - 1].sum())
    return scores


def _padded(rows: Sequence[Ids], device: torch.device) -> torch.Tensor:
    return pad_sequence([torch.tensor(row) for row in rows], batch_first=True).to(device)
