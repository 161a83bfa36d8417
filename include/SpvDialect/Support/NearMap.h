//===- NearMap.h - Hash tables that follow the order of memory --*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A table of all values of a large function exceeds the processor's cache, so
// with a random hash each lookup waits for memory. But a pass meets values in
// about the order of their allocation. In these tables, neighbours in memory
// get neighbouring slots. As in any table of addresses, the order of iteration
// differs from run to run.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_SUPPORT_NEARMAP_H
#define SPVDIALECT_SUPPORT_NEARMAP_H

#include "mlir/IR/Value.h"
#include "llvm/ADT/DenseSet.h"

namespace mlir::spv {

template <typename Key>
struct NearKeyInfo : llvm::DenseMapInfo<Key> {
  static unsigned getHashValue(Value value) {
    return getHashValue(value.getAsOpaquePointer());
  }
  static unsigned getHashValue(const void *key) {
    auto address = reinterpret_cast<uintptr_t>(key);
    // A key takes about 64 bytes. Each 16 KB starts at a slot of its own, which
    // keeps the runs of full slots short.
    constexpr unsigned kScatter = 0x9e3779b1;
    return (address >> 6) + (address >> 14) * kScatter;
  }
};

template <typename Key, typename Mapped>
using NearMap = llvm::DenseMap<Key, Mapped, NearKeyInfo<Key>>;
template <typename Key>
using NearSet = llvm::DenseSet<Key, NearKeyInfo<Key>>;

} // namespace mlir::spv

#endif // SPVDIALECT_SUPPORT_NEARMAP_H
