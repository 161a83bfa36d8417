//===- Nesting.h - How deeply the brackets of a text nest -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
//
// The parsers of MLIR and LLVM recurse once for each open bracket.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_SUPPORT_NESTING_H
#define SPVDIALECT_SUPPORT_NESTING_H

#include "llvm/ADT/StringRef.h"

#include <optional>

namespace mlir::spv {

constexpr unsigned kMaxMLIRBracketDepth = 2048;

/// They differ in where a string ends.
enum class Syntax : uint8_t { MLIR, LLVM };

/// The first line, from 1, on which more than `limit` brackets are open.
std::optional<size_t> findDeepNesting(llvm::StringRef text, Syntax syntax,
                                      unsigned limit);

} // namespace mlir::spv

#endif // SPVDIALECT_SUPPORT_NESTING_H
