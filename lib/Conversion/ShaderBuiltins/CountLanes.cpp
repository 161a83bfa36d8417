//===- CountLanes.cpp - Finds how many lanes a subgroup has ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// OpenCL's SubgroupSize is the number of lanes that a subgroup really has, and
// Vulkan's is the most that it could have. Vulkan may leave any subgroup partly
// empty, for example by starting a new one at each row of the workgroup, so the
// first cannot be computed from the second. The lanes are counted instead, at
// the start of the kernel, where all of them are active.
//
//===----------------------------------------------------------------------===//

#include "Instructions.h"
#include "SpvDialect/Conversion/CallGraph.h"
#include "SpvDialect/Conversion/ShaderBuiltins/Passes.h"
#include "SpvDialect/Conversion/ShaderForm.h"
#include "SpvDialect/Dialect/IR/Enums.h"

namespace mlir::spv {
#define GEN_PASS_DEF_COUNTLANESPASS
#include "SpvDialect/Conversion/ShaderBuiltins/Passes.h.inc"
} // namespace mlir::spv

namespace mlir::spv::shader {

static bool readsLaneCount(Operation &op) {
  auto call = dyn_cast<LLVM::CallIntrinsicOp>(op);
  const EnumerantInfo *variable = call ? getReadVariable(call) : nullptr;
  return variable && BuiltIn(variable->value) == BuiltIn::SubgroupSize &&
         call.getResults() && call.getResults().getType().isInteger();
}

static Value countByBallot(Emitter &e) {
  Type word = e.getBuilder().getI32Type();
  Value scope = emitWord(e, kSubgroup);
  Value ballot =
      emitInstruction(e, Inst::GroupNonUniformBallot, VectorType::get(4, word),
                      {scope, e.constant(e.getBuilder().getI1Type(), 1)});
  return emitInstruction(e, Inst::GroupNonUniformBallotBitCount, word,
                         {scope, emitWord(e, kReduce), ballot});
}

/// Each lane adds one to its subgroup's element of `counters`.
static Value countInMemory(Emitter &e, LLVM::GlobalOp counters) {
  Type word = e.getBuilder().getI32Type();
  auto turn = [&](Value slot, Value count, MutableArrayRef<Value> state) {
    Value takesPart = e.ult(slot, count);
    auto update = [&](LLVM::AtomicBinOp operation, int64_t operand) {
      return e.ifThen(takesPart, state[0], [&] {
        Value counter =
            e.elementAddress(e.create<LLVM::AddressOfOp>(counters), word, slot);
        return SmallVector<Value>{e.create<LLVM::AtomicRMWOp>(
            operation, counter, emitWord(e, operand),
            LLVM::AtomicOrdering::monotonic, "workgroup")};
      })[0];
    };
    update(LLVM::AtomicBinOp::xchg, 0);
    emitBarrier(e);
    update(LLVM::AtomicBinOp::add, 1);
    emitBarrier(e);
    state[0] = update(LLVM::AtomicBinOp::add, 0);
  };
  Value id = readVariable(e, "SubgroupId");
  return takeTurns(e, id, readVariable(e, "NumSubgroups"), {emitWord(e, 0)},
                   turn)[0];
}

namespace {
struct CountLanes : impl::CountLanesPassBase<CountLanes> {
  using Base::Base;

  void runOnOperation() override {
    mlir::ModuleOp module = getOperation();
    llvm::MapVector<Operation *, SmallVector<Operation *>> readsByFunction;
    for (auto function : module.getOps<LLVM::LLVMFuncOp>())
      for (Operation &op : function.getOps())
        if (readsLaneCount(op))
          readsByFunction[function].push_back(&op);
    if (readsByFunction.empty())
      return markAllAnalysesPreserved();

    Helpers helpers(module);
    CallGraph graph(module);
    Type word = IntegerType::get(&getContext(), 32);
    LLVM::GlobalOp counters, saved;
    if (!useBallot)
      counters = addGlobal(helpers, "__spv_lane_counters",
                           LLVM::LLVMArrayType::get(word, kSlots), kLocalSpace,
                           LLVM::Linkage::Internal);
    // Other functions find the count in a variable.
    if (!llvm::all_of(readsByFunction.keys(), [](Operation *function) {
          return isKernel(cast<LLVM::LLVMFuncOp>(function));
        }))
      saved = addGlobal(helpers, "__spv_lane_count", word, kInvocationSpace,
                        LLVM::Linkage::Internal);

    DenseSet<Operation *> readers = graph.findRunning(readsLaneCount);
    DenseMap<Operation *, Value> counts;
    for (LLVM::LLVMFuncOp kernel : graph.getKernels()) {
      if (!readers.contains(kernel))
        continue;
      Emitter e(&kernel.front().front(), helpers);
      counts[kernel] =
          useBallot ? countByBallot(e) : countInMemory(e, counters);
      if (saved)
        e.create<LLVM::StoreOp>(counts[kernel],
                                e.create<LLVM::AddressOfOp>(saved));
    }
    for (auto &[function, reads] : readsByFunction) {
      for (Operation *read : reads) {
        Emitter e(read, helpers);
        Value count = counts.lookup(function), old = read->getResult(0);
        if (!count)
          count =
              e.create<LLVM::LoadOp>(word, e.create<LLVM::AddressOfOp>(saved));
        old.replaceAllUsesWith(
            e.resize(count, legalize::getWidth(old.getType())));
        read->erase();
      }
    }
  }
};
} // namespace

} // namespace mlir::spv::shader
