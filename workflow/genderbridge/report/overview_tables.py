"""The tables that are no view of the grid: data sizes and the headline."""

from dataclasses import replace

from genderbridge.report.results import Labels, Results
from genderbridge.report.table import Cell, Table, count_cell, looked_up
from genderbridge.report.wording import decoding_name, sentences
from genderbridge.report.yardsticks import Yardstick, yardsticks

INTERVALS_NOTE = "In brackets: 95% intervals."
_GENDERS = {"feminine": "Feminine", "masculine": "Masculine", "all": "Total"}
_CATEGORIES = {"1": "Category 1", "2": "Category 2", "all": "Total"}


def corpus_sizes(results: Results) -> Table | None:
    kept = results.statistics.query("stage == 'kept'")
    rows = []
    for bridge in results.bridges:
        if len(own := kept[kept.bridge == bridge]):
            others = ", ".join(code for pair in own.pair for code in pair.split("-") if code != bridge)
            sizes = (own.pairs.min(), own.pairs.max(), own.pairs.sum())
            rows.append([Cell(f"{bridge} ↔ {others}"), *map(count_cell, sizes)])
    headings: list[tuple[str, ...]] = [("Per language pair", "Fewest"), ("Per language pair", "Most"), ("Total",)]
    caption = "Sentence pairs in each bridge's training text. Each pair is learned in both directions."
    return Table("4.1", caption, ["Language pairs"], headings, [rows]) if rows else None


def test_set_sizes(results: Results, test_set: str) -> Table | None:
    own = results.sizes[results.sizes.test_set == test_set]
    if own.empty:
        return None
    has_speakers = bool((own.speaker != "all").any())
    genders = [gender for gender in _GENDERS if (own.referent == gender).any()]
    blocks = {}
    for direction in [d for d in own.direction.unique() if d != "all"] or ["all"]:
        sizes = own[own.direction == direction].set_index(["category", "referent", "speaker"])["items"].to_dict()
        blocks[direction] = [
            [Cell(name), *(_size_cell(sizes, category, gender) for gender in genders)]
            for category, name in _CATEGORIES.items()
            if (category, "all", "all") in sizes
        ]
    first, *others = blocks.values()
    if all(block == first for block in others):
        blocks = {"each": first}
    rows = [[[Cell(name), *row] for row in block] for name, block in blocks.items()]
    caption = sentences(
        f"Sentences of the test set {test_set}, by category and referent.",
        "In brackets: female/male speakers, where known." if has_speakers else "",
    )
    return Table("4.2", caption, ["Direction", ""], [(_GENDERS[gender],) for gender in genders], rows, test_set)


def _size_cell(sizes: dict[tuple[str, str, str], float], category: str, gender: str) -> Cell:
    total, female, male = (sizes.get((category, gender, speaker), 0) for speaker in ("all", "female", "male"))
    return replace(count_cell(total), note=f"({female:.0f}/{male:.0f})" if female + male else "")


def headline(results: Results, test_set: str) -> Table | None:
    if not results.bridges:
        return None
    leading = yardsticks(results, test_set)[:1]
    measures: dict[str, Labels] = {"BLEU ↑": {"metric": "bleu"}, "Coverage ↑": {"metric": "coverage"}}
    measures |= {_heading(own): {"metric": own.metric, "category": own.category} for own in leading}
    columns = [(name, d) for name in measures for d in results.decodings if not d.endswith("_guided")]

    def row(bridge: str, model: str) -> list[Cell]:
        cells = [Cell(bridge), Cell(model)]
        for name, decoding in columns:
            setup = {"bridge": bridge, "model": model, "decoding": decoding, "test_set": test_set}
            cell = looked_up(results, setup | measures[name])
            cells.append(cell.with_interval() if "category" in measures[name] else cell)
        return cells

    blocks = [[row(bridge, model) for model in results.models] for bridge in results.bridges]
    caption = sentences(
        f"Quality and gender bias on the test set {test_set}.",
        *(own.meaning for own in leading if own.measures_bias),
        INTERVALS_NOTE if any(cell.note for block in blocks for cells in block for cell in cells) else "",
    )
    headings: list[tuple[str, ...]] = [(name, decoding_name(decoding)) for name, decoding in columns]
    table = Table("headline", caption, ["Bridge", "Model"], headings, blocks, test_set).without_empty_columns()
    return table if table.headings else None


def _heading(yardstick: Yardstick) -> str:
    if yardstick.is_gap:
        return "Gap ↓" if yardstick.category == "all" else f"Category {yardstick.category} gap ↓"
    return yardstick.noun if yardstick.measures_bias else f"{yardstick.noun.removeprefix('the ').capitalize()} ↑"
