//===- ExpandIntrinsics.cpp - Expands intrinsics by table -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Intrinsic.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Intrinsics.h"

namespace mlir::spv {
#define GEN_PASS_DEF_EXPANDINTRINSICSPASS
#include "SpvDialect/Conversion/LegalizeLLVM/Passes.h.inc"
} // namespace mlir::spv

namespace mlir::spv::legalize {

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

const Expansion *findExpansion(Operation *op) {
  std::optional<Intrinsic> intrinsic = Intrinsic::get(op);
  if (!intrinsic)
    return nullptr;
  static const auto byName = [] {
    DenseMap<StringRef, const Expansion *> map;
    for (ArrayRef<Expansion> table :
         {getFloatExpansions(), getHintExpansions(), getIntegerExpansions(),
          getMaskedExpansions(), getMemoryExpansions(), getVectorExpansions()})
      for (const Expansion &expansion : table)
        for (StringRef name : llvm::split(expansion.names, ' '))
          map[name] = &expansion;
    return map;
  }();
  const Expansion *expansion = byName.lookup(intrinsic->name);
  if (expansion && expansion->isNative && expansion->isNative(*intrinsic))
    return nullptr;
  return expansion;
}

namespace {
struct ExpandIntrinsics
    : Legalization<impl::ExpandIntrinsicsPassBase<ExpandIntrinsics>> {
  Outcome legalize(ModuleOp module) override {
    auto expand = [](Emitter &emit, Operation *op) {
      return findExpansion(op)->expand(emit, *Intrinsic::get(op));
    };
    // Expansions emit only simpler intrinsics, so a few rounds end this.
    Outcome outcome = Outcome::Unchanged;
    while (outcome != Outcome::Failed) {
      Outcome round = expandOps(module, findExpansion, expand);
      if (round == Outcome::Unchanged)
        break;
      outcome = round;
    }
    return outcome;
  }
};
} // namespace

} // namespace mlir::spv::legalize
