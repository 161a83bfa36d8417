//===- UpstreamAttributes.cpp - Upstream's SPIR-V attributes --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "UpstreamAttributes.h"

#include "SpvDialect/Dialect/IR/Enums.h"
#include "SpvDialect/Target/LLVMImport/Metadata.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVAttributes.h"

using namespace mlir;
using namespace mlir::spv::device;

static constexpr StringLiteral kEntryPointABI = "spirv.entry_point_abi";
static constexpr StringLiteral kInterfaceABI = "spirv.interface_var_abi";

static std::optional<Space> getSpaceOf(spirv::StorageClass storageClass) {
  using spirv::StorageClass;
  switch (storageClass) {
  case StorageClass::StorageBuffer:
  case StorageClass::PhysicalStorageBuffer:
  case StorageClass::CrossWorkgroup:
    return Space::Global;
  case StorageClass::UniformConstant:
    return Space::Constant;
  case StorageClass::Uniform:
    return Space::Uniform;
  case StorageClass::PushConstant:
    return Space::PushConstant;
  case StorageClass::Workgroup:
    return Space::Workgroup;
  case StorageClass::Function:
  case StorageClass::Private:
    return Space::Private;
  case StorageClass::Generic:
    return Space::Unstated;
  default:
    return std::nullopt;
  }
}

std::optional<Space> spv::device::getSpace(BaseMemRefType type) {
  Attribute space = type.getMemorySpace();
  if (!space)
    return Space::Unstated;
  if (auto named = dyn_cast<gpu::AddressSpaceAttr>(space))
    return named.getValue() == gpu::AddressSpace::Global      ? Space::Global
           : named.getValue() == gpu::AddressSpace::Workgroup ? Space::Workgroup
                                                              : Space::Private;
  if (auto storageClass = dyn_cast<spirv::StorageClassAttr>(space))
    return getSpaceOf(storageClass.getValue());

  // The numbers that upstream's NVVM, ROCDL and SPIR-V lowerings agree on.
  static constexpr std::pair<unsigned, Space> kNumbers[] = {
      {1, Space::Global},
      {3, Space::Workgroup},
      {4, Space::Constant},
      {5, Space::Private},
      {6, Space::Private}};
  if (auto number = dyn_cast<IntegerAttr>(space))
    for (auto [known, meaning] : kNumbers)
      if (number.getValue() == known)
        return meaning;
  return std::nullopt;
}

static void appendMatrixShapes(raw_ostream &out, spirv::TargetEnvAttr target) {
  ArrayAttr all =
      target.getResourceLimits().getCooperativeMatrixPropertiesKhr();
  if (!all)
    return;
  for (Attribute entry : all) {
    auto shape = dyn_cast<spirv::CooperativeMatrixPropertiesKHRAttr>(entry);
    if (!shape)
      continue;
    out << "+matrix" << shape.getMSize() << 'x' << shape.getNSize() << 'x'
        << shape.getKSize();
    for (Type type : {shape.getAType(), shape.getCType()})
      if (isa<IntegerType>(type))
        out << "_i" << type.getIntOrFloatBitWidth();
      else
        out << '_' << type;
  }
}

std::optional<std::string>
spv::device::describeUpstreamTarget(Attribute attribute) {
  auto target = dyn_cast_or_null<spirv::TargetEnvAttr>(attribute);
  if (!target)
    return std::nullopt;
  SmallVector<Capability> listed;
  for (spirv::Capability capability : target.getCapabilities())
    if (std::optional<Capability> known =
            symbolizeCapability(static_cast<uint32_t>(capability)))
      listed.push_back(*known);
  auto has = [&](Capability wanted) {
    return llvm::any_of(listed,
                        [&](Capability each) { return implies(each, wanted); });
  };
  spirv::ClientAPI api = target.getClientAPI();
  bool isOpenCL = api == spirv::ClientAPI::OpenCL ||
                  (api == spirv::ClientAPI::Unknown && has(Capability::Kernel));
  auto minor = static_cast<unsigned>(target.getVersion());

  std::string text;
  llvm::raw_string_ostream out(text);
  // Only the open OpenCL target takes versions past 1.2.
  StringRef base = !isOpenCL    ? minor <= 3   ? "vulkan1.1"
                                  : minor <= 5 ? "vulkan1.2"
                                               : "vulkan1.3"
                   : minor == 0 ? "opencl1.2"
                   : minor <= 2 ? "opencl2.2"
                                : "opencl";
  out << base << "+spv1." << minor;
  // What the lowering would take for granted in the base, if it were not told.
  static constexpr Capability kOptional[] = {
      Capability::DotProduct,
      Capability::Float64,
      Capability::GenericPointer,
      Capability::GroupNonUniform,
      Capability::Groups,
      Capability::Int64Atomics,
      Capability::PhysicalStorageBufferAddresses};
  TargetEnv profile = llvm::cantFail(TargetEnv::parse(base));
  for (Capability capability : kOptional)
    if (profile.allows(capability) && !has(capability))
      out << '-' << stringifyCapability(capability);
  for (Capability capability : listed)
    out << '+' << stringifyCapability(capability);
  for (spirv::Extension extension : target.getExtensions())
    if (StringRef name = spirv::stringifyExtension(extension);
        lookupExtension(name))
      out << '+' << name;
  appendMatrixShapes(out, target);
  return text;
}

bool spv::device::hasUpstreamABI(Operation *gpuModule) {
  return llvm::any_of(gpuModule->getRegion(0).getOps(),
                      [](Operation &op) { return op.hasAttr(kEntryPointABI); });
}

static LogicalResult adoptSizes(func::FuncOp kernel,
                                spirv::EntryPointABIAttr entry) {
  Builder builder(kernel);
  if (std::optional<int> size = entry.getSubgroupSize())
    kernel->setAttr(spvk::kSubgroupSize.name, builder.getI32IntegerAttr(*size));
  if (!entry.getWorkgroupSize())
    return success();
  SmallVector<int32_t> sizes(entry.getWorkgroupSize().asArrayRef());
  if (sizes.size() > 3)
    return emitError(kernel.getLoc(), "a workgroup has at most 3 dimensions");
  sizes.resize(3, 1);
  Attribute stated = builder.getDenseI32ArrayAttr(sizes);
  if (Attribute known = kernel->getAttr(kBlockSizeAttrName);
      known && known != stated)
    return emitError(kernel.getLoc(), "'")
           << kEntryPointABI << "' and 'known_block_size' give different sizes";
  kernel->setAttr(kBlockSizeAttrName, stated);
  return success();
}

/// `target_width` names the floats whose signed zeros, infinities and NaNs a
/// driver must preserve. OpenCL always does.
static LogicalResult adoptTargetWidth(func::FuncOp kernel, int width,
                                      bool isVulkan) {
  if (!llvm::is_contained({16, 32, 64}, width))
    return emitError(kernel.getLoc(), "'target_width' is 16, 32 or 64, not ")
           << width;
  constexpr auto kMode = spv::ExecutionMode::SignedZeroInfNanPreserve;
  if (isVulkan)
    spv::appendMetadata(
        kernel, spv::kExecutionModeMetadata,
        Builder(kernel).getI32ArrayAttr({static_cast<int32_t>(kMode), width}));
  return success();
}

static LogicalResult placeArgument(func::FuncOp kernel, unsigned index,
                                   spirv::InterfaceVarABIAttr stated,
                                   bool bindsAll) {
  std::optional<Space> space = Space::Global;
  if (auto memref = dyn_cast<MemRefType>(kernel.getArgumentTypes()[index])) {
    space = getSpace(memref);
  } else if (stated && stated.getStorageClass()) {
    space = getSpaceOf(*stated.getStorageClass());
    if (!llvm::is_contained(
            {Space::Global, Space::Uniform, Space::PushConstant}, space))
      return emitError(kernel.getArgument(index).getLoc(), "argument ")
             << index << " has the storage class "
             << spirv::stringifyStorageClass(*stated.getStorageClass())
             << "; a host passes values in StorageBuffer, Uniform or "
                "PushConstant";
  }
  Builder builder(kernel);
  if (space == Space::Uniform)
    kernel.setArgAttr(index, spvk::kUniform.name, builder.getI64IntegerAttr(0));
  if (space == Space::PushConstant) {
    kernel.setArgAttr(index, spvk::kPushed.name, builder.getUnitAttr());
  } else if (space != Space::Workgroup && (stated || bindsAll)) {
    spv::abi::Binding binding = {0, index};
    if (stated)
      binding = {stated.getDescriptorSet(), stated.getBinding()};
    kernel.setArgAttr(index, spvk::kBinding.name,
                      builder.getAttr<spvk::BindingAttr>(binding));
  }
  return success();
}

LogicalResult spv::device::adoptUpstreamABI(func::FuncOp kernel,
                                            bool hasBindings) {
  auto entry = dyn_cast_or_null<spirv::EntryPointABIAttr>(
      kernel->removeAttr(kEntryPointABI));
  if (entry && failed(adoptSizes(kernel, entry)))
    return failure();
  if (std::optional<int> width = entry ? entry.getTargetWidth() : std::nullopt;
      width && failed(adoptTargetWidth(kernel, *width, hasBindings)))
    return failure();

  for (unsigned index : llvm::seq(kernel.getNumArguments())) {
    auto stated = dyn_cast_or_null<spirv::InterfaceVarABIAttr>(
        kernel.removeArgAttr(index, kInterfaceABI));
    if (hasBindings &&
        failed(placeArgument(kernel, index, stated, bool(entry))))
      return failure();
  }
  return success();
}
