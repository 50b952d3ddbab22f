"""The Transformer written the slow, obvious way: padded, uncached, on torch's own layers."""

import math

import torch
from torch.nn import functional as F

from genderbridge.nmt.text.symbols import EOS, SPECIALS


def attend(attention, queries, memory, projection, dropout, padding=None, mask=None):
    queries, memory = queries.transpose(0, 1), memory.transpose(0, 1)
    arguments = (queries.shape[-1], attention.heads, projection, None, None, None, False, dropout)
    output, _ = F.multi_head_attention_forward(
        queries, memory, memory, *arguments, attention.output.weight, None, key_padding_mask=padding, attn_mask=mask
    )
    return F.dropout(output.transpose(0, 1), dropout)


def feed_forward(block, states, dropout):
    return F.dropout(block.output(F.dropout(F.relu(block.expand(block.norm(states))), dropout)), dropout)


def padded(sentences):
    return torch.nn.utils.rnn.pad_sequence([torch.tensor(ids) for ids in sentences], True, -100)


def logits(model, sources, targets, languages, without_residual=None, dropout=0.0):
    """[sentences, length, vocabulary]: position t predicts target token t."""
    source, target, scale = padded(sources), padded(targets), math.sqrt(model.width)
    encoded = F.dropout(model.embedding[source.clamp(0)] * scale + model.sinusoids[: source.shape[1]], dropout)
    for index, layer in enumerate(model.encoder):
        normed = layer.attention.norm(encoded)
        attended = attend(layer.attention, normed, normed, layer.attention.project.weight, dropout, source < 0)
        encoded = attended if index == without_residual else encoded + attended
        encoded = encoded + feed_forward(layer.feed_forward, encoded, dropout)
    encoded = model.encoder_norm(encoded)

    length, language = target.shape[1], model.language_embedding[languages][:, None]
    states = torch.cat([language, model.embedding[target[:, :-1].clamp(0)] * scale], 1) + model.sinusoids[:length]
    states = F.relu(model.language_merge(torch.cat([F.dropout(states, dropout), language.expand(-1, length, -1)], 2)))
    future = torch.ones(length, length, dtype=torch.bool).triu(1)
    for layer in model.decoder:
        normed, cross = layer.attention.norm(states), layer.cross_attention
        states = states + attend(layer.attention, normed, normed, layer.attention.project.weight, dropout, mask=future)
        projection = torch.cat([cross.query.weight, cross.project.weight])
        states = states + attend(cross, cross.norm(states), encoded, projection, dropout, source < 0)
        states = states + feed_forward(layer.feed_forward, states, dropout)
    return model.decoder_norm(states) @ model.embedding.T


def next_log_probs(model, source, language):
    def log_probs(prefix):
        values = logits(model, [source], [[*prefix, EOS]], [language])[0, -1].log_softmax(0)
        values[1 : len(SPECIALS)] = -math.inf
        return values

    return log_probs


def beam_search(log_probs, limit, beam, eos=EOS, bonus=None, candidates=None):
    """One sentence, re-reading every prefix. `bonus` scores whole prefixes, as guidance does."""
    alive, ended = [(0.0, [])], []
    for length in range(1, limit + 1):
        options = []
        for score, prefix in alive:
            values = log_probs(prefix)
            tokens = values.argsort(descending=True)[:candidates].tolist()
            extras = bonus([[*prefix, token] for token in tokens]) if bonus else [0] * len(tokens)
            options += [
                (score + values[t].item() + extra, [*prefix, t]) for t, extra in zip(tokens, extras, strict=True)
            ]
        options.sort(reverse=True)
        ended += [(s / length, [*ids[:-1], eos]) for s, ids in options[:beam] if ids[-1] == eos or length == limit]
        alive = [option for option in options if option[1][-1] != eos][:beam]
        if ended and max(ended)[0] >= alive[0][0] / length:
            break
    return max(ended)[1]
