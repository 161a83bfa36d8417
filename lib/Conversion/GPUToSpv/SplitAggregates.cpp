//===- SplitAggregates.cpp - Takes aggregate values apart -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each aggregate stands for the list of its leaves. Block arguments and selects
// are replaced by one for each leaf, and an extraction by the leaf itself, so
// that a descriptor's constants and pointers reach the accesses that use them.
//
//===----------------------------------------------------------------------===//

#include "DeviceBuilder.h"
#include "SpvDialect/Kernel/Analysis/ValueFlow.h"
#include "SpvDialect/Kernel/Rewrite/Simplify.h"
#include "mlir/Analysis/TopologicalSortUtils.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/RegionUtils.h"

namespace mlir::spv {
#define GEN_PASS_DEF_SPLITAGGREGATESPASS
#include "SpvDialect/Conversion/GPUToSpv/Passes.h.inc"
} // namespace mlir::spv

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::device;

/// Larger aggregates are not from a memref or a vector, and stay whole.
static constexpr size_t kMaxLeaves = 4096;

namespace {
struct Leaf {
  SmallVector<int64_t, 2> path;
  Type type;
};

class Splitter {
public:
  void run(Region &body);

private:
  /// Empty for a type that is not split.
  ArrayRef<Leaf> getLeaves(Type type);
  SmallVector<Value> getParts(Value value);
  size_t findLeaf(Type type, ArrayRef<int64_t> path);
  void rebuild(DeviceBuilder &builder, Value old, ArrayRef<Value> parts);
  void split(Operation *op);

  DenseMap<Type, std::vector<Leaf>> leaves;
  DenseMap<Value, SmallVector<Value>> parts;
};
} // namespace

ArrayRef<Leaf> Splitter::getLeaves(Type type) {
  if (!isAggregate(type))
    return {};
  auto [entry, isNew] = leaves.try_emplace(type);
  std::vector<Leaf> &found = entry->second;
  SmallVector<Leaf> open;
  if (isNew)
    open.push_back({{}, type});
  while (!open.empty()) {
    Leaf node = open.pop_back_val();
    if (!isAggregate(node.type)) {
      found.push_back(node);
      continue;
    }
    uint64_t count = getMemberCount(node.type);
    if (count == 0 || found.size() + open.size() + count > kMaxLeaves) {
      found.clear();
      break;
    }
    for (uint64_t member = count; member-- > 0;) {
      open.push_back({node.path, getMemberType(node.type, member)});
      open.back().path.push_back(static_cast<int64_t>(member));
    }
  }
  return found;
}

size_t Splitter::findLeaf(Type type, ArrayRef<int64_t> path) {
  ArrayRef<Leaf> all = getLeaves(type);
  return llvm::partition_point(
             all,
             [&](const Leaf &leaf) { return ArrayRef(leaf.path) < path; }) -
         all.begin();
}

SmallVector<Value> Splitter::getParts(Value value) {
  if (!isAggregate(value.getType()))
    return {value};
  auto [entry, isNew] = parts.try_emplace(value);
  if (!isNew)
    return entry->second;
  DeviceBuilder builder(value.getLoc(), value.getParentBlock());
  builder.setInsertionPointAfterValue(value);
  for (const Leaf &leaf : getLeaves(value.getType()))
    entry->second.push_back(
        value.getDefiningOp<LLVM::PoisonOp>()
            ? builder.make<LLVM::PoisonOp>(leaf.type)
            : LLVM::ExtractValueOp::create(builder, value, leaf.path));
  return entry->second;
}

/// For the users that need `old` whole.
void Splitter::rebuild(DeviceBuilder &builder, Value old, ArrayRef<Value> all) {
  Value whole = LLVM::PoisonOp::create(builder, old.getType());
  for (auto [leaf, part] : llvm::zip_equal(getLeaves(old.getType()), all))
    whole = LLVM::InsertValueOp::create(builder, whole, part, leaf.path);
  old.replaceAllUsesWith(whole);
  parts[whole] = SmallVector<Value>(all);
}

void Splitter::split(Operation *op) {
  if (auto extraction = dyn_cast<LLVM::ExtractValueOp>(op)) {
    Value container = extraction.getContainer();
    if (getLeaves(container.getType()).empty())
      return;
    SmallVector<Value> all = getParts(container);
    Value *first =
        &all[findLeaf(container.getType(), extraction.getPosition())];
    DeviceBuilder builder(op);
    if (size_t count = getLeaves(extraction.getType()).size())
      rebuild(builder, extraction, ArrayRef(first, count));
    else
      extraction.replaceAllUsesWith(*first);
    return;
  }
  ArrayRef<Leaf> all = op->getNumResults() == 1
                           ? getLeaves(op->getResultTypes()[0])
                           : ArrayRef<Leaf>();
  if (all.empty())
    return;

  DeviceBuilder builder(op);
  SmallVector<Value> made;
  if (auto insertion = dyn_cast<LLVM::InsertValueOp>(op)) {
    made = getParts(insertion.getContainer());
    // A chain of insertions would otherwise keep a list for each of its links.
    if (insertion.getContainer().hasOneUse())
      parts.erase(insertion.getContainer());
    llvm::copy(getParts(insertion.getValue()),
               &made[findLeaf(insertion.getType(), insertion.getPosition())]);
    parts[insertion] = std::move(made);
  } else if (auto select = dyn_cast<LLVM::SelectOp>(op)) {
    for (auto [ifTrue, ifFalse] : llvm::zip_equal(
             getParts(select.getTrueValue()), getParts(select.getFalseValue())))
      made.push_back(ifTrue == ifFalse
                         ? ifTrue
                         : builder.make<LLVM::SelectOp>(select.getCondition(),
                                                        ifTrue, ifFalse));
    rebuild(builder, select, made);
  } else if (DenseElementsAttr dense; isa<VectorType>(all[0].type) &&
                                      matchPattern(op, m_Constant(&dense))) {
    auto row = cast<VectorType>(all[0].type);
    auto numbers = llvm::to_vector(dense.getValues<Attribute>());
    for (size_t at = 0; at < numbers.size(); at += row.getNumElements())
      made.push_back(LLVM::ConstantOp::create(
          builder, row,
          DenseElementsAttr::get(
              row, ArrayRef(numbers).slice(at, row.getNumElements()))));
    rebuild(builder, op->getResult(0), made);
  }
}

void Splitter::run(Region &body) {
  SmallVector<Operation *> ops;
  SmallVector<BlockArgument> phis;
  for (Block *block : getBlocksSortedByDominance(body)) {
    for (Operation &op : *block)
      ops.push_back(&op);
    for (BlockArgument argument : block->getArguments())
      if (isPhi(argument) && !getLeaves(argument.getType()).empty())
        phis.push_back(argument);
  }
  for (BlockArgument phi : phis) {
    SmallVector<Value> made;
    for (const Leaf &leaf : getLeaves(phi.getType()))
      made.push_back(phi.getOwner()->addArgument(leaf.type, phi.getLoc()));
    DeviceBuilder builder(phi.getLoc(), phi.getOwner());
    rebuild(builder, phi, made);
  }
  for (Operation *op : ops)
    split(op);
  for (BlockArgument phi : phis)
    for (BlockOperand &edge : phi.getOwner()->getUses()) {
      SuccessorOperands operands = getEdgeOperands(edge);
      operands.append(getParts(operands[phi.getArgNumber()]));
    }
}

/// A simpler value for a phi, or for the arithmetic on a descriptor's fields.
static Value simplify(Value value) {
  if (isPhi(value))
    return getOnlyIncoming(value);
  Operation *op = value.getDefiningOp();
  return isa_and_present<LLVM::AddOp, LLVM::MulOp>(op) ? fold(op) : Value();
}

namespace {
struct SplitAggregatesPass
    : Stage<spv::impl::SplitAggregatesPassBase<SplitAggregatesPass>> {
  LogicalResult run(ModuleOp module) override {
    IRRewriter rewriter(&getContext());
    for (auto function : module.getOps<LLVM::LLVMFuncOp>()) {
      if (function.isExternal())
        continue;
      (void)eraseUnreachableBlocks(rewriter, function.getBody());
      Splitter().run(function.getBody());
      // The walk needs the users of a value after it has been replaced.
      std::pair<Value, Value> pending;
      auto flush = [&] {
        if (auto [old, simpler] = std::exchange(pending, {}); simpler)
          old.replaceAllUsesWith(simpler);
      };
      propagate(function, [&](Value value) {
        flush();
        if (!value.use_empty())
          pending = {value, simplify(value)};
        return pending.second != nullptr;
      });
      flush();
      // The old phis must go, and only the slower walk takes them off a switch.
      if (llvm::all_of(llvm::make_pointer_range(function.getBody()),
                       hasPlainEdges))
        eraseDeadValues(function.getBody());
      else
        (void)runRegionDCE(rewriter, function.getBody());
    }
    return success();
  }
};
} // namespace
