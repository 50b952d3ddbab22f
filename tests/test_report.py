import csv
import re
import shutil
import tarfile
from pathlib import Path

import matplotlib
import pandas as pd
import pytest
from matplotlib.text import Text

from genderbridge.core.errors import UserError
from genderbridge.core.items import Item, Term
from genderbridge.report import latex
from genderbridge.report.build import DOCUMENT, REFERENCE, build_report, report_on
from genderbridge.report.drawing import STYLE
from genderbridge.report.examples import example_data
from genderbridge.report.figures import plots
from genderbridge.report.overview_tables import headline
from genderbridge.report.results import Results
from genderbridge.report.score_tables import AVERAGE, render
from genderbridge.report.table import Cell, Table
from genderbridge.report.views import VIEWS
from genderbridge.study.jobs.fudge_details import effect
from planted import save, scored, system
from support import ROOT, SHARED, cli, needs_shared, read_csv, write
from typesetting import LAYOUTS, assert_tables_fit, misfits

THESIS = REFERENCE / "thesis"
SETUPS_OF_STUDIES = {"tatoeba": 18 * 4, "tatoeba-english": 7 * 4, "tatoeba-random-start": 3 * 2}
BUNDLED = ("thesis", "fudge", *SETUPS_OF_STUDIES)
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


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    """The report of each bundled result, asked for by name."""
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder := tmp_path_factory.mktemp("by_name"))
        patch.setattr("genderbridge.report.build._DPI", 50)  # nothing here looks at the pixels
        for name in BUNDLED:
            assert cli("report", name).exit_code == 0
    return folder / "published"


@pytest.mark.parametrize(("name", "setups"), SETUPS_OF_STUDIES.items())
def test_a_real_studys_tables_and_figures_follow_from_its_numbers(published, name, setups):
    study, again = REFERENCE / name, published / name
    assert len(read_csv(study / "scores.csv").groupby(["bridge", "model", "decoding"])) == setups
    stored, made = ({path.name: path.read_text() for path in root.glob("tables/*")} for root in (study, again))
    assert stored == made
    assert {path.name for path in study.glob("figures/*")} == {path.name for path in again.glob("figures/*")}


def test_a_folder_of_results_goes_before_a_bundled_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(REFERENCE / "fudge", "thesis")
    assert "FUDGE" in report_on(Path("thesis"), None) and not Path("published").exists()
    with pytest.raises(UserError, match="thesys is no folder, nor one of the bundled results: fudge, tatoeba"):
        report_on(Path("thesys"), None)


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


def test_the_published_numbers_give_the_tables_that_they_can(published):
    names = {path.stem for path in (published / "thesis/tables").iterdir()}
    assert {"table_4_2", "table_5_13", "table_B_5"} <= names and not names & {"table_5_7", "table_B_6"}
    assert {path.suffix for path in (published / "thesis/figures").glob("gap.*")} == {".pdf", ".png"}


@pytest.mark.parametrize("name", BUNDLED)
def test_every_bundled_table_fits_a_thesis_and_a_paper(published, name):
    assert_tables_fit(published / name)


@pytest.mark.parametrize("columns", ["", "twocolumn,"])
def test_one_document_holds_every_table_and_figure(published, columns):
    folder = published / "tatoeba"
    source = (folder / DOCUMENT).read_text()
    names = [f"tables/{path.stem}}}" for path in folder.glob("tables/*")]
    assert all(name in source for name in [*names, *(f"figures/{path.name}" for path in folder.glob("figures/*.pdf"))])
    assert not misfits(folder, source.replace("[11pt,", f"[11pt,{columns}"))


def test_a_table_that_is_too_wide_would_be_noticed(published):
    table = (published / "thesis/tables/table_5_3.tex").read_text().replace("table*", "table")
    assert misfits(published, rf"{LAYOUTS['paper']}\usepackage{{booktabs}}\begin{{document}}{table}\end{{document}}")


def test_a_split_table_keeps_every_cell_and_its_one_label():
    blocks = [
        [[Cell(f"g{g}"), Cell(f"r{r}"), *(Cell(f"{g}.{r}.{c}") for c in range(24))] for r in range(70)] for g in "12"
    ]
    headings = [(f"top{c // 6}", f"c{c}") for c in range(24)]
    source = latex.to_latex(Table("big", "Big.", ["Group", "Row"], headings, blocks), "big_one")
    assert sorted(re.findall(r"\d\.\d+\.\d+", source)) == sorted(
        cell.text for b in blocks for row in b for cell in row[2:]
    )
    assert source.count(r"\label{tab:big-one}") == source.count(r"\caption") == 1 < source.count(r"\begin{table*}")
    assert all(re.search(r"midrule\ng\d & r", part) for part in source.split(r"\toprule")[1:])


@pytest.mark.filterwarnings("ignore:Glyph")
def test_the_tables_of_an_audit_fit_whatever_its_systems_are_called(tmp_path):
    command = "cmd:sh -c 'translate --fast | /opt/" + "a_very_long_folder/" * 4 + "WWW #1 {x} ~$^\\'"
    names = [HOSTILE, command, "Яндекс 翻译 été", "[1]", "*", "MMMMMMMMMMMMMMMMMMMM"]
    plans = {system(name): {"speaker": (10 * n, 90), "found": 100 if n % 2 else 4} for n, name in enumerate(names)}
    plans |= {system(HOSTILE, via="en"): {}, system(command, gender="source"): {}}
    build_report(save(tmp_path, scored(plans)), tmp_path)
    assert_tables_fit(tmp_path)
    assert not misfits(tmp_path, (tmp_path / DOCUMENT).read_text())
    assert not [path.name for path in tmp_path.glob("tables/*") if "bridge" in path.read_text().lower()]


def test_a_demo_of_the_first_release_fits_and_marks_only_words_that_it_is_sure_of(tmp_path):
    with tarfile.open(ROOT / "tests/data/format-1/finished-study.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    build_report(folder := tmp_path / "results/demo", tmp_path / "out")
    assert_tables_fit(tmp_path / "out")

    row = (
        read_csv(ROOT / "tests/data/format-1/scores.csv").iloc[0][["bridge", "model", "decoding", "test_set"]].to_dict()
    )
    row |= dict.fromkeys(("category", "referent", "source", "reference", "pivot", "missing"), "")
    row |= {"direction": "it-fr", "output": "Il était élu et j'étais élu, Seule.", "correct": "seule", "wrong": "élu"}
    pd.DataFrame([row]).to_csv(folder / "examples.csv", index=False)
    (output,) = example_data(Results(folder))["outputs"]
    assert [piece for piece in output["pieces"] if piece[1]] == [["Seule", "correct"]] and output["outcome"] == "wrong"


def test_figures_are_drawn_at_their_printed_size_with_labelled_axes():
    with matplotlib.rc_context(STYLE):
        drawn = {plot.name: plot for plot in plots(Results(REFERENCE / "tatoeba"))}
        for name, caption, figure in drawn.values():
            assert figure.get_figwidth() * 72.27 <= latex.PAGE_WIDTH and figure.get_figheight() * 72.27 <= 550, name
            assert min(text.get_fontsize() for text in figure.findobj(Text)) >= 8, name
            assert not ("γ" in caption and "accuracy" in caption), name
        panel = drawn["learning_curves"].figure.axes[0]
        low, high = panel.get_ylim()
        assert sum(low <= tick <= high for tick in panel.get_yticks()) >= 3


def test_a_cut_grid_invents_no_cells_and_leaves_no_stale_table(published, tmp_path):
    folder = shutil.copytree(published / "thesis", tmp_path / HOSTILE)
    scores = read_csv(THESIS / "scores.csv").query("bridge == 'es' and model in ('B', 'R')")
    scores.replace("must-she", HOSTILE).to_csv(folder / "scores.csv", index=False)
    (folder / "tables" / "mine.txt").touch()
    assert cli("report", folder).exit_code == 0
    text = (folder / "tables" / "table_5_8.tex").read_text()
    assert "AVG" not in text and "(+" not in text and len(re.findall(r"& [BR] &", text)) == 2
    assert not (folder / "tables" / "table_5_13.tex").exists() and (folder / "tables" / "mine.txt").exists()
    assert_tables_fit(folder)


@pytest.mark.parametrize(
    ("term", "guided", "kind"),
    [
        ("élue élu", "Je suis élue et il est voisin.", "corrected"),
        ("élue élu", "La élue et il est voisin.", ""),
        ("voisin voisine", "La élue et il est voisin.", ""),
        ("voisin voisine", "Je suis élu et il est voisine.", "overcorrected"),
    ],
)
def test_a_fudge_example_is_labelled_only_where_guidance_did_good_or_harm_alone(term, guided, kind):
    item = Item("", "en-fr", "", "Je suis élue et il est voisin.", terms=(Term(*term.split()),))
    assert effect(item, "Je suis élu et il est voisin.", guided) == kind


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
