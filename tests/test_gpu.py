"""The GPU path: what a CPU can check of it, and then what needs a GPU. `make gpu` runs both."""

import subprocess
import sys
from functools import partial

import numpy as np
import pytest
import torch
from torch.nn import functional as F
from torch.utils._python_dispatch import TorchDispatchMode

from genderbridge.core import device as devices
from genderbridge.core.errors import UserError
from genderbridge.core.settings import Architecture, DiscriminatorTraining, Training
from genderbridge.gender.speakers import Spoken
from genderbridge.nmt.model import attention, packing
from genderbridge.nmt.model.packing import Packed
from genderbridge.nmt.model.transformer import Transformer
from genderbridge.nmt.training.discrimination import Discrimination, LabelledSentences, new_discriminator
from genderbridge.nmt.training.loop import Trainer
from genderbridge.nmt.training.loss import smoothed_loss
from genderbridge.nmt.training.objectives import Adversarial, Auxiliary, Translation
from genderbridge.search.beam import beam_search
from genderbridge.search.guidance import Guide
from genderbridge.search.stepper import TransformerStepper
from support import CPU, TRAIN, VALID, VOCABULARY, cipher_corpus, network, trainer

GPU, META, UPDATE = torch.device("cuda"), torch.device("meta"), [np.arange(20)]
needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")


class Operations(TorchDispatchMode):
    """Lists them, and refuses what CUDA refuses but tensors without data let pass."""

    def __init__(self):
        super().__init__()
        self.names = []

    def __torch_dispatch__(self, operation, types, arguments=(), options=None):
        self.names.append(name := str(operation))
        flat = (own for given in arguments for own in (given if isinstance(given, list | tuple) else [given]))
        tensors = [own for own in flat if isinstance(own, torch.Tensor) and own.dim()]
        assert len({own.device for own in tensors}) <= 1, name
        if name.split(".")[1] in ("mm", "bmm", "addmm", "addmm_", "native_layer_norm", "_flash_attention_forward"):
            assert len({own.dtype for own in tensors if own.is_floating_point()}) == 1, name
        return operation(*arguments, **options or {})


def gradients(device=CPU, update=UPDATE, kind=Translation, **settings):
    model, addition = network().to(device), {Translation: (), Auxiliary: (0.5,), Adversarial: (0.5, 0)}[kind]
    kind(model, TRAIN, VALID, Training(**settings), *addition).backward(update)
    return torch.cat([weight.grad.flatten().cpu() for weight in model.parameters()])


def sentence_by_sentence(queries, keys, values, query_borders, key_borders, longest_query, longest_key, _, causal, __):
    """What FlashAttention's variable-length kernel is documented to do."""
    assert query_borders.dtype == key_borders.dtype == torch.int32
    assert (query_borders.diff().max(), key_borders.diff().max()) == (longest_query, longest_key)
    sides = zip((queries, keys, values), (query_borders, key_borders, key_borders), strict=True)
    sentences = zip(*(part.transpose(0, 1).split(borders.diff().tolist(), 1) for part, borders in sides), strict=True)
    mixed = [F.scaled_dot_product_attention(*parts, is_causal=causal) for parts in sentences]
    return (torch.cat(mixed, 1).transpose(0, 1),)


@pytest.mark.parametrize("kind", [Translation, Auxiliary])
def test_an_update_in_one_batch_without_padding_gives_the_same_gradients(monkeypatch, kind):
    update = [np.concatenate([rows, rows + 1]) for rows in (np.arange(0, 10, 2), np.arange(10, 24, 2))]
    padded, calls = gradients(CPU, update, kind), []
    monkeypatch.setattr(attention.Attention, "needs_no_padding", lambda *_: True)
    monkeypatch.setattr(attention, "flash_attention", lambda *given: calls.append(1) or sentence_by_sentence(*given))
    torch.testing.assert_close(gradients(CPU, update, kind), padded, atol=1e-5, rtol=1e-3)
    assert len(calls) == 3 + 2 * 2


@pytest.mark.parametrize("kind", [Translation, Auxiliary, Adversarial])
@pytest.mark.parametrize(("precision", "has_flash"), [("bf16", True), ("bf16", False), ("fp32", True)])
def test_an_update_reads_no_value_back_and_mixes_no_devices_or_dtypes(
    tmp_path, monkeypatch, kind, precision, has_flash
):
    """The meta device holds shapes alone, so anything that would make the host wait fails on it."""
    monkeypatch.setattr(packing, "has_flash_attention", lambda _: has_flash)
    objective = trainer(tmp_path, kind, device=META, precision=precision).objective
    with Operations() as seen:
        objective.backward(UPDATE)
    assert all(weight.grad.dtype == torch.float32 for weight in objective.modules.parameters())
    assert any("flash" in name for name in seen.names) == (precision == "bf16" and has_flash)


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_a_decoding_step_mixes_no_devices_or_dtypes_and_casts_no_weight(monkeypatch, dtype):
    monkeypatch.setattr(packing, "has_flash_attention", lambda _: True)
    model, rows = network().to(META).fixed(dtype), torch.zeros(8, dtype=torch.long, device=META)
    with Operations() as seen:
        stepper = TransformerStepper(model, Packed.of([[5, 6, 0], [7, 0]], META), 1)
        stepper.log_probs()
        stepper.advance(rows, rows, None)
        seen.names.clear()
        log_probs = stepper.log_probs()
    assert (log_probs.shape, log_probs.dtype) == ((8, VOCABULARY), torch.float32)
    assert seen.names.count("aten._to_copy.default") <= 1 and not any("attention" in name for name in seen.names)


@pytest.mark.parametrize("kind", [Translation, Auxiliary, Adversarial])
def test_each_gradient_in_bf16_is_near_fp32s(kind):
    update = [np.concatenate([np.arange(0, 80, 2), np.arange(1, 80, 2)])]
    exact, coarse = (gradients(CPU, update, kind, precision=precision) for precision in ("fp32", "bf16"))
    sizes = [weight.numel() for weight in network().parameters()]
    assert not torch.equal(exact, coarse) and F.cosine_similarity(exact, coarse, 0) > 0.999
    assert min(map(partial(F.cosine_similarity, dim=0), exact.split(sizes), coarse.split(sizes))) > 0.98


@pytest.mark.parametrize("smoothing", [0, 0.1])
def test_a_confident_models_loss_in_bf16_is_as_exact_as_torchs(smoothing):
    random = torch.Generator().manual_seed(0)
    weight, targets = torch.randn(200, 64, generator=random) / 8, torch.randint(200, (500,), generator=random)
    states = (12 * weight[targets] + torch.randn(500, 64, generator=random)).bfloat16()

    def gradient(loss, dtype):
        given = states.to(dtype).requires_grad_(), weight.clone().requires_grad_()
        return torch.cat(torch.autograd.grad(loss(*given), given))

    def plain(states, weight):
        logits = (states @ weight.to(states.dtype).T).float()
        return F.cross_entropy(logits, targets, label_smoothing=smoothing, reduction="sum")

    exact, torchs = gradient(plain, torch.float32), gradient(plain, torch.bfloat16)
    ours = gradient(partial(smoothed_loss, targets=targets, smoothing=smoothing), torch.bfloat16)
    assert (ours - exact).norm() < 1.5 * (torchs - exact).norm()


def test_a_card_without_kernels_is_passed_over_unless_it_was_asked_for(monkeypatch):
    def launch(*_, **__):
        raise RuntimeError("CUDA error: no kernel image is available for execution on the device\nMore advice")

    monkeypatch.setattr(torch.backends.cuda, "is_built", lambda: True)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", launch)
    monkeypatch.delenv("GENDERBRIDGE_DEVICE", raising=False)
    monkeypatch.setattr(devices, "_gpu_fault", devices._gpu_fault.__wrapped__)
    assert devices.pick_device() == CPU
    monkeypatch.setenv("GENDERBRIDGE_DEVICE", "cuda")
    with pytest.raises(UserError, match="no kernel image"):
        devices.pick_device()


def test_a_processor_without_bf16_stays_in_fp32(monkeypatch):
    wide = Transformer(Architecture(encoder_layers=1, decoder_layers=1, width=128), VOCABULARY, 2, False)
    for features, precision in (({"avx2"}, "fp32"), ({"avx512_bf16"}, "bf16")):
        monkeypatch.setattr(devices, "CPU_FEATURES", frozenset(features))
        assert Translation(wide, TRAIN, VALID, Training()).precision == precision


def test_compiled_layers_give_the_same_gradients(monkeypatch):
    monkeypatch.setattr(torch, "compile", partial(torch.compile, backend="eager", fullgraph=True))
    torch.testing.assert_close(gradients(compile=True), gradients(), atol=1e-5, rtol=1e-3)


def test_the_gpus_layers_compile_whole_and_once_for_batches_of_any_shape(monkeypatch):
    graphs = []
    torch.compiler.reset()
    monkeypatch.setattr(packing, "has_flash_attention", lambda _: True)
    counting = partial(torch.compile, backend=lambda graph, _: graphs.append(graph) or graph, fullgraph=True)
    monkeypatch.setattr(torch, "compile", counting)
    objective = Translation(network(dropout=0.1).to(META), TRAIN, VALID, Training(compile=True, precision="bf16"))
    for rows in (np.arange(0, 41, 2), np.arange(7, 16), np.arange(3, 80)):
        objective.backward([rows])
    assert len(graphs) == 2 and all("flash" in graph.code for graph in graphs)


def test_a_discriminator_and_its_guide_mix_no_devices():
    spoken = [Spoken("it", "feminine", str(7**number), "") for number in range(4)]
    examples, recipe = LabelledSentences(spoken, lambda text, _: list(map(int, text))), DiscriminatorTraining(width=8)
    model, rows = new_discriminator(10, recipe, 1).to(META), torch.zeros(3, dtype=torch.long, device=META)
    with Operations():
        Discrimination(model, examples, examples, recipe).backward([np.arange(4)])
        hidden, _ = (guide := Guide(model)).step(*guide.start(2), rows, rows)
    assert hidden[-1].shape == (3, 8) and model.output.weight.grad.is_meta


def test_loading_a_translator_leaves_the_compiler_unloaded():
    code = "import sys, genderbridge.systems.trained; assert 'torch._dynamo' not in sys.modules"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@needs_gpu
@pytest.mark.parametrize("compiled", [False, True])
def test_a_gpus_gradients_are_the_cpus_within_bf16(compiled):
    assert F.cosine_similarity(gradients(GPU, compile=compiled, precision="bf16"), gradients(), 0) > 0.995


@needs_gpu
@pytest.mark.parametrize("kind", [Translation, Auxiliary, Adversarial])
def test_a_step_never_waits_for_the_gpu(tmp_path, kind):
    run = trainer(tmp_path, kind, device=GPU, precision="bf16")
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
    settings, model = Training(**recipe, precision="bf16"), network(encoder_layers=1).to(GPU)
    Trainer(Translation(model, cipher_corpus(500), VALID, settings), settings, tmp_path, "", 1).run()
    unseen = cipher_corpus(40, seed=2)
    sources, targets = ([unseen.take(np.array([row]))[0].tolist() for row in range(side, 80, 2)] for side in (0, 1))
    with torch.inference_mode():
        outputs = beam_search(TransformerStepper(model.fixed(torch.bfloat16), Packed.of(sources, GPU), 1), [20] * 40, 4)
    assert sum(output == target for output, target in zip(outputs, targets, strict=True)) >= 32
