//===- Conversions.cpp - Conversions, vloads and pointer casts ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "BuiltinCall.h"

#include "SpvDialect/Kernel/Builtins/Ordering.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::builtins;

ConversionModes ConversionModes::consume(StringRef &suffixes) {
  ConversionModes modes;
  modes.saturates = suffixes.consume_front("_sat");
  modes.rounding = consumeSpelling(kRoundingSuffixes, suffixes);
  modes.saturates |= suffixes.consume_front("_sat");
  return modes;
}

/// Rounds to half by storing it, which every device can do in any mode.
static Value roundToHalf(BuiltinCall &call, Value value,
                         FPRoundingMode rounding) {
  Value temporary = call.allocate(call.resultType);
  bool isVector = isa<VectorType>(call.resultType);
  call.emitExact(isVector ? Inst::CL_vstore_halfn_r : Inst::CL_vstore_half_r,
                 nullptr,
                 {value, call.constant(call.environment.sizeType, 0), temporary,
                  call.word(rounding)});
  call.requirePointee(2, call.getF16Type());
  return call.create<LLVM::LoadOp>(call.resultType, temporary);
}

/// Converts to a float format that the target lacks.
static Value convertToEmulated(BuiltinCall &call, Inst inst,
                               FPRoundingMode rounding) {
  Type type = call.resultType;
  Value value = call[0];
  if (rounding == FPRoundingMode::RTE && inst == Inst::ConvertSToF)
    return call.create<LLVM::SIToFPOp>(type, value);
  if (rounding == FPRoundingMode::RTE && inst == Inst::ConvertUToF)
    return call.create<LLVM::UIToFPOp>(type, value);

  Type wide = withElement(type, call.getF32Type());
  if (inst != Inst::FConvert) {
    // Rounding twice in one direction is the same as rounding once.
    value = call.emitExact(inst, wide, value);
    call.decorate(Decoration::FPRoundingMode, rounding);
  } else if (getWidth(value) < 32) {
    value = call.create<LLVM::FPExtOp>(wide, value);
  }
  if (rounding == FPRoundingMode::RTE)
    return call.create<LLVM::FPTruncOp>(type, value);
  if (getElementTypeOrSelf(type).isF16())
    return roundToHalf(call, value, rounding);
  call.refuse() << "cannot round to bfloat in that mode; round to nearest";
  return nullptr;
}

Value builtins::emitConversion(BuiltinCall &call, Inst inst,
                               ConversionModes modes) {
  Type type = call.resultType;
  if (!alwaysSaturates(inst) && type == call[0].getType())
    return call[0];
  if (inst == Inst::FConvert && call.signature.matches("FF") &&
      getWidth(type) > getWidth(call[0]))
    return call.create<LLVM::FPExtOp>(type, call[0]);
  if (call.isEmulated(type))
    return convertToEmulated(call, inst,
                             modes.rounding.value_or(FPRoundingMode::RTE));

  Value result = call.emit(inst, type, call[0]);
  bool toFloat = convertsToFloat(inst);
  if (modes.saturates && !toFloat && !alwaysSaturates(inst))
    call.decorate(Decoration::SaturatedConversion);
  if (modes.rounding && (convertsFromFloatToInteger(inst) || toFloat))
    call.decorate(Decoration::FPRoundingMode, modes.rounding);
  return result;
}

static Value lowerConvert(BuiltinCall &call, bool toUnsigned,
                          ConversionModes modes) {
  bool fromUnsigned = call.signature.isUnsigned(0);
  Inst inst = Inst::FConvert;
  if (call.signature.matches("FI")) {
    inst = fromUnsigned ? Inst::ConvertUToF : Inst::ConvertSToF;
  } else if (call.signature.matches("IF")) {
    inst = toUnsigned ? Inst::ConvertFToU : Inst::ConvertFToS;
  } else if (call.signature.matches("II")) {
    if (!modes.saturates)
      return call.resize(call[0], getWidth(call.resultType), !fromUnsigned);
    if (fromUnsigned)
      inst = toUnsigned ? Inst::UConvert : Inst::SatConvertUToS;
    else
      inst = toUnsigned ? Inst::SatConvertSToU : Inst::SConvert;
  }
  return emitConversion(call, inst, modes);
}

/// Takes what follows "convert_", such as "uchar4_sat_rte".
static Lowering findConvert(StringRef name, const Signature &signature) {
  StringRef suffixes = name.drop_until([](char c) { return c == '_'; });
  StringRef element = name.take_while(llvm::isAlpha);
  ConversionModes modes = ConversionModes::consume(suffixes);
  bool toUnsigned = element.consume_front("u");
  LLVM::LLVMFunctionType type = signature.getType();
  if (!suffixes.empty() || !signature.matches("XX") ||
      !SourceType{element.str()}.getNumericType(type.getContext()) ||
      getLaneCount(type.getReturnType()) != getLaneCount(type.getParamType(0)))
    return nullptr;
  return
      [=](BuiltinCall &call) { return lowerConvert(call, toUnsigned, modes); };
}

/// Takes v{load,store}[[a]_half][N][_rounding].
static Lowering findVectorAccess(const Signature &signature) {
  StringRef name = signature.getName();
  bool isLoad = name.starts_with("vload");
  if (!signature.matches(isLoad ? "Xwp" : "vXwp"))
    return nullptr;
  std::string instruction = isLoad ? "vload" : "vstore";
  name = name.drop_front(instruction.size());

  LLVM::LLVMFunctionType type = signature.getType();
  unsigned lanes =
      getLaneCount(isLoad ? type.getReturnType() : type.getParamType(0));
  // One aligned half is no different from one half.
  if (name.consume_front("a_half"))
    instruction += lanes > 1 ? "a_half" : "_half";
  else if (name.consume_front("_half"))
    instruction += "_half";
  if (lanes > 1) {
    if (!name.consume_front(std::to_string(lanes)))
      return nullptr;
    instruction += 'n';
  }
  std::optional<FPRoundingMode> rounding =
      ConversionModes::consume(name).rounding;
  if (rounding)
    instruction += "_r";
  const InstInfo *info = lookupInstruction(InstructionSet::OpenCL, instruction);
  if (!info || !name.empty())
    return nullptr;

  return [=](BuiltinCall &call) {
    Value &offset = call.arguments[isLoad ? 0 : 1];
    offset = call.resize(offset, getWidth(call.environment.sizeType));
    if (isLoad && lanes > 1)
      call.arguments.push_back(call.word(lanes));
    if (rounding)
      call.arguments.push_back(call.word(*rounding));
    return emitExtended(call, info->inst, call.arguments);
  };
}

static Value lowerCheckedCast(BuiltinCall &call, Inst inst) {
  unsigned space =
      cast<LLVM::LLVMPointerType>(call.resultType).getAddressSpace();
  StorageClass storage = space == kGlobalSpace  ? StorageClass::CrossWorkgroup
                         : space == kLocalSpace ? StorageClass::Workgroup
                                                : StorageClass::Function;
  return call.emit(inst, call.resultType, {call[0], call.word(storage)});
}

static Value lowerGetFence(BuiltinCall &call, Inst inst) {
  Value semantics = call.emit(inst, call.getI32Type(), call[0]);
  Value flags = call.create<LLVM::LShrOp>(semantics, call.word(kFenceShift));
  return call.resize(flags, getWidth(call.resultType));
}

static constexpr Builtin kPointerCasts[] = {
    {"to_global", "pp", lowerCheckedCast, Inst::GenericCastToPtrExplicit},
    {"to_local", "pp", lowerCheckedCast, Inst::GenericCastToPtrExplicit},
    {"to_private", "pp", lowerCheckedCast, Inst::GenericCastToPtrExplicit},
    {"get_fence", "wp", lowerGetFence, Inst::GenericPtrMemSemantics},
};

Lowering builtins::findConversion(const Signature &signature) {
  StringRef name = signature.getName();
  if (name.consume_front("convert_"))
    return findConvert(name, signature);
  if (name.starts_with("vload") || name.starts_with("vstore"))
    return findVectorAccess(signature);
  name.consume_front("__");
  return findInTable(kPointerCasts, name, signature);
}
