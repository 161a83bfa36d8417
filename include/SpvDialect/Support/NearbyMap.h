//===- NearbyMap.h - A map that keeps neighbours together -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Ops and blocks are mostly visited in the order of their addresses. A hash
// that scatters them costs a cache miss for each, once a function is large.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_SUPPORT_NEARBYMAP_H
#define SPVDIALECT_SUPPORT_NEARBYMAP_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/PointerLikeTypeTraits.h"

namespace mlir::spv::detail {

/// Scatters stretches of memory, but keeps the order within each.
template <typename Pointer>
struct NearbyMapInfo : llvm::DenseMapInfo<Pointer> {
  // DenseMap looks a pointer up as a pointer to const.
  template <typename Key>
  static unsigned getHashValue(Key key) {
    constexpr uint64_t slotBytes = 32, stretchBytes = 16384;
    uint64_t address = reinterpret_cast<uintptr_t>(
        llvm::PointerLikeTypeTraits<Key>::getAsVoidPointer(key));
    return llvm::DenseMapInfo<uint64_t>::getHashValue(address / stretchBytes) +
           address % stretchBytes / slotBytes;
  }
};

template <typename Pointer, typename Value>
using NearbyMap = llvm::DenseMap<Pointer, Value, NearbyMapInfo<Pointer>>;

} // namespace mlir::spv::detail

#endif // SPVDIALECT_SUPPORT_NEARBYMAP_H
