//===- Bytecode.cpp - Types and attributes in MLIR bytecode ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// MLIR's fallback stores each type as text in full, which takes exponential
// space for structs that share their members. Here a type is stored as its
// opcode and operands. The codes below are part of the format: add, never
// change.
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Dialect/IR/Dialect.h"
#include "SpvDialect/Dialect/IR/Types.h"
#include "mlir/Bytecode/BytecodeImplementation.h"

using namespace mlir;
using namespace mlir::spv;

namespace {
constexpr uint64_t formatVersion = 1;

enum AttributeCode : uint8_t {
  AnnotationsCode = 0,
  DecorateCode = 1,
  LineCode = 2,
  CompositeCode = 3,
  ReplicateCode = 4,
  NullCode = 5,
  UndefCode = 6,
  PoisonCode = 7,
};

/// Reads the fields of one type or attribute, and remembers any failure.
class FieldReader {
public:
  explicit FieldReader(DialectBytecodeReader &reader) : reader(reader) {}

  uint32_t number() {
    uint64_t value = 0;
    check([&] { return reader.readVarInt(value); });
    return value;
  }
  Type type() {
    Type value;
    check([&] { return reader.readType(value); });
    return value;
  }
  template <typename T = Attribute>
  T attribute() {
    T value;
    check([&] { return reader.readAttribute(value); });
    return value;
  }
  AnnotationsAttr annotations() {
    return number() ? attribute<AnnotationsAttr>() : AnnotationsAttr();
  }
  template <typename T>
  SmallVector<T> attributes() {
    SmallVector<T> values;
    for (uint32_t count = number(); count && isGood; --count)
      values.push_back(attribute<T>());
    return values;
  }

  template <typename T, typename... Fields>
  Attribute make(Fields... fields) {
    if (!isGood)
      return {};
    return T::getChecked([&] { return reader.emitError(); },
                         reader.getContext(), fields...);
  }

  bool isGood = true;

private:
  void check(function_ref<LogicalResult()> read) {
    isGood = isGood && succeeded(read());
  }

  DialectBytecodeReader &reader;
};

struct BytecodeInterface : BytecodeDialectInterface {
  explicit BytecodeInterface(Dialect *dialect)
      : BytecodeDialectInterface(dialect) {}

  Attribute readAttribute(DialectBytecodeReader &reader) const override;
  LogicalResult writeAttribute(Attribute attribute,
                               DialectBytecodeWriter &writer) const override;
  Type readType(DialectBytecodeReader &reader) const override;
  LogicalResult writeType(Type type,
                          DialectBytecodeWriter &writer) const override;

  void writeVersion(DialectBytecodeWriter &writer) const override {
    writer.writeVarInt(formatVersion);
  }
  std::unique_ptr<DialectVersion>
  readVersion(DialectBytecodeReader &reader) const override {
    uint64_t version = 0;
    if (failed(reader.readVarInt(version)))
      return nullptr;
    if (version > formatVersion) {
      reader.emitError() << "this is version " << version
                         << " of spv bytecode; the latest known here is "
                         << formatVersion;
      return nullptr;
    }
    return std::make_unique<DialectVersion>();
  }
};
} // namespace

Attribute
BytecodeInterface::readAttribute(DialectBytecodeReader &reader) const {
  FieldReader fields(reader);
  uint32_t code = fields.number();
  switch (code) {
  case AnnotationsCode: {
    auto names = fields.attributes<StringAttr>();
    auto decorations = fields.attributes<DecorateAttr>();
    unsigned copy = fields.number();
    return fields.isGood
               ? AnnotationsAttr::get(getContext(), names, decorations, copy)
               : Attribute();
  }
  case DecorateCode: {
    auto decoration = static_cast<Decoration>(fields.number());
    auto parameters = fields.attributes<Attribute>();
    bool asString = fields.number();
    return fields.make<DecorateAttr>(decoration, ArrayRef(parameters),
                                     asString);
  }
  case LineCode: {
    auto file = fields.attribute<StringAttr>();
    uint32_t line = fields.number();
    uint32_t column = fields.number();
    return fields.isGood ? LineAttr::get(getContext(), file, line, column)
                         : Attribute();
  }
  case CompositeCode: {
    Type type = fields.type();
    auto elements = fields.attributes<Attribute>();
    return fields.make<CompositeAttr>(type, ArrayRef(elements));
  }
  case ReplicateCode: {
    Type type = fields.type();
    return fields.make<ReplicateAttr>(type, fields.attribute());
  }
  case NullCode:
    return fields.make<NullAttr>(fields.type());
  case UndefCode:
    return fields.make<UndefAttr>(fields.type());
  case PoisonCode:
    return fields.make<PoisonAttr>(fields.type());
  default:
    reader.emitError() << "unknown spv attribute code " << code;
    return {};
  }
}

LogicalResult
BytecodeInterface::writeAttribute(Attribute attribute,
                                  DialectBytecodeWriter &writer) const {
  auto writeTyped = [&](AttributeCode code) {
    writer.writeVarInt(code);
    writer.writeType(cast<TypedAttr>(attribute).getType());
  };
  if (auto annotations = dyn_cast<AnnotationsAttr>(attribute)) {
    writer.writeVarInt(AnnotationsCode);
    writer.writeAttributes(annotations.getNames());
    writer.writeAttributes(annotations.getDecorations());
    writer.writeVarInt(annotations.getCopy());
  } else if (auto decorate = dyn_cast<DecorateAttr>(attribute)) {
    writer.writeVarInt(DecorateCode);
    writer.writeVarInt(static_cast<uint32_t>(decorate.getDecoration()));
    writer.writeAttributes(decorate.getParameters());
    writer.writeVarInt(decorate.getAsString());
  } else if (auto line = dyn_cast<LineAttr>(attribute)) {
    writer.writeVarInt(LineCode);
    writer.writeAttribute(line.getFile());
    writer.writeVarInt(line.getLine());
    writer.writeVarInt(line.getColumn());
  } else if (auto composite = dyn_cast<CompositeAttr>(attribute)) {
    writeTyped(CompositeCode);
    writer.writeAttributes(composite.getElements());
  } else if (auto replicate = dyn_cast<ReplicateAttr>(attribute)) {
    writeTyped(ReplicateCode);
    writer.writeAttribute(replicate.getElement());
  } else if (isa<NullAttr, UndefAttr, PoisonAttr>(attribute)) {
    writeTyped(isa<NullAttr>(attribute)    ? NullCode
               : isa<UndefAttr>(attribute) ? UndefCode
                                           : PoisonCode);
  } else {
    return failure();
  }
  return success();
}

Type BytecodeInterface::readType(DialectBytecodeReader &reader) const {
  FieldReader fields(reader);
  const InstInfo *info =
      lookupInstruction(InstructionSet::Core, fields.number());
  SmallVector<Operand> operands;
  SmallVector<AnnotationsAttr> members;
  for (uint32_t count = fields.number(); count && fields.isGood; --count) {
    bool isLiteral = fields.number();
    operands.push_back(isLiteral ? Operand(fields.number())
                                 : Operand(fields.attribute()));
    if (info && info->inst == Inst::TypeStruct)
      members.push_back(fields.annotations());
  }
  AnnotationsAttr annotations = fields.annotations();
  if (!fields.isGood)
    return {};
  auto emitError = [&] { return reader.emitError(); };
  if (!info) {
    emitError() << "unknown spv type";
    return {};
  }
  Type type =
      spv::getType(emitError, getContext(), info->inst, operands, annotations);
  if (auto structure = dyn_cast_if_present<StructType>(type))
    return StructType::get(getContext(), structure.getMemberTypes(), members,
                           annotations);
  return type;
}

LogicalResult
BytecodeInterface::writeType(Type type, DialectBytecodeWriter &writer) const {
  std::optional<TypeDeclaration> declaration = getDeclaration(type);
  if (!declaration)
    return failure();
  auto writeAnnotations = [&](AnnotationsAttr annotations) {
    writer.writeVarInt(static_cast<bool>(annotations));
    if (annotations)
      writer.writeAttribute(annotations);
  };
  writer.writeVarInt(getInfo(declaration->inst).opcode);
  writer.writeVarInt(declaration->operands.size());
  for (auto [index, operand] : llvm::enumerate(declaration->operands)) {
    writer.writeVarInt(operand.isLiteral());
    if (operand.isLiteral())
      writer.writeVarInt(operand.literal);
    else
      writer.writeAttribute(operand.attribute);
    if (auto structure = dyn_cast<StructType>(type))
      writeAnnotations(structure.getMemberAnnotations(index));
  }
  writeAnnotations(declaration->annotations);
  return success();
}

void SpvDialect::registerBytecodeInterface() {
  addInterfaces<BytecodeInterface>();
}
