//===- Errors.h - Shorthand for llvm::Error ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_TOOLS_SPV_RUN_ERRORS_H
#define SPVDIALECT_TOOLS_SPV_RUN_ERRORS_H

#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"

namespace mlir::spv::run {

inline llvm::Error makeError(const llvm::Twine &message) {
  return llvm::createStringError(message);
}

/// Puts `place` in front of the message of `error`, if there is one.
inline llvm::Error locateError(const llvm::Twine &place, llvm::Error error) {
  if (!error)
    return error;
  return makeError(place + ": " + llvm::toString(std::move(error)));
}

} // namespace mlir::spv::run

#endif // SPVDIALECT_TOOLS_SPV_RUN_ERRORS_H
