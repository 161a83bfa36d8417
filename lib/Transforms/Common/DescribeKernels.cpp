//===- DescribeKernels.cpp - Starts the reflection of a module's kernels --===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "DescribeArguments.h"
#include "SpvDialect/Dialect/IR/Enums.h"
#include "SpvDialect/Kernel/Analysis/MemoryUse.h"
#include "SpvDialect/Kernel/IR/ABI.h"
#include "SpvDialect/Kernel/Rewrite/Parallel.h"
#include "SpvDialect/Support/Prefetch.h"
#include "SpvDialect/Target/LLVMImport/Metadata.h"
#include "SpvDialect/Transforms/Common/Passes.h"

#include <map>

namespace mlir::spv {
#define GEN_PASS_DEF_DESCRIBEKERNELSPASS
#include "SpvDialect/Transforms/Common/Passes.h.inc"

static void addRequiredSizes(LLVM::LLVMFuncOp function, abi::Kernel &kernel) {
  if (DenseI32ArrayAttr sizes = function.getReqdWorkGroupSizeAttr()) {
    kernel.requiredGroupSize = {1, 1, 1};
    llvm::copy(sizes.asArrayRef().take_front(3),
               kernel.requiredGroupSize->begin());
  }
  kernel.requiredSubgroupSize = function.getIntelReqdSubGroupSize();
  if (IntegerAttr most = spvk::kMaxGroupSize.get(function))
    kernel.maxGroupSize = most.getValue().getLimitedValue(UINT32_MAX);
  ArrayAttr modes = getMetadata(function, kExecutionModeMetadata);
  for (Attribute entry : modes ? modes.getValue() : ArrayRef<Attribute>()) {
    SmallVector<uint32_t> words;
    if (auto parts = dyn_cast<ArrayAttr>(entry))
      for (auto part :
           llvm::make_filter_range(parts, llvm::IsaPred<IntegerAttr>))
        words.push_back(cast<IntegerAttr>(part).getValue().getLimitedValue());
    if (words.size() == 4 &&
        ExecutionMode(words[0]) == ExecutionMode::LocalSize)
      kernel.requiredGroupSize = {words[1], words[2], words[3]};
    if (words.size() == 2 &&
        ExecutionMode(words[0]) == ExecutionMode::SubgroupSize)
      kernel.requiredSubgroupSize = words[1];
  }
}

/// The lanes of the clusters that `op` works in, or 0.
static uint32_t getClusterSize(Operation *op) {
  auto call = dyn_cast<spvk::InstOp>(op);
  if (!call || !call.getInfo().is(InstInfo::Subgroup))
    return 0;
  // A reduction has a scope, a kind, a value and then the size. A rotation has
  // a scope, a value, a distance and then the size.
  OperandRange operands = call.getArgs();
  if (operands.size() != 4 ||
      (call.getInst() != Inst::GroupNonUniformRotateKHR &&
       getConstant(operands[1]) !=
           llvm::to_underlying(GroupOperation::ClusteredReduce)))
    return 0;
  return getConstant(operands[3]).value_or(APInt()).getLimitedValue(UINT32_MAX);
}

static bool makesMatrix(Operation *op) {
  return op->getNumResults() == 1 &&
         isHandle(op->getResult(0).getType(), "CooperativeMatrixKHR");
}

/// Whether `op` asks something of the launch, or lets the host set something.
static bool concernsHost(Operation *op) {
  return isa<spvk::SpecConstantOp>(op) || getClusterSize(op) || makesMatrix(op);
}

namespace {
struct SubgroupNeeds {
  uint32_t minSize = 0;
  bool mustBeFull = false;

  void add(SubgroupNeeds other) {
    minSize = std::max(minSize, other.minSize);
    mustBeFull |= other.mustBeFull;
  }
};
} // namespace

/// What each function needs for those of `ops` that it or its callees run.
static DenseMap<Operation *, SubgroupNeeds>
findSubgroupNeeds(CallGraph &graph, ArrayRef<Operation *> ops) {
  DenseMap<Operation *, SubgroupNeeds> needs;
  for (Operation *op : ops)
    needs[op->getParentOp()].add({getClusterSize(op), makesMatrix(op)});
  if (needs.empty())
    return needs;
  for (LLVM::LLVMFuncOp function : graph.getReachable(graph.getKernels())) {
    for (LLVM::LLVMFuncOp callee : graph.getCallees(function)) {
      SubgroupNeeds inner = needs.lookup(callee);
      needs[function].add(inner);
    }
  }
  return needs;
}

/// Lists each id once, in ascending order.
static std::vector<abi::SpecConstant>
describeSpecConstants(ArrayRef<Operation *> ops, LLVMLayout &layout) {
  std::map<uint32_t, abi::SpecConstant> constants;
  for (Operation *op : ops) {
    auto constant = dyn_cast<spvk::SpecConstantOp>(op);
    std::optional<APInt> id = constant && constant.getId()
                                  ? getConstant(constant.getId())
                                  : std::nullopt;
    if (!id)
      continue;
    // The translation refuses a constant of any other type.
    std::optional<abi::NumberType> type =
        describeNumber(constant.getType(), layout);
    StringAttr name = spvk::kSpecName.get(op);
    auto number = static_cast<uint32_t>(id->getLimitedValue());
    if (type)
      constants.insert({number, {name ? name.str() : "", number, *type}});
  }
  auto sorted = llvm::make_second_range(constants);
  return {sorted.begin(), sorted.end()};
}

static std::vector<abi::Variable> describeVariables(mlir::ModuleOp module,
                                                    LLVMLayout &layout) {
  std::vector<abi::Variable> variables;
  for (auto global : module.getOps<LLVM::GlobalOp>()) {
    StringAttr name = spvk::kHostName.get(global);
    if (!name)
      continue;
    abi::Variable &variable = variables.emplace_back();
    variable.name = name.str();
    variable.size = layout.getSize(global.getType());
    if (TypeAttr element = spvk::kSourceType.get(global))
      variable.type = describeNumber(element.getValue(), layout);
  }
  return variables;
}

/// The names of the kernels that have a place under `key`, in that order.
static std::vector<std::string> listInOrder(CallGraph &graph,
                                            spvk::Key<IntegerAttr> key) {
  SmallVector<std::pair<uint64_t, StringRef>> places;
  for (LLVM::LLVMFuncOp kernel : graph.getKernels())
    if (IntegerAttr place = key.get(kernel))
      places.emplace_back(place.getValue().getLimitedValue(),
                          kernel.getSymName());
  llvm::sort(places);
  std::vector<std::string> names;
  for (StringRef name : llvm::make_second_range(places))
    names.push_back(name.str());
  return names;
}

/// Whether a host must know more of `kernel` than its signature says.
static bool exceedsSignature(LLVM::LLVMFuncOp kernel) {
  for (auto [index, type] : llvm::enumerate(kernel.getArgumentTypes())) {
    TypeAttr source = spvk::kSourceType.get(kernel, index);
    if (spvk::kDerived.get(kernel, index) ||
        (source && source.getValue() != type))
      return true;
  }
  return spvk::kMaxGroupSize.get(kernel) || spvk::kConstructor.get(kernel) ||
         spvk::kDestructor.get(kernel);
}

static bool needsReflection(mlir::ModuleOp module, ArrayRef<Operation *> ops) {
  auto kernels =
      llvm::make_filter_range(module.getOps<LLVM::LLVMFuncOp>(), isKernel);
  return spvk::kABI.get(module) || llvm::any_of(kernels, exceedsSignature) ||
         (!kernels.empty() &&
          (llvm::any_of(ops, getClusterSize) ||
           llvm::any_of(module.getOps<LLVM::GlobalOp>(), [](Operation *op) {
             return bool(spvk::kHostName.get(op));
           })));
}

namespace {
struct DescribeKernels : impl::DescribeKernelsPassBase<DescribeKernels> {
  using Base::Base;

  LogicalResult run(mlir::ModuleOp module) override {
    SmallVector<Operation *> ops = findOps(module, concernsHost);
    if (onlyIfNeeded && !needsReflection(module, ops))
      return leaveUnchanged();
    if (failed(LLVMLayout::verify(module)))
      return failure();
    CallGraph graph(module);
    LLVMLayout layout(module);
    abi::Reflection shared =
        spvk::kABI.get(module) ? getSharedABI(module) : abi::Reflection();
    shared.specConstants = describeSpecConstants(ops, layout);
    shared.variables = describeVariables(module, layout);
    shared.constructors = listInOrder(graph, spvk::kConstructor);
    shared.destructors = listInOrder(graph, spvk::kDestructor);
    spvk::kABI.set(module, shared);

    std::optional<MemoryMeter> meter;
    if (measureMemory)
      meter.emplace(graph, layout);
    ArgumentDescriber describer(graph, layout);
    DenseMap<Operation *, SubgroupNeeds> needs = findSubgroupNeeds(graph, ops);
    for (LLVM::LLVMFuncOp function : prefetched(graph.getKernels())) {
      abi::Kernel kernel;
      for (unsigned index : llvm::seq(function.getNumArguments())) {
        FailureOr<abi::Argument> argument = describer.describe(function, index);
        if (failed(argument))
          return failure();
        kernel.arguments.push_back(std::move(*argument));
      }
      addRequiredSizes(function, kernel);
      kernel.minSubgroupSize = needs.lookup(function).minSize;
      kernel.needsFullSubgroups = needs.lookup(function).mustBeFull;
      MemoryUse use = meter ? meter->measure(function) : MemoryUse();
      kernel.privateSize = use.privateSize;
      kernel.workgroupSize = use.workgroupSize;
      spvk::kEntryPoint.set(function, kernel);
    }
    state(spvk::Forms::Described);
    return success();
  }
};
} // namespace

} // namespace mlir::spv
