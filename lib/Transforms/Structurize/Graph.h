//===- Graph.h - The graph that the structurizer works on -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The graph takes the place of a function's branches, which are erased when it
// is built. `structurizeFunction` in Structurize.cpp calls the steps in order.
//
//===----------------------------------------------------------------------===//

#ifndef SPVDIALECT_LIB_TRANSFORMS_STRUCTURIZE_GRAPH_H
#define SPVDIALECT_LIB_TRANSFORMS_STRUCTURIZE_GRAPH_H

#include "Spills.h"
#include "SpvDialect/Dialect/IR/StructureOps.h"

#include <deque>

namespace mlir::spv::structurize {

/// SPIR-V's limit on the nesting of constructs.
inline constexpr unsigned kMaxNesting = 1023;
/// From this depth on, flat code is preferred to direct branches. Drivers have
/// lower limits than SPIR-V.
inline constexpr unsigned kPreferredNesting = 32;

/// How much an op depends on which invocations run it together.
enum class Convergence : uint8_t { None, Subgroup, Barrier };
/// The convergence of each function, by name.
using CalleeConvergence = DenseMap<StringAttr, Convergence>;
Convergence getConvergence(Operation *op, const CalleeConvergence &callees);

struct Node;

struct Edge {
  Node *from, *to;
  SmallVector<Value, 2> values;
};

/// How a block picks one of its edges.
struct Choice {
  /// Null for one edge or none.
  Value selector;
  /// A switch's literals, each with its edge. The default is edge 0.
  SmallVector<std::pair<int64_t, unsigned>, 0> cases;
  DenseI32ArrayAttr weights;
  LineAttr line;
};

/// A loop, or at depth 0 the function.
struct Loop {
  Loop *parent = nullptr;
  unsigned depth = 0;
  /// Holds the phis alone, and belongs to the parent loop.
  Node *head = nullptr;
  /// The only node with an edge back to the head.
  Node *continueTarget = nullptr;
  DenseI32ArrayAttr control;
};

struct Node {
  Node(Block *block, Location location, unsigned index)
      : block(block), location(location), index(index) {}

  Block *block;
  Location location;
  /// Its place in `Graph::nodes`, and in reverse post-order.
  unsigned index, order = 0;
  SmallVector<Edge *, 2> in, out;
  Choice choice;
  DenseI32ArrayAttr loopControl;
  Convergence convergence = Convergence::None;
  /// Whether it does nothing but leave the function, so that it may be copied.
  bool isReturn = false;

  Loop *loop = nullptr;
  /// The loop whose head it is.
  Loop *heads = nullptr;
  Node *dominator = nullptr;
  /// The size and the strongest convergence of all that it dominates.
  unsigned dominatedCount = 1;
  Convergence dominatedConvergence = Convergence::None;

  /// The tree in which code is written; see Nesting.cpp. A node is either an
  /// arm of the one branch that leads to it, or among some node's `joins`.
  bool isArm = false;
  SmallVector<Node *, 1> joins;
  unsigned treeSize = 1;
  /// Whether its tree has an edge to a join outside it, to a return outside it,
  /// and to its loop's continue target.
  bool reachesJoin = false, reachesReturn = false, reachesContinue = false;

  /// The loop in which its edges start.
  Loop *getInnerLoop() const { return heads ? heads : loop; }
};

inline bool isForward(const Edge *edge) {
  return edge->from->order < edge->to->order;
}

Loop *getCommonLoop(Loop *a, Loop *b);

class Graph {
public:
  Graph(FunctionOp function, const CalleeConvergence &callees);

  /// A node with a new, empty block.
  Node *addNode(Location location, Loop *loop, TypeRange arguments = {});
  Edge *addEdge(Node *from, Node *to, ValueRange values = {});
  /// Gives `to` the edges and the choice of `from`, which then leads to `to`.
  void moveBranch(Node *from, Node *to);
  /// Leaves no two edges with the same ends. Values can then be stored for an
  /// edge before its branch.
  void splitTwinEdges();
  void sort();
  void findDominators();
  Value getNumber(uint32_t number);

  FunctionOp function;
  std::deque<Node> nodes;
  std::deque<Loop> loops;
  SmallVector<Node *> order;
  /// The node that defines a convergence token, and one that uses it.
  SmallVector<std::pair<Node *, Node *>> tokenUses;
  Spills spills;
  /// Whether the graph has gained paths, which no invocation takes.
  bool hasNewPaths = false;

private:
  void takeBranch(Node &node, const DenseMap<Block *, Node *> &nodeOf);

  std::deque<Edge> edges;
  DenseMap<uint32_t, Value> numbers;
};

LogicalResult emitNestingError(Location location);

LogicalResult findLoops(Graph &graph);
void extendLoops(Graph &graph);
void planNesting(Graph &graph);
LogicalResult buildConstructs(Graph &graph);

} // namespace mlir::spv::structurize

#endif // SPVDIALECT_LIB_TRANSFORMS_STRUCTURIZE_GRAPH_H
