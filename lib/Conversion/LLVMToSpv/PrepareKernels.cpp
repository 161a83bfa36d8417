//===- PrepareKernels.cpp - Gives kernels the form of entry points --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Conversion/CallGraph.h"
#include "SpvDialect/Conversion/LLVMToSpv/Passes.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace mlir::spv {
#define GEN_PASS_DEF_PREPAREKERNELSPASS
#include "SpvDialect/Conversion/LLVMToSpv/Passes.h.inc"
} // namespace mlir::spv

using namespace mlir;

/// Moves the body of `kernel` to a function, which it and `calls` then call.
static void outline(LLVM::LLVMFuncOp kernel, ArrayRef<LLVM::CallOp> calls,
                    SymbolTable &symbols) {
  LLVM::LLVMFuncOp body = kernel.cloneWithoutRegions();
  body.setSymName((kernel.getSymName() + ".body").str());
  body.setLinkage(LLVM::Linkage::Internal);
  body.setCConv(LLVM::CConv::SPIR_FUNC);
  body.getBody().takeBody(kernel.getBody());
  symbols.insert(body, kernel->getIterator());
  for (LLVM::CallOp call : calls) {
    call.setCalleeAttr(FlatSymbolRefAttr::get(body));
    call.setCConv(body.getCConv());
  }

  // A subprogram describes one function.
  if (auto fused = dyn_cast<FusedLoc>(kernel.getLoc()))
    kernel->setLoc(FusedLoc::get(kernel.getContext(), fused.getLocations()));
  ImplicitLocOpBuilder builder(kernel.getLoc(), kernel.getContext());
  builder.setInsertionPointToStart(kernel.addEntryBlock(builder));
  auto call = LLVM::CallOp::create(builder, body, kernel.getArguments());
  call.setCConv(body.getCConv());
  LLVM::ReturnOp::create(builder, call.getResults());
}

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
  void runOnOperation() override {
    ModuleOp module = getOperation();
    DenseMap<Attribute, SmallVector<LLVM::CallOp, 1>> calls;
    module.walk([&](LLVM::CallOp call) {
      if (call.getCalleeAttr())
        calls[call.getCalleeAttr().getAttr()].push_back(call);
    });

    SymbolTable symbols(module);
    for (auto kernel : module.getOps<LLVM::LLVMFuncOp>()) {
      if (!spv::isKernel(kernel))
        continue;
      if (auto found = calls.find(kernel.getSymNameAttr());
          found != calls.end())
        outline(kernel, found->second, symbols);
      passAggregatesInMemory(kernel);
    }
  }
};

} // namespace
