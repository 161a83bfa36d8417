"""MLIR's types, and how the evaluator holds, spells and stores their values.

An integer is held as an unsigned Python int, a float as a Python float, a complex
number as a pair of floats, and a vector or memref as a NumPy array of objects.
Any element may instead be None, which stands for poison or for a value that the
semantics leave open, and a float may be `Near`.
"""

import math
import struct
from typing import NamedTuple

import numpy as np


class Undefined(Exception):
    """The program has undefined behaviour on these inputs."""


class Near(NamedTuple):
    """Any float that is at most `bound` away from `center`."""

    center: float
    bound: float


class Type(NamedTuple):
    """A number, or with a shape a vector of numbers."""

    name: str
    kind: str  # One of "int", "index", "float" and "complex".
    bits: int
    precision: int = 0  # The bits of a float's significand, with the hidden one.
    shape: tuple | None = None

    def __str__(self):
        if self.shape is None:
            return self.name
        return f"vector<{''.join(f'{size}x' for size in self.shape)}{self.name}>"

    def shaped(self, shape):
        return Type(*self[:4], None if shape is None else tuple(shape))

    @property
    def element(self):
        return self.shaped(None)

    @property
    def count(self):
        return math.prod(self.shape or ())

    @property
    def is_integer(self):
        return self.kind in ("int", "index")

    @property
    def part(self):
        """The type of a complex number's two parts."""
        return F32 if self.bits == 64 else F64

    @property
    def bytes(self):
        """The size of an element in memory."""
        return 1 << ((self.bits - 1) // 8).bit_length()

    @property
    def max_exponent(self):
        return (1 << (self.bits - self.precision - 1)) - 1

    @property
    def has_infinity(self):
        return self.name != "f8E4M3FN"

    @property
    def largest(self):
        if not self.has_infinity:
            return 448.0
        return math.ldexp(2 - 2.0 ** (1 - self.precision), self.max_exponent)

    @property
    def least_normal(self):
        return math.ldexp(1, 1 - self.max_exponent)


def integer(bits):
    return Type(f"i{bits}", "int", bits)


def complex_of(part):
    return Type(f"complex<{part}>", "complex", 2 * part.bits)


I1, I8, I16, I32, I64 = map(integer, (1, 8, 16, 32, 64))
F16 = Type("f16", "float", 16, 11)
BF16 = Type("bf16", "float", 16, 8)
F32 = Type("f32", "float", 32, 24)
F64 = Type("f64", "float", 64, 53)
FLOATS = F16, BF16, F32, F64
SMALL_FLOATS = [
    Type(name, "float", 8, int(name[5]) + 1)
    for name in ("f8E5M2", "f8E4M3", "f8E3M4", "f8E4M3FN")
]


def signed(value, bits):
    return value - (value >> (bits - 1) << bits)


def wrap(value, bits):
    return value & ((1 << bits) - 1)


def array(elements, shape):
    result = np.empty(len(elements), object)
    for position, element in enumerate(elements):
        result[position] = element
    return result.reshape(shape)


def elements_of(value):
    return list(value.flat) if isinstance(value, np.ndarray) else [value]


_STRUCT_FORMATS = {16: "<e", 32: "<f", 64: "<d"}


def to_bits(type, value):
    if type.kind == "complex":
        real, imaginary = (to_bits(type.part, part) for part in value)
        return real | imaginary << type.part.bits
    if type.is_integer:
        return value
    if type.name == "bf16":
        return to_bits(F32, value) >> 16
    return int.from_bytes(struct.pack(_STRUCT_FORMATS[type.bits], value), "little")


def from_bits(type, bits):
    bits = wrap(bits, type.bits)
    if type.kind == "complex":
        return from_bits(type.part, bits), from_bits(type.part, bits >> type.part.bits)
    if type.is_integer:
        return bits
    if type.name == "bf16":
        return from_bits(F32, bits << 16)
    data = bits.to_bytes(type.bytes, "little")
    return struct.unpack(_STRUCT_FORMATS[type.bits], data)[0]


def spell(type, value):
    """The literal of a number, or the nested lists of a vector."""
    if isinstance(value, np.ndarray):
        if value.ndim == 0:
            return spell(type, value[()])
        return f"[{', '.join(spell(type, each) for each in value)}]"
    if type.kind == "float":
        return f"0x{to_bits(type, value):0{type.bits // 4}X}"
    if type.bits == 1:
        return "true" if value else "false"
    return str(signed(value, type.bits))


def allows(type, expected, actual):
    """Whether the element `actual` is one of those that `expected` stands for."""
    if expected is None:
        return True
    if type.kind == "complex":
        return all(map(allows, [type.part] * 2, expected, actual))
    if isinstance(expected, Near):
        return abs(actual - expected.center) <= expected.bound
    if type.kind == "float" and math.isnan(expected):
        return math.isnan(actual)
    return to_bits(type, expected) == to_bits(type, actual)
