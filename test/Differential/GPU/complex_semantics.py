"""What the ops of the complex dialect compute.

Sums, negations and conjugates work on each part and are exact. The dialect states
no accuracy for the other ops, so those are checked only for numbers of moderate
size, to within ULPS of the magnitude of the result.
"""

import cmath
import itertools

from float_semantics import ulp
from value_types import Near

ULPS = 64
MODERATE = 2.0**20

# For each op: the number of its operands, its function, and the least magnitude to
# which its error is relative. That is 1 where the usual formula cancels.
APPROXIMATE = {
    "mul": (2, lambda a, b: a * b, 0),
    "div": (2, lambda a, b: a / b, 0),
    "pow": (2, lambda a, b: cmath.exp(b * cmath.log(a)), 0),
    "sqrt": (1, cmath.sqrt, 0),
    "rsqrt": (1, lambda z: 1 / cmath.sqrt(z), 0),
    "sign": (1, lambda z: z / abs(z) if z else z, 0),
    "exp": (1, cmath.exp, 0),
    "expm1": (1, lambda z: cmath.exp(z) - 1, 1),
    "log": (1, cmath.log, 1),
    "log1p": (1, lambda z: cmath.log(complex(1 + z.real, z.imag)), 1),
    "sin": (1, cmath.sin, 1),
    "cos": (1, cmath.cos, 1),
    "tan": (1, cmath.tan, 1),
    "tanh": (1, cmath.tanh, 1),
}
TO_REAL = {"abs": (1, abs, 0), "angle": (1, cmath.phase, 0)}


def _is_moderate(value):
    return value == 0 or 1 / MODERATE < abs(value) < MODERATE


def _samples(number):
    """The number itself, or else the corners of the box in which it lies."""
    if number is None or None in number:
        return None
    ends = [
        (part.center - part.bound, part.center + part.bound)
        if isinstance(part, Near)
        else (part,)
        for part in number
    ]
    corners = [complex(*corner) for corner in itertools.product(*ends)]
    is_moderate = all(_is_moderate(z.real) and _is_moderate(z.imag) for z in corners)
    return corners if is_moderate and abs(corners[0] - corners[-1]) < 0.01 else None


def approximate(name, part_type):
    """The function of an op, which gives a pair even if its result is real."""
    _, function, least_scale = (APPROXIMATE | TO_REAL)[name]

    def evaluate(*operands):
        samples = [_samples(each) for each in operands]
        if None in samples:
            return None
        try:
            results = [function(*each) for each in itertools.product(*samples)]
        except (ArithmeticError, ValueError):
            return None
        center = complex(sum(results) / len(results))
        spread = max(abs(result - center) for result in results)
        scale = max(abs(center), least_scale)
        # A wide spread means that a pole or a branch cut lies between the samples.
        if not (1 / MODERATE < scale < MODERATE and spread < scale / 100):
            return None
        bound = ULPS * ulp(part_type, scale) + 2 * spread
        if name == "pow":  # The error of the logarithm grows with the exponent.
            bound *= 1 + abs(samples[1][0])
        return Near(center.real, bound), Near(center.imag, bound)

    return evaluate
