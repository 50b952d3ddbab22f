"""The arguments and options that several commands take."""

import sys
from collections.abc import Callable
from pathlib import Path

import click

from genderbridge.languages.codes import language_code

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
NEW_FOLDER = click.Path(file_okay=False, path_type=Path)
NEW_FILE = click.Path(dir_okay=False, path_type=Path)


class LanguageCode(click.ParamType[str]):
    name = "language"

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> str:
        return language_code(value, param.opts[0] if param else "it")


LANGUAGE = LanguageCode()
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
    """Adds the options that say how a system is run."""
    options = [
        click.option("--via", type=LANGUAGE, help="Pivot through this language."),
        click.option(
            "--gender",
            type=click.Choice(["feminine", "masculine", "source"], case_sensitive=False),
            help="Give the speaker this gender, or each person the one that the source line shows.",
        ),
        click.option("--beam", type=click.IntRange(1, 32), help="A model's beam.  [default: 4; 1 for a chat model]"),
        click.option(
            "--precision",
            type=click.Choice(["auto", "fp32", "bf16"]),
            default="auto",
            help="A model folder's. By default, bf16 if the model is wide and the device has it.",
        ),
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


def unbuffered_input() -> object:
    """Else reading would wait for a full buffer."""
    return getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)
