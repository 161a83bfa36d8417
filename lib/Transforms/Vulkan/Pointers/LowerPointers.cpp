//===- LowerPointers.cpp - Replaces pointers by offsets into typed arrays -===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A pointer into one variable becomes an i32 offset, in steps of its granule.
// Any other becomes the number that `ptrtoint` would give: a device address, or
// a variable's tag above an offset in bytes. An access through that tests for
// each variable that it can reach.
//
// Where the code observes the address of a buffer, specialization constants
// stand for its tag. The host can then make it null, or a view of another.
//
//===----------------------------------------------------------------------===//

#include "Place.h"
#include "SpvDialect/Dialect/IR/Enums.h"
#include "SpvDialect/Kernel/Analysis/Allocas.h"
#include "SpvDialect/Kernel/Rewrite/Parallel.h"
#include "SpvDialect/Kernel/Rewrite/Simplify.h"
#include "SpvDialect/Transforms/Vulkan/Passes.h"

#include <deque>

namespace mlir::spv {
#define GEN_PASS_DEF_LOWERPOINTERSPASS
#include "SpvDialect/Transforms/Vulkan/Passes.h.inc"
} // namespace mlir::spv

namespace mlir::spv::pointers {
namespace {

/// What one function shares with the rest of the module.
struct FunctionState {
  /// Each with the address space of its pointer.
  SmallVector<std::pair<VariableAccess, unsigned>, 0> accesses;
  /// The roots that those may reach, each with its index in `accesses`.
  SmallVector<std::pair<RootId, unsigned>, 0> accessed;
  Views views;
  /// The roots whose offsets are read as signed numbers.
  SmallVector<RootId, 0> limited;
  /// These stand for their variables until every function is done.
  SmallVector<Operation *, 0> oldSlots;
};

/// Works on one function at a time, and changes nothing that another sees.
class Lowering {
public:
  Lowering(ModuleOp module, const CallGraph &graph, const Roots &roots,
           Variables &variables)
      : graph(graph), roots(roots), layout(module), variables(variables),
        word(IntegerType::get(module.getContext(), 32)),
        number(
            IntegerType::get(module.getContext(), layout.getPointerWidth())) {}

  void collectAccesses(const Body &body, FunctionState &own);
  /// The variables must have been planned.
  LogicalResult rewriteBody(const Body &body, FunctionState &own);

private:
  /// Whether the pointer becomes an offset, and not a number.
  bool isOffset(const Pointer &pointer) const {
    return pointer.roots.empty() ||
           (pointer.roots.size() == 1 &&
            roots[pointer.roots[0]].memory < Memory::Device);
  }
  Type getType(const Pointer &pointer) const {
    return isOffset(pointer) ? word : number;
  }
  bool isHandleAddress(Value value) const;
  SmallVector<RootId, 1> getTargets(Value pointer, unsigned space) const;
  SmallVector<RootId, 1> getAccessed(Value pointer, unsigned space) const;
  Type replacePointers(Type type);

  Value getBase(Emitter &emit, RootId root);
  Value toNumber(Emitter &emit, Value pointer);
  Value convert(Emitter &emit, Value pointer, const Pointer &to);
  Value pointsInto(Emitter &emit, Value address, RootId root);
  Value pointsToSpace(Emitter &emit, Value pointer, unsigned space);

  void retypeArguments(ArrayRef<Block *> blocks);
  LogicalResult rewrite(Operation *op);
  void passPointers(Emitter &emit, Operation *op);
  Value rewriteOffset(Emitter &emit, LLVM::GEPOp gep);
  Value rewriteComparison(Emitter &emit, LLVM::ICmpOp compare);
  Value rewriteQuery(Emitter &emit, spvk::InstOp call);
  LogicalResult rewriteAccess(const VariableAccess &access, unsigned space);

  const CallGraph &graph;
  const Roots &roots;
  LLVMLayout layout;
  Variables &variables;
  TypeFinder pointerFinder = TypeFinder(llvm::IsaPred<LLVM::LLVMPointerType>);
  IntegerType word, number;

  FunctionState *state = nullptr;
  DenseSet<Operation *> accessOps;
  /// Some pointers change their type in place, and stand for themselves.
  DenseMap<Value, Value> lowered;
  /// The pointers that lie a constant distance from a parameter. Their offsets
  /// are computed before `start`, where all blocks can share them.
  DenseSet<Value> nearParameters;
  Operation *start = nullptr;
  /// The made-up addresses that the current function has read, by their id.
  DenseMap<uint32_t, Value> madeUpAddresses;
  DenseMap<Type, Type> replacedTypes;
  SmallVector<Operation *> obsolete;
  /// Made at the end, so that no number is taken for a pointer. Each new value
  /// that is itself replaced comes later in the list.
  std::deque<std::pair<Value, Value>> replacements;
};

} // namespace

bool Lowering::isHandleAddress(Value value) const {
  if (!isPointer(value))
    return false;
  ArrayRef<RootId> set = roots.get(value).roots;
  return set.size() == 1 && roots[set[0]].memory == Memory::Handles;
}

SmallVector<RootId, 1> Lowering::getTargets(Value pointer,
                                            unsigned space) const {
  return llvm::filter_to_vector<1>(roots.get(pointer).roots, [&](RootId root) {
    return canPointTo(space, roots[root].memory);
  });
}

/// An address space only narrows a choice. Front ends with one flat space cast
/// any pointer to it, and that still points where it did.
SmallVector<RootId, 1> Lowering::getAccessed(Value pointer,
                                             unsigned space) const {
  SmallVector<RootId, 1> targets = getTargets(pointer, space);
  return targets.empty() || space == kPrivateSpace
             ? getTargets(pointer, kGenericSpace)
             : targets;
}

/// Inside an aggregate, a pointer is its number.
Type Lowering::replacePointers(Type type) {
  if (!pointerFinder.findIn(type))
    return type;
  if (Type known = replacedTypes.lookup(type))
    return known;
  Type result = number;
  if (auto array = dyn_cast<LLVM::LLVMArrayType>(type))
    result = LLVM::LLVMArrayType::get(replacePointers(array.getElementType()),
                                      array.getNumElements());
  if (auto record = dyn_cast<LLVM::LLVMStructType>(type))
    result = LLVM::LLVMStructType::getLiteral(
        type.getContext(),
        llvm::map_to_vector(record.getBody(),
                            [&](Type each) { return replacePointers(each); }));
  return replacedTypes[type] = result;
}

//===----------------------------------------------------------------------===//
// Values
//===----------------------------------------------------------------------===//

/// The number that stands for the start of `root`.
Value Lowering::getBase(Emitter &emit, RootId root) {
  const Variable &variable = variables[root];
  uint64_t initial = variables.getBase(variable);
  if (!variable.addressId)
    return emit.constant(number, static_cast<int64_t>(initial));
  Value &base = madeUpAddresses[*variable.addressId];
  if (base)
    return base;

  OpBuilder::InsertionGuard guard(emit);
  emit.setInsertionPointToStart(&emit.getBlock()->getParent()->front());
  base = emit.zero(number);
  for (unsigned part : llvm::seq(number.getWidth() / 32)) {
    Value id = emit.word(*variable.addressId + part);
    Value bits = emit.create<spvk::SpecConstantOp>(
        word, emit.word(APInt(32, llvm::Lo_32(initial >> 32 * part))), id);
    base = emit.bitOr(emit.shl(emit.resize(bits, number.getWidth()), 32 * part),
                      base);
  }
  return base;
}

Value Lowering::toNumber(Emitter &emit, Value pointer) {
  const Pointer &facts = roots.get(pointer);
  Value value = lowered.at(pointer);
  if (!isOffset(facts))
    return value;
  value = emit.resize(emit.shl(value, facts.granule), number.getWidth(),
                      /*isSigned=*/true);
  return facts.roots.empty() ? value
                             : emit.add(value, getBase(emit, facts.roots[0]));
}

/// `to` has every root of `pointer`, and no coarser a granule.
Value Lowering::convert(Emitter &emit, Value pointer, const Pointer &to) {
  const Pointer &from = roots.get(pointer);
  if (from.roots.empty())
    return emit.zero(getType(to));
  if (!isOffset(to))
    return toNumber(emit, pointer);
  return emit.shl(lowered.at(pointer), from.granule - to.granule);
}

Value Lowering::pointsInto(Emitter &emit, Value address, RootId root) {
  if (roots[root].memory == Memory::Device)
    return emit.ne(emit.resize(emit.lshr(address, 56), 32),
                   Variables::kTagMark);
  if (variables[root].addressId)
    return emit.eq(emit.lshr(emit.sub(address, getBase(emit, root)),
                             variables.getTagShift()),
                   0);
  return emit.eq(emit.resize(emit.lshr(address, variables.getTagShift()), 32),
                 variables[root].tag);
}

Value Lowering::pointsToSpace(Emitter &emit, Value pointer, unsigned space) {
  Value result = emit.zero(emit.getI1Type());
  for (RootId root : getTargets(pointer, space)) {
    // A variable of the module may be written without an address space.
    Memory memory = roots[root].memory;
    if (space == kPrivateSpace && memory != Memory::Private)
      continue;
    if (isOffset(roots.get(pointer)))
      return emit.bitNot(result);
    result = emit.bitOr(result, pointsInto(emit, lowered.at(pointer), root));
  }
  return result;
}

Value Lowering::rewriteOffset(Emitter &emit, LLVM::GEPOp gep) {
  const Pointer &result = roots.get(gep);
  bool isNarrow = isOffset(result);
  auto [constant, terms] =
      isNarrow ? getNarrowOffset(gep, layout) : layout.getOffset(gep);
  unsigned granule = isNarrow ? result.granule : 0;
  Value sum = convert(emit, gep.getBase(), result);
  unsigned width = getWidth(sum);
  for (auto [index, stride] : terms) {
    // An index may have been extended from 32 bits, which keeps those.
    Value term = emit.resize(index, width, /*isSigned=*/true);
    int64_t factor = stride >> granule;
    sum =
        emit.add(factor > 0 && llvm::isPowerOf2_64(factor) && factor < INT32_MAX
                     ? emit.shl(term, llvm::Log2_64(factor))
                     : emit.mul(term, factor),
                 sum);
  }
  return emit.add(sum, constant >> granule);
}

Value Lowering::rewriteComparison(Emitter &emit, LLVM::ICmpOp compare) {
  Pointer lhs = roots.get(compare.getLhs());
  const Pointer &rhs = roots.get(compare.getRhs());
  LLVM::ICmpPredicate predicate = compare.getPredicate();
  if (!isOffset(lhs) || lhs.roots != rhs.roots)
    return emit.compare(predicate, toNumber(emit, compare.getLhs()),
                        toNumber(emit, compare.getRhs()));
  // A loop that counts down may end just before its buffer.
  predicate = withSign(predicate, /*isSigned=*/true);
  lhs.granule = std::min(lhs.granule, rhs.granule);
  if (lhs.granule == 0 && !lhs.roots.empty())
    state->limited.push_back(lhs.roots[0]);
  return emit.compare(predicate, convert(emit, compare.getLhs(), lhs),
                      convert(emit, compare.getRhs(), lhs));
}

/// The index of the buffer that `pointer` is in, if that is one of an array.
static Value getPickedBuffer(Value pointer) {
  auto pick = getRoot(pointer).getDefiningOp<spvk::PickBufferOp>();
  return pick ? pick.getIndex() : Value();
}

/// Answers an instruction that asks where a generic pointer points.
Value Lowering::rewriteQuery(Emitter &emit, spvk::InstOp call) {
  Inst inst = call.getInst();
  Value pointer = call->getOperand(0), result = call.getResult();
  if (!result || !lowered.contains(pointer))
    return nullptr;
  if (inst == Inst::GenericCastToPtrExplicit && isPointer(result))
    return emit.select(pointsToSpace(emit, pointer, getSpace(result)),
                       toNumber(emit, pointer), 0);
  if (ArrayRef<RootId> set = roots.get(pointer).roots;
      inst == Inst::ArrayLength && set.size() == 1 &&
      roots[set[0]].memory == Memory::StorageBuffer) {
    Value buffer =
        state->views.get(emit, variables[set[0]], word, layout).first;
    if (Value index = getPickedBuffer(pointer))
      buffer = emit.create<spvk::PickBufferOp>(buffer.getType(), buffer, index);
    return emit.instruction(Inst::ArrayLength, word, {buffer, emit.zero(word)});
  }
  if (inst != Inst::GenericPtrMemSemantics)
    return nullptr;
  auto choose = [&](unsigned space, MemorySemantics bits, Value otherwise) {
    return emit.select(pointsToSpace(emit, pointer, space),
                       static_cast<int64_t>(bits), otherwise);
  };
  return choose(kLocalSpace, MemorySemantics::WorkgroupMemory,
                choose(kGlobalSpace, MemorySemantics::CrossWorkgroupMemory,
                       emit.zero(result.getType())));
}

/// For a branch, a call or a return.
void Lowering::passPointers(Emitter &emit, Operation *op) {
  auto pass = [&](MutableOperandRange operands, ValueRange parameters) {
    for (auto [operand, parameter] : llvm::zip(operands, parameters))
      if (lowered.contains(operand.get()))
        operand.set(convert(emit, operand.get(), roots.get(parameter)));
  };
  if (auto branch = dyn_cast<BranchOpInterface>(op)) {
    for (auto [index, target] : llvm::enumerate(op->getSuccessors()))
      pass(branch.getSuccessorOperands(index).getMutableForwardedOperands(),
           target->getArguments());
  } else if (LLVM::LLVMFuncOp callee = graph.getCallee(op)) {
    pass(cast<LLVM::CallOp>(op).getCalleeOperandsMutable(),
         callee.getArguments());
  } else if (op->getNumOperands() && lowered.contains(op->getOperand(0))) {
    op->setOperand(
        0, convert(emit, op->getOperand(0),
                   roots.getResult(cast<LLVM::LLVMFuncOp>(op->getParentOp()))));
  }
}

/// Rewrites all but accesses, which split blocks and so come afterwards.
LogicalResult Lowering::rewrite(Operation *op) {
  Value result = op->getNumResults() ? op->getResult(0) : Value();
  auto isLowered = [&](Value value) { return lowered.contains(value); };
  bool givesPointer = result && isPointer(result);
  if (result && !givesPointer)
    result.setType(replacePointers(result.getType()));
  if (givesPointer ? isHandleAddress(result)
                   : llvm::none_of(op->getOperands(), isLowered))
    return success();

  Emitter emit(op);
  LLVM::LLVMFuncOp callee = graph.getCallee(op);
  bool passes = callee || op->hasTrait<OpTrait::IsTerminator>();
  if (passes)
    passPointers(emit, op);
  if (isa<LLVM::InsertValueOp>(op))
    op->setOperand(1, toNumber(emit, op->getOperand(1)));
  if (passes || accessOps.contains(op) ||
      isa<LLVM::InsertValueOp, LLVM::ExtractValueOp>(op)) {
    if (givesPointer) {
      result.setType(getType(roots.get(result)));
      lowered[result] = result;
    }
    return success();
  }

  obsolete.push_back(op);
  Value value;
  if (isa<LLVM::DbgDeclareOp, LLVM::DbgValueOp, LLVM::LifetimeStartOp,
          LLVM::LifetimeEndOp>(op))
    return success();
  if (isa<LLVM::AllocaOp, LLVM::AddressOfOp>(op)) {
    value = emit.constant(
        word, static_cast<int64_t>(variables.getOffset(roots.getRoot(op)) >>
                                   roots.get(result).granule));
  } else if (isa<LLVM::ZeroOp, LLVM::UndefOp, LLVM::PoisonOp>(op)) {
    value = emit.zero(getType(roots.get(result)));
  } else if (auto gep = dyn_cast<LLVM::GEPOp>(op)) {
    if (nearParameters.contains(gep.getBase()) &&
        layout.getOffset(gep).terms.empty()) {
      emit.setInsertionPoint(start);
      nearParameters.insert(result);
    }
    value = rewriteOffset(emit, gep);
  } else if (isa<LLVM::AddrSpaceCastOp, LLVM::BitcastOp, spvk::PickBufferOp>(
                 op)) {
    value = convert(emit, op->getOperand(0), roots.get(result));
  } else if (auto select = dyn_cast<LLVM::SelectOp>(op)) {
    Value ifTrue = convert(emit, select.getTrueValue(), roots.get(result));
    value =
        emit.select(select.getCondition(), ifTrue,
                    convert(emit, select.getFalseValue(), roots.get(result)));
  } else if (isa<LLVM::IntToPtrOp>(op)) {
    value = emit.resize(op->getOperand(0), number.getWidth());
  } else if (isa<LLVM::PtrToIntOp>(op)) {
    value = emit.resize(toNumber(emit, op->getOperand(0)), getWidth(result));
  } else if (auto compare = dyn_cast<LLVM::ICmpOp>(op)) {
    value = rewriteComparison(emit, compare);
  } else if (auto call = dyn_cast<spvk::InstOp>(op);
             call && !call.getArgs().empty()) {
    value = rewriteQuery(emit, call);
  }
  if (!value)
    return emitError(op->getLoc(), "'")
           << getDisplayName(op) << "' cannot use a pointer on Vulkan";
  if (givesPointer)
    lowered[result] = value;
  else
    replacements.emplace_front(result, value);
  return success();
}

void Lowering::retypeArguments(ArrayRef<Block *> blocks) {
  auto function = cast<LLVM::LLVMFuncOp>(blocks.front()->getParentOp());
  for (Block *block : blocks) {
    for (BlockArgument argument : block->getArguments()) {
      if (!isPointer(argument)) {
        argument.setType(replacePointers(argument.getType()));
        continue;
      }
      argument.setType(getType(roots.get(argument)));
      lowered[argument] = argument;
      if (block->isEntryBlock())
        nearParameters.insert(argument);
    }
  }
  Type result = function.getFunctionType().getReturnType();
  result = isa<LLVM::LLVMPointerType>(result)
               ? getType(roots.getResult(function))
               : replacePointers(result);
  function.setFunctionType(LLVM::LLVMFunctionType::get(
      result, llvm::to_vector(function.front().getArgumentTypes())));
  function.removeArgAttrsAttr();
  function.removeResAttrsAttr();
}

//===----------------------------------------------------------------------===//
// Accesses
//===----------------------------------------------------------------------===//

void Lowering::collectAccesses(const Body &body, FunctionState &own) {
  for (Operation *op : body.pointerOps) {
    std::optional<VariableAccess> access = getVariableAccess(op, layout);
    if (!access || isHandleAddress(op->getOperand(access->operand)))
      continue;
    Value pointer = op->getOperand(access->operand);
    access->alignment =
        std::max(access->alignment, uint64_t(1) << roots.get(pointer).granule);
    for (RootId root : getAccessed(pointer, getSpace(pointer)))
      own.accessed.emplace_back(root, own.accesses.size());
    own.accesses.emplace_back(*access, getSpace(pointer));
  }
}

/// Whether `address` plainly depends on the invocation's id.
static bool dependsOnInvocation(Value address) {
  // The bound keeps this linear.
  constexpr size_t kSearchBudget = 64;
  llvm::SmallSetVector<Value, 16> values;
  values.insert(address);
  for (size_t next = 0; next < std::min(values.size(), kSearchBudget); ++next) {
    Operation *op = values[next].getDefiningOp();
    if (auto read = dyn_cast_or_null<spvk::BuiltInOp>(op);
        read &&
        llvm::is_contained(
            {BuiltIn::GlobalInvocationId, BuiltIn::LocalInvocationId,
             BuiltIn::LocalInvocationIndex, BuiltIn::SubgroupLocalInvocationId},
            read.getVariable()))
      return true;
    if (op)
      values.insert_range(op->getOperands());
  }
  return false;
}

/// Whether a branch may be all that keeps `access` from a null address, which
/// every invocation shares.
static bool mayBeGuardedNull(const VariableAccess &access, Value address) {
  return isa<LLVM::LoadOp>(access.op) &&
         !(access.op->getBlock()->isEntryBlock() &&
           isKernel(access.op->getParentOfType<LLVM::LLVMFuncOp>())) &&
         !dependsOnInvocation(address);
}

/// Adds a zero that depends on the invocation. Mesa's lavapipe loads from an
/// address that all invocations share even in a branch that none takes.
static Value hideUniformity(Emitter &emit, Value address) {
  Value index = emit.builtIn(BuiltIn::LocalInvocationIndex);
  return emit.add(address, emit.resize(emit.lshr(index, 31), 64));
}

LogicalResult Lowering::rewriteAccess(const VariableAccess &access,
                                      unsigned space) {
  Operation *op = access.op;
  Emitter emit(op);
  Value pointer = op->getOperand(access.operand), address = lowered.at(pointer);
  const Pointer &facts = roots.get(pointer);
  if (llvm::any_of(facts.roots, [&](RootId root) {
        return roots[root].memory == Memory::Foreign;
      }))
    return emitError(
        op->getLoc(),
        "this pointer comes from outside the kernel, so it must be a device "
        "address: global or generic, of 64 bits, with buffers=auto or address, "
        "on a target with +PhysicalStorageBufferAddresses");
  SmallVector<Value> operands(op->getOperands());
  for (auto [index, operand] : llvm::enumerate(operands))
    if (index != access.operand && lowered.contains(operand))
      operand = toNumber(emit, operand);

  // An access through null or undef may do anything, such as nothing.
  SmallVector<Value> results;
  if (op->getNumResults())
    results.push_back(emit.poison(op->getResult(0).getType()));
  SmallVector<RootId, 1> targets = getAccessed(pointer, space);
  bool mayBeWild = facts.roots.size() > 1 && op->getNumResults();
  bool hasFailed = false;
  // Several views of one buffer may hold the address, and only the first
  // counts.
  Value isInView;
  auto isAccessed = [&](RootId root) {
    Value isInside = pointsInto(emit, address, root);
    if (!variables[root].addressId)
      return isInside;
    Value isFirst =
        isInView ? emit.bitAnd(isInside, emit.bitNot(isInView)) : isInside;
    isInView = isInView ? emit.bitOr(isInView, isInside) : isInside;
    return isFirst;
  };
  for (RootId root : targets) {
    if (roots[root].memory == Memory::Handles)
      return emitError(op->getLoc(), "Vulkan cannot choose between images or "
                                     "samplers through a pointer");
    auto emitOne = [&] {
      Position position = {address, isOffset(facts) ? facts.granule : 0};
      if (roots[root].isArrayOfBuffers) {
        position.buffer = getPickedBuffer(pointer);
        if (!position.buffer) {
          hasFailed = true;
          emitError(op->getLoc(), "this access to an array of buffers does not "
                                  "follow from the choice of one");
          return results;
        }
      }
      if (!isOffset(facts) && variables[root].addressId)
        position.value =
            emit.resize(emit.sub(address, getBase(emit, root)), 32);
      else if (!isOffset(facts) && roots[root].memory != Memory::Device)
        position.value =
            emit.bitAnd(emit.resize(address, 32),
                        APInt::getLowBitsSet(32, variables.getTagShift()));
      if (roots[root].memory == Memory::Device &&
          (mayBeWild || mayBeGuardedNull(access, address)))
        position.value = hideUniformity(emit, address);
      FailureOr<Value> value =
          emitAccess(emit, {variables, state->views, layout}, variables[root],
                     position, access, operands);
      hasFailed |= failed(value);
      return failed(value) || !*value ? results : SmallVector<Value>{*value};
    };
    results = targets.size() == 1
                  ? emitOne()
                  : emit.ifThen(isAccessed(root), results, emitOne);
    if (hasFailed)
      return failure();
  }
  if (!results.empty())
    replacements.emplace_back(op->getResult(0), results[0]);
  obsolete.push_back(op);
  return success();
}

LogicalResult Lowering::rewriteBody(const Body &body, FunctionState &own) {
  state = &own;
  replacements.clear();
  obsolete.clear();
  lowered.clear();
  nearParameters.clear();
  madeUpAddresses.clear();
  accessOps.clear();
  for (const VariableAccess &access : llvm::make_first_range(own.accesses))
    accessOps.insert(access.op);

  retypeArguments(body.blocks);
  start = &body.blocks.front()->front();
  for (Block *block : body.blocks)
    for (Operation &op : *block)
      if (failed(rewrite(&op)))
        return failure();
  // Splitting a block moves all that follows, so go backwards to stay linear.
  for (const auto &[access, space] : llvm::reverse(own.accesses))
    if (failed(rewriteAccess(access, space)))
      return failure();

  for (auto [old, value] : replacements)
    old.replaceAllUsesWith(value);
  for (Operation *op : obsolete)
    op->dropAllReferences();
  for (Operation *op : obsolete) {
    if (isa<LLVM::AllocaOp>(op))
      own.oldSlots.push_back(op);
    else
      op->erase();
  }
  return success();
}

/// Threads share the functions, and one does what concerns the module.
static LogicalResult lowerBodies(ModuleOp module,
                                 ArrayRef<LLVM::LLVMFuncOp> functions,
                                 ArrayRef<Body> bodies, const CallGraph &graph,
                                 const Roots &roots, Variables &variables) {
  std::vector<FunctionState> states(bodies.size());
  auto forEachBody = [&](auto work) {
    forEachShare(functions, [&](ArrayRef<LLVM::LLVMFuncOp> share) {
      Lowering lowering(module, graph, roots, variables);
      for (const LLVM::LLVMFuncOp &function : share) {
        size_t index = &function - functions.begin();
        work(lowering, bodies[index], states[index]);
      }
    });
  };
  forEachBody([](Lowering &lowering, const Body &body, FunctionState &state) {
    lowering.collectAccesses(body, state);
  });
  for (FunctionState &state : states)
    for (auto [root, index] : state.accessed)
      variables[root].accesses.push_back(&state.accesses[index].first);
  if (failed(variables.plan()))
    return failure();

  std::atomic<bool> hasFailed = false;
  forEachBody([&](Lowering &lowering, const Body &body, FunctionState &state) {
    if (failed(lowering.rewriteBody(body, state)))
      hasFailed = true;
  });
  if (hasFailed)
    return failure();
  for (FunctionState &state : states) {
    state.views.makeGlobals(variables);
    for (RootId root : state.limited)
      variables.limitSize(root);
  }
  variables.finish();
  forEachBody([](Lowering &, const Body &body, FunctionState &state) {
    state.views.nameGlobals();
    for (Operation *slot : state.oldSlots)
      slot->erase();
    simplifyValues(getLiveBlocks(body.function));
  });
  return success();
}

static LogicalResult lowerPointers(ModuleOp module, const TargetEnv &target,
                                   bool shareViews) {
  CallGraph graph(module);
  LLVMLayout layout(module);
  SmallVector<LLVM::LLVMFuncOp> functions =
      graph.getReachable(graph.getKernels());
  DenseSet<Operation *> reached(functions.begin(), functions.end());
  std::vector<Body> bodies(functions.size());
  forEachShare(functions, [&](ArrayRef<LLVM::LLVMFuncOp> share) {
    LLVMLayout own(module);
    for (const LLVM::LLVMFuncOp &function : share) {
      SmallVector<Block *> blocks = getLiveBlocks(function);
      simplifyValues(blocks);
      bodies[&function - functions.begin()] =
          Body(function, std::move(blocks), own);
    }
  });
  SmallVector<LLVM::LLVMFuncOp> withAllocas;
  for (const Body &body : bodies)
    if (body.hasAllocas)
      withAllocas.push_back(body.function);
  if (failed(checkAllocasInLoops(withAllocas, graph.getSymbols())))
    return failure();

  // The views of a lone kernel keep the names of its arguments.
  shareViews &= graph.getKernels().size() > 1;
  Roots roots(graph, layout);
  if (failed(roots.analyze(bodies)))
    return failure();
  Variables variables(module, graph, roots, layout, target, shareViews);
  if (failed(lowerBodies(module, functions, bodies, graph, roots, variables)))
    return failure();
  for (auto function :
       llvm::make_early_inc_range(module.getOps<LLVM::LLVMFuncOp>())) {
    if (!reached.contains(function) && !function.isExternal())
      function.erase();
  }
  reflectMemory(module);
  return success();
}

namespace {
struct LowerPointers : impl::LowerPointersPassBase<LowerPointers> {
  using Base::Base;
  LogicalResult run(ModuleOp module) override {
    spvk::TargetAttr target = findTarget(module, targetEnv, "vulkan");
    if (!target || failed(lowerPointers(module, target.getValue(), shareViews)))
      return failure();
    return success();
  }
};
} // namespace

} // namespace mlir::spv::pointers
