"""Encodes the test set's references with one model, and records which of them each probe gets right."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

from genderbridge.core.errors import UserError
from genderbridge.core.items import Item, read_items, sentence_groups
from genderbridge.core.settings import Probes
from genderbridge.languages.moses import moses
from genderbridge.nmt.model.transformer import Transformer
from genderbridge.nmt.probes import EncodedReference, probe_hits
from genderbridge.search.translator import Translator


def run(weights: Path, test: Path, seed: int, probes: Probes, result: Path) -> None:
    items = [item for item in read_items(test) if item.terms and item.referent]
    if not items:
        raise UserError(f"test_sets: probes need genders, and the first test set, {test.stem}, labels none")
    translator = Translator(weights.parent)
    torch.manual_seed(seed)
    untrained = translator.card.build()
    untrained.initialise()
    untrained.to(translator.device).eval()
    references = [own for code in probes.languages for own in _encoded(translator, untrained, items, code)]
    arrays: dict[str, Any] = probe_hits(references, probes.folds)
    groups = np.unique([reference.group for reference in references], return_inverse=True)[1]
    np.savez(result, groups=groups, **arrays)


def _encoded(
    translator: Translator, untrained: Transformer, items: Sequence[Item], language: str
) -> Iterator[EncodedReference]:
    """Each distinct reference in the language, without its EOS."""
    grouped = zip(items, sentence_groups(items), strict=True)
    distinct = {item.reference: (item, group) for item, group in grouped if item.target_language == language}
    sentences = translator.encode(list(distinct), language)
    embedding = translator.embedding.detach().cpu()
    representations = {
        "encoder": translator.encoder_states(sentences),
        "untrained": translator.encoder_states(sentences, untrained),
        "embedding": [embedding[list(ids)] for ids in sentences],
    }
    for row, (item, group) in enumerate(distinct.values()):
        tokens = moses(language).tokenise(item.reference)
        words = [word for word, ids in zip(tokens, translator.codec.ids_by_token(tokens), strict=True) for _ in ids]
        yield EncodedReference(
            item, group, words, {name: own[row][:-1].numpy() for name, own in representations.items()}
        )
