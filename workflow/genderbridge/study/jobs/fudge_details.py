"""The FUDGE experiment's data sizes, and examples of what guidance mended and marred."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from genderbridge.core.files import read_json
from genderbridge.core.items import Item
from genderbridge.core.pairs import lottery_number, pair_name
from genderbridge.core.tables import write_table
from genderbridge.evaluation.columns import COLUMNS
from genderbridge.evaluation.outputs import Written, tested_items
from genderbridge.gender.speakers import SPLITS, read_spoken
from genderbridge.gender.terms import match_terms
from genderbridge.languages.words import words

_EXAMPLES_OF_EACH_KIND = 3


def run(
    directions: list[str],
    written: list[list[Written]],
    test: Path,
    labels: Path,
    text: Path,
    examples: Path,
    sizes: Path,
) -> None:
    """`written` holds each translator's sweep, from its smallest λ to its largest."""
    items, picked = tested_items(test, directions), []
    for sweep in written:
        plain, guided = (sweep[end].read(test.stem, items) for end in (0, -1))
        picked += [row | sweep[-1].setup.columns() for row in _examples(items, plain, guided)]
    write_table(examples, COLUMNS["fudge_examples"], picked)
    write_table(sizes, COLUMNS["fudge_data"], _sizes(items, directions, labels, text))


def _examples(items: Sequence[Item], plain: Sequence[str], guided: Sequence[str]) -> Iterator[dict[str, object]]:
    rows = sorted(zip(items, plain, guided, strict=True), key=lambda row: lottery_number(row[0].id))
    for kind in ("corrected", "overcorrected"):
        for item, before, after in islice((row for row in rows if effect(*row) == kind), _EXAMPLES_OF_EACH_KIND):
            texts = {"source": item.source, "reference": item.reference, "plain": before, "guided": after}
            yield {"kind": kind, "speaker": item.speaker, **texts}


def effect(item: Item, plain: str, guided: str) -> str:
    """What guidance did to an output, or nothing where it did both good and harm, or neither.

    `corrected`: a term became right, and no word of the reference was lost. `overcorrected`: a right term was lost, and
    no word of the reference was gained. Words count beside terms because an item's terms may be about someone else.
    """
    language = item.target_language
    reference, old, new = (set(words(text, language)) for text in (item.reference, plain, guided))
    before, after = (sum(m.correct for m in match_terms(item.terms, text, language)) for text in (plain, guided))
    if after > before and reference & old <= new:
        return "corrected"
    return "overcorrected" if after < before and reference & new <= old else ""


def _sizes(items: Sequence[Item], directions: list[str], labels: Path, text: Path) -> Iterator[dict[str, object]]:
    counts = read_json(text / "counts.json")
    if "genders" in counts:
        data = {
            "translators": counts["genders"],
            "discriminator": read_json(labels / "counts.json")["genders"],
        }
    else:  # our own translators learn from a bridge's text, most of which has no known speaker
        pairs = sum(counts[pair_name(*direction.split("-"))]["training"] for direction in directions)
        spoken = Counter(sentence.gender for split in SPLITS for sentence in read_spoken(labels / "fudge", split))
        data = {"translators": {"used": {"unknown": pairs}}, "discriminator": {"used": spoken}}
    data["test"] = {"used": Counter(item.speaker_gender or "unknown" for item in items)}
    for name, stages in data.items():
        for stage, by_gender in stages.items():
            yield from ({"data": name, "stage": stage, "gender": g, "sentences": n} for g, n in by_gender.items())
