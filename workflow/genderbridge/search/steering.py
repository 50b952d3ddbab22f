"""Giving a translation's speaker a gender, and changing nothing else."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, islice, product

import torch

from genderbridge.gender.speaker_words import SpeakerPhrase, speaker_phrases
from genderbridge.languages.rules import language as rules_of
from genderbridge.languages.words import INCLUSIVE, words
from genderbridge.nmt.text.codec import Codec
from genderbridge.nmt.text.symbols import EOS
from genderbridge.search.guidance import Guide, Steering
from genderbridge.search.lattice import Ids, Lattice
from genderbridge.search.searcher import Searcher

_MOST_TRIALS = 8

Spelt = list[tuple[str, Ids]]  # each word of a sentence, with its subwords


class Steerer:
    """Uses a model's guide to read the speaker's gender in sources, and to set it in translations."""

    def __init__(self, searcher: Searcher, codec: Codec, guide: Guide) -> None:
        self._searcher, self._codec, self._guide = searcher, codec, guide

    def source_genders(self, sentences: Sequence[str], ids: Sequence[Ids], language: str) -> list[str | None]:
        """The guide's reading of each whole source or, where that leaves doubt, of the speaker's words in it."""
        shown = self._shown_genders(ids)
        unsure = [row for row, gender in enumerate(shown) if not gender]
        # A word that could be made masculine is feminine.
        feminine = self._lattices([ids[row] for row in unsure], language, "masculine")
        masculine = self._lattices([ids[row] for row in unsure], language, "feminine")
        for place, row in enumerate(unsure):
            if (place in feminine) != (place in masculine):
                shown[row] = "feminine" if place in feminine else "masculine"
        # A source with a form such as `fatigué·e` has chosen to show none.
        rows = zip(sentences, shown, strict=True)
        return [None if gender and INCLUSIVE in "".join(words(text, language)) else gender for text, gender in rows]

    def steer(
        self, sources: Sequence[Ids], plain: Sequence[Ids], target: str, gender: str, lambda_: float
    ) -> list[Ids]:
        """Searches again where a translation gives its speaker the other gender, with only the speaker's words free.

        A free guided search would reach the gender by any means: by another word, or another subject.
        """
        outputs, lattices = list(plain), self._lattices(plain, target, gender)
        steerings = [Steering(self._guide, gender, lambda_)] * len(lattices)
        mended = self._searcher.search([sources[row] for row in lattices], target, steerings, list(lattices.values()))
        for row, output in zip(lattices, mended, strict=True):
            outputs[row] = output
        return outputs

    def _lattices(self, plain: Sequence[Ids], target: str, gender: str) -> dict[int, Lattice]:
        """By row, for the translations in which a word of the speaker's has the other gender.

        The guide reads each such word in a clause of its own, because one in the right gender would vouch for the
        others. It must read the other gender there, and the wanted one once the word is changed.
        """
        rules, spelt = rules_of(target), [list(self._codec.words(ids)) for ids in plain]
        found = [
            (row, agreement)
            for row, own in enumerate(spelt)
            for agreement in speaker_phrases([word for word, _ in own], rules, gender, self._codec.has_seen)
        ]
        before = self._shown_genders([self._clause(spelt[row], agreement, {}) for row, agreement in found])
        trials = [
            (row, agreement, dict(zip(agreement.forms, choice, strict=True)))
            for (row, agreement), shown in zip(found, before, strict=True)
            if shown not in (None, gender)
            for choice in islice(product(*agreement.forms.values()), _MOST_TRIALS)
        ]
        after = self._shown_genders([self._clause(spelt[row], agreement, choice) for row, agreement, choice in trials])
        forms: dict[int, dict[int, set[Ids]]] = defaultdict(lambda: defaultdict(set))
        for (row, _, choice), shown in zip(trials, after, strict=True):
            if shown != gender:
                continue
            for place, form in choice.items():
                forms[row][place].add(self._in_place_of(spelt[row][place][0], form))
        return {
            row: tuple(tuple(sorted(own.get(place, [ids]))) for place, (_, ids) in enumerate(spelt[row]))
            for row, own in forms.items()
        }

    def _clause(self, spelt: Spelt, agreement: SpeakerPhrase, choice: dict[int, str]) -> Ids:
        own = (
            self._codec.word_ids(choice[place]) if place in choice else spelt[place][1] for place in agreement.places
        )
        return (*chain.from_iterable(own), *self._codec.word_ids("."), EOS)

    def _in_place_of(self, word: str, form: str) -> Ids:
        return self._codec.word_ids(form.capitalize() if word[0].isupper() else form)

    @torch.inference_mode()
    def _shown_genders(self, sentences: Sequence[Ids]) -> list[str | None]:
        shown: dict[int, str | None] = {}
        for rows in self._searcher.batches(sentences):
            shown |= zip(rows, self._guide.shown_genders([sentences[row] for row in rows]), strict=True)
        return [shown[row] for row in range(len(sentences))]
