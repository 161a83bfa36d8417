//===- DriverFaults.h - Mends modules for faulty drivers --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// These changes would slow a module down on other drivers, so the compiler does
// not make them.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_RUNTIME_DRIVERFAULTS_H
#define SPVDIALECT_LIB_RUNTIME_DRIVERFAULTS_H

#include "llvm/ADT/ArrayRef.h"

#include <vector>

namespace mlir::spv::rt {

/// lavapipe 22 runs each fence as a barrier of the group, and abandons the
/// subgroups that reach more of them than another. It needs none, since a group
/// is one thread there and every atomic update is sequentially consistent. So
/// this relaxes the atomics, and drops fences and the barriers of subgroups.
std::vector<uint32_t> dropFences(llvm::ArrayRef<uint32_t> words);

/// PoCL 7 may repeat a load after a barrier rather than keep its value, and so
/// sees a later store. It also adds barriers of its own to loops. It repeats no
/// volatile load, so this makes the reads of shared memory volatile.
std::vector<uint32_t> pinLoads(llvm::ArrayRef<uint32_t> words);

} // namespace mlir::spv::rt

#endif // SPVDIALECT_LIB_RUNTIME_DRIVERFAULTS_H
