from pathlib import Path

from genderbridge.decoding.translator import Translator
from genderbridge.evaluation.outputs import by_direction, output_path, tested_items
from genderbridge.files import write_lines
from genderbridge.settings import Decoding


def run(
    bridge: str, weights: Path, tests: list[Path], directions: list[str], decoding: Decoding, folder: Path
) -> None:
    translator = Translator(weights.parent, decoding.beam)
    for test in tests:
        for direction, items in by_direction(tested_items(test, directions)).items():
            sentences, (source, target) = [item.source for item in items], direction.split("-")
            for name, via in (("zero_shot", None), ("pivot", bridge)):
                results = translator.translate(sentences, source, target, via)
                write_lines(output_path(folder, name, test.stem, direction), (r.text for r in results))
                if via:
                    write_lines(
                        output_path(folder, name, test.stem, direction, True), (r.pivot for r in results)
                    )
