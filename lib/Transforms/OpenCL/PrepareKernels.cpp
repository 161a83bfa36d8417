//===- PrepareKernels.cpp - Gives kernels the form of entry points --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/Rewrite/Inlining.h"
#include "SpvDialect/Transforms/OpenCL/Passes.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace mlir::spv {
#define GEN_PASS_DEF_PREPAREKERNELSPASS
#include "SpvDialect/Transforms/OpenCL/Passes.h.inc"
} // namespace mlir::spv

using namespace mlir;

/// Drivers expect what clang gives them, and the host sees no difference.
static void passAggregatesInMemory(LLVM::LLVMFuncOp kernel) {
  auto builder = OpBuilder::atBlockBegin(&kernel.front());
  for (BlockArgument argument : kernel.getArguments()) {
    Type type = argument.getType();
    if (!isa<LLVM::LLVMStructType, LLVM::LLVMArrayType>(type))
      continue;
    argument.setType(LLVM::LLVMPointerType::get(kernel.getContext()));
    auto load = LLVM::LoadOp::create(builder, kernel.getLoc(), type, argument);
    argument.replaceAllUsesExcept(load, load);
    if (isa<LLVM::LLVMArrayType>(type))
      type = LLVM::LLVMStructType::getLiteral(kernel.getContext(), type);
    kernel.setArgAttr(argument.getArgNumber(),
                      LLVM::LLVMDialect::getByValAttrName(),
                      TypeAttr::get(type));
  }
  kernel.setFunctionType(LLVM::LLVMFunctionType::get(
      kernel.getFunctionType().getReturnType(),
      llvm::to_vector(kernel.front().getArgumentTypes()), kernel.isVarArg()));
}

namespace {

struct PrepareKernelsPass
    : spv::impl::PrepareKernelsPassBase<PrepareKernelsPass> {
  LogicalResult run(ModuleOp module) override {
    spv::CallGraph graph(module);
    spv::CallGraph::Callers callers = graph.findCallers();
    for (LLVM::LLVMFuncOp kernel : graph.getKernels()) {
      if (callers.contains(kernel))
        spv::outlineBody(kernel, callers[kernel], graph.getSymbols());
      passAggregatesInMemory(kernel);
    }
    return success();
  }
};

} // namespace
