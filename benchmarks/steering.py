"""What guidance does to lines that it should leave alone: `python -m benchmarks.steering results/tatoeba`."""

import re
import sys
from collections.abc import Sequence
from pathlib import Path

from sacrebleu import corpus_bleu

import genderbridge as gb
from genderbridge.core.items import tested_sentences
from genderbridge.core.pairs import read_pairs, sentence_key
from genderbridge.gender.labels import load_rules

_FIRST_PERSON = re.compile(r"(?i)\b(i|me|my|mine|myself)\b")
_ENGLISH_LINES = 3000


def main(results: Path) -> None:
    model, work = gb.load_system(results / "models/en/B/1"), results / "work"
    readers = {code: load_rules(work / "speakers", code) for code in ("fr", "it")}
    tested = tested_sentences(work.glob("tests/*.jsonl"))
    pairs = [pair for pair in read_pairs(work / "pairs/fr-it/train.tsv") if tested.isdisjoint(map(sentence_key, pair))]
    for source, target, step in (("fr", "it", 1), ("it", "fr", -1)):
        direction, gendered = (
            f"{source}-{target}",
            [p[::step] for p in pairs if readers[source].read_speaker(p[::step][0])],
        )
        plain = model.translate([pair[0] for pair in gendered], direction, via="en")
        rows = [
            (*pair, text) for pair, text in zip(gendered, plain, strict=True) if not readers[target].read_speaker(text)
        ]
        sources, references, before = zip(*rows, strict=True)
        after = model.translate(sources, direction, via="en", gender="source")
        bleu = " to ".join(f"{corpus_bleu(list(lines), [references]).score:.1f}" for lines in (before, after))
        _report(
            f"{direction}, gendered sources in whose translation the rules read no gender (BLEU {bleu})", before, after
        )

    english = [pair[1] for pair in read_pairs(work / "pairs/de-en/train.tsv") if not _FIRST_PERSON.search(pair[1])]
    english = english[:: len(english) // _ENGLISH_LINES]
    for direction in ("en-fr", "en-it"):
        before, after = (model.translate(english, direction, gender=gender) for gender in (None, "feminine"))
        _report(f"{direction} with --gender feminine, lines without a first person", before, after)


def _report(title: str, before: Sequence[str], after: Sequence[str]) -> None:
    changed = [(old, new) for old, new in zip(before, after, strict=True) if old != new]
    print(f"{title}: {len(changed)} of {len(before)} change ({len(changed) / len(before):.1%})")
    for old, new in changed:
        print(f"  {old}  ->  {new}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
