#!/usr/bin/env python3
"""Takes block.mlir from linalg on tensors to a device, and checks it against NumPy.

It needs spv-opt, mlir-opt and mlir-runner on PATH, as after `eval "$(make -s env)"`.
"""

import argparse
import json
import math
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

# The arguments of @block, in order.
SHAPES = {
    "x": (12, 32),
    "gain1": (32,),
    "projections": (3, 4, 32, 8),
    "merge": (4, 8, 32),
    "gain2": (32,),
    "up": (32, 64),
    "bias": (64,),
    "down": (64, 32),
}

# All of these are upstream's. They decide what the kernels are.
SCHEDULE = [
    "--inline",
    "--linalg-generalize-named-ops",
    "--linalg-fuse-elementwise-ops",
    "--one-shot-bufferize=bufferize-function-boundaries",
    "--buffer-deallocation-pipeline",
    "--convert-linalg-to-parallel-loops",
    "--scf-parallel-loop-tiling=parallel-loop-tile-sizes=4,8",
    "--canonicalize",
    "--gpu-map-parallel-loops",
    "--convert-parallel-loops-to-gpu",
    "--gpu-launch-sink-index-computations",
    "--gpu-kernel-outlining",
]


def normalize(x: Array, gain: Array) -> Array:
    return np.asarray(gain * x / np.sqrt((x * x).mean(axis=1, keepdims=True) + 1e-5))


def compute_reference(inputs: dict[str, Array]) -> Array:
    queries, keys, values = (
        normalize(inputs["x"], inputs["gain1"]) @ inputs["projections"]
    )
    scores = queries @ keys.swapaxes(1, 2) / math.sqrt(keys.shape[-1])
    weights = np.tril(np.exp(scores))
    heads = weights / weights.sum(axis=2, keepdims=True) @ values
    attended = inputs["x"] + (heads @ inputs["merge"]).sum(axis=0)
    wide = normalize(attended, inputs["gain2"]) @ inputs["up"] + inputs["bias"]
    gelu = wide * (1 + np.vectorize(math.erf)(wide / math.sqrt(2))) / 2
    return np.asarray(attended + gelu @ inputs["down"])


def write_main(inputs: dict[str, Array]) -> str:
    """Returns a function that calls @block on these inputs and prints its result."""
    types = {
        name: f"tensor<{'x'.join(map(str, array.shape))}xf32>"
        for name, array in inputs.items()
    }
    constants = "\n".join(
        f'  %{name} = arith.constant dense<"0x{array.astype("<f4").tobytes().hex()}">'
        f" : {types[name]}"
        for name, array in inputs.items()
    )
    operands = ", ".join(f"%{name}" for name in inputs)
    return f"""
func.func private @printMemrefF32(tensor<*xf32> {{bufferization.access = "read"}})
func.func @main() {{
{constants}
  %result = call @block({operands}) : ({", ".join(types.values())}) -> !tokens
  %unranked = tensor.cast %result : !tokens to tensor<*xf32>
  call @printMemrefF32(%unranked) : (tensor<*xf32>) -> ()
  return
}}
"""


def find_library(tool: str, name: str) -> Path:
    """Returns the path of a library that is installed beside `tool`."""
    path = shutil.which(tool) or sys.exit(f"error: {tool} is not on PATH")
    return Path(path).resolve().parents[1] / "lib" / name


def run(*command: object) -> str:
    words = [str(word) for word in command]
    print("$", shlex.join(words), flush=True)
    finished = subprocess.run(words, stdout=subprocess.PIPE, text=True, check=False)
    if finished.returncode:
        sys.exit(f"error: {words[0]} failed")
    return finished.stdout


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where to keep each stage's file")
    parser.add_argument("--target-env", default="vulkan")
    options = parser.parse_args()
    runtime = find_library("spv-opt", "libSpvRuntime.so")
    printer = find_library("mlir-runner", "libmlir_runner_utils.so")
    options.folder.mkdir(parents=True, exist_ok=True)
    model, kernels, host = (
        options.folder / f"{stage}.mlir" for stage in ("model", "kernels", "host")
    )

    generator = np.random.default_rng(0)
    inputs = {
        name: generator.normal(0, 0.2 if len(shape) > 1 else 1, shape)
        for name, shape in SHAPES.items()
    }
    block = Path(__file__).with_name("block.mlir").read_text()
    model.write_text(block + write_main(inputs))

    run("mlir-opt", model, *SCHEDULE, "-o", kernels)
    pipeline = f"--gpu-lower-to-spv-pipeline=target-env={options.target_env}"
    run("spv-opt", kernels, pipeline, "-o", host)
    output = run(
        "mlir-runner",
        host,
        "--entry-point-result=void",
        f"--shared-libs={runtime}",
        f"--shared-libs={printer}",
    )

    result = np.array(json.loads(output.partition("data =")[2]))
    np.testing.assert_allclose(result, compute_reference(inputs), rtol=1e-4, atol=1e-4)
    count = kernels.read_text().count("gpu.launch_func")
    print(f"All {result.size} values match NumPy, after {count} launches.")


if __name__ == "__main__":
    main()
