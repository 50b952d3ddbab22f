"""What release 0.1.0 wrote, from a tiny run of the demo, still opens."""

import pickle
import shutil
from pathlib import Path

import torch
from safetensors.torch import load_file

from genderbridge.core.settings import Training
from genderbridge.nmt.model.folder import WEIGHTS, load_model
from genderbridge.nmt.training.objectives import Translation
from genderbridge.nmt.training.state import read_progress, restore_state
from support import CPU, ROOT, TRAIN, cli

STORED = ROOT / "tests" / "data" / "format-1"
OPTIONS = ("--from", "fr", "--to", "it", "--via", "en", "--gender", "feminine")


def test_a_model_and_its_guide_translate_as_they_did():
    printed = cli("translate", STORED / "model", *OPTIONS, stdin=(STORED / "sources.fr").read_text()).stdout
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
