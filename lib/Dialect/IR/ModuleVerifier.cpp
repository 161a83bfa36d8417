//===- ModuleVerifier.cpp - Checks that need the module's symbols ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Dialect/IR/Instruction.h"
#include "SpvDialect/Dialect/IR/StructureOps.h"
#include "SpvDialect/Support/Prefetch.h"
#include "Verifiers.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::spv;

namespace {
class ModuleVerifier {
public:
  explicit ModuleVerifier(spv::ModuleOp module)
      : module(module), symbols(module) {}

  LogicalResult verify();

private:
  LogicalResult verifyGlobal(Operation *op);
  LogicalResult verifyEntryPoint(Operation *op);
  LogicalResult verifyInitializer(GlobalVariableOp variable);
  LogicalResult verifyConstituents(Operation *op, Type type,
                                   ArrayRef<Attribute> constituents);

  /// Checks the types and symbols in everything that `op` holds.
  LogicalResult verifyParts(Operation *op);
  LogicalResult verifyPart(Operation *op, Attribute attribute);
  LogicalResult verifyPart(Operation *op, Type type);
  template <typename Part>
  LogicalResult verifyInside(Operation *op, Part part);

  /// The type of a constant or of a symbol's value; null if it has none.
  Type getIdType(Attribute id) const;

  spv::ModuleOp module;
  SymbolTable symbols;
  DenseSet<const void *> verified;
  unsigned depth = 0;
};
} // namespace

Type ModuleVerifier::getIdType(Attribute id) const {
  if (auto name = dyn_cast<FlatSymbolRefAttr>(id))
    return getResultType(symbols.lookup(name.getAttr()));
  return isConstant(id) ? cast<TypedAttr>(id).getType()
                        : NoneType::get(id.getContext());
}

template <typename Part>
LogicalResult ModuleVerifier::verifyInside(Operation *op, Part part) {
  // A level of a type or a constant takes up to two levels here.
  constexpr unsigned maxDepth = 1100;
  llvm::SaveAndRestore nesting(depth, depth + 1);
  if (depth > maxDepth)
    return op->emitOpError("nests types or constants too deeply");
  bool isValid = true;
  auto visit = [&](auto inner) {
    isValid = isValid && succeeded(verifyPart(op, inner));
  };
  part.walkImmediateSubElements(visit, visit);
  return success(isValid);
}

LogicalResult ModuleVerifier::verifyPart(Operation *op, Attribute attribute) {
  if (isa<IntegerAttr, FloatAttr, StringAttr, DenseArrayAttr, LineAttr>(
          attribute) ||
      !verified.insert(attribute.getAsOpaquePointer()).second)
    return success();
  if (auto name = dyn_cast<FlatSymbolRefAttr>(attribute))
    if (!symbols.lookup(name.getAttr()))
      return op->emitOpError()
             << "refers to " << name << ", which is not defined";
  if (failed(verifyInside(op, attribute)))
    return failure();
  if (auto composite = dyn_cast<CompositeAttr>(attribute))
    return verifyConstituents(op, composite.getType(), composite.getElements());
  return success();
}

LogicalResult ModuleVerifier::verifyPart(Operation *op, Type type) {
  if (!verified.insert(type.getAsOpaquePointer()).second)
    return success();
  if (failed(verifyType([&] { return op->emitOpError(); }, type)) ||
      failed(verifyInside(op, type)))
    return failure();
  if (auto forward = dyn_cast<ForwardType>(type))
    if (!symbols.lookup<PointeeOp>(forward.getSymbol().getAttr()))
      return op->emitOpError() << "points to " << forward.getSymbol()
                               << ", which is not an spv.mlir.pointee";
  if (auto array = dyn_cast<ArrayType>(type))
    if (!type_class::isInt(getIdType(array.getLength())))
      return op->emitOpError("has an array whose length is no integer");
  return success();
}

LogicalResult ModuleVerifier::verifyParts(Operation *op) {
  for (Type type : op->getResultTypes())
    if (failed(verifyPart(op, type)))
      return failure();
  for (Region &region : op->getRegions())
    for (Block &block : region)
      for (Type type : block.getArgumentTypes())
        if (failed(verifyPart(op, type)))
          return failure();
  if (AnnotationsAttr annotations = getAnnotations(op))
    if (failed(verifyPart(op, annotations)))
      return failure();
  for (StringAttr name : op->getName().getAttributeNames())
    if (Attribute value = op->getInherentAttr(name).value_or(nullptr))
      if (failed(verifyPart(op, value)))
        return failure();
  return success();
}

LogicalResult
ModuleVerifier::verifyConstituents(Operation *op, Type type,
                                   ArrayRef<Attribute> constituents) {
  std::optional<uint64_t> count = getNumElements(type);
  if (count && *count != constituents.size())
    return op->emitOpError() << "gives " << constituents.size()
                             << " constituents for " << describe(type);
  for (auto [index, constituent] : llvm::enumerate(constituents))
    if (getIdType(constituent) != getElementType(type, index))
      return op->emitOpError()
             << "gives " << describe(getIdType(constituent)) << " for element "
             << index << " of " << describe(type);
  return success();
}

LogicalResult ModuleVerifier::verifyEntryPoint(Operation *op) {
  auto name = op->getAttrOfType<FlatSymbolRefAttr>("entry_point");
  auto function = symbols.lookup<FunctionOp>(name.getAttr());
  if (!function)
    return op->emitOpError() << name << " is not a function";
  if (!function.getResultTypes().empty())
    return op->emitOpError() << name << " must not return a value";
  auto interface = op->getAttrOfType<ArrayAttr>("interface");
  for (Attribute id :
       interface ? interface.getValue() : ArrayRef<Attribute>()) {
    auto variable = dyn_cast<FlatSymbolRefAttr>(id);
    if (!variable || !symbols.lookup<GlobalVariableOp>(variable.getAttr()))
      return op->emitOpError("may list only global variables as its interface");
  }
  return success();
}

LogicalResult ModuleVerifier::verifyInitializer(GlobalVariableOp variable) {
  if (!variable.getInitializerAttr())
    return success();
  auto pointer = dyn_cast<PointerType>(variable.getType());
  Type expected = pointer ? pointer.getPointeeType() : *variable.getDataType();
  if (auto forward = dyn_cast<ForwardType>(expected))
    expected =
        symbols.lookup<PointeeOp>(forward.getSymbol().getAttr()).getType();
  Type actual = getIdType(variable.getInitializerAttr());
  if (actual != expected)
    return variable.emitOpError() << "holds " << describe(expected)
                                  << ", but is given " << describe(actual);
  return success();
}

LogicalResult ModuleVerifier::verifyGlobal(Operation *op) {
  if (auto variable = dyn_cast<GlobalVariableOp>(op))
    return verifyInitializer(variable);
  const InstInfo *info = getInfo(op);
  if (!info) {
    if (op->getDialect() != module->getDialect() ||
        !isa<SymbolOpInterface, AnnotateOp>(op) || isa<spv::ModuleOp>(op))
      return op->emitOpError("cannot stand directly in an spv.module");
    return success();
  }
  switch (info->inst) {
  case Inst::EntryPoint:
  case Inst::ConditionalEntryPointINTEL:
  case Inst::ExecutionMode:
  case Inst::ExecutionModeId:
    return verifyEntryPoint(op);
  case Inst::SpecConstantComposite:
    return verifyConstituents(
        op, getResultType(op),
        op->getAttrOfType<ArrayAttr>("constituents").getValue());
  default:
    return success();
  }
}

LogicalResult ModuleVerifier::verify() {
  // Each op has checked its own types, but could not look behind a symbol.
  bool hidesTypes = llvm::any_of(*module.getBody(),
                                 llvm::IsaPred<PointeeOp, GlobalConstantOp>);
  Dialect *dialect = module->getDialect();
  auto visit = [&](Operation *op) -> WalkResult {
    if (op->getDialect() != dialect)
      return op->getParentOp() == module ? verifyGlobal(op) : success();
    if (failed(verifyParts(op)))
      return failure();
    if (op->getParentOp() == module)
      return verifyGlobal(op);
    if (hidesTypes && getInfo(op))
      return spv::detail::verifyTypeRules(op, &symbols);
    return success();
  };
  for (Operation *global :
       prefetched(llvm::make_pointer_range(module.getOps())))
    if (global->walk(visit).wasInterrupted())
      return failure();
  return success();
}

LogicalResult spv::ModuleOp::verifyRegions() {
  return ModuleVerifier(*this).verify();
}
