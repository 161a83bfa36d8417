//===- SetSpecConstants.cpp - The spv-set-spec-constants pass -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Dialect/IR/StructureOps.h"
#include "SpvDialect/Dialect/Transforms/Passes.h"
#include "llvm/Support/Error.h"

namespace mlir::spv {
#define GEN_PASS_DEF_SETSPECCONSTANTSPASS
#include "SpvDialect/Dialect/Transforms/Passes.h.inc"
} // namespace mlir::spv

using namespace mlir;
using namespace mlir::spv;

static TypedAttr parseInteger(StringRef text, IntegerType type) {
  bool isNegative = text.consume_front("-");
  APInt value;
  if (text.getAsInteger(text.starts_with("0x") ? 0 : 10, value))
    return {};
  unsigned width = type.getWidth();
  value = value.zext(std::max(value.getBitWidth(), width) + 1);
  if (isNegative)
    value.negate();
  // A signless integer takes either reading of its bits.
  bool fits = isNegative || type.isSigned() ? value.isSignedIntN(width)
                                            : value.isIntN(width);
  return fits ? IntegerAttr::get(type, value.trunc(width)) : TypedAttr();
}

/// Null if `text` is no value of `type`.
static TypedAttr parseValue(StringRef text, Type type) {
  if (type_class::isBool(type)) {
    if (!llvm::is_contained({"true", "false", "1", "0"}, text))
      return {};
    return BoolAttr::get(type.getContext(), text == "true" || text == "1");
  }
  if (auto integer = dyn_cast<IntegerType>(type))
    return parseInteger(text, integer);
  APFloat value(cast<FloatType>(type).getFloatSemantics());
  std::optional<APFloat::opStatus> status = llvm::expectedToOptional(
      value.convertFromString(text, APFloat::rmNearestTiesToEven));
  if (!status || (*status & APFloat::opOverflow))
    return {};
  return FloatAttr::get(type, value);
}

namespace {
struct SetSpecConstants
    : spv::impl::SetSpecConstantsPassBase<SetSpecConstants> {
  using Base::Base;

  LogicalResult set() {
    llvm::StringMap<SmallVector<SpecConstantOp, 1>> byKey;
    getOperation()->walk([&](SpecConstantOp constant) {
      byKey[constant.getSymName()].push_back(constant);
      if (DecorateAttr id =
              findDecoration(getAnnotations(constant), Decoration::SpecId))
        byKey[std::to_string(id.getLiteral(0))].push_back(constant);
    });
    for (StringRef entry : values) {
      auto [key, text] = entry.split('=');
      if (!byKey.contains(key))
        return emitError(getOperation()->getLoc())
               << "no specialization constant has the SpecId or name '" << key
               << "'";
      for (SpecConstantOp constant : byKey[key]) {
        Type type = constant.getValue().getType();
        TypedAttr value = parseValue(text, type);
        if (!value)
          return constant.emitOpError() << "cannot take '" << text
                                        << "', which is no " << describe(type);
        constant.setValueAttr(value);
      }
    }
    return success();
  }

  void runOnOperation() override {
    if (failed(set()))
      signalPassFailure();
  }
};
} // namespace
