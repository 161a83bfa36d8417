//===- InitialBytes.h - The bytes that a global variable starts with ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_KERNEL_ANALYSIS_INITIALBYTES_H
#define SPVDIALECT_KERNEL_ANALYSIS_INITIALBYTES_H

#include "SpvDialect/Kernel/Analysis/InitializerBudget.h"
#include "SpvDialect/Kernel/Analysis/Layout.h"

namespace mlir::spv {

/// Whether every byte is zero or undefined.
bool startsBlank(LLVM::GlobalOp global);

/// Whether an attribute of `llvm.mlir.constant` or of a global is all zeros.
bool isZeroLiteral(Attribute literal);

/// Whether `global` has an initializer other than undef or poison.
bool hasInitialValue(LLVM::GlobalOp global);

/// Writes the initializer of `global` at `offset`. `bytes` grows as far as it
/// must, and what lies past its end is zero.
LogicalResult
writeInitializer(LLVM::GlobalOp global, uint64_t offset,
                 std::vector<uint8_t> &bytes, LLVMLayout &layout,
                 InitializerBudget &budget,
                 function_ref<uint64_t(LLVM::AddressOfOp)> getAddress);

} // namespace mlir::spv

#endif // SPVDIALECT_KERNEL_ANALYSIS_INITIALBYTES_H
