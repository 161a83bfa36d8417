//===- Types.cpp - Types as instructions, and their syntax ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Dialect/IR/Types.h"

#include "OperandLists.h"
#include "SpvDialect/Dialect/IR/Dialect.h"
#include "SpvDialect/Dialect/IR/OpBase.h"
#include "SpvDialect/Dialect/IR/TypeCopies.h"
#include "Syntax.h"
#include "mlir/IR/DialectImplementation.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::detail;

#define GET_TYPEDEF_CLASSES
#include "SpvDialect/Dialect/IR/Types.cpp.inc"

using EmitError = function_ref<InFlightDiagnostic()>;

void SpvDialect::registerTypes() {
  addTypes<
#define GET_TYPEDEF_LIST
#include "SpvDialect/Dialect/IR/Types.cpp.inc"
      >();
}

template <typename T>
constexpr bool isOptional = false;
template <typename T>
constexpr bool isOptional<std::optional<T>> = true;

namespace {
/// The floats that OpTypeFloat can declare.
struct FloatFormat {
  uint32_t width;
  std::optional<FPEncoding> encoding;
  bool (*matches)(Type);
  Type (*get)(MLIRContext *);
};

template <typename T>
constexpr FloatFormat format(uint32_t width,
                             std::optional<FPEncoding> encoding = {}) {
  return {width, encoding, [](Type type) { return isa<T>(type); },
          [](MLIRContext *context) -> Type { return T::get(context); }};
}

constexpr FloatFormat floatFormats[] = {
    format<Float32Type>(32),
    format<Float64Type>(64),
    format<Float16Type>(16),
    format<BFloat16Type>(16, FPEncoding::BFloat16KHR),
    format<Float8E4M3FNType>(8, FPEncoding::Float8E4M3EXT),
    format<Float8E5M2Type>(8, FPEncoding::Float8E5M2EXT),
};
} // namespace

bool type_class::isFloat(Type type) {
  return llvm::any_of(floatFormats, [&](const FloatFormat &format) {
    return format.matches(type);
  });
}

//===----------------------------------------------------------------------===//
// From type to instruction
//===----------------------------------------------------------------------===//

template <typename T>
static void append(TypeDeclaration &declaration, T parameter) {
  if constexpr (std::is_same_v<T, ArrayRef<Attribute>> ||
                std::is_same_v<T, ArrayRef<Type>>) {
    for (auto element : parameter)
      declaration.operands.emplace_back(element);
  } else if constexpr (isOptional<T>) {
    if (parameter)
      declaration.operands.emplace_back(*parameter);
  } else if constexpr (std::is_same_v<T, Attribute>) {
    if (parameter)
      declaration.operands.emplace_back(parameter);
  } else {
    declaration.operands.emplace_back(parameter);
  }
}

static bool declareBuiltin(Type type, TypeDeclaration &result) {
  if (isa<FunctionType>(type) ? cast<FunctionType>(type).getNumResults() > 1
                              : !type_class::isAny(type))
    return false;
  if (type.isSignlessInteger(1)) {
    result.inst = Inst::TypeBool;
  } else if (auto integer = dyn_cast<IntegerType>(type)) {
    result.inst = Inst::TypeInt;
    result.operands = {integer.getWidth(),
                       static_cast<uint32_t>(integer.isSigned())};
  } else if (auto vector = dyn_cast<VectorType>(type)) {
    result.inst = Inst::TypeVector;
    result.operands = {vector.getElementType(),
                       static_cast<uint32_t>(vector.getNumElements())};
  } else if (auto function = dyn_cast<FunctionType>(type)) {
    result.inst = Inst::TypeFunction;
    append(result, function.getNumResults()
                       ? function.getResult(0)
                       : Type(NoneType::get(type.getContext())));
    append(result, function.getInputs());
  }
  for (const FloatFormat &format : floatFormats) {
    if (format.matches(type)) {
      result.inst = Inst::TypeFloat;
      append(result, format.width);
      append(result, format.encoding);
    }
  }
  return true;
}

static bool declare(Type type, TypeDeclaration &result) {
  if (!isa<SpvDialect>(type.getDialect()))
    return declareBuiltin(type, result);
  if (auto self = dyn_cast<StructType>(type)) {
    result.inst = Inst::TypeStruct;
    append(result, self.getMemberTypes());
    result.annotations = self.getAnnotations();
    return true;
  }
  // NOLINTBEGIN(bugprone-macro-parentheses): the argument is statements.
#define SPV_PARAMETER(index, name) append(result, self.get##name());
#define SPV_ANNOTATIONS result.annotations = self.getAnnotations();
#define SPV_TYPE(name, Class, parameters)                                      \
  if ([[maybe_unused]] auto self = dyn_cast<spv::Class>(type)) {               \
    result.inst = Inst::name;                                                  \
    parameters return true;                                                    \
  }
#include "Generated/Types.def"
#undef SPV_TYPE
#undef SPV_ANNOTATIONS
#undef SPV_PARAMETER
  // NOLINTEND(bugprone-macro-parentheses)
  return false;
}

std::optional<TypeDeclaration> spv::getDeclaration(Type type) {
  TypeDeclaration result;
  if (!declare(type, result))
    return std::nullopt;
  ArrayRef<OperandInfo> infos = getInfo(result.inst).operands;
  for (auto [index, operand] : llvm::enumerate(result.operands))
    operand.kind = infos[std::min(index, infos.size() - 1)].kind;
  return result;
}

//===----------------------------------------------------------------------===//
// From instruction to type
//===----------------------------------------------------------------------===//

namespace {
/// Turns a checked operand list into the parameters of a type.
class ParameterReader {
public:
  explicit ParameterReader(ArrayRef<Operand> operands) : operands(operands) {}

  template <typename T>
  T read(unsigned index) {
    if constexpr (std::is_same_v<T, ArrayRef<Attribute>>) {
      for (const Operand &operand : operands.drop_front(index))
        list.push_back(operand.attribute);
      return list;
    } else if (index >= operands.size()) {
      return T();
    } else if constexpr (std::is_same_v<T, Type>) {
      return cast<TypeAttr>(operands[index].attribute).getValue();
    } else if constexpr (std::is_base_of_v<Attribute, T>) {
      return cast<T>(operands[index].attribute);
    } else if constexpr (isOptional<T>) {
      return read<typename T::value_type>(index);
    } else {
      return static_cast<T>(operands[index].literal);
    }
  }

  SmallVector<Type> readTypes(unsigned first) {
    SmallVector<Type> types;
    for (unsigned index = first; index < operands.size(); ++index)
      types.push_back(read<Type>(index));
    return types;
  }

private:
  ArrayRef<Operand> operands;
  SmallVector<Attribute> list;
};
} // namespace

static Type getIntegerType(EmitError emitError, MLIRContext *context,
                           uint32_t width, uint32_t signedness) {
  if (width == 0 || width > maxIntegerWidth || signedness > 1) {
    emitError() << "an integer needs 1 to " << maxIntegerWidth
                << " bits and a signedness of 0 or 1";
    return {};
  }
  return IntegerType::get(context, width,
                          signedness   ? IntegerType::Signed
                          : width == 1 ? IntegerType::Unsigned
                                       : IntegerType::Signless);
}

static Type getFloatType(EmitError emitError, MLIRContext *context,
                         uint32_t width, std::optional<FPEncoding> encoding) {
  for (const FloatFormat &format : floatFormats)
    if (format.width == width && format.encoding == encoding)
      return format.get(context);
  emitError() << "there is no " << width << "-bit float with this encoding";
  return {};
}

static Type getVectorType(EmitError emitError, Type component, uint32_t count) {
  if (count && (component.isIntOrFloat() || getStorageClass(component)))
    return VectorType::get(count, component);
  emitError() << "a vector needs one or more scalars, not " << count << " of "
              << describe(component);
  return {};
}

static Type build(EmitError emitError, MLIRContext *context, Inst inst,
                  ArrayRef<Operand> operands, AnnotationsAttr annotations) {
  ParameterReader reader(operands);
  switch (inst) {
  case Inst::TypeVoid:
    return NoneType::get(context);
  case Inst::TypeBool:
    return IntegerType::get(context, 1);
  case Inst::TypeInt:
    return getIntegerType(emitError, context, operands[0].literal,
                          operands[1].literal);
  case Inst::TypeFloat:
    return getFloatType(emitError, context, operands[0].literal,
                        reader.read<std::optional<FPEncoding>>(1));
  case Inst::TypeVector:
    return getVectorType(emitError, reader.read<Type>(0), operands[1].literal);
  case Inst::TypeFunction: {
    Type result = reader.read<Type>(0);
    return FunctionType::get(context, reader.readTypes(1),
                             isa<NoneType>(result) ? TypeRange() : result);
  }
  case Inst::TypeStruct:
    return StructType::get(context, reader.readTypes(0), {}, annotations);
#define SPV_PARAMETER(index, name)                                             \
  , reader.read<decltype(Self().get##name())>(index)
#define SPV_ANNOTATIONS , annotations
#define SPV_TYPE(name, Class, parameters)                                      \
  case Inst::name: {                                                           \
    using Self = spv::Class;                                                   \
    return Self::get(context parameters);                                      \
  }
#include "Generated/Types.def"
#undef SPV_TYPE
#undef SPV_ANNOTATIONS
#undef SPV_PARAMETER
  default:
    emitError() << "Op" << getInfo(inst).name << " declares no type";
    return {};
  }
}

AnnotationsAttr spv::withCopy(MLIRContext *context, AnnotationsAttr annotations,
                              unsigned copy) {
  if (!annotations)
    return AnnotationsAttr::getOrNull(context, {}, {}, copy);
  return AnnotationsAttr::getOrNull(context, annotations.getNames(),
                                    annotations.getDecorations(), copy);
}

Type spv::getUncheckedType(MLIRContext *context, Inst inst,
                           ArrayRef<Operand> operands,
                           AnnotationsAttr annotations,
                           ArrayRef<AnnotationsAttr> members) {
  if (inst == Inst::TypeStruct)
    return StructType::get(context, ParameterReader(operands).readTypes(0),
                           members, annotations);
  return build(nullptr, context, inst, operands, annotations);
}

Type spv::getType(EmitError emitError, MLIRContext *context, Inst inst,
                  ArrayRef<Operand> operands, AnnotationsAttr annotations) {
  if (failed(checkOperands(emitError, getInfo(inst), operands)))
    return {};
  Type type = build(emitError, context, inst, operands, annotations);
  return type && succeeded(verifyType(emitError, type)) ? type : Type();
}

//===----------------------------------------------------------------------===//
// Syntax
//===----------------------------------------------------------------------===//

static Type parseStruct(DialectAsmParser &parser, EmitError emitError) {
  SmallVector<Type> members;
  SmallVector<AnnotationsAttr> memberAnnotations;
  AnnotationsAttr annotations;
  auto parseMember = [&] {
    return failure(parser.parseType(members.emplace_back()) ||
                   parseAnnotations(parser, memberAnnotations.emplace_back()));
  };
  if (parser.parseLess() ||
      parser.parseCommaSeparatedList(AsmParser::Delimiter::Paren,
                                     parseMember) ||
      parseAnnotations(parser, annotations) || parser.parseGreater())
    return {};
  Type type = StructType::get(parser.getContext(), members, memberAnnotations,
                              annotations);
  return succeeded(verifyType(emitError, type)) ? type : Type();
}

static void printStruct(DialectAsmPrinter &printer, StructType type) {
  printer << "struct<(";
  for (auto [index, member] : llvm::enumerate(type.getMemberTypes())) {
    printer << (index ? ", " : "") << member;
    printAnnotations(printer, type.getMemberAnnotations(index));
  }
  printer << ')';
  printAnnotations(printer, type.getAnnotations());
  printer << '>';
}

static const InstInfo *lookupMnemonic(StringRef mnemonic) {
  static constexpr Inst types[] = {
#define SPV_TYPE(name, Class, parameters) Inst::name,
#include "Generated/Types.def"
#undef SPV_TYPE
  };
  for (Inst inst : types)
    if (getInfo(inst).spelling == mnemonic)
      return &getInfo(inst);
  return nullptr;
}

Type SpvDialect::parseType(DialectAsmParser &parser) const {
  SMLoc location = parser.getCurrentLocation();
  auto emitError = [&] { return parser.emitError(location); };
  StringRef mnemonic;
  if (parser.parseKeyword(&mnemonic))
    return {};
  if (mnemonic == "struct")
    return parseStruct(parser, emitError);
  if (mnemonic == "forward") {
    FlatSymbolRefAttr symbol;
    if (parser.parseLess() || parser.parseAttribute(symbol) ||
        parser.parseGreater())
      return {};
    return ForwardType::get(getContext(), symbol);
  }
  const InstInfo *info = lookupMnemonic(mnemonic);
  if (!info) {
    emitError() << "unknown type '!spv." << mnemonic << "'";
    return {};
  }

  SmallVector<Operand, 8> operands;
  AnnotationsAttr annotations;
  if (!info->operands.empty() &&
      (parser.parseLess() ||
       OperandParser(parser).parseList(info->operands, operands) ||
       (info->is(InstInfo::Annotated) &&
        parseAnnotations(parser, annotations)) ||
       parser.parseGreater()))
    return {};
  if (info->inst == Inst::TypePointer)
    if (auto symbol = dyn_cast<FlatSymbolRefAttr>(operands[1].attribute))
      operands[1] = Type(ForwardType::get(getContext(), symbol));
  return spv::getType(emitError, getContext(), info->inst, operands,
                      annotations);
}

void SpvDialect::printType(Type type, DialectAsmPrinter &printer) const {
  if (auto structure = dyn_cast<StructType>(type))
    return printStruct(printer, structure);
  if (auto forward = dyn_cast<ForwardType>(type)) {
    printer << "forward<" << forward.getSymbol() << '>';
    return;
  }
  TypeDeclaration declaration;
  declare(type, declaration);
  const InstInfo &info = getInfo(declaration.inst);
  printer << info.spelling;
  if (info.operands.empty())
    return;
  if (auto pointer = dyn_cast<PointerType>(type))
    if (auto forward = dyn_cast<ForwardType>(pointer.getPointeeType()))
      declaration.operands[1] = forward.getSymbol();
  printer << '<';
  printOperands(printer, info.operands, declaration.operands);
  printAnnotations(printer, declaration.annotations);
  printer << '>';
}
