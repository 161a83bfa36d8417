"""The operations of random programs. Each gives the values to compare.

The native code is the reference, so steps avoid what LLVM's own backends round
twice: fma on half and bfloat, and bfloat from double or from long integers.
"""

from programs import LEGAL_WIDTHS, LENGTHS, POINTER, Type, Value, constant, integer

STEPS = []
PREDICATES = "eq ne slt sle sgt sge ult ule ugt uge"


def step(function):
    STEPS.append(function)
    return function


def operands(b, type, count=2):
    return [b.operand(type) for _ in range(count)]


@step
def arithmetic(b):
    name = b.pick("add add sub sub mul mul and or xor")
    yield b.binary(name, *operands(b, b.integer_type()))


@step
def shift(b):
    type = b.integer_type()
    yield b.binary(b.pick("shl lshr ashr"), b.operand(type), b.below(type, type.width))


@step
def division(b):
    type = b.integer_type()
    if type.width == 1:
        type = type.integers(5)
    lhs, rhs = operands(b, type)
    rhs = b.binary("ashr", rhs, b.random.randrange(type.width))
    unsafe = b.binary("icmp ult", b.binary("add", rhs, 1), 2)
    rhs = b.select(unsafe, constant(type, 1), rhs)
    yield b.binary(b.pick("udiv sdiv urem srem"), lhs, rhs)


@step
def comparison(b):
    type = b.integer_type()
    condition = b.binary(f"icmp {b.pick(PREDICATES)}", *operands(b, type))
    yield condition
    yield b.select(condition, *operands(b, b.any_type(type.length)))


@step
def extension(b):
    type = b.integer_type()
    width = b.integer_type(type.length).width
    yield b.resize(b.operand(type), width, b.pick("zext sext"))


@step
def bit_counts(b):
    type = b.integer_type()
    name = b.pick("ctlz cttz abs ctpop bitreverse bswap")
    if name == "bswap":
        type = type.integers(-(-type.width // 16) * 16)
    flag = ["i1 false"] if name in ("ctlz", "cttz", "abs") else []
    yield b.call(type, name, b.operand(type), *flag)


@step
def funnel_shift(b):
    type = b.integer_type()
    if type.width > 128:  # Native code needs a remainder routine for others.
        type = type.integers(256)
    yield b.call(type, b.pick("fshl fshr"), *operands(b, type, 3))


@step
def saturation(b):
    type = b.integer_type()
    name = b.pick("s u") + b.pick("add.sat sub.sat shl.sat min max")
    rhs = b.below(type, type.width) if "shl" in name else b.operand(type)
    yield b.call(type, name, b.operand(type), rhs)


@step
def overflow(b):
    type = b.integer_type()
    name = f"{b.pick('s u')}{b.pick('add sub mul')}.with.overflow"
    pair = b.call(f"{{{type}, {type.integers(1)}}}", name, *operands(b, type))
    yield b.member(type, pair, 0)
    yield b.member(type.integers(1), pair, 1)


@step
def three_way(b):
    type = b.integer_type()
    result = type.integers(b.pick([2, 8, 32]))
    yield b.call(result, b.pick("scmp ucmp"), *operands(b, type))


@step
def fixed_point(b):
    type = b.integer_type(0, [8, 12, 16, 32])
    name = f"{b.pick('s u')}{b.pick('mul div')}.fix.sat"
    lhs, rhs = operands(b, type)
    scale = f"i32 {b.random.randrange(type.width - 1)}"
    yield b.call(type, name, lhs, b.binary("or", rhs, 2), scale)


@step
def bitcast(b):
    """The x86 backend misplaces lanes of odd widths, so these have none."""
    scalars = [
        "i1",
        "i1",
        "i8",
        "i16",
        "i32",
        "i64",
        "i128",
        "half",
        "bfloat",
        "float",
        "double",
    ]
    source = Type(b.pick(scalars), b.pick(LENGTHS))
    choices = [integer(source.bits)] * 2 + [
        Type(scalar, source.bits // Type(scalar).width)
        for scalar in scalars
        if source.bits % Type(scalar).width == 0
        and source.bits < 70 * Type(scalar).width
    ]
    source, target = b.random.sample([source, b.pick(choices)], 2)
    yield b.cast("bitcast", b.operand(source), target)


@step
def float_arithmetic(b):
    type = b.float_type()
    yield b.binary(b.pick("fadd fsub fmul fdiv"), *operands(b, type))
    predicate = b.pick("oeq one olt ole ogt oge ord ueq une ult ule ugt uge uno")
    yield b.binary(f"fcmp {predicate}", *operands(b, type))


@step
def float_function(b):
    type = b.float_type()
    name = b.pick("fabs sqrt floor ceil trunc rint round roundeven fneg")
    value = b.operand(type)
    yield b.emit(type, f"fneg {value}") if name == "fneg" else b.call(type, name, value)


@step
def float_choice(b):
    type = b.float_type()
    name = b.pick("minimum maximum minimumnum maximumnum copysign")
    if (
        name == "copysign" and type.scalar == "bfloat"
    ):  # The x86 backend loses the sign.
        type = Type("half", type.length)
    yield b.call(type, name, *operands(b, type))


@step
def float_parts(b):
    type = b.float_type(0, "half float double")
    value = b.operand(type)
    yield b.call(integer(1), "is.fpclass", value, f"i32 {b.random.getrandbits(10)}")
    if type.scalar != "half":  # The x86 backend cannot select that.
        parts = b.call(f"{{{type}, {type}}}", "modf", value)
        yield b.member(type, parts, 0)
        yield b.member(type, parts, 1)
    pair = b.call(f"{{{type}, i32}}", "frexp", value)
    yield b.member(type, pair, 0)
    # The exponent of an infinity or a NaN is unspecified.
    finite = b.call(integer(1), "is.fpclass", value, "i32 504")
    yield b.select(finite, b.member(integer(32), pair, 1), constant(integer(32), 0))


@step
def float_resize(b):
    source, target = b.pick(
        [
            ("half", "float"),
            ("half", "double"),
            ("bfloat", "float"),
            ("float", "double"),
        ]
    )
    length = b.any_length()
    narrow, wide = Type(source, length), Type(target, length)
    yield b.cast("fpext", b.operand(narrow), wide)
    product = b.without_payload(b.binary("fmul", *operands(b, wide)))
    yield b.cast("fptrunc", product, narrow)


@step
def integer_to_float(b):
    target = b.float_type()
    widths = [1, 7, 12, 16, 24] if target.scalar == "bfloat" else None
    source = b.integer_type(target.length, widths)
    if source.width > 128:
        source = source.integers(128)
    value = b.binary("ashr", b.operand(source), b.random.randrange(source.width))
    yield b.cast(b.pick("sitofp uitofp"), value, target)


@step
def float_to_integer(b):
    source = b.float_type()
    target = b.integer_type(source.length)
    if target.width > 128:
        target = target.integers(128)
    yield b.call(target, b.pick("fptosi.sat fptoui.sat"), b.operand(source))


@step
def lanes(b):
    type = b.any_type(b.pick(LENGTHS))
    index = integer(b.pick([3, 8, 32, 64]))
    vector = b.operand(type)
    yield b.emit(type.lane, f"extractelement {vector}, {b.below(index, type.length)}")
    lane, position = b.operand(type.lane), b.below(index, type.length)
    yield b.emit(type, f"insertelement {vector}, {lane}, {position}")


@step
def shuffle(b):
    type = b.any_type(b.pick(LENGTHS))
    result = Type(type.scalar, b.pick(LENGTHS))
    lhs, rhs = operands(b, type)
    mask = [f"i32 {b.random.randrange(2 * type.length)}" for _ in range(result.length)]
    text = f"{result.integers(32)} <{', '.join(mask)}>"
    yield b.emit(result, f"shufflevector {lhs}, {rhs}, {text}")


@step
def permutation(b):
    type = b.integer_type(b.pick([2, 3, 4, 6]), LEGAL_WIDTHS)
    double = Type(type.scalar, 2 * type.length)
    lhs, rhs = operands(b, type)
    name = b.pick("reverse splice.left splice.right interleave2 insert")
    if name == "reverse":
        yield b.call(type, "vector.reverse", lhs)
    elif name == "interleave2":
        both = b.call(double, "vector.interleave2", lhs, rhs)
        yield both
        pair = b.call(f"{{{type}, {type}}}", "vector.deinterleave2", b.operand(double))
        yield b.member(type, pair, 1)
    elif name == "insert":
        start = f"i64 {b.pick([0, type.length])}"
        yield b.call(double, "vector.insert", b.operand(double), lhs, start)
        yield b.call(type, "vector.extract", b.operand(double), start)
    else:
        offset = f"i32 {b.random.randrange(1, type.length)}"
        yield b.call(type, f"vector.{name}", lhs, rhs, offset)


@step
def reduction(b):
    type = b.any_type(b.pick(LENGTHS))
    if type.is_float:
        type = b.float_type(type.length, "float double")
        name = b.pick("fadd fmul fminimum fmaximum")
    else:
        name = b.pick("add mul and or xor smin smax umin umax")
    start = [b.operand(type.lane)] if name in ("fadd", "fmul") else []
    # No partial result of whole numbers can be a denormal.
    exact = start and not b.device.keeps_denormals
    vector = b.whole_float(type) if exact else b.operand(type)
    yield b.call(type.lane, f"vector.reduce.{name}", *start, vector)


@step
def masked_memory(b):
    type = b.integer_type(b.pick([2, 4, 5, 8]), LEGAL_WIDTHS)
    mask, fallback = b.operand(type.integers(1)), b.operand(type)
    source = f"{POINTER} align 8 %in"
    target = f"{POINTER} align 8 {b.reserve(type.bits // 8).name}"
    kind = b.pick("plain packed scattered")
    if kind == "packed":  # These two take only private pointers.
        variable = b.fresh("%lanes")
        b.allocas.append(f"  {variable} = alloca {type}, align 8")
        b.do(f"store {b.operand(type)}, ptr {variable}, align 8")
        source = target = f"ptr align 8 {variable}"
    if kind == "scattered":
        pointers = f"<{type.length} x {POINTER}>"
        indices = b.below(type.integers(8), type.length)
        source, target = (
            f"{pointers} align 1 "
            + b.emit(
                pointers, f"getelementptr {type.lane}, {POINTER} {row}, {indices}"
            ).name
            for row in ("%in", target.split()[-1])
        )
    load, store = {
        "plain": ("load", "store"),
        "packed": ("expandload", "compressstore"),
        "scattered": ("gather", "scatter"),
    }[kind]
    b.call("void", f"masked.{store}", fallback, target, mask)
    yield b.call(type, f"masked.{load}", source, b.operand(mask.type), b.operand(type))


@step
def block_memory(b):
    row = b.reserve(160)
    align = b.pick([1, 2, 4, 8])

    def place(base):
        offset = b.binary("and", b.below(integer(64), 64), -align)
        return f"{POINTER} align {align} {b.address(base, offset.name).name}"

    def length():
        return b.below(integer(b.pick([32, 64])), 96)

    b.call("void", "memcpy", place(row.name), place("%in"), length(), "i1 false")
    b.call(
        "void", "memset", place(row.name), b.operand(integer(8)), length(), "i1 false"
    )
    b.call("void", "memmove", place(row.name), place(row.name), length(), "i1 false")
    yield from ()


@step
def atomic(b):
    type = b.pick(
        [b.integer_type(0, LEGAL_WIDTHS), b.float_type(0, "half float double")]
    )
    if type.width == 64 and not b.device.has_long_atomics:
        type = integer(32)
    row = b.reserve(8)
    b.do(f"store {b.operand(integer(64))}, {row}, align 8")
    size = type.width // 8
    cell = b.address(row.name, b.random.randrange(0, 8, size))
    if type.is_float and not b.device.keeps_denormals:
        b.do(f"store {b.operand(type)}, {cell}, align {size}")
    names = "xchg add sub and nand or xor max min umax umin "
    names += "uinc_wrap udec_wrap usub_cond usub_sat"
    name = b.pick("fadd fsub fmaximum fminimum" if type.is_float else names)
    order = f"{b.pick('monotonic seq_cst')}, align {size}"
    yield b.emit(type, f"atomicrmw {name} {cell}, {b.operand(type)} {order}")
    now = b.without_payload(b.emit(type, f"load atomic {type}, {cell} {order}"))
    b.do(f"store atomic {now}, {cell} {order}")
    if not type.is_float:
        expected = b.select(b.operand(integer(1)), now, b.operand(type))
        text = f"cmpxchg {cell}, {expected}, {b.operand(type)} seq_cst {order}"
        pair = b.emit(f"{{{type}, i1}}", text)
        yield b.member(type, pair, 0)
        yield b.member(integer(1), pair, 1)


def struct_type(b, members):
    text = f"{{{', '.join(map(str, members))}}}"
    return f"<{text}>" if b.random.random() < 0.3 else text


@step
def private_struct(b):
    """Stores a struct whole, and finds a member by its type and by its offset."""
    members = [b.any_type() for _ in range(3)]
    type = struct_type(b, members)
    value = Value(type, "poison")
    for index, member in enumerate(members):
        value = b.emit(type, f"insertvalue {value}, {b.operand(member)}, {index}")
    variable = b.fresh("%slot")
    b.allocas.append(f"  {variable} = alloca [2 x {type}]")
    which = b.resize(b.operand(integer(1)), 2)
    slot = b.emit("ptr", f"getelementptr {type}, ptr {variable}, {which}")
    b.do(f"store {value}, {slot}, align 1")
    index = b.random.randrange(3)
    field = b.emit("ptr", f"getelementptr {type}, {slot}, i32 0, i32 {index}")
    yield b.emit(members[index], f"load {members[index]}, {field}, align 1")
    yield b.member(members[2], b.emit(type, f"load {type}, {slot}, align 1"), 2)
    start = b.cast("ptrtoint", Value("ptr", variable), integer(24))
    yield b.binary("sub", b.cast("ptrtoint", field, integer(24)), start)


@step
def constant_table(b):
    members = [b.integer_type() for _ in range(b.pick([1, 2]))]

    def literal(type):
        numbers = [
            f"{type.lane} {b.random.getrandbits(type.width)}"
            for _ in range(max(type.length, 1))
        ]
        return f"{type} <{', '.join(numbers)}>" if type.length else numbers[0]

    type, path = members[0], ""
    rows = [literal(type) for _ in range(3)]
    if len(members) > 1:
        type, path = f"{{{members[0]}, {members[1]}}}", ", i32 1"
        rows = [f"{type} {{{row}, {literal(members[1])}}}" for row in rows]
    table = b.fresh(f"@{b.name}.table")
    b.definitions.append(
        f"{table} = internal addrspace(2) constant [3 x {type}] [{', '.join(rows)}]"
    )
    index = b.below(integer(b.pick([5, 32, 72])), 3)
    text = f"getelementptr {type}, ptr addrspace(2) {table}, {index}{path}"
    entry = b.emit("ptr addrspace(2)", text)
    yield b.emit(members[-1], f"load {members[-1]}, {entry}")


@step
def call(b):
    first, second = b.any_type(), b.any_type()
    pair = f"{{{second}, {first}}}"
    function = b.fresh(f"@{b.name}.swap")
    b.definitions.append(
        f"define internal {pair} {function}({first} %a, {second} %b) noinline {{\n"
        f"  %half = insertvalue {pair} zeroinitializer, {second} %b, 0\n"
        f"  %both = insertvalue {pair} %half, {first} %a, 1\n"
        f"  ret {pair} %both\n}}"
    )
    lhs, rhs = b.operand(first), b.operand(second)
    result = b.emit(pair, f"call {pair} {function}({lhs}, {rhs})")
    yield b.member(second, result, 0)
    yield b.emit(first, f"freeze {b.member(first, result, 1)}")


@step
def switch(b):
    type = b.integer_type(0)
    selector = b.binary("ashr", b.operand(type), max(type.width - 2, 0))
    result = b.any_type()
    cases = [constant(type, number) for number in (-1, 0, -2)][: min(type.width, 3)]
    choices = operands(b, result, len(cases) + 1)
    labels = [b.fresh("case") for _ in choices]
    table = " ".join(
        f"{case}, label %{label}" for case, label in zip(cases, labels, strict=False)
    )
    b.do(f"switch {selector}, label %{labels[-1]} [{table}]")
    join = b.fresh("join")
    for label in labels:
        b.start_block(label)
        b.do(f"br label %{join}")
    b.start_block(join)
    edges = ", ".join(
        f"[{value.name}, %{label}]"
        for value, label in zip(choices, labels, strict=True)
    )
    yield b.emit(result, f"phi {result} {edges}")


@step
def loop(b):
    type, counter = b.integer_type(), integer(b.pick([2, 3, 4]))
    start, factor = operands(b, type)
    end = b.operand(counter)
    before, body, after = b.block, b.fresh("loop"), b.fresh("after")
    b.do(f"br label %{body}")
    b.start_block(body)
    index = b.emit(counter, f"phi {counter} [0, %{before}], [%{body}.index, %{body}]")
    state = b.emit(
        type, f"phi {type} [{start.name}, %{before}], [%{body}.state, %{body}]"
    )
    b.do(f"%{body}.state = sub {b.binary('add', state, state)}, {factor.name}")
    b.do(f"%{body}.index = add {index}, 1")
    done = b.binary("icmp eq", Value(counter, f"%{body}.index"), end)
    b.do(f"br {done}, label %{after}, label %{body}")
    b.start_block(after)
    yield Value(type, f"%{body}.state")
