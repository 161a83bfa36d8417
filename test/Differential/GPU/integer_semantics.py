"""What the integer ops of arith, index and math compute on one element."""

import operator

from value_types import Undefined, signed, wrap


def _truncating_quotient(a, b):
    return abs(a) // abs(b) * (-1 if (a < 0) != (b < 0) else 1)


def _power(base, exponent, bits):
    if exponent >= 0:
        return pow(base, exponent, 1 << bits)
    if base == 0:
        raise Undefined
    return base ** (-exponent % 2) if abs(base) == 1 else 0


# For each op: whether it reads its operands as signed, and its unbounded result.
BINARY = {
    "addi": (False, operator.add),
    "subi": (False, operator.sub),
    "muli": (False, operator.mul),
    "andi": (False, operator.and_),
    "ori": (False, operator.or_),
    "xori": (False, operator.xor),
    "minsi": (True, min),
    "maxsi": (True, max),
    "minui": (False, min),
    "maxui": (False, max),
    "shli": (False, operator.lshift),
    "shrui": (False, operator.rshift),
    "shrsi": (True, operator.rshift),
    "divui": (False, operator.floordiv),
    "divsi": (True, _truncating_quotient),
    "ceildivui": (False, lambda a, b: -(-a // b)),
    "ceildivsi": (True, lambda a, b: -(-a // b)),
    "floordivsi": (True, operator.floordiv),
    "remui": (False, operator.mod),
    "remsi": (True, lambda a, b: a - b * _truncating_quotient(a, b)),
}
SHIFTS = "shli", "shrui", "shrsi"
DIVISIONS = tuple(name for name in BINARY if "div" in name or "rem" in name)
TAKE_OVERFLOW_FLAGS = "addi", "subi", "muli", "shli"
TAKE_EXACT = "divui", "divsi", "shrui", "shrsi"

UNARY = {
    "absi": lambda a, bits: wrap(abs(signed(a, bits)), bits),
    "ctlz": lambda a, bits: bits - a.bit_length(),
    "cttz": lambda a, bits: (a & -a).bit_length() - 1 if a else bits,
    "ctpop": lambda a, bits: a.bit_count(),
}

RELATIONS = {
    name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")
}
PREDICATES = "eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"


def fits_signed(value, bits):
    return -(1 << (bits - 1)) <= value < 1 << (bits - 1)


def binary(name, bits, flags=()):
    """The function of the arith op `name`, whose flags may give poison."""
    is_signed, compute = BINARY[name]
    is_shift, is_division = name in SHIFTS, name in DIVISIONS
    lowest, minus_one = 1 << (bits - 1), (1 << bits) - 1

    def evaluate(a, b):
        overflows = is_signed and b == minus_one and a in (lowest, None)
        if is_division and (not b or overflows):
            raise Undefined
        if a is None or b is None or (is_shift and b >= bits):
            return None
        if not (is_signed or flags):
            return compute(a, b) & minus_one
        as_signed = signed(a, bits), b if is_shift else signed(b, bits)
        x, y = as_signed if is_signed else (a, b)
        result = compute(x, y)
        if (
            ("nuw" in flags and not 0 <= result <= minus_one)
            or ("nsw" in flags and not fits_signed(compute(*as_signed), bits))
            or ("exact" in flags and x % (1 << y if is_shift else y))
        ):
            return None
        return result & minus_one

    return evaluate


def power(bits):
    def evaluate(base, exponent):
        if base is None or exponent is None:
            raise Undefined
        return wrap(_power(signed(base, bits), signed(exponent, bits), bits), bits)

    return evaluate


def compare(predicate, bits):
    relation = RELATIONS[predicate[-2:]]
    if predicate[0] == "s":
        return lambda a, b: int(relation(signed(a, bits), signed(b, bits)))
    return lambda a, b: int(relation(a, b))


def resize(source_bits, bits, is_signed, flags=()):
    def evaluate(a):
        as_signed = signed(a, source_bits)
        if ("nuw" in flags and a >> bits) or (
            "nsw" in flags and not fits_signed(as_signed, bits)
        ):
            return None
        return wrap(as_signed if is_signed else a, bits)

    return evaluate
