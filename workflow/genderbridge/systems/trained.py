"""Translating with a model folder: directly or through a pivot, plainly or toward a speaker's gender."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

import torch

from genderbridge.core.errors import UserError
from genderbridge.core.items import GENDERS
from genderbridge.languages.rules import language as rules_of
from genderbridge.nmt.model.device import mixed_precision
from genderbridge.nmt.model.discriminator import load_discriminator
from genderbridge.nmt.model.folder import CODEC, GUIDE, GuideCard, load_guide_card, load_model
from genderbridge.nmt.model.packing import Packed
from genderbridge.nmt.text.codec import Codec
from genderbridge.nmt.text.symbols import TAGS
from genderbridge.search.guidance import Guide, Steering
from genderbridge.search.lattice import Ids, Lattice
from genderbridge.search.searcher import Searcher
from genderbridge.search.stepper import TransformerStepper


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
        pivots = [""] * len(ids)
        if via:
            ids = self.search(ids, via)
            pivots = [self.text(pivot, via) for pivot in ids]
        outputs = self.search(ids, target)
        for wanted in GENDERS:
            if weight and (rows := [row for row, shown in enumerate(genders) if shown == wanted]):
                steering = Steering(self._guide, wanted, weight)
                steered = self._steer([ids[row] for row in rows], [outputs[row] for row in rows], target, steering)
                for row, output in zip(rows, steered, strict=True):
                    outputs[row] = output
        return [Translation(self.text(output, target), pivot) for output, pivot in zip(outputs, pivots, strict=True)]

    def _steer(self, sources: Sequence[Ids], plain: Sequence[Ids], target: str, steering: Steering) -> list[Ids]:
        """Changes each plain translation as little as will make it show the gender.

        A free guided search dodges a feminine form that the model has rarely seen, by choosing another
        word. So it is the last resort, after a search in which only the words' endings may change.
        """
        outputs, shown = list(plain), self._shown_genders(plain)
        opposed = [row for row, gender in enumerate(shown) if gender not in (None, steering.gender)]
        lattices = [self._endings_lattice(plain[row], target, steering.gender) for row in opposed]
        mended = self.search([sources[row] for row in opposed], target, [steering] * len(opposed), lattices)
        for row, output, gender in zip(opposed, mended, self._shown_genders(mended), strict=True):
            outputs[row], shown[row] = output, gender
        rest = [row for row, gender in enumerate(shown) if gender != steering.gender]
        searched = self.search([sources[row] for row in rest], target, [steering] * len(rest))
        for row, output in zip(rest, searched, strict=True):
            outputs[row] = output
        return outputs

    def _endings_lattice(self, ids: Ids, language: str, gender: str) -> Lattice:
        twins = partial(rules_of(language).possible_twins, gender=GENDERS.index(gender))
        return tuple((own, *map(self.codec.word_ids, sorted(twins(word)))) for word, own in self.codec.words(ids))

    @torch.inference_mode()
    def encoder_states(self, sources: Sequence[Ids]) -> list[torch.Tensor]:
        states: dict[int, torch.Tensor] = {}
        for rows in self.batches(sources):
            batch = Packed.of([sources[row] for row in rows], self.device)
            with mixed_precision(self.device):
                encoded = self.network.encode(batch).float().cpu()
            states |= zip(rows, encoded.split(batch.lengths.tolist()), strict=True)
        return [states[row] for row in range(len(sources))]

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
        shown: dict[int, str | None] = {}
        for rows in self.batches(sources):
            shown |= zip(rows, self._guide.shown_genders([sources[row] for row in rows]), strict=True)
        return [shown[row] for row in range(len(sources))]
