"""Writes the ODS for enums, types and ops, and the C++ files around the ops."""

from .model import Enum, Grammar, Instruction, Operand, camel_case

INCLUDE = "SpvDialect/Dialect/IR"

EFFECT_TRAITS = {
    "Unknown": [],
    "Pure": ["Pure"],
    "Partial": ["NoMemoryEffect"],
    "Read": ["MemoryEffects<[MemRead]>"],
    "Convergent": ["MemoryEffects<[MemRead]>", "SPV_Convergent"],
    "ConvergentUnknown": ["SPV_Convergent"],
    "Allocate": [],
    "Custom": ["DeclareOpInterfaceMethods<MemoryEffectsOpInterface>"],
}
FLAG_TRAITS = ("Terminator", "ReturnLike", "Commutative")
ID_ATTRIBUTES = {
    "Attribute": "SPV_IdAttr",
    "Type": "TypeAttr",
    "Symbol": "FlatSymbolRefAttr",
    "Label": "StrAttr",
}


def _guarded(path: str, body: str) -> str:
    guard = f"{INCLUDE}/Generated/{path}".replace("/", "_").replace(".", "_").upper()
    return f"#ifndef {guard}\n#define {guard}\n\n{body}\n#endif // {guard}\n"


def _enum(enum: Enum) -> str:
    cases = []
    for case in enum.enumerants:
        if not enum.is_mask:
            cases.append(f'I32EnumAttrCase<"{case.name}", {case.value}>')
        elif case.value:
            bit = case.value.bit_length() - 1
            cases.append(f'I32BitEnumAttrCaseBit<"{case.name}", {bit}>')
        else:
            cases.append(f'I32BitEnumAttrCaseNone<"{case.name}">')
    base = "SPV_MaskAttr" if enum.is_mask else "SPV_EnumAttr"
    body = ",\n  ".join(cases)
    return f'def SPV_{enum.name}Attr : {base}<"{enum.name}", [\n  {body}\n]>;\n'


def enums(grammar: Grammar) -> str:
    parts = [f'include "{INCLUDE}/Base.td"\n']
    parts += [_enum(enum) for enum in grammar.enums.values()]
    parts += [
        f'def SPV_{camel_case(name)} : SPV_TypeClass<"{camel_case(name)}", "{text}">;'
        for name, text in grammar.type_classes.items()
    ]
    return _guarded("Enums.td", "\n".join(parts) + "\n")


def parameter_type(operand: Operand, grammar: Grammar) -> str:
    """The C++ type of a type's parameter."""
    if operand.quantifier == "*":
        return "::llvm::ArrayRef<::mlir::Attribute>"
    if operand.is_id:
        return "::mlir::Type" if operand.storage == "Type" else "::mlir::Attribute"
    if operand.kind == "LiteralString":
        return "::mlir::StringAttr"
    base = operand.kind if operand.kind in grammar.enums else "uint32_t"
    return f"std::optional<{base}>" if operand.quantifier else base


def _lower_camel(name: str) -> str:
    return name[0] + camel_case(name)[1:]


def _type(instruction: Instruction, grammar: Grammar) -> str:
    parameters = [
        'ArrayRefParameter<"::mlir::Attribute">'
        if operand.quantifier == "*"
        else f'"{parameter_type(operand, grammar)}"'
        for operand in instruction.operands
    ]
    names = [_lower_camel(operand.name) for operand in instruction.operands]
    if "Annotated" in instruction.flags:
        parameters.append("SPV_AnnotationsParameter")
        names.append("annotations")
    name = instruction.class_name.removesuffix("Type")
    is_pointer = "Pointer" in name
    traits = ", [VectorElementTypeInterface]" if is_pointer else ""
    lines = [
        f'def SPV_{name}Type : SPV_Type<"{name}", "{instruction.mnemonic}"{traits}> {{',
        f'  let summary = "Op{instruction.name}";',
    ]
    if parameters:
        listed = [f"{each}:${n}" for each, n in zip(parameters, names, strict=True)]
        lines.append("  let parameters = (ins\n    " + ",\n    ".join(listed) + ");")
    return "\n".join(lines) + "\n}\n"


def types(grammar: Grammar) -> str:
    parts = [f'include "{INCLUDE}/Base.td"\n']
    parts += [_type(instruction, grammar) for instruction in grammar.types()]
    return _guarded("Types.td", "\n".join(parts))


def takes_values(operand: Operand, instruction: Instruction, grammar: Grammar) -> bool:
    """Whether an enum operand's parameters include SSA values."""
    enum = grammar.enums.get(operand.kind)
    if not enum or instruction.form != "Local":
        return False
    return any(parameter.is_id for parameter in enum.parameters)


def takes_attributes(
    operand: Operand, instruction: Instruction, grammar: Grammar
) -> bool:
    """Whether an enum operand's parameters include attributes."""
    enum = grammar.enums.get(operand.kind)
    if not enum:
        return operand.kind == "LiteralSpecConstantOpInteger"
    is_local = instruction.form == "Local"
    return any(not (is_local and parameter.is_id) for parameter in enum.parameters)


def _argument(operand: Operand, grammar: Grammar) -> str:
    if operand.storage == "Value":
        constraint = "SPV_" + camel_case(operand.rule.type_class)
        wrapper = {"": "{}", "?": "Optional<{}>", "*": "Variadic<{}>"}
        return wrapper[operand.quantifier].format(constraint)
    if operand.quantifier == "*":
        return "SPV_IdArrayAttr" if operand.is_id else "DenseI32ArrayAttr"
    if operand.is_id:
        attribute = ID_ATTRIBUTES[operand.storage]
    elif operand.kind in grammar.enums:
        attribute = f"SPV_{operand.kind}Attr"
    else:
        attribute = "StrAttr" if operand.kind == "LiteralString" else "I32Attr"
    return f"OptionalAttr<{attribute}>" if operand.quantifier else attribute


def _arguments(instruction: Instruction, grammar: Grammar) -> list[str]:
    arguments = []
    if instruction.form == "Symbol":
        arguments.append("SymbolNameAttr:$sym_name")
        if instruction.is_typed:
            arguments.append("TypeAttr:$type")
    for operand in instruction.operands:
        arguments.append(f"{_argument(operand, grammar)}:${operand.name}")
        if takes_attributes(operand, instruction, grammar):
            arguments.append(f"OptionalAttr<ArrayAttr>:${operand.name}_params")
        if takes_values(operand, instruction, grammar):
            arguments.append(f"Variadic<SPV_Any>:${operand.name}_values")
    return arguments


def has_segments(instruction: Instruction, grammar: Grammar) -> bool:
    arguments = _arguments(instruction, grammar)
    return sum(each.startswith(("Optional<", "Variadic<")) for each in arguments) > 1


def _description(instruction: Instruction, grammar: Grammar) -> str:
    needs = instruction.requirements
    joint = " and " if "NeedsAllCapabilities" in instruction.flags else " or "
    origin = grammar.sets[instruction.set] or "SPIR-V"
    text = f"Instruction {instruction.opcode} of {origin}."
    if needs.capabilities:
        text += f" Needs {joint.join(needs.capabilities)}."
    since = [f"version {needs.version}"] * (needs.version not in ("1.0", "None"))
    if sources := since + list(needs.extensions):
        text += f" Comes with {' or '.join(sources)}."
    return text


def _op(instruction: Instruction, grammar: Grammar) -> str:
    traits = [flag for flag in instruction.flags if flag in FLAG_TRAITS]
    if instruction.form == "Local":
        traits += EFFECT_TRAITS[instruction.effect]
    if has_segments(instruction, grammar):
        traits.append("AttrSizedOperandSegments")
    listed = f", [{', '.join(traits)}]" if traits else ""
    base = f'SPV_{instruction.form}Op<"{instruction.full_name}"{listed}>'
    summary = instruction.name if instruction.prefix else "Op" + instruction.name
    lines = [
        f"def SPV_{instruction.class_name} : {base} {{",
        f'  let summary = "{summary}";',
        f'  let description = "{_description(instruction, grammar)}";',
    ]
    if arguments := _arguments(instruction, grammar):
        lines.append("  let arguments = (ins\n    " + ",\n    ".join(arguments) + ");")
    if instruction.form == "Local" and instruction.is_typed:
        result = "SPV_" + camel_case(instruction.result_rule.type_class)
        if "MaybeVoid" in instruction.flags:
            result = f"Optional<{result}>"
        if instruction.effect == "Allocate":
            result = f'Res<{result}, "", [MemAlloc]>'
        lines.append(f"  let results = (outs {result}:$result);")
    return "\n".join(lines) + "\n}\n"


def ops(group: str, grammar: Grammar) -> str:
    parts = [f'include "{INCLUDE}/Generated/Enums.td"\n']
    parts += [_op(instruction, grammar) for instruction in grammar.groups()[group]]
    return _guarded(f"{group}Ops.td", "\n".join(parts))


def ops_header(group: str) -> str:
    body = f"""#include "{INCLUDE}/OpBase.h"

#define GET_OP_CLASSES
#include "{INCLUDE}/Generated/{group}Ops.h.inc"
"""
    return _guarded(f"{group}Ops.h", body)


def umbrella_header(grammar: Grammar) -> str:
    lines = [f'#include "{INCLUDE}/Generated/{g}Ops.h"\n' for g in grammar.groups()]
    return _guarded("AllOps.h", "".join(lines))


def ops_source(group: str) -> str:
    return f"""#include "{INCLUDE}/Generated/{group}Ops.h"
#include "../OpRegistration.h"

#define GET_OP_CLASSES
#include "{INCLUDE}/Generated/{group}Ops.cpp.inc"

void mlir::spv::detail::register{group}Ops(Dialect &dialect) {{
  registerOps<
#define GET_OP_LIST
#include "{INCLUDE}/Generated/{group}Ops.cpp.inc"
      >(dialect);
}}
"""
