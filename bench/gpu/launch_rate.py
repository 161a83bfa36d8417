"""Times dependent launches of a tiny kernel from Python, beside CuPy.

Each launch changes the same 64 numbers by a step that depends on their values and on
the launch's own number, so a launch that is lost or out of order spoils the result.
The time runs from the first call to the end of the last kernel.
"""

import argparse
import importlib
import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import spv_dialect as spv

ITEMS = 64
ROUNDS = 5

GPU_DIALECT = """
gpu.module @kernels {
  gpu.func @step(%x: memref<64xi32>, %number: i32) kernel {
    %i = gpu.thread_id x
    %three = arith.constant 3 : i32
    %old = memref.load %x[%i] : memref<64xi32>
    %product = arith.muli %old, %three : i32
    %new = arith.addi %product, %number : i32
    memref.store %new, %x[%i] : memref<64xi32>
    gpu.return
  }
}
"""

CUDA = """
extern "C" __global__ void step(unsigned *x, unsigned number) {
  x[threadIdx.x] = 3 * x[threadIdx.x] + number;
}
"""

START = np.arange(ITEMS, dtype=np.uint32)


@dataclass
class Contender:
    name: str
    # Launches once for each number, from START, and returns the result.
    run: Callable[[list[np.uint32]], Any]


def ours(device: spv.Device) -> Contender:
    step = device.compile(GPU_DIALECT)["step"]

    def run(numbers: list[np.uint32]) -> Any:
        x = device.array(START)
        for number in numbers:
            step(x, number, groups=1, group_size=ITEMS)
        return x.numpy()

    return Contender(f"{device.api}: {device.name}", run)


def cupy() -> Contender:
    cp = importlib.import_module("cupy")
    step = cp.RawKernel(CUDA, "step")

    def run(numbers: list[np.uint32]) -> Any:
        x = cp.asarray(START)
        for number in numbers:
            step((1,), (ITEMS,), (x, number))
        return x.get()

    return Contender(f"CuPy {cp.__version__}", run)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--launches", type=int, default=20_000)
    count = parser.parse_args().launches
    numbers = list(np.arange(count, dtype=np.uint32))
    expected = START
    for number in numbers:
        expected = np.uint32(3) * expected + number

    devices = spv.devices()
    if not devices:
        sys.exit("error: no device takes SPIR-V")
    gpus = [device for device in devices if not device.is_cpu]
    contenders = [ours(device) for device in gpus or devices]
    try:
        contenders.append(cupy())
    except ImportError as error:
        print(f"CuPy is left out: {error}")

    print(f"Microseconds for each of {count} launches, in {ROUNDS} rounds:")
    print(" least  median    most")
    for contender in contenders:
        # This makes the pipeline.
        contender.run(numbers[:1])
        times = []
        for _ in range(ROUNDS):
            start = time.perf_counter()
            result = contender.run(numbers)
            times.append(1e6 * (time.perf_counter() - start) / count)
            if not np.array_equal(result, expected):
                sys.exit(f"error: {contender.name} gave a wrong result")
        figures = min(times), statistics.median(times), max(times)
        print(*(f"{figure:6.2f}" for figure in figures), contender.name, sep="  ")


if __name__ == "__main__":
    main()
