//===- Result.h - The runtime's errors, as C++ values -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_RUNTIME_RESULT_H
#define SPVDIALECT_RUNTIME_RESULT_H

#include "SpvDialect-c/Runtime.h"

#include <cassert>
#include <memory>
#include <utility>

namespace mlir::spv::runtime {

/// A failure, or success. Like llvm::Error, it is true for a failure.
class [[nodiscard]] Error {
public:
  /// Takes ownership of `error`. Null is success.
  Error(SpvRtError error = nullptr) : error(error, spvRtErrorRelease) {}

  explicit operator bool() const { return error != nullptr; }
  SpvRtErrorKind getKind() const { return spvRtErrorGetKind(error.get()); }
  const char *getMessage() const { return spvRtErrorGetMessage(error.get()); }

private:
  std::unique_ptr<SpvRtErrorImpl, void (*)(SpvRtError)> error;
};

/// A value or an error. Like llvm::Expected, it is true for a value.
template <typename T>
class [[nodiscard]] Result {
public:
  Result(T value) : value(std::move(value)) {}
  Result(Error error) : error(std::move(error)) {}

  explicit operator bool() const { return !error; }
  T &operator*() {
    assert(!error && "this result is an error");
    return value;
  }
  T *operator->() { return &**this; }
  Error takeError() { return std::move(error); }

private:
  T value = {};
  Error error;
};

} // namespace mlir::spv::runtime

#endif // SPVDIALECT_RUNTIME_RESULT_H
