"""Timing contenders in turn, each in a process of its own, so that none inherits another's tuning."""

import statistics
import sys
import time
import warnings
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from multiprocessing import get_context
from typing import Any

import torch

Lap = Callable[[], float]  # does the work once, and says how much it was
Contender = Callable[[], Lap]  # sets up and warms up, untimed

OURS = "genderbridge"

_lap: Lap


def race(contenders: Mapping[str, Contender], rounds: int) -> dict[str, float]:
    """Each contender's median amount per second."""
    with ExitStack() as stack:
        pools = {name: stack.enter_context(ProcessPoolExecutor(1, get_context("spawn"))) for name in contenders}
        for name, pool in pools.items():
            pool.submit(_set_up, contenders[name]).result()
        laps = [{name: pool.submit(_rate).result() for name, pool in pools.items()} for _ in range(rounds)]
    for name in contenders:
        print(f"  {name}: " + ", ".join(f"{lap[name]:,.2f}" for lap in laps), file=sys.stderr)
    return {name: statistics.median(lap[name] for lap in laps) for name in contenders}


def rate(lap: Lap) -> float:
    _wait_for_gpu()
    started = time.perf_counter()
    amount = lap()
    _wait_for_gpu()
    return amount / (time.perf_counter() - started)


def best_options(name: str, trial: Callable[..., float], **choices: Sequence[Any]) -> dict[str, Any]:
    """The options with which `trial` has the highest rate. Each is settled in turn, starting from the first of each."""
    best, rates = {option: values[0] for option, values in choices.items()}, {}

    def rate_with(options: dict[str, Any]) -> float:
        if (key := tuple(options.values())) not in rates:
            rates[key] = trial(**options)
        return rates[key]

    for option, values in choices.items():
        if len(values) > 1:
            best = max((best | {option: value} for value in values), key=rate_with)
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
