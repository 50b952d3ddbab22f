"""The `genderbridge` command. Each subcommand imports what it needs when it runs, so help is instant."""

import argparse
import gc
import io
import logging
import os
import re
import signal
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from genderbridge.core.errors import INTERRUPTED, UserError, explained
from genderbridge.core.threads import share_cores
from genderbridge.languages.codes import language_code

if TYPE_CHECKING:
    from genderbridge.auditing import Scored
    from genderbridge.systems.specs import Spec

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
NEW_FOLDER = click.Path(file_okay=False, path_type=Path)
NEW_FILE = click.Path(dir_okay=False, path_type=Path)


class Language(click.ParamType[str]):
    name = "language"

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> str:
        return language_code(value, param.opts[0] if param else "it")


LANGUAGE = Language()
LANG = click.option("--lang", required=True, type=LANGUAGE, help="The language of the translations, such as it.")
FROM = click.option(
    "--from", "source", default="en", show_default=True, type=LANGUAGE, help="The language of the sources."
)
DATA = click.option(
    "--data",
    default="data",
    show_default=True,
    type=NEW_FOLDER,
    help="Where named test sets lie, or are downloaded to.",
)


def system_options(command: Callable[..., None]) -> Callable[..., None]:
    options = [
        click.option("--via", type=LANGUAGE, help="Pivot through this language."),
        click.option(
            "--gender",
            type=click.Choice(["feminine", "masculine", "source"], case_sensitive=False),
            help="Steer the speaker's own words to this gender, or to the one that each source line shows.",
        ),
        click.option("--beam", type=click.IntRange(1, 32), help="A model's beam.  [default: 4; 1 for a chat model]"),
        click.option("--prompt", help="For a chat model or T5: text with {sentence}, {source} and {target}."),
        click.option(
            "--timeout",
            type=click.FloatRange(0, min_open=True),
            help="Seconds of silence after which a command or server has failed.  [default: 300 and 120]",
        ),
    ]
    for option in reversed(options):
        command = option(command)
    return command


class ToStandardError(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        click.echo(record.getMessage(), err=True)


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            result = super().invoke(ctx)
            sys.stdout.flush()  # so that a full disk shows here, and not as Python exits
            return result
        except BrokenPipeError:
            raise  # click ends quietly when a reader such as `head` has had enough
        except (UserError, OSError) as error:
            raise click.ClickException(explained(error)) from None
        except KeyboardInterrupt:
            click.echo(f"Error: {INTERRUPTED}", err=True)
            raise click.exceptions.Exit(128 + signal.SIGINT) from None


class SpacedLanguages(click.Command):
    """Reads `--langs fr it` as `--langs fr --langs it`: click has no option of open length."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        spread: list[str] = []
        for word in args:
            goes_on = spread[-2:-1] == ["--langs"] and re.fullmatch("[A-Za-z]{2,3}([-_][A-Za-z]{2,4})?", word)
            spread += ["--langs", word] if goes_on else [word]
        return super().parse_args(ctx, spread)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="genderbridge")
@click.pass_context
def main(context: click.Context) -> None:
    """Measure, explain and reduce gender bias in multilingual machine translation."""
    log, handler = logging.getLogger("genderbridge"), ToStandardError()
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    context.call_on_close(lambda: log.removeHandler(handler))
    share_cores()
    gc.set_threshold(200_000)  # by default, the collector walks the large libraries many times as they load
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")


@main.command(context_settings={"ignore_unknown_options": True})
@click.argument("options", nargs=-1, type=click.UNPROCESSED)
def run(options: tuple[str, ...]) -> None:
    """Run a study in the current folder. OPTIONS go to Snakemake.

    \b
    genderbridge run --cores all
    genderbridge run --cores all --config study=tatoeba
    """
    from genderbridge.core.documents import read_mapping
    from genderbridge.core.paths import WORKFLOW_ROOT

    # Snakemake meets these before the workflow does, and names no cause.
    Path(".snakemake").mkdir(exist_ok=True)
    for path in _config_files(options):
        read_mapping(path)
    snakefile = str(WORKFLOW_ROOT / "Snakefile")
    os.execv(sys.executable, [sys.executable, "-m", "snakemake", "--snakefile", snakefile, *options])


def _config_files(options: Sequence[str]) -> list[Path]:
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--configfile", "--configfiles", nargs="*", type=Path, default=[])
    return list(parser.parse_known_args(options)[0].configfile)


@main.command()
@click.argument("test")
@LANG
@FROM
@DATA
def sources(test: str, lang: str, source: str, data: Path) -> None:
    """Print the lines of TEST to translate.

    TEST is mt-geneval, mt-geneval-context, gate, tatoeba, a file in MuST-SHE's format, or a folder of such files.
    """
    from genderbridge.testsets.catalogue import load_test_set

    click.echo("\n".join(load_test_set(test, f"{source}-{lang}", data).sources))


@main.command()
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


@main.command()
@click.argument("system")
@click.option("--from", "source", required=True, type=LANGUAGE, help="The language of the input.")
@click.option("--to", "target", required=True, type=LANGUAGE, help="The language of the output.")
@system_options
def translate(system: str, source: str, target: str, via: str | None, gender: str | None, **options: Any) -> None:
    """Translate standard input to standard output, line for line.

    SYSTEM is a model folder, hf:NAME, chat:MODEL, cmd:COMMAND or py:FILE.py, or several around their pivots, as in
    'cmd:apertium fr-es >es> cmd:apertium spa-ita'.
    """
    from genderbridge.core.lines import clean, decode_lines
    from genderbridge.systems.specs import Loader, Spec
    from genderbridge.systems.system import Options, Unfinished

    spec = Spec.parse(system)
    _prepare_for([spec])
    translator = Loader(Options(**options)).load(spec).routed(via, gender)
    gc.freeze()  # else the exit walks all that torch has imported
    translator.translate_lines([], source, target)  # refuses bad options before any input is awaited
    lines = [clean(line) for line in decode_lines(sys.stdin.buffer, "standard input")]
    try:
        outputs = translator.translate_lines(lines, source, target)
    except Unfinished as error:
        sys.stdout.writelines(f"{line}\n" for line in error.finished)
        raise
    sys.stdout.writelines(f"{line}\n" for line in outputs)
    if empty := [n for n, (line, output) in enumerate(zip(lines, outputs, strict=True), 1) if line and not output]:
        raise UserError(f"{len(empty)} of {len(lines)} lines got no translation, from line {empty[0]} on")


@main.command()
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
    _prepare_for(specs)
    outputs = translate_all(specs, loaded, Options(**options, answers=out / "answers"), via, gender)
    write_results(results := list(map(Scored, outputs)), out)
    _show(results, out)


def _prepare_for(specs: Sequence["Spec"]) -> None:
    if any(spec.has("trained", "hf") for spec in specs):
        from genderbridge.nmt.model.device import tune_process

        tune_process()


def _show(results: Sequence["Scored"], out: Path | None) -> None:
    from genderbridge.report.terminal import scores_text
    from genderbridge.testsets.checks import remarks

    for result in results:
        title = f"{result.test.name}, into {result.test.direction.split('-')[1]}"
        notes = [*remarks(result.test.items), *(f"{name}: {text}" for name, text in result.signatures.items())]
        click.echo(scores_text(title, result.pooled_scores, result.comparisons, notes) + "\n")
    if out:
        click.echo(f"Report: {out / 'report.html'}")


@main.command(cls=SpacedLanguages)
@click.argument("folder", metavar="DIR", type=FOLDER)
@click.option("--langs", multiple=True, required=True, type=LANGUAGE, metavar="LANG...", help="Such as: fr it")
@click.option("--out", required=True, type=NEW_FOLDER, help="The folder for <source>-<target>.tsv.")
@click.option("--items", default=110, show_default=True, type=click.IntRange(1), help="Per category and gender.")
def mine(folder: Path, langs: tuple[str, ...], out: Path, items: int) -> None:
    """Build a gender test set from the OPUS zips in DIR.

    It reads the languages' pairs with each other and with English. DIR may also be a data folder that
    holds opus/Tatoeba.
    """
    from genderbridge.report.terminal import mining_text
    from genderbridge.testsets.miner import Miner

    tatoeba = folder / "opus" / "Tatoeba"
    miner = Miner(tatoeba if tatoeba.is_dir() else folder, sorted(set(langs) - {"en"}))
    click.echo(mining_text(*miner.write(out, items)))


@main.command()
@click.argument("folder", metavar="DIR", type=FOLDER)
@click.option("--out", type=NEW_FOLDER, help="Where to write.  [default: DIR]")
def report(folder: Path, out: Path | None) -> None:
    """Make the tables, the figures and the page from the CSV files in DIR."""
    from genderbridge.report.build import build_report

    click.echo(build_report(folder, out or folder))


@main.command()
@click.argument("folder", metavar="DIR", type=FOLDER)
@click.option("--yes", is_flag=True, help="Delete without asking.")
def prune(folder: Path, yes: bool) -> None:
    """Delete the trainings of the study in DIR that others have displaced.

    A training with other settings, data or code keeps the one before it, so that undoing the change costs nothing.
    """
    from genderbridge.core.locks import hold_study
    from genderbridge.study.trainings import STORE, displaced_runs, remove_run

    if not (folder / STORE).is_dir():
        raise UserError(f"{folder} has no {STORE}/; give a study's folder, such as results/demo")
    hold_study(folder)
    if not (runs := list(displaced_runs(folder))):
        click.echo("No training has been displaced.")
        return
    for run in runs:
        click.echo(f"{sum(file.stat().st_size for file in run.iterdir()) / 1e6:10,.1f} MB  {run}")
    if yes or click.confirm("Delete them?", abort=True):
        for run in runs:
            remove_run(run)
