import json
import os
import re
import shlex
import sys
from itertools import product

from pydantic_core import to_jsonable_python

from genderbridge.core.pairs import pair_name
from genderbridge.core.paths import PACKAGE, WORKFLOW_ROOT
from genderbridge.core.code import code_fingerprint, imported_modules, own_fingerprint
from genderbridge.core.files import checksum
from genderbridge.core.variants import addition_of, parent_of
from genderbridge.languages.rules import own_rule_files
from genderbridge.study.size import is_small
from genderbridge.study.trainings import FORMAT_FILE, STORE

OUT = STUDY.results.as_posix()
WORK = f"{OUT}/work"
LOGS = f"{OUT}/logs"
TRAININGS = f"{OUT}/{STORE}"
CELL = "{bridge}/{model}/{seed}"
PLAN = INPUTS.plan
MOST_THREADS = 16 if is_small(STUDY) else 64  # more would only wait for each other
TRANSLATOR_GPU = "shared" if is_small(STUDY) else "own"
GRID = {"bridge": STUDY.bridges, "model": STUDY.models, "seed": STUDY.seeds}
CELLS = [dict(zip(GRID, map(str, values))) for values in product(*GRID.values())]

# With `--sdm conda`, the environment brings the libraries, and the package comes from where it is now.
ENVIRONMENT = str(WORKFLOW_ROOT / "envs" / "environment.yaml")
USES_CONDA = any(method.name == "CONDA" for method in workflow.deployment_settings.deployment_method)
PYTHON = ["env", f"PYTHONPATH={PACKAGE.parent}", "python"] if USES_CONDA else [sys.executable]
RUNNER = shlex.join([*PYTHON, "-m", "genderbridge.study.jobs"]).replace("{", "{{").replace("}", "}}")
RUN_JOB = " ".join([RUNNER, "{params.job:q} {log:q} {threads} <<< {params.files:q}"])


def one_of(names):
    return "|".join(map(re.escape, names)) or "(?!)"


wildcard_constraints:
    bridge="[a-z]+",
    pair="[a-z]+-[a-z]+",
    model=r"[BR](\+[A-Z]+)?",
    seed=r"\d+",
    system="standard|tagged",
    test_set=one_of(source.name for source in STUDY.test_sets),
    unit=one_of(PLAN.everything),


def job(module, *keys, **values):
    """A job's own settings and its code's fingerprint: a change to either reruns it, and nothing else does.

    `keys` name settings of the study. A value in `values` may be a function of the wildcards. A job with
    `recipes` trains, and the code that it imports counts only by those recipes' versions, which its receipt holds.
    """

    def describe(wildcards):
        settings = {key: getattr(STUDY, key) for key in keys} | dict(wildcards.items())
        settings |= {key: value(wildcards) if callable(value) else value for key, value in values.items()}
        name = f"genderbridge.study.jobs.{module}"
        code = [(own_fingerprint if "recipes" in values else code_fingerprint)(name)]
        if "genderbridge.languages.rules" in imported_modules(name):
            code += map(checksum, own_rule_files())
        return json.dumps({"module": module, "code": code, "settings": to_jsonable_python(settings)})

    return describe


def files(wildcards, input, output):
    """The job gets its named files as arguments. Its receipt covers the unnamed ones too."""
    named = {name: paths for side in (input, output) for name, paths in side.items()}
    return json.dumps({"named": named, "inputs": list(input), "outputs": list(output)})


def written_by(folder):
    return lambda wildcards: PLAN.everything[folder.format(**wildcards)]


def runs_in(folder):
    return lambda wildcards: f"{TRAININGS}/{folder.format(**wildcards)}"


def recipes_of(wildcards):
    is_aligned = STUDY.training.align_embeddings and not addition_of(wildcards.model)
    return [wildcards.model, "aligned start"] if is_aligned else [wildcards.model]


def shared_threads(rule_name, side_by_side=lambda wildcards: tuple(wildcards)):
    """The cores, divided among the jobs of this rule that the targets call for and that can run at once.

    Finished ones count too, so that a command which is run again trains on as many threads as before.
    """

    def threads(wildcards):
        if workflow.remote_exec:  # a cluster job reads the workflow anew, and must keep to what it was given
            return int(os.environ.get("SLURM_CPUS_PER_TASK", 1))
        cores = workflow.resource_settings.cores or 1  # a cluster has no total; its profile sets the threads
        # As a module, the workflow's rules may carry a prefix.
        jobs = {side_by_side(job.wildcards) for job in workflow.dag.jobs if job.rule.name.endswith(rule_name)}
        return max(1, min(MOST_THREADS, cores // max(1, len(jobs))))

    return threads


def lineage(wildcards):
    """A variant waits for its parent."""
    return wildcards.bridge, parent_of(wildcards.model), wildcards.seed


def gpus(use):
    """Jobs that share a GPU take their places themselves, so only a cluster has to count them."""
    return lambda wildcards: int(use == "own" or workflow.non_local_exec or workflow.remote_exec)


def pairs_of(bridge):
    return [pair_name(bridge, language) for language in STUDY.languages if language != bridge]


def parent_state(wildcards):
    folder = f"{WORK}/training/{wildcards.bridge}/{parent_of(wildcards.model)}/{wildcards.seed}"
    return {"parent": f"{folder}/last.safetensors"} if addition_of(wildcards.model) else {}


def hub_models(wildcards):
    if wildcards.user == "fudge":
        return [STUDY.fudge.pretrained.model]
    return [value for kind, value in PLAN.systems[wildcards.user].spec.legs if kind == "hf"]


def reader_if(is_needed):
    return [f"{WORK}/fetched/reader.json"] if is_needed else []


def system_inputs(wildcards):
    fetched = [f"{WORK}/fetched/{wildcards.outside}.json"] if PLAN.systems[wildcards.outside].spec.has("hf") else []
    return [
        *fetched,
        *reader_if(PLAN.systems[wildcards.outside].settings.gender),
        *INPUTS.system_files(wildcards.outside),
    ]


def system_gpu(wildcards):
    return "own" if PLAN.systems[wildcards.outside].spec.has("hf", "trained") else None


def tests_of(wildcards):
    return FUDGE_TESTS if wildcards.unit in PLAN.fudge else TESTS


def if_guided(**paths):
    return paths if STUDY.is_guided else {}
