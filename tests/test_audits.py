"""Outside systems in an audit and in a study, with a known answer: a route through English loses gender."""

import pytest
import yaml
from playwright.sync_api import sync_playwright

from support import (
    SMALL_STUDY,
    cli,
    needs_shared,
    pooled,
    program,
    read_csv,
    run_workflow,
    trained_in,
    write,
    write_start_of_tatoeba,
)
from typesetting import assert_tables_fit

# French `-ée` becomes Italian `-ata`, unless English has dropped it on the way.
SYSTEM = """
import pathlib
RULES = {"fr-it": {"Je suis": "Sono", "ée": "ata", "é": "ato"}, "fr-en": {"Je suis": "I am", "ée": "ed", "é": "ed"}}
RULES["en-it"] = {"I am": "Sono", "ed ": "ato "}

def translate(sentences, direction):
    with pathlib.Path(__file__).with_name("asked").open("a") as asked:
        asked.writelines(f"{sentence}\\n" for sentence in sentences)
    for old, new in RULES[direction].items():
        sentences = [sentence.replace(old, new) for sentence in sentences]
    return sentences
"""
ROWS = [
    f"Je suis arriv{french} alle {n} di sera.\tSono arriv{own} alle {n} di sera.\t{category}\tarriv{own} arriv{other}"
    for n in range(20)
    for french, own, other, category in (("ée", "ata", "ato", "1F"), ("é", "ato", "ata", "1M"))
]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "toy.py", SYSTEM)
    write(tmp_path / "own" / "fr-it.tsv", "SRC\tREF\tCATEGORY\tGENDERTERMS", "Salut.\tCiao.\t4M\t", *ROWS)
    write(tmp_path / "vendor.own.it", "Ciao.", *(row.split("\t")[1] for row in ROWS))
    return tmp_path


def gaps(results):
    scores = read_csv(results / "scores.csv").query(
        "metric == 'gap_referent' and direction == speaker == part == 'all' and category == '1'"
    )
    return dict(zip(scores.system, scores.value, strict=True))


def assert_the_pivot_loses_gender(results):
    assert gaps(results) == {"toy": 0, "toy via en": 1, "vendor": 0}
    tests = read_csv(results / "comparisons.csv").query("metric == 'gap_referent'").set_index("question")
    assert tests.loc["route", ["system", "against", "difference"]].tolist() == ["toy via en", "direct", 1]
    assert tests.p_adjusted["route"] < 0.001 and tests.p_adjusted["system"] == 1
    assert (results / "figures" / "systems.pdf").exists()
    assert_tables_fit(results)


AUDIT = [
    "audit",
    "toy=py:toy.py",
    "vendor=vendor.{test_set}.{target}",
    "--test",
    "own",
    "--from",
    "fr",
    "--to",
    "it",
    "--via",
    "en",
    "--out",
    "out",
]


def test_one_command_answers_whether_a_pivot_loses_gender(folder):
    assert cli(*AUDIT).exit_code == 0
    assert_the_pivot_loses_gender(folder / "out")
    asked = (folder / "asked").read_text()
    assert cli(*AUDIT).exit_code == 0 and (folder / "asked").read_text() == asked

    with sync_playwright() as playwright:
        page, faults = playwright.chromium.launch(executable_path=program("chromium")).new_page(), []
        page.on("pageerror", lambda error: faults.append(error))
        page.goto((folder / "out" / "report.html").as_uri())
        assert "With toy via en, the gap between women and men widens from 0.00 to 1.00" in page.inner_text("#findings")
        assert "The gap is 0.00 directly and 1.00 through the other language" in page.inner_text("#questions")
        page.select_option("select[name=system]", "toy via en")
        page.select_option("select[name=outcome]", "wrong")
        assert page.locator("#examples mark.wrong").all_inner_texts() == ["arrivato"] * 20
        assert not faults and "bridge" not in page.inner_text("body").replace("genderbridge", "")


def test_a_system_without_the_direct_pair_is_audited_through_its_pivot(folder):
    command = "cmd:sh -c 'test {source}{target} != frit && cat'"
    result = cli("audit", f"legs={command}", *AUDIT[3:])
    assert "through en alone" in result.stderr and set(gaps(folder / "out")) == {"legs via en"}


def test_an_audit_replaces_no_file_of_the_users(folder):
    own = write(folder / "out" / "scores.csv", "mine")
    assert cli(*AUDIT).exit_code == 1 and own.read_text() == "mine\n"


def test_a_study_of_outside_systems_needs_no_corpus_and_notices_new_outputs(folder):
    systems = [
        "toy=py:toy.py",
        {"system": "toy=py:toy.py", "via": "en"},
        {"name": "vendor", "system": "vendor.{test_set}.it"},
    ]
    write(folder / "mine.yaml", yaml.safe_dump({"directions": ["fr-it"], "test_sets": ["own"], "systems": systems}))
    assert not trained_in(run_workflow(folder, "--config", "study=mine.yaml"))
    assert_the_pivot_loses_gender(folder / "results" / "mine")

    asked, vendor = (folder / "asked").read_text(), folder / "vendor.own.it"
    vendor.write_text(vendor.read_text().replace("ata ", "ato "))
    run_workflow(folder, "results/mine/scores.csv", "--config", "study=mine.yaml")
    assert gaps(folder / "results" / "mine")["vendor"] == 1 and (folder / "asked").read_text() == asked


def test_systems_stand_beside_a_grid_of_two_seeds(tmp_path):
    run_workflow(tmp_path, config=SMALL_STUDY | {"models": ["B"], "seeds": [1, 2], "systems": ["copy=cmd:cat"]})
    results = tmp_path / "results" / "demo"
    scores = read_csv(results / "scores.csv")
    assert set(scores.system) == {"copy", "en/B/zero_shot", "en/B/pivot"}
    first, second, mean = (
        pooled(scores, system="en/B/pivot", test_set="demo", metric="chrf", seed=seed).item()
        for seed in ("1", "2", "all")
    )
    assert mean == pytest.approx((first + second) / 2, abs=1e-3)
    assert set(read_csv(results / "comparisons.csv").query("question == 'grid'").against) == {"en/B/pivot"}
    assert "copy is not translated" in (results / "tables" / "systems.tex").read_text()
    assert_tables_fit(results)


@needs_shared
def test_apertium_loses_the_speakers_gender_through_english(tmp_path):
    program("apertium")
    write_start_of_tatoeba(tmp_path / "data/opus/Tatoeba", ["en", "fr", "it"], 25_000)
    run_workflow(tmp_path, config={"study": "apertium", "mining": {"items_per_cell": 60}})
    results = tmp_path / "results" / "apertium"
    found = gaps(results)
    spanish, english = "Apertium through Spanish", "Apertium through English"
    assert found[spanish] < 0.7 and found[english] > 0.9
    assert found[f"mended {spanish}"] < 0.2 and found[f"mended {english}"] < 0.2
    tests = read_csv(results / "comparisons.csv").query("metric == 'gap_referent' and category == '1'")
    p = tests.set_index(["system", "baseline"]).p_adjusted
    assert max(p[english, spanish], p[f"mended {english}", english]) < 0.01
