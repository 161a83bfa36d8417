"""The grammar with the overlay applied: what the writers of ODS and tables read."""

import re
from dataclasses import dataclass, field

ID_KINDS = ("IdRef", "IdScope", "IdMemorySemantics")


def snake_case(name: str) -> str:
    words = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", name)
    return re.sub(r"_(?=\d)", "", "_".join(re.findall(r"[a-z0-9]+", words.lower())))


def camel_case(name: str) -> str:
    return "".join(word[:1].upper() + word[1:] for word in name.split("_"))


@dataclass(frozen=True)
class Requirements:
    capabilities: tuple[str, ...] = ()
    extensions: tuple[str, ...] = ()
    version: str = "1.0"
    last_version: str = "None"


@dataclass(frozen=True)
class TypeRule:
    type_class: str = "any"
    relation: str = ""
    other: str = ""


@dataclass
class Operand:
    name: str
    kind: str
    quantifier: str = ""
    storage: str = "Literal"
    rule: TypeRule = TypeRule()

    @property
    def is_id(self) -> bool:
        return self.kind in ID_KINDS


@dataclass
class Enumerant:
    name: str
    value: int
    parameters: list[Operand]
    requirements: Requirements


@dataclass
class Enum:
    name: str
    is_mask: bool
    enumerants: list[Enumerant]

    @property
    def parameters(self) -> list[Operand]:
        return [parameter for case in self.enumerants for parameter in case.parameters]


@dataclass
class Instruction:
    name: str
    """Khronos's name, without "Op"."""
    aliases: list[str]
    set: str
    prefix: str
    opcode: int
    grammar_class: str
    has_type: bool
    has_id: bool
    operands: list[Operand]
    requirements: Requirements
    hand_written: str = ""
    section: str = ""
    group: str = ""
    effect: str = ""
    mnemonic: str = ""
    result_rule: TypeRule = TypeRule()
    flags: list[str] = field(default_factory=list)
    families: list[str] = field(default_factory=list)

    @property
    def full_name(self) -> str:
        return f"{self.prefix}.{self.name}" if self.prefix else self.name

    @property
    def identifier(self) -> str:
        return self.full_name.replace(".", "_")

    @property
    def class_name(self) -> str:
        if self.form == "Type":
            return self.name.removeprefix("Type") + "Type"
        return self.prefix + camel_case(self.name) + "Op"

    @property
    def form(self) -> str:
        if self.hand_written:
            return "HandWritten"
        if self.name.startswith("Type"):
            return "Type"
        if self.section == "Function":
            return "Local"
        return "Symbol" if self.has_id else "Directive"

    @property
    def is_typed(self) -> bool:
        """Whether the op carries a result type."""
        return self.has_type and "Void" not in self.flags


@dataclass
class Grammar:
    instructions: list[Instruction]
    enums: dict[str, Enum]
    sets: dict[str, str]
    extensions: list[str]
    type_classes: dict[str, str]

    def groups(self) -> dict[str, list[Instruction]]:
        groups: dict[str, list[Instruction]] = {}
        for instruction in self.instructions:
            if instruction.form not in ("Type", "HandWritten"):
                groups.setdefault(instruction.group, []).append(instruction)
        return dict(sorted(groups.items()))

    def types(self) -> list[Instruction]:
        return [each for each in self.instructions if each.form == "Type"]
