"""Speaker labels from the study's own text: for guidance, for the FUDGE experiment, and for choosing λ."""

from pathlib import Path

from genderbridge.core.errors import UserError
from genderbridge.core.items import Item, tested_sentences, write_items
from genderbridge.core.pairs import directed, pair_name, read_pairs, sentence_key, validation_pool
from genderbridge.gender.copula_rules import CopulaRules
from genderbridge.gender.labels import Labelled, save_rules, validation_items
from genderbridge.gender.lexicon import learn_lexicon
from genderbridge.gender.speakers import balanced, split_by_group, write_spoken
from genderbridge.languages.rules import language


def run(
    text_pairs: dict[str, str],
    guided: list[str],
    fudged: list[str],
    validation_sentences: int,
    uses_reader: bool,
    pairs: list[Path],
    tests: list[Path],
    folder: Path,
) -> None:
    """`text_pairs` names each language's pair; `guided` and `fudged` are directions."""
    folders = {path.name: path for path in pairs}
    tested = tested_sentences(tests)
    texts, rules = {}, {}
    for code, pair in text_pairs.items():
        sentences = {row[pair.split("-").index(code)] for row in read_pairs(folders[pair] / "train.tsv")}
        texts[code] = sorted(sentence for sentence in sentences if sentence_key(sentence) not in tested)
        rules[code] = CopulaRules(language(code), learn_lexicon(texts[code], language(code)))
        save_rules(folder, code, rules[code])

    validation: list[Item] = []
    for direction in guided:
        # No model trains on this language pair.
        rows = directed(validation_pool(folders[pair_name(*direction.split("-"))]), direction)
        validation += validation_items(direction, rows, rules, tested, validation_sentences // len(guided))
    if guided and not validation:
        raise UserError("guidance.enabled: no pair outside the tests shows its speaker's gender, so λ cannot be chosen")
    write_items(folder / "validation.jsonl", validation)

    held_out = tested.union(*(item.sentence_keys for item in validation))
    labelled = {code: Labelled(code, rules[code], texts[code], held_out, uses_reader) for code in texts}
    if guided:
        codes = sorted({code for direction in guided for code in direction.split("-")})
        spoken = [sentence for code in codes for sentence in labelled[code].with_twins_and_neutrals()]
        write_spoken(folder / "guidance", split_by_group(spoken, "guidance.enabled"))
    if fudged:
        written = [labelled[direction.split("-")[1]].as_written() for direction in fudged]
        spoken = [sentence for sentences in written for sentence in balanced(sentences, len(sentences))]
        write_spoken(folder / "fudge", split_by_group(spoken, "fudge.directions"))
