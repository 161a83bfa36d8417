"""Chains of ops from the complex dialect."""

import complex_semantics as semantics
import float_semantics as floats
from builder import names
from value_types import F32, F64, I1, I32, complex_of, integer, signed

FAMILIES = (
    *[("add", "sub")] * 3,
    ("add", "sub", "neg", "conj", "rebuild"),
    ("neg", "conj", "rebuild"),
    ("mul", "div", "conj"),
    ("exp", "log"),
    *[("powi", *semantics.APPROXIMATE)] * 2,
)


def _parts(number):
    return number or (None, None)


def _part(b, z, name):
    text = f"complex.{name} {z} : {z.type}"
    return b.op(z.type.part, text, [z], lambda x: _parts(x)[name == "im"])


def _link(b, chain, name):
    z, type = chain[-1], chain[-1].type

    def partner():
        if b.chance(0.6) and len(chain) > 1:
            return b.pick(chain[:-1])
        chain.insert(0, b.new(type))
        return chain[0]

    if name == "rebuild":
        parts = [
            _part(b, b.pick((z, z, partner())), b.pick(("re", "im"))) for _ in "ri"
        ]
        text = f"complex.create {names(parts)} : {type}"
        return b.op(type, text, parts, lambda *pair: pair)
    if name == "powi":
        n, power = (
            b.new(I32, lambda: b.between(-3, 4)),
            semantics.approximate("pow", type.part),
        )
        text = f"complex.powi {z}, {n} : {type}, i32"
        return b.op(
            type, text, [z, n], lambda x, e: power(x, (float(signed(e, 32)), 0.0))
        )
    if name in semantics.APPROXIMATE:
        count = semantics.APPROXIMATE[name][0]
        evaluate = semantics.approximate(name, type.part)
    else:
        count = 2 if name in ("add", "sub") else 1
        arith_name = "arith.negf" if name == "conj" else f"arith.{name}f"
        on_part = floats.operation(arith_name, type.part, b.flushes)

        def evaluate(*numbers):
            real, imaginary = map(on_part, *map(_parts, numbers))
            return _parts(numbers[0])[0] if name == "conj" else real, imaginary

    operands = [z, partner()] if count == 2 else [z]
    if b.chance(0.2):
        operands.reverse()
    return b.op(type, f"complex.{name} {names(operands)} : {type}", operands, evaluate)


def _equality(b, x, y):
    name = b.pick(("eq", "neq"))
    equal = floats.on_known(x.type.part, b.flushes, floats.compare("oeq"))

    def evaluate(p, q):
        parts = list(map(equal, _parts(p), _parts(q)))
        return None if None in parts else int(all(parts) == (name == "eq"))

    return b.op(I1, f"complex.{name} {x}, {y} : {x.type}", [x, y], evaluate)


def _bits(b, z):
    def evaluate(number):
        real, imaginary = (floats.bits_of(F32, part) for part in _parts(number))
        return None if None in (real, imaginary) else real | imaginary << 32

    return b.op(integer(64), f"complex.bitcast {z} : {z.type} to i64", [z], evaluate)


def complex_chain(b):
    type, family = complex_of(b.pick((F32, F32, F64))), b.pick(FAMILIES)
    chain = [b.operand(type)]
    for _ in range(b.between(1, 3 if "add" in family else 2)):
        chain.append(_link(b, chain, b.pick(family)))
    z = chain[-1]
    if b.chance(0.75):
        return [z]
    name = b.pick(("re", "im", "equality", "bits", *semantics.TO_REAL))
    if name in semantics.TO_REAL:
        evaluate = semantics.approximate(name, type.part)
        text = f"complex.{name} {z} : {type}"
        return [b.op(type.part, text, [z], lambda x: _parts(evaluate(x))[0])]
    if name == "equality":
        return [_equality(b, z, b.pick(chain))]
    if name == "bits":
        return [_bits(b, z) if type.part == F32 else z]
    return [_part(b, z, name)]
