//===- Recovery.cpp - Survives a reader that trusts its input -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Support/Recovery.h"

#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/WithColor.h"

#include <mutex>

using llvm::CrashRecoveryContext;

namespace {

/// Has LLVM's crash recovery on while any instance lives, and then leaves it as
/// the host had it.
class RecoveryScope {
public:
  RecoveryScope() {
    std::scoped_lock lock(mutex);
    if (instances++)
      return;
    CrashRecoveryContext().RunSafely(
        [] { wasEnabled = CrashRecoveryContext::GetCurrent() != nullptr; });
    CrashRecoveryContext::Enable();
  }

  ~RecoveryScope() {
    std::scoped_lock lock(mutex);
    if (!--instances && !wasEnabled)
      CrashRecoveryContext::Disable();
  }

private:
  static inline std::mutex mutex;
  static inline unsigned instances = 0;
  static inline bool wasEnabled = false;
};

} // namespace

/// Where a fatal error leaves its reason, while this thread can recover.
static thread_local std::string *activeReason = nullptr;

llvm::Error mlir::spv::runWithRecovery(llvm::function_ref<void()> body) {
  RecoveryScope scope;
  std::string reason = "it is damaged";
  llvm::SaveAndRestore active(activeReason, &reason);
  bool hasReturned = false;
  CrashRecoveryContext().RunSafely([&] {
    // A damaged count can make `new` throw. A host that caught the exception
    // would find the recovery still active.
    try {
      body();
      hasReturned = true;
    } catch (...) { // NOLINT(bugprone-empty-catch)
    }
  });
  if (hasReturned)
    return llvm::Error::success();
  return llvm::createStringError(reason);
}

void mlir::spv::handleFatalError(void *, const char *reason, bool) {
  CrashRecoveryContext *recovery = CrashRecoveryContext::GetCurrent();
  if (activeReason && recovery) {
    *activeReason = reason;
    recovery->HandleExit(1);
  }
  llvm::WithColor::error(llvm::errs(), "LLVM") << reason << '\n';
}
