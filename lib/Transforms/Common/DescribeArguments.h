//===- DescribeArguments.h - The reflection of arguments --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_TRANSFORMS_COMMON_DESCRIBEARGUMENTS_H
#define SPVDIALECT_LIB_TRANSFORMS_COMMON_DESCRIBEARGUMENTS_H

#include "SpvDialect/Kernel/Analysis/CallGraph.h"
#include "SpvDialect/Kernel/Analysis/Layout.h"
#include "SpvDialect/Kernel/IR/Types.h"

namespace mlir::spv {

/// Describes a number or a vector of numbers, and no other type.
std::optional<abi::NumberType> describeNumber(Type type, LLVMLayout &layout);

/// Describes the arguments of any number of a module's kernels, in linear time.
class ArgumentDescriber {
public:
  ArgumentDescriber(CallGraph &graph, LLVMLayout &layout);

  FailureOr<abi::Argument> describe(LLVM::LLVMFuncOp kernel, unsigned index);

private:
  bool findPointers(Type type, uint32_t offset, std::vector<uint32_t> &found);
  bool follow(OpOperand &use, SmallVectorImpl<Value> &derived);
  bool isOnlyRead(Value pointer);

  CallGraph &graph;
  LLVMLayout &layout;
  TypeFinder bufferPointers;
  /// What `isOnlyRead` has found for each pointer that it has met.
  DenseMap<Value, bool> onlyRead;
};

} // namespace mlir::spv

#endif // SPVDIALECT_LIB_TRANSFORMS_COMMON_DESCRIBEARGUMENTS_H
