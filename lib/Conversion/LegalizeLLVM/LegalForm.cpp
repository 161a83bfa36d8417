//===- LegalForm.cpp - Tells whether operations are in the legal form -----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "LegalForm.h"

#include "Forms.h"
#include "Intrinsic.h"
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

void removeLegalMarks(ModuleOp module) {
  auto mark = StringAttr::get(module.getContext(), kLegalMark);
  for (Operation &op : module.getOps())
    if (isMarkedLegal(&op))
      op.removeDiscardableAttr(mark);
}

void forEachUnmarked(ModuleOp module, function_ref<void(Operation *)> visit) {
  for (Operation &op : module.getOps())
    if (!isMarkedLegal(&op))
      visit(&op);
}

} // namespace mlir::spv::legalize
