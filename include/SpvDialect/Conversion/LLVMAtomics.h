//===- LLVMAtomics.h - The orders and scopes of LLVM's atomics ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_CONVERSION_LLVMATOMICS_H
#define SPVDIALECT_CONVERSION_LLVMATOMICS_H

#include "SpvDialect/Dialect/IR/Enums.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::spv {

/// The strongest order of an access or a fence. Any other op is `not_atomic`.
inline LLVM::AtomicOrdering getOrdering(Operation *op) {
  return llvm::TypeSwitch<Operation *, LLVM::AtomicOrdering>(op)
      .Case<LLVM::LoadOp, LLVM::StoreOp, LLVM::AtomicRMWOp, LLVM::FenceOp>(
          [](auto access) { return access.getOrdering(); })
      .Case([](LLVM::AtomicCmpXchgOp exchange) {
        return std::max(exchange.getSuccessOrdering(),
                        exchange.getFailureOrdering());
      })
      .Default(LLVM::AtomicOrdering::not_atomic);
}

/// The scope that a `syncscope` names. An unknown one gets the widest, which is
/// always enough.
inline Scope parseSyncScope(std::optional<StringRef> name) {
  return llvm::StringSwitch<Scope>(name.value_or(""))
      .Cases({"singlethread", "work_item"}, Scope::Invocation)
      .Cases({"subgroup", "sub_group", "wavefront"}, Scope::Subgroup)
      .Cases({"workgroup", "work_group", "block"}, Scope::Workgroup)
      .Cases({"device", "agent"}, Scope::Device)
      .Default(Scope::CrossDevice);
}

} // namespace mlir::spv

#endif // SPVDIALECT_CONVERSION_LLVMATOMICS_H
