//===- SelectKernels.cpp - Drops what is not asked for --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SelectKernels.h"

#include "SpvDialect/Conversion/LLVMToSpv/Passes.h"
#include "SpvDialect/Conversion/Vendor/Passes.h"
#include "SpvDialect/Dialect/IR/StructureOps.h"
#include "SpvDialect/Target/LLVMImport/Metadata.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace mlir::spv {
#define GEN_PASS_DECL_SELECTKERNELSPASS
#define GEN_PASS_DEF_SELECTKERNELSPASS
#include "SpvDialect/Compiler/Passes.h.inc"
} // namespace mlir::spv

using namespace mlir;
using spv::KernelSelection;

LogicalResult spv::detail::checkSelection(const KernelSelection &selection,
                                          const KernelSelection::Names &kernels,
                                          Location location) {
  if (llvm::Error error = selection.check(kernels))
    return emitError(location, llvm::toString(std::move(error)));
  return success();
}

/// Makes `walker` add each symbol that it meets to `found`.
static void collectSymbols(AttrTypeWalker &walker, const SymbolTable &symbols,
                           SetVector<Operation *> &found) {
  walker.addWalk([&](SymbolRefAttr name) {
    if (Operation *symbol = symbols.lookup(name.getRootReference()))
      found.insert(symbol);
  });
}

SetVector<Operation *>
spv::detail::findUsedSymbols(Operation *root, const SymbolTable &symbols) {
  SetVector<Operation *> found;
  AttrTypeWalker walker;
  collectSymbols(walker, symbols, found);
  root->walk([&](Operation *op) { walker.walk(op->getAttrDictionary()); });
  return found;
}

static StringRef getSymbolName(Operation *op) {
  auto name = op->getAttrOfType<StringAttr>(SymbolTable::getSymbolAttrName());
  return name ? name.getValue() : StringRef();
}

/// Erases the symbols of `module` that no root leads to. An op that is no
/// symbol, such as a list of constructors, is a root.
static void eraseUnreached(Operation *module,
                           function_ref<bool(Operation *)> isRoot) {
  SymbolTable symbols(module);
  Block &body = module->getRegion(0).front();
  SetVector<Operation *> live;
  for (Operation &op : body)
    if (getSymbolName(&op).empty() || isRoot(&op))
      live.insert(&op);
  // One walker looks only once at the attributes that functions share.
  AttrTypeWalker walker;
  collectSymbols(walker, symbols, live);
  for (size_t next = 0; next < live.size(); ++next)
    live[next]->walk(
        [&](Operation *op) { walker.walk(op->getAttrDictionary()); });
  for (Operation &op : llvm::make_early_inc_range(body))
    if (!live.contains(&op))
      op.erase();
}

//===----------------------------------------------------------------------===//
// The GPU dialect
//===----------------------------------------------------------------------===//

static constexpr StringLiteral kGPUKernelAttrName = "gpu.kernel";

static KernelSelection::Names findGPUKernels(Operation *module) {
  KernelSelection::Names names;
  for (Operation &op : module->getRegion(0).front())
    if (op.hasAttr(kGPUKernelAttrName))
      names.insert(getSymbolName(&op));
  return names;
}

FailureOr<SmallVector<Operation *>>
spv::detail::selectGPUModules(ArrayRef<Operation *> gpuModules,
                              const KernelSelection &selection) {
  if (selection.keepsEverything() || gpuModules.empty())
    return llvm::to_vector(gpuModules);
  KernelSelection::Names all;
  SmallVector<Operation *> selected;
  for (Operation *module : gpuModules) {
    KernelSelection::Names own = findGPUKernels(module);
    all.insert_range(own);
    if (own.empty() || llvm::any_of(own, [&](StringRef name) {
          return selection.keepsKernel(name);
        }))
      selected.push_back(module);
  }
  if (failed(checkSelection(selection, all, gpuModules.front()->getLoc())))
    return failure();
  return selected;
}

void spv::detail::selectGPUKernels(Operation *module,
                                   const KernelSelection &selection) {
  if (findGPUKernels(module).empty())
    return;
  for (Operation &op : module->getRegion(0).front())
    if (!selection.keepsKernel(getSymbolName(&op)))
      op.removeAttr(kGPUKernelAttrName);
  eraseUnreached(module,
                 [](Operation *op) { return op->hasAttr(kGPUKernelAttrName); });
}

//===----------------------------------------------------------------------===//
// The LLVM dialect
//===----------------------------------------------------------------------===//

/// Whether `attribute` is the entry of `passthrough` that marks HLSL's kernels.
static bool isShaderStage(Attribute attribute) {
  auto pair = dyn_cast<ArrayAttr>(attribute);
  auto key = pair && !pair.empty() ? dyn_cast<StringAttr>(pair[0]) : nullptr;
  return key && key == "hlsl.shader";
}

static bool isKernelDefinition(Operation *op) {
  auto function = dyn_cast_or_null<LLVM::LLVMFuncOp>(op);
  if (!function || function.isExternal())
    return false;
  ArrayAttr passthrough = function.getPassthroughAttr();
  return function.getCConv() == LLVM::CConv::SPIR_KERNEL ||
         spv::getKernelVendor(function) != spv::Vendor::None ||
         (passthrough && llvm::any_of(passthrough, isShaderStage));
}

static bool hasConstructorOrDestructorMode(Operation *op) {
  ArrayAttr modes = spv::getMetadata(op, spv::kExecutionModeMetadata);
  return modes && llvm::any_of(modes, [](Attribute entry) {
           auto list = dyn_cast<ArrayAttr>(entry);
           auto mode =
               list && !list.empty() ? dyn_cast<IntegerAttr>(list[0]) : nullptr;
           return mode &&
                  (mode.getValue() ==
                       uint32_t(spv::ExecutionMode::Initializer) ||
                   mode.getValue() == uint32_t(spv::ExecutionMode::Finalizer));
         });
}

/// The names of the kernels, and of their aliases.
static KernelSelection::Names findLLVMKernels(ModuleOp module) {
  SymbolTable symbols(module);
  KernelSelection::Names names;
  for (Operation &op : module.getOps())
    if (isKernelDefinition(&op) ||
        (isa<LLVM::AliasOp>(op) &&
         llvm::any_of(spv::detail::findUsedSymbols(&op, symbols),
                      isKernelDefinition)))
      names.insert(getSymbolName(&op));
  return names;
}

/// Whether `op` defines a symbol that other modules can use.
static bool isExport(Operation *op) {
  auto linkage = op->getAttrOfType<LLVM::LinkageAttr>("linkage");
  return linkage && op->getNumRegions() &&
         (!op->getRegion(0).empty() || op->hasAttr("value")) &&
         !llvm::is_contained({LLVM::Linkage::Private, LLVM::Linkage::Internal,
                              LLVM::Linkage::AvailableExternally,
                              LLVM::Linkage::Appending},
                             linkage.getLinkage());
}

static void makeInternal(Operation *op) {
  TypeSwitch<Operation *>(op)
      .Case<LLVM::LLVMFuncOp, LLVM::GlobalOp, LLVM::AliasOp>([](auto symbol) {
        symbol.setLinkage(LLVM::Linkage::Internal);
        symbol.setVisibility_(LLVM::Visibility::Default);
      });
}

static void makeOrdinaryFunction(LLVM::LLVMFuncOp kernel) {
  kernel.setCConv(LLVM::CConv::SPIR_FUNC);
  kernel->removeDiscardableAttr("nvvm.kernel");
  kernel->removeDiscardableAttr("rocdl.kernel");
  if (ArrayAttr passthrough = kernel.getPassthroughAttr())
    kernel.setPassthroughAttr(ArrayAttr::get(
        kernel.getContext(),
        llvm::filter_to_vector(passthrough, std::not_fn(isShaderStage))));
  makeInternal(kernel);
}

static LogicalResult selectLLVMKernels(ModuleOp module,
                                       const KernelSelection &selection) {
  KernelSelection::Names kernels = findLLVMKernels(module);
  if (failed(spv::detail::checkSelection(selection, kernels, module.getLoc())))
    return failure();
  auto isRoot = [&](Operation *op) {
    StringRef name = getSymbolName(op);
    if (kernels.contains(name))
      return selection.keepsKernel(name) || hasConstructorOrDestructorMode(op);
    return isExport(op) && selection.keepsExport(name, kernels);
  };
  eraseUnreached(module, isRoot);

  // A kernel that is enqueued, or listed as a constructor, must stay a kernel.
  SymbolTable symbols(module);
  DenseSet<Operation *> launched;
  module.walk([&](Operation *op) {
    if (isa<LLVM::AddressOfOp, LLVM::GlobalCtorsOp, LLVM::GlobalDtorsOp>(op))
      launched.insert_range(spv::detail::findUsedSymbols(op, symbols));
  });
  for (Operation &op : module.getOps()) {
    if (isRoot(&op))
      continue;
    if (!isKernelDefinition(&op) && isExport(&op))
      makeInternal(&op);
    else if (isKernelDefinition(&op) && !launched.contains(&op))
      makeOrdinaryFunction(cast<LLVM::LLVMFuncOp>(op));
  }
  return success();
}

namespace {
struct SelectKernelsPass : spv::impl::SelectKernelsPassBase<SelectKernelsPass> {
  using Base::Base;

  void runOnOperation() override {
    KernelSelection selection;
    selection.entries.insert_range(entries);
    selection.onlyKernels = onlyKernels;
    if (!selection.keepsEverything() && failed(select(selection)))
      signalPassFailure();
  }

  LogicalResult select(const KernelSelection &selection) {
    SmallVector<Operation *> modules;
    getOperation()->walk<WalkOrder::PreOrder>([&](Operation *op) {
      if (isa<spv::ModuleOp>(op))
        modules.push_back(op);
      return isa<ModuleOp>(op) ? WalkResult::advance() : WalkResult::skip();
    });
    if (modules.empty())
      return selectLLVMKernels(getOperation(), selection);
    return success(llvm::all_of(modules, [&](Operation *module) {
      return succeeded(spv::detail::selectEntryPoints(module, selection));
    }));
  }
};
} // namespace

void spv::detail::addSelection(OpPassManager &manager,
                               const KernelSelection &selection) {
  if (selection.keepsEverything())
    return;
  SelectKernelsPassOptions options;
  for (StringRef name : selection.entries)
    options.entries.push_back(name.str());
  options.onlyKernels = selection.onlyKernels;
  manager.addPass(createSelectKernelsPass(std::move(options)));
}
