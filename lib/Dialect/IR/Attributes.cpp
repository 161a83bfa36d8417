//===- Attributes.cpp - Attributes of the spv dialect ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Dialect/IR/Attributes.h"

#include "OperandLists.h"
#include "SpvDialect/Dialect/IR/Dialect.h"
#include "SpvDialect/Dialect/IR/OpBase.h"
#include "SpvDialect/Dialect/IR/TargetAttr.h"
#include "SpvDialect/Dialect/IR/Types.h"
#include "Syntax.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::detail;

#include "SpvDialect/Dialect/IR/Enums.cpp.inc"

#define GET_ATTRDEF_CLASSES
#include "SpvDialect/Dialect/IR/Attributes.cpp.inc"

void SpvDialect::registerAttributes() {
  addAttributes<
#define GET_ATTRDEF_LIST
#include "SpvDialect/Dialect/IR/Attributes.cpp.inc"
      >();
}

//===----------------------------------------------------------------------===//
// Decorations
//===----------------------------------------------------------------------===//

static const OperandInfo &getDecorationOperand() {
  return getInfo(Inst::Decorate).operands.back();
}

static SmallVector<Attribute, 2> toAttributes(MLIRContext *context,
                                              ArrayRef<Operand> operands) {
  return llvm::map_to_vector<2>(operands, [&](const Operand &operand) {
    return operand.attribute ? operand.attribute
                             : Builder(context).getI32IntegerAttr(
                                   static_cast<int32_t>(operand.literal));
  });
}

DecorateAttr DecorateAttr::get(MLIRContext *context, Decoration decoration,
                               ArrayRef<Operand> parameters) {
  return get(context, decoration, toAttributes(context, parameters),
             /*asString=*/false);
}

LogicalResult DecorateAttr::verify(function_ref<InFlightDiagnostic()> emitError,
                                   Decoration decoration,
                                   ArrayRef<Attribute> parameters, bool) {
  SmallVector<Operand, 4> operands;
  if (failed(expandParameters(getDecorationOperand(),
                              static_cast<uint32_t>(decoration), parameters,
                              std::nullopt, operands)))
    return emitError() << "wrong parameters for the decoration "
                       << stringifyDecoration(decoration);
  return success();
}

LogicalResult
DecorateAttr::getOperands(SmallVectorImpl<Operand> &operands) const {
  operands.emplace_back(getDecoration()).kind = OperandKind::Decoration;
  return expandParameters(getDecorationOperand(), operands.back().literal,
                          getParameters(), std::nullopt, operands);
}

uint32_t DecorateAttr::getLiteral(unsigned index) const {
  return llvm::cast<IntegerAttr>(getParameters()[index])
      .getValue()
      .getZExtValue();
}

static ParseResult parseDecoration(AsmParser &parser, DecorateAttr &result) {
  SMLoc location = parser.getCurrentLocation();
  bool asString = succeeded(parser.parseOptionalKeyword("string"));
  SmallVector<Operand, 4> operands;
  if (OperandParser(parser).parseList(getDecorationOperand(), operands))
    return failure();
  MLIRContext *context = parser.getContext();
  SmallVector<Attribute, 2> parameters =
      toAttributes(context, ArrayRef(operands).drop_front());
  result = parser.getChecked<DecorateAttr>(
      location, context, static_cast<Decoration>(operands.front().literal),
      ArrayRef<Attribute>(parameters), asString);
  return success(static_cast<bool>(result));
}

static void printDecoration(AsmPrinter &printer, DecorateAttr decoration) {
  SmallVector<Operand, 4> operands;
  (void)decoration.getOperands(operands);
  if (decoration.getAsString())
    printer << "string ";
  printOperands(printer, getDecorationOperand(), operands);
}

Attribute DecorateAttr::parse(AsmParser &parser, Type) {
  DecorateAttr result;
  if (parser.parseLess() || parseDecoration(parser, result) ||
      parser.parseGreater())
    return {};
  return result;
}

void DecorateAttr::print(AsmPrinter &printer) const {
  printer << '<';
  printDecoration(printer, *this);
  printer << '>';
}

//===----------------------------------------------------------------------===//
// Annotations
//===----------------------------------------------------------------------===//

AnnotationsAttr AnnotationsAttr::getOrNull(MLIRContext *context,
                                           ArrayRef<StringAttr> names,
                                           ArrayRef<DecorateAttr> decorations,
                                           unsigned copy) {
  if (names.empty() && decorations.empty() && !copy)
    return {};
  return get(context, names, decorations, copy);
}

static ParseResult parseAnnotationList(AsmParser &parser,
                                       AsmParser::Delimiter delimiter,
                                       AnnotationsAttr &result) {
  SmallVector<StringAttr, 1> names;
  SmallVector<DecorateAttr, 4> decorations;
  unsigned copy = 0;
  auto parseItem = [&]() -> ParseResult {
    std::string name;
    if (succeeded(parser.parseOptionalString(&name))) {
      names.push_back(parser.getBuilder().getStringAttr(name));
      return success();
    }
    if (succeeded(parser.parseOptionalKeyword("copy")))
      return failure(parser.parseLParen() || parser.parseInteger(copy) ||
                     parser.parseRParen());
    return parseDecoration(parser, decorations.emplace_back());
  };
  if (parser.parseCommaSeparatedList(delimiter, parseItem))
    return failure();
  result =
      AnnotationsAttr::getOrNull(parser.getContext(), names, decorations, copy);
  return success();
}

static void printAnnotationList(AsmPrinter &printer, AnnotationsAttr list) {
  llvm::ListSeparator comma;
  for (StringAttr name : list.getNames()) {
    printer << StringRef(comma);
    printer.printString(name);
  }
  for (DecorateAttr decoration : list.getDecorations()) {
    printer << StringRef(comma);
    printDecoration(printer, decoration);
  }
  if (list.getCopy())
    printer << StringRef(comma) << "copy(" << list.getCopy() << ')';
}

ParseResult spv::detail::parseAnnotations(AsmParser &parser,
                                          AnnotationsAttr &annotations) {
  return parseAnnotationList(parser, AsmParser::Delimiter::OptionalSquare,
                             annotations);
}

void spv::detail::printAnnotations(AsmPrinter &printer,
                                   AnnotationsAttr annotations) {
  if (!annotations)
    return;
  printer << " [";
  printAnnotationList(printer, annotations);
  printer << ']';
}

Attribute AnnotationsAttr::parse(AsmParser &parser, Type) {
  AnnotationsAttr result;
  if (parseAnnotationList(parser, AsmParser::Delimiter::LessGreater, result))
    return {};
  return result ? result : get(parser.getContext(), {}, {}, 0);
}

void AnnotationsAttr::print(AsmPrinter &printer) const {
  printer << '<';
  printAnnotationList(printer, *this);
  printer << '>';
}

StringRef spv::getFirstName(AnnotationsAttr annotations) {
  if (!annotations || annotations.getNames().empty())
    return {};
  return annotations.getNames().front();
}

DecorateAttr spv::findDecoration(AnnotationsAttr annotations,
                                 Decoration decoration) {
  if (annotations)
    for (DecorateAttr each : annotations.getDecorations())
      if (each.getDecoration() == decoration)
        return each;
  return {};
}

template <typename Attr>
static Attr findDiscardable(Operation *op, StringRef name) {
  for (NamedAttribute attribute : op->getRawDictionaryAttrs())
    if (auto found = dyn_cast<Attr>(attribute.getValue()))
      if (attribute.getName() == name)
        return found;
  return {};
}

static void setDiscardable(Operation *op, StringRef name, Attribute value) {
  if (value)
    op->setDiscardableAttr(name, value);
  else
    op->removeDiscardableAttr(name);
}

AnnotationsAttr spv::getAnnotations(Operation *op) {
  return findDiscardable<AnnotationsAttr>(op, AnnotationsAttr::name);
}

void spv::setAnnotations(Operation *op, AnnotationsAttr annotations) {
  setDiscardable(op, AnnotationsAttr::name, annotations);
}

void spv::addName(Operation *op, StringRef name) {
  AnnotationsAttr old = getAnnotations(op);
  SmallVector<StringAttr, 2> names(old ? old.getNames()
                                       : ArrayRef<StringAttr>());
  names.push_back(StringAttr::get(op->getContext(), name));
  setAnnotations(op, AnnotationsAttr::get(op->getContext(), names,
                                          old ? old.getDecorations()
                                              : ArrayRef<DecorateAttr>(),
                                          0));
}

void spv::addDecoration(Operation *op, Decoration decoration,
                        ArrayRef<Operand> parameters) {
  AnnotationsAttr old = getAnnotations(op);
  SmallVector<DecorateAttr, 4> decorations(old ? old.getDecorations()
                                               : ArrayRef<DecorateAttr>());
  decorations.push_back(
      DecorateAttr::get(op->getContext(), decoration, parameters));
  setAnnotations(
      op, AnnotationsAttr::get(op->getContext(),
                               old ? old.getNames() : ArrayRef<StringAttr>(),
                               decorations, 0));
}

//===----------------------------------------------------------------------===//
// Lines and requirements
//===----------------------------------------------------------------------===//

LineAttr spv::getLine(Operation *op) {
  return findDiscardable<LineAttr>(op, LineAttr::name);
}

void spv::setLine(Operation *op, LineAttr line) {
  setDiscardable(op, LineAttr::name, line);
}

Attribute LineAttr::parse(AsmParser &parser, Type) {
  LineAttr line;
  if (parser.parseLess() || parseLine(parser, line) || parser.parseGreater())
    return {};
  return line;
}

void LineAttr::print(AsmPrinter &printer) const {
  printer << '<';
  printLine(printer, *this);
  printer << '>';
}

Attribute RequirementsAttr::parse(AsmParser &parser, Type) {
  SMLoc location = parser.getCurrentLocation();
  StringRef word;
  if (parser.parseLess() || parser.parseKeyword(&word))
    return {};
  std::optional<Version> version =
      word.consume_front("v") ? lookupVersion(word) : std::nullopt;
  if (!version) {
    parser.emitError(location, "expected a version from v1.0 to v1.6");
    return {};
  }

  SmallVector<Capability> capabilities;
  auto parseCapability = [&]() -> ParseResult {
    location = parser.getCurrentLocation();
    if (parser.parseKeyword(&word))
      return failure();
    std::optional<Capability> capability = symbolizeCapability(word);
    if (!capability)
      return parser.emitError(location)
             << "'" << word << "' is not a Capability";
    capabilities.push_back(*capability);
    return success();
  };
  SmallVector<StringAttr> extensions;
  auto parseExtension = [&] {
    return parser.parseAttribute(extensions.emplace_back());
  };
  constexpr auto square = AsmParser::Delimiter::Square;
  if (parser.parseComma() ||
      parser.parseCommaSeparatedList(square, parseCapability) ||
      parser.parseComma() ||
      parser.parseCommaSeparatedList(square, parseExtension) ||
      parser.parseGreater())
    return {};
  return get(parser.getContext(), *version, capabilities, extensions);
}

void RequirementsAttr::print(AsmPrinter &printer) const {
  printer << "<v" << spv::getName(getVersion()) << ", [";
  llvm::interleaveComma(getCapabilities(), printer, [&](Capability each) {
    printer << stringifyCapability(each);
  });
  printer << "], [";
  llvm::interleaveComma(getExtensions(), printer,
                        [&](StringAttr each) { printer.printString(each); });
  printer << "]>";
}
