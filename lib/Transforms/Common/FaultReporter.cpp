//===- FaultReporter.cpp - Tells the host of traps ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "FaultReporter.h"

#include "SpvDialect/Kernel/Analysis/Access.h"
#include "SpvDialect/Kernel/IR/ABI.h"
#include "SpvDialect/Kernel/IR/Intrinsic.h"
#include "llvm/Support/Path.h"

namespace mlir::spv {

uint32_t FaultReporter::addFault(Operation *trap) {
  StringAttr message = spvk::kMessage.get(trap);
  if (Intrinsic::get(trap)->name == "ubsantrap")
    message = StringAttr::get(trap->getContext(),
                              "a check for undefined behaviour failed");
  StringAttr function = SymbolTable::getSymbolName(trap->getParentOp());
  auto place = trap->getLoc()->findInstanceOf<FileLineColLoc>();
  auto [entry, isNew] =
      codes.try_emplace({message, function, place}, faults.size() + 1);
  if (!isNew)
    return entry->second;

  abi::Fault &fault = faults.emplace_back();
  fault.message = message ? message.str() : "";
  fault.function = function.str();
  if (place && place.getLine()) {
    // With the folder, the binary would depend on where it was compiled.
    fault.file = llvm::sys::path::filename(place.getFilename().getValue(),
                                           llvm::sys::path::Style::windows);
    fault.line = place.getLine();
    fault.column = place.getColumn();
  }
  return entry->second;
}

LLVM::LLVMFuncOp FaultReporter::addReportFunction() {
  Helpers helpers(module);
  OpBuilder builder(module.getContext());
  Type word = builder.getI32Type();
  abi::Resource resource;
  resource.role = abi::Resource::Role::Globals;
  resource.size = sizeof(abi::FaultStatus);
  resource.isFaultStatus = true;
  LLVM::GlobalOp status = helpers.addGlobal(
      "fault_status",
      LLVM::LLVMArrayType::get(word, resource.size / sizeof(uint32_t)),
      kGlobalSpace, LLVM::Linkage::External);
  spvk::kResource.set(status, resource);
  spvk::kRestrict.set(status);

  LLVM::LLVMFuncOp function = helpers.addProcedure("__spv_report_fault", word);
  spvk::kHelper.set(function);
  Emitter emit(function.front().getTerminator());
  Value address = emit.addressOf(status);
  Value exchange = emit.create<LLVM::AtomicCmpXchgOp>(
      address, emit.word(0), function.getArgument(0),
      LLVM::AtomicOrdering::monotonic, LLVM::AtomicOrdering::monotonic,
      getSyncScopeName(Scope::Device));
  emit.ifThen(emit.member(exchange, 1), [&] {
    Type size = emit.getIntegerType(LLVMLayout(module).getPointerWidth());
    Value ids =
        emit.builtIn(BuiltIn::GlobalInvocationId, VectorType::get(3, size));
    for (int64_t axis : {0, 1, 2}) {
      Value id = emit.resize(emit.member(ids, axis), 32);
      emit.create<LLVM::StoreOp>(
          id, emit.elementAddress(address, word, emit.word(1 + axis)));
    }
  });
  return function;
}

void FaultReporter::emitReport(Emitter &emit, Value code) {
  if (!reportFunction)
    reportFunction = addReportFunction();
  emit.create<LLVM::CallOp>(reportFunction, code);
}

void FaultReporter::finish() {
  if (!reportFunction)
    return;
  abi::Reflection shared =
      spvk::kABI.get(module) ? getSharedABI(module) : abi::Reflection();
  shared.faults = std::move(faults);
  spvk::kABI.set(module, shared);
}

} // namespace mlir::spv
