//===- Limits.cpp - Warns of what a device need not have ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Descriptors.h"
#include "Needs.h"
#include "SpvDialect/Dialect/Transforms/TargetEnv.h"
#include "llvm/ADT/MapVector.h"

#include <array>

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::detail;

using Kind = DescriptorKind;

namespace {
/// What each limit counts, in the order of `Limit`.
constexpr llvm::StringLiteral units[] = {"work-items in a group",
                                         "work-items along x",
                                         "work-items along y",
                                         "work-items along z",
                                         "bytes of workgroup memory",
                                         "bytes of push constants",
                                         "bytes in a uniform buffer",
                                         "descriptor sets",
                                         "storage buffers",
                                         "uniform buffers",
                                         "samplers",
                                         "sampled images",
                                         "storage images",
                                         "input attachments"};

constexpr Limit groupSizeLimits[] = {Limit::GroupSizeX, Limit::GroupSizeY,
                                     Limit::GroupSizeZ};

template <typename... Kinds>
constexpr unsigned maskOf(Kinds... kinds) {
  return ((1U << llvm::to_underlying(kinds)) | ...);
}

/// Each with a mask of the kinds of descriptors that count against it.
constexpr std::pair<Limit, unsigned> descriptorLimits[] = {
    {Limit::StorageBuffers, maskOf(Kind::StorageBuffer)},
    {Limit::UniformBuffers, maskOf(Kind::UniformBuffer)},
    {Limit::Samplers, maskOf(Kind::Sampler, Kind::CombinedImageSampler)},
    {Limit::SampledImages,
     maskOf(Kind::SampledImage, Kind::CombinedImageSampler,
            Kind::UniformTexelBuffer)},
    {Limit::StorageImages,
     maskOf(Kind::StorageImage, Kind::StorageTexelBuffer)},
    {Limit::InputAttachments, maskOf(Kind::InputAttachment)}};

struct Extent {
  uint64_t size = 0, alignment = 1;
};

using GroupSize = std::array<uint64_t, 3>;

class LimitChecker {
public:
  LimitChecker(spv::ModuleOp module, const TargetEnv &target)
      : module(module), symbols(module), target(target) {}

  void run();

private:
  void checkGroupSize(Operation *entry, const GroupSize &size);
  void checkVariables(Operation *entry);
  void check(Operation *entry, Limit limit, uint64_t amount);

  void readGroupSize(Operation *op);
  /// A specialization constant counts as its default, and any other unknown
  /// number as 1.
  uint64_t getNumber(const Operand &operand) const;
  uint64_t countDescriptors(Type type) const;
  /// By the type's own offsets and strides, and else by the standard layout of
  /// a storage buffer.
  Extent getExtent(Type type);
  Extent computeExtent(Type type);

  spv::ModuleOp module;
  SymbolTable symbols;
  const TargetEnv &target;
  DenseMap<Type, Extent> extents;
  /// By the symbol of the function.
  DenseMap<Attribute, GroupSize> groupSizes;
  /// The built-in WorkgroupSize, which overrides the execution modes.
  std::optional<GroupSize> moduleGroupSize;
};
} // namespace

void LimitChecker::check(Operation *entry, Limit limit, uint64_t amount) {
  if (std::optional<uint64_t> guaranteed = target.getLimit(limit);
      guaranteed && amount > *guaranteed)
    emitWarning(entry->getLoc(), "'")
        << entry->getAttrOfType<StringAttr>("given_name").getValue()
        << "' needs " << amount << ' ' << units[llvm::to_underlying(limit)]
        << ", but " << target.getName() << " guarantees only " << *guaranteed
        << " (" << getName(limit) << ")";
}

uint64_t LimitChecker::getNumber(const Operand &operand) const {
  if (operand.isLiteral())
    return operand.literal;
  Attribute number = operand.attribute;
  if (auto name = dyn_cast<FlatSymbolRefAttr>(number))
    number = symbols.lookup(name.getAttr())->getAttr("value");
  return getIntegerValue(number).value_or(1);
}

uint64_t LimitChecker::countDescriptors(Type type) const {
  uint64_t count = 1;
  for (; isa<ArrayType>(type); type = getElementType(type, 0))
    count = llvm::SaturatingMultiply(
        count, getNumber(cast<ArrayType>(type).getLength()));
  return count;
}

static std::optional<uint64_t> findLiteral(AnnotationsAttr annotations,
                                           Decoration decoration) {
  DecorateAttr found = findDecoration(annotations, decoration);
  return found ? std::optional<uint64_t>(found.getLiteral(0)) : std::nullopt;
}

static uint64_t alignUp(uint64_t size, uint64_t alignment) {
  return std::max(size, llvm::alignTo(size, alignment));
}

Extent LimitChecker::computeExtent(Type type) {
  if (auto structure = dyn_cast<StructType>(type)) {
    Extent whole;
    for (auto [index, member] : llvm::enumerate(structure.getMemberTypes())) {
      Extent part = getExtent(member);
      uint64_t offset =
          findLiteral(structure.getMemberAnnotations(index), Decoration::Offset)
              .value_or(alignUp(whole.size, part.alignment));
      whole = {std::max(whole.size, llvm::SaturatingAdd(offset, part.size)),
               std::max(whole.alignment, part.alignment)};
    }
    return whole;
  }
  if (isa<ArrayType, MatrixType>(type)) {
    auto array = dyn_cast<ArrayType>(type);
    uint64_t count =
        array ? getNumber(array.getLength()) : *getNumElements(type);
    Extent element = getExtent(getElementType(type, 0));
    uint64_t stride = findLiteral(getAnnotations(type), Decoration::ArrayStride)
                          .value_or(alignUp(element.size, element.alignment));
    return {count ? llvm::SaturatingMultiplyAdd(count - 1, stride, element.size)
                  : 0,
            element.alignment};
  }

  // Vulkan counts a bool as 32 bits.
  Type scalar = getScalarType(type);
  uint64_t bits = type_class::isBool(scalar)      ? 32
                  : type_class::isPointer(scalar) ? 64
                  : scalar.isIntOrFloat() ? scalar.getIntOrFloatBitWidth()
                                          : 0;
  uint64_t size = bits / 8 * getNumElements(type).value_or(1);
  return {size, llvm::bit_ceil(size)};
}

Extent LimitChecker::getExtent(Type type) {
  if (auto known = extents.find(type); known != extents.end())
    return known->second;
  Extent extent = computeExtent(type);
  return extents[type] = extent;
}

void LimitChecker::checkVariables(Operation *entry) {
  uint64_t shared = 0, sharedBlock = 0, pushed = 0, uniform = 0, sets = 0;
  // Several variables may be views of one binding.
  llvm::MapVector<std::pair<uint64_t, uint64_t>, std::pair<Kind, uint64_t>>
      bindings;
  for (auto name : entry->getAttrOfType<ArrayAttr>("interface")
                       .getAsRange<FlatSymbolRefAttr>()) {
    auto variable = symbols.lookup<GlobalVariableOp>(name.getAttr());
    auto pointer = dyn_cast<PointerType>(variable.getType());
    Type data = pointer ? pointer.getPointeeType()
                        : variable.getDataType().value_or(nullptr);
    if (!data)
      continue;
    StorageClass storageClass = *getStorageClass(variable.getType());
    Extent extent = getExtent(data);
    if (storageClass == StorageClass::PushConstant)
      pushed = std::max(pushed, extent.size);
    // The blocks in Workgroup memory are views of the same bytes.
    if (storageClass == StorageClass::Workgroup &&
        isDecorated(data, Decoration::Block))
      sharedBlock = std::max(sharedBlock, extent.size);
    else if (storageClass == StorageClass::Workgroup)
      shared =
          llvm::SaturatingAdd(alignUp(shared, extent.alignment), extent.size);

    AnnotationsAttr annotations = getAnnotations(variable);
    auto set = findLiteral(annotations, Decoration::DescriptorSet);
    auto binding = findLiteral(annotations, Decoration::Binding);
    if (!set || !binding)
      continue;
    sets = std::max(sets, *set + 1);
    std::optional<Kind> kind = getDescriptorKind(storageClass, data);
    if (kind)
      bindings.insert({{*set, *binding}, {*kind, countDescriptors(data)}});
    if (kind == Kind::UniformBuffer)
      uniform = std::max(uniform, getExtent(stripArrays(data)).size);
  }

  check(entry, Limit::WorkgroupBytes, std::max(shared, sharedBlock));
  check(entry, Limit::PushConstantBytes, pushed);
  check(entry, Limit::UniformBufferBytes, uniform);
  check(entry, Limit::DescriptorSets, sets);
  for (const auto &[limit, kinds] : descriptorLimits) {
    uint64_t total = 0;
    for (auto [kind, count] : llvm::make_second_range(bindings))
      if (kinds & maskOf(kind))
        total = llvm::SaturatingAdd(total, count);
    check(entry, limit, total);
  }
}

void LimitChecker::checkGroupSize(Operation *entry, const GroupSize &size) {
  uint64_t invocations = 1;
  for (auto [limit, extent] : llvm::zip(groupSizeLimits, size)) {
    check(entry, limit, extent);
    invocations = llvm::SaturatingMultiply(invocations, extent);
  }
  check(entry, Limit::GroupItems, invocations);
}

void LimitChecker::readGroupSize(Operation *op) {
  bool isMode =
      isInst(op, Inst::ExecutionMode) || isInst(op, Inst::ExecutionModeId);
  if (!isMode && findLiteral(getAnnotations(op), Decoration::BuiltIn) !=
                     llvm::to_underlying(BuiltIn::WorkgroupSize))
    return;
  SmallVector<Operand> operands;
  if (const InstInfo *info = getInfo(op))
    (void)getOperands(op, *info, operands);
  else if (auto constant = dyn_cast<GlobalConstantOp>(op))
    while (Attribute extent =
               getConstantElement(constant.getValue(), operands.size()))
      operands.emplace_back(extent);

  ArrayRef<Operand> axes = ArrayRef(operands).drop_front(isMode ? 2 : 0);
  if (axes.size() != 3)
    return;
  GroupSize size = {getNumber(axes[0]), getNumber(axes[1]), getNumber(axes[2])};
  if (!isMode)
    moduleGroupSize = size;
  else if (llvm::is_contained(
               {ExecutionMode::LocalSize, ExecutionMode::LocalSizeId},
               static_cast<ExecutionMode>(operands[1].literal)))
    groupSizes[operands[0].attribute] = size;
}

void LimitChecker::run() {
  for (Operation &op : *module.getBody())
    readGroupSize(&op);
  for (Operation &op : *module.getBody()) {
    if (!isInst(&op, Inst::EntryPoint))
      continue;
    if (llvm::is_contained(
            {ExecutionModel::GLCompute, ExecutionModel::Kernel},
            op.getAttrOfType<ExecutionModelAttr>("execution_model").getValue()))
      checkGroupSize(&op, moduleGroupSize.value_or(
                              groupSizes.lookup(op.getAttr("entry_point"))));
    checkVariables(&op);
  }
}

void spv::detail::warnOfLimits(spv::ModuleOp module, const TargetEnv &target) {
  LimitChecker(module, target).run();
}
