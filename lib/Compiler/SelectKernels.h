//===- SelectKernels.h - Drops what is not asked for ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_COMPILER_SELECTKERNELS_H
#define SPVDIALECT_LIB_COMPILER_SELECTKERNELS_H

#include "SpvDialect/Support/KernelSelection.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/PassManager.h"

namespace mlir::spv::detail {

/// The selection of a pass or a struct that has the options of Options.td.
template <typename Options>
KernelSelection getSelection(const Options &options, bool isVulkan = false) {
  KernelSelection selection;
  selection.entries.insert_range(options.entries);
  // Vulkan cannot link, so no export reaches the binary in any case.
  selection.onlyKernels =
      options.onlyKernels || (isVulkan && !options.entries.empty());
  return selection;
}

/// Adds `--spv-select-kernels`, unless it would keep everything.
void addSelection(OpPassManager &manager, const KernelSelection &selection);

/// Reports at `location` if `selection` does not fit a module with `kernels`.
LogicalResult checkSelection(const KernelSelection &selection,
                             const KernelSelection::Names &kernels,
                             Location location);

/// The symbols of `symbols` that `root` and the ops in it name.
SetVector<Operation *> findUsedSymbols(Operation *root,
                                       const SymbolTable &symbols);

/// Does the work of `--spv-select-kernels` on a `spv.module`.
LogicalResult selectEntryPoints(Operation *module,
                                const KernelSelection &selection);

/// Leaves out the `gpu.module`s that have kernels, but no selected one.
FailureOr<SmallVector<Operation *>>
selectGPUModules(ArrayRef<Operation *> gpuModules,
                 const KernelSelection &selection);

/// Erases what the selected kernels of a module of GPU code do not use. Leaves
/// alone a module without kernels, which is a library.
void selectGPUKernels(Operation *module, const KernelSelection &selection);

} // namespace mlir::spv::detail

#endif // SPVDIALECT_LIB_COMPILER_SELECTKERNELS_H
