#!/usr/bin/env python3
"""Times spv-compile beside llc, the Khronos translator and spirv-opt."""

import argparse
import statistics
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import kernels
import llvm_shapes
import spirv_shapes
from measure import (
    Command,
    Cost,
    describe,
    make_input,
    measure,
    print_header,
    print_row,
)

COMPILERS = {
    "Ours, OpenCL": "spv-compile",
    "Ours, Vulkan": "spv-compile --target-env=vulkan",
    "llc -O0": "llc -O0 -mtriple=spirv64 -filetype=obj",
    "llvm-spirv": "llvm-spirv-19",
}
# Release 19's bitcode is what all of them read.
ASSEMBLER = "llvm-as-19"
# A short run is noisier, and costs little to repeat.
SMALL_REPEATS = 10
# spirv-opt validates in quadratic time.
VALIDATION_SECONDS = 20


@dataclass(frozen=True)
class Result:
    """Both lists are in the order of COMPILERS."""

    costs: list[Cost]
    sizes: list[int]


def compile_all(source: Path, runs: int) -> Result:
    outputs = [source.with_suffix(f".{index}.spv") for index in range(len(COMPILERS))]
    commands: list[Command] = [
        [*command.split(), source, "-o", output]
        for command, output in zip(COMPILERS.values(), outputs, strict=True)
    ]
    return Result(measure(commands, runs), [path.stat().st_size for path in outputs])


def validate(source: Path) -> None:
    for index, target in enumerate(["opencl2.2", "vulkan1.3"]):
        output = source.with_suffix(f".{index}.spv")
        subprocess.run(["spirv-val", "--target-env", target, output], check=True)


def combine(results: list[Result]) -> Result:
    """Takes the geometric mean of the costs, and the sum of the sizes."""
    costs = [
        Cost(
            statistics.geometric_mean(cost.seconds for cost in column),
            statistics.geometric_mean(cost.megabytes for cost in column),
        )
        for column in zip(*(result.costs for result in results), strict=True)
    ]
    by_compiler = zip(*(result.sizes for result in results), strict=True)
    return Result(costs, [sum(column) for column in by_compiler])


def compare_compilers(folder: Path, runs: int, scale: float) -> None:
    source = folder / "input.bc"
    small = []
    for kind in kernels.KERNELS:
        kernels.write_bitcode(source, kernels.small_kernel(kind))
        small.append(compile_all(source, runs * SMALL_REPEATS))
        validate(source)
    results = {f"{len(small)} small kernels": combine(small)}

    count = round(2000 * scale)
    make_input(kernels.write_bitcode, source, kernels.many_kernels(count))
    results[f"{count:,} kernels"] = compile_all(source, runs)
    count = round(20_000 * scale)
    make_input(
        llvm_shapes.write_bitcode, source, llvm_shapes.diamonds, count, ASSEMBLER
    )
    results[f"{count:,} diamonds"] = compile_all(source, runs)

    ratios = ["Faster peer / ours", "Vulkan / OpenCL"]
    print_header("Compile time and peak memory", "Input", *COMPILERS, *ratios)
    for name, result in results.items():
        ours, vulkan, *peers = (cost.seconds for cost in result.costs)
        cells = [describe(cost) for cost in result.costs]
        print_row(name, *cells, f"{min(peers) / ours:.2f}", f"{vulkan / ours:.2f}")

    print_header("Bytes of output", "Input", *COMPILERS, "Ours / smaller peer")
    results["Total"] = combine(list(results.values()))
    for name, result in results.items():
        ratio = result.sizes[0] / min(result.sizes[2:])
        print_row(name, *(f"{size:,}" for size in result.sizes), f"{ratio:.2f}")


def compare_round_trips(folder: Path, runs: int, scale: float) -> None:
    source, output = folder / "input.spv", folder / "output.spv"
    tools = ["spv-compile", "spirv-opt", "spirv-opt --skip-validation"]
    size = round(1_000_000 * scale)
    title = f"Reading and writing {size:,} instructions"
    print_header(title, "Shape", "Ours", *tools[1:])
    for shape in spirv_shapes.SHAPES:
        make_input(spirv_shapes.write_module, source, shape, size)
        commands: list[Command] = [
            [*tool.split(), source, "-o", output] for tool in tools
        ]
        costs = measure(commands, runs, VALIDATION_SECONDS)
        print_row(shape.__name__.strip("_"), *map(describe, costs))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--scale", type=float, default=1, help="of the large inputs")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        compare_compilers(Path(folder), options.runs, options.scale)
        compare_round_trips(Path(folder), options.runs, options.scale)


if __name__ == "__main__":
    main()
