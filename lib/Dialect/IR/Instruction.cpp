//===- Instruction.cpp - Ops as lists of operands -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An op keeps each operand of its instruction under the grammar's name. An enum
// `x` keeps the parameters of its enumerants beside it: SSA values in
// `x_values`, and the rest in `x_params`.
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Dialect/IR/Instruction.h"

#include "OperandLists.h"
#include "SpvDialect/Dialect/IR/StructureOps.h"

using namespace mlir;
using namespace mlir::spv;

static constexpr llvm::StringLiteral segmentsName = "operandSegmentSizes";
static constexpr llvm::StringLiteral typeName = "type";

static SmallString<48> getParametersName(const OperandInfo &info) {
  return {info.name, "_params"};
}

static bool mayHaveParameters(const OperandInfo &info) {
  return isEnum(info.kind) ||
         info.kind == OperandKind::LiteralSpecConstantOpInteger;
}

static bool isWord(OperandKind kind) {
  return !isId(kind) && kind != OperandKind::LiteralString;
}

const InstInfo *spv::getInfo(Operation *op) {
  auto *dialect = dyn_cast_if_present<SpvDialect>(op->getDialect());
  return dialect ? dialect->lookupInfo(op->getName()) : nullptr;
}

Type spv::getResultType(Operation *op) {
  if (op->getNumResults())
    return op->getResult(0).getType();
  if (isa<GlobalConstantOp, SpecConstantOp>(op))
    return op->getAttrOfType<TypedAttr>("value").getType();
  if (op->getPropertiesStorageSize() && !isa<PointeeOp>(op))
    if (auto type = op->getAttrOfType<TypeAttr>(typeName))
      return type.getValue();
  return NoneType::get(op->getContext());
}

//===----------------------------------------------------------------------===//
// From op to list
//===----------------------------------------------------------------------===//

/// Appends `attribute` as an operand of `kind`, if it is one.
static bool appendAttribute(OperandKind kind, Attribute attribute,
                            SmallVectorImpl<Operand> &operands) {
  if (isWord(kind)) {
    auto word = dyn_cast<IntegerAttr>(attribute);
    if (!word || !word.getType().isSignlessInteger(32))
      return false;
    operands.emplace_back(static_cast<uint32_t>(word.getInt())).kind = kind;
    return true;
  }
  operands.emplace_back(attribute).kind = kind;
  return isId(kind) ? isIdAttribute(attribute) : isa<StringAttr>(attribute);
}

LogicalResult spv::detail::expandParameters(
    const OperandInfo &info, uint32_t word, ArrayRef<Attribute> attributes,
    std::optional<ValueRange> values, SmallVectorImpl<Operand> &operands) {
  OperandCursor cursor(info);
  if (!cursor.advance(word))
    return failure();
  while (cursor.isAtParameter()) {
    OperandKind kind = cursor.peek()->kind;
    bool isValue = isId(kind) && values;
    if (isValue ? values->empty() : attributes.empty())
      return success(cursor.isComplete() && attributes.empty());
    if (isValue) {
      operands.emplace_back(values->front()).kind = kind;
      values = values->drop_front();
    } else if (!appendAttribute(kind, attributes.consume_front(), operands)) {
      return failure();
    }
    if (!cursor.advance(operands.back().literal))
      return failure();
  }
  return success(attributes.empty() && (!values || values->empty()));
}

namespace {
/// Hands out an op's SSA operands, one ODS group at a time.
class ValueGroups {
public:
  ValueGroups(Operation *op, const InstInfo &info) : rest(op->getOperands()) {
    if (info.is(InstInfo::Segments)) {
      sizes = op->getAttrOfType<DenseI32ArrayAttr>(segmentsName);
      return;
    }
    numSingles = llvm::count_if(info.operands, [](const OperandInfo &each) {
      return each.storage == Storage::Value &&
             each.quantifier == Quantifier::One;
    });
  }

  ValueRange take(bool isSingle) {
    size_t size = 1;
    if (!sizes.empty())
      size = sizes.consume_front();
    else if (isSingle)
      --numSingles;
    else
      size = rest.size() - std::min(numSingles, rest.size());
    ValueRange group = rest.take_front(size);
    rest = rest.drop_front(group.size());
    return group;
  }

private:
  ValueRange rest;
  ArrayRef<int32_t> sizes;
  size_t numSingles = 0;
};
} // namespace

static LogicalResult appendSlot(Operation *op, const OperandInfo &slot,
                                ValueGroups &groups,
                                SmallVectorImpl<Operand> &operands) {
  if (slot.storage == Storage::Value) {
    for (Value value : groups.take(slot.quantifier == Quantifier::One))
      operands.emplace_back(value).kind = slot.kind;
    return success();
  }

  Attribute attribute = op->getInherentAttr(slot.name).value_or(nullptr);
  if (slot.quantifier == Quantifier::Variadic) {
    if (auto words = dyn_cast_if_present<DenseI32ArrayAttr>(attribute))
      for (int32_t word : words.asArrayRef())
        operands.emplace_back(static_cast<uint32_t>(word)).kind = slot.kind;
    else if (auto ids = dyn_cast_if_present<ArrayAttr>(attribute))
      for (Attribute id : ids)
        operands.emplace_back(id).kind = slot.kind;
    return success();
  }
  if (attribute && !appendAttribute(slot.kind, attribute, operands))
    return failure();
  if (!mayHaveParameters(slot))
    return success();

  std::optional<ValueRange> values;
  if (slot.hasValueParameters)
    values = groups.take(/*isSingle=*/false);
  ArrayRef<Attribute> parameters;
  if (auto array = dyn_cast_if_present<ArrayAttr>(
          op->getInherentAttr(getParametersName(slot)).value_or(nullptr)))
    parameters = array.getValue();
  if (!attribute)
    return success(parameters.empty() && (!values || values->empty()));
  return spv::detail::expandParameters(slot, operands.back().literal,
                                       parameters, values, operands);
}

LogicalResult spv::getOperands(Operation *op, const InstInfo &info,
                               SmallVectorImpl<Operand> &operands) {
  ValueGroups groups(op, info);
  bool hasEnded = false;
  for (const OperandInfo &slot : info.operands) {
    size_t before = operands.size();
    if (failed(appendSlot(op, slot, groups, operands)))
      return failure();
    // A binary cannot skip an optional operand and give the next.
    bool isPresent = operands.size() != before;
    if (isPresent ? hasEnded : slot.quantifier == Quantifier::One)
      return failure();
    hasEnded |= !isPresent;
  }
  return success();
}

//===----------------------------------------------------------------------===//
// From list to op
//===----------------------------------------------------------------------===//

/// What is wrong with `operand` as an `info`, or null.
static const char *findMismatch(const OperandInfo &info, const Operand &operand,
                                bool isLocal) {
  if (isWord(info.kind))
    return operand.isLiteral() ? nullptr : "a literal number";
  if (info.storage == Storage::Value && isLocal)
    return operand.value ? nullptr : "a value";
  Attribute attribute = operand.attribute;
  switch (info.storage) {
  case Storage::Literal:
  case Storage::Label:
    return isa_and_present<StringAttr>(attribute) ? nullptr : "a string";
  case Storage::Type:
    return isa_and_present<TypeAttr>(attribute) ? nullptr : "a type";
  case Storage::Symbol:
    return isa_and_present<FlatSymbolRefAttr>(attribute) ? nullptr : "a symbol";
  default:
    return attribute ? nullptr : "a constant, symbol, string or type";
  }
}

LogicalResult
spv::detail::checkOperands(function_ref<InFlightDiagnostic()> emitError,
                           const InstInfo &info, ArrayRef<Operand> operands) {
  OperandCursor cursor(info.operands);
  for (const Operand &operand : operands) {
    const OperandInfo *next = cursor.peek();
    if (!next)
      return emitError() << "too many operands for " << info.name;
    if (const char *due =
            findMismatch(*next, operand, info.form == Form::Local))
      return emitError() << "operand '" << next->name << "' of " << info.name
                         << " must be " << due;
    if (!cursor.advance(operand.literal))
      return emitError() << "operand '" << next->name << "' of " << info.name
                         << " has the unknown value " << operand.literal;
  }
  if (!cursor.isComplete())
    return emitError() << info.name << " lacks the operand '"
                       << cursor.peek()->name << "'";
  return success();
}

/// Finds the name among the op's own, which is quicker than to intern it.
static void addProperty(OperationState &state, StringRef name,
                        Attribute value) {
  ArrayRef<StringAttr> names = state.name.getAttributeNames();
  const StringAttr *found = llvm::find(names, name);
  if (found != names.end())
    state.addAttribute(*found, value);
  else
    state.addAttribute(name, value);
}

static void addAttributeSlot(OperationState &state, const OperandInfo &slot,
                             ArrayRef<Operand> &rest) {
  Builder builder(state.getContext());
  auto toAttribute = [&](const Operand &operand) -> Attribute {
    if (operand.attribute)
      return operand.attribute;
    return builder.getI32IntegerAttr(static_cast<int32_t>(operand.literal));
  };

  if (slot.quantifier == Quantifier::Variadic) {
    if (isId(slot.kind))
      addProperty(state, slot.name,
                  builder.getArrayAttr(llvm::map_to_vector(rest, toAttribute)));
    else
      addProperty(state, slot.name,
                  builder.getDenseI32ArrayAttr(
                      llvm::map_to_vector(rest, [](const Operand &operand) {
                        return static_cast<int32_t>(operand.literal);
                      })));
    rest = {};
    return;
  }
  if (rest.empty())
    return;

  addProperty(state, slot.name, toAttribute(rest.front()));
  OperandCursor cursor(slot);
  cursor.advance(rest.consume_front().literal);
  SmallVector<Attribute, 4> parameters;
  while (cursor.isAtParameter() && !rest.empty()) {
    const Operand &parameter = rest.consume_front();
    if (parameter.value)
      state.operands.push_back(parameter.value);
    else
      parameters.push_back(toAttribute(parameter));
    cursor.advance(parameter.literal);
  }
  if (!parameters.empty())
    addProperty(state, getParametersName(slot),
                builder.getArrayAttr(parameters));
}

LogicalResult spv::populateState(function_ref<InFlightDiagnostic()> emitError,
                                 OperationState &state, const InstInfo &info,
                                 Type resultType, ArrayRef<Operand> operands) {
  if (failed(spv::detail::checkOperands(emitError, info, operands)))
    return failure();

  bool isVoid = !resultType || isa<NoneType>(resultType);
  if (isVoid ? info.isTyped() && !info.is(InstInfo::MaybeVoid)
             : !info.isTyped())
    return emitError() << info.name
                       << (isVoid ? " needs a result type other than void"
                                  : " has no result");
  if (!isVoid && info.form == Form::Local)
    state.addTypes(resultType);
  else if (!isVoid)
    addProperty(state, typeName, TypeAttr::get(resultType));

  SmallVector<int32_t, 8> segments;
  for (const OperandInfo &slot : info.operands) {
    size_t before = state.operands.size();
    if (slot.storage != Storage::Value) {
      addAttributeSlot(state, slot, operands);
    } else {
      while (!operands.empty()) {
        state.operands.push_back(operands.consume_front().value);
        if (slot.quantifier != Quantifier::Variadic)
          break;
      }
    }
    if (slot.storage == Storage::Value || slot.hasValueParameters)
      segments.push_back(static_cast<int32_t>(state.operands.size() - before));
  }
  if (info.is(InstInfo::Segments))
    addProperty(state, segmentsName,
                DenseI32ArrayAttr::get(state.getContext(), segments));
  return success();
}

//===----------------------------------------------------------------------===//
// InstructionBuilder
//===----------------------------------------------------------------------===//

InstructionBuilder::InstructionBuilder(Location location, MLIRContext *context)
    : InstructionBuilder(location, OpBuilder(context)) {}

InstructionBuilder::InstructionBuilder(Location location,
                                       const OpBuilder &builder)
    : ImplicitLocOpBuilder(location, builder),
      dialect(*builder.getContext()->getOrLoadDialect<SpvDialect>()) {}

Value InstructionBuilder::createConstant(TypedAttr value) {
  return ConstantOp::create(*this, value);
}

Operation *InstructionBuilder::create(Inst inst, Type resultType,
                                      ArrayRef<Operand> operands) {
  return createSymbol(inst, nullptr, resultType, operands);
}

Value InstructionBuilder::createValue(Inst inst, Type resultType,
                                      ArrayRef<Operand> operands) {
  Operation *op = create(inst, resultType, operands);
  return op && op->getNumResults() ? op->getResult(0) : Value();
}

Operation *InstructionBuilder::createSymbol(Inst inst, StringAttr name,
                                            Type resultType,
                                            ArrayRef<Operand> given) {
  const InstInfo &info = getInfo(inst);
  auto emitError = [&] { return mlir::emitError(getLoc()); };
  if (info.form == Form::Type || info.form == Form::HandWritten ||
      (info.form == Form::Symbol) != static_cast<bool>(name)) {
    emitError() << info.name << " cannot be built as "
                << (name ? "a symbol" : "a local op or a directive");
    return nullptr;
  }

  SmallVector<Operand, 8> operands(given);
  OperandCursor cursor(info.operands);
  for (Operand &operand : operands) {
    const OperandInfo *next = cursor.peek();
    if (!next)
      break;
    if (isId(next->kind) && operand.isLiteral())
      operand = getI32IntegerAttr(static_cast<int32_t>(operand.literal));
    if (next->storage == Storage::Value && info.form == Form::Local &&
        operand.attribute && isConstant(operand.attribute))
      operand = createConstant(cast<TypedAttr>(operand.attribute));
    cursor.advance(operand.literal);
  }

  OperationState state(getLoc(), dialect.getOpName(inst));
  if (failed(populateState(emitError, state, info, resultType, operands)))
    return nullptr;
  if (name)
    addProperty(state, SymbolTable::getSymbolAttrName(), name);
  // The properties are set after the op exists. `create` would first make them
  // a dictionary attribute, which the context keeps until it is destroyed.
  NamedAttrList properties = std::exchange(state.attributes, {});
  Operation *op = Operation::create(state);
  for (NamedAttribute property : properties)
    op->setInherentAttr(property.getName(), property.getValue());
  return insert(op);
}
