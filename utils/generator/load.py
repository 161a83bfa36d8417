"""Reads the Khronos grammar files and applies the overlay."""

import json
import re
import tomllib
from collections.abc import Iterator
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from .model import (
    Enum,
    Enumerant,
    Grammar,
    Instruction,
    Operand,
    Requirements,
    TypeRule,
    snake_case,
)

Json = dict[str, Any]

# Pairs matter only to hand-written instructions; elsewhere both halves are ids.
PAIRS = {
    "PairIdRefIdRef": "IdRef",
    "PairIdRefLiteralInteger": "LiteralInteger",
    "PairLiteralIntegerIdRef": "LiteralInteger",
}


class OverlayError(Exception):
    """The overlay names something that the grammar lacks."""


def _requirements(entry: Json) -> Requirements:
    return Requirements(
        tuple(entry.get("capabilities", [])),
        tuple(entry.get("extensions", [])),
        entry.get("version", "1.0"),
        entry.get("lastVersion", "None"),
    )


def _operands(entries: list[Json], rename: dict[str, str]) -> list[Operand]:
    operands: list[Operand] = []
    for entry in entries:
        if entry["kind"] in ("IdResultType", "IdResult"):
            continue
        given = str(entry.get("name", entry["kind"])).strip("'")
        name = rename.get(given) or snake_case(given.split(",")[0])
        if any(earlier.name == name for earlier in operands):
            name += "2"
        kind = PAIRS.get(entry["kind"]) or entry["kind"]
        operands.append(Operand(name, kind, entry.get("quantifier", "")))
    return operands


def _add_enums(enums: dict[str, Enum], source: Json, overlay: Json) -> None:
    """The debug sets share kind names; their enumerants are merged."""
    for kind in source.get("operand_kinds", []):
        if not kind["category"].endswith("Enum"):
            continue
        name = kind["kind"]
        enum = enums.setdefault(name, Enum(name, kind["category"] == "BitEnum", []))
        for entry in kind["enumerants"]:
            value = int(str(entry["value"]), 0)
            is_combination = enum.is_mask and value.bit_count() > 1
            if is_combination or any(case.value == value for case in enum.enumerants):
                continue
            spelling = entry["enumerant"]
            spelling = name + spelling if spelling[0].isdigit() else spelling
            parameters = _operands(entry.get("parameters", []), {})
            if name in overlay["enums"]["without_parameters"]:
                parameters = []
            for parameter in parameters:
                parameter.storage = "Value" if parameter.is_id else "Literal"
            needs = _requirements(entry)
            if spelling in overlay["capabilities"]["imply_nothing"]:
                needs = replace(needs, capabilities=())
            case = Enumerant(spelling, value, parameters, needs)
            enum.enumerants.append(case)
        enum.enumerants.sort(key=lambda case: case.value)


def _instruction(entry: Json, set_name: str, prefix: str, overlay: Json) -> Instruction:
    kinds = [operand["kind"] for operand in entry.get("operands", [])]
    is_core = set_name == "Core"
    return Instruction(
        name=entry["opname"].removeprefix("Op" if is_core else ""),
        aliases=[alias.removeprefix("Op") for alias in entry.get("aliases", [])],
        set=set_name,
        prefix=prefix,
        opcode=entry["opcode"],
        grammar_class=entry.get("class", ""),
        has_type=not is_core or "IdResultType" in kinds,
        has_id=not is_core or "IdResult" in kinds,
        operands=_operands(entry.get("operands", []), overlay["rename"]),
        requirements=_requirements(entry),
    )


def _matching(instructions: list[Instruction], pattern: str) -> list[Instruction]:
    found = [
        each
        for each in instructions
        if pattern in (f"class:{each.grammar_class}", f"set:{each.set}")
        or fnmatchcase(each.full_name, pattern)
    ]
    if not found:
        raise OverlayError(f"'{pattern}' matches no instruction")
    return found


def _entries(
    instructions: list[Instruction], table: dict[str, str]
) -> Iterator[tuple[Instruction, str]]:
    """A key may end in spaces, so that it can stand twice in a table."""
    for key, patterns in table.items():
        for pattern in patterns.split():
            for instruction in _matching(instructions, pattern):
                yield instruction, key.strip()


def _apply_storage(instructions: list[Instruction], table: dict[str, str]) -> None:
    for instruction in instructions:
        for operand in instruction.operands:
            if operand.is_id:
                is_local = instruction.section == "Function"
                operand.storage = "Value" if is_local else "Attribute"
    for storage, patterns in table.items():
        for pattern in patterns.split():
            owner, name = pattern.split(":")
            operands = [
                operand
                for instruction in _matching(instructions, owner)
                for operand in instruction.operands
                if operand.is_id and fnmatchcase(operand.name, name)
            ]
            if not operands:
                raise OverlayError(f"'{pattern}' matches no id operand")
            for operand in operands:
                operand.storage = storage.strip()


def _type_rule(text: str, positions: list[int], classes: dict[str, str]) -> TypeRule:
    match = re.fullmatch(r"(\w+)(?:([=~#^@*])(r|\d))?", text)
    if not match or match[1] not in classes:
        raise OverlayError(f"'{text}' is no type rule")
    other = match[3] or ""
    other = str(positions[int(other)]) if other.isdigit() else other
    return TypeRule(match[1], match[2] or "", other)


def _apply_signature(instruction: Instruction, text: str, classes: Json) -> None:
    inputs, _, result = text.partition("->")
    operands = instruction.operands
    positions = [at for at, each in enumerate(operands) if each.storage == "Value"]
    if len(inputs.split()) > len(positions) or bool(result) > instruction.is_typed:
        raise OverlayError(f"'{text}' does not fit {instruction.full_name}")
    for position, rule in zip(positions, inputs.split(), strict=False):
        operands[position].rule = _type_rule(rule, positions, classes)
    if result:
        instruction.result_rule = _type_rule(result.strip(), positions, classes)


def _apply_overlay(instructions: list[Instruction], overlay: Json) -> None:
    for table in ("hand_written", "section", "group", "effect"):
        for instruction, value in _entries(instructions, overlay[table]):
            setattr(instruction, table, value)
    for instruction, flag in _entries(instructions, overlay["flags"]):
        if flag not in instruction.flags:
            instruction.flags.append(flag)
    for instruction, family in _entries(instructions, overlay["family"]):
        instruction.families.append(family)
    _apply_storage(instructions, overlay["storage"])
    signatures = {
        instruction.full_name: text
        for instruction, text in _entries(instructions, overlay["types"])
    }
    for instruction in instructions:
        if text := signatures.get(instruction.full_name):
            _apply_signature(instruction, text, overlay["classes"])
        names = overlay["type_names"].get(instruction.name, {})
        default = snake_case(instruction.name.removeprefix("Type"))
        instruction.mnemonic = names.get("mnemonic", default)
        for operand in instruction.operands:
            operand.name = names.get(operand.name, operand.name)
            if operand.name == "type":
                operand.name = "described_type"
            if operand.kind in ("IdScope", "IdMemorySemantics"):
                operand.rule = TypeRule("i32")


def load(folder: Path) -> Grammar:
    """`folder` holds spirv.core.grammar.json and the extended sets."""
    overlay = tomllib.loads(Path(__file__).with_name("overlay.toml").read_text())
    files = [("Core", "", "spirv.core")] + [
        (name, entry["prefix"], "extinst." + entry["file"])
        for name, entry in overlay["sets"].items()
    ]
    instructions: list[Instruction] = []
    enums: dict[str, Enum] = {}
    for set_name, prefix, stem in files:
        text = (folder / f"{stem}.grammar.json").read_text()
        for kind in overlay["enums"]["numbered_apart"].get(set_name, []):
            text = text.replace(f'"{kind}"', f'"{prefix}{kind}"')
        source = json.loads(text)
        _add_enums(enums, source, overlay)
        entries = sorted(source["instructions"], key=lambda entry: entry["opcode"])
        instructions += [_instruction(e, set_name, prefix, overlay) for e in entries]
    _apply_overlay(instructions, overlay)

    requirements = [each.requirements for each in instructions]
    requirements += [c.requirements for e in enums.values() for c in e.enumerants]
    extensions = {name for each in requirements for name in each.extensions}
    sets = {"Core": ""} | {name: e["name"] for name, e in overlay["sets"].items()}
    return Grammar(
        instructions,
        enums,
        sets,
        sorted(extensions | set(overlay["extensions"]["extra"])),
        overlay["classes"],
    )
