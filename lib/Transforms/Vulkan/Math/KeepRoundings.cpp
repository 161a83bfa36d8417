//===- KeepRoundings.cpp - Keeps drivers from skipping a rounding ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Vulkan lets a driver rearrange float operations as if they were exact, so it
// may turn `(int)(float)i` into `i`. Only NoContraction forbids that, and only
// arithmetic can have it. So a conversion that rounds gets a strict sum after
// it, which changes no value:
//
//   x = convert(i)  =>  x = convert(i); x = x + copysign(0, x)
//
// A constant zero would not do, because a driver may remove that sum.
//
// Only the conversions whose results may reach another conversion need this.
// They are found by following values backwards, as far as a driver could once
// it has inlined all calls and forwarded stores to loads.
//
//===----------------------------------------------------------------------===//

#include "Instructions.h"

#include "SpvDialect/Dialect/IR/Enums.h"
#include "SpvDialect/Kernel/Analysis/ValueFlow.h"
#include "SpvDialect/Kernel/Rewrite/Parallel.h"
#include "SpvDialect/Kernel/Rewrite/SoftFloat.h"
#include "SpvDialect/Support/Prefetch.h"
#include "SpvDialect/Transforms/Vulkan/Passes.h"
#include "mlir/IR/Matchers.h"

namespace mlir::spv {
#define GEN_PASS_DEF_KEEPROUNDINGSPASS
#include "SpvDialect/Transforms/Vulkan/Passes.h.inc"
} // namespace mlir::spv

namespace mlir::spv::library {

static bool isToInteger(Operation *op) {
  return isa<LLVM::FPToSIOp, LLVM::FPToUIOp>(op);
}

static bool isConversion(Operation *op) {
  return isToInteger(op) ||
         isa<LLVM::FPExtOp, LLVM::FPTruncOp, LLVM::SIToFPOp, LLVM::UIToFPOp>(
             op);
}

static bool mayRound(Operation *op) {
  if (!isa<LLVM::SIToFPOp, LLVM::UIToFPOp>(op))
    return isa<LLVM::FPTruncOp>(op);
  Value integer = op->getOperand(0);
  Operation *extension = integer.getDefiningOp();
  if (isa_and_present<LLVM::ZExtOp>(extension) ||
      (isa_and_present<LLVM::SExtOp>(extension) && isa<LLVM::SIToFPOp>(op)))
    integer = extension->getOperand(0);
  return getWidth(integer) >
         FloatFormat(op->getResult(0).getType()).fraction + 1;
}

static bool isArithmetic(Operation *op) {
  return isa_and_present<LLVM::FAddOp, LLVM::FSubOp, LLVM::FMulOp, LLVM::FDivOp,
                         LLVM::FMulAddOp, LLVM::AddOp, LLVM::SubOp,
                         LLVM::MulOp>(op);
}

/// Whether a driver may find that `operand` is 0, 1 or -1, and drop the
/// arithmetic on it.
static bool mayBeNeutral(Value operand) {
  if (isa<IntegerType>(getElementTypeOrSelf(operand.getType()))) {
    std::optional<APInt> number = getConstant(operand);
    return number ? number->ule(1) : isa<BlockArgument>(operand);
  }
  APFloat known(0.0);
  if (matchPattern(operand, m_ConstantFloat(&known)))
    return known.isZero() || known.getExactLog2Abs() == 0;
  return !isArithmetic(operand.getDefiningOp());
}

namespace {
/// Finds the conversions that round, and whose results another one may take.
class RoundingFinder {
public:
  explicit RoundingFinder(ModuleOp module);

  DenseSet<Operation *> find();

private:
  void record(Operation *op);
  const void *getMemory(Value address) const;
  void reach(Value value);
  void reachSources(BlockArgument argument);
  void reachSources(Operation *op);

  DenseMap<StringAttr, Attribute> bindings;
  /// What is stored to each memory, and what each function returns. An entry is
  /// emptied when it is first reached.
  DenseMap<const void *, SmallVector<Value>> stored;
  DenseMap<StringAttr, SmallVector<Value>> returned;
  /// These join `stored` once a load is reached.
  SmallVector<LLVM::StoreOp, 0> unsortedStores;
  DenseMap<StringAttr, SmallVector<LLVM::CallOp>> calls;
  SetVector<Value> reached;
  DenseSet<Operation *> found;
};
} // namespace

RoundingFinder::RoundingFinder(ModuleOp module) {
  for (auto global : module.getOps<LLVM::GlobalOp>())
    if (Attribute binding = spvk::kBinding.get(global))
      bindings[global.getSymNameAttr()] = binding;
  auto isRecorded = [](Operation *op) {
    return (isConversion(op) ||
            isa<LLVM::FCmpOp, LLVM::StoreOp, LLVM::ReturnOp, LLVM::CallOp>(
                op)) &&
           isa<LLVM::LLVMFuncOp>(op->getParentOp());
  };
  SmallVector<Operation *> ops = findOps(module, isRecorded);
  for (Operation *op : prefetchedOps(ops))
    record(op);
}

void RoundingFinder::record(Operation *op) {
  if (isConversion(op)) {
    reach(op->getOperand(0));
  } else if (isa<LLVM::FCmpOp>(op)) {
    // A driver could compare the numbers from before the conversion.
    for (Value operand : op->getOperands())
      if (operand.getDefiningOp() && mayRound(operand.getDefiningOp()))
        reach(operand);
  } else if (auto store = dyn_cast<LLVM::StoreOp>(op)) {
    unsortedStores.push_back(store);
  } else if (isa<LLVM::ReturnOp>(op) && op->getNumOperands()) {
    llvm::append_range(returned[SymbolTable::getSymbolName(op->getParentOp())],
                       op->getOperands());
  } else if (auto call = dyn_cast<LLVM::CallOp>(op); call && call.getCallee()) {
    calls[call.getCalleeAttr().getAttr()].push_back(call);
  }
}

/// Identifies the variable or the binding that `address` lies in. All device
/// addresses give null.
const void *RoundingFinder::getMemory(Value address) const {
  address = getRoot(address);
  if (auto pick = address.getDefiningOp<spvk::PickBufferOp>())
    address = pick.getBuffers();
  if (auto global = address.getDefiningOp<LLVM::AddressOfOp>()) {
    StringAttr name = global.getGlobalNameAttr().getAttr();
    return bindings.lookup_or(name, name).getAsOpaquePointer();
  }
  return address.getDefiningOp<LLVM::AllocaOp>().getOperation();
}

void RoundingFinder::reach(Value value) {
  Type type = getElementTypeOrSelf(value.getType());
  if (!type.isInteger(1) && !isa<LLVM::LLVMPointerType>(type))
    reached.insert(value);
}

void RoundingFinder::reachSources(BlockArgument argument) {
  Block *block = argument.getOwner();
  unsigned index = argument.getArgNumber();
  if (block->isEntryBlock())
    for (LLVM::CallOp call :
         calls[SymbolTable::getSymbolName(block->getParentOp())])
      reach(call.getArgOperands()[index]);
  for (OpOperand *incoming : getIncoming(argument))
    reach(incoming->get());
}

void RoundingFinder::reachSources(Operation *op) {
  auto reachOnce = [&](SmallVector<Value> &values) {
    for (Value value : std::exchange(values, {}))
      reach(value);
  };
  if (mayRound(op) || isToInteger(op)) {
    found.insert(op);
  } else if (auto load = dyn_cast<LLVM::LoadOp>(op)) {
    for (LLVM::StoreOp store : std::exchange(unsortedStores, {}))
      stored[getMemory(store.getAddr())].push_back(store.getValue());
    reachOnce(stored[getMemory(load.getAddr())]);
  } else if (auto call = dyn_cast<LLVM::CallOp>(op); call && call.getCallee()) {
    reachOnce(returned[call.getCalleeAttr().getAttr()]);
  } else if (isArithmetic(op)) {
    for (OpOperand &operand : op->getOpOperands())
      if (llvm::any_of(op->getOpOperands(), [&](OpOperand &other) {
            return &other != &operand && mayBeNeutral(other.get());
          }))
        reach(operand.get());
  } else {
    for (Value operand : op->getOperands())
      reach(operand);
  }
}

DenseSet<Operation *> RoundingFinder::find() {
  for (size_t next = 0; next < reached.size(); ++next) {
    if (auto argument = dyn_cast<BlockArgument>(reached[next]))
      reachSources(argument);
    else
      reachSources(reached[next].getDefiningOp());
  }
  return std::move(found);
}

static Rewrite keepRounding(Emitter &emit, Operation *conversion) {
  Type type = conversion->getResult(0).getType();
  Value source = conversion->getOperand(0);
  Value result = emit.recreate(conversion, type, source);
  if (!isToInteger(conversion))
    return addSignedZero(emit, result);
  // Drivers turn `(float)(int)x` into `trunc(x)`, which is -0 for -0.5.
  Value size = emit.intrinsic("fabs", source);
  auto isFraction = emit.create<LLVM::FCmpOp>(
      FloatPredicate::olt, size, emit.floatConstant(source.getType(), 1));
  isFraction.setFastmathFlags(LLVM::FastmathFlags::nnan);
  return emit.select(isFraction.getResult(), 0, result);
}

static bool roundsToHalf(Operation *op) {
  return mayRound(op) && getWidth(op->getResult(0)) == 16;
}

static Rewrite roundToHalfInIntegers(Emitter &emit, Operation *conversion) {
  Type type = conversion->getResult(0).getType();
  Value source = conversion->getOperand(0);
  // An integer that float would round is beyond the range of half.
  if (!isa<LLVM::FPTruncOp>(conversion))
    source =
        emit.recreate(conversion, withElement(type, emit.getF32Type()), source);
  return emit.bitcast(
      roundToBits(emit, source, type, llvm::to_underlying(FPRoundingMode::RTE)),
      type);
}

namespace {
struct KeepRoundings
    : RewritingPass<impl::KeepRoundingsPassBase<KeepRoundings>> {
  using RewritingPass::RewritingPass;

  Outcome rewrite(ModuleOp module) override {
    Outcome outcome = halvesMayTruncate ? expandOps(module, roundsToHalf,
                                                    roundToHalfInIntegers)
                                        : Outcome::Unchanged;
    DenseSet<Operation *> roundings = RoundingFinder(module).find();
    if (outcome == Outcome::Failed || roundings.empty())
      return outcome;
    return expandOps(
        module, [&](Operation *op) { return roundings.contains(op); },
        keepRounding);
  }
};
} // namespace

} // namespace mlir::spv::library
