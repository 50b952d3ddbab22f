"""For each line of its input, takes a training's next updates and prints their tokens. It runs on either commit."""

import json
import sys
from pathlib import Path

import numpy as np

import genderbridge

if Path(genderbridge.__file__).with_name("nmt").is_dir():
    from genderbridge.core.device import tune_process
    from genderbridge.core.settings import Architecture, Training
    from genderbridge.nmt.model.transformer import Transformer
    from genderbridge.nmt.text.dataset import Sentences
    from genderbridge.nmt.training.loop import Trainer
    from genderbridge.nmt.training.objectives import Translation
else:
    from genderbridge.model.device import pick_device as tune_process
    from genderbridge.model.transformer import Transformer
    from genderbridge.settings import Architecture, Training
    from genderbridge.text.dataset import Sentences
    from genderbridge.training.loop import Trainer
    from genderbridge.training.objectives import Translation

UPDATES = 60


def main(data: Path, shape: Architecture, settings: Training) -> None:
    tune_process()
    corpus, vocabulary = Sentences.load(data / "train"), json.loads((data / "counts.json").read_text())["vocabulary"]
    network = Transformer(shape, vocabulary, int(corpus.languages.max()) + 1, False)
    network.initialise()
    trainer = Trainer(Translation(network, corpus, corpus, settings), settings, data, "", 1)
    updates = trainer.objective.plan(np.random.default_rng(0))
    for _ in sys.stdin:
        before = trainer.progress.tokens
        for _ in range(UPDATES):
            trainer.step(updates[trainer.progress.step % len(updates)], 0)
        print(trainer.progress.tokens - before, flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Architecture.model_validate_json(sys.argv[2]), Training.model_validate_json(sys.argv[3]))
