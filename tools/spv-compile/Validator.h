//===- Validator.h - Validation by SPIRV-Tools ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_TOOLS_SPV_COMPILE_VALIDATOR_H
#define SPVDIALECT_TOOLS_SPV_COMPILE_VALIDATOR_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace mlir::spv {

/// Checks a binary by the rules of `target`, a target's name without options.
llvm::Error validate(llvm::ArrayRef<uint32_t> words, llvm::StringRef target);

} // namespace mlir::spv

#endif // SPVDIALECT_TOOLS_SPV_COMPILE_VALIDATOR_H
