"""How far each training of a study is, from what lies in its folder."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

from pydantic import ValidationError
from tabulate import tabulate

from genderbridge.core.documents import read_mapping
from genderbridge.core.files import read_json, write_json
from genderbridge.core.locks import is_held
from genderbridge.core.settings import Study
from genderbridge.nmt.training.progress import LOCK, Progress, duration
from genderbridge.study.size import counted_updates
from genderbridge.study.trainings import STORE, current_progress, planned_trainings

_LAST_STARTED = Path("work", "study.json")
_HEADINGS = ("training", "state", "updates", "valid_loss", "tokens/s", "left", "hardware")


class TrainingStatus(NamedTuple):
    name: str
    state: str  # finished, running, stopped or waiting
    progress: Progress | None
    updates: int  # planned; 0 is unknown
    seconds_left: float | None


def note_start(study: Study) -> None:
    """So that `status` knows the trainings that have not begun."""
    write_json(study.results / _LAST_STARTED, study.model_dump())


def is_study(folder: Path) -> bool:
    """Whether a study has been started in this folder."""
    return (folder / STORE).is_dir() or (folder / _LAST_STARTED).exists()


def status_text(results: Path) -> str:
    """A summary line for the study's folder, and a table with a row for each training."""
    if not (trainings := _statuses(results)):
        return f"{results}: no training"
    counts = Counter(training.state for training in trainings)
    summary = ", ".join(f"{count} {state}" for state, count in counts.items())
    if left := [training.seconds_left for training in trainings if training.seconds_left]:
        at_once = max(1, counts["running"])
        summary += f"; at most about {duration(max(*left, sum(left) / at_once))} left, {at_once} at a time"
        if untimed := sum(training.seconds_left is None for training in trainings):
            summary += f", and {untimed} not yet timed"
    return f"{results}: {summary}\n{tabulate(map(_row, trainings), _HEADINGS, disable_numparse=True)}"


def _statuses(results: Path) -> list[TrainingStatus]:
    study, saved = _study_in(results), current_progress(results)
    planned = counted_updates(study, results) if study else {}
    # A model that has not begun is taken to go at the pace of the others.
    timed = [progress for name, progress in saved.items() if name in planned and progress.updates_done]
    pace = sum(p.seconds for p in timed) / sum(p.updates_done for p in timed) if timed else None
    trainings = []
    for name in planned_trainings(study) if study else saved:
        progress, updates = saved.get(name), planned.get(name, 0)
        if progress and progress.finished:
            state = "finished"
        elif is_held(results / STORE / name / LOCK):
            state = "running"
        else:
            state = "stopped" if progress else "waiting"
        if progress:
            trainings.append(
                TrainingStatus(name, state, progress, progress.updates_planned or updates, progress.seconds_left)
            )
        else:
            trainings.append(TrainingStatus(name, state, None, updates, pace * updates if pace and updates else None))
    return trainings


def _study_in(results: Path) -> Study | None:
    """The settings that it was last started with, or else those that it last finished with."""
    for path, read in ((results / _LAST_STARTED, read_json), (results / "settings.yaml", read_mapping)):
        try:
            return Study.model_validate(read(path))
        except (FileNotFoundError, ValidationError):
            continue
    return None


def _row(training: TrainingStatus) -> list[str]:
    planned, progress = f"{training.updates:,}" if training.updates else "?", training.progress
    left = duration(training.seconds_left) if training.seconds_left else ""
    if not progress:
        return [training.name, training.state, f"0/{planned}", "", "", left, ""]
    done = f"{progress.updates_done:,}/{planned}" if progress.updates_done else f"step {progress.step:,}"
    loss = f"{progress.history[-1]['valid_loss']:.3f}" if progress.history else ""
    return [
        training.name,
        training.state,
        done,
        loss,
        f"{progress.tokens / progress.seconds:,.0f}",
        left,
        progress.hardware,
    ]
