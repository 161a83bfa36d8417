//===- Alignments.h - Powers of two that divide values ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_KERNEL_ANALYSIS_ALIGNMENTS_H
#define SPVDIALECT_KERNEL_ANALYSIS_ALIGNMENTS_H

#include "SpvDialect/Kernel/Analysis/Layout.h"

namespace mlir::spv {

/// For each integer and pointer of a function, a power of two that divides it.
class Alignments {
public:
  Alignments(LLVM::LLVMFuncOp function, SymbolTable &symbols,
             LLVMLayout &layout);

  /// At most 64.
  uint64_t get(Value value) const { return uint64_t{1} << getZeros(value); }

private:
  unsigned getZeros(Value value) const;
  unsigned compute(Value value);

  SymbolTable &symbols;
  LLVMLayout &layout;
  /// The number of low bits that are zero. Values that were not yet reached are
  /// taken to be perfectly aligned, which lets a loop's counter keep its own.
  DenseMap<Value, unsigned> zeros;
};

} // namespace mlir::spv

#endif // SPVDIALECT_KERNEL_ANALYSIS_ALIGNMENTS_H
