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
#include "llvm/ADT/SetVector.h"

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

namespace {
class UseGraph {
public:
  explicit UseGraph(spv::ModuleOp module) : symbols(module) {}

  /// The symbols that `root` reaches, itself first.
  SetVector<Operation *> getReachable(Operation *root) {
    SetVector<Operation *> reached;
    reached.insert(root);
    for (size_t next = 0; next < reached.size(); ++next)
      reached.insert_range(getUses(reached[next]));
    return reached;
  }

  SymbolTable symbols;

private:
  ArrayRef<Operation *> getUses(Operation *symbol) {
    auto [entry, isNew] = uses.try_emplace(symbol);
    // Describing a variable for a debugger is no use of it.
    const InstInfo *info = getInfo(symbol);
    if (!isNew || isa<GlobalExtInstOp, PointeeOp>(symbol) ||
        (info && isDebugInfoSet(info->set)))
      return entry->second;
    SetVector<Operation *> found;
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
      if ((isa<RefOp, ConstantOp>(op) && op->use_empty()) ||
          !mayHoldSymbols(op))
        return;
      for (StringAttr name : op->getName().getAttributeNames())
        if (Attribute value = op->getInherentAttr(name).value_or(nullptr))
          addSymbols(value);
    });
    return entry->second = found.takeVector();
  }

  DenseMap<Operation *, SmallVector<Operation *, 0>> uses;
};
} // namespace

void spv::detail::updateInterfaces(spv::ModuleOp module, Version version) {
  UseGraph graph(module);
  auto mustList = [&](Operation *symbol) {
    auto variable = dyn_cast<GlobalVariableOp>(symbol);
    return variable &&
           (version >= Version::V1_4 ||
            llvm::is_contained({StorageClass::Input, StorageClass::Output},
                               *getStorageClass(variable.getType())));
  };
  for (Operation &op : *module.getBody()) {
    if (!isInst(&op, Inst::EntryPoint) &&
        !isInst(&op, Inst::ConditionalEntryPointINTEL))
      continue;
    // A listed variable that is not used may still be matched by another stage.
    SetVector<Operation *> variables;
    for (auto name : op.getAttrOfType<ArrayAttr>("interface")
                         .getAsRange<FlatSymbolRefAttr>())
      variables.insert(graph.symbols.lookup(name.getAttr()));
    variables.insert_range(graph.getReachable(graph.symbols.lookup(
        op.getAttrOfType<FlatSymbolRefAttr>("entry_point").getAttr())));

    SmallVector<Attribute> interface;
    for (Operation *variable : llvm::make_filter_range(variables, mustList))
      interface.push_back(SymbolRefAttr::get(variable));
    op.setAttr("interface", ArrayAttr::get(module.getContext(), interface));
  }
}
