"""The thesis's models: how each starts, and what it adds to the loss."""

import torch

from genderbridge.core.settings import Addition, Training
from genderbridge.core.variants import addition_of
from genderbridge.nmt.model.folder import ModelCard
from genderbridge.nmt.text.dataset import Sentences
from genderbridge.nmt.training.alignment import aligned_embedding
from genderbridge.nmt.training.objectives import Adversarial, Auxiliary, Translation


def objective_of(
    card: ModelCard,
    training: Training,
    addition: Addition | None,
    train: Sentences,
    valid: Sentences,
    seed: int,
    device: torch.device,
) -> Translation:
    """With a new network. A variant with an `addition` then takes over its parent's weights."""
    torch.manual_seed(seed)
    network, bridge = card.build(), card.languages.index(card.bridge)
    network.initialise()
    if training.align_embeddings and not addition:
        network.embedding.data = aligned_embedding(train, bridge, card.vocabulary, card.architecture.width)
    common = network.to(device), train, valid, training
    if addition and addition_of(card.variant) == "AUX":
        return Auxiliary(*common, addition.weight)
    if addition and addition_of(card.variant) == "ADV":
        return Adversarial(*common, addition.weight, bridge)
    return Translation(*common)
