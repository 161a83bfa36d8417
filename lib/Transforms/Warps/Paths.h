//===- Paths.h - The two ways to run warps ----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_TRANSFORMS_WARPS_PATHS_H
#define SPVDIALECT_LIB_TRANSFORMS_WARPS_PATHS_H

#include "SpvDialect/Kernel/Analysis/Layout.h"
#include "Words.h"

namespace mlir::spv::warps {

/// A kernel whose warp ops all lie in its body, with their exchanges split.
struct WarpKernel {
  LLVM::LLVMFuncOp function;
  unsigned warpSize;
  const TargetEnv &target;
  Helpers &helpers;
  LLVMLayout &layout;
};

/// Makes a variable with so many words of workgroup memory for each work-item.
using ScratchMaker = function_ref<LLVM::GlobalOp(unsigned words)>;

/// Replaces the meetings by exchanges through workgroup memory. The whole group
/// must reach each of them, and each barrier, together.
void emulateInPlace(const WarpKernel &kernel, ScratchMaker makeScratch);

/// Does the same for any kernel, by scheduling its meetings and barriers.
LogicalResult emulateInRounds(const WarpKernel &kernel,
                              ScratchMaker makeScratch);

/// Whether the target has the instructions for the kernel's meetings, and the
/// kernel still works if its work-items are numbered anew.
bool canUseSubgroups(const WarpKernel &kernel);

/// Replaces the warp ops by instructions on full subgroups. `emitSubgroupSize`
/// gives their size, which is a multiple of the warp's.
void useSubgroups(const WarpKernel &kernel,
                  function_ref<Value(Emitter &)> emitSubgroupSize,
                  bool hasDivergentLoop);

/// An op that depends on the kernel's subgroups and has no equal among the warp
/// ops, or null.
Operation *findUnknownSubgroupOp(LLVM::LLVMFuncOp kernel);

/// Makes warps the subgroups of a kernel that has no such op.
void restateSubgroups(LLVM::LLVMFuncOp kernel, unsigned warpSize,
                      unsigned pointerWidth);

} // namespace mlir::spv::warps

#endif // SPVDIALECT_LIB_TRANSFORMS_WARPS_PATHS_H
