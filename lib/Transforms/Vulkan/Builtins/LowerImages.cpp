//===- LowerImages.cpp - OpenCL's images and samplers as Vulkan's ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
//
// Vulkan's samplers for unnormalized coordinates serve only plain 1D and 2D
// images, and nearest texels would suffer from rounding if they were scaled as
// they are. So every sampler is normalized, and the kernel divides by the
// image's size, after it has moved to the centre of a texel.
//
//===----------------------------------------------------------------------===//

#include "Choices.h"
#include "Handles.h"
#include "SpvDialect/Transforms/Vulkan/Passes.h"
#include "mlir/IR/Matchers.h"

namespace mlir::spv {
#define GEN_PASS_DEF_LOWERIMAGESPASS
#include "SpvDialect/Transforms/Vulkan/Passes.h.inc"
} // namespace mlir::spv

namespace mlir::spv::shader {

using Call = spvk::InstOp;

/// SPIR-V's ImageOperands.
static constexpr uint32_t kLod = 0x2, kSignExtend = 0x1000,
                          kZeroExtend = 0x2000;
/// The bits of a sampler in OpenCL C.
static constexpr uint32_t kNormalized = 0x1, kAddressing = 0xe, kNearest = 0x10,
                          kLinear = 0x20;

static bool isCallOf(Value value, Inst inst, size_t operandCount) {
  Operation *op = value.getDefiningOp();
  return getInst(op) == inst && op->getNumOperands() == operandCount;
}

static size_t countLanes(Type type) {
  if (!getElementTypeOrSelf(type).isIntOrFloat())
    return 0;
  return isa<VectorType>(type) ? getMemberCount(type) : 1;
}

static bool isKernelHandle(Type type) {
  return Image::isOpenCL(type) || isHandle(type, "Sampler");
}

static bool isAccess(const InstInfo &info) {
  return llvm::is_contained({Inst::ImageRead, Inst::ImageFetch,
                             Inst::ImageWrite, Inst::ImageSampleExplicitLod},
                            info.inst);
}

static bool isQuery(const InstInfo &info) {
  return info.is(InstInfo::ImageQuery) && info.inst != Inst::ImageQueryLod;
}

static std::optional<uint32_t> getLiteralBits(Value sampler) {
  if (!isCallOf(sampler, Inst::ConstantSampler, 3))
    return std::nullopt;
  SmallVector<uint32_t> fields;
  for (Value operand : sampler.getDefiningOp()->getOperands())
    if (std::optional<APInt> field = getConstant(operand))
      fields.push_back(field->getLimitedValue(7));
  if (fields.size() != 3)
    return std::nullopt;
  return fields[0] << 1 | (fields[1] ? kNormalized : 0) |
         (fields[2] ? kLinear : kNearest);
}

static BlockArgument getKernelArgument(Value value) {
  auto argument = dyn_cast<BlockArgument>(value);
  return argument && argument.getOwner()->isEntryBlock() ? argument : nullptr;
}

namespace {
/// A call whose image has been looked at before any type changed.
struct Site {
  Value image, sampler;
};

class KernelLowering {
public:
  KernelLowering(LLVM::LLVMFuncOp kernel, Helpers &helpers,
                 std::map<uint32_t, LLVM::GlobalOp> &literalSamplers,
                 const LowerImagesPassOptions &options)
      : kernel(kernel), helpers(helpers), literalSamplers(literalSamplers),
        handles(kernel, options) {}

  LogicalResult run();

private:
  LogicalResult collect(Call call, const InstInfo &info);
  void eraseLeftovers();
  Value dispatch(Emitter &e, Value handle, Type type,
                 function_ref<Value(Value)> emit);
  FailureOr<Value> lower(Emitter &e, Call call, const InstInfo &info);
  Value lowerQuery(Emitter &e, Call call, Inst inst, BlockArgument image);
  Value lowerAccess(Emitter &e, Call call, Inst inst, BlockArgument image,
                    Value sampler);
  Value sample(Emitter &e, Type type, Value view, Value sampler,
               Value coordinate, ValueRange rest);
  Value loadLiteralSampler(Emitter &e, uint32_t bits);

  LLVM::LLVMFuncOp kernel;
  Helpers &helpers;
  std::map<uint32_t, LLVM::GlobalOp> &literalSamplers;
  KernelHandles handles;
  DenseMap<Operation *, Site> sites;
  DenseMap<Value, uint32_t> numbers;
  Choices choices{[this](Value handle) {
    return numbers.try_emplace(handle, numbers.size()).first->second;
  }};
};
} // namespace

static Type getTexelType(Call call, Inst inst) {
  return inst == Inst::ImageWrite ? call.getArgs()[2].getType()
                                  : call.getType(0);
}

LogicalResult KernelLowering::collect(Call call, const InstInfo &info) {
  if (call.getArgs().empty())
    return success();
  Site site = {call.getArgs()[0], nullptr};
  if (isCallOf(site.image, Inst::SampledImage, 2))
    site = {site.image.getDefiningOp()->getOperand(0),
            site.image.getDefiningOp()->getOperand(1)};
  if (!Image::isOpenCL(site.image.getType()))
    return emitError(
        call.getLoc(),
        "a kernel that takes OpenCL's images can use no others, and must "
        "pair an image with its sampler right where it samples");
  for (Value image : choices.getAlternatives(site.image)) {
    if (!getKernelArgument(image))
      return emitError(call.getLoc(),
                       "on Vulkan an image must come from an argument of the "
                       "kernel, and not from memory or a call");
    if (isAccess(info))
      handles.noteAccess(getKernelArgument(image),
                         info.inst == Inst::ImageWrite);
  }
  if (bool(site.sampler) != (info.inst == Inst::ImageSampleExplicitLod))
    return emitError(call.getLoc())
           << info.name << (site.sampler ? " takes no" : " needs a")
           << " sampler";
  if (site.sampler)
    for (Value sampler : choices.getAlternatives(site.sampler))
      if (!getKernelArgument(sampler) && !getLiteralBits(sampler))
        return emitError(call.getLoc(),
                         "on Vulkan a sampler must be a constant or an "
                         "argument of the kernel");
  sites[call] = site;
  return success();
}

/// Emits the code for each alternative of `handle`, under its own condition.
Value KernelLowering::dispatch(Emitter &e, Value handle, Type type,
                               function_ref<Value(Value)> emit) {
  SmallVector<Value> alternatives = choices.getAlternatives(handle);
  if (alternatives.size() == 1)
    return emit(alternatives[0]);
  Value number = choices.emitNumber(e, handle);
  SmallVector<Value> results;
  if (type)
    results.push_back(e.zero(type));
  for (Value alternative : alternatives)
    results = e.ifThen(e.eq(number, choices.emitNumber(e, alternative)),
                       results, [&] {
                         Value result = emit(alternative);
                         return SmallVector<Value>(results.size(), result);
                       });
  return type ? results[0] : nullptr;
}

/// The extent of each dimension, and then the number of layers.
static Value emitSize(Emitter &e, Value view, Value level = nullptr) {
  Image image(view.getType());
  Type type = e.getI32Type();
  if (int64_t lanes = image.getRank() + image.isArray(); lanes > 1)
    type = VectorType::get(lanes, type);
  if (!image.hasLevels())
    return e.instruction(Inst::ImageQuerySize, type, view);
  return e.instruction(Inst::ImageQuerySizeLod, type,
                       {view, level ? level : e.word(0)});
}

Value KernelLowering::lowerQuery(Emitter &e, Call call, Inst inst,
                                 BlockArgument image) {
  constexpr int kFirstOrder = 0x10B0, kFirstType = 0x10D0;
  Value view = handles.getView(image, std::nullopt);
  Value result;
  if (inst == Inst::ImageQueryOrder)
    result =
        e.sub(handles.getDerived(image, abi::Derivation::What::ChannelOrder),
              kFirstOrder);
  else if (inst == Inst::ImageQueryFormat)
    result =
        e.sub(handles.getDerived(image, abi::Derivation::What::ChannelType),
              kFirstType);
  else if (inst == Inst::ImageQuerySize || inst == Inst::ImageQuerySizeLod)
    result = emitSize(
        e, view,
        call.getArgs().size() > 1 ? e.resize(call.getArgs()[1], 32) : nullptr);
  else if (inst == Inst::ImageQueryLevels && !Image(view.getType()).hasLevels())
    result = e.word(1);
  else
    result = e.instruction(inst, e.getI32Type(), view);
  return e.resize(result, getWidth(call.getType(0)));
}

Value KernelLowering::loadLiteralSampler(Emitter &e, uint32_t bits) {
  LLVM::GlobalOp &global = literalSamplers[bits];
  if (!global) {
    global = helpers.addGlobal(
        "__spv_sampler_" + Twine(bits),
        LLVM::LLVMTargetExtType::get(e.getContext(), "spirv.Sampler", {}, {}),
        kPrivateSpace, LLVM::Linkage::External);
    abi::Resource resource;
    resource.role = abi::Resource::Role::LiteralSampler;
    resource.value = bits;
    spvk::kResource.set(global, resource);
  }
  return e.create<LLVM::LoadOp>(global.getType(),
                                e.create<LLVM::AddressOfOp>(global));
}

/// Extends or truncates each lane to `scalar`, which is of the same kind.
static Value convert(Emitter &e, Value value, Type scalar, bool isSigned) {
  Type type = withElement(value.getType(), scalar);
  if (isa<IntegerType>(scalar) || type == value.getType())
    return e.resize(value, scalar.getIntOrFloatBitWidth(), isSigned);
  return e.createNamed(getWidth(type) > getWidth(value) ? "fpext" : "fptrunc",
                       type, value);
}

Value KernelLowering::sample(Emitter &e, Type type, Value view, Value sampler,
                             Value coordinate, ValueRange rest) {
  Image image(view.getType());
  Type real = e.getF32Type();
  std::optional<uint32_t> literal = getLiteralBits(sampler);
  Value bits = literal ? e.word(*literal)
                       : handles.getDerived(getKernelArgument(sampler),
                                            abi::Derivation::What::SamplerBits);
  bool isInteger = getElementTypeOrSelf(coordinate.getType()).isInteger();
  SmallVector<Value> lanes = e.lanes(coordinate);
  for (Value &lane : lanes)
    lane = isInteger ? e.create<LLVM::SIToFPOp>(real, lane)
                     : convert(e, lane, real, false);

  if (isInteger || !literal || !(*literal & kNormalized)) {
    SmallVector<Value> size = e.lanes(emitSize(e, view));
    for (unsigned axis = 0; axis < image.getRank(); ++axis) {
      Value centre = e.create<LLVM::FAddOp>(
          isInteger ? lanes[axis] : e.intrinsic("floor", lanes[axis]),
          e.floatConstant(real, 0.5));
      Value place = isInteger ? centre
                              : e.select(e.ne(e.bitAnd(bits, kLinear), 0),
                                         lanes[axis], centre);
      auto scaled = e.create<LLVM::FDivOp>(
          place, e.create<LLVM::UIToFPOp>(real, size[axis]));
      scaled.setFastmathFlags(LLVM::FastmathFlags::arcp);
      lanes[axis] = isInteger ? scaled
                              : e.select(e.ne(e.bitAnd(bits, kNormalized), 0),
                                         lanes[axis], scaled.getResult());
    }
  }

  Value object = literal ? loadLiteralSampler(e, *literal) : sampler;
  SmallVector<Value> operands = {nullptr, e.joinLanes(lanes)};
  llvm::append_range(operands, rest);
  operands[0] =
      e.instruction(Inst::SampledImage,
                    LLVM::LLVMTargetExtType::get(
                        type.getContext(), "spirv.SampledImage",
                        image.type.getTypeParams(), image.type.getIntParams()),
                    {view, object});
  return e.instruction(Inst::ImageSampleExplicitLod, type, operands);
}

Value KernelLowering::lowerAccess(Emitter &e, Call call, Inst inst,
                                  BlockArgument image, Value sampler) {
  bool isWrite = inst == Inst::ImageWrite;
  SmallVector<Value> rest(call.getArgs().drop_front(isWrite ? 3 : 2));
  uint32_t mask =
      rest.empty() ? 0 : getConstant(rest[0]).value_or(APInt()).getZExtValue();
  Type given = getTexelType(call, inst);
  bool isSigned =
      mask & kSignExtend || (!(mask & kZeroExtend) && call.getSignedTexels());
  Texel texel = isa<FloatType>(getElementTypeOrSelf(given)) ? Texel::Float
                : isSigned                                  ? Texel::Signed
                                                            : Texel::Unsigned;
  Value view = handles.getView(image, texel);
  Image type(view.getType());
  Type scalar = type.type.getTypeParams()[0],
       vector = VectorType::get(4, scalar);

  // The image's type now says what these did.
  mask &= ~(kSignExtend | kZeroExtend);
  if (mask)
    rest[0] = e.word(mask);
  else
    rest.clear();
  SmallVector<Value> lanes = e.lanes(call.getArgs()[1]);
  lanes.truncate(type.getRank() + type.isArray());
  Value coordinate = e.joinLanes(lanes);

  // A sampler that neither filters nor handles edges does nothing to integers.
  if (sampler && getElementTypeOrSelf(coordinate.getType()).isInteger() &&
      mask == kLod &&
      !(getLiteralBits(sampler).value_or(kAddressing) &
        (kAddressing | kLinear)) &&
      matchPattern(rest[1], m_AnyZeroFloat())) {
    sampler = nullptr;
    rest.clear();
  }
  Value result;
  if (sampler) {
    result = sample(e, vector, view, sampler, coordinate, rest);
  } else {
    SmallVector<Value> operands = {view,
                                   e.resize(coordinate, 32, /*isSigned=*/true)};
    if (isWrite) {
      SmallVector<Value> channels =
          e.lanes(convert(e, call.getArgs()[2], scalar, isSigned));
      channels.resize(4, channels[0]);
      operands.push_back(e.joinLanes(channels));
    }
    if (rest.empty() && type.hasLevels())
      rest = {e.word(kLod), e.word(0)};
    llvm::append_range(operands, rest);
    if (isWrite)
      return e.instruction(inst, nullptr, operands);
    result =
        e.instruction(type.isStorage() ? Inst::ImageRead : Inst::ImageFetch,
                      vector, operands);
  }
  if (size_t count = countLanes(given); count < 4)
    result = e.joinLanes(ArrayRef<Value>(e.members(result)).take_front(count));
  return convert(e, result, getElementTypeOrSelf(given), isSigned);
}

FailureOr<Value> KernelLowering::lower(Emitter &e, Call call,
                                       const InstInfo &info) {
  Site site = sites.lookup(call);
  // A new call may get the address of this one.
  sites.erase(call);
  Image image(site.image.getType());
  size_t rank = image.getRank() + image.isArray();
  bool isValid = false;
  if (isAccess(info)) {
    Type coordinate = call.getArgs()[1].getType();
    size_t channels = countLanes(getTexelType(call, info.inst));
    isValid = countLanes(coordinate) >= rank &&
              (site.sampler || getElementTypeOrSelf(coordinate).isInteger()) &&
              channels >= 1 && channels <= 4 &&
              (!site.sampler || call.getArgs().size() > 3);
  } else {
    isValid =
        getElementTypeOrSelf(call.getType(0)).isInteger() &&
        countLanes(call.getType(0)) == (info.name.contains("Size") ? rank : 1);
  }
  if (!isValid)
    return emitError(call.getLoc())
           << "the types of this " << info.name << " do not fit its image";

  Type type = call.getNumResults() ? call.getType(0) : nullptr;
  bool samplesStorage = false;
  Value result = dispatch(e, site.image, type, [&](Value one) {
    BlockArgument argument = getKernelArgument(one);
    if (!isAccess(info))
      return lowerQuery(e, call, info.inst, argument);
    if (!site.sampler)
      return lowerAccess(e, call, info.inst, argument, nullptr);
    Value read = dispatch(e, site.sampler, type, [&](Value sampler) {
      return lowerAccess(e, call, info.inst, argument, sampler);
    });
    samplesStorage |= !Image(argument.getType()).hasLevels();
    return read;
  });
  if (samplesStorage)
    return emitError(call.getLoc(), "Vulkan samples only read-only images that "
                                    "are neither buffers nor multisampled");
  return result;
}

/// Erases what is left of OpenCL's handles, which nothing else may use.
void KernelLowering::eraseLeftovers() {
  auto eraseUnused = [&](Inst inst) {
    kernel.walk([&](Call call) {
      if (call.getInst() == inst && call->use_empty())
        call.erase();
    });
  };
  eraseUnused(Inst::SampledImage);
  eraseChoices(kernel.getBody(), isKernelHandle);
  eraseUnused(Inst::ConstantSampler);
  kernel.walk([](Operation *op) {
    if (isa<LLVM::UndefOp, LLVM::PoisonOp>(op) && op->use_empty())
      op->erase();
  });
}

LogicalResult KernelLowering::run() {
  WalkResult collected = kernel.walk([&](Operation *op) -> WalkResult {
    auto call = dyn_cast<Call>(op);
    const InstInfo *info = call ? &call.getInfo() : nullptr;
    if (info && (isAccess(*info) || isQuery(*info)))
      return collect(call, *info);
    if (auto debug = dyn_cast<LLVM::DbgValueOp>(op);
        debug && isKernelHandle(debug.getValue().getType())) {
      op->erase();
      return WalkResult::advance();
    }
    if (isa<LLVM::SelectOp, BranchOpInterface>(op) ||
        (info && info->inst == Inst::SampledImage) ||
        llvm::none_of(op->getOperandTypes(), isKernelHandle))
      return WalkResult::advance();
    return emitError(
        op->getLoc(),
        "on Vulkan an image or a sampler can only be chosen, read, written and "
        "queried; it cannot be kept in memory or passed on");
  });
  if (collected.wasInterrupted())
    return failure();
  // The queries come last, and take whichever view the accesses have made.
  for (auto filter : {isAccess, isQuery})
    if (failed(replaceInstructions(
            kernel, helpers,
            [&](Call call) {
              return filter(call.getInfo()) && sites.contains(call);
            },
            [&](Emitter &e, Call call) {
              return lower(e, call, call.getInfo());
            })))
      return failure();
  handles.finish();
  eraseLeftovers();
  return success();
}

namespace {
struct LowerImages : impl::LowerImagesPassBase<LowerImages> {
  using Base::Base;

  LogicalResult run(ModuleOp module) override {
    Helpers helpers(module);
    std::map<uint32_t, LLVM::GlobalOp> literalSamplers;
    LowerImagesPassOptions options = {readsNeedFormat, writesNeedFormat};
    for (auto function : module.getOps<LLVM::LLVMFuncOp>()) {
      if (function.isExternal() ||
          llvm::none_of(function.getArgumentTypes(), Image::isOpenCL))
        continue;
      if (function.getCConv() != LLVM::CConv::SPIR_KERNEL) {
        emitError(function.getLoc(), "on Vulkan '")
            << function.getSymName()
            << "' must be inlined, since it takes an image, but its kernel "
               "would grow too large";
        return failure();
      }
      if (failed(KernelLowering(function, helpers, literalSamplers, options)
                     .run()))
        return failure();
    }
    return success();
  }
};
} // namespace

} // namespace mlir::spv::shader
