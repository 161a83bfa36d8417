//===- Format.cpp - C's printf in terms of OpenCL's -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// OpenCL's format has no `ll`, `z` or `*`, and its `%s` takes only a literal.
// So the format is restated. A string that is not constant is printed one
// character at a time, between two calls for the text around it.
//
//===----------------------------------------------------------------------===//

#include "Format.h"

#include "Alternatives.h"
#include "llvm/ADT/StringExtras.h"

namespace mlir::spv::libraries {

namespace {
/// What follows a `%`.
struct Conversion {
  std::string spell() const;

  std::string flags;
  std::optional<uint32_t> width, precision;
  StringRef length;
  char letter = 0;
};

class Printer {
public:
  Printer(LibraryCall &call, NextArgument next) : call(call), next(next) {}

  unsigned print(StringRef format);

private:
  Value take(Type type);
  std::optional<int64_t> consumeNumber(StringRef &rest);
  Conversion consumeConversion(StringRef &rest);
  void addConversion(Conversion conversion);
  void addString(const Conversion &conversion, Value string);
  void printCharacters(const Conversion &conversion, Value string);
  Value getLiteral(StringRef text);
  void emitPrintf(StringRef format, ArrayRef<Value> values = {});
  void flush();

  LibraryCall &call;
  NextArgument next;
  unsigned taken = 0;
  /// The format and the arguments that are not printed yet.
  std::string pending;
  SmallVector<Value> operands;
};
} // namespace

std::string Conversion::spell() const {
  return "%" + flags + (width ? llvm::utostr(*width) : "") +
         (precision ? "." + llvm::utostr(*precision) : "") + length.str() +
         letter;
}

Value Printer::getLiteral(StringRef text) {
  LLVM::GlobalOp &global = call.state.strings[text];
  if (!global) {
    global = call.state.helpers.addGlobal(
        "__spv_string" + Twine(call.state.strings.size()),
        LLVM::LLVMArrayType::get(call.getI8Type(), text.size() + 1),
        call.state.constantSpace);
    global.setConstant(true);
    global.setValueAttr(call.getStringAttr(text.str() + '\0'));
  }
  return call.create<LLVM::AddressOfOp>(global);
}

void Printer::emitPrintf(StringRef format, ArrayRef<Value> values) {
  SmallVector<Value> all = {getLiteral(format)};
  llvm::append_range(all, values);
  auto op = call.create<spvk::InstOp>(Inst::CL_printf, call.getI32Type(), all);
  for (auto [index, operand] : llvm::enumerate(all))
    if (isPointer(operand))
      op.setPointee(index, call.getI8Type());
}

void Printer::flush() {
  if (!pending.empty())
    emitPrintf(pending, operands);
  pending.clear();
  operands.clear();
}

/// Null after an error.
Value Printer::take(Type type) {
  if (call.isRefused())
    return nullptr;
  ++taken;
  Value value = next(type);
  if (!value)
    call.refuse() << "has fewer arguments than its format takes";
  if (!value || value.getType() == type)
    return value;
  bool wantsPointer = isa<LLVM::LLVMPointerType>(type);
  if (isPointer(value) && !wantsPointer)
    value = call.create<LLVM::PtrToIntOp>(call.getI64Type(), value);
  if (!isa<IntegerType>(value.getType()))
    return value;
  if (wantsPointer)
    return call.create<LLVM::IntToPtrOp>(type, value);
  // HIP passes the bits of a double, which a target may be unable to compute.
  if (auto bits = value.getDefiningOp<LLVM::BitcastOp>();
      bits && bits.getArg().getType() == type)
    return bits.getArg();
  return call.bitcast(call.resize(value, getWidth(type), /*isSigned=*/true),
                      type);
}

/// A width or a precision, which `*` takes from the arguments.
std::optional<int64_t> Printer::consumeNumber(StringRef &rest) {
  if (!rest.consume_front("*")) {
    uint32_t number = 0;
    return rest.consumeInteger(10, number) ? std::nullopt
                                           : std::optional<int64_t>(number);
  }
  Value value = take(call.getI32Type());
  if (std::optional<APInt> known = value ? getConstant(value) : std::nullopt)
    return known->getSExtValue();
  if (!call.isRefused())
    call.refuse() << "takes only a constant for the '*' in its format";
  return std::nullopt;
}

Conversion Printer::consumeConversion(StringRef &rest) {
  auto consumeAny = [&](StringRef characters) {
    StringRef run = rest.take_front(rest.find_first_not_of(characters));
    rest = rest.drop_front(run.size());
    return run;
  };
  Conversion conversion;
  conversion.flags = consumeAny("-+ #0");
  if (std::optional<int64_t> width = consumeNumber(rest)) {
    conversion.width = std::abs(*width);
    if (*width < 0)
      conversion.flags += '-';
  }
  if (rest.consume_front("."))
    if (int64_t precision = consumeNumber(rest).value_or(0); precision >= 0)
      conversion.precision = precision;
  // SYCL has OpenCL's vectors, as in `%v4hlf`.
  conversion.length = consumeAny("v123468hlLjzt");
  conversion.letter = rest.empty() ? '%' : rest.front();
  rest = rest.substr(1);
  return conversion;
}

void Printer::printCharacters(const Conversion &conversion, Value string) {
  flush();
  Value isNull = call.create<LLVM::ICmpOp>(Predicate::eq, string,
                                           call.zero(string.getType()));
  call.ifThen(isNull,
              [&] { emitPrintf(conversion.spell(), getLiteral("(null)")); });
  call.ifThen(call.bitNot(isNull), [&] {
    Value limit =
        conversion.precision ? call.word(*conversion.precision) : nullptr;
    Value length = emitStringLength(call, string, limit, call.getI32Type());
    auto pad = [&] {
      if (conversion.width)
        call.forEachIndex(
            call.sub(call.pick(Predicate::ugt, length, *conversion.width),
                     length),
            [&](Value) { emitPrintf(" "); });
    };
    bool padsAfter = StringRef(conversion.flags).contains('-');
    if (!padsAfter)
      pad();
    call.forEachIndex(length, [&](Value index) {
      Type byte = call.getI8Type();
      Value character = call.create<LLVM::LoadOp>(
          byte, call.elementAddress(string, byte, index));
      emitPrintf("%c", call.resize(character, 32));
    });
    if (padsAfter)
      pad();
  });
}

void Printer::addString(const Conversion &conversion, Value string) {
  if (!isPointer(string)) {
    call.refuse() << "gives " << string.getType() << " to a '%s'";
    return;
  }
  SmallVector<Alternative> alternatives = findStrings(call, string);
  if (alternatives.empty())
    return printCharacters(conversion, string);
  Value literal = getLiteral(alternatives[0].text);
  for (const Alternative &each : llvm::drop_begin(alternatives))
    literal = call.select(each.condition, getLiteral(each.text), literal);
  pending += conversion.spell();
  operands.push_back(literal);
}

void Printer::addConversion(Conversion conversion) {
  char letter = conversion.letter;
  if (letter == '%') {
    pending += "%%";
    return;
  }
  if (letter == 's' && conversion.length.empty()) {
    if (Value string = take(call.getType<LLVM::LLVMPointerType>()))
      addString(conversion, string);
    return;
  }
  Type type = call.getI32Type();
  bool isVector = conversion.length.starts_with("v");
  if (!StringRef("aAcdeEfFgGiopuxX").contains(letter)) {
    if (!call.isRefused())
      call.refuse() << "cannot print '" << conversion.spell()
                    << "' on a device";
  } else if (letter == 'p') {
    type = call.getI64Type();
    conversion = {conversion.flags + '#', conversion.width, {}, "l", 'x'};
  } else if (!isVector && StringRef("aAeEfFgG").contains(letter)) {
    type = call.getF64Type();
    conversion.length = "";
  } else if (letter == 'c') {
    conversion.length = "";
  } else if (conversion.length.find_first_of("lLjzt") == 0) {
    type = call.getI64Type();
    conversion.length = "l";
  }
  pending += conversion.spell();
  operands.push_back(take(type));
}

unsigned Printer::print(StringRef format) {
  while (!format.empty() && !call.isRefused()) {
    size_t percent = format.find('%');
    pending += format.take_front(percent);
    if (percent == StringRef::npos)
      break;
    format = format.drop_front(percent + 1);
    addConversion(consumeConversion(format));
  }
  if (!call.isRefused())
    flush();
  return taken;
}

unsigned emitFormatted(LibraryCall &call, StringRef format, NextArgument next) {
  return Printer(call, next).print(format);
}

} // namespace mlir::spv::libraries
