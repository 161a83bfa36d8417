//===- DataLayout.h - The data layout of a triple ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_TARGET_LLVMIMPORT_DATALAYOUT_H
#define SPVDIALECT_TARGET_LLVMIMPORT_DATALAYOUT_H

#include "llvm/TargetParser/Triple.h"

namespace mlir::spv {

/// The layout of a module that states only its triple.
inline std::string getDefaultDataLayout(llvm::Triple triple) {
  // LLVM has layouts only for the triples that it has a back end for.
  if (triple.isSPIR())
    triple.setArch(triple.isArch32Bit() ? llvm::Triple::spirv32
                                        : llvm::Triple::spirv64);
  return triple.computeDataLayout();
}

} // namespace mlir::spv

#endif // SPVDIALECT_TARGET_LLVMIMPORT_DATALAYOUT_H
