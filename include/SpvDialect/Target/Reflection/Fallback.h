//===- Fallback.h - A second binary inside a binary -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A device may not be given a module with matrix shapes that it lacks, even in
// dead code. So the version that emulates them is a whole binary. It is stored
// in Base64, in OpSourceExtension instructions that are joined in order.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_TARGET_REFLECTION_FALLBACK_H
#define SPVDIALECT_TARGET_REFLECTION_FALLBACK_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace mlir::spv::abi {

inline constexpr llvm::StringLiteral kFallbackPrefix = "SpvDialect.fallback:";

/// The operands of the instructions that hold the binary `fallback`.
std::vector<std::string> toFallbackStrings(llvm::ArrayRef<uint32_t> fallback);

/// The bytes of the fallback in a binary. They are empty if it has none.
llvm::Expected<std::vector<char>> readFallback(llvm::ArrayRef<uint32_t> words);

} // namespace mlir::spv::abi

#endif // SPVDIALECT_TARGET_REFLECTION_FALLBACK_H
