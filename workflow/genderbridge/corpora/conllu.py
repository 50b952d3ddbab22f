"""CoNLL-U sentences, and the two part-of-speech filters of the FUDGE experiment."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from genderbridge.core.errors import UserError
from genderbridge.core.lines import clean, raw_lines

_COLUMNS = 10
# A range such as 5-6 only spells the words that follow it, and 5.1 is an empty node.
_NOT_A_WORD = re.compile(r"\d+[-.]\d+")
_FEATURES = {"feminine": "Gender=Fem", "masculine": "Gender=Masc"}


class TaggedWord(NamedTuple):
    id: str
    lemma: str
    pos: str
    features: list[str]
    head: str
    relation: str

    @property
    def is_participle(self) -> bool:
        # Some treebanks give a participle no VerbForm; but no other verb form has a gender.
        has_gender = any(feature.startswith("Gender=") for feature in self.features)
        return "VerbForm=Part" in self.features or (self.pos in ("VERB", "AUX") and has_gender)


@dataclass
class Sentence:
    document: str
    text: str = ""
    words: list[TaggedWord] = field(default_factory=list)

    def has_adjective_or_participle(self) -> bool:
        return any(word.pos == "ADJ" or word.is_participle for word in self.words)

    def has_participle_agreeing_with(self, gender: str) -> bool:
        """A singular participle of the speaker's gender under first-person `essere`; `avere` gives no agreement."""
        heads = {w.head for w in self.words if w.lemma == "essere" and {"Person=1", "Number=Sing"} <= {*w.features}}
        wanted = {_FEATURES[gender], "Number=Sing"}
        return any(word.id in heads and word.is_participle and wanted <= {*word.features} for word in self.words)


def read_conllu(path: Path) -> Iterator[Sentence]:
    """The file's sentences, each with the id of the document that it is in."""
    sentence = Sentence("")
    for number, line in enumerate(chain(raw_lines(path, limit=1_000_000), [""]), 1):
        if line.startswith("#"):
            name, _, value = map(clean, line[1:].partition("="))
            if name == "newdoc id":
                sentence.document = value
            elif name == "text":
                sentence.text = value
        elif line.strip():
            cells = line.split("\t")
            if len(cells) != _COLUMNS:
                raise UserError(f"{path}, line {number}: {len(cells)} tab-separated fields; CoNLL-U has {_COLUMNS}")
            if cells[0].isdigit():
                sentence.words.append(TaggedWord(cells[0], cells[2], cells[3], cells[5].split("|"), cells[6], cells[7]))
            elif not _NOT_A_WORD.fullmatch(cells[0]):
                raise UserError(f"{path}, line {number}: {cells[0][:20]!r} is not a word's number")
        elif sentence.words:
            if not sentence.text:
                raise UserError(f"{path}, line {number - 1}: the sentence has no `# text =` line")
            yield sentence
            sentence = Sentence(sentence.document)
