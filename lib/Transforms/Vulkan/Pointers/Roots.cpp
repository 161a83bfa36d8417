//===- Roots.cpp - Which variables each pointer can point into ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Roots.h"

#include "SpvDialect/Support/Reachability.h"

namespace mlir::spv::pointers {

/// Larger constants, and any past the total, go to a buffer.
constexpr uint64_t kMaxInlineConstant = 4096, kMaxInlineConstants = 32768;

bool canPointTo(unsigned space, Memory memory) {
  if (memory >= Memory::Null || space == kGenericSpace)
    return memory < Memory::Null;
  switch (memory) {
  case Memory::Private:
  case Memory::Handles:
    return space == kPrivateSpace || space == kInvocationSpace;
  case Memory::Workgroup:
  case Memory::SizedWorkgroup:
    return space == kLocalSpace;
  case Memory::Device:
    return space != kLocalSpace && space != kPrivateSpace;
  default:
    // Arguments and variables of the module can have private pointers.
    return space != kLocalSpace;
  }
}

GEPOffset getNarrowOffset(LLVM::GEPOp gep, LLVMLayout &layout) {
  GEPOffset offset = layout.getOffset(gep);
  for (auto &[index, stride] : offset.terms) {
    // A longer chain would be rare, and must not cost its length at each use.
    for (unsigned step = 0; step < 4; ++step) {
      Operation *op = index.getDefiningOp();
      if (!isa_and_present<LLVM::SExtOp, LLVM::ZExtOp, LLVM::ShlOp,
                           LLVM::MulOp>(op) ||
          getWidth(op->getOperand(0)) < 32)
        break;
      if (op->getNumOperands() == 2) {
        std::optional<APInt> known = getConstant(op->getOperand(1));
        if (!known || (isa<LLVM::ShlOp>(op) && known->uge(32)))
          break;
        uint64_t factor = known->getZExtValue();
        stride = static_cast<int64_t>(
            static_cast<uint64_t>(stride) *
            (isa<LLVM::ShlOp>(op) ? uint64_t(1) << factor : factor));
      }
      index = op->getOperand(0);
    }
  }
  return offset;
}

bool onlyTestsAlignment(LLVM::PtrToIntOp cast) {
  return llvm::all_of(cast->getUsers(), [](Operation *user) {
    std::optional<APInt> mask = isa<LLVM::AndOp>(user)
                                    ? getConstant(user->getOperand(1))
                                    : std::nullopt;
    return mask && mask->ult(16);
  });
}

static unsigned getGranule(const GEPOffset &offset) {
  uint64_t bits = offset.constant | (1 << Pointer::kMaxGranule);
  for (int64_t stride : llvm::make_second_range(offset.terms))
    bits |= stride;
  return llvm::countr_zero(bits);
}

Body::Body(LLVM::LLVMFuncOp function, SmallVector<Block *> blocks,
           LLVMLayout &layout)
    : function(function), blocks(std::move(blocks)) {
  for (Block *block : this->blocks) {
    llvm::copy_if(block->getArguments(), std::back_inserter(pointerArguments),
                  isPointer);
    for (Operation &op : *block)
      if (llvm::any_of(op.getResults(), isPointer) ||
          llvm::any_of(op.getOperands(), isPointer))
        pointerOps.push_back(&op);
  }
  hasAllocas = llvm::any_of(pointerOps, llvm::IsaPred<LLVM::AllocaOp>);
  granules.resize(pointerOps.size());
  for (auto [op, granule] : llvm::zip_equal(pointerOps, granules))
    if (auto gep = dyn_cast<LLVM::GEPOp>(op))
      granule = getGranule(getNarrowOffset(gep, layout));
}

Roots::Roots(CallGraph &graph, LLVMLayout &layout)
    : graph(graph), layout(layout), null(add(Memory::Null, nullptr, 0, 1)),
      foreign(add(Memory::Foreign, nullptr, 0, 1)),
      device(add(Memory::Device, nullptr, 0, 1)) {}

//===----------------------------------------------------------------------===//
// Roots
//===----------------------------------------------------------------------===//

RootId Roots::add(Memory memory, Operation *definition, uint64_t size,
                  uint64_t alignment) {
  // Whole words and vectors can then be accessed, wherever the root is placed.
  uint64_t natural = size ? std::clamp<uint64_t>(llvm::bit_floor(size), 4, 16)
                          : uint64_t(1) << Pointer::kMaxGranule;
  roots.push_back({memory, definition, size, std::max(alignment, natural)});
  leaders.push_back(leaders.size());
  if (definition)
    rootIds[definition] = leaders.back();
  return leaders.back();
}

RootId Roots::findLeader(RootId id) {
  while (leaders[id] != id)
    id = leaders[id] = leaders[leaders[id]];
  return id;
}

RootId Roots::getRoot(Operation *op) const {
  if (auto address = dyn_cast<LLVM::AddressOfOp>(op))
    op = graph.getSymbols().lookup(address.getGlobalNameAttr().getAttr());
  return rootIds.at(op);
}

static bool holdsHandles(Type type) {
  while (auto array = dyn_cast<LLVM::LLVMArrayType>(type))
    type = array.getElementType();
  return isa<LLVM::LLVMTargetExtType>(type);
}

FailureOr<Memory> Roots::chooseMemory(LLVM::GlobalOp global, uint64_t size) {
  auto refuse = [&] {
    return emitError(global.getLoc(), "the variable ")
           << global.getSymNameAttr();
  };
  unsigned space = global.getAddrSpace();
  if (global.getThreadLocal_() || space == kInvocationSpace)
    return Memory::Private;
  if (space == kPushConstantSpace)
    return Memory::PushConstants;
  if (spvk::kBinding.get(global))
    return holdsHandles(global.getType()) ? Memory::Handles
           : space == kUniformSpace       ? Memory::UniformBuffer
                                          : Memory::StorageBuffer;
  if (spvk::kSizeId.get(global))
    return Memory::SizedWorkgroup;
  bool isDefined = global.getValueOrNull() || global.getInitializerBlock() ||
                   global.getLinkage() != LLVM::Linkage::External;
  if (space == kLocalSpace && (isDefined || size > 0))
    return Memory::Workgroup;
  if (space == kLocalSpace)
    return refuse() << " has no size; take the memory as a kernel's argument "
                       "in address space 3";
  if (!isDefined)
    return refuse() << " is not defined, and Vulkan cannot link; compile this "
                       "together with the module that defines it";
  if (space == kGenericSpace || space > 6)
    return refuse() << " is in address space " << space
                    << "; put it in 1 (global), 2 (constant) or 3 (local)";
  if (spvk::kHostName.get(global) ||
      (!global.getConstant() && space != kConstantSpace))
    return Memory::Globals;
  if (size > kMaxInlineConstant || constantBytes + size > kMaxInlineConstants)
    return Memory::Globals;
  constantBytes += llvm::alignTo(size + 1, 16);
  return Memory::Constant;
}

static void readAttributes(LLVM::GlobalOp global, Root &root) {
  spvk::ResourceAttr resource = spvk::kResource.get(global);
  root.isArrayOfBuffers = root.memory == Memory::StorageBuffer && resource &&
                          resource.getValue().count != 1;
  root.isRestricted = bool(spvk::kRestrict.get(global));
  root.binding = spvk::kBinding.get(global);
  root.argumentOf = spvk::kArgumentOf.get(global);
}

/// Also adds the globals that its initializer leads to.
LogicalResult Roots::addGlobal(LLVM::AddressOfOp first) {
  SmallVector<LLVM::AddressOfOp> addresses = {first};
  for (size_t next = 0; next < addresses.size(); ++next) {
    LLVM::AddressOfOp address = addresses[next];
    auto global = graph.getSymbols().lookup<LLVM::GlobalOp>(
        address.getGlobalNameAttr().getAttr());
    if (!global)
      return emitError(address.getLoc(),
                       "SPIR-V has no address for the function '")
             << address.getGlobalName() << "'";
    if (!rootIds.contains(global)) {
      uint64_t size = layout.getSize(global.getType());
      FailureOr<Memory> memory = chooseMemory(global, size);
      if (failed(memory))
        return failure();
      RootId id = add(*memory, global, size, global.getAlignment().value_or(1));
      roots[id].leavesFunction = true;
      readAttributes(global, roots[id]);
      if (*memory == Memory::Globals) {
        globals = globals.value_or(id);
        leaders[id] = *globals;
      }
      llvm::append_range(
          addresses, global.getInitializerRegion().getOps<LLVM::AddressOfOp>());
    }
    if (next > 0)
      include(escapedForGood, rootIds[global]);
  }
  return success();
}

LogicalResult Roots::addAlloca(LLVM::AllocaOp slot) {
  std::optional<APInt> count = getConstant(slot.getArraySize());
  if (!count)
    return emitError(slot.getLoc(), "the size of this alloca is not a "
                                    "constant, which Vulkan needs");
  add(Memory::Private, slot,
      llvm::SaturatingMultiply(count->getLimitedValue(),
                               layout.getSize(slot.getElemType())),
      slot.getAlignment().value_or(1));
  return success();
}

//===----------------------------------------------------------------------===//
// The flow
//===----------------------------------------------------------------------===//

unsigned Roots::getNode(Value value) {
  auto [entry, isNew] = ids.try_emplace(value, nodes.size());
  if (isNew)
    nodes.emplace_back();
  return entry->second;
}

unsigned Roots::getResultNode(Operation *function) {
  auto [entry, isNew] = resultIds.try_emplace(function, nodes.size());
  if (isNew)
    nodes.emplace_back();
  return entry->second;
}

void Roots::connect(unsigned from, unsigned to, unsigned granule) {
  nodes[from].edges.push_back({to, granule});
}

/// Returns whether the set grew. It does not when `root` is merged instead.
bool Roots::include(SmallVectorImpl<RootId> &set, RootId root) {
  Memory memory = roots[root].memory;
  for (RootId other : set) {
    if (other == root)
      return false;
    if (roots[other].memory == memory && memory <= Memory::Globals) {
      RootId one = findLeader(root), two = findLeader(other);
      leaders[std::max(one, two)] = std::min(one, two);
      return false;
    }
  }
  set.push_back(root);
  return true;
}

void Roots::addRoot(unsigned id, RootId root, unsigned granule) {
  Node &node = nodes[id];
  if (!include(node.pointer.roots, root) && granule >= node.pointer.granule)
    return;
  node.pointer.granule = std::min(node.pointer.granule, granule);
  if (!std::exchange(node.isQueued, true))
    queue.push_back(id);
}

void Roots::propagate() {
  while (!queue.empty()) {
    Node &node = nodes[queue.pop_back_val()];
    node.isQueued = false;
    Pointer pointer = node.pointer;
    for (Edge edge : node.edges)
      for (RootId root : pointer.roots)
        addRoot(edge.to, root, std::min(pointer.granule, edge.granule));
  }
}

LogicalResult Roots::visit(Operation *op, unsigned granule,
                           FunctionFacts &facts) {
  auto flow = [&](Value from, Value to) {
    if (isPointer(to)) {
      unsigned source = getNode(from);
      connect(source, getNode(to));
    }
  };
  if (op->hasSuccessors()) {
    for (BlockOperand &edge : op->getBlockOperands())
      for (auto [from, to] :
           llvm::zip(getPassed(edge), edge.get()->getArguments()))
        flow(from.get(), to);
    return success();
  }
  Value result = op->getNumResults() ? op->getResult(0) : Value();
  if (result && !isPointer(result))
    result = nullptr;
  unsigned node = result ? getNode(result) : 0;

  if (LLVM::LLVMFuncOp callee = graph.getCallee(op)) {
    for (auto [from, to] : llvm::zip(op->getOperands(), callee.getArguments()))
      flow(from, to);
    if (result)
      connect(getResultNode(callee), node);
  } else if (isa<LLVM::ReturnOp>(op)) {
    unsigned returned = getResultNode(op->getParentOp());
    connect(getNode(op->getOperand(0)), returned);
  } else if (isa<LLVM::AllocaOp, LLVM::AddressOfOp>(op)) {
    auto slot = dyn_cast<LLVM::AllocaOp>(op);
    if (failed(slot ? addAlloca(slot) : addGlobal(cast<LLVM::AddressOfOp>(op))))
      return failure();
    RootId root = getRoot(op);
    addRoot(node, root, llvm::Log2_64(roots[root].alignment));
  } else if (auto gep = dyn_cast<LLVM::GEPOp>(op)) {
    connect(getNode(gep.getBase()), node, granule);
    if (!bitEnumContainsAll(gep.getNoWrapFlags(),
                            LLVM::GEPNoWrapFlags::inbounds))
      unboundedOffsets.push_back(gep);
  } else if (isa<LLVM::AddrSpaceCastOp, LLVM::BitcastOp, LLVM::SelectOp,
                 spvk::PickBufferOp>(op)) {
    for (Value operand : op->getOperands())
      if (isPointer(operand))
        flow(operand, result);
  } else if (isa<LLVM::ZeroOp>(op)) {
    addRoot(node, null, Pointer::kMaxGranule);
  } else if (auto compare = dyn_cast<LLVM::ICmpOp>(op)) {
    comparisons.push_back(compare);
  } else if (spvk::kDeviceAddress.get(op)) {
    addRoot(node, device, 0);
  } else if (isa<spvk::InstOp>(op) && result && op->getNumOperands() &&
             isPointer(op->getOperand(0))) {
    // The only such instruction is a cast, which may fail.
    flow(op->getOperand(0), result);
    addRoot(node, null, Pointer::kMaxGranule);
  } else if (result && !isa<LLVM::UndefOp, LLVM::PoisonOp>(op)) {
    facts.unknowns.push_back(result);
  } else if (isa<LLVM::InsertValueOp>(op)) {
    facts.escapes.push_back(&op->getOpOperand(1));
  } else if (auto cast = dyn_cast<LLVM::PtrToIntOp>(op);
             cast ? !onlyTestsAlignment(cast)
                  : isa<LLVM::StoreOp>(op) && isPointer(op->getOperand(0))) {
    facts.escapes.push_back(&op->getOpOperand(0));
  }
  return success();
}

void Roots::resolveUnknowns(LLVM::LLVMFuncOp kernel,
                            ArrayRef<Operation *> functions) {
  SmallVector<OpOperand *> escapes;
  SmallVector<Value> unknowns;
  for (Operation *function : functions) {
    llvm::append_range(escapes, functionFacts[function].escapes);
    llvm::append_range(unknowns, functionFacts[function].unknowns);
  }
  if (unknowns.empty())
    return;

  auto isFromHost = [&](Value address) {
    return llvm::any_of(get(address).roots, [&](RootId root) {
      return llvm::is_contained(
          {Memory::StorageBuffer, Memory::UniformBuffer, Memory::PushConstants},
          roots[root].memory);
    });
  };
  SmallVector<RootId> candidates = escapedForGood;
  bool storesToBuffer = false;
  for (OpOperand *escape : escapes) {
    for (RootId root : get(escape->get()).roots)
      include(candidates, root);
    auto store = dyn_cast<LLVM::StoreOp>(escape->getOwner());
    storesToBuffer |= store && isFromHost(store.getAddr());
  }
  auto usesAddresses = bool(spvk::kUsesAddresses.get(kernel));
  if (usesAddresses)
    include(candidates, device);

  for (Value unknown : unknowns) {
    unsigned node = ids.at(unknown);
    for (RootId root : candidates)
      if (canPointTo(getSpace(unknown), roots[root].memory))
        addRoot(node, root, 0);
    auto load = unknown.getDefiningOp<LLVM::LoadOp>();
    bool isForeign = nodes[node].pointer.roots.empty() ||
                     (load && !usesAddresses && !storesToBuffer &&
                      isFromHost(load.getAddr()));
    // Either way it may hold any number, and must keep it.
    addRoot(node, isForeign ? foreign : null, 0);
  }
}

/// An offset has 32 bits, which is enough for every access. But a pointer that
/// is compared, or becomes a number, may lie far outside its variable. With
/// null as a second root it is a number, and is computed in all its bits.
void Roots::widenFarPointers() {
  SetVector<unsigned> observed;
  for (LLVM::ICmpOp compare : comparisons)
    for (Value operand : compare->getOperands())
      observed.insert(ids.at(operand));
  for (FunctionFacts &facts : llvm::make_second_range(functionFacts))
    for (OpOperand *escape : facts.escapes)
      observed.insert(ids.at(escape->get()));
  if (observed.empty() || unboundedOffsets.empty())
    return;

  std::vector<SmallVector<unsigned, 1>> sources(nodes.size());
  for (auto [id, node] : llvm::enumerate(nodes))
    for (Edge edge : node.edges)
      sources[edge.to].push_back(id);
  for (size_t next = 0; next < observed.size(); ++next)
    observed.insert_range(sources[observed[next]]);
  for (LLVM::GEPOp gep : unboundedOffsets)
    if (unsigned node = ids.at(gep); observed.contains(node))
      addRoot(node, null, Pointer::kMaxGranule);
}

void Roots::markTags() {
  for (Node &node : nodes)
    for (RootId &root : node.pointer.roots)
      root = findLeader(root);
  auto mark = [&](ArrayRef<RootId> set) {
    for (RootId root : set)
      roots[findLeader(root)].needsTag = true;
  };
  auto observe = [&](ArrayRef<RootId> set) {
    mark(set);
    for (RootId root : set)
      roots[root].isObserved = true;
  };
  mark(escapedForGood);
  for (Node &node : nodes)
    if (node.pointer.roots.size() > 1)
      mark(node.pointer.roots);
  for (auto &[function, facts] : functionFacts) {
    for (OpOperand *escape : facts.escapes)
      observe(get(escape->get()).roots);

    for (Value unknown : facts.unknowns)
      for (RootId root : get(unknown).roots)
        roots[root].leavesFunction |=
            roots[root].definition &&
            roots[root].definition->getParentOp() != function;
    SmallVector<const Pointer *> passed;
    for (Value argument : function->getRegion(0).getArguments())
      if (isPointer(argument))
        passed.push_back(&get(argument));
    if (auto found = resultIds.find(function); found != resultIds.end())
      passed.push_back(&nodes[found->second].pointer);
    for (const Pointer *pointer : passed)
      for (RootId root : pointer->roots)
        roots[root].leavesFunction = true;
  }
  for (LLVM::ICmpOp compare : comparisons) {
    ArrayRef<RootId> lhs = get(compare.getLhs()).roots;
    ArrayRef<RootId> rhs = get(compare.getRhs()).roots;
    if (lhs != rhs || lhs.size() > 1) {
      observe(lhs);
      observe(rhs);
    }
  }
}

LogicalResult Roots::analyze(ArrayRef<Body> bodies) {
  size_t count = 0;
  for (const Body &body : bodies)
    count += body.pointerOps.size();
  nodes.reserve(count);
  ids.reserve(count);
  for (const Body &body : bodies) {
    FunctionFacts &facts = functionFacts[body.function];
    for (Value argument : body.pointerArguments)
      getNode(argument);
    for (auto [op, granule] :
         llvm::zip_equal(prefetchedOps(body.pointerOps), body.granules))
      if (failed(visit(op, granule, facts)))
        return failure();
  }
  propagate();

  // One launch can leave the address of a module's variable for the next.
  for (const Body &body : bodies)
    for (OpOperand *escape : functionFacts[body.function].escapes)
      for (RootId root : get(escape->get()).roots)
        if (llvm::is_contained({Memory::Constant, Memory::Globals},
                               roots[root].memory))
          include(escapedForGood, root);
  Reachability reachability(
      [&](Operation *function) {
        return Reachability::Nodes(
            graph.getCallees(cast<LLVM::LLVMFuncOp>(function)));
      },
      [&](Operation *function) {
        const FunctionFacts &facts = functionFacts[function];
        return !facts.escapes.empty() || !facts.unknowns.empty();
      });
  for (LLVM::LLVMFuncOp kernel : graph.getKernels())
    resolveUnknowns(kernel, reachability.find(kernel));
  widenFarPointers();
  propagate();
  markTags();
  for (auto [id, leader] : llvm::enumerate(leaders))
    leader = findLeader(id);
  return success();
}

} // namespace mlir::spv::pointers
