//===- ExtractKernels.cpp - Copies kernels out of gpu.modules -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Conversion/GPUToSpv/Inputs.h"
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

static auto getKernels(Operation *gpuModule) {
  return llvm::make_filter_range(
      llvm::make_pointer_range(gpuModule->getRegion(0).front()),
      gpu::GPUDialect::isKernel);
}

namespace {
/// Makes names that differ from all that it knows.
class FreshNames {
public:
  void reserve(StringRef name) { suffixes.try_emplace(name); }

  /// `wanted`, or else that with the next free number.
  std::string make(const std::string &wanted) {
    std::string name = wanted;
    while (!suffixes.try_emplace(name).second)
      name = wanted + "_" + std::to_string(suffixes[wanted]++);
    return name;
  }

private:
  llvm::StringMap<unsigned> suffixes;
};
} // namespace

/// Gives some symbols of `gpuModule` new names, in one walk over their uses.
static void rename(Operation *gpuModule,
                   const DenseMap<StringAttr, StringAttr> &newNames) {
  if (newNames.empty())
    return;
  AttrTypeReplacer replacer;
  replacer.addReplacement([&](FlatSymbolRefAttr use) {
    StringAttr name = newNames.lookup(use.getAttr());
    return std::pair<Attribute, WalkResult>(
        name ? FlatSymbolRefAttr::get(name) : use, WalkResult::skip());
  });
  replacer.recursivelyReplaceElementsIn(gpuModule);
  for (auto symbol : gpuModule->getRegion(0).getOps<SymbolOpInterface>())
    if (StringAttr name = newNames.lookup(symbol.getNameAttr()))
      symbol.setName(name);
}

void spv::renameSharedKernels(ArrayRef<Operation *> gpuModules) {
  DenseMap<StringAttr, unsigned> counts;
  for (Operation *module : gpuModules)
    for (Operation *kernel : getKernels(module))
      ++counts[SymbolTable::getSymbolName(kernel)];
  FreshNames fresh;
  for (Operation *module : gpuModules)
    for (auto symbol : module->getRegion(0).getOps<SymbolOpInterface>())
      if (symbol.getNameAttr() && (!gpu::GPUDialect::isKernel(symbol) ||
                                   counts[symbol.getNameAttr()] == 1))
        fresh.reserve(symbol.getName());

  for (Operation *module : gpuModules) {
    DenseMap<StringAttr, StringAttr> newNames;
    bool hasOneKernel = llvm::hasSingleElement(getKernels(module));
    for (Operation *kernel : getKernels(module)) {
      StringAttr old = SymbolTable::getSymbolName(kernel);
      if (counts[old] == 1)
        continue;
      std::string name = SymbolTable::getSymbolName(module).str();
      if (!hasOneKernel)
        name += "_" + old.str();
      newNames[old] = StringAttr::get(old.getContext(), fresh.make(name));
    }
    rename(module, newNames);
  }
}

/// Leaves each name with one definition. A kernel keeps its name, and else a
/// library's export or the first definition does.
static void separateNames(ArrayRef<OwningOpRef<gpu::GPUModuleOp>> modules) {
  auto getRank = [](SymbolOpInterface symbol) {
    return gpu::GPUDialect::isKernel(symbol) ? 2 : symbol.isPublic() ? 1 : 0;
  };
  FreshNames fresh;
  DenseMap<StringAttr, SymbolOpInterface> owners;
  for (const auto &module : modules)
    for (auto symbol : module.get().getOps<SymbolOpInterface>()) {
      if (!symbol.getNameAttr())
        continue;
      fresh.reserve(symbol.getName());
      SymbolOpInterface &owner = owners[symbol.getNameAttr()];
      if (!symbol.isDeclaration() &&
          (!owner || getRank(symbol) > getRank(owner)))
        owner = symbol;
    }
  for (const auto &module : modules) {
    DenseMap<StringAttr, StringAttr> newNames;
    for (auto symbol : module.get().getOps<SymbolOpInterface>())
      if (StringAttr name = symbol.getNameAttr();
          name && !symbol.isDeclaration() && owners[name] != symbol)
        newNames[name] =
            StringAttr::get(name.getContext(), fresh.make(name.str()));
    rename(module.get(), newNames);
  }
}

/// The type of a function or a global, as an attribute.
static Attribute getDeclaredType(Operation *symbol) {
  for (StringRef name : {"function_type", "global_type", "type"})
    if (Attribute type = symbol->getAttr(name))
      return type;
  return nullptr;
}

OwningOpRef<ModuleOp> spv::extractKernels(ArrayRef<Operation *> gpuModules,
                                          bool hasBindings) {
  SmallVector<OwningOpRef<gpu::GPUModuleOp>> copies;
  for (Operation *original : gpuModules) {
    copies.emplace_back(cast<gpu::GPUModuleOp>(original->clone()));
    if (failed(prepare(*copies.back(), hasBindings)))
      return nullptr;
  }
  if (copies.size() > 1)
    separateNames(copies);

  OwningOpRef result = mlir::ModuleOp::create(gpuModules.front()->getLoc());
  DenseMap<StringAttr, Operation *> symbols;
  for (OwningOpRef<gpu::GPUModuleOp> &copy : copies)
    for (Operation &op : llvm::make_early_inc_range(*copy->getBody())) {
      op.moveBefore(result->getBody(), result->getBody()->end());
      auto symbol = dyn_cast<SymbolOpInterface>(op);
      if (!symbol || !symbol.getNameAttr())
        continue;
      Operation *&kept =
          symbols.try_emplace(symbol.getNameAttr(), &op).first->second;
      if (kept == &op)
        continue;
      if (getDeclaredType(kept) != getDeclaredType(&op)) {
        InFlightDiagnostic error =
            emitError(op.getLoc(), "another gpu.module gives ")
            << symbol.getNameAttr()
            << " another type; rename one, or pick one with --module=NAME";
        error.attachNote(kept->getLoc()) << "here";
        return nullptr;
      }
      (symbol.isDeclaration() ? &op : std::exchange(kept, &op))->erase();
    }
  return result;
}
