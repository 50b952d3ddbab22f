"""Cuts a pretrained model's vocabulary to the pieces of the training text."""

from pathlib import Path

from genderbridge.core.hub import model_folder
from genderbridge.core.pairs import read_pairs
from genderbridge.nmt.model.pretrained import kept_pieces, load_original, save_trimmed, trim


def run(name: str, pieces: int, text: Path, folder: Path) -> None:
    model, tokenizer = load_original(str(model_folder(name, prefers_cache=True)))
    sentences = (side for row in read_pairs(text / "train.tsv") for side in row[:2])
    tokenizer = trim(model, tokenizer, kept_pieces(tokenizer, sentences, pieces))
    save_trimmed(folder, model, tokenizer)
