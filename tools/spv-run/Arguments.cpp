//===- Arguments.cpp - Kernel arguments on the command line ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Arguments.h"
#include "Errors.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/APInt.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/MemoryBuffer.h"

#include <CL/cl.h>

using namespace llvm;
using namespace mlir::spv::run;

namespace {
struct NumberForm {
  StringLiteral name;
  unsigned bits;
  bool isSigned;
  const fltSemantics &(*getSemantics)() = nullptr;
};
} // namespace

static constexpr NumberForm numberForms[] = {
    {"i1", 1, false},
    {"i8", 8, true},
    {"i16", 16, true},
    {"i32", 32, true},
    {"i64", 64, true},
    {"index", 64, true},
    {"u8", 8, false},
    {"u16", 16, false},
    {"u32", 32, false},
    {"u64", 64, false},
    {"bf16", 16, true, APFloat::BFloat},
    {"f16", 16, true, APFloat::IEEEhalf},
    {"f32", 32, true, APFloat::IEEEsingle},
    {"f64", 64, true, APFloat::IEEEdouble},
};

std::string mlir::spv::run::describe(const Parameter &parameter) {
  if (!parameter.kind)
    return "a type that spv-run cannot pass, such as a pipe or a queue";
  switch (*parameter.kind) {
  case ArgumentKind::Buffer:
    return "a buffer (IN.npy or IN.npy:OUT.npy)";
  case ArgumentKind::Local:
    return "workgroup memory (local=BYTES)";
  case ArgumentKind::Image:
    return "an image (image=IN.npy)";
  case ArgumentKind::Sampler:
    return "a sampler (sampler=nearest)";
  case ArgumentKind::Value:
    break;
  }
  if (parameter.numeric)
    return "a value of type " + parameter.numeric->getName();
  return "a value of " + utostr(parameter.size) + " bytes (bytes=HEX)";
}

static Error makeMismatch(const Parameter &parameter, const Twine &given) {
  return makeError("the kernel takes " + describe(parameter) + ", not " +
                   given);
}

//===----------------------------------------------------------------------===//
// Values
//===----------------------------------------------------------------------===//

static Expected<APInt> parseFloat(StringRef text, const NumberForm &form) {
  APFloat value(form.getSemantics());
  Expected<APFloat::opStatus> status =
      value.convertFromString(text, APFloat::rmNearestTiesToEven);
  if (!status) {
    consumeError(status.takeError());
    return makeError("'" + text + "' is not a number");
  }
  if (*status & APFloat::opOverflow)
    return makeError(text + " does not fit in " + form.name);
  return value.bitcastToAPInt();
}

static Expected<APInt> parseInteger(StringRef text, const NumberForm &form) {
  StringRef digits = text;
  bool isNegative = digits.consume_front("-");
  unsigned radix = digits.consume_front_insensitive("0x") ? 16 : 10;
  APInt value;
  if (digits.getAsInteger(radix, value))
    return makeError("'" + text + "' is not an integer");
  value = value.zext(std::max(value.getBitWidth(), 64U) + 1);
  if (isNegative)
    value.negate();
  if (form.isSigned ? !value.isSignedIntN(form.bits) : !value.isIntN(form.bits))
    return makeError(text + " does not fit in " + form.name);
  return value.trunc(alignTo(form.bits, 8));
}

static Error parseNumbers(StringRef text, const NumberForm &form,
                          const Parameter &parameter, Argument &argument) {
  SmallVector<StringRef> lanes;
  text.split(lanes, ',');
  NumericType type;
  type.isFloat = form.getSemantics != nullptr;
  type.isBFloat = form.name == "bf16";
  type.bits = alignTo(form.bits, 8);
  type.lanes = lanes.size();
  // A target without half or bfloat passes their bits in an integer.
  NumericType carrier = type;
  if (type.bits == 16)
    carrier.isFloat = carrier.isBFloat = false;
  std::string wanted = parameter.numeric ? parameter.numeric->getName() : "";
  // A reflection gives only the size.
  bool isUntyped = parameter.kind == ArgumentKind::Value && !parameter.numeric;
  if (isUntyped ? parameter.size != 0 && parameter.size != type.getSize()
                : wanted != type.getName() && wanted != carrier.getName())
    return makeMismatch(parameter, type.getName());

  argument.bytes.resize(parameter.size ? parameter.size
                                       : type.bits / 8 * type.lanes);
  auto *next = reinterpret_cast<uint8_t *>(argument.bytes.data());
  for (StringRef lane : lanes) {
    Expected<APInt> bits =
        type.isFloat ? parseFloat(lane, form) : parseInteger(lane, form);
    if (!bits)
      return bits.takeError();
    StoreIntToMemory(*bits, next, type.bits / 8);
    next += type.bits / 8;
  }
  return Error::success();
}

static Error parseBytes(StringRef text, const Parameter &parameter,
                        Argument &argument) {
  if (text.size() % 2 != 0 || !tryGetFromHex(text, argument.bytes))
    return makeError("expected pairs of hexadecimal digits");
  if (parameter.size == 0)
    return Error::success();
  size_t size = argument.bytes.size();
  bool omitsPadding = parameter.numeric && parameter.numeric->lanes == 3 &&
                      size == parameter.size / 4 * 3;
  if (size != parameter.size && !omitsPadding)
    return makeError("the kernel takes " + Twine(parameter.size) +
                     " bytes, not " + Twine(size));
  argument.bytes.resize(parameter.size);
  return Error::success();
}

static Error parseLocal(StringRef text, const Parameter &, Argument &argument) {
  if (text.getAsInteger(10, argument.localSize) || argument.localSize == 0)
    return makeError("expected a positive number of bytes");
  return Error::success();
}

//===----------------------------------------------------------------------===//
// Buffers, images and samplers
//===----------------------------------------------------------------------===//

static Error parseBuffer(StringRef text, const Parameter &,
                         Argument &argument) {
  if (text == "null")
    return Error::success();
  // A path that ends in .npy may itself hold colons.
  size_t colon = text.find(".npy:");
  if (colon != StringRef::npos)
    colon += StringRef(".npy").size();
  else if (!text.ends_with(".npy"))
    colon = text.find(':');
  StringRef input = text.take_front(colon);
  if (colon != StringRef::npos) {
    argument.outputPath = text.drop_front(colon + 1).str();
    if (argument.outputPath.empty())
      return makeError("expected an output file after ':'");
  }

  auto file = MemoryBuffer::getFile(input);
  if (!file)
    return makeError("cannot read '" + input +
                     "': " + file.getError().message());
  return parseNpy((*file)->getBuffer()).moveInto(argument.array);
}

/// An array that is passed by value, such as a memref in push constants.
static Error parseArray(StringRef text, const Parameter &parameter,
                        Argument &argument) {
  if (Error error = parseBuffer(text, parameter, argument))
    return error;
  argument.bytes = argument.getData();
  if (argument.bytes.size() != parameter.size)
    return makeMismatch(parameter, "an array of " +
                                       Twine(argument.bytes.size()) + " bytes");
  return Error::success();
}

namespace {
struct ChannelType {
  char kind;
  unsigned size;
  uint32_t plain;
  /// 0 if there is none.
  uint32_t normalized;
};
} // namespace

static constexpr ChannelType channelTypes[] = {
    {'i', 1, CL_SIGNED_INT8, CL_SNORM_INT8},
    {'i', 2, CL_SIGNED_INT16, CL_SNORM_INT16},
    {'i', 4, CL_SIGNED_INT32, 0},
    {'u', 1, CL_UNSIGNED_INT8, CL_UNORM_INT8},
    {'u', 2, CL_UNSIGNED_INT16, CL_UNORM_INT16},
    {'u', 4, CL_UNSIGNED_INT32, 0},
    {'f', 2, CL_HALF_FLOAT, 0},
    {'f', 4, CL_FLOAT, 0},
};

static Error chooseFormat(const NpyArray &array, Argument &argument) {
  for (const ChannelType &type : channelTypes)
    if (type.kind == array.kind && type.size == array.itemSize)
      argument.channelType =
          argument.isNormalized ? type.normalized : type.plain;
  if (!argument.channelType)
    return makeError(argument.isNormalized
                         ? "a normalized image holds integers of 8 or 16 bits"
                         : "an image holds float16, float32 or integers of up "
                           "to 32 bits");
  if (argument.image.isDepth && argument.channels != 1)
    return makeError("a depth image has one channel");
  argument.channelOrder = argument.image.isDepth ? CL_DEPTH : CL_R;
  if (argument.channels > 1)
    argument.channelOrder = argument.channels == 2 ? CL_RG : CL_RGBA;
  return Error::success();
}

static Error parseImage(StringRef text, const Parameter &parameter,
                        Argument &argument) {
  if (Error error = parseBuffer(text, parameter, argument))
    return error;
  if (!argument.array || argument.array->data.empty())
    return makeError("an image needs at least one texel");
  argument.image = parameter.image;
  if (parameter.isUnused)
    return chooseFormat(*argument.array, argument);
  ArrayRef<uint64_t> shape = argument.array->shape;
  size_t rank = parameter.image.dimensions + (parameter.image.isArray ? 1 : 0);
  if (shape.size() == rank + 1) {
    if (!is_contained({1U, 2U, 4U}, shape.back()))
      return makeError("an image has 1, 2 or 4 channels, not " +
                       Twine(shape.back()));
    argument.channels = shape.consume_back();
  }
  if (shape.size() != rank || rank > argument.imageSize.size())
    return makeError("this image needs an array of rank " + Twine(rank) +
                     ", or " + Twine(rank + 1) + " with channels, not " +
                     Twine(argument.array->shape.size()));
  copy(reverse(shape), argument.imageSize.begin());
  return chooseFormat(*argument.array, argument);
}

static Error parseNormalizedImage(StringRef text, const Parameter &parameter,
                                  Argument &argument) {
  argument.isNormalized = true;
  return parseImage(text, parameter, argument);
}

uint32_t Sampler::getBits() const {
  return isNormalized | static_cast<uint32_t>(addressing) << 1 |
         (isLinear ? 0x20 : 0x10);
}

Sampler Sampler::fromBits(uint32_t bits) {
  return {static_cast<Addressing>(std::min(bits >> 1 & 7, 4U)),
          (bits & 0x20) != 0, (bits & 1) != 0};
}

static Error parseSampler(StringRef text, const Parameter &,
                          Argument &argument) {
  using Addressing = Sampler::Addressing;
  Sampler &sampler = argument.sampler;
  for (StringRef word : split(text, ',')) {
    auto addressing = StringSwitch<std::optional<Addressing>>(word)
                          .Case("none", Addressing::None)
                          .Case("clamp-to-edge", Addressing::ClampToEdge)
                          .Case("clamp", Addressing::Clamp)
                          .Case("repeat", Addressing::Repeat)
                          .Case("mirrored-repeat", Addressing::MirroredRepeat)
                          .Default(std::nullopt);
    if (addressing)
      sampler.addressing = *addressing;
    else if (word == "nearest" || word == "linear")
      sampler.isLinear = word == "linear";
    else if (word == "normalized")
      sampler.isNormalized = true;
    else
      return makeError("unknown sampler property '" + word +
                       "'; there are nearest, linear, normalized, none, clamp, "
                       "clamp-to-edge, repeat and mirrored-repeat");
  }
  if (!sampler.isNormalized &&
      (sampler.addressing == Addressing::Repeat ||
       sampler.addressing == Addressing::MirroredRepeat))
    return makeError("a sampler that repeats must also be 'normalized'");
  return Error::success();
}

//===----------------------------------------------------------------------===//
// Forms
//===----------------------------------------------------------------------===//

namespace {
struct Form {
  StringLiteral name;
  ArgumentKind kind;
  StringLiteral noun;
  Error (*parse)(StringRef, const Parameter &, Argument &);
};
} // namespace

static constexpr Form forms[] = {
    {"", ArgumentKind::Buffer, "a buffer", parseBuffer},
    {"bytes", ArgumentKind::Value, "a value", parseBytes},
    {"local", ArgumentKind::Local, "workgroup memory", parseLocal},
    {"image", ArgumentKind::Image, "an image", parseImage},
    {"norm-image", ArgumentKind::Image, "an image", parseNormalizedImage},
    {"sampler", ArgumentKind::Sampler, "a sampler", parseSampler},
};

Error mlir::spv::run::parseArgument(StringRef word, const Parameter &parameter,
                                    Argument &argument) {
  argument.slot = parameter.slot;
  argument.isUnused = parameter.isUnused;
  auto [name, text] = word.split('=');
  // Of the forms only an image's takes a path, so any other slash is a
  // folder's.
  bool isImage = any_of(forms, [name = name](const Form &form) {
    return form.name == name && form.kind == ArgumentKind::Image;
  });
  if (!word.contains('=') || name.contains('.') ||
      (word.contains('/') && !isImage)) {
    name = "";
    text = word;
  }
  if (name == "index" && parameter.size == 4)
    name = "i32";
  for (const NumberForm &form : numberForms)
    if (form.name == name)
      return parseNumbers(text, form, parameter, argument);
  if (name.empty() && parameter.kind == ArgumentKind::Value &&
      !parameter.numeric && parameter.size && text.contains(".npy"))
    return parseArray(text, parameter, argument);
  for (const Form &form : forms) {
    if (form.name != name)
      continue;
    if (parameter.kind != form.kind)
      return makeMismatch(parameter, form.noun);
    argument.kind = form.kind;
    return form.parse(text, parameter, argument);
  }
  return makeError("unknown form '" + name +
                   "='; --help lists the forms, and a file of this name is ./" +
                   word);
}
