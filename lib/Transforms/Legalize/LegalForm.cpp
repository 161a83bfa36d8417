//===- LegalForm.cpp - Tells whether operations are in the legal form -----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "LegalForm.h"

#include "Expansions.h"
#include "llvm/Support/FormatVariadic.h"

namespace mlir::spv::legalize {

LegalForm::LegalForm(const LegalizeOptions &options)
    : maxVectorLength(options.maxVectorLength), values([options](Type type) {
        return isUnsupported(type) || !isLegalValueType(type, options);
      }),
      memory([options](Type type) {
        return isUnsupported(type) || !isLegalMemoryType(type, options);
      }) {}

std::string LegalForm::findFault(Operation *op) {
  if (Type type = memory.findInMemory(op))
    return llvm::formatv("it has '{0}' in memory", type);
  if (Type type = values.findInValues(op))
    return llvm::formatv("it has a value of type '{0}'", type);
  if (isBooleanArithmetic(op))
    return "it uses i1 as a number";
  if (isa<LLVM::FreezeOp>(op) || isTrap(op) || findExpansion(op) ||
      isIllegalAtomic(op) || isIllegalBitcast(op, maxVectorLength))
    return "it has no SPIR-V instruction";
  return {};
}

} // namespace mlir::spv::legalize
