//===- Heap.h - Prepares the heap for a large input -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_TOOLS_COMMON_HEAP_H
#define SPVDIALECT_TOOLS_COMMON_HEAP_H

#include <cstddef>

namespace mlir::spv {

/// Asks for huge pages, where the system has them, for the IR of an input of
/// `size` bytes. Without them each op of a large module costs more than one of
/// a small module, since the hash tables outgrow the TLB.
void prepareHeap(size_t size);

} // namespace mlir::spv

#endif // SPVDIALECT_TOOLS_COMMON_HEAP_H
