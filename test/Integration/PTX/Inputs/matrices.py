"""Runs products of matrices in two warps, and compares them with NumPy's.

    matrices.py PREFIX

Each matrix has a slot of SLOT words for each warp. The elements are small whole
numbers, so every sum is exact.
"""

import re
import subprocess
import sys
from pathlib import Path

import numpy as np
from check_kernel import expect, launch
from formats import FLOATS, encode, split_type

SLOT, WARPS = 1024, 2
# The shape, and the types of D, A, B and C.
MMA = [
    "m16n8k16 f32 f16 f16 f32",
    "m16n8k8 f16 f16 f16 f16",
    "m16n8k16 f32 bf16 bf16 f32",
    "m16n8k8 f32 tf32 tf32 f32",
    "m16n8k16 f32 e4m3 e5m2 f32",
    "m16n8k8 f64 f64 f64 f64",
    "m16n8k32 s32 s8 u8 s32",
    "m8n8k32 s32 u4 s4 s32",
    "m8n8k128 s32 b1 b1 s32",
]
# The shape, the types of the factors and the sum, and the layouts of A, B, C and D.
WMMA = [
    "m16n16k16 f16 f32 row col row col",
    "m32n8k16 f16 f16 col row col row",
    "m8n32k16 bf16 f32 row row row row",
    "m16n16k8 tf32 f32 col col col row",
    "m8n32k16 s8 s32 col row row col",
    "m8n8k4 f64 f64 row col col row",
]

source = np.random.default_rng(0)
lines: list[str] = []
inputs: list[np.ndarray] = []
outputs: list[np.ndarray] = []


def emit(text: str) -> str:
    lines.append(f"%v{len(lines)} = {text}")
    return f"%v{len(lines) - 1}"


def make_matrices(shape: str, *types: str) -> list[np.ndarray]:
    m, n, k = map(int, re.findall(r"\d+", shape))
    ranges = [
        (0, 2) if each == "b1" else (0, 8) if each[0] == "u" else (-4, 5)
        for each in types
    ]
    sizes = [(m, k), (k, n), (m, n)]
    return [
        source.integers(*reach, (WARPS, *size))
        for reach, size in zip(ranges, sizes, strict=False)
    ]


def add_slot(
    slots: list[np.ndarray], base: str, elements: np.ndarray, kind: str
) -> str:
    """Packs each warp's elements into a new slot, and gives its address."""
    width = split_type(kind)[1]
    codes = {
        value: encode(float(value), kind) << 13 * (kind == "tf32")
        if kind in FLOATS
        else value % 2**width
        for value in np.unique(elements).tolist()
    }
    bits = np.array([codes[value] for value in elements.ravel().tolist()], np.uint64)
    bits = (bits[:, None] >> np.arange(width, dtype=np.uint64) & 1).astype(np.uint8)
    words = (
        np.packbits(bits.reshape(WARPS, -1), axis=1, bitorder="little")
        .copy()
        .view(np.uint32)
    )
    slots.append(np.pad(words, [(0, 0), (0, SLOT - words.shape[1])]))
    return emit(
        f"getelementptr inbounds [{WARPS} x [{SLOT} x i32]], ptr {base}, "
        f"i32 {len(slots) - 1}, i32 %warp"
    )


def distribute(matrix: np.ndarray, letter: str, kind: str) -> np.ndarray:
    """Each lane's elements, by the formulas of PTX's specification."""
    _, rows, columns = matrix.shape
    lane, i = np.ogrid[:32, : rows * columns // 32]
    group, thread = lane >> 2, lane % 4
    run = max(32 // split_type(kind)[1], 1) if letter in "ab" else 2
    register, place = i // run, thread * run + i % run
    if letter == "b":
        return matrix[:, place + 4 * run * register, group]
    halves = rows // 8
    return matrix[
        :, group + 8 * (register % halves), place + 4 * run * (register // halves)
    ]


def add_mma(shape: str, *types: str) -> None:
    a, b, c = make_matrices(shape, *types[1:])
    d = c + ((a[..., None] ^ b[:, None]).sum(2) if "b1" in types else a @ b)
    kind, letter, width = ("i64", "l", 64) if "f64" in types else ("i32", "r", 32)
    addresses = []
    for matrix, name, element in zip([d, a, b, c], "dabc", types, strict=False):
        fragments = distribute(matrix, name, element)
        start = add_slot(
            *((outputs, "%out") if name == "d" else (inputs, "%in")), fragments, element
        )
        count = fragments.shape[2] * split_type(element)[1] // width
        addresses.append(
            [
                emit(
                    f"getelementptr inbounds [{count} x {kind}], ptr "
                    f"{start}, i32 %lane, i32 {at}"
                )
                for at in range(count)
            ]
        )
    numbers = iter(range(100))
    operands = ", ".join(
        "{" + ", ".join(f"${next(numbers)}" for _ in each) + "}" for each in addresses
    )
    arguments = [
        f"{kind} " + emit(f"load {kind}, ptr {at}")
        for each in addresses[1:]
        for at in each
    ]
    results = "{" + ", ".join([kind] * len(addresses[0])) + "}"
    constraints = ",".join(
        [f"={letter}"] * len(addresses[0]) + [letter] * len(arguments)
    )
    name = (
        f"mma.sync.aligned.{shape}.row.col."
        f"{'.'.join(types)}{'.xor.popc' * ('b1' in types)}"
    )
    product = emit(
        f'call {results} asm "{name} {operands};", '
        f'"{constraints}"({", ".join(arguments)})'
    )
    for index, address in enumerate(addresses[0]):
        lines.append(
            f"store {kind} "
            f"{emit(f'extractvalue {results} {product}, {index}')}, ptr {address}"
        )


def add_wmma(shape: str, factor: str, total: str, *layouts: str) -> None:
    a, b, c = make_matrices(shape, factor, factor, total)
    prefix = f"@llvm.nvvm.wmma.{shape}"

    def place(
        slots: list[np.ndarray],
        base: str,
        matrix: np.ndarray,
        layout: str,
        element: str,
    ) -> tuple[str, str]:
        stored = matrix if layout == "row" else matrix.transpose(0, 2, 1)
        padded = np.pad(stored, [(0, 0), (0, 0), (0, 16)])
        return f"ptr {add_slot(slots, base, padded, element)}", f"i32 {padded.shape[2]}"

    def call(name: str, types: list[str], arguments: list[str]) -> list[str]:
        result = "{" + ", ".join(types) + "}" if types[1:] else types[0]
        value = emit(f"call {result} {prefix}.{name}({', '.join(arguments)})")
        if not types[1:]:
            return [f"{result} {value}"]
        return [
            f"{each} " + emit(f"extractvalue {result} {value}, {at}")
            for at, each in enumerate(types)
        ]

    registers = []
    for matrix, name, element, layout in zip(
        [a, b, c], "abc", [factor, factor, total], layouts, strict=False
    ):
        kind = {"f16": "<2 x half>", "f32": "float", "f64": "double"}.get(
            element, "i32"
        )
        width = min(split_type(element)[1], 32)
        count = (
            8 if element == "f16" and name != "c" else matrix[0].size * width // 1024
        )
        address = place(inputs, "%in", matrix, layout, element)
        registers += call(
            f"load.{name}.{layout}.stride.{element}.p0", [kind] * count, [*address]
        )
    types = f"{total}.{total}" if factor == "f16" else factor
    d = call(f"mma.{layouts[0]}.{layouts[1]}.{types}", [kind] * count, registers)
    address, stride = place(outputs, "%out", a @ b + c, layouts[3], total)
    lines.append(
        f"call void {prefix}.store.d.{layouts[3]}.stride.{total}."
        f"p0({', '.join([address, *d, stride])})"
    )


def main() -> None:
    prefix = sys.argv[1]
    for case in MMA:
        add_mma(*case.split())
    for case in WMMA:
        add_wmma(*case.split())
    header = [
        'target triple = "nvptx64-nvidia-cuda"',
        "define ptx_kernel void @products(ptr %in, ptr %out) {",
        "%thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()",
        "%warp = lshr i32 %thread, 5",
        "%lane = and i32 %thread, 31",
    ]
    Path(f"{prefix}.ll").write_text("\n".join([*header, *lines, "ret void", "}", ""]))
    want = np.array(outputs)
    for target in ("opencl", "vulkan"):
        command = [
            "spv-compile",
            f"{prefix}.ll",
            f"--target-env={target}",
            "--validate",
        ]
        subprocess.run([*command, "-o", f"{prefix}.spv"], check=True)
        _, got = launch(
            f"{prefix}.spv",
            "products",
            np.array(inputs),
            0 * want,
            group_size=32 * WARPS,
        )
        for case, ours, theirs in zip(MMA + WMMA, got, want, strict=False):
            print(target, case)
            expect(ours, theirs)


if __name__ == "__main__":
    main()
