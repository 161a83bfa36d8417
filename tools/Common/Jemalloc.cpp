//===- Jemalloc.cpp - The heap, where jemalloc is linked ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Takes the place of Heap.cpp, which is for glibc's allocator.
//
//===----------------------------------------------------------------------===//

#include "Heap.h"

#include <algorithm>
#include <sys/resource.h>
#include <sys/sysinfo.h>

/// Huge pages, none of which goes back to the system before the process ends.
// NOLINTNEXTLINE(readability-identifier-naming)
const char *malloc_conf = "thp:always,dirty_decay_ms:-1,oversize_threshold:0";

void mlir::spv::prepareHeap(size_t) {
  // jemalloc turns off the kernel's refusal of more memory than there is. A
  // damaged count in bitcode must fail to allocate, and not fill the machine.
  struct sysinfo machine;
  rlimit limit;
  if (sysinfo(&machine) || getrlimit(RLIMIT_DATA, &limit))
    return;
  rlim_t units = rlim_t{machine.totalram} + machine.totalswap;
  limit.rlim_cur = std::min(limit.rlim_cur, units * machine.mem_unit);
  setrlimit(RLIMIT_DATA, &limit);
}
