"""Runs the PTX that computes on values, and compares it with `semantics`.

    values.py PREFIX [THREADS]

All cases share one kernel, whose files start with PREFIX.
"""

import math
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np
import semantics
from check_kernel import launch
from formats import (
    FLOATS,
    decode,
    encode,
    is_subnormal,
    make_inputs,
    signed,
    split_type,
)


@dataclass
class Case:
    text: str
    output: str
    inputs: list[str]
    # Works on one lane of packed types. None stands for an unspecified result.
    compute: Callable[..., int | None]
    ulps: int = 0
    error: float = 0
    lanewise: bool = True


def expand(patterns: str) -> Iterator[str]:
    """Reads `a{.b,}.c d` as `a.b.c`, `a.c` and `d`."""
    for pattern in patterns.split():
        parts = [part.split(",") for part in re.split("[{}]", pattern)]
        yield from map("".join, product(*parts))


def instructions(
    patterns: str, operands: str, compute: Callable, **more
) -> Iterator[Case]:
    """In `operands`, T and U are the last type and the one before, W is twice T."""
    for mnemonic in expand(patterns):
        words = mnemonic.split(".")
        types = [
            word
            for word in words
            if re.fullmatch(r"(b?f|tf|[bsue])\d+(m\d)?(x2)?", word)
        ]
        twice = f"{types[-1][0]}{2 * split_type(types[-1])[1]}"
        names = {"T": types[-1], "U": types[max(len(types) - 2, 0)], "W": twice}
        output, *inputs = [names.get(name, name) for name in operands.split()]
        registers = ", ".join(f"${index}" for index in range(len(inputs) + 1))
        lane = [words[0], *(word.removesuffix("x2") for word in words[1:])]
        yield Case(
            f"{mnemonic} {registers};",
            output,
            inputs,
            lambda *values, lane=lane: compute(lane, *values),
            **more,
        )


def integer_cases() -> Iterator[Case]:
    for patterns, operands in [
        ("{add,sub}{.sat.s32,.u64} add.s16x2 {min,max}.{s16,u32,s64,u16x2}", "T T T"),
        (
            "{min,max}.relu.{s32,s16x2} mul.{lo.s32,hi.s16,hi.u32,hi.s64,hi.u64}",
            "T T T",
        ),
        ("mul24.{lo,hi}.{s32,u32} {div,rem}.{s16,s32,u32}", "T T T"),
        ("mul.wide.{s16,u32}", "W T T"),
        ("mad.wide.s32", "W T T W"),
        ("mad.{lo.u16,hi.s32,hi.sat.s32} mad24.hi.u32 sad.{s16,u32,s64}", "T T T T"),
        ("{abs,neg}.{s16,s64} cnot.b32 brev.{b32,b64}", "T T"),
        ("{popc,clz}.{b32,b64} bfind{,.shiftamt}.{u32,s32,s64}", "u32 T"),
        ("shl.{b16,b32,b64} shr.{b32,s16,s32,u64,s64}", "T T count"),
        ("szext.{wrap,clamp}.{u32,s32}", "T T count"),
        ("shf.{l,r}.{wrap,clamp}.b32", "T T T count"),
        ("bfe.{u32,s32,u64,s64} fns.b32", "T T count count"),
        ("fns.b32", "T T count s32"),
        ("bfi.{b32,b64}", "T T T count count"),
        ("bmsk.{wrap,clamp}.b32", "T count count"),
        ("prmt.b32{,.f4e,.b4e,.rc8,.ecl,.ecr,.rc16}", "T T T T"),
        ("{dp4a,dp2a.lo,dp2a.hi}.{s32,u32}.{s32,u32}", "u32 u32 u32 u32"),
        ("v{add4,sub2}.{s32.s32,u32.u32}.s32{,.sat}", "u32 u32 u32 u32"),
        ("v{avrg,absdiff,min,max}4.s32.s32.s32", "u32 u32 u32 u32"),
        ("vabsdiff2.u32.u32.u32.add vset4.s32.u32.lt", "u32 u32 u32 u32"),
    ]:
        yield from instructions(patterns, operands, semantics.compute_integer)
    for table in (0x96, 0xE8, 0xCA, 0x01):
        yield Case(
            f"lop3.b32 $0, $1, $2, $3, {table:#x};",
            "u32",
            ["u32"] * 3,
            lambda a, b, c, table=table: semantics.from_bits(
                [
                    table >> (a >> i & 1) * 4 + (b >> i & 1) * 2 + (c >> i & 1) & 1
                    for i in range(32)
                ]
            ),
        )
    halves = (
        "{ .reg .u32 r<6>; mov.b64 {r0, r1}, $1; mov.b64 {r2, r3}, $2; "
        "%s mov.b64 $0, {r4, r5}; }"
    )
    for text, compute in [
        ("add.cc.u32 r4, r0, r2; addc.u32 r5, r1, r3;", lambda a, b: a + b),
        ("sub.cc.u32 r4, r0, r2; subc.u32 r5, r1, r3;", lambda a, b: a - b),
        (
            "add.cc.u32 r4, r0, r2; addc.cc.u32 r4, r1, r3; addc.u32 r5, 0, 0;",
            lambda a, b: a + b >> 32,
        ),
        (
            "sub.cc.u32 r4, r0, r2; subc.cc.u32 r4, r1, r3; subc.u32 r5, 0, 0;",
            lambda a, b: a - b >> 32,
        ),
        (
            "mad.lo.cc.u32 r4, r0, r1, r2; madc.hi.u32 r5, r0, r1, r3;",
            lambda a, b: a % 2**32 * (a >> 32) + b,
        ),
    ]:
        yield Case(halves % text, "u64", ["u64"] * 2, compute)


def float_cases() -> Iterator[Case]:
    compute = semantics.compute_float
    for patterns, operands in [
        ("{add,mul}{.rn,.ftz,.sat,.rz,.rm}.f32 sub.{rp.f32,rm.f64,rn.f32x2}", "T T T"),
        ("{add,mul}.{f16x2,ftz.f16,sat.f16,bf16} sub.bf16x2", "T T T"),
        ("div.{rn.f32,rn.ftz.f32,rz.f32,rp.f64} copysign.f32", "T T T"),
        ("{min,max}.{f32,f64,f16x2,NaN.bf16,ftz.NaN.f32,xorsign.abs.f32}", "T T T"),
        ("fma.rn.{f32,ftz.f32,f64,f16x2,relu.f16,bf16x2} fma.rm.f32", "T T T T"),
        ("max.abs.f32", "T T T T"),
        ("{abs,neg}.{ftz.f32,f16x2,bf16} {rcp,sqrt}.{rn.f32,rp.f32,rn.f64}", "T T"),
    ]:
        yield from instructions(patterns, operands, compute)
    # These are the bounds of PTX's specification.
    for patterns, bound in [
        ("rcp.approx{,.ftz}.f32 {ex2,tanh}.approx.{f16x2,bf16}", {"ulps": 1}),
        ("{ex2,sqrt,rsqrt}.approx{,.ftz}.f32 rsqrt.approx.f64", {"ulps": 2}),
        ("lg2.approx{,.ftz}.f32", {"ulps": 4, "error": 2**-22}),
        ("{sin,cos}.approx.f32", {"error": 2**-20.5}),
        ("tanh.approx.f32", {"ulps": 2**12}),
        ("{rcp,rsqrt}.approx.ftz.f64", {"ulps": 2**34}),
    ]:
        yield from instructions(patterns, "T T", compute, **bound)
    yield from instructions("div.{approx.ftz,full}.f32", "T T T", compute, ulps=2)
    for constant, one, addend in [
        ("0x3f80", "c", "$2"),
        ("0xbf80", "c", "$2"),
        ("0x8000", "$2", "c"),
    ]:
        yield Case(
            f"{{.reg .b16 c; mov.b16 c, {constant}U; "
            f"fma.rn.bf16 $0, $1, {one}, {addend};}}",
            "bf16",
            ["bf16"] * 2,
            lambda a, b, c=int(constant, 0), order=1 if one == "c" else -1: compute(
                ["fma", "bf16"], a, *[c, b][::order]
            ),
        )


def conversion_cases() -> Iterator[Case]:
    convert = semantics.convert
    yield from instructions(
        """cvt{,.sat}.{u8,s8,s16,u64}.s32 cvt.sat.{s32,u16}.{u32,u64} cvt.s64.{s8,u16}
        cvt.{rni,rzi,rmi,rpi}.{s32.f32,f32.f32} cvt.rzi.{u8,s16,u32,s64}.{f16,f32,f64}
        cvt.rmi.ftz.s32.f32 cvt.rni.{u64.bf16,f16.f16,bf16.bf16,f64.f64}
        cvt.{rn,rz,rm,rp}.{f32.s32,f16.f32,bf16.f32,f32.f64} cvt.rn.{f16,bf16}.{u32,f64}
        cvt.rp.{f16.s16,bf16.s64,f64.u64} cvt.{f32,f64}.{f16,bf16}
        cvt.{f16.bf16,bf16.f16}
        cvt{.sat,.ftz}.f32.f32 cvt.ftz.f64.f32 cvt.rn.{ftz.f32.f64,sat.f16.f32}
        cvt.rn.{relu,satfinite}.{f16,bf16}.f32 cvt.{rna,rn,rz,rna.satfinite}.tf32.f32
        cvt.rn.satfinite.{e4m3x2,e5m2x2}.f16x2
        cvt.rn.f16x2.{e4m3,e5m2,e3m2,e2m3,e2m1}x2""",
        "U T",
        convert,
    )
    for case in instructions(
        "cvt.{rn,rz.relu}.{f16,bf16}x2.f32 cvt.rn.satfinite."
        "{e4m3,e5m2,e3m2,e2m3,e2m1}x2.f32",
        "U T T",
        convert,
        lanewise=False,
    ):
        lane, width = case.compute, split_type(case.output)[1]
        case.compute = lambda a, b, lane=lane, width=width: lane(a) << width | lane(b)
        yield case
    for kind in ("s8", "u4"):
        width = int(kind[1])
        yield Case(
            f"cvt.pack.sat.{kind}.s32.b32 $0, $1, $2, $3;",
            "u32",
            ["s32"] * 3,
            lambda a, b, c, kind=kind, width=width: (
                (c << width | semantics.clamp(a, kind, width) % 2**width) << width
                | semantics.clamp(b, kind, width) % 2**width
            ),
        )


def comparison_cases() -> Iterator[Case]:
    compare = semantics.compare
    yield from instructions(
        """setp.{eq,ne,lt,le,gt,ge,equ,neu,ltu,leu,gtu,geu,num,nan}.f32 setp.eq.ftz.f32
        setp.{lt,ge}.{s16,u32,s64,f16,bf16} setp.{lo,ls,hi,hs}.u32""",
        "pred T T",
        compare,
    )

    def mark(words: list[str], a: int, b: int) -> int:
        truth = encode(1.0, words[-2]) if words[-2] in FLOATS else -1
        return compare(words, a, b) * truth

    yield from instructions(
        "set.ltu.{u32.f32,f32.f64,f16.f16,f16x2.f16x2,bf16x2.bf16x2}", "U T T", mark
    )
    yield Case(
        "set.le.u32.f16x2 $0, $1, $2;",
        "u16x2",
        ["f16x2"] * 2,
        lambda a, b: -(decode(a, "f16") <= decode(b, "f16")),
    )
    yield Case(
        "setp.lt.or.s32 _|$0, $1, $2, !$3;",
        "pred",
        ["s32", "s32", "pred"],
        lambda a, b, c: a >= b or not c,
    )
    yield Case(
        "slct.ftz.u32.f32 $0, $1, $2, $3;",
        "u32",
        ["u32", "u32", "f32"],
        lambda a, b, c: a if decode(c, "f32") > -(2.0**-126) else b,
    )
    yield Case(
        "testp.normal.f32 $0, $1;",
        "pred",
        ["f32"],
        lambda a: math.isfinite(decode(a, "f32")) and not is_subnormal(a, "f32"),
    )


def program_cases() -> Iterator[Case]:
    euclid = """{ .reg .pred p; .reg .u32 b, rest; mov.u32 $0, $1; mov.u32 b, $2;
        again: setp.eq.u32 p, b, 0; @p bra done;
        rem.u32 rest, $0, b; mov.u32 $0, b; mov.u32 b, rest; bra again; done: }"""
    yield Case(euclid, "u32", ["u32"] * 2, math.gcd)
    # A false guard keeps the bits beyond the type, and an inner name hides an outer.
    yield Case(
        "{ .reg .b32 x; mov.b32 x, $1; @!$3 cvt.s8.s32 x, $2; { .reg .b32 "
        "x; mov.b32 x, 7; } add.s32 $0, x, (1 << 4) - 2 * 3; }",
        "s32",
        ["s32", "s32", "pred"],
        lambda a, b, keeps: (a if keeps else signed(b, 8)) + 10,
    )


def get_register(name: str) -> tuple[str, str]:
    """The LLVM type and the constraint."""
    _, width, lanes = split_type(name)
    width = width * lanes if name == "pred" else max(width * lanes, 16)
    return f"i{width}", {1: "b", 16: "h", 32: "r", 64: "l"}[width]


def write_kernel(cases: list[Case], columns: list[tuple[str, int]]) -> str:
    lines = [
        'target triple = "nvptx64-nvidia-cuda"',
        "define ptx_kernel void @values(ptr %in, ptr %out) {",
        "%block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()",
        f"%row = getelementptr inbounds [{len(columns)} x i64], ptr %in, i32 %block",
        f"%results = getelementptr inbounds [{len(cases)} x i64], ptr %out, i32 %block",
    ]
    for index, (name, position) in enumerate(columns):
        kind = get_register(name)[0]
        lines += [
            f"%from{index} = getelementptr inbounds i64, ptr %row, i32 {index}",
            f"%wide{index} = load i64, ptr %from{index}",
            f"%{name}.{position} = "
            f"{'bitcast' if kind == 'i64' else 'trunc'} i64 %wide{index} to {kind}",
        ]
    for index, case in enumerate(cases):
        kind = get_register(case.output)[0]
        constraints = ",".join(
            get_register(name)[1] for name in [case.output, *case.inputs]
        )
        arguments = ", ".join(
            f"{get_register(name)[0]} %{name}.{at}"
            for at, name in enumerate(case.inputs)
        )
        lines += [
            f'%got{index} = call {kind} asm "{case.text}", '
            f'"={constraints}"({arguments})',
            f"%all{index} = {'bitcast' if kind == 'i64' else 'zext'} {kind} "
            f"%got{index} to i64",
            f"%to{index} = getelementptr inbounds i64, ptr %results, i32 {index}",
            f"store i64 %all{index}, ptr %to{index}",
        ]
    return "\n".join([*lines, "ret void", "}", ""])


def get_lanes(bits: int, name: str) -> list[int]:
    lane, width, lanes = split_type(name)
    if lane in ("e3m2", "e2m3"):
        bits &= 0x3F3F
    return [semantics.field(bits, index, width, lane) for index in range(lanes)]


def may_flush(bits: int, name: str) -> bool:
    lane = split_type(name)[0]
    return lane in ("bf16", "f32", "f64") and any(
        is_subnormal(each, lane) for each in get_lanes(bits, name)
    )


def predict(case: Case, operands: tuple[int, ...]) -> int | None:
    _, width, lanes = split_type(case.output)
    columns = map(get_lanes, operands, case.inputs)
    results = [case.compute(*values) for values in zip(*columns, strict=False)]
    if None in results:
        return None
    width *= 1 if case.lanewise else lanes
    return sum(each % 2**width << index * width for index, each in enumerate(results))


def agrees(case: Case, got: int, want: int) -> bool:
    lane, width, _ = split_type(case.output)
    if lane not in FLOATS:
        # A signed result fills its register with its sign.
        register = int(get_register(case.output)[0][1:])
        return (
            got == (signed(want, width) if case.output == "s8" else want) % 2**register
        )
    for ours, theirs in zip(
        get_lanes(got, case.output), get_lanes(want, case.output), strict=False
    ):
        x, y = (decode(each >> 13 * (lane == "tf32"), lane) for each in (ours, theirs))
        close = abs(ours - theirs) <= case.ulps or abs(x - y) < case.error
        if not (ours == theirs or (x != x and y != y) or (close and x == x and y == y)):
            return False
    return True


def main() -> None:
    prefix, threads = sys.argv[1], int(sys.argv[2]) if sys.argv[2:] else 384
    cases = [
        *integer_cases(),
        *float_cases(),
        *conversion_cases(),
        *comparison_cases(),
        *program_cases(),
    ]
    columns = sorted(
        {(name, at) for case in cases for at, name in enumerate(case.inputs)}
    )
    inputs = np.array([make_inputs(*column, threads) for column in columns], np.uint64)
    Path(f"{prefix}.ll").write_text(write_kernel(cases, columns))
    outputs = {}
    for target in ("opencl", "vulkan"):
        binary = f"{prefix}.{target}.spv"
        command = [
            "spv-compile",
            f"{prefix}.ll",
            f"--target-env={target}",
            "--validate",
        ]
        subprocess.run([*command, "-o", binary], check=True)
        blank = np.zeros((threads, len(cases)), np.uint64)
        _, got = launch(
            binary, "values", inputs.T.copy(), blank, groups=threads, group_size=1
        )
        outputs[target] = got.T.tolist()

    failures = 0
    for index, case in enumerate(cases):
        rows = list(
            zip(
                *(
                    make_inputs(name, at, threads)
                    for at, name in enumerate(case.inputs)
                ),
                strict=False,
            )
        )
        wanted = [predict(case, operands) for operands in rows]
        for target, results in outputs.items():
            # Only `.ftz` says what a Vulkan device does with subnormals.
            is_exact = target == "opencl" or ".ftz" in case.text
            wrong = [
                f"({', '.join(map(hex, operands))}) gives {got:#x}, not {want:#x}"
                for operands, got, want in zip(
                    rows, results[index], wanted, strict=False
                )
                if want is not None
                and not agrees(case, got, want)
                and (
                    is_exact
                    or not any(
                        map(may_flush, [want, *operands], [case.output, *case.inputs])
                    )
                )
            ]
            if wrong:
                failures += 1
                print(
                    f"{target}: {case.text} fails {len(wrong)} times:",
                    "; ".join(wrong[:3]),
                )
    print(f"{len(cases)} cases, {failures} failures")
    sys.exit(failures != 0)


if __name__ == "__main__":
    main()
