//===- LowerNVPTX.cpp - NVVM's ids, barriers and memory -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Conversion/NVPTX/Passes.h"
#include "SpvDialect/Conversion/Vendor/Intrinsics.h"
#include "SpvDialect/Kernel/Analysis/Access.h"
#include "SpvDialect/Kernel/Analysis/ValueFlow.h"
#include "SpvDialect/Kernel/Rewrite/Parallel.h"
#include "SpvDialect/Kernel/Rewrite/Symbols.h"
#include "SpvDialect/Kernel/Rewrite/WorkItems.h"
#include "SpvDialect/Target/LLVMImport/Metadata.h"
#include "llvm/ADT/StringExtras.h"

namespace mlir::spv {
#define GEN_PASS_DEF_LOWERNVPTXPASS
#include "SpvDialect/Conversion/NVPTX/Passes.h.inc"
} // namespace mlir::spv

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::vendor;

constexpr unsigned kWarpSize = 32, kMaxBlockSize = 1024;

template <int64_t Number>
static Rewrite lowerNumber(Call &call) {
  return call.emit.constant(call.getType(), Number);
}

/// PTX gives ids and sizes a fourth dimension, which reads as zero.
template <BuiltIn Variable>
static Rewrite lowerRegister(Call &call) {
  return call.has("w") ? lowerNumber<0>(call) : lowerAxis<Variable>(call);
}

static Rewrite lowerLaneMask(Call &call) {
  Emitter &emit = call.emit;
  Value own = emit.shl(emit.word(1), call.getWarp().lane());
  if (call.has("eq"))
    return own;
  Value lower = emit.sub(own, 1);
  if (call.has("le") || call.has("gt"))
    lower = emit.bitOr(lower, own);
  return call.has("lt") || call.has("le") ? lower : emit.bitNot(lower);
}

/// A barrier with a count is the block's if the count is the block's size.
static Rewrite lowerBlockBarrier(Call &call) {
  Emitter &emit = call.emit;
  if (call.has("count")) {
    auto function = call.op->getParentOfType<LLVM::LLVMFuncOp>();
    ArrayRef<int32_t> sizes =
        function.getReqdWorkGroupSize().value_or(ArrayRef<int32_t>());
    if (sizes.empty() ||
        call.getImmediate(1) != llvm::product_of(sizes, uint64_t(1)))
      return call.refuse() << "is a barrier for a part of the block, which "
                              "SPIR-V lacks; synchronize the block or a warp";
  }
  emitBarrier(emit, /*ordersBuffers=*/true);
  if (!call.has("red"))
    return Rewrite::erase();
  Value scope = emit.word(Scope::Workgroup);
  Value vote = call.getOperands().back();
  if (call.has("popc"))
    return emit.instruction(
        Inst::GroupIAdd, call.getType(),
        {scope, emit.word(GroupOperation::Reduce), emit.resize(vote, 32)});
  return emit.instruction(call.has("and") ? Inst::GroupAll : Inst::GroupAny,
                          call.getType(), {scope, vote});
}

static StringRef getScope(const Call &call) {
  return getSyncScopeName(call.has("cta")   ? Scope::Workgroup
                          : call.has("sys") ? Scope::CrossDevice
                                            : Scope::Device);
}

static Rewrite lowerFence(Call &call) {
  call.emit.create<LLVM::FenceOp>(LLVM::AtomicOrdering::seq_cst,
                                  getScope(call));
  return Rewrite::erase();
}

static Rewrite lowerAtomic(Call &call) {
  using Op = LLVM::AtomicBinOp;
  // LLVM's back end takes these minima and maxima for signed.
  static constexpr std::pair<StringLiteral, Op> kOperations[] = {
      {"f", Op::fadd},       {"add", Op::add},  {"and", Op::_and},
      {"or", Op::_or},       {"xor", Op::_xor}, {"exch", Op::xchg},
      {"min", Op::min},      {"max", Op::max},  {"inc", Op::uinc_wrap},
      {"dec", Op::udec_wrap}};
  constexpr auto kRelaxed = LLVM::AtomicOrdering::monotonic;
  Emitter &emit = call.emit;
  for (auto [word, operation] : kOperations)
    if (call.has(word))
      return Value(emit.create<LLVM::AtomicRMWOp>(operation, call[0], call[1],
                                                  kRelaxed, getScope(call)));
  return emit.member(
      emit.create<LLVM::AtomicCmpXchgOp>(call[0], call[1], call[2], kRelaxed,
                                         kRelaxed, getScope(call)),
      0);
}

template <Space Memory>
static Rewrite lowerSpaceTest(Call &call) {
  return emitIsIn(call.emit, call[0], Memory);
}

static constexpr Rule kRules[] = {
    {"read.ptx.sreg.tid.*", lowerRegister<BuiltIn::LocalInvocationId>},
    {"read.ptx.sreg.ntid.*", lowerRegister<BuiltIn::WorkgroupSize>},
    {"read.ptx.sreg.ctaid.*", lowerRegister<BuiltIn::WorkgroupId>},
    {"read.ptx.sreg.nctaid.*", lowerRegister<BuiltIn::NumWorkgroups>},
    {"read.ptx.sreg.warpsize", lowerNumber<kWarpSize>},
    {"read.ptx.sreg.laneid",
     [](Call &call) -> Rewrite { return call.getWarp().lane(); }},
    {"read.ptx.sreg.lanemask.*", lowerLaneMask},
    {"read.ptx.sreg.warpid", lowerWarpIndex},
    {"read.ptx.sreg.nwarpid", lowerNumber<kMaxBlockSize / kWarpSize>},
    // The whole device counts as one multiprocessor.
    {"read.ptx.sreg.smid", lowerNumber<0>},
    {"read.ptx.sreg.nsmid", lowerNumber<1>},
    {"read.ptx.sreg.clock*", lowerClock},

    {"barrier.cta.sync.*", lowerBlockBarrier},
    {"barrier.cta.red.*", lowerBlockBarrier},
    {"membar.*", lowerFence},
    {"atomic.*", lowerAtomic},
    {"exit", lowerExit},

    {"isspacep.global", lowerSpaceTest<kGlobal>},
    {"isspacep.shared", lowerSpaceTest<kShared>},
    {"isspacep.local", lowerSpaceTest<kStack>},
    // Constants live in global memory.
    {"isspacep.const", lowerNumber<0>},
    {"move.*", [](Call &call) -> Rewrite { return call[0]; }},

    {"nanosleep", dropHint},
    {"prefetch.L*", dropHint},
    {"prefetch.global.*", dropHint},
    {"prefetch.local.*", dropHint},
    {"prefetchu.*", dropHint},
    {"applypriority.*", dropHint},
    {"discard.*", dropHint},
    {"pm.event.mask", dropHint},
    {"compiler.warn", dropHint},
    // Launches do not overlap, so the one before has always finished.
    {"griddepcontrol.*", dropHint},
};

static constexpr StringLiteral
    kTexture = "belongs to textures and surfaces, which are not supported; "
               "read a buffer",
    kHopper = "is an instruction of Hopper or later that SPIR-V lacks; compile "
              "for sm_80";

static constexpr Refusal kRefusals[] = {
    {"tex*", kTexture},
    {"tld4*", kTexture},
    {"txq.*", kTexture},
    {"suld.*", kTexture},
    {"sust.*", kTexture},
    {"suq.*", kTexture},
    {"istypep.*", kTexture},
    {"read.ptx.sreg.envreg*",
     "belongs to grid-wide synchronization; split the kernel in two"},
    {"barrier.cta.arrive.*", "arrives at a barrier without waiting, which "
                             "SPIR-V cannot; synchronize the block or a warp"},
    {"read.ptx.sreg.cluster*", kHopper},
    {"read.ptx.sreg.ncluster*", kHopper},
    {"barrier.cluster.*", kHopper},
    {"clusterlaunchcontrol.*", kHopper},
    {"cp.async.bulk.*", kHopper},
    {"fence.*", kHopper},
    {"getctarank*", kHopper},
    {"is_explicit_cluster", kHopper},
    {"mapa*", kHopper},
    {"setmaxnreg.*", kHopper},
    {"tcgen05.*", kHopper},
    {"wgmma.*", kHopper},
};

/// Answers libdevice's questions about the target: its architecture, and 0 for
/// all else, as NVPTX does by default.
static LogicalResult answerReflection(ModuleOp module) {
  SmallVector<Operation *> calls = findOps(module, [](Operation *op) {
    if (auto intrinsic = dyn_cast<LLVM::CallIntrinsicOp>(op))
      return intrinsic.getIntrin() == "llvm.nvvm.reflect";
    StringAttr name = isa<LLVM::CallOp>(op) ? getUsedSymbol(op) : nullptr;
    return name && name.getValue().starts_with("__nvvm_reflect");
  });
  for (Operation *op : calls) {
    auto address =
        op->getNumOperands() == 1 && isPointer(op->getOperand(0))
            ? getRoot(op->getOperand(0)).getDefiningOp<LLVM::AddressOfOp>()
            : nullptr;
    auto global =
        address ? module.lookupSymbol<LLVM::GlobalOp>(address.getGlobalName())
                : nullptr;
    auto question = global
                        ? dyn_cast_or_null<StringAttr>(global.getValueOrNull())
                        : nullptr;
    if (!question || op->getNumResults() != 1 ||
        !op->getResult(0).getType().isInteger())
      return emitError(op->getLoc(), "'__nvvm_reflect' takes a constant string "
                                     "and gives an integer");
    int64_t answer = 0;
    if (question.getValue().rtrim('\0') == "__CUDA_ARCH") {
      StringRef processor =
          op->getParentOfType<LLVM::LLVMFuncOp>().getTargetCpu().value_or("");
      if (!processor.consume_front("sm_") ||
          processor.consumeInteger(10, answer))
        answer = 80;
      answer *= 10;
    }
    (void)Rewrite(Emitter(op).constant(op->getResult(0).getType(), answer))
        .applyTo(op);
  }
  return success();
}

/// CUDA's `atomicAdd` and its kin are relaxed. clang spells them as `seq_cst`
/// only because LLVM's back end ignores the order of an `atomicrmw`. Code that
/// takes a lock or a ticket with one often lacks the fence that should follow,
/// so an update whose result is used still acquires.
static void relaxCUDAAtomics(ModuleOp module) {
  ArrayAttr producers = getMetadata(module, "llvm.ident");
  if (!producers || !producers
                         .walk([](StringAttr name) -> WalkResult {
                           return failure(name.getValue().contains("clang"));
                         })
                         .wasInterrupted())
    return;
  module.walk([](LLVM::AtomicRMWOp update) {
    if (update.getOrdering() == LLVM::AtomicOrdering::seq_cst &&
        !update.getSyncscope() && update.getBinOp() != LLVM::AtomicBinOp::xchg)
      update.setOrdering(update->use_empty() ? LLVM::AtomicOrdering::monotonic
                                             : LLVM::AtomicOrdering::acquire);
  });
}

namespace {
struct LowerNVPTXPass : spv::impl::LowerNVPTXPassBase<LowerNVPTXPass> {
  LogicalResult run(ModuleOp module) override {
    relaxCUDAAtomics(module);
    ArrayRef<Rule> rules = kRules;
    IntrinsicSet set = {"nvvm.", rules, kRefusals};
    return success(
        succeeded(answerReflection(module)) &&
        succeeded(checkIntrinsics(findIntrinsics(module, set.prefix), set)) &&
        succeeded(lowerIntrinsics(module, set, kWarpSize)));
  }
};
} // namespace
