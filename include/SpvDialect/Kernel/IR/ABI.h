//===- ABI.h - The kernel ABI in a module's attributes ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// `--spv-describe-kernels` gives each kernel its `spvk.entry_point`, and the
// module its `spvk.abi`. Later passes add to those, and the translation writes
// them into the binary as the reflection.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_KERNEL_IR_ABI_H
#define SPVDIALECT_KERNEL_IR_ABI_H

#include "SpvDialect/Kernel/IR/Ops.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlir::spv {

/// These two need a module in the form `described`. To change what they give,
/// set the attribute to a modified copy.
inline const abi::Kernel &getEntryPoint(LLVM::LLVMFuncOp kernel) {
  return spvk::kEntryPoint.get(kernel).getValue();
}
inline const abi::Reflection &getSharedABI(mlir::ModuleOp module) {
  return spvk::kABI.get(module).getValue();
}

/// The whole reflection: the shared part, and each kernel's entry point.
abi::Reflection collectReflection(mlir::ModuleOp module);

/// The kind of an image, a sampler or an array of them.
std::optional<abi::Kind> getDescriptorKind(Type type);

/// The id after that of every specialization constant in use.
uint32_t getFreeSpecId(mlir::ModuleOp module);

} // namespace mlir::spv

#endif // SPVDIALECT_KERNEL_IR_ABI_H
