//===- Interfaces.cpp - The interface lists of entry points ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Before version 1.4 an entry point lists the Input and Output variables that
// it uses. From then on it lists every global variable that it uses.
//
//===----------------------------------------------------------------------===//

#include "Needs.h"
#include "SpvDialect/Support/Prefetch.h"
#include "SpvDialect/Support/Reachability.h"

using namespace mlir;
using namespace mlir::spv;

/// An instruction in a function takes its ids as values, with few exceptions.
static bool mayHoldSymbols(Operation *op) {
  const InstInfo *info = getInfo(op);
  if (!info)
    return op->getNumSuccessors() == 0;
  return info->form != Form::Local ||
         llvm::any_of(info->operands, [](const OperandInfo &operand) {
           return isId(operand.kind) && operand.storage != Storage::Value &&
                  operand.storage != Storage::Label;
         });
}

/// The symbols that `symbol` refers to.
static Reachability::Nodes getUses(Operation *symbol, SymbolTable &symbols) {
  // Describing a variable for a debugger is no use of it.
  const InstInfo *info = getInfo(symbol);
  if (isa<GlobalExtInstOp, PointeeOp>(symbol) ||
      (info && isDebugInfoSet(info->set)))
    return {};
  llvm::SmallSetVector<Operation *, 16> found;
  auto add = [&](FlatSymbolRefAttr name) {
    found.insert(symbols.lookup(name.getAttr()));
  };
  AttrTypeWalker walker;
  walker.addWalk(add);
  auto addSymbols = [&](Attribute value) {
    if (auto name = dyn_cast<FlatSymbolRefAttr>(value))
      add(name);
    else if (isa<CompositeAttr, ArrayAttr>(value))
      walker.walk(value);
  };
  symbol->walk([&](Operation *op) {
    if ((isa<RefOp, ConstantOp>(op) && op->use_empty()) || !mayHoldSymbols(op))
      return;
    for (StringAttr name : op->getName().getAttributeNames())
      if (Attribute value = op->getInherentAttr(name).value_or(nullptr))
        addSymbols(value);
  });
  return Reachability::Nodes(found.getArrayRef());
}

void spv::detail::updateInterfaces(spv::ModuleOp module, Version version) {
  SymbolTable symbols(module);
  auto mustList = [&](Operation *symbol) {
    auto variable = dyn_cast<GlobalVariableOp>(symbol);
    return variable &&
           (version >= Version::V1_4 ||
            llvm::is_contained({StorageClass::Input, StorageClass::Output},
                               *getStorageClass(variable.getType())));
  };
  auto entryPoints = llvm::filter_to_vector(
      llvm::make_pointer_range(module.getOps()), [](Operation *op) {
        return isInst(op, Inst::EntryPoint) ||
               isInst(op, Inst::ConditionalEntryPointINTEL);
      });
  auto functions = llvm::map_to_vector(entryPoints, [&](Operation *op) {
    return symbols.lookup(
        op->getAttrOfType<FlatSymbolRefAttr>("entry_point").getAttr());
  });
  // Most of a module is its entry points, so threads share those.
  auto findUses = [&](Operation *symbol) { return getUses(symbol, symbols); };
  auto ownUses = mapInParallel(ArrayRef(functions), findUses);
  DenseMap<Operation *, Reachability::Nodes> known;
  for (auto [function, uses] : llvm::zip_equal(functions, ownUses))
    known[function] = std::move(uses);
  Reachability used(
      [&](Operation *symbol) {
        auto found = known.find(symbol);
        return found == known.end() ? findUses(symbol) : found->second;
      },
      mustList);
  for (auto [op, function] : llvm::zip_equal(entryPoints, functions)) {
    // A listed variable that is not used may still be matched by another stage.
    llvm::SmallSetVector<Operation *, 16> variables;
    for (auto name : op->getAttrOfType<ArrayAttr>("interface")
                         .getAsRange<FlatSymbolRefAttr>())
      variables.insert(symbols.lookup(name.getAttr()));
    variables.insert_range(used.find(function));

    SmallVector<Attribute> interface;
    for (Operation *variable : llvm::make_filter_range(variables, mustList))
      interface.push_back(SymbolRefAttr::get(variable));
    op->setAttr("interface", ArrayAttr::get(module.getContext(), interface));
  }
}
