//===- Isolation.h - Runs a reader in a child process -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_SUPPORT_ISOLATION_H
#define SPVDIALECT_SUPPORT_ISOLATION_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace mlir::spv {

/// Calls `body` in a forked process and returns its result, or an error if it
/// crashes, exits or computes for more than `seconds`. Nothing that it does
/// reaches the caller's memory.
///
/// Returns no string if the system cannot fork, or if the child waits for a
/// lock that another thread held at the time. So `body` should take few locks.
llvm::Expected<std::optional<std::string>>
runInChild(unsigned seconds,
           llvm::function_ref<llvm::Expected<std::string>()> body);

} // namespace mlir::spv

#endif // SPVDIALECT_SUPPORT_ISOLATION_H
