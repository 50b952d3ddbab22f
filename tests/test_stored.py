"""What format version 1 holds, from tiny runs of the demo, still opens, and is not trained again."""

import json
import pickle
import shutil
import tarfile
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

from genderbridge.core.settings import Training
from genderbridge.nmt.model.folder import CODEC, WEIGHTS, load_model, save_model
from genderbridge.nmt.training.objectives import Translation
from genderbridge.nmt.training.progress import read_progress
from genderbridge.nmt.training.state import restore_state
from support import CPU, ROOT, TRAIN, cli, read_csv, run_workflow, trained_in

STORED = ROOT / "tests" / "data" / "format-1"
OPTIONS = ("--from", "fr", "--to", "it", "--via", "en", "--gender", "feminine")


@pytest.mark.parametrize("options", [OPTIONS[:-2], OPTIONS])
def test_a_model_translates_as_it_did_and_its_guide_opens(options):
    """None of the translations is about its speaker, so the guide changes none."""
    printed = cli("translate", STORED / "model", *options, stdin=(STORED / "sources.fr").read_text()).stdout
    assert printed == (STORED / "translations.it").read_text()


def test_resume_state_opens_whole():
    objective = Translation(load_model(STORED / "model", CPU)[1], TRAIN, TRAIN, Training())
    restore_state(STORED / "state.safetensors", objective.modules, objective.optimisers)
    stored, moments = load_file(STORED / "state.safetensors"), objective.optimisers["model"].state
    for index, (name, weight) in enumerate(objective.modules.named_parameters()):
        assert torch.equal(weight, stored[f"weights/{name}"])
        assert torch.equal(moments[weight]["exp_avg"], stored[f"model/{index}/exp_avg"])
    assert read_progress(STORED / "state.safetensors").finished


def test_scores_give_a_report(tmp_path):
    assert cli("report", STORED, "--out", tmp_path).exit_code == 0
    assert (tmp_path / "tables" / "headline.tex").exists()


def test_loading_a_model_runs_no_pickled_code(tmp_path):
    class Payload:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    folder = shutil.copytree(STORED / "model", tmp_path / "model")
    (folder / WEIGHTS).write_bytes(pickle.dumps(Payload()))
    assert "damaged" in cli("translate", folder, *OPTIONS, stdin="Oui\n").stderr
    assert not (tmp_path / "ran").exists()


def half_zeroed(path):
    content = path.read_bytes()
    path.write_bytes(content[: len(content) // 2].ljust(len(content), b"\0"))


def cut_short(path):
    path.write_bytes(path.read_bytes()[:500])


def with_fewer_pieces(path):
    codec = json.loads(path.read_text())
    path.write_text(json.dumps(codec | {"pieces": codec["pieces"][:-1]}))


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        (WEIGHTS, half_zeroed),
        (WEIGHTS, cut_short),
        ("guide.safetensors", half_zeroed),
        (CODEC, cut_short),
        (CODEC, with_fewer_pieces),
        ("model.json", half_zeroed),
    ],
)
def test_a_damaged_file_is_named(tmp_path, name, damage):
    damage(shutil.copytree(STORED / "model", tmp_path / "model") / name)
    result = cli("translate", tmp_path / "model", *OPTIONS, stdin="Je suis seul.\n")
    assert result.exit_code == 1 and name in result.stderr and not result.stdout


def test_a_new_model_knows_its_codec_from_another_of_the_same_size(tmp_path):
    card, network, codec = load_model(STORED / "model", CPU)
    save_model(tmp_path, card, network.state_dict(), STORED / "model" / CODEC)
    codec.pieces[5], codec.pieces[6] = codec.pieces[6], codec.pieces[5]
    codec.save(tmp_path / CODEC)
    assert "codec.json is damaged, or another model's" in cli("translate", tmp_path, *OPTIONS[:4], stdin="Oui\n").stderr


def unpacked(name, folder):
    with tarfile.open(STORED / f"{name}-study.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder / "results" / "demo"


def weights_in(results):
    return {path.relative_to(results): path.read_bytes() for path in results.glob("models/*/*/*/*.safetensors")}


def test_a_finished_study_trains_nothing_again(tmp_path):
    results = unpacked("finished", tmp_path)
    weights, scores = weights_in(results), read_csv(results / "scores.csv").query("decoding == 'pivot'")
    printed = run_workflow(tmp_path, "--omit-from", "probe")
    assert printed.count("already trained") == 7 and not trained_in(printed)
    assert weights_in(results) == weights and len(weights) == 6
    both = scores.merge(read_csv(results / "scores.csv"), on=list(scores.columns[:11]))
    assert len(both) == len(scores) and both.value_y.tolist() == pytest.approx(
        both.value_x.tolist(), nan_ok=True, abs=1
    )


def test_a_killed_study_carries_on_from_its_saved_step(tmp_path):
    results = unpacked("killed", tmp_path / "killed")
    printed = run_workflow(
        tmp_path / "killed", *(f"results/demo/models/en/{model}/1/{WEIGHTS}" for model in ("B+AUX", "B+ADV"))
    )
    assert trained_in(printed) == {"train/en/B+ADV/1"} and "resuming after step 119" in printed
    resumed, unbroken = (
        read_csv(folder / "work/training/en/B+ADV/1/history.csv")
        for folder in (results, unpacked("finished", tmp_path))
    )
    assert resumed.to_numpy() == pytest.approx(unbroken.to_numpy(), rel=1e-3)


def test_a_model_whose_state_is_gone_is_set_aside_before_it_is_trained_again(tmp_path):
    results = unpacked("finished", tmp_path)
    shutil.rmtree(results / "work")
    run_workflow(tmp_path, "--until", "open_store")
    assert (results / "trainings/models/en/B/1/run-unknown" / WEIGHTS).read_bytes() == (
        results / "models/en/B/1" / WEIGHTS
    ).read_bytes()
