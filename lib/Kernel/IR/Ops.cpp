//===- Ops.cpp - Ops of the kernel IR -------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/IR/Ops.h"

#include "Names.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spvk;

#define GET_OP_CLASSES
#include "SpvDialect/Kernel/IR/Ops.cpp.inc"

void InstOp::build(OpBuilder &builder, OperationState &state, Inst inst,
                   Type typeOrNull, ValueRange args) {
  build(builder, state, typeOrNull, inst, args, LLVM::FastmathFlags::none,
        /*pointees=*/nullptr, /*alignment=*/nullptr, /*float8=*/nullptr);
}

Type InstOp::getPointee(unsigned index) {
  ArrayAttr all = getPointeesAttr();
  auto type = all ? dyn_cast<TypeAttr>(all[index]) : nullptr;
  return type ? type.getValue() : nullptr;
}

void InstOp::setPointee(unsigned index, Type pointee) {
  SmallVector<Attribute> all(getNumOperands(), UnitAttr::get(getContext()));
  if (ArrayAttr old = getPointeesAttr())
    llvm::copy(old, all.begin());
  all[index] = TypeAttr::get(pointee);
  setPointeesAttr(ArrayAttr::get(getContext(), all));
}

std::string InstOp::findMismatch() {
  const InstInfo &info = getInfo();
  size_t fewest = llvm::count_if(info.operands, [](const OperandInfo &operand) {
    return operand.quantifier == Quantifier::One;
  });
  if (getNumOperands() < fewest)
    return llvm::formatv("{0} needs {1} operands", info.name, fewest);
  // An enumerant may be followed by parameters of its own.
  bool isOpen = llvm::any_of(info.operands, [](const OperandInfo &operand) {
    return operand.quantifier == Quantifier::Variadic || isEnum(operand.kind);
  });
  if (!isOpen && getNumOperands() > info.operands.size())
    return llvm::formatv("{0} takes at most {1} operands", info.name,
                         info.operands.size());
  if (bool(getResult()) != info.isTyped() && !info.is(InstInfo::MaybeVoid))
    return llvm::formatv("{0} has {1} result", info.name,
                         info.isTyped() ? "a" : "no");
  return {};
}

LogicalResult InstOp::verify() {
  const InstInfo &info = getInfo();
  if ((info.form != Form::Local && info.form != Form::Symbol) ||
      info.is(InstInfo::Terminator))
    return emitOpError() << "cannot stand for " << info.name;
  if (std::string mismatch = findMismatch(); !mismatch.empty())
    return emitOpError() << "does not fit the grammar: " << mismatch;
  ArrayAttr pointees = getPointeesAttr();
  if (pointees && (pointees.size() != getNumOperands() ||
                   !llvm::all_of(pointees, llvm::IsaPred<TypeAttr, UnitAttr>)))
    return emitOpError("needs a type or 'unit' in 'pointees' for each operand");
  if (!llvm::isPowerOf2_64(getAlignment().value_or(1)))
    return emitOpError("needs a power of two as its alignment");
  return success();
}

void InstOp::getEffects(
    SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
  if (getInfo().effect >= Effect::Read)
    effects.emplace_back(MemoryEffects::Read::get());
  if (getInfo().effect == Effect::Unknown)
    effects.emplace_back(MemoryEffects::Write::get());
}

Speculation::Speculatability InstOp::getSpeculatability() {
  return getInfo().effect == Effect::Pure ? Speculation::Speculatable
                                          : Speculation::NotSpeculatable;
}

StringRef spv::getDisplayName(Operation *op) {
  if (auto instruction = dyn_cast<InstOp>(op))
    return instruction.getInfo().name;
  if (auto read = dyn_cast<BuiltInOp>(op))
    return stringifyBuiltIn(read.getVariable());
  if (auto call = dyn_cast<LibraryCallOp>(op))
    return call.getFunction();
  if (auto call = dyn_cast<LLVM::CallIntrinsicOp>(op))
    return call.getIntrin();
  return op->getName().getStringRef();
}
