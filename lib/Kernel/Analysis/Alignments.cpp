//===- Alignments.cpp - Powers of two that divide values ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/Analysis/Alignments.h"

#include "SpvDialect/Kernel/Analysis/ValueFlow.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::spv;

static constexpr unsigned kMaxZeros = 6;

Alignments::Alignments(LLVM::LLVMFuncOp function, SymbolTable &symbols,
                       LLVMLayout &layout)
    : symbols(symbols), layout(layout) {
  propagate(function, [&](Value value) {
    unsigned &known = zeros.try_emplace(value, kMaxZeros).first->second;
    unsigned found = compute(value);
    return found < std::exchange(known, std::min(known, found));
  });
}

unsigned Alignments::getZeros(Value value) const {
  if (APInt number; matchPattern(value, m_ConstantInt(&number)))
    return number.isZero() ? kMaxZeros
                           : std::min(number.countr_zero(), kMaxZeros);
  return zeros.lookup_or(value, kMaxZeros);
}

unsigned Alignments::compute(Value value) {
  auto zerosOf = [](uint64_t number) {
    return static_cast<unsigned>(llvm::countr_zero(number));
  };
  unsigned least = kMaxZeros;
  if (isPhi(value)) {
    for (OpOperand *incoming : getIncoming(value))
      least = std::min(least, getZeros(incoming->get()));
    return least;
  }
  Operation *op = value.getDefiningOp();
  if (!op) {
    auto stated = dyn_cast_or_null<IntegerAttr>(
        getArgumentAttr(value, LLVM::LLVMDialect::getAlignAttrName()));
    return stated ? zerosOf(stated.getInt()) : 0;
  }

  auto operand = [&](unsigned index) {
    return getZeros(op->getOperand(index));
  };
  return llvm::TypeSwitch<Operation *, unsigned>(op)
      .Case<LLVM::AddOp, LLVM::SubOp, LLVM::OrOp, LLVM::XOrOp, LLVM::SRemOp,
            LLVM::URemOp, LLVM::SMaxOp, LLVM::SMinOp, LLVM::UMaxOp,
            LLVM::UMinOp>(
          [&](Operation *) { return std::min(operand(0), operand(1)); })
      .Case<LLVM::SExtOp, LLVM::ZExtOp, LLVM::TruncOp, LLVM::AddrSpaceCastOp>(
          [&](Operation *) { return operand(0); })
      .Case([&](LLVM::MulOp) { return operand(0) + operand(1); })
      .Case([&](LLVM::AndOp) { return std::max(operand(0), operand(1)); })
      .Case([&](LLVM::SelectOp) { return std::min(operand(1), operand(2)); })
      .Case([&](LLVM::ShlOp shift) {
        APInt count;
        return operand(0) + (matchPattern(shift.getRhs(), m_ConstantInt(&count))
                                 ? count.getLimitedValue(kMaxZeros)
                                 : 0);
      })
      .Case<LLVM::AShrOp, LLVM::LShrOp>([&](Operation *) {
        APInt count;
        return matchPattern(op->getOperand(1), m_ConstantInt(&count))
                   ? operand(0) - count.getLimitedValue(operand(0))
                   : 0;
      })
      .Case([&](LLVM::GEPOp gep) {
        GEPOffset offset = layout.getOffset(gep);
        least = std::min(operand(0), zerosOf(offset.constant));
        for (auto [index, stride] : offset.terms)
          least = std::min(least, getZeros(index) + zerosOf(stride));
        return least;
      })
      .Case([&](LLVM::AllocaOp slot) {
        return zerosOf(slot.getAlignment().value_or(1));
      })
      .Case([&](LLVM::AddressOfOp address) {
        auto global = symbols.lookup<LLVM::GlobalOp>(
            address.getGlobalNameAttr().getAttr());
        return global ? zerosOf(global.getAlignment().value_or(1)) : 0;
      })
      .Default(0U);
}
