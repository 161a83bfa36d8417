//===- NeedsAddresses.h - Whether descriptors are enough for a kernel -----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_CONVERSION_KERNELABI_NEEDSADDRESSES_H
#define SPVDIALECT_LIB_CONVERSION_KERNELABI_NEEDSADDRESSES_H

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace mlir::spv {

class CallGraph;

/// Whether the code can tell where its buffers lie: it compares pointers into
/// different ones, or turns a pointer into a number or back.
bool needsAddresses(CallGraph &graph, LLVM::LLVMFuncOp kernel);

} // namespace mlir::spv

#endif // SPVDIALECT_LIB_CONVERSION_KERNELABI_NEEDSADDRESSES_H
