"""What a reduction computes, in whatever order it combines its terms."""

import functools
import math
from fractions import Fraction

import float_semantics as floats
import integer_semantics as integers
from value_types import Near, wrap

INTEGER_KINDS = "add", "mul", "minsi", "minui", "maxsi", "maxui", "and", "or", "xor"
FLOAT_KINDS = "add", "mul", "minnumf", "maxnumf", "minimumf", "maximumf"


def kinds_of(type):
    return INTEGER_KINDS if type.is_integer else FLOAT_KINDS


def arith_name(kind, type):
    """The arith op that combines two terms."""
    if kind.startswith(("min", "max")):
        return kind
    return kind + ("i" if type.is_integer else "f")


def neutral(kind, type):
    if type.kind == "float":
        extreme = math.inf if kind.startswith("min") else -math.inf
        others = {"add": -0.0, "mul": 1.0, "minnumf": math.nan, "maxnumf": math.nan}
        return others.get(kind, extreme)
    lowest = 1 << (type.bits - 1)
    others = {"mul": 1, "and": -1, "minui": -1, "minsi": lowest - 1, "maxsi": lowest}
    return wrap(others.get(kind, 0), type.bits)


def _sum(type, terms):
    finite = [term for term in terms if math.isfinite(term)]
    magnitude = sum(map(abs, finite))
    if magnitude > type.largest / 2:
        return None
    if len(finite) < len(terms) or magnitude == 0:
        return sum(terms, -0.0)
    bound = len(terms) * floats.ulp(type, magnitude) + type.least_normal
    return Near(math.fsum(terms), bound)


def _product(type, terms):
    sizes = [abs(term) for term in terms if math.isfinite(term) and term]
    most = math.prod(size for size in sizes if size > 1)
    least = math.prod(size for size in sizes if size < 1)
    if most > type.largest / 2 or least < 2 * type.least_normal:
        return None
    if len(sizes) < len(terms):
        return math.prod(terms)
    exact = float(math.prod(map(Fraction, terms)))
    return Near(exact, 2 * len(terms) * floats.ulp(type, exact))


def reduce(kind, type, flushes, terms):
    """Combines one term or more."""
    name = arith_name(kind, type)
    if type.is_integer:
        return functools.reduce(integers.binary(name, type.bits), terms)
    if len(terms) > 2 and kind in ("add", "mul"):
        combine = _sum if kind == "add" else _product
        return floats.on_known(type, flushes, lambda *all: combine(type, all))(*terms)
    return functools.reduce(floats.operation(f"arith.{name}", type, flushes), terms)


def reduce_products(kind, type, flushes, start, pairs):
    """Combines `start` with the product of each pair, which a sum may fuse."""
    if type.is_integer:
        multiply = integers.binary("muli", type.bits)
    else:
        multiply = floats.operation("arith.mulf", type, flushes)
    terms = [start, *(multiply(a, b) for a, b in pairs)]
    if type.is_integer or kind != "add" or not pairs:
        return reduce(kind, type, flushes, terms)
    # A product that overflows or underflows alone may not do so when it is fused.
    for (a, b), product in zip(pairs, terms[1:], strict=True):
        is_ordinary = product is not None and a and b and math.isfinite(a + b)
        if is_ordinary and not 0 < abs(product) < math.inf:
            return None
    return floats.on_known(type, flushes, lambda *all: _sum(type, all))(*terms)
