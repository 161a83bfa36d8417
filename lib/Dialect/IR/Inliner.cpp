//===- Inliner.cpp - When and how a function is inlined -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Dialect/IR/ControlFlowOps.h"
#include "SpvDialect/Dialect/IR/DebugInfoImport.h"
#include "SpvDialect/Dialect/IR/Instruction.h"
#include "SpvDialect/Dialect/IR/StructureOps.h"
#include "Verifiers.h"
#include "mlir/Transforms/InliningUtils.h"

using namespace mlir;
using namespace mlir::spv;

static bool isReturn(Operation *op) {
  return op->hasTrait<OpTrait::ReturnLike>();
}

/// Calls `visit` with each tag that `block` bears or names, and stores what it
/// returns.
static void mapTags(Block &block, function_ref<StringAttr(StringAttr)> visit) {
  if (LabelOp label = findLabel(block); label && label.getTagAttr())
    label.setTagAttr(visit(label.getTagAttr()));
  if (Operation *merge = findMerge(block))
    for (const OperandInfo &operand : getInfo(merge)->operands)
      if (operand.storage == Storage::Label)
        merge->setAttr(operand.name,
                       visit(merge->getAttrOfType<StringAttr>(operand.name)));
}

/// Whether the body leaves only by one return, outside every construct. Any
/// other exit would become a branch that structured control flow forbids.
static bool hasOneOuterExit(Region &body) {
  DenseSet<StringAttr> tags;
  unsigned numExits = 0;
  for (Block &block : body) {
    if (LabelOp label = findLabel(block))
      tags.insert(label.getTagAttr());
    if (block.hasNoSuccessors() &&
        (++numExits > 1 || !isReturn(block.getTerminator())))
      return false;
  }
  return numExits == 1 && llvm::all_of(body, [&](Block &block) {
           Operation *merge = findMerge(block);
           return !merge || tags.contains(getMergeTag(merge));
         });
}

/// Whether the block of `call` may be cut in two.
static bool maySplitAt(Operation *call) {
  Block &block = *call->getBlock();
  // A loop's header must stay the target of its back edge, and a sampled image
  // must stay in the block of its uses.
  return !isInst(findMerge(block), Inst::LoopMerge) &&
         llvm::none_of(block, [](Operation &op) {
           return isInst(&op, Inst::SampledImage);
         });
}

static bool copiesAnArgument(FunctionOp function) {
  for (unsigned index = 0; index < function.getNumArguments(); ++index)
    if (AnnotationsAttr annotations = function.getParameterAnnotations(index))
      for (DecorateAttr each : annotations.getDecorations())
        if (each.getDecoration() == Decoration::FuncParamAttr &&
            each.getLiteral(0) ==
                static_cast<uint32_t>(FunctionParameterAttribute::ByVal))
          return true;
  return false;
}

namespace {
struct Inliner : DialectInlinerInterface {
  using DialectInlinerInterface::DialectInlinerInterface;

  bool isLegalToInline(Operation *call, Operation *callable, bool) const final {
    auto callee = dyn_cast<FunctionOp>(callable);
    if (!callee || copiesAnArgument(callee) ||
        bitEnumContainsAny(callee.getControl(), FunctionControl::DontInline) ||
        findDecoration(getAnnotations(call), Decoration::NonUniform))
      return false;
    Region &body = callee.getBody();
    if (body.hasOneBlock() && isReturn(body.front().getTerminator()))
      return true;
    if (!maySplitAt(call))
      return false;
    if (!spv::detail::isInShader(call))
      return true;
    // The result becomes a phi, which a shader allows only for plain data.
    return hasOneOuterExit(body) &&
           llvm::all_of(callee.getResultTypes(), [](Type type) {
             return getScalarType(type).isIntOrFloat() ||
                    isa<ArrayType, StructType>(type);
           });
  }

  bool isLegalToInline(Region *, Region *, bool, IRMapping &) const final {
    return true;
  }

  /// Debug instructions would need an inlined-at scope.
  bool isLegalToInline(Operation *op, Region *, bool, IRMapping &) const final {
    if (auto unknown = dyn_cast<ExtInstOp>(op))
      return !isShaderDebugInfoImport(unknown.getSet());
    const InstInfo *info = getInfo(op);
    return !info || !isDebugInfoSet(info->set);
  }

  bool allowSingleBlockOptimization(
      iterator_range<Region::iterator> blocks) const final {
    return isReturn(blocks.begin()->getTerminator());
  }

  void processInlinedCallBlocks(
      Operation *call, iterator_range<Region::iterator> blocks) const final {
    // The callee's first block joins the caller's, which may have its own
    // label.
    if (LabelOp label = findLabel(*blocks.begin()))
      label.erase();
    if (llvm::none_of(blocks, [](Block &block) {
          return findLabel(block) || findMerge(block);
        }))
      return;

    Region &body = *call->getParentRegion();
    DenseSet<StringAttr> taken;
    for (auto range : {llvm::make_range(body.begin(), blocks.begin()),
                       llvm::make_range(blocks.end(), body.end())})
      for (Block &block : range)
        mapTags(block,
                [&](StringAttr tag) { return *taken.insert(tag).first; });
    DenseMap<StringAttr, StringAttr> renamed;
    for (Block &block : blocks)
      mapTags(block, [&](StringAttr tag) {
        auto [entry, isNew] = renamed.try_emplace(tag, tag);
        for (size_t suffix = taken.size();
             isNew && !taken.insert(entry->second).second; ++suffix)
          entry->second = StringAttr::get(getContext(),
                                          tag.getValue() + "_" + Twine(suffix));
        return entry->second;
      });
  }

  void handleTerminator(Operation *op, Block *continuation) const final {
    if (!isReturn(op))
      return;
    OpBuilder builder(op);
    BranchOp::create(builder, op->getLoc(), op->getOperands(), continuation);
    op->erase();
  }

  void handleTerminator(Operation *op, ValueRange results) const final {
    for (auto [result, value] : llvm::zip(results, op->getOperands()))
      result.replaceAllUsesWith(value);
  }
};
} // namespace

void SpvDialect::registerInlinerInterface() { addInterfaces<Inliner>(); }
