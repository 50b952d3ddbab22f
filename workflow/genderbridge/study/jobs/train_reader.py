from pathlib import Path

import torch

from genderbridge.core.code import code_fingerprint
from genderbridge.core.device import pick_device
from genderbridge.core.files import checksum, fingerprint
from genderbridge.core.settings import ReaderTraining
from genderbridge.gender.inputs import SubwordTokeniser
from genderbridge.gender.network import AdapterCard, Network, encoder_folder
from genderbridge.reader_training.files import LICENCE, needed_files
from genderbridge.reader_training.lessons import Syllabus
from genderbridge.reader_training.loop import Epochs, train
from genderbridge.reader_training.spelling import pairs_in
from genderbridge.reader_training.splits import learnt_and_scored


def run(reader_training: ReaderTraining, data: str, seed: int, states: Path, adapter: Path) -> None:
    recipe = reader_training
    passages, _ = learnt_and_scored(Path(data).expanduser(), recipe.scored_on)
    torch.manual_seed(seed)
    card = AdapterCard(recipe.encoder, recipe.layers, recipe.rank, pairs_in(passages), LICENCE)
    network = Network(card, recipe.dropout).to(pick_device())
    epochs = Epochs(Syllabus(passages), SubwordTokeniser(encoder_folder(recipe.encoder)), network.edits, seed)
    stamp = fingerprint([code_fingerprint(__name__), recipe.model_dump(), seed, *map(checksum, needed_files(data))])
    train(network, epochs, recipe.epochs, recipe.learning_rate, states / f"{stamp}.pt")
    network.save_adapter(adapter)
