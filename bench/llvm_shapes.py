"""LLVM IR that grows in one dimension. Each function takes the size."""

import subprocess
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

HEADER = """
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-G1"
target triple = "spir64-unknown-unknown"
declare spir_func i64 @_Z13get_global_idj(i32)
"""
GLOBAL = "ptr addrspace(1)"

Lines = Iterator[str]


def kernel(body: Iterable[str], result: str, name: str = "main") -> Lines:
    """The body starts from the element %v0 at %p, and `result` replaces it."""
    yield f"define spir_kernel void @{name}({GLOBAL} %in, {GLOBAL} %other) {{"
    yield "entry:"
    yield "%id = call spir_func i64 @_Z13get_global_idj(i32 0)"
    yield f"%p = getelementptr inbounds i32, {GLOBAL} %in, i64 %id"
    yield f"%v0 = load i32, {GLOBAL} %p, align 4"
    yield from body
    yield f"store i32 {result}, {GLOBAL} %p, align 4"
    yield "ret void\n}"


def kernels(size: int) -> Lines:
    for i in range(size):
        body = [f"%a = mul i32 %v0, {i}", "%b = xor i32 %a, %v0"]
        yield from kernel(body, "%b", f"kernel{i}")


def functions(size: int) -> Lines:
    for i in range(size):
        yield f"define internal spir_func i32 @f{i}(i32 %x) noinline {{"
        yield f"%a = mul i32 %x, {i}\n%b = xor i32 %a, %x\nret i32 %b\n}}"
    calls = (f"%v{i + 1} = call spir_func i32 @f{i}(i32 %v{i})" for i in range(size))
    yield from kernel(calls, f"%v{size}")


def diamonds(size: int) -> Lines:
    def body() -> Lines:
        for i in range(size):
            yield f"%c{i} = icmp slt i32 %v{i}, {i}"
            yield f"br i1 %c{i}, label %then{i}, label %else{i}"
            yield f"then{i}:\n%t{i} = mul i32 %v{i}, 3\nbr label %join{i}"
            yield f"else{i}:\n%e{i} = xor i32 %v{i}, {i}\nbr label %join{i}"
            yield f"join{i}:"
            yield f"%v{i + 1} = phi i32 [%t{i}, %then{i}], [%e{i}, %else{i}]"

    return kernel(body(), f"%v{size}")


def loop_exits(size: int) -> Lines:
    """Each exit has a block of its own, and they meet in pairs."""

    def body() -> Lines:
        yield "br label %loop\nloop:"
        yield f"%w0 = phi i32 [%v0, %entry], [%w{size}, %next{size - 1}]"
        for i in range(size):
            yield f"%w{i + 1} = add i32 %w{i}, {i + 1}"
            yield f"%c{i} = icmp eq i32 %w{i + 1}, {i}"
            yield f"br i1 %c{i}, label %exit{i}, label %next{i}"
            yield f"exit{i}:\nstore i32 {i}, {GLOBAL} %other, align 4"
            yield f"br label %end\nnext{i}:"
        yield "br label %loop\nend:"

    return kernel(body(), "%w0")


def phi_operands(size: int) -> Lines:
    def body() -> Lines:
        yield "br label %test0"
        for i in range(size):
            yield f"test{i}:\n%v{i + 1} = mul i32 %v{i}, 3"
            yield f"%c{i} = icmp eq i32 %v{i + 1}, {i}"
            yield f"br i1 %c{i}, label %end, label %test{i + 1}"
        yield f"test{size}:\nbr label %end\nend:"
        pairs = (f"[%v{i}, %test{i}]" for i in range(size + 1))
        yield f"%r = phi i32 {', '.join(pairs)}"

    return kernel(body(), "%r")


def pointers(size: int) -> Lines:
    """Each comes from the one before, or from the other buffer."""

    def body() -> Lines:
        yield f"%q0 = getelementptr i32, {GLOBAL} %p, i64 1"
        for i in range(size):
            yield f"%g{i} = getelementptr i32, {GLOBAL} %q{i}, i32 %v{i}"
            yield f"%c{i} = icmp eq i32 %v{i}, {i}"
            yield f"%q{i + 1} = select i1 %c{i}, {GLOBAL} %other, {GLOBAL} %g{i}"
            yield f"%v{i + 1} = load i32, {GLOBAL} %q{i + 1}, align 4"

    return kernel(body(), f"%v{size}")


def globals_(size: int) -> Lines:
    def body() -> Lines:
        yield "%at = and i64 %id, 1"
        for i in range(size):
            yield f"%g{i} = getelementptr i32, ptr addrspace(2) @table{i}, i64 %at"
            yield f"%l{i} = load i32, ptr addrspace(2) %g{i}, align 4"
            yield f"%v{i + 1} = xor i32 %v{i}, %l{i}"

    for i in range(size):
        yield f"@table{i} = internal addrspace(2) constant [2 x i32] [i32 {i}, i32 1]"
    yield from kernel(body(), f"%v{size}")


def constant_data(size: int) -> Lines:
    elements = ", ".join(f"i32 {i * 7919}" for i in range(size))
    yield f"@table = internal addrspace(2) constant [{size} x i32] [{elements}]"
    body = [
        "%g = getelementptr i32, ptr addrspace(2) @table, i32 %v0",
        "%r = load i32, ptr addrspace(2) %g, align 4",
    ]
    yield from kernel(body, "%r")


Shape = Callable[[int], Lines]

# The larger of the two sizes whose costs are compared.
SHAPES: dict[Shape, int] = {
    kernels: 10_000,
    functions: 20_000,
    diamonds: 20_000,
    loop_exits: 20_000,
    phi_operands: 20_000,
    pointers: 20_000,
    globals_: 20_000,
    constant_data: 500_000,
}


def write_bitcode(path: Path, shape: Shape, size: int, assembler: str) -> None:
    text = HEADER + "\n".join(shape(size))
    subprocess.run([assembler, "-o", path], input=text, text=True, check=True)
