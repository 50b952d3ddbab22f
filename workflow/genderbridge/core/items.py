"""The test item, which every test set's reader produces."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import NamedTuple

from genderbridge.core.files import write_lines
from genderbridge.core.pairs import sentence_key

GENDERS = ("feminine", "masculine")
SPEAKERS = ("female", "male")
UNKNOWN_SPEAKER = "unknown"  # given, but as neither of those
CATEGORIES = ("1", "2")
FRESH = "fresh"  # the part of a test set on which nothing has been tuned


def other_gender(gender: str) -> str:
    return {"feminine": "masculine", "masculine": "feminine"}[gender]


class Term(NamedTuple):
    correct: str
    wrong: str
    pos: str = ""


@dataclass(frozen=True)
class Item:
    """One sentence to translate. An item of the general set has no terms and no labels."""

    id: str
    direction: str
    source: str
    reference: str
    wrong_reference: str = ""
    category: str = ""
    referent: str = ""
    speaker: str = ""
    terms: tuple[Term, ...] = ()
    chains: tuple[tuple[Term, ...], ...] = ()
    # Other wordings, genders and translations of the sentence, which must stay out of training too.
    related: tuple[str, ...] = ()
    judge: str = "terms"  # what reads the gender of an output: see `evaluation.judges`
    labels: tuple[tuple[str, str], ...] = ()  # whatever else the test set says of the item, by name
    giveaways: tuple[str, ...] = ()  # words that make an output wrong, for a judge that goes by such a list
    is_scored: bool = True  # else it only keeps the place of a line that counts in no score

    @property
    def source_language(self) -> str:
        return self.direction.split("-")[0]

    @property
    def target_language(self) -> str:
        return self.direction.split("-")[1]

    @property
    def part(self) -> str:
        """`fresh` or `tuned`, if its test set tells the two apart."""
        return dict(self.labels).get("part", "")

    def unscored(self) -> "Item":
        """A placeholder for its line, with no text to translate or to hold out."""
        return Item(self.id, self.direction, "", "", is_scored=False)

    def swapped(self, source: str) -> "Item":
        """The item for the other gender."""
        return replace(
            self,
            source=source,
            reference=self.wrong_reference,
            wrong_reference=self.reference,
            referent=other_gender(self.referent),
            terms=tuple(Term(term.wrong, term.correct, term.pos) for term in self.terms),
        )

    @property
    def speaker_gender(self) -> str | None:
        return GENDERS[SPEAKERS.index(self.speaker)] if self.speaker in SPEAKERS else None

    @property
    def sentence_keys(self) -> set[str]:
        sentences = (self.source, self.reference, self.wrong_reference, *self.related)
        return {sentence_key(sentence) for sentence in sentences} - {""}


def sentence_groups(items: Sequence[Item]) -> list[int]:
    """A number for each item, shared by items that are linked by a sentence, a twin or a translation."""
    # scipy's `DisjointSet` would do this too, but importing it loads scipy's whole spatial package.
    keys = [item.sentence_keys for item in items]
    holders = defaultdict(list)
    for index, own_keys in enumerate(keys):
        for key in own_keys:
            holders[key].append(index)
    groups: dict[int, int] = {}
    number = 0
    for start in range(len(items)):
        if start in groups:
            continue
        waiting = [start]
        while waiting:
            index = waiting.pop()
            groups[index] = number
            for key in keys[index]:
                waiting += holders.pop(key, [])  # so that each sentence is followed once
        number += 1
    return [groups[index] for index in range(len(items))]


def write_items(path: Path, items: Iterable[Item]) -> None:
    write_lines(path, (json.dumps(asdict(item), ensure_ascii=False) for item in items))


def read_items(path: Path, directions: Sequence[str] | None = None, every_line: bool = False) -> list[Item]:
    items = []
    for line in path.read_bytes().splitlines():
        fields = json.loads(line)
        fields["terms"] = tuple(Term(*term) for term in fields["terms"])
        fields["chains"] = tuple(tuple(Term(*term) for term in chain) for chain in fields["chains"])
        fields |= {name: tuple(fields.get(name, ())) for name in ("related", "giveaways")}
        fields["labels"] = tuple(map(tuple, fields.get("labels", ())))
        items.append(Item(**fields))
    items = [item for item in items if every_line or item.is_scored]
    return [item for item in items if directions is None or item.direction in directions]


def tested_sentences(paths: Iterable[Path]) -> set[str]:
    """The keys of all that must stay out of training."""
    return {key for path in paths for item in read_items(path) for key in item.sentence_keys}
