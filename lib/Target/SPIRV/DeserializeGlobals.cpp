//===- DeserializeGlobals.cpp - Reads types, constants and symbols --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Deserializer.h"
#include "SpvDialect/Dialect/IR/TypeCopies.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::detail;

static bool declaresType(const RawInstruction &instruction) {
  return instruction.resultId && instruction.info->name.starts_with("Type");
}

/// Whether an attribute can stand for the instruction.
static bool declaresConstant(const RawInstruction &instruction) {
  return llvm::is_contained({Inst::Constant, Inst::ConstantTrue,
                             Inst::ConstantFalse, Inst::ConstantComposite,
                             Inst::ConstantCompositeReplicateEXT,
                             Inst::ConstantNull, Inst::Undef},
                            instruction.info->inst);
}

static bool continues(const RawInstruction &next, const RawInstruction &first) {
  StringRef name = next.info->name;
  return !next.resultId && name.consume_back("ContinuedINTEL") &&
         name == first.info->name;
}

SmallVector<uint32_t, 8>
Deserializer::getAllOperands(const Raw &instruction) const {
  SmallVector<uint32_t, 8> words(instruction.operands);
  const Raw *end = raw.instructions.data() + raw.instructions.size();
  for (const Raw *next = &instruction + 1;
       next != end && continues(*next, instruction); ++next)
    llvm::append_range(words, next->operands);
  return words;
}

//===----------------------------------------------------------------------===//
// What an id stands for
//===----------------------------------------------------------------------===//

StringAttr Deserializer::makeSymbolName(const Raw &definition) {
  std::string name;
  for (const Note &note : notes.lookup(definition.resultId)) {
    ArrayRef<uint32_t> words = note.words;
    bool isLinkage = note.source->is(Inst::Decorate) && !words.empty() &&
                     words.consume_front() ==
                         static_cast<uint32_t>(Decoration::LinkageAttributes);
    if (name.empty() && (isLinkage || note.source->is(Inst::Name)))
      name = takeString(words).value_or("");
  }
  // glslang appends a function's signature to its name.
  name.resize(std::min({name.size(), name.find('('), size_t(64)}));
  for (char &c : name)
    c = llvm::isAlnum(c) ? c : '_';
  if (name.empty() || llvm::isDigit(name.front()))
    name = llvm::convertToSnakeFromCamelCase(definition.info->name) + name;

  std::string unique = name;
  while (!symbolNames.try_emplace(unique, 0).second)
    unique = name + "_" + std::to_string(++symbolNames[name]);
  return builder.getStringAttr(unique);
}

StringAttr Deserializer::getSymbolName(const Raw &definition) {
  Attribute &symbol = entityOf(definition).attribute;
  if (!symbol)
    symbol = FlatSymbolRefAttr::get(makeSymbolName(definition));
  return cast<FlatSymbolRefAttr>(symbol).getAttr();
}

StringAttr Deserializer::resolveString(const Raw &definition) {
  SmallVector<Operand, 1> operands;
  if (failed(decode(definition, definition.info->operands, definition.operands,
                    operands)))
    return {};
  return cast<StringAttr>(operands.front().attribute);
}

Type Deserializer::resolveForwardPointer(const Raw &definition) {
  SmallVector<Operand, 1> operands;
  AnnotationsAttr annotations;
  if (definition.operands.size() != 2) {
    fail(definition) << "needs a storage class and a pointee";
    return {};
  }
  const Raw *pointee = findDefinition(definition, definition.operands[1]);
  if (!pointee ||
      failed(decode(definition, definition.info->operands.front(),
                    definition.operands.front(), operands)) ||
      failed(getAnnotations(definition.resultId, annotations)))
    return {};
  StringAttr &name = pointeeNames[pointee->resultId];
  if (!name)
    name = makeSymbolName(*pointee);
  return PointerType::get(
      context, static_cast<StorageClass>(operands.front().literal),
      ForwardType::get(context, FlatSymbolRefAttr::get(name)), annotations);
}

Type Deserializer::resolveType(const Raw &definition) {
  const InstInfo &info = *definition.info;
  if (info.inst == Inst::TypePointer &&
      forwardPointers.contains(definition.resultId))
    return resolveForwardPointer(definition);

  SmallVector<Operand, 8> operands;
  if (failed(decode(definition, info.operands, getAllOperands(definition),
                    operands)))
    return {};
  bool isStruct = info.inst == Inst::TypeStruct;
  AnnotationsAttr annotations;
  SmallVector<AnnotationsAttr> members(isStruct ? operands.size() : 0);
  if ((isStruct || info.is(InstInfo::Annotated)) &&
      failed(getAnnotations(definition.resultId, annotations, members)))
    return {};
  Type type = spv::getType([&] { return emitError(locate(definition)); },
                           context, info.inst, operands, annotations);
  if (!isa_and_present<StructType, ArrayType>(type))
    return type;

  // OpCopyLogical, for one, needs equal aggregates to stay distinct.
  auto build = [&](unsigned copy) {
    return getUncheckedType(context, info.inst, operands,
                            withCopy(context, annotations, copy), members);
  };
  return build(numCopies[build(0)]++);
}

TypedAttr Deserializer::resolveConstant(const Raw &definition) {
  Type type = getType(definition, definition.typeId);
  if (!type)
    return {};
  auto emitError = [&] { return fail(definition) << "is malformed: "; };
  Inst inst = definition.info->inst;
  if (inst == Inst::Constant || inst == Inst::SpecConstant) {
    ArrayRef<uint32_t> words = definition.operands;
    std::optional<APInt> bits;
    if (type_class::isInt(type) || type_class::isFloat(type))
      bits = takeNumber(words, type.getIntOrFloatBitWidth());
    if (!bits || !words.empty()) {
      emitError() << definition.operands.size() << " words do not make a "
                  << describe(type);
      return {};
    }
    if (auto real = dyn_cast<FloatType>(type))
      return FloatAttr::get(type, APFloat(real.getFloatSemantics(), *bits));
    return IntegerAttr::get(type, *bits);
  }

  SmallVector<Operand, 8> operands;
  if (failed(decode(definition, definition.info->operands,
                    getAllOperands(definition), operands)))
    return {};
  auto elements = llvm::map_to_vector(
      operands, [](const Operand &each) { return each.attribute; });
  switch (inst) {
  case Inst::ConstantComposite:
    if (failed(CompositeAttr::verify(emitError, type, elements)))
      return {};
    return getCompositeConstant(type, elements);
  case Inst::ConstantCompositeReplicateEXT:
    return ReplicateAttr::getChecked(emitError, context, type,
                                     elements.front());
  case Inst::ConstantNull:
    return NullAttr::getChecked(emitError, context, type);
  case Inst::Undef:
    return UndefAttr::getChecked(emitError, context, type);
  case Inst::PoisonKHR:
    return PoisonAttr::getChecked(emitError, context, type);
  default:
    if (type_class::isBool(type))
      return builder.getBoolAttr(definition.is(Inst::ConstantTrue) ||
                                 definition.is(Inst::SpecConstantTrue));
    emitError() << describe(type) << " is not a boolean";
    return {};
  }
}

Attribute Deserializer::resolve(const Raw &definition) {
  if (declaresType(definition)) {
    Type type = resolveType(definition);
    return type ? TypeAttr::get(type) : Attribute();
  }
  if (definition.is(Inst::String))
    return resolveString(definition);
  if (declaresConstant(definition) && !notes.contains(definition.resultId))
    return resolveConstant(definition);
  return FlatSymbolRefAttr::get(getSymbolName(definition));
}

Attribute Deserializer::getAttribute(const Raw &user, uint32_t id) {
  const Raw *definition = findDefinition(user, id);
  if (!definition)
    return {};
  Entity &entity = entityOf(*definition);
  if (!entity.attribute) {
    if ((entity.isInFunction && !definition->is(Inst::Undef)) ||
        definition->is(Inst::ExtInstImport) ||
        definition->is(Inst::DecorationGroup)) {
      fail(user) << "cannot refer to the Op" << definition->info->name
                 << " with the id " << id;
      return {};
    }
    if (std::exchange(entity.isInProgress, true)) {
      fail(*definition) << "is defined in terms of itself";
      return {};
    }
    llvm::SaveAndRestore outer(resolving, &entity);
    llvm::SaveAndRestore recursion(depth, depth + 1);
    if (depth > maxNesting) {
      entity.nesting = depth;
    } else {
      entity.attribute = resolve(*definition);
      if (!entity.attribute)
        return {};
    }
  }
  if (entity.nesting > maxNesting || entity.unfoldedSize > maxUnfoldedSize) {
    bool isDeep = entity.nesting > maxNesting;
    fail(*definition) << (isDeep ? "nests deeper" : "unfolds into more parts")
                      << " than the limit of "
                      << (isDeep ? maxNesting : maxUnfoldedSize);
    return {};
  }
  if (resolving) {
    resolving->nesting =
        std::max<uint16_t>(resolving->nesting, entity.nesting + 1);
    // An element's type is part of its composite's, and is counted there.
    bool isElement = isConstant(entity.attribute);
    resolving->unfoldedSize =
        isElement ? resolving->unfoldedSize
                  : std::min(resolving->unfoldedSize + entity.unfoldedSize,
                             maxUnfoldedSize + 1);
  }
  return entity.attribute;
}

Type Deserializer::getType(const Raw &user, uint32_t id) {
  Attribute attribute = getAttribute(user, id);
  if (auto type = dyn_cast_if_present<TypeAttr>(attribute))
    return type.getValue();
  if (attribute)
    fail(user) << "needs a type, which the id " << id << " is not";
  return {};
}

//===----------------------------------------------------------------------===//
// Module-level ops
//===----------------------------------------------------------------------===//

LogicalResult Deserializer::annotateLoosely(const Raw &instruction,
                                            Attribute target) {
  AnnotationsAttr annotations;
  if (!target || failed(getAnnotations(instruction.resultId, annotations)))
    return failure();
  if (annotations)
    setAnnotations(AnnotateOp::create(builder, target,
                                      instruction.is(Inst::ExtInstImport)),
                   annotations);
  return success();
}

// OpenCL drivers read the types of a kernel's arguments from such strings.
void Deserializer::keepUnusedStrings() {
  auto strings = llvm::make_filter_range(
      raw.instructions, [](const Raw &each) { return each.is(Inst::String); });
  DenseSet<Attribute> kept;
  for (const Raw &string : strings)
    if (entityOf(string).attribute || notes.contains(string.resultId))
      kept.insert(resolveString(string));
  builder.setInsertionPointToEnd(moduleBody);
  for (const Raw &string : strings)
    if (StringAttr text = resolveString(string); kept.insert(text).second)
      AnnotateOp::create(builder, locate(string), text, false);
}

void Deserializer::hideUnlessLinked(Operation *symbol) {
  if (!findDecoration(spv::getAnnotations(symbol),
                      Decoration::LinkageAttributes))
    SymbolTable::setSymbolVisibility(symbol, SymbolTable::Visibility::Private);
}

LogicalResult Deserializer::readVariable(const Raw &instruction) {
  Type type = getType(instruction, instruction.typeId);
  SmallVector<Operand, 3> operands;
  if (!type || failed(decode(instruction, instruction.info->operands,
                             instruction.operands, operands)))
    return failure();
  ArrayRef<Operand> rest = operands;
  bool isTyped = instruction.is(Inst::Variable);
  if (getStorageClass(type) !=
          static_cast<StorageClass>(rest.consume_front().literal) ||
      isTyped != isa<PointerType>(type))
    return fail(instruction) << "does not match its type, " << describe(type);

  auto variable =
      GlobalVariableOp::create(builder, getSymbolName(instruction), type);
  if (!isTyped && !rest.empty()) {
    auto dataType = dyn_cast<TypeAttr>(rest.consume_front().attribute);
    if (!dataType)
      return fail(instruction) << "needs a type as its data type";
    variable.setDataTypeAttr(dataType);
  }
  if (!rest.empty())
    variable.setInitializerAttr(rest.front().attribute);
  if (failed(finish(instruction, variable)))
    return failure();
  hideUnlessLinked(variable);
  return success();
}

LogicalResult Deserializer::readGlobal(const Raw &instruction) {
  const InstInfo &info = *instruction.info;
  if (declaresType(instruction)) {
    Attribute type = getAttribute(instruction, instruction.resultId);
    if (!type)
      return failure();
    if (!info.is(InstInfo::Annotated) && info.inst != Inst::TypeStruct)
      return annotateLoosely(instruction, type);
    if (info.inst != Inst::TypePointer ||
        !forwardPointers.contains(instruction.resultId))
      return success();
    uint32_t pointeeId = instruction.operands[1];
    Type pointee = getType(instruction, pointeeId);
    if (pointee && emittedPointees.insert(pointeeNames[pointeeId]).second)
      PointeeOp::create(builder, pointeeNames[pointeeId], pointee, nullptr);
    return success(static_cast<bool>(pointee));
  }
  if (declaresConstant(instruction) && !notes.contains(instruction.resultId))
    return success(
        static_cast<bool>(getAttribute(instruction, instruction.resultId)));

  switch (info.inst) {
  case Inst::Capability:
  case Inst::Extension:
  case Inst::MemoryModel:
  case Inst::TypeForwardPointer:
    return success();
  case Inst::TypeStructContinuedINTEL:
  case Inst::ConstantCompositeContinuedINTEL:
  case Inst::SpecConstantCompositeContinuedINTEL: {
    const Raw *previous = &instruction - (instruction.offset != headerWords);
    if (previous == &instruction ||
        (previous->info != &info && !continues(instruction, *previous)))
      return fail(instruction) << "has nothing to continue";
    return success();
  }
  case Inst::Line:
  case Inst::NoLine:
    return readLine(instruction);
  case Inst::String:
  case Inst::ExtInstImport:
    return annotateLoosely(instruction, resolveString(instruction));
  case Inst::Variable:
  case Inst::UntypedVariableKHR:
    return readVariable(instruction);
  case Inst::SpecConstant:
  case Inst::SpecConstantTrue:
  case Inst::SpecConstantFalse: {
    TypedAttr value = resolveConstant(instruction);
    if (!value)
      return failure();
    return finish(instruction,
                  SpecConstantOp::create(builder, getSymbolName(instruction),
                                         value, nullptr));
  }
  default:
    break;
  }
  if (!declaresConstant(instruction) && info.inst != Inst::PoisonKHR)
    return readOp(instruction);
  TypedAttr value = resolveConstant(instruction);
  if (!value)
    return failure();
  return finish(instruction,
                GlobalConstantOp::create(builder, getSymbolName(instruction),
                                         value, nullptr));
}
