"""The `genderbridge` command. Each subcommand imports what it needs when it runs, so help is instant."""

import gc
import io
import os
import sys
from pathlib import Path
from typing import Any

import click

from genderbridge.core.errors import UserError

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
NEW_FOLDER = click.Path(file_okay=False, path_type=Path)


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly when a reader such as `head` has had enough
        except (UserError, OSError) as error:
            raise click.ClickException(str(error)) from None


class SpacedLanguages(click.Command):
    """Reads `--langs fr it` as `--langs fr --langs it`: click has no option of open length."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        spread: list[str] = []
        for word in args:
            goes_on = spread[-2:-1] == ["--langs"] and word.isalpha() and len(word) <= 3
            spread += ["--langs", word] if goes_on else [word]
        return super().parse_args(ctx, spread)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="genderbridge")
def main() -> None:
    """Measure, explain and reduce gender bias in multilingual machine translation."""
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

    result = audit(test, hypotheses, lang, pos, chains)
    if comparisons:
        result.write_comparisons(comparisons)
    if as_csv:
        result.write_scores(sys.stdout)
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
    from genderbridge.core.files import clean, decode_lines
    from genderbridge.systems.trained import Translator

    translator = Translator(model_dir, beam)
    gc.freeze()  # else the exit walks all that torch has imported
    translator.translate([], source, target, via, gender)  # refuses bad options before any input is awaited
    lines = [clean(line) for line in decode_lines(sys.stdin.buffer, "standard input")]
    for translation in translator.translate(lines, source, target, via, gender):
        print(translation.text)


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
    miner = Miner(tatoeba if tatoeba.is_dir() else folder, sorted(set(langs) - {"en"}))
    click.echo(mining_text(*miner.write(out, items)))


@main.command()
@click.argument("folder", metavar="DIR", type=FOLDER)
@click.option("--out", type=NEW_FOLDER, help="Where to write.  [default: DIR]")
def report(folder: Path, out: Path | None) -> None:
    """Make the tables, the figures and the page from the CSV files in DIR."""
    from genderbridge.report.build import build_report

    click.echo(build_report(folder, out or folder))
