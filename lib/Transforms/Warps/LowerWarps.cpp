//===- LowerWarps.cpp - Chooses the paths of each kernel's warps ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A kernel that can run both ways holds both, each with its own copy of the
// body, so that neither slows the other:
//
//   subgroupSize = a specialization constant, 0 by default
//   if (subgroupSize) the native path
//   else              the emulated path
//
// A kernel that only needs its subgroups to be wide enough tests their size
// instead. It runs as it was written, or else with emulated warps for them.
//
//===----------------------------------------------------------------------===//

#include "Divergence.h"
#include "Paths.h"
#include "SpvDialect/Kernel/IR/Lanes.h"
#include "SpvDialect/Kernel/Rewrite/Inlining.h"
#include "SpvDialect/Kernel/Rewrite/Parallel.h"
#include "SpvDialect/Kernel/Rewrite/WorkItems.h"
#include "SpvDialect/Transforms/Common/Scheduler.h"
#include "SpvDialect/Transforms/Warps/Passes.h"

namespace mlir::spv {
#define GEN_PASS_DEF_LOWERWARPSPASS
#include "SpvDialect/Transforms/Warps/Passes.h.inc"
} // namespace mlir::spv

namespace mlir::spv::warps {

/// OpenCL's scratch memory has a fixed size. Unless the kernel says less, it
/// serves the largest group that CUDA and HIP allow.
constexpr int64_t kMaxOpenCLGroup = 1024;
/// Lavapipe takes a subgroup's barrier for one of the whole group, and loses
/// work if subgroups pass different numbers of them. Wider warps than this are
/// never native there.
constexpr unsigned kMaxLavapipeLanes = 16;
/// On Vulkan each result of a warp op takes up to about 30 ids, so a module
/// with more of them would near SPIR-V's limit, after minutes of work.
constexpr size_t kMaxVulkanResults = 1 << 17;

namespace {
/// What the control flow of a kernel asks of its paths.
struct Needs {
  /// Some work-items of a group may reach a barrier, or a warp op, without the
  /// others.
  bool barriersDiverge = false, meetingsDiverge = false;
  bool allowsNative = false;
  /// The lanes of a warp may leave a loop in different turns.
  bool hasDivergentLoop = false;
};

class Lowering {
public:
  Lowering(mlir::ModuleOp module, const TargetEnv &target)
      : module(module), target(target), graph(module), helpers(module),
        layout(module) {}

  LogicalResult run();

private:
  LogicalResult lower(LLVM::LLVMFuncOp function, bool mayBeNative);
  LogicalResult widenSubgroups(LLVM::LLVMFuncOp function, uint32_t lanes);
  LogicalResult lowerKernel(LLVM::LLVMFuncOp function);
  Needs analyze(const WarpKernel &kernel, ArrayRef<Operation *> barriers);
  uint32_t getSpecId();
  Value emitSpecConstant(Emitter &emit);
  LLVM::GlobalOp makeScratch(LLVM::LLVMFuncOp function, unsigned words);
  LogicalResult emulate(const WarpKernel &kernel, const Needs &needs);
  LogicalResult lowerNatively(const WarpKernel &kernel, const Needs &needs,
                              function_ref<Value(Emitter &)> emitSubgroupSize);
  LogicalResult lowerBothWays(const WarpKernel &kernel, const Needs &needs);

  mlir::ModuleOp module;
  const TargetEnv &target;
  CallGraph graph;
  Helpers helpers;
  LLVMLayout layout;
  std::optional<VariationRules> rules;
  /// Of the warp ops in the kernels so far.
  size_t resultCount = 0;
};
} // namespace

/// The work-items in each group, or 0 if the host chooses.
static int64_t countRequiredItems(LLVM::LLVMFuncOp function) {
  DenseI32ArrayAttr size = function.getReqdWorkGroupSizeAttr();
  return size ? llvm::product_of(size.asArrayRef(), int64_t{1}) : 0;
}

Needs Lowering::analyze(const WarpKernel &kernel,
                        ArrayRef<Operation *> barriers) {
  if (!rules)
    rules.emplace(graph);
  SmallVector<Operation *> meetings = llvm::map_to_vector(
      findMeetings(kernel.function), [](Meeting each) { return each.op; });
  BlockOrder order(kernel.function);
  auto anyDiverges = [](const Divergence &found, ArrayRef<Operation *> ops) {
    return llvm::any_of(ops,
                        [&](Operation *op) { return found.isDivergent(op); });
  };
  Divergence inGroup(
      order, *rules,
      llvm::to_vector(llvm::concat<Operation *const>(barriers, meetings)));
  Needs needs = {anyDiverges(inGroup, barriers),
                 anyDiverges(inGroup, meetings)};
  // Without the extension, Vulkan only reconverges a group as a whole.
  if (meetings.empty() || !canUseSubgroups(kernel) ||
      ((needs.barriersDiverge || needs.meetingsDiverge) &&
       !target.allows(Extension::SPV_KHR_maximal_reconvergence)))
    return needs;

  if (kernel.warpSize <= kMaxLavapipeLanes &&
      anyDiverges(inGroup, llvm::filter_to_vector(
                               meetings, llvm::IsaPred<spvk::WarpBarrierOp>)))
    return needs;

  VariationRules warpRules = rules->forWarps(kernel.warpSize);
  Divergence inWarp(order, warpRules, meetings);
  // Lanes that wait for the group at different barriers would not reconverge.
  needs.allowsNative =
      !anyDiverges(inWarp, barriers) && !mayMeetAcrossBranches(order, inWarp);
  needs.hasDivergentLoop = inWarp.hasDivergentLoop();
  return needs;
}

uint32_t Lowering::getSpecId() {
  if (!spvk::kNativeWarpsId.get(module)) {
    int64_t next = 0;
    module.walk([&](spvk::SpecConstantOp constant) {
      if (Value id = constant.getId())
        next = std::max(next,
                        getConstant(id).value_or(APInt()).getSExtValue() + 1);
    });
    setNumber(module, spvk::kNativeWarpsId, next);
  }
  return spvk::kNativeWarpsId.get(module).getInt();
}

Value Lowering::emitSpecConstant(Emitter &emit) {
  Value id = emit.word(getSpecId());
  return emit.create<spvk::SpecConstantOp>(id.getType(), emit.word(0), id);
}

LLVM::GlobalOp Lowering::makeScratch(LLVM::LLVMFuncOp function,
                                     unsigned words) {
  int64_t items = countRequiredItems(function);
  // A Vulkan driver computes the size when it makes the pipeline.
  bool isSizedLater =
      target.isVulkan() && (!items || spvk::kWarpSize.get(function));
  if (!items && !isSizedLater) {
    IntegerAttr most = spvk::kMaxGroupSize.get(function);
    items = most ? std::min(most.getInt(), kMaxOpenCLGroup) : kMaxOpenCLGroup;
    setNumber(function, spvk::kMaxGroupSize, items);
  }
  // PoCL gives each group its own variable only under such a name.
  LLVM::GlobalOp scratch = helpers.addGlobal(
      function.getSymName() + ".warps",
      LLVM::LLVMArrayType::get(IntegerType::get(module.getContext(), 32),
                               isSizedLater ? 0 : items * words),
      kLocalSpace);
  if (isSizedLater) {
    setNumber(function, spvk::kWarpScratch, 4 * words);
    setNumber(scratch, spvk::kWarpScratch, 4 * words);
    setNumber(scratch, spvk::kSizeId, getSpecId());
    if (items)
      setNumber(scratch, spvk::kMaxGroupSize, items);
  }
  return scratch;
}

LogicalResult Lowering::emulate(const WarpKernel &kernel, const Needs &needs) {
  auto make = [&](unsigned words) {
    return makeScratch(kernel.function, words);
  };
  if (needs.barriersDiverge || needs.meetingsDiverge)
    return emulateInRounds(kernel, make);
  emulateInPlace(kernel, make);
  return success();
}

LogicalResult
Lowering::lowerNatively(const WarpKernel &kernel, const Needs &needs,
                        function_ref<Value(Emitter &)> emitSubgroupSize) {
  if (needs.barriersDiverge &&
      failed(scheduleMeetings(kernel.function, /*subgroupsMeet=*/false, helpers,
                              layout)))
    return failure();
  useSubgroups(kernel, emitSubgroupSize, needs.hasDivergentLoop);
  return success();
}

/// Leaves only the variables in the entry block, and returns the block with the
/// rest.
static Block *splitAfterVariables(LLVM::LLVMFuncOp function) {
  hoistAllocas(function);
  Block &entry = function.front();
  return entry.splitBlock(llvm::find_if_not(
      entry, llvm::IsaPred<LLVM::AllocaOp, LLVM::ConstantOp>));
}

/// Moves the body of `copy` into `function`, where it runs instead of that
/// function's own if the condition holds.
static void addNativePath(LLVM::LLVMFuncOp function, LLVM::LLVMFuncOp copy,
                          function_ref<Value(Emitter &)> emitCondition) {
  Block *emulated = splitAfterVariables(function);
  Block *native = splitAfterVariables(copy);
  Block &entry = function.front(), &nativeEntry = copy.front();
  for (auto [old, own] :
       llvm::zip_equal(nativeEntry.getArguments(), entry.getArguments()))
    old.replaceAllUsesWith(own);
  entry.getOperations().splice(entry.end(), nativeEntry.getOperations());
  nativeEntry.erase();
  Region &body = function.getBody();
  body.getBlocks().splice(body.end(), copy.getBody().getBlocks());
  Emitter emit(&emulated->front());
  emit.setInsertionPointToEnd(&entry);
  emit.create<LLVM::CondBrOp>(emitCondition(emit), native, emulated);
}

LogicalResult Lowering::lowerBothWays(const WarpKernel &kernel,
                                      const Needs &needs) {
  LLVM::LLVMFuncOp function = kernel.function;
  OwningOpRef<LLVM::LLVMFuncOp> copy = function.clone();
  setNumber(function, spvk::kWarpSize, kernel.warpSize);
  if (failed(emulate(kernel, needs)) ||
      failed(lowerNatively(
          {*copy, kernel.warpSize, target, helpers, layout}, needs,
          [&](Emitter &emit) { return emitSpecConstant(emit); })))
    return failure();

  addNativePath(function, *copy, [&](Emitter &emit) {
    return emit.ne(emitSpecConstant(emit), 0);
  });
  return success();
}

LogicalResult Lowering::lower(LLVM::LLVMFuncOp function, bool mayBeNative) {
  auto isBarrier = [&](Operation *op) {
    return isMeeting(op, /*subgroupsMeet=*/!target.isVulkan());
  };
  if (llvm::none_of(function.getOps(), [&](Operation &op) {
        return isBarrier(&op) || Meeting::get(&op);
      }))
    return success();
  if (function.getNumResults())
    return emitError(function.getLoc(), "a kernel cannot have a result");
  (void)endBlocksAtTraps(function);
  for (auto exchange : llvm::to_vector(function.getOps<spvk::WarpExchangeOp>()))
    splitIntoWords(exchange, layout.getPointerWidth());

  SmallVector<Meeting> meetings = findMeetings(function);
  for (const Meeting &meeting : meetings) {
    resultCount += meeting.op->getNumResults();
    if (target.isVulkan() && resultCount > kMaxVulkanResults)
      return emitError(
                 meeting.op->getLoc(),
                 "the module's warp and matrix operations read more than ")
             << kMaxVulkanResults << " words from other lanes; unroll less";
  }
  unsigned size = meetings.empty() ? 0 : meetings.front().size;
  for (Operation &op : function.getOps()) {
    auto lane = dyn_cast<spvk::WarpLaneOp>(op);
    std::optional<Meeting> meeting = Meeting::get(&op);
    unsigned own = lane ? lane.getSize() : meeting ? meeting->size : size;
    if (size && own != size)
      return emitError(op.getLoc(), "this operation is for warps of ")
             << own << " lanes, but others in its kernel are for " << size;
  }
  WarpKernel kernel = {function, size, target, helpers, layout};
  Needs needs = analyze(
      kernel, llvm::filter_to_vector(
                  llvm::make_pointer_range(function.getOps()), isBarrier));
  if (meetings.empty())
    return needs.barriersDiverge
               ? scheduleMeetings(function, !target.isVulkan(), helpers, layout)
               : success();

  // Subgroups are sure to be full only if they fill each row of the group.
  DenseI32ArrayAttr groupSize = function.getReqdWorkGroupSizeAttr();
  int64_t row = groupSize && !groupSize.empty() ? groupSize[0] : 0;
  auto fits = [&](uint32_t lanes) { return lanes >= size && row % lanes == 0; };
  SmallVector<uint32_t> stated(target.getSubgroupSizes());
  if (std::optional<uint32_t> required = function.getIntelReqdSubGroupSize())
    stated = {*required};
  const uint32_t *chosen = llvm::find_if(stated, fits);
  if (!mayBeNative || !needs.allowsNative ||
      (stated.empty() ? !fits(size) : chosen == stated.end()))
    return emulate(kernel, needs);
  if (stated.empty() || !row)
    return lowerBothWays(kernel, needs);
  function.setIntelReqdSubGroupSize(*chosen);
  spvk::kFullSubgroups.set(function);
  return lowerNatively(kernel, needs,
                       [&](Emitter &emit) { return emit.word(*chosen); });
}

LogicalResult Lowering::widenSubgroups(LLVM::LLVMFuncOp function,
                                       uint32_t lanes) {
  ArrayRef<uint32_t> stated = target.getSubgroupSizes();
  OwningOpRef<LLVM::LLVMFuncOp> copy;
  if (!function.getIntelReqdSubGroupSize() &&
      (stated.empty() || stated.back() >= lanes))
    copy = function.clone();
  restateSubgroups(function, lanes, layout.getPointerWidth());
  setNumber(function, spvk::kMinLanes, 1);
  if (failed(lower(function, /*mayBeNative=*/!copy)))
    return failure();
  if (copy)
    addNativePath(function, *copy, [&](Emitter &emit) {
      return emit.ugt(emit.builtIn(BuiltIn::SubgroupMaxSize), lanes - 1);
    });
  return success();
}

LogicalResult Lowering::lowerKernel(LLVM::LLVMFuncOp function) {
  uint32_t exact = getNumber(function, spvk::kExactLanes);
  uint32_t fewest = getNumber(function, spvk::kMinLanes);
  bool returnsEarly = bool(spvk::kEarlyReturns.get(function));
  spvk::kExactLanes.remove(function);
  spvk::kEarlyReturns.remove(function);
  auto isWarpSize = [](uint32_t lanes) {
    return llvm::isPowerOf2_32(lanes) && lanes <= kMaxWarpSize;
  };
  if (exact) {
    if (!isWarpSize(exact))
      return emitError(function.getLoc(), "a warp cannot have ")
             << exact << " lanes";
    if (Operation *unknown = findUnknownSubgroupOp(function))
      return emitError(unknown->getLoc(), "this kernel emulates its subgroups, "
                                          "and so cannot use ")
             << getDisplayName(unknown);
    restateSubgroups(function, exact, layout.getPointerWidth());
  }
  if (returnsEarly)
    return lower(function, /*mayBeNative=*/true);
  // Otherwise the reflection tells the host how many lanes the kernel needs.
  return isWarpSize(fewest) && !findUnknownSubgroupOp(function)
             ? widenSubgroups(function, fewest)
             : success();
}

LogicalResult Lowering::run() {
  for (LLVM::LLVMFuncOp kernel : graph.getKernels())
    if (failed(lowerKernel(kernel)))
      return failure();
  for (Operation *op : findOps(module, [](Operation *op) {
         return isa<spvk::WarpLaneOp>(op) || Meeting::get(op);
       })) {
    auto lane = dyn_cast<spvk::WarpLaneOp>(op);
    if (!lane)
      return emitError(op->getLoc(), "a warp op must lie in a kernel with '")
             << spvk::kEarlyReturns.name << "'; run --spv-inline-meetings";
    Emitter emit(op);
    Value index = emitGroupPosition(emit, layout.getPointerWidth()).index;
    lane.replaceAllUsesWith(emit.bitAnd(index, lane.getSize() - 1));
    lane.erase();
  }
  return success();
}

namespace {
struct LowerWarps : impl::LowerWarpsPassBase<LowerWarps> {
  using Base::Base;

  LogicalResult run(mlir::ModuleOp module) override {
    if (!spvk::kWarps.get(module))
      return leaveUnchanged();
    spvk::TargetAttr target = findTarget(module, targetEnv, "opencl");
    return target ? Lowering(module, target.getValue()).run() : failure();
  }
};
} // namespace

} // namespace mlir::spv::warps
