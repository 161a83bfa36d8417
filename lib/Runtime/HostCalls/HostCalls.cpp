//===- HostCalls.cpp - The C functions that host programs call ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Host.h"

#include <mutex>

using namespace mlir::spv::runtime::host;

namespace {
struct LockedHost {
  std::mutex mutex;
  Host host;
};
} // namespace

static LockedHost &getHost() {
  // A driver may be gone by the time that static objects are destroyed.
  static auto *const instance = new LockedHost();
  return *instance;
}

/// Runs `work` under the lock, and keeps the text that it gives for the caller.
/// Each function has a text of its own, as each has its own `Work`.
template <typename Work>
static const char *call(Work work) {
  static thread_local Fault fault;
  std::lock_guard lock(getHost().mutex);
  fault = work(getHost().host);
  return fault ? fault->c_str() : nullptr;
}

const char *spvRtHostSetDevice(uint64_t api, int64_t number) {
  return call([&](Host &host) {
    return host.setDevice(static_cast<SpvRtApi>(api), number);
  });
}

const char *spvRtHostAllocate(uint64_t api, uint64_t isShared,
                              SpvRtHostMemRef *memref) {
  return call([&](Host &host) {
    return host.allocate(static_cast<SpvRtApi>(api), isShared, *memref);
  });
}

const char *spvRtHostFree(uint64_t address) {
  return call([&](Host &host) { return host.free(address); });
}

const char *spvRtHostCopy(const SpvRtHostMemRef *target,
                          const SpvRtHostMemRef *source) {
  return call([&](Host &host) { return host.copy(*target, *source); });
}

const char *spvRtHostFill(const SpvRtHostMemRef *target, const void *element) {
  return call([&](Host &host) { return host.fill(*target, element); });
}

const char *spvRtHostLaunch(const SpvRtHostLaunch *launch) {
  return call([&](Host &host) { return host.launch(*launch); });
}

const char *spvRtHostWait(void) {
  return call([](Host &host) { return host.wait(); });
}

const char *spvRtHostUnload(uint64_t *loaded) {
  return call([&](Host &host) {
    host.unload(*loaded);
    return Fault();
  });
}

const char *spvRtHostTakeOutput(void) {
  return call([](Host &host) {
    std::string text = host.takeOutput();
    // A printed null character would end the text early.
    text.erase(std::remove(text.begin(), text.end(), '\0'), text.end());
    return text.empty() ? Fault() : Fault(std::move(text));
  });
}
