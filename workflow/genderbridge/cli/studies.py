"""Running a study, and looking after its folder."""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path

import click

from genderbridge.cli.options import FOLDER
from genderbridge.core.errors import UserError


@click.command(context_settings={"ignore_unknown_options": True})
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


@click.command()
@click.argument("folder", metavar="[DIR]", type=FOLDER, default=".")
def status(folder: Path) -> None:
    """Show how far each training of a study is, and how long is left.

    DIR is a study's folder, such as results/demo. By default, each study under results/ is shown.
    """
    from genderbridge.study.status import is_study, status_text

    places = [folder] if is_study(folder) else sorted([*folder.glob("results/*"), *folder.glob("*")])
    if not (studies := list(filter(is_study, places))):
        raise UserError(f"no study has been started in {folder.resolve()}; give a study's folder, such as results/demo")
    click.echo("\n\n".join(map(status_text, studies)))


@click.command()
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
