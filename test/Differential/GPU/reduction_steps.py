"""The vector ops that combine elements: reductions, scans and products."""

import itertools

import float_semantics as floats
import numpy as np
import reduction_semantics as semantics
from builder import known, names
from edge_values import filled, ordinary_float
from integer_semantics import resize
from value_types import I8, I16, I32, array, elements_of
from vector_steps import mask, vector

# The axes of the two operands and of the result. Those that it lacks are reduced.
CONTRACTIONS = (
    *("k k ", "mk k m", "km k m", "k kn n", "mk kn mn", "mk nk mn", "km kn nm"),
    *("bk bk b", "bmk bkn bmn", "kl kl ", "kl lk ", "mkl lk m", "mk bk bm"),
)


def _terms(b, type):
    if type.kind == "float" and b.chance(0.5):
        return b.new(type, lambda: ordinary_float(b.rng, type))
    return b.operand(type) if type.shape is None else vector(b, type)


def _maybe_masked(b, shape, type, text, operands, compute):
    """Writes a maskable op. `compute` takes the mask, and then the operands."""
    if b.chance(0.65):
        all_on = np.ones(shape, bool)
        return b.op(type, text, operands, lambda *values: compute(all_on, *values))
    lanes = mask(b, shape)
    return b.op(
        type,
        f"vector.mask {lanes} {{ {text} }} : {lanes.type} -> {type}",
        [lanes, *operands],
        lambda on, *values: compute(known(on).astype(bool), *values),
    )


def _result(type, elements):
    return elements[0] if type.shape is None else array(elements, type.shape)


def reduction(b):
    type = b.number_type()
    kind, x = b.pick(semantics.kinds_of(type)), _terms(b, type.shaped(b.shape(1)))
    operands = [x, _terms(b, type)] if b.chance(0.5) else [x]

    def compute(on, v, *start):
        terms = [*start, *v[on]]
        return semantics.reduce(kind, type, b.flushes, terms) if terms else None

    text = f"vector.reduction <{kind}>, {names(operands)} : {x.type} into {type}"
    return [_maybe_masked(b, x.type.shape, type, text, operands, compute)]


def multi_reduction(b):
    element, shape = b.number_type(), b.shape()
    kind = b.pick(semantics.kinds_of(element))
    reduced = [axis for axis in range(len(shape)) if b.chance(0.55)]
    kept = [axis for axis in range(len(shape)) if axis not in reduced]
    type = element.shaped([shape[axis] for axis in kept] or None)
    x, start = _terms(b, element.shaped(shape)), _terms(b, type)

    def compute(on, v, starts):
        rows, lanes = (
            a.transpose(kept + reduced).reshape(type.count, -1) for a in (v, on)
        )
        results = [
            semantics.reduce(kind, element, b.flushes, [first, *row[row_on]])
            for first, row, row_on in zip(elements_of(starts), rows, lanes, strict=True)
        ]
        return _result(type, results)

    text = (
        f"vector.multi_reduction <{kind}>, {x}, {start} {reduced} : {x.type} to {type}"
    )
    return [_maybe_masked(b, shape, type, text, [x, start], compute)]


def scan(b):
    element, shape = b.number_type(), b.shape(most=8)
    kind, axis = b.pick(semantics.kinds_of(element)), b.between(0, len(shape) - 1)
    x, is_inclusive = _terms(b, element.shaped(shape)), b.chance(0.5)
    last_type = element.shaped(shape[:axis] + shape[axis + 1 :])
    if is_inclusive:  # The dialect does not say whether the initial value counts here.
        start = b.new(last_type, lambda: semantics.neutral(kind, element))
    else:
        start = _terms(b, last_type)

    def compute(v, starts):
        result = filled(shape, lambda: None)
        for place in np.ndindex(shape):
            others = place[:axis] + place[axis + 1 :]
            line = v[
                (*place[:axis], slice(place[axis] + is_inclusive), *place[axis + 1 :])
            ]
            terms = list(line) if is_inclusive else [starts[others], *line]
            result[place] = semantics.reduce(kind, element, b.flushes, terms)
        return result, result.take([-1], axis).reshape(last_type.shape)

    text = (
        f"vector.scan <{kind}>, {x}, {start} {{inclusive = {str(is_inclusive).lower()},"
        f" reduction_dim = {axis}}} : {x.type}, {last_type}"
    )
    results = b.op_with_results([x.type, last_type], text, [x, start], compute)
    return results[: b.between(1, 2)]


def _kind(b, element):
    return "add" if b.chance(0.7) else b.pick(semantics.kinds_of(element))


def contraction(b):
    element = source = b.pick(
        [x for x in (*b.integers, *b.floats) if x.kind != "index"]
    )
    if b.chance(0.25):
        source, element = b.pick((I8, I8, I16)), I32
    axes = b.pick(CONTRACTIONS).split(" ")
    letters = list(dict.fromkeys("".join(axes)))
    b.rng.shuffle(letters)
    sizes = {
        x: b.pick((1, 2, 2, 3) if len(letters) > 1 else (1, 3, 4, 8)) for x in letters
    }
    shapes = [[sizes[letter] for letter in each] for each in axes]
    type, kind = element.shaped(shapes[2] or None), _kind(b, element)
    operands = [*(_terms(b, source.shaped(x)) for x in shapes[:2]), _terms(b, type)]
    extend = resize(source.bits, element.bits, True)

    def compute(on, left, right, starts):
        pairs = {place: [] for place in np.ndindex(*shapes[2])}
        for point in itertools.product(*map(range, sizes.values())):
            at = dict(zip(letters, point, strict=True))
            first, second, place = (tuple(at[x] for x in each) for each in axes)
            pair = left[first], right[second]
            if source != element and None not in pair:
                pair = tuple(map(extend, pair))
            if on[point]:
                pairs[place].append(pair)
        results = [
            semantics.reduce_products(kind, element, b.flushes, start, each)
            for start, each in zip(elements_of(starts), pairs.values(), strict=True)
        ]
        return _result(type, results)

    maps = names(f"affine_map<({names(letters)}) -> ({names(each)})>" for each in axes)
    iterators = names('"parallel"' if x in axes[2] else '"reduction"' for x in letters)
    text = (
        f"vector.contract {{indexing_maps = [{maps}], iterator_types = [{iterators}],"
        f" kind = #vector.kind<{kind}>}} {names(operands)}"
        f" : {operands[0].type}, {operands[1].type} into {type}"
    )
    return [_maybe_masked(b, tuple(sizes.values()), type, text, operands, compute)]


def outer_product(b):
    element = b.number_type()
    x = _terms(b, element.shaped([b.between(1, 3)]))
    y = _terms(b, element.shaped([b.between(1, 3)] if b.chance(0.7) else None))
    type, kind = element.shaped(x.type.shape + (y.type.shape or ())), _kind(b, element)
    start = _terms(b, type)
    fma = floats.operation("math.fma", element, b.flushes)

    def lane(is_on, pair, first):
        if is_on and kind == "add" and element.kind == "float":
            return fma(*pair, first)
        return semantics.reduce_products(
            kind, element, b.flushes, first, [pair] * is_on
        )

    def compute(on, left, right, starts):
        pairs = itertools.product(left, elements_of(right))
        return array(
            list(map(lane, on.ravel().tolist(), pairs, starts.flat)), type.shape
        )

    text = (
        f"vector.outerproduct {x}, {y}, {start} {{kind = #vector.kind<{kind}>}}"
        f" : {x.type}, {y.type}"
    )
    return [_maybe_masked(b, type.shape, type, text, [x, y, start], compute)]


def plain_outer_product(b):
    element = b.number_type()
    x, y = (_terms(b, element.shaped([b.between(1, 3)])) for _ in range(2))
    type = element.shaped(x.type.shape + y.type.shape)

    def compute(left, right):
        pairs = itertools.product(left, right)
        products = [semantics.reduce("mul", element, b.flushes, p) for p in pairs]
        return array(products, type.shape)

    text = f"vector.outerproduct {x}, {y} : {x.type}, {y.type}"
    return [b.op(type, text, [x, y], compute)]


def fused_multiply_add(b):
    type = b.pick(b.floats).shaped(b.shape(most=4))
    operands = [_terms(b, type) for _ in range(3)]
    fma = floats.operation("math.fma", type, b.flushes)
    return [
        b.elementwise(type, f"vector.fma {names(operands)} : {type}", operands, fma)
    ]
