//===- Variables.cpp - The typed arrays that stand for roots --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Variables.h"

#include "SpvDialect/Dialect/IR/Enums.h"
#include "SpvDialect/Kernel/Analysis/InitialBytes.h"
#include "SpvDialect/Kernel/Analysis/MemoryUse.h"
#include "SpvDialect/Kernel/IR/ABI.h"
#include "SpvDialect/Support/Prefetch.h"

#include <set>

namespace mlir::spv::pointers {

/// Offsets have 32 bits and a sign.
constexpr uint64_t kMaxSize = uint64_t(1) << 31;
/// What one constant instruction can list.
constexpr uint64_t kMaxInitializedUnits = 65532;

Variables::Variables(ModuleOp module, CallGraph &graph, Roots &roots,
                     LLVMLayout &layout, const TargetEnv &target,
                     bool shareViews)
    : target(target), module(module), graph(graph), roots(roots),
      layout(layout), variables(roots.getAll().size()),
      offsets(roots.getAll().size()),
      oldGlobals(module.getOps<LLVM::GlobalOp>()), shareViews(shareViews) {
  for (auto [id, root] : llvm::enumerate(roots.getAll())) {
    Variable &variable = (*this)[id];
    variable.memory = root.memory;
    variable.members.push_back(id);
  }
}

bool Variables::canStore(Memory memory, Type scalar) const {
  if (!scalar.isIntOrFloat())
    return memory == Memory::Private;
  unsigned width = scalar.getIntOrFloatBitWidth();
  if (width == 32)
    return true;
  if (memory == Memory::UniformBuffer || memory == Memory::PushConstants)
    return false;
  bool isFloat = isa<FloatType>(scalar);
  if (width == 64)
    return isFloat || target.prefers(Capability::Int64);
  if (!isFloat &&
      !target.prefers(width == 8 ? Capability::Int8 : Capability::Int16))
    return false;
  if (!llvm::is_contained(
          {Memory::Globals, Memory::StorageBuffer, Memory::Device}, memory))
    return true;
  return target.prefers(width == 8 ? Capability::StorageBuffer8BitAccess
                                   : Capability::StorageBuffer16BitAccess);
}

//===----------------------------------------------------------------------===//
// Planning
//===----------------------------------------------------------------------===//

LogicalResult Variables::place(Variable &variable) {
  // The reflection need not spell the zeros at the end. So the blank variables
  // come last, after the large ones, which may be mostly zeros.
  constexpr uint64_t kLargeSize = 1 << 20;
  auto getRank = [&](RootId id) {
    auto global = dyn_cast_or_null<LLVM::GlobalOp>(roots[id].definition);
    return !global || startsBlank(global) ? 2
                                          : int{roots[id].size > kLargeSize};
  };
  auto append = [&](RootId id, uint64_t &end) -> LogicalResult {
    const Root &root = roots[id];
    offsets[id] = llvm::alignTo(end, root.alignment);
    if (root.size > kMaxSize || offsets[id] + root.size > kMaxSize)
      return emitError(
          root.definition->getLoc(),
          "this variable takes its memory past the limit of 2 GiB");
    end = offsets[id] + root.size;
    return success();
  };
  auto getKernel = [&](RootId id) -> Operation * {
    auto slot = dyn_cast_or_null<LLVM::AllocaOp>(roots[id].definition);
    auto function = slot ? slot->getParentOfType<LLVM::LLVMFuncOp>() : nullptr;
    return function && isKernel(function) ? function : nullptr;
  };
  for (int rank : {0, 1, 2})
    for (RootId id : variable.members)
      if (getRank(id) == rank && !getKernel(id) &&
          failed(append(id, variable.size)))
        return failure();

  // An invocation runs one kernel, so the kernels' own variables can overlap.
  uint64_t commonSize = variable.size;
  llvm::SmallDenseMap<Operation *, uint64_t> ends;
  for (RootId id : variable.members) {
    if (Operation *kernel = getKernel(id)) {
      uint64_t &end = ends.try_emplace(kernel, commonSize).first->second;
      if (failed(append(id, end)))
        return failure();
      variable.size = std::max(variable.size, end);
    }
  }
  return success();
}

/// The type that every access has, or has the lanes of; or null.
Type Variables::findCommonScalar(const Variable &variable) {
  Type scalar = getElementTypeOrSelf(variable.accesses.front()->type);
  uint64_t size = layout.getSize(scalar);
  for (const VariableAccess *access : variable.accesses)
    if (getElementTypeOrSelf(access->type) != scalar ||
        access->alignment < size)
      return nullptr;
  return canStore(variable.memory, scalar) ? scalar : nullptr;
}

/// The longest vector of `scalar` that an access of vectors moves whole. An
/// atomic needs scalars, and each row of a matrix must start a unit.
Type Variables::widenUnit(const Variable &variable, Type scalar) {
  uint64_t size = layout.getSize(scalar), widest = size, limit = 4 * size;
  for (const VariableAccess *access : variable.accesses) {
    if (access->rowAlignment)
      limit = std::min({limit, access->alignment, access->rowAlignment});
    else if (access->isAtomic || isa<spvk::InstOp>(access->op))
      return scalar;
    if (isa<VectorType>(access->type) && getMemberCount(access->type) != 3)
      if (uint64_t whole = layout.getSize(access->type);
          access->alignment >= whole)
        widest = std::max(widest, whole);
  }
  auto lanes = static_cast<int64_t>(std::min(widest, limit) / size);
  return lanes > 1 ? VectorType::get(lanes, scalar) : scalar;
}

LogicalResult Variables::chooseUnit(Variable &variable) {
  Builder builder(module);
  Type word = builder.getI32Type();
  switch (variable.memory) {
  case Memory::Globals:
  case Memory::StorageBuffer:
  case Memory::Device:
    return success();
  case Memory::UniformBuffer:
    // An array in a uniform buffer has a stride of 16.
    variable.unit = VectorType::get(4, word);
    return success();
  case Memory::PushConstants:
    variable.unit = word;
    return success();
  default:
    break;
  }
  if (Type scalar = findCommonScalar(variable)) {
    variable.unit = widenUnit(variable, scalar);
    return success();
  }

  // Where others can see the memory, a store must not touch its neighbours.
  const VariableAccess *atomic = nullptr;
  uint64_t size = 4;
  for (const VariableAccess *access : variable.accesses) {
    if (!getElementTypeOrSelf(access->type).isIntOrFloat())
      return emitError(access->op->getLoc(), "a value of type ")
             << access->type
             << " can only be kept in a private variable that "
                "holds nothing else";
    if (variable.isUnshared() || !access->writes)
      continue;
    size =
        llvm::MinAlign(size, llvm::MinAlign(access->alignment,
                                            layout.getStoreSize(access->type)));
  }
  for (const VariableAccess *access : variable.accesses) {
    if (!variable.isUnshared() && access->isAtomic &&
        (!atomic || access->type.isInteger(64)))
      atomic = access;
  }
  Type narrow = builder.getIntegerType(8 * size);
  variable.unit = atomic                              ? atomic->type
                  : canStore(variable.memory, narrow) ? narrow
                                                      : word;
  // A store to part of a word is an atomic.
  if (!variable.isUnshared() && variable.unit == narrow)
    variable.unit = widenUnit(variable, narrow);
  return success();
}

LogicalResult Variables::assignTags() {
  SmallVector<Variable *> tagged;
  for (auto [id, variable] : llvm::enumerate(variables))
    if (roots[id].needsTag && variable.memory < Memory::Device)
      tagged.push_back(&variable);
  bool isNarrow = layout.getPointerWidth() == 32;
  if (isNarrow)
    tagShift = 32 - std::max(llvm::bit_width(tagged.size()), 1);
  for (auto [index, variable] : llvm::enumerate(tagged)) {
    variable->tag = (index + 1) | (isNarrow ? 0 : kTagMark << 24);
    limitSize(variable->members.front());
    if (variable->size >> tagShift)
      return emitError(roots[variable->members.front()].definition->getLoc(),
                       "32-bit pointers cannot tell this variable from the "
                       "others whose addresses are taken; compile for spirv64");
  }
  return success();
}

/// Lets the host choose the address of each buffer argument that is observed.
void Variables::makeUpAddresses() {
  llvm::MapVector<Operation *, DenseMap<Attribute, Variable *>> observed;
  for (auto [id, root] : llvm::enumerate(roots.getAll()))
    if (root.isObserved && root.memory == Memory::StorageBuffer)
      if (StringAttr kernel = root.argumentOf)
        observed[graph.getSymbols().lookup(kernel)][root.binding] =
            &variables[id];
  if (observed.empty())
    return;

  uint32_t nextId = getFreeSpecId(module);
  for (const auto &[function, byBinding] : observed) {
    abi::Kernel kernel = getEntryPoint(cast<LLVM::LLVMFuncOp>(function));
    for (abi::Argument &argument : kernel.arguments) {
      if (argument.kind != abi::Kind::Buffer || !argument.binding)
        continue;
      Variable *variable = byBinding.lookup(
          spvk::BindingAttr::get(module.getContext(), *argument.binding));
      if (!variable || variable->addressId)
        continue;
      variable->addressId = nextId;
      argument.madeUpAddress = {nextId, getBase(*variable)};
      nextId += 2;
    }
    spvk::kEntryPoint.set(function, kernel);
  }
}

LogicalResult Variables::initialize(Variable &variable) {
  auto getAddress = [&](LLVM::AddressOfOp address) {
    RootId root = roots.getRoot(address);
    return getBase((*this)[root]) + offsets[root];
  };
  // In this order only true gaps count against the budget.
  auto ascending = llvm::to_vector(variable.members);
  llvm::sort(ascending, [&](RootId lhs, RootId rhs) {
    return offsets[lhs] < offsets[rhs];
  });
  for (RootId id : ascending) {
    auto global = dyn_cast_or_null<LLVM::GlobalOp>(roots[id].definition);
    if (!global)
      continue;
    if (variable.memory == Memory::Workgroup)
      continue;
    if (failed(writeInitializer(global, offsets[id], variable.initialBytes,
                                layout, initializerBudget, getAddress)))
      return failure();
    if (variable.unit && !variable.initialBytes.empty() &&
        variable.size > kMaxInitializedUnits * layout.getSize(variable.unit))
      return emitError(global.getLoc(), "the variable ")
             << global.getSymNameAttr()
             << " is too large for each invocation to have a copy";
  }
  return success();
}

LogicalResult Variables::plan() {
  for (Variable &variable : variables) {
    variable.isWritten =
        llvm::any_of(variable.accesses, [](const VariableAccess *access) {
          return access->writes;
        });
    if (!variable.members.empty()) {
      Operation *first = roots[variable.members.front()].definition;
      if (first && llvm::none_of(variable.members, [&](RootId id) {
            return roots[id].leavesFunction ||
                   roots[id].definition->getParentOp() != first->getParentOp();
          }))
        variable.localSlot = first;
    }
    if (failed(place(variable)) ||
        (!variable.accesses.empty() && failed(chooseUnit(variable))))
      return failure();
  }
  if (failed(assignTags()))
    return failure();
  makeUpAddresses();
  return success(llvm::all_of(variables, [&](Variable &variable) {
    return succeeded(initialize(variable));
  }));
}

//===----------------------------------------------------------------------===//
// Making variables
//===----------------------------------------------------------------------===//

static unsigned getSpaceOf(Memory memory) {
  switch (memory) {
  case Memory::Workgroup:
  case Memory::SizedWorkgroup:
    return kLocalSpace;
  case Memory::Globals:
  case Memory::StorageBuffer:
    return kStorageBufferSpace;
  case Memory::UniformBuffer:
    return kUniformSpace;
  case Memory::PushConstants:
    return kPushConstantSpace;
  default:
    return kInvocationSpace;
  }
}

/// The host gives each launch its own arguments, so kernels can declare them
/// with the same variables.
bool Variables::sharesViews(const Variable &variable) const {
  return shareViews &&
         llvm::is_contained({Memory::StorageBuffer, Memory::UniformBuffer,
                             Memory::PushConstants},
                            variable.memory) &&
         roots[variable.members.front()].argumentOf;
}

/// How many units a view has, or 0 if only the host knows.
static uint64_t countUnits(const Variable &variable, uint64_t unitSize) {
  if (getSpaceOf(variable.memory) == kStorageBufferSpace ||
      variable.memory == Memory::SizedWorkgroup)
    return 0;
  uint64_t count =
      llvm::divideCeil(std::max<uint64_t>(variable.size, 1), unitSize);
  // NVIDIA's driver packs constant tables, and may read zeros from one that
  // does not start at a multiple of 16 bytes.
  if (count > 1 && variable.isUnshared() && !variable.initialBytes.empty())
    count = std::min(llvm::alignTo(count, llvm::divideCeil(16, unitSize)),
                     kMaxInitializedUnits);
  return count;
}

static Type getViewType(const Variable &variable, Type unit,
                        LLVMLayout &layout) {
  uint64_t count = countUnits(variable, layout.getSize(unit));
  return count == 1 && variable.isUnshared()
             ? unit
             : LLVM::LLVMArrayType::get(unit, count);
}

Operation *Variables::createGlobalView(Variable &variable, Type unit) {
  const Root &root = roots[variable.members.front()];
  Operation *first = root.definition;
  unsigned space = getSpaceOf(variable.memory);
  Type type = getViewType(variable, unit, layout);
  Operation **shared = sharesViews(variable)
                           ? &sharedViews[{space, type, root.binding}]
                           : nullptr;
  if (shared && *shared)
    return *shared;

  ImplicitLocOpBuilder builder(first->getLoc(), first);
  auto old = dyn_cast<LLVM::GlobalOp>(first);
  Type scalar = getElementTypeOrSelf(unit);
  Attribute value;
  if (variable.isUnshared() && !variable.initialBytes.empty()) {
    std::vector<uint8_t> &bytes = variable.initialBytes;
    uint64_t unitSize = layout.getSize(unit);
    bytes.resize(countUnits(variable, unitSize) * unitSize);
    auto dense = DenseElementsAttr::getFromRawBuffer(
        RankedTensorType::get(
            static_cast<int64_t>(bytes.size() / layout.getSize(scalar)),
            scalar),
        {reinterpret_cast<const char *>(bytes.data()), bytes.size()});
    value = type == scalar ? dense.getSplatValue<Attribute>() : dense;
  } else if (variable.isUnshared() &&
             llvm::any_of(variable.members, [&](RootId id) {
               return isa<LLVM::GlobalOp>(roots[id].definition);
             })) {
    value = LLVM::ZeroAttr::get(builder.getContext());
  }

  StringAttr stem = variable.memory == Memory::Globals
                        ? builder.getStringAttr("globals")
                    : shared ? builder.getStringAttr("argument")
                    : old    ? old.getSymNameAttr()
                             : builder.getStringAttr("private");
  std::string name;
  do
    name = (stem.getValue() + "." + Twine(nameCounts[stem]++)).str();
  while (graph.getSymbols().lookup(name));
  builder.setInsertionPoint(old ? first : first->getParentOp());
  auto view = LLVM::GlobalOp::create(builder, type, /*isConstant=*/false,
                                     LLVM::Linkage::Internal, name, value,
                                     /*alignment=*/0, space);
  if (variable.memory > Memory::Globals)
    view->setDiscardableAttrs(old->getDiscardableAttrDictionary());
  if (shared) {
    spvk::kArgumentOf.remove(view);
    *shared = view;
  }
  return view;
}

std::pair<Value, Type> Views::get(Emitter &emit, Variable &variable, Type unit,
                                  LLVMLayout &layout) {
  Type type = getViewType(variable, unit, layout);
  if (!variable.localSlot) {
    auto address = emit.create<LLVM::AddressOfOp>(
        LLVM::LLVMPointerType::get(emit.getContext(),
                                   getSpaceOf(variable.memory)),
        FlatSymbolRefAttr());
    unnamed.emplace_back(address, &variable, unit);
    return {address, type};
  }
  Operation *&view = variable.views[unit];
  if (!view) {
    auto builder = ImplicitLocOpBuilder::atBlockBegin(
        variable.localSlot->getLoc(),
        &variable.localSlot->getParentRegion()->front());
    view = LLVM::AllocaOp::create(
        builder, LLVM::LLVMPointerType::get(builder.getContext()), type,
        LLVM::ConstantOp::create(builder, builder.getI32Type(), 1));
  }
  return {view->getResult(0), type};
}

void Views::makeGlobals(Variables &variables) {
  for (auto [address, variable, unit] : unnamed)
    if (Operation *&view = variable->views[unit]; !view)
      view = variables.createGlobalView(*variable, unit);
}

void Views::nameGlobals() {
  for (auto [address, variable, unit] : unnamed)
    address.setGlobalNameAttr(FlatSymbolRefAttr::get(
        cast<LLVM::GlobalOp>(variable->views.lookup(unit)).getSymNameAttr()));
}

void Variables::addGlobalsResource(Variable &variable) {
  abi::Reflection shared = getSharedABI(module);
  abi::Resource resource;
  resource.name = "globals";
  resource.role = abi::Resource::Role::Globals;
  resource.size = llvm::alignTo(std::max<uint64_t>(variable.size, 1), 16);
  resource.data = std::move(variable.initialBytes);
  resource.binding.set = 1;
  for (const abi::Resource &other : shared.resources)
    if (other.binding.set == resource.binding.set)
      resource.binding.binding =
          std::max(resource.binding.binding, other.binding.binding + 1);
  for (Operation *view : llvm::make_second_range(variable.views)) {
    spvk::kBinding.set(view, resource.binding);
    spvk::kResource.set(view, abi::Resource());
    spvk::kRestrict.set(view);
  }
  llvm::StringMap<uint64_t> places;
  for (RootId id : variable.members)
    if (StringAttr name = spvk::kHostName.get(roots[id].definition))
      places[name] = offsets[id];
  llvm::erase_if(shared.variables, [&](const abi::Variable &listed) {
    return !places.contains(listed.name);
  });
  for (abi::Variable &listed : shared.variables) {
    listed.resource = shared.resources.size();
    listed.offset = places.at(listed.name);
  }
  shared.resources.push_back(std::move(resource));
  spvk::kABI.set(module, shared);
}

/// A view promises only what holds for each variable that shares it.
void Variables::markViews() {
  // The order does not matter, since each view is marked by itself.
  DenseSet<Operation *> aliased, written, all;
  for (Variable &variable : variables) {
    // Views alias each other.
    bool isAliased = (variable.isWritten && variable.views.size() > 1) ||
                     (sharesViews(variable) &&
                      !roots[variable.members.front()].isRestricted);
    for (Operation *view : llvm::make_second_range(variable.views)) {
      all.insert(view);
      if (isAliased)
        aliased.insert(view);
      if (variable.isWritten)
        written.insert(view);
    }
  }
  for (Operation *view : all) {
    if (aliased.contains(view))
      spvk::kRestrict.remove(view);
    if (!written.contains(view) && spvk::kRestrict.get(view))
      cast<LLVM::GlobalOp>(view).setConstant(true);
  }
}

void Variables::finish() {
  // A kernel may have many arguments, so each entry point is set only once.
  llvm::MapVector<Operation *, DenseSet<Attribute>> limitedBindings;
  DenseSet<Operation *> handles;
  bool hasGlobals = false;
  for (auto [id, variable] : llvm::enumerate(variables)) {
    Operation *old = roots[id].definition;
    if (variable.memory == Memory::Handles)
      handles.insert(old);
    if (variable.memory == Memory::Globals && !variable.views.empty()) {
      addGlobalsResource(variable);
      hasGlobals = true;
    }
    if (variable.memory != Memory::StorageBuffer || !limited.contains(id))
      continue;
    if (StringAttr kernel = roots[id].argumentOf)
      limitedBindings[graph.getSymbols().lookup(kernel)].insert(
          roots[id].binding);
  }
  if (!hasGlobals && !getSharedABI(module).variables.empty()) {
    abi::Reflection shared = getSharedABI(module);
    shared.variables.clear();
    spvk::kABI.set(module, shared);
  }
  for (const auto &[function, bindings] : limitedBindings) {
    abi::Kernel kernel = getEntryPoint(cast<LLVM::LLVMFuncOp>(function));
    for (abi::Argument &argument : kernel.arguments)
      if (argument.binding && bindings.contains(spvk::BindingAttr::get(
                                  module.getContext(), *argument.binding)))
        argument.maxSize = std::min(kMaxSize, uint64_t(1) << tagShift);
    spvk::kEntryPoint.set(function, kernel);
  }
  markViews();
  for (Operation *global : prefetchedOps(oldGlobals))
    if (!handles.contains(global))
      global->erase();
}

void reflectMemory(ModuleOp module) {
  CallGraph graph(module);
  LLVMLayout layout(module);
  MemoryMeter meter(graph, layout);
  DenseMap<std::pair<uint32_t, uint32_t>, uint32_t> resourceAt;
  for (auto [index, resource] : llvm::enumerate(getSharedABI(module).resources))
    resourceAt[{resource.binding.set, resource.binding.binding}] = index;

  for (LLVM::LLVMFuncOp function : graph.getKernels()) {
    const abi::Kernel &old = getEntryPoint(function);
    MemoryUse use = meter.measure(function);
    uint32_t pushConstantSize = old.pushConstantSize;
    std::set<uint32_t> resources;
    for (LLVM::GlobalOp global : use.globals) {
      spvk::BindingAttr binding = spvk::kBinding.get(global);
      if (binding && spvk::kResource.get(global))
        resources.insert(resourceAt.at(
            {binding.getValue().set, binding.getValue().binding}));
      // The source's own push constants are one more argument.
      if (global.getAddrSpace() == kPushConstantSpace)
        pushConstantSize = std::max<uint32_t>(pushConstantSize,
                                              layout.getSize(global.getType()));
    }
    // Most kernels have none of these, and a new attribute is costly.
    if (use.privateSize == old.privateSize &&
        use.workgroupSize == old.workgroupSize &&
        pushConstantSize == old.pushConstantSize &&
        llvm::equal(resources, old.resources))
      continue;
    abi::Kernel kernel = old;
    kernel.privateSize = use.privateSize;
    kernel.workgroupSize = use.workgroupSize;
    kernel.pushConstantSize = pushConstantSize;
    kernel.resources.assign(resources.begin(), resources.end());
    spvk::kEntryPoint.set(function, kernel);
  }
}

} // namespace mlir::spv::pointers
