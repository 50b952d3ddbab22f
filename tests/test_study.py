import pytest

from genderbridge.core.code import imported_modules, own_fingerprint
from genderbridge.core.errors import UserError
from genderbridge.core.settings import Study
from genderbridge.study.inputs import Inputs
from genderbridge.study.resolve import _keys, layered_config, load_study
from support import ROOT, write


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"brigdes": ["en"]}, "brigdes: no such setting; did you mean bridges"),
        ({"training": {"epoch": 1}}, "training.epoch: no such setting; did you mean training.epochs"),
        ({"training": {"epochs": 0}}, "training.epochs: .*greater than 0"),
        ({"training": {"learning_rate": "nan"}}, "training.learning_rate"),
        ({"model": {"heads": 7}}, "model: heads"),
        ({"models": ["Q"]}, "models.0"),
        ({"bridges": ["ru"]}, "bridges: ru is not among languages"),
        ({"bridges": ["fr"]}, "directions: fr-it needs two languages"),
        ({"bridges": []}, "bridges: must not be empty"),
        ({"seeds": [1, 1]}, "seeds: 1 is there twice"),
        ({"study": "dmeo"}, "study: there is no study"),
        ({"name": "reference"}, "name:"),
    ],
)
def test_a_bad_setting_is_refused_by_name(config, message):
    with pytest.raises(UserError, match=message):
        load_study(config)


def test_the_thesis_has_its_own_settings_and_none_of_the_demo():
    study = load_study({"study": "thesis", "training": {"warmup": "9000"}})
    assert (study.model.width, study.model.encoder_layers, study.model.dropout) == (512, 5, 0.2)
    assert (study.training.update_tokens, study.training.epochs, study.training.warmup) == (24_568, 64, 9000)
    assert (study.subwords.merges, study.continuation.aux_weight, study.guidance.enabled) == (20_000, 0.1, False)


def test_an_own_study_extends_another_and_replaces_its_source(tmp_path):
    lines = ["extends: tatoeba", "languages: [en, de, es, fr, it, no]", "corpus: {format: plain, path: '{data}/c'}"]
    study = load_study({"study": write(tmp_path / "mine.yaml", *lines, "training: {learning_rate: 1e-4}"), "data": "d"})
    assert (study.name, study.languages[-1], study.training.learning_rate) == ("mine", "no", 1e-4)
    assert (study.corpus.path, study.corpus.url, study.model.width) == ("d/c", None, 128)


def test_the_random_start_study_reads_and_holds_out_what_tatoeba_does():
    aligned, random = (load_study({"study": name}) for name in ("tatoeba", "tatoeba-random-start"))
    assert Inputs(random).item_directions("tatoeba") == Inputs(aligned).item_directions("tatoeba")
    assert random.equalised_bridges == aligned.equalised_bridges and random.seeds == aligned.seeds
    assert random.training == aligned.training.model_copy(update={"align_embeddings": False})
    assert not random.runs_fudge and not random.is_guided


def test_missing_closed_data_says_where_it_goes_and_names_the_open_studies(tmp_path):
    with pytest.raises(UserError) as refusal:
        Inputs(load_study({"study": "thesis", "data": str(tmp_path)})).require()
    for expected in ("MULTILINGUAL_v1.2.tsv", f"{tmp_path}/must-c/en-XX/data", "tatoeba and ted"):
        assert expected in str(refusal.value)


def test_missing_open_data_is_planned_as_downloads(tmp_path):
    urls = Inputs(load_study({"study": "ted", "data": str(tmp_path)})).downloads()
    assert urls[tmp_path / "opus/TED2020/cs-de.txt.zip"].endswith("/OPUS-TED2020/v1/moses/cs-de.txt.zip")


def test_a_stage_depends_on_its_own_code_alone():
    training, report = (
        imported_modules("genderbridge.study.jobs.train"),
        imported_modules("genderbridge.study.jobs.report"),
    )
    assert "genderbridge.nmt.training.loss" in training - report
    assert "genderbridge.report.figures" in report - training


@pytest.mark.parametrize(
    "module", ["study.jobs.measure", "study.jobs.score", "study.jobs.report", "evaluation.evaluate"]
)
def test_scoring_and_reporting_stay_clear_of_the_networks(module):
    assert not [name for name in imported_modules(f"genderbridge.{module}") if ".model." in name]


def test_every_setting_is_documented():
    page = (ROOT / "docs" / "settings.md").read_text()
    assert not [key for key in _keys(Study) if f"`{key}`" not in page and f"{key.split('.')[-1]}`" not in page]


def test_the_conda_environment_has_the_pinned_versions():
    pins = [line.split()[-1] for line in (ROOT / "envs/environment.yaml").read_text().splitlines() if "==" in line]
    assert pins and set(pins) <= set((ROOT / "envs/constraints.txt").read_text().split())


def test_a_study_file_names_its_folder_and_passes_no_name_on(tmp_path):
    first = write(tmp_path / "first.yaml", "extends: demo", "name: second")
    assert load_study({"study": first}).results.name == "second"
    assert load_study({"study": write(tmp_path / "third.yaml", "extends: first.yaml")}).results.name == "third"


def test_a_configfile_with_a_whole_study_is_that_study(tmp_path):
    default, mine = write(tmp_path / "config.yaml", "study: demo"), tmp_path / "mine.yaml"
    write(mine, (ROOT / "docs" / "data.md").read_text().split("```yaml")[1].split("```")[0])
    assert load_study(layered_config(default, [mine], {"seeds": [2]})) == load_study({"study": mine, "seeds": [2]})
    overlaid = load_study(layered_config(default, [write(tmp_path / "few.yaml", "models: [B]")], {}))
    assert (overlaid.name, overlaid.models) == ("demo", ["B"])


def test_settings_are_taken_as_they_are_meant(tmp_path):
    study = load_study(
        layered_config(write(tmp_path / "config.yaml"), [], {"name": 2024, "seeds": 3, "bridges": "en,es"})
    )
    assert (study.name, study.seeds, study.bridges) == ("2024", [3], ["en", "es"])


def test_must_she_into_english_is_refused_by_name():
    with pytest.raises(UserError, match="has no direction fr-en"):
        Inputs(load_study({"bridges": ["es"], "directions": ["fr-en"], "guidance": {"enabled": False}})).require()


@pytest.mark.parametrize(
    ("before", "after", "counts"),
    [
        ('def f():\n    """Old."""\n    return (1)', 'def f():\n    """New."""\n    return 1  # why', False),
        ("if a:\n    b\nc", "if a:\n    b\n    c", True),
        ("if a:\n    b\n    c", "if a:\n    b\nelse:\n    c", True),
        ("x[a:]", "x[:a]", True),
        ("{a: b, **c}", "{**b, a: c}", True),
        ("x = 1", "x = '1'", True),
    ],
)
def test_a_fingerprint_follows_the_code_and_not_its_comments(tmp_path, monkeypatch, before, after, counts):
    monkeypatch.setattr("genderbridge.core.code.PACKAGE", tmp_path)
    first, second = (write(tmp_path / f"{tmp_path.name}_{n}.py", text) for n, text in enumerate((before, after)))
    assert (own_fingerprint(f"genderbridge.{first.stem}") != own_fingerprint(f"genderbridge.{second.stem}")) == counts
