//===- Printf.h - Formats what a shader printed -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_RUNTIME_VULKAN_PRINTF_H
#define SPVDIALECT_LIB_RUNTIME_VULKAN_PRINTF_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace mlir::spv::rt {

/// Prints the records that follow the count in a printf buffer, whose layout
/// docs/reference/abi.md gives. `strings` are those of its reflection.
llvm::Error printRecords(llvm::ArrayRef<uint32_t> words,
                         llvm::ArrayRef<std::string> strings,
                         llvm::raw_ostream &os);

} // namespace mlir::spv::rt

#endif // SPVDIALECT_LIB_RUNTIME_VULKAN_PRINTF_H
