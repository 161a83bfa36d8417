//===- Syntax.cpp - PTX's types, and LLVM's asm templates -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Conversion/PTX/Syntax.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace mlir::spv::ptx {

std::optional<DataType> DataType::parse(StringRef name) {
  static constexpr std::pair<StringLiteral, DataType> kTypes[] = {
      {"pred", {Predicate, 1}},   {"b1", {Bits, 1}},
      {"b8", {Bits, 8}},          {"b16", {Bits, 16}},
      {"b32", {Bits, 32}},        {"b64", {Bits, 64}},
      {"b128", {Bits, 128}},      {"u2", {Unsigned, 2}},
      {"u4", {Unsigned, 4}},      {"u8", {Unsigned, 8}},
      {"u16", {Unsigned, 16}},    {"u32", {Unsigned, 32}},
      {"u64", {Unsigned, 64}},    {"u16x2", {Unsigned, 16, 2}},
      {"s2", {Signed, 2}},        {"s4", {Signed, 4}},
      {"s8", {Signed, 8}},        {"s16", {Signed, 16}},
      {"s32", {Signed, 32}},      {"s64", {Signed, 64}},
      {"s16x2", {Signed, 16, 2}}, {"f16", {Float, 16}},
      {"f32", {Float, 32}},       {"f64", {Float, 64}},
      {"f16x2", {Float, 16, 2}},  {"f32x2", {Float, 32, 2}},
      {"bf16", {BFloat, 16}},     {"bf16x2", {BFloat, 16, 2}},
      {"tf32", {TF32, 32}},       {"e5m2", {E5M2, 8}},
      {"e4m3", {E4M3, 8}},        {"e5m2x2", {E5M2, 8, 2}},
      {"e4m3x2", {E4M3, 8, 2}},   {"e3m2x2", {E3M2, 8, 2}},
      {"e2m3x2", {E2M3, 8, 2}},   {"e2m1x2", {E2M1, 4, 2}},
  };
  for (auto [spelling, type] : kTypes)
    if (spelling == name)
      return type;
  return std::nullopt;
}

Expected<std::string> expandTemplate(StringRef text,
                                     ArrayRef<std::string> operands) {
  std::string result;
  for (size_t at = text.find('$'); at != StringRef::npos; at = text.find('$')) {
    result += text.take_front(at);
    StringRef escape = text = text.drop_front(at);
    if (text.consume_front("$$")) {
      result += '$';
    } else if (text.consume_front("${:uid}")) {
      // Labels are local to their asm statement, so any number is unique.
      result += '0';
    } else if (text.consume_front("${:comment}")) {
      result += "//";
    } else {
      text = text.drop_front();
      bool hasBraces = text.consume_front("{");
      size_t index = 0;
      if (text.consumeInteger(10, index) ||
          (hasBraces && !text.consume_front("}")) || index >= operands.size())
        return createStringError("'" + escape.take_until([](char c) {
          return !isPrint(c) || StringRef(" ,;]").contains(c);
        }) + "' names no operand of the asm statement");
      result += operands[index];
    }
  }
  return result + text.str();
}

} // namespace mlir::spv::ptx
