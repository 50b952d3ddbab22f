"""Contrastive accuracy: whether a system scores the reference above its twin."""

import math
from dataclasses import replace

import pytest
import torch

import genderbridge as gb
from genderbridge.auditing import Outputs, Scored, translate_all
from genderbridge.evaluation.contrastive import reference_margins
from genderbridge.evaluation.outputs import Written, margins_path
from genderbridge.systems.specs import Spec
from genderbridge.systems.system import Options
from genderbridge.systems.trained import Trained
from planted import outputs, sentences, system
from reference_model import logits
from support import ROOT, write

MODEL = ROOT / "tests" / "data" / "format-1" / "model"
SOURCES = ["Je suis seule.", "Elle est arrivée hier et elle était contente."]
OUTPUTS = ["Sono sola.", "Lei è arrivata ieri."]


def favouring(word):
    return lambda sources, texts, *languages: [-5.0 + (word in text) for text in texts]


def test_it_counts_sentences_that_no_output_covers_and_a_tie_as_half():
    test = sentences(["1"])
    scorers = {"masculine": favouring("stanco"), "deaf": favouring("neither"), "mute": lambda *_: None}
    lines = {system(name): outputs(test, found=0) for name in scorers}
    margins = {system(name): reference_margins(test.items, scorer) for name, scorer in scorers.items()}
    result = Scored(Outputs(test, lines, margins=margins))
    rows = [row for row in result.pooled_scores if (row["metric"], row["category"]) == ("contrastive_accuracy", "1")]
    assert [row["value"] for row in rows] == [50, 0, 100, 50, 50, 50]  # all, feminine and masculine, for two systems
    tests = [row for row in result.comparisons if row["metric"] == "contrastive_accuracy"]
    assert [(row["system"], row["difference"]) for row in tests] == [("deaf", 50), ("deaf", -50)]


def test_an_item_without_a_twin_is_left_out_and_so_is_a_direction(tmp_path):
    first, second = sentences().items[:2]
    items = [first, replace(second, wrong_reference="")]
    margins = reference_margins(items, favouring("stanca"))
    write(margins_path(tmp_path, "own", "fr-it"), *map(str, margins))
    read = Written(system("a"), "", tmp_path).read_margins("own", [*items, replace(first, direction="it-fr")])
    assert read == pytest.approx([1, math.nan, math.nan], nan_ok=True)
    assert reference_margins(items[1:], favouring("stanca")) is None


@pytest.mark.parametrize("via", [None, "en"])
def test_a_trained_model_scores_as_the_plain_reference_model_does(via):
    loaded = gb.load_system(MODEL, via=via)
    translator, expected = loaded.translator, []
    sources = translator.encode(SOURCES, "fr")
    for source, output in zip(translator.search(sources, via) if via else sources, OUTPUTS, strict=True):
        ids, italian = translator.ids(output, "it"), torch.tensor([translator.card.languages.index("it")])
        log_probs = logits(translator.network, [list(source)], [ids], italian).reshape(len(ids), -1).log_softmax(-1)
        expected.append(log_probs[range(len(ids)), ids].sum().item())
    assert loaded.log_probabilities(SOURCES, OUTPUTS, "fr", "it") == pytest.approx(expected, abs=0.01)


def test_an_audit_scores_once_and_not_under_guidance(tmp_path, monkeypatch):
    test = sentences(["1"])
    test = replace(test, items=test.items[::10])

    def audited():
        options = Options(answers=tmp_path)
        (found,) = translate_all([Spec.parse(f"own={MODEL}")], [test], options, via="en", gender="feminine")
        return {setup.name: margins for setup, margins in found.margins.items()}

    first = audited()
    assert set(first) == {"own", "own via en"} and first["own"] != first["own via en"]
    monkeypatch.delattr(Trained, "score")
    assert audited() == first
