"""Memory, and the views of it that the memref dialect offers.

The evaluator holds a memref as a NumPy view, so aliases need no code of their own.
"""

import math
from typing import NamedTuple

import numpy as np
from builder import BUFFER, known, names
from edge_values import filled
from value_types import I64, Type, signed

SPACES = "#gpu.address_space<private>", "#gpu.address_space<workgroup>"


def _spell(number):
    return "?" if number is None else str(number)


def _times(x, y):
    return 0 if 0 in (x, y) else None if None in (x, y) else x * y


def _row_major(sizes, last=1):
    strides = [last]
    for size in sizes[:0:-1]:
        strides.insert(0, _times(strides[0], size))
    return tuple(strides[: len(sizes)])


class MemRef(NamedTuple):
    """A memref type, in which None is `?`, and the shape that it has at run time."""

    element: Type
    shape: tuple
    sizes: tuple
    layout: tuple | None = None  # The strides and the offset.
    space: str | None = None

    def __str__(self):
        parts = ["".join(f"{_spell(size)}x" for size in self.sizes) + str(self.element)]
        if self.layout:
            strides = names(map(_spell, self.strides))
            parts.append(f"strided<[{strides}], offset: {_spell(self.offset)}>")
        return f"memref<{names([*parts, self.space] if self.space else parts)}>"

    @property
    def strides(self):
        return self.layout[0] if self.layout else _row_major(self.sizes)

    @property
    def offset(self):
        return self.layout[1] if self.layout else 0


def _guard(b, name):
    """Bytes of the buffer that show a stray write."""
    pattern = filled((4,), lambda: 0x5A5A5A5A5A5A5A5A)
    b.add_slot(name, I64.shaped([4]), choose=lambda: pattern)


def shared_memory(b, element, shape):
    """A part of the buffer, which starts as an input and ends as a result."""
    if element.bits in (2, 4):  # The buffer's layout has no packed elements.
        element = b.index
    shape, choose = tuple(shape), b.chooser(element, None)
    start, shift = b.fresh(b.index), b.fresh(b.index)
    memory = b.fresh(MemRef(element, shape, shape))
    _guard(b, f"what lies before {memory}")
    slot = b.add_slot(
        memory.name,
        element.shaped(shape),
        choose=lambda: filled(shape, choose),
        is_written=True,
    )
    _guard(b, f"what lies after {memory}")
    b.step.loads += [
        f"{shift} = index.constant {slot.offset}",
        f"{start} = index.add %start, {shift}",
        f"{memory} = memref.view %buffer[{start}][] : {BUFFER} to {memory.type}",
    ]
    b.publish(memory)
    return memory


def allocate(b, type):
    """Memory of the work-item or its group, which holds anything at first."""
    name = "alloc" if type.space else "alloca"
    text = f"memref.{name}() : {type}"
    return b.op(type, text, [], lambda: filled(type.shape, lambda: None))


def copy(b, source, target):
    text = f"memref.copy {source}, {target} : {source.type} to {target.type}"
    b.effect(text, [source, target], lambda x, y: np.copyto(y, x))


def positions(b, indices):
    return tuple(signed(known(index), b.index.bits) for index in indices)


def _maybe_dynamic(b, number, share=0.2):
    """The spelling of a size or stride, and what the type knows of it."""
    if b.chance(share):
        return b.index_between(number, number), None
    return number, number


def subview(b, memory):
    type, axes = memory.type, []
    for extent in type.shape:
        step = b.pick((1, 1, 1, 2, 3))
        most = (extent - 1) // step + 1
        size = b.pick((most, b.between(1, most)))
        slack = extent - 1 - (size - 1) * step
        start = b.index_between(0, slack) if b.chance(0.4) else b.between(0, slack)
        axes.append((start, size, step))
    starts, shape, steps = zip(*axes, strict=True)
    size_texts, sizes = zip(*(_maybe_dynamic(b, x) for x in shape), strict=True)
    step_texts, known_steps = zip(
        *(_maybe_dynamic(b, x, 0.1) for x in steps), strict=True
    )
    strides = list(map(_times, type.strides, known_steps))
    terms = [
        _times(start if isinstance(start, int) else None, stride)
        for start, stride in zip(starts, type.strides, strict=True)
    ]
    offset = None if None in (type.offset, *terms) else type.offset + sum(terms)
    # With one unit axis, the types leave no doubt about which axis is dropped.
    drops = shape.count(1) == 1 and 1 in sizes and b.chance(0.6)
    kept = [axis for axis, size in enumerate(sizes) if not (drops and size == 1)]
    shape, sizes, strides = (tuple(x[i] for i in kept) for x in (shape, sizes, strides))
    result = MemRef(type.element, shape, sizes, (strides, offset), type.space)
    dynamic = [start for start in starts if not isinstance(start, int)]

    def view(array, *values):
        found, slices = iter(positions(b, values)), []
        for start, size, step in axes:
            first = start if isinstance(start, int) else next(found)
            slices.append(slice(first, first + size * step, step))
        return array[tuple(slices)].reshape(shape)

    text = (
        f"memref.subview {memory}[{names(starts)}] [{names(size_texts)}]"
        f" [{names(step_texts)}] : {type} to {result}"
    )
    return b.op(result, text, [memory, *dynamic], view)


def cast(b, memory):
    """Forgets some of what the type knows, and may then learn some of it again."""
    type = memory.type

    def forget():
        def blur(numbers):
            return tuple(None if b.chance(0.4) else number for number in numbers)

        has_layout = type.layout or b.chance(0.5)
        layout = (blur(type.strides), *blur([type.offset])) if has_layout else None
        return type._replace(sizes=blur(type.sizes), layout=layout)

    for result in (forget(), b.pick((type, forget())))[: b.between(1, 2)]:
        text = f"memref.cast {memory} : {memory.type} to {result}"
        memory = b.op(result, text, [memory], lambda array: array)
    return memory


def transpose(b, memory):
    type, rank = memory.type, len(memory.type.shape)
    order = b.rng.sample(range(rank), rank)
    shape, sizes, strides = (
        tuple(numbers[axis] for axis in order)
        for numbers in (type.shape, type.sizes, type.strides)
    )
    result = MemRef(type.element, shape, sizes, (strides, type.offset), type.space)
    text = (
        f"memref.transpose {memory} ({names(f'd{i}' for i in range(rank))})"
        f" -> ({names(f'd{i}' for i in order)}) : {type} to {result}"
    )
    return b.op(result, text, [memory], lambda array: array.transpose(order))


def _groups(rank, joined):
    """The reassociation in which the axis `joined` goes with the next."""
    groups = [[axis] for axis in range(rank)]
    groups[joined : joined + 2] = [[joined, joined + 1]]
    return groups


def _splice(numbers, axis, count, new):
    return (*numbers[:axis], *new, *numbers[axis + count :])


def expand(b, memory):
    type = memory.type
    axis = b.between(0, len(type.shape) - 1)
    extent = type.shape[axis]
    first = b.pick([n for n in range(1, extent + 1) if extent % n == 0])
    pair = first, extent // first
    known_pair = list(pair)
    if type.sizes[axis] is None:
        known_pair[b.between(0, 1)] = None
    shape, sizes = (
        _splice(type.shape, axis, 1, pair),
        _splice(type.sizes, axis, 1, known_pair),
    )
    strides = _splice(type.strides, axis, 1, _row_major(known_pair, type.strides[axis]))
    # MLIR takes a single unit stride at offset 0 for no layout at all.
    layout = None if type.layout in (None, ((1,), 0)) else (strides, type.offset)
    result = MemRef(type.element, shape, sizes, layout, type.space)
    output = [
        size or b.index_between(n, n) for size, n in zip(sizes, shape, strict=True)
    ]
    text = (
        f"memref.expand_shape {memory} {_groups(len(shape), axis)}"
        f" output_shape [{names(output)}] : {type} into {result}"
    )
    return b.op(result, text, [memory], lambda array: array.reshape(shape))


def collapse(b, memory):
    type, rank = memory.type, len(memory.type.shape)
    axis = b.between(0, max(rank - 2, 0))
    if rank < 2:
        return memory
    if type.layout:
        span = _times(type.strides[axis + 1], type.sizes[axis + 1])
        if span is None or span != type.strides[axis] or type.sizes[axis + 1] == 1:
            return memory
    shape = _splice(type.shape, axis, 2, [math.prod(type.shape[axis : axis + 2])])
    sizes = _splice(type.sizes, axis, 2, [_times(*type.sizes[axis : axis + 2])])
    layout = type.layout and (_splice(type.strides, axis, 1, []), type.offset)
    result = MemRef(type.element, shape, sizes, layout, type.space)
    text = (
        f"memref.collapse_shape {memory} {_groups(rank, axis)} : {type} into {result}"
    )
    return b.op(result, text, [memory], lambda array: array.reshape(shape))


def reshape(b, memory):
    """Flattens a memref without a layout, by a shape that lies in memory."""
    type, count = memory.type, math.prod(memory.type.shape)
    if type.layout:
        return memory
    extents = allocate(b, MemRef(b.index, (1,), (1,)))
    size, zero = b.index_between(count, count), b.literal(b.index, 0)
    b.line(f"memref.store {size}, {extents}[{zero}] : {extents.type}")
    b.memrefs.remove(extents)
    result = MemRef(type.element, (count,), (b.pick((count, None)),), None, type.space)
    text = f"memref.reshape {memory}({extents}) : ({type}, {extents.type}) -> {result}"
    return b.op(result, text, [memory], lambda array: array.reshape(count))


def reinterpret(b, memory, total):
    """A new layout, whose offset counts from the start of all `total` elements."""
    shape = b.shape(b.between(1, 2), most=total)
    strides = _row_major(shape) if b.chance(0.5) else _row_major(shape[::-1])[::-1]
    order = "C" if strides == _row_major(shape) else "F"
    first = start = b.between(0, total - math.prod(shape))
    flipped = [axis for axis in range(len(shape)) if b.chance(0.2)]
    start += sum((shape[axis] - 1) * strides[axis] for axis in flipped)
    strides = [-x if axis in flipped else x for axis, x in enumerate(strides)]
    (offset_text, offset), *rest = (
        _maybe_dynamic(b, x) for x in (start, *shape, *strides)
    )
    texts, numbers = zip(*rest, strict=True)
    rank, type = len(shape), memory.type
    result = MemRef(
        type.element, shape, numbers[:rank], (numbers[rank:], offset), type.space
    )

    def view(array):
        whole = array if array.base is None else array.base
        part = whole.reshape(-1)[first : first + math.prod(shape)]
        return np.flip(part.reshape(shape, order=order), flipped)

    text = (
        f"memref.reinterpret_cast {memory} to offset: [{offset_text}],"
        f" sizes: [{names(texts[:rank])}], strides: [{names(texts[rank:])}]"
        f" : {type} to {result}"
    )
    return b.op(result, text, [memory], view)


def views(b, memory, count):
    """A chain of views of a whole allocation."""
    total = math.prod(memory.type.shape)
    for _ in range(count):
        if not memory.type.shape:
            break
        if b.chance(0.08):
            memory = reinterpret(b, memory, total)
        elif b.chance(0.04):
            memory = reshape(b, memory)
        else:
            make = b.pick(
                (subview, subview, subview, cast, transpose, expand, collapse)
            )
            memory = make(b, memory)
    return memory
