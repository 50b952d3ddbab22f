"""Translating standard input."""

import gc
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from genderbridge.cli.options import LANGUAGE, system_options, unbuffered_input
from genderbridge.core.errors import UserError

if TYPE_CHECKING:
    from genderbridge.systems.specs import Spec


@click.command()
@click.argument("system")
@click.option("--from", "source", required=True, type=LANGUAGE, help="The language of the input.")
@click.option("--to", "target", required=True, type=LANGUAGE, help="The language of the output.")
@system_options
def translate(system: str, source: str, target: str, via: str | None, gender: str | None, **options: Any) -> None:
    """Translate standard input to standard output, line for line, as the lines come.

    SYSTEM is a model folder, hf:NAME, chat:MODEL, cmd:COMMAND or py:FILE.py, or several around their pivots, as in
    'cmd:apertium fr-es >es> cmd:apertium spa-ita'.
    """
    from genderbridge.core.lines import clean, decode_lines
    from genderbridge.systems.specs import Loader, Spec
    from genderbridge.systems.streaming import as_they_come, translate_parts
    from genderbridge.systems.system import Options

    spec = Spec.parse(system)
    prepare_for([spec])
    translator = Loader(Options(**options)).load(spec).routed(via, gender)
    gc.freeze()  # else the exit walks all that torch has imported
    translator.translate_lines([], source, target)  # refuses bad options before any input is awaited
    lines = map(clean, decode_lines(unbuffered_input(), "standard input"))
    # A file's lines answer the whole input.
    parts = translate_parts(translator, [list(lines)] if spec.has("file") else as_they_come(lines), source, target)
    count, empty = 0, list[int]()
    for part, outputs in parts:
        sys.stdout.writelines(f"{line}\n" for line in outputs)
        sys.stdout.flush()
        for line, output in zip(part, outputs, strict=True):
            count += 1
            if line and not output:
                empty.append(count)
    if empty:
        raise UserError(f"{len(empty)} of {count} lines got no translation, from line {empty[0]} on")


def prepare_for(specs: Sequence["Spec"]) -> None:
    """Tunes this process for torch, if one of the systems runs a network."""
    if any(spec.has("trained", "hf") for spec in specs):
        from genderbridge.core.device import tune_process

        tune_process()
