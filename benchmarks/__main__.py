import csv
import os
import tempfile
from collections.abc import Iterable
from pathlib import Path

import click
import torch

from benchmarks import decoding, training
from benchmarks.workload import PAPER, SMALL, Workload
from genderbridge.core.tables import write_table

COLUMNS = ("case", "ours", "peer", "peer_name", "unit", "ratio")
CPU_CASES = ("train_small", "train_paper", "train_tatoeba", "decode_small", "decode_paper", "translate_hf")
CPU_CASES += ("prepare", "fudge")
GPU_CASES = ("train_gpu", "decode_gpu")
FOLDER = click.Path(file_okay=False, path_type=Path)


@click.command()
@click.argument("cases", nargs=-1, type=click.Choice((*CPU_CASES, *GPU_CASES, "convergence")))
@click.option("--data", default="data", type=FOLDER, help="Holds mt-geneval and opus/Tatoeba.")
@click.option("--study", default="results/tatoeba", type=FOLDER, help="For `fudge` and `train_tatoeba`.")
@click.option("--rounds", default=3, type=click.IntRange(1))
@click.option("--out", default="results", type=FOLDER)
def main(cases: tuple[str, ...], data: Path, study: Path, rounds: int, out: Path) -> None:
    """Run CASES, or every timed CPU case. In benchmarks.csv, the rows of other cases stay."""
    cases = cases or CPU_CASES
    if set(cases).isdisjoint(GPU_CASES):
        os.environ["CUDA_VISIBLE_DEVICES"] = ""
    elif not (set(cases) <= set(GPU_CASES) and torch.cuda.is_available()):
        raise click.UsageError("the GPU cases need a GPU, and a run without the CPU cases")
    for case in cases:
        click.echo(case, err=True)
        with tempfile.TemporaryDirectory() as scratch:
            if case == "convergence":
                from benchmarks import convergence

                rows = convergence.compare(Workload.of(SMALL, data, Path(scratch), "cpu"), rounds)
                write_table(out / "convergence.csv", convergence.COLUMNS, rows)
            else:
                _record(out / "benchmarks.csv", _measure(case, data, study, Path(scratch), rounds))


def _measure(case: str, data: Path, study: Path, scratch: Path, rounds: int) -> Iterable[dict[str, object]]:
    if case == "fudge":
        from benchmarks import fudge

        return fudge.compare(study, scratch, rounds)
    if case == "train_tatoeba":
        from benchmarks import release

        return release.compare(study, scratch, rounds)
    if case == "translate_hf":
        from benchmarks import huggingface

        return huggingface.compare(data, scratch, rounds)
    if case == "prepare":
        from benchmarks import prepare

        return prepare.compare(data, scratch, rounds)
    task, size = case.split("_")
    work = Workload.of(SMALL if size == "small" else PAPER, data, scratch, "cuda" if size == "gpu" else "cpu")
    if task == "train":
        tokens, updates = {"small": (2048, 8), "paper": (2048, 2), "gpu": (24_568, 20)}[size]
        return training.compare(case, work, tokens, updates, rounds)
    return decoding.compare(case, work, {"small": 512, "paper": 128, "gpu": 2048}[size], rounds)


def _record(path: Path, rows: Iterable[dict[str, object]]) -> None:
    table = {row["case"]: row for row in csv.DictReader(path.read_text().splitlines())} if path.exists() else {}
    for row in rows:
        click.echo("{case}: {ours:,} {unit}, {ratio} times {peer_name}'s {peer:,}".format_map(row))
        table[row["case"]] = row
    write_table(path, COLUMNS, table.values())


if __name__ == "__main__":
    main()
