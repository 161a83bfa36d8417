"""PTX's number formats in exact arithmetic, and inputs at their edges."""

import math
import random
from fractions import Fraction
from functools import cache
from typing import NamedTuple

Number = Fraction | float


class Format(NamedTuple):
    exponent: int
    fraction: int
    largest: int  # The bits of the largest finite number.
    has_infinity: bool = True

    @property
    def sign(self) -> int:
        return 1 << self.exponent + self.fraction

    @property
    def least(self) -> int:
        """The exponent of the smallest normal number."""
        return 2 - (1 << self.exponent - 1)


FLOATS = {
    "f16": Format(5, 10, 0x7BFF),
    "bf16": Format(8, 7, 0x7F7F),
    "tf32": Format(8, 10, 0x3FBFF),
    "f32": Format(8, 23, 0x7F7FFFFF),
    "f64": Format(11, 52, 0x7FEFFFFFFFFFFFFF),
    "e5m2": Format(5, 2, 0x7B),
    "e4m3": Format(4, 3, 0x7E, False),
    "e3m2": Format(3, 2, 0x1F, False),
    "e2m3": Format(2, 3, 0x1F, False),
    "e2m1": Format(2, 1, 0x7, False),
}


def split_type(name: str) -> tuple[str, int, int]:
    """Gives the type of a lane, its bits, and the number of lanes."""
    lane = name.removesuffix("x2")
    special = {"pred": 1, "count": 32, "e2m1": 4}
    width = special.get(lane) or (8 if lane[0] == "e" else int(lane.lstrip("bsuft")))
    return lane, width, 1 + (lane != name)


def signed(bits: int, width: int) -> int:
    bits &= (1 << width) - 1
    return bits - (bits >> width - 1 << width)


def is_subnormal(bits: int, name: str) -> bool:
    return 0 < bits % FLOATS[name].sign < 1 << FLOATS[name].fraction


def decode(bits: int, name: str) -> float:
    form = FLOATS[name]
    size = bits % form.sign
    field, fraction = divmod(size, 1 << form.fraction)
    if size > form.largest:
        value = math.inf if form.has_infinity and not fraction else math.nan
    else:
        significand = fraction + ((field > 0) << form.fraction)
        value = math.ldexp(significand, max(field - 1, 0) + form.least - form.fraction)
    return -value if bits & form.sign else value


def encode(value: Number, name: str, mode: str = "rn", saturate: bool = False) -> int:
    form = FLOATS[name]
    if value != value:
        return form.sign - 1
    negative = value < 0 or (value == 0 and math.copysign(1, value) < 0)
    outwards = mode == ("rm" if negative else "rp")
    if abs(value) == math.inf:
        return negative * form.sign + form.largest + (not saturate)
    top, bottom = abs(value).as_integer_ratio()
    exponent = top.bit_length() - bottom.bit_length()
    exponent -= top << max(-exponent, 0) < bottom << max(exponent, 0)
    exponent = max(exponent, form.least) if top else form.least
    scale = form.fraction - exponent
    top, bottom = top << max(scale, 0), bottom << max(-scale, 0)
    units, rest = divmod(top, bottom)
    if mode == "rn":
        units += 2 * rest + units % 2 > bottom
    elif mode == "rna":
        units += 2 * rest >= bottom
    else:
        units += outwards and rest > 0
    overflows = not saturate and (outwards or mode in ("rn", "rna"))
    size = units + (exponent - form.least << form.fraction)
    return negative * form.sign + min(size, form.largest + overflows)


def find_edges(lane: str, width: int) -> list[int]:
    if lane == "count":
        return [0, 1, 2, 7, 8, 15, 16, 24, 31, 32, 33, 63, 64, 255, 256, 2**32 - 1]
    if lane not in FLOATS or width < 16:
        top = 1 << width - 1
        numbers = [0, 1, 2, 3, -1, -2, 127, 128, 255, 256, -128, -129, 32768]
        return [each % (2 * top) for each in [*numbers, top, top - 1, top + 1]]
    form = FLOATS[lane]
    normal = 1 << form.fraction
    numbers = [0.0, -0.0, 1.0, -1.0, 0.5, -2.5, 2.0**31, math.inf, -math.inf, math.nan]
    rare = [1, form.sign + normal - 1, normal, form.largest, form.sign + form.largest]
    return [*(encode(each, lane) for each in numbers), *rare, encode(1.0, lane) + 1]


def pick_at_random(lane: str, width: int, source: random.Random) -> int:
    if lane == "count":
        return source.randrange(70)
    if lane not in FLOATS or width < 16:
        size = source.getrandbits(source.choice([width, source.randint(1, width)]))
        return source.choice([size, -size]) % (1 << width)
    # Short significands give ties, and equal exponents cancellation.
    digits = source.choice([3, 5, 9, 12, 25, 53])
    reach = source.choice([2, 2, 10, 17, 66, 130])
    value = math.ldexp(
        source.getrandbits(digits) | 1, source.randint(-reach, reach) - digits
    )
    return encode(source.choice([value, -value]), lane)


@cache
def make_inputs(name: str, position: int, count: int) -> list[int]:
    """The first two operands of an instruction start with each pair of edges."""
    lane, width, lanes = split_type(name)
    source = random.Random(f"{name} {position}")
    edges = find_edges(lane, width)
    first = [
        edges[(index, index // 16)[position] % 16]
        if position < 2
        else source.choice(edges)
        for index in range(256)
    ]
    inputs = first + [pick_at_random(lane, width, source) for _ in range(count - 256)]
    if lanes == 2:
        return [
            low | high << width
            for low, high in zip(inputs, reversed(inputs), strict=False)
        ]
    return inputs
