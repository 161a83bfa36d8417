//===- OpenCLImages.cpp - OpenCL C's image functions ----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A sampled image is a struct of its image and its sampler.
//
//===----------------------------------------------------------------------===//

#include "FunctionConverter.h"

#include "SpvDialect/Kernel/Builtins/Images.h"
#include "SpvDialect/Kernel/Builtins/Names.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"

namespace mlir::spv::to_llvm {

using namespace builtins;

static ImageType getImageType(Instruction &in) {
  Type type = in.operands[0].value.getType();
  auto sampled = dyn_cast<SampledImageType>(type);
  return cast<ImageType>(sampled ? sampled.getImageType() : type);
}

static unsigned getRank(ImageType image) {
  return image.getDim() == Dim::Dim3D   ? 3
         : image.getDim() == Dim::Dim2D ? 2
                                        : 1;
}

/// `value` in `count` lanes, with zeros in any new ones. Three become four.
static Value fitLanes(Instruction &in, Value value, unsigned count) {
  count = llvm::PowerOf2Ceil(count);
  if (getLaneCount(value.getType()) == count)
    return value;
  Type element = getElementTypeOrSelf(value);
  SmallVector<Value> lanes = in.lanes(value);
  lanes.resize(count, in.zero(element));
  return in.joinLanes(count > 1 ? VectorType::get(count, element) : element,
                      lanes);
}

Value accessByChannelType(Instruction &in, Value channel, Type type,
                          function_ref<Value(bool isUnsigned)> access) {
  using Channel = ImageChannelDataType;
  constexpr int64_t first = llvm::to_underlying(Channel::SignedInt8),
                    last = llvm::to_underlying(Channel::SignedInt32);
  Value isUnsigned = in.ugt(in.sub(channel, first), last - first);

  SmallVector<Value> results;
  if (type)
    results.push_back(in.poison(type));
  for (bool forUnsigned : {true, false})
    results = in.ifThen(forUnsigned ? isUnsigned : in.bitNot(isUnsigned),
                        results, [&] {
                          Value result = access(forUnsigned);
                          return SmallVector<Value>(result ? 1 : 0, result);
                        });
  return type ? results.front() : nullptr;
}

/// Takes a read or a write, whose image operands start at `mask`.
static Outcome callAccess(Instruction &in, unsigned mask) {
  using Bit = ImageOperands;
  ImageType image = getImageType(in);
  auto bits = static_cast<Bit>(mask < in.size() ? in.getLiteral(mask) : 0);
  Bit extension = bits & (Bit::SignExtend | Bit::ZeroExtend);
  bits =
      bitEnumClear(bits, Bit::SignExtend | Bit::ZeroExtend | Bit::Nontemporal);
  bool isSampled = in.inst == Inst::ImageSampleExplicitLod;
  Type element = getElementTypeOrSelf(in.type ? in.type : in[2].getType());
  StringRef suffix = element.isF32()         ? "f"
                     : element.isF16()       ? "h"
                     : element.isInteger(32) ? "i"
                                             : "";
  if (suffix.empty() || getWidth(in[1]) != 32 ||
      !llvm::is_contained({Bit::None, Bit::Lod, Bit::Grad, Bit::Sample}, bits))
    return std::nullopt;

  // Level 0 needs no extension. Only a sampler reads any other, and by a float.
  ArrayRef<Value> selectors =
      ArrayRef(in.values).drop_front(std::min<size_t>(mask + 1, in.size()));
  if (bits == Bit::Lod && (matchPattern(selectors[0], m_AnyZeroFloat()) ||
                           matchPattern(selectors[0], m_Zero())))
    selectors = {};
  else if ((bits == Bit::Lod || bits == Bit::Grad) && in.type &&
           !(isSampled && getElementTypeOrSelf(in[1]).isF32()))
    return std::nullopt;

  SmallVector<Argument> arguments = {in[0]};
  if (isSampled)
    arguments = {in.member(in[0], 0), in.member(in[0], 1)};
  arguments.push_back(fitLanes(in, in[1], getRank(image) + image.getArrayed()));
  for (Value selector : selectors)
    arguments.push_back(
        bits == Bit::Grad ? fitLanes(in, selector, getRank(image)) : selector);
  unsigned lanes = image.getDepth() == 1 ? 1 : 4;
  Type result;
  if (in.type)
    result = lanes > 1 ? VectorType::get(lanes, element) : element;
  else
    arguments.emplace_back(fitLanes(in, in[2], lanes));
  auto access = [&](bool isUnsigned) {
    if (!result)
      arguments.back().isUnsigned = isUnsigned;
    return in.call(Twine(result ? "read_image" : "write_image") +
                       (isUnsigned ? "u" : "") + suffix,
                   result, arguments);
  };
  // OpenCL C has no function that takes the sign from the image's format.
  auto getChannel = [&] {
    return in.sub(in.call(getBuiltinName(Family::Image, Inst::ImageQueryFormat),
                          in.getInt(32), {arguments.front().value}),
                  kFirstChannelType);
  };
  Value texel =
      element.isInteger() && extension == Bit::None
          ? accessByChannelType(in, getChannel(), result, access)
          : access(element.isInteger() && extension == Bit::ZeroExtend);
  if (!result || result == in.type)
    return texel;
  // A depth is also the texel (depth, 0, 0, 1).
  SmallVector<Value> components = in.lanes(texel);
  if (lanes == 1)
    components.append({in.zero(element), in.zero(element),
                       element.isInteger() ? in.constant(element, 1)
                                           : in.floatConstant(element, 1.0)});
  components.resize(getLaneCount(in.type), in.zero(element));
  return in.joinLanes(in.type, components);
}

static Outcome callSize(Instruction &in) {
  static constexpr StringLiteral kExtents[] = {
      "get_image_width", "get_image_height", "get_image_depth"};
  ImageType image = getImageType(in);
  unsigned rank = getRank(image);
  if ((in.size() > 1 && in.getKnown(1) != 0U) ||
      getLaneCount(in.type) != rank + image.getArrayed())
    return std::nullopt;
  SmallVector<Value> lanes;
  for (unsigned lane = 0; lane < getLaneCount(in.type); ++lane) {
    Value extent = lane < rank ? in.call(kExtents[lane], in.getInt(32), {in[0]})
                               : in.call("get_image_array_size",
                                         in.module.sizeType, {in[0]});
    lanes.push_back(in.resize(extent, getWidth(in.type)));
  }
  return in.joinLanes(in.type, lanes);
}

/// `first` is OpenCL's number for the answer that SPIR-V numbers zero.
static Outcome callQuery(Instruction &in, int64_t first) {
  if (!in.type.isInteger())
    return std::nullopt;
  Value answer =
      in.call(getBuiltinName(Family::Image, in.inst), in.getInt(32), {in[0]});
  return in.resize(in.sub(answer, first), getWidth(in.type));
}

Outcome callOpenCLImage(Instruction &in) {
  switch (in.inst) {
  case Inst::SampledImage:
    return in.compose(in.type, in.values);
  case Inst::Image:
    return in.member(in[0], 0);
  case Inst::ImageSampleExplicitLod:
  case Inst::ImageRead:
  case Inst::ImageFetch:
    return callAccess(in, 2);
  case Inst::ImageWrite:
    return callAccess(in, 3);
  case Inst::ImageQuerySize:
  case Inst::ImageQuerySizeLod:
    return callSize(in);
  case Inst::ImageQueryOrder:
    return callQuery(in, kFirstChannelOrder);
  case Inst::ImageQueryFormat:
    return callQuery(in, kFirstChannelType);
  case Inst::ImageQueryLevels:
  case Inst::ImageQuerySamples:
    return callQuery(in, 0);
  default:
    return std::nullopt;
  }
}

} // namespace mlir::spv::to_llvm
