"""The GPU path: what a CPU can check of it, and then what needs a GPU. `make gpu` runs both."""

from functools import partial

import numpy as np
import pytest
import torch
from torch.nn import functional as F

from genderbridge.core.settings import Training
from genderbridge.nmt.model import attention
from genderbridge.nmt.model.packing import Packed
from genderbridge.nmt.training.loop import Trainer
from genderbridge.nmt.training.objectives import Adversarial, Auxiliary, Translation
from genderbridge.search.beam import beam_search
from genderbridge.search.stepper import TransformerStepper
from support import CPU, TRAIN, VALID, cipher_corpus, network, trainer

GPU, UPDATE = torch.device("cuda"), [np.arange(20)]
needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")


def gradients(device=CPU, **settings):
    model = network().to(device)
    Translation(model, TRAIN, VALID, Training(**settings)).backward(UPDATE)
    return torch.cat([weight.grad.flatten().cpu() for weight in model.parameters()])


def sentence_by_sentence(queries, keys, values, query_borders, key_borders, longest_query, longest_key, _, causal, __):
    """What FlashAttention's variable-length kernel is documented to do."""
    assert query_borders.dtype == key_borders.dtype == torch.int32
    assert (query_borders.diff().max(), key_borders.diff().max()) == (longest_query, longest_key)
    sides = zip((queries, keys, values), (query_borders, key_borders, key_borders), strict=True)
    sentences = zip(*(part.transpose(0, 1).split(borders.diff().tolist(), 1) for part, borders in sides), strict=True)
    mixed = [F.scaled_dot_product_attention(*parts, is_causal=causal) for parts in sentences]
    return (torch.cat(mixed, 1).transpose(0, 1),)


def test_attention_without_padding_gives_the_same_gradients(monkeypatch):
    padded = gradients()
    monkeypatch.setattr(attention.Attention, "needs_no_padding", lambda *_: True)
    monkeypatch.setattr(attention, "flash_attention", sentence_by_sentence)
    torch.testing.assert_close(gradients(), padded, atol=1e-5, rtol=1e-3)


@pytest.mark.parametrize("kind", [Translation, Auxiliary, Adversarial])
def test_an_update_reads_no_value_back_and_calls_the_real_kernels_signature(tmp_path, monkeypatch, kind):
    """The meta device holds shapes alone, so anything that would make the host wait fails on it."""
    monkeypatch.setattr(attention.Attention, "needs_no_padding", lambda *_: True)
    objective = trainer(tmp_path, kind, device=torch.device("meta")).objective
    objective.backward(UPDATE)
    assert all(weight.grad.shape == weight.shape for weight in objective.modules.parameters())


def test_compiled_layers_give_the_same_gradients(monkeypatch):
    monkeypatch.setattr(torch, "compile", partial(torch.compile, backend="eager", fullgraph=True))
    torch.testing.assert_close(gradients(compile=True), gradients(), atol=1e-5, rtol=1e-3)


@needs_gpu
@pytest.mark.parametrize("compiled", [False, True])
def test_a_gpus_gradients_are_the_cpus_within_bf16(compiled):
    assert F.cosine_similarity(gradients(GPU, compile=compiled), gradients(), 0) > 0.995


@needs_gpu
@pytest.mark.parametrize("kind", [Translation, Auxiliary, Adversarial])
def test_a_step_never_waits_for_the_gpu(tmp_path, kind):
    run = trainer(tmp_path, kind, device=GPU)
    run.step(UPDATE, 0)
    torch.cuda.set_sync_debug_mode("error")
    try:
        run.step(UPDATE, 0)
    finally:
        torch.cuda.set_sync_debug_mode("default")
    assert run.progress.step == 2


@needs_gpu
def test_a_model_trained_on_a_gpu_solves_a_task_with_a_known_answer(tmp_path):
    recipe = {"epochs": 18, "update_tokens": 200, "warmup": 30, "learning_rate": 0.006, "cooldown": 0.5}
    settings, model = Training(**recipe), network(encoder_layers=1).to(GPU)
    Trainer(Translation(model, cipher_corpus(500), VALID, settings), settings, tmp_path, "", 1).run()
    unseen = cipher_corpus(40, seed=2)
    sources, targets = ([unseen.take(np.array([row]))[0].tolist() for row in range(side, 80, 2)] for side in (0, 1))
    with torch.inference_mode():
        outputs = beam_search(TransformerStepper(model.eval(), Packed.of(sources, GPU), 1), [20] * 40, 4)
    assert sum(output == target for output, target in zip(outputs, targets, strict=True)) >= 32
