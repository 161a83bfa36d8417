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

/// Calls `body`, and returns an error if it crashes or aborts. What it had made
/// by then is leaked, and the caller must leak whatever it was changing.
///
/// The process's handlers for the signals of a crash are replaced only while
/// some thread is in here.
llvm::Error runWithRecovery(llvm::function_ref<void()> body);

/// A handler for `llvm::install_fatal_error_handler`. It makes a fatal error in
/// one of the project's readers a diagnostic, and prints any other.
///
/// A process has one handler, and nobody can ask whether it is taken. So it is
/// for a program to install this, and not for the library.
void handleFatalError(void *userData, const char *reason, bool isCrash);

} // namespace mlir::spv

#endif // SPVDIALECT_SUPPORT_RECOVERY_H
