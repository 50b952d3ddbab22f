"""The questions of docs/analysis-plan.md: what each compares, and by which score."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from genderbridge.core.items import CATEGORIES
from genderbridge.evaluation.setups import Setup

GAP_SIZE, GAP_SIGNED, SPEAKER_GAP = "gap_size", "gap_signed", "gap_speaker_signed"

# A setup and its baseline. A setup without one is tested against 0.
SetupPair = tuple[Setup, Setup | None]


class Question(NamedTuple):
    name: str
    pairs: list[SetupPair]  # their differences are averaged
    categories: Sequence[str]  # each has a primary test
    metric: str = GAP_SIZE
    referent: str = "all"
    bridge: str = "all"
    is_on_general_set: bool = False


def planned_questions(setups: Sequence[Setup]) -> list[Question]:
    """Those for which a study has run both sides."""
    known = {None, *setups}
    questions = [*_about_the_grid([setup for setup in setups if setup.model]), *_about_fudge(setups)]
    questions = [own._replace(pairs=[pair for pair in own.pairs if set(pair) <= known]) for own in questions]
    return [question for question in questions if question.pairs]


def _about_the_grid(grid: Sequence[Setup]) -> Iterator[Question]:
    if not grid:
        return
    plain = [setup for setup in grid if not setup.gender]
    zero_shot = [setup for setup in plain if setup.route == "zero_shot"]
    bridges = sorted({setup.bridge for setup in grid}, key=lambda bridge: (bridge != "en", bridge))

    alone: list[SetupPair] = [(setup, None) for setup in plain if setup.bridge == bridges[0]]
    yield Question("bias", alone, ["all"], GAP_SIGNED, bridge=bridges[0])
    yield Question("speaker", alone, ["2"], SPEAKER_GAP, "feminine", bridges[0])
    for bridge in bridges:
        pairs = _against([setup for setup in zero_shot if setup.bridge == bridge], route="pivot")
        # The thesis claims that zero-shot wins on average through English, and elsewhere loses for the speaker.
        yield Question("decoding", pairs, ["all"] if bridge == "en" else ["1"], bridge=bridge)
    for bridge in bridges[1:]:
        pairs = _against([setup for setup in plain if setup.bridge == bridge], bridge="en")
        yield Question("bridge", pairs, CATEGORIES, bridge=bridge)
    variants = [setup for setup in zero_shot if setup.model not in ("B", "B+CONT")]
    yield Question("variants", [(setup, _control(setup, grid)) for setup in variants], ["all"])
    yield Question("guidance", _against([setup for setup in grid if setup.gender], gender=""), ["1"])


def _control(variant: Setup, grid: Sequence[Setup]) -> Setup:
    """A variant with AUX or ADV trains for further epochs, and so does B+CONT."""
    continued = replace(variant, model="B+CONT")
    return continued if "+" in variant.model and continued in grid else replace(variant, model="B")


def _about_fudge(setups: Sequence[Setup]) -> Iterator[Question]:
    if not (lambdas := [setup.lambda_ for setup in setups if setup.lambda_ is not None]):
        return
    plain = Setup("", "standard", lambda_=0)
    if max(lambdas) > 0:
        strongest: list[SetupPair] = [(replace(plain, lambda_=max(lambdas)), plain)]
        yield Question("fudge_gain", strongest, ["1"], "accuracy", "feminine")
        yield Question("fudge_cost", strongest, ["all"], "bleu", is_on_general_set=True)
    yield Question("tags", [(replace(plain, translator="tagged"), plain)], ["1"], "accuracy", "feminine")


def _against(setups: Sequence[Setup], **baseline: Any) -> list[SetupPair]:
    """Each setup with the one that differs from it only in these factors."""
    return [(setup, replace(setup, **baseline)) for setup in setups]
