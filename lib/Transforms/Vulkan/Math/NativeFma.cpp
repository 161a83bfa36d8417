//===- NativeFma.cpp - When a device's own Fma is exact -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "NativeFma.h"
#include "SpvDialect/Kernel/Analysis/ValueFlow.h"
#include "SpvDialect/Kernel/Rewrite/SoftFloat.h"

namespace mlir::spv::library {

Value isFmaUnfused(Emitter &emit, Type type, bool hasConstantFactors) {
  auto forDriver = [&](Value constant) {
    return emit
        .create<spvk::SpecConstantOp>(constant.getType(), constant,
                                      /*id=*/nullptr)
        .getResult();
  };
  // Mesa folds an Fma of constants as a fused one, even for a device on which
  // it goes on to split the others. With a zero that is made from an id,
  // the test becomes constant only when the splitting has been done.
  Value zero = forDriver(emit.zero(emit.getI32Type()));
  Value groupId = emit.member(
      emit.builtIn(BuiltIn::WorkgroupId, VectorType::get(3, zero.getType())),
      0);
  // No device has 2^31 groups along an axis.
  zero =
      hasConstantFactors ? emit.lshr(groupId, 31) : emit.bitAnd(groupId, zero);
  zero = emit.resize(zero, getWidth(type));

  // (1 + step)^2 - (1 + 2 step) is step^2, which a rounded product loses.
  double step =
      std::ldexp(1.0, -static_cast<int>(FloatFormat(type).fraction / 2 + 2));
  Value factor = forDriver(emit.floatConstant(type, 1 + step));
  Value addend = forDriver(emit.floatConstant(type, -(1 + 2 * step)));
  Value &hidden = hasConstantFactors ? addend : factor;
  hidden = emit.bitcast(emit.bitOr(emit.toBits(hidden), zero), type);
  Value rest = emit.intrinsic("fmuladd", {factor, factor, addend});
  return emit.compare(FloatPredicate::one, rest,
                      emit.floatConstant(type, step * step));
}

namespace {
/// Guesses which values a driver can compute while it compiles.
class ConstantSearch {
public:
  explicit ConstantSearch(ModuleOp module) {
    module.walk([&](LLVM::CallOp call) {
      if (FlatSymbolRefAttr callee = call.getCalleeAttr())
        calls[callee.getAttr()].push_back(call);
    });
  }

  bool mayBeConstant(Value value) {
    budget = kBudget;
    return search(value);
  }

private:
  bool search(Value value);

  /// How many values to examine for one answer. The bound keeps this linear.
  static constexpr int kBudget = 48;
  int budget = 0;
  DenseMap<StringAttr, SmallVector<LLVM::CallOp>> calls;
  /// The phis that are being searched, at which a loop's search ends.
  SmallVector<Value> openPhis;
};
} // namespace

bool ConstantSearch::search(Value value) {
  if (--budget < 0 || llvm::is_contained(openPhis, value))
    return false;
  if (Operation *op = value.getDefiningOp()) {
    if (isa<LLVM::AllocaOp, spvk::BuiltInOp>(op) ||
        (isa<spvk::InstOp, LLVM::CallOp>(op) && !op->getNumOperands()))
      return false;
    if (isa<LLVM::AddressOfOp>(op))
      return cast<LLVM::LLVMPointerType>(value.getType()).getAddressSpace() ==
             kConstantSpace;
    return llvm::all_of(op->getOperands(),
                        [&](Value operand) { return search(operand); });
  }

  // One constant call, or one constant turn of a loop, is enough.
  Block *block = value.getParentBlock();
  unsigned index = cast<BlockArgument>(value).getArgNumber();
  SmallVector<Value> sources;
  if (block->isEntryBlock())
    for (LLVM::CallOp call :
         ArrayRef(calls[SymbolTable::getSymbolName(block->getParentOp())])
             .take_front(kBudget))
      sources.push_back(call.getArgOperands()[index]);
  for (OpOperand *incoming : getIncoming(value, kBudget))
    sources.push_back(incoming->get());
  openPhis.push_back(value);
  bool found = llvm::any_of(sources, [&](Value each) { return search(each); });
  openPhis.pop_back();
  return found;
}

DenseSet<Operation *> findFmasOfConstants(ModuleOp module) {
  DenseSet<Operation *> found;
  ConstantSearch constants(module);
  module.walk([&](LLVM::FMAOp fma) {
    if (constants.mayBeConstant(fma.getA()) &&
        constants.mayBeConstant(fma.getB()))
      found.insert(fma);
  });
  return found;
}

} // namespace mlir::spv::library
