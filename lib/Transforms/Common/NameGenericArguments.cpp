//===- NameGenericArguments.cpp - Generic arguments of kernels ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/Rewrite/Emitter.h"
#include "SpvDialect/Kernel/Rewrite/Inlining.h"
#include "SpvDialect/Transforms/Common/Passes.h"

namespace mlir::spv {
#define GEN_PASS_DEF_NAMEGENERICARGUMENTSPASS
#include "SpvDialect/Transforms/Common/Passes.h.inc"
} // namespace mlir::spv

using namespace mlir;
using namespace mlir::spv;

static bool isGeneric(Value value) {
  return isPointer(value) && getSpace(value) == kGenericSpace;
}

static void nameArguments(LLVM::LLVMFuncOp kernel) {
  auto builder = OpBuilder::atBlockBegin(&kernel.front());
  for (BlockArgument argument : kernel.getArguments()) {
    if (!isGeneric(argument))
      continue;
    bool isValue = bool(kernel.getArgAttr(
        argument.getArgNumber(), LLVM::LLVMDialect::getByValAttrName()));
    Type generic = argument.getType();
    argument.setType(LLVM::LLVMPointerType::get(
        kernel.getContext(), isValue ? kPrivateSpace : kGlobalSpace));
    if (argument.use_empty())
      continue;
    auto cast = LLVM::AddrSpaceCastOp::create(builder, kernel.getLoc(), generic,
                                              argument);
    argument.replaceAllUsesExcept(cast, cast);
  }
  kernel.setFunctionType(LLVM::LLVMFunctionType::get(
      kernel.getFunctionType().getReturnType(),
      llvm::to_vector(kernel.front().getArgumentTypes()), kernel.isVarArg()));
}

namespace {
struct NameGenericArgumentsPass
    : spv::impl::NameGenericArgumentsPassBase<NameGenericArgumentsPass> {
  LogicalResult run(ModuleOp module) override {
    // The code of an enqueued block is launched by the device, not the host.
    SmallVector<LLVM::LLVMFuncOp> kernels = llvm::filter_to_vector(
        module.getOps<LLVM::LLVMFuncOp>(), [](LLVM::LLVMFuncOp function) {
          return isKernel(function) &&
                 llvm::any_of(function.getArguments(), isGeneric) &&
                 !function.getSymName().contains("_block_invoke");
        });
    if (kernels.empty())
      return leaveUnchanged();
    CallGraph graph(module);
    CallGraph::Callers callers = graph.findCallers();
    for (LLVM::LLVMFuncOp kernel : kernels) {
      // A caller may pass any memory.
      if (callers.contains(kernel))
        outlineBody(kernel, callers[kernel], graph.getSymbols());
      nameArguments(kernel);
    }
    return success();
  }
};
} // namespace
