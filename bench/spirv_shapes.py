"""SPIR-V modules that grow in one dimension. Each takes a count of instructions."""

import array
import itertools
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
    """Constants, and as many variables as SPIR-V's limit of 65,535 allows."""
    groups = range(FIRST_FREE, FIRST_FREE + size // 20 * 8, 8)
    for first in groups:
        for at in range(first + 1, first + 8):
            yield op(43, INT, at, at)
        yield op(59, POINTER, first, 6, first + 7)

    def body() -> Words:
        ids = itertools.count(groups.stop + 3, 2)
        for first in groups:
            for constant, at in zip(range(first + 1, first + 7), ids, strict=False):
                yield op(61, INT, at, first) + op(128, INT, at + 1, at, constant)

    yield from function(groups.stop, body())


Shape = Callable[[int], Words]
SHAPES: list[Shape] = [one_block, functions, diamonds, globals_]


def write_module(path: Path, shape: Shape, size: int) -> None:
    words = array.array("I", [0x07230203, 0x10000, 0, 2 * size, 0])
    words.extend(op(17, 1) + op(17, 5) + op(14, 0, 1))
    words.extend(op(19, VOID) + op(20, BOOL) + op(21, INT, 32, 0))
    words.extend(op(33, SIGNATURE, VOID, INT) + op(32, POINTER, 6, INT))
    words.extend(op(43, INT, ONE, 1))
    for instructions in shape(size):
        words.extend(instructions)
    path.write_bytes(words.tobytes())
