//===- Errors.h - Shorthand for llvm::Error ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_TOOLS_SPV_RUN_ERRORS_H
#define SPVDIALECT_TOOLS_SPV_RUN_ERRORS_H

#include "SpvDialect/Runtime/Result.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"

namespace mlir::spv::run {

inline llvm::Error makeError(const llvm::Twine &message) {
  return llvm::createStringError(message);
}

inline llvm::Error convert(const runtime::Error &error) {
  return error ? makeError(error.getMessage()) : llvm::Error::success();
}

template <typename T>
llvm::Expected<T> convert(runtime::Result<T> result) {
  if (!result)
    return convert(result.takeError());
  return std::move(*result);
}

/// Puts `place` in front of the message of `error`, if there is one.
inline llvm::Error locateError(const llvm::Twine &place, llvm::Error error) {
  if (!error)
    return error;
  return makeError(place + ": " + llvm::toString(std::move(error)));
}

} // namespace mlir::spv::run

#endif // SPVDIALECT_TOOLS_SPV_RUN_ERRORS_H
