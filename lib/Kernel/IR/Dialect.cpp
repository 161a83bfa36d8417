//===- Dialect.cpp - The spvk dialect -------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/IR/Forms.h"
#include "SpvDialect/Kernel/IR/Lanes.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spvk;

#include "SpvDialect/Kernel/IR/Dialect.cpp.inc"

void SpvkDialect::initialize() {
  registerAttributes();
  addOperations<
#define GET_OP_LIST
#include "SpvDialect/Kernel/IR/Ops.cpp.inc"
      >();
  addOperations<
#define GET_OP_LIST
#include "SpvDialect/Kernel/IR/WarpOps.cpp.inc"
      >();
}

namespace {
/// Where an attribute may stand.
enum Place : uint8_t {
  kOnModule = 1 << 0,
  kOnFunction = 1 << 1,
  kOnArgument = 1 << 2,
  kOnGlobal = 1 << 3,
  kOnIntToPtr = 1 << 4,
  kOnTrap = 1 << 5,
  kOnSpecConstant = 1 << 6,
};

struct Declaration {
  template <typename Attr>
  constexpr Declaration(Key<Attr> key, unsigned places)
      : name(key.name), places(places),
        hasType([](Attribute value) { return isa<Attr>(value); }) {}

  StringLiteral name;
  unsigned places;
  bool (*hasType)(Attribute);
};
} // namespace

static constexpr Declaration kDeclarations[] = {
    {kTarget, kOnModule},
    {kABI, kOnModule},
    {kForms, kOnModule},
    {kEntryPoint, kOnFunction},
    {kUsesAddresses, kOnFunction},
    {kSubgroupSize, kOnFunction},
    {kLegal, kOnFunction},
    {kBinding, kOnArgument | kOnGlobal},
    {kDerived, kOnArgument},
    {kUniform, kOnArgument},
    {kPushed, kOnArgument},
    {kBufferSize, kOnArgument},
    {kResource, kOnGlobal},
    {kImplicitBinding, kOnGlobal},
    {kArgumentOf, kOnGlobal},
    {kSizeId, kOnGlobal},
    {kRestrict, kOnGlobal},
    {kDeviceAddress, kOnIntToPtr},
    {kMaxGroupSize, kOnFunction | kOnGlobal},
    {kConstructor, kOnFunction},
    {kDestructor, kOnFunction},
    {kHelper, kOnFunction},
    {kSourceType, kOnArgument | kOnGlobal},
    {kHostName, kOnGlobal},
    {kMessage, kOnTrap},
    {kSpecName, kOnSpecConstant},
    {kWarps, kOnModule},
    {kEarlyReturns, kOnFunction},
    {kNativeWarpsId, kOnModule},
    {kMinLanes, kOnFunction},
    {kExactLanes, kOnFunction},
    {kLockstepLanes, kOnModule},
    {kWarpSize, kOnFunction},
    {kFullSubgroups, kOnFunction},
    {kWarpScratch, kOnFunction | kOnGlobal},
};

static LogicalResult verifyDeclared(Operation *op, unsigned place,
                                    NamedAttribute attribute) {
  const Declaration *declared =
      llvm::find_if(kDeclarations, [&](const Declaration &each) {
        return each.name == attribute.getName().strref();
      });
  if (declared == std::end(kDeclarations))
    return op->emitOpError("has the unknown attribute ") << attribute.getName();
  if (!(declared->places & place))
    return op->emitOpError("is no place for ") << attribute.getName();
  if (!declared->hasType(attribute.getValue()))
    return op->emitOpError("has a value of the wrong kind for ")
           << attribute.getName();
  return success();
}

static LogicalResult verifyEntryPoint(Operation *op, const abi::Kernel &entry) {
  auto function = dyn_cast<LLVM::LLVMFuncOp>(op);
  if (!function || !isKernel(function))
    return op->emitOpError("has an entry point, but is no kernel");
  // Vulkan's kernels lose their arguments.
  if (function.getNumArguments() != 0 &&
      function.getNumArguments() != entry.arguments.size())
    return op->emitOpError("has other arguments than its entry point");
  ABIAttr shared = kABI.get(op->getParentOp());
  if (!shared)
    return op->emitOpError("has an entry point, but its module has no '")
           << kABI.name << "'";
  for (uint32_t resource : entry.resources)
    if (resource >= shared.getValue().resources.size())
      return op->emitOpError("uses resource ")
             << resource << ", which the module does not list";
  return success();
}

LogicalResult SpvkDialect::verifyOperationAttribute(Operation *op,
                                                    NamedAttribute attribute) {
  unsigned place = (isa<mlir::ModuleOp>(op) ? kOnModule : 0) |
                   (isa<FunctionOpInterface>(op) ? kOnFunction : 0) |
                   (isa<LLVM::GlobalOp>(op) ? kOnGlobal : 0) |
                   (isa<LLVM::IntToPtrOp>(op) ? kOnIntToPtr : 0) |
                   (isa<LLVM::Trap>(op) ? kOnTrap : 0) |
                   (isa<SpecConstantOp>(op) ? kOnSpecConstant : 0);
  if (failed(verifyDeclared(op, place, attribute)))
    return failure();
  if (attribute.getName() == kForms.name)
    return verifyStatedForms(cast<mlir::ModuleOp>(op));
  if (auto entry = dyn_cast<EntryPointAttr>(attribute.getValue()))
    return verifyEntryPoint(op, entry.getValue());
  if (auto shared = dyn_cast<ABIAttr>(attribute.getValue());
      shared && !shared.getValue().kernels.empty())
    return op->emitOpError("lists kernels, which have their own entry points");
  return success();
}

LogicalResult SpvkDialect::verifyRegionArgAttribute(Operation *op, unsigned,
                                                    unsigned index,
                                                    NamedAttribute attribute) {
  if (failed(verifyDeclared(op, kOnArgument, attribute)))
    return failure();
  if (auto derived = dyn_cast<DerivedAttr>(attribute.getValue());
      derived && derived.getValue().argument >= index)
    return op->emitOpError("must derive argument ")
           << index << " from an earlier one";
  return success();
}
