//===- Images.cpp - Image and sampler builtins ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "BuiltinCall.h"
#include "SpvDialect/Conversion/Builtins/Names.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::builtins;

namespace {

/// SPIR-V's ImageOperands.
enum ImageOperand : uint8_t { kLod = 0x2, kGrad = 0x4, kSample = 0x40 };

/// The parameters of a `spirv.Image` type.
struct Image {
  enum Dim : uint8_t { k1D, k2D, k3D, kBuffer = 5 };

  explicit Image(Value value)
      : type(cast<LLVM::LLVMTargetExtType>(value.getType())) {}

  static bool classof(Type type) {
    auto image = dyn_cast<LLVM::LLVMTargetExtType>(type);
    return image && image.getExtTypeName() == "spirv.Image" &&
           image.getIntParams().size() >= 6;
  }

  unsigned getDim() const { return type.getIntParams()[0]; }
  bool isArray() const { return type.getIntParams()[2]; }
  bool isMultisampled() const { return type.getIntParams()[3]; }
  unsigned getRank() const {
    return getDim() == k3D ? 3 : getDim() == k1D || getDim() == kBuffer ? 1 : 2;
  }

  LLVM::LLVMTargetExtType type;
};

} // namespace

static Type getSamplerType(MLIRContext *context) {
  return LLVM::LLVMTargetExtType::get(context, "spirv.Sampler", {}, {});
}

/// Makes a sampler from OpenCL's bit field.
static Value emitSampler(BuiltinCall &call, Value bits) {
  std::optional<uint64_t> value = getNumber(bits);
  unsigned addressing = value.value_or(0) >> 1 & 7;
  constexpr unsigned kLastAddressingMode = 4, kLinearFilter = 0x20;
  if (!value || addressing > kLastAddressingMode) {
    call.refuse() << "needs a sampler that is a valid constant or an argument "
                     "of the kernel";
    return nullptr;
  }
  return call.emit(Inst::ConstantSampler, getSamplerType(call.getContext()),
                   {call.word(addressing), call.word(*value & 1),
                    call.word((*value & kLinearFilter) != 0)});
}

/// SPIR 1.2 passes a sampler to a kernel as an integer. Gives such an argument,
/// if only reads use it, the type that it stands for.
static void retypeSamplerArgument(Value sampler) {
  auto argument = dyn_cast<BlockArgument>(sampler);
  if (!argument || !argument.getOwner()->isEntryBlock() ||
      !llvm::all_of(sampler.getUsers(), [](Operation *user) {
        auto call = dyn_cast<LLVM::CallOp>(user);
        return call && call.getCallee().value_or("").contains("read_image");
      }))
    return;
  auto kernel = cast<LLVM::LLVMFuncOp>(argument.getOwner()->getParentOp());
  if (kernel.getCConv() != LLVM::CConv::SPIR_KERNEL)
    return;
  sampler.setType(getSamplerType(kernel.getContext()));
  kernel.setFunctionType(LLVM::LLVMFunctionType::get(
      kernel.getFunctionType().getReturnType(),
      llvm::to_vector(argument.getOwner()->getArgumentTypes())));
}

static Value lowerSampledRead(BuiltinCall &call, Inst inst) {
  if (isa<IntegerType>(call[1].getType()))
    retypeSamplerArgument(call[1]);
  Value sampler = isa<IntegerType>(call[1].getType())
                      ? emitSampler(call, call[1])
                      : call[1];
  if (!sampler)
    return nullptr;
  LLVM::LLVMTargetExtType image = Image(call[0]).type;
  Type sampled =
      LLVM::LLVMTargetExtType::get(call.getContext(), "spirv.SampledImage",
                                   image.getTypeParams(), image.getIntParams());

  SmallVector<Value> operands = {
      call.emit(Inst::SampledImage, sampled, {call[0], sampler}), call[2],
      call.word(call.size() == 5 ? kGrad : kLod)};
  llvm::append_range(operands, llvm::drop_begin(call.arguments, 3));
  if (call.size() == 3)
    operands.push_back(call.floatConstant(call.getF32Type(), 0));

  // Sampling gives four lanes even from a depth image.
  Type texel = VectorType::get(4, getElementTypeOrSelf(call.resultType));
  Value result = call.emit(inst, texel, operands);
  return texel == call.resultType ? result : call.getLane(result, 0);
}

/// Appends the level or sample that is the call's third argument.
static void appendSelector(BuiltinCall &call,
                           SmallVectorImpl<Value> &operands) {
  operands.append(
      {call.word(Image(call[0]).isMultisampled() ? kSample : kLod), call[2]});
}

static Value lowerRead(BuiltinCall &call, Inst inst) {
  SmallVector<Value> operands = {call[0], call[1]};
  if (call.size() == 3)
    appendSelector(call, operands);
  return call.emit(inst, call.resultType, operands);
}

static Value lowerWrite(BuiltinCall &call, Inst inst) {
  SmallVector<Value> operands = {call[0], call[1], call.arguments.back()};
  if (call.size() == 4)
    appendSelector(call, operands);
  return call.emit(inst, nullptr, operands);
}

/// The extent of each dimension, and then the number of layers.
static Value querySize(BuiltinCall &call) {
  Image image(call[0]);
  Type type =
      getVectorOrScalar(call.getI32Type(), image.getRank() + image.isArray());
  if (image.getDim() == Image::kBuffer || image.isMultisampled())
    return call.emit(Inst::ImageQuerySize, type, call[0]);
  return call.emit(Inst::ImageQuerySizeLod, type, {call[0], call.word(0)});
}

static constexpr int kLayers = -1;

template <int Dimension>
static Value lowerExtent(BuiltinCall &call, Inst) {
  Image image(call[0]);
  int rank = image.getRank();
  if (Dimension == kLayers ? !image.isArray() : Dimension >= rank) {
    call.refuse() << "asks for a dimension that the image lacks";
    return nullptr;
  }
  return call.resize(
      call.getLane(querySize(call), Dimension == kLayers ? rank : Dimension),
      getWidth(call.resultType));
}

static Value lowerExtents(BuiltinCall &call, Inst) {
  Value size = querySize(call);
  SmallVector<Value> lanes;
  for (unsigned lane = 0; lane < getLaneCount(call.resultType); ++lane)
    lanes.push_back(lane < Image(call[0]).getRank() ? call.getLane(size, lane)
                                                    : call.word(0));
  return call.resize(call.join(lanes), getWidth(call.resultType));
}

/// SPIR-V numbers these from zero, and OpenCL from `First`.
template <int First>
static Value lowerEnumQuery(BuiltinCall &call, Inst inst) {
  return call.create<LLVM::AddOp>(call.emit(inst, call.resultType, call[0]),
                                  call.constant(call.resultType, First));
}

static constexpr Builtin kImages[] = {
    {"read_image", "XhhX|F|F", lowerSampledRead, Inst::ImageSampleExplicitLod},
    {"read_image", "XhI|w", lowerRead, Inst::ImageRead},
    {"write_image", "vhIX|X", lowerWrite, Inst::ImageWrite},
    {"get_image_width", "wh", lowerExtent<0>},
    {"get_image_height", "wh", lowerExtent<1>},
    {"get_image_depth", "wh", lowerExtent<2>},
    {"get_image_array_size", "wh", lowerExtent<kLayers>},
    {"get_image_dim", "Ih", lowerExtents},
    {"get_image_channel_order", "wh", lowerEnumQuery<0x10B0>,
     Inst::ImageQueryOrder},
    {"get_image_channel_data_type", "wh", lowerEnumQuery<0x10D0>,
     Inst::ImageQueryFormat},
    {"get_image_num_samples", "wh", nullptr, Inst::ImageQuerySamples},
    {"get_image_num_mip_levels", "wh", nullptr, Inst::ImageQueryLevels},
};

Lowering builtins::findImage(const Signature &signature) {
  StringRef name = signature.getName();
  if (name == "__translate_sampler_initializer" && signature.matches("hw"))
    return [](BuiltinCall &call) { return emitSampler(call, call[0]); };
  if (signature.getNumParameters() == 0 ||
      !Image::classof(signature.getType().getParamType(0)))
    return nullptr;

  if (name.starts_with("read_") || name.starts_with("write_")) {
    if (!name.consume_back("f") && !name.consume_back("h") &&
        !name.consume_back("ui") && !name.consume_back("i"))
      return nullptr;
    // SPIR 1.2 passes a sampler as an integer.
    if (name == "read_image" && signature.matches("XhwX|F|F") &&
        signature.getSourceType(1).getName() == "ocl_sampler")
      return [](BuiltinCall &call) {
        return lowerSampledRead(call, Inst::ImageSampleExplicitLod);
      };
  }
  return findInTable(kImages, name, signature);
}

StringRef builtins::getImageName(Inst inst) { return findName(kImages, inst); }
