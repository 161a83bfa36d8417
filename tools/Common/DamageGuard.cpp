//===- DamageGuard.cpp - Turns damaged input into an error ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The handlers may run with a corrupt heap, so they neither use it nor return.
// Reading in a child process would protect no better, and the fork would add a
// third to the time of a small kernel.
//
//===----------------------------------------------------------------------===//

#include "DamageGuard.h"

#include "SpvDialect/Target/LLVMImport/Import.h"
#include "SpvDialect/Target/SPIRV/Words.h"
#include "mlir/Bytecode/BytecodeReader.h"
#include "llvm/Support/Signals.h"

#include <atomic>
#include <csignal>
#include <sys/time.h>
#include <unistd.h>

using namespace mlir;

static constexpr int kCrashSignals[] = {SIGABRT, SIGBUS,  SIGFPE,
                                        SIGILL,  SIGSEGV, SIGTRAP};

/// The processor time that reading may take: dozens of times what sound input
/// needs.
static constexpr size_t kLeastSeconds = 3, kBytesPerSecond = 32 << 10;

namespace {
struct Guard {
  /// The start of an error message, up to its reason.
  char subject[4096];
  std::atomic<bool> isReading;
  bool hasBinaryInput;
  /// The position of `llvm::errs()` when the guard started.
  uint64_t errorPosition;
  struct sigaction previousActions[std::size(kCrashSignals)];
  std::terminate_handler previousTerminate;
};
} // namespace

static Guard guard;

[[noreturn]] static void exitWithError(StringRef reason) {
  for (StringRef part : {StringRef(guard.subject), reason, StringRef("\n")})
    std::ignore = write(STDERR_FILENO, part.data(), part.size());
  // Removes any temporary output file.
  llvm::sys::RunInterruptHandlers();
  _exit(1);
}

[[noreturn]] static void handleCrash() {
  exitWithError(guard.isReading
                    ? "it is damaged"
                    : "it was read, but led to a crash; either it is damaged, "
                      "or this is a bug that its text form will show too");
}

static void handleFatalError(void *, const char *reason, bool) {
  exitWithError(reason);
}

static void setHandler(int signal, void (*handler)(int),
                       struct sigaction *previous = nullptr) {
  struct sigaction action = {};
  action.sa_handler = handler;
  // InitLLVM has set up a second stack, for when the first has overflowed.
  action.sa_flags = SA_ONSTACK;
  sigaction(signal, &action, previous);
}

/// Raises SIGPROF after `seconds` of processor time, or never for 0.
static void setTimeLimit(size_t seconds) {
  itimerval timer = {};
  timer.it_value.tv_sec = static_cast<time_t>(seconds);
  setitimer(ITIMER_PROF, &timer, nullptr);
}

void spv::startDamageGuard(ArrayRef<llvm::MemoryBufferRef> inputs) {
  if (inputs.size() == 1 && hasMagicNumber(inputs.front().getBuffer()))
    return;
  std::snprintf(guard.subject, sizeof guard.subject,
                "%s: error: cannot use this file%s: ",
                inputs.front().getBufferIdentifier().str().c_str(),
                inputs.size() > 1 ? " or a later one" : "");
  guard.isReading = true;
  guard.errorPosition = llvm::errs().tell();

  for (auto [signal, previous] :
       llvm::zip(kCrashSignals, guard.previousActions))
    setHandler(signal, [](int) { handleCrash(); }, &previous);
  guard.previousTerminate = std::set_terminate(handleCrash);
  llvm::install_fatal_error_handler(handleFatalError);
  llvm::install_bad_alloc_error_handler([](void *, const char *, bool) {
    exitWithError("it needs more memory than there is, and may be damaged");
  });

  size_t size = 0;
  for (llvm::MemoryBufferRef input : inputs) {
    size += input.getBufferSize();
    guard.hasBinaryInput |= isBitcode(input) || isBytecode(input);
  }
  if (!guard.hasBinaryInput)
    return;
  setHandler(SIGPROF, [](int) {
    exitWithError("reading it does not end, so it must be damaged");
  });
  setTimeLimit(kLeastSeconds + size / kBytesPerSecond);
}

void spv::noteInputsAreRead() {
  if (!guard.isReading.exchange(false))
    return;
  if (guard.hasBinaryInput)
    return setTimeLimit(0);
  for (auto [signal, previous] :
       llvm::zip(kCrashSignals, guard.previousActions))
    sigaction(signal, &previous, nullptr);
  std::set_terminate(guard.previousTerminate);
  llvm::remove_fatal_error_handler();
  llvm::remove_bad_alloc_error_handler();
}

void spv::explainSilentFailure() {
  if (guard.isReading && llvm::errs().tell() == guard.errorPosition)
    exitWithError("it is damaged");
}
