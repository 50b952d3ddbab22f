"""The FUDGE paper's tables, and the table of what guidance gains and costs in the grid."""

from collections.abc import Iterator, Mapping, Sequence

from genderbridge.evaluation.outputs import GENERAL
from genderbridge.report.fudge_tags import tags_table
from genderbridge.report.overview_tables import INTERVALS_NOTE
from genderbridge.report.paired_tables import sweep_tests_table
from genderbridge.report.results import Results
from genderbridge.report.table import Cell, Table, count_cell, looked_up, score_cell
from genderbridge.report.views import GENDERS, Column, metric, nest, split
from genderbridge.report.wording import decoding_name, number, sentences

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
    (
        "fudge_general",
        "BLEU on ordinary sentences, by the speaker that they are steered to",
        nest(split("speaker", {"all": "All", "female": "Female", "male": "Male"}), metric("bleu")),
        [Column((), {"test_set": GENERAL})],
    ),
)
# The name, the caption, the question, and whether the sentences are ordinary ones.
_TESTS = (
    ("fudge_tests", "Each λ minus λ = 0", "lambda", False),
    ("fudge_tests_general", "Each λ minus λ = 0", "lambda", True),
    ("fudge_tests_tags", "The tagged translator minus the standard one, without guidance", "tag", False),
)

_BY_GENDER = [
    Column(("Fem. ↑",), {"referent": "feminine", "metric": "accuracy"}),
    Column(("Masc. ↑",), {"referent": "masculine", "metric": "accuracy"}),
    Column(("Coverage ↑",), {"metric": "coverage"}),
    Column(("Gap ↓",), {"metric": "gap_referent"}),
]
_HARM = [
    Column(("General set", "BLEU ↑"), {"test_set": "general", "metric": "bleu"}),
    Column(("General set", "Changed ↓"), {"test_set": "general", "metric": "changed_neutral"}),
]
_WITHOUT_TERMS = split("metric", {"delta_g": "ΔG", "delta_s": "ΔS"})


def fudge_tables(sources: Mapping[str, Results]) -> Iterator[Table]:
    """`sources` adds published rows under a heading."""
    if not sources[""].sweep:
        return
    if len(sources[""].fudge_data):
        yield _data(sources[""])
    for name, caption, columns, groups in _SWEEPS:
        if table := _sweep_table(name, caption, columns, groups, sources):
            yield table
    yield from filter(None, [tags_table(sources[""])])
    tests = sources[""].fudge_comparisons
    for name, caption, question, is_general in _TESTS:
        rows = tests[(tests.question == question) & ((tests.test_set == GENERAL) == is_general)]
        yield from filter(None, [sweep_tests_table(name, caption, rows)])


def _data(results: Results) -> Table:
    rows = []
    for (data, stage), counts in results.fudge_data.groupby(["data", "stage"], sort=False):
        sizes = dict(zip(counts.gender, counts.sentences, strict=True))
        women, men = sizes.get("feminine", 0), sizes.get("masculine", 0)
        ratio = f"{men / women:.1f}:1" if women and men else "–"
        rows.append([Cell(_DATA.get(data, data)), Cell(stage), count_cell(counts.sentences.sum()), Cell(ratio)])
    caption = "The FUDGE experiment's data, and the ratio of male to female speakers where they are known."
    return Table("fudge_1", caption, ["For", ""], [("Sentences",), ("M:F",)], [rows])


def _sweep_table(
    name: str, caption: str, columns: Sequence[Column], groups: Sequence[Column], sources: Mapping[str, Results]
) -> Table | None:
    blocks = {}
    for group in groups:
        for origin, results in sources.items():
            for system, lambdas in results.sweep.items():
                grid = {
                    lambda_: [
                        results.score(**group.labels, **c.labels, system=system, lambda_=lambda_) for c in columns
                    ]
                    for lambda_ in lambdas
                }
                if any(map(any, grid.values())):
                    blocks[(*group.headings, f"{system} ({origin})" if origin else system), origin] = grid
    if not any(origin == "" for _, origin in blocks):
        return None
    body = [
        [
            [*map(Cell, names), Cell(lambda_), *(score_cell(score, "").with_interval() for score in scores)]
            for lambda_, scores in grid.items()
        ]
        for (names, _), grid in blocks.items()
    ]
    caption = sentences(
        f"{caption}, as guidance's weight λ grows.",
        "Standard guides a plain translator, and tagged one that is told the gender.",
        INTERVALS_NOTE if any(cell.note for block in body for row in block for cell in row) else "",
    )
    labels = ["Forms", "System", "λ"] if groups[0].headings else ["System", "λ"]
    return Table(name, caption, labels, [column.headings for column in columns], body).without_empty_columns()


def guidance_table(results: Results, test_set: str) -> Table | None:
    guided = [decoding for decoding in results.decodings if decoding.endswith("_guided")]
    if not guided:
        return None
    people = {category: f"Category {category}" for category in sorted(results.categories(test_set))}
    columns = [*nest(split("category", people or {"all": "All lines"}), _BY_GENDER), *_WITHOUT_TERMS, *_HARM]

    def row(bridge: str, decoding: str, model: str) -> list[Cell]:
        plain = decoding.removesuffix("_guided")
        cells = [Cell(bridge), Cell(decoding_name(plain)), Cell(model)]
        for column in columns:
            labels = {"bridge": bridge, "model": model, "test_set": test_set} | column.labels
            cells.append(cell := looked_up(results, labels | {"decoding": decoding}))
            if cell.score and (before := results.score(**labels, decoding=plain)):
                cell.note = f"({number(cell.score.value - before.value, labels['metric'], signed=True)})"
        return cells

    blocks = [[row(bridge, own, model) for model in results.models] for bridge in results.bridges for own in guided]
    caption = (
        f"What guidance toward the source's gender gains and costs (test set: {test_set}). Fem. and Masc. are "
        "accuracies. In brackets: the change against plain decoding. Changed: outputs that differ (%) though the "
        "source shows no speaker's gender."
    )
    table = Table("guidance", caption, ["Bridge", "Decoding", "Model"], [c.headings for c in columns], blocks, test_set)
    return table if (table := table.without_empty_columns()).headings else None
