//===- SelectEntryPoints.cpp - Drops entry points from a spv.module -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Functions and variables stay if a remaining entry point or export leads to
// them. Every other symbol, such as a specialization constant, stays unless it
// depends on one that goes.
//
//===----------------------------------------------------------------------===//

#include "SelectKernels.h"

#include "SpvDialect/Dialect/IR/Instruction.h"
#include "SpvDialect/Dialect/IR/StructureOps.h"
#include "SpvDialect/Target/Reflection/Reflection.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringSet.h"

using namespace mlir;
using namespace mlir::spv;
using spv::detail::findUsedSymbols;

static bool isEntryPoint(Operation *op) {
  return isInst(op, Inst::EntryPoint) ||
         isInst(op, Inst::ConditionalEntryPointINTEL);
}

static bool isExecutionMode(Operation *op) {
  return isInst(op, Inst::ExecutionMode) || isInst(op, Inst::ExecutionModeId);
}

static StringRef getEntryName(Operation *entryPoint) {
  return entryPoint->getAttrOfType<StringAttr>("given_name");
}

static bool isDebugInfo(Operation *op) {
  const InstInfo *info = getInfo(op);
  return info && isDebugInfoSet(info->set);
}

static SmallVector<Operand> getOperandsOf(Operation *op) {
  SmallVector<Operand> operands;
  (void)getOperands(op, *getInfo(op), operands);
  return operands;
}

static bool marksConstructorOrDestructor(Operation *op) {
  return isExecutionMode(op) &&
         llvm::is_contained(
             {ExecutionMode::Initializer, ExecutionMode::Finalizer},
             ExecutionMode(getOperandsOf(op)[1].literal));
}

/// The name under which `op` is exported, if it is.
static std::optional<StringRef> getExportedName(Operation *op) {
  DecorateAttr linkage =
      findDecoration(getAnnotations(op), Decoration::LinkageAttributes);
  if (!linkage)
    return std::nullopt;

  if (LinkageType(linkage.getLiteral(1)) == LinkageType::Import)
    return std::nullopt;
  return cast<StringAttr>(linkage.getParameters()[0]).getValue();
}

static void removeLinkage(Operation *op) {
  AnnotationsAttr old = getAnnotations(op);
  auto rest =
      llvm::filter_to_vector(old.getDecorations(), [](DecorateAttr one) {
        return one.getDecoration() != Decoration::LinkageAttributes;
      });
  setAnnotations(
      op, AnnotationsAttr::getOrNull(op->getContext(), old.getNames(), rest));
}

/// Keeps the kernels that have an entry point, and the resources that they use.
static void filterReflection(abi::Reflection &reflection,
                             const KernelSelection::Names &entryPoints) {
  llvm::erase_if(reflection.kernels, [&](const abi::Kernel &kernel) {
    return !entryPoints.contains(kernel.name);
  });
  std::vector<abi::Resource> resources;
  DenseMap<uint32_t, uint32_t> newIndices;
  for (abi::Kernel &kernel : reflection.kernels) {
    for (uint32_t &index : kernel.resources) {
      auto [entry, isNew] = newIndices.try_emplace(index, resources.size());
      if (isNew)
        resources.push_back(std::move(reflection.resources[index]));
      index = entry->second;
    }
    llvm::sort(kernel.resources);
  }
  reflection.resources = std::move(resources);
  if (!reflection.copyEntry.empty())
    return;
  llvm::erase_if(reflection.variables, [&](const abi::Variable &variable) {
    return !newIndices.contains(variable.resource);
  });
  for (abi::Variable &variable : reflection.variables)
    variable.resource = newIndices.at(variable.resource);
}

/// The entry points that a host needs beside the selected ones.
static llvm::StringSet<> findHelpers(const abi::Reflection &reflection,
                                     const KernelSelection &selection) {
  llvm::StringSet<> names;
  names.insert_range(reflection.constructors);
  names.insert_range(reflection.destructors);
  for (const abi::Kernel &kernel : reflection.kernels)
    if (selection.keepsKernel(kernel.name) || names.contains(kernel.name))
      names.insert(kernel.checkedEntry);
  names.insert(reflection.copyEntry);
  return names;
}

namespace {
class Selector {
public:
  Selector(spv::ModuleOp module, const KernelSelection &selection)
      : module(module), body(*module.getBody()), symbols(module),
        selection(selection) {}

  LogicalResult run();

private:
  KernelSelection::Names getEntryNames();
  void findLive(const KernelSelection::Names &kernels);
  void eraseDead();
  void forgetInDebugInfo(Operation *op, const SetVector<Operation *> &dead);
  LogicalResult readReflection();
  void updateReflection();

  spv::ModuleOp module;
  Block &body;
  SymbolTable symbols;
  const KernelSelection &selection;
  SetVector<Operation *> live;
  abi::Reflection reflection;
  /// The instructions that hold the reflection.
  SmallVector<Operation *> pieces;
  /// The `DebugInfoNone` that was added for each set.
  llvm::SmallMapVector<Inst, FlatSymbolRefAttr, 1> nones;
};
} // namespace

KernelSelection::Names Selector::getEntryNames() {
  KernelSelection::Names names;
  for (Operation &op : body)
    if (isEntryPoint(&op))
      names.insert(getEntryName(&op));
  return names;
}

void Selector::findLive(const KernelSelection::Names &kernels) {
  auto getFunction = [&](Operation &directive) {
    return symbols.lookup(
        directive.getAttrOfType<FlatSymbolRefAttr>("entry_point").getAttr());
  };
  llvm::StringSet<> helpers = findHelpers(reflection, selection);
  DenseSet<Operation *> selected;
  for (Operation &op : body) {
    if (isEntryPoint(&op) && (selection.keepsKernel(getEntryName(&op)) ||
                              helpers.contains(getEntryName(&op)))) {
      live.insert(&op);
      selected.insert(getFunction(op));
    }
  }
  // These stay if their function does, as that of an enqueued kernel will.
  DenseMap<Operation *, SmallVector<Operation *>> directives;
  for (Operation &op : body) {
    if (isExecutionMode(&op) ||
        (isEntryPoint(&op) && !selected.contains(getFunction(op))))
      directives[getFunction(op)].push_back(&op);
    std::optional<StringRef> name = getExportedName(&op);
    if (marksConstructorOrDestructor(&op) ||
        isInst(&op, Inst::GraphEntryPointARM) ||
        (name && selection.keepsExport(*name, kernels)))
      live.insert(&op);
    else if (name)
      removeLinkage(&op);
  }
  for (size_t next = 0; next < live.size(); ++next) {
    Operation *op = live[next];
    live.insert_range(directives.lookup(op));
    // Describing a symbol for a debugger is no use of it.
    if (!isDebugInfo(op))
      live.insert_range(findUsedSymbols(op, symbols));
  }
}

/// Makes a debug instruction say `DebugInfoNone` in place of `dead` symbols.
void Selector::forgetInDebugInfo(Operation *op,
                                 const SetVector<Operation *> &dead) {
  Inst inst = Inst::NS_DebugInfoNone;
  for (Inst other : {Inst::CL_DebugInfoNone, Inst::DI_DebugInfoNone})
    if (getInfo(other).set == getInfo(op)->set)
      inst = other;
  FlatSymbolRefAttr &none = nones[inst];
  if (!none) {
    InstructionBuilder builder(op->getLoc(), op->getContext());
    none = FlatSymbolRefAttr::get(symbols.insert(
        builder.createSymbol(inst, builder.getStringAttr("none"), nullptr, {}),
        body.begin()));
  }
  AttrTypeReplacer replacer;
  replacer.addReplacement([&](FlatSymbolRefAttr name) {
    return dead.contains(symbols.lookup(name.getAttr())) ? none : name;
  });
  replacer.replaceElementsIn(op);
}

void Selector::eraseDead() {
  SetVector<Operation *> dead;
  DenseMap<Operation *, SmallVector<Operation *, 1>> users;
  for (Operation &op : body) {
    if (live.contains(&op) && !isDebugInfo(&op))
      continue;
    if (isa<FunctionOp, GlobalVariableOp>(op) || isEntryPoint(&op) ||
        isExecutionMode(&op))
      dead.insert(&op);
    else
      for (Operation *used : findUsedSymbols(&op, symbols))
        users[used].push_back(&op);
  }
  SetVector<Operation *> describers;
  for (size_t next = 0; next < dead.size(); ++next)
    for (Operation *user : users.lookup(dead[next]))
      (isDebugInfo(user) ? describers : dead).insert(user);
  for (Operation *op : describers)
    forgetInDebugInfo(op, dead);
  for (Operation *op : dead)
    op->erase();
}

LogicalResult Selector::readReflection() {
  std::string json;
  for (Operation &op : body) {
    if (!isInst(&op, Inst::SourceExtension))
      continue;
    StringRef text = cast<StringAttr>(getOperandsOf(&op)[0].attribute);
    if (text.consume_front(abi::kReflectionPrefix)) {
      pieces.push_back(&op);
      json += text;
    }
  }
  if (pieces.empty())
    return success();
  if (llvm::Error error = abi::fromJSON(json).moveInto(reflection))
    return emitError(pieces[0]->getLoc(), toString(std::move(error)));
  return success();
}

void Selector::updateReflection() {
  if (pieces.empty())
    return;
  KernelSelection::Names entryPoints = getEntryNames();
  filterReflection(reflection, entryPoints);
  // A kernel that is only enqueued stays without its twin.
  for (abi::Kernel &kernel : reflection.kernels)
    if (!entryPoints.contains(kernel.checkedEntry))
      kernel.checkedEntry.clear();

  InstructionBuilder builder(pieces[0]->getLoc(), OpBuilder(pieces[0]));
  for (const std::string &text : abi::toModuleStrings(reflection))
    builder.create(Inst::SourceExtension, nullptr,
                   {builder.getStringAttr(text)});
  for (Operation *piece : pieces)
    piece->erase();
}

LogicalResult Selector::run() {
  KernelSelection::Names kernels = getEntryNames();
  if (failed(
          spv::detail::checkSelection(selection, kernels, module.getLoc())) ||
      failed(readReflection()))
    return failure();
  findLive(kernels);
  eraseDead();
  updateReflection();
  return success();
}

LogicalResult spv::detail::selectEntryPoints(Operation *module,
                                             const KernelSelection &selection) {
  return Selector(cast<spv::ModuleOp>(module), selection).run();
}
