from functools import partial
from itertools import chain, product

import numpy as np
import pytest
import torch
from torch.nn import functional as F

import reference_model
from genderbridge.core.items import Item, Term
from genderbridge.core.settings import Training
from genderbridge.evaluation.tuning import choose_lambda
from genderbridge.nmt.model.discriminator import Discriminator
from genderbridge.nmt.model.packing import Packed
from genderbridge.nmt.text.symbols import EOS
from genderbridge.nmt.training.loop import Trainer
from genderbridge.nmt.training.objectives import Translation
from genderbridge.search import guidance
from genderbridge.search.beam import beam_search, top_tokens
from genderbridge.search.guidance import Guide, GuidedScorer, Steering
from genderbridge.search.lattice import WithinLattice
from genderbridge.search.stepper import TransformerStepper
from genderbridge.search.translator import Translator
from support import CPU, ROOT, VOCABULARY, cipher_corpus, network, random_ids

RANDOM = np.random.default_rng(0)
SOURCES = [random_ids(RANDOM, longest) for longest in (2, 5, 5, 8, 8, 14)]
LIMITS = [len(ids) + 3 for ids in SOURCES]


def trained(folder, epochs):
    settings = Training(epochs=epochs, update_tokens=200, warmup=30, learning_rate=0.006, average_best=1, cooldown=0.5)
    model = network(encoder_layers=1)
    Trainer(Translation(model, cipher_corpus(500), cipher_corpus(20, 1), settings), settings, folder, "", 1).run()
    return model.eval().requires_grad_(False)


@pytest.fixture(scope="module")
def unsure(tmp_path_factory):
    """Half-trained, so that beams compete and end at different steps."""
    return trained(tmp_path_factory.mktemp("unsure"), 2)


@pytest.fixture(scope="module")
def discriminator():
    torch.manual_seed(0)
    model = Discriminator(torch.randn(VOCABULARY, 8), layers=3, width=12).eval().requires_grad_(False)
    for weight in model.lstm.parameters():
        weight *= 5
    model.output.weight *= 10
    return model


def search(model, sources, limits, beam=4, steering=None):
    stepper = TransformerStepper(model, Packed.of(sources, CPU), 1)
    return beam_search(stepper, limits, beam, steering and GuidedScorer(steering, len(sources), EOS))


def test_a_trained_model_solves_a_task_with_a_known_answer(tmp_path):
    unseen = cipher_corpus(40, seed=2)
    sources, targets = ([unseen.take(np.array([row]))[0].tolist() for row in range(side, 80, 2)] for side in (0, 1))
    outputs = search(trained(tmp_path, 18), sources, [20] * 40)
    assert sum(output == target for output, target in zip(outputs, targets, strict=True)) >= 34


@pytest.mark.parametrize("beam", [1, 4])
def test_cached_batched_search_equals_an_uncached_one(unsure, beam):
    expected = [
        reference_model.beam_search(reference_model.next_log_probs(unsure, source, 1), limit, beam)
        for source, limit in zip(SOURCES, LIMITS, strict=True)
    ]
    assert search(unsure, SOURCES, LIMITS, beam) == expected


def test_batch_neighbours_change_nothing(unsure):
    alone = [search(unsure, [source], [limit])[0] for source, limit in zip(SOURCES, LIMITS, strict=True)]
    assert search(unsure, SOURCES, LIMITS) == search(unsure, SOURCES[::-1], LIMITS[::-1])[::-1] == alone


def test_a_fixed_copy_finds_the_same_and_in_bf16_nearly_the_same_scores(unsure):
    many, limits = SOURCES * 7, LIMITS * 7
    assert search(unsure.fixed(torch.float32), many, limits) == search(unsure, SOURCES, LIMITS) * 7
    exact, coarse = (
        TransformerStepper(model, Packed.of(SOURCES, CPU), 1).log_probs()
        for model in (unsure, unsure.fixed(torch.bfloat16))
    )
    torch.testing.assert_close(coarse.exp(), exact.exp(), atol=0.02, rtol=0)


def test_workers_find_the_same_and_leave_the_threads_as_they_were():
    translator = Translator(ROOT / "tests/data/format-1/model")
    sources = [tuple(random_ids(np.random.default_rng(seed))) for seed in range(40)]
    alone = translator.search(sources, "it")
    translator.forget()
    torch.set_num_threads(2)
    try:
        assert translator.search(sources, "it") == alone and torch.get_num_threads() == 2
    finally:
        torch.set_num_threads(1)


def test_a_batch_shrinks_with_the_beam_and_with_the_memory():
    def largest(beam, memory=1e12):
        translator = Translator(ROOT / "tests/data/format-1/model", beam)
        translator.batch_bytes = memory
        return max(map(len, translator.batches([(5,) * 20] * 5000)))

    assert largest(4) >= 8 * largest(32) and largest(32) > largest(32, 1e6) >= 1


@pytest.mark.parametrize("vocabulary", [3, 700, 4099])
def test_the_blockwise_top_equals_topk(vocabulary):
    values = torch.randn(50, vocabulary, generator=torch.Generator().manual_seed(0))
    values[0, -1] = 9
    assert torch.equal(top_tokens(values, 5)[1], values.topk(min(5, vocabulary)).indices)


def test_guidance_with_no_weight_is_plain_decoding(unsure, discriminator):
    steering = Steering(Guide(discriminator), "feminine", 0)
    assert search(unsure, SOURCES, LIMITS, steering=steering) == search(unsure, SOURCES, LIMITS)


@pytest.mark.parametrize(
    ("gender", "weight", "candidates"), [("feminine", 1, 200), ("masculine", 5, 200), ("feminine", 5, 8)]
)
def test_cached_pruned_guidance_equals_rereading_every_prefix(
    unsure, discriminator, monkeypatch, gender, weight, candidates
):
    monkeypatch.setattr(guidance, "CANDIDATES", candidates)

    def bonus(prefixes):
        logits = discriminator(torch.tensor(prefixes))[:, -1]
        return (weight * F.logsigmoid(logits if gender == "feminine" else -logits)).tolist()

    expected = [
        reference_model.beam_search(reference_model.next_log_probs(unsure, source, 1), limit, 4, EOS, bonus, candidates)
        for source, limit in zip(SOURCES, LIMITS, strict=True)
    ]
    guided = search(unsure, SOURCES, LIMITS, steering=Steering(Guide(discriminator), gender, weight))
    assert guided == expected != search(unsure, SOURCES, LIMITS)


def test_a_search_within_a_lattice_finds_its_likeliest_path(unsure):
    lattice = (((20, 23), (20, 24), (21, 22)), ((5, 6),), ((23,), (25,)), ((EOS,),))
    paths = [list(chain(*forms)) for forms in product(*lattice)]

    def score(source, path):
        return -F.cross_entropy(reference_model.logits(unsure, [source], [path], [1])[0], torch.tensor(path))

    stepper = WithinLattice(TransformerStepper(unsure, Packed.of(SOURCES, CPU), 1), [lattice] * len(SOURCES))
    assert beam_search(stepper, [20] * len(SOURCES), 8) == [max(paths, key=partial(score, ids)) for ids in SOURCES]


def test_the_chosen_weight_is_the_smallest_that_helps_most_and_keeps_bleu():
    item = Item(
        "", "fr-it", "", "oggi a casa sono stanca e sola", terms=(Term("stanca", "stanco"), Term("sola", "solo"))
    )
    outputs = {0: "oggi a casa sono stanco e solo", 1: "oggi a casa sono stanca e solo", 8: "stanca sola"}
    assert choose_lambda([item], lambda weight: [outputs.get(weight, outputs[1])], [0, 1, 2, 8]) == 1
