//===- Variables.cpp - Global variables -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ModuleTranslator.h"

#include "DebugInfo.h"
#include "Initializers.h"
#include "SpvDialect/Kernel/Analysis/CallGraph.h"
#include "SpvDialect/Kernel/Analysis/InitialBytes.h"
#include "SpvDialect/Kernel/IR/Types.h"
#include "SpvDialect/Kernel/Rewrite/Addresses.h"
#include "SpvDialect/Target/LLVMImport/Metadata.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::from_llvm;

/// From SPIR-V's universal limits.
static constexpr unsigned kMaxVariables = 65535;

static bool isDefinition(LLVM::GlobalOp global) {
  return global.getValueOrNull() || global.getInitializerBlock() ||
         (global.getLinkage() != LLVM::Linkage::External &&
          global.getLinkage() != LLVM::Linkage::ExternWeak);
}

/// Whether the initializer is one instruction, however large its type.
static bool hasTrivialInitializer(LLVM::GlobalOp global) {
  if (Block *block = global.getInitializerBlock())
    return isBlank(block->getTerminator()->getOperand(0));
  return !global.getValueOrNull() || isZeroLiteral(global.getValueOrNull());
}

/// Whether `address`, or one derived from it, is cast to a generic pointer.
static bool becomesGeneric(Value address) {
  return hasUse(address, llvm::IsaPred<LLVM::GEPOp, LLVM::BitcastOp>,
                [](OpOperand &use) {
                  auto cast = dyn_cast<LLVM::AddrSpaceCastOp>(use.getOwner());
                  return cast && getAddressSpace(cast) != kConstantSpace;
                });
}

/// Private memory lasts for one call, so a private global must live elsewhere.
/// That works as long as its address goes nowhere that needs a private pointer.
unsigned ModuleTranslator::chooseAddressSpace(LLVM::GlobalOp global) {
  if (global.getAddrSpace() != kPrivateSpace)
    return global.getAddrSpace();
  if (!genericGlobals) {
    genericGlobals.emplace();
    source.walk([&](LLVM::AddressOfOp address) {
      if (becomesGeneric(address))
        genericGlobals->insert(address.getGlobalNameAttr().getAttr());
    });
  }
  return global.getConstant() &&
                 !genericGlobals->contains(global.getSymNameAttr())
             ? kConstantSpace
             : kGlobalSpace;
}

LogicalResult ModuleTranslator::declareVariable(LLVM::GlobalOp global) {
  Location location = global.getLoc();
  StringAttr name = global.getSymNameAttr();
  if (global.getThreadLocal_())
    return emitError(location, "the variable ")
           << name << " is thread-local; kernels have no such storage";
  if (variables.size() == kMaxVariables)
    return emitError(location, "SPIR-V allows at most ")
           << kMaxVariables << " global variables";

  if (shader)
    return declareShaderVariable(global);
  unsigned space = chooseAddressSpace(global);
  std::optional<StorageClass> storageClass = getStorageClassOf(space);
  if (!storageClass || storageClass == StorageClass::Generic)
    return emitError(location, "the variable ")
           << name << " is in address space " << space
           << "; put it in 1 (global), 2 (constant) or 3 (local)";

  Type type = (hasTrivialInitializer(global) ? types : initializerTypes)
                  .getStorageType(global.getType());
  auto variable = GlobalVariableOp::create(builder, name,
                                           getPointerType(type, *storageClass));
  variables[name] = variable;

  AnnotationList annotations(global.getContext());
  if (debugInfo)
    annotations.addName(name);
  addLinkage(annotations, variable, global.getLinkage(), isDefinition(global));
  if (global.getConstant() && storageClass != StorageClass::Workgroup)
    annotations.add(Decoration::Constant);
  annotations.add(Decoration::Alignment,
                  {getAlignmentLiteral(global.getAlignment().value_or(
                      layout.getAlignment(global.getType())))});
  if (failed(annotations.addMetadata(location,
                                     getMetadata(global, kDecorationsMetadata),
                                     AnnotationList::Variable)))
    return failure();
  setAnnotations(variable, annotations.get());
  return success();
}

LogicalResult ModuleTranslator::defineVariable(LLVM::GlobalOp global) {
  GlobalVariableOp variable = getVariable(global.getSymNameAttr());
  if (debugInfo)
    debugInfo->addVariable(global);
  if (shader || !isDefinition(global))
    return success();

  Attribute value = translateInitializer(
      *this, global, hasTrivialInitializer(global) ? types : initializerTypes);
  if (!value)
    return failure();
  auto type = cast<PointerType>(variable.getType());
  if (type.getStorageClass() == StorageClass::Workgroup) {
    if (isa<UndefAttr>(value))
      return success();
    return emitError(global.getLoc(), "the variable ")
           << global.getSymNameAttr()
           << " is in local memory, so only a kernel can store its initial "
              "value, but no kernel of this module uses it; compile it "
              "together with its kernels, or leave it undefined";
  }
  // Drivers take a variable without an initializer for a declaration.
  if (isa<UndefAttr>(value))
    value = getNull(type.getPointeeType());
  if (!isa<UndefAttr>(value))
    variable.setInitializerAttr(value);
  return success();
}

GlobalVariableOp ModuleTranslator::addConstantVariable(TypedAttr value,
                                                       uint64_t alignment) {
  auto variable = GlobalVariableOp::create(
      builder, makeName("constant"),
      getPointerType(value.getType(), StorageClass::UniformConstant), value);
  variable.setPrivate();
  addDecoration(variable, Decoration::Constant);
  addDecoration(variable, Decoration::Alignment,
                {getAlignmentLiteral(alignment)});
  return variable;
}

/// SPIR-V declares each variable before any constant that holds its address.
LogicalResult ModuleTranslator::checkInitializersAreAcyclic() {
  DenseMap<Operation *, unsigned> waitingFor;
  DenseMap<StringAttr, SmallVector<LLVM::GlobalOp, 1>> users;
  SmallVector<LLVM::GlobalOp> ready;
  for (auto global : source.getOps<LLVM::GlobalOp>()) {
    for (auto address :
         global.getInitializerRegion().getOps<LLVM::AddressOfOp>()) {
      StringAttr name = address.getGlobalNameAttr().getAttr();
      if (sourceSymbols.lookup<LLVM::GlobalOp>(name)) {
        users[name].push_back(global);
        ++waitingFor[global];
      }
    }
    if (!waitingFor.contains(global))
      ready.push_back(global);
  }
  while (!ready.empty())
    for (LLVM::GlobalOp user :
         users.lookup(ready.pop_back_val().getSymNameAttr()))
      if (--waitingFor[user] == 0)
        ready.push_back(user);

  for (auto global : source.getOps<LLVM::GlobalOp>())
    if (waitingFor.lookup(global))
      return emitError(global.getLoc(), "the initializer of ")
             << global.getSymNameAttr()
             << " leads to a cycle of addresses, which SPIR-V cannot state; "
                "store one of them at run time";
  return success();
}

/// PoCL gives each work-group its own copy of a variable only where the kernel
/// itself names it. So a function that leads to one asks to be inlined.
void ModuleTranslator::inlineUsersOfWorkgroupVariables() {
  if (llvm::none_of(source.getOps<LLVM::GlobalOp>(), [](LLVM::GlobalOp global) {
        return global.getAddrSpace() == kLocalSpace;
      }))
    return;
  CallGraph graph(source);
  DenseSet<Operation *> users = graph.findRunning([](Operation &op) {
    auto address = dyn_cast<LLVM::AddressOfOp>(op);
    return address && getSpace(address) == kLocalSpace;
  });
  for (LLVM::LLVMFuncOp function : graph.getDefinitions()) {
    if (isKernel(function) || !users.contains(function))
      continue;
    function.setNoInline(false);
    function.setOptimizeNone(false);
    function.setAlwaysInline(true);
  }
}

/// PoCL gives each work-group its own copy only of variables that are called
/// KERNEL.name, as clang's are.
void ModuleTranslator::nameWorkgroupVariables() {
  auto isShared = [](GlobalVariableOp variable) {
    return getStorageClass(variable.getType()) == StorageClass::Workgroup;
  };
  if (llvm::none_of(llvm::make_second_range(variables), isShared))
    return;

  DenseSet<StringAttr> seen;
  for (auto kernel : source.getOps<LLVM::LLVMFuncOp>()) {
    if (!isKernel(kernel))
      continue;
    std::string prefix = (kernel.getSymName() + ".").str();
    SmallVector<LLVM::LLVMFuncOp> worklist = {kernel};
    while (!worklist.empty()) {
      for (Operation &op : worklist.pop_back_val().getOps()) {
        StringAttr name;
        if (auto call = dyn_cast<LLVM::CallOp>(op); call && call.getCallee())
          name = call.getCalleeAttr().getAttr();
        else if (auto address = dyn_cast<LLVM::AddressOfOp>(op))
          name = address.getGlobalNameAttr().getAttr();
        if (!name || !seen.insert(name).second)
          continue;

        if (auto callee = sourceSymbols.lookup<LLVM::LLVMFuncOp>(name))
          worklist.push_back(callee);
        GlobalVariableOp variable = getVariable(name);
        if (!variable || !isShared(variable))
          continue;
        StringRef suffix = name;
        suffix.consume_front(prefix);
        AnnotationList annotations(name.getContext(), getAnnotations(variable));
        annotations.addName((prefix + suffix).str());
        setAnnotations(variable, annotations.get());
      }
    }
  }
}
