"""Writes random control-flow graphs as one LLVM IR kernel."""

from graphs import CELLS, FUEL, MULTIPLIER, OUTPUT_WORDS, VARIABLES, is_header

POINTER = "ptr addrspace(1)"
ASK = "@_Z31sub_group_non_uniform_reduce_orj"

HEADER = f"""\
target triple = "spirv64-unknown-unknown"
declare spir_func i64 @_Z12get_local_idj(i32)
declare spir_func i32 @_Z16get_sub_group_idv()
declare spir_func i32 {ASK}(i32) convergent
"""


class FunctionWriter:
    def __init__(self, graph):
        self.graph, self.lines = graph, []
        self.labels = {block: f"b{index}" for index, block in enumerate(graph.blocks)}

    def value(self, text):
        name = f"%t{len(self.lines)}"
        self.lines.append(f"  {name} = {text}")
        return name

    def compute(self, operation, a, b):
        return self.value(f"{operation} i32 {a}, {b}")

    def load(self, name):
        return self.value(f"load i32, ptr %{name}")

    def store(self, name, value):
        self.lines.append(f"  store i32 {value}, ptr %{name}")

    def token(self, loops):
        return f"%token.{self.labels[loops[-1]]}" if loops else "%token"

    def bundle(self, loops):
        if not self.graph.has_tokens:
            return ""
        return f' [ "convergencectrl"(token {self.token(loops)}) ]'

    def fold(self, old, factor, addend):
        return self.compute("add", self.compute("mul", old, factor), addend)

    def step(self, block, step):
        match step:
            case "mix", a, b, constant:
                other = self.compute("xor", self.load(f"v{b}"), constant)
                self.store(f"v{a}", self.fold(self.load(f"v{a}"), 3, other))
            case "swap", a, b:
                first, second = self.load(f"v{a}"), self.load(f"v{b}")
                self.store(f"v{a}", second)
                self.store(f"v{b}", first)
            case "store", a:
                cell = self.compute("urem", self.load(f"v{a}"), CELLS)
                at = self.value(f"getelementptr i32, {POINTER} %cells, i32 {cell}")
                old = self.value(f"load i32, {POINTER} {at}")
                new = self.fold(old, 5, self.load("state"))
                self.lines.append(f"  store i32 {new}, {POINTER} {at}")
            case ("ask",):
                call = f"call spir_func i32 {ASK}(i32 %bit){self.bundle(block.loops)}"
                answer = self.value(call)
                self.store("answers", self.fold(self.load("answers"), 7, answer))
            case "reset", header:
                self.store(f"i.{self.labels[header]}", 0)
            case "advance", header:
                counter = f"i.{self.labels[header]}"
                self.store(counter, self.compute("add", self.load(counter), 1))

    def pick(self, block, labels):
        total = self.compute("add", self.load("state"), self.load("v0"))
        state = self.compute("mul", self.compute("add", total, 1), MULTIPLIER - 2**32)
        fuel = self.compute("sub", self.load("fuel"), 1)
        self.store("state", state)
        self.store("fuel", fuel)
        wanted = self.compute("urem", self.compute("lshr", state, 16), block.taken)
        has_fuel = self.compute("icmp sgt", fuel, 0)
        index = self.value(f"select i1 {has_fuel}, i32 {wanted}, i32 0")
        if len(labels) == 2:
            return f"br i1 {self.compute('icmp eq', index, 0)}, {', '.join(labels)}"
        cases = " ".join(f"i32 {n}, {label}" for n, label in enumerate(labels[:-1]))
        return f"switch i32 {index}, {labels[-1]} [ {cases} ]"

    def terminator(self, block):
        labels = [f"label %{self.labels[target]}" for target in block.targets]
        match block.end:
            case "return":
                total = self.compute("add", self.load("state"), self.load("answers"))
                for index in range(VARIABLES):
                    total = self.compute("add", total, self.load(f"v{index}"))
                return f"ret i32 {total}"
            case "jump":
                return f"br {labels[0]}"
            case "count":
                counter = self.load(f"i.{self.labels[block.loops[-1]]}")
                goes_on = self.compute("icmp ule", counter, "%last")
                return f"br i1 {goes_on}, {', '.join(labels)}"
            case "pick":
                return self.pick(block, labels)
        return "unreachable"

    def text(self):
        graph = self.graph
        cells = f", {POINTER} %cells" * graph.has_stores
        self.lines.append(
            f"define internal i32 @{graph.name}(i32 %lane{cells}) convergent {{"
        )
        if graph.has_tokens:
            self.lines.append(
                "  %token = call token @llvm.experimental.convergence.entry()"
            )
        self.lines += ["  %bit = shl i32 1, %lane", "  %last = urem i32 %lane, 3"]
        initial = {"state": "%lane", "fuel": FUEL, "answers": 0}
        for index in range(VARIABLES):
            initial[f"v{index}"] = self.compute("add", "%lane", index)
        for block in filter(is_header, graph.blocks):
            initial[f"i.{self.labels[block]}"] = 0
        for name, value in initial.items():
            self.lines.append(f"  %{name} = alloca i32")
            self.store(name, value)
        self.lines.append("  br label %b0")

        for block in graph.blocks:
            self.lines.append(f"{self.labels[block]}:")
            if graph.has_tokens and is_header(block):
                self.lines.append(
                    f"  {self.token(block.loops)} = call token "
                    "@llvm.experimental.convergence.loop()"
                    + self.bundle(block.loops[:-1])
                )
            for step in block.steps:
                self.step(block, step)
            self.lines.append(f"  {self.terminator(block)}")
        return "\n".join([*self.lines, "}"])


def kernel_text(graphs):
    """A kernel that gives each lane's subgroup, and its output for each graph."""
    lines = [HEADER, *(FunctionWriter(graph).text() for graph in graphs)]
    row = f"[{len(graphs)} x [{OUTPUT_WORDS} x i32]]"
    lines += [
        f"define spir_kernel void @graphs({POINTER} %subgroups, {POINTER} %out) {{",
        "  %id = call spir_func i64 @_Z12get_local_idj(i32 0)",
        "  %lane = trunc i64 %id to i32",
        "  %subgroup = call spir_func i32 @_Z16get_sub_group_idv()",
        f"  %own = getelementptr i32, {POINTER} %subgroups, i32 %lane",
        f"  store i32 %subgroup, {POINTER} %own",
    ]
    for n, graph in enumerate(graphs):
        cells = f", {POINTER} %cells{n}" * graph.has_stores
        lines += [
            f"  %cells{n} = getelementptr {row}, {POINTER} %out, i32 %lane, i32 {n}",
            f"  %result{n} = call i32 @{graph.name}(i32 %lane{cells})",
            f"  %at{n} = getelementptr i32, {POINTER} %cells{n}, i32 {CELLS}",
            f"  store i32 %result{n}, {POINTER} %at{n}",
        ]
    return "\n".join([*lines, "  ret void", "}", ""])
