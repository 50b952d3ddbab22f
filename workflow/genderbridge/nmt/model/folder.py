"""A model folder: all that `translate` needs, in formats that hold no code."""

import os
import shutil
from pathlib import Path
from typing import TypeVar

import torch
from pydantic import BaseModel
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import Tensor

from genderbridge.core.errors import UserError
from genderbridge.core.files import atomic, checksum, read_json, require_known_format, write_json
from genderbridge.core.settings import Architecture
from genderbridge.core.variants import parent_of
from genderbridge.nmt.model.transformer import Transformer
from genderbridge.nmt.text.codec import Codec

FORMAT_VERSION = 1
CARD, WEIGHTS, CODEC = "model.json", "weights.safetensors", "codec.json"
GUIDE_CARD, GUIDE = "guide.json", "guide.safetensors"


class ModelCard(BaseModel):
    """What `model.json` holds: all that is needed to build the network that the weights fit."""

    format_version: int = FORMAT_VERSION
    languages: list[str]
    bridge: str
    variant: str
    architecture: Architecture
    vocabulary: int

    def build(self) -> Transformer:
        """A network of this shape, whose weights are still to be loaded or initialised."""
        drops_residual = parent_of(self.variant) == "R"
        return Transformer(self.architecture, self.vocabulary, len(self.languages), drops_residual)


class GuideCard(BaseModel):
    """What `guide.json` holds: the languages that the guide reads, and how strongly it steers this model."""

    format_version: int = FORMAT_VERSION
    languages: list[str]
    weights: dict[str, float]  # λ for zero_shot, pivot and by_hand
    codec: str  # the checksum of the vocabulary that the guide was trained with
    uses_reader: bool = False  # whether the gender reader mends what the guide leaves; the first release had none


AnyCard = TypeVar("AnyCard", ModelCard, GuideCard)


def write_tensors(path: Path, tensors: dict[str, Tensor], metadata: dict[str, str] | None = None) -> None:
    """Writes a safetensors file, whole or not at all."""
    with atomic(path) as target, target.open("wb") as stream:
        # Copies, because safetensors refuses tied weights.
        stream.write(save({name: value.to("cpu", copy=True) for name, value in tensors.items()}, metadata))
        stream.flush()
        os.fsync(stream.fileno())  # a node that loses power must not keep the new name without its bytes


def read_weights(path: Path) -> dict[str, Tensor]:
    """Trained weights. A lost stretch of a file reads as zeros, which training never leaves in a matrix."""
    try:
        weights = load_file(path)
    except SafetensorError as error:
        raise UserError(f"{path} is damaged ({error})") from None
    for name, weight in weights.items():
        rows = weight.abs().sum(-1)
        if not rows.isfinite().all() or (weight.dim() == 2 and not rows.all()):
            raise UserError(f"{path} is damaged: {name} holds a stretch of zeros, or values that are no numbers")
    return weights


def save_model(folder: Path, card: ModelCard, weights: dict[str, Tensor], codec: Path, hardware: str = "") -> None:
    """`hardware` is the precision and device of its training, for the record."""
    write_tensors(folder / WEIGHTS, weights)
    if codec != folder / CODEC:
        shutil.copyfile(codec, folder / CODEC)
    checksums = {name: checksum(folder / name) for name in (WEIGHTS, CODEC)}
    write_json(folder / CARD, card.model_dump() | {"trained_in": hardware, "checksums": checksums})


def load_model(folder: Path, device: torch.device) -> tuple[ModelCard, Transformer, Codec]:
    """The folder's card, its network in evaluation mode on `device`, and its codec."""
    if missing := [name for name in (CARD, WEIGHTS, CODEC) if not (folder / name).is_file()]:
        raise UserError(f"{folder} has no {missing[0]}; give a results/<study>/models/<bridge>/<model>/<seed>")
    card, codec = _read_card(folder / CARD, ModelCard), Codec.load(folder / CODEC)
    if len(codec.pieces) != card.vocabulary:
        raise UserError(
            f"{folder / CODEC} is another model's: it has {len(codec.pieces)} subwords, not {card.vocabulary}"
        )
    with torch.random.fork_rng([]):  # new layers draw from the caller's generator
        network = card.build()
    try:
        network.load_state_dict(read_weights(folder / WEIGHTS))
    except RuntimeError:
        raise UserError(f"{folder / WEIGHTS} is damaged, or another model's: it does not fit {CARD}") from None
    return card, network.to(device).eval(), codec


def load_guide_card(folder: Path) -> GuideCard:
    """The card of the folder's guide. A guide that was made for another vocabulary is refused."""
    card = _read_card(folder / GUIDE_CARD, GuideCard) if (folder / GUIDE_CARD).is_file() else None
    if not card or card.codec != checksum(folder / CODEC):
        raise UserError(f"{folder} has no guide for this model; run its study with guidance.enabled set to true")
    return card


def _read_card(path: Path, kind: type[AnyCard]) -> AnyCard:
    """Also checks the files that it has checksums of. The first release's cards have none."""
    fields = read_json(path)
    try:
        require_known_format(path, fields["format_version"], FORMAT_VERSION)
        card, checksums = kind(**fields), dict(fields.get("checksums", {}))
    except (ValueError, KeyError, TypeError):
        raise UserError(f"{path} is damaged: it lacks a field, or holds one of the wrong kind") from None
    for name in (WEIGHTS, CODEC, GUIDE):
        if name in checksums and checksums[name] != checksum(path.with_name(name)):
            raise UserError(f"{path.with_name(name)} is damaged, or another model's: {path.name} has another checksum")
    return card
