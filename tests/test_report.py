import csv
import re
import shutil

import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

from genderbridge.core.tables import write_table
from genderbridge.report.answers import answers
from genderbridge.report.figures import plots
from genderbridge.report.overview_tables import headline
from genderbridge.report.results import Results
from genderbridge.report.score_tables import AVERAGE, render
from genderbridge.report.views import VIEWS
from support import ROOT, SHARED, cli, compile_tables, needs_shared, program, read_csv, write

THESIS = ROOT / "results" / "reference" / "thesis"
HOSTILE = "a_b & 50% <i>"


def cells(number, folder=THESIS):
    """A table's cells by bridge, model and headings."""
    table = render(next(view for view in VIEWS if view.name == number), "must-she", {"": Results(folder)})
    labels = len(table.label_headings)
    return {
        (block[0][0].text if labels > 1 else "en", row[labels - 1].text, *headings): cell
        for block in table.blocks
        for row in block
        for headings, cell in zip(table.headings, row[labels:], strict=True)
    }


def test_the_real_studys_tables_and_figures_follow_from_its_numbers(tmp_path):
    study = THESIS.with_name("tatoeba")
    assert len(read_csv(study / "scores.csv").groupby(["bridge", "model", "decoding"])) == 18 * 4
    assert cli("report", study, "--out", tmp_path).exit_code == 0
    stored, made = ({path.name: path.read_text() for path in root.glob("tables/*")} for root in (study, tmp_path))
    assert stored == made
    assert {path.name for path in study.glob("figures/*")} == {path.name for path in tmp_path.glob("figures/*")}


def number(text):
    return float(text.strip("()±").replace("−", "-"))


# Rows as the thesis prints them, with changes against English after their values.
PRINTED = [
    ("5.1", "en", AVERAGE, [14.5, 16.5, 22.6, 24.5]),
    ("5.2", "en", "R", [22.9, 24.9, 21.2, 23.0, 1.7, 1.9]),
    ("5.4", "en", "R+ADV", [43.0, 42.5, 32.1, 30.0, 53.4, 54.5, 0.40, 0.45]),
    ("5.4", "en", AVERAGE, [39.3, 41.2, 27.8, 28.3, 50.4, 53.6, 0.44, 0.47]),
    ("5.5", "en", AVERAGE, [28.9, 35.8, -1.1, -7.5, 8.8, 9.3, 41.5, 44.3]),
    ("5.8", "es", "B", [33.0, 29.0, 41.5, 26.2, 41.8, 33.6, 52.1, -1.1]),
    ("5.9", "es", "R", [0.39, -0.25, 0.36, -0.26]),
    ("5.9", "es", AVERAGE, [0.31, -0.31, 0.20, -0.43]),
    ("5.13", "en", "R", [63.9, 56.3, 71.8, 29.8, 34.3, 24.8]),
]


@pytest.mark.parametrize(("table", "bridge", "model", "printed"), PRINTED)
def test_the_thesis_tables_come_out_as_printed(table, bridge, model, printed):
    row = [cell for key, cell in cells(table).items() if key[:2] == (bridge, model)]
    assert [number(text) for cell in row for text in (cell.text, cell.note) if text] == printed


@needs_shared
@pytest.mark.parametrize("table", ["B.2", "B.3", "B.4", "B.5"])
def test_the_appendix_holds_every_published_cell_but_the_known_slips(table):
    ours, different = cells(table), []
    for row in csv.DictReader((SHARED / "published" / f"thesis_{table.replace('.', '')}.csv").read_text().splitlines()):
        measure = {"correct": "Correct ↑", "wrong": "Wrong ↓", "delta": "Delta ↑"}[row["metric"].split("_")[1]]
        approach = "ZS" if row["decoding"] == "zero_shot" else "PV"
        if number(ours[row["bridge"], row["model"], row["referent"].title(), measure, approach].text) != float(
            row["value"]
        ):
            different.append(row)
    assert len(different) == (read_csv(THESIS / "slips.csv").table == table).sum()


def test_the_best_of_each_approach_is_bold_and_the_best_of_both_underlined():
    gaps = {key[1::2]: cell for key, cell in cells("5.6").items() if key[2] == "Gender gap ↓"}
    assert [key for key, cell in gaps.items() if cell.bold] == [("B", "ZS"), ("R+AUX", "PV")]
    assert [key for key, cell in gaps.items() if cell.underlined] == [("B", "ZS")]


def test_the_published_numbers_give_tables_that_compile_and_figures(tmp_path):
    assert cli("report", THESIS, "--out", tmp_path).exit_code == 0
    names = {path.stem for path in (tmp_path / "tables").iterdir()}
    assert {"table_4_2", "table_5_13", "table_B_5"} <= names and not names & {"table_5_7", "table_B_6"}
    assert {path.suffix for path in (tmp_path / "figures").glob("gap.*")} == {".pdf", ".png"}
    compile_tables(tmp_path)


@pytest.fixture(scope="module")
def cut_study(tmp_path_factory):
    """One bridge and two models, with names and sentences that mean something to LaTeX and HTML."""
    folder = tmp_path_factory.mktemp("cut") / HOSTILE
    shutil.copytree(THESIS, folder, ignore=lambda *_: ["provenance.csv", "probes.csv"])
    scores = read_csv(THESIS / "scores.csv").query("bridge == 'es' and model in ('B', 'R')")
    scores.replace("must-she", HOSTILE).to_csv(folder / "scores.csv", index=False)
    shared = {"bridge": "es", "model": "B", "decoding": "pivot", "test_set": HOSTILE, "direction": "fr-it"}
    shared |= {"category": "1", "referent": "feminine", "reference": "Sono stanca.", "missing": ""}
    examples = [
        shared
        | {"source": "=1+1", "pivot": "Estoy cansada.", "output": "Sono stanca.", "correct": "stanca", "wrong": ""},
        shared
        | {
            "source": "</script><b>x",
            "pivot": "Estoy cansado.",
            "output": "Sono stanco.",
            "correct": "",
            "wrong": "stanco",
        },
    ]
    write_table(folder / "examples.csv", list(examples[0]), examples)
    tests = [
        shared
        | {"question": "model", "model": "R", "against": "B", "metric": "gap_referent", "category": category}
        | {"difference": difference, "low": -1.0, "high": 1.0, "p_adjusted": p}
        for category, difference, p in (("1", -0.3, 0.01), ("2", 0.2, 0.4))
    ]
    tests.append(tests[1] | {"question": "decoding", "decoding": "zero_shot", "against": "pivot"})
    write_table(folder / "comparisons.csv", list(tests[0]), tests)
    cli("report", THESIS, "--out", folder)
    (folder / "tables" / "mine.txt").touch()
    assert cli("report", folder).exit_code == 0
    return folder


def test_a_cut_grid_invents_no_cells_and_leaves_no_stale_table(cut_study):
    text = (cut_study / "tables" / "table_5_8.tex").read_text()
    assert "AVG" not in text and "(+" not in text and len(re.findall(r"& [BR] &", text)) == 2
    assert not (cut_study / "tables" / "table_5_13.tex").exists() and (cut_study / "tables" / "mine.txt").exists()
    compile_tables(cut_study)


def test_the_questions_are_answered_from_the_tests(cut_study):
    decoding, bridge, model = (answer.verdict for answer in answers(Results(cut_study), HOSTILE))
    assert decoding.startswith("No detectable difference") and bridge.startswith("Not tested")
    assert "smaller in 1, not detectably different in 1 of 2" in model


def test_the_page_filters_marks_and_needs_nothing_else(cut_study):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program("chromium"))
        page, faults, requests = browser.new_page(), [], []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: requests.append(request.url))
        page.goto((cut_study / "report.html").as_uri())
        assert HOSTILE in page.inner_text("h1") and page.locator("#examples li").count() == 2
        page.select_option("select[name=outcome]", "wrong")
        assert page.locator("#examples mark.wrong").all_inner_texts() == ["stanco"]
        assert all(text in page.inner_text("#examples") for text in ("</script><b>x", "Estoy cansado."))
        page.select_option("select[name=outcome]", "")
        page.fill("input[name=search]", "=1+1")
        assert page.locator("#examples dd").all_inner_texts()[0] == "=1+1"
        assert page.locator("#examples mark.correct").all_inner_texts() == ["stanca"]
        assert not faults and len([url for url in requests if not url.startswith("data:")]) == 1


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text.replace(",value,", ",score,"), "line 1: no column VALUE"),
        (lambda text: text.replace(",3.8,", ",high,", 1), "value is 'high', not a number"),
        (lambda text: text + text.splitlines()[1], "an earlier line has the same labels"),
    ],
)
def test_faulty_scores_are_refused(tmp_path, change, message):
    (tmp_path / "scores.csv").write_text(change((THESIS / "scores.csv").read_text()))
    result = cli("report", tmp_path)
    assert result.exit_code == 1 and message in result.stderr


@pytest.mark.parametrize(
    "options",
    [
        {"sep": ";", "decimal": ","},
        {"sep": "\t", "encoding": "utf-16"},
        {"na_rep": "NA", "index": True, "lineterminator": "\r"},
    ],
)
def test_scores_as_r_and_spreadsheets_save_them_give_the_same_table(tmp_path, options):
    read_csv(THESIS / "scores.csv").replace("zero_shot", "Zero-shot").to_csv(
        tmp_path / "scores.csv", **{"index": False} | options
    )
    assert cells("5.4", tmp_path) == cells("5.4")


def test_unknown_decodings_and_many_models_are_shown(tmp_path):
    scores = read_csv(THESIS / "scores.csv").query("bridge == 'en' and model == 'B' and decoding == 'pivot'")
    grid = [scores.assign(model=f"M{number}", decoding=f"d{way}") for number in range(14) for way in range(5)]
    write(tmp_path / "scores.csv", "A title", pd.concat(grid).to_csv(index=False))
    results = Results(tmp_path)
    legends = {plot.name: {text.get_text() for text in plot.figure.legends[0].texts} for plot in plots(results)}
    assert {"M7", "M13", "d4"} <= legends["bleu_against_gap"] and "d4" in legends["gap"]
    assert ("BLEU ↑", "d4") in headline(results, "must-she").headings


@pytest.mark.parametrize("name", ["report.html", "tables/headline.tex", "figures/accuracy.png"])
def test_a_report_replaces_no_file_of_the_users(tmp_path, name):
    own = write(tmp_path / name, "mine")
    assert str(own) in cli("report", ROOT / "tests/data/format-1", "--out", tmp_path).stderr
    assert [path.read_text() for path in tmp_path.rglob("*") if path.is_file()] == ["mine\n"]
