"""The demo, cut small, from each way of installing. `make test-install` runs these."""

import os
import subprocess
import venv

import pytest
import yaml

from support import ROOT, SMALL_STUDY, program, read_csv

pytestmark = pytest.mark.install

CONSTRAINTS = ROOT / "envs" / "constraints.txt"


def assert_demo_runs(folder, *command):
    folder.mkdir()
    (folder / "config.yaml").write_text(yaml.safe_dump(SMALL_STUDY | {"models": ["B"]}))
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    subprocess.run([*command, "--cores", "all"], cwd=folder, env=environment, check=True)
    assert set(read_csv(folder / "results/demo/scores.csv").decoding) == {"zero_shot", "pivot"}


@pytest.fixture(scope="module")
def scripts(tmp_path_factory):
    """A new environment. Both routes share it, because the libraries take the time."""
    folder = tmp_path_factory.mktemp("environment")
    venv.create(folder, with_pip=True)
    return folder / "bin"


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_an_installed_package_runs_the_demo_in_an_empty_folder(tmp_path, scripts, route):
    pip, package = [scripts / "pip", "--quiet"], f"git+{ROOT.as_uri()}"
    if route == "wheel":
        subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT], check=True)
        (package,) = tmp_path.glob("*.whl")
    subprocess.run([*pip, "uninstall", "--yes", "genderbridge"], check=True)
    subprocess.run([*pip, "install", "--no-compile", "--constraint", CONSTRAINTS, package], check=True)
    assert_demo_runs(tmp_path / "l'été vide", scripts / "genderbridge", "run")


def test_the_conda_environment_runs_the_demo(tmp_path):
    prefix, micromamba = tmp_path / "environment", program("micromamba")
    subprocess.run([micromamba, "create", "-qy", "-p", prefix, "-f", ROOT / "envs/environment.yaml"], check=True)
    subprocess.run([prefix / "bin/pip", "install", "--quiet", "--no-deps", ROOT], check=True)
    assert_demo_runs(tmp_path / "empty", prefix / "bin/genderbridge", "run")
