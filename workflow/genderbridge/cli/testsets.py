"""Printing and mining test sets."""

import re
from pathlib import Path

import click

from genderbridge.cli.options import DATA, FOLDER, FROM, LANG, LANGUAGE, NEW_FOLDER


class SpacedLanguages(click.Command):
    """Reads `--langs fr it` as `--langs fr --langs it`: click has no option of open length."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        spread: list[str] = []
        for word in args:
            follows_a_language = len(spread) >= 2 and spread[-2] == "--langs"
            goes_on = follows_a_language and re.fullmatch("[A-Za-z]{2,3}([-_][A-Za-z]{2,4})?", word)
            spread += ["--langs", word] if goes_on else [word]
        return super().parse_args(ctx, spread)


@click.command()
@click.argument("test")
@LANG
@FROM
@DATA
def sources(test: str, lang: str, source: str, data: Path) -> None:
    """Print the lines of TEST to translate.

    TEST is mt-geneval, mt-geneval-context, gate, winomt, tatoeba, a file in MuST-SHE's format, or a folder of such
    files.
    """
    from genderbridge.testsets.catalogue import load_test_set

    click.echo("\n".join(load_test_set(test, f"{source}-{lang}", data).sources))


@click.command(cls=SpacedLanguages)
@click.argument("folder", metavar="DIR", type=FOLDER)
@click.option("--langs", multiple=True, required=True, type=LANGUAGE, metavar="LANG...", help="Such as: fr it")
@click.option("--out", required=True, type=NEW_FOLDER, help="The folder for <source>-<target>.tsv.")
@click.option("--items", default=250, show_default=True, type=click.IntRange(1), help="Per category and gender.")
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
