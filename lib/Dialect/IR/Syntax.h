//===- Syntax.h - Pieces of syntax that ops and types share -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_DIALECT_IR_SYNTAX_H
#define SPVDIALECT_LIB_DIALECT_IR_SYNTAX_H

#include "SpvDialect/Dialect/IR/Attributes.h"

namespace mlir::spv::detail {

/// Parses operand lists, in which an enumerant's parameters follow it in
/// parentheses: `%p, Volatile|Aligned(4)`.
class OperandParser {
public:
  /// For a list without SSA values.
  explicit OperandParser(AsmParser &parser) : parser(parser) {}

  /// For a list that may have them. Each is appended to `values`, and stands in
  /// the list as a literal of an id kind that holds its index there.
  OperandParser(OpAsmParser &parser,
                SmallVectorImpl<OpAsmParser::UnresolvedOperand> &values)
      : parser(parser), opParser(&parser), values(&values) {}

  /// With `mayBeEmpty`, a list that starts with an optional operand may be
  /// missing.
  ParseResult parseList(ArrayRef<OperandInfo> infos,
                        SmallVectorImpl<Operand> &operands,
                        bool mayBeEmpty = false);

private:
  OptionalParseResult parseOperand(const OperandInfo &info, bool isOptional,
                                   SmallVectorImpl<Operand> &operands);
  ParseResult parseEnum(OperandKind kind, SmallVectorImpl<Operand> &operands);
  ParseResult parseComputation(SmallVectorImpl<Operand> &operands);
  ParseResult parseParameters(ArrayRef<OperandInfo> infos,
                              SmallVectorImpl<Operand> &operands);

  AsmParser &parser;
  OpAsmParser *opParser = nullptr;
  SmallVectorImpl<OpAsmParser::UnresolvedOperand> *values = nullptr;
};

/// Prints what OperandParser parses. `opPrinter` is needed for SSA values.
void printOperands(AsmPrinter &printer, ArrayRef<OperandInfo> infos,
                   ArrayRef<Operand> operands,
                   OpAsmPrinter *opPrinter = nullptr);

/// A module-level id. A bare integer is an `i32` constant.
ParseResult parseId(AsmParser &parser, Attribute &id);
void printId(AsmPrinter &printer, Attribute id);
inline void printId(OpAsmPrinter &printer, Operation *, Attribute id) {
  printId(printer, id);
}

/// ` ["name", Location(0)]`, or nothing.
ParseResult parseAnnotations(AsmParser &parser, AnnotationsAttr &annotations);
void printAnnotations(AsmPrinter &printer, AnnotationsAttr annotations);

/// `"file":line:column`
ParseResult parseLine(AsmParser &parser, LineAttr &line);
void printLine(AsmPrinter &printer, LineAttr line);

/// What ends an op: its annotations, its line and any other attributes.
/// `keyword` asks for `attributes` before the last, where a region follows.
ParseResult parseSuffix(OpAsmParser &parser, NamedAttrList &attributes,
                        bool keyword = false);
void printSuffix(OpAsmPrinter &printer, Operation *op, DictionaryAttr = {},
                 bool keyword = false);

/// `private @name`
ParseResult parseSymbolName(OpAsmParser &parser, StringAttr &visibility,
                            StringAttr &name);
void printSymbolName(OpAsmPrinter &printer, Operation *, StringAttr visibility,
                     StringAttr name);

} // namespace mlir::spv::detail

#endif // SPVDIALECT_LIB_DIALECT_IR_SYNTAX_H
