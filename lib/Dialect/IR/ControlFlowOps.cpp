//===- ControlFlowOps.cpp - Labels, phis and branches ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Dialect/IR/ControlFlowOps.h"

#include "OpRegistration.h"
#include "SpvDialect/Dialect/IR/Instruction.h"
#include "Syntax.h"
#include "Verifiers.h"
#include "mlir/IR/PatternMatch.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::detail;

using UnresolvedOperands = SmallVector<OpAsmParser::UnresolvedOperand>;

static ParseResult parseCases(OpAsmParser &parser, DenseI64ArrayAttr &literals,
                              SmallVectorImpl<Block *> &targets,
                              SmallVectorImpl<UnresolvedOperands> &operands,
                              SmallVectorImpl<SmallVector<Type>> &types) {
  SmallVector<int64_t> values;
  auto parseCase = [&]() -> ParseResult {
    operands.emplace_back();
    types.emplace_back();
    if (parser.parseInteger(values.emplace_back()) || parser.parseColon() ||
        parser.parseSuccessor(targets.emplace_back()))
      return failure();
    if (failed(parser.parseOptionalLParen()))
      return success();
    return failure(parser.parseOperandList(operands.back()) ||
                   parser.parseColonTypeList(types.back()) ||
                   parser.parseRParen());
  };
  if (parser.parseCommaSeparatedList(AsmParser::Delimiter::Square, parseCase))
    return failure();
  literals = parser.getBuilder().getDenseI64ArrayAttr(values);
  return success();
}

static void printCases(OpAsmPrinter &printer, SwitchOp op,
                       DenseI64ArrayAttr literals, SuccessorRange targets,
                       OperandRangeRange operands, const TypeRangeRange &) {
  OperandRange rest = operands.join();
  llvm::ListSeparator comma;
  printer << '[';
  for (auto [literal, target, size] :
       llvm::zip(literals.asArrayRef(), targets, op.getCaseOperandSegments())) {
    printer << StringRef(comma) << literal << ": ";
    printer.printSuccessorAndUseList(target, rest.take_front(size));
    rest = rest.drop_front(size);
  }
  printer << ']';
}

#define GET_OP_CLASSES
#include "SpvDialect/Dialect/IR/ControlFlowOps.cpp.inc"

void spv::detail::registerControlFlowOps(Dialect &dialect) {
  registerOps<
#define GET_OP_LIST
#include "SpvDialect/Dialect/IR/ControlFlowOps.cpp.inc"
      >(dialect);
}

ParseResult LabelOp::parse(OpAsmParser &parser, OperationState &state) {
  OptionalParseResult tag =
      parser.parseOptionalAttribute(state.getOrAddProperties<Properties>().tag,
                                    parser.getBuilder().getNoneType());
  if (tag.has_value() && failed(*tag))
    return failure();
  return parseSuffix(parser, state.attributes);
}

void LabelOp::print(OpAsmPrinter &printer) {
  if (getTagAttr()) {
    printer << ' ';
    printer.printString(*getTag());
  }
  printSuffix(printer, *this);
}

// Constants are no instructions of a block, so they may stand anywhere in it.
static bool isConstantLike(Operation &op) {
  // Asking for the trait is a virtual call.
  return op.getNumOperands() == 0 && op.getNumResults() == 1 &&
         op.hasTrait<OpTrait::ConstantLike>();
}

LabelOp spv::findLabel(Block &block) {
  for (Operation &op : block)
    if (!isConstantLike(op))
      return dyn_cast<LabelOp>(op);
  return {};
}

Operation *spv::findMerge(Block &block) {
  Operation *op = block.empty() ? nullptr : block.back().getPrevNode();
  while (op && isConstantLike(*op))
    op = op->getPrevNode();
  if (!op || op->getNumResults())
    return nullptr;
  bool isMerge =
      isInst(op, Inst::SelectionMerge) || isInst(op, Inst::LoopMerge);
  return isMerge ? op : nullptr;
}

StringAttr spv::getMergeTag(Operation *merge) {
  return merge->getAttrOfType<StringAttr>("merge_block");
}

StringAttr spv::getContinueTag(Operation *merge) {
  return merge->getAttrOfType<StringAttr>("continue_target");
}

SuccessorOperands BranchOp::getSuccessorOperands(unsigned) {
  return SuccessorOperands(getTargetOperandsMutable());
}

SuccessorOperands BranchConditionalOp::getSuccessorOperands(unsigned index) {
  return SuccessorOperands(index == 0 ? getTrueOperandsMutable()
                                      : getFalseOperandsMutable());
}

SuccessorOperands SwitchOp::getSuccessorOperands(unsigned index) {
  return SuccessorOperands(index == 0 ? getDefaultOperandsMutable()
                                      : getCaseOperandsMutable()[index - 1]);
}

LogicalResult SwitchOp::verify() {
  if (getLiterals().size() != getCaseTargets().size() ||
      getLiterals().size() != getCaseOperandSegments().size())
    return emitOpError("needs one literal for each case");
  unsigned width = getSelector().getType().getIntOrFloatBitWidth();
  if (width > 64)
    return emitOpError("takes a selector of at most 64 bits");
  for (int64_t literal : getLiterals())
    if (!llvm::isIntN(width, literal) && !llvm::isUIntN(width, literal))
      return emitOpError() << "has the case " << literal
                           << ", which does not fit the selector";
  return success();
}

//===----------------------------------------------------------------------===//
// Canonicalization
//
// A shader's graph is left alone: even an edge that is never taken may be the
// one back edge that its loop must have.
//===----------------------------------------------------------------------===//

static bool mayReshape(Operation *branch) {
  return !findMerge(*branch->getBlock()) && !isInShader(branch);
}

static LogicalResult takeOnly(BranchOpInterface branch, unsigned index,
                              PatternRewriter &rewriter) {
  if (!mayReshape(branch))
    return failure();
  rewriter.replaceOpWithNewOp<BranchOp>(
      branch, branch.getSuccessorOperands(index).getForwardedOperands(),
      branch->getSuccessor(index));
  return success();
}

LogicalResult PhiOp::canonicalize(PhiOp op, PatternRewriter &rewriter) {
  auto argument = dyn_cast<BlockArgument>(op.getArgument());
  if (argument && argument.getOwner() == op->getBlock())
    return failure();
  rewriter.eraseOp(op);
  return success();
}

LogicalResult BranchOp::canonicalize(BranchOp op, PatternRewriter &rewriter) {
  Block *block = op->getBlock(), *target = op.getTarget();
  if (target == block || !target->hasOneUse() || findLabel(*target) ||
      !mayReshape(op))
    return failure();
  // In a cycle of unreachable blocks, an argument may be its own value.
  for (Value operand : op.getOperands())
    if (operand.getParentBlock() == target)
      return failure();
  for (BlockArgument argument : target->getArguments())
    if (llvm::any_of(argument.getUsers(), llvm::IsaPred<PhiOp>))
      return failure();
  SmallVector<Value> operands(op.getOperands());
  rewriter.eraseOp(op);
  rewriter.mergeBlocks(target, block, operands);
  return success();
}

LogicalResult BranchConditionalOp::canonicalize(BranchConditionalOp op,
                                                PatternRewriter &rewriter) {
  std::optional<uint64_t> condition = getIntegerValue(op.getCondition());
  return condition ? takeOnly(op, *condition ? 0 : 1, rewriter) : failure();
}

LogicalResult SwitchOp::canonicalize(SwitchOp op, PatternRewriter &rewriter) {
  std::optional<uint64_t> selector = getIntegerValue(op.getSelector());
  if (!selector)
    return failure();
  uint64_t mask = llvm::maskTrailingOnes<uint64_t>(
      op.getSelector().getType().getIntOrFloatBitWidth());
  for (auto [index, literal] : llvm::enumerate(op.getLiterals()))
    if ((literal & mask) == *selector)
      return takeOnly(op, index + 1, rewriter);
  return takeOnly(op, 0, rewriter);
}
