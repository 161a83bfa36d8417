//===- Recovery.h - Survives a reader that trusts its input -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_SUPPORT_RECOVERY_H
#define SPVDIALECT_SUPPORT_RECOVERY_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace mlir::spv {

/// Calls `body`, and returns an error if it crashes or aborts. No destructor
/// runs for what `body` had made by then, and the caller must leak whatever
/// `body` was changing. An endless loop or a stray write is not stopped.
///
/// The process's handlers for the signals of a crash are replaced only while
/// some thread is in here.
llvm::Error runWithRecovery(llvm::function_ref<void()> body);

/// A handler for `llvm::install_fatal_error_handler`. It makes a fatal error
/// inside `runWithRecovery` that call's result, and prints any other.
///
/// A process has only one such handler, and LLVM cannot tell whether it is set.
/// So the host program installs this one; the library never does.
void handleFatalError(void *userData, const char *reason, bool isCrash);

} // namespace mlir::spv

#endif // SPVDIALECT_SUPPORT_RECOVERY_H
