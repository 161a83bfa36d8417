//===- InitializeWorkgroupMemory.cpp - Stores initial values --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Neither API gives workgroup memory a value. So the work-items of a group
// share the job of storing it, and meet at a barrier before the kernel starts.
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/Analysis/InitialBytes.h"
#include "SpvDialect/Kernel/Analysis/MemoryUse.h"
#include "SpvDialect/Kernel/Rewrite/Addresses.h"
#include "SpvDialect/Kernel/Rewrite/Inlining.h"
#include "SpvDialect/Kernel/Rewrite/WorkItems.h"
#include "SpvDialect/Transforms/Common/Passes.h"
#include "mlir/IR/IRMapping.h"

namespace mlir::spv {
#define GEN_PASS_DEF_INITIALIZEWORKGROUPMEMORYPASS
#include "SpvDialect/Transforms/Common/Passes.h.inc"

static bool needsInitialization(LLVM::GlobalOp global) {
  return global.getAddrSpace() == kLocalSpace && hasInitialValue(global);
}

namespace {
class Initializer {
public:
  explicit Initializer(mlir::ModuleOp module)
      : module(module), graph(module), layout(module), meter(graph, layout) {}

  void run();

private:
  SmallVector<LLVM::GlobalOp> findVariables(LLVM::LLVMFuncOp kernel);
  void stopExporting(const SetVector<LLVM::GlobalOp> &variables);
  LLVM::GlobalOp getConstantCopy(LLVM::GlobalOp variable);
  void storeTogether(Emitter &emit, LLVM::GlobalOp variable,
                     GroupPosition position);

  mlir::ModuleOp module;
  CallGraph graph;
  LLVMLayout layout;
  MemoryMeter meter;
  DenseMap<Operation *, LLVM::GlobalOp> constantCopies;
};
} // namespace

/// The variables with an initial value that `kernel` can reach.
SmallVector<LLVM::GlobalOp>
Initializer::findVariables(LLVM::LLVMFuncOp kernel) {
  SetVector<LLVM::GlobalOp> reached(llvm::from_range,
                                    meter.measure(kernel).globals);
  for (size_t next = 0; next < reached.size(); ++next)
    for (auto address : LLVM::GlobalOp(reached[next])
                            .getInitializerRegion()
                            .getOps<LLVM::AddressOfOp>())
      if (auto global = graph.getSymbols().lookup<LLVM::GlobalOp>(
              address.getGlobalNameAttr().getAttr()))
        reached.insert(global);
  return llvm::filter_to_vector(reached, needsInitialization);
}

LLVM::GlobalOp Initializer::getConstantCopy(LLVM::GlobalOp variable) {
  LLVM::GlobalOp &copy = constantCopies[variable];
  if (copy)
    return copy;
  copy = variable.clone();
  copy.setSymName((variable.getSymName() + ".initial").str());
  copy.setLinkage(LLVM::Linkage::Internal);
  copy.setAddrSpace(kConstantSpace);
  copy.setConstant(true);
  copy.removeDbgExprsAttr();
  copy->setDiscardableAttrs(ArrayRef<NamedAttribute>());
  graph.getSymbols().insert(copy, variable->getIterator());
  return copy;
}

void Initializer::storeTogether(Emitter &emit, LLVM::GlobalOp variable,
                                GroupPosition position) {
  uint64_t size = layout.getSize(variable.getType());
  uint64_t alignment =
      variable.getAlignment().value_or(layout.getAlignment(variable.getType()));
  // An array of numbers is stored as those, so that it keeps its type on
  // Vulkan.
  Type unit = variable.getType();
  while (auto array = dyn_cast<LLVM::LLVMArrayType>(unit))
    unit = array.getElementType();
  if (!unit.isIntOrFloat() ||
      unit.getIntOrFloatBitWidth() != 8 * layout.getSize(unit))
    unit = emit.getIntegerType(
        8 * llvm::MinAlign(4, llvm::MinAlign(size, alignment)));
  auto count = static_cast<int64_t>(size / layout.getSize(unit));
  alignment = llvm::MinAlign(alignment, layout.getSize(unit));

  Attribute literal = variable.getValueOrNull();
  bool isZero = startsBlank(variable) || (literal && isZeroLiteral(literal));
  emit.ifThen(emit.ult(position.index, count), [&] {
    emit.repeatUntil(position.index, [&](MutableArrayRef<Value> index) {
      auto locate = [&](LLVM::GlobalOp global) {
        return emit.elementAddress(emit.addressOf(global), unit, index[0]);
      };
      Value value = isZero ? emit.zero(unit)
                           : emit.create<LLVM::LoadOp>(
                                 unit, locate(getConstantCopy(variable)),
                                 unsigned(alignment));
      emit.create<LLVM::StoreOp>(value, locate(variable), unsigned(alignment));
      index[0] = emit.add(index[0], position.count);
      return emit.compare(Predicate::uge, index[0], count);
    });
  });
}

/// An address in workgroup memory is no constant, so one work-item computes a
/// value that holds addresses.
static void storeAlone(Emitter &emit, LLVM::GlobalOp variable,
                       GroupPosition position) {
  emit.ifThen(emit.eq(position.index, 0), [&] {
    Block *block = variable.getInitializerBlock();
    IRMapping copies;
    for (Operation &op : block->without_terminator())
      emit.clone(op, copies);
    emit.create<LLVM::StoreOp>(
        copies.lookup(block->getTerminator()->getOperand(0)),
        emit.addressOf(variable),
        unsigned(variable.getAlignment().value_or(0)));
  });
}

static void makeUndefined(LLVM::GlobalOp variable) {
  variable.removeValueAttr();
  variable.setConstant(false);
  Region &region = variable.getInitializerRegion();
  region.dropAllReferences();
  region.getBlocks().clear();
  ImplicitLocOpBuilder builder(variable.getLoc(), variable.getContext());
  builder.createBlock(&region);
  LLVM::ReturnOp::create(builder,
                         LLVM::UndefOp::create(builder, variable.getType()));
}

/// Whether anything but a store or a hint uses `address`, or an offset from it.
static bool mayBeRead(Value address) {
  return hasUse(address, llvm::IsaPred<LLVM::GEPOp>, [](OpOperand &use) {
    if (auto store = dyn_cast<LLVM::StoreOp>(use.getOwner()))
      return &use != &store.getAddrMutable();
    return !isa<LLVM::InvariantStartOp, LLVM::InvariantEndOp>(use.getOwner());
  });
}

/// An initial value that nothing can read needs no kernel to store it.
static void dropUnreadInitializers(mlir::ModuleOp module) {
  DenseSet<StringAttr> read;
  module.walk([&](LLVM::AddressOfOp address) {
    if (mayBeRead(address))
      read.insert(address.getGlobalNameAttr().getAttr());
  });
  for (auto global : module.getOps<LLVM::GlobalOp>())
    if (needsInitialization(global) &&
        !read.contains(global.getSymNameAttr()) &&
        llvm::is_contained({LLVM::Linkage::Internal, LLVM::Linkage::Private},
                           global.getLinkage()))
      makeUndefined(global);
}

/// A kernel in another binary would not store the initial values. So it must
/// fail to link with `variables`, and with the functions that lead to them.
void Initializer::stopExporting(const SetVector<LLVM::GlobalOp> &variables) {
  auto namesVariable = [&](Operation &op) {
    auto address = dyn_cast<LLVM::AddressOfOp>(op);
    return address &&
           variables.contains(graph.getSymbols().lookup<LLVM::GlobalOp>(
               address.getGlobalNameAttr().getAttr()));
  };
  DenseSet<Operation *> users = graph.findRunning(namesVariable);
  for (LLVM::LLVMFuncOp function : graph.getOthers())
    if (users.contains(function))
      function.setLinkage(LLVM::Linkage::Internal);
  for (LLVM::GlobalOp variable : variables)
    variable.setLinkage(LLVM::Linkage::Internal);
}

void Initializer::run() {
  SmallVector<SmallVector<LLVM::GlobalOp>> variablesByKernel;
  for (LLVM::LLVMFuncOp kernel : graph.getKernels())
    variablesByKernel.push_back(findVariables(kernel));

  CallGraph::Callers callers = graph.findCallers();
  SetVector<LLVM::GlobalOp> stored;
  for (auto [constKernel, variables] :
       llvm::zip_equal(graph.getKernels(), variablesByKernel)) {
    LLVM::LLVMFuncOp kernel = constKernel;
    if (variables.empty())
      continue;
    // A call from another kernel must not reset the memory.
    if (callers.contains(kernel))
      outlineBody(kernel, callers[kernel], graph.getSymbols());
    Emitter emit(&kernel.front().front());
    GroupPosition position = emitGroupPosition(emit, layout.getPointerWidth());
    for (LLVM::GlobalOp variable : variables) {
      if (variable.getInitializerRegion().getOps<LLVM::AddressOfOp>().empty())
        storeTogether(emit, variable, position);
      else
        storeAlone(emit, variable, position);
    }
    emitBarrier(emit);
    stored.insert_range(variables);
  }
  llvm::for_each(stored, makeUndefined);
  stopExporting(stored);
  dropUnreadInitializers(module);
}

namespace {
struct InitializeWorkgroupMemory
    : impl::InitializeWorkgroupMemoryPassBase<InitializeWorkgroupMemory> {
  LogicalResult run(mlir::ModuleOp module) override {
    if (llvm::none_of(module.getOps<LLVM::GlobalOp>(), needsInitialization))
      markAllAnalysesPreserved();
    else
      Initializer(module).run();
    return success();
  }
};
} // namespace

} // namespace mlir::spv
