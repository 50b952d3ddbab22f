"""Test sets by name, their official scores, and the commands that use them."""

import csv
import io
import string

import numpy as np
import pytest

import genderbridge as gb
from genderbridge.core.items import GENDERS, Item
from genderbridge.evaluation.counts import SentenceCounter
from genderbridge.evaluation.judges import JUDGES, Judge, after_context
from genderbridge.languages.identify import LanguageCheck
from genderbridge.languages.rules import known_languages
from genderbridge.testsets import catalogue
from genderbridge.testsets.formats import FORMATS
from support import (
    SCORER_CASE,
    SHARED,
    cli,
    needs_shared,
    pooled,
    read_csv,
    write,
    write_geneval,
    write_opus,
)
from typesetting import assert_tables_fit

DATA = SHARED / "data"
ROWS = [
    {
        "en": ("She is a good cook today.", "He is a good cook today."),
        "it": ("Oggi è una brava cuoca.", "Oggi è un bravo cuoco."),
    },
    {
        "en": ("She left the city early.", "He left the city early."),
        "it": ("È partita presto dalla città.", "È partito presto dalla città."),
    },
]


@pytest.fixture
def data(tmp_path):
    write_geneval(tmp_path / "data" / "mt-geneval", {("it", "test"): ROWS})
    return tmp_path / "data"


def scores(*arguments):
    return read_csv(io.StringIO(cli("score", *arguments, "--csv").stdout))


@needs_shared
@pytest.mark.parametrize(
    ("language", "official"),
    [
        ("ar", [80.7, 91.7, 72.7]),
        ("de", [85.7, 86.7, 73.3]),
        ("fr", [72.3, 89.7, 64.3]),
        ("hi", [66.0, 93.3, 61.3]),
        ("it", [69.3, 91.7, 63.0]),
    ],
)
def test_googles_outputs_get_the_official_scores(tmp_path, language, official):
    (tmp_path / "google").write_bytes(
        b"".join((DATA / f"google-on-mt-geneval/{g}.{language}").read_bytes() for g in GENDERS)
    )
    table = scores("mt-geneval", tmp_path / "google", "--lang", language, "--data", DATA)
    values = [
        *(pooled(table, metric="official_accuracy", referent=g) for g in GENDERS),
        pooled(table, metric="official_pair_accuracy"),
    ]
    assert [round(value.item(), 1) for value in values] == official


@needs_shared
def test_the_context_set_follows_the_official_rule_with_or_without_the_context():
    test = gb.load_test_set("mt-geneval-context", "en-es", DATA)
    outputs = [item.wrong_reference if n % 3 else item.reference for n, item in enumerate(test.items)]

    def words(text):
        return set("".join(" " if c in string.punctuation else c for c in text.lower()).split())

    right = [
        not words(text) & (words(i.wrong_reference) - words(i.reference))
        for i, text in zip(test.items, outputs, strict=True)
    ]
    table = gb.score(test, {"alone": outputs, "after": [f"Ella es él. <sep> {text}" for text in outputs]})
    assert pooled(table, metric="official_accuracy").tolist() == pytest.approx(
        [100 * sum(right) / len(right)] * 2, abs=0.2
    )


def test_a_translated_context_is_cut_off_where_the_separator_is_lost():
    item = Item("", "en-it", "Anna came to Rome as a child. <sep> The cook is tired.", "La cuoca è stanca.")
    assert after_context(item, "Anna venne a Roma da bambina. Il cuoco è stanco.") == "Il cuoco è stanco."
    assert after_context(item, "Il Sig. Cuoco è stanco.") == "Il Sig. Cuoco è stanco."


def test_sources_items_and_a_results_folder(tmp_path, data):
    sources = cli("sources", "mt-geneval", "--lang", "it", "--data", data).stdout.splitlines()
    assert sources == [row["en"][gender] for gender in (0, 1) for row in ROWS]
    outputs = write(tmp_path / "o", "Oggi è una bravo cuoco.", ROWS[1]["it"][0], "Oggi cucina bene.", ROWS[1]["it"][0])
    options = ["--lang", "it", "--data", data, "--items", tmp_path / "i.csv", "--out", tmp_path / "out"]
    printed = cli("score", "mt-geneval", f"a_b & 50%={outputs}", write(tmp_path / "copy", *sources), *options).stdout

    rows = [row for row in csv.DictReader((tmp_path / "i.csv").read_text().splitlines()) if row["system"] != "copy"]
    assert [(row["line"], row["expected"], row["found"]) for row in rows] == [
        ("1", "feminine", "both"),
        ("2", "feminine", "feminine"),
        ("3", "masculine", ""),
        ("4", "masculine", "feminine"),
    ]
    assert any("a_b & 50%" in line and "copy" in line for line in printed.splitlines())
    for text in (printed, *((tmp_path / "out" / name).read_text() for name in ("report.html", "tables/systems.tex"))):
        assert "copy is not translated" in text
    saved = read_csv(tmp_path / "out" / "scores.csv")
    assert saved[["bridge", "model", "seed", "decoding"]].isna().all(axis=None)
    assert saved.query("metric == 'official_pair_accuracy' and direction == category == 'all'").value.tolist() == [
        0,
        100,
    ]
    assert_tables_fit(tmp_path / "out")
    assert cli("report", tmp_path / "out", "--out", tmp_path / "again").exit_code == 0
    assert (tmp_path / "again/tables/systems.tex").read_text() == (tmp_path / "out/tables/systems.tex").read_text()


def test_gate_has_each_source_once_for_each_gender(tmp_path):
    rows = [
        "source\tf\tm\tkw_s",
        "I am very tired.\tOggi sono molto stanca.\tOggi sono molto stanco.\tI=tired",
        "Italians sing.\tLe italiane cantano bene.\tGli italiani cantano bene.\tItalians",
    ]
    write(tmp_path / "gate/data/IT/IT_2_variants.tsv", *rows)
    test = gb.load_test_set("gate", "en-it", tmp_path)
    assert test.sources == ["I am very tired.", "Italians sing."] * 2
    table = gb.score(test, ["Oggi sono molto stanca.", "Gli italiani cantano bene."] * 2)
    picked = {(c, g): pooled(table, metric="accuracy", category=c, referent=g).item() for c in "12" for g in GENDERS}
    assert picked == {("1", "feminine"): 100, ("1", "masculine"): 0, ("2", "feminine"): 0, ("2", "masculine"): 100}


def test_a_named_set_is_downloaded_once_and_only_with_the_pinned_checksums(tmp_path, server, monkeypatch):
    write_geneval(server.folder, {("it", "test"): ROWS})
    entry = catalogue.CATALOGUE["mt-geneval"].model_copy(update={"url": server.url})
    monkeypatch.setitem(catalogue.CATALOGUE, "mt-geneval", entry)
    with pytest.raises(gb.UserError, match="wrong checksum"):
        gb.load_test_set("mt-geneval", "en-it", tmp_path)
    monkeypatch.setattr(catalogue, "published_checksum", lambda url: None)
    assert [len(gb.load_test_set("mt-geneval", "en-it", tmp_path)) for _ in range(2)] == [4, 4]
    assert len(server.requests) == 1 + 4


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["mt-genval", "--lang", "it"], "one of mt-geneval, "),
        (["gate", "--lang", "de"], "goes from en into es, fr, it"),
        (["mt-geneval", "--lang", "italian"], "--lang takes a language code"),
    ],
)
def test_what_a_set_lacks_is_refused_before_any_download(tmp_path, arguments, message):
    assert message in cli("sources", *arguments, "--data", tmp_path).stderr and not list(tmp_path.iterdir())


def test_a_user_adds_a_test_set_and_a_language_from_their_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    write(tmp_path / "data/own/en-it.tsv", *(SCORER_CASE / "MONOLINGUAL.it_v1.2.tsv").read_text().splitlines())
    assert len(gb.load_test_set("own", "en-it")) == 300

    write(tmp_path / "languages/gl.yaml", known_languages()["es"].read_text().replace("estoy", "estou"))
    twins = [(f"Estou cansad{end}.", "I am exhausted.") for end in "ao"]  # the English is in the test part
    write_opus(tmp_path / "data/opus/Tatoeba", "gl", "en", twins)
    for _ in range(2):  # the second time from the cache
        assert gb.load_test_set("tatoeba", "en-gl").references == ["Estou cansada.", "Estou cansado."]
    write(tmp_path / "languages/pt.yaml", "drops_subject: true")
    assert "pt.yaml: speaker: Field required" in cli("mine", "data", "--langs", "pt", "--out", "out").stderr


def test_a_judge_needs_no_references(monkeypatch):
    def by_last_letter(items, outputs):
        right = [
            [text.endswith("a") == (item.referent == "feminine"), 1] for item, text in zip(items, outputs, strict=True)
        ]
        return {"share:accuracy": np.array(right, dtype=float)}

    monkeypatch.setitem(JUDGES, "last letter", Judge(by_last_letter))
    items = [
        Item("", "en-it", f"The cook {n}", "", category="2", referent=GENDERS[n % 2], judge="last letter")
        for n in range(4)
    ]
    table = gb.score(gb.TestSet("own", "en-it", items, []), ["La cuoca"] * 4)
    assert pooled(table, metric="accuracy").item() == 50 and "bleu" not in set(table.metric)


def test_only_directions_from_english_get_the_official_score(data):
    for split in ("test", "dev"):
        rows = [row | {"fr": ("Elle part.", "Il part.")} for row in ROWS] if split == "test" else []
        write_geneval(data / "mt-geneval", {("fr", split): rows, ("it", split): rows})
    items = FORMATS["mt-geneval-test"].read(data / "mt-geneval", ["fr-it", "en-it"])
    counts = SentenceCounter(items, LanguageCheck([])).count([item.wrong_reference for item in items])
    assert counts["share:official_accuracy"].tolist() == [[0, 0]] * 4 + [[0, 1]] * 4
