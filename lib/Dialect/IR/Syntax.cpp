//===- Syntax.cpp - Pieces of syntax that ops and types share -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Syntax.h"

#include "SpvDialect/Dialect/IR/Dialect.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/SymbolTable.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::spv;
using spv::detail::OperandParser;

//===----------------------------------------------------------------------===//
// Ids
//===----------------------------------------------------------------------===//

/// MLIR's parser cannot tell `5` from `5 : i64`, so look at the text.
static bool isAtBareInteger(AsmParser &parser) {
  const char *next = parser.getCurrentLocation().getPointer();
  next += *next == '-';
  if (!llvm::isDigit(*next))
    return false;
  while (llvm::isAlnum(*next))
    ++next;
  while (*next == ' ' || *next == '\t')
    ++next;
  return *next != '.' && *next != ':';
}

ParseResult spv::detail::parseId(AsmParser &parser, Attribute &id) {
  if (isAtBareInteger(parser))
    return parser.parseAttribute(id, parser.getBuilder().getI32Type());
  // As an attribute, a string would take a following type for its own.
  std::string text;
  if (failed(parser.parseOptionalString(&text)))
    return parser.parseAttribute(id);
  id = parser.getBuilder().getStringAttr(text);
  return success();
}

void spv::detail::printId(AsmPrinter &printer, Attribute id) {
  auto integer = dyn_cast<IntegerAttr>(id);
  if (integer && integer.getType().isSignlessInteger(32))
    printer << integer.getInt();
  else
    printer.printAttribute(id);
}

//===----------------------------------------------------------------------===//
// Operand lists
//===----------------------------------------------------------------------===//

ParseResult OperandParser::parseList(ArrayRef<OperandInfo> infos,
                                     SmallVectorImpl<Operand> &operands,
                                     bool mayBeEmpty) {
  bool isFirst = true;
  for (const OperandInfo &info : infos) {
    do {
      bool isRequired = info.quantifier == Quantifier::One;
      if (!isFirst && failed(parser.parseOptionalComma())) {
        if (!isRequired)
          return success();
        return parser.emitError(parser.getCurrentLocation())
               << "expected ',' and the operand '" << info.name << "'";
      }
      OptionalParseResult parsed =
          parseOperand(info, isFirst && mayBeEmpty && !isRequired, operands);
      if (!parsed.has_value())
        return success();
      if (failed(*parsed))
        return failure();
      isFirst = false;
    } while (info.quantifier == Quantifier::Variadic);
  }
  return success();
}

OptionalParseResult
OperandParser::parseOperand(const OperandInfo &info, bool isOptional,
                            SmallVectorImpl<Operand> &operands) {
  SMLoc location = parser.getCurrentLocation();
  if (info.storage == Storage::Value && values) {
    if (isOptional && *location.getPointer() != '%')
      return std::nullopt;
    operands.emplace_back(static_cast<uint32_t>(values->size())).kind =
        info.kind;
    return opParser->parseOperand(values->emplace_back());
  }
  if (isId(info.kind)) {
    Attribute id;
    if (parseId(parser, id))
      return failure();
    operands.emplace_back(id);
    return success();
  }
  if (isEnum(info.kind))
    return parseEnum(info.kind, operands);

  switch (info.kind) {
  case OperandKind::LiteralSpecConstantOpInteger:
    return parseComputation(operands);
  case OperandKind::LiteralString: {
    std::string text;
    if (parser.parseString(&text))
      return failure();
    operands.emplace_back(parser.getBuilder().getStringAttr(text));
    return success();
  }
  case OperandKind::LiteralFloat: {
    APFloat number(APFloat::IEEEsingle());
    if (parser.parseFloat(APFloat::IEEEsingle(), number))
      return failure();
    operands.emplace_back(
        static_cast<uint32_t>(number.bitcastToAPInt().getZExtValue()));
    return success();
  }
  default:
    break;
  }
  if (isOptional && !llvm::isDigit(*location.getPointer()))
    return std::nullopt;
  int64_t number = 0;
  if (parser.parseInteger(number))
    return failure();
  if (!llvm::isUInt<32>(number) && !llvm::isInt<32>(number))
    return parser.emitError(location)
           << "'" << info.name << "' does not fit in 32 bits";
  operands.emplace_back(static_cast<uint32_t>(number));
  return success();
}

ParseResult OperandParser::parseParameters(ArrayRef<OperandInfo> infos,
                                           SmallVectorImpl<Operand> &operands) {
  if (infos.empty())
    return success();
  return failure(parser.parseLParen() ||
                 parseList(infos, operands, /*mayBeEmpty=*/true) ||
                 parser.parseRParen());
}

ParseResult OperandParser::parseEnum(OperandKind kind,
                                     SmallVectorImpl<Operand> &operands) {
  const EnumInfo &info = getInfo(kind);
  SmallVector<std::pair<uint32_t, SmallVector<Operand, 2>>, 2> parts;
  uint32_t word = 0;
  do {
    SMLoc location = parser.getCurrentLocation();
    StringRef name;
    if (failed(parser.parseOptionalKeyword(&name)))
      return parser.emitError(location) << "expected a " << info.name;
    const EnumerantInfo *enumerant = info.lookup(name);
    if (!enumerant)
      return parser.emitError(location)
             << "'" << name << "' is not a " << info.name;
    if (word & enumerant->value)
      return parser.emitError(location) << "'" << name << "' is given twice";
    word |= enumerant->value;
    parts.emplace_back().first = enumerant->value;
    if (parseParameters(enumerant->parameters, parts.back().second))
      return failure();
  } while (info.isMask && succeeded(parser.parseOptionalVerticalBar()));

  llvm::sort(parts, llvm::less_first());
  operands.emplace_back(word);
  for (auto &part : parts)
    llvm::append_range(operands, part.second);
  return success();
}

ParseResult
OperandParser::parseComputation(SmallVectorImpl<Operand> &operands) {
  SMLoc location = parser.getCurrentLocation();
  StringRef name;
  if (parser.parseKeyword(&name))
    return failure();
  const InstInfo *info = lookupInstruction(InstructionSet::Core, name);
  if (!info || info->form != Form::Local || !info->isTyped())
    return parser.emitError(location)
           << "'" << name << "' is not an instruction with a result";
  operands.emplace_back(static_cast<uint32_t>(info->opcode));
  return parseParameters(info->operands, operands);
}

namespace {
class OperandPrinter {
public:
  OperandPrinter(AsmPrinter &printer, OpAsmPrinter *opPrinter,
                 ArrayRef<Operand> operands)
      : printer(printer), opPrinter(opPrinter), rest(operands) {}

  void printList(ArrayRef<OperandInfo> infos) {
    llvm::ListSeparator comma;
    for (const OperandInfo &info : infos) {
      while (!rest.empty()) {
        printer << StringRef(comma);
        print(info, rest.consume_front());
        if (info.quantifier != Quantifier::Variadic)
          break;
      }
    }
  }

private:
  void print(const OperandInfo &info, const Operand &operand) {
    if (operand.value) {
      opPrinter->printOperand(operand.value);
    } else if (operand.attribute) {
      // In a function, types follow the list and would attach to a bare number.
      if (opPrinter)
        printer.printAttribute(operand.attribute);
      else
        spv::detail::printId(printer, operand.attribute);
    } else if (isEnum(info.kind)) {
      printEnum(getInfo(info.kind), operand.literal);
    } else if (info.kind == OperandKind::LiteralSpecConstantOpInteger) {
      const InstInfo *computed =
          lookupInstruction(InstructionSet::Core, operand.literal);
      printWithParameters(computed->name, computed->operands);
    } else if (info.kind == OperandKind::LiteralFloat) {
      printer.printFloat(
          APFloat(APFloat::IEEEsingle(), APInt(32, operand.literal)));
    } else {
      printer << operand.literal;
    }
  }

  void printEnum(const EnumInfo &info, uint32_t word) {
    SmallVector<const EnumerantInfo *, 4> parts;
    info.split(word, parts);
    if (parts.empty() && info.lookup(word))
      parts.push_back(info.lookup(word));
    llvm::ListSeparator bar("|");
    for (const EnumerantInfo *part : parts) {
      printer << StringRef(bar);
      printWithParameters(part->name, part->parameters);
    }
  }

  void printWithParameters(StringRef name, ArrayRef<OperandInfo> parameters) {
    printer << name;
    if (parameters.empty())
      return;
    printer << '(';
    printList(parameters);
    printer << ')';
  }

  AsmPrinter &printer;
  OpAsmPrinter *opPrinter;
  ArrayRef<Operand> rest;
};
} // namespace

void spv::detail::printOperands(AsmPrinter &printer,
                                ArrayRef<OperandInfo> infos,
                                ArrayRef<Operand> operands,
                                OpAsmPrinter *opPrinter) {
  OperandPrinter(printer, opPrinter, operands).printList(infos);
}

//===----------------------------------------------------------------------===//
// The start and end of an op
//===----------------------------------------------------------------------===//

ParseResult spv::detail::parseLine(AsmParser &parser, LineAttr &line) {
  std::string file;
  uint32_t row = 0, column = 0;
  if (parser.parseString(&file) || parser.parseColon() ||
      parser.parseInteger(row) || parser.parseColon() ||
      parser.parseInteger(column))
    return failure();
  line = LineAttr::get(parser.getContext(),
                       parser.getBuilder().getStringAttr(file), row, column);
  return success();
}

void spv::detail::printLine(AsmPrinter &printer, LineAttr line) {
  printer.printString(line.getFile());
  printer << ':' << line.getLine() << ':' << line.getColumn();
}

ParseResult spv::detail::parseSuffix(OpAsmParser &parser,
                                     NamedAttrList &attributes, bool keyword) {
  auto getDialect = [&] {
    return parser.getContext()->getLoadedDialect<SpvDialect>();
  };
  AnnotationsAttr annotations;
  if (parseAnnotations(parser, annotations))
    return failure();
  if (annotations)
    attributes.append(getDialect()->getAnnotationsName(), annotations);
  if (succeeded(parser.parseOptionalKeyword("at"))) {
    LineAttr line;
    if (parseLine(parser, line))
      return failure();
    attributes.append(getDialect()->getLineName(), line);
  }
  return keyword ? parser.parseOptionalAttrDictWithKeyword(attributes)
                 : parser.parseOptionalAttrDict(attributes);
}

void spv::detail::printSuffix(OpAsmPrinter &printer, Operation *op,
                              DictionaryAttr, bool keyword) {
  AnnotationsAttr annotations;
  LineAttr line;
  SmallVector<NamedAttribute, 2> others;
  auto *dialect = cast<SpvDialect>(op->getDialect());
  for (NamedAttribute attribute : op->getRawDictionaryAttrs()) {
    StringAttr name = attribute.getName();
    if (name == dialect->getAnnotationsName())
      annotations = dyn_cast<AnnotationsAttr>(attribute.getValue());
    else if (name == dialect->getLineName())
      line = dyn_cast<LineAttr>(attribute.getValue());
    else if (name != SymbolTable::getVisibilityAttrName())
      others.push_back(attribute);
  }
  printAnnotations(printer, annotations);
  if (line) {
    printer << " at ";
    printLine(printer, line);
  }
  if (keyword)
    printer.printOptionalAttrDictWithKeyword(others);
  else
    printer.printOptionalAttrDict(others);
}

ParseResult spv::detail::parseSymbolName(OpAsmParser &parser,
                                         StringAttr &visibility,
                                         StringAttr &name) {
  StringRef keyword;
  if (succeeded(parser.parseOptionalKeyword(&keyword,
                                            {"public", "private", "nested"})))
    visibility = parser.getBuilder().getStringAttr(keyword);
  return parser.parseSymbolName(name);
}

void spv::detail::printSymbolName(OpAsmPrinter &printer, Operation *,
                                  StringAttr visibility, StringAttr name) {
  if (visibility)
    printer << visibility.getValue() << ' ';
  printer.printSymbolName(name);
}
