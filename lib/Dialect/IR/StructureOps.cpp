//===- StructureOps.cpp - Modules, functions and globals ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Dialect/IR/StructureOps.h"

#include "OpRegistration.h"
#include "SpvDialect/Dialect/IR/ControlFlowOps.h"
#include "SpvDialect/Dialect/IR/Instruction.h"
#include "Syntax.h"
#include "Verifiers.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::detail;

#define GET_OP_CLASSES
#include "SpvDialect/Dialect/IR/StructureOps.cpp.inc"

void spv::detail::registerStructureOps(Dialect &dialect) {
  registerOps<
#define GET_OP_LIST
#include "SpvDialect/Dialect/IR/StructureOps.cpp.inc"
      >(dialect);
}

bool spv::detail::isInShader(Operation *op) {
  auto module = op->getParentOfType<spv::ModuleOp>();
  return module && module.getMemoryModel() != MemoryModel::OpenCL;
}

static bool hasImportLinkage(Operation *op) {
  DecorateAttr linkage =
      findDecoration(getAnnotations(op), Decoration::LinkageAttributes);
  return linkage &&
         linkage.getLiteral(1) == static_cast<uint32_t>(LinkageType::Import);
}

/// Parses an enumerant or a mask into the attribute `name`.
static ParseResult parseEnum(OpAsmParser &parser, const OperandInfo &info,
                             StringAttr name, OperationState &state) {
  SmallVector<Operand, 1> operands;
  if (OperandParser(parser).parseList(info, operands))
    return failure();
  state.addAttribute(name, parser.getBuilder().getI32IntegerAttr(
                               static_cast<int32_t>(operands[0].literal)));
  return success();
}

//===----------------------------------------------------------------------===//
// ModuleOp
//===----------------------------------------------------------------------===//

void spv::ModuleOp::build(OpBuilder &builder, OperationState &state,
                          AddressingModel addressingModel,
                          MemoryModel memoryModel, StringAttr name) {
  Properties &properties = state.getOrAddProperties<Properties>();
  properties.addressing_model =
      AddressingModelAttr::get(builder.getContext(), addressingModel);
  properties.memory_model =
      MemoryModelAttr::get(builder.getContext(), memoryModel);
  properties.sym_name = name;
  state.addRegion()->emplaceBlock();
}

ParseResult spv::ModuleOp::parse(OpAsmParser &parser, OperationState &state) {
  StringAttr name, target;
  if (succeeded(parser.parseOptionalSymbolName(name)))
    state.addAttribute(getSymNameAttrName(state.name), name);
  ArrayRef<OperandInfo> models = getInfo(Inst::MemoryModel).operands;
  if (parseEnum(parser, models[0], getAddressingModelAttrName(state.name),
                state) ||
      parseEnum(parser, models[1], getMemoryModelAttrName(state.name), state))
    return failure();
  if (succeeded(parser.parseOptionalKeyword("target")) &&
      parser.parseAttribute(target, getTargetEnvAttrName(state.name),
                            state.attributes))
    return failure();
  if (succeeded(parser.parseOptionalKeyword("requires"))) {
    Attribute requirements = RequirementsAttr::parse(parser, Type());
    if (!requirements)
      return failure();
    state.addAttribute(getRequirementsAttrName(state.name), requirements);
  }
  Region &body = *state.addRegion();
  if (parser.parseOptionalAttrDictWithKeyword(state.attributes) ||
      parser.parseRegion(body))
    return failure();
  if (body.empty())
    body.emplaceBlock();
  return success();
}

void spv::ModuleOp::print(OpAsmPrinter &printer) {
  if (getSymName()) {
    printer << ' ';
    printer.printSymbolName(*getSymName());
  }
  printer << ' ' << stringifyAddressingModel(getAddressingModel()) << ' '
          << stringifyMemoryModel(getMemoryModel());
  if (getTargetEnvAttr())
    printer << " target " << getTargetEnvAttr();
  if (getRequirementsAttr()) {
    printer << " requires ";
    getRequirementsAttr().print(printer);
  }
  printer.printOptionalAttrDictWithKeyword(
      (*this)->getRawDictionaryAttrs().getValue());
  printer << ' ';
  printer.printRegion(getBodyRegion());
}

//===----------------------------------------------------------------------===//
// FunctionOp
//===----------------------------------------------------------------------===//

void FunctionOp::build(OpBuilder &builder, OperationState &state,
                       StringRef name, FunctionType type,
                       FunctionControl control) {
  Properties &properties = state.getOrAddProperties<Properties>();
  properties.sym_name = builder.getStringAttr(name);
  properties.function_type = TypeAttr::get(type);
  properties.control = FunctionControlAttr::get(builder.getContext(), control);
  state.addRegion();
}

AnnotationsAttr FunctionOp::getParameterAnnotations(unsigned index) {
  return getArgAttrOfType<AnnotationsAttr>(index, AnnotationsAttr::name);
}

void FunctionOp::setParameterAnnotations(
    ArrayRef<AnnotationsAttr> annotations) {
  SmallVector<DictionaryAttr> all;
  for (auto [index, each] : llvm::enumerate(annotations)) {
    NamedAttrList attributes(
        function_interface_impl::getArgAttrs(*this, index));
    attributes.erase(AnnotationsAttr::name);
    if (each)
      attributes.append(AnnotationsAttr::name, each);
    all.push_back(attributes.getDictionary(getContext()));
  }
  setAllArgAttrs(all);
}

static ParseResult parseParameter(OpAsmParser &parser,
                                  OpAsmParser::Argument &parameter) {
  NamedAttrList attributes;
  AnnotationsAttr annotations;
  OptionalParseResult named = parser.parseOptionalOperand(
      parameter.ssaName, /*allowResultNumber=*/false);
  if ((named.has_value() && (failed(*named) || parser.parseColon())) ||
      parser.parseType(parameter.type) ||
      parser.parseOptionalLocationSpecifier(parameter.sourceLoc) ||
      parseAnnotations(parser, annotations) ||
      parser.parseOptionalAttrDict(attributes))
    return failure();
  if (annotations)
    attributes.set(AnnotationsAttr::name, annotations);
  parameter.attrs = attributes.getDictionary(parser.getContext());
  return success();
}

ParseResult FunctionOp::parse(OpAsmParser &parser, OperationState &state) {
  Builder &builder = parser.getBuilder();
  Properties &properties = state.getOrAddProperties<Properties>();
  SmallVector<OpAsmParser::Argument> parameters;
  SmallVector<Type, 1> results;
  if (parseSymbolName(parser, properties.sym_visibility, properties.sym_name) ||
      parser.parseCommaSeparatedList(
          AsmParser::Delimiter::Paren,
          [&] { return parseParameter(parser, parameters.emplace_back()); }) ||
      parser.parseOptionalArrowTypeList(results))
    return failure();

  SmallVector<Type> types;
  SmallVector<Attribute> attributes;
  for (const OpAsmParser::Argument &parameter : parameters) {
    types.push_back(parameter.type);
    attributes.push_back(parameter.attrs);
  }
  properties.function_type =
      TypeAttr::get(builder.getFunctionType(types, results));
  if (llvm::any_of(parameters, [](auto &each) { return !each.attrs.empty(); }))
    properties.arg_attrs = builder.getArrayAttr(attributes);

  properties.control =
      FunctionControlAttr::get(builder.getContext(), FunctionControl::None);
  if (succeeded(parser.parseOptionalKeyword("control")) &&
      parseEnum(parser, getInfo(Inst::Function).operands.front(),
                getControlAttrName(state.name), state))
    return failure();
  if (parseSuffix(parser, state.attributes, /*keyword=*/true))
    return failure();

  SMLoc location = parser.getCurrentLocation();
  Region &body = *state.addRegion();
  if (*location.getPointer() != '{')
    return success();
  if (llvm::any_of(parameters,
                   [](auto &each) { return each.ssaName.name.empty(); }))
    return parser.emitError(location, "a definition must name its parameters");
  // A scope of its own is dropped whole, and not name by name.
  if (parser.parseRegion(body, parameters, /*enableNameShadowing=*/true))
    return failure();
  if (body.empty())
    return parser.emitError(location, "a function's body cannot be empty");
  return success();
}

void FunctionOp::print(OpAsmPrinter &printer) {
  printer << ' ';
  printSymbolName(printer, *this, getSymVisibilityAttr(), getSymNameAttr());
  printer << '(';
  for (auto [index, type] : llvm::enumerate(getArgumentTypes())) {
    printer << (index ? ", " : "");
    if (isExternal())
      printer << type;
    else
      printer.printRegionArgument(getArgument(index));
    printAnnotations(printer, getParameterAnnotations(index));
    printer.printOptionalAttrDict(
        function_interface_impl::getArgAttrs(*this, index),
        {AnnotationsAttr::name});
  }
  printer << ')';
  printer.printOptionalArrowTypeList(getResultTypes());
  if (getControl() != FunctionControl::None)
    printer << " control " << stringifyFunctionControl(getControl());
  printSuffix(printer, *this, {}, /*keyword=*/true);
  if (!isExternal()) {
    printer << ' ';
    printer.printRegion(getBody(), /*printEntryBlockArgs=*/false);
  }
}

void FunctionOp::getAsmBlockArgumentNames(Region &body,
                                          OpAsmSetValueNameFn setName) {
  for (BlockArgument parameter : body.getArguments()) {
    StringRef name =
        getFirstName(getParameterAnnotations(parameter.getArgNumber()));
    if (!name.empty())
      setName(parameter, name.take_front(64));
  }
}

void FunctionOp::getAsmBlockNames(OpAsmSetBlockNameFn setName) {
  // MLIR does not keep block names apart, so take only those that cannot clash.
  DenseSet<StringAttr> taken;
  for (Block &block : getBody()) {
    LabelOp label = findLabel(block);
    StringRef tag = label ? label.getTag().value_or("") : "";
    auto isPlain = [](char c) { return llvm::isAlnum(c) || c == '_'; };
    if (!tag.empty() && llvm::isAlpha(tag.front()) && !tag.starts_with("bb") &&
        llvm::all_of(tag, isPlain) && taken.insert(label.getTagAttr()).second)
      setName(&block, tag);
  }
}

LogicalResult FunctionOp::verify() {
  if (getResultTypes().size() > 1 ||
      llvm::any_of(getResultTypes(), llvm::IsaPred<NoneType>))
    return emitOpError("must return one value, or have no result type");
  if (getResAttrs())
    return emitOpError("takes its result's decorations as its own");
  if (failed(spv::verifyType([&] { return emitOpError(); }, getFunctionType())))
    return failure();

  bool isImport = hasImportLinkage(*this);
  if (isImport != isExternal())
    return emitOpError(isImport ? "is an import, so it cannot have a body"
                                : "has no body, so it needs the decoration "
                                  "LinkageAttributes(\"name\", Import)");
  return success();
}

LogicalResult FunctionOp::verifyRegions() {
  for (Block &block : getBody()) {
    for (Type type : block.getArgumentTypes())
      if (!type_class::isAny(type) || isa<NoneType>(type))
        return emitOpError() << "has a block argument of type "
                             << describe(type) << ", which SPIR-V lacks";
    Operation *last = block.getTerminator();
    if ((isInst(last, Inst::Return) || isInst(last, Inst::ReturnValue)) &&
        !llvm::equal(last->getOperandTypes(), getResultTypes())) {
      InFlightDiagnostic error = last->emitOpError("does not return ");
      error << (getResultTypes().empty() ? "nothing"
                                         : describe(getResultTypes().front()));
      error.attachNote(getLoc()) << "as the function declares";
      return error;
    }
  }
  return verifyControlFlow(getBody(), isInShader(*this));
}

LogicalResult FunctionCallOp::verifySymbolUses(SymbolTableCollection &symbols) {
  auto callee =
      symbols.lookupNearestSymbolFrom<FunctionOp>(*this, getCalleeAttr());
  if (!callee)
    return emitOpError() << getCalleeAttr() << " is not a function";
  if (llvm::equal(callee.getArgumentTypes(), getOperandTypes()) &&
      llvm::equal(callee.getResultTypes(), getResultTypes()))
    return success();
  InFlightDiagnostic error = emitOpError("does not match the callee's type, ");
  error << describe(callee.getFunctionType());
  error.attachNote(callee.getLoc()) << "the callee is here";
  return error;
}

//===----------------------------------------------------------------------===//
// Globals and constants
//===----------------------------------------------------------------------===//

LogicalResult GlobalVariableOp::verify() {
  StorageClass storageClass = *getStorageClass(getType());
  if (storageClass == StorageClass::Function ||
      storageClass == StorageClass::Generic)
    return emitOpError() << "cannot have the storage class "
                         << stringifyStorageClass(storageClass);
  if (getDataType() && isa<PointerType>(getType()))
    return emitOpError("takes a data type only with an untyped pointer");
  Attribute initializer = getInitializerAttr();
  if (isa_and_present<StringAttr, TypeAttr>(initializer))
    return emitOpError("must be initialized by a constant or a symbol");
  if (initializer && hasImportLinkage(*this))
    return emitOpError("is an import, so it cannot have an initializer");
  if (initializer && !getDataType() && !isa<PointerType>(getType()))
    return emitOpError("needs a data type to have an initializer");
  return success();
}

LogicalResult SpecConstantOp::verify() {
  if (!isa<IntegerAttr, FloatAttr>(getValue()))
    return emitOpError("must be a boolean, an integer or a float");
  return success();
}

LogicalResult PointeeOp::verify() {
  if (!isa<StructType>(getType()))
    return emitOpError() << "must name a struct, not " << describe(getType());
  return success();
}

LogicalResult AnnotateOp::verify() {
  auto type = dyn_cast<TypeAttr>(getTarget());
  if (!type)
    return success();
  if (getIsImport())
    return emitOpError("needs the name of a set after 'import'");
  if (failed(spv::verifyType([&] { return emitOpError(); }, type.getValue())))
    return failure();
  std::optional<TypeDeclaration> declaration = getDeclaration(type.getValue());
  if (!declaration || declaration->inst == Inst::TypeStruct ||
      getInfo(declaration->inst).is(InstInfo::Annotated))
    return emitOpError() << "cannot annotate " << describe(type.getValue())
                         << ", which holds its annotations itself";
  return success();
}

ParseResult ConstantOp::parse(OpAsmParser &parser, OperationState &state) {
  TypedAttr &value = state.getOrAddProperties<Properties>().value;
  if (parser.parseAttribute(value))
    return failure();
  state.addTypes(value.getType());
  return parseSuffix(parser, state.attributes);
}

void ConstantOp::print(OpAsmPrinter &printer) {
  printer << ' ' << getValue();
  printSuffix(printer, *this);
}

OpFoldResult ConstantOp::fold(FoldAdaptor) { return getValue(); }

OpFoldResult RefOp::fold(FoldAdaptor) { return getTarget(); }

LogicalResult RefOp::verifySymbolUses(SymbolTableCollection &symbols) {
  Type expected = NoneType::get(getContext());
  if (auto name = dyn_cast<FlatSymbolRefAttr>(getTarget())) {
    Operation *symbol = symbols.lookupNearestSymbolFrom(*this, name);
    if (!symbol)
      return emitOpError() << "refers to " << name << ", which is not defined";
    expected = getResultType(symbol);
  }
  if (getType() != expected)
    return emitOpError() << "has the type " << describe(getType())
                         << ", but its target has " << describe(expected);
  return success();
}
