//===- ExtractKernels.cpp - Copies kernels out of gpu.modules -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "UpstreamAttributes.h"

using namespace mlir;
using namespace mlir::spv::device;

static LogicalResult convertFunction(gpu::GPUFuncOp old) {
  DeviceBuilder builder(old);
  auto function =
      func::FuncOp::create(builder, old.getName(), old.getFunctionType());
  function.setArgAttrsAttr(old.getArgAttrsAttr());
  function.setResAttrsAttr(old.getResAttrsAttr());
  for (NamedAttribute attribute : old->getDiscardableAttrs())
    if (attribute.getNameDialect())
      function->setAttr(attribute.getName(), attribute.getValue());
  if (Attribute size = old.getKnownBlockSizeAttr())
    function->setAttr(kBlockSizeAttrName, size);
  if (Attribute size = old.getKnownGridSizeAttr())
    function->setAttr(kGridSizeAttrName, size);

  builder.setInsertionPointToStart(&old.front());
  unsigned first = old.getFunctionType().getNumInputs();
  for (BlockArgument attribution :
       old.front().getArguments().drop_front(first)) {
    auto type = cast<MemRefType>(attribution.getType());
    if (!type.hasStaticShape() || !type.getLayout().isIdentity())
      return emitError(attribution.getLoc(),
                       "an attribution needs a static shape and no layout; for "
                       "other sizes use 'gpu.dynamic_shared_memory'");
    builder.setLoc(attribution.getLoc());
    // The keyword decides, since the type need not name a space.
    bool isShared =
        attribution.getArgNumber() < old.getFirstPrivateAttributionIndex();
    MemRefType stored = MemRefType::Builder(type).setMemorySpace(
        builder.getAttr<gpu::AddressSpaceAttr>(
            isShared ? gpu::AddressSpace::Workgroup
                     : gpu::AddressSpace::Private));
    attribution.replaceAllUsesWith(builder.make<memref::MemorySpaceCastOp>(
        type, memref::AllocaOp::create(builder, stored)));
  }
  old.front().eraseArguments(first, old.front().getNumArguments() - first);

  function.getBody().takeBody(old.getBody());
  for (Block &block : function.getBody())
    if (auto exit = dyn_cast<gpu::ReturnOp>(block.getTerminator())) {
      DeviceBuilder atExit(exit);
      func::ReturnOp::create(atExit, exit.getOperands());
      exit.erase();
    }
  old.erase();
  return success();
}

static LogicalResult prepare(gpu::GPUModuleOp module, bool hasBindings) {
  if (Operation *converted = spv::findConvertedModule(module))
    converted->getParentOp()->erase();
  for (auto function :
       llvm::make_early_inc_range(module.getOps<gpu::GPUFuncOp>()))
    if (failed(convertFunction(function)))
      return failure();

  // A module without kernels is a library, and keeps its exports.
  bool hasKernels = llvm::any_of(*module.getBody(), [](Operation &op) {
    return gpu::GPUDialect::isKernel(&op);
  });
  for (Operation &op : *module.getBody()) {
    bool isKernel = gpu::GPUDialect::isKernel(&op);
    if (hasKernels && isa<func::FuncOp, memref::GlobalOp>(op))
      SymbolTable::setSymbolVisibility(
          &op, isKernel ? SymbolTable::Visibility::Public
                        : SymbolTable::Visibility::Private);
    if (auto kernel = dyn_cast<func::FuncOp>(op); kernel && isKernel)
      if (failed(adoptUpstreamABI(kernel, hasBindings)))
        return failure();
  }
  return success();
}

/// Renames the symbols of `module` that `taken` has already.
static LogicalResult avoidNames(gpu::GPUModuleOp module, SymbolTable &taken) {
  SymbolTable own(module);
  for (auto symbol : module.getOps<SymbolOpInterface>()) {
    Operation *other = taken.lookup(symbol.getNameAttr());
    if (!other || symbol.isDeclaration())
      continue;
    if (gpu::GPUDialect::isKernel(symbol)) {
      InFlightDiagnostic error =
          emitError(symbol.getLoc(), "another gpu.module also defines ")
          << symbol.getNameAttr() << "; pick one with --module=NAME";
      error.attachNote(other->getLoc()) << "here";
      return error;
    }
    if (failed(own.renameToUnique(symbol, {&taken})))
      return emitError(symbol.getLoc(), "cannot rename ")
             << symbol.getNameAttr() << ", which another gpu.module defines";
  }
  return success();
}

OwningOpRef<ModuleOp> spv::extractKernels(ArrayRef<Operation *> gpuModules,
                                          bool hasBindings) {
  OwningOpRef result = mlir::ModuleOp::create(gpuModules.front()->getLoc());
  SymbolTable symbols(*result);
  for (Operation *original : gpuModules) {
    OwningOpRef copy = cast<gpu::GPUModuleOp>(original->clone());
    if (failed(prepare(*copy, hasBindings)) ||
        failed(avoidNames(*copy, symbols)))
      return nullptr;
    for (Operation &op : llvm::make_early_inc_range(*copy->getBody())) {
      auto symbol = dyn_cast<SymbolOpInterface>(op);
      if (!symbol || !symbol.getNameAttr()) {
        op.moveBefore(result->getBody(), result->getBody()->end());
      } else if (!symbols.lookup(symbol.getNameAttr())) {
        op.remove();
        symbols.insert(&op);
      }
    }
  }
  return result;
}
