"""An outside system's translations of every test set."""

from pathlib import Path

from genderbridge.core.files import write_json, write_lines
from genderbridge.core.settings import OutsideSystem
from genderbridge.evaluation.contrastive import reference_margins
from genderbridge.evaluation.outputs import by_direction, margins_path, output_path, tested_items
from genderbridge.languages.codes import languages_of
from genderbridge.systems.specs import Loader, Spec
from genderbridge.systems.system import Options


def run(
    entry: OutsideSystem, directions: list[str], answers: Path, tests: list[Path], folder: Path, description: Path
) -> None:
    loader = Loader(Options(entry.beam, entry.prompt, entry.timeout, prefers_cache=True, answers=answers))
    spec, described = Spec.parse(entry.system), dict[str, str]()
    for test in tests:
        # A file of outputs has a line for each row of the test, scored or not.
        for direction, items in by_direction(tested_items(test, directions, every_line=True)).items():
            system = loader.load(spec.for_test_set(test.stem)).routed(entry.via, entry.gender)
            outputs = system.translate([item.source for item in items], direction)
            scored = (output for item, output in zip(items, outputs, strict=True) if item.is_scored)
            write_lines(output_path(folder, test.stem, direction), scored)
            if margins := reference_margins([item for item in items if item.is_scored], system.log_probabilities):
                write_lines(margins_path(folder, test.stem, direction), map(str, margins))
            place = f"{test.stem} {direction}" if spec.has("file") else direction
            described |= {f"{key} ({place})": value for key, value in system.describe(*languages_of(direction)).items()}
    write_json(description, described)
