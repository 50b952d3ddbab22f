"""Writing a results folder's tables, figures and page from its CSV files."""

import io
import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

from genderbridge.core.errors import UserError
from genderbridge.core.files import write_lines
from genderbridge.core.items import FRESH
from genderbridge.core.ownership import publishing
from genderbridge.core.paths import WORKFLOW_ROOT
from genderbridge.report import latex, overview_tables, terminal
from genderbridge.report.answers import AnsweredQuestion, answers
from genderbridge.report.drawing import NARROW, STYLE
from genderbridge.report.figures import plots
from genderbridge.report.findings import findings
from genderbridge.report.fudge_findings import fudge_findings
from genderbridge.report.fudge_tables import fudge_tables, guidance_table
from genderbridge.report.numbers import copy_numbers
from genderbridge.report.page import SavedFigure, SavedTable, to_html
from genderbridge.report.primary_tables import primary_tables
from genderbridge.report.probe_tables import probe_baselines_table
from genderbridge.report.results import Results, holds_results
from genderbridge.report.score_tables import render
from genderbridge.report.signed_tables import signed_gaps_table
from genderbridge.report.systems import systems_table
from genderbridge.report.table import Table
from genderbridge.report.views import VIEWS
from genderbridge.report.wording import FRESH_NOTE, SYNTHETIC_NOTE, listed, sentences

REFERENCE = WORKFLOW_ROOT / "results" / "reference"
DOCUMENT = "tables_and_figures.tex"

_DPI, _POINTS_PER_INCH, _TERMINAL_WIDTH = 200, 72.27, 110


def report_on(place: Path, out: Path | None, numbers_only: bool = False) -> str:
    """`place` is a results folder, or else the name of bundled results, whose report goes to `published/<name>`."""
    names = sorted(folder.name for folder in REFERENCE.iterdir() if holds_results(folder))
    if str(place) in names and not holds_results(place):
        place, out = REFERENCE / place, out or "published" / place
    if not place.is_dir():
        raise UserError(f"{place} is no folder, nor one of the bundled results: {listed(names, 'or')}")
    if numbers_only:
        copy_numbers(place, out or place)
    return build_report(out if numbers_only and out else place, out or place)


def build_report(folder: Path, out: Path) -> str:
    """Returns a summary for the terminal."""
    results = Results(folder)
    found = {test_set: findings(results, test_set) for test_set in results.gender_sets}
    fudge = fudge_findings(results) if results.sweep else None
    answered = {test_set: list(answers(results, test_set)) for test_set in results.gender_sets}
    tables = [_saved(results, table) for table in _tables(results, answered)]
    figures = list(_figures(results))
    headline = next((own.headline for own in (*found.values(), fudge) if own), "")
    title = f"Gender bias in translation: {results.name}"
    document = latex.document(title, headline, [own.name for own in tables], [own.latex for own in figures])
    with publishing(out, "report") as staged:
        for table in tables:
            write_lines(staged / "tables" / f"{table.name}.tex", [table.latex])
        (staged / "figures").mkdir()
        for figure in figures:
            (staged / "figures" / f"{figure.name}.png").write_bytes(figure.png)
            (staged / "figures" / f"{figure.name}.pdf").write_bytes(figure.pdf)
        write_lines(staged / DOCUMENT, [document])
        write_lines(staged / "report.html", [to_html(results, found, fudge, answered, tables, figures)])
    for name in ("tables", "figures"):
        (out / name).mkdir(exist_ok=True)
    return _summary(results, headline, [own.table for own in tables], out)


def _tables(results: Results, answered: Mapping[str, Sequence[AnsweredQuestion]]) -> Iterator[Table]:
    sources = {"": results}
    if (published := results.facts.get("published")) in ("thesis", "fudge"):
        sources["published"] = Results(REFERENCE / published)
    grids = {origin: source for origin, source in sources.items() if source.bridges}
    yield from filter(None, [overview_tables.corpus_sizes(results)])
    yield from primary_tables(results)
    for test_set in results.gender_sets:
        # The probes and the published numbers go with the first test set alone.
        is_first = test_set == results.gender_sets[0]
        views = [view for view in VIEWS if results.bridges and (is_first or not view.shows_probes)]
        if not results.has_speakers_apart(test_set):
            views = [view for view in views if not view.is_by_speaker]
        yield from filter(
            None,
            [
                overview_tables.headline(results, test_set),
                signed_gaps_table(results, test_set),
                systems_table(results, test_set),
                overview_tables.test_set_sizes(results, test_set),
                *(render(view, test_set, grids if is_first else {"": results}) for view in views),
                probe_baselines_table(results) if is_first else None,
                guidance_table(results, test_set),
                *(answer.table for answer in answered[test_set]),
            ],
        )
    yield from fudge_tables(sources)


def _saved(results: Results, table: Table) -> SavedTable:
    name = f"table_{table.name.replace('.', '_')}" if "." in table.name else table.name
    name += f"_{table.test_set}" if table.test_set in results.gender_sets[1:] else ""
    if results.parts.get(table.test_set) == FRESH:
        table.caption += f" {FRESH_NOTE}"
    noted = replace(table, caption=f"{table.caption} {SYNTHETIC_NOTE}") if results.is_synthetic else table
    return SavedTable(_file_name(name), table, latex.to_latex(noted, name))


def _figures(results: Results) -> Iterator[SavedFigure]:
    with matplotlib.rc_context(STYLE):
        stacked = plots(results, most_columns=1)  # drawn only as far as it is read
        for name, caption, figure in plots(results):
            width, png = figure.get_figwidth(), _rendered(figure, "png")
            figure.set_layout_engine("none")  # the first drawing has placed everything
            pdf, stacked_png = _rendered(figure, "pdf"), None
            if width > NARROW:
                stacked_png = _rendered(next(own.figure for own in stacked if own.name == name), "png")
            source = latex.figure_to_latex(_file_name(name), caption, width * _POINTS_PER_INCH)
            yield SavedFigure(_file_name(name), caption, width, png, stacked_png, pdf, source)


def _rendered(figure: Figure, kind: str) -> bytes:
    stream = io.BytesIO()
    figure.savefig(stream, format=kind, dpi=_DPI, metadata={"CreationDate": None} if kind == "pdf" else None)
    return stream.getvalue()


def _file_name(name: str) -> str:
    return re.sub(r"[^\w-]", "_", name)


def _summary(results: Results, headline: str, tables: Sequence[Table], out: Path) -> str:
    parts = []
    first = {table.name: table for table in reversed(tables)}
    shown = [first[name] for name in ("headline", "systems", "tests_system", "tests_route") if name in first]
    shown = shown or [first[name] for name in ["fudge_3"] if name in first]
    for table in filter(None, [*shown, first.get("primary")]):
        parts += [textwrap.fill(table.full_caption, _TERMINAL_WIDTH), _plain_text(table)]
    parts.append(textwrap.fill(headline, _TERMINAL_WIDTH))
    if results.is_synthetic:
        parts.append(SYNTHETIC_NOTE)
    places = {
        "Report": out / "report.html",
        "Scores": results.folder / ("scores.csv" if results.gender_sets else "fudge.csv"),
        "Tables": out / "tables",
        "Figures": out / "figures",
        "LaTeX": out / DOCUMENT,
    }
    return "\n\n".join([*parts, "\n".join(f"{name + ':':9}{path}" for name, path in places.items())])


def _plain_text(table: Table) -> str:
    rows = [
        [sentences(cell.text + cell.flag, cell.note) for cell in row]
        for block in table.blocks
        for row in table.without_repeats(block)
    ]
    above_labels = "\n" * (len(table.heading_rows()) - 1)
    return terminal.table(
        rows, [*(above_labels + name for name in table.label_headings), *map("\n".join, table.headings)]
    )
