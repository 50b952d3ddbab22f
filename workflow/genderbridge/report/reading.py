"""Reading a results folder's CSV files, also as R or a spreadsheet has saved them."""

import io
import re
from pathlib import Path
from typing import Any

import pandas as pd

from genderbridge.core.errors import UserError
from genderbridge.core.lines import clean, raw_lines
from genderbridge.core.tables import FORMULA, MISSING, column_name, read_header
from genderbridge.evaluation.columns import COLUMNS
from genderbridge.report.wording import DECODINGS

_MAX_ROW_LENGTH = 200_000  # an example holds four sentences
_NUMBERS = {
    "value",
    "low",
    "high",
    "difference",
    "p_adjusted",
    "pairs",
    "items",
    "step",
    "valid_loss",
    "sentences",
    "lambda",
    "before",
    "after",
    "left_out",
}
_KEYWORDS = {"bridge", "seed", "decoding", "direction", "category", "referent", "speaker", "pos", "metric", "level"}
# What the report does without, so that a table made by hand or by the first release will do.
_UNREAD = {
    "scores": {"n"},
    "probes": {"n"},
    "fudge": {"n"},
    "comparisons": {"p", "n"},
    "fudge_comparisons": {"p", "n"},
    "primary": {"p", "n"},
    "history": {"epoch", "train_loss"},
    "examples": {"id"},
}
# What reads as empty where a file lacks it.
_OPTIONAL = {
    "scores": ("system", "stereotype", "part"),
    "test_sets": ("part",),
    "fudge": ("test_set", "part"),
    "fudge_comparisons": ("part",),
    "comparisons": ("system", "baseline", "guidance", "part"),
    "examples": ("system", "correct_at", "wrong_at"),
}


def read_frame(folder: Path, name: str, is_stale: bool = False) -> Any:
    """The file's rows by line number. A file that is missing or stale has none."""
    path, optional = folder / f"{name}.csv", _OPTIONAL.get(name, ())
    wanted = [column for column in dict.fromkeys([*COLUMNS[name], *optional]) if column not in _UNREAD.get(name, ())]
    if is_stale or not path.exists():
        return pd.DataFrame(columns=wanted)
    lines = raw_lines(path, _MAX_ROW_LENGTH)
    header = read_header(lines, [column_name(column) for column in wanted if column not in optional], path)
    required = [column for column in wanted if column_name(column) in header.names]
    try:
        frame = pd.read_csv(
            io.StringIO("\n".join([header.separator.join(map(str, range(len(header.names)))), *lines])),
            sep=header.separator,
            dtype=str,
            keep_default_na=False,
            na_values=[MISSING, "NaN"],
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except ValueError as error:
        raise UserError(f"{path}: its rows do not fit its header ({str(error).strip()})") from None
    # R's `write.table` has no heading for its row names, which pandas takes as the index.
    frame = frame.iloc[:, [header.names.index(column_name(column)) for column in required]].fillna("")
    frame.columns, frame.index = required, range(header.line + 1, header.line + 1 + len(frame))
    frame = frame.loc[(frame != "").any(axis=1)]
    for column in required:
        if column in _NUMBERS and name != "provenance":
            # Semicolons separate cells where commas are decimal points.
            texts = frame[column].str.replace(",", ".") if header.separator == ";" else frame[column]
            numbers = pd.to_numeric(texts, errors="coerce")
            if len(faulty := frame[column][numbers.isna() & (frame[column] != "")]):
                raise UserError(f"{path}, line {faulty.index[0]}: {column} is {faulty.iloc[0]!r}, not a number")
            frame[column] = numbers
        else:
            frame[column] = frame[column].map({text: _label(column, clean(text)) for text in frame[column].unique()})
    return frame.reindex(columns=wanted, fill_value="")


def _label(column: str, text: str) -> str:
    if column == "decoding" and (spelt := re.sub(r"\W+", "_", text.lower())) in DECODINGS:
        return spelt
    if column in _KEYWORDS:
        return text.lower().removesuffix(".0")  # a data frame saves category 1 as 1.0
    # `write_csv` puts an apostrophe before a would-be formula.
    return text.removeprefix("'") if FORMULA.match(text) else text
