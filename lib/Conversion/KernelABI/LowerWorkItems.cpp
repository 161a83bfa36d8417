//===- LowerWorkItems.cpp - OpenCL's built-ins from Vulkan's --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "../LegalizeLLVM/Rewriting.h"
#include "SpvDialect/Conversion/Builtins/InstructionCall.h"
#include "SpvDialect/Conversion/CallGraph.h"
#include "SpvDialect/Conversion/KernelABI/Passes.h"
#include "SpvDialect/Conversion/ShaderForm.h"
#include "SpvDialect/Dialect/IR/Enums.h"

namespace mlir::spv {
#define GEN_PASS_DEF_LOWERWORKITEMSPASS
#include "SpvDialect/Conversion/KernelABI/Passes.h.inc"

using legalize::Emitter;
using Ids = std::array<uint32_t, 3>;

namespace {

/// Gives each lane of a built-in variable as an i32.
class WorkItems {
public:
  WorkItems(mlir::ModuleOp module, abi::Reflection &reflection);

  legalize::Rewrite rewrite(Emitter &emit, LLVM::CallIntrinsicOp call);

private:
  Value get(Emitter &emit, BuiltIn variable, unsigned lane = 0);
  Value read(Emitter &emit, BuiltIn variable, unsigned lanes = 1);
  Value getSpecConstant(Emitter &emit, uint32_t id, int64_t initial);
  Ids takeIds() {
    nextId += 3;
    return {nextId - 3, nextId - 2, nextId - 1};
  }

  abi::Reflection &reflection;
  Type word;
  uint32_t nextId;
  llvm::StringMap<Ids> requiredSizes;
  /// The size that every kernel requires, if they agree.
  std::optional<Ids> commonSize;
  /// The size in the function that is being rewritten, if it is known.
  std::optional<Ids> knownSize;
};

} // namespace

WorkItems::WorkItems(mlir::ModuleOp module, abi::Reflection &reflection)
    : reflection(reflection), word(IntegerType::get(module.getContext(), 32)),
      nextId(getFreeSpecId(module, reflection)) {
  if (!reflection.kernels.empty())
    commonSize = reflection.kernels.front().requiredGroupSize;
  for (const abi::Kernel &kernel : reflection.kernels) {
    if (kernel.requiredGroupSize != commonSize)
      commonSize.reset();
    if (kernel.requiredGroupSize)
      requiredSizes[kernel.name] = *kernel.requiredGroupSize;
    else if (!reflection.groupSizeIds)
      reflection.groupSizeIds = takeIds();
  }
}

Value WorkItems::read(Emitter &emit, BuiltIn variable, unsigned lanes) {
  return emit
      .create<LLVM::CallIntrinsicOp>(
          lanes > 1 ? VectorType::get(lanes, word) : word,
          emit.getBuilder().getStringAttr(
              getVariableIntrinsicName(stringifyBuiltIn(variable))),
          ValueRange())
      .getResults();
}

Value WorkItems::getSpecConstant(Emitter &emit, uint32_t id, int64_t initial) {
  return emit
      .create<LLVM::CallIntrinsicOp>(
          word,
          emit.getBuilder().getStringAttr(
              getIntrinsicName(getInfo(Inst::SpecConstant))),
          ValueRange{emit.constant(word, id), emit.constant(word, initial)})
      .getResults();
}

Value WorkItems::get(Emitter &emit, BuiltIn variable, unsigned lane) {
  switch (variable) {
  case BuiltIn::WorkgroupSize:
  case BuiltIn::EnqueuedWorkgroupSize:
    if (knownSize)
      return emit.constant(word, (*knownSize)[lane]);
    if (!reflection.groupSizeIds)
      reflection.groupSizeIds = takeIds();
    return getSpecConstant(emit, (*reflection.groupSizeIds)[lane], 1);
  case BuiltIn::GlobalOffset:
    if (!reflection.globalOffsetIds)
      reflection.globalOffsetIds = takeIds();
    return getSpecConstant(emit, (*reflection.globalOffsetIds)[lane], 0);
  case BuiltIn::WorkDim:
    if (!reflection.workDimensionId)
      reflection.workDimensionId = nextId++;
    return getSpecConstant(emit, *reflection.workDimensionId, 3);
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

static BuiltIn getVariable(LLVM::CallIntrinsicOp call) {
  return static_cast<BuiltIn>(getReadVariable(call)->value);
}

legalize::Rewrite WorkItems::rewrite(Emitter &emit,
                                     LLVM::CallIntrinsicOp call) {
  auto found = requiredSizes.find(
      cast<LLVM::LLVMFuncOp>(call->getParentOp()).getSymName());
  knownSize = found == requiredSizes.end() ? commonSize : found->second;
  BuiltIn variable = getVariable(call);
  if (variable == BuiltIn::SubgroupSize)
    return emitError(call.getLoc(), "Vulkan's SubgroupSize is not OpenCL's; "
                                    "run --spv-count-lanes first");
  Type type = call.getResults().getType();
  unsigned width = legalize::getWidth(type);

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
  for (Operation *user : call->getUsers()) {
    std::optional<APInt> lane = isa<LLVM::ExtractElementOp>(user)
                                    ? legalize::getConstant(user->getOperand(1))
                                    : std::nullopt;
    if (lane && lane->ult(3))
      user->getResult(0).replaceAllUsesWith(getLane(lane->getZExtValue()));
    else
      isUsedWhole = true;
  }
  return isUsedWhole ? emit.compose(type, {getLane(0), getLane(1), getLane(2)})
                     : emit.poison(type);
}

/// The masks, which have four lanes, are the same in both.
static bool readsWorkItem(Operation *op) {
  auto call = dyn_cast<LLVM::CallIntrinsicOp>(op);
  if (!call || !call.getResults() || !getReadVariable(call))
    return false;
  Type type = call.getResults().getType();
  return isa<IntegerType>(legalize::getScalarType(type)) &&
         (!isa<VectorType>(type) || getMemberCount(type) == 3);
}

static bool makesMatrix(Operation &op) {
  return llvm::any_of(op.getResultTypes(), [](Type type) {
    auto handle = dyn_cast<LLVM::LLVMTargetExtType>(type);
    return handle && handle.getExtTypeName() == "spirv.CooperativeMatrixKHR";
  });
}

/// Cooperative matrices need full subgroups, which Vulkan promises only if the
/// group's size in x is a multiple of the subgroup size.
static LogicalResult checkMatrixGroups(mlir::ModuleOp module,
                                       const abi::Reflection &reflection) {
  // No known device with cooperative matrices has smaller subgroups.
  constexpr uint32_t kLeastSubgroupSize = 8;
  std::optional<CallGraph> graph;
  DenseSet<Operation *> matrixUsers;
  for (const abi::Kernel &kernel : reflection.kernels) {
    uint32_t lanes = kernel.requiredSubgroupSize.value_or(kLeastSubgroupSize);
    if (!kernel.requiredGroupSize || lanes == 0 ||
        kernel.requiredGroupSize->front() % lanes == 0)
      continue;
    if (!graph)
      matrixUsers = graph.emplace(module).findRunning(makesMatrix);
    Operation *function = graph->getSymbols().lookup(kernel.name);
    if (matrixUsers.contains(function))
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
  void runOnOperation() override {
    mlir::ModuleOp module = getOperation();
    FailureOr<abi::Reflection> reflection = getReflection(module);
    if (failed(reflection) || failed(checkMatrixGroups(module, *reflection)))
      return signalPassFailure();
    WorkItems items(module, *reflection);
    if (legalize::expandOps(
            module, readsWorkItem, [&](Emitter &emit, Operation *op) {
              return items.rewrite(emit, cast<LLVM::CallIntrinsicOp>(op));
            }) == legalize::Outcome::Failed)
      return signalPassFailure();
    setReflection(module, *reflection);
  }
};
} // namespace

} // namespace mlir::spv
