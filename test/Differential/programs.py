"""Random LLVM IR programs over awkward types, free of undefined behaviour.

A program is a function of an input row and an output row. Each step applies one
operation to earlier results, input bytes or constants, and stores its result,
so the first byte that differs names the step at fault.
"""

import random
import re
from dataclasses import dataclass, replace

INPUT_SIZE = 1024
POINTER = "ptr addrspace(1)"

LEGAL_WIDTHS = [8, 16, 32, 64]
ODD_WIDTHS = [1, 2, 3, 7, 12, 24, 33, 48, 63]
WIDE_WIDTHS = [65, 72, 96, 128, 128, 130, 192, 256]
LENGTHS = [1, 2, 2, 3, 4, 4, 5, 6, 7, 8, 16, 17]
FLOAT_WIDTHS = {"half": 16, "bfloat": 16, "float": 32, "double": 64}
FRACTIONS = {"bfloat": 7, "float": 23, "double": 52}
FLOAT_SUFFIXES = {"half": "f16", "bfloat": "bf16", "float": "f32", "double": "f64"}


@dataclass(frozen=True)
class Type:
    scalar: str
    length: int = 0  # Zero for a scalar.

    def __str__(self):
        return f"<{self.length} x {self.scalar}>" if self.length else self.scalar

    @property
    def is_float(self):
        return self.scalar in FLOAT_WIDTHS

    @property
    def width(self):
        return FLOAT_WIDTHS.get(self.scalar) or int(self.scalar[1:])

    @property
    def bits(self):
        return self.width * max(self.length, 1)

    @property
    def lane(self):
        return Type(self.scalar)

    @property
    def suffix(self):
        scalar = FLOAT_SUFFIXES.get(self.scalar, self.scalar)
        return f"v{self.length}{scalar}" if self.length else scalar

    def integers(self, width=None):
        return replace(self, scalar=f"i{width or self.width}")


@dataclass(frozen=True)
class Value:
    type: object
    name: str

    def __str__(self):
        return f"{self.type} {self.name}"


@dataclass(frozen=True)
class Device:
    """What programs may use."""

    has_double: bool
    has_long_atomics: bool
    keeps_denormals: bool

    @staticmethod
    def of_target(target):
        is_bare = re.match(r"\w+\d\.\d", target)
        return Device(
            has_double=not is_bare or "+Float64" in target,
            has_long_atomics=not is_bare or "+Int64Atomics" in target,
            keeps_denormals="vulkan" not in target or "+DenormPreserve" in target,
        )


def integer(width):
    return Type(f"i{width}")


def constant(type, number):
    number %= 1 << type.width
    text = f"splat ({type.scalar} {number})" if type.length else str(number)
    return Value(type, text)


def in_whole_bytes(type):
    """A type at least as wide, whose bits in memory are all specified."""
    if type.is_float:
        return type
    if type.length:
        return type.integers(max(8, 1 << (type.width - 1).bit_length()))
    return type.integers(-(-type.width // 8) * 8)


class Builder:
    """Writes one function, and offers random types and operands."""

    def __init__(self, seed, device):
        self.device = device
        self.name = f"program{seed}"
        self.random = random.Random(seed)
        self.lines = []
        self.allocas = []
        self.definitions = []
        self.results = []
        self.steps = []  # The first output byte and the name of each step.
        self.output_size = 0
        self.block = "entry"
        self.count = 0

    def fresh(self, prefix):
        self.count += 1
        return f"{prefix}{self.count}"

    def emit(self, type, text):
        value = Value(type, self.fresh("%v"))
        self.lines.append(f"  {value.name} = {text}")
        return value

    def do(self, text):
        self.lines.append(f"  {text}")

    def start_block(self, label):
        self.lines.append(f"{label}:")
        self.block = label

    def binary(self, name, lhs, rhs):
        rhs = constant(lhs.type, rhs) if isinstance(rhs, int) else rhs
        type = lhs.type.integers(1) if "cmp" in name else lhs.type
        return self.emit(type, f"{name} {lhs}, {rhs.name}")

    def cast(self, name, value, type):
        if value.type == type:
            return value
        return self.emit(type, f"{name} {value} to {type}")

    def resize(self, value, width, extension="zext"):
        name = "trunc" if width < value.type.width else extension
        return self.cast(name, value, value.type.integers(width))

    def select(self, condition, lhs, rhs):
        return self.emit(lhs.type, f"select {condition}, {lhs}, {rhs}")

    def call(self, type, name, *arguments):
        """Calls an intrinsic, which LLVM's parser declares and mangles."""
        text = f"call {type} @llvm.{name}({', '.join(map(str, arguments))})"
        return self.do(text) if type == "void" else self.emit(type, text)

    def member(self, type, aggregate, index):
        return self.emit(type, f"extractvalue {aggregate}, {index}")

    def address(self, row, offset):
        return self.emit(POINTER, f"getelementptr i8, {POINTER} {row}, i64 {offset}")

    def pick(self, choices):
        choices = choices.split() if isinstance(choices, str) else choices
        return self.random.choice(
            [x for x in choices if self.device.has_double or "double" not in str(x)]
        )

    def any_length(self):
        return self.pick(LENGTHS) if self.random.random() < 0.35 else 0

    def integer_type(self, length=None, widths=None):
        length = self.any_length() if length is None else length
        families = [LEGAL_WIDTHS, ODD_WIDTHS] + [WIDE_WIDTHS] * (length in (0, 2))
        type = Type(f"i{self.pick(widths or self.pick(families))}", length)
        # The x86 backend puts the lanes of this one type in the wrong places.
        return type.integers(13) if type == Type("i12", 6) else type

    def float_type(self, length=None, formats="half bfloat float double"):
        return Type(self.pick(formats), self.any_length() if length is None else length)

    def any_type(self, length=None):
        return self.pick([self.integer_type] * 2 + [self.float_type])(length)

    def without_payload(self, value):
        """Gives every NaN the same bits, since an operation may give any.

        Where the device may flush denormals, so does this. Those of half are
        normal in float, and must survive.
        """
        if not value.type.is_float:
            return value
        bits = self.cast("bitcast", value, value.type.integers())
        if not self.device.keeps_denormals and value.type.scalar != "half":
            sign = 1 << bits.type.width - 1
            exponent = self.binary(
                "and", bits, sign - (1 << FRACTIONS[value.type.scalar])
            )
            is_denormal = self.binary("icmp eq", exponent, 0)
            bits = self.select(is_denormal, self.binary("and", bits, sign), bits)
        is_nan = self.binary("fcmp uno", value, value)
        ones = constant(bits.type, (1 << bits.type.width - 1) - 1)
        return self.cast("bitcast", self.select(is_nan, ones, bits), value.type)

    def load(self, type):
        whole = in_whole_bytes(type)
        offset = self.random.randrange(INPUT_SIZE - whole.bits // 8) & ~1
        value = self.emit(
            whole, f"load {whole}, {self.address('%in', offset)}, align 2"
        )
        return self.without_payload(self.cast("trunc", value, type))

    def whole_float(self, type):
        return self.cast("sitofp", self.load(type.integers(8)), type)

    def operand(self, type):
        chance = self.random.random()
        earlier = [value for value in self.results if value.type == type]
        if earlier and chance < 0.5:
            return self.pick(earlier)
        related = [
            value
            for value in self.results
            if value.type.length == type.length and not value.type.is_float
        ]
        if type.is_float:
            if chance > 0.7:  # Values close enough to each other to cancel and tie.
                return self.whole_float(type)
        elif related and chance < 0.4:
            return self.resize(self.pick(related), type.width, self.pick("zext sext"))
        elif chance > 0.85:
            top = 1 << type.width - 1
            number = self.pick(
                [0, 1, -1, top, top - 1, self.random.getrandbits(type.width)]
            )
            return constant(type, number)
        return self.load(type)

    def below(self, type, limit):
        """An operand that is less than `limit`."""
        if self.random.random() < 0.3:
            return constant(type, self.random.randrange(min(limit, 1 << type.width)))
        value = self.operand(type)
        return value if limit >> type.width else self.binary("urem", value, limit)

    def reserve(self, size):
        """The address of `size` new bytes of output, aligned to 8."""
        address = self.address("%out", self.output_size)
        self.output_size += -(-size // 8) * 8
        return address

    def keep(self, value):
        value = self.without_payload(value)
        self.results.append(value)
        value = self.cast("zext", value, in_whole_bytes(value.type))
        self.do(f"store {value}, {self.reserve(value.type.bits // 8)}, align 8")

    def text(self):
        head = f"define internal void @{self.name}({POINTER} %in, {POINTER} %out) {{"
        body = [head, "entry:", *self.allocas, *self.lines, "  ret void", "}"]
        return "\n".join([*self.definitions, *body, ""])


def generate(seed, steps, device, length=6):
    """The program of one seed, made of `length` random picks from `steps`."""
    builder = Builder(seed, device)
    for _ in range(length):
        step = builder.pick(steps)
        builder.steps.append((builder.output_size, step.__name__))
        builder.do(f"; {step.__name__}")
        for value in step(builder):
            builder.keep(value)
    return builder


def random_input(seed, rows):
    """Rows of bytes that are rich in extreme integers and special floats."""
    source = random.Random(seed)
    pieces = [b"\0\0", b"\xff\xff", b"\0\x80", b"\xff\x7f", b"\1\0", b"\0\x3c"]
    pieces += [b"\x80\x7f", b"\xf0\x7f", b"\0\x7c", b"\x80\x3f"]
    data = b""
    while len(data) < rows * INPUT_SIZE:
        if source.random() < 0.5:
            data += source.randbytes(2 * source.randint(1, 8))
        else:
            data += source.choice(pieces[:2]) * source.choice([0, 1, 3, 7])
            data += source.choice(pieces)
    return data[: rows * INPUT_SIZE]
