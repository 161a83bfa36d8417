//===- Constants.cpp - Constant attributes --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Dialect/IR/OpBase.h"
#include "SpvDialect/Dialect/IR/Types.h"
#include "Syntax.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::spv;

using EmitError = function_ref<InFlightDiagnostic()>;

bool spv::isConstant(Attribute attribute) {
  if (isa<IntegerAttr, FloatAttr, DenseIntOrFPElementsAttr>(attribute))
    return type_class::isAny(cast<TypedAttr>(attribute).getType());
  return isa<CompositeAttr, NullAttr, UndefAttr, PoisonAttr, ReplicateAttr>(
      attribute);
}

bool spv::isIdAttribute(Attribute attribute) {
  if (auto type = dyn_cast<TypeAttr>(attribute))
    return type_class::isAny(type.getValue()) ||
           isa<FunctionType>(type.getValue());
  return isa<FlatSymbolRefAttr, StringAttr>(attribute) || isConstant(attribute);
}

TypedAttr spv::getCompositeConstant(Type type, ArrayRef<Attribute> elements) {
  auto vector = dyn_cast<VectorType>(type);
  if (vector && llvm::all_of(elements, llvm::IsaPred<IntegerAttr, FloatAttr>))
    return DenseElementsAttr::get(vector, elements);
  return CompositeAttr::get(type, elements);
}

Attribute spv::getConstantElement(Attribute composite, uint64_t index) {
  if (auto list = dyn_cast<CompositeAttr>(composite))
    return index < list.getElements().size() ? list.getElements()[index]
                                             : Attribute();
  auto typed = dyn_cast<TypedAttr>(composite);
  Type type = typed ? getElementType(typed.getType(), index) : Type();
  if (!type)
    return {};
  if (auto dense = dyn_cast<DenseIntOrFPElementsAttr>(composite))
    return dense.getValues<Attribute>()[index];
  if (auto replicate = dyn_cast<ReplicateAttr>(composite))
    return replicate.getElement();
  if (isa<UndefAttr>(composite))
    return UndefAttr::get(type);
  if (!isa<NullAttr>(composite))
    return {};
  if (type.isIntOrFloat())
    return Builder(type.getContext()).getZeroAttr(type);
  return NullAttr::get(type);
}

std::optional<uint64_t> spv::getIntegerValue(Attribute constant) {
  if (auto integer = dyn_cast_if_present<IntegerAttr>(constant))
    return integer.getValue().tryZExtValue();
  auto null = dyn_cast_if_present<NullAttr>(constant);
  if (null && null.getType().isInteger())
    return 0;
  return std::nullopt;
}

std::optional<uint64_t> spv::getIntegerValue(Value value) {
  Attribute constant;
  matchPattern(value, m_Constant(&constant));
  return getIntegerValue(constant);
}

static LogicalResult verifyConstantType(EmitError emitError, Type type) {
  if (!type || isa<NoneType>(type))
    return emitError() << "a constant needs a type";
  if (!type_class::isAny(type))
    return emitError() << describe(type)
                       << " is not the type of a SPIR-V value";
  return success();
}

LogicalResult NullAttr::verify(EmitError emitError, Type type) {
  return verifyConstantType(emitError, type);
}

LogicalResult UndefAttr::verify(EmitError emitError, Type type) {
  return verifyConstantType(emitError, type);
}

LogicalResult PoisonAttr::verify(EmitError emitError, Type type) {
  return verifyConstantType(emitError, type);
}

static LogicalResult verifyElement(EmitError emitError, Type type,
                                   uint64_t index, Attribute element) {
  Type expected = getElementType(type, index);
  if (!expected)
    return emitError() << describe(type) << " has no element " << index;
  if (isa<FlatSymbolRefAttr>(element))
    return success();
  if (!isConstant(element))
    return emitError() << "element " << index
                       << " is neither a constant nor a symbol";
  Type actual = cast<TypedAttr>(element).getType();
  if (actual != expected)
    return emitError() << "element " << index << " is " << describe(actual)
                       << ", but must be " << describe(expected);
  return success();
}

LogicalResult CompositeAttr::verify(EmitError emitError, Type type,
                                    ArrayRef<Attribute> elements) {
  if (failed(verifyConstantType(emitError, type)))
    return failure();
  std::optional<uint64_t> count = getNumElements(type);
  // A length that awaits specialization may be any, even 0.
  bool mayBeEmpty = isa<VectorIdEXTType, ArrayType>(type);
  if (count ? *count != elements.size() : elements.empty() && !mayBeEmpty)
    return emitError() << describe(type) << " cannot be made of "
                       << elements.size() << " elements";
  for (auto [index, element] : llvm::enumerate(elements))
    if (failed(verifyElement(emitError, type, index, element)))
      return failure();
  return success();
}

LogicalResult ReplicateAttr::verify(EmitError emitError, Type type,
                                    Attribute element) {
  if (failed(verifyConstantType(emitError, type)))
    return failure();
  return verifyElement(emitError, type, 0, element);
}

Attribute CompositeAttr::parse(AsmParser &parser, Type type) {
  SMLoc location = parser.getCurrentLocation();
  SmallVector<Attribute> elements;
  if (parser.parseCommaSeparatedList(AsmParser::Delimiter::LessGreater, [&] {
        return detail::parseId(parser, elements.emplace_back());
      }))
    return {};
  return parser.getChecked<CompositeAttr>(location, type,
                                          ArrayRef<Attribute>(elements));
}

void CompositeAttr::print(AsmPrinter &printer) const {
  printer << '<';
  llvm::interleaveComma(getElements(), printer, [&](Attribute element) {
    detail::printId(printer, element);
  });
  printer << '>';
}
