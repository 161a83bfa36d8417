//===- Reductions.h - Shuffles and reductions -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_CONVERSION_GPUTOSPV_REDUCTIONS_H
#define SPVDIALECT_LIB_CONVERSION_GPUTOSPV_REDUCTIONS_H

#include "DeviceBuilder.h"
#include "SpvDialect/Kernel/Rewrite/Reductions.h"

namespace mlir::spv::device {

/// Builds collectives from the instructions that a target has.
class CollectiveBuilder : public DeviceBuilder {
public:
  using Kind = gpu::AllReduceOperation;
  /// Gives an array of this type in workgroup memory.
  using ScratchFinder = function_ref<LLVM::GlobalOp(Type)>;

  CollectiveBuilder(Operation *op, const TargetEnv &target)
      : DeviceBuilder(op), target(target), op(op) {}

  bool isVulkan() const { return target.getApi() == TargetEnv::Api::Vulkan; }
  Value getLane();
  /// The lanes of this subgroup, which are fewer if it is a partial one.
  Value getLaneCount() { return builtIn(BuiltIn::SubgroupSize); }

  /// Moves a value of any number type between lanes, one word at a time.
  /// `operand` is the last one of `inst`, or null if that takes only the value.
  Value exchange(Inst inst, Value value, Value operand);

  /// `isConvergent` says that every lane of the subgroup takes part.
  Value reduceSubgroup(gpu::SubgroupReduceOp reduction, bool isConvergent);
  Value reduceWorkgroup(gpu::AllReduceOp reduction, ScratchFinder findScratch);

private:
  struct Cluster {
    /// 0 for the whole subgroup.
    uint32_t size = 0;
    uint32_t stride = 1;
  };

  Value inNativeType(Kind kind, Value value,
                     function_ref<Value(Kind, Value)> reduce);
  Value combine(Kind kind, Value lhs, Value rhs);
  /// These two give null if the target has no instruction for the reduction.
  Value reduceNonUniform(Kind kind, Value value, uint32_t clusterSize);
  Value reduceUniform(Kind kind, Value value, Scope scope);
  Value getClusterStart(Value lane, Cluster cluster);
  Value reduceByTree(Kind kind, Value value, Cluster cluster);
  Value reduceActiveLanes(Kind kind, Value value, Cluster cluster);
  Value reduceInMemory(Value value, const Reduction *bySubgroups,
                       Combiner combine, ScratchFinder findScratch);

  const TargetEnv &target;
  Operation *op;
};

} // namespace mlir::spv::device

#endif // SPVDIALECT_LIB_CONVERSION_GPUTOSPV_REDUCTIONS_H
