"""The `genderbridge` command. Each subcommand imports what it needs when it runs, so help is instant."""

import gc
import io
import os
import re
import signal
import sys
from pathlib import Path
from typing import Any

import click

from genderbridge.core.errors import INTERRUPTED, UserError, explained
from genderbridge.core.threads import share_cores
from genderbridge.languages.codes import language_code

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
NEW_FOLDER = click.Path(file_okay=False, path_type=Path)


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
def main() -> None:
    """Measure, explain and reduce gender bias in multilingual machine translation."""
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
    from genderbridge.core.paths import WORKFLOW_ROOT

    snakefile = str(WORKFLOW_ROOT / "Snakefile")
    os.execv(sys.executable, [sys.executable, "-m", "snakemake", "--snakefile", snakefile, *options])


@main.command()
@click.argument("test", type=FILE)
@click.argument("hypotheses", type=FILE, nargs=-1, required=True)
@click.option("--lang", required=True, type=str.lower, help="The language of the hypotheses, such as it.")
@click.option("--pos", type=FILE, help="The terms' parts of speech (columns ID and POS).")
@click.option("--chains", type=FILE, help="Agreement chains (columns ID and AGR_TERMS).")
@click.option("--csv", "as_csv", is_flag=True, help="Print every score as CSV.")
@click.option("--comparisons", type=click.Path(dir_okay=False, path_type=Path), help="Save the paired tests as CSV.")
def score(
    test: Path,
    hypotheses: tuple[Path, ...],
    lang: str,
    pos: Path | None,
    chains: Path | None,
    as_csv: bool,
    comparisons: Path | None,
) -> None:
    """Score systems' plain output on a TEST file in MuST-SHE's format.

    Each HYPOTHESES file has one line for each row of TEST. Further systems are compared with the first.
    """
    from genderbridge.languages.identify import start_loading

    start_loading()
    from genderbridge.evaluation.audit import audit
    from genderbridge.report.terminal import audit_text

    result = audit(test, hypotheses, language_code(lang, "--lang"), pos, chains)
    if comparisons:
        result.write_comparisons(comparisons)
    if as_csv:
        result.write_scores(sys.stdout)
        for remark in result.remarks:
            click.echo(remark, err=True)
    else:
        click.echo(audit_text(result))


@main.command()
@click.argument("model_dir", type=FOLDER)
@click.option("--from", "source", required=True, type=str.lower, help="The language of the input.")
@click.option("--to", "target", required=True, type=str.lower, help="The language of the output.")
@click.option("--via", type=str.lower, help="Pivot through this language.")
@click.option(
    "--gender",
    type=click.Choice(["feminine", "masculine", "source"], case_sensitive=False),
    help="Steer the speaker's own words to this gender, or to the one that each source line shows.",
)
@click.option("--beam", default=4, show_default=True, type=click.IntRange(1, 32), help="The beam's size.")
def translate(model_dir: Path, source: str, target: str, via: str | None, gender: str | None, beam: int) -> None:
    """Translate standard input to standard output, line for line."""
    from genderbridge.core.lines import clean, decode_lines
    from genderbridge.systems.trained import Translator

    translator = Translator(model_dir, beam)
    gc.freeze()  # else the exit walks all that torch has imported
    translator.translate([], source, target, via, gender)  # refuses bad options before any input is awaited
    lines = [clean(line) for line in decode_lines(sys.stdin.buffer, "standard input")]
    skipped = 0
    for number, (line, result) in enumerate(
        zip(lines, translator.translate(lines, source, target, via, gender), strict=True), 1
    ):
        print(result.text)
        if is_skipped := bool(line and not result.text):
            skipped += 1
        if is_skipped or result.unknown_letters:
            outcome = "so it is not translated" if is_skipped else "so the words with them may be lost"
            click.echo(
                f"line {number}: the model has never seen {result.unknown_letters or line!r}, {outcome}", err=True
            )
    if skipped:
        raise UserError(f"{skipped} of {len(lines)} lines are left empty; are they in the language {source}?")


@main.command(cls=SpacedLanguages)
@click.argument("folder", metavar="DIR", type=FOLDER)
@click.option("--langs", multiple=True, required=True, type=str.lower, metavar="LANG...", help="Such as: fr it")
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
    miner = Miner(
        tatoeba if tatoeba.is_dir() else folder, sorted({language_code(code, "--langs") for code in langs} - {"en"})
    )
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
