//===- DamageGuard.h - Turns damaged input into an error --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The readers of LLVM bitcode and MLIR bytecode trust their input: one flipped
// bit can make them crash, loop, or write anywhere. A library can only try to
// carry on after that. A tool owns its process, so it prints an error and
// exits. It writes its output last, so no partial file is left.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_TOOLS_COMMON_DAMAGEGUARD_H
#define SPVDIALECT_TOOLS_COMMON_DAMAGEGUARD_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace mlir::spv {

/// From now on, a crash or a fatal error ends the process with an error about
/// `inputs` and status 1. For bitcode and bytecode, so does reading for too
/// long. Does nothing for a SPIR-V binary, whose reader checks everything.
void startDamageGuard(llvm::ArrayRef<llvm::MemoryBufferRef> inputs);

/// Tells the guard that the inputs have been read, which ends its time limit.
/// After text, the guard ends altogether. After bitcode or bytecode it still
/// catches a crash, since a stray write of the reader may show only later.
void noteInputsAreRead();

/// Call this after a failure. If nothing has been printed since the guard
/// started, it blames the input: MLIR's reader of bytecode can fail silently.
void explainSilentFailure();

} // namespace mlir::spv

#endif // SPVDIALECT_TOOLS_COMMON_DAMAGEGUARD_H
