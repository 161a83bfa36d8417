//===- Jemalloc.cpp - The heap, where jemalloc is linked ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include <algorithm>
#include <sys/resource.h>
#include <sys/sysinfo.h>

/// No page goes back to the system before the process ends. Threads free each
/// other's ops, so they share one arena. It does not ask for huge pages: in a
/// virtual machine, one can take longer to get than a small kernel to compile.
// NOLINTNEXTLINE(readability-identifier-naming)
const char *malloc_conf = "dirty_decay_ms:-1,oversize_threshold:0,narenas:1";

/// jemalloc maps memory in a way that the kernel never refuses. This limit
/// makes a damaged count in the input fail to allocate, and not fill the
/// machine.
[[gnu::constructor]] static void limitHeapToMachine() {
  struct sysinfo machine;
  rlimit limit;
  if (sysinfo(&machine) || getrlimit(RLIMIT_DATA, &limit))
    return;
  rlim_t units = rlim_t{machine.totalram} + machine.totalswap;
  limit.rlim_cur = std::min(limit.rlim_cur, units * machine.mem_unit);
  setrlimit(RLIMIT_DATA, &limit);
}
