"""The columns of each CSV file."""

from typing import Any

Row = dict[str, Any]  # by column

_SLICE = ("category", "referent", "speaker", "pos")
_VALUE = ("metric", "value", "low", "high", "n")
_DIFFERENCE = ("difference", "low", "high", "p", "p_adjusted", "n")
_TEST = ("category", "referent", "metric", *_DIFFERENCE)
_PRIMARY_LABELS = (
    "question",
    "bridge",
    "test_set",
    "part",
    "seed",
    "role",
    "direction",
    "category",
    "referent",
    "metric",
)
_SETUP = ("bridge", "model", "decoding")
_ITEM = ("id", "direction", "category", "referent", "source", "reference")
_TERMS = ("correct", "wrong", "missing")
_PLACES = ("correct_at", "wrong_at")

# A results folder's files, by name.
COLUMNS = {
    "scores": ("bridge", "model", "seed", "decoding", "test_set", "direction", *_SLICE, *_VALUE, "system", "part"),
    "comparisons": ("question", "test_set", *_SETUP, "against", *_TEST, "system", "baseline", "guidance", "part"),
    "primary": (*_PRIMARY_LABELS, "before", "after", *_DIFFERENCE, "pairs", "left_out", "verdict", "depends_on_seed"),
    "fudge": ("system", "lambda", "test_set", "direction", *_SLICE, *_VALUE, "part"),
    "fudge_comparisons": ("question", "test_set", "system", "lambda", "against", *_TEST, "part"),
    "fudge_examples": ("system", "lambda", "kind", "speaker", "source", "reference", "plain", "guided"),
    "fudge_tags": ("test_set", "referent", *_VALUE),
    "fudge_data": ("data", "stage", "gender", "sentences"),
    "probes": ("bridge", "model", "seed", "level", "referent", *_VALUE),
    "examples": (*_SETUP, "test_set", *_ITEM, "pivot", "output", *_TERMS, "system", *_PLACES),
    "test_sets": ("test_set", "direction", "category", "referent", "speaker", "items", "part"),
    "statistics": ("bridge", "pair", "stage", "pairs"),
    "history": ("bridge", "model", "seed", "step", "epoch", "train_loss", "valid_loss"),
    "provenance": ("kind", "name", "value", "licence"),
}
# What `genderbridge score` prints or saves on its own.
SCORES = ("system", *_SLICE, *_VALUE)
COMPARISONS = ("system", "against", *_TEST)
ITEMS = ("system", "line", "expected", "found", "id", "category", "source", "reference", "output", *_TERMS)
