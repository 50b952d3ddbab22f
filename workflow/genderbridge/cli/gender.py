"""Reading and mending gender in standard input."""

import gc
import json
import sys
from collections import deque
from collections.abc import Iterator
from pathlib import Path

import click

from genderbridge.cli.options import FILE, LANGUAGE, unbuffered_input

LANG = click.option("--lang", required=True, type=LANGUAGE, help="The language of the input.")
ADAPTER = click.option("--adapter", type=FILE, help="A reader of your own, from the `reader` study.")


@click.command()
@LANG
@ADAPTER
def read(lang: str, adapter: Path | None) -> None:
    """Find the words that show a person's gender. Each line of standard input gives a line of JSON.

    It reads de, en, es, fr, it, pt and ru.
    """
    from dataclasses import asdict

    from genderbridge.core.lines import decode_lines
    from genderbridge.gender.streams import read_parts
    from genderbridge.systems.streaming import as_they_come

    for reading in read_parts(as_they_come(decode_lines(unbuffered_input(), "standard input")), lang, adapter):
        click.echo(json.dumps(asdict(reading), ensure_ascii=False))
    gc.freeze()  # else the exit walks all that torch has imported


@click.command()
@LANG
@click.option(
    "--gender",
    required=True,
    type=click.Choice(["feminine", "masculine", "source"], case_sensitive=False),
    help="`source` gives each person the gender that the source line shows.",
)
@click.option(
    "--who",
    type=click.Choice(["speaker", "anyone"], case_sensitive=False),
    help="`anyone` is whoever's gender is only a matter of agreement.  [default: speaker]",
)
@click.option("--source", "sources", type=FILE, help="What was translated, line for line.")
@click.option("--from", "source_language", type=LANGUAGE, help="The language of --source.")
@click.option("--show-changes", is_flag=True, help="List each line's changed words on standard error.")
@ADAPTER
def mend(
    lang: str,
    gender: str,
    who: str | None,
    sources: Path | None,
    source_language: str | None,
    show_changes: bool,
    adapter: Path | None,
) -> None:
    """Give people a gender in standard input, changing only the words that must agree.

    It mends de, es, fr, it, pt and ru. A line that is in doubt stays as it is.
    """
    from genderbridge.core.lines import Verbatim, raw_lines
    from genderbridge.gender.streams import mend_parts
    from genderbridge.systems.streaming import as_they_come

    if gender == "source" and not (sources and source_language and not who):
        raise click.UsageError("--gender source needs --source and --from, and is about everyone, so it takes no --who")
    if gender != "source" and (sources or source_language):
        raise click.UsageError("--source and --from go with --gender source")
    given, endings = Verbatim(unbuffered_input(), "standard input"), deque[str]()

    def lines() -> Iterator[str]:
        for line, ending in given:
            endings.append(ending)
            yield line

    stream = mend_parts(
        as_they_come(lines()), lang, gender, who, raw_lines(sources) if sources else None, source_language, adapter
    )
    for number, mended in enumerate(stream, 1):
        sys.stdout.buffer.write(given.encoded(mended.text + endings.popleft()))
        sys.stdout.buffer.flush()
        if show_changes and mended.changes:
            click.echo(f"line {number}: " + ", ".join(f"{c.old} → {c.new}" for c in mended.changes), err=True)
    gc.freeze()
