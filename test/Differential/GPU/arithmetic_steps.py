"""Chains of elementwise ops from arith, index and math.

A link takes the chain so far, as a list of values, and continues from its last.
The links of a chain are related, and share operands, so that peepholes fire.
"""

import float_semantics as floats
import integer_semantics as integers
import numpy as np
from builder import names, strict
from edge_values import ordinary_float, random_integer
from value_types import (
    FLOATS,
    I1,
    I32,
    SMALL_FLOATS,
    Type,
    Undefined,
    integer,
    signed,
    wrap,
)

INTEGER_FAMILIES = (
    ("addi",),
    ("addi", "subi"),
    ("addi", "subi", "muli"),
    ("muli", "shli"),
    ("muli", "divsi", "divui", "remsi", "remui"),
    ("andi", "ori", "xori"),
    ("andi", "ori", *integers.SHIFTS),
    ("minsi", "maxsi", "minui", "maxui"),
    ("andi", "remui", "shrui", "minsi", "maxsi", "addi", "subi", "muli", "divsi"),
    integers.SHIFTS,
    integers.DIVISIONS,
    tuple(integers.BINARY),
)
FLOAT_FAMILIES = (
    ("arith.addf", "arith.subf"),
    ("arith.addf", "arith.subf", "arith.mulf", "arith.negf", "math.fma"),
    ("arith.mulf", "arith.divf", "arith.negf"),
    ("arith.minimumf", "arith.maximumf", "arith.minnumf", "arith.maxnumf"),
    ("arith.negf", "math.absf", "math.copysign", "arith.subf"),
    tuple(floats.EXACT),
)
OVERFLOW_FLAGS = (), (), ("nsw",), ("nsw",), ("nuw",), ("nsw", "nuw")


def _overflow(flags):
    return f" overflow<{', '.join(flags)}>" if flags else ""


def integer_op(b, name, x, y, flags=()):
    """An arith op, or at times its twin in the index dialect."""
    type = x.type
    if type == b.index and not flags and b.chance(0.5):
        text = f"index.{name.removesuffix('i')} {x}, {y}"
    else:
        suffix = " exact" if "exact" in flags else _overflow(flags)
        text = f"arith.{name} {x}, {y}{suffix} : {type}"
    return b.elementwise(type, text, [x, y], integers.binary(name, type.bits, flags))


def float_op(b, name, *operands, flags=()):
    type, spelled = operands[0].type, names(operands)
    if name == "math.clampf":
        spelled = f"{operands[0]} to [{names(operands[1:])}]"
    fastmath = f" fastmath<{','.join(flags)}>" if flags else ""
    evaluate = floats.with_promises(floats.operation(name, type, b.flushes), flags)
    text = f"{name} {spelled}{fastmath} : {type}"
    return b.elementwise(type, text, operands, evaluate)


def compare(b, x, y, predicate=None):
    type = x.type
    if type.kind == "float":
        predicate = predicate or b.pick(floats.PREDICATES)
        text = f"arith.cmpf {predicate}, {x}, {y} : {type}"
        evaluate = floats.on_known(type, b.flushes, floats.compare(predicate))
    else:
        predicate = predicate or b.pick(integers.PREDICATES)
        text = f"arith.cmpi {predicate}, {x}, {y} : {type}"
        if type == b.index and b.chance(0.5):
            text = f"index.cmp {predicate}({x}, {y})"
        evaluate = strict(integers.compare(predicate, type.bits))
    return b.elementwise(I1.shaped(type.shape), text, [x, y], evaluate)


def select(b, condition, x, y):
    """Also chooses between memrefs."""

    def choose(holds, first, second):
        if holds is None and not isinstance(x.type, Type):
            raise Undefined  # The memref would be accessed.
        if holds is None:
            return None if x.type.shape is None else np.full(x.type.shape, None)
        return first if holds else second

    text = f"arith.select {condition}, {x}, {y} : "
    if condition.type.shape is None:
        return b.op(x.type, f"{text}{x.type}", [condition, x, y], choose)
    return b.elementwise(
        x.type,
        f"{text}{condition.type}, {x.type}",
        [condition, x, y],
        lambda holds, *lanes: None if holds is None else lanes[1 - holds],
    )


def _integer_cast(b, source, target, is_signed):
    flags = ()
    if "index" in (source.kind, target.kind):
        name = "arith.index_cast" if is_signed else "arith.index_castui"
        if source.shape is None and b.chance(0.4):
            name = "index.casts" if is_signed else "index.castu"
    elif target.bits > source.bits:
        name = "arith.extsi" if is_signed else "arith.extui"
    else:
        name, flags = "arith.trunci", b.pick(OVERFLOW_FLAGS) if b.chance(0.3) else ()
    resize = integers.resize(source.bits, target.bits, is_signed, flags)
    return name, _overflow(flags), strict(resize)


def _float_cast(b, source, target):
    name, suffix, mode = "arith.extf", "", "to_nearest_even"
    if target.bits < source.bits:
        name = "arith.truncf"
        if target.bits > 8 and b.chance(0.15):  # Smaller floats have only one mode.
            mode = b.pick(list(floats.ROUNDINGS))
            suffix = f" {mode}"

    def evaluate(x):
        return floats.rounded(target, b.flushes, x, mode)

    return name, suffix, floats.on_known(source, b.flushes, evaluate)


def convert(b, value, element):
    """Casts a number or a vector to another element type, by value."""
    source, target = value.type, element.shaped(value.type.shape)
    if source == target:
        return value
    kinds = {source.kind, target.kind}
    if kinds == {"index", "float"}:
        return convert(b, convert(b, value, integer(b.pick((32, 64)))), element)
    if kinds == {"float"} and source.bits == target.bits:
        return convert(b, convert(b, value, b.pick(FLOATS[2:])), element)
    is_signed, suffix = b.chance(0.55), ""
    if "float" not in kinds:
        name, suffix, evaluate = _integer_cast(b, source, target, is_signed)
    elif kinds == {"float"}:
        name, suffix, evaluate = _float_cast(b, source, target)
    elif source.kind == "float":
        name = "arith.fptosi" if is_signed else "arith.fptoui"
        to_integer = floats.to_integer(target.bits, is_signed)
        evaluate = floats.on_known(source, False, to_integer)
    else:
        name = "arith.sitofp" if is_signed else "arith.uitofp"
        evaluate = strict(floats.from_integer(source.bits, target, is_signed))
    text = f"{name} {value}{suffix} : {source} to {target}"
    return b.elementwise(target, text, [value], evaluate)


def _partner(b, chain):
    """A second operand for the chain's last value."""
    type = chain[-1].type
    if b.chance(0.45):
        value = b.constant(type)
    elif b.chance(0.5):
        return b.pick([value for value in chain if value.type == type])
    else:
        value = b.operand(type)
    chain.insert(0, value)
    return value


def _integer_link(b, chain, family, flags):
    name, x = b.pick(family), chain[-1]
    type, bits = x.type, x.type.bits
    if name in integers.SHIFTS and b.chance(0.9):
        make = b.constant if b.chance(0.5) else b.new
        y = make(type, lambda: b.pick((1, bits - 1, b.between(0, bits - 1))) % bits)
    elif name in integers.DIVISIONS and b.chance(0.8):
        make = b.constant if b.chance(0.5) else b.new
        y = make(type, lambda: random_integer(b.rng, bits) or 1)
    else:
        y = _partner(b, chain)
        if b.chance(0.25):
            x, y = y, x
    if name in integers.TAKE_EXACT and b.chance(0.15):
        flags = ("exact",)
    elif name not in integers.TAKE_OVERFLOW_FLAGS or b.chance(0.15):
        flags = ()
    return integer_op(b, name, x, y, flags)


def _float_link(b, chain, family, flags):
    name = b.pick(family)
    count = (floats.EXACT | floats.APPROXIMATE)[name][0]
    operands = [chain[-1], *(_partner(b, chain) for _ in range(count - 1))]
    if b.chance(0.3):
        operands.reverse()
    return float_op(b, name, *operands, flags=flags)


def _cast_link(b, chain):
    type = chain[-1].type
    if b.chance(0.12) and type.kind != "index" and type.bits in (16, 32, 64):
        twins = [integer(type.bits), *(x for x in FLOATS if x.bits == type.bits)]
        target = b.pick([x for x in twins if x != type.element]).shaped(type.shape)
        return b.elementwise(
            target,
            f"arith.bitcast {chain[-1]} : {type} to {target}",
            chain[-1:],
            lambda x: floats.with_bits(target, floats.bits_of(type, x)),
        )
    earlier = [value.type.element for value in chain]
    others = [*map(integer, (1, 8, 16, 32, 64)), *b.integers, b.index]
    if b.chance(0.6 if type.kind == "float" else 0.3):
        others = FLOATS
    choices = [x for x in (*earlier, *earlier, *others) if x != type.element]
    return convert(b, chain[-1], b.pick(choices))


def _compare_link(b, chain):
    x, y = chain[-1], _partner(b, chain)
    condition = compare(b, *((x, y) if b.chance(0.8) else (y, x)))
    if b.chance(0.15):
        ones = b.constant(condition.type, lambda: 1)
        condition = integer_op(b, "xori", condition, ones)
    if b.chance(0.5):
        return condition
    arms = [x, y] if b.chance(0.5) else [_partner(b, chain), _partner(b, chain)]
    b.rng.shuffle(arms)
    return select(b, condition, *arms)


def _start(b, elements):
    """The first value of a chain, which is a vector at times."""
    if b.chance(0.35) and (earlier := b.recent(lambda x: x.element in elements)):
        return [earlier]
    shape = b.shape(b.pick((0, 1, 1, 1, 2)), most=4) if b.chance(0.12) else None
    return [b.new(b.pick(elements).shaped(shape))]


def _finish(b, chain):
    """Often ends a chain with an op that profits from what is known of its operand."""
    if b.chance(0.5):
        chain.append(b.pick((_compare_link, _cast_link))(b, chain))
    return chain[-1:]


def integer_chain(b):
    chain = _start(b, b.integers)
    if b.chance(0.25):
        chain.append(convert(b, chain[-1], b.pick(b.integers)))
    family, flags = b.pick(INTEGER_FAMILIES), b.pick(OVERFLOW_FLAGS)
    for _ in range(b.between(1, 3)):
        chain.append(_integer_link(b, chain, family, flags))
    return _finish(b, chain)


def float_chain(b):
    chain = _start(b, b.floats)
    family = b.pick(FLOAT_FAMILIES)
    flags = b.pick((("nnan",), ("ninf",), ("nnan", "ninf"))) if b.chance(0.1) else ()
    for _ in range(b.between(1, 3)):
        chain.append(_float_link(b, chain, family, flags))
    return _finish(b, chain)


def cast_chain(b):
    chain = _start(b, [*b.integers, *b.floats])
    for _ in range(b.between(1, 3)):
        chain.append(_cast_link(b, chain))
    if b.chance(0.25):
        chain.append(_compare_link(b, chain))
    return chain[-1:]


def op_on_casts(b):
    """An op on two values cast from one type, whose result may be cast back."""
    source, element = b.number_type(), b.number_type()
    chain = [convert(b, b.operand(source), element) for _ in range(2)]
    if b.chance(0.4):
        return [compare(b, *chain)]
    if element.is_integer:
        result = integer_op(b, b.pick(list(integers.BINARY)), *chain)
    else:
        result = float_op(b, b.pick(FLOAT_FAMILIES[0] + FLOAT_FAMILIES[3]), *chain)
    return [convert(b, result, source) if b.chance(0.6) else result]


def comparisons(b):
    chain = _start(b, [*b.integers, *b.floats, I1])
    for _ in range(b.between(1, 3)):
        chain.append(_compare_link(b, chain))
    return _finish(b, chain)


def extended_arithmetic(b):
    chain = _start(b, b.integers)
    x, y = chain[-1], _partner(b, chain)
    type, bits = x.type, x.type.bits
    name = b.pick(("addui", "mului", "mulsi"))
    high_type = I1.shaped(type.shape) if name == "addui" else type

    def halves(p, q):
        if p is None or q is None:
            return None, None
        if name == "mulsi":
            p, q = signed(p, bits), signed(q, bits)
        whole = p + q if name == "addui" else p * q
        return wrap(whole, bits), wrap(whole >> bits, bits)

    def evaluate(p, q):
        if type.shape is None:
            return halves(p, q)
        lanes = np.frompyfunc(halves, 2, 2)(p.ravel(), q.ravel())
        return [half.reshape(type.shape) for half in lanes]

    text = f"arith.{name}_extended {x}, {y} : {type}"
    text += f", {high_type}" if name == "addui" else ""
    results = b.op_with_results([type, high_type], text, [x, y], evaluate)
    return b.rng.sample(results, b.between(1, 2))


def integer_function(b):
    chain = _start(b, b.integers)
    x, type, bits = chain[-1], chain[-1].type, chain[-1].type.bits
    name = b.pick([*integers.UNARY, "ipowi", "sizeof"])
    if name == "sizeof":
        chain.append(b.op(b.index, "index.sizeof", [], lambda: b.index.bits))
    elif name == "ipowi":
        y = b.new(type, (lambda: b.between(-2, 9)) if b.chance(0.7) else None)
        text = f"math.ipowi {x}, {y} : {type}"
        chain.append(b.elementwise(type, text, [x, y], integers.power(bits)))
    else:
        evaluate = strict(lambda a: integers.UNARY[name](a, bits))
        chain.append(b.elementwise(type, f"math.{name} {x} : {type}", [x], evaluate))
    return _finish(b, chain)


def float_class(b):
    (x,) = _start(b, b.floats)
    name, type = b.pick(list(floats.CLASSES)), x.type
    test = floats.on_known(type, False, lambda a: int(floats.CLASSES[name](type, a)))
    return [b.elementwise(I1.shaped(type.shape), f"{name} {x} : {type}", [x], test)]


def float_function(b):
    type = b.pick(b.floats)
    choose = (lambda: ordinary_float(b.rng, type)) if b.chance(0.4) else None
    x, name = b.new(type, choose), b.pick([*floats.APPROXIMATE, "fpowi", "sincos"])
    if name == "sincos":
        parts = [floats.operation(f"math.{f}", type, b.flushes) for f in ("sin", "cos")]
        text = f"math.sincos {x} : {type}"
        return b.op_with_results([type] * 2, text, [x], lambda a: [f(a) for f in parts])
    if name == "fpowi":
        n = b.new(b.pick((I32, I32, integer(8), integer(64))), lambda: b.between(-4, 9))
        power = floats.operation("math.powf", type, b.flushes)
        text = f"math.fpowi {x}, {n} : {type}, {n.type}"
        bits = n.type.bits
        return [b.op(type, text, [x, n], lambda a, e: power(a, float(signed(e, bits))))]
    return [_float_link(b, [x], [name], ())]


def small_floats(b):
    """Floats of 8 bits, which enter and leave as wider ones."""
    small, wide = b.pick(SMALL_FLOATS), b.pick(b.floats)
    type = wide.shaped(b.shape(1, most=3) if b.chance(0.15) else None)
    x = convert(b, b.operand(type), small)
    if b.chance(0.5):
        y, name = convert(b, b.new(type), small), b.pick(FLOAT_FAMILIES[1][:3])
        x = compare(b, x, y) if b.chance(0.3) else float_op(b, name, x, y)
    return [convert(b, x, b.pick(b.floats))]


def poison(b):
    """A poison that a select may pass over."""
    type = b.number_type()
    unknown = b.op(type, f"ub.poison : {type}", [], lambda: None)
    return [select(b, b.new(I1), *b.rng.sample([unknown, b.operand(type)], 2))]


def mix(b, old):
    """A value of the type of `old`, which mostly depends on it and on recent ones."""
    type = old.type
    if b.chance(0.1):
        return old
    if type.kind == "complex" or b.chance(0.2):
        return b.operand(type)
    other = b.recent(
        lambda x: x.shape == type.shape and (x.is_integer or x == type)
    ) or b.new(type)
    other = convert(b, other, type.element)
    if type.kind == "float":
        return float_op(b, b.pick(FLOAT_FAMILIES[0]), old, other)
    if other == old or b.chance(0.3):
        other = integer_op(b, "addi", other, b.new(type))
    return integer_op(b, b.pick(("addi", "addi", "subi", "xori")), old, other)
