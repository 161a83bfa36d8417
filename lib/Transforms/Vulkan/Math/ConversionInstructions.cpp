//===- ConversionInstructions.cpp - Rounding and saturation ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Only kernels may decorate a conversion with a rounding mode or saturation.
//
//===----------------------------------------------------------------------===//

#include "Instructions.h"
#include "SpvDialect/Kernel/Rewrite/SoftFloat.h"
#include "SpvDialect/Target/LLVMImport/Metadata.h"

namespace mlir::spv::library {

using llvm::RoundingMode;

namespace {
struct Rounding {
  RoundingMode mode;
  /// The intrinsic that rounds to a whole number in this mode.
  StringLiteral intrinsic;
};

struct Modifiers {
  explicit Modifiers(Operation *op);

  bool saturates = false;
  std::optional<FPRoundingMode> rounding;
};
} // namespace

static Rounding getRounding(FPRoundingMode mode) {
  switch (mode) {
  case FPRoundingMode::RTE:
    return {RoundingMode::NearestTiesToEven, "rint"};
  case FPRoundingMode::RTZ:
    return {RoundingMode::TowardZero, "trunc"};
  case FPRoundingMode::RTP:
    return {RoundingMode::TowardPositive, "ceil"};
  case FPRoundingMode::RTN:
    return {RoundingMode::TowardNegative, "floor"};
  }
  llvm_unreachable("unknown rounding mode");
}

Modifiers::Modifiers(Operation *op) {
  ArrayAttr decorations = getMetadata(op, kDecorationsMetadata);
  if (!decorations)
    return;
  for (Attribute decoration : decorations) {
    SmallVector<uint64_t, 2> words;
    if (auto list = dyn_cast<ArrayAttr>(decoration))
      for (Attribute word : list)
        if (auto number = dyn_cast<IntegerAttr>(word))
          words.push_back(number.getValue().getLimitedValue());
    saturates |= words.size() == 1 &&
                 Decoration(words[0]) == Decoration::SaturatedConversion;
    if (words.size() == 2 &&
        Decoration(words[0]) == Decoration::FPRoundingMode &&
        words[1] <= getMaxEnumValForFPRoundingMode())
      rounding = FPRoundingMode(words[1]);
  }
}

Value roundToBits(Emitter &emit, Value value, Type type, uint64_t mode) {
  Rounding rounding = getRounding(FPRoundingMode(mode));
  auto define = [&](Emitter &inner, ValueRange arguments) {
    return roundToNarrowFloat(inner, arguments[0], FloatFormat(type),
                              rounding.mode);
  };
  StringRef format = getElementTypeOrSelf(type).isBF16() ? "bfloat_" : "";
  return emit.callHelper("narrow_" + format + rounding.intrinsic,
                         withIntegerWidth(value.getType(), getWidth(type)),
                         value, define);
}

static Rewrite expandBetweenFloats(Emitter &emit, const Instruction &call) {
  Type type = call.getType();
  if (!haveSameShape(type, call[0].getType()) ||
      cast<spvk::InstOp>(call.op).getFloat8() ||
      getWidth(type) == getWidth(call[0]))
    return Rewrite::keep();
  if (getWidth(type) > getWidth(call[0]))
    return emit.createNamed("fpext", type, call[0]);
  auto mode = Modifiers(call.op).rounding.value_or(FPRoundingMode::RTE);
  if (mode != FPRoundingMode::RTE)
    return emit.bitcast(
        roundToBits(emit, call[0], type, llvm::to_underlying(mode)), type);
  return emit.createNamed("fptrunc", type, call[0]);
}

static Rewrite expandToFloat(Emitter &emit, const Instruction &call) {
  Type type = call.getType();
  bool isSigned = call.inst == Inst::ConvertSToF;
  auto mode = Modifiers(call.op).rounding.value_or(FPRoundingMode::RTE);
  FloatFormat format(type);
  if (mode == FPRoundingMode::RTE || getWidth(call[0]) <= format.fraction)
    return emit.createNamed(isSigned ? "sitofp" : "uitofp", type, call[0]);
  return emit.bitcast(
      integerToFloat(emit, call[0], isSigned, format, getRounding(mode).mode),
      type);
}

static Rewrite expandFromFloat(Emitter &emit, const Instruction &call) {
  Modifiers modifiers(call.op);
  Value value = call[0];
  if (modifiers.rounding)
    value = emit.intrinsic(getRounding(*modifiers.rounding).intrinsic, value);
  StringRef name = call.inst == Inst::ConvertFToS ? "fptosi" : "fptoui";
  if (!modifiers.saturates)
    return emit.createNamed(name, call.getType(), value);
  return emit
      .create<LLVM::CallIntrinsicOp>(
          call.getType(), emit.getStringAttr("llvm." + name + ".sat"), value)
      .getResult(0);
}

static Rewrite expandBetweenIntegers(Emitter &emit, const Instruction &call) {
  bool fromSigned = call.isAnyOf({Inst::SConvert, Inst::SatConvertSToU});
  bool changesSign = call.isAnyOf({Inst::SatConvertSToU, Inst::SatConvertUToS});
  unsigned width = getWidth(call.getType());
  if (!changesSign && !Modifiers(call.op).saturates)
    return emit.resize(call[0], width, fromSigned);
  return saturate(emit, call[0], fromSigned, width, fromSigned != changesSign);
}

ArrayRef<Rule> getConversionRules() {
  static constexpr Rule kTable[] = {
      {{Inst::FConvert}, "FF", expandBetweenFloats},
      {{Inst::ConvertSToF, Inst::ConvertUToF}, "fm", expandToFloat},
      {{Inst::ConvertFToS, Inst::ConvertFToU}, "mf", expandFromFloat},
      {{Inst::SConvert, Inst::UConvert, Inst::SatConvertSToU,
        Inst::SatConvertUToS},
       "mi",
       expandBetweenIntegers},
  };
  return kTable;
}

} // namespace mlir::spv::library
