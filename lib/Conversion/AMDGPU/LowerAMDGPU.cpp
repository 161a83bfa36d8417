//===- LowerAMDGPU.cpp - The spv-lower-amdgpu pass ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Rules.h"
#include "SpvDialect/Conversion/AMDGPU/Passes.h"

namespace mlir::spv {
#define GEN_PASS_DEF_LOWERAMDGPUPASS
#include "SpvDialect/Conversion/AMDGPU/Passes.h.inc"
} // namespace mlir::spv

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::vendor;

/// A barrier in two halves holds everyone at its second. Only number -1 is the
/// whole group's.
static Rewrite lowerSplitBarrier(Call &call) {
  std::optional<APInt> number = getConstant(call[0]);
  if (!number || !number->isAllOnes())
    return call.refuse() << "is on a named barrier, which SPIR-V lacks";
  return call.has("wait") ? lowerBarrier(call) : Rewrite::erase();
}

/// The whole device counts as one compute unit, whose id is 0.
static Rewrite lowerHardwareRegister(Call &call) {
  constexpr uint64_t kRegisterBits = 63, kHardwareId = 4;
  if ((call.getImmediate(0) & kRegisterBits) != kHardwareId)
    return call.refuse() << "can read only HW_ID";
  return call.emit.word(0);
}

static constexpr Rule kControlRules[] = {
    {"s.barrier", lowerBarrier},
    {"s.barrier.signal", lowerSplitBarrier},
    {"s.barrier.wait", lowerSplitBarrier},
    {"endpgm", lowerExit},
    {"s.getreg", lowerHardwareRegister},
    {"s.memtime", lowerClock},
    {"is.shared",
     [](Call &call) -> Rewrite {
       return emitIsIn(call.emit, call[0], kShared);
     }},
    {"is.private",
     [](Call &call) -> Rewrite {
       return emitIsIn(call.emit, call[0], kStack);
     }},
    {"addrspacecast.nonnull",
     [](Call &call) -> Rewrite {
       return Value(
           call.emit.create<LLVM::AddrSpaceCastOp>(call.getType(), call[0]));
     }},
    // Every access has finished when the next begins.
    {"s.waitcnt", dropHint},
    {"s.wait.*", dropHint},
    {"sched.*", dropHint},
    {"iglp.opt", dropHint},
    {"s.setprio*", dropHint},
    {"s.sleep*", dropHint},
    {"s.nop", dropHint},
    {"s.incperflevel", dropHint},
    {"s.decperflevel", dropHint},
    {"s.ttracedata*", dropHint},
    {"s.prefetch.data", dropHint},
    {"global.prefetch", dropHint},
    {"flat.prefetch", dropHint},
};

static constexpr StringLiteral
    kDescriptor = "takes a descriptor as numbers, in which no buffer can be "
                  "found; use 'llvm.amdgcn.make.buffer.rsrc'",
    kClusters = "belongs to clusters of groups, which SPIR-V lacks",
    kInactive = "computes in inactive lanes, which SPIR-V cannot";

static constexpr Refusal kRefusals[] = {
    {"image.*", "belongs to textures and images, which are not supported; read "
                "a buffer"},
    {"raw.buffer.*", kDescriptor},
    {"s.buffer.*", kDescriptor},
    {"struct.*", "indexes a buffer of records; use a raw buffer"},
    {"ds.gws.*",
     "belongs to grid-wide synchronization; split the kernel in two"},
    {"queue.ptr", "belongs to launches from the device; launch from the host"},
    {"kernarg.segment.ptr",
     "reads the kernel's arguments as memory; name the arguments"},
    {"cluster.*", kClusters},
    {"s.cluster.*", kClusters},
    {"set.inactive*", kInactive},
    {"strict.wwm", kInactive},
    {"wwm", kInactive},
};

static LogicalResult lower(ModuleOp module) {
  ArrayRef<Rule> tables[] = {
      amdgpu::getDispatchRules(),   kControlRules,
      amdgpu::getWaveRules(),       amdgpu::getBufferRules(),
      amdgpu::getArithmeticRules(), amdgpu::getMatrixRules()};
  IntrinsicSet set = {"amdgcn.", tables, kRefusals};
  SmallVector<Operation *> calls = findIntrinsics(module, set.prefix);
  if (failed(checkIntrinsics(calls, set)))
    return failure();
  FailureOr<unsigned> waveSize = amdgpu::findWaveSize(module, calls);
  return success(succeeded(waveSize) &&
                 succeeded(amdgpu::lowerAssembly(module)) &&
                 succeeded(amdgpu::foldDispatchLoads(module, calls)) &&
                 succeeded(amdgpu::splitBufferResources(module)) &&
                 succeeded(lowerIntrinsics(module, set, *waveSize)));
}

namespace {
struct LowerAMDGPUPass : spv::impl::LowerAMDGPUPassBase<LowerAMDGPUPass> {
  LogicalResult run(ModuleOp module) override { return lower(module); }
};
} // namespace
