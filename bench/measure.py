"""Times whole processes side by side, and prints tables."""

import os
import signal
import statistics
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVarTuple

Command = Sequence[str | Path]
Arguments = TypeVarTuple("Arguments")


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float
    # Whether the process was stopped, so that it would have cost more.
    is_cut_short: bool = False


def make_input(write: Callable[[*Arguments], None], *arguments: *Arguments) -> None:
    """Works in a child, as Linux adds our own memory to that of what we start."""
    with ProcessPoolExecutor(1) as pool:
        pool.submit(write, *arguments).result()


def run_once(command: Command, limit: float) -> Cost:
    words = [str(word) for word in command]
    start = time.perf_counter()
    child = os.posix_spawnp(words[0], words, os.environ)
    signal.signal(signal.SIGALRM, lambda *_: os.kill(child, signal.SIGKILL))
    signal.setitimer(signal.ITIMER_REAL, limit)
    _, status, usage = os.wait4(child, 0)
    is_cut_short = signal.setitimer(signal.ITIMER_REAL, 0)[0] == 0
    seconds = time.perf_counter() - start
    if status and not is_cut_short:
        sys.exit(f"failed: {' '.join(words)}")
    return Cost(seconds, usage.ru_maxrss / 1024, is_cut_short)


def summarize(
    costs: Sequence[Cost], average: Callable[[list[float]], float] = statistics.median
) -> Cost:
    return Cost(
        average([cost.seconds for cost in costs]),
        average([cost.megabytes for cost in costs]),
        any(cost.is_cut_short for cost in costs),
    )


def measure(commands: Sequence[Command], runs: int, limit: float = 120) -> list[Cost]:
    """Gives medians. The commands take turns, so that all meet the same noise."""
    samples: list[list[Cost]] = [[] for _ in commands]
    for _ in range(runs):
        for command, costs in zip(commands, samples, strict=True):
            if not costs or not costs[-1].is_cut_short:
                costs.append(run_once(command, limit))
    return [summarize(costs) for costs in samples]


def describe(cost: Cost) -> str:
    if cost.is_cut_short:
        return f"over {cost.seconds:.0f} s"
    is_short = cost.seconds < 0.1
    span = f"{cost.seconds * 1000:.1f} ms" if is_short else f"{cost.seconds:.2f} s"
    return f"{span}, {cost.megabytes:.0f} MB"


def print_row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def print_header(title: str, *columns: str) -> None:
    print(f"\n{title}\n")
    print_row(*columns)
    print("|---" * len(columns) + "|")
