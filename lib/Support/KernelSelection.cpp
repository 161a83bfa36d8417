//===- KernelSelection.cpp - Which kernels and exports to keep ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Support/KernelSelection.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using mlir::spv::KernelSelection;

bool KernelSelection::keepsExport(StringRef name, const Names &kernels) const {
  // Clang exports the body of each kernel as a function too, under this prefix,
  // and the SPIR-V translator does so under the kernel's own name.
  name.consume_front("__clang_ocl_kern_imp_");
  return !onlyKernels && (!kernels.contains(name) || keepsKernel(name));
}

Error KernelSelection::check(const Names &kernels) const {
  if (kernels.empty())
    return createStringError("the input has no kernel to keep");
  for (StringRef name : entries)
    if (!kernels.contains(name))
      return createStringError("no kernel is called '" + name +
                               "'; the input has '" + join(kernels, "', '") +
                               "'");
  return Error::success();
}
