//===- NeedsAddresses.h - Whether descriptors are enough for a kernel -----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_TRANSFORMS_VULKAN_NEEDSADDRESSES_H
#define SPVDIALECT_TRANSFORMS_VULKAN_NEEDSADDRESSES_H

#include "SpvDialect/Kernel/Analysis/CallGraph.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace mlir::spv {

class CallGraph;

/// The functions that can tell where their buffers lie: they, or their callees,
/// compare pointers into different ones, or turn a pointer into a number or
/// back.
DenseSet<Operation *> findAddressUsers(CallGraph &graph);

} // namespace mlir::spv

#endif // SPVDIALECT_TRANSFORMS_VULKAN_NEEDSADDRESSES_H
