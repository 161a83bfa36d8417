//===- UpstreamAttributes.h - Upstream's SPIR-V attributes ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_CONVERSION_GPUTOSPV_UPSTREAMATTRIBUTES_H
#define SPVDIALECT_LIB_CONVERSION_GPUTOSPV_UPSTREAMATTRIBUTES_H

#include "DeviceBuilder.h"

namespace mlir::spv::device {

/// Where a memref lies. Without a memory space, that follows from its origin.
enum class Space : uint8_t {
  Unstated,
  Global,
  Constant,
  Uniform,
  PushConstant,
  Workgroup,
  Private
};

/// Nothing for a space that kernels do not have.
std::optional<Space> getSpace(BaseMemRefType type);

/// The target that a `#spirv.target_env` describes, or nothing for any other
/// attribute.
std::optional<std::string> describeUpstreamTarget(Attribute attribute);

/// Whether a kernel of `gpuModule` asks for upstream's ABI.
bool hasUpstreamABI(Operation *gpuModule);

/// Restates `spirv.entry_point_abi` and `spirv.interface_var_abi` in the
/// attributes that later stages read. Only Vulkan has bindings.
LogicalResult adoptUpstreamABI(func::FuncOp kernel, bool hasBindings);

} // namespace mlir::spv::device

#endif // SPVDIALECT_LIB_CONVERSION_GPUTOSPV_UPSTREAMATTRIBUTES_H
