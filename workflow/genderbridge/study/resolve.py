"""Resolving a study: its file, the file that it extends, and the user's overrides."""

import difflib
import re
import reprlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from genderbridge.core.documents import read_mapping
from genderbridge.core.errors import UserError
from genderbridge.core.paths import WORKFLOW_ROOT
from genderbridge.core.settings import Source, Study
from genderbridge.testsets.catalogue import entry_named

STUDIES = WORKFLOW_ROOT / "workflow" / "studies"
_LISTED_FAULTS = 10
# A file with either set of keys is a study of its own.
_DEFINING_KEYS = ({"languages", "corpus", "test_sets"}, {"systems", "test_sets"})


def layered_config(default_file: Path | None, files: Sequence[Path], given: Mapping[str, Any]) -> dict[str, Any]:
    """`config.yaml`, then each `--configfile`, then `--config`. A file that holds a whole study is that study."""
    config: dict[str, Any] = {}
    for path in [*([default_file] if default_file and default_file.exists() else []), *files]:
        values = read_mapping(path)
        is_whole = "extends" in values or (path in files and any(keys <= values.keys() for keys in _DEFINING_KEYS))
        config = _merged(config, {"study": str(path)} if is_whole and "study" not in values else values)
    return _merged(config, given)


def load_study(config: Mapping[str, Any]) -> Study:
    """The checked settings of the study that `config` names under `study`, with its other keys as overrides."""
    overrides = dict(config)
    path = _study_file(str(overrides.pop("study", "demo")), "study")
    values = _merged(_read(path, seen=[]), overrides)
    if test_sets := values.get("test_sets"):
        entries = test_sets.split(",") if isinstance(test_sets, str) else test_sets
        values["test_sets"] = [
            _spelt_out(entry, str(values.get("data", "data")))
            for entry in (entries if isinstance(entries, list) else [entries])
        ]
    try:
        study = Study.model_validate(values)
    except ValidationError as error:
        faults = "\n".join(f"  {_describe(fault)}" for fault in error.errors()[:_LISTED_FAULTS])
        raise UserError(f"the settings of the study {path.stem} are not valid:\n{faults}") from None
    if study.name in ("", ".", "..", "reference"):
        raise UserError(f"name: {study.name!r} cannot name a study's folder under results/")
    sources = [_located(source, study) for source in study.test_sets]
    located: dict[str, object] = {"corpus": study.corpus and _located(study.corpus, study), "test_sets": sources}
    if pretrained := study.fudge.pretrained:
        pretrained = pretrained.model_copy(update={"speeches": _located(pretrained.speeches, study)})
        located["fudge"] = study.fudge.model_copy(update={"pretrained": pretrained})
    return study.model_copy(update=located)


def _spelt_out(entry: object, data: str) -> object:
    """A test set's name alone, or an entry without a format, stands for that set of the catalogue or of the user's."""
    given = {"name": entry.strip()} if isinstance(entry, str) else entry
    if not isinstance(given, dict) or "name" not in given or "format" in given:
        return given
    named = entry_named(str(given["name"]), data)
    return named.model_dump() | given | {"name": named.name}


def _located(source: Source, study: Study) -> Source:
    path = source.path.replace("{data}", study.data).replace("{demo}", str(study.demo_folder))
    if placeholder := re.search(r"<[a-z]\w*>|[{}]", path):
        raise UserError(f"data or path: Snakemake would read {placeholder[0]} in {path} as a placeholder; use a link")
    return source.model_copy(update={"path": str(Path(path).expanduser())})


def _study_file(name: str, key: str, folder: Path = Path()) -> Path:
    path = folder / name if name.lower().endswith((".yaml", ".yml")) else STUDIES / f"{name}.yaml"
    if not path.is_file():
        known = ", ".join(sorted(path.stem for path in STUDIES.glob("*.yaml")))
        raise UserError(f"{key}: there is no study {name!r}; give one of {known}, or a .yaml file")
    return path


def _read(path: Path, seen: list[Path]) -> dict[str, Any]:
    if path.resolve() in seen:
        raise UserError(f"extends: {path} extends itself")
    values = {"name": path.stem} | read_mapping(path)
    if "extends" not in values:
        return values
    base = _study_file(str(values.pop("extends")), "extends", path.parent)
    return _merged(_read(base, [*seen, path.resolve()]), values)


def _merged(base: Mapping[str, Any], overrides: Mapping[str, Any]) -> dict[str, Any]:
    """Sections merge key by key. A list, an empty section or a source with a `format` replaces the old."""
    merged = dict(base)
    for key, value in overrides.items():
        merges = isinstance(value, Mapping) and value and "format" not in value
        merged[key] = _merged(base[key], value) if merges and isinstance(base.get(key), Mapping) else value
    return merged


def _describe(fault: ErrorDetails) -> str:
    key = ".".join(map(str, fault["loc"]))
    if fault["type"] == "extra_forbidden":
        close = difflib.get_close_matches(key, _keys(Study), n=1)
        return f"{key}: no such setting" + (f"; did you mean {close[0]}?" if close else "")
    if fault["type"] in ("value_error", "missing"):
        message = fault["msg"].removeprefix("Value error, ")
        return f"{key}: {message}" if key else message
    return f"{key}: {fault['msg']}, not {reprlib.repr(fault['input'])}"


def _keys(section: type[BaseModel]) -> list[str]:
    keys = []
    for name, field in section.model_fields.items():
        keys.append(name)
        if isinstance(field.annotation, type) and issubclass(field.annotation, BaseModel):
            keys += [f"{name}.{key}" for key in _keys(field.annotation)]
    return keys
