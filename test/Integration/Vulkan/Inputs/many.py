"""Writes LLVM IR that is large in one way: many.py SHAPE COUNT."""

import sys


def exits(count):
    """Variable i is set just before exit i, so each has a phi of all exits."""
    yield "define spir_kernel void @exits(ptr addrspace(1) %out, i32 %last) {"
    for i in range(count):
        yield f"%v{i} = alloca i32"
        yield f"store i32 -1, ptr %v{i}"
    yield "br label %b0"
    for i in range(count):
        yield f"b{i}: store i32 {i}, ptr %v{i}"
        yield f"%leaves{i} = icmp eq i32 %last, {i}"
        yield f"br i1 %leaves{i}, label %b{count}, label %b{i + 1}"
    yield f"b{count}:"
    for i in range(count):
        yield f"%x{i} = load i32, ptr %v{i}"
        yield f"%to{i} = getelementptr i32, ptr addrspace(1) %out, i32 {i}"
        yield f"store i32 %x{i}, ptr addrspace(1) %to{i}"
    yield "ret void }"


def helpers(count):
    """Each kernel calls a chain of functions that pass a pointer."""
    yield "define internal void @f0(ptr addrspace(1) %p) { ret void }"
    for i in range(count):
        yield f"define internal void @f{i + 1}(ptr addrspace(1) %p) {{"
        yield f"call void @f{i}(ptr addrspace(1) %p) ret void }}"
        yield f"define spir_kernel void @k{i}(ptr addrspace(1) %p) {{"
        yield f"call void @f{count}(ptr addrspace(1) %p) ret void }}"


if __name__ == "__main__":
    shape = {"exits": exits, "helpers": helpers}[sys.argv[1]]
    print('target triple = "spirv64"', *shape(int(sys.argv[2])), sep="\n")
