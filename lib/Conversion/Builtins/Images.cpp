//===- Images.cpp - Image and sampler builtins ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/Builtins/Images.h"
#include "BuiltinCall.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::builtins;

static bool isImage(Type type) {
  return isHandle(type, "Image") &&
         Image(type).type.getIntParams().size() > kImageFormat;
}

static Type getSamplerType(MLIRContext *context) {
  return LLVM::LLVMTargetExtType::get(context, "spirv.Sampler", {}, {});
}

/// Makes a sampler from OpenCL's bit field.
static Value emitSampler(BuiltinCall &call, Value bits) {
  std::optional<uint64_t> value = getNumber(bits);
  unsigned addressing =
      (value.value_or(0) & kSamplerAddressing) >> kSamplerAddressingShift;
  if (!value || !symbolizeSamplerAddressingMode(addressing)) {
    call.refuse() << "needs a sampler that is a valid constant or an argument "
                     "of the kernel";
    return nullptr;
  }
  return call.emit(
      Inst::ConstantSampler, getSamplerType(call.getContext()),
      {call.word(addressing), call.word(*value & kSamplerNormalized),
       call.word(*value & kSamplerLinear ? SamplerFilterMode::Linear
                                         : SamplerFilterMode::Nearest)});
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
  LLVM::LLVMTargetExtType image = Image(call[0].getType()).type;
  Type sampled =
      LLVM::LLVMTargetExtType::get(call.getContext(), "spirv.SampledImage",
                                   image.getTypeParams(), image.getIntParams());

  SmallVector<Value> operands = {
      call.emit(Inst::SampledImage, sampled, {call[0], sampler}), call[2],
      call.word(call.size() == 5 ? ImageOperands::Grad : ImageOperands::Lod)};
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
  operands.append({call.word(Image(call[0].getType()).isMultisampled()
                                 ? ImageOperands::Sample
                                 : ImageOperands::Lod),
                   call[2]});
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
  Image image(call[0].getType());
  Type type =
      getVectorOrScalar(call.getI32Type(), image.getRank() + image.isArray());
  if (image.isBuffer() || image.isMultisampled())
    return call.emit(Inst::ImageQuerySize, type, call[0]);
  return call.emit(Inst::ImageQuerySizeLod, type, {call[0], call.word(0)});
}

static constexpr int kLayers = -1;

template <int Dimension>
static Value lowerExtent(BuiltinCall &call, Inst) {
  Image image(call[0].getType());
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
    lanes.push_back(lane < Image(call[0].getType()).getRank()
                        ? call.getLane(size, lane)
                        : call.word(0));
  return call.resize(call.join(lanes), getWidth(call.resultType));
}

static Value lowerImageInstruction(BuiltinCall &call, Inst inst) {
  if (inst == Inst::ImageSampleExplicitLod)
    return lowerSampledRead(call, inst);
  if (inst == Inst::ImageRead)
    return lowerRead(call, inst);
  if (inst == Inst::ImageWrite)
    return lowerWrite(call, inst);
  Value answer = call.emit(inst, call.resultType, call[0]);
  if (inst != Inst::ImageQueryOrder && inst != Inst::ImageQueryFormat)
    return answer;
  int64_t first =
      inst == Inst::ImageQueryOrder ? kFirstChannelOrder : kFirstChannelType;
  return call.create<LLVM::AddOp>(answer,
                                  call.constant(call.resultType, first));
}

static constexpr Builtin kExtents[] = {
    {"get_image_width", "wh", lowerExtent<0>},
    {"get_image_height", "wh", lowerExtent<1>},
    {"get_image_depth", "wh", lowerExtent<2>},
    {"get_image_array_size", "wh", lowerExtent<kLayers>},
    {"get_image_dim", "Ih", lowerExtents},
};

Lowering builtins::findImage(const Signature &signature) {
  StringRef name = signature.getName();
  if (name == "__translate_sampler_initializer" && signature.matches("hw"))
    return [](BuiltinCall &call) { return emitSampler(call, call[0]); };
  if (signature.getNumParameters() == 0 ||
      !isImage(signature.getType().getParamType(0)))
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
  if (Lowering found = findInTable(kExtents, name, signature))
    return found;
  return findInFamily(Family::Image, name, signature, lowerImageInstruction);
}
