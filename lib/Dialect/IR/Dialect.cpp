//===- Dialect.cpp - The spv dialect --------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Dialect/IR/Dialect.h"

#include "OpRegistration.h"
#include "SpvDialect/Dialect/IR/BasicOps.h"
#include "SpvDialect/Dialect/IR/DebugInfoImport.h"
#include "SpvDialect/Dialect/IR/StructureOps.h"
#include "SpvDialect/Dialect/IR/Unstructured.h"
#include "SpvDialect/Dialect/Transforms/TargetEnv.h"
#include "SpvDialect/Target/LLVMImport/Metadata.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::spv;

#include "SpvDialect/Dialect/IR/Dialect.cpp.inc"

namespace {
/// Aliases keep the text linear where types and constants share their parts.
struct AsmInterface : OpAsmDialectInterface {
  using OpAsmDialectInterface::OpAsmDialectInterface;

  AliasResult getAlias(Type type, raw_ostream &out) const final {
    if (isa<ImageType>(type)) {
      out << "image";
    } else if (auto structure = dyn_cast<StructType>(type)) {
      StringRef name = getFirstName(structure.getAnnotations());
      // A name with a dot would read as a dialect's type.
      for (char c : name.empty() ? StringRef("struct") : name.take_front(64))
        out << (llvm::isAlnum(c) ? c : '_');
    } else if (auto pointer = dyn_cast<PointerType>(type);
               pointer && isa<FunctionType>(pointer.getPointeeType())) {
      out << "function_ptr";
    } else {
      return AliasResult::NoAlias;
    }
    return AliasResult::OverridableAlias;
  }

  AliasResult getAlias(Attribute attribute, raw_ostream &out) const final {
    auto composite = dyn_cast<CompositeAttr>(attribute);
    if (!composite ||
        (composite.getElements().size() <= 8 &&
         llvm::none_of(composite.getElements(), llvm::IsaPred<CompositeAttr>)))
      return AliasResult::NoAlias;
    out << "composite";
    return AliasResult::OverridableAlias;
  }
};

/// Names a result after its OpName, or after the symbol that it refers to.
struct ResultNames : OpAsmOpInterface::FallbackModel<ResultNames> {
  void getAsmResultNames(Operation *op, OpAsmSetValueNameFn setName) const {
    if (op->getNumResults() != 1)
      return;
    StringRef name = getFirstName(getAnnotations(op));
    if (auto reference = dyn_cast<RefOp>(op))
      if (auto symbol = dyn_cast<FlatSymbolRefAttr>(reference.getTarget()))
        name = symbol.getValue();
    if (!name.empty())
      setName(op->getResult(0), name.take_front(64));
  }
  void getAsmBlockArgumentNames(Operation *, Region &,
                                OpAsmSetValueNameFn) const {}
  void getAsmBlockNames(Operation *, OpAsmSetBlockNameFn) const {}
  static StringRef getDefaultDialect() { return {}; }
};

enum class OpGroup : uint8_t {
#define SPV_OP_GROUP(name) name,
#include "SpvDialect/Dialect/Grammar/Generated/Identifiers.def"
};
} // namespace

static constexpr std::pair<Inst, OpGroup> opGroups[] = {
#define SPV_OP(inst, group) {Inst::inst, OpGroup::group},
#include "Generated/OpGroups.def"
#undef SPV_OP
};

namespace {
/// Each set includes those before it.
enum class OpSet : uint8_t { BasicOpenCL, BasicVulkan, Common, All };
} // namespace

static OpSet getSmallestSet(OpGroup group) {
  switch (group) {
  case OpGroup::DebugInfo:
  case OpGroup::OpenCLDebugInfo:
  case OpGroup::ShaderDebugInfo:
  case OpGroup::RayTracing:
  case OpGroup::HitObject:
  case OpGroup::FPGA:
  case OpGroup::MotionEstimation:
    return OpSet::All;
  case OpGroup::Enqueue:
  case OpGroup::Group:
  case OpGroup::Image:
  case OpGroup::Vendor:
    return OpSet::Common;
  case OpGroup::GLSL:
  case OpGroup::NonUniform:
    return OpSet::BasicVulkan;
  default:
    return OpSet::BasicOpenCL;
  }
}

/// An argument for the dialect's constructor, to which MLIR passes none.
static thread_local OpSet wantedOps = OpSet::All;

static void loadWith(OpSet ops, MLIRContext *context) {
  llvm::SaveAndRestore argument(wantedOps, ops);
  context->loadDialect<SpvDialect>();
}

void SpvDialect::loadWithCommonOps(MLIRContext *context) {
  loadWith(OpSet::Common, context);
}

void spv::loadWithBasicOps(MLIRContext *context, bool forVulkan) {
  loadWith(forVulkan ? OpSet::BasicVulkan : OpSet::BasicOpenCL, context);
}

void SpvDialect::registerInstructionOps() {
  auto isWanted = [](OpGroup group) {
    return getSmallestSet(group) <= wantedOps;
  };
#define SPV_OP_GROUP(name)                                                     \
  if (isWanted(OpGroup::name))                                                 \
    detail::register##name##Ops(*this);
#include "SpvDialect/Dialect/Grammar/Generated/Identifiers.def"

  opNames.resize(getAllInstructions().size());
  infos.reserve(std::size(opGroups));
  for (auto [inst, group] : opGroups) {
    if (!isWanted(group))
      continue;
    const InstInfo &info = getInfo(inst);
    std::optional<OperationName> &name = opNames[static_cast<unsigned>(inst)];
    name = RegisteredOperationName::lookup(info.spelling, getContext());
    infos.try_emplace(*name, &info);
  }
}

OperationName SpvDialect::getOpName(Inst inst) const {
  std::optional<OperationName> name = opNames[static_cast<unsigned>(inst)];
  if (!name)
    llvm::reportFatalInternalError("no op is registered for Op" +
                                   getInfo(inst).name);
  return *name;
}

void SpvDialect::initialize() {
  registerAttributes();
  registerTypes();
  addInterfaces<AsmInterface>();
  registerBytecodeInterface();
  registerInlinerInterface();

  detail::registerStructureOps(*this);
  detail::registerControlFlowOps(*this);
  registerInstructionOps();
  annotationsName = StringAttr::get(getContext(), AnnotationsAttr::name);
  lineName = StringAttr::get(getContext(), LineAttr::name);
  forwardRefsName = StringAttr::get(getContext(), "spv.forward_refs");
}

void *SpvDialect::getRegisteredInterfaceForOp(TypeID interface, OperationName) {
  static ResultNames resultNames;
  return interface == TypeID::get<OpAsmOpInterface>() ? &resultNames : nullptr;
}

Operation *SpvDialect::materializeConstant(OpBuilder &builder, Attribute value,
                                           Type type, Location location) {
  if (isa<FlatSymbolRefAttr, StringAttr, TypeAttr>(value))
    return RefOp::create(builder, location, type, value);
  if (!isConstant(value) || cast<TypedAttr>(value).getType() != type)
    return nullptr;
  return ConstantOp::create(builder, location, cast<TypedAttr>(value));
}

LogicalResult SpvDialect::verifyOperationAttribute(Operation *op,
                                                   NamedAttribute attribute) {
  StringAttr name = attribute.getName();
  Attribute value = attribute.getValue();
  if (op->getDialect() != this) {
    // These two are for the input of a conversion.
    if ((name == kTargetEnvAttrName && isa<StringAttr>(value)) ||
        (name == kMetadataAttrName && isa<DictionaryAttr>(value)))
      return success();
    return op->emitOpError()
           << "has an unknown or malformed attribute " << name;
  }
  if (auto text = dyn_cast<StringAttr>(value);
      text && name == debugInfoImportAttrName && isShaderDebugInfoImport(text))
    return success();
  if ((name == kUnstructuredAttrName && isa<FunctionOp>(op)) ||
      (name == kLoopControlAttrName && isa<DenseI32ArrayAttr>(value) &&
       op->getParentOp()->hasAttr(kUnstructuredAttrName)))
    return success();
  if (name == annotationsName ? isa<AnnotationsAttr>(value)
      : name == lineName      ? isa<LineAttr>(value)
                              : name == forwardRefsName && isa<UnitAttr>(value))
    return success();
  return op->emitOpError() << "has an unknown or malformed attribute " << name;
}

LogicalResult SpvDialect::verifyRegionArgAttribute(Operation *op, unsigned,
                                                   unsigned,
                                                   NamedAttribute attribute) {
  return verifyOperationAttribute(op, attribute);
}
