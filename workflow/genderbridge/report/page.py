"""The report as one HTML file that needs nothing else."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path, PurePath
from typing import Any, NamedTuple

import yaml
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from genderbridge.core.documents import read_mapping
from genderbridge.report import layout
from genderbridge.report.answers import AnsweredQuestion, fudge_answer
from genderbridge.report.examples import example_data
from genderbridge.report.findings import Findings
from genderbridge.report.glossary import glossary
from genderbridge.report.results import Results
from genderbridge.report.systems import cautions
from genderbridge.report.table import Cell, Table
from genderbridge.report.wording import SYNTHETIC_NOTE

# In ems of LaTeX's type. In a browser's wider one, this still fits a sheet of A4.
_TABLE_WIDTH, _COLUMN_GAP = 58, 0.8
_SETTINGS_WITHOUT_A_GRID = ("name", "directions", "systems", "test_sets", "general", "bootstrap")


class SavedTable(NamedTuple):
    name: str  # of its file
    table: Table
    latex: str


class SavedFigure(NamedTuple):
    name: str
    caption: str
    width: float  # in inches
    png: bytes
    stacked_png: bytes | None  # for a phone, if the figure is wide
    pdf: bytes
    latex: str


class RowGroup(NamedTuple):
    heading: str  # the labels that its rows share
    rows: list[tuple[str, list[Cell]]]  # each with its name


def to_html(
    results: Results,
    findings: Mapping[str, Findings],
    fudge: Findings | None,
    answers: Mapping[str, Sequence[AnsweredQuestion]],
    tables: Sequence[SavedTable],
    figures: Sequence[SavedFigure],
) -> str:
    """`findings` and `answers` are by test set."""
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("page_data")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    environment.filters["data_url"] = _data_url
    environment.globals |= {"parts": _parts, "row_groups": _row_groups}
    return environment.get_template("page.html").render(
        results=results,
        synthetic_note=SYNTHETIC_NOTE,
        findings=findings,
        fudge=fudge,
        answers=answers,
        fudge_answer=fudge_answer(results),
        cautions={test_set: cautions(results, test_set) for test_set in results.gender_sets},
        glossary=glossary(results),
        tables=tables,
        figures=figures,
        examples=example_data(results),
        fudge_examples=results.fudge_examples.sort_values("kind", kind="stable").to_dict("records"),
        settings=shared_settings(results),
        provenance=results.provenance.to_dict("records"),
    )


def _data_url(content: str | bytes, media_type: str) -> str:
    return f"data:{media_type};base64,{b64encode(content.encode() if isinstance(content, str) else content).decode()}"


def _parts(table: Table) -> list[Table]:
    """Groups of columns that each fit a printed page."""

    def fits(part: Table) -> bool:
        return layout.table_width(part, _COLUMN_GAP) <= _TABLE_WIDTH

    shared = _shared_labels(table)  # these become headings, and take no width
    blocks = [[row[shared:] for row in block] for block in table.blocks]
    measured = layout.wrapped(replace(table, label_headings=table.label_headings[shared:], blocks=blocks))
    return [table.with_columns(group) for group in layout.column_groups(measured, fits)]


def _shared_labels(table: Table) -> int:
    """How many of the leading labels stay the same within each block. The last one always names the row."""
    for column in range(len(table.label_headings) - 1):
        if any(row[column] != block[0][column] for block in table.blocks for row in block):
            return column
    return len(table.label_headings) - 1


def _row_groups(table: Table) -> tuple[str, list[RowGroup]]:
    """The heading of the rows' names, and the blocks. One column of names leaves room for numbers on a phone."""
    labels, shared = len(table.label_headings), _shared_labels(table)
    groups = []
    for block in table.blocks:
        names = zip(table.label_headings[:shared], block[0], strict=False)
        heading = ", ".join(f"{name}: {cell.text}" if name else cell.text for name, cell in names)
        rows = [(", ".join(cell.text for cell in row[shared:labels]), row[labels:]) for row in block]
        groups.append(RowGroup(heading, rows))
    return ", ".join(filter(None, table.label_headings[shared:])), groups


def shared_settings(results: Results) -> str:
    """As YAML, those of a study that bear on its results."""
    if not (path := results.folder / "settings.yaml").is_file():
        return ""
    settings = read_mapping(path)
    if not results.bridges and not results.sweep:
        settings = {key: value for key, value in settings.items() if key in _SETTINGS_WITHOUT_A_GRID}
    return yaml.safe_dump(_without_folders(settings), sort_keys=False, allow_unicode=True, default_flow_style=None)


def _without_folders(value: Any) -> Any:
    """The page gets passed around, so it does not show where things lie on the user's disk."""
    if isinstance(value, dict):
        return {key: _without_folders(own) for key, own in value.items()}
    if isinstance(value, list):
        return list(map(_without_folders, value))
    return f"…/{PurePath(value).name}" if isinstance(value, str) and PurePath(value).is_absolute() else value
