//===- Kernels.cpp - Pieces of the code that surrounds a kernel -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Kernels.h"

#include "SpvDialect/Conversion/Builtins/InstructionCall.h"
#include "SpvDialect/Dialect/IR/Enums.h"

namespace mlir::spv {

Callers findCallers(mlir::ModuleOp module, CallGraph &graph) {
  Callers callers;
  for (auto function : module.getOps<LLVM::LLVMFuncOp>())
    for (auto call : function.getOps<LLVM::CallOp>())
      if (LLVM::LLVMFuncOp callee = graph.getCallee(call))
        callers[callee].push_back(call);
  return callers;
}

LLVM::LLVMFuncOp outlineBody(LLVM::LLVMFuncOp function,
                             ArrayRef<LLVM::CallOp> calls,
                             SymbolTable &symbols) {
  LLVM::LLVMFuncOp body = function.cloneWithoutRegions();
  body.setSymName((function.getSymName() + ".body").str());
  body.setLinkage(LLVM::Linkage::Internal);
  body.setCConv(LLVM::CConv::SPIR_FUNC);
  body.getBody().takeBody(function.getBody());
  symbols.insert(body, function->getIterator());
  for (LLVM::CallOp call : calls) {
    call.setCalleeAttr(FlatSymbolRefAttr::get(body));
    call.setCConv(body.getCConv());
  }

  // A subprogram describes one function.
  if (auto fused = dyn_cast<FusedLoc>(function.getLoc()))
    function->setLoc(
        FusedLoc::get(function.getContext(), fused.getLocations()));
  ImplicitLocOpBuilder builder(function.getLoc(), function.getContext());
  builder.setInsertionPointToStart(function.addEntryBlock(builder));
  auto call = LLVM::CallOp::create(builder, body, function.getArguments());
  call.setCConv(body.getCConv());
  LLVM::ReturnOp::create(builder, call.getResults());
  return body;
}

GroupPosition emitGroupPosition(legalize::Emitter &emit, LLVMLayout &layout) {
  OpBuilder &builder = emit.getBuilder();
  auto read = [&](BuiltIn variable) {
    auto call = emit.create<LLVM::CallIntrinsicOp>(
        VectorType::get(3, builder.getIntegerType(layout.getPointerWidth())),
        builder.getStringAttr(
            getVariableIntrinsicName(stringifyBuiltIn(variable))),
        ValueRange());
    SmallVector<Value> lanes = emit.members(call.getResults());
    for (Value &lane : lanes)
      lane = emit.resize(lane, 32);
    return lanes;
  };
  SmallVector<Value> id = read(BuiltIn::LocalInvocationId);
  SmallVector<Value> size = read(BuiltIn::WorkgroupSize);
  Value row = emit.add(emit.mul(id[2], size[1]), id[1]);
  return {emit.add(emit.mul(row, size[0]), id[0]),
          emit.mul(emit.mul(size[0], size[1]), size[2])};
}

} // namespace mlir::spv
