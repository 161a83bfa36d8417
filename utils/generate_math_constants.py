#!/usr/bin/env python3
"""Derives the constants and polynomials of the builtin library.

Each function is evaluated from its series in decimal arithmetic. Its polynomial
is the one of lowest degree that meets an error target, found by Remez's exchange
on a grid. Coefficients are rounded from the lowest up, and the rest is fitted
again after the first few, so that later ones make up for their rounding.
"""

import argparse
import decimal
import itertools
import math
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cache
from pathlib import Path

OUTPUT = Path(__file__).parent.parent / (
    "lib/Transforms/Vulkan/Math/Device/Generated/Constants.h"
)
DIGITS = 90
GRID_POINTS = 300
REFITTED_COEFFICIENTS = 3
decimal.getcontext().prec = DIGITS

ONE = Decimal(1)
Function = Callable[[Decimal], Decimal]


def inverse_tangent_of_reciprocal(n: int, bits: int) -> int:
    """Returns atan(1/n) * 2**bits."""
    powers = itertools.takewhile(
        bool, ((1 << bits) // n ** (2 * k + 1) for k in itertools.count())
    )
    return sum((-1) ** k * (power // (2 * k + 1)) for k, power in enumerate(powers))


PI_BITS = 1500
SCALED_PI = 16 * inverse_tangent_of_reciprocal(5, PI_BITS) - (
    4 * inverse_tangent_of_reciprocal(239, PI_BITS)
)
PI = Decimal(SCALED_PI) / (1 << PI_BITS)
LN2, LN10 = Decimal(2).ln(), Decimal(10).ln()


def series(first: Decimal, ratio: Callable[[int], Decimal]) -> Decimal:
    """Sums terms of which number k is the one before times ratio(k)."""
    total = term = first
    for k in itertools.count(1):
        term *= ratio(k)
        if total + term == total:
            break
        total += term
    return total


def sine(x: Decimal, sign: int = -1) -> Decimal:
    """With a positive sign, the hyperbolic one."""
    return series(x, lambda k: sign * x * x / (2 * k * (2 * k + 1)))


def tangent(x: Decimal) -> Decimal:
    return sine(x) / sine(PI / 2 - x)


def arcsine(x: Decimal) -> Decimal:
    return series(x, lambda k: x * x * (2 * k - 1) ** 2 / (2 * k * (2 * k + 1)))


def arctangent(x: Decimal) -> Decimal:
    return arcsine(x / (1 + x * x).sqrt())


def hyperbolic_tangent(x: Decimal) -> Decimal:
    return 1 - 2 / ((2 * x).exp() + 1)


@cache
def scaled_erfc(x: Decimal) -> Decimal:
    """Returns erfc(x) * exp(x*x), from a series or a continued fraction."""
    if x < 6:
        total = series(x, lambda k: 2 * x * x / (2 * k + 1))
        return (x * x).exp() - 2 * total / PI.sqrt()
    fraction = x
    for k in range(200, 0, -1):
        fraction = x + k / (2 * fraction)
    return 1 / (fraction * PI.sqrt())


def erfc(x: Decimal) -> Decimal:
    return scaled_erfc(x) * (-x * x).exp()


@cache
def bernoulli(n: int) -> Fraction:
    terms = (math.comb(n + 1, k) * bernoulli(k) for k in range(n))
    return -sum(terms, Fraction(0)) / (n + 1) if n else Fraction(1)


def stirling(x: Decimal) -> Decimal:
    return (x - ONE / 2) * x.ln() - x + (2 * PI).ln() / 2


def log_gamma(x: Decimal) -> Decimal:
    product = ONE
    while x < 60:
        product, x = product * x, x + 1
    total = stirling(x) - product.ln()
    for n in range(2, 60, 2):
        number = bernoulli(n) / (n * (n - 1))
        total += number.numerator / (number.denominator * x ** (n - 1))
    return total


@dataclass(frozen=True)
class Format:
    name: str
    width: int
    precision: int
    max_exponent: int
    suffix: str

    def round(self, value: Decimal, bits: int = 0) -> Decimal:
        exponent = math.frexp(value)[1] - (bits or self.precision)
        return Decimal(math.ldexp(round(value / Decimal(2) ** exponent), exponent))

    def spell(self, value: Decimal) -> str:
        digits, exponent = float(self.round(value)).hex().split("p")
        return f"{digits.rstrip('0').rstrip('.')}p{exponent}{self.suffix}"


FORMATS = [Format("float", 32, 24, 127, "f"), Format("double", 64, 53, 1023, "")]


@dataclass(frozen=True)
class Polynomial:
    """The error times `weight` is below 2**-(precision + extra_bits)."""

    name: str
    meaning: str
    low: float
    high: float
    function: Function
    weight: Function
    extra_bits: float = 2


def odd_tail(function: Function) -> Function:
    """Returns P for which function(x) = x + x**3 * P(x**2)."""
    return lambda z: (function(z.sqrt()) / z.sqrt() - 1) / z


def ends(form: Format) -> dict[str, float]:
    """Where some functions change from their polynomial to another formula."""
    return {"Asin": 0.5625, "Tanh": 1.125 if form.width == 32 else 0.625}


def polynomials(form: Format) -> list[Polynomial]:
    # From here on erf rounds to one, and erfc to zero.
    erf_end = math.sqrt(form.precision * math.log(2))
    erfc_end = math.sqrt((form.max_exponent + form.precision) * math.log(2))

    def odd(name: str, function: Function, end: float, bits: float = 2) -> Polynomial:
        meaning = f"{name.lower()}(x) = x + x^3 P(x^2), up to {end}"
        return Polynomial(name, meaning, 0, end * end, odd_tail(function), abs, bits)

    def power(base: str, logarithm: Decimal, bits: float = 1) -> Polynomial:
        end = float(Decimal("0.3467") / logarithm)
        return Polynomial(
            f"PowerOf{base.upper()}",
            f"{base}^x = 1 + x P(x), from sqrt(1/2) to sqrt(2)",
            -end,
            end,
            lambda x: ((x * logarithm).exp() - 1) / x,
            lambda x: x / (x * logarithm).exp(),
            bits,
        )

    def log(name: str, low: float, high: float, bits: float) -> Polynomial:
        meaning = f"log(1 + x) = x + x^2 P(x), from {low} to {high}"
        return Polynomial(
            name, meaning, low, high, lambda x: ((1 + x).ln() - x) / x**2, abs, bits
        )

    def mapped_erfc(t: Decimal) -> Decimal:
        x = 2 * (1 + t) / (1 - t)
        return scaled_erfc(x) * (x + 2)

    def gamma_zero(zero: int) -> Polynomial:
        return Polynomial(
            f"LogGammaAt{zero}",
            f"lgamma({zero} + x) = x P(x), up to 0.25",
            -0.25,
            0.25,
            lambda x: log_gamma(zero + x) / x,
            lambda x: x / log_gamma(zero + x),
            1,
        )

    # The library computes this many terms of the base 2 logarithm in parts.
    terms = 1 if form.width == 32 else 2
    first = 2 * terms + 1

    return [
        Polynomial(
            "Log2Ratio",
            f"log2((1 + x) / (1 - x)) ends with x^{first} P(x^2), up to 0.172",
            0,
            0.172**2,
            lambda z: series(
                2 / (first * LN2), lambda k: z * (2 * k + first - 2) / (2 * k + first)
            ),
            lambda z: z**terms * LN2 / 2,
            5 if form.width == 32 else 8,
        ),
        Polynomial(
            "Exp",
            "exp(x) = 1 + x + x^2 P(x), up to log(2) / 2",
            -0.35,
            0.35,
            lambda x: (x.exp() - 1 - x) / x**2,
            abs,
        ),
        # The commonest one spends most of its 3 ULP to save a term.
        power("e", ONE, -0.7),
        power("2", LN2),
        power("10", LN10),
        log("Log", -0.293, 0.4143, 0.5),
        log("LogOfOnePlus", -0.25, 0.5, 2 if form.width == 32 else 4),
        Polynomial(
            "LogRatio",
            "log((1 + x) / (1 - x)) = 2 x + 2/3 x^3 + x^5 P(x^2), up to 0.172",
            0,
            0.172**2,
            lambda z: series(2 * ONE / 5, lambda k: z * (2 * k + 3) / (2 * k + 5)),
            lambda z: z * z / 2,
            13,
        ),
        odd("Sinh", lambda x: sine(x, 1), 1, 0.5),
        odd("Tanh", hyperbolic_tangent, ends(form)["Tanh"], 0),
        odd("Sin", sine, 0.8),
        odd("Tan", tangent, 0.8, 1),
        odd("Asin", arcsine, ends(form)["Asin"], 1),
        odd("Atan", arctangent, 1, 1),
        Polynomial(
            "Cos",
            "cos(x) = 1 - x^2 / 2 + x^4 P(x^2), up to 0.8",
            0,
            0.8**2,
            lambda z: (sine(PI / 2 - z.sqrt()) - 1 + z / 2) / z**2,
            lambda z: z * z,
            3,
        ),
        Polynomial(
            "ErfSmall",
            "erf(x) = x + x P(x^2), up to 1",
            0,
            1,
            lambda z: (1 - erfc(z.sqrt())) / z.sqrt() - 1,
            lambda z: ONE,
            0,
        ),
        Polynomial(
            "ErfLarge",
            "erfc(1 + x) = 2^P(x), to an absolute error, until erf is 1",
            0,
            round(erf_end) - 1,
            lambda x: erfc(1 + x).ln() / LN2,
            lambda x: erfc(1 + x),
            0,
        ),
        Polynomial(
            "Erfc",
            "erfc(x) = exp(-x^2) P((x - 2) / (x + 2)) / (x + 2), from 0.5",
            -0.6,
            (erfc_end - 2) / (erfc_end + 2),
            mapped_erfc,
            lambda t: 1 / mapped_erfc(t),
            1,
        ),
        Polynomial(
            "Stirling",
            "lgamma(x) is Stirling's formula plus P(1 / x^2) / x, from 8",
            0,
            1 / 64,
            lambda z: (log_gamma(1 / z.sqrt()) - stirling(1 / z.sqrt())) / z.sqrt(),
            lambda z: z.sqrt(),
            5,
        ),
        gamma_zero(1),
        gamma_zero(2),
    ]


@dataclass(frozen=True)
class Sample:
    x: Decimal
    y: Decimal
    weight: Decimal

    def error(self, coefficients: list[Decimal]) -> Decimal:
        value = Decimal(0)
        for coefficient in reversed(coefficients):
            value = value * self.x + coefficient
        return (value - self.y) * self.weight


def solve(rows: list[list[Decimal]]) -> list[Decimal]:
    """Solves a linear system whose right side is the last column."""
    for column in range(len(rows)):
        rows[column:] = sorted(rows[column:], key=lambda row: -abs(row[column]))
        pivot = [entry / rows[column][column] for entry in rows[column]]
        rows = [
            [a - row[column] * b for a, b in zip(row, pivot, strict=True)]
            for row in rows
        ]
        rows[column] = pivot
    return [row[-1] for row in rows]


def remez(
    samples: list[Sample], fixed: list[Decimal], count: int
) -> tuple[Decimal, list[Decimal]]:
    """Returns the error and the best `count` coefficients that start with `fixed`."""
    first, free = len(fixed), count - len(fixed)

    def side(sample: Sample) -> int:
        """The errors alternate once the factor x**first is taken out."""
        return -1 if sample.x**first < 0 else 1

    chosen = [samples[(len(samples) - 1) * k // free] for k in range(free + 1)]
    found = []
    for _ in range(12):
        rows = [
            [
                *(each.x**power for power in range(first, count)),
                (-1) ** k * side(each) / each.weight,
                -each.error(fixed) / each.weight,
            ]
            for k, each in enumerate(chosen)
        ]
        coefficients = fixed + solve(rows)[:-1]
        errors = [(each.error(coefficients) * side(each), each) for each in samples]
        found.append((max(abs(error) for error, _ in errors), coefficients))
        runs = itertools.groupby(errors, key=lambda pair: pair[0] < 0)
        peaks = [max(run, key=lambda pair: abs(pair[0])) for _, run in runs]
        while len(peaks) > free + 1:
            peaks.pop(0 if abs(peaks[0][0]) < abs(peaks[-1][0]) else -1)
        previous, chosen = chosen, [each for _, each in peaks]
        if chosen == previous or len(chosen) <= free:
            break
    return min(found)


def fit(polynomial: Polynomial, form: Format) -> list[Decimal]:
    samples = []
    low, high = Decimal(polynomial.low), Decimal(polynomial.high)
    for k in range(GRID_POINTS):
        # Chebyshev's nodes, which avoid the ends, where some functions are 0/0.
        x = low + (high - low) * sine(PI * (2 * k + 1) / (4 * GRID_POINTS)) ** 2
        samples.append(Sample(x, polynomial.function(x), abs(polynomial.weight(x))))

    target = 2 ** -(form.precision + polynomial.extra_bits)
    count = next(n for n in range(2, 40) if remez(samples, [], n)[0] < target)
    coefficients = remez(samples, [], count)[1]
    for fixed in range(1, min(count, REFITTED_COEFFICIENTS + 1)):
        rounded = [form.round(each) for each in coefficients[:fixed]]
        coefficients = remez(samples, rounded, count)[1]
    return coefficients


def split(value: Decimal, form: Format, *widths: int) -> list[Decimal]:
    """Returns parts of these widths, and a full one, that add up to `value`."""
    parts = []
    for width in (*widths, 0):
        parts.append(form.round(value, width))
        value -= parts[-1]
    return parts


def split_on_grid(value: Decimal, width: int, count: int) -> list[Decimal]:
    """Returns `count` runs of `width` bits of a value below 2, and the rest."""
    parts = []
    for k in range(1, count + 1):
        unit = Decimal(2) ** (1 - k * width)
        parts.append(round(value / unit) * unit)
        value -= parts[-1]
    return [*parts, value]


def declare(kind: str, name: str, meaning: str, values: list[str]) -> Iterator[str]:
    yield f"  /// {meaning}."
    yield f"  static constexpr {kind} {name} = {{"
    for first in range(0, len(values), 3):
        yield f"      {', '.join(values[first : first + 3])},"
    yield "  };"


def describe(form: Format) -> Iterator[str]:
    def array(name: str, meaning: str, values: list[Decimal]) -> Iterator[str]:
        return declare(form.name, f"k{name}[]", meaning, [*map(form.spell, values)])

    yield "template <>"
    yield f"struct Constants<{form.name}> {{"
    pairs = {
        "Pi": PI,
        "InversePi": 1 / PI,
        "Log2OfE": 1 / LN2,
        "Log10OfE": 1 / LN10,
        "LogOf2": LN2,
        "Log2Of10": LN10 / LN2,
        "LogOfPi": PI.ln(),
        "LogOfRootOf2Pi": (2 * PI).ln() / 2,
        "OneThird": ONE / 3,
    }
    for name, value in pairs.items():
        parts = ", ".join(map(form.spell, split(value, form, 0)))
        yield f"  static constexpr Pair<{form.name}> k{name} = {{"
        yield f"      {parts}}};"

    short = form.precision - (form.width - form.precision) - 1
    exact = "the first part times any exponent is exact"
    yield from array("SplitLogOf2", f"log(2); {exact}", split(LN2, form, short))
    yield from array(
        "SplitLog10Of2", f"log10(2); {exact}", split(LN2 / LN10, form, short)
    )
    half = form.precision // 2
    halves = "all parts but the last have half of the precision"
    yield from array(
        "SplitLog2Slope", f"2 / log(2); {halves}", split(2 / LN2, form, half)
    )
    if form.width == 64:
        meaning = "2 / (3 log(2)); the first part times 36 bits is exact"
        yield from array("SplitLog2Cubic", meaning, split(2 / (3 * LN2), form, 16))
    for name, count in ("SplitHalfPi", 3), ("FineHalfPi", 4):
        yield from array(name, f"pi / 2; {halves}", split_on_grid(PI / 2, half, count))
    for name, end in ends(form).items():
        yield f"  static constexpr {form.name} kEndOf{name} = {end};"

    words = (form.max_exponent + 1) // form.width + 3
    bits = (2 << (PI_BITS + words * form.width)) // SCALED_PI
    digits = f"{bits:0{words * form.width // 4}x}"
    size = form.width // 4
    yield from declare(
        f"Bits<{form.name}>",
        "kTwoOverPi[]",
        "The bits of 2 / pi after the point",
        [f"0x{digits[at : at + size]}" for at in range(0, len(digits), size)],
    )
    for each in polynomials(form):
        yield from array(each.name, each.meaning, fit(each, form))
    yield "};"
    yield ""


def generate() -> str:
    lines = [
        "// Generated by utils/generate_math_constants.py. Do not edit.",
        "// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception",
        "//",
        "// Polynomials start with their constant term.",
        "",
    ]
    for form in FORMATS:
        lines += describe(form)
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--check", action="store_true", help="fail if the header is out of date"
    )
    if not parser.parse_args().check:
        OUTPUT.write_text(generate())
    elif OUTPUT.read_text() != generate():
        sys.exit(f"{OUTPUT} is out of date")


if __name__ == "__main__":
    main()
