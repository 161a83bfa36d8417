"""Allocations, copies and accesses to single elements, through views."""

import itertools

import integer_semantics as integers
from arithmetic_steps import mix, select
from builder import names
from control_steps import condition, write_for, write_if
from memrefs import SPACES, MemRef, allocate, copy, positions, shared_memory, views

# The kinds of memref.atomic_rmw, and the arith ops that they equal.
ATOMIC_KINDS = {
    **{name: name for name in ("addi", "muli", "andi", "ori", "xori")},
    **{name: f"{name}i" for name in ("mins", "maxs", "minu", "maxu")},
}


def _indices(b, memory):
    return [b.index_between(0, size - 1) for size in memory.type.shape]


def load(b, memory, indices):
    text = f"memref.load {memory}[{names(indices)}] : {memory.type}"
    return b.op(
        memory.type.element,
        text,
        [memory, *indices],
        lambda array, *place: array[positions(b, place)],
    )


def store(b, value, memory, indices):
    def perform(element, array, *place):
        array[positions(b, place)] = element

    text = f"memref.store {value}, {memory}[{names(indices)}] : {memory.type}"
    b.effect(text, [value, memory, *indices], perform)


def _atomic(b, memory):
    type, kind, indices = (
        memory.type.element,
        b.pick(list(ATOMIC_KINDS)),
        _indices(b, memory),
    )
    value, combine = b.new(type), integers.binary(ATOMIC_KINDS[kind], type.bits)

    def perform(operand, array, *place):
        old = array[positions(b, place)]
        array[positions(b, place)] = combine(old, operand)
        return old

    text = (
        f"memref.atomic_rmw {kind} {value}, {memory}[{names(indices)}]"
        f" : ({type}, {memory.type}) -> {type}"
    )
    return b.op(type, text, [value, memory, *indices], perform)


def _size(b, memory):
    axis = b.index_between(0, len(memory.type.shape) - 1)
    text = f"memref.dim {memory}, {axis} : {memory.type}"
    return b.op(b.index, text, [memory, axis], lambda array, n: array.shape[n])


def _metadata(b, memory):
    """Takes a memref apart and puts it together again."""
    type, rank = memory.type, len(memory.type.shape)
    base = MemRef(type.element, (), (), None, type.space)
    base, offset, *numbers = b.define(
        [base, *[b.index] * (1 + 2 * rank)],
        f"memref.extract_strided_metadata {memory} : {type}"
        f" -> {names([base, *['index'] * (1 + 2 * rank)])}",
    )
    unknown = (None,) * rank
    result = type._replace(sizes=unknown, layout=(unknown, None))
    text = (
        f"memref.reinterpret_cast {base} to offset: [{offset}],"
        f" sizes: [{names(numbers[:rank])}], strides: [{names(numbers[rank:])}]"
        f" : {base.type} to {result}"
    )
    return b.op(result, text, [memory], lambda array: array)


def element_access(b):
    """Reads or changes one element of a memref in scope."""
    memory = b.memrefs[-1] if b.chance(0.6) else b.pick(b.memrefs)
    type = memory.type.element
    if b.chance(0.05):
        memory = _metadata(b, memory)
    if b.chance(0.08) and memory.type.shape:
        return [_size(b, memory)]
    if b.chance(0.08) and type.kind == "int" and type.bits in (8, 16, 32, 64):
        return [_atomic(b, memory)]
    if b.chance(0.3):
        store(b, b.operand(type), memory, _indices(b, memory))
        return []
    old = load(b, memory, _indices(b, memory))
    if b.chance(0.5):
        store(b, mix(b, old), memory, _indices(b, memory))
    return [old]


def _accesses(b):
    return [value for _ in range(b.between(1, 3)) for value in element_access(b)]


def _loop_of(b, initial, write_body):
    count = b.new(b.index, lambda: b.between(0, 4))
    bounds = [b.literal(b.index, 0), count, b.literal(b.index, 1)]
    return write_for(b, bounds, initial, write_body)


def _in_a_region(b, _):
    _accesses(b)
    return []


def viewed_memory(b):
    views(b, shared_memory(b, b.number_type(), b.shape(most=24)), b.between(1, 3))
    if b.chance(0.15):
        _loop_of(b, [], _in_a_region)
    elif b.chance(0.15):
        write_if(b, condition(b), [], _in_a_region)
    return _accesses(b)


def copied_memory(b):
    source = views(b, shared_memory(b, b.number_type(), b.shape()), b.between(0, 2))
    element, shape = source.type.element, source.type.shape
    if b.chance(0.6):
        own = allocate(b, MemRef(element, shape, shape, None, b.pick((None, *SPACES))))
        copy(b, source, own)
        views(b, own, b.between(0, 1))
        element_access(b)
        source = b.pick(
            [each for each in b.memrefs if each.type.element == element][-2:]
        )
    copy(b, source, shared_memory(b, element, source.type.shape))
    return []


def _filled(b, type, make_element):
    memory = allocate(b, type)
    for place in itertools.product(*map(range, type.shape)):
        store(b, make_element(), memory, [b.literal(b.index, n) for n in place])
    return memory


def own_memory(b):
    element, shape = b.number_type(), b.shape(most=4)
    type = MemRef(element, shape, shape, None, b.pick((None, None, *SPACES)))
    memory = _filled(b, type, lambda: b.operand(element))
    if b.chance(0.3):
        other = _filled(b, type, lambda: b.operand(element))
        select(b, condition(b), memory, other)
    elif element.bits not in (2, 4):
        views(b, memory, b.between(0, 1))
    return [*_accesses(b), load(b, memory, _indices(b, memory))]


def carried_memory(b):
    """A loop that passes on memory, which it may allocate afresh in each iteration."""
    element, shape = b.number_type(), (b.between(1, 2),)
    type = MemRef(element, shape, shape, None, b.pick(SPACES))
    initial = [_filled(b, type, lambda: b.new(element)) for _ in range(b.between(1, 2))]

    def derive(b, old):
        def make_element():
            source = b.pick(old)
            return mix(b, load(b, source, _indices(b, source)))

        return [_filled(b, type, make_element)] if b.chance(0.8) else old[-1:]

    def body(b, old):
        if b.chance(0.2):
            new = write_if(b, condition(b), old[:1], lambda b, _: derive(b, old))
        else:
            new = derive(b, old)
        if b.chance(0.3):
            element_access(b)
        return [*new, old[0]][: len(old)]

    results = _loop_of(b, initial, body)
    return [load(b, memory, _indices(b, memory)) for memory in results]
