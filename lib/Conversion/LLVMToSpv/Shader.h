//===- Shader.h - What a module for Vulkan needs beyond its code ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_CONVERSION_LLVMTOSPV_SHADER_H
#define SPVDIALECT_LIB_CONVERSION_LLVMTOSPV_SHADER_H

#include "SpvDialect/Dialect/IR/Instruction.h"
#include "SpvDialect/Dialect/Transforms/TargetEnv.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlir::spv::from_llvm {

/// The value of an operand that is a literal or a constant.
std::optional<uint64_t> getKnown(const Operand &operand);

/// Whether `inst` is an atomic or a barrier, with a scope and semantics.
bool isSynchronization(Inst inst);

/// What the code of a module does, as far as that decides its declarations.
struct ShaderTraits {
  ShaderTraits(mlir::ModuleOp source, const TargetEnv &target);

  bool usesAddresses = false;
  /// Whether any pointer is defined without a type. Few are, once lowered.
  bool hasUntypedPointers = false;
  /// Whether invocations hand data to each other through buffers.
  bool ordersBuffers = false;
  /// Whether they do so through images.
  bool ordersImages = false;
  bool usesVulkanMemoryModel = false;
  /// That model has the scope `Device` only with a further capability.
  Scope widestScope = Scope::Device;
  /// The widths of the floats whose special values matter, or-ed together.
  unsigned exactFloatWidths = 0;
  /// Those of the floats that are rounded without fast math.
  unsigned roundedFloatWidths = 0;
  /// The bindings on which some buffer may be written, or may alias. NVIDIA's
  /// driver applies one variable's promises to all of its binding, even to
  /// those of other entry points.
  DenseSet<Attribute> writableBindings, aliasedBindings;

  /// Restates the scopes, semantics and memory operands of an instruction, from
  /// OpenCL's rules to Vulkan's. Returns false if nothing is left of it.
  bool adapt(Inst inst, SmallVectorImpl<Operand> &operands) const;
};

} // namespace mlir::spv::from_llvm

#endif // SPVDIALECT_LIB_CONVERSION_LLVMTOSPV_SHADER_H
