//===- Variation.h - How a value differs between work-items -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_TRANSFORMS_WARPS_VARIATION_H
#define SPVDIALECT_LIB_TRANSFORMS_WARPS_VARIATION_H

#include "SpvDialect/Kernel/Analysis/CallGraph.h"

namespace mlir::spv::warps {

/// How a value may differ between work-items that compute it together.
enum class Variation : uint8_t {
  None,
  /// Only in the bits that number a warp's lanes, as the local id in x does.
  LaneBits,
  Any,
};

/// The rules by which values vary within a group, or within a warp. They take
/// the kernel to be free of data races, so that loads from one address agree.
class VariationRules {
public:
  /// For whole groups.
  explicit VariationRules(CallGraph &graph);
  /// For warps of `size` lanes, in groups whose size in x is a multiple of it.
  VariationRules forWarps(unsigned size) const;

  bool isForWarps() const { return warpSize != 0; }
  Variation ofArgument(BlockArgument argument) const;
  /// That of the results of `op`, where `get` gives that of an operand.
  Variation ofResults(Operation *op, function_ref<Variation(Value)> get) const;

private:
  bool isMultiple(Value value, unsigned depth = 0) const;
  Variation ofIdInAxis(LLVM::ExtractElementOp read) const;
  Variation ofArithmetic(Operation *op,
                         function_ref<Variation(Value)> get) const;

  CallGraph *graph;
  /// The functions whose results may vary although their arguments do not.
  std::shared_ptr<const DenseSet<Operation *>> varyingFunctions;
  unsigned warpSize = 0;
};

} // namespace mlir::spv::warps

#endif // SPVDIALECT_LIB_TRANSFORMS_WARPS_VARIATION_H
