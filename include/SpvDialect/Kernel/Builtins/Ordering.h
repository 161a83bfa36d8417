//===- Ordering.h - OpenCL C's scopes, orders and fences --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_KERNEL_BUILTINS_ORDERING_H
#define SPVDIALECT_KERNEL_BUILTINS_ORDERING_H

#include "SpvDialect/Dialect/IR/Enums.h"

namespace mlir::spv::builtins {

/// SPIR-V's scope for each value of OpenCL C's memory_scope.
inline constexpr Scope kMemoryScopes[] = {Scope::Invocation, Scope::Workgroup,
                                          Scope::Device, Scope::CrossDevice,
                                          Scope::Subgroup};

/// OpenCL C's memory_order.
enum MemoryOrder : uint8_t {
  kOrderRelaxed,
  kOrderConsume,
  kOrderAcquire,
  kOrderRelease,
  kOrderAcquireRelease,
  kOrderSequential,
};

/// SPIR-V's semantics for each MemoryOrder.
inline constexpr MemorySemantics kOrderSemantics[] = {
    MemorySemantics::Relaxed,        MemorySemantics::Acquire,
    MemorySemantics::Acquire,        MemorySemantics::Release,
    MemorySemantics::AcquireRelease, MemorySemantics::SequentiallyConsistent};

/// The bits of OpenCL C's cl_mem_fence_flags.
inline constexpr int64_t kLocalFence = 1, kGlobalFence = 2, kImageFence = 4;

/// How far the local and global flags, and the image flag, lie below the bits
/// of MemorySemantics that mean the same.
inline constexpr int64_t kFenceShift =
    llvm::ConstantLog2<llvm::to_underlying(MemorySemantics::WorkgroupMemory) /
                       kLocalFence>();
inline constexpr int64_t kImageFenceShift =
    llvm::ConstantLog2<llvm::to_underlying(MemorySemantics::ImageMemory) /
                       kImageFence>();

} // namespace mlir::spv::builtins

#endif // SPVDIALECT_KERNEL_BUILTINS_ORDERING_H
