"""The Python interface. Nothing here changes a global setting of the caller's process."""

import logging
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from genderbridge.auditing import Outputs, Scored, translate_all, write_results
from genderbridge.core.arguments import sentences_in
from genderbridge.core.errors import ArgumentError
from genderbridge.evaluation.columns import COLUMNS, COMPARISONS, ITEMS, SCORES
from genderbridge.evaluation.setups import outside_setup
from genderbridge.systems.specs import Loader, Spec, distinctly_labelled
from genderbridge.systems.system import Options, System
from genderbridge.testsets.catalogue import TestSet
from genderbridge.testsets.checks import remarks

Place = str | os.PathLike[str]
Translations: TypeAlias = Mapping[str, Iterable[str]] | pd.DataFrame | Iterable[str]


def load_system(
    spec: Place,
    *,
    via: str | None = None,
    gender: str | None = None,
    beam: int | None = None,
    prompt: str | None = None,
    timeout: float | None = None,
    answers: Place | None = None,
    precision: str = "auto",
) -> System:
    """Load a translator, whose `translate(sentences, direction)` returns a list of strings.

    `spec` is a model folder, `hf:NAME`, `chat:MODEL`, `cmd:COMMAND`, `py:FILE.py`, a file of outputs, or several of
    these around their pivots, as in `A >es> B`. `via` and `gender` are as in `System.translate`. `beam` is for models,
    `prompt` for chat models and T5, and `timeout` (seconds) for commands and servers. What the system says is kept in
    memory, or in the folder `answers`, so that it is never asked twice. `precision` is for a model folder.
    """
    options = Options(beam, prompt, timeout, answers=Path(answers) if answers else None, precision=precision)
    return Loader(options).load(Spec.parse(spec)).routed(via, gender)


def score(test: TestSet, outputs: Translations, *, out: Place | None = None) -> pd.DataFrame:
    """Return every score with its 95% interval, in the columns of `genderbridge score --csv`.

    `outputs` has a translation for each of `test.sources`: as one list, or as a list or DataFrame column for each
    system's name. With `out`, a results folder with its report is written there too.
    """
    scored = _scored(test, outputs)
    if out:
        write_results([scored], Path(out))
    return pd.DataFrame(scored.pooled_scores, columns=SCORES)


def compare(test: TestSet, outputs: Translations) -> pd.DataFrame:
    """Return the paired tests of each system in `outputs` against the first, with Holm's correction."""
    return pd.DataFrame(_scored(test, outputs).comparisons, columns=COMPARISONS)


def score_items(test: TestSet, outputs: Translations) -> pd.DataFrame:
    """Return a row for each system and line, with the gender `expected` and the one `found`."""
    return pd.DataFrame(_scored(test, outputs).verdicts(), columns=ITEMS)


def audit(
    systems: Sequence[Place],
    tests: Sequence[TestSet],
    out: Place,
    *,
    via: str | None = None,
    gender: str | None = None,
    beam: int | None = None,
    prompt: str | None = None,
    timeout: float | None = None,
    precision: str = "auto",
) -> pd.DataFrame:
    """Translate, score and report into the folder `out`, as `genderbridge audit` does. Return its `scores.csv`.

    `systems` are specs as for `load_system`, each with an optional `NAME=` before it.
    """
    for name, values in {"systems": systems, "tests": tests}.items():
        if not isinstance(values, list | tuple) or not values:
            raise ArgumentError(f"{name} takes a list that is not empty, not {values!r}")
    options = Options(beam, prompt, timeout, answers=Path(out, "answers"), precision=precision)
    outputs = translate_all(distinctly_labelled(systems), list(map(_checked, tests)), options, via, gender)
    write_results(results := list(map(Scored, outputs)), Path(out))
    return pd.DataFrame([row for result in results for row in result.scores], columns=COLUMNS["scores"])


def _scored(test: TestSet, outputs: Translations) -> Scored:
    named = outputs if isinstance(outputs, Mapping | pd.DataFrame) else None
    results = Outputs(_checked(test))
    for name, values in [("system", outputs)] if named is None else named.items():
        label = "outputs" if named is None else f"outputs[{name!r}]"
        if len(lines := sentences_in(values, label)) != len(test):
            raise ArgumentError(f"{label} has {len(lines)} lines, but the test set has {len(test)}")
        results.lines[outside_setup(str(name), str(name), None, None)] = lines
    if not results.lines:
        raise ArgumentError("outputs holds no system")
    return Scored(results)


def _checked(test: TestSet) -> TestSet:
    if not isinstance(test, TestSet):
        raise ArgumentError(f"a test set comes from load_test_set(name, direction), and is not {test!r}")
    for remark in remarks(test.items):
        logging.getLogger(__name__).warning(remark)
    return test
