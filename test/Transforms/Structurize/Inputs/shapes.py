"""Checks that large graphs come out shallow, and with linearly many ops.

shapes.py SIZE [SHAPE...]
"""

import re
import subprocess
import sys

NEXT = "spv.BranchConditional %c"


def diamonds(n):
    for i in range(n):
        yield f"^b{i}(%v{i}: i32): {NEXT}, ^t{i}, ^b{i + 1}(%v{i} : i32)"
        yield f"^t{i}: %w{i} = spv.IAdd %v{i}, %x : i32"
        yield f"spv.Branch ^b{i + 1}(%w{i} : i32)"
    yield f"^b{n}(%v: i32): spv.Branch ^end(%v : i32)"


def exits(n, last):
    for i in range(n):
        yield f"^b{i}(%v{i}: i32): %w{i} = spv.IAdd %v{i}, %x : i32"
        yield f"{NEXT}, ^t{i}, ^b{i + 1}(%w{i} : i32)"
        yield f"^t{i}: %u{i} = spv.IMul %w{i}, %x : i32"
        yield f"spv.Branch {last(i)}(%u{i} : i32)"
    yield f"^b{n}(%v: i32):"


def else_ifs(n):
    yield from exits(n, lambda i: "^end")
    yield "spv.Branch ^end(%v : i32)"


def loop_exits(n):
    yield from exits(n, lambda i: "^end")
    yield "spv.Branch ^b0(%v : i32)"


def cleanups(n):
    """Each exit joins a chain of blocks, at a place of its own."""
    yield from exits(n, lambda i: f"^c{i}")
    yield "spv.Branch ^b0(%v : i32)"
    for i in range(n):
        yield f"^c{i}(%y{i}: i32): %z{i} = spv.IAdd %y{i}, %w{i} : i32"
        yield f"spv.Branch {f'^c{i - 1}' if i else '^end'}(%z{i} : i32)"


def fall_through(n):
    cases = ", ".join(f"{i}: ^b{i}(%v0 : i32)" for i in range(1, n))
    yield f"^b0(%v0: i32): spv.Switch %v0 : i32, ^end(%x : i32), [{cases}]"
    for i in range(1, n):
        yield f"^b{i}(%v{i}: i32): %w{i} = spv.IAdd %v{i}, %x : i32"
        yield f"spv.Branch ^b{i + 1}(%w{i} : i32)"
    yield f"^b{n}(%v: i32): spv.Branch ^end(%v : i32)"


def loop_nest(n, innermost=""):
    for i in range(n):
        yield f"^b{i}(%v{i}: i32): spv.Branch ^b{i + 1}(%v{i} : i32)"
    yield f"^b{n}(%v: i32): {innermost} spv.Branch ^l{n - 1}"
    for i in range(n):
        after = f"^l{i - 1}" if i else "^end(%w0 : i32)"
        yield f"^l{i}: %w{i} = spv.IAdd %v{i}, %x : i32"
        yield f"{NEXT}, ^b{i}(%w{i} : i32), {after}"


def convergent_nest(n):
    return loop_nest(n, "%e = spv.GroupNonUniformElect %x : i32 -> i1")


def tangle(n):
    for i in range(n):
        other = f"^b{(i * 7919 + 13) % n}"
        yield f"^b{i}(%v{i}: i32): %w{i} = spv.IAdd %v{i}, %x : i32"
        yield f"{NEXT}, {other}(%w{i} : i32), ^b{i + 1}(%v{i} : i32)"
    yield f"^b{n}(%v: i32): spv.Branch ^end(%v : i32)"


def module(shape, n):
    return "\n".join(
        [
            "spv.module Logical GLSL450 {",
            "spv.Function @f(%c: i1) -> i32 attributes {spv.unstructured} {",
            "%x = spv.Constant 3 : i32 spv.Branch ^b0(%x : i32)",
            *shape(n),
            "^end(%r: i32): %s = spv.IAdd %r, %r : i32 spv.ReturnValue %s : i32 } }",
        ]
    )


def nesting(text):
    """Blocks are in order, so a construct lasts from its merge op to its label."""
    labels = set(re.findall(r'spv.Label "(\w+)"', text))
    depth = deepest = 0
    opened = set()
    for op, tag in re.findall(r'spv.(\w+Merge|Label) "(\w+)"', text):
        if op != "Label" and tag in labels:
            opened.add(tag)
            depth += 1
        elif tag in opened:
            depth -= 1
        deepest = max(deepest, depth)
    return deepest


def main():
    size = int(sys.argv[1])
    for name in sys.argv[2:]:
        source = module(globals()[name], size)
        result = subprocess.run(
            ["spv-opt", "--spv-structurize"],
            input=source,
            stdout=subprocess.PIPE,
            text=True,
            check=True,
        ).stdout
        growth = result.count("spv.") / source.count("spv.")
        print(f"{name}: {growth:.1f} times the ops, {nesting(result)} deep")
        assert growth < 15
        assert nesting(result) < 80


if __name__ == "__main__":
    main()
