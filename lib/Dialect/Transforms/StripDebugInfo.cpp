//===- StripDebugInfo.cpp - The spv-strip-debug-info pass -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Dialect/IR/ControlFlowOps.h"
#include "SpvDialect/Dialect/IR/DebugInfoImport.h"
#include "SpvDialect/Dialect/IR/Instruction.h"
#include "SpvDialect/Dialect/IR/StructureOps.h"
#include "SpvDialect/Dialect/Transforms/Passes.h"
#include "SpvDialect/Target/Reflection/Fallback.h"
#include "SpvDialect/Target/Reflection/Reflection.h"
#include "TypeRewriter.h"

namespace mlir::spv {
#define GEN_PASS_DEF_STRIPDEBUGINFOPASS
#include "SpvDialect/Dialect/Transforms/Passes.h.inc"
} // namespace mlir::spv

using namespace mlir;
using namespace mlir::spv;

static AnnotationsAttr withoutNames(AnnotationsAttr annotations) {
  if (!annotations)
    return {};
  return AnnotationsAttr::getOrNull(annotations.getContext(), {},
                                    annotations.getDecorations());
}

static bool isDebugInstruction(Operation *op) {
  if (isa<ExtInstOp, GlobalExtInstOp>(op))
    return isShaderDebugInfoImport(op->getAttrOfType<StringAttr>("set"));
  const InstInfo *info = getInfo(op);
  // A host needs the reflection and the fallback.
  SmallVector<Operand, 1> operands;
  if (isInst(op, Inst::SourceExtension) &&
      succeeded(getOperands(op, *info, operands))) {
    StringRef text = cast<StringAttr>(operands[0].attribute);
    return !text.starts_with(abi::kReflectionPrefix) &&
           !text.starts_with(abi::kFallbackPrefix);
  }
  return info &&
         (isDebugInfoSet(info->set) || info->section == Section::Sources ||
          info->section == Section::Processes);
}

/// Whether `op` only carries annotations, and has none.
static bool isIdleMarker(Operation *op) {
  auto label = dyn_cast<LabelOp>(op);
  return !getAnnotations(op) &&
         (isa<PhiOp, AnnotateOp>(op) || (label && !label.getTag()));
}

/// Erases `ops`, and the non-semantic instructions that depend on them.
static void eraseWithUsers(spv::ModuleOp module, SetVector<Operation *> &ops) {
  DenseMap<StringAttr, SmallVector<Operation *, 1>> symbolUsers;
  module.getBody()->walk([&](Operation *op) {
    if (isa<RefOp, GlobalExtInstOp>(op))
      op->getAttrDictionary().walk([&](FlatSymbolRefAttr name) {
        symbolUsers[name.getAttr()].push_back(op);
      });
  });
  for (size_t next = 0; next < ops.size(); ++next) {
    Operation *op = ops[next];
    ops.insert_range(op->getUsers());
    if (isa<SymbolOpInterface>(op))
      ops.insert_range(symbolUsers.lookup(SymbolTable::getSymbolName(op)));
  }
  for (Operation *op : ops)
    op->dropAllReferences();
  for (Operation *op : ops)
    op->erase();
}

static void strip(spv::ModuleOp module) {
  SetVector<Operation *> unwanted;
  module.getBody()->walk([&](Operation *op) {
    setAnnotations(op, withoutNames(getAnnotations(op)));
    setLine(op, {});
    if (isDebugInstruction(op) || isIdleMarker(op))
      unwanted.insert(op);
    if (auto function = dyn_cast<FunctionOp>(op))
      function.setParameterAnnotations(llvm::map_to_vector(
          llvm::seq(function.getNumArguments()), [&](unsigned index) {
            return withoutNames(function.getParameterAnnotations(index));
          }));
  });
  eraseWithUsers(module, unwanted);
  module->removeDiscardableAttr(debugInfoImportAttrName);
  spv::detail::TypeRewriter(withoutNames).rewrite(module);
}

namespace {
struct StripDebugInfo : spv::impl::StripDebugInfoPassBase<StripDebugInfo> {
  void runOnOperation() override { getOperation()->walk(strip); }
};
} // namespace
