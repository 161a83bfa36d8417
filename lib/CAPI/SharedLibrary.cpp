//===- SharedLibrary.cpp - What only the shared library does --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Support/Recovery.h"
#include "llvm/Support/ErrorHandling.h"

#ifdef SPV_PRIVATE_LLVM
/// No host can reach this copy of LLVM, so its handler is ours to set.
static const llvm::ScopedFatalErrorHandler handler(mlir::spv::handleFatalError);
#endif
