import logging
import shutil
from collections.abc import Sequence
from functools import partial
from itertools import groupby
from pathlib import Path

from genderbridge.core.files import checksum, write_json, write_lines
from genderbridge.core.items import Item, read_items
from genderbridge.core.settings import Decoding
from genderbridge.evaluation.contrastive import reference_margins
from genderbridge.evaluation.outputs import Written, by_direction, margins_path, output_path, tested_items
from genderbridge.evaluation.tuning import choose_lambda
from genderbridge.nmt.model.folder import CODEC, GUIDE, GUIDE_CARD, GuideCard
from genderbridge.search.translator import Translator
from genderbridge.study.hardware import note_hardware
from genderbridge.systems.trained_scoring import score_translations


def run(
    bridge: str,
    weights: Path,
    tests: list[Path],
    directions: list[str],
    decoding: Decoding,
    lambdas: list[float],
    uses_reader: bool,
    written: list[Written],
    folder: Path,
    discriminator: Path | None = None,
    labels: Path | None = None,
) -> None:
    translator = Translator(weights.parent, decoding.beam, decoding.precision)
    note_hardware(folder, translator.hardware)
    routes = {"zero_shot": None, "pivot": bridge}
    languages = sorted({code for direction in directions for code in direction.split("-")})
    if discriminator and labels:
        shutil.copyfile(discriminator, weights.parent / GUIDE)
        chosen = _choose_lambdas(translator, read_items(labels / "validation.jsonl"), routes, lambdas)
        logging.getLogger(__name__).info(f"λ chosen on validation data: {chosen}")
        card = GuideCard(
            languages=languages, weights=chosen, codec=checksum(weights.parent / CODEC), uses_reader=uses_reader
        )
        write_json(
            weights.parent / GUIDE_CARD,
            card.model_dump() | {"checksums": {GUIDE: checksum(discriminator)}},
        )
    for test in tests:
        for direction, items in by_direction(tested_items(test, directions)).items():
            # Only the sources go in: no label of a test item can reach the search.
            sentences, (source, target) = [item.source for item in items], direction.split("-")
            for setup, _, place in written:
                gender = setup.gender if source in languages and target in languages else None
                results = translator.translate(sentences, source, target, routes[setup.route], gender or None)
                write_lines(output_path(place, test.stem, direction), (result.text for result in results))
                if routes[setup.route]:
                    write_lines(output_path(place, test.stem, direction, True), (result.pivot for result in results))
                if not setup.gender:  # guidance changes the search, and gives no probabilities of its own
                    scoring = partial(score_translations, translator, routes[setup.route])
                    if margins := reference_margins(items, scoring):
                        write_lines(margins_path(place, test.stem, direction), map(str, margins))


def _choose_lambdas(
    translator: Translator, items: list[Item], routes: dict[str, str | None], lambdas: list[float]
) -> dict[str, float]:
    """Guidance's λ for each route, and for a gender that the user gives (`by_hand`)."""

    def translate(chosen: Sequence[Item], via: str | None, by_hand: bool, lambda_: float) -> list[str]:
        outputs = []
        for (direction, gender), run in groupby(chosen, lambda item: (item.direction, item.referent)):
            sentences, (source, target) = [item.source for item in run], direction.split("-")
            outputs += translator.translate(sentences, source, target, via, gender if by_hand else "source", lambda_)
        return [output.text for output in outputs]

    items = sorted(items, key=lambda item: (item.direction, item.referent))
    best = {
        name: choose_lambda(items, partial(translate, items, via, False), [0, *lambdas]) for name, via in routes.items()
    }
    # A gender that the user sets must win even against a source that shows the other.
    opposed = [item.swapped(item.source) for item in items]
    return best | {"by_hand": choose_lambda(opposed, partial(translate, opposed, routes["pivot"], True), lambdas)}
