//===- SPIRVTools.h - Validation and disassembly by SPIRV-Tools -*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_TOOLS_SPV_COMPILE_SPIRVTOOLS_H
#define SPVDIALECT_TOOLS_SPV_COMPILE_SPIRVTOOLS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace mlir::spv {

/// Checks a binary by the rules of `target`, a target's name without options.
llvm::Error validate(llvm::ArrayRef<uint32_t> words, llvm::StringRef target);

/// The assembly text of a binary, as spirv-dis prints it.
llvm::Expected<std::string> disassemble(llvm::ArrayRef<uint32_t> words);

} // namespace mlir::spv

#endif // SPVDIALECT_TOOLS_SPV_COMPILE_SPIRVTOOLS_H
