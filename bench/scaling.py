#!/usr/bin/env python3
"""Measures what ten times the input costs, in time and in memory."""

import argparse
import statistics
import tempfile
from pathlib import Path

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
    summarize,
)

COLUMNS = ["Small", "Ten times as large", "Time", "Memory"]


def sample(small: Command, large: Command) -> tuple[Cost, Cost]:
    """Spends about as long on each: a short run can dodge a burst of noise."""
    # A virtual machine may hand idle pages to its host, and pays dearly to get
    # them back. Small runs reuse each other's, so the large one gets a warm-up.
    _, whole, *batch = measure([large] * 2 + [small] * 10, 1)
    return summarize(batch, statistics.mean), whole


def compare(labels: list[str], commands: list[Command], runs: int) -> None:
    samples = [sample(*commands) for _ in range(runs)]
    small, large = (summarize(costs) for costs in zip(*samples, strict=True))
    print_row(
        *labels,
        describe(small),
        describe(large),
        f"{large.seconds / small.seconds:.1f}",
        f"{large.megabytes / small.megabytes:.1f}",
    )


def scale_compilation(folder: Path, runs: int, scale: float) -> None:
    print_header("Compiling bitcode", "What grows", "Target", *COLUMNS)
    sources = [folder / "small.bc", folder / "large.bc"]
    for shape, size in llvm_shapes.SHAPES.items():
        small = round(size * scale / 10)
        for source, count in zip(sources, (small, small * 10), strict=True):
            make_input(llvm_shapes.write_bitcode, source, shape, count, "llvm-as")
        name = f"{shape.__name__.replace('_', ' ').strip()}, to {small * 10:,}"
        for target in ("opencl", "vulkan"):
            commands: list[Command] = [
                ["spv-compile", f"--target-env={target}", source, "-o", folder / "out"]
                for source in sources
            ]
            compare([name, target], commands, runs)


def scale_round_trip(folder: Path, runs: int, scale: float) -> None:
    small = round(100_000 * scale)
    title = f"The round trip, from {small:,} instructions"
    print_header(title, "Shape", "Step", *COLUMNS)
    stems = [folder / "small", folder / "large"]
    steps = [
        ("spv-compile", ".spv", ".out"),
        ("spv-translate --deserialize-spirv", ".spv", ".mlir"),
        ("spv-opt --spv-infer-requirements", ".mlir", ".out"),
        ("spv-translate --serialize-spirv", ".mlir", ".out"),
    ]
    for shape in spirv_shapes.SHAPES:
        for stem, size in zip(stems, (small, small * 10), strict=True):
            make_input(spirv_shapes.write_module, stem.with_suffix(".spv"), shape, size)
        for step, source, output in steps:
            commands: list[Command] = [
                [
                    *step.split(),
                    stem.with_suffix(source),
                    "-o",
                    stem.with_suffix(output),
                ]
                for stem in stems
            ]
            compare([shape.__name__.strip("_"), step], commands, runs)


def main() -> None:
    parts = {"compile": scale_compilation, "round-trip": scale_round_trip}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--scale", type=float, default=1, help="of every input")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name, part in parts.items():
            if options.only in (None, name):
                part(Path(folder), options.runs, options.scale)


if __name__ == "__main__":
    main()
