//===- Intrinsic.cpp - A view of LLVM's intrinsics ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/IR/Intrinsic.h"

#include "SpvDialect/Kernel/IR/Types.h"
#include "llvm/IR/Intrinsics.h"

namespace mlir::spv {

std::optional<Intrinsic> Intrinsic::get(Operation *op) {
  StringRef name = op->getName().getStringRef();
  if (name.consume_front("llvm.intr."))
    return Intrinsic{op, name};
  if (auto call = dyn_cast<LLVM::CallIntrinsicOp>(op))
    name = call.getIntrin();
  else if (auto call = dyn_cast<LLVM::CallOp>(op))
    name = call.getCallee().value_or("");
  else
    return std::nullopt;
  if (!name.starts_with("llvm."))
    return std::nullopt;
  if (llvm::Intrinsic::ID id = llvm::Intrinsic::lookupIntrinsicID(name))
    return Intrinsic{op, llvm::Intrinsic::getBaseName(id).split('.').second};
  return std::nullopt;
}

uint64_t Intrinsic::getImmediate(unsigned index, StringRef attribute) const {
  if (isCall())
    return getConstant((*this)[index]).value_or(APInt()).getLimitedValue();
  return op->getAttrOfType<IntegerAttr>(attribute).getValue().getLimitedValue();
}

unsigned Intrinsic::getAlignment(unsigned index) const {
  auto alignment = op->getAttrOfType<IntegerAttr>("alignment");
  auto arguments = op->getAttrOfType<ArrayAttr>("arg_attrs");
  if (!alignment && arguments && index < arguments.size())
    alignment = cast<DictionaryAttr>(arguments[index])
                    .getAs<IntegerAttr>(LLVM::LLVMDialect::getAlignAttrName());
  return alignment ? alignment.getValue().getLimitedValue(1U << 30) : 0;
}

LLVM::FastmathFlags Intrinsic::getFastmathFlags() const {
  auto flags = op->getAttrOfType<LLVM::FastmathFlagsAttr>("fastmathFlags");
  return flags ? flags.getValue() : LLVM::FastmathFlags::none;
}

InFlightDiagnostic Intrinsic::refuse() const {
  return emitError(op->getLoc()) << "'llvm." << name << "' ";
}

} // namespace mlir::spv
