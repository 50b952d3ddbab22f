import numpy as np
import pytest
import torch
from benchmarks.convergence import Plain

from genderbridge.core.settings import Training
from genderbridge.nmt.model.folder import write_tensors
from genderbridge.nmt.training.batches import Batch, plan_epoch
from genderbridge.nmt.training.checkpoints import average
from genderbridge.nmt.training.loop import Trainer
from genderbridge.nmt.training.loss import smoothed_loss
from genderbridge.nmt.training.objectives import Adversarial, Auxiliary, Translation
from support import CPU, TRAIN, VALID, network, trainer

EVERYTHING = np.concatenate([np.arange(0, 80, 2), np.arange(1, 80, 2)])


@pytest.mark.parametrize("both_ways", [False, True])
def test_an_epoch_translates_every_pair_once_in_each_direction(both_ways):
    batches = plan_epoch(TRAIN, np.arange(0, 80, 1 + both_ways), 60, both_ways, np.random.default_rng(0))
    assert sorted(np.concatenate(batches)) == list(range(80))
    assert all(40 < TRAIN.lengths[rows ^ 1].sum() < 80 for rows in batches)


@pytest.mark.parametrize("step", [1, 4000, 8000, 50_000])
def test_the_default_schedule_is_the_thesis_formula(step):
    rate = Translation(network(), TRAIN, VALID, Training()).learning_rate(step, 0.9)
    assert rate == pytest.approx(2 * 32**-0.5 * min(step**-0.5, step * 8000**-1.5))


def test_aux_is_the_weighted_distance_and_a_step_on_it_closes_the_distance():
    model, batch = network(), Batch.of(TRAIN, EVERYTHING, CPU)
    objective = Auxiliary(model, TRAIN, VALID, Training(), 0.1)

    def distance():
        means = [model.encode(Batch.of(TRAIN, np.array([row]), CPU).source).mean(0) for row in range(80)]
        return sum((means[row] - means[row + 1]).square().sum() for row in range(0, 80, 2)).item()

    before, encoded = distance(), model.encode(batch.source)
    encoded.retain_grad()
    per_token = objective.penalty(encoded, batch) / len(batch.target.tokens)
    assert per_token.item() == pytest.approx(0.1 * before / TRAIN.lengths[1::2].sum(), rel=1e-4)
    per_token.backward()
    assert encoded.grad.abs().sum(1).all()
    torch.optim.SGD(model.parameters(), 0.01).step()
    assert distance() < before


def test_a_step_on_the_adversarial_loss_lowers_the_frozen_classifiers_confidence():
    model, batch = network(), Batch.of(TRAIN, EVERYTHING, CPU)
    objective = Adversarial(model, TRAIN, VALID, Training(), 0.1, bridge=0)
    truth = (batch.source_languages == 0).long()[batch.source.rows, None]

    def confidence():
        return objective.classifier(model.encode(batch.source)).softmax(1).gather(1, truth).mean().item()

    def step(optimiser):
        objective.modules.zero_grad()
        objective.penalty(model.encode(batch.source), batch).backward()
        optimiser.step()

    for _ in range(30):
        step(objective.optimisers["classifier"])
    before = confidence()
    step(torch.optim.Adam(model.parameters(), 1e-3))
    assert before > 0.9 and confidence() < before - 0.01


def test_the_classifiers_own_loss_does_not_reach_the_encoder():
    model, batch = network(), Batch.of(TRAIN, EVERYTHING, CPU)
    Adversarial(model, TRAIN, VALID, Training(), 0, bridge=0).penalty(model.encode(batch.source), batch).backward()
    assert not model.embedding.grad.any()


def test_a_child_takes_its_parents_last_state_but_none_of_its_checkpoints(tmp_path):
    parent = trainer(tmp_path / "parent")
    parent.run()
    child = trainer(tmp_path / "child", learning_rate=1e-12, epochs=1)
    weights = child.run(parent.checkpoints.state)
    torch.testing.assert_close(weights, parent.objective.network.state_dict())
    steps = {moments["step"].item() for moments in child.objective.optimisers["model"].state.values()}
    assert steps == {child.progress.step} and child.progress.step == parent.progress.step * 3 // 2


def test_the_best_checkpoints_are_averaged_and_patience_stops_training(tmp_path):
    run = trainer(tmp_path, epochs=20, patience=3, average_best=2)
    losses = iter([5, 2, 1, 4, 3, 6, 0])
    embeddings = []

    def validate():
        embeddings.append(run.objective.network.embedding.clone())
        return next(losses)

    run.objective.validate = validate
    torch.testing.assert_close(run.run()["embedding"], (embeddings[1] + embeddings[2]) / 2)
    assert len(run.progress.history) == 6


def test_averaging_ones_and_threes_gives_twos_in_tied_weights_too(tmp_path):
    for value in (1, 3):
        write_tensors(tmp_path / str(value), dict.fromkeys(("embedding", "output"), torch.full((2, 2), float(value))))
    assert all((weight == 2).all() for weight in average([tmp_path / "1", tmp_path / "3"]).values())


def test_the_fast_path_has_a_plain_ones_validation_loss_after_each_update(tmp_path):
    settings = Training(epochs=6, checkpoints_per_epoch=4, update_tokens=100, warmup=5, learning_rate=0.003)
    curves = []
    for kind in (Translation, Plain):
        run = Trainer(kind(network(), TRAIN, VALID, settings), settings, tmp_path / kind.__name__, "", 1)
        run.run()
        curves.append([row["valid_loss"] for row in run.progress.history])
    assert curves[0] == pytest.approx(curves[1], rel=2e-3) and curves[0][-1] < 0.7 * curves[0][0]


def test_the_losss_gradient_is_the_same_each_time_on_two_threads():
    random = torch.Generator().manual_seed(0)
    states, weight = torch.randn(1500, 128, generator=random), torch.randn(200, 128, generator=random).requires_grad_()
    targets = torch.randint(5, (1500,), generator=random)
    torch.set_num_threads(2)
    try:
        first, *others = (
            torch.autograd.grad(smoothed_loss(states, weight, targets, 0.1), weight)[0] for _ in range(20)
        )
    finally:
        torch.set_num_threads(1)
    assert all(torch.equal(first, other) for other in others)
