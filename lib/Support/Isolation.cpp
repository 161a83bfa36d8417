//===- Isolation.cpp - Runs a reader in a child process -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The child answers through a pipe, with a header that gives the length. Its
// status would not do, since the host may reap every child or none.
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Support/Isolation.h"

#ifdef __linux__

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/Errno.h"

#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using llvm::StringRef;
using llvm::sys::RetryAfterSignal;

namespace {

struct Header {
  uint64_t isError, size;
};

/// The parent's end of the pipe.
class Listener {
public:
  enum class Outcome : uint8_t { Read, Died, Stuck };

  Listener(pid_t child, int pipe) : child(child), pipe(pipe) {}

  /// Appends to `bytes` until there are `size` of them.
  Outcome read(std::string &bytes, uint64_t size) {
    while (bytes.size() < size) {
      pollfd event = {pipe, POLLIN, 0};
      int ready = RetryAfterSignal(-1, poll, &event, 1, kPatienceMilliseconds);
      if (ready < 0 || (ready == 0 && !hasComputed()))
        return Outcome::Stuck;
      if (ready == 0)
        continue;
      char part[1 << 14];
      ssize_t count = RetryAfterSignal(
          -1, ::read, pipe, &part[0],
          std::min<uint64_t>(sizeof part, size - bytes.size()));
      if (count <= 0)
        return Outcome::Died;
      bytes.append(part, count);
    }
    return Outcome::Read;
  }

private:
  static constexpr int kPatienceMilliseconds = 1000;

  /// Whether the child has used the processor since the last call.
  bool hasComputed() {
    clockid_t clock;
    timespec before = used;
    return !clock_getcpuclockid(child, &clock) &&
           !clock_gettime(clock, &used) &&
           (used.tv_sec != before.tv_sec || used.tv_nsec != before.tv_nsec);
  }

  pid_t child;
  int pipe;
  timespec used = {};
};

} // namespace

[[noreturn]] static void answer(int pipe, bool isError, StringRef bytes) {
  Header header = {isError, bytes.size()};
  llvm::raw_fd_ostream stream(pipe, /*shouldClose=*/false, /*unbuffered=*/true);
  stream.write(reinterpret_cast<const char *>(&header), sizeof header) << bytes;
  _exit(0);
}

/// Keeps the host's handlers, which may print, flush buffers or remove files,
/// from running in the child.
static void detach(int &pipe, unsigned seconds) {
  for (int signal : {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP, SIGPIPE,
                     SIGINT, SIGTERM})
    std::signal(signal, SIG_DFL);
  std::set_terminate([] { _exit(1); });
  std::atexit([] { _exit(1); });
  llvm::remove_fatal_error_handler();
  llvm::install_fatal_error_handler(
      [](void *pipe, const char *reason, bool) {
        answer(*static_cast<int *>(pipe), /*isError=*/true, reason);
      },
      &pipe);
  rlimit none = {0, 0}, time = {seconds, seconds};
  setrlimit(RLIMIT_CORE, &none);
  setrlimit(RLIMIT_CPU, &time);
  if (pipe != STDERR_FILENO)
    dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
}

llvm::Expected<std::optional<std::string>>
mlir::spv::runInChild(unsigned seconds,
                      llvm::function_ref<llvm::Expected<std::string>()> body) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC))
    return std::nullopt;
  pid_t child = fork();
  if (child == 0) {
    close(ends[0]);
    detach(ends[1], seconds);
    llvm::Expected<std::string> result = body();
    if (result)
      answer(ends[1], /*isError=*/false, *result);
    answer(ends[1], /*isError=*/true, llvm::toString(result.takeError()));
  }
  close(ends[1]);
  llvm::scope_exit closePipe([&] { close(ends[0]); });
  if (child < 0)
    return std::nullopt;

  Listener listener(child, ends[0]);
  Header header = {};
  std::string first, rest;
  Listener::Outcome outcome = listener.read(first, sizeof header);
  if (outcome == Listener::Outcome::Read) {
    std::memcpy(&header, first.data(), sizeof header);
    outcome = listener.read(rest, header.size);
  }
  // Another thread's child may hold the pipe open after ours has died.
  bool isStuck = outcome == Listener::Outcome::Stuck &&
                 waitpid(child, nullptr, WNOHANG) == 0;
  if (isStuck)
    kill(child, SIGKILL);
  if (isStuck || outcome != Listener::Outcome::Stuck)
    RetryAfterSignal(-1, waitpid, child, nullptr, 0);

  if (isStuck)
    return std::nullopt;
  if (outcome != Listener::Outcome::Read)
    return llvm::createStringError("it is damaged");
  if (header.isError)
    return llvm::createStringError(rest);
  return rest;
}

#else

llvm::Expected<std::optional<std::string>>
mlir::spv::runInChild(unsigned,
                      llvm::function_ref<llvm::Expected<std::string>()>) {
  return std::nullopt;
}

#endif
