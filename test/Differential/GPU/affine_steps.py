"""The ops of the affine dialect."""

import itertools
import math

import reduction_semantics as reductions
from affine_maps import expression, spell_applied, spell_in_place, value_of, variable
from arithmetic_steps import mix
from builder import known, names, types
from control_steps import bindings, carried_values, next_values, some, trips, write_arm
from integer_semantics import fits_signed
from memrefs import shared_memory
from value_types import Near, Undefined, signed, wrap

# The reductions that the verifier of affine.parallel allows on signless types.
PARALLEL_KINDS = "add", "mul", "and", "or", "minimumf", "maximumf"


def _apply(b, name, expressions):
    combine = max if name == "max" else min
    results = b.define([b.index], f"affine.{name} {spell_applied(b, expressions)}")

    def run(state):
        values = (value_of(b, each, state) for each in expressions)
        return [wrap(combine(values), b.index.bits)]

    return b.evaluate(results, run)[0]


def affine_chain(b):
    variables = [variable(b) for _ in range(b.between(1, 2))]
    for _ in range(b.between(1, 3)):
        name = b.pick(("apply", "apply", "apply", "min", "max"))
        count = 1 if name == "apply" else b.between(1, 3)
        result = _apply(
            b, name, [expression(b, variables, b.between(0, 3)) for _ in range(count)]
        )
        if b.depth:  # Only at the top is every result a valid symbol.
            break
        variables = [result, result, b.pick(variables)]
    return [result]


def _bound(b, usual):
    """The expressions whose maximum or minimum is a bound of a loop."""
    if b.chance(0.45):
        return [b.pick(usual)]
    variables = [variable(b, is_small=True)]
    first = expression(b, variables, b.between(0, 1), is_small=True)
    return [first, b.pick(usual)] if b.chance(0.4) else [first]


def _range(b, lows, highs, step, state, is_nested):
    low = max(value_of(b, each, state) for each in lows)
    high = min(value_of(b, each, state) for each in highs)
    return trips(low, high, step, is_nested)


def _body(b, old):
    if b.chance(0.5):
        b.pick((affine_chain, affine_chain, affine_branch, linearization))(b)
    return next_values(b, old)


def _write_for(b, initial, write_body):
    lows, highs, step = _bound(b, (0, 0, 1, -3)), _bound(b, range(6)), b.between(1, 3)
    if b.chance(0.15):
        base = b.pick((-(1 << (b.index.bits - 1)) + 1, (1 << (b.index.bits - 1)) - 9))
        lows, highs = [base], [base + b.between(0, 5)]
    counter, arguments = b.fresh(b.index), [b.fresh(value.type) for value in initial]
    text = (
        f"affine.for {counter} = max {spell_applied(b, lows)}"
        f" to min {spell_applied(b, highs)} step {step}"
    )
    if initial:
        text += f" iter_args({bindings(arguments, initial)}) -> ({types(initial)})"
    results, is_nested = b.define([x.type for x in initial], text + " {"), b.depth > 0
    with b.region([*arguments, counter]) as body:
        b.dimensions.append(counter)
        b.end_region("affine.yield", write_body(b, arguments))
    b.line("}")

    def run(state):
        values = [state[value.name] for value in initial]
        for position in _range(b, lows, highs, step, state, is_nested):
            values = body.run(state, *values, wrap(position, b.index.bits))
        return values

    return b.evaluate(results, run)


def affine_loop(b):
    return some(b, _write_for(b, carried_values(b, 3), _body))


def affine_branch(b):
    old, variables = carried_values(b), [variable(b, b.chance(0.6)) for _ in "xy"]
    constraints = [
        expression(b, variables, b.between(0, 2)) for _ in range(b.between(1, 2))
    ]
    relations = [b.pick((">=", ">=", "==")) for _ in constraints]
    results = b.define(
        [value.type for value in old],
        f"affine.if {spell_applied(b, constraints, relations)} -> ({types(old)}) {{",
    )
    then = write_arm(b, "affine.yield", next_values, old)
    b.line("} else {")
    otherwise = write_arm(b, "affine.yield", next_values, old)
    b.line("}")

    def run(state):
        values = [value_of(b, each, state) for each in constraints]
        holds = all(
            value == 0 or (relation == ">=" and value > 0)
            for value, relation in zip(values, relations, strict=True)
        )
        return (then if holds else otherwise).run(state)

    return some(b, b.evaluate(results, run))


def affine_parallel(b):
    type = b.pick([x for x in (*b.integers, *b.floats) if x.kind != "index"])
    kind = b.pick([x for x in reductions.kinds_of(type) if x in PARALLEL_KINDS])
    name, old = reductions.arith_name(kind, type), b.operand(type)
    axes = [
        (_bound(b, (0, 0, 1, -1)), _bound(b, range(4)), b.between(1, 2))
        for _ in range(b.between(1, 2))
    ]
    if b.chance(0.08):
        name, axes = "assign", [([2], [3], 1)]
    counters = [b.fresh(b.index) for _ in axes]
    lows = names(f"max({spell_in_place(b, axis[0])})" for axis in axes)
    highs = names(f"min({spell_in_place(b, axis[1])})" for axis in axes)
    results = b.define(
        [type],
        f"affine.parallel ({names(counters)}) = ({lows}) to ({highs})"
        f' step ({names(axis[2] for axis in axes)}) reduce ("{name}") -> {type} {{',
    )
    with b.region(counters) as body:
        b.dimensions += counters
        b.memrefs = []  # Iterations must not race.
        b.end_region("affine.yield", _body(b, [old]))
    b.line("}")

    def run(state):
        points = itertools.product(*(_range(b, *axis, state, True) for axis in axes))
        terms = [
            body.run(state, *(wrap(x, b.index.bits) for x in point))[0]
            for point in points
        ]
        if name == "assign":
            return terms
        terms.append(reductions.neutral(kind, type))
        result = reductions.reduce(kind, type, b.flushes, terms)
        if type.kind == "float" and result == 0:  # A sum may start from either zero.
            return [Near(0.0, 0.0)]
        return [result]

    return b.evaluate(results, run)


def _subscripts(b, memref):
    def one(size):
        variables = [variable(b, is_small=True) for _ in "xy"]
        inner = expression(b, variables, b.between(0, 1), is_small=True)
        return b.between(0, size - 1) if b.chance(0.25) else ("mod", inner, size)

    subscripts = [one(size) for size in memref.type.shape]
    return (
        f"{memref}[{spell_in_place(b, subscripts)}] : {memref.type}",
        lambda state: tuple(value_of(b, each, state) for each in subscripts),
    )


def affine_memory(b):
    memory = shared_memory(b, b.number_type(), b.shape())

    def update(b, _):
        text, place = _subscripts(b, memory)
        (old,) = b.evaluate(
            b.define([memory.type.element], f"affine.load {text}"),
            lambda state: [state[memory.name][place(state)]],
        )
        new = mix(b, old)
        text, target = _subscripts(b, memory)
        b.line(f"affine.store {new}, {text}")
        b.evaluate(
            [],
            lambda state: state[memory.name].__setitem__(
                target(state), state[new.name]
            ),
        )
        return []

    _write_for(b, [], update)
    return []


def _basis(b, sizes):
    return [size if b.chance(0.75) else b.index_between(size, size) for size in sizes]


def _delinearize(b, linear, sizes, has_outer_bound):
    bits, basis = b.index.bits, _basis(b, sizes[0 if has_outer_bound else 1 :])

    def compute(value):
        rest, digits = signed(known(value), bits), []
        if has_outer_bound and not 0 <= rest < math.prod(sizes):
            raise Undefined
        for size in sizes[:0:-1]:
            rest, digit = divmod(rest, size)
            digits.insert(0, digit)
        return [wrap(rest, bits), *digits]

    result_types = [b.index] * len(sizes)
    text = f"affine.delinearize_index {linear} into ({names(basis)})"
    text += f" : {names(result_types)}"
    return b.op_with_results(result_types, text, [linear], compute)


def _linearize(b, digits, sizes, is_disjoint):
    bits, has_outer_bound = b.index.bits, b.chance(0.4)
    basis = _basis(b, sizes[0 if has_outer_bound else 1 :])

    def compute(*values):
        total = 0
        for axis, (value, size) in enumerate(zip(values, sizes, strict=True)):
            digit = signed(known(value), bits)
            is_bounded = is_disjoint if axis else has_outer_bound
            if is_bounded and not 0 <= digit < size:
                raise Undefined
            term = digit * math.prod(sizes[axis + 1 :])
            total += term
            if not (fits_signed(term, bits) and fits_signed(total, bits)):
                raise Undefined
        return wrap(total, bits)

    text = f"affine.linearize_index {'disjoint ' * is_disjoint}[{names(digits)}]"
    return b.op(b.index, f"{text} by ({names(basis)}) : index", digits, compute)


def linearization(b):
    """Splits and joins an index by bases that are equal, related or unrelated."""

    def vary(sizes):
        if len(sizes) > 2 and b.chance(0.3):
            return [*sizes[:-2], sizes[-2] * sizes[-1]]
        return sizes if b.chance(0.6) else [b.between(1, 4), *sizes[1:], 2][-3:]

    sizes = [b.pick((1, 2, 3, 4, 5, 8)) for _ in range(b.between(2, 3))]
    is_bounded = b.chance(0.5)
    if b.chance(0.5):
        slack = 0 if is_bounded else 3
        digits = [b.index_between(-slack, size - 1 + slack) for size in sizes]
        linear = _linearize(b, digits, sizes, is_bounded and b.chance(0.7))
        if b.chance(0.3):
            return [linear]
        return some(
            b, _delinearize(b, linear, vary(sizes), is_bounded and b.chance(0.5))
        )
    linear = b.index_between(0, math.prod(sizes) - 1) if is_bounded else variable(b)
    digits = _delinearize(b, linear, sizes, is_bounded)
    if b.chance(0.4):
        return some(b, digits)
    if b.chance(0.4):
        digits[b.between(0, len(sizes) - 1)] = b.index_between(0, 1)
    if b.chance(0.3):
        sizes = [b.pick((size, size, size + 1)) for size in sizes]
    return [_linearize(b, digits, sizes, b.chance(0.5))]
