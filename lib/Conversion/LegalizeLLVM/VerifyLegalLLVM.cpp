//===- VerifyLegalLLVM.cpp - Checks the legal form ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Forms.h"
#include "Intrinsic.h"

namespace mlir::spv {
#define GEN_PASS_DEF_VERIFYLEGALLLVMPASS
#include "SpvDialect/Conversion/LegalizeLLVM/Passes.h.inc"
} // namespace mlir::spv

namespace mlir::spv::legalize {

namespace {
struct VerifyLegalLLVM
    : Legalization<impl::VerifyLegalLLVMPassBase<VerifyLegalLLVM>> {
  using Legalization::Legalization;

  Outcome legalize(ModuleOp module) override {
    if (failed(checkTypesAreSupported(module)))
      return Outcome::Failed;
    LegalizeOptions options{nativeHalf, maxVectorLength, nativeDouble};
    TypeFinder values(
        [&](Type type) { return !isLegalValueType(type, options); });
    TypeFinder memory(
        [&](Type type) { return !isLegalMemoryType(type, options); });

    WalkResult result = module->walk<WalkOrder::PreOrder>([&](Operation *op) {
      auto reject = [&] {
        return emitError(op->getLoc())
               << "'" << op->getName() << "' is not in the legal form: ";
      };
      if (Type type = memory.findInMemory(op))
        return WalkResult(reject() << "it has " << type << " in memory");
      if (Type type = values.findInValues(op))
        return WalkResult(reject() << "it has a value of type " << type);
      if (isBooleanArithmetic(op))
        return WalkResult(reject() << "it uses i1 as a number");
      if (isa<LLVM::FreezeOp>(op) || isTrap(op) || findExpansion(op) ||
          isIllegalAtomic(op) || isIllegalBitcast(op, maxVectorLength))
        return WalkResult(reject() << "it has no SPIR-V instruction");
      return WalkResult::advance();
    });
    return result.wasInterrupted() ? Outcome::Failed : Outcome::Unchanged;
  }
};
} // namespace

} // namespace mlir::spv::legalize
