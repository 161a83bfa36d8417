//===- Heap.cpp - Prepares the heap for a large input ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Heap.h"

#include <algorithm>
#include <cstdint>
#include <cstdlib>

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>
#endif

void mlir::spv::prepareHeap([[maybe_unused]] size_t size) {
#if defined(__GLIBC__) && defined(MADV_HUGEPAGE)
  constexpr size_t kSmall = 256 << 10, kPage = 2 << 20, kMost = 1 << 30;
  if (size < kSmall)
    return;
  // The advice covers only what is mapped, so grow the heap now. Pages that are
  // never touched cost nothing.
  size_t reserve = std::min(size, kMost / 64) * 64;
  mallopt(M_MMAP_MAX, 0);

  mallopt(M_TRIM_THRESHOLD, INT32_MAX);
  auto *start = static_cast<char *>(sbrk(0));
  void *volatile block = std::malloc(reserve);
  std::free(block);
  start += -reinterpret_cast<uintptr_t>(start) % kPage;
  if (auto *end = static_cast<char *>(sbrk(0)); end > start)
    madvise(start, end - start, MADV_HUGEPAGE);
#endif
}
