//===- LowerImages.cpp - OpenCL's images and samplers as Vulkan's ---------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Vulkan's samplers for unnormalized coordinates serve only plain 1D and 2D
// images, and nearest texels would suffer from rounding if they were scaled as
// they are. So every sampler is normalized, and the kernel divides by the
// image's size, after it has moved to the centre of a texel.
//
//===----------------------------------------------------------------------===//

#include "Choices.h"
#include "Handles.h"
#include "SpvDialect/Kernel/Analysis/Inventory.h"
#include "SpvDialect/Transforms/Vulkan/Passes.h"
#include "mlir/IR/Matchers.h"

namespace mlir::spv {
#define GEN_PASS_DEF_LOWERIMAGESPASS
#include "SpvDialect/Transforms/Vulkan/Passes.h.inc"
} // namespace mlir::spv

namespace mlir::spv::shader {

using namespace builtins;
using Call = spvk::InstOp;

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
  return isOpenCLImage(type) || isHandle(type, "Sampler");
}

static bool isAccess(const InstInfo &info) {
  return llvm::is_contained({Inst::ImageRead, Inst::ImageFetch,
                             Inst::ImageWrite, Inst::ImageSampleExplicitLod},
                            info.inst);
}

static bool isQuery(const InstInfo &info) {
  return info.is(InstInfo::ImageQuery) && info.inst != Inst::ImageQueryLod;
}

static bool isSizeQuery(Inst inst) {
  return inst == Inst::ImageQuerySize || inst == Inst::ImageQuerySizeLod;
}

/// OpenCL C's bit field for `sampler`, if that is a constant.
static std::optional<uint32_t> getLiteralBits(Value sampler) {
  if (!isCallOf(sampler, Inst::ConstantSampler, 3))
    return std::nullopt;
  SmallVector<uint32_t> fields;
  for (Value operand : sampler.getDefiningOp()->getOperands())
    if (std::optional<APInt> field = getConstant(operand))
      fields.push_back(field->getLimitedValue(7));
  if (fields.size() != 3)
    return std::nullopt;
  return encodeSampler(fields[0], fields[1], fields[2]);
}

static BlockArgument getKernelArgument(Value value) {
  auto argument = dyn_cast<BlockArgument>(value);
  return argument && argument.getOwner()->isEntryBlock() ? argument : nullptr;
}

namespace {
/// The image and sampler of a call, as they were before any type changed.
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
  Value dispatch(Emitter &emit, Value handle, Type type,
                 function_ref<Value(Value)> emitFor);
  FailureOr<Value> lower(Emitter &emit, Call call, const InstInfo &info);
  Value lowerQuery(Emitter &emit, Call call, Inst inst, BlockArgument image);
  Value lowerAccess(Emitter &emit, Call call, Inst inst, BlockArgument image,
                    Value sampler);
  Value fetch(Emitter &emit, Type type, Value view, Value sampler,
              Value coordinate, ValueRange rest);
  Value sample(Emitter &emit, Type type, Value view, Value sampler,
               Value coordinate, ValueRange rest);
  Value loadLiteralSampler(Emitter &emit, uint32_t bits);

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
  if (!isOpenCLImage(site.image.getType()))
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
Value KernelLowering::dispatch(Emitter &emit, Value handle, Type type,
                               function_ref<Value(Value)> emitFor) {
  SmallVector<Value> alternatives = choices.getAlternatives(handle);
  if (alternatives.size() == 1)
    return emitFor(alternatives[0]);
  Value number = choices.emitNumber(emit, handle);
  SmallVector<Value> results;
  if (type)
    results.push_back(emit.zero(type));
  for (Value alternative : alternatives)
    results = emit.ifThen(
        emit.eq(number, choices.emitNumber(emit, alternative)), results, [&] {
          Value result = emitFor(alternative);
          return SmallVector<Value>(results.size(), result);
        });
  return type ? results[0] : nullptr;
}

/// The extent of each dimension, and then the number of layers.
static Value emitSize(Emitter &emit, Value view, Value level = nullptr) {
  Image image(view.getType());
  Type type = emit.getI32Type();
  if (int64_t lanes = image.getRank() + image.isArray(); lanes > 1)
    type = VectorType::get(lanes, type);
  if (!image.hasLevels())
    return emit.instruction(Inst::ImageQuerySize, type, view);
  return emit.instruction(Inst::ImageQuerySizeLod, type,
                          {view, level ? level : emit.word(0)});
}

Value KernelLowering::lowerQuery(Emitter &emit, Call call, Inst inst,
                                 BlockArgument image) {
  Value view = handles.getView(image, std::nullopt);
  Value result;
  if (inst == Inst::ImageQueryOrder)
    result =
        emit.sub(handles.getDerived(image, abi::Derivation::What::ChannelOrder),
                 kFirstChannelOrder);
  else if (inst == Inst::ImageQueryFormat)
    result =
        emit.sub(handles.getDerived(image, abi::Derivation::What::ChannelType),
                 kFirstChannelType);
  else if (isSizeQuery(inst))
    result =
        emitSize(emit, view,
                 call.getArgs().size() > 1 ? emit.resize(call.getArgs()[1], 32)
                                           : nullptr);
  else if (inst == Inst::ImageQueryLevels && !Image(view.getType()).hasLevels())
    result = emit.word(1);
  else
    result = emit.instruction(inst, emit.getI32Type(), view);
  return emit.resize(result, getWidth(call.getType(0)));
}

Value KernelLowering::loadLiteralSampler(Emitter &emit, uint32_t bits) {
  LLVM::GlobalOp &global = literalSamplers[bits];
  if (!global) {
    global = helpers.addGlobal("__spv_sampler_" + Twine(bits),
                               LLVM::LLVMTargetExtType::get(
                                   emit.getContext(), "spirv.Sampler", {}, {}),
                               kPrivateSpace, LLVM::Linkage::External);
    abi::Resource resource;
    resource.role = abi::Resource::Role::LiteralSampler;
    resource.value = bits;
    spvk::kResource.set(global, resource);
  }
  return emit.create<LLVM::LoadOp>(global.getType(), emit.addressOf(global));
}

/// Extends or truncates each lane to `scalar`, which is of the same kind.
static Value convert(Emitter &emit, Value value, Type scalar, bool isSigned) {
  Type type = withElement(value.getType(), scalar);
  if (isa<IntegerType>(scalar) || type == value.getType())
    return emit.resize(value, scalar.getIntOrFloatBitWidth(), isSigned);
  return emit.createNamed(
      getWidth(type) > getWidth(value) ? "fpext" : "fptrunc", type, value);
}

Value KernelLowering::sample(Emitter &emit, Type type, Value view,
                             Value sampler, Value coordinate, ValueRange rest) {
  Image image(view.getType());
  Type real = emit.getF32Type();
  std::optional<uint32_t> literal = getLiteralBits(sampler);
  Value bits = literal ? emit.word(*literal)
                       : handles.getDerived(getKernelArgument(sampler),
                                            abi::Derivation::What::SamplerBits);
  bool isInteger = getElementTypeOrSelf(coordinate.getType()).isInteger();
  SmallVector<Value> lanes = emit.lanes(coordinate);
  for (Value &lane : lanes)
    lane = isInteger ? emit.create<LLVM::SIToFPOp>(real, lane)
                     : convert(emit, lane, real, false);

  if (isInteger || !literal || !(*literal & kSamplerNormalized)) {
    SmallVector<Value> size = emit.lanes(emitSize(emit, view));
    for (unsigned axis = 0; axis < image.getRank(); ++axis) {
      Value centre = emit.create<LLVM::FAddOp>(
          isInteger ? lanes[axis] : emit.intrinsic("floor", lanes[axis]),
          emit.floatConstant(real, 0.5));
      Value place =
          isInteger ? centre
                    : emit.select(emit.ne(emit.bitAnd(bits, kSamplerLinear), 0),
                                  lanes[axis], centre);
      auto scaled = emit.create<LLVM::FDivOp>(
          place, emit.create<LLVM::UIToFPOp>(real, size[axis]));
      scaled.setFastmathFlags(LLVM::FastmathFlags::arcp);
      lanes[axis] =
          isInteger
              ? scaled
              : emit.select(emit.ne(emit.bitAnd(bits, kSamplerNormalized), 0),
                            lanes[axis], scaled.getResult());
    }
  }

  Value object = literal ? loadLiteralSampler(emit, *literal) : sampler;
  SmallVector<Value> operands = {nullptr, emit.joinLanes(lanes)};
  llvm::append_range(operands, rest);
  operands[0] = emit.instruction(
      Inst::SampledImage,
      LLVM::LLVMTargetExtType::get(type.getContext(), "spirv.SampledImage",
                                   image.type.getTypeParams(),
                                   image.type.getIntParams()),
      {view, object});
  return emit.instruction(Inst::ImageSampleExplicitLod, type, operands);
}

/// Reads one texel with no sampler, or writes `texel` if there is one.
static Value accessTexel(Emitter &emit, Type type, Value view, Value coordinate,
                         Value texel = {}, ValueRange rest = {}) {
  Image image(view.getType());
  SmallVector<Value> operands = {
      view, emit.resize(coordinate, 32, /*isSigned=*/true)};
  if (texel) {
    SmallVector<Value> channels = emit.lanes(texel);
    channels.resize(4, channels[0]);
    operands.push_back(emit.joinLanes(channels));
  }
  if (rest.empty() && image.hasLevels())
    operands.append({emit.word(ImageOperands::Lod), emit.word(0)});
  llvm::append_range(operands, rest);
  if (texel)
    return emit.instruction(Inst::ImageWrite, nullptr, operands);
  return emit.instruction(
      image.isStorage() ? Inst::ImageRead : Inst::ImageFetch, type, operands);
}

/// Reads at an integer coordinate, where a sampler matters only outside the
/// image.
Value KernelLowering::fetch(Emitter &emit, Type type, Value view, Value sampler,
                            Value coordinate, ValueRange rest) {
  auto addressing = SamplerAddressingMode(
      (getLiteralBits(sampler).value_or(kSamplerAddressing) &
       kSamplerAddressing) >>
      kSamplerAddressingShift);
  if (addressing == SamplerAddressingMode::None &&
      !Image(view.getType()).isArray())
    return accessTexel(emit, type, view, coordinate);

  Value given = emit.resize(coordinate, 32, /*isSigned=*/true);
  Value last = emit.sub(emitSize(emit, view), 1);
  Value nearest = emit.intrinsic(
      "smin",
      {emit.intrinsic("smax", {given, emit.zero(given.getType())}), last});
  Value texel = accessTexel(emit, type, view, nearest);
  if (addressing == SamplerAddressingMode::None ||
      addressing == SamplerAddressingMode::ClampToEdge)
    return texel;
  // Only a sampler knows the border's colour, which depends on the format.
  Value isOutside = emit.zero(emit.getI1Type());
  for (Value differs : emit.lanes(emit.ne(given, nearest)))
    isOutside = emit.bitOr(isOutside, differs);
  return emit.ifThen(isOutside, texel, [&]() -> SmallVector<Value> {
    return {sample(emit, type, view, sampler, coordinate, rest)};
  })[0];
}

Value KernelLowering::lowerAccess(Emitter &emit, Call call, Inst inst,
                                  BlockArgument image, Value sampler) {
  bool isWrite = inst == Inst::ImageWrite;
  SmallVector<Value> rest(call.getArgs().drop_front(isWrite ? 3 : 2));
  auto mask = ImageOperands(
      rest.empty() ? 0 : getConstant(rest[0]).value_or(APInt()).getZExtValue());
  Type given = getTexelType(call, inst);
  bool isSigned = bitEnumContainsAny(mask, ImageOperands::SignExtend) ||
                  (!bitEnumContainsAny(mask, ImageOperands::ZeroExtend) &&
                   call.getSignedTexels());
  Texel texel = isa<FloatType>(getElementTypeOrSelf(given)) ? Texel::Float
                : isSigned                                  ? Texel::Signed
                                                            : Texel::Unsigned;
  Value view = handles.getView(image, texel);
  Image type(view.getType());
  Type scalar = type.type.getTypeParams()[0],
       vector = VectorType::get(4, scalar);

  // The view's type now states the sign of the texels.
  mask =
      mask ^ (mask & (ImageOperands::SignExtend | ImageOperands::ZeroExtend));
  if (mask != ImageOperands::None)
    rest[0] = emit.word(mask);
  else
    rest.clear();
  SmallVector<Value> lanes = emit.lanes(call.getArgs()[1]);
  lanes.truncate(type.getRank() + type.isArray());
  Value coordinate = emit.joinLanes(lanes);

  Value result;
  if (!sampler) {
    Value written =
        isWrite ? convert(emit, call.getArgs()[2], scalar, isSigned) : nullptr;
    result = accessTexel(emit, vector, view, coordinate, written, rest);
    if (isWrite)
      return result;
  } else if (getElementTypeOrSelf(coordinate.getType()).isInteger() &&
             mask == ImageOperands::Lod &&
             matchPattern(rest[1], m_AnyZeroFloat())) {
    result = fetch(emit, vector, view, sampler, coordinate, rest);
  } else {
    result = sample(emit, vector, view, sampler, coordinate, rest);
  }
  if (size_t count = countLanes(given); count < 4)
    result =
        emit.joinLanes(ArrayRef<Value>(emit.members(result)).take_front(count));
  return convert(emit, result, getElementTypeOrSelf(given), isSigned);
}

FailureOr<Value> KernelLowering::lower(Emitter &emit, Call call,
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
        countLanes(call.getType(0)) == (isSizeQuery(info.inst) ? rank : 1);
  }
  if (!isValid)
    return emitError(call.getLoc())
           << "the types of this " << info.name << " do not fit its image";

  Type type = call.getNumResults() ? call.getType(0) : nullptr;
  bool samplesStorage = false;
  Value result = dispatch(emit, site.image, type, [&](Value one) {
    BlockArgument argument = getKernelArgument(one);
    if (!isAccess(info))
      return lowerQuery(emit, call, info.inst, argument);
    if (!site.sampler)
      return lowerAccess(emit, call, info.inst, argument, nullptr);
    Value read = dispatch(emit, site.sampler, type, [&](Value sampler) {
      return lowerAccess(emit, call, info.inst, argument, sampler);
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
            [&](Emitter &emit, Call call) {
              return lower(emit, call, call.getInfo());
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
    if (!getAnalysis<Inventory>().hasHandles)
      return leaveUnchanged();
    Helpers helpers(module);
    std::map<uint32_t, LLVM::GlobalOp> literalSamplers;
    LowerImagesPassOptions options = {readsNeedFormat, writesNeedFormat};
    for (auto function : module.getOps<LLVM::LLVMFuncOp>()) {
      if (function.isExternal() ||
          llvm::none_of(function.getArgumentTypes(), isOpenCLImage))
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
