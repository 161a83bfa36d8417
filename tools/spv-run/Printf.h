//===- Printf.h - Formats what a shader printed -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_TOOLS_SPV_RUN_PRINTF_H
#define SPVDIALECT_TOOLS_SPV_RUN_PRINTF_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace mlir::spv::run {

/// Prints the records of a printf buffer, whose layout docs/reference/abi.md
/// gives. `strings` are those of its reflection.
llvm::Error printRecords(llvm::ArrayRef<uint32_t> buffer,
                         llvm::ArrayRef<std::string> strings,
                         llvm::raw_ostream &os);

} // namespace mlir::spv::run

#endif // SPVDIALECT_TOOLS_SPV_RUN_PRINTF_H
