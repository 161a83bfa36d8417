"""Checks the vendors' library functions on a device.

functions.py TARGET SCRATCH.spv [--samples N]
"""

import argparse
import ctypes
import math
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from check_kernel import launch

Array = np.ndarray[Any, Any]
LONG = np.longdouble
TYPES = {"float16": "half", "float32": "float", "float64": "double"}
random = np.random.default_rng(1)


@dataclass
class Case:
    name: str
    arguments: list[Array]
    expected: Array
    # The type of the result, if `expected` is a more exact one.
    result: Any = None
    # The error allowed, in ULP of the expected value or of `floor` if that is more.
    ulps: float = 0
    floor: Array | float = 0


def spell(dtype: Any) -> str:
    return TYPES.get(np.dtype(dtype).name, f"i{8 * np.dtype(dtype).itemsize}")


def run(cases: list[Case], target: str, binary: str) -> list[Array]:
    """Each argument and each result has a row of 8-byte cells in one buffer."""
    count = len(cases[0].expected)
    rows: list[Array] = []
    body, declarations, results = [], set(), []

    def add_row(values: Array) -> str:
        cells = np.zeros((count, 8 // values.itemsize), values.dtype)
        cells[:, 0] = values
        body.append(
            f"%p{len(rows)} = getelementptr i64, ptr addrspace(1) %own, "
            f"i64 {len(rows) * count}"
        )
        rows.append(cells.view("u8").ravel())
        return f"ptr addrspace(1) %p{len(rows) - 1}"

    for case in cases:
        passed = []
        for values in case.arguments:
            address, kind = add_row(values), spell(values.dtype)
            body.append(f"%v{len(rows)} = load {kind}, {address}")
            passed.append(f"{kind} %v{len(rows)}")
        dtype = case.result or case.expected.dtype
        address, kind = add_row(np.zeros(count, dtype)), spell(dtype)
        body.append(f"%v{len(rows)} = call {kind} @{case.name}({', '.join(passed)})")
        body.append(f"store {kind} %v{len(rows)}, {address}")
        kinds = ", ".join(spell(values.dtype) for values in case.arguments)
        declarations.add(f"declare {kind} @{case.name}({kinds})")
        results.append((len(rows) - 1, dtype))

    lines = [
        *sorted(declarations),
        "declare i64 @_Z13get_global_idj(i32)",
        "define spir_kernel void @k(ptr addrspace(1) %cells) {",
        "%id = call i64 @_Z13get_global_idj(i32 0)",
        "%own = getelementptr i64, ptr addrspace(1) %cells, i64 %id",
        *body,
        "ret void }",
    ]
    command = ["spv-compile", f"--target-env={target}", "--validate", "-o", binary]
    subprocess.run(command, input="\n".join(lines), text=True, check=True)
    [cells] = launch(binary, "k", np.stack(rows), groups=count, group_size=1)
    return [cells[row].view(dtype).reshape(count, -1)[:, 0] for row, dtype in results]


def check(case: Case, got: Array) -> bool:
    wanted = case.expected.astype(got.dtype)
    wrong = got != wanted
    if got.dtype.kind == "f":
        wrong |= np.signbit(got) != np.signbit(wanted)
        wrong &= ~(np.isnan(got) & np.isnan(wanted))
    if case.ulps:
        size = np.maximum(abs(wanted), case.floor).astype(got.dtype)
        # A device may flush denormals.
        tiny = np.finfo(got.dtype).tiny
        unit = np.where(size < tiny, tiny, np.spacing(size))
        error = np.where(wrong, abs(got - case.expected) / unit, 0)
        wrong = ~(error <= case.ulps)
        print(f"{case.name}: {error.max():.1f} ULP")
    for index in np.flatnonzero(wrong)[:3]:
        arguments = ", ".join(repr(each[index]) for each in case.arguments)
        print(f"WRONG {case.name}({arguments}) = {got[index]!r}, not {wanted[index]!r}")
    return not wrong.any()


# ------------------------------------------------------------------------------
# What OpenCL lacks
# ------------------------------------------------------------------------------


class LongDouble(ctypes.c_longdouble):
    """ctypes would round its own type to a double."""


def libm(name: str, x: Array, orders: Array | None = None) -> Array:
    function = getattr(ctypes.CDLL("libm.so.6"), name + "l")
    function.restype = LongDouble
    results = [
        function(
            *([] if orders is None else [int(orders[index])]),
            LongDouble.from_buffer_copy(value.tobytes()),
        )
        for index, value in enumerate(x.astype(LONG))
    ]
    return np.frombuffer(b"".join(map(bytes, results)), LONG)


def bisect(name: str, y: Array, rises: bool) -> Array:
    """Inverts erf or erfc by halving the range of the logarithm of |x|."""
    low, high = np.full(len(y), -800, LONG), np.full(len(y), 4, LONG)
    for _ in range(76):
        middle = (low + high) / 2
        is_short = (libm(name, np.exp(middle)) < y) == rises
        low, high = np.where(is_short, middle, low), np.where(is_short, high, middle)
    return np.exp(low)


def erfcinv(q: Array) -> Array:
    q = q.astype(LONG)
    tail = np.minimum(q, 2 - q)
    size = np.where(
        tail < 0.5, bisect("erfc", tail, False), bisect("erf", abs(1 - q), True)
    )
    size = np.select([tail == 0, tail == 1, tail > 0], [np.inf, 0, size], np.nan)
    return np.copysign(size, 1 - q)


def modified_bessel(order: int, x: Array) -> Array:
    half = x.astype(LONG) / 2
    total = term = half**order
    for k in range(1, 800):
        term = term * half * half / (k * (k + order))
        total = total + term
    return total


def special_cases(dtype: Any, count: int) -> Iterator[Case]:
    is_float = dtype == np.float32

    def draw(low: float, high: float, *edges: float, powers: bool = False) -> Array:
        values = random.uniform(low, high, count - len(edges))
        return np.array([*edges, *(10**values if powers else values)], dtype)

    def case(name: str, arguments: list[Array], want: Array, *bounds: Any) -> Case:
        return Case(f"__nv_{name}{'f' * is_float}", arguments, want, dtype, *bounds)

    inf, nan, root = np.inf, np.nan, np.sqrt(LONG(2))
    y = draw(-1, 1, 0, 1, -1, 2, nan, 1e-20, 0.5, 1 - 2**-24)
    near = np.where(y == 0, 0, bisect("erf", abs(y), True))
    size = np.where(abs(y) < 0.5, near, erfcinv(1 - abs(y)))
    yield case("erfinv", [y], np.copysign(size, y), 8)
    q = draw(0, 2, 0, 1, 2, -1, 3, nan)
    q[count // 2 :] = draw(-37 if is_float else -300, 0, powers=True)[count // 2 :]
    yield case("erfcinv", [q], erfcinv(q), 8)
    yield case("normcdfinv", [q / 2], 0 - root * erfcinv(q), 10)
    x = draw(-10 if is_float else -27, 40, 0, -inf, nan, 90)
    yield case("erfcx", [x], np.exp(x.astype(LONG) ** 2) * libm("erfc", x), 8)
    x = draw(-12 if is_float else -37, 8, 0, inf, -inf, nan)
    yield case("normcdf", [x], libm("erfc", -x.astype(LONG) / root) / 2, 8)

    x = draw(-90, 90, 0, 1e-30, nan, inf, 91.5 if is_float else 713)
    x[count // 2 :] /= 4
    for order in 0, 1:
        yield case(f"cyl_bessel_i{order}", [x], modified_bessel(order, x), 12)
    x = draw(0, 30, 0, inf, nan, -2, 1e-20, 1e-3, 1e4, 1e9)
    # The error is measured against the height of the waves.
    height = np.fmin(np.sqrt(2 / np.pi / abs(x)), np.minimum(abs(x), 1))
    for name in "j0", "j1", "y0", "y1":
        yield case(name, [x], libm(name, x), 24, np.nan_to_num(height))
    orders = random.integers(0, 30, count, dtype="i4")
    height = np.where(orders < abs(x), height, 0)
    for name in "jn", "yn":
        yield case(name, [orders, x], libm(name, x, orders), 48, height)

    sides = [draw(-30, 30, inf, 0, powers=True) for _ in range(4)]
    squares = np.cumsum([side.astype(LONG) ** 2 for side in sides], axis=0)
    yield case("rhypot", sides[:2], 1 / np.sqrt(squares[1]), 4)
    yield case("norm3d", sides[:3], np.sqrt(squares[2]), 4)
    yield case("rnorm4d", sides, 1 / np.sqrt(squares[3]), 4)
    yield case("rcbrt", [-sides[0]], 1 / np.cbrt(-sides[0].astype(LONG)), 4)


# ------------------------------------------------------------------------------
# Exact functions
# ------------------------------------------------------------------------------


def round_toward(mode: str, exceeds: Callable[[Fraction], int], near: Any) -> Any:
    """`exceeds` gives the sign of the exact result less its argument."""
    kind = type(near)
    value = np.clip(near, np.finfo(kind).min, np.finfo(kind).max)
    is_negative = exceeds(Fraction(0)) < 0
    step = 1 if mode == "ru" or (mode == "rz" and is_negative) else -1

    def falls_short(x: Any) -> bool:
        return bool(
            x * step < 0 if np.isinf(x) else exceeds(Fraction(float(x))) * step > 0
        )

    while falls_short(value):
        value = np.nextafter(value, kind(step * np.inf))
    while not falls_short(back := np.nextafter(value, kind(-step * np.inf))):
        value = back
    return np.copysign(value, kind(-1 if is_negative else 1))


def directed(mode: str, formula: Callable[..., Any], *arguments: Array) -> Array:
    kind = arguments[0].dtype.type
    results = formula(*(each.astype(LONG) for each in arguments)).astype(kind)
    for index, values in enumerate(zip(*arguments, strict=False)):
        if not np.isfinite(values).all() or not all(values):
            continue
        exact = [Fraction(float(value)) for value in values]
        if formula is np.sqrt:
            if exact[0] > 0:
                compare = lambda x, square=exact[0]: np.sign(square - x * abs(x))  # noqa: E731
                results[index] = round_toward(mode, compare, results[index])
        elif (result := formula(*exact)) == 0:
            results[index] = -0.0 if mode == "rd" else 0.0
        else:
            near = kind(result if abs(result) < sys.float_info.max else results[index])
            compare = lambda x, result=result: np.sign(result - x)  # noqa: E731
            results[index] = round_toward(mode, compare, near)
    return results


def draw_bits(dtype: Any, count: int) -> Array:
    return np.frombuffer(random.bytes(count * np.dtype(dtype).itemsize), dtype).copy()


def rounding_cases(dtype: Any, count: int) -> Iterator[Case]:
    limits = np.finfo(dtype)
    a, b, c = (draw_bits(dtype, count) for _ in range(3))
    # Half of the operands are of one size, and some of those nearly cancel.
    half = count // 2
    a[half:], b[half:] = random.uniform(-4, 4, (2, count - half))
    c[half:] = -a[half:] * b[half:]
    edges = [limits.max, limits.tiny / 8, 1, np.inf, -limits.max, 3, -1]
    a[:7], b[:7] = edges, [limits.max, limits.tiny / 4, -1, 2, 3, limits.tiny / 64, 0]
    prefix = "f" if dtype == np.float32 else "d"
    for mode in "rz", "ru", "rd":
        for name, formula, arguments in (
            (prefix + "add", lambda x, y: x + y, [a, b]),
            (prefix + "sub", lambda x, y: x - y, [a, b]),
            (prefix + "mul", lambda x, y: x * y, [a, b]),
            (prefix + "div", lambda x, y: x / y, [a, b]),
            (prefix + "rcp", lambda x: 1 / x, [a]),
            (prefix + "sqrt", np.sqrt, [a]),
            ("fma" + "f" * (prefix == "f"), lambda x, y, z: x * y + z, [a, b, c]),
        ):
            # The modes share their code, so each function needs only some.
            if mode == "rd" or name[1:3] in ("ad", "ma"):
                want = directed(mode, formula, *arguments)
                yield Case(f"__nv_{name}_{mode}", arguments, want)
    if dtype == np.float32:
        yield Case("__nv_frsqrt_rn", [a], 1 / np.sqrt(a.astype(LONG)), dtype)


def plain_cases(count: int) -> Iterator[Case]:
    i, j, k = (draw_bits("i4", count) for _ in range(3))
    i[:3] = 0, -1, -(2**31)
    wide_i, wide_j = i.astype("i8"), j.astype("i8")

    def each(function: Callable[..., Any], dtype: str, *arguments: Array) -> Array:
        results = [
            function(*row)
            for row in zip(*(x.tolist() for x in arguments), strict=False)
        ]
        return np.array(results, "i8" if dtype == "i4" else dtype).astype(dtype)

    def permute(x: int, y: int, selector: int) -> int:
        data = np.array([x, y], "i4").tobytes()
        return sum(data[selector >> 4 * n & 7] << 8 * n for n in range(4))

    yield Case("__nv_byte_perm", [i, j, k], each(permute, "i4", i, j, k))
    yield Case("__nv_ffs", [i], each(lambda x: (x & -x).bit_length(), "i4", i))
    zeros = each(lambda x: 64 - (x % 2**64).bit_length(), "i4", i)
    yield Case("__nv_clzll", [wide_i], zeros)
    yield Case("__nv_mul24", [i, j], (i << 8 >> 8) * (j << 8 >> 8))
    yield Case("__ockl_mul24_u32", [i, j], (i & 0xFFFFFF) * (j & 0xFFFFFF))
    yield Case("__nv_mulhi", [i, j], (wide_i * wide_j >> 32).astype("i4"))
    yield Case("__nv_rhadd", [i, j], (wide_i + wide_j + 1 >> 1).astype("i4"))
    yield Case("__nv_sad", [i, j, k], (abs(wide_i - wide_j) + k).astype("i4"))
    x, y = (v.view("i1").astype("i4") for v in (i, j))
    for name, lanes in (
        ("vaddss4", np.clip(x + y, -128, 127)),
        ("vsubus4", np.maximum(x % 256 - y % 256, 0)),
        ("vavgs4", np.sign(x + y) * (abs(x + y) + 1 >> 1)),
        ("vcmplts4", (x < y) * 255),
        ("vsetgeu4", x % 256 >= y % 256),
    ):
        yield Case("__nv_" + name, [i, j], lanes.astype("i1").view("i4"))
    yield Case("__nv_vabsss4", [i], np.minimum(abs(x), 127).astype("i1").view("i4"))
    dot = (x * y).reshape(-1, 4).sum(1) + 2**31 - 99
    start, saturates = np.full(count, 2**31 - 99, "i4"), (k & 1).astype("i1")
    want = np.where(saturates, np.minimum(dot, 2**31 - 1), dot).astype("i4")
    yield Case("__ockl_sdot4", [i, j, start, saturates], want)

    f = random.uniform(-99, 99, count).astype("f4")
    f[:9] = 0, np.nan, np.inf, -np.inf, 2.5, -2.5, 3e9, -3e9, 0.25
    for name, whole, dtype, for_nan in (
        ("float2int_rn", np.rint(f), "i4", 0),
        ("float2uint_ru", np.ceil(f), "u4", 0),
        ("float2ll_rd", np.floor(f), "i8", -(2**63)),
        ("llroundf", np.trunc(f + np.copysign(0.5, f)), "i8", -(2**63)),
    ):
        low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
        clipped = np.where(np.isnan(f), for_nan, np.clip(whole.astype(LONG), low, high))
        yield Case("__nv_" + name, [f], clipped.astype(dtype))
    near = i.astype("f4")
    want = np.where(near.astype("f8") > i, np.nextafter(near, np.float32("-inf")), near)
    yield Case("__nv_int2float_rd", [i], want)
    yield Case("__nv_saturatef", [f], np.clip(np.nan_to_num(f), 0, 1))
    exponents = np.where(np.isinf(f), 2**31 - 1, np.frexp(f)[1] - 1)
    want = np.where((f == 0) | np.isnan(f), -(2**31), exponents).astype("i4")
    yield Case("__nv_ilogbf", [f], want)
    yield Case("__nv_isinff", [f], np.isinf(f).astype("i4"))
    yield Case("__nv_fast_fdividef", [f, np.full(count, 2e38, "f4")], f * 0)
    yield Case("erff", [f / 40], each(math.erf, "f8", f / 40), np.float32, 16)
    h = f.astype("f2")
    yield Case("__ocml_succ_f16", [h], np.nextafter(h, np.float16("inf")))
    yield Case("__ocml_exp_f16", [h / 10], np.exp((h / 10).astype("f8")), np.float16, 1)
    near = f.astype("f2")
    want = np.where(abs(near) > abs(f), np.nextafter(near, np.float16(0)), near)
    yield Case("__ocml_cvtrtz_f16_f32", [f], want)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target")
    parser.add_argument("binary")
    parser.add_argument("--samples", type=int, default=64)
    options = parser.parse_args()
    np.seterr(all="ignore")
    groups = [plain_cases(options.samples)]
    for dtype in np.float32, np.float64:
        groups += [special_cases(dtype, options.samples)]
        groups += [rounding_cases(dtype, options.samples)]
    verdicts = []
    for cases in map(list, groups):
        verdicts += map(check, cases, run(cases, options.target, options.binary))
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
