//===- ShaderTraits.cpp - Chooses a shader's memory model, and follows it -===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Under GLSL450 a barrier orders only the buffers that are Coherent, and a
// device address has no place for that decoration. So a module whose
// invocations talk through buffers takes the Vulkan memory model if it can.
//
//===----------------------------------------------------------------------===//

#include "Shader.h"

#include "Pointees.h"
#include "SpvDialect/Dialect/IR/Attributes.h"
#include "SpvDialect/Dialect/IR/Types.h"
#include "SpvDialect/Kernel/Analysis/Access.h"
#include "SpvDialect/Kernel/IR/Types.h"
#include "SpvDialect/Support/Prefetch.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::from_llvm;
using Semantics = MemorySemantics;

static constexpr Semantics kBuffers =
    Semantics::CrossWorkgroupMemory | Semantics::UniformMemory;

static bool mayOrder(Value semantics, Semantics memory) {
  APInt known;
  return !matchPattern(semantics, m_ConstantInt(&known)) ||
         bitEnumContainsAny(Semantics(known.getZExtValue()), memory);
}

static unsigned getFloatWidth(Type type) {
  // Asking for an interface is slow.
  if (isa<IntegerType, LLVM::LLVMPointerType>(type))
    return 0;
  auto real = dyn_cast<FloatType>(getLaneType(type));
  return real ? real.getWidth() : 0;
}

static bool roundsStrictly(Operation *op) {
  using namespace LLVM;
  using I = Inst;
  if (isa<FAddOp, FSubOp, FMulOp>(op) ||
      llvm::is_contained({I::GL_Fma, I::FmaKHR, I::FAdd, I::FMul,
                          I::AtomicFAddEXT, I::GroupNonUniformFAdd,
                          I::GroupNonUniformFMul},
                         getInst(op)))
    return !bitEnumContainsAll(
        cast<FastmathFlagsInterface>(op).getFastmathAttr().getValue(),
        FastmathFlags::reassoc);
  return isa<FPTruncOp, SIToFPOp, UIToFPOp>(op);
}

namespace {
/// What some part of a module adds to its traits.
struct CodeFacts {
  enum Flag : uint8_t {
    UsesAddresses,
    HasUntypedPointers,
    UsesMatrices,
    OrdersBuffers,
    OrdersImages,
    EstimatesFloats,
  };

  bool has(Flag flag) const { return flags >> flag & 1; }
  void setIf(Flag flag, bool holds) { flags |= unsigned{holds} << flag; }
  void add(Operation *op);
  void add(const CodeFacts &other) {
    flags |= other.flags;
    exactWidths |= other.exactWidths;
    roundedWidths |= other.roundedWidths;
  }

  unsigned flags = 0, exactWidths = 0, roundedWidths = 0;
};
} // namespace

void CodeFacts::add(Operation *op) {
  if (isa<LLVM::ConstantOp>(op) || op->hasSuccessors())
    return;
  setIf(HasUntypedPointers, Pointees::needsInference(op));
  setIf(OrdersBuffers, getOrdering(op) > LLVM::AtomicOrdering::monotonic);
  Inst inst = getInst(op);
  if (inst == Inst::ControlBarrier || inst == Inst::MemoryBarrier) {
    Value semantics = op->getOperands().back();
    setIf(OrdersImages, mayOrder(semantics, Semantics::ImageMemory));
    setIf(OrdersBuffers, mayOrder(semantics, kBuffers));
  }

  unsigned widths = 0;
  for (Value result : op->getResults()) {
    setIf(UsesAddresses, isPointer(result) && getSpace(result) == kGlobalSpace);
    setIf(UsesMatrices, isHandle(result.getType(), "CooperativeMatrixKHR"));
    widths |= getFloatWidth(result.getType());
  }
  if (isa<LLVM::LoadOp, LLVM::StoreOp>(op))
    return;
  for (Value operand : op->getOperands())
    widths |= getFloatWidth(operand.getType());
  setIf(EstimatesFloats,
        widths == 32 && (isa<LLVM::FDivOp>(op) || inst == Inst::FDiv ||
                         inst == Inst::GL_Sqrt));
  if ((widths & ~roundedWidths) && roundsStrictly(op))
    roundedWidths |= widths;
  if (!(widths & ~exactWidths))
    return;
  using Flags = LLVM::FastmathFlags;
  auto fast = dyn_cast<LLVM::FastmathFlagsInterface>(op);
  if (fast ? !bitEnumContainsAll(fast.getFastmathAttr().getValue(),
                                 Flags::nnan | Flags::ninf | Flags::nsz)
           : isa<LLVM::FPExtOp, LLVM::FPTruncOp>(op))
    exactWidths |= widths;
}

ShaderTraits::ShaderTraits(mlir::ModuleOp source, const TargetEnv &target) {
  for (auto global : source.getOps<LLVM::GlobalOp>()) {
    Attribute binding = spvk::kBinding.get(global);
    if (binding && !global.getConstant())
      writableBindings.insert(binding);
    if (binding && !spvk::kRestrict.get(global))
      aliasedBindings.insert(binding);
  }
  CodeFacts facts;
  auto symbols = llvm::to_vector(llvm::make_pointer_range(source.getOps()));
  for (const CodeFacts &own :
       mapInParallel(ArrayRef(symbols), [](Operation *symbol) {
         CodeFacts found;
         symbol->walk([&](Operation *op) { found.add(op); });
         return found;
       }))
    facts.add(own);
  usesAddresses = facts.has(CodeFacts::UsesAddresses);
  hasUntypedPointers = facts.has(CodeFacts::HasUntypedPointers);
  ordersImages = facts.has(CodeFacts::OrdersImages);
  ordersBuffers = ordersImages || facts.has(CodeFacts::OrdersBuffers);
  exactFloatWidths = facts.exactWidths;
  roundedFloatWidths = facts.roundedWidths;
  // With a stated rounding mode, NVIDIA's driver rounds these estimates
  // correctly, which takes five times as long. Desktop GPUs differ only in how
  // they round halves, and some take a mode for all widths or for none.
  if (facts.has(CodeFacts::EstimatesFloats) &&
      !((exactFloatWidths | roundedFloatWidths) & 16))
    roundedFloatWidths = 0;
  usesVulkanMemoryModel =
      facts.has(CodeFacts::UsesMatrices) ||
      (ordersBuffers && target.prefers(Capability::VulkanMemoryModel) &&
       target.prefers(Capability::VulkanMemoryModelDeviceScope));
  if (usesVulkanMemoryModel &&
      !target.allows(Capability::VulkanMemoryModelDeviceScope))
    widestScope = Scope::QueueFamily;
}

bool from_llvm::isSynchronization(Inst inst) {
  return inst == Inst::ControlBarrier || inst == Inst::MemoryBarrier ||
         getInfo(inst).is(InstInfo::Atomic);
}

std::optional<uint64_t> from_llvm::getKnown(const Operand &operand) {
  if (operand.isLiteral())
    return operand.literal;
  return operand.value ? getIntegerValue(operand.value)
                       : getIntegerValue(operand.attribute);
}

/// Vulkan has no sequential consistency, and wants an ordering together with
/// the memory that it orders, or neither.
static Semantics adaptSemantics(std::optional<uint64_t> known, bool canAcquire,
                                bool canRelease, bool isVulkanModel) {
  constexpr Semantics kBoth =
      Semantics::AcquireRelease | Semantics::SequentiallyConsistent;
  Semantics given = known ? Semantics(*known)
                          : kBoth | kBuffers | Semantics::WorkgroupMemory |
                                Semantics::ImageMemory;
  Semantics result =
      given & (Semantics::WorkgroupMemory | Semantics::ImageMemory);
  if (bitEnumContainsAny(given, kBuffers))
    result = result | Semantics::UniformMemory;
  bool acquires =
      canAcquire && bitEnumContainsAny(given, kBoth | Semantics::Acquire);
  bool releases =
      canRelease && bitEnumContainsAny(given, kBoth | Semantics::Release);
  if (result == Semantics{} || (!acquires && !releases))
    return {};
  if (isVulkanModel && acquires)
    result = result | Semantics::MakeVisible;
  if (isVulkanModel && releases)
    result = result | Semantics::MakeAvailable;
  return result | (!releases   ? Semantics::Acquire
                   : !acquires ? Semantics::Release
                               : Semantics::AcquireRelease);
}

/// The position of the memory operands of an access.
static std::optional<size_t> findMemoryOperands(Inst inst) {
  static constexpr std::pair<Inst, size_t> kPositions[] = {
      {Inst::Load, 1},
      {Inst::Store, 2},
      {Inst::CooperativeMatrixLoadKHR, 3},
      {Inst::CooperativeMatrixStoreKHR, 4}};
  for (auto [access, position] : kPositions)
    if (access == inst)
      return position;
  return std::nullopt;
}

bool ShaderTraits::adapt(Inst inst, SmallVectorImpl<Operand> &operands) const {
  if (std::optional<size_t> position = findMemoryOperands(inst);
      position && operands.size() >= *position) {
    auto pointer = cast<PointerType>(operands[0].value.getType());
    StorageClass storage = pointer.getStorageClass();
    bool isPhysical = storage == StorageClass::PhysicalStorageBuffer;
    auto given = MemoryAccess(
        operands.size() > *position ? operands[*position].literal : 0);
    uint32_t alignment =
        bitEnumContainsAny(given, MemoryAccess::Aligned)
            ? operands[*position + 1].literal
        : getScalarType(pointer.getPointeeType()).isIntOrFloat()
            ? getScalarType(pointer.getPointeeType()).getIntOrFloatBitWidth() /
                  8
            : 1;
    MemoryAccess access = given & MemoryAccess::Volatile;
    if (isPhysical)
      access = access | MemoryAccess::Aligned;
    if (isPhysical && ordersBuffers && !usesVulkanMemoryModel)
      access = access | MemoryAccess::Volatile;
    if (usesVulkanMemoryModel &&
        (storage == StorageClass::Workgroup ||
         (ordersBuffers &&
          (isPhysical || storage == StorageClass::StorageBuffer))))
      access = access | MemoryAccess::NonPrivatePointer;
    operands.truncate(*position);
    if (access != MemoryAccess::None)
      operands.emplace_back(access);
    if (isPhysical)
      operands.emplace_back(alignment);
    return true;
  }

  // The memory model orders only the image accesses that ask for it.
  if (size_t mask = inst == Inst::ImageWrite ? 3 : 2;
      (inst == Inst::ImageRead || inst == Inst::ImageWrite) && ordersImages &&
      usesVulkanMemoryModel && operands.size() >= mask) {
    if (operands.size() == mask)
      operands.emplace_back(ImageOperands::None);
    operands[mask].literal |=
        llvm::to_underlying(ImageOperands::NonPrivateTexel);
  }

  if (!isSynchronization(inst))
    return true;
  size_t scopeAt = inst == Inst::MemoryBarrier ? 0 : 1;
  if (operands.size() < scopeAt + 2)
    return true;
  auto scope = Scope(getKnown(operands[scopeAt]).value_or(0));
  bool isAlone = scope == Scope::Invocation;
  operands[scopeAt] = scope <= Scope::Device ? widestScope : scope;
  auto adaptAt = [&](size_t position, bool canAcquire, bool canRelease) {
    operands[position] =
        adaptSemantics(getKnown(operands[position]), canAcquire && !isAlone,
                       canRelease && !isAlone, usesVulkanMemoryModel);
  };
  adaptAt(scopeAt + 1, inst != Inst::AtomicStore, inst != Inst::AtomicLoad);
  if (inst == Inst::AtomicCompareExchange)
    adaptAt(scopeAt + 2, true, false);
  return inst != Inst::MemoryBarrier || operands[scopeAt + 1].literal != 0;
}
