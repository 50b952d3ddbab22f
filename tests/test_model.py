import json

import numpy as np
import pytest
import torch
from torch.nn import functional as F

import reference_model
from genderbridge.core.errors import UserError
from genderbridge.core.settings import Training
from genderbridge.nmt.model.dropout import Dropout, seed_noise
from genderbridge.nmt.model.folder import CARD, CODEC, load_model, save_model
from genderbridge.nmt.model.packing import Packed
from genderbridge.nmt.text.dataset import Sentences
from genderbridge.nmt.training import loss
from genderbridge.nmt.training.batches import Batch
from genderbridge.nmt.training.objectives import Translation
from support import CPU, ROOT, network, random_ids


@pytest.mark.parametrize("drops_residual", [False, True])
def test_the_packed_fused_loss_and_gradients_equal_a_plain_padded_version(drops_residual, monkeypatch):
    monkeypatch.setattr(loss, "_ROW_BLOCK", 7)
    monkeypatch.setattr(loss, "_CPU_CHUNK_LOGITS", 1)
    random = np.random.default_rng(1)
    sentences = [random_ids(random) for _ in range(12)]
    corpus = Sentences.of((ids, index % 2) for index, ids in enumerate(sentences))
    model = network(drops_residual=drops_residual, encoder_layers=5)
    fast, tokens = Translation(model, corpus, corpus, Training()).backward([np.arange(5), np.arange(5, 12)])
    gradients = [weight.grad.clone() for weight in model.parameters()]

    model.zero_grad()
    targets = [sentences[index ^ 1] for index in range(12)]
    scores = reference_model.logits(model, sentences, targets, [1, 0] * 6, 2 if drops_residual else None)
    plain = F.cross_entropy(scores.flatten(0, 1), reference_model.padded(targets).flatten(), label_smoothing=0.1)
    plain.backward()
    torch.testing.assert_close(fast / tokens, plain.detach())
    for gradient, weight in zip(gradients, model.parameters(), strict=True):
        torch.testing.assert_close(gradient, weight.grad, atol=1e-5, rtol=1e-3)


@pytest.mark.parametrize("longest", [3, 16, 33, 70])
def test_batches_in_bins_give_the_states_and_gradients_of_plain_ones(longest):
    random, model = np.random.default_rng(longest), network()
    corpus, results = Sentences.of((random_ids(random, longest), index % 2) for index in range(46)), []
    for in_bins in (False, True):
        batch = Batch.of(corpus, np.arange(46), CPU, in_bins)
        states = model.decode(batch.target, batch.target_languages, model.encode(batch.source), batch.source)
        total = loss.smoothed_loss(states, model.embedding, batch.target.tokens[: batch.target.count], 0.1)
        results.append([states[: batch.target.count], *torch.autograd.grad(total, list(model.parameters()))])
    torch.testing.assert_close(*results, atol=2e-3, rtol=1e-3)


def test_in_r_only_attention_carries_the_input_past_the_middle_layer():
    def depends_on_input(drops_residual):
        model = network(drops_residual=drops_residual, encoder_layers=5).eval()
        model.encoder[2].attention.output.weight.data.zero_()
        first, second = (model.encode(Packed.of([ids], CPU)) for ids in ([5, 6, 0], [9, 8, 0]))
        return not torch.allclose(first, second)

    assert depends_on_input(False) and not depends_on_input(True)


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_dropout_has_its_rate_keeps_the_mean_and_follows_its_seed(dtype):
    def mask(*key):
        seed_noise(*key)
        return Dropout(0.2)(torch.ones(501, 399, dtype=dtype)).float()

    assert (mask(1, 1) == 0).float().mean() == pytest.approx(0.2, abs=0.004)
    assert mask(1, 1).mean() == pytest.approx(1, abs=0.005)
    assert torch.equal(mask(1, 1), mask(1, 1)) and not torch.equal(mask(1, 1), mask(1, 2))
    first = mask(1, 1)
    Dropout(0.2)(torch.ones(2_000_000, dtype=dtype))
    assert torch.equal(mask(1, 1), first) and (first * mask(1, 2)).mean() == pytest.approx(1, abs=0.01)


def test_a_model_from_a_later_version_is_refused(tmp_path):
    stored = ROOT / "tests/data/format-1/model"
    card, model, _ = load_model(stored, CPU)
    save_model(tmp_path, card, model.state_dict(), stored / CODEC)
    assert load_model(tmp_path, CPU)[0] == card
    (tmp_path / CARD).write_text(json.dumps(card.model_dump() | {"format_version": 99}))
    with pytest.raises(UserError, match="format version 99"):
        load_model(tmp_path, CPU)
