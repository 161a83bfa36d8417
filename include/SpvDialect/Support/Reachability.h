//===- Reachability.h - What each of many roots reaches ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Many kernels may share many helpers, so a walk from each kernel would take
// quadratic time. But a pass wants only a few of the nodes, such as variables.
// Each node therefore gets shortcuts that skip the unwanted nodes below it:
//
//   kernel -> f -> g -> h -> variable      becomes      kernel -> variable
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_SUPPORT_REACHABILITY_H
#define SPVDIALECT_SUPPORT_REACHABILITY_H

#include "mlir/IR/Operation.h"
#include "llvm/ADT/SetVector.h"

#include <functional>

namespace mlir::spv {

/// Finds the wanted nodes that a root reaches in a graph of symbols, which may
/// have cycles. Asks for the successors of each node only once.
class Reachability {
public:
  using Nodes = SmallVector<Operation *, 2>;

  Reachability(std::function<Nodes(Operation *)> getSuccessors,
               std::function<bool(Operation *)> isWanted)
      : getSuccessors(std::move(getSuccessors)), isWanted(std::move(isWanted)) {
  }

  /// The wanted nodes among `root` and all that it reaches, each once.
  SmallVector<Operation *> find(Operation *root) {
    addShortcuts(root);
    llvm::SmallSetVector<Operation *, 16> reached;
    reached.insert(root);
    for (size_t next = 0; next < reached.size(); ++next)
      reached.insert_range(shortcuts.at(reached[next]));
    return llvm::filter_to_vector(reached, std::ref(isWanted));
  }

private:
  /// A node with more shortcuts is not skipped, since copying its list into
  /// each predecessor would be quadratic too.
  static constexpr size_t kMaxCopied = 32;

  void addShortcuts(Operation *root) {
    struct Visit {
      Operation *node;
      Nodes successors;
      size_t visited = 0;
    };
    SmallVector<Visit> stack;
    auto enter = [&](Operation *node) {
      // Until a node is finished, a cycle that leads back to it cannot skip it.
      if (shortcuts.try_emplace(node, Nodes{node}).second)
        stack.push_back({node, getSuccessors(node)});
    };
    enter(root);
    while (!stack.empty()) {
      Visit &visit = stack.back();
      if (visit.visited < visit.successors.size()) {
        enter(visit.successors[visit.visited++]);
        continue;
      }
      llvm::SmallSetVector<Operation *, 8> targets;
      for (Operation *successor : visit.successors) {
        const Nodes &further = shortcuts.at(successor);
        if (isWanted(successor) || further.size() > kMaxCopied)
          targets.insert(successor);
        else
          targets.insert_range(further);
      }
      shortcuts[visit.node].assign(targets.begin(), targets.end());
      stack.pop_back();
    }
  }

  std::function<Nodes(Operation *)> getSuccessors;
  std::function<bool(Operation *)> isWanted;
  DenseMap<Operation *, Nodes> shortcuts;
};

} // namespace mlir::spv

#endif // SPVDIALECT_SUPPORT_REACHABILITY_H
