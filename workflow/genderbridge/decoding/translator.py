"""Translating with a model folder: directly or through a pivot, plainly or toward a speaker's gender."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import torch

from genderbridge.decoding.guidance import Guide, Steering
from genderbridge.decoding.searcher import Ids, Searcher
from genderbridge.decoding.stepper import TransformerStepper
from genderbridge.errors import UserError
from genderbridge.model.device import mixed_precision
from genderbridge.model.discriminator import load_discriminator
from genderbridge.model.folder import CODEC, GUIDE, GuideCard, load_guide_card, load_model
from genderbridge.model.packing import Packed
from genderbridge.text.codec import Codec
from genderbridge.text.symbols import TAGS


@dataclass
class Translation:
    text: str
    pivot: str = ""


class Translator(Searcher):
    def __init__(self, folder: Path, beam: int = 4) -> None:
        super().__init__(beam)
        self.folder = folder
        self.card, self.network = load_model(folder, self.device)
        self.codec = Codec.load(folder / CODEC)

    @property
    def embedding(self) -> torch.Tensor:
        return self.network.embedding

    def ids(self, sentence: str, language: str, tag: str | None = None) -> list[int]:
        return ([TAGS[tag]] if tag else []) + self.codec.encode(sentence, language)

    def text(self, ids: Ids, language: str) -> str:
        return self.codec.decode(ids, language)

    def stepper(self, source: Packed, target: str) -> TransformerStepper:
        return TransformerStepper(self.network, source, self.card.languages.index(target))

    def translate(
        self,
        sentences: Sequence[str],
        source: str,
        target: str,
        via: str | None = None,
        gender: str | None = None,
        weight: float | None = None,
    ) -> list[Translation]:
        """Cleaned sentences in, one translation each out. An empty sentence stays empty.

        `gender` is `feminine`, `masculine`, or `source` for whichever each sentence shows, if any.
        `weight` is λ, and defaults to the one that was chosen for this model on validation data.
        """
        for language in filter(None, (source, target, via)):
            if language not in self.card.languages:
                raise UserError(f"this model has no {language!r}; it knows {', '.join(self.card.languages)}")
        if gender and weight is None:
            weight = self._chosen_weight(source, target, via, gender)
        ids = self.encode(sentences, source)
        genders = self._shown_genders(ids) if gender == "source" else [gender] * len(ids)
        steerings = [Steering(self._guide, shown, weight) if shown and weight else None for shown in genders]
        pivots = [""] * len(ids)
        if via:
            ids = self.search(ids, via)
            pivots = [self.text(pivot, via) for pivot in ids]
        texts = (self.text(output, target) for output in self.search(ids, target, steerings))
        return list(map(Translation, texts, pivots))

    @torch.inference_mode()
    def encoder_states(self, sources: Sequence[Ids]) -> list[torch.Tensor]:
        states: dict[Ids, torch.Tensor] = {}
        for batch in self.batches(sources):
            with mixed_precision(self.device):
                encoded = self.network.encode(Packed.of(batch, self.device)).float().cpu()
            states |= zip(batch, encoded.split([len(ids) for ids in batch]), strict=True)
        return [states[ids] for ids in sources]

    @cached_property
    def _guide(self) -> Guide:
        return Guide(load_discriminator(self.folder / GUIDE, self.device))

    @cached_property
    def _guide_card(self) -> GuideCard:
        return load_guide_card(self.folder)

    def _chosen_weight(self, source: str, target: str, via: str | None, gender: str) -> float:
        card = self._guide_card
        for language in (target, source) if gender == "source" else (target,):
            if language not in card.languages:
                raise UserError(
                    f"this model's guide knows the speaker's gender in {', '.join(card.languages)}, not in {language}"
                )
        return card.weights["by_hand" if gender != "source" else "pivot" if via else "zero_shot"]

    @torch.inference_mode()
    def _shown_genders(self, sources: Sequence[Ids]) -> list[str | None]:
        shown: dict[Ids, str | None] = {}
        for batch in self.batches(sources):
            shown |= zip(batch, self._guide.shown_genders(batch), strict=True)
        return [shown[ids] for ids in sources]
