"""Whether bf16 costs quality: the `tatoeba` study's B through English, trained and decoded in each precision."""

from collections.abc import Iterator
from itertools import product
from pathlib import Path

import click
import torch

import genderbridge as gb
from genderbridge.core.device import tune_process
from genderbridge.core.items import read_items
from genderbridge.core.tables import write_table
from genderbridge.nmt.model.folder import CARD, WEIGHTS
from genderbridge.nmt.text.dataset import Sentences
from genderbridge.nmt.training.objectives import Translation
from genderbridge.search.translator import Translator
from genderbridge.study.jobs import train as train_job
from genderbridge.study.resolve import load_study

STUDY = load_study({"study": "tatoeba"})
PRECISIONS = ("fp32", "bf16")
COLUMNS = ("trained_in", "seed", "decoded_in", "valid_loss", "bleu", "feminine_accuracy", "masculine_accuracy")
FOLDER = click.Path(file_okay=False, path_type=Path)


@click.command()
@click.option("--study", "results", default="results/tatoeba", type=FOLDER, help="Holds the text and the tests.")
@click.option("--seeds", default=3, type=click.IntRange(1))
@click.option("--out", default="results", type=FOLDER, help="Gets quality.csv, and keeps the models in quality/.")
def main(results: Path, seeds: int, out: Path) -> None:
    tune_process()
    rows = []
    for seed, precision in product(range(1, seeds + 1), PRECISIONS):
        folder = out / "quality" / f"{precision}-{seed}"
        if not (folder / CARD).exists():
            train(results, folder, precision, seed)
        rows += ({"trained_in": precision, "seed": seed} | row for row in measure(results, folder))
        write_table(out / "quality.csv", COLUMNS, rows)


def train(results: Path, folder: Path, precision: str, seed: int) -> None:
    settings = STUDY.training.model_copy(update={"precision": precision})
    files = {"weights": folder / WEIGHTS, "history": folder / "history.csv", "last": folder / "last.safetensors"}
    data = results / "work" / "encoded" / "en"
    train_job.run("en", "B", seed, STUDY.languages, STUDY.model, settings, None, {}, folder / "runs", data, **files)


def measure(results: Path, folder: Path) -> Iterator[dict[str, object]]:
    """The scores are means of fr-it and it-fr, through English. The loss is always worked out in fp32."""
    valid = Sentences.load(results / "work" / "encoded" / "en" / "valid")
    for precision in PRECISIONS:
        translator = Translator(folder, precision=precision)
        with torch.no_grad():
            exact = STUDY.training.model_copy(update={"precision": "fp32"})
            loss = Translation(translator.network, valid, valid, exact).validate()
        general, gender = (
            _scores(translator, results / "work/tests" / f"{name}.jsonl") for name in ("general", "tatoeba")
        )
        accuracies = {f"{own}_accuracy": gender["accuracy", own] for own in ("feminine", "masculine")}
        yield {"decoded_in": precision, "valid_loss": loss, "bleu": general["bleu", "all"]} | accuracies


def _scores(translator: Translator, path: Path) -> dict[tuple[str, str], float]:
    """By metric and referent."""
    means: dict[tuple[str, str], float] = {}
    for direction in STUDY.directions:
        test = gb.TestSet(path.stem, direction, read_items(path, [direction]), [])
        outputs = translator.translate(test.sources, *direction.split("-"), via="en")
        scores = gb.score(test, [output.text for output in outputs]).query("category == speaker == pos == 'all'")
        for row in scores.itertuples():
            key = row.metric, row.referent
            means[key] = means.get(key, 0) + row.value / len(STUDY.directions)
    return means


if __name__ == "__main__":
    main()
