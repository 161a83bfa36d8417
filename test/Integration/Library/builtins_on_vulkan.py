"""Checks the builtins that are formulas, rather than functions of the library.

A family gives groups of cases. Each group is one kernel, which applies every
case's expression to the same arguments `a`, `b` and `c`.
"""

import argparse
import itertools
import math
import tempfile
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np
from check_kernel import expect, launch
from math_accuracy import compile_opencl, special_floats

INTEGERS = {
    f"{prefix}{name}": np.dtype(f"{prefix or 'i'}{size}")
    for name, size in {"char": 1, "short": 2, "int": 4, "long": 8}.items()
    for prefix in ("", "u")
}
FLOATS = {"half": np.dtype("f2"), "float": np.dtype("f4"), "double": np.dtype("f8")}
TYPES = INTEGERS | FLOATS
ROUNDINGS = {"rte": round, "rtz": math.trunc, "rtp": math.ceil, "rtn": math.floor}
COUNT = 1536
random = np.random.default_rng(0)


@dataclass
class Group:
    type: str
    arguments: list
    lanes: int = 1
    cases: list = field(default_factory=list)

    def spell(self, type):
        return f"{type}{self.lanes}" if self.lanes > 1 else type

    def add(self, expression, want, type=None, **tolerances):
        self.cases.append((expression, want, type or self.type, tolerances))

    def source(self, name):
        own = self.spell(self.type)
        outputs = [
            f", global {self.spell(type)} *out{index}"
            for index, (_, _, type, _) in enumerate(self.cases)
        ]
        return "\n".join(
            [
                f"kernel void {name}(global {own} *in{''.join(outputs)}) {{",
                "  int i = get_global_id(0), n = get_global_size(0);",
                f"  {own} a = in[i], b = in[n + i], c = in[2 * n + i], second;",
                f"  {self.spell('int')} exponent; ushort bits[16];",
                *(f"  out{k}[i] = {case[0]};" for k, case in enumerate(self.cases)),
                "}",
            ]
        )

    def check(self, module, name):
        data = np.concatenate([np.resize(each, COUNT) for each in self.arguments])
        data = np.resize(data.astype(TYPES[self.type]), 3 * COUNT)
        outputs = [np.zeros(COUNT, TYPES[case[2]]) for case in self.cases]
        sizes = {"groups": COUNT // self.lanes // 16, "group_size": 16}
        results = launch(module, name, data, *outputs, **sizes)[1:]
        for got, (expression, want, _, slack) in zip(results, self.cases, strict=True):
            try:
                expect(got, want, **slack)
            except AssertionError as error:
                yield f"{expression} on {self.spell(self.type)}: {error}"


def integer_samples(dtype):
    info = np.iinfo(dtype)
    values = random.integers(info.min, info.max, COUNT, dtype)
    values >>= random.integers(0, info.bits, COUNT, dtype)
    ends = np.array([0, 1, info.max, info.max - 1, info.min, info.min + 1], dtype)
    return np.where(random.random(COUNT) < 0.3, random.choice(ends, COUNT), values)


def float_samples(dtype, low=-12, high=14):
    """Has no denormals, which a device may flush."""
    values = random.choice([-1, 1], COUNT) * 2 ** random.uniform(low, high, COUNT)
    values[::3] = np.rint(values[::3] * 2) / 2
    info, ends = np.finfo(dtype), special_floats(dtype.type)
    ends = ends[~np.isin(np.abs(ends), [info.smallest_subnormal, info.tiny])]
    picks = random.random(COUNT) < 0.3
    return np.where(picks, random.choice(ends, COUNT), values).astype(dtype)


def integers(floats):
    for name, dtype in INTEGERS.items():
        yield integer_group(name, np.iinfo(dtype), {"short": 2, "uint": 8}.get(name, 1))


def integer_group(name, info, lanes):
    group = Group(name, [integer_samples(TYPES[name]) for _ in range(3)], lanes)
    a, b, c = (each.astype(object) for each in group.arguments)
    bits, own = info.bits, group.spell(name)
    raw, turn = a % 2**bits, b % bits

    def clamp(values):
        return np.clip(values, info.min, info.max)

    cases = {
        f"as_{own}(abs(a))": abs(a),
        f"as_{own}(abs_diff(a, b))": abs(a - b),
        "add_sat(a, b)": clamp(a + b),
        "sub_sat(a, b)": clamp(a - b),
        "hadd(a, b)": (a + b) >> 1,
        "rhadd(a, b)": (a + b + 1) >> 1,
        "clamp(a, min(b, c), max(b, c))": np.sort([a, b, c], axis=0)[1],
        "clz(a)": [bits - x.bit_length() for x in raw],
        "ctz(a)": [(x & -x).bit_length() - 1 if x else bits for x in raw],
        "popcount(a)": [x.bit_count() for x in raw],
        "mul_hi(a, b)": a * b >> bits,
        "mad_hi(a, b, c)": (a * b >> bits) + c,
        "mad_sat(a, b, c)": clamp(a * b + c),
        "rotate(a, b)": raw << turn | raw >> (bits - turn),
        "bitselect(a, b, c)": a & ~c | b & c,
        "select(a, b, c)": np.where(c >> (bits - 1) if lanes > 1 else c, b, a),
        f"a % (b >> 1 & ~({own})1 | ({own})2)": np.sign(a)
        * (abs(a) % abs(b >> 1 & ~1 | 2)),
        "bitfield_insert(a, b, 2, 5)": a & ~0x7C | b << 2 & 0x7C,
        f"as_{own}(bitfield_extract_signed(a, 2, 5))": (a >> 2 & 31 ^ 16) - 16,
        f"as_{own}(bitfield_extract_unsigned(a, 0, {bits}))": a,
    }
    if lanes > 1:
        mask = f"as_u{own.removeprefix('u')}(c)"
        both = np.hstack([a.reshape(-1, lanes), b.reshape(-1, lanes)])
        picks = (c % (2 * lanes)).astype(int).reshape(-1, lanes)
        cases[f"shuffle2(a, b, {mask})"] = np.take_along_axis(both, picks, 1).ravel()
    for expression, want in cases.items():
        group.add(expression, (np.array(want, object) - info.min) % 2**bits + info.min)
    return group


def round_to_float(value, dtype, rounding):
    if not math.isfinite(value) or value == 0:
        return value
    info = np.finfo(dtype)
    exact = Fraction(value)
    exponent = exact.numerator.bit_length() - exact.denominator.bit_length()
    unit = Fraction(2) ** (max(exponent, info.minexp) - info.nmant)
    rounded = rounding(exact / unit) * unit
    if abs(rounded) > Fraction(float(info.max)):
        outwards = abs(rounding(math.copysign(0.75, value))) == 1
        rounded = math.inf if outwards else float(info.max)
    return math.copysign(rounded, value)


def conversions(floats):
    for name in ["char", "ushort", "int", "uint", "long", "ulong", *floats]:
        is_float, lanes = name in FLOATS, 2 if name == "int" else 1
        samples = (
            float_samples(TYPES[name], -12, 15 if name == "half" else 66)
            if is_float
            else integer_samples(TYPES[name])
        )
        group, values = Group(name, [samples], lanes), samples.tolist()
        modes = itertools.cycle([*ROUNDINGS.items(), ("rtn", math.floor)])
        for (target, dtype), (mode, rounding) in zip(
            INTEGERS.items(), modes, strict=False
        ):
            info = np.iinfo(dtype)
            near = (max(min(x, 2**65), -(2**65)) if x == x else 0 for x in values)
            want = [max(min(rounding(x), info.max), info.min) for x in near]
            group.add(f"convert_{group.spell(target)}_sat_{mode}(a)", want, target)
        for target, (mode, rounding) in itertools.product(floats, ROUNDINGS.items()):
            want = [round_to_float(x, TYPES[target], rounding) for x in values]
            group.add(f"convert_{group.spell(target)}_{mode}(a)", want, target)
        yield group


def halves_in_memory(floats):
    for name in floats[1:]:
        group = Group(name, [float_samples(TYPES[name], -27, 17)], 2)
        for mode, rounding in ROUNDINGS.items():
            values = group.arguments[0].tolist()
            group.add(
                f"(vstore_half2_{mode}(a, 1, (half *)bits),"
                " vload_half2(1, (half *)bits))",
                [round_to_float(x, FLOATS["half"], rounding) for x in values],
                "float",
            )
        yield group


def float_formulas(floats):
    for name, lanes in zip(floats, [1, 2, 1], strict=False):
        dtype = TYPES[name]
        group = Group(name, [float_samples(dtype) for _ in range(3)], lanes)
        a, b, c = group.arguments
        one, wide = dtype.type(1), a.astype(np.longdouble)
        whole, (mantissa, exponent) = np.floor(a), np.frexp(a)
        fraction = np.minimum(a - whole, np.nextafter(one, -one))
        # The sign of a zero is open for these, so adding zero removes it.
        larger, smaller = np.fmax(a, b) + 0, np.fmin(a, b) + 0
        zero = f"({name})0"
        cases = {
            "round(a)": np.copysign(np.floor(np.abs(wide) + 0.5), a),
            "rint(a)": np.rint(a),
            "ceil(a)": np.ceil(a),
            "trunc(a)": np.trunc(a),
            "copysign(a, b)": np.copysign(a, b),
            f"fmax(a, b) + {zero}": larger,
            f"fmin(a, b) + {zero}": smaller,
            f"maxmag(a, b) + {zero}": np.select(
                [abs(a) > abs(b), abs(b) > abs(a)], [a + 0, b + 0], larger
            ),
            "nextafter(a, b)": np.where(a == b, b, np.nextafter(a, b)),
            "fdim(a, b)": np.where(a <= b, 0, a - b),
            "sign(a)": np.where(a == 0, a, np.nan_to_num(np.sign(a))),
            "step(a, b)": np.where(b < a, 0.0, 1.0),
            "fract(a, &second)": np.where(
                np.isinf(a) | (a == 0), np.copysign(0, a), fraction
            ),
            "(fract(a, &second), second)": whole,
            "modf(a, &second)": np.modf(a)[0],
            "frexp(a, &exponent)": mantissa,
            "fmod(a, b)": np.fmod(a, b),
        }
        if name == "half":
            cases["fma(a, b, c)"] = (wide * b + c).astype(float)
        for expression, want in cases.items():
            group.add(expression, want)
        group.add("(frexp(a, &exponent), exponent)", exponent, "int")
        # OpenCL C lets the root of a float be 3 ULP off.
        group.add("sqrt(a)", np.sqrt(a), ulps=3 if name == "float" else 0)
        # Beyond 2^126 a quotient may be flushed.
        group.add("a / b", a / b, ulps=3, atol=np.finfo(dtype).tiny)
        group.add("(sincos(a, &second), second)", np.cos(wide), ulps=4)

        truths = {
            "isfinite(a)": np.isfinite(a),
            "isinf(a)": np.isinf(a),
            "isnan(a)": np.isnan(a),
            "isnormal(a)": np.isfinite(a) & (np.abs(a) >= np.finfo(dtype).tiny),
            "signbit(a)": np.signbit(a),
            "isordered(a, b)": ~np.isnan(a) & ~np.isnan(b),
            "islessgreater(a, b)": (a < b) | (a > b),
        }
        for expression, want in truths.items():
            convert = f"convert_{group.spell('int')}"
            group.add(f"{convert}({expression}) & 1", want.astype(int), "int")
        yield group


def geometry(floats):
    for name in floats[1:]:
        dtype = TYPES[name]
        reach = np.finfo(dtype).maxexp - 24
        scales = np.repeat(2 ** random.uniform(-reach, reach, COUNT // 4), 4)
        near = [random.integers(-99, 99, COUNT) for _ in range(2)]
        far = (random.uniform(-1, 1, COUNT) * scales).astype(dtype)
        far[:8] = [0, -0.0, 0, 0, np.inf, 5, -np.inf, -1]
        group = Group(name, [*near, far], 4)
        a, b, c = (x.astype(np.longdouble).reshape(-1, 4) for x in group.arguments)
        length = np.sqrt((c * c).sum(1))
        unit = c / length[:, None]
        unit[:2] = [[0, -0.0, 0, 0], [0.5**0.5, 0, -(0.5**0.5), -0.0]]
        cross = np.pad(np.cross(a[:, :3], b[:, :3]), [(0, 0), (0, 1)])
        group.add("length(c)", np.repeat(length, 4), ulps=3)
        group.add("normalize(c)", unit.ravel(), ulps=6)
        group.add(
            "distance(a, b)", np.repeat(np.sqrt(((a - b) ** 2).sum(1)), 4), ulps=3
        )
        group.add("dot(a, b) + 0.5f", np.repeat((a * b).sum(1), 4) + 0.5)
        group.add("cross(a, b) + 0.5f", cross.ravel() + 0.5)
        group.add("mix(a, b, 0.25f) + 0.125f", (a + (b - a) / 4).ravel() + 0.125)
        group.add("degrees(a)", np.degrees(a).ravel(), ulps=2)
        t = np.clip((a.ravel() + 32) / 64, 0, 1)
        group.add("smoothstep(-32.0f, 32.0f, a)", t * t * (3 - 2 * t))
        yield group


def fast_functions(floats):
    group = Group("float", [random.uniform(0.1, 1.4, COUNT) for _ in range(2)], 4)
    a, b = group.arguments
    cases = {
        "cos(a)": np.cos(a),
        "divide(a, b)": a / b,
        "exp(a)": np.exp(a),
        "exp10(a)": 10**a,
        "exp2(a)": 2**a,
        "log(a)": np.log(a),
        "log10(a)": np.log10(a),
        "log2(a)": np.log2(a),
        "powr(a, b)": a**b,
        "recip(a)": 1 / a,
        "rsqrt(a)": a**-0.5,
        "sin(a)": np.sin(a),
        "sqrt(a)": a**0.5,
        "tan(a)": np.tan(a),
    }
    for prefix, (call, want) in itertools.product(["half", "native"], cases.items()):
        group.add(f"{prefix}_{call}", want, rtol=1e-3, atol=1e-6)
    length = np.repeat(np.linalg.norm(a.reshape(-1, 4), axis=1), 4)
    group.add("fast_length(a)", length, rtol=1e-3)
    group.add("fast_normalize(a)", a / length, rtol=1e-3)
    yield group


def dot_products(floats):
    group = Group("int", [integer_samples(TYPES["int"]) for _ in range(3)])
    a, b, c = group.arguments
    signed, unsigned = a.view("i1").astype(int), b.view("u1").astype(int)
    mixed = (signed * unsigned).reshape(-1, 4).sum(1)
    group.add("dot(as_char4(a), as_uchar4(b))", mixed)
    group.add("dot_4x8packed_us_int(b, a)", mixed)
    saturated = np.clip(mixed + c, -(2**31), 2**31 - 1)
    group.add("dot_acc_sat(as_char4(a), as_uchar4(b), c)", saturated)
    yield group


FAMILIES = [
    integers,
    conversions,
    halves_in_memory,
    float_formulas,
    geometry,
    fast_functions,
    dot_products,
]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    names = {family.__name__: family for family in FAMILIES}
    parser.add_argument("target")
    parser.add_argument("families", nargs="+", choices=names)
    parser.add_argument("--clang", default="clang")
    options = parser.parse_args()
    has_double = options.target == "vulkan" or "+Float64" in options.target
    floats = list(FLOATS)[: 2 + has_double]

    with tempfile.TemporaryDirectory() as folder, np.errstate(all="ignore"):
        groups = [group for name in options.families for group in names[name](floats)]
        kernels = {f"group{index}": group for index, group in enumerate(groups)}
        texts = [group.source(name) for name, group in kernels.items()]
        source = "\n".join(["#pragma OPENCL EXTENSION cl_khr_fp16 : enable", *texts])
        module = compile_opencl(source, options.target, options.clang, folder)
        errors = [
            error
            for name, group in kernels.items()
            for error in group.check(module, name)
        ]
    raise SystemExit("\n".join(errors) or 0)


if __name__ == "__main__":
    main()
