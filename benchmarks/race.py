"""Timing contenders in turn, each in a process of its own, so that none inherits another's tuning."""

import statistics
import sys
import time
import warnings
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from itertools import product
from multiprocessing import get_context
from typing import Any

import torch

Lap = Callable[[], float]  # does the work once, and says how much it was
Contender = Callable[[], Lap]  # sets up and warms up, untimed

OURS = "genderbridge"
_ENOUGH_SECONDS = 25  # a contender that has been timed for this long sits out the later rounds
_CLEARLY_SLOWER = 0.9

_lap: Lap


def race(contenders: Mapping[str, Contender], rounds: int) -> dict[str, float]:
    """Each contender's median amount per second."""
    with ExitStack() as stack:
        pools = {name: stack.enter_context(ProcessPoolExecutor(1, get_context("spawn"))) for name in contenders}
        for name, pool in pools.items():
            pool.submit(_set_up, contenders[name]).result()
        laps: dict[str, list[float]] = {name: [] for name in contenders}
        spent = dict.fromkeys(contenders, 0.0)
        for _, (name, pool) in product(range(rounds), pools.items()):
            if spent[name] < _ENOUGH_SECONDS:
                started = time.perf_counter()
                laps[name].append(pool.submit(_rate).result())
                spent[name] += time.perf_counter() - started
    for name, rates in laps.items():
        print(f"  {name}: " + ", ".join(f"{own:,.2f}" for own in rates), file=sys.stderr)
    return {name: statistics.median(rates) for name, rates in laps.items()}


def rate(lap: Lap) -> float:
    _wait_for_gpu()
    started = time.perf_counter()
    amount = lap()
    _wait_for_gpu()
    return amount / (time.perf_counter() - started)


def best_options(name: str, trial: Callable[..., float], **choices: Sequence[Any]) -> dict[str, Any]:
    """The options with which `trial` has the highest rate. Each is tried in turn, until it gets clearly slower."""
    best, rates = {option: values[0] for option, values in choices.items()}, {}

    def rate_with(options: dict[str, Any]) -> float:
        if (key := tuple(options.values())) not in rates:
            rates[key] = trial(**options)
        return rates[key]

    for option, values in choices.items():
        for value in values[1:]:
            so_far, tried = rate_with(best), rate_with(best | {option: value})
            if tried > so_far:
                best[option] = value
            elif tried < _CLEARLY_SLOWER * so_far:
                break
    print(f"  {name} is fastest with {best}", file=sys.stderr)
    return best


def against_fastest(
    case: str, unit: str, rates: Mapping[str, float], *peers: str, ours: str = OURS
) -> dict[str, object]:
    """A row of benchmarks.csv."""
    peer = max(peers, key=rates.__getitem__)
    figures = {"ours": rates[ours], "peer": rates[peer], "ratio": rates[ours] / rates[peer]}
    return {"case": case, "peer_name": peer, "unit": unit} | {name: round(value, 2) for name, value in figures.items()}


def _set_up(contender: Contender) -> None:
    global _lap
    warnings.simplefilter("ignore")
    torch.manual_seed(0)
    _lap = contender()


def _rate() -> float:
    return rate(_lap)


def _wait_for_gpu() -> None:
    if torch.cuda.is_initialized():
        torch.cuda.synchronize()
