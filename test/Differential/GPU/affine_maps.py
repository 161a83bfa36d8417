"""Random affine expressions, with their text and their value.

An expression is an int, a Value, or a tuple of an operator and two expressions.
"""

import operator

from builder import Value, known, names
from edge_values import random_integer
from integer_semantics import fits_signed
from value_types import Undefined, signed

OPERATORS = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "floordiv": operator.floordiv,
    "ceildiv": lambda a, b: -(-a // b),
    "mod": operator.mod,
}
DIVISIONS = "floordiv", "ceildiv", "mod"


def variable(b, is_small=False):
    if b.dimensions and b.chance(0.6):
        return b.pick(b.dimensions)
    if is_small or b.chance(0.3):
        return b.index_between(-2, 5) if is_small else b.index_between(-40, 40)
    return b.pick(b.symbols) if b.chance(0.3) else b.new(b.index)


def expression(b, variables, depth, is_small=False):
    if depth == 0:
        return b.pick(variables)
    left = expression(b, variables, depth - 1, is_small)
    name = b.pick(("+", "+", "-", "*", *DIVISIONS))
    if name in "+-" and b.chance(0.6):
        return name, left, expression(b, variables, b.between(0, depth - 1), is_small)
    if is_small:
        return name, left, b.between(1, 3)
    if name in DIVISIONS and not isinstance(left, int) and b.chance(0.15):
        divisor = b.input(b.index, lambda: b.pick((1, 2, 3, 7, 8, 2**30)))
        return name, left, divisor
    constant = b.pick((1, 2, 2, 3, 4, 4, 6, 7, 8, 16))
    if b.chance(0.08):
        constant = random_integer(b.rng, b.index.bits - 1) or 1
    return (
        name,
        left,
        -constant if name not in DIVISIONS and b.chance(0.3) else constant,
    )


def value_of(b, expression, state):
    """Affine arithmetic is undefined where it overflows."""
    if isinstance(expression, int):
        return expression
    if isinstance(expression, Value):
        return signed(known(state[expression.name]), b.index.bits)
    name, left, right = expression
    x, y = value_of(b, left, state), value_of(b, right, state)
    result = OPERATORS[name](x, y)
    # An affine map holds `x - y` as `x + y * -1`.
    if not fits_signed(result, b.index.bits) or (
        name == "-" and not fits_signed(-y, b.index.bits)
    ):
        raise Undefined
    return result


def spell(expression, spell_variable):
    if isinstance(expression, int):
        return str(expression)
    if isinstance(expression, Value):
        return spell_variable(expression)
    name, left, right = expression
    return f"({spell(left, spell_variable)} {name} {spell(right, spell_variable)})"


def spell_in_place(b, expressions):
    """The form in which loads, stores and parallel loops take their expressions."""
    return ", ".join(
        spell(each, lambda x: str(x) if x in b.dimensions else f"symbol({x})")
        for each in expressions
    )


def spell_applied(b, expressions, relations=None):
    """A map with its operands, or a set if each expression has a relation."""
    dimensions, symbols = {}, {}

    def spell_variable(value):
        found, letter = (dimensions, "d") if value in b.dimensions else (symbols, "s")
        return found.setdefault(value, f"{letter}{len(found)}")

    results = [spell(each, spell_variable) for each in expressions]
    head = f"({names(dimensions.values())})[{names(symbols.values())}]"
    if relations:
        constraints = map("{} {} 0".format, results, relations)
        text = f"affine_set<{head} : ({names(constraints)})>"
    else:
        text = f"affine_map<{head} -> ({names(results)})>"
    return f"{text}({names(dimensions)})[{names(symbols)}]"
