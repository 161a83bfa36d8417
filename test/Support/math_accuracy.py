"""Measures the error of the builtin library against long double.

`--on host` and `--on worst-host` compile the library's source natively; see
math_on_host.cpp. Any other value is a Vulkan target, for which kernels that call
the OpenCL builtins are compiled and launched. Prints the largest error of each
function in ULP, and fails if one is over OpenCL's bound.
"""

import argparse
import ctypes
import itertools
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from check_kernel import launch

WIDE = np.longdouble
PI = 4 * np.arctan(WIDE(1))
TYPES = {"f32": ("float", np.float32), "f64": ("double", np.float64)}
GROUP_SIZE = 64
host = None


def call_host(name, dtype, *arrays):
    out = np.empty(len(arrays[0]), dtype)
    pointers = (ctypes.c_void_p * len(arrays))(*(each.ctypes.data for each in arrays))
    getattr(host, name)(
        ctypes.c_size_t(len(out)), ctypes.c_void_p(out.ctypes.data), pointers
    )
    return out


def libm(name):
    return lambda *arrays: call_host(f"libm_{name}", WIDE, *arrays)


def sinpi(x):
    rest = libm("remainder")(x, np.full_like(x, 2))
    rest = np.where(np.abs(rest) > 0.5, np.copysign(1, rest) - rest, rest)
    return np.where(rest == 0, np.copysign(0, x), np.sin(PI * rest))


def cospi(x):
    rest = libm("remainder")(x, np.full_like(x, 2))
    return np.sin(PI * (0.5 - np.abs(rest)))


def powr(x, y):
    invalid = (x < 0) | np.isnan(x) | np.isnan(y) | ((x == 1) & np.isinf(y))
    invalid |= ((x == 0) | np.isinf(x)) & (y == 0)
    return np.where(invalid, np.nan, np.abs(x) ** y)


def rootn(x, n):
    root = np.abs(x) ** (1 / n.astype(WIDE))
    root = np.where(n % 2 == 1, np.copysign(root, x), root)
    return np.where((n == 0) | ((x < 0) & (n % 2 == 0)), np.nan, root)


def logb(x):
    regular = np.isfinite(x) & (x != 0)
    return np.where(regular, np.frexp(x)[1] - 1, np.log2(np.abs(x)))


def ilogb(x):
    return np.nan_to_num(logb(x), nan=2**31 - 1, posinf=2**31 - 1, neginf=-(2**31))


def remquo(x, y):
    near = np.fmod(x, 128 * y)
    count = np.rint((near - libm("remainder")(x, y)) / y)
    return np.nan_to_num(np.fmod(count, 128))


def sign_of_gamma(x):
    odd = np.signbit(x) & (np.floor(np.minimum(x, -0.5)) % 2 == 1)
    pole = np.isnan(x) | ((x <= 0) & (np.floor(x) == x))
    return np.where(pole, 0, np.where(odd, -1, 1))


@dataclass
class Function:
    name: str
    bound: float
    reference: Callable
    # A letter for each argument: f for a float, n for an int.
    arguments: str = "f"
    gives_int: bool = False
    # The OpenCL C for it, if that is not a call.
    source: str = ""
    # Which one to measure, if the library's function gives two results.
    lane: int | None = None

    @property
    def label(self):
        return self.name if self.lane is None else f"{self.name}[{self.lane}]"


# A bound of 0 means correctly rounded, with denormals, on any device. Only a
# device's own fma may flush them.
FUNCTIONS = [
    Function("acos", 4, np.arccos),
    Function("acosh", 4, np.arccosh),
    Function("acospi", 5, lambda x: np.arccos(x) / PI),
    Function("asin", 4, np.arcsin),
    Function("asinh", 4, np.arcsinh),
    Function("asinpi", 5, lambda x: np.arcsin(x) / PI),
    Function("atan", 5, np.arctan),
    Function("atan2", 6, np.arctan2, "ff"),
    Function("atan2pi", 6, lambda y, x: np.arctan2(y, x) / PI, "ff"),
    Function("atanh", 5, np.arctanh),
    Function("atanpi", 5, lambda x: np.arctan(x) / PI),
    Function("cbrt", 2, np.cbrt),
    Function("closeSqrt", 3, np.sqrt, source="__builtin_elementwise_sqrt({})"),
    Function("cos", 4, np.cos),
    Function("cosh", 4, np.cosh),
    Function("cospi", 4, cospi),
    Function("divide", 0, np.divide, "ff", source="{} / {}"),
    Function("divideInIntegers", 0, np.divide, "ff", source="{} / {}"),
    Function("erf", 16, libm("erf")),
    Function("erfc", 16, libm("erfc")),
    Function("exp", 3, np.exp),
    Function("exp10", 3, lambda x: 10**x),
    Function("exp2", 3, np.exp2),
    Function("expm1", 3, np.expm1),
    Function("fma", 0, None, "fff"),
    Function("fmod", 0, np.fmod, "ff"),
    Function("hypot", 4, np.hypot, "ff"),
    Function("ilogb", 0, ilogb, gives_int=True),
    Function("ldexp", 0, np.ldexp, "fn"),
    # OpenCL has no bound for it.
    Function("lgamma", 4, libm("lgamma")),
    Function("log", 3, np.log),
    Function("log10", 3, np.log10),
    Function("log1p", 2, np.log1p),
    Function("log2", 3, np.log2),
    Function("logb", 0, logb),
    Function("pow", 16, np.power, "ff"),
    Function("pown", 16, lambda x, n: x ** n.astype(WIDE), "fn"),
    Function("powr", 16, powr, "ff"),
    Function("reciprocal", 0, np.reciprocal, source="1 / {}"),
    Function("remainder", 0, libm("remainder"), "ff"),
    Function("remquo", 0, remquo, "ff", True, "(remquo({}, {}, &second), second)"),
    Function("rootn", 16, rootn, "fn"),
    Function("rsqrt", 2, lambda x: 1 / np.sqrt(x)),
    Function(
        "signOfGamma", 0, sign_of_gamma, "f", True, "(lgamma_r({}, &second), second)"
    ),
    Function("sin", 4, np.sin),
    Function("sincos", 4, np.sin, source="sincos({}, &cosine)", lane=0),
    Function("sincos", 4, np.cos, source="(sincos({}, &cosine), cosine)", lane=1),
    Function("sinh", 4, np.sinh),
    Function("sinpi", 4, sinpi),
    Function("sqrt", 0, np.sqrt),
    Function("sqrtInIntegers", 0, np.sqrt, source="sqrt({})"),
    Function("tan", 5, np.tan),
    Function("tanh", 5, np.tanh),
    Function("tanpi", 6, lambda x: sinpi(x) / cospi(x)),
    Function("tgamma", 16, libm("tgamma")),
]


def special_floats(dtype):
    info = np.finfo(dtype)
    sizes = [0, 0.5, 1, 1.5, 2, 3, 2.0**info.nmant + 1, np.inf, np.nan]
    sizes += [info.smallest_subnormal, info.tiny, info.max]
    return np.array(sizes + [-size for size in sizes], dtype)


def random_floats(random, dtype, count):
    """Covers all exponents, and the places where formulas change or cancel."""
    info, bits = np.finfo(dtype), np.dtype(f"u{np.dtype(dtype).itemsize}")

    def spread(low, high):
        return random.choice([-1, 1], count) * 2 ** random.uniform(low, high, count)

    def nudged(values):
        steps = random.integers(-2, 3, count).astype(bits)
        return (values.astype(dtype).view(bits) + steps).view(dtype)

    kinds = [
        random.integers(0, np.iinfo(bits).max, count, bits).view(dtype),
        random.uniform(-1, 1, count),
        random.uniform(-4, 4, count),
        random.uniform(-1.05, 1.05, count) * (info.maxexp + info.nmant),
        spread(-4, 6),
        spread(-30, 30),
        spread(info.minexp - info.nmant, info.minexp + 30),
        random.choice([-1, 1], count) + spread(-info.nmant, 0),
        nudged(np.rint(spread(0, 8)) / 2),
        nudged(np.rint(spread(0, 26)) * PI / 2),
    ]
    return np.choose(
        random.integers(0, len(kinds), count), [each.astype(dtype) for each in kinds]
    )


def hard_to_round(function, random, dtype, count):
    """Arguments whose quotient or root lies very near the middle of two floats."""
    bits = np.finfo(dtype).nmant + 1
    firsts, lasts = [], []
    while len(firsts) < count:
        miss = int(random.integers(-8, 8))
        if function.reference is np.divide:
            # middle * last = first * 2^bits + miss, with an odd middle.
            last = int(random.integers(2 ** (bits - 1), 2**bits)) | 1
            middle = (2 * miss + 1) * pow(last, -1, 2 ** (bits + 1)) % 2 ** (bits + 1)
            first = round_shift(middle * last, bits + 1)
        else:
            # middle^2 = first * 2^(bits + 2) + miss, solved one bit at a time.
            middle, miss = 1, 8 * int(random.integers(-4000, 4000)) + 1
            for bit in range(3, bits + 2):
                middle += ((middle * middle - miss) >> bit & 1) << (bit - 1)
            middle = max(middle, 2 ** (bits + 1) - middle)
            first = last = round_shift(middle * middle, bits + 2) << bits % 2
        firsts.append(first)
        lasts.append(last)
    return np.array(firsts, dtype), np.array(lasts, dtype)


def round_shift(number, amount):
    return (number + 2 ** (amount - 1)) >> amount


def make_arguments(function, dtype, count):
    random = np.random.default_rng(0)
    specials = {
        "f": special_floats(dtype),
        "n": np.array([0, 1, 2, 3, -1, -2, -3, 2**31 - 1, -(2**31)], np.int32),
    }
    columns = [
        random_floats(random, dtype, count)
        if kind == "f"
        else random.integers(-(2**31), 2**31, count, np.int32)
        >> random.integers(0, 31, count, np.int32)
        for kind in function.arguments
    ]
    first, last = columns[0], columns[-1]
    if function.name == "fma":
        last[::2] = (first * columns[1] * random.choice([-1, 2**-24, 2**24], count))[
            ::2
        ]
        last[::8] = -(first * columns[1])[::8]
    if function.reference in (np.divide, np.sqrt):
        first[::4], last[::4] = hard_to_round(function, random, dtype, len(first[::4]))
    if function.name == "reciprocal":
        # Just below a power of two, the reciprocal is almost a tie.
        first[:64] = 2 - np.arange(64) * np.finfo(dtype).eps
    if function.name == "fmod":
        # Near multiples, where an estimated quotient is off by one.
        multiples = np.rint(2 ** random.uniform(0, np.finfo(dtype).nmant, count))
        first[::2] = (last * multiples).astype(dtype)[::2]
    if function.name in ("sin", "cos", "sincos", "tan"):
        # Very near multiples of pi / 2, and then each of the first ones.
        first[0] = 16367173 * 2.0**72
        first[1] = 6381956970095103 * 2.0**797
        first[2 : count // 8] = np.arange(2, count // 8) * PI / 2
    if function.name.startswith("pow"):
        # The logarithm is least accurate near sqrt(2) and its inverse.
        first[::8] = random.uniform(0.65, 1.5, count)[::8]
        # Results all over the range.
        wanted = random.uniform(-1.1, 1.1, count) * np.finfo(dtype).maxexp
        last[::2] = (wanted / np.log2(np.abs(first))).astype(last.dtype)[::2]

    grid = np.meshgrid(*(specials[kind] for kind in function.arguments))
    return [
        np.concatenate([fixed.ravel(), column])
        for fixed, column in zip(grid, columns, strict=True)
    ]


def expected_values(function, suffix, arguments):
    if function.name == "fma":
        return call_host(f"libm_fma_{suffix}", arguments[0].dtype, *arguments)
    # Rounding these twice could be wrong.
    if function.bound == 0 and function.reference in (
        np.divide,
        np.reciprocal,
        np.sqrt,
    ):
        return function.reference(*arguments)
    return function.reference(
        *(each.astype(WIDE) if each.dtype.kind == "f" else each for each in arguments)
    )


def errors_in_ulp(function, got, want):
    rounded = want.astype(got.dtype)
    if function.gives_int:
        return np.where(got == rounded, 0, np.inf)
    same = (got == rounded) & (np.signbit(got) == np.signbit(rounded))
    same |= np.isnan(got) & np.isnan(want)
    if function.bound == 0:
        return np.where(same, 0, np.inf)

    info = np.finfo(got.dtype)
    beyond = np.ldexp(WIDE(1), info.maxexp)
    near, wide = np.clip(want, -beyond, beyond), np.clip(got, -beyond, beyond)
    size = np.clip(np.abs(near), info.tiny, info.max)
    error = np.abs(wide - near) / np.ldexp(WIDE(info.eps), np.frexp(size)[1] - 1)
    is_special = (want == 0) | ~np.isfinite(want) | np.isnan(got)
    return np.where(is_special, np.where(same, 0, np.inf), error)


def measure(function, suffix, arguments, got, may_flush):
    want = expected_values(function, suffix, arguments)
    errors = errors_in_ulp(function, got, want)
    if function.name == "lgamma":
        # Between its negative poles it has zeros, where only the distance counts.
        errors *= np.where((arguments[0] < 0) & (np.abs(want) < 1), np.abs(want), 1)
    if may_flush:
        # OpenCL's rules: any denormal argument or result may be zero.
        tiny = np.finfo(got.dtype).tiny
        choices = [
            [each, np.where(np.abs(each) < tiny, each * 0, each)] for each in arguments
        ]
        for flushed in itertools.product(*choices):
            want = expected_values(function, suffix, flushed)
            other = errors_in_ulp(function, got, want)
            flushes = (got == 0) & (np.abs(want) < tiny * (1 + 2**-20))
            errors = np.where(flushes, 0, np.minimum(errors, other))
    return errors


def run_on_host(function, suffix, arguments):
    dtype = np.int32 if function.gives_int else TYPES[suffix][1]
    name = f"{function.name}_{suffix}"
    if function.lane is None:
        return call_host(name, dtype, *arguments)
    return call_host(name, (dtype, 2), *arguments)[:, function.lane]


def run_on_vulkan(functions, suffix, arguments, options, folder):
    """One kernel computes them all, each on its own row of the buffers.

    Either all of the functions are exact, or none is.
    """
    kind, dtype = TYPES[suffix]
    size = -(-max(len(each[0]) for each in arguments) // GROUP_SIZE) * GROUP_SIZE
    shape = len(functions), size
    buffers = {name: np.zeros(shape, dtype) for name in ("a", "b", "c", "out")}
    buffers |= {name: np.zeros(shape, np.int32) for name in ("n", "count")}
    parameters = [
        f"global {kind if array.dtype == dtype else 'int'} *{name}"
        for name, array in buffers.items()
    ]
    lines = [
        f"kernel void all_functions({', '.join(parameters)}) {{",
        "  int second, i = get_global_id(0);",
        f"  {kind} cosine;",
    ]
    outputs = ["count" if each.gives_int else "out" for each in functions]
    for row, function in enumerate(functions):
        pairs = zip(function.arguments, "abc", strict=False)
        names = ["n" if letter == "n" else name for letter, name in pairs]
        for name, column in zip(names, arguments[row], strict=True):
            buffers[name][row, : len(column)] = column
        call = function.source or f"{function.name}({', '.join('{}' for _ in names)})"
        call = call.format(*(f"{name}[i]" for name in names))
        lines.append(f"  {outputs[row]}[i] = {call}; i += {size};")

    source = "\n".join([*lines, "}"])
    exact = ["-cl-fp32-correctly-rounded-divide-sqrt"] * (functions[0].bound == 0)
    module = compile_opencl(source, options.on, options.clang, folder, *exact)
    sizes = {"groups": size // GROUP_SIZE, "group_size": GROUP_SIZE}
    results = launch(module, "all_functions", *buffers.values(), **sizes)
    results = dict(zip(buffers, results, strict=True))
    return [
        results[name][row, : len(arguments[row][0])] for row, name in enumerate(outputs)
    ]


def compile_opencl(text, target, clang, folder, *flags):
    source, bitcode, module = (Path(folder, f"k.{end}") for end in ("cl", "bc", "spv"))
    source.write_text(text)
    flags += ("-target", "spirv64", "-cl-std=CL3.0", "-O1", "-emit-llvm", "-c")
    subprocess.run([clang, *flags, source, "-o", bitcode], check=True)
    flags = f"--target-env={target}", "--validate"
    subprocess.run(["spv-compile", bitcode, *flags, "-o", module], check=True)
    return module


def load_host(options, folder):
    flags = {
        "host": ["-O1", "-march=native"],
        "worst-host": ["-O1", "-DWORST_DEVICE", "-fdenormal-fp-math=dynamic"],
    }.get(options.on, ["-DONLY_REFERENCES"])
    library = Path(folder, "math.so")
    source = Path(__file__).with_name("math_on_host.cpp")
    flags += ["-std=c++17", "-ffp-contract=off", "-fno-exceptions", "-shared", "-fPIC"]
    subprocess.run([options.clang, *flags, source, "-lm", "-o", library], check=True)
    return ctypes.CDLL(library)


def report(function, suffix, arguments, got, options):
    is_native_fma = function.name == "fma" and not options.on.endswith("host")
    may_flush = is_native_fma or (function.bound != 0 and options.on != "host")
    errors = measure(function, suffix, arguments, got, may_flush)
    worst = np.argmax(errors)
    passes = errors[worst] <= function.bound
    line = f"{function.label} {suffix} {errors[worst]:.2f}"
    if not passes:
        place = ", ".join(repr(each[worst].item()) for each in arguments)
        line += f" is over {function.bound}: ({place}) gives {got[worst].item()!r}"
    print(line, flush=True)
    return passes


def main():
    global host
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--on", default="host")
    parser.add_argument("--points", type=int, default=10000, help="for each function")
    parser.add_argument("--types", nargs="+", choices=TYPES, default=list(TYPES))
    parser.add_argument("--functions", nargs="+", choices=[f.name for f in FUNCTIONS])
    parser.add_argument("--clang", default="clang")
    options = parser.parse_args()
    if np.finfo(WIDE).nmant < 63:
        options.types.remove("f64")
    chosen = [f for f in FUNCTIONS if f.name in (options.functions or [f.name])]

    verdicts = []
    with tempfile.TemporaryDirectory() as folder, np.errstate(all="ignore"):
        host = load_host(options, folder)
        for suffix, is_exact in itertools.product(options.types, (False, True)):
            functions = [f for f in chosen if (f.bound == 0) == is_exact]
            if not functions:
                continue
            dtype = TYPES[suffix][1]
            inputs = [make_arguments(f, dtype, options.points) for f in functions]
            if options.on.endswith("host"):
                results = [
                    run_on_host(f, suffix, each)
                    for f, each in zip(functions, inputs, strict=True)
                ]
            else:
                results = run_on_vulkan(functions, suffix, inputs, options, folder)
            for function, each, got in zip(functions, inputs, results, strict=True):
                verdicts.append(report(function, suffix, each, got, options))
    print(f"{sum(verdicts)} of {len(verdicts)} within their bounds")
    return int(not all(verdicts))


if __name__ == "__main__":
    sys.exit(main())
