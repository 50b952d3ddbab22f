"""A model folder: all that `translate` needs, in formats that hold no code."""

import os
from pathlib import Path

import torch
from pydantic import BaseModel
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import Tensor

from genderbridge.core.errors import UserError
from genderbridge.core.files import atomic, checksum, read_json, require_known_format, write_json
from genderbridge.core.settings import Architecture
from genderbridge.nmt.model.transformer import Transformer

FORMAT_VERSION = 1
CARD, WEIGHTS, CODEC = "model.json", "weights.safetensors", "codec.json"
GUIDE_CARD, GUIDE = "guide.json", "guide.safetensors"


class Card(BaseModel):
    format_version: int = FORMAT_VERSION
    languages: list[str]
    bridge: str
    variant: str
    architecture: Architecture
    vocabulary: int

    def build(self) -> Transformer:
        return Transformer(self.architecture, self.vocabulary, len(self.languages), self.variant[0] == "R")


class GuideCard(BaseModel):
    format_version: int = FORMAT_VERSION
    languages: list[str]
    weights: dict[str, float]  # λ for zero_shot, pivot and by_hand
    codec: str  # the checksum of the vocabulary that the guide was trained with


def write_tensors(path: Path, tensors: dict[str, Tensor], metadata: dict[str, str] | None = None) -> None:
    with atomic(path) as target, target.open("wb") as stream:
        # Copies, because safetensors refuses tied weights.
        stream.write(save({name: value.to("cpu", copy=True) for name, value in tensors.items()}, metadata))
        stream.flush()
        os.fsync(stream.fileno())  # a node that loses power must not keep the new name without its bytes


def save_model(folder: Path, card: Card, weights: dict[str, Tensor]) -> None:
    write_tensors(folder / WEIGHTS, weights)
    write_json(folder / CARD, card.model_dump())


def load_model(folder: Path, device: torch.device) -> tuple[Card, Transformer]:
    if missing := [name for name in (CARD, WEIGHTS, CODEC) if not (folder / name).is_file()]:
        raise UserError(f"{folder} has no {missing[0]}; give a results/<study>/models/<bridge>/<model>/<seed>")
    try:
        fields = read_json(folder / CARD)
        require_known_format(folder, fields["format_version"], FORMAT_VERSION)
        card = Card(**fields)
        network = card.build()
        network.load_state_dict(load_file(folder / WEIGHTS))
    except (ValueError, KeyError, RuntimeError, SafetensorError) as error:
        raise UserError(f"{folder}: the model's files are damaged ({error})") from None
    return card, network.to(device).eval()


def load_guide_card(folder: Path) -> GuideCard:
    card = GuideCard(**read_json(folder / GUIDE_CARD)) if (folder / GUIDE_CARD).is_file() else None
    if not card or card.codec != checksum(folder / CODEC):
        raise UserError(f"{folder} has no guide for this model; run its study with guidance.enabled set to true")
    require_known_format(folder / GUIDE_CARD, card.format_version, FORMAT_VERSION)
    return card
