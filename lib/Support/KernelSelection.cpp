//===- KernelSelection.cpp - Which kernels and exports to keep ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Support/KernelSelection.h"

#include "SpvDialect/Support/KernelNames.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using mlir::spv::KernelSelection;

bool KernelSelection::keepsKernel(StringRef name) const {
  return entries.empty() || any_of(entries, [&](StringRef entry) {
           return mlir::spv::namesKernel(entry, name);
         });
}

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
    if (none_of(kernels, [&](StringRef kernel) {
          return mlir::spv::namesKernel(name, kernel);
        }))
      return createStringError(
          "no kernel is called '" + name + "'; the input has '" +
          join(map_to_vector(kernels, mlir::spv::getSourceName), "', '") + "'");
  return Error::success();
}
