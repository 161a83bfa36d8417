//===- RuleNeeds.cpp - The needs that only the prose states ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// These depend on a width, a storage class, a scope or a stage.
//
//===----------------------------------------------------------------------===//

#include "Descriptors.h"
#include "Needs.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::detail;

using C = Capability;
using SC = StorageClass;
using Stage = ExecutionModel;

void NeedCollector::need(ArrayRef<Capability> choices, const Twine &cause) {
  uint64_t key = 0;
  for (Capability choice : choices)
    key = key << 14 | (static_cast<uint32_t>(choice) + 1);
  if (!added.insert(key).second)
    return;
  Need need;
  llvm::append_range(need.capabilities, choices);
  need.cause = cause.str();
  add(std::move(need));
}

void NeedCollector::need(Version version, ArrayRef<Extension> extensions,
                         const Twine &cause) {
  uint64_t key = 1ULL << 62 | static_cast<uint64_t>(version) << 32;
  if (!extensions.empty())
    key |= static_cast<uint32_t>(extensions.front()) + 1;
  if (!added.insert(key).second)
    return;
  Need need;
  need.version = version;
  llvm::append_range(need.extensions, extensions);
  need.cause = cause.str();
  add(std::move(need));
}

void NeedCollector::needAtMost(Version lastVersion, const Twine &cause) {
  Need need;
  need.lastVersion = lastVersion;
  need.cause = cause.str();
  add(std::move(need));
}

bool NeedCollector::hasStage(ArrayRef<ExecutionModel> models) const {
  return llvm::any_of(
      stages, [&](Stage stage) { return llvm::is_contained(models, stage); });
}

std::optional<uint64_t>
NeedCollector::getConstant(const Operand &operand) const {
  Attribute constant = operand.attribute;
  if (Value value = operand.value) {
    auto reference = value.getDefiningOp<RefOp>();
    if (!reference)
      return getIntegerValue(value);
    constant = reference.getTarget();
  }
  if (auto name = dyn_cast_if_present<FlatSymbolRefAttr>(constant))
    if (auto global = symbols->lookup<GlobalConstantOp>(name.getAttr()))
      constant = global.getValue();
  return getIntegerValue(constant);
}

//===----------------------------------------------------------------------===//
// 8-bit and 16-bit scalars
//
// A shader may load, store and convert them with a storage capability alone.
// Anything more takes Int8, Int16 or Float16.
//===----------------------------------------------------------------------===//

namespace {
enum NarrowScalar : uint8_t { Int8 = 1, Int16 = 2, Float16 = 4 };

struct StorageRule {
  StorageClass storageClass;
  std::optional<Capability> for8Bits;
  Capability for16Bits;
};

constexpr StorageRule storageRules[] = {
    {SC::StorageBuffer, C::StorageBuffer8BitAccess,
     C::StorageBuffer16BitAccess},
    {SC::PhysicalStorageBuffer, C::StorageBuffer8BitAccess,
     C::StorageBuffer16BitAccess},
    {SC::Uniform, C::UniformAndStorageBuffer8BitAccess,
     C::UniformAndStorageBuffer16BitAccess},
    {SC::PushConstant, C::StoragePushConstant8, C::StoragePushConstant16},
    {SC::Input, std::nullopt, C::StorageInputOutput16},
    {SC::Output, std::nullopt, C::StorageInputOutput16},
    {SC::Workgroup, C::WorkgroupMemoryExplicitLayout8BitAccessKHR,
     C::WorkgroupMemoryExplicitLayout16BitAccessKHR},
};
} // namespace

unsigned NeedCollector::getNarrowScalars(Type type) {
  if (type.isInteger(32) || isa<Float32Type, PointerType>(type))
    return 0;
  Type scalar = getScalarType(stripArrays(type));
  auto structure = dyn_cast<StructType>(scalar);
  if (!structure)
    return scalar.isInteger(8)    ? Int8
           : scalar.isInteger(16) ? Int16
           : scalar.isF16()       ? Float16
                                  : 0;
  if (auto known = narrowScalars.find(scalar); known != narrowScalars.end())
    return known->second;
  unsigned mask = 0;
  for (Type member : structure.getMemberTypes())
    mask |= getNarrowScalars(member);
  return narrowScalars[scalar] = mask;
}

void NeedCollector::needArithmetic(Type type) {
  unsigned mask = getNarrowScalars(type);
  if (mask & Int8)
    need({C::Int8}, "an 8-bit integer");
  if (mask & Int16)
    need({C::Int16}, "a 16-bit integer");
  if (mask & Float16)
    need({C::Float16}, "a half-precision value");
}

void NeedCollector::needStorage(StorageClass storageClass, Type data) {
  unsigned mask = getNarrowScalars(data);
  if (!mask || isKernel)
    return;
  Type block = stripArrays(data);
  if (storageClass == SC::Uniform &&
      isDecorated(block, Decoration::BufferBlock))
    storageClass = SC::StorageBuffer;
  const StorageRule *rule = llvm::find_if(storageRules, [&](auto &each) {
    return each.storageClass == storageClass;
  });
  if (rule == std::end(storageRules) || ((mask & Int8) && !rule->for8Bits) ||
      (storageClass == SC::Workgroup && !isDecorated(block, Decoration::Block)))
    return needArithmetic(data);

  StringRef where = stringifyStorageClass(storageClass);
  if (mask & Int8)
    need({*rule->for8Bits}, "8-bit data in " + where);
  if (mask & ~Int8)
    need({rule->for16Bits}, "16-bit data in " + where);
}

void NeedCollector::applyNarrowValueRules(Operation *op, Inst inst) {
  bool onlyMoves =
      !isKernel &&
      llvm::is_contained({Inst::Load, Inst::Store, Inst::CopyObject,
                          Inst::FConvert, Inst::SConvert, Inst::UConvert},
                         inst);
  auto visit = [&](Type type) {
    if (!onlyMoves || isa<StructType, ArrayType>(type) ||
        type_class::isMatrices(type))
      needArithmetic(type);
  };
  visit(getResultType(op));
  for (Type type : op->getOperandTypes())
    visit(type);
}

//===----------------------------------------------------------------------===//
// Types
//===----------------------------------------------------------------------===//

void NeedCollector::applyMatrixRules(Type component) {
  if (component.isBF16())
    need({C::BFloat16CooperativeMatrixKHR}, "a cooperative matrix of bf16");
  else if (component.isFloat(8))
    need({C::Float8CooperativeMatrixEXT},
         "a cooperative matrix of 8-bit floats");
  else if (component.isInteger(4))
    need({C::Int4CooperativeMatrixINTEL}, "a cooperative matrix of i4");
  needArithmetic(component);
}

void NeedCollector::applyImageTypeRules(ImageType image) {
  if (isKernel) {
    need({C::ImageBasic}, "an image");
    if (image.getAccessQualifier() == AccessQualifier::ReadWrite)
      need({C::ImageReadWrite}, "a read-write image");
    return;
  }
  bool isStorage = image.getSampled() == 2;
  Dim dim = image.getDim();
  if (dim == Dim::Cube && image.getArrayed())
    need({isStorage ? C::ImageCubeArray : C::SampledCubeArray},
         "an array of cube images");
  if (image.getSampledType().isInteger(64))
    need({C::Int64ImageEXT}, "an image of 64-bit integers");
  if (image.getSampledType().isF16())
    need({C::Float16ImageAMD}, "an image of halves");
  if (!isStorage)
    return;

  static constexpr std::pair<Dim, Capability> storageDims[] = {
      {Dim::Dim1D, C::Image1D},
      {Dim::Rect, C::ImageRect},
      {Dim::Buffer, C::ImageBuffer}};
  for (auto [each, capability] : storageDims)
    if (dim == each)
      need({capability}, "a storage image of " + stringifyDim(dim));
  if (image.getMs() && dim != Dim::SubpassData &&
      dim != Dim::TileImageDataEXT) {
    need({C::StorageImageMultisample}, "a multisampled storage image");
    if (image.getArrayed())
      need({C::ImageMSArray}, "an array of multisampled storage images");
  }
}

void NeedCollector::applyTypeRules(Type type) {
  if (type.isInteger(8) || type.isInteger(16) || type.isF16()) {
    if (isKernel && type.isF16())
      need({C::Float16Buffer, C::Float16}, "the half type");
    else if (isKernel)
      needArithmetic(type);
    else if (type.isInteger(8))
      need({C::Int8, C::StorageBuffer8BitAccess, C::StoragePushConstant8,
            C::WorkgroupMemoryExplicitLayout8BitAccessKHR},
           "the 8-bit type");
    else
      need({type.isF16() ? C::Float16 : C::Int16, C::StorageBuffer16BitAccess,
            C::StoragePushConstant16, C::StorageInputOutput16},
           "the 16-bit type");
  } else if (type.isInteger(4)) {
    need({C::Int4TypeINTEL, C::ArbitraryPrecisionIntegersALTERA}, "i4");
  } else if (type_class::isInt(type) && !type.isInteger(32) &&
             !type.isInteger(64)) {
    need({C::ArbitraryPrecisionIntegersALTERA}, describe(type));
  } else if (auto vector = dyn_cast<VectorType>(type)) {
    int64_t length = vector.getNumElements();
    bool isPlain = length >= 2 && length <= 4;
    if (!isPlain && !isKernel)
      need({C::LongVectorEXT}, describe(type));
    else if (length == 8 || length == 16)
      need({C::Vector16}, "a vector of 8 or 16 components");
    else if (!isPlain)
      need({C::LongVectorEXT, C::VectorAnyINTEL}, describe(type));
    if (getStorageClass(vector.getElementType()))
      need({C::MaskedGatherScatterINTEL}, "a vector of pointers");
  } else if (auto image = dyn_cast<ImageType>(type)) {
    applyImageTypeRules(image);
  } else if (auto pair = dyn_cast<SampledImageType>(type)) {
    if (cast<ImageType>(pair.getImageType()).getDim() == Dim::Buffer)
      needAtMost(Version::V1_5, "a sampled image of Dim Buffer");
  } else if (type_class::isMatrices(type)) {
    applyMatrixRules(getScalarType(type));
  } else if (auto function = dyn_cast<FunctionType>(type)) {
    for (Type each :
         llvm::concat<const Type>(function.getInputs(), function.getResults()))
      needArithmetic(each);
  } else if (auto pointer = dyn_cast<PointerType>(type)) {
    if (pointer.getStorageClass() == SC::PhysicalStorageBuffer)
      needStorage(SC::PhysicalStorageBuffer, resolve(pointer.getPointeeType()));
    bool wasExempt = !declared || declared.getVersion() <= Version::V1_4;
    if (!isKernel && (appliesAllRules || wasExempt) &&
        plainTypes.get(pointer) != pointer)
      needAtMost(Version::V1_4, "an explicit layout in private memory");
  }
}

void NeedCollector::applyVariableRules(Type pointer, Type data) {
  StorageClass storageClass = *getStorageClass(pointer);
  if (auto typed = dyn_cast<PointerType>(pointer))
    data = resolve(typed.getPointeeType());
  else
    need(Inst::UntypedVariableKHR);
  if (!data)
    return;
  needStorage(storageClass, data);
  needVariablePointer(stripArrays(data));
  if (storageClass == SC::Workgroup &&
      isDecorated(stripArrays(data), Decoration::Block))
    need({C::WorkgroupMemoryExplicitLayoutKHR}, "a block in Workgroup");
  if (isa<RuntimeArrayType>(data) &&
      llvm::is_contained({SC::UniformConstant, SC::Uniform, SC::StorageBuffer},
                         storageClass))
    need({C::RuntimeDescriptorArray}, "an unsized array of descriptors");
  if (llvm::is_contained({SC::Function, SC::Private}, storageClass) &&
      findDecoration(getAnnotations(current), Decoration::NonWritable))
    need(Version::V1_4, {}, "NonWritable on a private variable");
}

//===----------------------------------------------------------------------===//
// Pointers
//===----------------------------------------------------------------------===//

void NeedCollector::needVariablePointer(Type type) {
  std::optional<StorageClass> storageClass = getStorageClass(type);
  if (!storageClass || *storageClass == SC::PhysicalStorageBuffer ||
      llvm::is_contained(
          {AddressingModel::Physical32, AddressingModel::Physical64},
          module.getAddressingModel()))
    return;
  need({*storageClass == SC::StorageBuffer ? C::VariablePointersStorageBuffer
                                           : C::VariablePointers},
       "a variable pointer to " + stringifyStorageClass(*storageClass));
}

/// Whether `pointer` plainly leads into just one variable, or is null.
static bool hasOneRoot(Value pointer) {
  constexpr size_t maxSteps = 64;
  Attribute root;
  SetVector<Value> sources;
  sources.insert(pointer);
  for (size_t next = 0; next < sources.size() && next < maxSteps; ++next) {
    Value source = sources[next];
    Operation *op = source.getDefiningOp();
    if (auto reference = dyn_cast_if_present<RefOp>(op)) {
      if (root && root != reference.getTarget())
        return false;
      root = reference.getTarget();
    } else if (isInst(op, Inst::Select)) {
      sources.insert_range(op->getOperands().drop_front());
    } else if (op && getInfo(op) && getInfo(op)->name.contains("AccessChain")) {
      sources.insert(op->getOperand(0));
    } else if (op ? !isa<ConstantOp>(op)
                  : source.getParentBlock()->isEntryBlock()) {
      return false;
    } else if (auto phi = dyn_cast<BlockArgument>(source)) {
      for (BlockOperand &edge : phi.getOwner()->getUses())
        sources.insert(cast<BranchOpInterface>(edge.getOwner())
                           .getSuccessorOperands(
                               edge.getOperandNumber())[phi.getArgNumber()]);
    }
  }
  return sources.size() <= maxSteps;
}

void NeedCollector::needPointerChoice(Value pointer) {
  needVariablePointer(pointer.getType());
  if (getStorageClass(pointer.getType()) == SC::StorageBuffer &&
      !hasOneRoot(pointer))
    need({C::VariablePointers}, "a choice between storage buffers");
}

void NeedCollector::applyCallRules(Operation *call) {
  needVariablePointer(getResultType(call));
  for (Value argument : call->getOperands()) {
    std::optional<StorageClass> storageClass =
        getStorageClass(argument.getType());
    bool isWholeObject =
        isa<BlockArgument>(argument) || argument.getDefiningOp<RefOp>();
    if (storageClass == SC::StorageBuffer ||
        (storageClass == SC::Workgroup && !isWholeObject))
      needVariablePointer(argument.getType());
  }
}

namespace {
/// What it takes to pick a descriptor by an index that is not constant, and by
/// one that also differs between invocations.
struct IndexingRule {
  DescriptorKind kind;
  Capability dynamic, nonUniform;
};

constexpr IndexingRule indexingRules[] = {
    {DescriptorKind::UniformBuffer, C::UniformBufferArrayDynamicIndexing,
     C::UniformBufferArrayNonUniformIndexing},
    {DescriptorKind::StorageBuffer, C::StorageBufferArrayDynamicIndexing,
     C::StorageBufferArrayNonUniformIndexing},
    {DescriptorKind::Sampler, C::SampledImageArrayDynamicIndexing,
     C::SampledImageArrayNonUniformIndexing},
    {DescriptorKind::SampledImage, C::SampledImageArrayDynamicIndexing,
     C::SampledImageArrayNonUniformIndexing},
    {DescriptorKind::CombinedImageSampler, C::SampledImageArrayDynamicIndexing,
     C::SampledImageArrayNonUniformIndexing},
    {DescriptorKind::StorageImage, C::StorageImageArrayDynamicIndexing,
     C::StorageImageArrayNonUniformIndexing},
    {DescriptorKind::UniformTexelBuffer,
     C::UniformTexelBufferArrayDynamicIndexing,
     C::UniformTexelBufferArrayNonUniformIndexing},
    {DescriptorKind::StorageTexelBuffer,
     C::StorageTexelBufferArrayDynamicIndexing,
     C::StorageTexelBufferArrayNonUniformIndexing},
    {DescriptorKind::InputAttachment, C::InputAttachmentArrayDynamicIndexing,
     C::InputAttachmentArrayNonUniformIndexing},
};
} // namespace

void NeedCollector::applyDescriptorIndexRules(StorageClass storageClass,
                                              Type array, Value index) {
  std::optional<DescriptorKind> kind = getDescriptorKind(storageClass, array);
  const IndexingRule *rule =
      llvm::find_if(indexingRules, [&](const IndexingRule &each) {
        return each.kind == kind;
      });
  Operation *source = index.getDefiningOp();
  if (rule == std::end(indexingRules))
    return;
  if (source && findDecoration(getAnnotations(source), Decoration::NonUniform))
    need({rule->nonUniform}, "a non-uniform index into descriptors");
  if (!isa_and_present<ConstantOp, RefOp>(source) &&
      (appliesAllRules ||
       (declared &&
        llvm::is_contained(declared.getCapabilities(), rule->dynamic))))
    need({rule->dynamic}, "an index into descriptors that is not a constant");
}

/// Tells an array of descriptors from an array inside a buffer.
static bool isDescriptorArray(StorageClass storageClass, Type pointee) {
  Type element = stripArrays(pointee);
  return element != pointee && (storageClass == SC::UniformConstant ||
                                isDecorated(element, Decoration::Block) ||
                                isDecorated(element, Decoration::BufferBlock));
}

void NeedCollector::applyUntypedChainRules(Operation *op, Type base) {
  auto reference = op->getOperand(0).getDefiningOp<RefOp>();
  auto name =
      reference ? dyn_cast<FlatSymbolRefAttr>(reference.getTarget()) : nullptr;
  StorageClass storageClass = *getStorageClass(op->getOperand(0).getType());
  // A descriptor heap has no binding, and any index may pick from it.
  if (name && op->getNumOperands() > 1 &&
      isDescriptorArray(storageClass, base) &&
      findDecoration(getAnnotations(symbols->lookup(name.getAttr())),
                     Decoration::Binding))
    applyDescriptorIndexRules(storageClass, base, op->getOperand(1));
}

void NeedCollector::applyAccessChainRules(Operation *op, Inst inst) {
  auto base = dyn_cast<PointerType>(op->getOperand(0).getType());
  if (!base || isKernel)
    return;
  bool hasElement =
      inst == Inst::PtrAccessChain || inst == Inst::InBoundsPtrAccessChain;
  if (hasElement)
    needVariablePointer(base);
  ValueRange indices = op->getOperands().drop_front(1 + hasElement);
  Type type = resolve(base.getPointeeType());

  for (Value index : indices) {
    if (isDescriptorArray(base.getStorageClass(), type))
      applyDescriptorIndexRules(base.getStorageClass(), type, index);
    auto structure = dyn_cast<StructType>(type);
    uint64_t member = structure ? getConstant(index).value_or(0) : 0;
    type = getElementType(type, member);
    if (!type)
      return;
    if (structure)
      if (DecorateAttr builtIn = findDecoration(
              structure.getMemberAnnotations(member), Decoration::BuiltIn))
        applyBuiltInRules(static_cast<BuiltIn>(builtIn.getLiteral(0)),
                          /*isAccessed=*/true);
  }
}

//===----------------------------------------------------------------------===//
// Built-ins, scopes, atomics and images
//===----------------------------------------------------------------------===//

void NeedCollector::applyBuiltInRules(BuiltIn builtIn, bool isAccessed) {
  StringRef name = stringifyBuiltIn(builtIn);
  bool isBeforeGeometry =
      hasStage({Stage::Vertex, Stage::TessellationEvaluation});
  switch (builtIn) {
  case BuiltIn::ClipDistance:
  case BuiltIn::CullDistance:
    if (isAccessed)
      need({*symbolizeCapability(name)}, "the use of " + name);
    break;
  case BuiltIn::PointSize:
    if (isAccessed && hasStage({Stage::Geometry}))
      need({C::GeometryPointSize}, "PointSize in a geometry shader");
    if (isAccessed &&
        hasStage({Stage::TessellationControl, Stage::TessellationEvaluation}))
      need({C::TessellationPointSize}, "PointSize in a tessellation shader");
    break;
  case BuiltIn::Layer:
  case BuiltIn::ViewportIndex:
    if (isBeforeGeometry)
      need({builtIn == BuiltIn::Layer ? C::ShaderLayer : C::ShaderViewportIndex,
            C::ShaderViewportIndexLayerEXT},
           name + " before the geometry stage");
    break;
  default:
    break;
  }
}

void NeedCollector::applyScopeRules(const Operand &operand,
                                    bool isMemoryScope) {
  std::optional<uint64_t> value = getConstant(operand);
  if (!value)
    return;
  if (operand.kind == OperandKind::IdMemorySemantics) {
    // Barriers name every kind of memory, whether or not the module has it.
    constexpr auto ignored = static_cast<uint32_t>(
        MemorySemantics::AtomicCounterMemory | MemorySemantics::UniformMemory);
    return visitEnumerant(OperandKind::MemorySemantics, *value & ~ignored);
  }
  if (*value == static_cast<uint32_t>(Scope::QueueFamily))
    need({C::VulkanMemoryModel}, "the scope QueueFamily");
  if (*value == static_cast<uint32_t>(Scope::ShaderCallKHR))
    need({C::RayTracingKHR}, "the scope ShaderCallKHR");
  if (*value == static_cast<uint32_t>(Scope::Device) && isMemoryScope &&
      module.getMemoryModel() == MemoryModel::Vulkan)
    need({C::VulkanMemoryModelDeviceScope}, "the memory scope Device");
}

void NeedCollector::applyAtomicRules(Operation *op, Inst inst) {
  Type type = inst == Inst::AtomicStore ? op->getOperands().back().getType()
                                        : getResultType(op);
  if (type.isInteger(64))
    need({C::Int64Atomics}, "a 64-bit atomic");
  if (isa<VectorType>(type))
    return need({C::AtomicFloat16VectorNV}, "an atomic on a vector");

  struct FloatRule {
    unsigned width;
    Capability add, minMax;
  };
  static constexpr FloatRule rules[] = {
      {16, C::AtomicFloat16AddEXT, C::AtomicFloat16MinMaxEXT},
      {32, C::AtomicFloat32AddEXT, C::AtomicFloat32MinMaxEXT},
      {64, C::AtomicFloat64AddEXT, C::AtomicFloat64MinMaxEXT}};
  for (const FloatRule &rule : rules) {
    if (type.isFloat(rule.width) && inst == Inst::AtomicFAddEXT)
      need({rule.add}, "an atomic sum of " + describe(type));
    if (type.isFloat(rule.width) &&
        (inst == Inst::AtomicFMinEXT || inst == Inst::AtomicFMaxEXT))
      need({rule.minMax}, "an atomic minimum or maximum of " + describe(type));
  }
}

void NeedCollector::applyImageRules(Inst inst, ArrayRef<Operand> operands) {
  const Operand *mask = llvm::find_if(operands, [](const Operand &each) {
    return each.kind == OperandKind::ImageOperands;
  });
  auto has = [&](ImageOperands bits) {
    return mask != operands.end() &&
           (mask->literal & static_cast<uint32_t>(bits));
  };
  if (inst == Inst::ImageGather || inst == Inst::ImageSparseGather) {
    if (has(ImageOperands::Bias | ImageOperands::Lod))
      need({C::ImageGatherBiasLodAMD}, "a gather with a bias or a level");
    return;
  }
  if (has(ImageOperands::Lod))
    need({isKernel ? C::ImageMipmap : C::ImageReadWriteLodAMD},
         "a level for a storage image");
  auto image = cast<ImageType>(operands.front().value.getType());
  if (!isKernel && image.getImageFormat() == ImageFormat::Unknown &&
      image.getDim() != Dim::SubpassData)
    need({inst == Inst::ImageWrite ? C::StorageImageWriteWithoutFormat
                                   : C::StorageImageReadWithoutFormat},
         "an image of unknown format");
}

//===----------------------------------------------------------------------===//
// Instructions
//===----------------------------------------------------------------------===//

static Capability getDotProductInput(Type type) {
  if (!isa<VectorType>(type))
    return C::DotProductInput4x8BitPacked;
  return getNumElements(type) == 4 && getScalarType(type).isInteger(8)
             ? C::DotProductInput4x8Bit
             : C::DotProductInputAll;
}

void NeedCollector::applyOpRules(Operation *op, Inst inst,
                                 ArrayRef<Operand> operands) {
  const InstInfo &info = getInfo(inst);
  Type result = getResultType(op);
  applyNarrowValueRules(op, inst);
  for (auto [position, operand] : llvm::enumerate(operands)) {
    if (operand.kind == OperandKind::IdScope ||
        operand.kind == OperandKind::IdMemorySemantics)
      applyScopeRules(
          operand,
          position >= info.operands.size() ||
              !llvm::is_contained({"execution", "scope"},
                                  StringRef(info.operands[position].name)));
    // Any of three capabilities declares these, but each allows only its own.
    if (operand.kind == OperandKind::GroupOperation &&
        info.availability.capabilities.size() > 1 &&
        operand.literal <= static_cast<uint32_t>(GroupOperation::ExclusiveScan))
      need({C::GroupNonUniformArithmetic}, "a subgroup reduction or scan");
  }
  if (info.name.starts_with("Atomic"))
    return applyAtomicRules(op, inst);

  switch (inst) {
  case Inst::Variable:
  case Inst::UntypedVariableKHR: {
    auto data = op->getAttrOfType<TypeAttr>("data_type");
    return applyVariableRules(result, data ? data.getValue() : Type());
  }
  case Inst::AccessChain:
  case Inst::InBoundsAccessChain:
  case Inst::PtrAccessChain:
  case Inst::InBoundsPtrAccessChain:
    return applyAccessChainRules(op, inst);
  case Inst::UntypedAccessChainKHR:
  case Inst::UntypedInBoundsAccessChainKHR:
    return applyUntypedChainRules(
        op, cast<TypeAttr>(operands.front().attribute).getValue());
  case Inst::Load:
  case Inst::UntypedPtrAccessChainKHR:
    return needVariablePointer(result);
  case Inst::Store:
    return needVariablePointer(op->getOperand(1).getType());
  case Inst::PtrEqual:
  case Inst::PtrNotEqual:
  case Inst::PtrDiff:
  case Inst::ReturnValue:
    return needVariablePointer(op->getOperand(0).getType());
  case Inst::Select:
    if (isa<StructType, ArrayType, MatrixType>(result) ||
        (isa<VectorType>(result) &&
         !isa<VectorType>(op->getOperand(0).getType())))
      need(Version::V1_4, {}, "a choice between whole composites");
    if (isa<ImageType, SamplerType, SampledImageType>(result))
      need({C::BindlessTextureNV}, "a choice between images or samplers");
    return needPointerChoice(op->getResult(0));
  case Inst::CooperativeMatrixLoadKHR:
  case Inst::CooperativeMatrixStoreKHR:
    if (std::optional<uint64_t> layout = getConstant(
            operands[inst == Inst::CooperativeMatrixLoadKHR ? 1 : 2]);
        layout > static_cast<uint32_t>(CooperativeMatrixLayout::ColumnMajorKHR))
      need({C::CooperativeMatrixLayoutsARM}, "an interleaved layout");
    return;
  case Inst::GL_Frexp:
  case Inst::GL_FrexpStruct: {
    auto pointer = dyn_cast<PointerType>(op->getOperands().back().getType());
    Type exponent =
        pointer ? pointer.getPointeeType() : getElementType(result, 1);
    if (exponent && getScalarType(exponent).isInteger(16))
      need(Version::Never, Extension::SPV_AMD_gpu_shader_int16,
           "a 16-bit exponent");
    return;
  }
  case Inst::GL_InterpolateAtCentroid:
  case Inst::GL_InterpolateAtSample:
  case Inst::GL_InterpolateAtOffset:
    if (getScalarType(result).isF16())
      need(Version::Never, Extension::SPV_AMD_gpu_shader_half_float,
           "the interpolation of halves");
    return;
  case Inst::CopyMemory:
  case Inst::CopyMemorySized:
    if (op->hasAttr("memory_access2"))
      need(Version::V1_4, {}, "a second memory operand");
    return;
  case Inst::Bitcast:
    if (getStorageClass(result).has_value() !=
            getStorageClass(op->getOperand(0).getType()).has_value() &&
        (isa<VectorType>(result) ||
         isa<VectorType>(op->getOperand(0).getType())))
      need(Version::V1_5, Extension::SPV_KHR_physical_storage_buffer,
           "a cast between a pointer and a vector");
    return;
  case Inst::GroupNonUniformBroadcast:
  case Inst::GroupNonUniformQuadBroadcast:
    if (!isa_and_present<ConstantOp, RefOp>(op->getOperand(2).getDefiningOp()))
      need(Version::V1_5, {}, "a broadcast from a variable invocation");
    return;
  case Inst::SpecConstantOp:
    if (!isKernel && operands.front().literal == getInfo(Inst::UConvert).opcode)
      need(Version::V1_4, Extension::SPV_AMD_gpu_shader_int16,
           "UConvert in a specialization constant");
    return;
  case Inst::ImageGather:
  case Inst::ImageSparseGather:
  case Inst::ImageRead:
  case Inst::ImageSparseRead:
  case Inst::ImageWrite:
    return applyImageRules(inst, operands);
  case Inst::Dot:
    if (result.isBF16())
      need({C::BFloat16DotProductKHR}, "a dot product of bf16");
    return;
  case Inst::SDot:
  case Inst::UDot:
  case Inst::SUDot:
  case Inst::SDotAccSat:
  case Inst::UDotAccSat:
  case Inst::SUDotAccSat:
    return need({getDotProductInput(op->getOperand(0).getType())},
                "the input of a dot product");
  default:
    return;
  }
}
