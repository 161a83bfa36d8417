"""The sizes and arguments of the kernels in the folder `everyday`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from workloads import Array


@dataclass
class Launch:
    items: list[int]
    group: list[int]
    # An array is a buffer, and a NumPy scalar is a value.
    arguments: list[Any]
    # Relative to a value plus the root mean square of its buffer.
    tolerance: float = 1e-4
    # The share of values that may differ, where a rounding decides a branch.
    outliers: float = 0


def launches(is_small: bool) -> dict[str, Callable[[], Launch]]:
    random = np.random.default_rng(0)
    i32, f32 = np.int32, np.float32
    count = 2**10 if is_small else 2**20
    side = 64 if is_small else 2048

    def floats(size: int, low: float = 0, high: float = 1) -> Array:
        return (low + (high - low) * random.random(size, f32)).astype(f32)

    def words(size: int) -> Array:
        return random.integers(0, 2**32, size, np.uint32)

    def blank(size: int, dtype: str = "float32") -> Array:
        return np.zeros(size, dtype)

    return {
        "bitonic_sort": lambda: Launch([8 * count], [256], [words(16 * count)]),
        "dot_rows": lambda: Launch(
            [count // 8],
            [64],
            [floats(64 * count), floats(512), blank(count // 8), i32(512)],
        ),
        "median_filter": lambda: Launch(
            [2 * side, side],
            [32, 8],
            [
                words(side**2 // 2),
                blank(2 * side**2, "uint8"),
                i32(2 * side),
                i32(side),
            ],
        ),
        "nearest_centre": lambda: Launch(
            [count],
            [128],
            [floats(16 * count), floats(4096), blank(count, "int32"), i32(256)],
            outliers=1e-3,
        ),
        "option_prices": lambda: Launch(
            [16 * count],
            [256],
            [floats(16 * count, *span) for span in [(5, 30), (1, 100), (0.25, 10)]]
            + [blank(16 * count), blank(16 * count), f32(0.02), f32(0.3)],
        ),
        "particles": lambda: Launch(
            [4 * count], [256], [floats(32 * count), floats(2**18), i32(61), f32(0.01)]
        ),
        "polynomial_f64": lambda: Launch(
            [4 * count],
            [256],
            [floats(size).astype("float64") for size in (4 * count, 256)] + [i32(256)],
        ),
        "random_walk": lambda: Launch(
            [count], [256], [blank(count), i32(128)], tolerance=1e-3
        ),
        "row_statistics": lambda: Launch(
            [2 * count],
            [128],
            [
                floats(64 * count, -2, 2).astype("float16"),
                blank(64 * count, "float16"),
                i32(4096),
            ],
            tolerance=2e-3,
        ),
        "sphere_tracing": lambda: Launch(
            [2 * side, side],
            [16, 8],
            [blank(2 * side**2), i32(2 * side)],
            tolerance=1e-2,
            outliers=1e-2,
        ),
        "stream_cipher": lambda: Launch(
            [2 * count], [128], [words(32 * count), words(16)]
        ),
        "tiled_product": lambda: Launch(
            [side, side],
            [16, 16],
            [floats(side**2), floats(side**2), blank(side**2), i32(side)],
        ),
    }
