"""Writes the C++ tables that the table-driven code interprets."""

from . import ods
from .model import Grammar, Instruction, Operand, Requirements, TypeRule, camel_case

QUANTIFIERS = {"": "One", "?": "Optional", "*": "Variadic"}
RELATIONS = {
    "": "None",
    "=": "SameType",
    "~": "SameShapeAndWidth",
    "#": "SameComponentCount",
    "^": "ComponentOf",
    "@": "SameComponentType",
    "*": "PointeeOf",
}
# The overlay's other effects are Effect::Unknown.
TABLE_EFFECTS = {"Pure": "Pure", "Partial": "Partial", "Read": "Read"}
TABLE_FLAGS = ("Terminator", "Void", "MaybeVoid", "Annotated", "NeedsAllCapabilities")


def identifiers(grammar: Grammar) -> str:
    """The lists behind the C++ enums, as X-macros."""
    lists = {
        "SPV_INSTRUCTION": [each.identifier for each in grammar.instructions],
        "SPV_INSTRUCTION_SET": list(grammar.sets),
        "SPV_ENUM": list(grammar.enums),
        "SPV_EXTENSION": grammar.extensions,
        "SPV_OP_GROUP": list(grammar.groups()),
    }
    return "\n".join(
        f"#ifdef {macro}\n"
        + "".join(f"{macro}({name})\n" for name in names)
        + f"#undef {macro}\n#endif\n"
        for macro, names in lists.items()
    )


class _Pools:
    """Names each distinct list once, so that equal lists share their storage."""

    def __init__(self) -> None:
        self.names: dict[tuple[str, tuple[str, ...]], str] = {}

    def add(self, element: str, items: list[str]) -> str:
        if not items:
            return "{}"
        key = (element, tuple(items))
        return self.names.setdefault(key, f"list{len(self.names)}")

    def text(self) -> str:
        lines = []
        for (element, items), name in self.names.items():
            body = ",\n    ".join(items)
            lines.append(f"constexpr {element} {name}[] = {{\n    {body}}};\n")
        return "".join(lines)


class _TableWriter:
    def __init__(self, grammar: Grammar) -> None:
        self.grammar = grammar
        self.pools = _Pools()
        cases = grammar.enums["Capability"].enumerants
        self.capabilities = {case.name: case.value for case in cases}

    def requirements(self, needs: Requirements) -> str:
        numbers = [f"{self.capabilities[c]} /*{c}*/" for c in needs.capabilities]
        extensions = [f"Extension::{name}" for name in needs.extensions]
        versions = [
            "Version::" + ("Never" if each == "None" else "V" + each.replace(".", "_"))
            for each in (needs.version, needs.last_version)
        ]
        lists = [
            self.pools.add("uint32_t", numbers),
            self.pools.add("Extension", extensions),
        ]
        return "{" + ", ".join(lists + versions) + "}"

    @staticmethod
    def rule(rule: TypeRule) -> str:
        if not rule.relation:
            return "{}"
        other = "TypeRule::result" if rule.other == "r" else rule.other
        return f"{{Relation::{RELATIONS[rule.relation]}, {other}}}"

    def operands(self, operands: list[Operand], owner: Instruction | None) -> str:
        rows = []
        for operand in operands:
            has_values = owner and ods.takes_values(operand, owner, self.grammar)
            rows.append(
                f'{{"{operand.name}", OperandKind::{operand.kind}, '
                f"Quantifier::{QUANTIFIERS[operand.quantifier]}, "
                f"Storage::{operand.storage}, {str(bool(has_values)).lower()}, "
                f"{self.rule(operand.rule)}}}"
            )
        return self.pools.add("OperandInfo", rows)

    def instruction(self, each: Instruction) -> str:
        flags = [flag for flag in each.flags if flag in TABLE_FLAGS]
        flags += ["HasType"] * each.has_type + ["HasId"] * each.has_id
        flags += ["Segments"] * ods.has_segments(each, self.grammar)
        flags += ["Convergent"] * each.effect.startswith("Convergent")
        spelling = {"HandWritten": each.hand_written, "Type": each.mnemonic}
        fields = [
            f'"{each.name}"',
            '"' + spelling.get(each.form, "spv." + each.full_name) + '"',
            f"Inst::{each.identifier}",
            f"InstructionSet::{each.set}",
            str(each.opcode),
            f"Form::{each.form}",
            f"Section::{each.section}",
            " | ".join(f"InstInfo::{flag}" for flag in flags) or "0",
            " | ".join(f"InstInfo::{name}" for name in each.families) or "0",
            "Effect::" + TABLE_EFFECTS.get(each.effect, "Unknown"),
            self.rule(each.result_rule),
            self.operands(each.operands, each),
            self.requirements(each.requirements),
        ]
        return "{" + ", ".join(fields) + "}"

    def enums(self) -> list[str]:
        rows = []
        for enum in self.grammar.enums.values():
            cases = [
                f'{{"{case.name}", {case.value}, '
                f"{self.operands(case.parameters, None)}, "
                f"{self.requirements(case.requirements)}}}"
                for case in enum.enumerants
            ]
            listed = self.pools.add("EnumerantInfo", cases)
            rows.append(f'{{"{enum.name}", {str(enum.is_mask).lower()}, {listed}}}')
        return rows


def tables(grammar: Grammar) -> str:
    writer = _TableWriter(grammar)
    names = sorted(
        (list(grammar.sets).index(each.set), name, each.identifier)
        for each in grammar.instructions
        for name in [each.name, *each.aliases]
    )
    arrays = {
        "InstInfo instructions": [writer.instruction(i) for i in grammar.instructions],
        "InstName instructionsByName": [f'{{"{n}", Inst::{i}}}' for _, n, i in names],
        "EnumInfo enums": writer.enums(),
        "llvm::StringLiteral setNames": [f'"{n}"' for n in grammar.sets.values()],
    }
    text = writer.pools.text()
    for declaration, rows in arrays.items():
        text += f"\nconstexpr {declaration}[] = {{\n"
        text += "".join(f"    {row},\n" for row in rows) + "};\n"
    return text


def type_cases(grammar: Grammar) -> str:
    """Ties each generated type's parameters to its instruction's operands."""
    lines = []
    for each in grammar.types():
        fields = [
            f"SPV_PARAMETER({at}, {camel_case(operand.name)})"
            for at, operand in enumerate(each.operands)
        ]
        fields += ["SPV_ANNOTATIONS"] * ("Annotated" in each.flags)
        lines.append(f"SPV_TYPE({each.name}, {each.class_name}, {' '.join(fields)})\n")
    return "".join(lines)


def op_groups(grammar: Grammar) -> str:
    """Says which group of ops each instruction's op is defined in."""
    return "".join(
        f"SPV_OP({each.identifier}, {group})\n"
        for group, members in grammar.groups().items()
        for each in members
    )
