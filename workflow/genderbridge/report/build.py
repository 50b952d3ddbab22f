"""Writing a study's tables, figures and page from its CSV files."""

import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import matplotlib

from genderbridge.core.files import write_lines
from genderbridge.core.ownership import publishing
from genderbridge.core.paths import WORKFLOW_ROOT
from genderbridge.report import overview_tables, terminal
from genderbridge.report.answers import Answer, answers
from genderbridge.report.figures import STYLE, plots
from genderbridge.report.fudge_tables import fudge_tables, guidance_table
from genderbridge.report.latex import to_latex
from genderbridge.report.page import to_html
from genderbridge.report.results import SYNTHETIC_NOTE, Results
from genderbridge.report.score_tables import render
from genderbridge.report.systems import systems_plot, systems_table
from genderbridge.report.table import Table
from genderbridge.report.views import VIEWS

REFERENCE = WORKFLOW_ROOT / "results" / "reference"


def build_report(folder: Path, out: Path) -> str:
    """Returns a summary for the terminal."""
    results = Results(folder)
    answered = {test_set: answers(results, test_set) for test_set in results.gender_sets}
    tables = list(_tables(results, answered))
    with publishing(out, "report") as staged:
        _write_tables(results, tables, staged / "tables")
        pictures = _write_figures(results, staged / "figures")
        write_lines(staged / "report.html", [to_html(results, answered, tables, pictures)])
    for name in ("tables", "figures"):
        (out / name).mkdir(exist_ok=True)
    return _summary(results, tables, folder, out)


def _write_tables(results: Results, tables: Sequence[Table], folder: Path) -> None:
    for table in tables:
        name = f"table_{table.name.replace('.', '_')}" if "." in table.name else table.name
        name += f"_{table.test_set}" if table.test_set in results.gender_sets[1:] else ""
        noted = replace(table, caption=f"{table.caption} {SYNTHETIC_NOTE}") if results.is_synthetic else table
        write_lines(folder / f"{_file_name(name)}.tex", [to_latex(noted, name)])


def _write_figures(results: Results, folder: Path) -> dict[Path, str]:
    """Returns each PNG file with its caption."""
    pictures = {}
    folder.mkdir()
    with matplotlib.rc_context(STYLE):
        for plot in plots(results, systems_plot):
            path = folder / f"{_file_name(plot.name)}.png"
            plot.figure.savefig(path, dpi=170)
            plot.figure.set_layout_engine("none")  # the first drawing has placed everything
            plot.figure.savefig(path.with_suffix(".pdf"), dpi=170, metadata={"CreationDate": None})
            pictures[path] = plot.caption
    return pictures


def _tables(results: Results, answered: Mapping[str, Sequence[Answer]]) -> Iterator[Table]:
    sources = {"": results}
    if (published := results.facts.get("published")) in ("thesis", "fudge"):
        sources["published"] = Results(REFERENCE / published)
    grids = {origin: source for origin, source in sources.items() if source.bridges}
    yield from filter(None, [overview_tables.corpus_sizes(results)])
    for place, test_set in enumerate(results.gender_sets):
        # The probes and the published numbers go with the first test set alone.
        views = [view for view in VIEWS if results.bridges and (not place or "level" not in view.columns[0].labels)]
        yield from filter(
            None,
            [
                overview_tables.headline(results, test_set),
                systems_table(results, test_set),
                overview_tables.test_set_sizes(results, test_set),
                *(render(view, test_set, {"": results} if place else grids) for view in views),
                guidance_table(results, test_set),
                *(answer.table for answer in answered[test_set]),
            ],
        )
    yield from fudge_tables(sources)
    if len(results.fudge_comparisons):
        yield overview_tables.paired_tests(results.fudge_comparisons, "fudge_tests")


def _file_name(name: str) -> str:
    return re.sub(r"[^\w-]", "_", name)


def _summary(results: Results, tables: Sequence[Table], folder: Path, out: Path) -> str:
    parts = []
    first = {table.name: table for table in reversed(tables)}
    shown = [first[name] for name in ("headline", "systems", "tests_system", "tests_route") if name in first]
    for table in shown or filter(None, [first.get("fudge_3")]):
        rows = [[f"{cell.text} {cell.note}".strip() for cell in row] for block in table.blocks for row in block]
        headings = [
            *("\n" * (len(table.heading_rows()) - 1) + name for name in table.label_headings),
            *("\n".join(path) for path in table.headings),
        ]
        parts += [textwrap.fill(table.caption, 110), terminal.table(rows, headings)]
    parts += [SYNTHETIC_NOTE] * results.is_synthetic
    places = {
        "Report": out / "report.html",
        "Scores": folder / ("scores.csv" if results.gender_sets else "fudge.csv"),
        "Tables": out / "tables",
        "Figures": out / "figures",
    }
    return "\n\n".join([*parts, "\n".join(f"{name + ':':9}{path}" for name, path in places.items())])
