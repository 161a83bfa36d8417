//===- Errors.h - The runtime's errors, as llvm::Error ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_RUNTIME_ERRORS_H
#define SPVDIALECT_LIB_RUNTIME_ERRORS_H

#include "SpvDialect-c/Runtime.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"

/// What the C interface hands out.
struct SpvRtErrorImpl {
  SpvRtErrorKind kind = SpvRtErrorInvalid;
  std::string message;
};

namespace mlir::spv::rt {

llvm::Error makeError(const llvm::Twine &message,
                      SpvRtErrorKind kind = SpvRtErrorInvalid);

/// For what is right in itself, but more than the device can do.
inline llvm::Error makeUnsupported(const llvm::Twine &message) {
  return makeError(message, SpvRtErrorUnsupported);
}

/// Takes a failure apart. One from another library counts as invalid input.
SpvRtErrorImpl unpack(llvm::Error error);

/// Puts `place` in front of the message of `error`, if there is one.
llvm::Error locateError(const llvm::Twine &place, llvm::Error error);

} // namespace mlir::spv::rt

#endif // SPVDIALECT_LIB_RUNTIME_ERRORS_H
