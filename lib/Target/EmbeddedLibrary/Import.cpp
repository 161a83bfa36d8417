//===- Import.cpp - Functions of the compiler's own bitcode ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Target/EmbeddedLibrary/Import.h"

#include "mlir/Dialect/DLTI/DLTI.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMIRToLLVMTranslation.h"
#include "mlir/Target/LLVMIR/Import.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

namespace mlir::spv {

void registerLibraryImport(DialectRegistry &registry) {
  registry.insert<DLTIDialect, LLVM::LLVMDialect>();
  registerLLVMDialectImport(registry);
}

/// Leaves the bare code of `function`, and adds its callees to `needed`.
static void strip(llvm::Function &function,
                  SetVector<llvm::Function *> &needed) {
  function.setAttributes({});
  function.setCallingConv(llvm::CallingConv::C);
  for (llvm::Instruction &instruction :
       llvm::make_early_inc_range(llvm::instructions(function))) {
    instruction.dropUnknownNonDebugMetadata();
    if (auto *call = dyn_cast<llvm::CallInst>(&instruction)) {
      call->setAttributes({});
      call->setCallingConv(llvm::CallingConv::C);
      needed.insert(call->getCalledFunction());
    }
    // The library computes only with well-defined values.
    if (isa<llvm::FreezeInst>(instruction)) {
      instruction.replaceAllUsesWith(instruction.getOperand(0));
      instruction.eraseFromParent();
    }
  }
}

static llvm::Expected<std::unique_ptr<llvm::Module>>
readFunctions(StringRef bytes, ArrayRef<StringRef> names, StringRef prefix,
              llvm::LLVMContext &context) {
  auto module = llvm::getLazyBitcodeModule({bytes, "library"}, context);
  if (!module)
    return module;

  SetVector<llvm::Function *> needed;
  for (StringRef name : names) {
    llvm::Function *function = (*module)->getFunction(name);
    if (!function)
      return llvm::createStringError("it has no function '" + name + "'");
    needed.insert(function);
  }
  for (size_t next = 0; next < needed.size(); ++next) {
    if (llvm::Error error = needed[next]->materialize())
      return error;
    strip(*needed[next], needed);
  }

  for (llvm::Function &function : llvm::make_early_inc_range(**module)) {
    if (!needed.contains(&function)) {
      function.eraseFromParent();
    } else if (!function.isDeclaration()) {
      function.setComdat(nullptr);
      function.setLinkage(llvm::GlobalValue::InternalLinkage);
      function.setName(prefix + function.getName().str());
    }
  }
  while (!(*module)->named_metadata_empty())
    (*module)->named_metadata_begin()->eraseFromParent();
  (*module)->setDataLayout("");
  return module;
}

OwningOpRef<mlir::ModuleOp> importLibraryFunctions(ArrayRef<uint8_t> bitcode,
                                                   ArrayRef<StringRef> names,
                                                   StringRef prefix,
                                                   Location location) {
  llvm::LLVMContext context;
  auto read = readFunctions(llvm::toStringRef(bitcode), names, prefix, context);
  if (!read) {
    emitError(location, "cannot load the builtin library: ")
        << llvm::toString(read.takeError());
    return nullptr;
  }
  OwningOpRef<mlir::ModuleOp> module = translateLLVMIRToModule(
      std::move(*read), location.getContext(), /*emitExpensiveWarnings=*/false,
      /*dropDICompositeTypeElements=*/false, /*loadAllDialects=*/false);
  if (module)
    module->walk([&](Operation *op) { op->setLoc(location); });
  return module;
}

std::string findFreePrefix(mlir::ModuleOp module, StringRef stem) {
  std::string prefix = stem.str();
  for (Operation &op : module)
    if (auto name = op.getAttrOfType<StringAttr>("sym_name"))
      if (StringRef rest = name; rest.consume_front(prefix))
        prefix += rest.starts_with("_") ? '0' : '_';
  return prefix;
}

} // namespace mlir::spv
