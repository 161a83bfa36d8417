"""Writes huge.bc: bitcode that announces 2^38 types."""

from pathlib import Path


def bits(value: int, width: int) -> str:
    return format(value, f"0{width}b")[::-1]


def variable(value: int, width: int) -> str:
    rest, low = divmod(value, 1 << width - 1)
    return bits(low, width - 1) + ("1" + variable(rest, width) if rest else "0")


def aligned(stream: str) -> str:
    return stream + "0" * (-len(stream) % 32)


def record(code: int, value: int) -> str:
    return bits(3, 2) + variable(code, 6) + variable(1, 6) + variable(value, 6)


def block(before: str, kind: int, content: str) -> str:
    content = aligned(content + bits(0, 2))
    start = aligned(before + bits(1, 2) + variable(kind, 8) + variable(2, 4))
    return start + bits(len(content) // 32, 32) + content


MODULE, VERSION, TYPES, COUNT = 8, 1, 17, 1
module = block("", MODULE, block(record(VERSION, 2), TYPES, record(COUNT, 1 << 38)))
content = int(module[::-1], 2).to_bytes(len(module) // 8, "little")
Path("huge.bc").write_bytes(b"BC\xc0\xde" + content)
