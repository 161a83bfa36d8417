//===- Prepare.cpp - What must happen before outlining --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "../GPUToSpv/UpstreamAttributes.h"
#include "HostMemory.h"
#include "SpvDialect/Kernel/IR/Types.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"

namespace mlir::spv {
#define GEN_PASS_DEF_PREPAREHOSTCODEPASS
#include "SpvDialect/Conversion/GPUHostToLLVM/Passes.h.inc"
} // namespace mlir::spv

using namespace mlir;
using namespace mlir::spv::device;
using namespace mlir::spv::host;

static void eraseSchedules(ModuleOp module) {
  for (Operation &op : llvm::make_early_inc_range(module))
    if (op.getName().getDialectNamespace() == "transform" ||
        op.hasAttr("transform.with_named_sequence"))
      op.erase();
}

static LogicalResult refuseTensors(ModuleOp module) {
  WalkResult walk = module.walk<WalkOrder::PreOrder>([](Operation *op) {
    if (isa<gpu::GPUModuleOp>(op))
      return WalkResult::skip();
    if (llvm::none_of(op->getOperandTypes(), llvm::IsaPred<TensorType>))
      return WalkResult::advance();
    return WalkResult(
        emitError(op->getLoc(), "'")
        << op->getName()
        << "' works on tensors; run mlir-opt --convert-elementwise-to-linalg "
           "--one-shot-bufferize=bufferize-function-boundaries first");
  });
  return failure(walk.wasInterrupted());
}

/// Upstream's pass would also run its folders on the kernels.
static void lowerLinalg(ModuleOp module) {
  IRRewriter rewriter(module.getContext());
  for (Operation *op : collect<linalg::LinalgOp>(module)) {
    auto structured = cast<linalg::LinalgOp>(op);
    rewriter.setInsertionPoint(op);
    if (structured.hasPureBufferSemantics() &&
        succeeded(linalg::linalgOpToLoops(rewriter, structured)))
      op->erase();
  }
}

/// Whether outlining must not copy `symbol`, because all its users share it.
static bool isSharedVariable(Operation *symbol) {
  if (auto global = dyn_cast_if_present<memref::GlobalOp>(symbol))
    return !global.getConstant() &&
           getSpace(global.getType()) != Space::Workgroup;
  auto global = dyn_cast_if_present<LLVM::GlobalOp>(symbol);
  return global && !global.getConstant() &&
         global.getAddrSpace() != spv::kLocalSpace;
}

/// Makes the mutable globals that launches use into arguments of their kernels.
static LogicalResult hoistGlobals(ModuleOp module) {
  SymbolTable symbols(module);
  SetVector<Operation *> deviceCode;
  for (Operation *launch : collect<gpu::LaunchOp>(module)) {
    deviceCode.insert(launch);
    for (Operation *op : collect<memref::GetGlobalOp>(launch))
      if (isSharedVariable(
              symbols.lookup(cast<memref::GetGlobalOp>(op).getName())))
        op->moveBefore(launch);
  }
  for (size_t next = 0; next < deviceCode.size(); ++next) {
    auto uses = SymbolTable::getSymbolUses(deviceCode[next]);
    if (!uses)
      continue;
    for (SymbolTable::SymbolUse use : *uses) {
      Operation *symbol = symbols.lookup(use.getSymbolRef().getRootReference());
      if (isSharedVariable(symbol))
        return emitError(use.getUser()->getLoc(),
                         "a kernel would get a copy of its own of the global ")
               << use.getSymbolRef()
               << "; take a 'memref.get_global' in the 'gpu.launch', and pass "
                  "that here";
      if (symbol)
        deviceCode.insert(symbol);
    }
  }
  return success();
}

namespace {
struct PrepareHostCodePass
    : HostPass<spv::impl::PrepareHostCodePassBase<PrepareHostCodePass>> {
  LogicalResult run(ModuleOp module) override {
    eraseSchedules(module);
    if (failed(refuseTensors(module)))
      return failure();
    lowerLinalg(module);
    return hoistGlobals(module);
  }
};
} // namespace
