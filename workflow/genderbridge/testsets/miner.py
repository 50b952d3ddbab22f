"""Choosing balanced test items, and keeping account of what they take out of training."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import NamedTuple

from genderbridge.core.errors import UserError
from genderbridge.core.items import CATEGORIES, GENDERS, SPEAKERS, Item
from genderbridge.core.ownership import publishing
from genderbridge.core.pairs import lottery_number, sentence_key
from genderbridge.core.tables import write_table
from genderbridge.gender.lexicon import learn_lexicon
from genderbridge.gender.reading import Reader, Reading
from genderbridge.gender.terms import telling_terms
from genderbridge.languages.rules import english_cues, language
from genderbridge.languages.words import words
from genderbridge.testsets.links import Links
from genderbridge.testsets.mustshe import write_test_file

SHARE_COLUMNS = ("language", "stage", "feminine", "masculine", "feminine_share")


class Candidate(NamedTuple):
    item: Item
    signatures: tuple[str, str]  # the source's and the target's


class Miner:
    def __init__(self, folder: Path, languages: Sequence[str]) -> None:
        rules = {code: language(code) for code in languages}
        self.links = Links(folder, languages)
        self.readers = {c: Reader(rules[c], learn_lexicon(self.links.sentences[c], rules[c])) for c in languages}
        self.readings: dict[str, dict[str, Reading]] = {}
        self._wordings: dict[tuple[str, str], list[str]] = defaultdict(list)
        for code, reader in self.readers.items():
            readings = filter(None, map(reader.read, sorted(self.links.sentences[code])))
            self.readings[code] = {reading.sentence: reading for reading in readings}
            for reading in self.readings[code].values():
                self._wordings[code, reading.signature].append(reading.sentence)

    def mine(self, per_cell: int) -> dict[str, list[Item]]:
        """Items by direction, with equally many of each gender in a category."""
        taken: set[str] = set()
        mined = {}
        for direction, candidates in self._candidates():
            chosen = [c for category in CATEGORIES for c in _balanced(candidates, category, per_cell, taken)]
            taken.update(signature for candidate in chosen for signature in candidate.signatures)
            mined[direction] = [replace(c.item, id=f"{direction}-{n:04}") for n, c in enumerate(chosen, 1)]
        return mined

    def write(self, folder: Path, per_cell: int) -> tuple[dict[str, list[Item]], list[dict[str, object]]]:
        """Write the test files, the remaining sentences' speaker labels, and the feminine shares."""
        mined = self.mine(per_cell)
        if not any(mined.values()):
            raise UserError("no test item was found: the text has no sentences in both genders that the rules cover")
        with publishing(folder, "mined") as staged:
            return mined, self._write(staged, mined)

    def _write(self, folder: Path, mined: dict[str, list[Item]]) -> list[dict[str, object]]:
        for direction, items in mined.items():
            write_test_file(folder / f"{direction}.tsv", items)
        held_out = {key for items in mined.values() for item in items for key in item.sentence_keys}
        shares: list[dict[str, object]] = []
        for code, reader in self.readers.items():
            before = list(filter(None, map(reader.read_speaker, sorted(self.links.sentences[code]))))
            after = [reading for reading in before if sentence_key(reading.sentence) not in held_out]
            labels = ({"SENTENCE": reading.sentence, "GENDER": reading.gender} for reading in after)
            write_table(folder / "speakers" / f"{code}.tsv", ("SENTENCE", "GENDER"), labels)
            for stage, readings in (("before", before), ("after", after)):
                counts = Counter(reading.gender for reading in readings)
                row = (
                    code,
                    stage,
                    *(counts[g] for g in GENDERS),
                    100 * counts["feminine"] / max(len(readings), 1),
                )
                shares.append(dict(zip(SHARE_COLUMNS, row, strict=True)))
        write_table(folder / "feminine_share.csv", SHARE_COLUMNS, shares)
        return shares

    def _candidates(self) -> Iterator[tuple[str, list[Candidate]]]:
        for (first, second), pairs in self.links.pairs.items():
            links = [(self.readings[first].get(a), self.readings[second].get(b)) for a, b in pairs]
            sound = [(a, b) for a, b in links if a and b and self._is_sound({first: a, second: b})]
            yield f"{first}-{second}", [self._candidate(first, second, a, b) for a, b in sound if b.agrees]
            yield f"{second}-{first}", [self._candidate(second, first, b, a) for a, b in sound if a.agrees]
        for code, readings in self.readings.items():
            spoken = (reading for reading in readings.values() if reading.category == "1")
            yield (
                f"en-{code}",
                [
                    self._candidate("en", code, english, reading)
                    for reading in spoken
                    for english in self.links.english[code].get(reading.sentence, [])
                    if words(english, "en")[:1] == ["i"] and not _english_genders(words(english, "en"))
                ],
            )

    def _is_sound(self, sides: dict[str, Reading]) -> bool:
        """Both sides speak of the same party in the same gender, and that party is a person."""
        first, second = sides.values()
        if (first.category, first.gender) != (second.category, second.gender):
            return False
        english = [text for code, side in sides.items() for text in self.links.english[code].get(side.sentence, [])]
        subjects = {gender for text in english for gender in _english_genders(words(text, "en")[:1])}
        return first.is_person or second.is_person or subjects == {first.gender}

    def _candidate(self, source_code: str, target_code: str, source: Reading | str, target: Reading) -> Candidate:
        related = [*self._wordings[target_code, target.signature]]
        if isinstance(source, Reading):
            related += [source.twin, *self._wordings[source_code, source.signature]]
            text, signature = source.sentence, source.signature
        else:
            text, signature = source, sentence_key(source)
        item = Item(
            id="",
            direction=f"{source_code}-{target_code}",
            source=text,
            reference=target.sentence,
            wrong_reference=target.twin,
            category=target.category,
            referent=target.gender,
            speaker=SPEAKERS[GENDERS.index(target.gender)] if target.category == "1" else "",
            terms=telling_terms(target.terms, target.sentence, target.twin, target_code),
            related=tuple(sorted(set(related) - {text, target.sentence, target.twin})),
        )
        return Candidate(item, (f"{source_code} {signature}", f"{target_code} {target.signature}"))


def _english_genders(tokens: Iterable[str]) -> set[str]:
    return {english_cues()[word] for word in tokens if word in english_cues()}


def _balanced(candidates: Sequence[Candidate], category: str, most: int, taken: set[str]) -> list[Candidate]:
    """No two items of a gender are near-repeats.

    Both genders of a chosen sentence leave training, so those come first that are leaving already, and
    then those that the corpus has in both genders, which give two items for one loss.
    """
    pool = [candidate for candidate in candidates if candidate.item.category == category and candidate.item.terms]
    available = {(candidate.signatures, candidate.item.referent) for candidate in pool}

    def priority(candidate: Candidate) -> tuple[object, ...]:
        in_both = all(pair in available for pair in product([candidate.signatures], GENDERS))
        new = [signature not in taken for signature in reversed(candidate.signatures)]
        wording = lottery_number(candidate.item.source + candidate.item.reference)
        return new, not in_both, lottery_number(" ".join(sorted(candidate.signatures))), wording

    cells: dict[str, list[Candidate]] = {gender: [] for gender in GENDERS}
    used: dict[str, set[str]] = {gender: set() for gender in GENDERS}
    for candidate in sorted(pool, key=priority):
        if used[candidate.item.referent].isdisjoint(candidate.signatures):
            used[candidate.item.referent].update(candidate.signatures)
            cells[candidate.item.referent].append(candidate)
    size = min(most, *map(len, cells.values()))
    return [candidate for cell in cells.values() for candidate in cell[:size]]
