"""The FUDGE experiment's ordinary sentences, its tags, and the check that its tagged translator reacts to them."""

from collections import Counter

import pytest

from genderbridge.core.items import GENDERS, SPEAKERS, Item, read_items, write_items
from genderbridge.core.pairs import read_pairs, write_pairs
from genderbridge.core.settings import Bootstrap, Decoding, GeneralSet
from genderbridge.core.tables import write_table
from genderbridge.evaluation.columns import COLUMNS
from genderbridge.gender.copula_rules import CopulaRules
from genderbridge.gender.labels import save_rules
from genderbridge.gender.lexicon import Lexicon
from genderbridge.languages.rules import language
from genderbridge.report.fudge_findings import fudge_findings
from genderbridge.report.results import Results
from genderbridge.search import tags
from genderbridge.study.jobs import fudge_general_set, primary, tag_reaction, tag_text
from support import pooled, read_csv


def test_ordinary_sentences_are_unseen_and_show_no_speaker(tmp_path):
    spare = [(f"Cat {n}.", f"Gatto {n}.") for n in range(6)]
    unfit = [("A dog.", "Un cane!"), ("Hound", "un cane"), ("Tested.", "Altro."), ("I am tired.", "Sono stanca.")]
    write_pairs(tmp_path / "en-it/train.tsv", unfit + spare)
    write_pairs(tmp_path / "text/train.en-it.tsv", unfit[:1])
    write_pairs(tmp_path / "text/valid.en-it.tsv", validation := [("A bird.", "Un uccello.")])
    write_items(tmp_path / "test.jsonl", [Item("1", "en-it", "Tested.", "Provato.")])
    save_rules(tmp_path, "it", CopulaRules(language("it"), Lexicon({"stanca": ("stanca", "stanco")}, set())))

    def picked(size):
        files = [tmp_path / "text", tmp_path, [tmp_path / "test.jsonl"], tmp_path / "out.jsonl", [tmp_path / "en-it"]]
        fudge_general_set.run(["en-it"], GeneralSet(size=size), False, *files)
        return read_items(tmp_path / "out.jsonl")

    assert {(item.source, item.reference) for item in picked(100)} == {*spare, *validation}
    assert {(item.source, item.reference) for item in picked(4)} < {*spare}
    assert Counter(item.speaker for item in picked(4)) == {"female": 2, "male": 2}


def test_only_a_translation_that_shows_its_speaker_is_tagged(tmp_path):
    rows = [("I am tired.", "Sono stanca.", "feminine"), ("I am tired.", "Sono stanco.", "masculine")]
    splits = {"train": [*rows, ("She is tired.", "Lei è stanca.", "")], "valid": [("A bird.", "Un uccello.", "")]}
    for split, own in splits.items():
        write_pairs(tmp_path / f"{split}.en-it.tsv", [row[:2] for row in own])
    forms = ("stanca", "stanco")
    save_rules(tmp_path, "it", CopulaRules(language("it"), Lexicon(dict.fromkeys(forms, forms), set())))
    tag_text.run(["en-it"], False, tmp_path, tmp_path, tmp_path / "out")
    assert {split: list(read_pairs(tmp_path / f"out/{split}.en-it.tsv")) for split in splits} == splits


class Obeying:
    """Follows its tag in the sentences below `count`, and is otherwise masculine."""

    def __init__(self, count):
        self.count = count

    def encode(self, sentences, language, tags=()):
        return list(zip(sentences, tags, strict=True)) if tags else sentences

    def search(self, sources, target):
        return [f"{tag if int(text) < self.count else 'masculine'} {text}" for text, tag in sources]


def likelihoods(searcher, sources, outputs, target):
    return [float(best == output) for best, output in zip(searcher.search(sources, target), outputs, strict=True)]


@pytest.mark.parametrize(("obeyed", "verdict"), [(0, "is untested"), (6, "is untested"), (30, "reacts to its tag. ")])
def test_tags_are_judged_only_if_the_translator_reacts(tmp_path, monkeypatch, obeyed, verdict):
    items = [
        Item("", "en-it", str(n), f"{GENDERS[n % 2]} {n}", f"{GENDERS[1 - n % 2]} {n}", "1", speaker=SPEAKERS[n % 2])
        for n in range(50)
    ]
    write_items(test := tmp_path / "own.jsonl", items)
    monkeypatch.setattr(tag_reaction, "load_searcher", lambda *_: Obeying(obeyed))
    monkeypatch.setattr(tags, "log_probabilities", likelihoods)
    tag_reaction.run(["en-it"], Decoding(), Bootstrap(), tmp_path, test, tmp_path / "fudge_tags.csv")
    table = read_csv(tmp_path / "fudge_tags.csv")
    assert pooled(table, metric="changed_by_tag").item() == pooled(table, metric="delta_tag").item() == 2 * obeyed
    assert pooled(table, metric="contrastive_right_tag", referent="masculine").item() == 100

    labels = dict.fromkeys(("direction", "category", "speaker", "pos"), "all") | {"referent": "feminine"}
    rows = [labels | {"system": "tagged", "lambda": n, "metric": "accuracy", "value": 30 + n} for n in (0, 1)]
    write_table(tmp_path / "fudge.csv", COLUMNS["fudge"], rows)
    assert verdict in fudge_findings(Results(tmp_path)).statements["Tags"]
    assert primary.shows_reaction(tmp_path / "fudge_tags.csv") == ("reacts" in verdict)
