//===- ExportMetadata.cpp - Writes `spv.metadata` as LLVM metadata --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Conversion/SpvToLLVM/Passes.h"
#include "SpvDialect/Dialect/IR/Dialect.h"
#include "SpvDialect/Target/LLVMImport/Metadata.h"
#include "mlir/Target/LLVMIR/LLVMTranslationInterface.h"
#include "mlir/Target/LLVMIR/ModuleTranslation.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

using namespace mlir;
using namespace mlir::spv;

/// Null for what the import could not read.
static llvm::Metadata *convert(Attribute attribute, llvm::Module &module) {
  llvm::LLVMContext &context = module.getContext();
  if (auto string = dyn_cast<StringAttr>(attribute))
    return llvm::MDString::get(context, string.getValue());
  if (auto list = dyn_cast<ArrayAttr>(attribute))
    return llvm::MDNode::get(context,
                             llvm::map_to_vector(list, [&](Attribute element) {
                               return convert(element, module);
                             }));

  llvm::Constant *constant = nullptr;
  if (auto integer = dyn_cast<IntegerAttr>(attribute))
    constant = llvm::ConstantInt::get(context, integer.getValue());
  else if (auto real = dyn_cast<FloatAttr>(attribute))
    constant = llvm::ConstantFP::get(context, real.getValue());
  else if (auto symbol = dyn_cast<FlatSymbolRefAttr>(attribute))
    constant = module.getNamedValue(symbol.getValue());
  return constant ? llvm::ConstantAsMetadata::get(constant) : nullptr;
}

static void attach(Operation *op, ArrayRef<llvm::Instruction *> instructions,
                   StringRef name, ArrayAttr list,
                   LLVM::ModuleTranslation &translation) {
  llvm::Module &module = *translation.getLLVMModule();
  auto *node = cast<llvm::MDNode>(convert(list, module));
  auto symbol = op->getAttrOfType<StringAttr>("sym_name");
  auto *object = symbol ? dyn_cast_or_null<llvm::GlobalObject>(
                              module.getNamedValue(symbol.getValue()))
                        : nullptr;

  // The modes of all kernels are in one list, each after its kernel.
  bool isModes = object && name == kExecutionModeMetadata;
  if (isModes || isa<mlir::ModuleOp>(op)) {
    for (const llvm::MDOperand &operand : node->operands()) {
      auto *entry = dyn_cast_or_null<llvm::MDNode>(operand.get());
      if (!entry)
        continue;
      SmallVector<llvm::Metadata *> parts(entry->operands());
      if (isModes)
        parts.insert(parts.begin(), llvm::ConstantAsMetadata::get(object));
      module.getOrInsertNamedMetadata(name)->addOperand(
          llvm::MDNode::get(module.getContext(), parts));
    }
  } else if (object) {
    object->setMetadata(name, node);
  } else if (!instructions.empty()) {
    instructions.back()->setMetadata(name, node);
  }
}

namespace {
struct MetadataExport : LLVMTranslationDialectInterface {
  using LLVMTranslationDialectInterface::LLVMTranslationDialectInterface;

  LogicalResult
  amendOperation(Operation *op, ArrayRef<llvm::Instruction *> instructions,
                 NamedAttribute attribute,
                 LLVM::ModuleTranslation &translation) const final {
    auto all = dyn_cast<DictionaryAttr>(attribute.getValue());
    if (!all || attribute.getName() != kMetadataAttrName)
      return success();
    for (NamedAttribute entry : all) {
      StringRef name = entry.getName();
      auto list = dyn_cast<ArrayAttr>(entry.getValue());
      // The other entries are notes from one pass to another.
      if (list && (name.starts_with("spirv.") || name.starts_with("opencl.") ||
                   name.starts_with("kernel_arg_")))
        attach(op, instructions, name, list, translation);
    }
    return success();
  }
};
} // namespace

void spv::registerSpvDialectTranslation(DialectRegistry &registry) {
  registry.insert<SpvDialect>();
  registry.addExtension(+[](MLIRContext *, SpvDialect *dialect) {
    dialect->addInterfaces<MetadataExport>();
  });
}
