"""Giving a translation's speaker a gender, and changing nothing else."""

from collections.abc import Sequence
from itertools import chain

import torch

from genderbridge.gender.speaker_words import Clause, speaker_clauses
from genderbridge.languages.rules import language as rules_of
from genderbridge.languages.words import INCLUSIVE, words
from genderbridge.nmt.text.codec import Codec
from genderbridge.nmt.text.symbols import EOS
from genderbridge.search.guidance import Guide, Steering
from genderbridge.search.lattice import Ids, Lattice
from genderbridge.search.searcher import Searcher

Spelt = list[tuple[str, Ids]]  # each word of a sentence, with its subwords


class Steerer:
    def __init__(self, searcher: Searcher, codec: Codec, guide: Guide) -> None:
        self._searcher, self._codec, self._guide = searcher, codec, guide

    def source_genders(self, sentences: Sequence[str], ids: Sequence[Ids], language: str) -> list[str | None]:
        """A source with a form such as `fatigué·e` has chosen to show none."""
        shown = zip(sentences, self._shown_genders(ids), strict=True)
        return [None if gender and INCLUSIVE in "".join(words(text, language)) else gender for text, gender in shown]

    def steer(self, sources: Sequence[Ids], plain: Sequence[Ids], target: str, gender: str, weight: float) -> list[Ids]:
        """Searches again where a translation gives its speaker the other gender, with only the speaker's words free.

        A free guided search would reach the gender by any means: by another word, or another subject.
        """
        outputs, lattices = list(plain), self._lattices(plain, target, gender)
        steerings = [Steering(self._guide, gender, weight)] * len(lattices)
        mended = self._searcher.search([sources[row] for row in lattices], target, steerings, list(lattices.values()))
        for row, output, shown in zip(lattices, mended, self._shown_genders(mended), strict=True):
            if shown == gender:
                outputs[row] = output
        return outputs

    def _lattices(self, plain: Sequence[Ids], target: str, gender: str) -> dict[int, Lattice]:
        """By row, for the translations that have a clause in the other gender."""
        rules, gendered = rules_of(target), [row for row, shown in enumerate(self._shown_genders(plain)) if shown]
        spelt = {row: list(self._codec.words(plain[row])) for row in gendered}
        clauses = [
            (row, clause)
            for row, own in spelt.items()
            for clause in speaker_clauses([word for word, _ in own], rules, gender, self._codec.has_seen)
        ]
        # The guide reads each clause alone, because one in the right gender would vouch for the others.
        shown = self._shown_genders([self._alone(spelt[row], clause) for row, clause in clauses])
        forms: dict[int, dict[int, list[str]]] = {}
        for (row, clause), own in zip(clauses, shown, strict=True):
            if own not in (None, gender):
                forms.setdefault(row, {}).update(clause.forms)
        return {row: self._lattice(spelt[row], own) for row, own in forms.items()}

    def _alone(self, spelt: Spelt, clause: Clause) -> Ids:
        return (*chain.from_iterable(spelt[place][1] for place in clause.places), *self._codec.word_ids("."), EOS)

    def _lattice(self, spelt: Spelt, forms: dict[int, list[str]]) -> Lattice:
        def ids_of(form: str, word: str, own: Ids) -> Ids:
            return (
                own if form == word.lower() else self._codec.word_ids(form.capitalize() if word[0].isupper() else form)
            )

        return tuple(
            tuple(ids_of(form, word, own) for form in forms.get(place, [word.lower()]))
            for place, (word, own) in enumerate(spelt)
        )

    @torch.inference_mode()
    def _shown_genders(self, sentences: Sequence[Ids]) -> list[str | None]:
        shown: dict[int, str | None] = {}
        for rows in self._searcher.batches(sentences):
            shown |= zip(rows, self._guide.shown_genders([sentences[row] for row in rows]), strict=True)
        return [shown[row] for row in range(len(sentences))]
