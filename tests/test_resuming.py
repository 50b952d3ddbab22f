"""Trainings that are interrupted, run out of disk, or blow up."""

import pickle
from pathlib import Path

import pytest
import torch
from transformers import MT5Config, MT5ForConditionalGeneration

from genderbridge.core import settings
from genderbridge.core.errors import UserError
from genderbridge.core.items import GENDERS
from genderbridge.gender.speakers import Spoken
from genderbridge.nmt.model.discriminator import Discriminator
from genderbridge.nmt.training import loop
from genderbridge.nmt.training.discrimination import Discrimination, LabelledSentences
from genderbridge.nmt.training.fine_tuning import FineTuning
from genderbridge.nmt.training.loop import Trainer
from genderbridge.nmt.training.objectives import Adversarial, Auxiliary
from genderbridge.nmt.training.progress import read_progress
from support import TRAIN, VALID, VOCABULARY, trainer


class Killed(Exception):
    pass


@pytest.fixture(autouse=True)
def saving_after_every_update(monkeypatch):
    monkeypatch.setattr(loop, "SAVE_EVERY_SECONDS", 0)


def discriminator_trainer(folder):
    torch.manual_seed(0)
    recipe = settings.DiscriminatorTraining(epochs=2, batch_sentences=5)
    spoken = [Spoken(text=str(7**number), language="it", gender=GENDERS[number % 2], group="") for number in range(20)]
    examples = LabelledSentences(spoken, lambda text, _: list(map(int, text)))
    model = Discriminator(torch.randn(10, 6), layers=3, width=8, dropout=0.5)
    return Trainer(Discrimination(model, examples, examples, recipe), recipe, folder, "", 1)


def mt5_trainer(folder):
    torch.manual_seed(0)
    recipe = settings.FineTune(epochs=2, batch_sentences=10, learning_rate=0.01)
    config = MT5Config(vocab_size=VOCABULARY, d_model=16, d_kv=8, d_ff=16, num_layers=1, num_heads=2, dropout_rate=0.1)
    return Trainer(FineTuning(MT5ForConditionalGeneration(config), TRAIN, VALID, recipe), recipe, folder, "", 1)


TRAINERS = {
    "B": trainer,
    "B in bf16": lambda folder: trainer(folder, precision="bf16"),
    "AUX": lambda folder: trainer(folder, Auxiliary),
    "ADV": lambda folder: trainer(folder, Adversarial),
    "discriminator": discriminator_trainer,
    "mT5": mt5_trainer,
}


def before_update(run, number, action):
    original, first = run.objective.backward, []

    def backward(update):
        first.append(run.progress.step)
        if run.progress.step - first[0] + 1 == number:
            action()
        return original(update)

    run.objective.backward = backward
    return run


def kill():
    raise Killed


def assert_same(first, second):
    torch.testing.assert_close(first, second, atol=0, rtol=0)


@pytest.mark.parametrize("kind", TRAINERS)
def test_a_resumed_training_equals_an_unbroken_one(tmp_path, kind):
    parent = None
    if kind in ("AUX", "ADV"):
        first_stage = trainer(tmp_path / "parent", epochs=1)
        first_stage.run()
        parent = first_stage.checkpoints.state
    unbroken = TRAINERS[kind](tmp_path / "unbroken")
    expected = unbroken.run(parent)
    for _ in range(2):
        with pytest.raises(Killed):
            before_update(TRAINERS[kind](tmp_path / "broken"), 4, kill).run(parent)
    # It would be killed here too, if it did not pick up after those six updates.
    resumed = before_update(TRAINERS[kind](tmp_path / "broken"), 5, kill)
    assert_same(resumed.run(parent), expected)
    assert resumed.progress.history == unbroken.progress.history


@pytest.mark.parametrize(("began", "later"), [("fp32", "bf16"), ("bf16", "fp32")])
def test_a_training_keeps_its_precision_on_a_machine_that_would_choose_another(tmp_path, began, later):
    with pytest.raises(Killed):
        before_update(trainer(tmp_path / "moved", precision=began), 4, kill).run()
    moved = trainer(tmp_path / "moved", precision=later)
    assert_same(moved.run(), trainer(tmp_path / "stayed", precision=began).run())
    assert read_progress(moved.checkpoints.state).hardware.startswith(f"{began} on cpu")


def test_a_half_written_checkpoint_is_never_read(tmp_path):
    with pytest.raises(Killed):
        (broken := before_update(trainer(tmp_path / "broken"), 6, kill)).run()
    for name in ("state", "step-8", "average"):
        broken.checkpoints.state.with_name(f".{name}.safetensors.partial").write_bytes(b"half")
    assert_same(trainer(tmp_path / "broken").run(), trainer(tmp_path / "unbroken").run())


def test_state_from_other_settings_is_not_used_and_outlasts_a_typo(tmp_path, caplog):
    with pytest.raises(Killed):
        before_update(trainer(tmp_path, stamp="meant"), 6, kill).run()
    with pytest.raises(Killed):
        (typo := before_update(trainer(tmp_path, stamp="typo"), 3, kill)).run()
    assert typo.progress.step == 3 and "afresh" in caplog.text
    before_update(trainer(tmp_path, stamp="meant"), 6, kill).run()
    kept = sorted(path.relative_to(tmp_path).as_posix() for path in tmp_path.glob("*/*.safetensors"))
    assert kept == ["run-meant/average.safetensors", "run-meant/state.safetensors", "run-typo/state.safetensors"]


def test_only_the_best_checkpoints_are_kept_while_training(tmp_path):
    with pytest.raises(Killed):
        before_update(trainer(tmp_path, checkpoints_per_epoch=4, average_best=2), 7, kill).run()
    assert len(list(tmp_path.glob("*/step-*"))) == 2


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_stops_with_a_message_and_loses_nothing(tmp_path):
    run = trainer(tmp_path / "full")
    before_update(run, 6, lambda: run.checkpoints.state.with_name(".state.safetensors.partial").symlink_to("/dev/full"))
    with pytest.raises(UserError, match=r"no space is left for .*state"):
        run.run()
    assert read_progress(run.checkpoints.state).step == 5
    assert_same(trainer(tmp_path / "full").run(), trainer(tmp_path / "roomy").run())


def test_a_loss_that_stops_being_finite_leaves_the_last_good_state(tmp_path):
    run = trainer(tmp_path / "broken")
    before_update(run, 6, lambda: run.objective.network.embedding.data.fill_(torch.nan))
    with pytest.raises(UserError, match="stopped being finite"):
        run.run()
    assert_same(trainer(tmp_path / "broken").run(), trainer(tmp_path / "unbroken").run())


def test_an_absurd_learning_rate_gives_no_model(tmp_path):
    with pytest.raises(UserError, match="stopped being finite"):
        trainer(tmp_path, learning_rate=1e30).run()
    assert not list(tmp_path.glob("*/average*"))


def test_a_pickle_in_place_of_the_state_is_refused_unrun(tmp_path):
    class Payload:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    run = trainer(tmp_path)
    run.checkpoints.state.parent.mkdir()
    run.checkpoints.state.write_bytes(pickle.dumps(Payload()))
    with pytest.raises(UserError, match="damaged"):
        run.run()
    assert not (tmp_path / "ran").exists()
