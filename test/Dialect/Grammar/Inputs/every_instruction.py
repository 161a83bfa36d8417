"""Writes each generated op and type once, with all of its operands.

The module goes from text to a binary and back. Each instruction's opcode must be
in the binary, SPIRV-Tools must be able to parse it, and a second trip must give
the same bytes. The operands satisfy the verifier, but the module means nothing.
"""

import struct
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, sys.argv[2])
from generator.load import load

grammar = load(Path(sys.argv[1]))
POINTER = "!spv.ptr<Function, {}>".format
I32, F32, V2 = "i32", "f32", "vector<2xf32>"
MATRIX = f"!spv.matrix<{V2}, 2>"
IMAGE = "!spv.image<f32, Dim2D, 0, 0, 0, 1, Rgba32f>"
PAIR = "!spv.struct<(i32, i32)>"
GENERIC = "!spv.ptr<Generic, i32>"
BY_CLASS = {
    **dict.fromkeys(["any", "int", "ints", "i32", "numbers"], I32),
    **dict.fromkeys(["float", "floats"], F32),
    **dict.fromkeys(["bool", "bools"], "i1"),
    **dict.fromkeys(["pointer", "pointers"], POINTER(I32)),
    "vector": "vector<2xi32>",
    "matrix": MATRIX,
    "matrices": "!spv.cooperative_matrix_khr<f32, 3, 8, 8, 0>",
    "struct": PAIR,
    "image": IMAGE,
    "sampler": "!spv.sampler",
    "sampled_image": f"!spv.sampled_image<{IMAGE}>",
    "pipe": "!spv.pipe<ReadOnly>",
}
# The operands' types and then the result's, where the classes do not suffice.
SIGNATURES = {
    "UConvert SConvert": ["i64", I32],
    "FConvert": ["f64", F32],
    "PtrCastToGeneric": [POINTER(I32), GENERIC],
    "GenericCastToPtr GenericCastToPtrExplicit": [GENERIC, POINTER(I32)],
    "AccessChain InBoundsAccessChain": [POINTER(V2), I32, POINTER(F32)],
    "PtrAccessChain InBoundsPtrAccessChain": [POINTER(V2), I32, I32, POINTER(F32)],
    "CompositeExtract": [PAIR, I32],
    "CompositeInsert": [I32, PAIR, PAIR],
    "CompositeConstruct": [I32, "!spv.struct<(i32)>"],
    "VectorShuffle": [V2, V2, "vector<1xf32>"],
    "VectorTimesMatrix": [V2, MATRIX, V2],
    "MatrixTimesVector": [MATRIX, V2, V2],
    "OuterProduct": [V2, V2, MATRIX],
    "CL.shuffle": ["vector<2xi32>"] * 3,
    "CL.shuffle2": ["vector<2xi32>"] * 4,
    "GL.InterpolateAtCentroid": [POINTER(F32), F32],
    "GL.InterpolateAtSample GL.InterpolateAtOffset": [POINTER(F32), I32, F32],
    "AtomicFAddEXT AtomicFMinEXT AtomicFMaxEXT": [POINTER(F32), I32, I32, F32, F32],
}
SIGNATURES = {n: types for names, types in SIGNATURES.items() for n in names.split()}
TYPE_OPERANDS = {"column_type": V2, "image_type": IMAGE, "column_count": "2"}
values = {}


def value(type_):
    return values.setdefault(type_, f"%v{len(values)}")


def spell(operand, types, is_local):
    if operand.kind in grammar.enums:
        enum = grammar.enums[operand.kind]
        case = max(reversed(enum.enumerants[:3]), key=lambda c: len(c.parameters))
        if operand.kind == "StorageClass":
            return "Function"
        inner = [spell(each, types, is_local) for each in case.parameters]
        return case.name + (f"({', '.join(inner)})" if inner else "")
    if operand.storage == "Value" and is_local:
        types.append(types.given.pop(0) if types.given else None)
        types[-1] = types[-1] or BY_CLASS[operand.rule.type_class]
        return "%scope" if operand.kind != "IdRef" else value(types[-1])
    by_name = {"Type": I32, "Symbol": "@main", "Label": f'"{operand.name}"'}
    by_kind = {
        "LiteralString": '"text"',
        "LiteralSpecConstantOpInteger": "IAdd(1, 2)",
        "LiteralInteger": "1",
    }
    if operand.name == "interface":
        return "@variable"
    return by_name.get(operand.storage) or by_kind.get(operand.kind) or "2 : i32"


class Types(list):
    def __init__(self, given):
        self.given = list(given)


def local_op(each):
    signature = SIGNATURES.get(each.full_name, [BY_CLASS[each.result_rule.type_class]])
    types = Types(signature[:-1])
    operands = ", ".join(spell(operand, types, True) for operand in each.operands)
    result = [signature[-1]] * each.is_typed
    listed = " -> ".join([", ".join(types)] * bool(types) + result)
    text = f"spv.{each.full_name} {operands}" + (f" : {listed}" if listed else "")
    if each.name.endswith("Merge"):
        return f"{text}\nspv.BranchConditional {value('i1')}, ^b{each.opcode}, ^end"
    return text


def global_op(each):
    operands = ", ".join(spell(operand, None, False) for operand in each.operands)
    if each.form == "Directive":
        return f"spv.{each.full_name} {operands}"
    type_ = "!spv.array<i32, 1>" if "Composite" in each.name else I32
    head = f"spv.{each.full_name} @{each.identifier}" + f" : {type_}" * each.is_typed
    return head + f" = {operands}" * bool(operands)


def type_op(each):
    parameters = ", ".join(
        TYPE_OPERANDS.get(operand.name) or spell(operand, None, False)
        for operand in each.operands
    )
    type_ = f"!spv.{each.mnemonic}" + f"<{parameters}>" * bool(parameters)
    return f'spv.GlobalConstant @{each.identifier} = #spv.undef : {type_} ["kept"]'


def run(*command, given):
    return subprocess.run(command, input=given, stdout=-1, check=True).stdout


def trip(binary):
    text = run("spv-translate", "--deserialize-spirv", given=binary)
    bytecode = run("spv-opt", "--emit-bytecode", given=text)
    return run("spv-translate", "--serialize-spirv", given=bytecode)


generated = [each for each in grammar.instructions if each.form != "HandWritten"]
globals_, body = [], []
for each in generated:
    if each.form != "Local":
        globals_.append(type_op(each) if each.form == "Type" else global_op(each))
    elif each.name not in ("Return", "LoopMerge"):
        body.append(local_op(each))
        if "Terminator" in each.flags or each.name == "SelectionMerge":
            body.append(f"^b{each.opcode}:")
constants = [f"{name} = spv.Constant #spv.undef : {t}" for t, name in values.items()]
everything = ", ".join(
    case.name
    for case in grammar.enums["Capability"].enumerants
    if case.requirements.extensions or case.requirements.version <= "1.3"
)
extensions = ", ".join(f'"{name}"' for name in grammar.extensions)
newline = "\n"
text = f"""
spv.module Physical64 OpenCL requires <v1.3, [{everything}], [{extensions}]> {{
spv.GlobalVariable @variable : !spv.ptr<Input, i32>
{newline.join(globals_)}
spv.Function @main() {{
  spv.Branch ^loop
^loop:
  spv.LoopMerge "exit", "continue", DependencyLength(4)
  spv.Branch ^body
^body:
  spv.Return
}}
spv.Function @all() -> i32 {{
%scope = spv.Constant 2 : i32
{newline.join(constants + body)}
spv.Branch ^end
^end:
spv.Unreachable
}}
}}"""

# What is newer than 1.3 and has no extension needs one module, the rest another.
late = [e for e in generated if e.requirements.last_version != "None"]
lines = text.splitlines()
is_late = [any(line.startswith(f"spv.{e.name} ") for e in late) for line in lines]
newest = [line for line, old in zip(lines, is_late, strict=True) if not old]
is_new = [line.startswith(("spv.CopyLogical", "spv.Ptr")) for line in lines]
oldest = [line for line, new in zip(lines, is_new, strict=True) if not new]

found = set()
for source in ("\n".join(newest).replace("v1.3", "v1.6"), "\n".join(oldest)):
    binary = trip(run("spv-translate", "--serialize-spirv", given=source.encode()))
    assert trip(binary) == binary
    assert b"OpFunctionEnd" in run("spirv-dis", "-", given=binary)

    words = struct.unpack(f"={len(binary) // 4}I", binary)
    at, sets = 5, {}
    while at < len(words):
        opcode, end = words[at] & 0xFFFF, at + (words[at] >> 16)
        found.add(("", opcode))
        if opcode == 11:
            sets[words[at + 1]] = binary[4 * at + 8 : 4 * end].rstrip(b"\0").decode()
        elif opcode == 12:
            found.add((sets[words[at + 3]], words[at + 4]))
        at = end

missing = [e.name for e in generated if (grammar.sets[e.set], e.opcode) not in found]
assert not missing, missing
print(sum(each.set == "Core" for each in grammar.instructions), "core instructions")
print("every generated op and type survived the round trip")
