"""Writes a program's MLIR text and, beside each op, the action that evaluates it.

A program is a list of steps. Each is a few related ops with the inputs that they
load and the results that they store. It runs on ROWS sets of inputs. A step is
evaluated as soon as it is written: a row that has undefined behaviour gets other
inputs, and if those do not help, the step is dropped.
"""

import random
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from edge_values import filled, random_element
from value_types import (
    FLOATS,
    I1,
    Type,
    Undefined,
    elements_of,
    integer,
    spell,
    wrap,
)

ROWS = 8
ATTEMPTS_PER_ROW = 6
BUFFER = "memref<?xi8>"
ALIGNMENT = 16
ODD_WIDTHS = 1, 1, 2, 4, 7, 13, 24, 33, 48, 72, 128


class Configuration(NamedTuple):
    target: str
    index_bits: int
    optimize: bool

    @property
    def is_vulkan(self):
        return self.target.startswith("vulkan")

    def options(self):
        options = [f"--target-env={self.target}", f"--index-bitwidth={self.index_bits}"]
        return options if self.optimize else [*options, "-O0"]


class Value(NamedTuple):
    name: str
    type: object

    def __str__(self):
        return self.name


@dataclass(eq=False)
class Slot:
    """The place of an input or a result in the buffer, with its value in each row."""

    name: str
    type: Type
    offset: int
    choose: object = None
    is_written: bool = False
    initial: list = field(default_factory=lambda: [None] * ROWS)
    expected: list = field(default_factory=lambda: [None] * ROWS)


@dataclass(eq=False)
class Step:
    name: str
    loads: list = field(default_factory=list)
    lines: list = field(default_factory=list)
    slots: list = field(default_factory=list)


@dataclass(eq=False)
class Region:
    arguments: list
    actions: list = field(default_factory=list)
    results: list = field(default_factory=list)

    def run(self, state, *arguments):
        for argument, value in zip(self.arguments, arguments, strict=True):
            state[argument.name] = value
        for action in self.actions:
            action(state)
        return [state[result.name] for result in self.results]


def names(values):
    return ", ".join(map(str, values))


def types(values):
    return ", ".join(str(value.type) for value in values)


def typed(values):
    """The operands of a terminator."""
    return f"{names(values)} : {types(values)}" if values else ""


def known(*values):
    """Where control or an address depends on a value, poison is undefined."""
    for value in values:
        if value is None or (isinstance(value, np.ndarray) and None in value.flat):
            raise Undefined
    return values[0] if len(values) == 1 else values


def strict(function):
    """`function`, but with poison for a result if an operand is poison."""
    return lambda *operands: None if None in operands else function(*operands)


def stored_type(type):
    """The type in which a value crosses the buffer: odd integers are widened."""
    if type.kind == "int" and type.bits != 8 * type.bytes:
        return integer(8 * type.bytes).shaped(type.shape)
    return type


class Builder:
    def __init__(self, seed, configuration, nested_steps):
        self.rng = rng = random.Random(seed)
        self.flushes = configuration.is_vulkan
        self.index = Type("index", "index", configuration.index_bits)
        self.nested_steps = nested_steps
        self.steps, self.size, self.count, self.viewed = [], 0, 0, {}
        self.states = [{"%row": row} for row in range(ROWS)]
        self.step, self.block, self.depth = None, None, 0
        # The numbers and vectors in scope, and those that affine ops may take.
        self.scope = [Value("%row", self.index)]
        self.symbols, self.dimensions = list(self.scope), []
        self.memrefs = []
        # With few types in a program, its steps often use each other's results.
        widths = (
            8,
            8,
            16,
            32,
            32,
            64,
            64,
            rng.choice(ODD_WIDTHS),
            rng.choice(ODD_WIDTHS),
        )
        self.integers = [self.index, *map(integer, rng.sample(widths, 2))]
        self.floats = rng.sample([*FLOATS, FLOATS[2]], 2)
        self.constant_share = rng.choice((0.15, 0.3, 0.3, 0.8))

    # Choices

    def pick(self, choices):
        return self.rng.choice(choices)

    def chance(self, probability):
        return self.rng.random() < probability

    def between(self, low, high):
        return self.rng.randint(low, high)

    def number_type(self):
        return self.pick(self.floats if self.chance(0.3) else self.integers)

    def shape(self, rank=None, most=12):
        rank = self.pick((1, 1, 2, 2, 2, 3)) if rank is None else rank
        sizes = (1, 2, 3, 4, 4, 5, 8) if rank == 1 else (1, 2, 2, 3, 4)
        while True:
            shape = tuple(self.pick(sizes) for _ in range(rank))
            if np.prod(shape) <= most:
                return shape

    def recent(self, accepts):
        """A value in scope whose type is accepted, most often the last, or None."""
        found = [value for value in self.scope if accepts(value.type)]
        if not found:
            return None
        return found[-1] if self.chance(0.6) else self.pick(found)

    # Ops

    def fresh(self, type):
        self.count += 1
        return Value(f"%{self.count}", type)

    def line(self, text):
        self.step.lines.append("  " * self.depth + text)

    def define(self, result_types, text):
        """Writes an op, or its first line, and returns its results."""
        results = [self.fresh(type) for type in result_types]
        self.line(f"{names(results)} = {text}" if results else text)
        return results

    def evaluate(self, results, compute):
        """Brings `results` into scope, as what `compute` makes of the state."""

        def action(state):
            values = compute(state)
            for result, value in zip(results, values if results else (), strict=True):
                state[result.name] = value

        self.block.actions.append(action)
        for result in results:
            self.publish(result)
        return list(results)

    def publish(self, value):
        if not isinstance(value.type, Type):
            self.memrefs.append(value)
            return
        self.scope.append(value)
        if self.depth == 0 and value.type == self.index:
            self.symbols.append(value)

    def op_with_results(self, result_types, text, operands, compute):
        keys = [operand.name for operand in operands]
        return self.evaluate(
            self.define(result_types, text),
            lambda state: compute(*[state[key] for key in keys]),
        )

    def op(self, type, text, operands, compute):
        return self.op_with_results(
            [type], text, operands, lambda *values: (compute(*values),)
        )[0]

    def effect(self, text, operands, perform):
        self.op_with_results([], text, operands, perform)

    def elementwise(self, type, text, operands, compute):
        if type.shape is None:
            return self.op(type, text, operands, compute)

        def on_vectors(*vectors):
            lanes = map(compute, *(vector.flat for vector in vectors))
            return filled(type.shape, lanes.__next__)

        return self.op(type, text, operands, on_vectors)

    @contextmanager
    def region(self, arguments=()):
        outer = self.block, self.scope, self.memrefs, self.dimensions
        self.block = Region(list(arguments))
        self.scope, self.memrefs, self.dimensions = map(list, outer[1:])
        self.depth += 1
        for argument in arguments:
            self.publish(argument)
        yield self.block
        self.depth -= 1
        self.block, self.scope, self.memrefs, self.dimensions = outer

    def end_region(self, terminator, results):
        self.block.results = list(results)
        self.line(f"{terminator} {typed(results)}".rstrip())

    # Operands

    def literal(self, type, value):
        """A constant, which later steps do not pick up as an operand."""
        if type.is_integer and type.shape is None:
            value = wrap(value, type.bits)
        if type.kind == "complex":
            parts = (f"{spell(type.part, part)} : {type.part}" for part in value)
            text = f"complex.constant [{', '.join(parts)}] : {type}"
        elif type.shape is not None:
            text = f"arith.constant dense<{spell(type, value)}> : {type}"
        elif type == I1:
            text = f"arith.constant {spell(type, value)}"
        elif type.kind == "index" and self.chance(0.2):
            text = f"index.constant {spell(type, value)}"
        else:
            text = f"arith.constant {spell(type, value)} : {type}"
        (result,) = self.define([type], text)
        self.block.actions.append(lambda state: state.__setitem__(result.name, value))
        return result

    def chooser(self, type, choose):
        if choose is None:
            return lambda: random_element(self.rng, type)
        return (lambda: wrap(choose(), type.bits)) if type.is_integer else choose

    def constant(self, type, choose=None):
        choose = self.chooser(type, choose)
        if self.chance(0.4):
            splat = choose()
            return self.literal(type, filled(type.shape, lambda: splat))
        return self.literal(type, filled(type.shape, choose))

    def input(self, type, choose=None):
        """A value that the compiler cannot know, loaded before the step's ops."""
        choose = self.chooser(type, choose)
        return self.whole_input(type, lambda: filled(type.shape, choose))

    def whole_input(self, type, choose):
        stored, lines = stored_type(type), self.step.loads
        slot = self.add_slot(None, stored, choose=choose)
        address = self.address(stored, slot.offset, lines)
        if type.shape is None:
            texts = [f"memref.load {address}"]
        else:
            flat = stored.shaped([type.count])
            texts = [f"vector.load {address}, {flat}"]
            if flat != stored:
                texts.append(f"vector.shape_cast {{}} : {flat} to {stored}")
        if stored != type:
            texts.append(f"arith.trunci {{}} : {stored} to {type}")
        value = None
        for text in texts:
            text, value = text.format(value), self.fresh(type)
            lines.append(f"{value} = {text}")
        slot.name = value.name
        return value

    def new(self, type, choose=None):
        """A constant or an input, whose elements come from `choose` if it is given."""
        make = self.constant if self.chance(self.constant_share) else self.input
        return make(type, choose)

    def operand(self, type):
        earlier = self.chance(0.55) and self.recent(type.__eq__)
        return earlier or self.new(type)

    def index_between(self, low, high):
        if self.chance(0.45):
            return self.literal(self.index, self.between(low, high))
        return self.input(self.index, lambda: self.between(low, high))

    # The buffer

    def add_slot(self, name, type, **details):
        slot = Slot(name, type, self.size, **details)
        self.size += -(-type.count * type.bytes // ALIGNMENT) * ALIGNMENT
        self.step.slots.append(slot)
        return slot

    def address(self, type, offset, lines):
        """Spells the element at a byte offset, in a view of the buffer as `type`."""
        element, position = type.element, self.fresh(self.index)
        view = "%" + element.name.replace("<", "_").rstrip(">")
        self.viewed[view] = element
        lines.append(f"{position} = index.constant {offset // element.bytes}")
        return f"{view}[{position}] : memref<?x{element}>"

    def store_result(self, value):
        type, stored = value.type, stored_type(value.type)
        slot = self.add_slot(value.name, type, is_written=True)
        if stored != type:
            extend = self.pick(("arith.extsi", "arith.extui"))
            (value,) = self.define([stored], f"{extend} {value} : {type} to {stored}")
        address = self.address(stored, slot.offset, self.step.lines)
        if type.shape is None:
            self.line(f"memref.store {value}, {address}")
            return
        flat = stored.shaped([type.count])
        if flat != stored:
            text = f"vector.shape_cast {value} : {stored} to {flat}"
            (value,) = self.define([flat], text)
        self.line(f"vector.store {value}, {address}, {flat}")

    # Steps

    def add_step(self, write):
        """Adds the step that `write` makes, unless it cannot be given a meaning."""
        before = self.size, len(self.scope), len(self.symbols)
        self.step, self.block = Step(write.__name__), Region([])
        self.memrefs = []  # No memory outlives its step, so a step can run again.
        for result in dict.fromkeys(write(self)):
            self.store_result(result)
        outcomes = []
        for row in range(ROWS):
            outcomes.append(self.run_row(row))
            if outcomes[-1] == "undefined":
                break
        if "undefined" not in outcomes and "checked" in outcomes:
            self.steps.append(self.step)
            return True
        self.size = before[0]
        del self.scope[before[1] :], self.symbols[before[2] :]
        return False

    def run_row(self, row):
        """Looks for inputs with which the step is defined and has a known result."""
        state, slots = self.states[row], self.step.slots
        inputs = [slot for slot in slots if slot.choose]
        attempts = ATTEMPTS_PER_ROW if inputs else 1
        for attempt in range(attempts + 1):
            for slot in inputs:
                # The last resort is what served the first row.
                is_copy = row and attempt == attempts
                value = slot.initial[row] = (
                    slot.initial[0] if is_copy else slot.choose()
                )
                state[slot.name] = value.copy() if slot.is_written else value
            try:
                self.block.run(state)
            except Undefined:
                continue
            for slot in slots:
                slot.expected[row] = state[slot.name]
            written = [slot.expected[row] for slot in slots if slot.is_written]
            if any(x is not None for each in written for x in elements_of(each)):
                return "checked"
            if attempt >= min(2, attempts - 1):
                return "open"
        return "undefined"

    def nest(self, most=2):
        """Writes a few steps into the current region."""
        for _ in range(
            self.between(0, most) if self.depth < 3 and self.nested_steps else 0
        ):
            self.pick(self.nested_steps)(self)
