"""The table that sets the probes beside their baselines."""

from genderbridge.report.overview_tables import INTERVALS_NOTE
from genderbridge.report.results import Results
from genderbridge.report.table import Cell, Table, score_cell
from genderbridge.report.wording import sentences

_ACCURACIES = {
    "accuracy": ("Within a language", "Probe"),
    "control_accuracy": ("Within a language", "Control"),
    "untrained_accuracy": ("Within a language", "Untrained"),
    "embedding_accuracy": ("Within a language", "Embeddings"),
    "cross_language_accuracy": ("Across languages", "Probe"),
    "cross_language_embedding_accuracy": ("Across languages", "Embeddings"),
}
_LEADS = {
    "delta_untrained": ("The probe's lead over", "Untrained"),
    "delta_embedding": ("The probe's lead over", "Embeddings"),
    "delta_cross_language": ("The probe's lead over", "Embeddings, across"),
}


def probe_baselines_table(results: Results) -> Table | None:
    """None for results whose probes have only a control, which Table 5.13 shows."""

    def cells(**labels: str) -> list[Cell]:
        accuracies = [score_cell(results.score(**labels, metric=metric), metric) for metric in _ACCURACIES]
        leads = [score_cell(results.score(**labels, metric=metric), metric, signed=True) for metric in _LEADS]
        return [*accuracies, *(cell.with_interval() for cell in leads)]

    blocks = [
        [[*map(Cell, (level, bridge, own)), *cells(level=level, bridge=bridge, model=own)] for own in results.models]
        for level in ("sentence", "token")
        for bridge in results.bridges
    ]
    if not any(cell.score for block in blocks for row in block for cell in row[-len(_LEADS) :]):
        return None
    caption = sentences(
        "Accuracy (%) of the gender probes beside their baselines. Untrained is the same probe on an encoder with "
        "random weights, and Embeddings on the trained embeddings alone. Across languages, a probe learns from one "
        "language and is tested on the others.",
        INTERVALS_NOTE,
    )
    headings: list[tuple[str, ...]] = [*_ACCURACIES.values(), *_LEADS.values()]
    return Table("probe_baselines", caption, ["Level", "Bridge", "Model"], headings, blocks).without_empty_columns()
