#!/usr/bin/env python3
"""Times OpenCL C kernels on Vulkan, beside the OpenCL driver's own compiler.

`compile` needs clang and spv-compile. `run` needs only its folder, spv-run, NumPy
and PyOpenCL. A result that differs from the driver's gives status 1.
"""

import argparse
import importlib
import re
import shutil
import statistics
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from kernel_speed import call
from launches import Launch, launches
from workloads import Array

SOURCES = Path(__file__).parent / "everyday"

# The microseconds of a launch, and the buffers after it by their position.
Outcome = tuple[float, dict[int, Array]]


def compile_all(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for source in sorted(SOURCES.glob("*.cl")):
        shutil.copy(source, folder)
        bitcode = folder / f"{source.stem}.bc"
        flags = ["-target", "spirv64", "-O2", "-emit-llvm", "-c"]
        call("clang", *flags, source, "-o", bitcode)
        module = bitcode.with_suffix(".spv")
        call("spv-compile", bitcode, "--target-env=vulkan", "-o", module)


def get_buffers(launch: Launch) -> dict[int, Array]:
    arguments = enumerate(launch.arguments)
    return {at: each for at, each in arguments if isinstance(each, np.ndarray)}


def on_vulkan(module: Path, launch: Launch, repeat: int) -> Outcome:
    groups = [
        items // size for items, size in zip(launch.items, launch.group, strict=True)
    ]
    options = ["--entry", "run", "--repeat", str(repeat)]
    for name, sizes in [("--groups", groups), ("--group-size", launch.group)]:
        options += [name, ",".join(map(str, sizes))]
    with tempfile.TemporaryDirectory() as scratch:
        files = {at: f"{scratch}/{at}.npy" for at in get_buffers(launch)}
        for at, argument in enumerate(launch.arguments):
            if at in files:
                np.save(files[at], argument)
                options.append(f"{files[at]}:{files[at]}")
            else:
                options.append(f"bytes={argument.tobytes().hex()}")
        report = call("spv-run", module, *options)
        time = float(re.findall(r"median (\S+) us", report)[0])
        return time, {at: np.load(file) for at, file in files.items()}


def on_opencl(
    cl: Any, queue: Any, source: Path, launch: Launch, repeat: int
) -> Outcome:
    kernel = cl.Program(queue.context, source.read_text()).build().run
    arrays = get_buffers(launch)
    arguments = list(launch.arguments)
    for at, array in arrays.items():
        arguments[at] = cl.Buffer(queue.context, cl.mem_flags.READ_WRITE, array.nbytes)
    events = []
    for _ in range(repeat):
        for at, array in arrays.items():
            cl.enqueue_copy(queue, arguments[at], array)
        events.append(kernel(queue, launch.items, launch.group, *arguments))
    results = {at: np.empty_like(array) for at, array in arrays.items()}
    for at, result in results.items():
        cl.enqueue_copy(queue, result, arguments[at])
    times = [event.profile.end - event.profile.start for event in events]
    return statistics.median(times) / 1e3, results


def differs(result: Array, expected: Array, launch: Launch) -> bool:
    agrees = result == expected
    if expected.dtype.kind == "f" and not agrees.all():
        expected = expected.astype(np.float64)
        typical = np.sqrt(np.mean(expected**2))
        agrees = np.isclose(
            result, expected, launch.tolerance, launch.tolerance * typical
        )
    return bool(np.mean(~agrees) > launch.outliers)


def run_all(folder: Path, is_small: bool, repeat: int) -> None:
    cl = importlib.import_module("pyopencl")
    context = cl.create_some_context(interactive=False)
    profiling = cl.command_queue_properties.PROFILING_ENABLE
    queue = cl.CommandQueue(context, properties=profiling)
    print(f"OpenCL on {queue.device.name}, driver {queue.device.driver_version}")
    print("\n| Kernel | SpvDialect | The driver's compiler | Our speed over its |")
    print("|---|--:|--:|--:|")
    ratios = []
    for name, make_launch in launches(is_small).items():
        launch = make_launch()
        ours, results = on_vulkan(folder / f"{name}.spv", launch, repeat)
        theirs, expected = on_opencl(cl, queue, folder / f"{name}.cl", launch, repeat)
        for at, result in results.items():
            if differs(result, expected[at], launch):
                sys.exit(f"error: {name}: argument {at} differs from the driver's")
        ratios.append(theirs / ours)
        cells = f"{ours:,.0f} µs | {theirs:,.0f} µs | {ratios[-1]:.2f}"
        print(f"| {name} | {cells} |", flush=True)
    print(f"| Geometric mean | | | {statistics.geometric_mean(ratios):.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=("compile", "run"))
    parser.add_argument("folder", type=Path)
    parser.add_argument("--small", action="store_true", help="sizes for a CPU driver")
    parser.add_argument("--repeat", type=int, default=9, help="launches of a kernel")
    options = parser.parse_args()
    if options.step == "compile":
        compile_all(options.folder)
    else:
        run_all(options.folder, options.small, options.repeat)


if __name__ == "__main__":
    main()
