#!/usr/bin/env python3
"""Times the round trip of modules of 100,000 and 1,000,000 instructions.

Each shape stresses one dimension. Times are the least CPU time of a few runs.
"""

import argparse
import array
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

Words = Iterator[list[int]]
VOID, BOOL, INT, SIGNATURE, POINTER, ONE, FIRST_FREE = range(1, 8)


def op(opcode: int, *operands: int) -> list[int]:
    return [(len(operands) + 1) << 16 | opcode, *operands]


def function(first: int, body: Words) -> Words:
    """Takes three ids; the second is an integer parameter."""
    yield op(54, VOID, first, 0, SIGNATURE) + op(55, INT, first + 1)
    yield op(248, first + 2)
    yield from body
    yield op(253) + op(56)


def sums(first: int, count: int, start: int) -> Words:
    for at in range(first, first + count):
        yield op(128, INT, at, at - 1 if at > first else start, ONE)


def one_block(size: int) -> Words:
    return function(FIRST_FREE, sums(FIRST_FREE + 3, size, FIRST_FREE + 1))


def functions(size: int) -> Words:
    """Each calls the one before."""
    for first in range(FIRST_FREE, FIRST_FREE + size, 20):
        body = list(sums(first + 3, 14, first + 1))
        if first > FIRST_FREE:
            body.append(op(57, VOID, first + 17, first - 20, first + 16))
        yield from function(first, iter(body))


def diamonds(size: int) -> Words:
    def body() -> Words:
        value, block = FIRST_FREE + 1, FIRST_FREE + 2
        for test in range(FIRST_FREE + 3, FIRST_FREE + 3 + size // 8 * 5, 5):
            arm, total, merge, phi = range(test + 1, test + 5)
            yield op(170, BOOL, test, value, ONE)
            yield op(247, merge, 0) + op(250, test, arm, merge)
            yield op(248, arm) + op(128, INT, total, value, ONE) + op(249, merge)
            yield op(248, merge) + op(245, INT, phi, value, block, total, arm)
            value, block = phi, merge

    return function(FIRST_FREE, body())


def globals_(size: int) -> Words:
    """A constant and a variable, and a load from that."""
    count = size // 3
    for at in range(FIRST_FREE, FIRST_FREE + 2 * count, 2):
        yield op(43, INT, at, at) + op(59, POINTER, at + 1, 6, at)
    first = FIRST_FREE + 2 * count
    loads = (op(61, INT, first + 3 + i, FIRST_FREE + 2 * i + 1) for i in range(count))
    yield from function(first, loads)


def write_module(path: Path, shape: Callable[[int], Words], size: int) -> None:
    words = array.array("I", [0x07230203, 0x10000, 0, 2 * size, 0])
    words.extend(op(17, 1) + op(17, 5) + op(14, 0, 1))
    words.extend(op(19, VOID) + op(20, BOOL) + op(21, INT, 32, 0))
    words.extend(op(33, SIGNATURE, VOID, INT) + op(32, POINTER, 6, INT))
    words.extend(op(43, INT, ONE, 1))
    for instructions in shape(size):
        words.extend(instructions)
    path.write_bytes(words.tobytes())


def measure(command: list[str | Path], runs: int) -> tuple[float, float]:
    """Returns seconds and peak megabytes."""
    results = []
    for _ in range(runs):
        process = subprocess.Popen(command)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"{command[0]} {command[1]} failed")
        results.append((usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024))
    return min(results)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    runs = parser.parse_args().runs
    print(f"{'shape':10} {'step':26} {'100,000':>17} {'1,000,000':>17}  growth")
    with tempfile.TemporaryDirectory() as folder:
        binary, text, out = (Path(folder, name) for name in ("spv", "mlir", "out"))
        steps: list[list[str | Path]] = [
            ["spv-translate", "--deserialize-spirv", binary, "-o", text],
            ["spv-opt", "--spv-infer-requirements", text, "-o", out],
            ["spv-translate", "--serialize-spirv", text, "-o", out],
        ]
        for shape in (one_block, functions, diamonds, globals_):
            by_size = []
            for size in (100_000, 1_000_000):
                write_module(binary, shape, size)
                by_size.append([measure(step, runs) for step in steps])
            for step, small, large in zip(steps, *by_size, strict=True):
                cells = " ".join(f"{s:7.2f} s {mb:4.0f} MB" for s, mb in (small, large))
                growth = f"{large[0] / small[0]:.1f}x, {large[1] / small[1]:.1f}x"
                print(
                    f"{shape.__name__:10} {step[1]!s:26} {cells}  {growth}", flush=True
                )


if __name__ == "__main__":
    main()
