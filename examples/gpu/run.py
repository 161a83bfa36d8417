"""Compiles one of these examples, runs it and checks the result against NumPy.

It needs spv-compile and spv-run on PATH, and mlir-opt for the matmul.
"""

import argparse
import shlex
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from string import Template
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

EXAMPLES = Path(__file__).resolve().parent
RANDOM = np.random.default_rng(0)


@dataclass
class Case:
    source: Path
    entry: str
    groups: str
    # Arrays, or values as spv-run spells them. The result is one more, at the end.
    inputs: list[Array | str]
    expected: Array


def show(*command: str | Path) -> None:
    words = list(map(str, command))
    print("$", shlex.join(words), flush=True)
    if subprocess.run(words, check=False).returncode:
        sys.exit(1)


def draw(*shape: int) -> Array:
    return RANDOM.standard_normal(shape, np.float32)


def softmax_of(x: Array) -> Array:
    powers: Array = np.exp(x - x.max(-1, keepdims=True), dtype=np.float64)
    powers /= powers.sum(-1, keepdims=True)
    return powers


def matmul(options: argparse.Namespace) -> Case:
    outlined = options.folder / "matmul.mlir"
    show(
        "mlir-opt",
        EXAMPLES / "matmul.mlir",
        f"--transform-preload-library=transform-library-paths={EXAMPLES}/schedule.mlir",
        "--transform-interpreter",
        "--gpu-launch-sink-index-computations",
        "--gpu-kernel-outlining",
        "-o",
        outlined,
    )
    a, b = draw(128, 64), draw(64, 256)
    return Case(outlined, "matmul_kernel", "8,4", [a, b], a @ b)


def softmax(options: argparse.Namespace) -> Case:
    x = draw(6, 1000) * 10
    return Case(EXAMPLES / "softmax.mlir", "softmax", "6", [x], softmax_of(x))


def attention(options: argparse.Namespace) -> Case:
    q, k, v = draw(2, 50, 16), draw(2, 70, 16), draw(2, 70, 16)
    expected = softmax_of(q @ k.swapaxes(1, 2) / 4) @ v
    source = EXAMPLES / "attention.mlir"
    return Case(source, "attention", "2,2", [q, k, v, "f32=0.25"], expected)


def gemm(options: argparse.Namespace) -> Case:
    m, n, k = map(int, options.tile.split("x"))
    source = options.folder / "gemm.mlir"
    template = Template((EXAMPLES / "gemm.mlir.in").read_text())
    source.write_text(template.substitute(M=m, N=n, K=k))
    a, b = draw(128, 64).astype(np.float16), draw(64, 256).astype(np.float16)
    return Case(source, "gemm", str(128 // m), [a, b], a.astype(np.float64) @ b)


CASES: dict[str, Callable[[argparse.Namespace], Case]] = {
    make.__name__: make for make in (matmul, softmax, attention, gemm)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("example", choices=CASES)
    parser.add_argument("folder", type=Path, help="receives the files")
    parser.add_argument("--target-env", default="vulkan")
    parser.add_argument("--tile", default="16x16x16", help="MxNxK, for the gemm")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)

    case = CASES[options.example](options)
    binary = options.folder / f"{options.example}.spv"
    target = f"--target-env={options.target_env}"
    show("spv-compile", case.source, target, "--validate", "-o", binary)

    arguments = []
    for index, value in enumerate([*case.inputs, np.zeros(case.expected.shape, "f4")]):
        if isinstance(value, str):
            arguments.append(value)
        else:
            arguments.append(str(options.folder / f"in{index}.npy"))
            np.save(arguments[-1], value)
    result = options.folder / "result.npy"
    arguments[-1] += f":{result}"
    show("spv-run", binary, "--entry", case.entry, "--groups", case.groups, *arguments)

    close = np.isclose(np.load(result), case.expected, rtol=1e-4, atol=1e-4)
    if not close.all():
        sys.exit(f"error: {np.count_nonzero(~close)} of {close.size} values are wrong")
    print(f"All {close.size} values match NumPy.")


if __name__ == "__main__":
    main()
