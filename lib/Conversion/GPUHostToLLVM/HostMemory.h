//===- HostMemory.h - What the passes on host code share --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_CONVERSION_GPUHOSTTOLLVM_HOSTMEMORY_H
#define SPVDIALECT_LIB_CONVERSION_GPUHOSTTOLLVM_HOSTMEMORY_H

#include "../GPUToSpv/DeviceBuilder.h"
#include "SpvDialect/Conversion/GPUHostToLLVM/Passes.h"

namespace mlir::spv::host {

/// The functions that `--spv-host-finish` defines. The first takes the result
/// of a call of the runtime and its place. It prints what kernels have printed,
/// and ends the program if there is an error. The second flushes the host's
/// output, so that it comes before a kernel's.
inline constexpr StringLiteral kReportName = "spv.report";
inline constexpr StringLiteral kFlushName = "spv.flush";

/// A pass that may create ops of any dialect that the GPU front end knows.
template <typename Base>
class HostPass : public Base {
public:
  using Base::Base;

protected:
  virtual LogicalResult run(mlir::ModuleOp module) = 0;
  void getDependentDialects(DialectRegistry &registry) const override {
    registerDeviceDialects(registry);
  }

private:
  void runOnOperation() final {
    if (failed(run(this->getOperation())))
      this->signalPassFailure();
  }
};

/// The bits from one element of a memref to the next. Nothing unless the host
/// and a device with an index of 64 bits are known to agree on them.
std::optional<uint64_t> getElementBits(Type element);

/// Whether the runtime can take a value of this type as a memref.
bool isDescribable(Type type);

/// Whether `op` is a `memref.copy` that the runtime makes, on any memory.
bool isRuntimeCopy(Operation *op);

/// Whether `type` is a memref or a vector of `index`.
bool holdsIndices(Type type);

/// The memref that `memref` is the base buffer of, or else `memref`. A base
/// buffer has one element, but stands for all the memory behind it.
Value findWholeMemRef(Value memref);

} // namespace mlir::spv::host

#endif // SPVDIALECT_LIB_CONVERSION_GPUHOSTTOLLVM_HOSTMEMORY_H
