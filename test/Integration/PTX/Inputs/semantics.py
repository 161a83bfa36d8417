"""What PTX's instructions compute, by the pseudocode of its specification.

Each function takes the words of a mnemonic and the operands. An integer is a
number with the sign of its type, and a float is its bits.
"""

import math
import operator
from fractions import Fraction

from formats import FLOATS, Number, decode, encode, is_subnormal, signed, split_type

Words = list[str]
ORDERS = {
    name: getattr(operator, name) for name in ["eq", "ne", "lt", "le", "gt", "ge"]
}


def width_of(name: str) -> int:
    return split_type(name)[1]


def find(words: Words, choices: str, otherwise: str = "") -> str:
    return next((word for word in words if word in choices.split()), otherwise)


def bit(value: int, index: int) -> int:
    return value >> index & 1


def from_bits(bits: list[int]) -> int:
    return sum(each << index for index, each in enumerate(bits))


def field(value: int, index: int, width: int, kind: str) -> int:
    part = value >> index * width & (1 << width) - 1
    return signed(part, width) if kind[0] == "s" else part


def clamp(value: int, kind: str, width: int) -> int:
    low = -(1 << width - 1) if kind[0] == "s" else 0
    return max(low, min(value, low + (1 << width) - 1))


def multiply(words: Words, a: int, b: int, c: int = 0) -> int:
    shift = width_of(words[-1])
    if words[0].endswith("24"):
        a, b, shift = field(a, 0, 24, words[-1]), field(b, 0, 24, words[-1]), 16
    return (a * b >> shift if "hi" in words else a * b) + c


def divide(words: Words, a: int, b: int) -> int | None:
    if b == 0:
        return None
    quotient = int(Fraction(a, b))
    return quotient if words[0] == "div" else a - quotient * b


def extract(words: Words, a: int, start: int, length: int) -> int:
    top, start, length = width_of(words[-1]) - 1, start & 255, length & 255
    fill = words[-1][0] == "s" and length and bit(a, min(start + length - 1, top))
    inside = min(length, top + 1 - start)
    return from_bits(
        [bit(a, start + i) if i < inside else fill for i in range(top + 1)]
    )


def insert(words: Words, a: int, b: int, start: int, length: int) -> int:
    start, length = start & 255, length & 255
    bits = range(width_of(words[-1]))
    return from_bits(
        [bit(a, i - start) if 0 <= i - start < length else bit(b, i) for i in bits]
    )


def limit(words: Words, amount: int) -> int:
    return amount & 31 if "wrap" in words else min(amount, 32)


def funnel(words: Words, a: int, b: int, amount: int) -> int:
    amount = limit(words, amount)
    return (b << 32 | a) >> (32 - amount if "l" in words else amount)


def find_highest(words: Words, a: int) -> int:
    place = (~a if a < 0 else a).bit_length() - 1
    return (
        width_of(words[-1]) - 1 - place if "shiftamt" in words and place >= 0 else place
    )


def find_nth(_: Words, mask: int, base: int, offset: int) -> int | None:
    if base > 31:
        return None
    offset = signed(offset, 32)
    places = (
        range(base, 32) if offset > 0 else range(base, -1, -1) if offset else [base]
    )
    found = [place for place in places if bit(mask, place)][max(abs(offset), 1) - 1 :]
    return found[0] if found else -1


def permute(words: Words, a: int, b: int, c: int) -> int:
    low = c & 3
    rules = {
        "b32": lambda i: c >> 4 * i & 15,
        "f4e": lambda i: low + i,
        "b4e": lambda i: (low - i) % 8,
        "rc8": lambda i: low,
        "ecl": lambda i: max(low, i),
        "ecr": lambda i: min(low, i),
        "rc16": lambda i: c % 2 * 2 + i % 2,
    }
    result = 0
    for index in range(4):
        digit = rules[words[-1]](index)
        byte = field(b << 32 | a, digit & 7, 8, "u")
        result |= (bit(byte, 7) * 255 if digit & 8 else byte) << 8 * index
    return result


def dot(words: Words, a: int, b: int, c: int) -> int:
    count, start = int(words[0][2]), 2 * ("hi" in words)
    return c + sum(
        field(a, i, 32 // count, words[-2]) * field(b, start + i, 8, words[-1])
        for i in range(count)
    )


def video(words: Words, a: int, b: int, c: int) -> int:
    count, types = int(words[0][-1]), [word for word in words if word[1:] == "32"]
    operation = {
        "vadd": operator.add,
        "vsub": operator.sub,
        "vavrg": lambda x, y: x + y + (x + y >= 0) >> 1,
        "vabsdiff": lambda x, y: abs(x - y),
        "vmin": min,
        "vmax": max,
        "vset": ORDERS.get(words[3]),
    }[words[0][:-1]]
    width = 32 // count
    lanes = [
        operation(field(a, i, width, types[-2]), field(b, i, width, types[-1]))
        for i in range(count)
    ]
    if "add" in words:
        return c + sum(lanes)
    if "sat" in words:
        lanes = [clamp(lane, types[0], width) for lane in lanes]
    return sum(lane % (1 << width) << i * width for i, lane in enumerate(lanes))


INTEGERS = {
    "add": lambda _, a, b: a + b,
    "sub": lambda _, a, b: a - b,
    **dict.fromkeys(["mul", "mad", "mul24", "mad24"], multiply),
    "div": divide,
    "rem": divide,
    "sad": lambda _, a, b, c: abs(a - b) + c,
    "abs": lambda _, a: abs(a),
    "neg": lambda _, a: -a,
    "min": lambda _, a, b: min(a, b),
    "max": lambda _, a, b: max(a, b),
    "cnot": lambda _, a: a == 0,
    "shl": lambda _, a, b: a << min(b, 64),
    "shr": lambda _, a, b: a >> min(b, 64),
    "shf": funnel,
    "bfe": extract,
    "bfi": insert,
    "szext": lambda words, a, b: extract(words, a, 0, limit(words, b)),
    "bmsk": lambda words, a, b: (1 << limit(words, b)) - 1 << limit(words, a),
    "popc": lambda _, a: a.bit_count(),
    "clz": lambda words, a: width_of(words[-1]) - a.bit_length(),
    "brev": lambda words, a: int(f"{a:0{width_of(words[-1])}b}"[::-1], 2),
    "bfind": find_highest,
    "fns": find_nth,
    "prmt": permute,
    "dp4a": dot,
    "dp2a": dot,
}


def compute_integer(words: Words, *operands: int) -> int | None:
    if words[0][0] == "v":
        return video(words, *operands)
    result = INTEGERS[words[0]](words, *operands)
    if "sat" in words:
        return clamp(result, "s", 32)
    return max(result, 0) if "relu" in words else result


def read(words: Words, bits: int, name: str) -> float:
    flushes = "ftz" in words and (words[0] != "cvt" or name == "f32")
    if flushes and is_subnormal(bits, name):
        bits &= FLOATS[name].sign
    return decode(bits, name)


def write(words: Words, value: Number, name: str) -> int:
    if "sat" in words:
        value = min(value, 1.0) if value > 0 else 0.0
    if "relu" in words and value <= 0:
        value = 0.0
    mode = find(words, "rz rm rp rna", "rn")
    bits = encode(value, name, mode, "satfinite" in words)
    return encode(read(words, bits, name), name) if "ftz" in words else bits


def fuse(words: Words, a: float, b: float, c: float) -> Number:
    if not (math.isfinite(a) and math.isfinite(b)):
        return a * b + c
    if not math.isfinite(c):
        return c
    exact = Fraction(a) * Fraction(b) + Fraction(c)
    signs = [math.copysign(1, a) * math.copysign(1, b), math.copysign(1, c)]
    return exact or math.copysign(0, min(signs) if "rm" in words else max(signs))


def quotient(a: float, b: float) -> Number:
    if b == 0:
        return a * math.copysign(math.inf, b)
    return (
        Fraction(a) / Fraction(b)
        if a and math.isfinite(a) and math.isfinite(b)
        else a / b
    )


def root(a: float) -> Number:
    if not 0 < a < math.inf:
        return math.nan if a < 0 else a
    scaled = int(Fraction(a) * 4**600)
    below = math.isqrt(scaled)
    return Fraction(2 * below + (below**2 != scaled), 2**601)


def pick(words: Words, *values: float) -> float:
    sign = math.copysign(1, values[0]) * math.copysign(1, values[1])
    numbers = [abs(x) if "abs" in words else x for x in values if x == x]
    if len(numbers) < (len(values) if "NaN" in words else 1):
        return math.nan
    choose = min if words[0] == "min" else max
    result = choose(numbers, key=lambda x: (x, math.copysign(1, x)))
    return math.copysign(result, sign) if "xorsign" in words else result


FLOAT_OPERATIONS = {
    "add": lambda words, a, b: fuse(words, a, 1.0, b),
    "sub": lambda words, a, b: fuse(words, b, -1.0, a),
    "mul": lambda _, a, b: fuse([], a, b, -0.0),
    "fma": fuse,
    "div": lambda _, a, b: quotient(a, b),
    "rcp": lambda _, a: quotient(1.0, a),
    "sqrt": lambda _, a: root(a),
    "abs": lambda _, a: abs(a),
    "neg": lambda _, a: -a,
    "copysign": lambda _, a, b: math.copysign(b, a),
    "min": pick,
    "max": pick,
    "rsqrt": lambda _, a: quotient(1.0, float(root(a))),
    "ex2": lambda _, a: math.inf if a > 1000 else 2.0**a,
    "lg2": lambda _, a: math.log2(a) if a > 0 else -math.inf if a == 0 else math.nan,
    "sin": lambda _, a: math.sin(a) if abs(a) < 6.28 else None,
    "cos": lambda _, a: math.cos(a) if abs(a) < 6.28 else None,
    "tanh": lambda _, a: math.tanh(a),
}


def compute_float(words: Words, *operands: int) -> int | None:
    name = words[-1]
    values = [read(words, bits, name) for bits in operands]
    if words[:2] == ["div", "approx"] and 2.0**126 < abs(values[1]) < math.inf:
        values[1] *= math.inf
    result = FLOAT_OPERATIONS[words[0]](words, *values)
    return None if result is None else write(words, result, name)


def convert(words: Words, value: Number) -> int:
    target, source = words[-2:]
    if source in FLOATS:
        value = read(words, value, source)
    whole = {"rni": round, "rzi": math.trunc, "rmi": math.floor, "rpi": math.ceil}
    if (mode := find(words, " ".join(whole))) and math.isfinite(value):
        value = math.copysign(whole[mode](value), value)
    if target in FLOATS:
        return write(words, value, target) << 13 * (target == "tf32")
    width = width_of(target)
    if value != value:
        return 1 << width - 1 if source == "f64" or width == 64 else 0
    return int(clamp(value, target, width)) if "sat" in words or mode else value


def compare(words: Words, a: Number, b: Number) -> bool:
    order = {"lo": "lt", "ls": "le", "hi": "gt", "hs": "ge"}.get(words[1], words[1])
    if words[-1] in FLOATS:
        a, b = read(words, a, words[-1]), read(words, b, words[-1])
    if a != a or b != b:
        return order == "nan" or order[2:] == "u"
    return order == "num" or (order != "nan" and ORDERS[order[:2]](a, b))
