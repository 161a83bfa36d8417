//===- Types.cpp - The types of values and of elements --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Module/Types.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace mlir::spv;

static std::string getLaneName(SpvRtType type) {
  std::string bits = utostr(type.bits);
  switch (type.kind) {
  case SpvRtTypeBool:
    return "i1";
  case SpvRtTypeInt:
    return "i" + bits;
  case SpvRtTypeUInt:
    return "u" + bits;
  case SpvRtTypeFloat:
  case SpvRtTypeSmallFloat:
    return "f" + bits;
  case SpvRtTypeBFloat:
    return "bf" + bits;
  case SpvRtTypeComplex:
    return "complex<f" + utostr(type.bits / 2) + ">";
  default:
    return "items of " + bits + " bits";
  }
}

std::string rt::getName(SpvRtType type) {
  return (type.lanes > 1 ? utostr(type.lanes) + " x " : "") + getLaneName(type);
}

SpvRtType rt::convertType(const std::optional<abi::NumberType> &type) {
  if (!type)
    return {};
  StringRef name = type->name;
  SpvRtTypeKind kind = SpvRtTypeInt;
  if (name == "i1")
    kind = SpvRtTypeBool;
  else if (name == "bf16")
    kind = SpvRtTypeBFloat;
  else if (name.starts_with("complex"))
    kind = SpvRtTypeComplex;
  else if (name.starts_with("f") || name == "tf32")
    kind = type->bits <= 8 ? SpvRtTypeSmallFloat : SpvRtTypeFloat;
  return {kind, type->bits, type->lanes};
}

bool rt::hasSuitableLanes(SpvRtType given, SpvRtType wanted) {
  bool isBits = isInteger(given) || given.kind == SpvRtTypeUnknown;
  // A complex number may come as its two parts.
  if (wanted.kind == SpvRtTypeComplex && given.bits * 2 == wanted.bits)
    return given.kind == SpvRtTypeFloat || (isBits && wanted.bits < 64);
  if (wanted.kind != SpvRtTypeComplex && wanted.bits > 64 && isBits)
    return true;
  if (wanted.bits < 8)
    return isBits;
  if (given.bits != wanted.bits)
    return false;
  if (given.kind == wanted.kind || given.kind == SpvRtTypeUnknown)
    return true;
  return isBits && (isInteger(wanted) || wanted.kind == SpvRtTypeBFloat ||
                    wanted.kind == SpvRtTypeSmallFloat);
}
