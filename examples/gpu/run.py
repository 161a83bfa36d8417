"""Compiles one of these examples, runs it and checks the result against NumPy.

It needs the spv_dialect package, and mlir-opt for the matmul.
"""

import argparse
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from string import Template
from typing import Any

import numpy as np
import spv_dialect as spv
from numpy.typing import NDArray

Array = NDArray[Any]

EXAMPLES = Path(__file__).resolve().parent
RANDOM = np.random.default_rng(0)


@dataclass
class Case:
    source: Path
    entry: str
    groups: list[int]
    # The result is one more argument, at the end.
    inputs: list[Array | float]
    expected: Array


def draw(*shape: int) -> Array:
    return RANDOM.standard_normal(shape, np.float32)


def softmax_of(x: Array) -> Array:
    powers: Array = np.exp(x - x.max(-1, keepdims=True), dtype=np.float64)
    powers /= powers.sum(-1, keepdims=True)
    return powers


def matmul(options: argparse.Namespace) -> Case:
    outlined = options.folder / "matmul.mlir"
    command = [
        "mlir-opt",
        f"{EXAMPLES}/matmul.mlir",
        f"--transform-preload-library=transform-library-paths={EXAMPLES}/schedule.mlir",
        "--transform-interpreter",
        "--gpu-launch-sink-index-computations",
        "--gpu-kernel-outlining",
    ]
    outlined.write_bytes(subprocess.check_output(command))
    a, b = draw(128, 64), draw(64, 256)
    return Case(outlined, "matmul_kernel", [8, 4], [a, b], a @ b)


def softmax(options: argparse.Namespace) -> Case:
    x = draw(6, 1000) * 10
    return Case(EXAMPLES / "softmax.mlir", "softmax", [6], [x], softmax_of(x))


def attention(options: argparse.Namespace) -> Case:
    q, k, v = draw(2, 50, 16), draw(2, 70, 16), draw(2, 70, 16)
    expected = softmax_of(q @ k.swapaxes(1, 2) / 4) @ v
    source = EXAMPLES / "attention.mlir"
    return Case(source, "attention", [2, 2], [q, k, v, 0.25], expected)


def gemm(options: argparse.Namespace) -> Case:
    m, n, k = map(int, options.tile.split("x"))
    source = options.folder / "gemm.mlir"
    template = Template((EXAMPLES / "gemm.mlir.in").read_text())
    source.write_text(template.substitute(M=m, N=n, K=k))
    a, b = draw(128, 64).astype(np.float16), draw(64, 256).astype(np.float16)
    return Case(source, "gemm", [128 // m], [a, b], a.astype(np.float64) @ b)


CASES: dict[str, Callable[[argparse.Namespace], Case]] = {
    make.__name__: make for make in (matmul, softmax, attention, gemm)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("example", choices=CASES)
    parser.add_argument("folder", type=Path, help="receives the generated MLIR")
    parser.add_argument("--target-env", default="vulkan")
    parser.add_argument("--tile", default="16x16x16", help="MxNxK, for the gemm")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)

    case = CASES[options.example](options)
    device = spv.Device("opencl" if "opencl" in options.target_env else "vulkan")
    program = device.compile(case.source, target=options.target_env)
    result = np.zeros(case.expected.shape, np.float32)
    program[case.entry](*case.inputs, result, groups=case.groups)

    close = np.isclose(result, case.expected, rtol=1e-4, atol=1e-4)
    if not close.all():
        sys.exit(f"error: {np.count_nonzero(~close)} of {close.size} values are wrong")
    print(f"All {close.size} values match NumPy.")


if __name__ == "__main__":
    try:
        main()
    except spv.Error as error:
        sys.exit(str(error))
