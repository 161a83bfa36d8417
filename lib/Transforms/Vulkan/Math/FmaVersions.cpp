//===- FmaVersions.cpp - Kernels for fused and unfused Fma ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The choice is made once, at the start of the kernel:
//
//   k(): a; f(); b   ->   k(): if (isFmaUnfused) { a; f.unfused(); b }
//                              else              { a; f(); b }
//
// A choice at each `fma` would take less code. But NVIDIA's driver settles the
// test too late to drop those branches, and a matrix product then takes over a
// hundred times as long.
//
//===----------------------------------------------------------------------===//

#include "FmaVersions.h"

#include "NativeFma.h"
#include "SpvDialect/Kernel/Analysis/CallGraph.h"
#include "mlir/IR/IRMapping.h"

namespace mlir::spv::library {

using Function = LLVM::LLVMFuncOp;
/// The kinds of `fma` that the device must fuse: each a type, and whether the
/// factors may be constants.
using Kinds = llvm::SmallSetVector<llvm::PointerIntPair<Type, 1, bool>, 2>;

/// A debugger knows one function for each subprogram, so the copy keeps only
/// the lines.
static Function copyFunction(Function function, SymbolTable &symbols) {
  Function copy = function.clone();
  copy.setSymName((function.getSymName() + ".unfused").str());
  copy.setLinkage(LLVM::Linkage::Internal);
  copy.walk([&](Operation *op) {
    if (isa<LLVM::DbgDeclareOp, LLVM::DbgLabelOp, LLVM::DbgValueOp>(op))
      return op->erase();
    auto line = op->getLoc()->findInstanceOf<FileLineColLoc>();
    op->setLoc(line ? Location(line) : UnknownLoc::get(op->getContext()));
  });
  symbols.insert(copy, std::next(function->getIterator()));
  return copy;
}

/// Moves all of the kernel but its variables into `body`.
static void takeBody(Function kernel, Region &body) {
  Block *entry = &kernel.front();
  Block *rest = entry->splitBlock(entry->begin());
  OpBuilder builder = OpBuilder::atBlockEnd(entry);
  for (auto slot : llvm::make_early_inc_range(rest->getOps<LLVM::AllocaOp>())) {
    Operation *size = slot.getArraySize().getDefiningOp();
    if (!isa_and_present<LLVM::ConstantOp>(size))
      continue;
    slot.getArraySizeMutable().assign(builder.clone(*size)->getResult(0));
    slot->moveBefore(entry, entry->end());
  }
  body.getBlocks().splice(body.end(), kernel.getBlocks(), rest->getIterator(),
                          kernel.end());
}

/// Ends the kernel's first block with the choice between its versions.
static void chooseVersion(Function kernel, const Kinds &kinds, Block *fused,
                          Block *unfused) {
  Emitter emit(&fused->front());
  emit.setInsertionPointToEnd(&kernel.front());
  Value isUnfused = emit.zero(emit.getI1Type());
  for (auto [type, hasConstantFactors] : kinds)
    isUnfused =
        emit.bitOr(isFmaUnfused(emit, type, hasConstantFactors), isUnfused);
  emit.create<LLVM::CondBrOp>(isUnfused, unfused, fused);
}

DenseSet<Operation *> addUnfusedVersions(ModuleOp module,
                                         const DenseSet<Operation *> &fmas) {
  CallGraph graph(module);
  DenseSet<Operation *> native, ofConstants = findFmasOfConstants(module);
  // A kernel chooses for itself, so it is in neither map even if it is called.
  DenseMap<Operation *, Kinds> kindsOfCallees;
  DenseMap<Operation *, Function> copies;
  auto callCopies = [&](Region &region) {
    for (auto call : region.getOps<LLVM::CallOp>())
      if (Function copy = copies.lookup(graph.getCallee(call)))
        call.setCallee(copy.getSymName());
  };

  for (Function function : graph.getReachable(graph.getKernels())) {
    Kinds kinds;
    for (Operation &op : function.getOps()) {
      if (fmas.contains(&op)) {
        native.insert(&op);
        Type type = getElementTypeOrSelf(op.getResultTypes()[0]);
        kinds.insert({type, false});
        if (ofConstants.contains(&op))
          kinds.insert({type, true});
      } else if (Function callee = graph.getCallee(&op)) {
        kinds.insert_range(kindsOfCallees.lookup(callee));
      }
    }
    if (kinds.empty())
      continue;
    if (!isKernel(function)) {
      Function copy = copyFunction(function, graph.getSymbols());
      callCopies(copy.getBody());
      copies[function] = copy;
      kindsOfCallees[function] = kinds;
      continue;
    }
    Region fused, unfused;
    takeBody(function, fused);
    // An array that the slow version indexes could not be in registers for the
    // fast one.
    IRMapping mapping;
    OpBuilder builder = OpBuilder::atBlockEnd(&function.front());
    for (auto slot : llvm::to_vector(function.front().getOps<LLVM::AllocaOp>()))
      builder.clone(*slot, mapping);
    fused.cloneInto(&unfused, mapping);
    callCopies(unfused);
    chooseVersion(function, kinds, &fused.front(), &unfused.front());
    for (Region *version : {&fused, &unfused})
      function.getBlocks().splice(function.end(), version->getBlocks());
  }
  return native;
}

} // namespace mlir::spv::library
