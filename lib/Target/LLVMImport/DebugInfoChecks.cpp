//===- DebugInfoChecks.cpp - What LLVM's verifier misses ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// LLVM's verifier follows the links between scopes without looking for cycles,
// and so would never finish on one. It also takes any node for the file of a
// lexical block.
//
//===----------------------------------------------------------------------===//

#include "ImportDetail.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;

/// Returns the next node in a chain that must not be a cycle. A type may refer
/// to itself, but only through a composite type, where the chain ends.
static const Metadata *getOuter(const Metadata *node) {
  if (const auto *block = dyn_cast<DILexicalBlockBase>(node))
    return block->getRawScope();
  if (const auto *space = dyn_cast<DINamespace>(node))
    return space->getRawScope();
  if (const auto *location = dyn_cast<DILocation>(node))
    return location->getRawInlinedAt();
  if (const auto *type = dyn_cast<DIDerivedType>(node))
    return type->getRawBaseType();
  return nullptr;
}

static SetVector<const MDNode *> collectNodes(const Module &module) {
  SetVector<const MDNode *> nodes;
  auto add = [&](const Metadata *metadata) {
    if (const auto *node = dyn_cast_or_null<MDNode>(metadata))
      nodes.insert(node);
  };
  auto addAttachments = [&](const auto &owner) {
    SmallVector<std::pair<unsigned, MDNode *>> attachments;
    owner.getAllMetadata(attachments);
    for_each(make_second_range(attachments), add);
  };
  for (const NamedMDNode &list : module.named_metadata())
    for_each(list.operands(), add);
  for_each(module.global_objects(), addAttachments);
  for (const Function &function : module) {
    for (const Instruction &instruction : instructions(function)) {
      addAttachments(instruction);
      for (const DbgRecord &record : instruction.getDbgRecordRange()) {
        add(record.getDebugLoc().getAsMDNode());
        if (const auto *variable = dyn_cast<DbgVariableRecord>(&record))
          add(variable->getRawVariable());
        else
          add(cast<DbgLabelRecord>(record).getRawLabel());
      }
    }
  }
  // The list grows while it is read.
  for (size_t next = 0; next != nodes.size();)
    for_each(nodes[next++]->operands(), add);
  return nodes;
}

Error mlir::spv::detail::checkDebugInfo(const Module &module) {
  // Each node remembers where the first walk that reached it began.
  DenseMap<const Metadata *, const MDNode *> starts;
  for (const MDNode *start : collectNodes(module)) {
    if (const auto *scope = dyn_cast<DIScope>(start);
        scope && scope->getRawFile() && !isa<DIFile>(scope->getRawFile()))
      return createStringError(
          "the file of a scope in the debug information is not a DIFile");
    const Metadata *node = start;
    while (node && starts.try_emplace(node, start).second)
      node = getOuter(node);
    if (node && starts[node] == start)
      return createStringError(
          "a scope or a type in the debug information holds itself");
  }
  return Error::success();
}
