"""Chains of the vector ops that move elements without changing them.

A link takes the chain so far, as a list of values, and continues from its last.
"""

import math

import float_semantics as floats
import numpy as np
from builder import known, names
from edge_values import filled
from value_types import FLOATS, I1, array, integer, signed, wrap

MAX_ELEMENTS = 24


def vector(b, type):
    """A vector operand, which may be made by an op that folders see through."""
    choice = b.rng.random()
    if choice < 0.12:
        return _broadcast_to(b, b.operand(type.element), type.shape)
    if choice < 0.18 and type.count <= 4:
        return _from_elements(
            b, type, [b.operand(type.element) for _ in range(type.count)]
        )
    if choice < 0.3 and type.element == b.index and len(type.shape) == 1:
        steps = array(range(type.count), type.shape)
        return b.op(type, f"vector.step : {type}", [], lambda: steps)
    return b.operand(type)


def mask(b, shape):
    type, choice = I1.shaped(shape), b.rng.random()

    def box(*limits):
        inside = np.zeros(shape, int)
        inside[tuple(slice(max(limit, 0)) for limit in limits)] = 1
        return inside.astype(object)

    if choice < 0.25:
        limits = [b.between(1, size) for size in shape]
        limits = [0] * len(shape) if b.chance(0.15) else limits
        text = f"vector.constant_mask {limits} : {type}"
        return b.op(type, text, [], lambda: box(*limits))
    if choice < 0.65:
        limits = [
            b.new(b.index) if b.chance(0.2) else b.index_between(-1, size + 1)
            for size in shape
        ]
        text = f"vector.create_mask {names(limits)} : {type}"
        bits = b.index.bits
        return b.op(
            type, text, limits, lambda *xs: box(*(signed(known(x), bits) for x in xs))
        )
    return b.new(type, lambda: int(b.chance(0.6)))


def _as_array(value):
    return value if isinstance(value, np.ndarray) else array([value], ())


def _broadcast_to(b, value, shape):
    type = value.type.shaped(shape)
    text = f"vector.broadcast {value} : {value.type} to {type}"
    return b.op(type, text, [value], lambda x: np.broadcast_to(_as_array(x), shape))


def _from_elements(b, type, elements):
    text = f"vector.from_elements {names(elements)} : {type}"
    return b.op(type, text, elements, lambda *xs: array(xs, type.shape))


def _other(b, chain, shape):
    """A second operand, which is often an earlier value of the chain."""
    type = chain[-1].type.shaped(shape)
    earlier = [value for value in chain if value.type == type]
    if earlier and b.chance(0.4):
        return b.pick(earlier)
    return b.operand(type) if shape is None else vector(b, type)


def _position(b, shape):
    """Indices into the leading axes. Only the last axis may take a run-time one."""
    count = b.between(1, len(shape)) if shape else 0
    position = [b.between(0, size - 1) for size in shape[:count]]
    operands = []
    if count and b.chance(0.25):
        axis = b.between(0, count - 1)
        position[axis] = b.index_between(0, shape[axis] - 1)
        operands.append(position[axis])

    def place(values):
        return tuple(x if isinstance(x, int) else values[0] for x in position)

    return names(position), operands, place, shape[count:] or None


def extract(b, chain):
    x = chain[-1]
    text, operands, place, shape = _position(b, x.type.shape)
    type = x.type.shaped(shape)
    text = f"vector.extract {x}[{text}] : {type} from {x.type}"
    return b.op(type, text, [x, *operands], lambda v, *values: v[place(values)])


def insert(b, chain):
    x = chain[-1]
    text, operands, place, shape = _position(b, x.type.shape)
    part = _other(b, chain, shape)

    def compute(new, old, *values):
        result = old.copy()
        result[place(values)] = new
        return result

    text = f"vector.insert {part}, {x}[{text}] : {part.type} into {x.type}"
    return b.op(x.type, text, [part, x, *operands], compute)


def broadcast(b, chain):
    x = chain[-1]
    shape = [b.between(1, 3) if size == 1 else size for size in x.type.shape or ()]
    if len(shape) < 3 and (not shape or b.chance(0.6)):
        shape.insert(0, b.between(1, 3))
    return _broadcast_to(b, x, tuple(shape))


def _box(b, shape):
    sizes = [b.between(1, extent) for extent in shape]
    offsets = [b.between(0, x - size) for x, size in zip(shape, sizes, strict=True)]
    return offsets, sizes


def _slices(offsets, sizes):
    return tuple(slice(x, x + size) for x, size in zip(offsets, sizes, strict=True))


def extract_slice(b, chain):
    x, shape = chain[-1], chain[-1].type.shape
    count = b.between(1, len(shape))
    offsets, sizes = _box(b, shape[:count])
    type = x.type.shaped([*sizes, *shape[count:]])
    text = (
        f"vector.extract_strided_slice {x} {{offsets = {offsets}, sizes = {sizes},"
        f" strides = {[1] * count}}} : {x.type} to {type}"
    )
    return b.op(type, text, [x], lambda v: v[_slices(offsets, sizes)])


def insert_slice(b, chain):
    x, shape = chain[-1], chain[-1].type.shape
    skipped = b.between(0, len(shape) - 1) if b.chance(0.3) else 0
    leading = [b.between(0, size - 1) for size in shape[:skipped]]
    offsets, sizes = _box(b, shape[skipped:])
    part = _other(b, chain, sizes)

    def compute(new, old):
        result = old.copy()
        result[(*leading, *_slices(offsets, sizes))] = new
        return result

    text = (
        f"vector.insert_strided_slice {part}, {x} {{offsets = {leading + offsets},"
        f" strides = {[1] * len(sizes)}}} : {part.type} into {x.type}"
    )
    return b.op(x.type, text, [part, x], compute)


def shuffle(b, chain):
    x, (length, *rest) = chain[-1], chain[-1].type.shape
    y = _other(b, chain, [b.pick((length, length, b.between(1, 3))), *rest])
    total = length + y.type.shape[0]
    picks = [b.between(0, total - 1) for _ in range(b.between(1, total))]
    if b.chance(0.3):
        picks = list(range(total))[b.pick((0, length)) :][: b.pick((length, total))]
    if b.chance(0.1):
        picks[b.between(0, len(picks) - 1)] = -1
    poison = filled((1, *rest), lambda: None)
    return b.op(
        x.type.shaped([len(picks), *rest]),
        f"vector.shuffle {x}, {y} {picks} : {x.type}, {y.type}",
        [x, y],
        lambda p, q: np.concatenate([p, q, poison])[picks],
    )


def shape_cast(b, chain):
    x, shape = chain[-1], []
    rest = x.type.count
    for _ in range(b.between(0, 2)):
        shape.append(b.pick([n for n in range(1, rest + 1) if rest % n == 0]))
        rest //= shape[-1]
    type = x.type.shaped([*shape, rest])
    text = f"vector.shape_cast {x} : {x.type} to {type}"
    return b.op(type, text, [x], lambda v: v.reshape(type.shape))


def transpose(b, chain):
    x, rank = chain[-1], len(chain[-1].type.shape)
    order = b.rng.sample(range(rank), rank)
    type = x.type.shaped([x.type.shape[axis] for axis in order])
    text = f"vector.transpose {x}, {order} : {x.type} to {type}"
    return b.op(type, text, [x], lambda v: v.transpose(order))


def interleave(b, chain):
    x, (*rest, length) = chain[-1], chain[-1].type.shape
    if length % 2 == 0 and b.chance(0.6):
        half = x.type.shaped([*rest, length // 2])
        text = f"vector.deinterleave {x} : {x.type} -> {half}"
        halves = b.op_with_results(
            [half, half], text, [x], lambda v: (v[..., ::2], v[..., 1::2])
        )
        b.rng.shuffle(halves)
        chain.append(halves[0])
        return halves[1]
    y, type = _other(b, chain, x.type.shape), x.type.shaped([*rest, 2 * length])
    text = f"vector.interleave {x}, {y} : {x.type} -> {type}"
    return b.op(type, text, [x, y], lambda *xs: np.stack(xs, -1).reshape(type.shape))


def rebuild(b, chain):
    x = chain[-1]
    if x.type.count > 8:
        return x
    text = f"vector.to_elements {x} : {x.type}"
    parts = b.op_with_results([x.type.element] * x.type.count, text, [x], np.ravel)
    if b.chance(0.5):
        parts = [b.pick(parts) if b.chance(0.3) else part for part in parts]
    shape = b.pick((x.type.shape, x.type.shape[::-1], (b.between(1, len(parts)),)))
    return _from_elements(b, x.type.shaped(shape), parts[-math.prod(shape) :])


def bitcast(b, chain):
    x, source = chain[-1], chain[-1].type.element
    *rest, length = x.type.shape
    row_bits = length * source.bits
    elements = [*map(integer, (1, 4, 8, 16, 32, 64)), *FLOATS]
    fitting = [e for e in elements if row_bits % e.bits == 0 and row_bits <= 8 * e.bits]
    if source.kind == "index" or not fitting:
        return x
    target = b.pick(fitting)
    type = target.shaped([*rest, row_bits // target.bits])

    def compute(v):
        whole = unknown = 0
        for lane, element in enumerate(v.flat):
            bits = floats.bits_of(source, element)
            whole |= (bits or 0) << lane * source.bits
            unknown |= (
                wrap(-1, source.bits) if bits is None else 0
            ) << lane * source.bits
        lanes = [
            None
            if wrap(unknown >> shift, target.bits)
            else floats.with_bits(target, wrap(whole >> shift, target.bits))
            for shift in range(0, type.count * target.bits, target.bits)
        ]
        return array(lanes, type.shape)

    return b.op(type, f"vector.bitcast {x} : {x.type} to {type}", [x], compute)


ALL_LINKS = (
    *(extract, insert, broadcast, extract_slice, insert_slice, shuffle),
    *(shape_cast, transpose, interleave, rebuild, bitcast),
)
# Each family is a list of what may come at each place of the chain.
FAMILIES = (
    [ALL_LINKS] * 3,
    [ALL_LINKS, ALL_LINKS, (extract, extract_slice)],
    [(insert_slice,), (insert_slice, insert), (extract_slice, extract_slice, extract)],
    [(insert, transpose), (insert, transpose), (extract,)],
    [(broadcast, shape_cast, transpose, extract, extract_slice)] * 3,
)


def rearrange(b, chain, family):
    for links in family:
        shape = chain[-1].type.shape
        if math.prod(shape or ()) > MAX_ELEMENTS // 2:
            links = extract, extract_slice
        elif not shape:
            links = (broadcast,) if shape is None else (broadcast, extract, insert)
        chain.append(b.pick(links)(b, chain))
    return chain[-1]


def vector_chain(b):
    if b.chance(0.12):
        first = mask(b, b.shape())
    else:
        first = vector(b, b.number_type().shaped(() if b.chance(0.03) else b.shape()))
    return [rearrange(b, [first], b.pick(FAMILIES)[b.pick((0, 0, 1)) :])]
