//===- KernelSelection.h - Which kernels and exports to keep ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_SUPPORT_KERNELSELECTION_H
#define SPVDIALECT_SUPPORT_KERNELSELECTION_H

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace mlir::spv {

/// The options `entry` and `only-kernels`, which mean the same for every kind
/// of input. It does not own the names.
struct KernelSelection {
  using Names = llvm::SetVector<llvm::StringRef>;

  /// The kernels to keep, or none for all.
  Names entries;
  bool onlyKernels = false;

  bool keepsEverything() const { return entries.empty() && !onlyKernels; }
  /// An entry may also be a name in C++ source; see KernelNames.h.
  bool keepsKernel(llvm::StringRef name) const;
  /// Whether to keep an export that nothing uses, in a module with `kernels`.
  bool keepsExport(llvm::StringRef name, const Names &kernels) const;

  /// Fails if an entry is not among `kernels`, or if nothing would be left.
  llvm::Error check(const Names &kernels) const;
};

} // namespace mlir::spv

#endif // SPVDIALECT_SUPPORT_KERNELSELECTION_H
