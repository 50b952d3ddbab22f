"""The FUDGE experiment's translations. As in the paper, the speaker's gender is given."""

from pathlib import Path

from genderbridge.core.files import write_lines
from genderbridge.core.settings import Decoding
from genderbridge.evaluation.outputs import Written, by_direction, output_path, tested_items
from genderbridge.nmt.model.discriminator import load_discriminator
from genderbridge.search.guidance import Guide, Steering
from genderbridge.search.loading import load_searcher
from genderbridge.study.hardware import note_hardware


def run(
    system: str,
    directions: list[str],
    decoding: Decoding,
    translator: Path,
    discriminator: Path,
    tests: list[Path],
    written: list[Written],
    folder: Path,
) -> None:
    searcher = load_searcher(translator, decoding.beam, decoding.precision)
    note_hardware(folder, searcher.hardware)
    guide = Guide(load_discriminator(discriminator, searcher.device))
    parts = [(test.stem, *part) for test in tests for part in by_direction(tested_items(test, directions)).items()]
    for test_set, direction, items in parts:
        source, target = direction.split("-")
        genders = [item.speaker_gender for item in items]
        sources = searcher.encode([item.source for item in items], source, genders if system == "tagged" else ())
        for setup, _, place in written:
            steerings = [Steering(guide, gender, setup.lambda_ or 0) if gender else None for gender in genders]
            outputs = (searcher.text(ids, target) for ids in searcher.search(sources, target, steerings))
            write_lines(output_path(place, test_set, direction), outputs)
