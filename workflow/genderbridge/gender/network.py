"""The reader's network, and the adapter file that holds all of it but the pretrained encoder."""

import json
from collections import defaultdict
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NamedTuple

from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from genderbridge.core.errors import UserError
from genderbridge.core.files import atomic
from genderbridge.core.hub import model_folder
from genderbridge.core.items import GENDERS
from genderbridge.gender.encoder import Encoder
from genderbridge.gender.forms import WordPair, edits_of
from genderbridge.gender.inputs import SPELLING_BUCKETS, LineBatch
from genderbridge.gender.mentions import PERSONS

FORMAT = 1
NOT_SHOWN = len(GENDERS)  # the third answer to which gender the source shows

_SPELLING_WIDTH, _WORD_WIDTH, _EDIT_WIDTH = 48, 256, 128


@dataclass(frozen=True)
class AdapterCard:
    encoder: str
    layers: int
    rank: int
    pairs: dict[str, list[WordPair]]  # by language: the words whose other form is known
    licence: str

    @classmethod
    def read(cls, path: Path) -> "AdapterCard":
        try:
            stored = json.loads(safe_open(path, "pt").metadata()["reader"])
        except (OSError, SafetensorError, KeyError, TypeError):
            raise UserError(f"{path}: not the adapter of a gender reader") from None
        if stored.pop("format") > FORMAT:
            raise UserError(f"{path}: a newer genderbridge wrote this adapter; upgrade to read it")
        return cls(**stored)


def encoder_folder(encoder: str) -> Path:
    """`encoder` is a folder, or a name at Hugging Face with an optional `@revision`."""
    name, _, revision = (encoder, "", "") if Path(encoder).is_dir() else encoder.partition("@")
    return model_folder(name, prefers_cache=True, revision=revision or None)


class Edits:
    """Numbers the edits. Languages that have an edit in common share its number."""

    def __init__(self, pairs: dict[str, list[WordPair]]) -> None:
        by_language = {
            language: sorted({edit for pair in own if pair[0] != pair[1] for _, edit in edits_of(pair)})
            for language, own in pairs.items()
        }
        self.all = sorted({edit for edits in by_language.values() for edit in edits})
        self.numbers = {edit: number for number, edit in enumerate(self.all)}
        self._by_ending: dict[tuple[str, str, str], list[int]] = defaultdict(list)
        for language, edits in by_language.items():
            for edit in edits:
                self._by_ending[language, edit.gender, edit.old_ending].append(self.numbers[edit])

    def fitting(self, language: str, gender: str, word: str) -> list[int]:
        endings = (word[start:] for start in range(len(word) + 1))
        return [number for ending in endings for number in self._by_ending.get((language, gender, ending), ())]


class WordScores(NamedTuple):
    """Logits for each word. All but the first are about a word that does show a person's gender."""

    shows_gender: Tensor  # no, yes
    person: Tensor
    is_agreement: Tensor  # no, yes
    gender: Tensor
    source_gender: Tensor  # what the source shows of this person
    edit: Tensor


class Network(nn.Module):
    def __init__(self, card: AdapterCard, dropout: float = 0) -> None:
        super().__init__()
        self.card, self.edits = card, Edits(card.pairs)
        self.encoder = Encoder(encoder_folder(card.encoder), card.layers, card.rank, dropout)
        self.spellings = nn.Embedding(SPELLING_BUCKETS, _SPELLING_WIDTH)
        nn.init.normal_(self.spellings.weight, std=0.1)
        self.from_subwords = nn.Linear(2 * self.encoder.width, _WORD_WIDTH)
        self.from_spelling = nn.Linear(_SPELLING_WIDTH, _WORD_WIDTH)
        self.activation = nn.Sequential(nn.GELU(), nn.Dropout(dropout))
        self._sizes = [2, len(PERSONS), 2, len(GENDERS), NOT_SHOWN + 1]
        self.classes = nn.Linear(_WORD_WIDTH, sum(self._sizes))
        self.edit = nn.Sequential(nn.Linear(_WORD_WIDTH, _EDIT_WIDTH), nn.Linear(_EDIT_WIDTH, len(self.edits.all)))

    def forward(self, batch: LineBatch) -> WordScores:
        states = self.encoder(batch.ids).flatten(0, 1)
        subwords, spellings = batch.subwords.to(states.device), batch.spellings.to(states.device)
        words = self.from_subwords(states[subwords].flatten(1).float()) + self.from_spelling(
            self.spellings(spellings).sum(1)
        )
        words = self.activation(words)
        return WordScores._make([*self.classes(words).float().split(self._sizes, 1), self.edit(words).float()])

    def save_adapter(self, path: Path) -> None:
        weights = {name: weight.half().cpu() for name, weight in self.state_dict().items()}
        card = json.dumps({"format": FORMAT} | asdict(self.card), ensure_ascii=False)
        with atomic(path) as target:
            save_file(weights, target, {"reader": card})

    def load_adapter(self, path: Path) -> None:
        self.load_state_dict(load_file(path))
