//===- ValueFlow.h - How values flow in the LLVM dialect --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_CONVERSION_POINTERS_VALUEFLOW_H
#define SPVDIALECT_CONVERSION_POINTERS_VALUEFLOW_H

#include "SpvDialect/Conversion/LLVMLayout.h"

namespace mlir::spv::device {

/// The operands of branches that give `argument` its values.
SmallVector<OpOperand *> getIncoming(BlockArgument argument);

/// Whether `value` is an argument of a block other than the entry.
bool isPhi(Value value);

/// Calls `update` on each value of `function`, and again whenever it has
/// returned true for one that the value is computed from.
void propagate(LLVM::LLVMFuncOp function, function_ref<bool(Value)> update);

/// The address space of a pointer or a vector of them, or else nothing.
std::optional<unsigned> getAddressSpace(Value value);

/// An address as `base[sum of indices]`.
struct ElementAddress {
  Value base;
  /// Null if the address is no offset of one index.
  Type element;
  SmallVector<Value, 2> indices;
};
ElementAddress decompose(Value address);

/// What `pointer` is an offset from.
Value getRoot(Value pointer);

/// The attribute of the function's argument, if `value` is one and has it.
Attribute getArgumentAttr(Value value, StringRef name);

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
  /// Values that were not yet reached are taken to be perfectly aligned.
  DenseMap<Value, unsigned> zeros;
};

} // namespace mlir::spv::device

#endif // SPVDIALECT_CONVERSION_POINTERS_VALUEFLOW_H
