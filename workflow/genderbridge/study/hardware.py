"""The record of each result's device and precision."""

import logging
from pathlib import Path

from genderbridge.core.files import write_lines
from genderbridge.study.trainings import current_progress

_NOTE = "hardware.txt"


def note_hardware(translations: Path, hardware: str) -> None:
    """Records the precision and device that wrote a folder of translations."""
    logging.getLogger(__name__).info(f"decoding in {hardware}")
    write_lines(translations / _NOTE, [hardware])


def hardware_rows(results: Path, trainings: list[str], decodings: list[str]) -> list[dict[str, str]]:
    """For `provenance.csv`. The lists name folders under `trainings/` and under `translations/`."""
    progress = current_progress(results)
    found = {f"training {name}": progress[name].hardware for name in trainings if name in progress}
    for name in decodings:
        note = results / "translations" / name / _NOTE
        found[f"decoding {name}"] = note.read_text("utf-8").strip() if note.exists() else ""
    return [{"kind": "hardware", "name": name, "value": value or "not recorded"} for name, value in found.items()]
