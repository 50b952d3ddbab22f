"""FUDGE's discriminator: from a prefix, the odds that its speaker is a woman."""

from pathlib import Path

import torch
from safetensors import safe_open
from torch import Tensor, nn

from genderbridge.core.files import require_known_format
from genderbridge.nmt.model.dropout import Dropout
from genderbridge.nmt.model.folder import FORMAT_VERSION, read_weights, write_tensors


class Discriminator(nn.Module):
    """A one-way LSTM with one logit per position. The masculine discriminator is its negative."""

    def __init__(self, embedding: Tensor, layers: int, width: int, dropout: float = 0, frozen: bool = True) -> None:
        super().__init__()
        self.embedding = nn.Embedding.from_pretrained(embedding, freeze=frozen)
        between_layers = dropout if layers > 1 else 0
        self.lstm = nn.LSTM(embedding.shape[1], width, layers, batch_first=True, dropout=between_layers)
        self.dropout = Dropout(dropout)
        self.output = nn.Linear(width, 1)

    def forward(self, tokens: Tensor) -> Tensor:
        """[sentences, length] to a logit for each prefix. Padding after a sentence cannot reach it."""
        states, _ = self.lstm(self.dropout(self.embedding(tokens)))
        return self.output(self.dropout(states)).squeeze(-1)


def save_discriminator(path: Path, weights: dict[str, Tensor]) -> None:
    write_tensors(path, weights, {"format_version": str(FORMAT_VERSION)})


def load_discriminator(path: Path, device: torch.device) -> Discriminator:
    """The stored discriminator, ready to score. Its shape is read from its weights."""
    weights = read_weights(path)
    with safe_open(path, "pt") as stored:
        require_known_format(path, int(stored.metadata()["format_version"]), FORMAT_VERSION)
    layers = sum(name.startswith("lstm.weight_hh") for name in weights)
    with torch.random.fork_rng([]):  # new layers draw from the caller's generator
        discriminator = Discriminator(weights["embedding.weight"], layers, weights["output.weight"].shape[1])
    discriminator.load_state_dict(weights)
    return discriminator.to(device).eval()
