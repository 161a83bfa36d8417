//===- ValueFlow.cpp - How values flow in the LLVM dialect ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Conversion/Pointers/ValueFlow.h"

#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/TypeSwitch.h"

#include <deque>

using namespace mlir;
using namespace mlir::spv::device;

static constexpr unsigned kMaxZeros = 6;

SmallVector<OpOperand *> spv::device::getIncoming(BlockArgument argument) {
  SmallVector<OpOperand *> incoming;
  for (BlockOperand &edge : argument.getOwner()->getUses()) {
    SuccessorOperands operands =
        cast<BranchOpInterface>(edge.getOwner())
            .getSuccessorOperands(edge.getOperandNumber());
    if (!operands.isOperandProduced(argument.getArgNumber()))
      incoming.push_back(&edge.getOwner()->getOpOperand(
          operands.getOperandIndex(argument.getArgNumber())));
  }
  return incoming;
}

bool spv::device::isPhi(Value value) {
  return isa<BlockArgument>(value) && !value.getParentBlock()->isEntryBlock();
}

void spv::device::propagate(LLVM::LLVMFuncOp function,
                            function_ref<bool(Value)> update) {
  std::deque<Value> queue;
  DenseSet<Value> queued;
  auto push = [&](ValueRange values) {
    for (Value value : values)
      if (queued.insert(value).second)
        queue.push_back(value);
  };
  for (Block &block : function.getBody()) {
    push(block.getArguments());
    for (Operation &op : block)
      push(op.getResults());
  }
  while (!queue.empty()) {
    Value value = queue.front();
    queue.pop_front();
    queued.erase(value);
    if (!update(value))
      continue;
    for (OpOperand &use : value.getUses()) {
      push(use.getOwner()->getResults());
      if (auto branch = dyn_cast<BranchOpInterface>(use.getOwner()))
        if (auto to = branch.getSuccessorBlockArgument(use.getOperandNumber()))
          push(*to);
    }
  }
}

std::optional<unsigned> spv::device::getAddressSpace(Value value) {
  if (auto pointer =
          dyn_cast<LLVM::LLVMPointerType>(getElementTypeOrSelf(value)))
    return pointer.getAddressSpace();
  return std::nullopt;
}

ElementAddress spv::device::decompose(Value address) {
  ElementAddress parts = {address, nullptr, {}};
  while (auto gep = parts.base.getDefiningOp<LLVM::GEPOp>()) {
    if (gep.getIndices().size() != 1 || isa<VectorType>(gep.getType()) ||
        (parts.element && gep.getElemType() != parts.element))
      break;
    auto index = gep.getIndices()[0];
    if (auto constant = dyn_cast<IntegerAttr>(index)) {
      OpBuilder builder(gep);
      parts.indices.push_back(LLVM::ConstantOp::create(
          builder, gep.getLoc(), builder.getI32Type(), constant.getInt()));
    } else {
      parts.indices.push_back(cast<Value>(index));
    }
    parts.element = gep.getElemType();
    parts.base = gep.getBase();
  }
  return parts;
}

Value spv::device::getRoot(Value pointer) {
  while (isa_and_present<LLVM::GEPOp, LLVM::AddrSpaceCastOp>(
      pointer.getDefiningOp()))
    pointer = pointer.getDefiningOp()->getOperand(0);
  return pointer;
}

Attribute spv::device::getArgumentAttr(Value value, StringRef name) {
  auto argument = dyn_cast<BlockArgument>(value);
  if (!argument || isPhi(value))
    return nullptr;
  return cast<FunctionOpInterface>(argument.getOwner()->getParentOp())
      .getArgAttr(argument.getArgNumber(), name);
}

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
    for (OpOperand *incoming : getIncoming(cast<BlockArgument>(value)))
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
