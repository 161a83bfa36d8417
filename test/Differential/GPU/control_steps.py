"""Loops and branches from the scf dialect, with other steps inside them."""

import itertools

from arithmetic_steps import compare, integer_op, mix
from builder import known, names, typed, types
from edge_values import random_integer
from reduction_semantics import INTEGER_KINDS, arith_name
from value_types import I1, Undefined, signed, wrap

# A longer loop counts as undefined, so that its step gets other inputs.
MAX_TRIPS = 260
MAX_NESTED_TRIPS = 6


def trips(low, high, step, is_nested):
    limit = MAX_NESTED_TRIPS if is_nested else MAX_TRIPS
    if step <= 0 or high - low > limit * step:
        raise Undefined
    return range(low, high, step)


def carried_values(b, most=2):
    def one():
        shape = b.shape(most=4) if b.chance(0.1) else None
        return b.operand(b.number_type().shaped(shape))

    first = one()
    others = (b.pick((first, None, None)) for _ in range(b.between(0, most - 1)))
    return [first, *(other or one() for other in others)]


def next_values(b, old):
    """Fills a region, and returns what it yields in place of `old`."""
    b.nest()
    new = [mix(b, value) for value in old]
    if len(new) > 1 and new[0].type == new[1].type and b.chance(0.4):
        new[:2] = b.pick(([new[1], new[0]], [new[0], new[0]], [old[1], new[0]]))
    return new


def bindings(arguments, values):
    return ", ".join(f"{a} = {x}" for a, x in zip(arguments, values, strict=True))


def some(b, results):
    """Unused results let the compiler drop what a loop carries."""
    return [each for each in results if b.chance(0.75)] or results[-1:]


def _bounds(b, type, is_unsigned):
    """A lower bound, an upper bound and a step, often at the ends of their range."""
    bits = type.bits
    least = 0 if is_unsigned else -(1 << (bits - 1))
    most = least + (1 << bits) - 1

    def edge():
        value = random_integer(b.rng, bits)
        return value if is_unsigned else signed(value, bits)

    def choose():
        if is_ordinary:
            return b.between(0, 2), min(b.between(0, 5), most), b.pick((1, 1, 2, 3))
        low, high = sorted((edge(), edge()), reverse=b.chance(0.1))
        step = abs(high - low) // b.between(1, 4) + b.between(0, 1)
        if b.chance(0.4) and (bits > 8 or not b.depth):
            step = b.pick((1, 1, 2, 3, abs(edge())))
            if bits > 8:
                high = min(low + step * b.between(0, 4) + b.between(0, 1), most)
        return low, high, max(1, min(step, most))

    # The three belong together, so each row draws them once, with its first input.
    is_ordinary = b.chance(0.35)
    fixed = choose()
    is_input = [not b.chance(max(0.5, b.constant_share)) for _ in fixed]
    current = list(fixed)

    def draw(position):
        if position == is_input.index(True):
            is_new = all(is_input) or is_ordinary or b.chance(0.3)
            current[:] = choose() if is_new else fixed
        return current[position]

    return [
        b.input(type, lambda position=position: draw(position))
        if is_input[position]
        else b.literal(type, value)
        for position, value in enumerate(fixed)
    ]


def write_for(b, bounds, initial, write_body, is_unsigned=False):
    type, is_nested = bounds[0].type, b.depth > 0
    counter, arguments = b.fresh(type), [b.fresh(value.type) for value in initial]
    low, high, step = bounds
    text = f"scf.for {'unsigned ' * is_unsigned}{counter} = {low} to {high} step {step}"
    if initial:
        text += f" iter_args({bindings(arguments, initial)}) -> ({types(initial)})"
    text += " {" if type == b.index else f" : {type} {{"
    results = b.define([value.type for value in initial], text)
    with b.region([*arguments, counter]) as body:
        b.end_region("scf.yield", write_body(b, arguments))
    b.line("}")

    def run(state):
        limits = known(*(state[bound.name] for bound in bounds))
        if not is_unsigned:
            limits = [signed(limit, type.bits) for limit in limits]
        values = [state[value.name] for value in initial]
        for position in trips(*limits, is_nested):
            values = body.run(state, *values, wrap(position, type.bits))
        return values

    return b.evaluate(results, run)


def for_loop(b):
    type = b.pick([type for type in b.integers if type.bits > 2])
    is_unsigned = b.chance(0.3)
    bounds = _bounds(b, type, is_unsigned)
    return some(b, write_for(b, bounds, carried_values(b, 3), next_values, is_unsigned))


def condition(b):
    if b.chance(0.6) and (earlier := b.recent(I1.__eq__)):
        return earlier
    if b.chance(0.4):
        return b.new(I1)
    type = b.pick(b.integers)
    return compare(b, b.operand(type), b.operand(type))


def write_arm(b, terminator, write_body, old):
    with b.region() as arm:
        b.end_region(terminator, write_body(b, old))
    return arm


def write_if(b, holds, old, write_body):
    arrow = f" -> ({types(old)})" if old else ""
    results = b.define([value.type for value in old], f"scf.if {holds}{arrow} {{")
    then = write_arm(b, "scf.yield", write_body, old)
    b.line("} else {")
    otherwise = write_arm(b, "scf.yield", write_body, old)
    b.line("}")
    return b.evaluate(
        results,
        lambda state: (then if known(state[holds.name]) else otherwise).run(state),
    )


def branch(b):
    old = carried_values(b)
    return some(b, write_if(b, condition(b), old, next_values))


def while_loop(b):
    """Counts up to a limit. The other values that it forwards are picked freely."""
    type = b.pick([type for type in b.integers if type.bits > 3])
    limit, one = b.new(type, lambda: b.between(0, 4)), b.literal(type, 1)
    initial = [b.new(type, lambda: b.between(0, 1)), *carried_values(b)]
    sources = [b.between(1, len(initial) - 1) for _ in range(b.between(1, 3))]
    result_types = [type, *(initial[source].type for source in sources)]
    arguments = [b.fresh(value.type) for value in initial]
    results = b.define(
        result_types,
        f"scf.while ({bindings(arguments, initial)}) : ({types(initial)})"
        f" -> ({names(result_types)}) {{",
    )
    with b.region(arguments) as before:
        goes_on = compare(b, arguments[0], limit, b.pick(("slt", "ult", "sle", "ne")))
        values = arguments[1:]
        if b.chance(0.4):
            values = write_if(b, condition(b), values, next_values)
        elif b.chance(0.5):
            values = next_values(b, values)
        forwarded = [arguments[0], *(values[source - 1] for source in sources)]
        b.end_region(f"scf.condition({goes_on})", forwarded)
    b.line("} do {")
    received = [b.fresh(each) for each in result_types]
    b.line(f"^bb0({', '.join(f'{x}: {x.type}' for x in received)}):")
    with b.region(received) as after:
        like = [b.recent(value.type.__eq__) or value for value in initial[1:]]
        values = next_values(b, like)
        b.end_region("scf.yield", [integer_op(b, "addi", received[0], one), *values])
    b.line("}")

    def run(state):
        values = [state[value.name] for value in initial]
        for _ in range(MAX_NESTED_TRIPS + 1):
            values = before.run(state, *values)
            if not known(state[goes_on.name]):
                return values
            values = after.run(state, *values)
        raise Undefined

    return some(b, b.evaluate(results, run))


def index_switch(b):
    bits, old = b.index.bits, carried_values(b)

    def label():
        """Labels and selectors often agree in their low bits alone."""
        if b.chance(0.2):
            return random_integer(b.rng, bits)
        high = b.pick((1 << (bits // 2), 1 << (bits - 1), -4)) if b.chance(0.3) else 0
        return wrap(b.between(0, 3) + high, bits)

    labels = list(dict.fromkeys(label() for _ in range(b.between(0, 3))))
    # MLIR's verifier cannot hold these two labels in its hash set.
    labels = [each for each in labels if each not in (2**63 - 1, 2**63 - 2)]
    selector = b.new(b.index, lambda: b.pick([*labels, label(), label()]))
    results = b.define(
        [value.type for value in old], f"scf.index_switch {selector} -> {types(old)}"
    )
    arms = {}
    for each in (*labels, None):
        b.line("default {" if each is None else f"case {signed(each, bits)} {{")
        arms[each] = write_arm(b, "scf.yield", next_values, old)
        b.line("}")

    def run(state):
        return arms.get(known(state[selector.name]), arms[None]).run(state)

    return some(b, b.evaluate(results, run))


def execute_region(b):
    """One block, or one that branches or switches to two that each yield."""
    old, label = carried_values(b), 1
    holds = condition(b) if b.chance(0.6) else None
    if holds and b.chance(0.4):
        type = b.pick([type for type in b.integers if type.kind == "int"])
        label = random_integer(b.rng, min(type.bits, 63))
        holds = b.new(type, lambda: b.pick((label, random_integer(b.rng, type.bits))))
    results = b.define(
        [value.type for value in old], f"scf.execute_region -> ({types(old)}) {{"
    )
    if holds:
        cases = f"[default: ^second, {signed(label, holds.type.bits)}: ^first]"
        if holds.type == I1 and label:
            b.line(f"  cf.cond_br {holds}, ^first, ^second")
        else:
            b.line(f"  cf.switch {holds} : {holds.type}, {cases}")
        b.line("^first:")
    arms = [write_arm(b, "scf.yield", next_values, old)]
    if holds:
        b.line("^second:")
        arms.append(write_arm(b, "scf.yield", next_values, old))
    b.line("}")

    def run(state):
        return arms[known(state[holds.name]) != label if holds else 0].run(state)

    return some(b, b.evaluate(results, run))


def parallel_loop(b):
    axes = [_bounds(b, b.index, False) for _ in range(b.between(1, 2))]
    initial = [b.operand(b.pick(b.integers)) for _ in range(b.between(1, 2))]
    counters = [b.fresh(b.index) for _ in axes]
    lows, highs, steps = map(names, zip(*axes, strict=True))
    results = b.define(
        [value.type for value in initial],
        f"scf.parallel ({names(counters)}) = ({lows}) to ({highs}) step ({steps})"
        f" init ({names(initial)}) -> ({types(initial)}) {{",
    )
    reducers = []
    with b.region(counters) as body:
        b.memrefs = []  # Iterations must not race.
        body.results = next_values(b, initial)
        b.line(f"scf.reduce({typed(body.results)}) {{")
        for value in initial:
            if reducers:
                b.line("}, {")
            pair = b.fresh(value.type), b.fresh(value.type)
            b.line(f"^bb0({pair[0]}: {value.type}, {pair[1]}: {value.type}):")
            with b.region(pair) as reducer:
                name = arith_name(b.pick(INTEGER_KINDS), value.type)
                b.end_region("scf.reduce.return", [integer_op(b, name, *pair)])
            reducers.append(reducer)
        b.line("}")
    b.line("}")

    def run(state):
        ranges = [
            trips(*(signed(known(state[x.name]), b.index.bits) for x in axis), True)
            for axis in axes
        ]
        values = [state[value.name] for value in initial]
        for point in itertools.product(*ranges):
            terms = body.run(state, *(wrap(x, b.index.bits) for x in point))
            values = [
                reducer.run(state, value, term)[0]
                for reducer, value, term in zip(reducers, values, terms, strict=True)
            ]
        return values

    return b.evaluate(results, run)
