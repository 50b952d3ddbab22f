"""The `genderbridge` command. Each subcommand imports what it needs when it runs, so help is instant."""

import gc
import io
import logging
import signal
import sys
from typing import Any

import click

from genderbridge.cli import gender, scoring, studies, testsets, translating
from genderbridge.core.errors import INTERRUPTED, UserError, explained
from genderbridge.core.threads import share_cores

COMMANDS = [
    gender.mend,
    gender.read,
    scoring.audit,
    scoring.report,
    scoring.score,
    studies.prune,
    studies.run,
    studies.status,
    testsets.mine,
    testsets.sources,
    translating.translate,
]


class ToStandardError(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        click.echo(record.getMessage(), err=True)


class Commands(click.Group):
    """Shows a user's error as a message, without a traceback."""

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


@click.group(cls=Commands, commands=COMMANDS, context_settings={"help_option_names": ["-h", "--help"]})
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
