//===- LowerWorkItems.cpp - OpenCL's built-ins from Vulkan's --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Dialect/IR/Enums.h"
#include "SpvDialect/Kernel/Analysis/CallGraph.h"
#include "SpvDialect/Kernel/IR/ABI.h"
#include "SpvDialect/Kernel/Rewrite/Rewriting.h"
#include "SpvDialect/Transforms/Vulkan/Passes.h"

namespace mlir::spv {
#define GEN_PASS_DEF_LOWERWORKITEMSPASS
#include "SpvDialect/Transforms/Vulkan/Passes.h.inc"

using Ids = std::array<uint32_t, 3>;

namespace {

/// Gives each lane of a built-in variable as an i32.
class WorkItems {
public:
  WorkItems(mlir::ModuleOp module, ArrayRef<LLVM::LLVMFuncOp> kernels);

  /// Chooses the ids of the specialization constants that `op` needs.
  void reserveIds(spvk::BuiltInOp op);
  Rewrite rewrite(Emitter &emit, spvk::BuiltInOp op) const;

  /// Gains the ids of the specialization constants that the rewrites use.
  abi::Reflection shared;

private:
  Value get(Emitter &emit, BuiltIn variable, unsigned lane = 0) const;
  /// The group size in the function that holds `block`, if it is known.
  std::optional<Ids> getKnownSize(Block *block) const {
    auto function = cast<LLVM::LLVMFuncOp>(block->getParentOp());
    return isKernel(function) ? getEntryPoint(function).requiredGroupSize
                              : commonSize;
  }
  Ids takeIds() {
    nextId += 3;
    return {nextId - 3, nextId - 2, nextId - 1};
  }

  uint32_t nextId;
  /// The size that every kernel requires, if they agree.
  std::optional<Ids> commonSize;
};
} // namespace

WorkItems::WorkItems(mlir::ModuleOp module, ArrayRef<LLVM::LLVMFuncOp> kernels)
    : shared(getSharedABI(module)), nextId(getFreeSpecId(module)) {
  if (!kernels.empty())
    commonSize = getEntryPoint(kernels.front()).requiredGroupSize;
  for (LLVM::LLVMFuncOp kernel : kernels) {
    std::optional<Ids> size = getEntryPoint(kernel).requiredGroupSize;
    if (size != commonSize)
      commonSize.reset();
    if (!size && !shared.groupSizeIds)
      shared.groupSizeIds = takeIds();
  }
}

void WorkItems::reserveIds(spvk::BuiltInOp op) {
  if (op->use_empty() && isa<VectorType>(op.getType()))
    return;
  switch (op.getVariable()) {
  case BuiltIn::WorkgroupSize:
  case BuiltIn::EnqueuedWorkgroupSize:
  case BuiltIn::GlobalSize:
  case BuiltIn::GlobalLinearId:
    if (!shared.groupSizeIds && !getKnownSize(op->getBlock()))
      shared.groupSizeIds = takeIds();
    return;
  case BuiltIn::GlobalOffset:
  case BuiltIn::GlobalInvocationId:
    if (!shared.globalOffsetIds)
      shared.globalOffsetIds = takeIds();
    return;
  case BuiltIn::WorkDim:
    if (!shared.workDimensionId)
      shared.workDimensionId = nextId++;
    return;
  default:
    return;
  }
}

static Value read(Emitter &emit, BuiltIn variable, unsigned lanes = 1) {
  return emit.builtIn(variable, getVectorOrScalar(emit.getI32Type(), lanes));
}

static Value getSpecConstant(Emitter &emit, uint32_t id, int64_t initial) {
  Value number = emit.word(id);
  return emit.create<spvk::SpecConstantOp>(number.getType(), emit.word(initial),
                                           number);
}

Value WorkItems::get(Emitter &emit, BuiltIn variable, unsigned lane) const {
  switch (variable) {
  case BuiltIn::WorkgroupSize:
  case BuiltIn::EnqueuedWorkgroupSize:
    if (std::optional<Ids> size = getKnownSize(emit.getBlock()))
      return emit.word((*size)[lane]);
    return getSpecConstant(emit, shared.groupSizeIds.value()[lane], 1);
  case BuiltIn::GlobalOffset:
    return getSpecConstant(emit, shared.globalOffsetIds.value()[lane], 0);
  case BuiltIn::WorkDim:
    return getSpecConstant(emit, shared.workDimensionId.value(), 3);
  case BuiltIn::GlobalInvocationId: {
    Value id = emit.member(read(emit, variable, 3), lane);
    return emit.add(id, get(emit, BuiltIn::GlobalOffset, lane));
  }
  case BuiltIn::GlobalSize: {
    Value groups = get(emit, BuiltIn::NumWorkgroups, lane);
    return emit.mul(groups, get(emit, BuiltIn::WorkgroupSize, lane));
  }
  case BuiltIn::LocalInvocationId:
  case BuiltIn::WorkgroupId:
  case BuiltIn::NumWorkgroups:
    return emit.member(read(emit, variable, 3), lane);
  case BuiltIn::SubgroupMaxSize:
    return read(emit, BuiltIn::SubgroupSize);
  case BuiltIn::NumEnqueuedSubgroups:
    return read(emit, BuiltIn::NumSubgroups);
  default:
    return read(emit, variable);
  }
}

Rewrite WorkItems::rewrite(Emitter &emit, spvk::BuiltInOp op) const {
  BuiltIn variable = op.getVariable();
  Type type = op.getType();
  unsigned width = getWidth(type);

  if (variable == BuiltIn::GlobalLinearId) {
    Value ids = read(emit, BuiltIn::GlobalInvocationId, 3),
          id = emit.zero(type);
    for (unsigned lane : {2, 1, 0}) {
      id = emit.mul(emit.resize(get(emit, BuiltIn::GlobalSize, lane), width),
                    id);
      id = emit.add(emit.resize(emit.member(ids, lane), width), id);
    }
    return id;
  }
  if (!isa<VectorType>(type))
    return emit.resize(get(emit, variable), width);

  // Most uses want one lane, which spares the others and a vector of size_t.
  SmallVector<Value> lanes(3);
  auto getLane = [&](uint64_t lane) {
    if (!lanes[lane])
      lanes[lane] = emit.resize(get(emit, variable, lane), width);
    return lanes[lane];
  };
  bool isUsedWhole = false;
  for (Operation *user : op->getUsers()) {
    std::optional<APInt> lane = isa<LLVM::ExtractElementOp>(user)
                                    ? getConstant(user->getOperand(1))
                                    : std::nullopt;
    if (lane && lane->ult(3))
      user->getResult(0).replaceAllUsesWith(getLane(lane->getZExtValue()));
    else
      isUsedWhole = true;
  }
  return isUsedWhole ? emit.compose(type, {getLane(0), getLane(1), getLane(2)})
                     : emit.poison(type);
}

/// The masks of a subgroup, which have four lanes, mean the same in both APIs.
static bool readsWorkItem(Operation *op) {
  auto read = dyn_cast<spvk::BuiltInOp>(op);
  return read && llvm::is_contained({1U, 3U}, getLaneCount(read.getType()));
}

/// Cooperative matrices need full subgroups, which Vulkan promises only if the
/// group's size in x is a multiple of the subgroup size.
static LogicalResult checkMatrixGroups(CallGraph &graph) {
  // No known device with cooperative matrices has smaller subgroups.
  constexpr uint32_t kLeastSubgroupSize = 8;
  for (LLVM::LLVMFuncOp function : graph.getKernels()) {
    const abi::Kernel &kernel = getEntryPoint(function);
    uint32_t lanes = kernel.requiredSubgroupSize.value_or(kLeastSubgroupSize);
    if (kernel.needsFullSubgroups && kernel.requiredGroupSize && lanes != 0 &&
        kernel.requiredGroupSize->front() % lanes != 0)
      return emitError(function->getLoc(),
                       "this kernel has cooperative matrices, so on Vulkan its "
                       "group size in x must be a multiple of the subgroup "
                       "size, which is ")
             << (kernel.requiredSubgroupSize ? "" : "a multiple of ") << lanes
             << "; it is " << kernel.requiredGroupSize->front();
  }
  return success();
}

namespace {
struct LowerWorkItems : impl::LowerWorkItemsPassBase<LowerWorkItems> {
  LogicalResult run(mlir::ModuleOp module) override {
    CallGraph graph(module);
    if (failed(checkMatrixGroups(graph)))
      return failure();
    WorkItems items(module, graph.getKernels());
    SmallVector<Operation *> reads = findOps(module, readsWorkItem);
    for (Operation *op : llvm::reverse(reads))
      items.reserveIds(cast<spvk::BuiltInOp>(op));
    expandInParallel(reads, [&](Emitter &emit, Operation *op) {
      return items.rewrite(emit, cast<spvk::BuiltInOp>(op));
    });
    spvk::kABI.set(module, items.shared);
    return success();
  }
};
} // namespace

} // namespace mlir::spv
