//===- InstructionSyntax.cpp - The syntax of generated ops ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
//   %v = spv.Load %p, Aligned(4) : !spv.ptr<Function, f32> -> f32 ["v"]
//   spv.SpecConstantOp @next : i32 = IAdd(@count, 1)
//   spv.ExecutionMode @main, LocalSize(64, 1, 1)
//
// One type stands for all SSA operands if they agree, and for the result too
// unless an arrow follows.
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Dialect/IR/Instruction.h"
#include "SpvDialect/Dialect/IR/OpBase.h"
#include "Syntax.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::detail;

static ParseResult parseLocal(OpAsmParser &parser, const InstInfo &info,
                              SmallVectorImpl<Operand> &operands,
                              Type &resultType) {
  SmallVector<OpAsmParser::UnresolvedOperand, 4> names;
  if (OperandParser(parser, names)
          .parseList(info.operands, operands, /*mayBeEmpty=*/true))
    return failure();
  if (names.empty())
    return info.isTyped() ? parser.parseColonType(resultType)
                          : ParseResult(success());

  SMLoc location = parser.getCurrentLocation();
  SmallVector<Type, 4> types;
  if (parser.parseColonTypeList(types))
    return failure();
  if (info.isTyped()) {
    resultType = types.front();
    if (succeeded(parser.parseOptionalArrow()) && parser.parseType(resultType))
      return failure();
  }
  if (types.size() == 1)
    types.resize(names.size(), types.front());
  SmallVector<Value, 4> values;
  if (parser.resolveOperands(names, types, location, values))
    return failure();
  for (Operand &operand : operands)
    if (operand.isLiteral() && isId(operand.kind))
      operand = values[operand.literal];
  return success();
}

static void printLocal(OpAsmPrinter &printer, Operation *op,
                       const InstInfo &info, ArrayRef<Operand> operands) {
  if (!operands.empty())
    printer << ' ';
  printOperands(printer, info.operands, operands, &printer);
  if (op->getNumOperands() == 0) {
    if (info.isTyped())
      printer << " : " << getResultType(op);
    return;
  }
  Type first = op->getOperand(0).getType();
  printer << " : ";
  if (llvm::all_equal(op->getOperandTypes()))
    printer << first;
  else
    llvm::interleaveComma(op->getOperandTypes(), printer);
  if (info.isTyped() && getResultType(op) != first)
    printer << " -> " << getResultType(op);
}

static ParseResult parseSymbol(OpAsmParser &parser, OperationState &state,
                               const InstInfo &info,
                               SmallVectorImpl<Operand> &operands,
                               Type &resultType) {
  StringAttr visibility, name;
  if (parseSymbolName(parser, visibility, name) ||
      (info.isTyped() && parser.parseColonType(resultType)))
    return failure();
  state.addAttribute(SymbolTable::getSymbolAttrName(), name);
  if (visibility)
    state.addAttribute(SymbolTable::getVisibilityAttrName(), visibility);
  if (failed(parser.parseOptionalEqual()))
    return success();
  return OperandParser(parser).parseList(info.operands, operands);
}

static void printSymbol(OpAsmPrinter &printer, Operation *op,
                        const InstInfo &info, ArrayRef<Operand> operands) {
  printer << ' ';
  printSymbolName(
      printer, op,
      op->getAttrOfType<StringAttr>(SymbolTable::getVisibilityAttrName()),
      SymbolTable::getSymbolName(op));
  if (info.isTyped())
    printer << " : " << getResultType(op);
  if (!operands.empty())
    printer << " = ";
  printOperands(printer, info.operands, operands);
}

ParseResult spv::detail::parseInstruction(OpAsmParser &parser,
                                          OperationState &state) {
  const InstInfo &info =
      *cast<SpvDialect>(state.name.getDialect())->lookupInfo(state.name);
  SmallVector<Operand, 8> operands;
  Type resultType;
  ParseResult parsed =
      info.form == Form::Local ? parseLocal(parser, info, operands, resultType)
      : info.form == Form::Symbol
          ? parseSymbol(parser, state, info, operands, resultType)
          : OperandParser(parser).parseList(info.operands, operands);
  auto emitError = [&] { return parser.emitError(parser.getNameLoc()); };
  if (failed(parsed) ||
      failed(populateState(emitError, state, info, resultType, operands)))
    return failure();
  return parseSuffix(parser, state.attributes);
}

void spv::detail::printInstruction(Operation *op, OpAsmPrinter &printer,
                                   StringRef) {
  const InstInfo &info = *getInfo(op);
  SmallVector<Operand, 8> operands;
  if (failed(getOperands(op, info, operands)))
    return printer.printGenericOp(op);

  printer << info.spelling;
  if (info.form == Form::Local) {
    printLocal(printer, op, info, operands);
  } else if (info.form == Form::Symbol) {
    printSymbol(printer, op, info, operands);
  } else {
    printer << ' ';
    printOperands(printer, info.operands, operands);
  }
  printSuffix(printer, op);
}
