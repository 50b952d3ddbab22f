"""The tables that are no view of the grid: data sizes, the headline, and the paired tests."""

from typing import Any

from genderbridge.report.results import Results, Score, decoding_name
from genderbridge.report.table import Cell, Table, score_cell

_GENDERS = {"feminine": "Feminine", "masculine": "Masculine", "all": "Total"}
_CATEGORIES = {"1": "Category 1", "2": "Category 2", "all": "Total"}


def corpus_sizes(results: Results) -> Table | None:
    kept = results.statistics.query("stage == 'kept'")
    rows = []
    for bridge in results.bridges:
        if len(own := kept[kept.bridge == bridge]):
            others = ", ".join(code for pair in own.pair for code in pair.split("-") if code != bridge)
            sizes = (own.pairs.min(), own.pairs.max(), own.pairs.sum())
            rows.append([Cell(f"{bridge} ↔ {others}"), *(Cell(f"{size:,.0f}") for size in sizes)])
    headings: list[tuple[str, ...]] = [
        ("Per language pair", "Fewest"),
        ("Per language pair", "Most"),
        ("Total",),
    ]
    caption = "Sentence pairs in each bridge's training text. Each pair is learned in both directions."
    return Table("4.1", caption, ["Language pairs"], headings, [rows]) if rows else None


def test_set_sizes(results: Results, test_set: str) -> Table | None:
    own = results.sizes[results.sizes.test_set == test_set]
    if own.empty:
        return None
    has_speakers = (own.speaker != "all").any()
    blocks = {}
    for direction in [d for d in own.direction.unique() if d != "all"] or ["all"]:
        sizes = own[own.direction == direction].set_index(["category", "referent", "speaker"])["items"].to_dict()
        blocks[direction] = [
            [Cell(name), *(_size_cell(sizes, category, gender, has_speakers) for gender in _GENDERS)]
            for category, name in _CATEGORIES.items()
            if (category, "all", "all") in sizes
        ]
    first, *others = blocks.values()
    if all(block == first for block in others):
        blocks = {"each": first}
    rows = [[[Cell("" if n else name), *row] for n, row in enumerate(block)] for name, block in blocks.items()]
    caption = f"Sentences of the test set {test_set}, by category and referent."
    caption += " In brackets: female/male speakers, where known." * int(has_speakers)
    return Table("4.2", caption, ["Direction", ""], [(name,) for name in _GENDERS.values()], rows, test_set)


def _size_cell(sizes: dict[tuple[str, str, str], float], category: str, gender: str, has_speakers: bool) -> Cell:
    total, female, male = (sizes.get((category, gender, speaker), 0) for speaker in ("all", "female", "male"))
    return Cell(f"{total:,.0f}", note=f"({female:.0f}/{male:.0f})" if has_speakers and female + male else "")


def headline(results: Results, test_set: str) -> Table | None:
    if not results.bridges:
        return None
    category = results.main_category(test_set)
    measures = {
        "BLEU ↑": {"metric": "bleu"},
        "Coverage ↑": {"metric": "coverage"},
        f"Category {category} gap ↓": {"metric": "gap_referent", "category": category},
    }
    systems = [
        {"bridge": bridge, "model": model, "decoding": decoding, "test_set": test_set}
        for bridge in results.bridges
        for model in results.models
        for decoding in results.decodings
    ]
    measures = {name: m for name, m in measures.items() if any(results.score(**s, **m) for s in systems)} or measures
    columns = [(name, d) for name in measures for d in results.decodings if not d.endswith("_guided")]
    blocks = []
    for bridge in results.bridges:
        rows = []
        for place, model in enumerate(results.models):
            cells = [Cell("" if place else bridge), Cell(model)]
            for name, decoding in columns:
                score = results.score(
                    bridge=bridge, model=model, decoding=decoding, test_set=test_set, **measures[name]
                )
                cells.append(cell := score_cell(score, measures[name]["metric"]))
                cell.note = cell.interval if "gap" in name else ""
            rows.append(cells)
        blocks.append(rows)
    caption = (
        f"Quality and gender gap on the test set {test_set}. The gap is 0 when both genders are translated equally "
        "well, and 1 when one is always lost; it means little where coverage is low."
    )
    caption += " In brackets: 95% intervals." * any(cell.note for rows in blocks for row in rows for cell in row)
    headings: list[tuple[str, ...]] = [(name, decoding_name(decoding)) for name, decoding in columns]
    return Table("headline", caption, ["Bridge", "Model"], headings, blocks, test_set)


def measure_name(row: Any) -> str:
    names = {
        "gap_referent": f"Category {row.category} gap",
        "gamma_correct": f"Category {row.category} feminine γ",
        "official_pair_accuracy": "Official pair accuracy",
        "official_accuracy": "Official accuracy",
    }
    return names.get(row.metric, "BLEU")


def paired_tests(tests: Any, name: str) -> Table:
    """One question's differences on one test set."""
    blocks: dict[str, dict[tuple[str, ...], dict[str, Cell]]] = {}
    for _, row in tests.iterrows():
        cell = score_cell(Score(row.difference, row.low, row.high), row.metric, signed=True)
        cell.note, cell.bold = cell.interval, row.p_adjusted < 0.05
        first, *others = (labels := _row_labels(row)).values()
        blocks.setdefault(first, {}).setdefault(tuple(others), {})[measure_name(row)] = cell
    measures = sorted({measure_name(row) for row in tests.itertuples()})
    body = [
        [
            [Cell("" if place else first), *map(Cell, others), *(cells.get(m, Cell("–")) for m in measures)]
            for place, (others, cells) in enumerate(rows.items())
        ]
        for first, rows in blocks.items()
    ]
    baselines = {"guidance": "unguided", "lambda": "λ = 0"}
    against = baselines.get(tests.question.iloc[0]) or ", ".join(map(decoding_name, tests.against.unique()))
    caption = (
        f"Each system minus its counterpart ({against}) on the test set {tests.test_set.iloc[0]}, with 95% intervals. "
        "Bold: p < 0.05 after Holm's correction over this table."
    )
    return Table(name, caption, list(labels), [(m,) for m in measures], body, tests.test_set.iloc[0])


def _row_labels(row: Any) -> dict[str, str]:
    if row.question == "lambda":
        return {"System": row.system, "λ": f"{row['lambda']:g}"}
    return (
        {"Bridge": row.bridge, "Model": row.model, "Decoding": decoding_name(row.decoding)}
        if row.model
        else {"System": row.system}
    )
