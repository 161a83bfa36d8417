#!/usr/bin/env python3
"""Writes the runtime's tables of Vulkan's features from the registry, vk.xml.

The tables say what allows each SPIR-V capability and extension, where each
feature lies, and which version includes each extension. They hold numbers, so
that the runtime also builds with headers that are older than the registry.
"""

import argparse
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

OUTPUT = Path(__file__).parent.parent / "lib/Runtime/Vulkan/Generated/Registry.def"
NEVER = 99
CORE_FEATURES = "VkPhysicalDeviceFeatures"

# The runtime enables every feature and extension of its tables that a device
# has. So they leave out what only graphics needs, and what may cost speed.
VENDORS = ("VK_KHR_", "VK_EXT_", "VK_GOOGLE_")
UNWANTED = re.compile(
    "(?<!ar)ray|mesh|micromap|fragment|viewport|multiview|stencil|post_depth|draw"
    "|rasterization|tile_?image|transform_?feedback|geometry|tessellation|distance"
    "|sampleRate|sparse|Residency|InputOutput|InputAttachment|descriptor_?heap"
    "|64bit_?indexing|^descriptorBinding|Robust|CaptureReplay|MultiDevice"
    "|EXT_buffer_device_address",
    re.IGNORECASE,
)
# No capability or SPIR-V extension names these, but an instruction, a layout
# or the runtime itself may need them.
EXTRA_EXTENSIONS = (
    "VK_EXT_scalar_block_layout",
    "VK_EXT_subgroup_size_control",
    "VK_KHR_maintenance4",
    "VK_KHR_shader_subgroup_extended_types",
    "VK_KHR_spirv_1_4",
    "VK_KHR_uniform_buffer_standard_layout",
    "VK_KHR_zero_initialize_workgroup_memory",
)
# The structure of each property, in the form that Vulkan 1.1 has too.
FLOAT_CONTROLS = "VkPhysicalDeviceFloatControlsProperties"
SUBGROUPS = "VkPhysicalDeviceSubgroupProperties"


@dataclass(frozen=True, order=True)
class Feature:
    name: str
    extension: str
    structure: int
    word: int
    mask: int = 1
    is_property: bool = False


class Registry:
    def __init__(self, root: Element) -> None:
        self.root = root
        self.types = {t.attrib["name"]: t for t in root.findall("types/type[@name]")}
        self.extensions = {
            e.attrib["name"]: e
            for e in root.findall("extensions/extension[@type='device']")
        }
        self.values = dict(self.find_values())

    def find_values(self) -> Iterator[tuple[str, int]]:
        for parent in self.root.findall("*") + list(self.extensions.values()):
            for enum in parent.findall("enum") + parent.findall("require/enum"):
                name = enum.attrib["name"]
                if "offset" in enum.attrib:
                    number = int(enum.get("extnumber") or parent.attrib["number"])
                    yield name, 10**9 + (number - 1) * 1000 + int(enum.attrib["offset"])
                elif "bitpos" in enum.attrib:
                    yield name, 1 << int(enum.attrib["bitpos"])
                elif enum.get("value", "").isdigit():
                    yield name, int(enum.attrib["value"])

    def resolve(self, name: str) -> Element:
        alias = self.types[name].get("alias")
        return self.resolve(alias) if alias else self.types[name]

    def structure_type(self, name: str) -> int:
        return self.values[self.resolve(name).findall("member")[0].attrib["values"]]

    def members(self, name: str) -> list[str]:
        """Those after the header. Each takes a word in the structures used here."""
        names = [m.findtext("name", "") for m in self.resolve(name).findall("member")]
        return [member for member in names if member not in ("sType", "pNext")]

    def core_version(self, extension: str) -> int:
        promoted = self.extensions[extension].get("promotedto", "")
        match = re.fullmatch(r"VK_VERSION_1_(\d+)", promoted)
        return int(match[1]) if match else NEVER

    def choose_extensions(self) -> list[str]:
        """The wanted extensions, and those that they depend on."""
        pending = list(EXTRA_EXTENSIONS)
        for enable in self.root.findall("*/*/enable"):
            pending += enable.get("extension", enable.get("requires", "")).split(",")
        pending = [e for e in pending if e.startswith(VENDORS)]
        chosen: set[str] = set()
        while pending:
            name = pending.pop()
            if name in self.extensions.keys() - chosen and not UNWANTED.search(name):
                chosen.add(name)
                pending += re.findall(r"\w+", self.extensions[name].get("depends", ""))
        return sorted(chosen)

    def find_features(self, extensions: list[str]) -> Iterator[Feature]:
        core = self.structure_type(CORE_FEATURES + "2")
        named = self.root.findall(f"*/*/enable[@struct='{CORE_FEATURES}']")
        for name in {enable.attrib["feature"] for enable in named}:
            word = self.members(CORE_FEATURES).index(name)
            yield Feature(name, "VK_VERSION_1_0", core, word)
        for extension in extensions:
            for required in self.extensions[extension].findall("require/type"):
                structure = required.attrib["name"]
                if not structure.startswith("VkPhysicalDevice"):
                    continue
                extends = self.resolve(structure).get("structextends", "")
                is_property = self.resolve(structure).get("name") == FLOAT_CONTROLS
                if CORE_FEATURES + "2" not in extends and not is_property:
                    continue
                number = self.structure_type(structure)
                for word, name in enumerate(self.members(structure)):
                    if not name.endswith("Independence"):
                        yield Feature(name, extension, number, word, 1, is_property)
        word = self.members(SUBGROUPS).index("supportedOperations")
        for enable in self.root.findall("*/*/enable[@property]"):
            if (bit := enable.attrib["value"]) != "VK_TRUE" and bit in self.values:
                number, mask = self.structure_type(SUBGROUPS), self.values[bit]
                yield Feature(bit, "VK_VERSION_1_1", number, word, mask, True)


def get_need(enable: Element) -> str:
    """The name of the version, extension, feature or property."""
    if enable.get("value", "VK_TRUE") != "VK_TRUE":
        return enable.attrib["value"]
    keys = ("version", "extension", "feature", "member")
    return next(enable.attrib[key] for key in keys if key in enable.attrib)


def generate(registry: Registry) -> Iterator[str]:
    version = registry.root.find("types/type[name='VK_HEADER_VERSION']/name")
    assert version is not None and version.tail
    yield "// Generated by utils/generate_vulkan_features.py. Do not edit."
    yield f"// From revision {version.tail.strip()} of Vulkan's registry."

    extensions = registry.choose_extensions()
    found = set(registry.find_features(extensions))
    features = sorted(f for f in found if not UNWANTED.search(f.name))
    known = {*extensions, *(feature.name for feature in features)}

    def is_known(enable: Element) -> bool:
        # Two vendors' features may share a name, so their sources count too.
        sources = enable.get("requires", get_need(enable)).split(",")
        return all(
            any(name in known or name.startswith("VK_VERSION") for name in names)
            for names in (sources, [get_need(enable)])
        )

    def table(macro: str, rows: list[str]) -> Iterator[str]:
        yield f"\n#ifdef {macro}"
        yield from (f"{macro}({row})" for row in dict.fromkeys(rows))
        yield f"#undef {macro}\n#endif"

    yield from table(
        "SPV_VULKAN_EXTENSION",
        [f'"{name}", {registry.core_version(name)}' for name in extensions],
    )
    yield from table(
        "SPV_VULKAN_FEATURE",
        [
            f'"{f.name}", "{f.extension}", {f.structure}, {f.word}, {f.mask}, '
            + str(f.is_property).lower()
            for f in features
        ],
    )
    yield from table(
        "SPV_VULKAN_DECLARATION",
        [
            f'"{declaration.attrib["name"]}", "{get_need(enable)}"'
            for tag in ("spirvextension", "spirvcapability")
            for declaration in registry.root.findall(f"*/{tag}")
            for enable in declaration.findall("enable")
            # A SPIR-V extension is listed even if its need is never enabled.
            if tag == "spirvextension" or is_known(enable)
        ],
    )
    yield from table(
        "SPV_VULKAN_COMPONENT_TYPE",
        [
            f'{value}, "{match[1]}"'
            for name, value in registry.values.items()
            if (match := re.fullmatch(r"VK_COMPONENT_TYPE_(\w+)_(KHR|EXT)", name))
        ],
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("registry", type=Path, help="the path of vk.xml")
    parser.add_argument("--check", action="store_true", help="only compare")
    arguments = parser.parse_args()
    registry = Registry(ElementTree.parse(arguments.registry).getroot())
    text = "\n".join(generate(registry)) + "\n"
    if not arguments.check:
        OUTPUT.write_text(text)
    elif OUTPUT.read_text() != text:
        print(f"{OUTPUT} is out of date", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
