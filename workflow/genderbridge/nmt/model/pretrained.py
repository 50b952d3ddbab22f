"""Hugging Face's T5 and mT5, cut to the pieces that the text needs."""

import json
from collections import Counter
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import AutoConfig, AutoModelForSeq2SeqLM, AutoTokenizer

from genderbridge.core.errors import UserError
from genderbridge.core.files import read_json, require_known_format, write_json
from genderbridge.nmt.model.folder import FORMAT_VERSION, WEIGHTS, write_tensors

TAGS = {"feminine": "[FEMALE]", "masculine": "[MALE]"}

_TOKENIZER, _CONFIG = "tokenizer.json", "config.json"
_LINES_AT_ONCE = 10_000


def load_original(name: str) -> tuple[Any, Tokenizer]:
    """By a Hugging Face name or from a folder."""
    try:
        model = AutoModelForSeq2SeqLM.from_pretrained(name, dtype=torch.float32)
        tokenizer = AutoTokenizer.from_pretrained(name).backend_tokenizer
    except (OSError, ValueError) as error:
        raise UserError(f"fudge.pretrained.model: could not load {name!r}: {error}") from None
    if model.config.model_type not in ("t5", "mt5"):
        raise UserError(f"fudge.pretrained.model: {name!r} is a {model.config.model_type}; only T5 and mT5 can be cut")
    return model, tokenizer


def kept_pieces(tokenizer: Tokenizer, text: Iterable[str], count: int) -> list[int]:
    """The commonest pieces of the text, with the special and byte pieces and those of the gender tags."""
    counts: Counter[int] = Counter()
    lines = iter(text)
    while chunk := list(islice(lines, _LINES_AT_ONCE)):
        for encoding in tokenizer.encode_batch_fast(chunk, add_special_tokens=False):
            counts.update(encoding.ids)
    kept = {piece for piece, _ in counts.most_common(count)} | set(tokenizer.get_added_tokens_decoder())
    kept |= {index for piece, index in tokenizer.get_vocab().items() if piece.startswith("<0x") and len(piece) == 6}
    return sorted(kept | set(tokenizer.encode(" ".join(TAGS.values())).ids))


def trim(model: Any, tokenizer: Tokenizer, kept: list[int]) -> Tokenizer:
    """Cuts the model's embedding and output matrix in place, and returns the cut tokeniser."""
    new_ids = {old: new for new, old in enumerate(kept)}
    embedding, output = model.get_input_embeddings().weight, model.get_output_embeddings().weight
    is_tied = torch.equal(embedding, output)
    _install(model, embedding.detach()[kept], None if is_tied else output.detach()[kept])
    model.config.vocab_size = len(kept)
    for name in ("pad_token_id", "eos_token_id", "decoder_start_token_id"):
        setattr(model.config, name, new_ids[getattr(model.config, name)])

    stored = json.loads(tokenizer.to_str())
    pieces = stored["model"]["vocab"]
    stored["model"] |= {"vocab": [pieces[old] for old in kept if old < len(pieces)]}
    stored["model"]["unk_id"] = new_ids[stored["model"]["unk_id"]]
    for token in stored["added_tokens"]:
        token["id"] = new_ids[token["id"]]
    # EOS is added where ids are made, so the post-processor's old id can go.
    return Tokenizer.from_str(json.dumps(stored | {"post_processor": None, "truncation": None, "padding": None}))


def save_trimmed(folder: Path, model: Any, tokenizer: Tokenizer) -> None:
    write_tensors(folder / WEIGHTS, {name: weight.detach() for name, weight in model.named_parameters()})
    write_json(folder / _CONFIG, {"format_version": FORMAT_VERSION, "config": model.config.to_dict()})
    write_json(folder / _TOKENIZER, json.loads(tokenizer.to_str()))


def load_trimmed(folder: Path) -> tuple[Any, Tokenizer]:
    """The network and the tokeniser that `save_trimmed` wrote."""
    stored, weights = read_json(folder / _CONFIG), load_file(folder / WEIGHTS)
    require_known_format(folder, stored["format_version"], FORMAT_VERSION)
    model = AutoModelForSeq2SeqLM.from_config(AutoConfig.for_model(**stored["config"]))
    # A model built from its config always ties the two matrices, which mT5 was not trained to do.
    _install(model, weights["shared.weight"], weights.get("lm_head.weight"))
    with torch.no_grad():
        for name, weight in model.named_parameters():
            weight.copy_(weights[name])
    return model.eval(), Tokenizer.from_file(str(folder / _TOKENIZER))


def _install(model: Any, embedding: Tensor, output: Tensor | None) -> None:
    """Without `output`, the embedding serves as the output matrix too."""
    shared = nn.Embedding.from_pretrained(embedding.clone(), freeze=False)
    model.set_input_embeddings(shared)
    model.lm_head = nn.Linear(embedding.shape[1], len(embedding), bias=False)
    model.lm_head.weight = shared.weight if output is None else nn.Parameter(output.clone())


def piece_ids(model: Any, tokenizer: Tokenizer, sentence: str) -> list[int]:
    """The sentence's ids, ending in EOS."""
    return [*tokenizer.encode(sentence).ids, model.config.eos_token_id]
