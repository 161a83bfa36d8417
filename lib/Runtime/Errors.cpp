//===- Errors.cpp - The runtime's errors, as llvm::Error ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Errors.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace mlir::spv;

namespace {
class RuntimeError : public ErrorInfo<RuntimeError> {
public:
  static char ID; // NOLINT(readability-identifier-naming): ErrorInfo's name.

  RuntimeError(SpvRtErrorKind kind, std::string text)
      : kind(kind), text(std::move(text)) {}

  void log(raw_ostream &out) const override { out << text; }
  std::error_code convertToErrorCode() const override {
    return inconvertibleErrorCode();
  }

  SpvRtErrorKind kind;
  std::string text;
};
} // namespace

char RuntimeError::ID;

Error rt::makeError(const Twine &message, SpvRtErrorKind kind) {
  return make_error<RuntimeError>(kind, message.str());
}

SpvRtErrorImpl rt::unpack(Error error) {
  SpvRtErrorImpl result;
  handleAllErrors(
      std::move(error),
      [&](const RuntimeError &ours) { result = {ours.kind, ours.text}; },
      [&](const ErrorInfoBase &other) { result.message = other.message(); });
  return result;
}

Error rt::locateError(const Twine &place, Error error) {
  if (!error)
    return error;
  SpvRtErrorImpl cause = unpack(std::move(error));
  return makeError(place + ": " + cause.message, cause.kind);
}
