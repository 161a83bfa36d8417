"""Random numbers, most of which lie where arithmetic changes its behaviour."""

import math

from float_semantics import round_to
from value_types import FLOATS, array, from_bits, wrap


def _near_tie(rng, bits):
    """A number of up to `bits` bits, at or beside the middle of two narrower floats."""
    precisions = [type.precision for type in FLOATS if type.precision < bits]
    if not precisions:
        return rng.getrandbits(bits)
    precision = rng.choice(precisions)
    significand = 1 << (precision - 1) | rng.getrandbits(2)
    shift = rng.randint((bits - precision - 1) // 2, bits - precision - 1)
    return ((2 * significand + 1) << shift) + rng.randint(-1, 1)


def random_integer(rng, bits):
    choice, sign = rng.random(), rng.choice((1, 1, -1))
    if choice < 0.3:
        value = sign * rng.choice((0, 1, 1, 2, 3, 4, 5, 7, 8))
    elif choice < 0.5:
        value = (1 << (bits - 1)) + rng.choice((0, 0, -1, -1, 1, -2))
    elif choice < 0.65:
        power = rng.choice((7, 8, 15, 16, 31, 32, 32, rng.randrange(bits))) % bits
        value = sign * (1 << power) + rng.randint(-1, 1)
    elif choice < 0.77:
        value = sign * _near_tie(rng, bits - 1) if bits > 1 else 1
    elif choice < 0.85:
        value = rng.randint(-130, 130)
    else:
        value = rng.getrandbits(bits)
    return wrap(value, bits)


def ordinary_float(rng, type):
    """A float with which no formula overflows or underflows."""
    if rng.random() < 0.4:
        return rng.randint(-12, 12) / rng.choice((1, 1, 2, 4))
    return round_to(type, rng.uniform(-1, 1) * rng.choice((1, 4, 10)))


def random_float(rng, type):
    choice = rng.random()
    if choice < 0.35:
        return ordinary_float(rng, type)
    if choice < 0.55:
        value = rng.choice((0.0, 0.0, 0.0, 1.0, 1.0, 2.0, 0.5, math.inf, math.nan))
    elif choice < 0.65:
        limits = rng.choice((type, type, *FLOATS))
        least = math.ldexp(limits.least_normal, 1 - limits.precision)
        value = rng.choice((limits.largest, limits.least_normal, least))
    elif choice < 0.77:
        power = rng.choice((-1, 0, 7, 8, 15, 16, 31, 32, 63, type.precision - 1))
        value = math.ldexp(1 + rng.randint(-1, 1) * 2.0 ** (1 - type.precision), power)
    elif choice < 0.9:
        fraction, _ = math.frexp(_near_tie(rng, type.precision))
        value = math.ldexp(fraction, rng.randint(-4, 14))
    else:
        value = from_bits(type, rng.getrandbits(type.bits))
    if math.isnan(value):
        return math.nan
    return round_to(type, rng.choice((value, -value)))


def random_element(rng, type):
    if type.kind == "complex":
        choose = ordinary_float if rng.random() < 0.7 else random_float
        return choose(rng, type.part), choose(rng, type.part)
    if type.kind == "float":
        return random_float(rng, type)
    return random_integer(rng, type.bits)


def filled(shape, choose):
    """An array of what `choose` gives, or without a shape one such element."""
    if shape is None:
        return choose()
    return array([choose() for _ in range(math.prod(shape))], shape)
