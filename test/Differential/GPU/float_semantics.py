"""What the float ops of arith and math compute on one element.

Results are exact where IEEE 754 determines them. The others are `Near` the true
value, within OpenCL's bound for the function and one more ulp for the reference.
Where `flushes` is set the device may flush denormals, so an op that reads or
makes one has an open result.
"""

import math
import operator
from fractions import Fraction

import numpy as np
from integer_semantics import RELATIONS, fits_signed
from value_types import Near, from_bits, signed, to_bits, wrap

# How each mode of arith.truncf rounds to an integer.
ROUNDINGS = {
    "to_nearest_even": round,
    "downward": math.floor,
    "upward": math.ceil,
    "toward_zero": math.trunc,
    "to_nearest_away": lambda x: math.trunc(2 * x) - math.trunc(x),
}


def ulp(type, value):
    exponent = math.frexp(max(abs(value), type.least_normal))[1]
    return math.ldexp(1, exponent - type.precision)


def round_to(type, value, mode="to_nearest_even"):
    """Rounds a float or a Fraction once."""
    infinity = math.inf if type.has_infinity else math.nan
    if value == 0:
        return float(value)
    if isinstance(value, float) and not math.isfinite(value):
        return value * infinity
    sign = -1.0 if value < 0 else 1.0
    if abs(value) > 2 * type.largest:  # Keeps the quotient below finite.
        value = sign * 2 * type.largest
    unit = ulp(type, min(abs(value), type.largest))
    if isinstance(value, Fraction):
        unit = Fraction(unit)
    result = abs(ROUNDINGS[mode](value / unit)) * unit
    if result > type.largest:
        stays_finite = "nearest" not in mode and ROUNDINGS[mode](sign / 2) == 0
        result = type.largest if stays_finite else infinity
    return sign * float(result)


def is_denormal(type, value):
    return 0 < abs(value) < type.least_normal


def on_known(type, flushes, compute):
    """`compute`, but with an open result unless all operands are known floats."""
    least = type.least_normal if flushes else 0

    def evaluate(*operands):
        for each in operands:
            if not isinstance(each, float) or 0 < abs(each) < least:
                return None
        return compute(*operands)

    return evaluate


def rounded(type, flushes, value, mode="to_nearest_even"):
    if value is None or (flushes and is_denormal(type, value)):
        return None
    return round_to(type, value, mode)


def _fma(a, b, c):
    if not (math.isfinite(a) and math.isfinite(b)):
        return a * b + c
    if not math.isfinite(c):
        return c
    return Fraction(a) * Fraction(b) + Fraction(c) or a * b + c


def _extreme(pick, passes_nan):
    def compute(a, b):
        if math.isnan(a) or math.isnan(b):
            return math.nan if passes_nan else b if math.isnan(a) else a
        if a == b == 0 and not passes_nan and str(a) != str(b):
            return Near(0.0, 0.0)
        return pick(a, b, key=lambda x: (x, math.copysign(1, x)))

    return compute


def _to_whole(mode):
    def compute(x):
        return math.copysign(ROUNDINGS[mode](x), x) if abs(x) < 2**52 else x

    return compute


def _clamp(value, low, high):
    if math.isnan(value) or not low <= high:
        return None
    return max(min(value, high), low) or Near(0.0, 0.0)


# For each op: the number of its operands, and its result before rounding. A double
# has over twice the precision of the other types, so rounding it again is harmless.
EXACT = {
    "arith.addf": (2, operator.add),
    "arith.subf": (2, operator.sub),
    "arith.mulf": (2, operator.mul),
    "arith.negf": (1, operator.neg),
    "arith.remf": (2, lambda a, b: float(np.fmod(a, b))),
    "arith.minimumf": (2, _extreme(min, True)),
    "arith.maximumf": (2, _extreme(max, True)),
    "arith.minnumf": (2, _extreme(min, False)),
    "arith.maxnumf": (2, _extreme(max, False)),
    "math.absf": (1, abs),
    # The sign of a NaN is not determined.
    "math.copysign": (2, lambda a, b: None if math.isnan(b) else math.copysign(a, b)),
    "math.floor": (1, _to_whole("downward")),
    "math.ceil": (1, _to_whole("upward")),
    "math.trunc": (1, _to_whole("toward_zero")),
    "math.round": (1, _to_whole("to_nearest_away")),
    "math.roundeven": (1, _to_whole("to_nearest_even")),
    "math.fma": (3, _fma),
    "math.clampf": (3, _clamp),
}

# For each op: the number of its operands, its function, and its bound in ulp.
APPROXIMATE = {
    "arith.divf": (2, np.divide, 2.5),
    "math.sqrt": (1, np.sqrt, 3),
    "math.rsqrt": (1, lambda x: 1 / np.sqrt(x), 2),
    "math.cbrt": (1, np.cbrt, 2),
    "math.exp": (1, np.exp, 3),
    "math.exp2": (1, np.exp2, 3),
    "math.expm1": (1, np.expm1, 3),
    "math.log": (1, np.log, 3),
    "math.log2": (1, np.log2, 3),
    "math.log10": (1, np.log10, 3),
    "math.log1p": (1, np.log1p, 2),
    "math.powf": (2, np.power, 16),
    "math.sin": (1, np.sin, 4),
    "math.cos": (1, np.cos, 4),
    "math.tan": (1, np.tan, 5),
    "math.asin": (1, np.arcsin, 4),
    "math.acos": (1, np.arccos, 4),
    "math.atan": (1, np.arctan, 5),
    "math.atan2": (2, np.arctan2, 6),
    "math.sinh": (1, np.sinh, 4),
    "math.cosh": (1, np.cosh, 4),
    "math.tanh": (1, np.tanh, 5),
    "math.asinh": (1, np.arcsinh, 4),
    "math.acosh": (1, np.arccosh, 4),
    "math.atanh": (1, np.arctanh, 5),
    "math.erf": (1, math.erf, 16),
    "math.erfc": (1, math.erfc, 16),
}
CORRECTLY_ROUNDED_IN_F64 = "arith.divf", "math.sqrt"

CLASSES = {
    "math.isnan": lambda type, x: math.isnan(x),
    "math.isinf": lambda type, x: math.isinf(x),
    "math.isfinite": lambda type, x: math.isfinite(x),
    "math.isnormal": lambda type, x: type.least_normal <= abs(x) < math.inf,
}
PREDICATES = (
    *(order + relation for order in "ou" for relation in RELATIONS),
    *("ord", "uno", "true", "false"),
)


def near(type, flushes, value, ulps):
    """The floats within `ulps` of `value`, which is open where they may overflow."""
    if np.isnan(value) or value == 0:
        return float(value)
    if abs(value) > type.largest / 2:
        return math.copysign(math.inf, value) if abs(value) / 2 > type.largest else None
    value = float(value)
    if flushes and abs(value) < 2 * type.least_normal:
        return Near(value, 2 * type.least_normal)
    return Near(value, (ulps + 1) * ulp(type, value))


def operation(name, type, flushes):
    """The function of an op of EXACT or APPROXIMATE."""

    def compute(*operands):
        if name in EXACT:
            result = EXACT[name][1](*operands)
            is_near = isinstance(result, Near)
            return result if is_near else rounded(type, flushes, result)
        _, function, ulps = APPROXIMATE[name]
        if type.bits == 64 and name in CORRECTLY_ROUNDED_IN_F64:
            return rounded(type, flushes, float(function(*operands)))
        return near(type, flushes, function(*map(np.longdouble, operands)), ulps)

    return on_known(type, flushes, compute)


def with_promises(evaluate, flags):
    """Adds the poison of the fast-math flags `nnan` and `ninf`."""
    tests = [{"nnan": math.isnan, "ninf": math.isinf}[flag] for flag in flags]

    def checked(*operands):
        result = evaluate(*operands)
        floats = [each for each in (*operands, result) if isinstance(each, float)]
        return None if any(test(x) for test in tests for x in floats) else result

    return checked if flags else evaluate


def compare(predicate):
    def evaluate(a, b):
        is_unordered = math.isnan(a) or math.isnan(b)
        if predicate in ("true", "false"):
            return int(predicate == "true")
        if is_unordered:
            return int(predicate[0] == "u")
        if predicate in ("ord", "uno"):
            return int(predicate == "ord")
        return int(RELATIONS[predicate[1:]](a, b))

    return evaluate


def from_integer(bits, type, is_signed):
    return lambda a: round_to(type, Fraction(signed(a, bits) if is_signed else a))


def to_integer(bits, is_signed):
    def evaluate(x):
        if not math.isfinite(x):
            return None
        whole = math.trunc(x)
        fits = fits_signed(whole, bits) if is_signed else 0 <= whole < 1 << bits
        return wrap(whole, bits) if fits else None

    return evaluate


def bits_of(type, value):
    """The bits of an element. Those of a NaN are open."""
    if value is None or isinstance(value, Near) or value != value:
        return None
    return to_bits(type, value)


def with_bits(type, bits):
    """The element with these bits. Ops differ on signalling NaNs, so those are open."""
    if bits is None:
        return None
    value = from_bits(type, bits)
    if value != value and not bits >> (type.precision - 2) & 1:
        return None
    return value
