//===- Uniformity.cpp - What may differ within a workgroup ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Divergence starts at the built-in variables and at instructions such as
// atomics. It spreads to users, through the variables that an invocation has to
// itself, and from a branch to the blocks and phis up to where its paths meet.
//
// A call's result depends on the callee and on that call's arguments. So a
// first round takes parameters to be uniform and finds which functions return a
// divergent value anyway, and only a second lets arguments into callees.
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Analysis/Uniformity.h"

#include "MeetingPoints.h"
#include "SpvDialect/Analysis/UniformBuiltIns.h"
#include "SpvDialect/Dialect/IR/Instruction.h"
#include "SpvDialect/Support/Prefetch.h"

using namespace mlir;
using namespace mlir::spv;

/// Subgroup instructions whose result is uniform if their operands are. A sum
/// is not among them, since a partial subgroup adds up fewer values.
static constexpr Inst kUniformInstructions[] = {
    Inst::GroupNonUniformAll,       Inst::GroupNonUniformAny,
    Inst::GroupNonUniformAllEqual,  Inst::GroupNonUniformBroadcastFirst,
    Inst::GroupNonUniformBroadcast, Inst::GroupNonUniformShuffle};

bool spv::isWorkgroupBarrier(Operation *op) {
  return isInst(op, Inst::ControlBarrier) &&
         getIntegerValue(op->getOperand(0)) !=
             static_cast<uint64_t>(Scope::Subgroup);
}

static bool isAlwaysDivergent(const InstInfo &info) {
  return info.is(InstInfo::Atomic) || info.inst == Inst::ReadClockKHR ||
         (info.is(InstInfo::Convergent) &&
          !llvm::is_contained(kUniformInstructions, info.inst));
}

static bool isUnshared(Type pointer) {
  std::optional<StorageClass> storage = getStorageClass(pointer);
  return storage == StorageClass::Function || storage == StorageClass::Private;
}

static bool isReadOnly(Type pointer) {
  return llvm::is_contained({StorageClass::UniformConstant, StorageClass::Input,
                             StorageClass::Uniform, StorageClass::PushConstant},
                            getStorageClass(pointer));
}

namespace mlir::spv {
class UniformitySolver {
public:
  UniformitySolver(ModuleOp module, UniformityAnalysis &result)
      : result(result), symbols(module) {}

  void run(ModuleOp module, ArrayRef<FunctionOp> functions);

private:
  void findNarrowDimensions(ModuleOp module);
  void findSourcesAndReaders(Operation *op);
  void markInput(Operation *reference, Operation *variable);
  /// The variable that an unshared pointer is into, or null if it is unknown.
  Operation *getVariable(Value pointer);
  FunctionOp getCallee(Operation *op);
  /// The first operand of each edge. A switch takes linear time to find one.
  ArrayRef<unsigned> getEdgeStarts(Operation *branch);

  void mark(Value value);
  void markContents(Operation *variable);
  void markBlock(Block *block, Operation *branch);
  void markPhis(Block *block);
  void markReturn(Operation *exit);
  void visitUse(OpOperand &use);
  void visitBranch(Operation *branch);
  void visitControlled(Operation *op, Operation *branch);
  void solve();

  UniformityAnalysis &result;
  SymbolTable symbols;
  /// The dimensions in which a workgroup has one invocation.
  std::array<bool, 3> isNarrow = {};
  /// The loads of each variable, and the calls of each function.
  DenseMap<Operation *, SmallVector<Operation *, 2>> readers;
  DenseMap<Value, Operation *> variables;
  /// The variables whose addresses some call passes.
  SmallVector<Operation *> passedVariables;
  DenseMap<Region *, std::unique_ptr<MeetingPoints>> meetingPoints;
  DenseMap<Operation *, SmallVector<unsigned, 2>> edgeStarts;
  DenseSet<Block *> joined;
  DenseSet<Value> uniformAnyway;

  SmallVector<Value> pendingValues, pendingParameters;
  SmallVector<Block *> pendingBlocks;
  SmallVector<std::pair<FunctionOp, Operation *>> pendingCallees;
  bool marksReturns = true;
};
} // namespace mlir::spv

void UniformitySolver::findNarrowDimensions(ModuleOp module) {
  std::array<unsigned, 3> counts = {};
  unsigned entryCount = 0;
  for (Operation &op : module.getOps()) {
    entryCount += isInst(&op, Inst::EntryPoint);
    // A specialization constant overrides the execution mode.
    if (isInst(&op, Inst::SpecConstantComposite) &&
        findDecoration(getAnnotations(&op), Decoration::BuiltIn))
      return;
    SmallVector<Operand> mode;
    if (isInst(&op, Inst::ExecutionMode) &&
        succeeded(getOperands(&op, *getInfo(&op), mode)) &&
        mode[1].literal == static_cast<uint32_t>(ExecutionMode::LocalSize))
      for (auto [count, size] : llvm::zip(counts, llvm::drop_begin(mode, 2)))
        count += size.literal == 1;
  }
  for (auto [narrow, count] : llvm::zip(isNarrow, counts))
    narrow = count && count == entryCount;
}

FunctionOp UniformitySolver::getCallee(Operation *op) {
  auto call = dyn_cast<FunctionCallOp>(op);
  return call ? symbols.lookup<FunctionOp>(call.getCalleeAttr().getAttr())
              : nullptr;
}

Operation *UniformitySolver::getVariable(Value pointer) {
  SmallVector<Value> chain;
  Operation *op = pointer.getDefiningOp();
  while (!variables.contains(pointer) && op && op->getNumOperands() &&
         !isInst(op, Inst::Variable) && !isInst(op, Inst::Select) &&
         isUnshared(op->getOperand(0).getType())) {
    // An unreachable chain may be a cycle.
    variables[chain.emplace_back(pointer)] = nullptr;
    pointer = op->getOperand(0);
    op = pointer.getDefiningOp();
  }
  Operation *variable =
      isInst(op, Inst::Variable) ? op : variables.lookup(pointer);
  if (auto reference = dyn_cast_or_null<RefOp>(op))
    if (auto name = dyn_cast<FlatSymbolRefAttr>(reference.getTarget()))
      variable = symbols.lookup(name.getAttr());
  for (Value link : chain)
    variables[link] = variable;
  return variable;
}

void UniformitySolver::markInput(Operation *reference, Operation *variable) {
  DecorateAttr decoration =
      findDecoration(getAnnotations(variable), Decoration::BuiltIn);
  if (!decoration)
    return mark(reference->getResult(0));
  auto builtIn = static_cast<BuiltIn>(decoration.getLiteral(0));
  if (isUniform(builtIn, Scope::Workgroup))
    return;
  mark(reference->getResult(0));
  // No group is so large that an index has its top bit set.
  if (builtIn == BuiltIn::LocalInvocationIndex)
    for (Operation *load : reference->getUsers())
      for (Operation *user : load->getUsers())
        if (isInst(user, Inst::ShiftRightLogical) &&
            getIntegerValue(user->getOperand(1)) == 31U)
          uniformAnyway.insert(user->getResult(0));
  if (!isInvocationId(builtIn))
    return;
  for (Operation *load : reference->getUsers()) {
    for (Operation *user : load->getUsers()) {
      SmallVector<Operand> operands;
      if (isInst(user, Inst::CompositeExtract) &&
          succeeded(getOperands(user, *getInfo(user), operands)) &&
          operands.back().literal < 3 && isNarrow[operands.back().literal])
        uniformAnyway.insert(user->getResult(0));
    }
  }
}

void UniformitySolver::findSourcesAndReaders(Operation *op) {
  if (FunctionOp callee = getCallee(op)) {
    readers[callee].push_back(op);
    // What a callee does to its caller's variables is not followed.
    for (Value argument : op->getOperands())
      if (isUnshared(argument.getType()))
        passedVariables.push_back(getVariable(argument));
  }
  if (op->getNumResults() == 0)
    return;
  Value value = op->getResult(0);
  const InstInfo *info = getInfo(op);
  if (info && isAlwaysDivergent(*info)) {
    mark(value);
  } else if (isa<RefOp>(op) &&
             getStorageClass(value.getType()) == StorageClass::Input) {
    if (Operation *variable = getVariable(value))
      markInput(op, variable);
  } else if (isInst(op, Inst::Load) &&
             isUnshared(op->getOperand(0).getType())) {
    if (Operation *variable = getVariable(op->getOperand(0)))
      readers[variable].push_back(op);
    else
      mark(value);
  }
}

void UniformitySolver::mark(Value value) {
  if (!uniformAnyway.contains(value) &&
      result.divergentValues.insert(value).second)
    pendingValues.push_back(value);
}

void UniformitySolver::markContents(Operation *variable) {
  auto found = variable ? readers.find(variable) : readers.end();
  if (found == readers.end())
    return;
  // A global variable carries a caller's divergence into any function.
  marksReturns |= isa<GlobalVariableOp>(variable) && !found->second.empty();
  for (Operation *reader : std::exchange(found->second, {}))
    for (Value value : reader->getResults())
      mark(value);
}

void UniformitySolver::markReturn(Operation *exit) {
  if (marksReturns)
    markContents(exit->getParentOp());
}

void UniformitySolver::markBlock(Block *block, Operation *branch) {
  if (result.divergentBranches.try_emplace(block, branch).second)
    pendingBlocks.push_back(block);
}

ArrayRef<unsigned> UniformitySolver::getEdgeStarts(Operation *branch) {
  SmallVector<unsigned, 2> &starts = edgeStarts[branch];
  if (!starts.empty())
    return starts;
  unsigned end = branch->getNumOperands();
  for (Block *successor : llvm::reverse(branch->getSuccessors()))
    starts.push_back(end -= successor->getNumArguments());
  std::reverse(starts.begin(), starts.end());
  return starts;
}

/// Marks each phi whose edges do not all bring the same value.
void UniformitySolver::markPhis(Block *block) {
  if (block->args_empty() || !joined.insert(block).second)
    return;
  SmallVector<Value> seen(block->getNumArguments());
  for (BlockOperand &edge : block->getUses()) {
    ArrayRef<unsigned> starts = getEdgeStarts(edge.getOwner());
    OperandRange values = edge.getOwner()->getOperands().drop_front(
        starts[edge.getOperandNumber()]);
    for (BlockArgument phi : block->getArguments()) {
      Value value = values[phi.getArgNumber()];
      if (value == phi)
        continue;
      if (Value other = std::exchange(seen[phi.getArgNumber()], value);
          other && other != value)
        mark(phi);
    }
  }
}

void UniformitySolver::visitBranch(Operation *branch) {
  std::unique_ptr<MeetingPoints> &points =
      meetingPoints[branch->getParentRegion()];
  if (!points)
    points = std::make_unique<MeetingPoints>(*branch->getParentRegion());
  SmallVector<Block *> region;
  if (Block *end = points->takeRegion(branch->getBlock(), region))
    markPhis(end);
  for (Block *block : region) {
    markBlock(block, branch);
    markPhis(block);
  }
}

/// Invocations may run `op` at different times, or not at all.
void UniformitySolver::visitControlled(Operation *op, Operation *branch) {
  if (FunctionOp callee = getCallee(op))
    pendingCallees.emplace_back(callee, branch);
  else if (isInst(op, Inst::ReturnValue))
    markReturn(op);
  else if (isInst(op, Inst::Store) || isInst(op, Inst::CopyMemory))
    markContents(getVariable(op->getOperand(0)));
  else if (isInst(op, Inst::Load) && !isReadOnly(op->getOperand(0).getType()))
    mark(op->getResult(0));
}

void UniformitySolver::visitUse(OpOperand &use) {
  Operation *user = use.getOwner();
  if (user->hasSuccessors()) {
    ArrayRef<unsigned> starts = getEdgeStarts(user);
    unsigned position = use.getOperandNumber();
    if (position < starts.front())
      return visitBranch(user);
    size_t edge = llvm::upper_bound(starts, position) - starts.begin() - 1;
    return mark(user->getSuccessor(edge)->getArgument(position - starts[edge]));
  }
  if (FunctionOp callee = getCallee(user); callee && !callee.isExternal())
    pendingParameters.push_back(callee.getArgument(use.getOperandNumber()));
  else if (isInst(user, Inst::ReturnValue))
    markReturn(user);
  else if (isInst(user, Inst::Store) || isInst(user, Inst::CopyMemory))
    markContents(getVariable(user->getOperand(0)));
  for (Value value : user->getResults())
    mark(value);
}

void UniformitySolver::solve() {
  while (!pendingValues.empty() || !pendingBlocks.empty()) {
    if (!pendingValues.empty()) {
      for (OpOperand &use : pendingValues.pop_back_val().getUses())
        visitUse(use);
      continue;
    }
    Block *block = pendingBlocks.pop_back_val();
    for (Operation &op : *block)
      visitControlled(&op, result.getDivergentBranch(block));
  }
}

void UniformitySolver::run(ModuleOp module, ArrayRef<FunctionOp> functions) {
  findNarrowDimensions(module);
  for (FunctionOp function : prefetched(functions))
    for (Operation &op : function.getOps())
      findSourcesAndReaders(&op);
  for (Operation *variable : passedVariables)
    markContents(variable);
  solve();

  marksReturns = false;
  DenseSet<Operation *> entered;
  while (!pendingParameters.empty() || !pendingCallees.empty()) {
    for (Value parameter : std::exchange(pendingParameters, {}))
      mark(parameter);
    for (auto [callee, branch] : std::exchange(pendingCallees, {}))
      if (entered.insert(callee).second)
        for (Block &block : callee.getBody())
          markBlock(&block, branch);
    solve();
  }
}

UniformityAnalysis::UniformityAnalysis(ModuleOp module)
    : UniformityAnalysis(module, llvm::to_vector(module.getOps<FunctionOp>())) {
}

UniformityAnalysis::UniformityAnalysis(ModuleOp module,
                                       ArrayRef<FunctionOp> functions) {
  UniformitySolver(module, *this).run(module, functions);
}
