//===- InitialBytes.h - The bytes that a global variable starts with ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_CONVERSION_LOGICALPOINTERS_INITIALBYTES_H
#define SPVDIALECT_LIB_CONVERSION_LOGICALPOINTERS_INITIALBYTES_H

#include "SpvDialect/Conversion/InitializerBudget.h"
#include "SpvDialect/Conversion/LLVMLayout.h"

namespace mlir::spv::pointers {

/// Whether every byte is zero or undefined.
bool startsBlank(LLVM::GlobalOp global);

/// Writes the initializer of `global` at `offset`. `bytes` grows as far as it
/// must, and what lies past its end is zero.
LogicalResult
writeInitializer(LLVM::GlobalOp global, uint64_t offset,
                 std::vector<uint8_t> &bytes, LLVMLayout &layout,
                 InitializerBudget &budget,
                 function_ref<uint64_t(LLVM::AddressOfOp)> getAddress);

} // namespace mlir::spv::pointers

#endif // SPVDIALECT_LIB_CONVERSION_LOGICALPOINTERS_INITIALBYTES_H
