"""What each kernel of kernels/ is given, and what it must give back."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Shape = tuple[int, ...]


@dataclass(frozen=True)
class Workload:
    name: str
    # What the kernel's ${...} and its GLSL twin's macros may name.
    parameters: dict[str, int]
    groups: Shape
    inputs: list[Shape]
    output: Shape
    # Bytes moved or floating-point operations, as `unit` says.
    work: int
    unit: str
    # Takes the inputs in float64.
    reference: Callable[..., Array]
    # Takes the module `torch` and the inputs.
    pytorch: Callable[..., Any]
    dtype: str = "float32"
    # Whether the last input is also the output.
    in_place: bool = False
    scalars: tuple[str, ...] = ()
    tolerance: float = 1e-4


def saxpy(count: int, threads: int = 256) -> Workload:
    return Workload(
        "saxpy",
        {"THREADS": threads},
        groups=(count // (4 * threads),),
        inputs=[(count,), (count,)],
        output=(count,),
        work=12 * count,
        unit="TB/s",
        reference=lambda x, y: 1.5 * x + y,
        pytorch=lambda _, x, y: y.add_(x, alpha=1.5),
        in_place=True,
        scalars=("f32=1.5",),
    )


def softmax(rows: int, threads: int = 256, parts: int = 4) -> Workload:
    def reference(x: Array) -> Array:
        powers: Array = np.exp(x - x.max(axis=(1, 2), keepdims=True))
        powers /= powers.sum(axis=(1, 2), keepdims=True)
        return powers

    shape = (rows, parts, 4 * threads)
    return Workload(
        "softmax",
        {"THREADS": threads, "PARTS": parts},
        groups=(rows,),
        inputs=[shape],
        output=shape,
        work=32 * rows * parts * threads,
        unit="TB/s",
        reference=reference,
        pytorch=lambda torch, x: torch.softmax(x.flatten(1), 1),
    )


def layer_norm(rows: int, threads: int = 256, parts: int = 4) -> Workload:
    def reference(x: Array, weight: Array, bias: Array) -> Array:
        centred = x - x.mean(axis=(1, 2), keepdims=True)
        deviation = np.sqrt(x.var(axis=(1, 2), keepdims=True) + 1e-5)
        result: Array = centred / deviation * weight + bias
        return result

    shape = (rows, parts, 4 * threads)
    return Workload(
        "layer_norm",
        {"THREADS": threads, "PARTS": parts},
        groups=(rows,),
        inputs=[shape, shape[1:], shape[1:]],
        output=shape,
        work=32 * rows * parts * threads,
        unit="TB/s",
        reference=reference,
        pytorch=lambda torch, x, w, b: torch.layer_norm(x, w.shape, w, b),
    )


def transpose(size: int, threads: int = 512, tile: int = 64) -> Workload:
    return Workload(
        "transpose",
        {"SIZE": size, "THREADS": threads, "TILE": tile},
        groups=(size // tile, size // tile),
        inputs=[(size, size)],
        output=(size, size),
        work=8 * size**2,
        unit="TB/s",
        reference=np.transpose,
        pytorch=lambda _, x: x.t().contiguous(),
        tolerance=0,
    )


def gemm(dtype: str, size: int, block: Shape, own: dict[str, int]) -> Workload:
    """`block` is the M x N x K that a workgroup multiplies in one turn."""
    m, n, k = block
    item_size = np.dtype(dtype).itemsize
    # Each work-item copies 16 bytes at once.
    copied = own["THREADS"] * 16 // item_size
    if copied > min(m, n) * k:
        raise SystemExit(
            f"error: {own['THREADS']} work-items are too many for tiles of {m} x {k}"
        )
    band = min(8, size // m)
    shared = {"SIZE": size, "BM": m, "BN": n, "BK": k, "BAND": band}
    return Workload(
        f"gemm_f{8 * item_size}",
        shared | own | {"A_ROWS": copied // k, "B_ROWS": copied // n},
        groups=(band, size // n, size // m // band),
        inputs=[(size, size), (size, size)],
        output=(size, size),
        work=2 * size**3,
        unit="TFLOP/s",
        reference=np.matmul,
        pytorch=lambda torch, a, b: torch.mm(a, b),
        dtype=dtype,
        # TF32 would miss the first. PyTorch rounds its f16 result to f16.
        tolerance=1e-4 if item_size == 4 else 1e-3,
    )


def gemm_f32(size: int, block: Shape, own: Shape) -> Workload:
    """`own` is the rows and columns of the block that one work-item sums."""
    down, across = block[0] // own[0], block[1] // own[1]
    layout = {"DOWN": down, "ACROSS": across, "THREADS": down * across}
    return gemm("float32", size, block, layout | {"TM": own[0], "TN": own[1]})


def gemm_f16(size: int, edge: int, steps: int, subgroup_size: int) -> Workload:
    block = (8 * edge, 8 * edge, steps * edge)
    return gemm("float16", size, block, {"EDGE": edge, "THREADS": 4 * subgroup_size})


def workloads(is_small: bool, matrix_edge: int, subgroup_size: int) -> list[Workload]:
    """A large buffer has 2**26 numbers, several times what a GPU's cache holds."""
    size = 128 if is_small else 8192
    return [
        saxpy(size**2),
        softmax(size**2 // 4096),
        layer_norm(size**2 // 4096),
        transpose(size),
        # A CPU driver takes long to compile the large blocks.
        gemm_f32(size, (64, 32, 8), (8, 4))
        if is_small
        else gemm_f32(size, (128, 128, 8), (16, 8)),
        gemm_f16(size, matrix_edge, 1 if is_small else 2, subgroup_size),
    ]
