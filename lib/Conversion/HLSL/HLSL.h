//===- HLSL.h - What the stages for HLSL share ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_CONVERSION_HLSL_HLSL_H
#define SPVDIALECT_LIB_CONVERSION_HLSL_HLSL_H

#include "SpvDialect/Kernel/Analysis/Layout.h"
#include "SpvDialect/Kernel/Rewrite/Emitter.h"

namespace mlir::spv::hlsl {

/// What an `llvm.spv.resource.*` intrinsic does.
enum class ResourceCall : uint8_t {
  /// The op calls no such intrinsic.
  None,
  MakeHandle,
  MakeCounter,
  UpdateCounter,
  GetPointer,
  GetSize,
  LoadTexel,
  StoreTexel,
  MarkNonUniform,
  Unknown,
};

ResourceCall getResourceCall(Operation *op);

bool isResourceHandle(Type type);

/// Where the source puts a resource.
struct Register {
  bool isImplicit = false;
  uint32_t set = 0;
  /// The binding, or if that is implicit, the order of the declaration.
  uint32_t number = 0;
};

/// Reads the operands of an intrinsic that makes a handle.
FailureOr<Register> getRegister(LLVM::CallIntrinsicOp call);

/// Adds an external global under `name`, or a free name like it.
LLVM::GlobalOp addResource(SymbolTable &symbols, Location location,
                           StringRef name, Type type, unsigned space,
                           Register place, uint32_t count = 1);

/// Adds `offset` to `base`, with one GEP for each stride, because the strides
/// show how the address is aligned.
Value emitAddress(Emitter &emit, Value base, const GEPOffset &offset);
void append(GEPOffset &offset, const GEPOffset &more);

LogicalResult lowerConstantBuffers(mlir::ModuleOp module);
LogicalResult lowerIntrinsics(mlir::ModuleOp module);

} // namespace mlir::spv::hlsl

#endif // SPVDIALECT_LIB_CONVERSION_HLSL_HLSL_H
