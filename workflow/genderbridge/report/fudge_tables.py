"""The FUDGE paper's tables, and the table of what guidance gains and costs in the grid."""

from collections.abc import Iterator, Mapping, Sequence

from genderbridge.report.results import DECODINGS, Results
from genderbridge.report.table import Cell, Table, number, score_cell
from genderbridge.report.views import GENDERS, ONE, TWO, Column, metric, nest, split

_OPEN_CLASS = {"verb": "Verbs", "noun": "Nouns", "adj-descriptive": "Adjectives", "all": "All terms"}
_CHAINS = {"chain_correct": "Correct ↑", "chain_wrong": "Wrong", "chain_no_agreement": "Mixed"}
_DATA = {"translators": "G and Gt", "discriminator": "Discriminator", "test": "Test"}

# The name, the caption, the columns, and the labels of each block of rows.
_SWEEPS = (
    (
        "fudge_2",
        "BLEU by speaker",
        nest(split("speaker", {"female": "Female speakers", "male": "Male speakers"}), metric("bleu")),
        [Column((), {})],
    ),
    (
        "fudge_3",
        "Accuracy (%) of feminine and masculine forms by part of speech, and the coverage of all terms",
        [
            *nest(split("metric", {"accuracy": "Accuracy ↑"}), split("pos", _OPEN_CLASS)),
            Column(("Coverage",), {"metric": "coverage"}),
        ],
        GENDERS,
    ),
    (
        "fudge_4",
        "Agreement chains (% of those covered), and their coverage",
        split("metric", _CHAINS | {"chain_coverage": "Coverage"}),
        GENDERS,
    ),
)

_HARM = [
    *nest(
        [Column(("Category 1",), ONE)],
        [
            Column(("Fem. ↑",), {"referent": "feminine", "metric": "accuracy"}),
            Column(("Masc. ↑",), {"referent": "masculine", "metric": "accuracy"}),
            Column(("Coverage ↑",), {"metric": "coverage"}),
            Column(("Gap ↓",), {"metric": "gap_referent"}),
        ],
    ),
    Column(("Category 2", "Accuracy ↑"), TWO | {"metric": "accuracy"}),
    Column(("General set", "BLEU ↑"), {"test_set": "general", "metric": "bleu"}),
    Column(("General set", "Changed ↓"), {"test_set": "general", "metric": "changed_neutral"}),
]


def fudge_tables(sources: Mapping[str, Results]) -> Iterator[Table]:
    """`sources` adds published rows under a heading."""
    if not sources[""].sweep:
        return
    if len(sources[""].fudge_data):
        yield _data(sources[""])
    for name, caption, columns, groups in _SWEEPS:
        if table := _sweep_table(name, caption, columns, groups, sources):
            yield table


def _data(results: Results) -> Table:
    rows = []
    for (data, stage), counts in results.fudge_data.groupby(["data", "stage"], sort=False):
        sizes = dict(zip(counts.gender, counts.sentences, strict=True))
        women, men = sizes.get("feminine", 0), sizes.get("masculine", 0)
        ratio = f"{men / women:.1f}:1" if women and men else "–"
        rows.append([Cell(text) for text in (_DATA.get(data, data), stage, f"{counts.sentences.sum():,.0f}", ratio)])
    caption = "The FUDGE experiment's data, and the ratio of male to female speakers where they are known."
    return Table("fudge_1", caption, ["For", ""], [("Sentences",), ("M:F",)], [rows])


def _sweep_table(
    name: str, caption: str, columns: Sequence[Column], groups: Sequence[Column], sources: Mapping[str, Results]
) -> Table | None:
    blocks = {}
    for group in groups:
        for origin, results in sources.items():
            for system, weights in results.sweep.items():
                grid = {
                    weight: [results.score(**group.labels, **c.labels, system=system, weight=weight) for c in columns]
                    for weight in weights
                }
                if any(map(any, grid.values())):
                    blocks[(*group.headings, f"{system} ({origin})" if origin else system), origin] = grid
    if not any(origin == "" for _, origin in blocks):
        return None
    rows = [scores for grid in blocks.values() for scores in grid.values()]
    kept = [index for index in range(len(columns)) if any(scores[index] for scores in rows)]
    body = []
    for (names, _), grid in blocks.items():
        body.append(block := list[list[Cell]]())
        for place, (weight, scores) in enumerate(grid.items()):
            cells = [score_cell(scores[index], "") for index in kept]
            for cell in cells:
                cell.note = cell.interval
            block.append([*(Cell("" if place else text) for text in names), Cell(weight), *cells])
    caption += (
        ", as guidance's weight λ grows. Standard guides a plain translator, and tagged one that is told the gender."
    )
    caption += " In brackets: 95% intervals." * any(cell.note for block in body for row in block for cell in row)
    labels = [*["Forms"] * len(groups[0].headings), "System", "λ"]
    return Table(name, caption, labels, [columns[index].headings for index in kept], body)


def guidance_table(results: Results, test_set: str) -> Table | None:
    guided = [decoding for decoding in results.decodings if decoding.endswith("_guided")]
    if not guided or not results.has_category(test_set, "1"):
        return None
    blocks = []
    for bridge in results.bridges:
        for decoding in guided:
            plain = decoding.removesuffix("_guided")
            blocks.append(block := list[list[Cell]]())
            for place, model in enumerate(results.models):
                block.append([Cell("" if place else text) for text in (bridge, DECODINGS[plain])] + [Cell(model)])
                for column in _HARM:
                    labels = {"bridge": bridge, "model": model, "test_set": test_set} | column.labels
                    after, before = (results.score(**labels, decoding=name) for name in (decoding, plain))
                    block[-1].append(cell := score_cell(after, labels["metric"]))
                    if after and before:
                        cell.note = f"({number(after.value - before.value, labels['metric'], signed=True)})"
    caption = (
        f"What guidance toward the source's gender gains and costs (test set: {test_set}). Fem. and Masc. are "
        "accuracies. In brackets: the change against plain decoding. Changed: outputs that differ (%) though the "
        "source shows no speaker's gender."
    )
    return Table("guidance", caption, ["Bridge", "Decoding", "Model"], [c.headings for c in _HARM], blocks, test_set)
