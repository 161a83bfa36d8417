"""Checks every elementwise op, atomic and reduction of a kernel against NumPy.

    operations.py TARGET FAMILY...

A family gives kernels. Each applies a list of ops to the same two operands.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from check_kernel import expect, launch

COUNT = 24
DTYPES = {"index": "i8", "complex<f32>": "c8", "i1": "?"}
DTYPES |= {
    f"{kind}{8 * size}": f"{kind}{size}" for kind in "if" for size in (1, 2, 4, 8)
}
random = np.random.default_rng(3)


def unsigned(x):
    return x.view(f"u{x.itemsize}")


def elementwise(type, a, b, cases, *, lanes=1, **tolerances):
    """Each case is MLIR that makes %r from %a and %b, and the values it gives.

    Four lanes lie in two dimensions.
    """
    shape = "2x2" if lanes == 4 else lanes
    type, flags = (f"vector<{shape}x{t}>" if lanes > 1 else t for t in (type, "i1"))
    inputs, outputs = f"memref<?x{type}>", f"memref<?x{len(cases)}x{type}>"
    lines = [
        f"(%as: {inputs}, %bs: {inputs}, %out: {outputs}) kernel {{",
        "%i = gpu.block_id x",
        f"%a = memref.load %as[%i] : {inputs}",
        f"%b = memref.load %bs[%i] : {inputs}",
    ]
    for number, text in enumerate(cases):
        body = text.replace("$T", type).replace("$B", flags)
        lines.append(
            f"scf.execute_region {{ {body}\n%n = arith.constant {number} : index\n"
            f"memref.store %r, %out[%i, %n] : {outputs}\nscf.yield }}"
        )

    def check(run):
        room = np.zeros((COUNT // lanes, len(cases), lanes), a.dtype)
        rows = [x.reshape(-1, lanes) if lanes > 1 else x for x in (a, b)]
        room = room if lanes > 1 else room[..., 0]
        *_, out = run(*rows, room, groups=COUNT // lanes)
        for number, (text, want) in enumerate(cases.items()):
            print(type, text)
            expect(out[:, number].ravel(), want.astype(a.dtype), **tolerances)

    return "\n".join(lines), check


def apply(dialect, operands, table, suffix=" : $T"):
    return {f"%r = {dialect}.{name} {operands}{suffix}": v for name, v in table.items()}


def make_integers(type):
    limits = np.iinfo(DTYPES[type])
    a, b = random.integers(limits.min + 1, limits.max, (2, COUNT), limits.dtype)
    b >>= np.arange(COUNT, dtype=b.dtype) * 3 % limits.bits
    b[b == 0] = 3
    b[-1] = a[-1]
    return a, b


def comparisons(a, b):
    table = {"eq": a == b, "ne": a != b}
    for sign, x, y in ("s", a, b), ("u", unsigned(a), unsigned(b)):
        order = {"lt": x < y, "le": x <= y, "gt": x > y, "ge": x >= y}
        table |= {sign + name: values for name, values in order.items()}
    return table


def integer_table(a, b):
    """By the names of `arith` and of `index`."""
    ua, ub = unsigned(a), unsigned(b)
    rest = np.fmod(a, b)
    return {
        ("addi", "add"): a + b,
        ("subi", "sub"): a - b,
        ("muli", "mul"): a * b,
        ("divsi", "divs"): (a - rest) // b,
        ("divui", "divu"): ua // ub,
        ("ceildivsi", "ceildivs"): -(-a // b),
        ("ceildivui", "ceildivu"): ua // ub + (ua % ub != 0),
        ("floordivsi", "floordivs"): a // b,
        ("remsi", "rems"): rest,
        ("remui", "remu"): ua % ub,
        ("andi", "and"): a & b,
        ("ori", "or"): a | b,
        ("xori", "xor"): a ^ b,
        ("maxsi", "maxs"): np.maximum(a, b),
        ("minsi", "mins"): np.minimum(a, b),
        ("maxui", "maxu"): np.maximum(ua, ub),
        ("minui", "minu"): np.minimum(ua, ub),
    }


def integers():
    for type, lanes in ("i8", 4), ("i16", 1), ("i32", 1), ("i64", 2):
        a, b = make_integers(type)
        bits = 8 * a.itemsize
        ua, ub = unsigned(a).astype(object), unsigned(b).astype(object)
        table = {name: v for (name, _), v in integer_table(a, b).items()}
        cases = apply("arith", "%a, %b", table)
        counts = {
            "ctlz": [bits - x.bit_length() for x in ub],
            "cttz": [(x & -x).bit_length() - 1 for x in ub],
            "ctpop": [x.bit_count() for x in ub],
            "absi": abs(b),
        }
        cases |= apply("math", "%b", {k: np.array(v) for k, v in counts.items()})
        seven = "dense<7>" if lanes > 1 else "7"
        shifts = {"shli": a << (b & 7), "shrsi": a >> (b & 7), "shrui": ua >> (ub & 7)}
        for name, want in shifts.items():
            cases[
                f"%m = arith.constant {seven} : $T %s = arith.andi %b, %m : $T "
                f"%r = arith.{name} %a, %s : $T"
            ] = want.astype(unsigned(a).dtype)
        high = (ua * ub >> bits).astype(unsigned(a).dtype)
        cases["%l, %r = arith.mului_extended %a, %b : $T"] = high
        high = a.astype(object) * b.astype(object) >> bits
        cases["%l, %r = arith.mulsi_extended %a, %b : $T"] = high
        widen = " %r = arith.extui %c : $B to $T"
        cases["%l, %c = arith.addui_extended %a, %b : $T, $B" + widen] = ua + ub >> bits
        for name, want in comparisons(a, b).items():
            cases[f"%c = arith.cmpi {name}, %a, %b : $T" + widen] = want
        yield elementwise(type, a, b, cases, lanes=lanes)

    a, b = make_integers("index")
    table = {name: v for (_, name), v in integer_table(a, b).items()}
    cases = apply("index", "%a, %b", table, "")
    shifts = {"shl": a << 5, "shrs": a >> 5, "shru": unsigned(a) >> 5}
    for name, want in shifts.items():
        cases[f"%s = index.constant 5 %r = index.{name} %a, %s"] = want
    widen = " %r = index.castu %c : i1 to index"
    for name, want in comparisons(a, b).items():
        cases[f"%c = index.cmp {name}(%a, %b)" + widen] = want
    cases["%c = index.bool.constant true" + widen] = np.ones(COUNT)
    cases["%r = index.sizeof"] = np.full(COUNT, 64)
    pair = "affine_map<(a, b) -> (a floordiv 3, b mod 7)>(%a, %b)"
    cases[f"%r = affine.min {pair}"] = np.minimum(a // 3, b % 7)
    cases[f"%r = affine.max {pair}"] = np.maximum(a // 3, b % 7)
    cases["%r = affine.linearize_index [%a, %b] by (9) : index"] = a * 9 + b
    yield elementwise("index", a, b, cases)


def exact_floats():
    for type, lanes in ("f16", 4), ("f32", 1), ("f64", 2):
        a, b = (random.integers(-40, 40, (2, COUNT)) / 4 + 0.25).astype(DTYPES[type])
        b[b == 0] = 2
        a[a == 0] = 1
        a[:4], b[:4] = [np.nan, 1, np.inf, 2.5], [1, np.nan, 2, 2.5]
        binary = {"addf": a + b, "subf": a - b, "mulf": a * b, "remf": np.fmod(a, b)}
        binary |= {"maximumf": np.maximum(a, b), "minimumf": np.minimum(a, b)}
        binary |= {"maxnumf": np.fmax(a, b), "minnumf": np.fmin(a, b)}
        cases = apply("arith", "%a, %b", binary) | apply("arith", "%a", {"negf": -a})
        rounded = {"ceil": np.ceil(a), "floor": np.floor(a), "trunc": np.trunc(a)}
        rounded |= {"roundeven": np.rint(a), "absf": abs(a)}
        rounded["round"] = np.trunc(a + np.copysign(0.5, a))
        cases |= apply("math", "%a", rounded)
        cases["%r = math.copysign %a, %b : $T"] = np.copysign(a, b)
        cases["%r = math.fma %a, %b, %b : $T"] = a * b + b
        widen = " %r = arith.uitofp %c : $B to $T"
        unordered = np.isnan(a + b)
        order = {"eq": a == b, "ne": (a < b) | (a > b), "lt": a < b, "le": a <= b}
        for name, want in (order | {"gt": a > b, "ge": a >= b}).items():
            cases[f"%c = arith.cmpf o{name}, %a, %b : $T" + widen] = want
            cases[f"%c = arith.cmpf u{name}, %a, %b : $T" + widen] = want | unordered
        cases["%c = arith.cmpf ord, %a, %b : $T" + widen] = ~unordered
        cases["%c = arith.cmpf uno, %a, %b : $T" + widen] = unordered
        for name in "isinf", "isnan", "isfinite":
            cases[f"%c = math.{name} %a : $T" + widen] = getattr(np, name)(a)
        yield elementwise(type, a, b, cases, lanes=lanes)

    a = random.uniform(0, 4e9, COUNT).astype(np.float32)
    cases = {
        "%w = arith.fptoui %a : f32 to i32 %r = arith.uitofp %w : i32 to f32": a // 1,
        "%w = arith.bitcast %a : f32 to i32 %r = arith.sitofp %w : i32 to f32": a.view(
            np.int32
        ),
    }
    yield elementwise("f32", a, a, cases)


def functions():
    for type, lanes, rtol in ("f16", 1, 2e-3), ("f32", 4, 2e-6):
        a = random.uniform(0.1, 0.9, COUNT).astype(DTYPES[type])
        b = random.uniform(1.1, 4, COUNT).astype(a.dtype)
        x, y = a.astype(float), b.astype(float)
        names = (
            "cbrt cos cosh exp exp2 expm1 log log10 log1p log2 sin sinh sqrt tan tanh"
        )
        table = {name: getattr(np, name)(x) for name in names.split()}
        for name in "cos", "sin", "tan", "sinh", "tanh":
            table["a" + name] = getattr(np, "arc" + name)(x)
        cases = apply("math", "%a", table | {"rsqrt": x**-0.5})
        cases |= apply("math", "%a, %b", {"atan2": np.arctan2(x, y), "powf": x**y})
        cases["%r = math.acosh %b : $T"] = np.arccosh(y)
        cases["%r = arith.divf %a, %b : $T"] = x / y
        cases["%r, %c = math.sincos %a : $T"] = np.sin(x)
        cases["%s, %r = math.sincos %a : $T"] = np.cos(x)
        yield elementwise(type, a, b, cases, lanes=lanes, rtol=rtol)


def complex_numbers():
    a, b = random.uniform(-1.5, 1.5, (2, 2 * COUNT)).astype(np.float32).view("c8")
    x, y = a.astype(complex), b.astype(complex)
    table = {
        name: getattr(np, name)(x) for name in ["cos", "sin", "tan", "tanh", "log"]
    }
    table |= {"expm1": np.exp(x) - 1, "log1p": np.log(1 + x), "neg": -x}
    table |= {"rsqrt": x**-0.5, "sign": x / abs(x)}
    cases = apply("complex", "%a", table)
    angle = -1j * np.log((y + 1j * x) / np.sqrt(x * x + y * y))
    binary = {"add": x + y, "sub": x - y, "pow": x**y, "atan2": angle}
    cases |= apply("complex", "%a, %b", binary)
    cases["%k = arith.constant 3 : i32 %r = complex.powi %a, %k : $T, i32"] = x**3
    cases["%r = complex.constant [1.5 : f32, 2.0 : f32] : $T"] = np.full(
        COUNT, 1.5 + 2j
    )
    cases[
        "%w = complex.bitcast %a : $T to i64 %k = arith.constant 32 : i64 "
        "%h = arith.shrui %w, %k : i64 %r = complex.bitcast %h : i64 to $T"
    ] = x.imag
    twice = " %r = complex.create %f, %f : $T"
    parts = {"abs": abs(x), "angle": np.angle(x), "re": x.real, "im": x.imag}
    for name, want in parts.items():
        cases[f"%f = complex.{name} %a : $T" + twice] = want * (1 + 1j)
    for test, want in ("eq %a, %a", 1), ("eq %a, %b", 0), ("neq %a, %b", 1):
        text = f"%c = complex.{test} : $T %f = arith.uitofp %c : i1 to f32"
        cases[text + twice] = np.full(COUNT, want * (1 + 1j))
    yield elementwise("complex<f32>", a, b, cases, rtol=1e-4, atol=1e-5)


def combinations(x):
    """What each way of combining the operands gives."""
    table = {"add": x.sum(dtype=x.dtype), "mul": x.prod(dtype=x.dtype)}
    if x.dtype.kind == "f":
        for kind in "imumf", "numf":
            table |= {"max" + kind: x.max(), "min" + kind: x.min()}
        return table
    for name in "and", "or", "xor":
        table[name] = getattr(np, "bitwise_" + name).reduce(x)
    for sign, y in ("si", x), ("ui", unsigned(x)):
        table |= {"max" + sign: x[y.argmax()], "min" + sign: x[y.argmin()]}
    return table


def combine(type, make_line, *, one_sign_too=False):
    """Eleven work-items combine their operands into each element of the result."""
    exact = [2, 0.5, -4, 0.25] + [1, -1] * 3 + [1]
    mixed = exact if type.startswith("f") else random.integers(-60, 60, 11) | 5
    mixed = random.permutation(mixed).astype(DTYPES[type])
    outputs = f"memref<?x{type}>"
    lines = [
        f"(%x: memref<11x{type}>, %out: {outputs}) kernel {{",
        "%i = gpu.thread_id x",
        f"%v = memref.load %x[%i] : memref<11x{type}>",
    ]
    for number, name in enumerate(combinations(mixed)):
        body = make_line(name, type, outputs)
        lines.append(
            f"scf.execute_region {{ %n = arith.constant {number} : index\n"
            f"{body}\nscf.yield }}"
        )

    def check(run):
        for x in [mixed, abs(mixed), -abs(mixed)] if one_sign_too else [mixed]:
            table = combinations(x)
            first = [{"add": 0, "xor": 0, "mul": 1}.get(name, x[0]) for name in table]
            print(type, *table)
            _, out = run(x, np.array(first, x.dtype), group_size=11)
            expect(out, list(table.values()))

    return "\n".join(lines), check


def atomics():
    def make_line(name, type, outputs):
        if name.endswith(("si", "ui")):
            name = name[:-1]
        elif not name.endswith("f"):
            name += type[0]
        signature = f"({type}, {outputs}) -> {type}"
        return f"%r = memref.atomic_rmw {name} %v, %out[%n] : {signature}"

    for type in "i8", "i32", "i64", "f16", "f32":
        yield combine(type, make_line)


def reductions():
    def over_group(name, type, outputs):
        return (
            f"%r = gpu.all_reduce {name} %v {{}} : ({type}) -> {type}\n"
            f"memref.store %r, %out[%n] : {outputs}"
        )

    def over_lanes(name, type, outputs):
        return (
            "%z = arith.constant 0 : index\n"
            f"%w = vector.load %x[%z] : memref<11x{type}>, vector<11x{type}>\n"
            f"%r = vector.reduction <{name}>, %w : vector<11x{type}> into {type}\n"
            f"memref.store %r, %out[%n] : {outputs}"
        )

    def over_some_lanes(name, type, outputs):
        vector = f"vector<16x{type}>"
        return (
            "%z = arith.constant 0 : index %count = gpu.block_dim x\n"
            "%on = vector.create_mask %count : vector<16xi1>\n"
            f"%w = vector.transfer_read %x[%z], %v : memref<11x{type}>, {vector}\n"
            f"%r = vector.mask %on {{ vector.reduction <{name}>, %w : {vector} "
            f"into {type} }} : vector<16xi1> -> {type}\n"
            f"memref.store %r, %out[%n] : {outputs}"
        )

    for type in "i32", "f32":
        yield combine(type, over_some_lanes, one_sign_too=True)
        yield combine(type, over_group)
        yield combine(type, over_lanes)


def main():
    target, *families = sys.argv[1:]
    with np.errstate(all="ignore"):
        kernels = [kernel for family in families for kernel in globals()[family]()]
    with tempfile.TemporaryDirectory() as folder:
        source, binary = Path(folder, "kernel.mlir"), Path(folder, "kernel.spv")
        for text, check in kernels:
            source.write_text(f"gpu.module @m {{ gpu.func @k{text}\ngpu.return }} }}")
            options = [f"--target-env={target}", "--validate", "-o", binary]
            subprocess.run(["spv-compile", source, *options], check=True)
            check(lambda *arguments, **grid: launch(binary, "k", *arguments, **grid))


if __name__ == "__main__":
    main()
