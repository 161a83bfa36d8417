//===- Alternatives.h - The strings that a pointer may be -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_CONVERSION_DEVICELIBRARIES_ALTERNATIVES_H
#define SPVDIALECT_LIB_CONVERSION_DEVICELIBRARIES_ALTERNATIVES_H

#include "LibraryCall.h"

namespace mlir::spv::libraries {

/// How many values a search through selects and phis may look at.
inline constexpr int kSearchBudget = 1024;

struct Alternative {
  std::string text;
  /// Holds when the pointer is this string.
  Value condition;
};

/// The constant strings that `pointer` may be, each once. Empty if it may be
/// anything else.
SmallVector<Alternative> findStrings(LibraryCall &call, Value pointer);

/// Runs `body` on the alternative that holds.
void forAlternative(Emitter &emit, ArrayRef<Alternative> alternatives,
                    function_ref<void(StringRef text)> body);

/// Adds an argument to `block`, for which `getIncoming` gives each edge's value
/// from before that edge's branch.
Value addPhi(Block *block, Type type,
             function_ref<Value(Emitter &, BlockOperand &)> getIncoming);

/// The pointer that `pointer` is a cast of or a constant offset from, and that
/// offset.
std::pair<Value, int64_t> findBase(Value pointer);

} // namespace mlir::spv::libraries

#endif // SPVDIALECT_LIB_CONVERSION_DEVICELIBRARIES_ALTERNATIVES_H
