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

using namespace llvm;
using namespace mlir::spv;
using namespace mlir::spv::run;

namespace {
struct NumberForm {
  StringLiteral name;
  SpvRtTypeKind kind;
  unsigned bits;
  const fltSemantics &(*getSemantics)() = nullptr;
};
} // namespace

static constexpr NumberForm numberForms[] = {
    {"i1", SpvRtTypeBool, 1},
    {"i8", SpvRtTypeInt, 8},
    {"i16", SpvRtTypeInt, 16},
    {"i32", SpvRtTypeInt, 32},
    {"i64", SpvRtTypeInt, 64},
    {"index", SpvRtTypeInt, 64},
    {"u8", SpvRtTypeUInt, 8},
    {"u16", SpvRtTypeUInt, 16},
    {"u32", SpvRtTypeUInt, 32},
    {"u64", SpvRtTypeUInt, 64},
    {"bf16", SpvRtTypeBFloat, 16, APFloat::BFloat},
    {"f16", SpvRtTypeFloat, 16, APFloat::IEEEhalf},
    {"f32", SpvRtTypeFloat, 32, APFloat::IEEEsingle},
    {"f64", SpvRtTypeFloat, 64, APFloat::IEEEdouble},
};

runtime::Argument Argument::get() {
  runtime::Argument result = fields;
  result.label = word.c_str();
  if (fields.kind == SpvRtArgumentLocal)
    return result;
  std::string &data = array ? array->data : bytes;
  result.data = data.data();
  result.size = data.size();
  result.rank = shape.size();
  result.shape = shape.data();
  if (outputPath.empty())
    result.flags |= SpvRtArgumentInputOnly;
  return result;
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
  if (form.kind == SpvRtTypeInt ? !value.isSignedIntN(form.bits)
                                : !value.isIntN(form.bits))
    return makeError(text + " does not fit in " + form.name);
  return value.trunc(alignTo(form.bits, 8));
}

static Error parseNumbers(StringRef text, const NumberForm &form,
                          Argument &argument) {
  SmallVector<StringRef> lanes;
  text.split(lanes, ',');
  uint32_t size = divideCeil(form.bits, 8);
  argument.fields.kind = SpvRtArgumentValue;
  argument.fields.type = {form.kind, size * 8,
                          static_cast<uint32_t>(lanes.size())};
  argument.bytes.resize(size * lanes.size());
  auto *next = reinterpret_cast<uint8_t *>(argument.bytes.data());
  for (StringRef lane : lanes) {
    Expected<APInt> bits =
        form.getSemantics ? parseFloat(lane, form) : parseInteger(lane, form);
    if (!bits)
      return bits.takeError();
    StoreIntToMemory(*bits, next, size);
    next += size;
  }
  return Error::success();
}

static Error parseBytes(StringRef text, Argument &argument) {
  argument.fields.kind = SpvRtArgumentValue;
  if (text.size() % 2 != 0 || !tryGetFromHex(text, argument.bytes))
    return makeError("expected pairs of hexadecimal digits");
  return Error::success();
}

static Error parseLocal(StringRef text, Argument &argument) {
  argument.fields.kind = SpvRtArgumentLocal;
  if (text.getAsInteger(10, argument.fields.size) || argument.fields.size == 0)
    return makeError("expected a positive number of bytes");
  return Error::success();
}

//===----------------------------------------------------------------------===//
// Buffers, images and samplers
//===----------------------------------------------------------------------===//

static SpvRtType getItemType(const NpyArray &array) {
  auto kind =
      StringSwitch<SpvRtTypeKind>(StringRef(&array.kind, 1))
          .Case("b", SpvRtTypeBool)
          .Case("i", SpvRtTypeInt)
          .Case("u", SpvRtTypeUInt)
          .Case("f", array.itemSize == 1 ? SpvRtTypeSmallFloat : SpvRtTypeFloat)
          .Case("c", SpvRtTypeComplex)
          .Default(SpvRtTypeUnknown);
  // An item that is too large to describe leaves the array as plain bytes.
  uint64_t bits = SaturatingMultiply<uint64_t>(array.itemSize, 8);
  return {kind, isUInt<32>(bits) ? static_cast<uint32_t>(bits) : 0, 1};
}

static Error parseArray(StringRef text, Argument &argument) {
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
  if (Error error = parseNpy((*file)->getBuffer()).moveInto(argument.array))
    return error;
  argument.fields.kind = SpvRtArgumentHostArray;
  argument.fields.type = getItemType(*argument.array);
  append_range(argument.shape, argument.array->shape);
  return Error::success();
}

static Error parseNormalizedImage(StringRef text, Argument &argument) {
  argument.fields.flags = SpvRtArgumentNormalized;
  return parseArray(text, argument);
}

static Error parseSampler(StringRef text, Argument &argument) {
  argument.fields.kind = SpvRtArgumentSampler;
  SpvRtSampler &sampler = argument.fields.sampler;
  for (StringRef word : split(text, ',')) {
    auto addressing =
        StringSwitch<std::optional<SpvRtAddressing>>(word)
            .Case("none", SpvRtAddressingNone)
            .Case("clamp-to-edge", SpvRtAddressingClampToEdge)
            .Case("clamp", SpvRtAddressingClamp)
            .Case("repeat", SpvRtAddressingRepeat)
            .Case("mirrored-repeat", SpvRtAddressingMirroredRepeat)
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
  return Error::success();
}

//===----------------------------------------------------------------------===//
// Forms
//===----------------------------------------------------------------------===//

namespace {
struct Form {
  StringLiteral name;
  bool isImage;
  Error (*parse)(StringRef, Argument &);
};
} // namespace

static constexpr Form forms[] = {
    {"", false, parseArray},
    {"bytes", false, parseBytes},
    {"local", false, parseLocal},
    {"image", true, parseArray},
    {"norm-image", true, parseNormalizedImage},
    {"sampler", false, parseSampler},
};

/// `parameter` is null if the word is for none that the kernel has.
static Error parseForm(StringRef word, const SpvRtParameter *parameter,
                       Argument &argument) {
  auto [name, text] = word.split('=');
  // Of the forms only an image's takes a path, so any other slash is a
  // folder's.
  bool isImage = any_of(forms, [name = name](const Form &form) {
    return form.name == name && form.isImage;
  });
  if (!word.contains('=') || name.contains('.') ||
      (word.contains('/') && !isImage)) {
    name = "";
    text = word;
  }
  if (name == "index" && parameter && parameter->size == 4)
    name = "i32";
  for (const NumberForm &form : numberForms)
    if (form.name == name)
      return parseNumbers(text, form, argument);
  const Form *form = find_if(
      forms, [name = name](const Form &each) { return each.name == name; });
  if (form == std::end(forms))
    return makeError(
        "unknown form '" + name +
        "='; --help lists the forms, and a file of this name is ./" + word);
  // To the runtime, an array is a buffer or an image as the kernel has it.
  if (parameter && isImage && parameter->kind != SpvRtParameterImage)
    return makeError("the kernel takes " + Twine(parameter->description) +
                     ", not an image");
  if (parameter && name.empty() && parameter->kind == SpvRtParameterImage)
    return makeError("the kernel takes an image (image=IN.npy), not a buffer");
  return form->parse(text, argument);
}

/// Takes `push=`, `spec:ID=` or `SET:BINDING=` off `word`, if it has one.
static void parsePlace(StringRef &word, Argument &argument) {
  auto [place, rest] = word.split('=');
  auto [first, second] = place.split(':');
  runtime::Argument &fields = argument.fields;
  uint32_t id = 0;
  if (place == word)
    return;
  if (place == "push")
    fields.place = SpvRtPlacePushConstants;
  else if (first == "spec" && !second.getAsInteger(10, id))
    argument.constantId = id;
  else if (!first.getAsInteger(10, fields.set) &&
           !second.getAsInteger(10, fields.binding))
    fields.place = SpvRtPlaceBinding;
  else
    return;
  word = rest;
}

Expected<std::vector<Argument>>
run::parseArguments(ArrayRef<std::string> words,
                    const SpvRtKernelInfo &kernel) {
  std::vector<Argument> arguments;
  size_t number = 0;
  for (StringRef word : words) {
    Argument &argument = arguments.emplace_back();
    argument.word = argument.label = word.str();
    parsePlace(word, argument);
    const runtime::Argument &fields = argument.fields;
    const SpvRtParameter *parameter = nullptr;
    if (fields.place == SpvRtPlaceBinding) {
      for (const SpvRtParameter &each :
           ArrayRef(kernel.resources, kernel.resourceCount))
        if (each.set == fields.set && each.binding == fields.binding)
          parameter = &each;
    } else if (fields.place == SpvRtPlaceNextParameter &&
               !argument.constantId) {
      if (number < kernel.parameterCount)
        parameter = &kernel.parameters[number];
      StringRef name = parameter ? parameter->name : "";
      argument.label = "argument " + utostr(++number) +
                       (name.empty() ? "" : " '" + name.str() + "'") + " (" +
                       argument.word + ")";
    }
    if (Error error = parseForm(word, parameter, argument))
      return locateError(argument.label, std::move(error));
  }
  return arguments;
}
