"""The peers' own networks, at a workload's size, with tied embeddings and dropout in our four places."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from benchmarks.workload import MAX_LENGTH, PAD, START, Workload
from genderbridge.nmt.text.symbols import EOS

# The network, and its loss for padded sources and padded targets that begin with START.
Peer = tuple[nn.Module, Callable[[Tensor, Tensor], Tensor]]


def smoothed(logits: Tensor, targets: Tensor) -> Tensor:
    return F.cross_entropy(logits.flatten(0, 1), targets[:, 1:].flatten(), ignore_index=PAD, label_smoothing=0.1)


def torch_transformer(work: Workload) -> Peer:
    shape = work.shape
    sizes = (shape.width, shape.heads, shape.encoder_layers, shape.decoder_layers, shape.feed_forward, shape.dropout)
    stacks = nn.Transformer(*sizes, batch_first=True, norm_first=True)
    words, places = nn.Embedding(work.vocabulary, shape.width), nn.Embedding(MAX_LENGTH, shape.width)
    nn.init.xavier_normal_(words.weight)

    def embed(tokens: Tensor) -> Tensor:
        return F.dropout(words(tokens) * shape.width**0.5 + places.weight[: tokens.shape[1]], shape.dropout)

    def loss(sources: Tensor, targets: Tensor) -> Tensor:
        future = stacks.generate_square_subsequent_mask(targets.shape[1] - 1, work.device)
        padding = dict.fromkeys(("src_key_padding_mask", "memory_key_padding_mask"), sources == PAD)
        states = stacks(embed(sources), embed(targets[:, :-1]), tgt_mask=future, tgt_is_causal=True, **padding)
        return smoothed(states @ words.weight.T, targets)

    return nn.ModuleList([stacks, words, places]), loss


def marian(work: Workload) -> Peer:
    from transformers import MarianConfig, MarianMTModel

    shape = work.shape
    config = MarianConfig(
        vocab_size=work.vocabulary,
        d_model=shape.width,
        encoder_layers=shape.encoder_layers,
        decoder_layers=shape.decoder_layers,
        activation_function="relu",
        pad_token_id=PAD,
        eos_token_id=EOS,
        decoder_start_token_id=START,
        forced_eos_token_id=None,
        **dict.fromkeys(("encoder_attention_heads", "decoder_attention_heads"), shape.heads),
        **dict.fromkeys(("encoder_ffn_dim", "decoder_ffn_dim"), shape.feed_forward),
        **dict.fromkeys(("dropout", "attention_dropout", "activation_dropout"), shape.dropout),
    )
    model = MarianMTModel(config)

    def loss(sources: Tensor, targets: Tensor) -> Tensor:
        output = model(sources, sources != PAD, decoder_input_ids=targets[:, :-1], use_cache=False)
        return smoothed(output.logits, targets)

    return model, loss


def sockeye(work: Workload) -> Peer:
    from sockeye.data_io import DataConfig
    from sockeye.encoder import EmbeddingConfig
    from sockeye.loss import CrossEntropyLoss
    from sockeye.model import ModelConfig, SockeyeModel, initialize_parameters
    from sockeye.transformer import TransformerConfig

    shape, lengths = work.shape, (MAX_LENGTH, MAX_LENGTH)
    sizes, rest = (shape.width, shape.heads, shape.feed_forward, "relu"), (*[shape.dropout] * 3, "fixed", "n", "dr")
    stacks = [
        TransformerConfig(*sizes, layers, *rest, *lengths, depth_key_value=shape.width)
        for layers in (shape.encoder_layers, shape.decoder_layers)
    ]
    embedding = EmbeddingConfig(work.vocabulary, shape.width, 0)  # its positional layer applies the dropout
    config = ModelConfig(DataConfig(None, *lengths, 1, 1), *[work.vocabulary] * 2, embedding, embedding, *stacks)
    model = SockeyeModel(config).apply(initialize_parameters)
    criterion = CrossEntropyLoss(label_smoothing=0.1, ignore_label=PAD)

    def loss(sources: Tensor, targets: Tensor) -> Tensor:
        source_lengths = torch.stack([(sources != PAD).sum(1), torch.zeros_like(sources[:, 0])], 1)
        output = model(sources[..., None], source_lengths, targets[:, :-1, None], (targets[:, 1:] != PAD).sum(1))
        return criterion.forward(output["logits"], targets[:, 1:])[0]

    return model, loss


def eole_parts(work: Workload) -> tuple[Any, Any, Any]:
    """Its network, vocabularies and model settings."""
    import pyonmttok
    from eole.config.models import TransformerModelConfig
    from eole.config.training import TrainingConfig
    from eole.models.model import EncoderDecoderModel

    shape, specials = (
        work.shape,
        {"eos_token": "</s>", "pad_token": "<blank>", "bos_token": "<s>", "unk_token": "<unk>"},
    )
    words = pyonmttok.build_vocab_from_tokens([*specials.values(), *map(str, range(len(specials), work.vocabulary))])
    assert [words.lookup_token(word) for word in ("</s>", "<blank>", "<s>")] == [EOS, PAD, START]
    vocabularies = {"src": words, "tgt": words, "specials": specials, "decoder_start_token": "<s>"}
    config = TransformerModelConfig(
        layers=shape.encoder_layers,
        hidden_size=shape.width,
        heads=shape.heads,
        transformer_ff=shape.feed_forward,
        share_embeddings=True,
        share_decoder_embeddings=True,
        embeddings={"word_vec_size": shape.width, "position_encoding_type": "SinusoidalInterleaved"},
    )
    rates = {"dropout": [shape.dropout], "attention_dropout": [shape.dropout]}
    training = TrainingConfig(**rates, param_init_method="xavier_uniform", self_attn_backend="pytorch")
    return EncoderDecoderModel.for_training(config, vocabularies, training, device_id=-1), vocabularies, config


def eole(work: Workload) -> Peer:
    model = eole_parts(work)[0]

    def loss(sources: Tensor, targets: Tensor) -> Tensor:
        return smoothed(model.generator(model(sources, targets, (sources != PAD).sum(1)).dec_out), targets)

    return model, loss
