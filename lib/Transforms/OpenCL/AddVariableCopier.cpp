//===- AddVariableCopier.cpp - The host's way to variables ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// OpenCL gives a host no way to a program's variables but through a kernel.
// docs/reference/abi.md describes the arguments of the one that this adds.
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/Analysis/Layout.h"
#include "SpvDialect/Kernel/IR/ABI.h"
#include "SpvDialect/Kernel/Rewrite/Emitter.h"
#include "SpvDialect/Transforms/OpenCL/Passes.h"

namespace mlir::spv {
#define GEN_PASS_DEF_ADDVARIABLECOPIERPASS
#include "SpvDialect/Transforms/OpenCL/Passes.h.inc"

static void emitCopies(LLVM::LLVMFuncOp kernel,
                       ArrayRef<LLVM::GlobalOp> variables, unsigned sizeWidth) {
  Value buffer = kernel.getArgument(0), chosen = kernel.getArgument(1),
        start = kernel.getArgument(2), writes = kernel.getArgument(3);
  Emitter emit(kernel.front().getTerminator());
  Type byte = emit.getI8Type();
  Value item = emit.member(
      emit.builtIn(BuiltIn::GlobalInvocationId,
                   VectorType::get(3, emit.getIntegerType(sizeWidth))),
      0);
  Value outside = emit.elementAddress(buffer, byte, item);
  Value offset = emit.add(emit.resize(start, sizeWidth), item);
  Value isWriting = emit.ne(writes, 0), isReading = emit.eq(writes, 0);
  auto copyIf = [&](Value condition, Value to, Value from) {
    emit.ifThen(condition, [&] {
      emit.create<LLVM::StoreOp>(emit.create<LLVM::LoadOp>(byte, from), to);
    });
  };
  for (auto [index, variable] : llvm::enumerate(variables)) {
    Value inside = emit.elementAddress(emit.addressOf(variable), byte, offset);
    Value isChosen = emit.eq(chosen, static_cast<int64_t>(index));
    copyIf(emit.bitAnd(isChosen, isWriting), inside, outside);
    copyIf(emit.bitAnd(isChosen, isReading), outside, inside);
  }
}

/// Returns the name of the kernel.
static StringRef addCopier(mlir::ModuleOp module, const Twine &name,
                           ArrayRef<LLVM::GlobalOp> variables) {
  ImplicitLocOpBuilder builder(module.getLoc(), module.getContext());
  Type word = builder.getI32Type();
  Type buffer = LLVM::LLVMPointerType::get(module.getContext(), kGlobalSpace);
  auto kernel = LLVM::LLVMFuncOp::create(
      builder, name.str(),
      LLVM::LLVMFunctionType::get(builder.getType<LLVM::LLVMVoidType>(),
                                  {buffer, word, word, word}));
  kernel.setCConv(LLVM::CConv::SPIR_KERNEL);
  SymbolTable(module).insert(kernel);
  builder.setInsertionPointToStart(kernel.addEntryBlock(builder));
  LLVM::ReturnOp::create(builder, ValueRange());
  emitCopies(kernel, variables, LLVMLayout(module).getPointerWidth());

  abi::Kernel entry;
  entry.arguments.resize(kernel.getNumArguments());
  spvk::kEntryPoint.set(kernel, entry);
  spvk::kHelper.set(kernel);
  return kernel.getSymName();
}

namespace {
struct AddVariableCopier : impl::AddVariableCopierPassBase<AddVariableCopier> {
  LogicalResult run(mlir::ModuleOp module) override {
    if (!spvk::kABI.get(module) || getSharedABI(module).variables.empty())
      return leaveUnchanged();
    auto kernels =
        llvm::make_filter_range(module.getOps<LLVM::LLVMFuncOp>(), isKernel);
    llvm::StringMap<LLVM::GlobalOp> writable;
    for (auto global : module.getOps<LLVM::GlobalOp>())
      if (StringAttr name = spvk::kHostName.get(global);
          name && global.getAddrSpace() != kConstantSpace)
        writable[name] = global;
    abi::Reflection shared = getSharedABI(module);
    llvm::erase_if(shared.variables, [&](const abi::Variable &variable) {
      return kernels.empty() || !writable.contains(variable.name);
    });

    // The name of a kernel keeps the copiers of linked modules apart.
    if (!shared.variables.empty())
      shared.copyEntry = addCopier(
          module, "__spv_variables_" + (*kernels.begin()).getSymName(),
          llvm::map_to_vector(shared.variables, [&](const abi::Variable &each) {
            return writable.at(each.name);
          }));
    spvk::kABI.set(module, shared);
    return success();
  }
};
} // namespace

} // namespace mlir::spv
