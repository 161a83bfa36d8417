"""Moves random types between random places, and follows along in NumPy.

    random_accesses.py FIRST_SEED COUNT SPV_COMPILE_OPTION...

Each kernel has every kind of memory. A place is chosen at run time among
several, and its address may pass through an integer or a table.
"""

import random
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[3] / "Support"))
from check_kernel import expect, launch, local

SIZE = 64
SCALARS = {"i8": 1, "i16": 2, "half": 2, "i32": 4, "float": 4, "i64": 8}
# The name of each region, and its address space.
WRITABLE = {"a": 1, "b": 1, "own0": 0, "own1": 0, "given": 3}
WRITABLE |= {"shared0": 3, "shared1": 3, "variable": 1}
REGIONS = WRITABLE | {"table": 1, "record": 0}
GLOBALS = ("shared0", "shared1", "variable", "table")


def escape(data):
    return 'c"' + "".join(f"\\{byte:02X}" for byte in data) + '"'


class Kernel:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.name = f"k{seed}"
        self.key = self.random.getrandbits(31)
        # No float of these bytes is a NaN, whose bits a move may change.
        values = np.random.default_rng(seed)
        self.start = {r: values.integers(1, 0x7B, SIZE, "u1") for r in REGIONS}
        self.memory = {r: data.copy() for r, data in self.start.items()}
        self.lines = []
        # With one scalar and natural alignment, the variables get that type.
        self.is_regular = self.random.random() < 0.5
        count = 1 if self.is_regular else 3
        self.scalars = self.random.sample(list(SCALARS), count)

    def emit(self, text):
        self.lines.append(f"%v{len(self.lines)} = {text}")
        return f"%v{len(self.lines) - 1}"

    def address(self, region):
        name = f"@{self.name}.{region}" if region in GLOBALS else f"%{region}"
        return f"ptr addrspace({REGIONS[region]})", name

    def bit(self):
        position = self.random.randrange(31)
        shifted = self.emit(f"lshr i32 %key, {position}")
        return self.emit(f"trunc i32 {shifted} to i1"), self.key >> position & 1

    def pointer(self, regions):
        first, second = self.random.sample(regions, 2)
        kind, value = self.address(first)
        if self.random.random() < 0.6:
            return kind, value, first
        other_kind, other = self.address(second)
        if other_kind != kind:
            value = self.emit(f"addrspacecast {kind} {value} to ptr addrspace(4)")
            other = self.emit(f"addrspacecast {other_kind} {other} to ptr addrspace(4)")
            kind = "ptr addrspace(4)"
        flag, is_set = self.bit()
        value = self.emit(f"select i1 {flag}, {kind} {value}, {kind} {other}")
        detour = self.random.random()
        if detour < 0.1:
            number = self.emit(f"ptrtoint {kind} {value} to i64")
            value = self.emit(f"inttoptr i64 {number} to {kind}")
        elif detour < 0.2:
            self.lines.append(f"store volatile {kind} {value}, ptr %slot")
            value = self.emit(f"load volatile {kind}, ptr %slot")
        return kind, value, first if is_set else second

    def place(self, regions, size, natural):
        alignment = self.random.choice([1, 2, 4, 8, 16])
        if self.is_regular:
            alignment = min(natural, 16)
        kind, value, region = self.pointer(regions)
        offset = self.random.randrange(0, SIZE - size - alignment + 1, alignment)
        value = self.emit(f"getelementptr i8, {kind} {value}, i32 {offset}")
        if self.random.random() < 0.6:
            flag, is_set = self.bit()
            step = self.emit(f"select i1 {flag}, i64 {alignment}, i64 0")
            value = self.emit(f"getelementptr i8, {kind} {value}, i64 {step}")
            offset += alignment * is_set
        view = self.memory[region][offset : offset + size]
        return f"{kind} {value}, align {alignment}", view

    def move(self):
        scalar = self.random.choice(self.scalars)
        lanes = self.random.choice([1, 1, 2, 3, 4, 8, 16])
        lanes = min(lanes, 32 // SCALARS[scalar])
        kind = f"<{lanes} x {scalar}>" if lanes > 1 else scalar
        size = lanes * SCALARS[scalar]
        natural = SCALARS[scalar] if lanes == 3 else size
        source, old = self.place(list(REGIONS), size, natural)
        value = self.emit(f"load {kind}, {source}")
        target, new = self.place(list(WRITABLE), size, natural)
        self.lines.append(f"store {kind} {value}, {target}")
        new[:] = old.copy()

    def copy(self, source, target):
        """Both are a pointer's type, its name and an offset."""
        scalar = self.scalars[0]
        size = SCALARS[scalar]
        for at in range(0, SIZE, size):
            ends = [
                f"{kind} " + self.emit(f"getelementptr i8, {kind} {name}, i32 {o + at}")
                for kind, name, o in (source, target)
            ]
            value = self.emit(f"load {scalar}, {ends[0]}, align {size}")
            self.lines.append(f"store {scalar} {value}, {ends[1]}, align {size}")

    def text(self):
        scratch = [r for r in WRITABLE if r not in ("a", "b")]
        self.dumped = scratch
        for index, region in enumerate(scratch[:-1]):
            dump = "ptr addrspace(1)", "%dump", index * SIZE
            self.copy(dump, (*self.address(region), 0))
        for _ in range(12):
            self.move()
        for index, region in enumerate(scratch):
            dump = "ptr addrspace(1)", "%dump", index * SIZE
            self.copy((*self.address(region), 0), dump)
        block = f"[{SIZE} x i8]"
        initial = {r: escape(self.start[r]) for r in ("variable", "table")}
        body = "\n  ".join(self.lines)
        return f"""
@{self.name}.shared0 = internal addrspace(3) global {block} undef, align 16
@{self.name}.shared1 = internal addrspace(3) global {block} undef, align 16
@{self.name}.variable = addrspace(1) global {block} {initial["variable"]}, align 16
@{self.name}.table = addrspace(1) constant {block} {initial["table"]}, align 16
define spir_kernel void @{self.name}(ptr addrspace(1) %a, ptr addrspace(1) %b,
    ptr addrspace(1) %dump, ptr addrspace(3) %given, i32 %key,
    ptr byval(<{{ <4 x i32>, [48 x i8] }}>) align 16 %record) {{
  %own0 = alloca {block}, align 16
  %own1 = alloca {block}, align 16
  %slot = alloca i64
  {body}
  ret void
}}
"""

    def check(self, module):
        dump = np.concatenate([self.start[region] for region in self.dumped])
        arguments = self.start["a"], self.start["b"], dump, local(SIZE)
        values = np.int32(self.key), self.start["record"].tobytes()
        got = np.concatenate(launch(module, self.name, *arguments, *values))
        order = ["a", "b", *self.dumped]
        expect(got, np.concatenate([self.memory[region] for region in order]))


def main():
    first, count = int(sys.argv[1]), int(sys.argv[2])
    with tempfile.TemporaryDirectory() as folder:
        source, module = Path(folder, "kernel.ll"), Path(folder, "kernel.spv")
        for seed in range(first, first + count):
            print("seed", seed, flush=True)
            kernel = Kernel(seed)
            source.write_text(kernel.text())
            command = ["spv-compile", source, "--validate", "-o", module]
            subprocess.run(command + sys.argv[3:], check=True)
            kernel.check(module)


main()
