//===- ConvertSpvToLLVM.cpp - The pass from spv to the LLVM dialect -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ModuleConverter.h"

#include "SpvDialect/Dialect/IR/StructureOps.h"
#include "SpvDialect/Dialect/Transforms/Passes.h"
#include "SpvDialect/Target/LLVMImport/DataLayout.h"
#include "mlir/Pass/PassManager.h"

namespace mlir::spv {

#define GEN_PASS_DEF_CONVERTSPVTOLLVMPASS
#include "SpvDialect/Conversion/SpvToLLVM/Passes.h.inc"

namespace {
struct ConvertSpvToLLVMPass
    : impl::ConvertSpvToLLVMPassBase<ConvertSpvToLLVMPass> {
  using Base::Base;

  void runOnOperation() override;
  LogicalResult settleSpecConstants(ModuleOp module);
  LogicalResult convert(ModuleOp module);
};
} // namespace

static LogicalResult checkIsKernel(ModuleOp module) {
  auto refuse = [](Operation *op) {
    return emitError(op->getLoc(),
                     "only Kernel modules convert to LLVM, and this is a "
                     "Shader module: it has the ");
  };
  for (Operation &op : *module.getBody()) {
    SmallVector<Operand> operands;
    if (!isInst(&op, Inst::EntryPoint) ||
        failed(getOperands(&op, *getInfo(&op), operands)))
      continue;
    auto model = static_cast<ExecutionModel>(operands[0].literal);
    if (model != ExecutionModel::Kernel)
      return refuse(&op) << "execution model "
                         << stringifyExecutionModel(model);
  }
  if (module.getMemoryModel() != MemoryModel::OpenCL)
    return refuse(module) << "memory model "
                          << stringifyMemoryModel(module.getMemoryModel());
  if (module.getAddressingModel() == AddressingModel::PhysicalStorageBuffer64)
    return refuse(module) << "addressing model PhysicalStorageBuffer64";
  return success();
}

/// LLVM's initializers cannot hold a specialization constant. A constant
/// variable that starts as one, and is only loaded, gives way to its value.
static void replaceSpecializedVariables(ModuleOp module) {
  SymbolTable symbols(module);
  for (auto variable :
       llvm::make_early_inc_range(module.getOps<GlobalVariableOp>())) {
    auto value =
        dyn_cast_if_present<FlatSymbolRefAttr>(variable.getInitializerAttr());
    if (!value || !symbols.lookup<SpecConstantOp>(value.getAttr()) ||
        getStorageClass(variable.getType()) != StorageClass::UniformConstant ||
        findDecoration(getAnnotations(variable), Decoration::LinkageAttributes))
      continue;
    auto uses = SymbolTable::getSymbolUses(variable, module);
    if (!uses || !llvm::all_of(*uses, [](SymbolTable::SymbolUse use) {
          return isa<RefOp>(use.getUser()) &&
                 llvm::all_of(use.getUser()->getUsers(), [](Operation *user) {
                   return isInst(user, Inst::Load);
                 });
        }))
      continue;
    for (SymbolTable::SymbolUse use : *uses) {
      for (Operation *load :
           llvm::make_early_inc_range(use.getUser()->getUsers())) {
        OpBuilder builder(load);
        load->replaceAllUsesWith(RefOp::create(
            builder, load->getLoc(), load->getResult(0).getType(), value));
        load->erase();
      }
      use.getUser()->erase();
    }
    symbols.erase(variable);
  }
}

LogicalResult ConvertSpvToLLVMPass::settleSpecConstants(ModuleOp module) {
  auto open = llvm::make_filter_range(
      module.getOps<SpecConstantOp>(), [](SpecConstantOp constant) {
        return bool(
            findDecoration(getAnnotations(constant), Decoration::SpecId));
      });
  if (!open.empty()) {
    if (builtins == BuiltinForm::Spirv) {
      replaceSpecializedVariables(module);
      return success();
    }
    emitWarning(
        (*open.begin()).getLoc(),
        "OpenCL C has no specialization constants, so each takes its "
        "default; choose values with --spv-set-spec-constants and "
        "--spv-freeze-spec-constants, or keep them with builtins=spirv");
  }
  OpPassManager freeze(ModuleOp::getOperationName());
  freeze.addPass(createFreezeSpecConstantsPass());
  return runPipeline(freeze, module);
}

LogicalResult ConvertSpvToLLVMPass::convert(ModuleOp module) {
  if (failed(checkIsKernel(module)) || failed(settleSpecConstants(module)))
    return failure();

  OpBuilder builder(module);
  OwningOpRef<mlir::ModuleOp> target =
      mlir::ModuleOp::create(module.getLoc(), module.getSymName());
  llvm::Triple triple(module.getAddressingModel() == AddressingModel::Physical32
                          ? "spir-unknown-unknown"
                          : "spir64-unknown-unknown");
  // SPIR's layout is SPIR-V's, without the list of native integers.
  std::string layout = getDefaultDataLayout(triple);
  if (size_t native = layout.find("-n"); native != std::string::npos)
    layout.erase(native, layout.find('-', native + 1) - native);
  (*target)->setAttr(LLVM::LLVMDialect::getTargetTripleAttrName(),
                     builder.getStringAttr(triple.str()));
  (*target)->setAttr(LLVM::LLVMDialect::getDataLayoutAttrName(),
                     builder.getStringAttr(layout));
  if (failed(to_llvm::ModuleConverter(module, *target, builtins).run()))
    return failure();

  auto parent = dyn_cast<mlir::ModuleOp>(module->getParentOp());
  if (parent && llvm::hasSingleElement(*parent.getBody())) {
    for (NamedAttribute attribute : (*target)->getDiscardableAttrs())
      parent->setAttr(attribute.getName(), attribute.getValue());
    parent.getBodyRegion().front().getOperations().splice(
        parent.getBody()->end(), target->getBody()->getOperations());
  } else {
    builder.insert(target.release());
  }
  module.erase();
  return success();
}

void ConvertSpvToLLVMPass::runOnOperation() {
  SmallVector<ModuleOp> modules;
  getOperation()->walk<WalkOrder::PreOrder>([&](ModuleOp module) {
    modules.push_back(module);
    return WalkResult::skip();
  });
  for (ModuleOp module : modules)
    if (failed(convert(module)))
      return signalPassFailure();
}

} // namespace mlir::spv
