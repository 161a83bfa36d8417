//===- ConversionInstructions.cpp - Rounding and saturation ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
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
  /// The intrinsic that rounds so to a whole number.
  StringLiteral intrinsic;
};

struct Modifiers {
  explicit Modifiers(Operation *op);

  bool saturates = false;
  /// An index into kRoundings.
  std::optional<uint64_t> rounding;
};
} // namespace

/// By SPIR-V's FPRoundingMode.
static constexpr Rounding kRoundings[] = {
    {RoundingMode::NearestTiesToEven, "rint"},
    {RoundingMode::TowardZero, "trunc"},
    {RoundingMode::TowardPositive, "ceil"},
    {RoundingMode::TowardNegative, "floor"}};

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
        words[1] < std::size(kRoundings))
      rounding = words[1];
  }
}

Value roundToBits(Emitter &emit, Value value, Type type, uint64_t mode) {
  auto define = [&](Emitter &inner, ValueRange arguments) {
    return narrowFloat(inner, inner.toBits(arguments[0]),
                       FloatFormat(value.getType()), FloatFormat(type),
                       kRoundings[mode].mode);
  };
  StringRef format = getElementTypeOrSelf(type).isBF16() ? "bfloat_" : "";
  return emit.callHelper("narrow_" + format + kRoundings[mode].intrinsic,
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
  if (uint64_t mode = Modifiers(call.op).rounding.value_or(0))
    return emit.bitcast(roundToBits(emit, call[0], type, mode), type);
  return emit.createNamed("fptrunc", type, call[0]);
}

static Rewrite expandToFloat(Emitter &emit, const Instruction &call) {
  Type type = call.getType();
  bool isSigned = call.name == "ConvertSToF";
  uint64_t mode = Modifiers(call.op).rounding.value_or(0);
  FloatFormat format(type);
  if (mode == 0 || getWidth(call[0]) <= format.fraction)
    return emit.createNamed(isSigned ? "sitofp" : "uitofp", type, call[0]);
  return emit.bitcast(
      integerToFloat(emit, call[0], isSigned, format, kRoundings[mode].mode),
      type);
}

static Rewrite expandFromFloat(Emitter &emit, const Instruction &call) {
  Modifiers modifiers(call.op);
  Value value = call[0];
  if (modifiers.rounding)
    value = emit.intrinsic(kRoundings[*modifiers.rounding].intrinsic, value);
  StringRef name = call.name == "ConvertFToS" ? "fptosi" : "fptoui";
  if (!modifiers.saturates)
    return emit.createNamed(name, call.getType(), value);
  return emit
      .create<LLVM::CallIntrinsicOp>(
          call.getType(), emit.getStringAttr("llvm." + name + ".sat"), value)
      .getResult(0);
}

static Rewrite expandBetweenIntegers(Emitter &emit, const Instruction &call) {
  bool fromSigned = call.name == "SConvert" || call.name == "SatConvertSToU";
  bool changesSign = call.name.starts_with("Sat");
  unsigned width = getWidth(call.getType());
  if (!changesSign && !Modifiers(call.op).saturates)
    return emit.resize(call[0], width, fromSigned);
  return saturate(emit, call[0], fromSigned, width, fromSigned != changesSign);
}

ArrayRef<Rule> getConversionRules() {
  static constexpr Rule kTable[] = {
      {"FConvert", "FF", expandBetweenFloats},
      {"ConvertSToF ConvertUToF", "fm", expandToFloat},
      {"ConvertFToS ConvertFToU", "mf", expandFromFloat},
      {"SConvert UConvert SatConvertSToU SatConvertUToS", "mi",
       expandBetweenIntegers},
  };
  return kTable;
}

} // namespace mlir::spv::library
