"""Runs a Triton kernel on Vulkan or OpenCL, and checks it against NumPy.

Triton compiles the kernel to LLVM IR for NVPTX, for which it needs no GPU.
"""

import argparse
import sys

import numpy as np
import spv_dialect as spv
import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource

WARP_SIZE = 32


@triton.jit
def softmax(source, target, columns, BLOCK: tl.constexpr):
    column = tl.arange(0, BLOCK)
    place = tl.program_id(0) * columns + column
    row = tl.load(source + place, mask=column < columns, other=-float("inf"))
    powers = tl.exp(row - tl.max(row, 0))
    tl.store(target + place, powers / tl.sum(powers, 0), mask=column < columns)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "api", choices=["vulkan", "opencl"], nargs="?", default="vulkan"
    )
    device = spv.Device(parser.parse_args().api)

    types = {
        "source": "*fp32",
        "target": "*fp32",
        "columns": "i32",
        "BLOCK": "constexpr",
    }
    compiled = triton.compile(
        ASTSource(softmax, types, {"BLOCK": 512}), GPUTarget("cuda", 80, WARP_SIZE)
    )
    kernel = device.compile(compiled.asm["llir"], name="softmax.ll")["softmax"]

    x = np.random.default_rng(0).standard_normal((8, 500), np.float32)
    y = np.empty_like(x)
    # Triton adds two pointers to scratch memory, which this kernel does not use. The
    # last argument is there only for a kernel that uses shared memory.
    extra = [None, None, spv.local(compiled.metadata.shared)]
    group_size = compiled.metadata.num_warps * WARP_SIZE
    kernel(x, y, x.shape[1], *extra, groups=len(x), group_size=group_size)

    if not np.allclose(y, np.exp(x) / np.exp(x).sum(1, keepdims=True), rtol=1e-4):
        sys.exit("error: the result differs from NumPy's")
    print(f"All {y.size} values match NumPy, on {device.name}.")


if __name__ == "__main__":
    try:
        main()
    except spv.Error as error:
        sys.exit(str(error))
