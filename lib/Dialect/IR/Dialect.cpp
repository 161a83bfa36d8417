//===- Dialect.cpp - The spv dialect --------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Dialect/IR/Dialect.h"

#include "OpRegistration.h"
#include "SpvDialect/Dialect/IR/DebugInfoImport.h"
#include "SpvDialect/Dialect/IR/StructureOps.h"
#include "SpvDialect/Dialect/IR/Unstructured.h"
#include "llvm/ADT/StringExtras.h"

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
} // namespace

void SpvDialect::initialize() {
  registerAttributes();
  registerTypes();
  addInterfaces<AsmInterface>();
  registerBytecodeInterface();
  registerInlinerInterface();

  detail::registerStructureOps(*this);
  detail::registerControlFlowOps(*this);
#define SPV_OP_GROUP(name) detail::register##name##Ops(*this);
#include "SpvDialect/Dialect/Grammar/Generated/Identifiers.def"

  ArrayRef<InstInfo> all = getAllInstructions();
  infos.reserve(all.size());
  opNames.resize(all.size());
  for (auto [info, name] : llvm::zip_equal(all, opNames)) {
    if (info.form == Form::Type || info.form == Form::HandWritten)
      continue;
    name = RegisteredOperationName::lookup(info.spelling, getContext());
    infos.try_emplace(*name, &info);
  }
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
  // Conversions leave attributes of their own on ops of other dialects.
  if (op->getDialect() != this)
    return success();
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
