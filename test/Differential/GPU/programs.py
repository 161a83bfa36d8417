"""Random programs, each of which depends only on its seed and its configuration."""

import re

import affine_steps
import arithmetic_steps
import complex_steps
import control_steps
import memref_steps
import reduction_steps
import transfer_steps
import vector_steps
from builder import BUFFER, Builder
from value_types import allows, elements_of, from_bits, signed, to_bits

STEPS_PER_PROGRAM = 3
ATTEMPTS_PER_PROGRAM = 40

# How often each step is picked at the top of a program, and inside a region.
WEIGHTS = {
    arithmetic_steps.integer_chain: (40, 12),
    arithmetic_steps.cast_chain: (20, 3),
    arithmetic_steps.op_on_casts: (6, 1),
    arithmetic_steps.comparisons: (8, 3),
    arithmetic_steps.extended_arithmetic: (3, 1),
    arithmetic_steps.integer_function: (3, 1),
    arithmetic_steps.float_chain: (12, 2),
    arithmetic_steps.float_class: (1, 0),
    arithmetic_steps.float_function: (3, 0),
    arithmetic_steps.small_floats: (2, 0),
    arithmetic_steps.poison: (1, 0),
    complex_steps.complex_chain: (5, 0),
    control_steps.for_loop: (8, 2),
    control_steps.while_loop: (5, 1),
    control_steps.branch: (4, 3),
    control_steps.index_switch: (3, 1),
    control_steps.execute_region: (1, 1),
    control_steps.parallel_loop: (2, 0),
    affine_steps.affine_chain: (8, 2),
    affine_steps.affine_loop: (3, 0),
    affine_steps.affine_branch: (2, 1),
    affine_steps.affine_parallel: (2, 0),
    affine_steps.affine_memory: (1, 0),
    affine_steps.linearization: (4, 1),
    memref_steps.viewed_memory: (6, 0),
    memref_steps.copied_memory: (2, 0),
    memref_steps.own_memory: (2, 0),
    memref_steps.carried_memory: (1, 0),
    vector_steps.vector_chain: (16, 1),
    reduction_steps.reduction: (3, 0),
    reduction_steps.multi_reduction: (3, 0),
    reduction_steps.scan: (1, 0),
    reduction_steps.contraction: (2, 0),
    reduction_steps.outer_product: (1, 0),
    reduction_steps.plain_outer_product: (1, 0),
    reduction_steps.fused_multiply_add: (1, 0),
    transfer_steps.transfer_read: (4, 0),
    transfer_steps.transfer_write: (4, 0),
    transfer_steps.load_or_store: (2, 0),
    transfer_steps.masked_access: (2, 0),
    transfer_steps.gather_or_scatter: (2, 0),
}
STEPS = {step.__name__: step for step in WEIGHTS}


class Program:
    """A function of the buffer, in which it owns `size` bytes from `%start` on."""

    def __init__(self, seed, configuration, step_names=STEPS):
        choices = [STEPS[name] for name in step_names]
        nested = [step for step in choices for _ in range(WEIGHTS[step][1])]
        builder = Builder(seed, configuration, nested)
        weights = [WEIGHTS[step][0] for step in choices]
        for step in builder.rng.choices(choices, weights, k=ATTEMPTS_PER_PROGRAM):
            if builder.add_step(step) and len(builder.steps) == STEPS_PER_PROGRAM:
                break
        self.seed, self.steps, self.size = seed, builder.steps, builder.size
        self.name = f"@program{seed}"
        lines = []
        for view, element in builder.viewed.items():
            lines += [
                f"{view}_count = index.constant {self.size // element.bytes}",
                f"{view} = memref.view %buffer[%start][{view}_count]"
                f" : {BUFFER} to memref<?x{element}>",
            ]
        for step in self.steps:
            lines += [f"// {step.name}", *step.loads, *step.lines]
        self.lines = [
            f"func.func private {self.name}(%buffer: {BUFFER}, %start: index,"
            " %row: index) {",
            *(f"  {line}" for line in (*lines, "return")),
            "}",
        ]

    def initial_bytes(self, row):
        data = bytearray(b"\xa5" * self.size)
        for slot in (slot for step in self.steps for slot in step.slots if slot.choose):
            type = slot.type
            encoded = b"".join(
                to_bits(type, element).to_bytes(type.bytes, "little")
                for element in elements_of(slot.initial[row])
            )
            data[slot.offset : slot.offset + len(encoded)] = encoded
        return data

    def difference(self, rows):
        """Describes the first step whose part of the final bytes is wrong, if any."""
        for number, step in enumerate(self.steps, 1):
            for row, data in enumerate(rows):
                for slot in step.slots:
                    expected, actual = (
                        elements_of(slot.expected[row]),
                        _decode(slot, data),
                    )
                    if not all(
                        map(allows, [slot.type] * len(actual), expected, actual)
                    ):
                        return "\n    ".join(
                            [
                                f"step {number}, {step.name}, differs in row {row}",
                                f"{slot.name} is {_show(slot.type, actual)}",
                                f"and should be {_show(slot.type, expected)}",
                                *self.inputs_text(step, row),
                                *step.lines,
                            ]
                        )
        return None

    def inputs_text(self, step, row):
        """The values that a step takes from the buffer and from the steps before."""
        used = set(re.findall(r"%\w+", " ".join(step.lines)))
        earlier = self.steps[: self.steps.index(step) + 1]
        for slot in (slot for each in earlier for slot in each.slots):
            if slot.name in used and (slot.choose or slot not in step.slots):
                value = slot.initial[row] if slot.choose else slot.expected[row]
                yield f"// {slot.name} is {_show(slot.type, elements_of(value))}"


def _decode(slot, data):
    size = slot.type.bytes
    starts = range(slot.offset, slot.offset + size * slot.type.count, size)
    return [
        from_bits(slot.type, int.from_bytes(data[start : start + size], "little"))
        for start in starts
    ]


def _show(type, elements):
    def show(element):
        if element is None:
            return "anything"
        is_signed = type.is_integer and type.bits > 1
        return str(signed(element, type.bits) if is_signed else element)

    return ", ".join(map(show, elements))
