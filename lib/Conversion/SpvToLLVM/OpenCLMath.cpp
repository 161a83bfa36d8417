//===- OpenCLMath.cpp - OpenCL C's builtins on numbers and vectors --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "FunctionConverter.h"

#include "SpvDialect/Kernel/Builtins/Names.h"
#include "SpvDialect/Kernel/Builtins/Ordering.h"
#include "mlir/IR/TypeUtilities.h"

namespace mlir::spv::to_llvm {

using namespace builtins;

/// OpenCL C 2.0 has one overload for all the address spaces that it can.
static Argument getPointer(Instruction &in, unsigned index, Type pointee,
                           StringRef qualifiers = "") {
  Value pointer = in[index];
  if (in.module.form == BuiltinForm::OpenCL20)
    pointer = in.toGeneric(pointer);
  return Argument::pointer(pointer, pointee, qualifiers);
}

/// Turns vstorea_halfn_r and the like into vstorea_half4_rtz.
static Value callVectorAccess(Instruction &in) {
  StringRef stem = in.info.name;
  bool isLoad = isVectorLoad(in.inst);
  StringRef rounding =
      stem.consume_back("_r")
          ? spell(kRoundingSuffixes, FPRoundingMode(in.getLiteral(3)))
          : "";
  stem.consume_back("n");
  Type data = isLoad ? in.type : in[0].getType();
  Type pointee =
      accessesHalves(in.inst) ? in.getF16Type() : getElementTypeOrSelf(data);
  unsigned lanes = getLaneCount(data);
  if (lanes == 1 && accessesHalves(in.inst))
    stem = isLoad ? "vload_half" : "vstore_half";

  SmallVector<Argument> arguments;
  if (!isLoad)
    arguments.push_back(in[0]);
  arguments.emplace_back(in.toSize(in[arguments.size()]), true);
  arguments.push_back(
      getPointer(in, arguments.size(), pointee, isLoad ? "K" : ""));
  return in.call(stem + (lanes > 1 ? Twine(lanes) : Twine()) + rounding,
                 in.type, arguments);
}

static Outcome callPrintf(Instruction &in) {
  if (getAddressSpace(in[0]) != kConstantSpace)
    return std::nullopt;
  auto type = LLVM::LLVMFunctionType::get(in.getInt(32), in[0].getType(),
                                          /*isVarArg=*/true);
  LLVM::LLVMFuncOp callee =
      in.module.declareBuiltin("printf", type, {}, false, in.op->getLoc());
  return callee ? in.resize(in.call(callee, in.values), getWidth(in.type), true)
                : nullptr;
}

static Value callPrefetch(Instruction &in) {
  // A prefetch is a hint, which OpenCL C has only for numbers in global memory.
  Type pointee = in.getPointee(0);
  if (isOpenCLNumeric(pointee) && getAddressSpace(in[0]) == kGlobalSpace)
    in.call("prefetch", nullptr,
            {Argument::pointer(in[0], pointee, "K"), {in.toSize(in[1]), true}});
  return nullptr;
}

bool isUnsignedMath(Inst inst) {
  return isOneOf(inst, {Inst::CL_u_abs, Inst::CL_u_abs_diff, Inst::CL_u_add_sat,
                        Inst::CL_u_clamp, Inst::CL_u_hadd, Inst::CL_u_mad24,
                        Inst::CL_u_mad_hi, Inst::CL_u_mad_sat, Inst::CL_u_max,
                        Inst::CL_u_min, Inst::CL_u_mul24, Inst::CL_u_mul_hi,
                        Inst::CL_u_rhadd, Inst::CL_u_sub_sat,
                        Inst::CL_u_upsample, Inst::CL_nan});
}

static Value callExtended(Instruction &in) {
  StringRef name = getBuiltinName(Family::Math, in.inst);
  bool isUnsigned = isUnsignedMath(in.inst);
  SmallVector<Argument> arguments;
  for (auto [index, value] : llvm::enumerate(in.values)) {
    if (!getAddressSpace(value)) {
      arguments.emplace_back(value, isUnsigned);
      continue;
    }
    bool givesFloat = llvm::is_contained(
        {Inst::CL_fract, Inst::CL_modf, Inst::CL_sincos}, in.inst);
    arguments.push_back(getPointer(
        in, index, givesFloat ? in.type : withIntegerWidth(in.type, 32)));
  }
  arguments.back().isUnsigned |= llvm::is_contained(
      {Inst::CL_s_upsample, Inst::CL_shuffle, Inst::CL_shuffle2}, in.inst);
  return in.call(name.empty() ? StringRef(in.info.name) : name, in.type,
                 arguments);
}

static Outcome callIntegerDot(Instruction &in) {
  bool firstUnsigned = isOneOf(in.inst, {Inst::UDot, Inst::UDotAccSat});
  bool secondUnsigned = !isOneOf(in.inst, {Inst::SDot, Inst::SDotAccSat});
  bool isPacked = in[0].getType().isInteger(32);
  if (!in.type.isInteger(32) ||
      (!isPacked && in[0].getType() != VectorType::get(4, in.getInt(8))))
    return std::nullopt;
  SmallVector<Argument> arguments = {{in[0], isPacked || firstUnsigned},
                                     {in[1], isPacked || secondUnsigned}};
  std::string callee = "dot";
  if (isBetween(in.inst, Inst::SDotAccSat, Inst::SUDotAccSat)) {
    callee += "_acc_sat";
    arguments.emplace_back(in[2], firstUnsigned);
  }
  if (isPacked)
    callee += firstUnsigned    ? "_4x8packed_uu_uint"
              : secondUnsigned ? "_4x8packed_su_int"
                               : "_4x8packed_ss_int";
  return in.call(callee, in.type, arguments);
}

static Outcome callClock(Instruction &in) {
  for (auto [scope, name] : kClockScopes)
    if (in.getKnown(0) == llvm::to_underlying(scope))
      return in.call(
          (isa<VectorType>(in.type) ? "clock_read_hilo_" : "clock_read_") +
              name,
          in.type, {});
  return std::nullopt;
}

/// Whether each value and the result, bools and pointers apart, has a type of
/// OpenCL C.
static bool hasOpenCLTypes(Instruction &in) {
  auto fits = [](Type type) {
    return !type || isOpenCLNumeric(type) || isa<LLVM::LLVMPointerType>(type);
  };
  return (fits(in.type) || getElementTypeOrSelf(in.type).isInteger(1)) &&
         llvm::all_of(in.values, [&](Value value) {
           return !value || fits(value.getType());
         });
}

Outcome callOpenCLMath(Instruction &in) {
  if (in.inst == Inst::CL_printf)
    return callPrintf(in);
  if (!hasOpenCLTypes(in))
    return std::nullopt;
  if (std::optional<Conversion> conversion = Conversion::get(in))
    return in.call("convert_" + getTypeName(in.type, conversion->toUnsigned) +
                       conversion->suffixes,
                   in.type, {Argument(in[0], conversion->fromUnsigned)});
  if (in.inst == Inst::CL_prefetch)
    return callPrefetch(in);
  if (in.info.set == InstructionSet::OpenCL)
    return isVectorAccess(in.inst) ? callVectorAccess(in) : callExtended(in);

  switch (in.inst) {
  case Inst::IsNan:
  case Inst::IsInf:
  case Inst::IsFinite:
  case Inst::IsNormal:
  case Inst::SignBitSet: {
    Type truth = isa<VectorType>(in.type)
                     ? withIntegerWidth(in.type, getWidth(in[0]))
                     : in.getInt(32);
    return in.ne(in.call(getBuiltinName(Family::Math, in.inst), truth, {in[0]}),
                 0);
  }
  case Inst::Dot:
    return in.call("dot", in.type, {in[0], in[1]});
  case Inst::SDot:
  case Inst::UDot:
  case Inst::SUDot:
  case Inst::SDotAccSat:
  case Inst::UDotAccSat:
  case Inst::SUDotAccSat:
    return callIntegerDot(in);
  case Inst::ReadClockKHR:
    return callClock(in);
  case Inst::GenericCastToPtrExplicit: {
    auto storage = static_cast<StorageClass>(in.getLiteral(1));
    return in.callSymbol(storage == StorageClass::CrossWorkgroup ? "__to_global"
                         : storage == StorageClass::Workgroup ? "__to_local"
                                                              : "__to_private",
                         in.type, {in[0]});
  }
  case Inst::GenericPtrMemSemantics:
    return in.shl(in.resize(in.call("get_fence", in.getInt(32), {in[0]}),
                            getWidth(in.type)),
                  kFenceShift);
  default:
    return std::nullopt;
  }
}

} // namespace mlir::spv::to_llvm
