"""The sizes and arguments of cuda_kernels.cu and triton_kernels.py."""

from collections.abc import Callable

import numpy as np
from launches import Launch
from workloads import Array

# Triton's default of four warps, and the value of each kernel's BLOCK.
TRITON_GROUP = 128
TRITON_BLOCK = 1024

Launches = dict[str, Callable[[], Launch]]

random = np.random.default_rng(0)
i32, f32 = np.int32, np.float32


def floats(size: int, low: float = -2, high: float = 2) -> Array:
    return (low + (high - low) * random.random(size, f32)).astype(f32)


def words(size: int) -> Array:
    return random.integers(0, 2**32, size, np.uint32)


def blank(size: int, dtype: str = "float32") -> Array:
    return np.zeros(size, dtype)


def sparse_product(rows: int) -> Launch:
    starts = np.cumsum([0, *random.integers(32, 224, rows)], dtype=i32)
    count = int(starts[-1])
    columns = random.integers(0, rows, count, i32)
    arrays = [starts, columns, floats(count), floats(rows), blank(rows)]
    return Launch([32 * rows], [256], arrays)


def cuda_launches(side: int) -> Launches:
    """Most buffers hold a square of numbers with that side."""
    count = side**2
    rows, bodies, edge = count // 1024, 8 * side, side // 4
    return {
        "axpy": lambda: Launch(
            [count // 16],
            [256],
            [f32(2), floats(count), floats(count), blank(count), i32(count // 4)],
        ),
        "gelu": lambda: Launch(
            [count], [256], [floats(count), blank(count), i32(count)]
        ),
        "block_sum": lambda: Launch(
            [count // 64], [256], [floats(count, 0), blank(1), i32(count)], 1e-3
        ),
        "warp_softmax": lambda: Launch(
            [32 * rows], [256], [floats(count), blank(count), i32(rows), i32(1024)]
        ),
        "sparse_product": lambda: sparse_product(count // 256),
        "block_scan": lambda: Launch(
            [count], [256], [words(count), blank(count, "uint32")]
        ),
        "compact": lambda: Launch(
            [count], [256], [floats(count), blank(count), blank(count // 32, "int32")]
        ),
        "histogram": lambda: Launch(
            [count // 64], [256], [words(count), blank(256, "uint32"), i32(count)]
        ),
        "transpose": lambda: Launch(
            [side, side // 4], [32, 8], [floats(count), blank(count), i32(side)]
        ),
        "heat_step": lambda: Launch(
            [side, side], [32, 8], [floats(count), blank(count), i32(side)]
        ),
        "tiled_product": lambda: Launch(
            [edge, edge],
            [16, 16],
            [floats(edge**2), floats(edge**2), blank(edge**2), i32(edge)],
        ),
        "gravity": lambda: Launch(
            [bodies], [256], [floats(4 * bodies, 0), blank(4 * bodies), i32(bodies)]
        ),
    }


def triton_launches(side: int) -> Launches:
    count = side**2
    columns = i32(TRITON_BLOCK)

    def launch(*arguments: object, tolerance: float = 1e-4) -> Launch:
        items = count // TRITON_BLOCK * TRITON_GROUP
        return Launch([items], [TRITON_GROUP], list(arguments), tolerance)

    return {
        "swiglu": lambda: launch(
            floats(count), floats(count), blank(count), i32(count)
        ),
        "softmax": lambda: launch(floats(count), blank(count), columns),
        "layer_norm": lambda: launch(
            floats(count).astype("float16"),
            floats(TRITON_BLOCK).astype("float16"),
            blank(count, "float16"),
            columns,
            tolerance=2e-3,
        ),
        "running_sum": lambda: launch(floats(count), blank(count)),
    }
