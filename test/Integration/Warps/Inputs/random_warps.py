"""Runs random, divergent programs of warp ops, and follows along in NumPy.

    random_warps.py FIRST_SEED COUNT WARP_SIZES TARGET...

A statement is emitted as kernel IR, and gives a function that does the same to a
model of the group. The model runs in lockstep: each such function takes the set
of active work-items, and returns those that go on to the next statement.
"""

import random
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[3] / "Support"))
from check_kernel import expect, launch

REGISTERS = 3
MOST_ITEMS = 160
REDUCTIONS: dict[str, np.ufunc] = {
    "IAdd": np.add,
    "UMax": np.maximum,
    "BitwiseXor": np.bitwise_xor,
}

Statement = Callable[[np.ndarray], np.ndarray]
Numbers = Callable[[], np.ndarray]


@dataclass
class Place:
    """What surrounds a statement."""

    depth: int = 0
    # Whether all work-items of a warp, or of the group, that have not returned
    # are sure to be here.
    whole_warp: bool = True
    whole_group: bool = True
    # The labels that a jump may take, each with the work-items that took it.
    jumps: dict[str, np.ndarray] = field(default_factory=dict)


class Program:
    def __init__(self, seed: int, size: int) -> None:
        self.random = random.Random(seed)
        self.name, self.size = f"k{seed}", size
        self.lanes = f"i{max(size, 32)}"
        row = self.random.choice([size, 2 * size, 2 * size + 3, size // 2 + 1])
        if size <= 8 and self.random.random() < 0.7:
            row = self.random.choice([8, 16])
        shapes = [(row, 1, 1), (row, 2, 1), (row, 2, 2)]
        self.shape = self.random.choice([s for s in shapes if np.prod(s) <= MOST_ITEMS])
        self.count = int(np.prod(self.shape))
        # The rest have uniform control flow, or never meet across branches.
        self.diverges = seed % 4 != 0
        self.crosses = seed % 4 == 3
        self.index = np.arange(self.count, dtype=np.uint32)
        self.start = np.random.default_rng(seed).integers(
            0, 2**32, (REGISTERS, self.count), np.uint32
        )
        self.registers = self.start.copy()
        self.shared = np.zeros(self.count, np.uint32)
        self.lines: list[str] = []
        self.callees: list[str] = []
        self.names = 0

    # Emitting

    def fresh(self, prefix: str) -> str:
        self.names += 1
        return f"{prefix}{self.names}"

    def emit(self, text: str) -> str:
        name = self.fresh("%v")
        self.lines.append(f"{name} = {text}")
        return name

    def constant(self, number: int, kind: str = "i32") -> str:
        return self.emit(f"llvm.mlir.constant({number} : {kind}) : {kind}")

    def binary(self, name: str, left: str, right: str | int, kind: str = "i32") -> str:
        other = self.constant(right, kind) if isinstance(right, int) else right
        return self.emit(f"llvm.{name} {left}, {other} : {kind}")

    def compare(self, name: str, left: str, right: str | int) -> str:
        return self.binary(f'icmp "{name}"', left, right)

    def at(self, base: str, index: str, space: str = "") -> str:
        kind = f"!llvm.ptr{space}"
        return self.emit(
            f"llvm.getelementptr {base}[{index}] : ({kind}, i32) -> {kind}, i32"
        )

    def load(self, address: str, space: str = "") -> str:
        return self.emit(f"llvm.load {address} : !llvm.ptr{space} -> i32")

    def store(self, value: str, address: str, space: str = "") -> None:
        self.lines.append(f"llvm.store {value}, {address} : i32, !llvm.ptr{space}")

    def register(self, number: int) -> str:
        return self.at("%registers", self.constant(number))

    def barrier(self) -> None:
        scope, semantics = self.constant(2), self.constant(0x108)
        self.lines.append(
            f"spvk.inst ControlBarrier({scope}, {scope}, {semantics}) : "
            f"(i32, i32, i32) -> ()"
        )

    def warp(self, name: str, text: str, types: str, result: str, mask: str) -> str:
        if mask:
            text += f" mask {mask}"
            types += f", {self.lanes}" if types else self.lanes
        line = f"spvk.warp_{name} {self.size} {text} : ({types}) -> {result}"
        if result != "()":
            return self.emit(line)
        self.lines.append(line)
        return ""

    def ballot(self, vote: str, mask: str) -> str:
        return self.warp("ballot", f"({vote})", "i1", self.lanes, mask)

    def fold(self, value: str, kind: str) -> str:
        """Brings an i64 down to an i32 that depends on all of it."""
        if kind == "i32":
            return value
        high = self.binary("mul", self.binary("lshr", value, 32, kind), 3, kind)
        return self.emit(
            f"llvm.trunc {self.binary('add', value, high, kind)} : i64 to i32"
        )

    def prologue(self) -> None:
        def read(variable: str) -> list[str]:
            ids = self.emit(f"spvk.builtin {variable} : vector<3xi64>")
            axes = [
                self.emit(
                    f"llvm.extractelement {ids}[{self.constant(axis)} : "
                    f"i32] : vector<3xi64>"
                )
                for axis in range(3)
            ]
            return [self.emit(f"llvm.trunc {axis} : i64 to i32") for axis in axes]

        ids, sizes = read("LocalInvocationId"), read("WorkgroupSize")
        row = self.binary("add", self.binary("mul", ids[2], sizes[1]), ids[1])
        self.lines += [
            f"%index = llvm.add {self.binary('mul', row, sizes[0])}, {ids[0]} : i32",
            f"%lane = spvk.warp_lane {self.size}",
            f"%shared = llvm.mlir.addressof @{self.name}.shared : !llvm.ptr<3>",
        ]

    # Expressions

    def operand(self) -> tuple[str, Numbers]:
        number = self.random.randrange(REGISTERS)
        return self.load(self.register(number)), lambda: self.registers[number].copy()

    def bits(self, count: int, by_warp: bool = False) -> tuple[str, Numbers]:
        """A small number, which is the same in each lane if `by_warp`."""
        value, get = self.operand()
        shift = self.random.randrange(24)
        if by_warp:
            factor = self.random.getrandbits(31)
            warp = self.binary("add", self.binary("udiv", "%index", self.size), 1)
            value = self.binary("mul", warp, factor)
            product = (self.index // self.size + 1) * np.uint32(factor)
            get = product.copy
        low = 2**count - 1
        return self.binary("and", self.binary("lshr", value, shift), low), (
            lambda: get() >> shift & low
        )

    def condition(self, count: int, by_warp: bool = False) -> tuple[str, Numbers]:
        value, get = self.bits(count, by_warp)
        return self.compare("eq", value, 0), lambda: get() == 0

    def update(
        self, number: int, value: str
    ) -> Callable[[np.ndarray, np.ndarray], None]:
        address = self.register(number)
        mixed = self.binary(
            "xor", self.binary("mul", self.load(address), 747796405), value
        )
        self.store(self.binary("add", mixed, self.binary("lshr", mixed, 13)), address)

        def run(active: np.ndarray, numbers: np.ndarray) -> None:
            mixed = self.registers[number] * np.uint32(747796405) ^ numbers
            self.registers[number][active] = (mixed + (mixed >> 13))[active]

        return run

    # Warp ops

    def choose_mask(self, place: Place) -> tuple[str, int]:
        """A mask of lanes that are here, and the size of the tile that it keeps."""
        choice = self.random.randrange(4)
        if choice == 0:
            return self.ballot(self.constant(1, "i1"), ""), self.size
        if choice == 1 or not place.whole_warp:
            return "", self.size
        if choice == 2:
            return self.constant(-1, self.lanes), self.size
        half = self.size // 2
        is_low = self.compare("ult", "%lane", half)
        low = self.constant(2**half - 1, self.lanes)
        high = self.binary("shl", low, half, self.lanes)
        return self.emit(
            f"llvm.select {is_low}, {low}, {high} : i1, {self.lanes}"
        ), half

    def meet(self, kind: str, value: str, mask: str, tile: int) -> tuple[str, Callable]:
        """Emits a warp op. Its model takes the participants and their values."""
        size = self.size

        def for_each_lane(compute: Callable) -> Callable:
            def run(active: np.ndarray, values: np.ndarray) -> np.ndarray:
                results = np.zeros(self.count, np.uint32)
                for own in np.flatnonzero(active):
                    peers = np.flatnonzero(active & (self.index // tile == own // tile))
                    result = int(compute(int(own), peers, values))
                    results[own] = (result + 3 * (result >> 32)) % 2**32
                return results

            return run

        def as_set(items: np.ndarray) -> int:
            return sum(1 << int(item) % size for item in items)

        if kind == "ballot":
            votes = self.ballot(self.compare("slt", value, 0), mask)
            return self.fold(votes, self.lanes), for_each_lane(
                lambda _, peers, values: as_set(peers[values[peers] >= 2**31])
            )
        if kind == "match":
            key = self.binary("and", value, 3)
            same = self.warp("match", f"({key})", "i32", self.lanes, mask)
            return self.fold(same, self.lanes), for_each_lane(
                lambda own, peers, values: as_set(
                    peers[(values[peers] ^ values[own]) & 3 == 0]
                )
            )
        if kind in REDUCTIONS:
            text = f"GroupNonUniform{kind}({value})"
            return self.warp("reduce", text, "i32", "i32", mask), for_each_lane(
                lambda _, peers, values: REDUCTIONS[kind].reduce(
                    values[peers], dtype="u4"
                )
            )

        # Lanes that are not there give arbitrary values, which are dropped.
        present = self.ballot(self.constant(1, "i1"), mask)
        source = self.binary("and", self.binary("lshr", value, 7), size - 1)
        wide = self.emit(f"llvm.zext {value} : i32 to i64")
        wide = self.binary("mul", wide, 1000003, "i64")
        text = f"({wide}) [0] from ({source})"
        moved = self.fold(self.warp("exchange", text, "i64, i32", "i64", mask), "i64")
        if self.lanes == "i64":
            source = self.emit(f"llvm.zext {source} : i32 to i64")
        bit = self.binary("lshr", present, source, self.lanes)
        is_there = self.emit(f"llvm.trunc {bit} : {self.lanes} to i1")

        def shuffle(own: int, peers: np.ndarray, values: np.ndarray) -> int:
            other = own - own % size + (int(values[own]) >> 7) % size
            return int(values[other]) * 1000003 if other in peers else 5

        result = self.emit(
            f"llvm.select {is_there}, {moved}, {self.constant(5)} : i1, i32"
        )
        return result, for_each_lane(shuffle)

    def choose_kind(self) -> str:
        reduction = self.random.choice(list(REDUCTIONS))
        return self.random.choice(
            ["ballot", "ballot", "shuffle", "shuffle", "match", reduction]
        )

    # Statements

    def warp_op(self, place: Place) -> Statement:
        value, get = self.operand()
        result, compute = self.meet(self.choose_kind(), value, *self.choose_mask(place))
        update = self.update(self.random.randrange(REGISTERS), result)

        def run(active: np.ndarray) -> np.ndarray:
            update(active, compute(active, get()))
            return active

        return run

    def split(self, condition: str, first: Callable, second: Callable) -> list:
        labels = [self.fresh("^b") for _ in range(3)]
        self.lines.append(f"llvm.cond_br {condition}, {labels[0]}, {labels[1]}")
        results = []
        for label, side in zip(labels, (first, second), strict=False):
            self.lines.append(f"{label}:")
            results.append(side())
            self.lines.append(f"llvm.br {labels[2]}")
        self.lines.append(f"{labels[2]}:")
        return results

    def crossing(self, _: Place) -> Statement:
        """The two sides of a branch meet at different ops with a full mask."""
        condition, test = self.condition(1)
        kind, target = self.choose_kind(), self.random.randrange(REGISTERS)

        def side() -> tuple:
            value, get = self.operand()
            result, compute = self.meet(
                kind, value, self.constant(-1, self.lanes), self.size
            )
            return get, compute, self.update(target, result)

        (first, compute, update), (second, *_) = self.split(condition, side, side)

        def run(active: np.ndarray) -> np.ndarray:
            update(active, compute(active, np.where(test(), first(), second())))
            return active

        return run

    def share(self, place: Place) -> Statement:
        """Reads what another work-item has just put in workgroup memory."""
        value, get = self.operand()
        target = self.random.randrange(REGISTERS)
        in_group = place.whole_group and self.random.random() < 0.8
        if in_group:
            other = self.binary("urem", self.binary("add", "%index", 5), self.count)
            others = (self.index + 5) % self.count
        else:
            other, others = self.binary("xor", "%index", 1), self.index ^ 1
            other = self.emit(
                f"llvm.intr.umin({other}, {self.constant(self.count - 1)}) "
                f": (i32, i32) -> i32"
            )
            others = np.minimum(others, self.count - 1)

        def wait() -> None:
            if in_group:
                self.barrier()
            else:
                self.warp("barrier", "", "", "()", self.constant(-1, self.lanes))

        def side() -> Callable:
            self.store(value, self.at("%shared", "%index", "<3>"), "<3>")
            wait()
            update = self.update(
                target, self.load(self.at("%shared", other, "<3>"), "<3>")
            )
            wait()
            return update

        # Warps may reach the group's barrier at different places.
        if in_group and self.crosses:
            update = self.split(self.condition(1, by_warp=True)[0], side, side)[0]
        else:
            update = side()

        def run(active: np.ndarray) -> np.ndarray:
            self.shared[active] = get()[active]
            update(active, self.shared[others])
            return active

        return run

    def branch(self, place: Place) -> Statement:
        by_warp = self.random.random() < 0.4
        condition, test = self.condition(1, by_warp)
        inner = replace(
            place,
            depth=place.depth + 1,
            whole_warp=place.whole_warp and by_warp,
            whole_group=False,
        )
        first, second = self.split(
            condition, lambda: self.block(inner, 2), lambda: self.block(inner, 1)
        )

        def run(active: np.ndarray) -> np.ndarray:
            taken = test()
            return first(active & taken) | second(active & ~taken)

        return run

    def jump(self, place: Place) -> Statement:
        label = self.random.choice(list(place.jumps))
        condition, test = self.condition(
            self.random.choice([2, 3]), self.random.random() < 0.3
        )
        rest = self.fresh("^b")
        self.lines += [f"llvm.cond_br {condition}, {label}, {rest}", f"{rest}:"]

        def run(active: np.ndarray) -> np.ndarray:
            place.jumps[label] |= active & test()
            return active & ~test()

        return run

    def loop(self, place: Place) -> Statement:
        header, body, latch, end = (self.fresh("^b") for _ in range(4))
        left, skipped = np.zeros(self.count, bool), np.zeros(self.count, bool)
        inner = replace(place, depth=place.depth + 1)
        turns, get = self.constant(2), np.full(self.count, 2).copy
        style = self.random.randrange(3) if self.diverges else 0
        if style:
            turns, get = self.bits(2, by_warp=style == 1)
            inner.whole_group = False
        if style == 2:
            inner.whole_warp = False
            inner.jumps = place.jumps | {end: left, latch: skipped}
        counter = self.fresh("%v")
        self.lines += [
            f"llvm.br {header}({self.constant(0)} : i32)",
            f"{header}({counter}: i32):",
        ]
        self.lines += [
            f"llvm.cond_br {self.compare('ult', counter, turns)}, {body}, {end}",
            f"{body}:",
        ]
        step = self.block(inner, 2)
        self.lines += [f"llvm.br {latch}", f"{latch}:"]
        self.lines += [
            f"llvm.br {header}({self.binary('add', counter, 1)} : i32)",
            f"{end}:",
        ]

        def run(active: np.ndarray) -> np.ndarray:
            limit, left[:] = get(), False
            for turn in range(4):
                left[:] |= active & (limit <= turn)
                skipped[:] = False
                active = step(active & (limit > turn)) | skipped
            return left.copy()

        return run

    def call(self, place: Place) -> Statement:
        name, left = self.fresh(f"@{self.name}.f"), np.zeros(self.count, bool)
        inner = replace(place, depth=place.depth + 1, jumps={})
        if self.diverges:
            inner = Place(inner.depth, False, False, {"^done": left})
        outer, self.lines = (
            self.lines,
            [f"llvm.func internal {name}(%registers: !llvm.ptr) {{"],
        )
        self.prologue()
        body = self.block(inner, 2)
        self.callees += [*self.lines, "llvm.br ^done", "^done:", "llvm.return", "}"]
        self.lines = [*outer, f"llvm.call {name}(%registers) : (!llvm.ptr) -> ()"]

        def run(active: np.ndarray) -> np.ndarray:
            left[:] = False
            return body(active) | left

        return run

    def block(self, place: Place, length: int) -> Statement:
        kinds = [self.warp_op] * 2
        # Some programs stay free of the warp barriers that rule out a native path.
        if place.whole_warp if self.crosses or self.size > 8 else place.whole_group:
            kinds += [self.share] + [self.crossing] * self.crosses
        if self.diverges and place.jumps:
            kinds += [self.jump] * 2
        if place.depth < 2:
            kinds += [self.loop, self.loop, self.call] + [
                self.branch
            ] * 2 * self.diverges
        statements = [self.random.choice(kinds)(place) for _ in range(length)]

        def run(active: np.ndarray) -> np.ndarray:
            for statement in statements:
                active = statement(active)
            return active

        return run

    def build(self) -> str:
        """Gives the kernel's text, and leaves its results in `registers`."""
        self.prologue()
        self.lines.append(
            f"%registers = llvm.alloca {self.constant(REGISTERS)} x i32 : "
            f"(i32) -> !llvm.ptr"
        )
        homes = [
            self.at("%data", self.binary("add", "%index", number * self.count), "<1>")
            for number in range(REGISTERS)
        ]
        for number, home in enumerate(homes):
            self.store(self.load(home, "<1>"), self.register(number))
        self.store(self.constant(0), self.at("%shared", "%index", "<3>"), "<3>")
        self.barrier()
        place = Place(jumps={"^done": np.zeros(self.count, bool)})
        body, last = self.block(place, 5), self.warp_op(place)
        last(body(np.ones(self.count, bool)))
        self.lines += ["llvm.br ^done", "^done:"]
        for number, home in enumerate(homes):
            self.store(self.load(self.register(number)), home, "<1>")

        attributes = "spvk.early_returns"
        if self.random.random() < 0.4:
            attributes += (
                f", reqd_work_group_size = array<i32: {str(self.shape)[1:-1]}>"
            )
        return "\n".join(
            [
                f"llvm.mlir.global internal @{self.name}.shared() "
                f"{{addr_space = 3 : i32}}"
                f" : !llvm.array<{self.count} x i32>",
                *self.callees,
                f"llvm.func spir_kernelcc @{self.name}(%data: !llvm.ptr<1>)"
                f" attributes {{{attributes}}} {{",
                *self.lines,
                "llvm.return\n}\n",
            ]
        )


def main() -> None:
    first, count = map(int, sys.argv[1:3])
    sizes = [int(size) for size in sys.argv[3].split(",")]
    programs = [
        Program(seed, sizes[(seed + seed // 4) % len(sizes)])
        for seed in range(first, first + count)
    ]
    text = "".join(program.build() for program in programs)
    with tempfile.TemporaryDirectory() as folder:
        source, binary = Path(folder, "warps.mlir"), Path(folder, "warps.spv")
        source.write_text(f"module attributes {{spvk.warps}} {{\n{text}}}\n")
        for target in sys.argv[4:]:
            command = ["spv-compile", source, "--validate", "-o", binary]
            subprocess.run([*command, f"--target-env={target}"], check=True)
            for program in programs:
                print(
                    f"{target}: {program.name}, {program.size} lanes in {program.shape}"
                )
                [got] = launch(
                    binary,
                    program.name,
                    program.start,
                    groups=(1, 1, 1),
                    group_size=program.shape,
                )
                expect(got, program.registers)


if __name__ == "__main__":
    main()
