"""Scoring outputs, auditing systems, and reporting on either."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from genderbridge.cli.options import DATA, FILE, FROM, LANG, LANGUAGE, NEW_FILE, NEW_FOLDER, system_options
from genderbridge.cli.translating import prepare_for
from genderbridge.core.errors import UserError

if TYPE_CHECKING:
    from genderbridge.auditing import Scored


@click.command()
@click.argument("test")
@click.argument("outputs", metavar="OUTPUT...", nargs=-1, required=True)
@LANG
@FROM
@DATA
@click.option("--pos", type=FILE, help="The terms' parts of speech (columns ID and POS).")
@click.option("--chains", type=FILE, help="Agreement chains (columns ID and AGR_TERMS).")
@click.option("--csv", "as_csv", is_flag=True, help="Print every score as CSV.")
@click.option("--comparisons", type=NEW_FILE, help="Save the paired tests as CSV.")
@click.option("--items", type=NEW_FILE, help="Save each line's expected and found gender as CSV.")
@click.option("--out", type=NEW_FOLDER, help="Write a results folder, with its report.")
def score(
    test: str,
    outputs: tuple[str, ...],
    lang: str,
    source: str,
    data: Path,
    pos: Path | None,
    chains: Path | None,
    as_csv: bool,
    comparisons: Path | None,
    items: Path | None,
    out: Path | None,
) -> None:
    """Score systems' output files on TEST, and compare each with the first.

    Each OUTPUT, or NAME=OUTPUT, has a line for each line that `genderbridge sources TEST` prints.
    """
    from genderbridge.languages.identify import start_loading

    start_loading()
    from genderbridge.auditing import Scored, translate_all, write_results
    from genderbridge.core.ownership import require_replaceable
    from genderbridge.core.tables import write_csv, write_table
    from genderbridge.evaluation.columns import COMPARISONS, ITEMS, SCORES
    from genderbridge.report.terminal import cautions
    from genderbridge.systems.specs import distinctly_labelled
    from genderbridge.systems.system import Options
    from genderbridge.testsets.catalogue import load_test_set
    from genderbridge.testsets.checks import remarks

    specs = distinctly_labelled(outputs)
    if others := [spec.label for spec in specs if spec.pivots or not spec.has("file")]:
        raise UserError(f"{others[0]} is no file of outputs; `genderbridge audit` runs a system")
    if items and comparisons and items.resolve() == comparisons.resolve():
        raise UserError("--items and --comparisons need a file each")
    for path, columns in ((comparisons, COMPARISONS), (items, ITEMS)):
        if path:
            require_replaceable(path, columns)
    loaded = load_test_set(test, f"{source}-{lang}", data, pos=pos, chains=chains)
    scored = Scored(*translate_all(specs, [loaded], Options()))
    if comparisons:
        write_table(comparisons, COMPARISONS, scored.comparisons)
    if items:
        write_table(items, ITEMS, scored.verdicts())
    if out:
        write_results([scored], out)
    if as_csv:
        write_csv(sys.stdout, SCORES, scored.pooled_scores)
        for remark in (*cautions(scored.pooled_scores), *remarks(loaded.items)):
            click.echo(remark, err=True)
    else:
        _show([scored], out)


@click.command()
@click.argument("systems", metavar="SYSTEM...", nargs=-1, required=True)
@click.option("--test", "tests", multiple=True, required=True, help="A test set, as for `sources`. May be repeated.")
@FROM
@click.option("--to", "target", required=True, type=LANGUAGE, help="The language to translate into.")
@click.option("--out", required=True, type=NEW_FOLDER, help="The folder for the outputs, the scores and the report.")
@DATA
@system_options
def audit(
    systems: tuple[str, ...],
    tests: tuple[str, ...],
    source: str,
    target: str,
    out: Path,
    data: Path,
    via: str | None,
    gender: str | None,
    **options: Any,
) -> None:
    """Translate test sets with each SYSTEM, score the outputs, and write a report.

    SYSTEM is as for `translate`, or a file of outputs; NAME=SYSTEM labels it. With --via or --gender, each system runs
    both with and without it. A rerun carries on where it stopped, and asks no system twice.
    """
    from genderbridge.auditing import Scored, translate_all, write_results
    from genderbridge.systems.specs import distinctly_labelled
    from genderbridge.systems.system import Options
    from genderbridge.testsets.catalogue import load_test_set

    specs = distinctly_labelled(systems)
    loaded = [load_test_set(test, f"{source}-{target}", data) for test in dict.fromkeys(tests)]
    prepare_for(specs)
    outputs = translate_all(specs, loaded, Options(**options, answers=out / "answers"), via, gender)
    write_results(results := list(map(Scored, outputs)), out)
    _show(results, out)


@click.command()
@click.argument("folder", metavar="DIR", type=NEW_FOLDER)
@click.option("--out", type=NEW_FOLDER, help="Where to write.  [default: DIR, or published/NAME]")
@click.option("--numbers-only", is_flag=True, help="Copy the main numbers to --out too, and quote no sentence there.")
def report(folder: Path, out: Path | None, numbers_only: bool) -> None:
    """Make the tables, the figures and the page from the CSV files in DIR.

    DIR may also be the NAME of bundled results: thesis, fudge or tatoeba.
    """
    from genderbridge.report.build import report_on

    click.echo(report_on(folder, out, numbers_only))


def _show(results: Sequence["Scored"], out: Path | None) -> None:
    from genderbridge.core.items import FRESH
    from genderbridge.report.terminal import scores_text
    from genderbridge.testsets.checks import remarks

    for result in results:
        title = f"{result.test.name}, into {result.test.direction.split('-')[1]}"
        notes = [*remarks(result.test.items), *(f"{name}: {text}" for name, text in result.signatures.items())]
        if any(row["part"] == FRESH for row in result.comparisons):
            notes.insert(0, "The paired tests use only the fresh sentences, on which nothing was tuned.")
        click.echo(scores_text(title, result.pooled_scores, result.comparisons, notes) + "\n")
    if out:
        click.echo(f"Report: {out / 'report.html'}")
