//===- Names.h - The names of instructions and variables --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// These are `custom<Name>` in the formats of both the attributes and the ops.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_KERNEL_IR_NAMES_H
#define SPVDIALECT_LIB_KERNEL_IR_NAMES_H

#include "SpvDialect/Kernel/IR/Attributes.h"

namespace mlir::spvk {

/// An instruction is spelled as its op is, without "spv.".
inline StringRef getSpelling(const spv::InstInfo &info) {
  return info.spelling.split('.').second;
}

inline void printName(AsmPrinter &printer, spv::Inst inst) {
  printer << getSpelling(getInfo(inst));
}

inline void printName(AsmPrinter &printer, spv::BuiltIn variable) {
  printer << stringifyBuiltIn(variable);
}

inline ParseResult parseName(AsmParser &parser, spv::Inst &inst) {
  SMLoc place = parser.getCurrentLocation();
  StringRef name;
  if (parser.parseKeyword(&name))
    return failure();
  for (const spv::InstInfo &info : spv::getAllInstructions()) {
    if (getSpelling(info) == name) {
      inst = info.inst;
      return success();
    }
  }
  return parser.emitError(place, "'") << name << "' is no instruction";
}

inline ParseResult parseName(AsmParser &parser, spv::BuiltIn &variable) {
  SMLoc place = parser.getCurrentLocation();
  StringRef name;
  if (parser.parseKeyword(&name))
    return failure();
  std::optional<spv::BuiltIn> found = spv::symbolizeBuiltIn(name);
  if (!found)
    return parser.emitError(place, "'") << name << "' is no built-in variable";
  variable = *found;
  return success();
}

template <typename Attr>
void printName(OpAsmPrinter &printer, Operation *, Attr attribute) {
  printName(printer, attribute.getValue());
}

template <typename Attr>
ParseResult parseName(OpAsmParser &parser, Attr &attribute) {
  decltype(attribute.getValue()) value{};
  if (parseName(static_cast<AsmParser &>(parser), value))
    return failure();
  attribute = Attr::get(parser.getContext(), value);
  return success();
}

} // namespace mlir::spvk

#endif // SPVDIALECT_LIB_KERNEL_IR_NAMES_H
