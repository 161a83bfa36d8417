"""The vector ops that read and write memory.

Each access is described by the place in the memref that each of its lanes touches,
which is None for a lane that is off or, where that is allowed, out of bounds.
"""

import numpy as np
from builder import known, names
from memref_steps import element_access
from memrefs import positions, shared_memory, views
from value_types import I32, I64, Undefined, array, signed
from vector_steps import FAMILIES, mask, rearrange, vector


def _checked(memory, place):
    if not all(0 <= x < size for x, size in zip(place, memory.shape, strict=True)):
        raise Undefined
    return place


def _read(b, type, text, memory, operands, find_places, otherwise):
    def compute(source, fallback, *values):
        is_vector = isinstance(fallback, np.ndarray)
        lanes = [
            source[_checked(source, place)]
            if place is not None
            else (fallback.flat[lane] if is_vector else fallback)
            for lane, place in enumerate(find_places(*values))
        ]
        return array(lanes, type.shape)

    return b.op(type, text, [memory, otherwise or memory, *operands], compute)


def _write(b, value, text, memory, operands, find_places):
    def perform(target, lanes, *values):
        written = set()
        for place, element in zip(find_places(*values), lanes.flat, strict=True):
            if place in written:
                raise Undefined
            if place is not None:
                target[_checked(target, place)] = element
                written.add(place)

    b.effect(text, [memory, value, *operands], perform)


class Transfer:
    """The part of a memref that a transfer_read or a transfer_write covers."""

    def __init__(self, b, memory, may_broadcast):
        self.b, self.memory, extents = b, memory, memory.type.shape
        rank = len(extents)
        count = b.between(min(rank, 1), min(rank, 3)) if b.chance(0.95) else 0
        # The memref's axis for each of the vector's, or None for a broadcast.
        self.axes = list(range(rank - count, rank))
        if b.chance(0.4):
            self.axes = b.rng.sample(range(rank), count)
        if may_broadcast and count < 3 and b.chance(0.25):
            self.axes = self.axes[b.between(0, 1) :]
            self.axes.insert(b.between(0, len(self.axes)), None)
        self.shape = b.shape(len(self.axes), most=8)
        self.in_bounds = [
            axis is None or (size <= extents[axis] and b.chance(0.5))
            for axis, size in zip(self.axes, self.shape, strict=True)
        ]
        limits = [(0, extent - 1) for extent in extents]
        for axis, size, fits in zip(self.axes, self.shape, self.in_bounds, strict=True):
            if axis is not None:
                extent = extents[axis]
                limits[axis] = (0, extent - size) if fits else (-min(size, 2), extent)
        self.indices = [
            b.new(b.index) if low < 0 and b.chance(0.1) else b.index_between(low, high)
            for low, high in limits
        ]
        # A mask has the memref's order of axes, and no broadcast ones.
        self.mask_axes = sorted(axis for axis in self.axes if axis is not None)
        self.masks = []
        if self.mask_axes and b.chance(0.4):
            sizes = [self.shape[self.axes.index(axis)] for axis in self.mask_axes]
            self.masks = [mask(b, sizes)]
        self.type = memory.type.element.shaped(self.shape)

    def places(self, *values):
        extents = self.memory.type.shape
        start = positions(self.b, values[: len(extents)])
        masks = [known(each) for each in values[len(extents) :]]
        for lane in np.ndindex(self.shape):
            moves = dict(zip(self.axes, lane, strict=True))
            place = tuple(x + moves.get(axis, 0) for axis, x in enumerate(start))
            is_on = all(on[tuple(moves[x] for x in self.mask_axes)] for on in masks)
            is_inside = all(0 <= place[x] < extents[x] for x in self.mask_axes)
            yield place if is_on and is_inside else None

    def spell(self, head, tail, result):
        """The op, with its mask as an operand or as a vector.mask around it."""
        rank = len(self.memory.type.shape)
        results = names("0" if axis is None else f"d{axis}" for axis in self.axes)
        attributes = (
            f"{{in_bounds = {str(self.in_bounds).lower()}, permutation_map ="
            f" affine_map<({names(f'd{x}' for x in range(rank))}) -> ({results})>}}"
        )
        if self.masks and self.b.chance(0.4):
            (lanes,) = self.masks
            inner = f"{head} {attributes} : {tail}"
            return f"vector.mask {lanes} {{ {inner} }} : {lanes.type}{result}"
        return f"{names([head, *self.masks])} {attributes} : {tail}"

    def read(self):
        b, memory, type = self.b, self.memory, self.type
        padding = b.new(type.element)
        head = f"vector.transfer_read {memory}[{names(self.indices)}], {padding}"
        text = self.spell(head, f"{memory.type}, {type}", f" -> {type}")
        operands = self.indices + self.masks
        return _read(b, type, text, memory, operands, self.places, padding)

    def write(self, value):
        memory = self.memory
        head = f"vector.transfer_write {value}, {memory}[{names(self.indices)}]"
        text = self.spell(head, f"{self.type}, {memory.type}", "")
        _write(self.b, value, text, memory, self.indices + self.masks, self.places)


def _memory(b):
    whole = shared_memory(b, b.number_type(), b.shape(most=24))
    return views(b, whole, b.pick((0, 0, 1, 1, 2)))


def _use(b, value):
    """A vector that was read, or a part of it, which folders may read directly."""
    return rearrange(b, [value], FAMILIES[1][-1:]) if b.chance(0.25) else value


def transfer_read(b):
    return [_use(b, Transfer(b, _memory(b), True).read())]


def transfer_write(b):
    """A write, which may be repeated or read back after another access."""
    transfer = Transfer(b, _memory(b), False)
    transfer.write(transfer.read() if b.chance(0.1) else vector(b, transfer.type))
    if b.chance(0.6):
        return []
    results = element_access(b) if b.chance(0.3) else []
    if b.chance(0.3):
        transfer.masks = []
    if b.chance(0.3):
        transfer.write(vector(b, transfer.type))
        return results
    return [*results, transfer.read()]


def _row_memory(b):
    """A memref whose last axis is contiguous, as all but the transfers need."""
    memory = _memory(b)
    return memory if memory.type.strides[-1:] == (1,) else b.memrefs[0]


def _start(b, memory, last_low, last_high):
    *leading, _ = memory.type.shape
    indices = [b.index_between(0, size - 1) for size in leading]
    return [*indices, b.index_between(last_low, last_high)]


def _along_row(b, indices, moves):
    *leading, last = positions(b, indices)
    return [None if move is None else (*leading, last + move) for move in moves]


def load_or_store(b):
    memory = _row_memory(b)
    extents = memory.type.shape
    count = b.between(1, len(extents))
    box = [1] * (len(extents) - count) + [b.between(1, x) for x in extents[-count:]]
    indices = [
        b.index_between(0, x - size) for x, size in zip(extents, box, strict=True)
    ]
    type = memory.type.element.shaped(box[-count:])

    def places(*values):
        return [tuple(np.add(positions(b, values), lane)) for lane in np.ndindex(*box)]

    tail = f"{memory}[{names(indices)}] : {memory.type}, {type}"
    if b.chance(0.5):
        return [
            _use(
                b, _read(b, type, f"vector.load {tail}", memory, indices, places, None)
            )
        ]
    value = vector(b, type)
    _write(b, value, f"vector.store {value}, {tail}", memory, indices, places)
    return []


def masked_access(b):
    memory, is_packed = _row_memory(b), b.chance(0.4)
    extent = memory.type.shape[-1]
    type = memory.type.element.shaped([b.between(1, min(extent + 1, 8))])
    indices = _start(
        b, memory, 0, min(max(extent - type.count + b.between(0, 1), 0), extent - 1)
    )
    lanes, value = mask(b, type.shape), vector(b, type)

    def places(on, *values):
        known(on)
        moves = np.cumsum(on) - 1 if is_packed else range(len(on))
        return _along_row(
            b, values, [x if y else None for x, y in zip(moves, on, strict=True)]
        )

    tail = f"{memory}[{names(indices)}], {lanes}, {value}"
    tail += f" : {memory.type}, {lanes.type}, {type}"
    if b.chance(0.5):
        text = (
            f"vector.{'expandload' if is_packed else 'maskedload'} {tail} into {type}"
        )
        return [_read(b, type, text, memory, [lanes, *indices], places, value)]
    text = f"vector.{'compressstore' if is_packed else 'maskedstore'} {tail}"
    _write(b, value, text, memory, [lanes, *indices], places)
    return []


def gather_or_scatter(b):
    memory, is_gather = _row_memory(b), b.chance(0.6)
    extent = memory.type.shape[-1]
    shape = b.shape(b.between(1, 2), most=6 if is_gather else extent)
    type, first = memory.type.element.shaped(shape), b.between(0, extent - 1)
    move_type = b.pick((I32, I64, b.index)).shaped(shape)

    def choose():
        choices = range(-first, extent - first)
        if b.chance(0.2):
            moves = range(b.between(0, 1), type.count + 1)[: type.count]
        else:
            pick = b.rng.choices if is_gather else b.rng.sample
            moves = pick(choices, k=type.count)
        return array([move % (1 << move_type.bits) for move in moves], shape)

    is_constant = b.chance(0.4)
    moves = (
        b.literal(move_type, choose())
        if is_constant
        else b.whole_input(move_type, choose)
    )
    indices, lanes, value = (
        _start(b, memory, first, first),
        mask(b, shape),
        vector(b, type),
    )

    def places(on, offsets, *values):
        pairs = zip(offsets.flat, known(on).flat, strict=True)
        return _along_row(
            b, values, [signed(x, move_type.bits) if y else None for x, y in pairs]
        )

    tail = (
        f"{memory}[{names(indices)}] [{moves}], {lanes}, {value}"
        f" : {memory.type}, {move_type}, {lanes.type}, {type}"
    )
    operands = [lanes, moves, *indices]
    if is_gather:
        return [
            _read(
                b,
                type,
                f"vector.gather {tail} into {type}",
                memory,
                operands,
                places,
                value,
            )
        ]
    _write(b, value, f"vector.scatter {tail}", memory, operands, places)
    return []
