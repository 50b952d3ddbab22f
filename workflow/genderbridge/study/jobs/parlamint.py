"""The discriminator's training and validation sentences, from ParlaMint."""

from collections import Counter
from pathlib import Path

from genderbridge.core.files import write_json
from genderbridge.core.items import tested_sentences
from genderbridge.core.pairs import sentence_key
from genderbridge.core.settings import Speeches
from genderbridge.corpora.parlamint import read_speeches
from genderbridge.gender.speakers import balanced, split_by_group, write_spoken


def run(speeches: Speeches, direction: str, tests: list[Path], folder: Path) -> None:
    tested = tested_sentences(tests)
    spoken = [s for s in read_speeches(speeches, direction.split("-")[1]) if sentence_key(s.text) not in tested]
    train, valid = split_by_group(spoken, speeches.path).values()
    # Speakers differ greatly in how much they say, so each side of the split is balanced on its own.
    valid = balanced(valid, max(1, speeches.per_gender // 10))
    train = balanced(train, max(1, speeches.per_gender - len(valid) // 2))
    write_spoken(folder / "fudge", {"train": train, "valid": valid})
    genders = {"total": Counter(s.gender for s in spoken), "used": Counter(s.gender for s in train + valid)}
    write_json(folder / "counts.json", {"genders": genders})
