//===- ModuleTranslator.cpp - Translates a whole module -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ModuleTranslator.h"

#include "DebugInfo.h"
#include "SpvDialect/Kernel/Analysis/Allocas.h"
#include "SpvDialect/Support/Prefetch.h"
#include "SpvDialect/Target/LLVMImport/Metadata.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::from_llvm;

/// An instruction has 65535 words, of which a composite's header takes three.
static constexpr uint64_t kMaxConstituents = 65532;

ModuleTranslator::Shared::Shared(mlir::ModuleOp source, const TargetEnv &target)
    : sourceSymbols(source), pointees(sourceSymbols) {
  if (target.isVulkan())
    shader.emplace(source, target);
  if (!shader || shader->hasUntypedPointers)
    pointees.infer(source);
}

ModuleTranslator::ModuleTranslator(mlir::ModuleOp source,
                                   const TranslationOptions &options)
    : shared(std::make_shared<Shared>(source, options.target)), source(source),
      options(options), layout(source), types(layout, shader.has_value()),
      initializerTypes(layout, shader.has_value(), kMaxConstituents),
      builder(source.getLoc(), source.getContext()) {}

ModuleTranslator::ModuleTranslator(const ModuleTranslator *owner)
    : shared(owner->shared), source(owner->source), options(owner->options),
      isReadOnly(true), layout(source), types(layout, shader.has_value()),
      initializerTypes(layout, shader.has_value(), kMaxConstituents),
      builder(source.getLoc(), source.getContext()) {}

ModuleTranslator::~ModuleTranslator() = default;

Type ModuleTranslator::getType(Location location, Type type,
                               std::optional<PointerSite> site) {
  auto pointer = dyn_cast<LLVM::LLVMPointerType>(type);
  if (!pointer) {
    Type translated = types.getValueType(type);
    if (!translated)
      emitError(location, "SPIR-V has no type for ") << type;
    return translated;
  }
  auto storageClass =
      getStorageClassOf(pointer.getAddressSpace(), shader.has_value());
  if (!storageClass) {
    emitError(location, "kernels have no address space ")
        << pointer.getAddressSpace()
        << "; SPIR's are 0 private, 1 global, 2 constant, 3 local and 4 "
           "generic";
    return nullptr;
  }
  Type pointee = site ? pointees.get(*site) : builder.getI8Type();
  return getPointerType(types.getStorageType(pointee), *storageClass);
}

LogicalResult ModuleTranslator::checkLimits(Location location) {
  for (StringRef limit :
       {types.getExceededLimit(), initializerTypes.getExceededLimit()})
    if (!limit.empty())
      return emitError(location, "a type is too large: in SPIR-V ") << limit;
  return success();
}

StringAttr ModuleTranslator::makeName(StringRef stem) {
  while (true) {
    unsigned count = nameCounts[stem]++;
    StringAttr name =
        builder.getStringAttr(count ? stem + "." + Twine(count) : Twine(stem));
    if (!sourceSymbols.lookup(name))
      return name;
  }
}

Operation *ModuleTranslator::getOrMake(Attribute key,
                                       function_ref<Operation *()> make) {
  Operation *op = shared->madeSymbols.lookup(key);
  if (op || isReadOnly)
    return op;
  op = make();
  return shared->madeSymbols[key] = op;
}

FlatSymbolRefAttr ModuleTranslator::getSymbol(Inst inst, Type type,
                                              ArrayRef<Operand> operands) {
  SmallVector<Attribute> key = {builder.getIndexAttr(static_cast<int>(inst))};
  if (type)
    key.push_back(TypeAttr::get(type));
  for (const Operand &operand : operands)
    key.push_back(operand.isLiteral() ? builder.getIndexAttr(operand.literal)
                                      : operand.attribute);
  Operation *symbol = getOrMake(builder.getArrayAttr(key), [&] {
    Operation *op = builder.createSymbol(inst, makeName(getInfo(inst).name),
                                         type, operands);
    if (op)
      SymbolTable::setSymbolVisibility(op, SymbolTable::Visibility::Private);
    return op;
  });
  return symbol ? FlatSymbolRefAttr::get(symbol) : nullptr;
}

FlatSymbolRefAttr ModuleTranslator::getSpecConstant(std::optional<uint32_t> id,
                                                    TypedAttr value) {
  Attribute key = builder.getI64IntegerAttr(id ? int64_t{*id} : -1);
  Operation *symbol = getOrMake(builder.getArrayAttr({value, key}), [&] {
    Operation *op =
        SpecConstantOp::create(builder, makeName("spec"), value, nullptr);
    if (id)
      addDecoration(op, Decoration::SpecId, {*id});
    return op;
  });
  return symbol ? FlatSymbolRefAttr::get(symbol) : nullptr;
}

GlobalVariableOp
ModuleTranslator::getBuiltInVariable(const EnumerantInfo &builtIn, Type type) {
  Operation *symbol = getOrMake(builder.getStringAttr(builtIn.name), [&] {
    Operation *op =
        GlobalVariableOp::create(builder, makeName(builtIn.name),
                                 getPointerType(type, StorageClass::Input));
    SymbolTable::setSymbolVisibility(op, SymbolTable::Visibility::Private);
    addDecoration(op, Decoration::BuiltIn, {builtIn.value});
    if (!shader)
      addDecoration(op, Decoration::Constant);
    return op;
  });
  return cast_or_null<GlobalVariableOp>(symbol);
}

void ModuleTranslator::addLinkage(AnnotationList &annotations, Operation *op,
                                  LLVM::Linkage linkage, bool isDefinition) {
  using LLVM::Linkage;
  // A copy of what is available elsewhere is as good as the original.
  if (shader || linkage == Linkage::Private || linkage == Linkage::Internal ||
      linkage == Linkage::AvailableExternally)
    return SymbolTable::setSymbolVisibility(op,
                                            SymbolTable::Visibility::Private);

  LinkageType type = isDefinition ? LinkageType::Export : LinkageType::Import;
  if (options.linkOnce &&
      (linkage == Linkage::LinkonceODR || linkage == Linkage::WeakODR))
    type = LinkageType::LinkOnceODR;
  annotations.add(Decoration::LinkageAttributes,
                  {SymbolTable::getSymbolName(op), type});
}

/// The integers of the first node of the module's metadata `name`.
static SmallVector<uint32_t> getNumbers(Operation *module, StringRef name) {
  SmallVector<uint32_t> numbers;
  if (ArrayAttr nodes = getMetadata(module, name); nodes && !nodes.empty())
    if (auto node = dyn_cast<ArrayAttr>(nodes[0]))
      for (Attribute part : node)
        if (auto number = dyn_cast<IntegerAttr>(part))
          numbers.push_back(number.getValue().getLimitedValue());
  return numbers;
}

void ModuleTranslator::addSource() {
  if (SmallVector<uint32_t> stated = getNumbers(source, "spirv.Source");
      stated.size() == 2 &&
      getInfo(OperandKind::SourceLanguage).lookup(stated[0])) {
    builder.create(Inst::Source, nullptr, {stated[0], stated[1]});
    return;
  }
  for (auto [name, language] :
       {std::pair("opencl.cxx.version", SourceLanguage::CPP_for_OpenCL),
        std::pair("opencl.ocl.version", SourceLanguage::OpenCL_C)}) {
    if (SmallVector<uint32_t> version = getNumbers(source, name);
        version.size() == 2) {
      builder.create(Inst::Source, nullptr,
                     {language, (version[0] * 100 + version[1]) * 1000});
      return;
    }
  }
}

OwningOpRef<spv::ModuleOp> ModuleTranslator::translate() {
  if (shader)
    result = ModuleOp::create(
        builder,
        shader->usesAddresses ? AddressingModel::PhysicalStorageBuffer64
                              : AddressingModel::Logical,
        shader->usesVulkanMemoryModel ? MemoryModel::Vulkan
                                      : MemoryModel::GLSL450);
  else
    result = ModuleOp::create(builder,
                              layout.getPointerWidth() == 32
                                  ? AddressingModel::Physical32
                                  : AddressingModel::Physical64,
                              MemoryModel::OpenCL);
  builder.setInsertionPointToEnd(result->getBody());
  addSource();
  if (const std::optional<abi::Reflection> &reflection = options.reflection) {
    for (const std::string &part : abi::toModuleStrings(*reflection))
      builder.create(Inst::SourceExtension, nullptr,
                     {builder.getStringAttr(part)});

    if (reflection->groupSizeIds)
      addGroupSize(*reflection->groupSizeIds);
  }
  if (options.debugFormat != DebugFormat::None)
    debugInfo = std::make_unique<DebugInfoTranslator>(*this);

  auto forEach = [&](auto ops, auto step) {
    return llvm::all_of(ops, [&](auto op) {
      builder.setLoc(op.getLoc());
      return succeeded(step(op)) && succeeded(checkLimits(op.getLoc()));
    });
  };
  auto globals = source.getOps<LLVM::GlobalOp>();
  // A shader has no imports. Its lowering has refused any that is called.
  auto all = llvm::filter_to_vector(source.getOps<LLVM::LLVMFuncOp>(),
                                    [&](LLVM::LLVMFuncOp function) {
                                      return !shader || !function.isExternal();
                                    });
  if (!shader)
    inlineUsersOfWorkgroupVariables();
  // No logical pointer can outlive the iteration that made its variable.
  if (failed(checkInitializersAreAcyclic()) ||
      (!shader && failed(checkAllocasInLoops(all, sourceSymbols))) ||
      !forEach(globals, [&](auto op) { return declareVariable(op); }) ||
      !forEach(globals, [&](auto op) { return defineVariable(op); }) ||
      !forEach(all, [&](auto op) { return declareFunction(op); }))
    return nullptr;
  if (!shader)
    nameWorkgroupVariables();

  // What functions need at module level goes before them.
  if (!all.empty())
    builder.setInsertionPoint(getFunction((*all.begin()).getSymNameAttr()));
  SmallVector<LLVM::LLVMFuncOp> kernels = llvm::filter_to_vector(all, isKernel);
  llvm::erase_if(all, [](auto function) { return function.isExternal(); });
  if (failed(translateBodies(all)) ||
      !forEach(kernels, [&](auto op) { return addEntryPoint(op); }))
    return nullptr;
  return std::move(result);
}
