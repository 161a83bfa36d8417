"""Feeds the reader particular faults, and then seeded mutations of real modules."""

import array
import random
import subprocess
import sys
from pathlib import Path

HEADER = [0x07230203, 0x10000, 0, 5000, 0]
START = [*HEADER, 3 << 16 | 14, 2, 2]
CAPABILITY, BOOL, STRUCT = 17, 20, 30


def op(opcode, *operands):
    return [(len(operands) + 1) << 16 | opcode, *operands]


# void, its function type, and a function up to its first label.
FUNCTION = op(19, 1) + op(33, 2, 1) + op(54, 1, 3, 0, 2) + op(248, 4)


def structs(ids, width):
    return [word for i in ids for word in op(STRUCT, i, *[i - 1] * width)]


def translate(flag, given):
    done = subprocess.run(
        ["spv-translate", flag], input=given, capture_output=True, timeout=60
    )
    assert done.returncode in (0, 1), (done.returncode, done.stderr, given.hex())
    assert bool(done.stdout) != bool(done.returncode), "partial output"
    return done


def pack(words):
    return array.array("I", words).tobytes()


for name, binary in {
    "magic": pack([1, *START[1:]]),
    "header": pack(HEADER[:3]),
    "ragged": pack(START) + b"\0",
    "version": pack([START[0], 0x10700, *START[2:]]),
    "bound": pack([*START[:3], 2**32 - 1, *START[4:]]),
    "cut": pack(START[:-1]),
    "opcode": pack(START + op(65000)),
    "no length": pack([*START, 0]),
    "result": pack(START + op(BOOL, 5000)),
    "operand": pack(START + op(STRUCT, 1, 7)),
    "enumerant": pack(START + op(CAPABILITY, 999999)),
    "cycle": pack(START + op(STRUCT, 1, 1)),
    "short merge": pack(START + FUNCTION + op(246, 4) + op(253) + op(56)),
    "deep": pack(START + op(BOOL, 1) + structs(range(2, 4000), 1)),
    "deep backwards": pack(START + structs(range(4000, 1, -1), 1) + op(BOOL, 1)),
    "wide": pack(START + op(BOOL, 1) + structs(range(2, 100), 2)),
}.items():
    print(f"{name}:", translate("--deserialize-spirv", binary).stderr.decode().strip())

generator = random.Random(1)
modules = [array.array("I", Path(path).read_bytes()) for path in sys.argv[1:]]
outcomes = [0, 0]
for _ in range(600):
    words = list(generator.choice(modules))
    at = generator.randrange(len(words))
    words[at : at + 1] = generator.choice(
        [
            [generator.randrange(words[3] + 2)],
            [words[at] ^ 1 << generator.randrange(32)],
            [generator.choice(words)],
            [words[at]] * generator.choice([0, 2]),
        ]
    )
    done = translate("--deserialize-spirv", pack(words))
    outcomes[done.returncode] += 1
    if done.returncode:
        assert b"(at word " in done.stderr, done.stderr
    else:
        errors = translate("--serialize-spirv", done.stdout).stderr
        assert not errors or b" op " in errors, errors
print(f"{sum(outcomes)} mutations: {outcomes[0]} read, {outcomes[1]} refused")
