//===- Values.cpp - Checks values and converts numbers --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Launch/Launch.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace mlir::spv;
using namespace mlir::spv::rt;

Error rt::makeMismatch(const Parameter &parameter, const Twine &given) {
  return makeError("the kernel takes " + describe(parameter) + ", not " +
                   given);
}

static std::string describe(const SpvRtArgument &given) {
  switch (given.kind) {
  case SpvRtArgumentNull:
    return "null";
  case SpvRtArgumentValue:
    return given.type.kind == SpvRtTypeUnknown ? "a value"
                                               : getName(given.type);
  case SpvRtArgumentInteger:
  case SpvRtArgumentUnsigned:
    return "an integer";
  case SpvRtArgumentReal:
    return "a real number";
  case SpvRtArgumentBuffer:
  case SpvRtArgumentHostArray:
    return "a buffer";
  case SpvRtArgumentLocal:
    return "workgroup memory";
  case SpvRtArgumentImage:
    return "an image";
  case SpvRtArgumentSampler:
    return "a sampler";
  }
  return "an unknown kind of argument";
}

Error rt::makeMismatch(const Parameter &parameter, const SpvRtArgument &given) {
  return makeMismatch(parameter, ::describe(given));
}

static void storeBits(const APInt &bits, SmallVectorImpl<char> &bytes) {
  bytes.resize(bits.getBitWidth() / 8);
  StoreIntToMemory(bits, reinterpret_cast<uint8_t *>(bytes.data()),
                   bytes.size());
}

void rt::storeInteger(uint64_t value, size_t size,
                      SmallVectorImpl<char> &bytes) {
  storeBits(APInt(64, value).trunc(size * 8), bytes);
}

static bool isSuitable(SpvRtType given, const Parameter &parameter) {
  SpvRtType wanted = parameter.type;
  // The signature of a kernel for a target without half has an integer for one.
  if (!parameter.slot.type && isInteger(wanted) && wanted.bits == 16)
    given.kind = SpvRtTypeInt;
  // Only a complex number may come in parts.
  if (given.bits != wanted.bits && wanted.kind != SpvRtTypeComplex)
    return false;
  return hasSuitableLanes(given, wanted) &&
         given.bits * getLanes(given) == wanted.bits * getLanes(wanted);
}

static Error copyValue(const SpvRtArgument &given, const Parameter &parameter,
                       SmallVectorImpl<char> &bytes) {
  if (!given.data && given.size > sizeof(given.number))
    return makeError("a value of more than 8 bytes needs its data");
  bool isTyped = given.type.kind != SpvRtTypeUnknown;
  uint64_t size = parameter.size ? parameter.size : given.size;
  if (isTyped &&
      (parameter.type.kind != SpvRtTypeUnknown && !parameter.slot.array
           ? !isSuitable(given.type, parameter)
           : parameter.size && getBits(given.type) != size * 8))
    return makeMismatch(parameter, given);
  bool omitsPadding = (parameter.type.lanes == 3 || given.type.lanes == 3) &&
                      given.size == size / 4 * 3;
  if (given.size != size && !omitsPadding)
    return makeError("the kernel takes " + Twine(size) + " bytes, not " +
                     Twine(given.size));
  const auto *data =
      static_cast<const char *>(given.data ? given.data : &given.number);
  bytes.assign(data, data + given.size);
  bytes.resize(size);
  return Error::success();
}

static const fltSemantics *getSemantics(SpvRtType type) {
  if (type.kind == SpvRtTypeBFloat)
    return &APFloat::BFloat();
  if (type.kind != SpvRtTypeFloat || type.bits > 64)
    return nullptr;
  return type.bits == 16   ? &APFloat::IEEEhalf()
         : type.bits == 32 ? &APFloat::IEEEsingle()
                           : &APFloat::IEEEdouble();
}

static Error convertNumber(const SpvRtArgument &given,
                           const Parameter &parameter,
                           SmallVectorImpl<char> &bytes) {
  SpvRtType type = parameter.type;
  bool isReal = given.kind == SpvRtArgumentReal;
  bool isSigned = given.kind == SpvRtArgumentInteger;
  const fltSemantics *semantics = getSemantics(type);
  if (isReal && isInteger(type))
    return makeMismatch(parameter, given);
  if (type.lanes > 1 || type.bits == 0 || type.bits != parameter.size * 8 ||
      (!semantics && !isInteger(type)))
    return makeMismatch(parameter,
                        "a plain number; give a value with its type");

  APInt bits(64, given.number.bits);
  bool fits = false;
  if (semantics) {
    APFloat value = isReal ? APFloat(given.number.real) : APFloat(*semantics);
    bool isInexact = false;
    auto rounding = APFloat::rmNearestTiesToEven;
    fits = !((isReal ? value.convert(*semantics, rounding, &isInexact)
                     : value.convertFromAPInt(bits, isSigned, rounding)) &
             APFloat::opOverflow);
    bits = value.bitcastToAPInt();
  } else {
    bool isNegative = isSigned && bits.isNegative();
    fits = type.kind == SpvRtTypeBool ? bits.isIntN(1)
           : isNegative               ? bits.isSignedIntN(type.bits)
                                      : bits.isIntN(type.bits);
    bits =
        isNegative ? bits.sextOrTrunc(type.bits) : bits.zextOrTrunc(type.bits);
  }
  if (!fits)
    return makeError((isReal     ? formatv("{0:e}", given.number.real).str()
                      : isSigned ? std::to_string(given.number.integer)
                                 : std::to_string(given.number.bits)) +
                     " does not fit in " + getName(type));
  storeBits(bits, bytes);
  return Error::success();
}

Error rt::getValueBytes(const SpvRtArgument &given, const Parameter &parameter,
                        SmallVectorImpl<char> &bytes) {
  switch (given.kind) {
  case SpvRtArgumentValue:
    return copyValue(given, parameter, bytes);
  case SpvRtArgumentInteger:
  case SpvRtArgumentUnsigned:
  case SpvRtArgumentReal:
    return convertNumber(given, parameter, bytes);
  default:
    return makeMismatch(parameter, given);
  }
}
