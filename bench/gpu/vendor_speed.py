#!/usr/bin/env python3
"""Times CUDA and Triton kernels on Vulkan, beside their native builds.

`compile` needs spv-compile, clang and CUDA's headers. `run` needs its folder, the
package spv_dialect, CuPy, Triton, PyTorch and an NVIDIA GPU. A result that differs
from the native one gives status 1.
"""

import argparse
import importlib
import statistics
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import spv_dialect as spv
from everyday_speed import Outcome, differs, get_buffers
from kernel_speed import call
from launches import Launch
from vendor_launches import TRITON_BLOCK, cuda_launches, triton_launches

CUDA_SOURCE = Path(__file__).parent / "cuda_kernels.cu"
TRITON_TYPES = {"float16": "fp16", "float32": "fp32", "int32": "i32"}


@dataclass
class Race:
    name: str
    launch: Launch
    ours: spv.Kernel
    # What our kernel takes after the launch's own arguments.
    further_arguments: list[Any]
    # Queues the native kernel, given its arguments with CuPy's arrays as buffers.
    native: Callable[[tuple[Any, ...]], object]


def count_groups(launch: Launch) -> tuple[int, ...]:
    return tuple(np.floor_divide(launch.items, launch.group).tolist())


def place(launch: Launch, make_array: Callable[[Any], Any]) -> tuple[Any, ...]:
    return tuple(
        make_array(each) if isinstance(each, np.ndarray) else each
        for each in launch.arguments
    )


def cuda_races(device: spv.Device, folder: Path, side: int) -> Iterator[Race]:
    program = device.load((folder / "cuda_kernels.spv").read_bytes())
    module = importlib.import_module("cupy").RawModule(code=CUDA_SOURCE.read_text())
    for name, make_launch in cuda_launches(side).items():
        launch = make_launch()
        sizes = count_groups(launch), tuple(launch.group)
        native = partial(module.get_function(name), *sizes)
        yield Race(f"CUDA {name}", launch, program[name], [], native)


def compile_triton(function: Any, launch: Launch) -> Any:
    """Compiles for Ampere, with the alignments that Triton's own launcher finds."""
    triton = importlib.import_module("triton")
    types = [
        "*" * isinstance(each, np.ndarray) + TRITON_TYPES[each.dtype.name]
        for each in launch.arguments
    ]
    source = triton.compiler.ASTSource(
        function,
        dict(zip(function.arg_names, [*types, "constexpr"], strict=True)),
        {"BLOCK": TRITON_BLOCK},
        {(at,): [["tt.divisibility", 16]] for at in range(len(types))},
    )
    return triton.compile(source, triton.backends.compiler.GPUTarget("cuda", 80, 32))


def launch_triton(kernel: Any, arguments: tuple[Any, ...]) -> None:
    torch = importlib.import_module("torch")
    given = [torch.from_dlpack(each) if each.ndim else int(each) for each in arguments]
    kernel(*given, BLOCK=TRITON_BLOCK)


def triton_races(device: spv.Device, side: int) -> Iterator[Race]:
    for name, make_launch in triton_launches(side).items():
        launch = make_launch()
        function = getattr(importlib.import_module("triton_kernels"), name)
        compiled = compile_triton(function, launch)
        ours = device.compile(compiled.asm["llir"], name=f"{name}.ll")[name]
        shared = compiled.metadata.shared
        further = [None, None, spv.local(shared)] if shared else [None, None]
        native = partial(launch_triton, function[count_groups(launch)])
        yield Race(f"Triton {name}", launch, ours, further, native)


def on_vulkan(race: Race, repeat: int) -> Outcome:
    launch = race.launch
    arguments = place(launch, race.ours.device.array)
    measure = partial(
        race.ours.time,
        *arguments,
        *race.further_arguments,
        groups=count_groups(launch),
        group_size=launch.group,
    )
    measure()
    results = {at: arguments[at].numpy() for at in get_buffers(launch)}
    return 1e6 * statistics.median(measure() for _ in range(repeat)), results


def on_cuda(race: Race, repeat: int) -> Outcome:
    cupy = importlib.import_module("cupy")
    arguments = place(race.launch, cupy.asarray)
    race.native(arguments)
    results = {at: arguments[at].get() for at in get_buffers(race.launch)}
    times = []
    for _ in range(repeat):
        # The device stays busy while Python queues the rest, whose cost then does not
        # count.
        importlib.import_module("torch").cuda._sleep(5_000_000)
        start, end = cupy.cuda.Event(), cupy.cuda.Event()
        start.record()
        race.native(arguments)
        end.record()
        end.synchronize()
        times.append(1e3 * cupy.cuda.get_elapsed_time(start, end))
    return statistics.median(times), results


def run_all(folder: Path, side: int, repeat: int) -> None:
    device = spv.Device("vulkan", "nvidia")
    print(f"{device.name}\n\n| Kernel | SpvDialect | Native | Our speed over its |")
    print("|---|--:|--:|--:|")
    ratios = []
    for races in cuda_races(device, folder, side), triton_races(device, side):
        for race in races:
            ours, results = on_vulkan(race, repeat)
            theirs, expected = on_cuda(race, repeat)
            for at, result in results.items():
                if differs(result, expected[at], race.launch):
                    sys.exit(f"error: {race.name}: argument {at} differs from CUDA's")
            ratios.append(theirs / ours)
            cells = f"{ours:,.0f} µs | {theirs:,.0f} µs | {ratios[-1]:.2f}"
            print(f"| {race.name} | {cells} |", flush=True)
    print(f"| Geometric mean | | | {statistics.geometric_mean(ratios):.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=("compile", "run"))
    parser.add_argument("folder", type=Path)
    parser.add_argument("--target", help="by default, that of this machine's GPU")
    parser.add_argument("--side", type=int, default=8192, help="of a square buffer")
    parser.add_argument("--repeat", type=int, default=9, help="launches of a kernel")
    options = parser.parse_args()
    if options.step == "compile":
        options.folder.mkdir(parents=True, exist_ok=True)
        module = options.folder / "cuda_kernels.spv"
        target = options.target or spv.Device("vulkan").target
        call("spv-compile", CUDA_SOURCE, f"--target-env={target}", "-o", module)
        return
    try:
        run_all(options.folder, options.side, options.repeat)
    except ModuleNotFoundError as error:
        print(f"The CUDA and Triton kernels are left out: {error}")


if __name__ == "__main__":
    main()
