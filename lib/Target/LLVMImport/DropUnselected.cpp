//===- DropUnselected.cpp - Erases what the chosen kernels do not use -----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// This comes before the translation to MLIR, which takes most of an import's
// time and refuses some constructs.
//
//===----------------------------------------------------------------------===//

#include "ImportDetail.h"

#include "SpvDialect/Dialect/IR/Enums.h"
#include "SpvDialect/Target/LLVMImport/Metadata.h"
#include "mlir/IR/Diagnostics.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace mlir;
using namespace mlir::spv;

using Constants = SetVector<llvm::Constant *>;

/// Adds the function of each entry `!{ptr @function, ...}` that `matches`.
static void addListed(llvm::Module &module, StringRef listName,
                      function_ref<bool(const llvm::MDNode &)> matches,
                      Constants &functions) {
  llvm::NamedMDNode *list = module.getNamedMetadata(listName);
  if (!list)
    return;
  for (llvm::MDNode *entry : list->operands())
    if (entry->getNumOperands() && matches(*entry))
      if (auto *function = llvm::mdconst::dyn_extract_or_null<llvm::Function>(
              entry->getOperand(0)))
        functions.insert(function);
}

static bool marksConstructorOrDestructor(const llvm::MDNode &entry) {
  auto *mode = entry.getNumOperands() < 2
                   ? nullptr
                   : llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(
                         entry.getOperand(1));
  return mode && (mode->equalsInt(uint32_t(ExecutionMode::Initializer)) ||
                  mode->equalsInt(uint32_t(ExecutionMode::Finalizer)));
}

/// The names of the kernels, and of their aliases.
static KernelSelection::Names findKernels(llvm::Module &module) {
  Constants listed;
  addListed(
      module, "opencl.kernels", [](const llvm::MDNode &) { return true; },
      listed);
  KernelSelection::Names names;
  for (llvm::GlobalValue &global : module.global_values()) {
    auto *function =
        dyn_cast_or_null<llvm::Function>(global.getAliaseeObject());
    if (function && !function->isDeclaration() &&
        (function->hasKernelCallingConv() ||
         function->hasFnAttribute("hlsl.shader") || listed.contains(function)))
      names.insert(global.getName());
  }
  return names;
}

/// Adds all the constants that those in `live` lead to.
static void addUsed(Constants &live) {
  auto addOperands = [&](llvm::User &user) {
    for (llvm::Value *operand : user.operands())
      if (isa_and_present<llvm::Constant>(operand) &&
          !isa<llvm::ConstantData>(operand))
        live.insert(cast<llvm::Constant>(operand));
  };
  for (size_t next = 0; next < live.size(); ++next) {
    addOperands(*live[next]);
    if (auto *address = dyn_cast<llvm::BlockAddress>(live[next]))
      live.insert(address->getFunction());
    if (auto *function = dyn_cast<llvm::Function>(live[next]))
      for (llvm::Instruction &instruction : llvm::instructions(*function))
        addOperands(instruction);
  }
}

LogicalResult spv::detail::dropUnselected(llvm::Module &module,
                                          const KernelSelection &selection,
                                          SourcePlaces &places) {
  if (selection.keepsEverything())
    return success();
  KernelSelection::Names kernels = findKernels(module);
  if (llvm::Error error = selection.check(kernels))
    return emitError(places.get(), llvm::toString(std::move(error)));

  auto isRoot = [&](llvm::GlobalValue &global) {
    StringRef name = global.getName();
    if (kernels.contains(name))
      return selection.keepsKernel(name);
    // The other lists, such as `llvm.used`, speak only to linkers.
    if (name.starts_with("llvm."))
      return name == "llvm.global_ctors" || name == "llvm.global_dtors";
    return !global.isDeclarationForLinker() && !global.hasLocalLinkage() &&
           selection.keepsExport(name, kernels);
  };
  Constants live;
  addListed(module, kExecutionModeMetadata, marksConstructorOrDestructor, live);
  for (llvm::GlobalValue &global : module.global_values())
    if (isRoot(global))
      live.insert(&global);
  addUsed(live);

  SmallVector<llvm::GlobalValue *> dead;
  for (llvm::GlobalValue &global : module.global_values())
    if (!live.contains(&global))
      dead.push_back(&global);
  for (llvm::GlobalValue *global : dead) {
    if (auto *function = dyn_cast<llvm::Function>(global)) {
      for (llvm::Instruction &instruction : llvm::instructions(*function))
        places.instructions.erase(&instruction);
      function->dropAllReferences();
    } else {
      global->dropAllReferences();
    }
  }
  // Metadata that names an erased symbol gets a null operand.
  for (llvm::GlobalValue *global : dead) {
    global->removeDeadConstantUsers();
    global->eraseFromParent();
  }
  return success();
}
