"""Finds the fastest tile size for matmul.cl, and checks each against NumPy."""

import argparse
import math
import sys
from pathlib import Path

import numpy as np
import spv_dialect as spv

SOURCE = Path(__file__).with_name("matmul.cl")
REPEATS = 5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "api", choices=["vulkan", "opencl"], nargs="?", default="vulkan"
    )
    parser.add_argument("--size", type=int, default=500, help="of the square matrices")
    parser.add_argument("--tiles", type=int, nargs="+", default=[4, 8, 16, 32])
    options = parser.parse_args()
    size = options.size

    device = spv.Device(options.api)
    left, right = np.random.default_rng(0).standard_normal((2, size, size), np.float32)
    expected = left.astype(np.float64) @ right
    a, b, c = device.array(left), device.array(right), device.empty((size, size))
    print(f"A product of {size} x {size} matrices on {device.name}:")

    seconds = {}
    for tile in options.tiles:
        if tile * tile > device.max_group_size:
            print(f"tile {tile:3}: too large for this device")
            continue
        matmul = device.compile(SOURCE, defines={"TILE": tile})["matmul"]
        groups = (math.ceil(size / tile),) * 2
        c[...] = np.nan
        seconds[tile] = min(
            matmul.time(a, b, c, size, size, size, groups=groups)
            for _ in range(REPEATS)
        )
        if not np.allclose(c.numpy(), expected, rtol=0, atol=1e-6 * size + 1e-5):
            sys.exit(f"error: with tile {tile}, the product differs from NumPy's")
        rate = 2 * size**3 / seconds[tile]
        print(
            f"tile {tile:3}: {seconds[tile] * 1e3:9.3f} ms, {rate / 1e9:7.1f} GFLOP/s"
        )

    if not seconds:
        sys.exit("error: no tile fits this device")
    best = min(seconds, key=lambda tile: seconds[tile])
    print(f"Tile {best} is the fastest, and all {len(seconds)} match NumPy.")


if __name__ == "__main__":
    try:
        main()
    except spv.Error as error:
        sys.exit(str(error))
