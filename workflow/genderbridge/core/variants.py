"""The names of the thesis's models: a parent, B or R, and what a variant adds to it, as in R+ADV."""

from typing import Literal

Variant = Literal["B", "B+AUX", "B+ADV", "B+CONT", "R", "R+AUX", "R+ADV"]


def parent_of(variant: str) -> str:
    """B or R. Those two are their own parents."""
    return variant.partition("+")[0]


def addition_of(variant: str) -> str:
    """AUX, ADV or CONT, or nothing for a model that is trained from scratch."""
    return variant.partition("+")[2]
