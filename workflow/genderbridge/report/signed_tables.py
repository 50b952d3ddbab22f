"""The table of gaps with their sign, in each direction."""

from genderbridge.report.overview_tables import INTERVALS_NOTE
from genderbridge.report.results import Results
from genderbridge.report.table import Cell, Table, looked_up
from genderbridge.report.wording import SIGNED_GAP, decoding_name, sentences


def signed_gaps_table(results: Results, test_set: str) -> Table | None:
    """For every setup of the grid. Outside systems have theirs in `systems`."""
    columns = results.gap_slices(test_set)
    blocks = []
    for bridge in results.bridges:
        for decoding in results.decodings:
            setup = {"bridge": bridge, "decoding": decoding, "test_set": test_set, "metric": "gap_signed"}
            rows = [
                [
                    *map(Cell, (bridge, decoding_name(decoding), model)),
                    *(looked_up(results, setup | own | {"model": model}).with_interval() for own in columns),
                ]
                for model in results.models
            ]
            if rows := [row for row in rows if any(cell.score for cell in row)]:
                blocks.append(rows)
    headings: list[tuple[str, ...]] = [(f"Category {own['category']}", own["direction"]) for own in columns]
    caption = sentences(f"The signed gap in each direction, on the test set {test_set}.", SIGNED_GAP, INTERVALS_NOTE)
    table = Table("gap_signed", caption, ["Bridge", "Decoding", "Model"], headings, blocks, test_set)
    return table if (table := table.without_empty_columns()).headings else None
