//===- InlineDeviceFunctions.cpp - Inlines what needs its kernel ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A memref's type need not say where it lies, and collectives depend on the
// kernel's group size and control flow. Each call becomes a
// `scf.execute_region`, which can hold any body at any place.
//
//===----------------------------------------------------------------------===//

#include "UpstreamAttributes.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"

namespace mlir::spv {
#define GEN_PASS_DEF_INLINEDEVICEFUNCTIONSPASS
#include "SpvDialect/Conversion/GPUToSpv/Passes.h.inc"
} // namespace mlir::spv

using namespace mlir;
using namespace mlir::spv::device;

/// Nested calls can double the code at each level.
static constexpr uint64_t kMaxInlinedOps = 1 << 22;

static bool dependsOnKernel(Operation *op) {
  if (isa<memref::AllocOp, memref::AllocaOp>(op))
    return getSpace(cast<MemRefType>(op->getResultTypes()[0])) ==
           Space::Workgroup;
  return isa<gpu::AllReduceOp, gpu::DynamicSharedMemoryOp,
             gpu::SubgroupBroadcastOp, gpu::SubgroupReduceOp, cf::AssertOp>(op);
}

namespace {
struct Function {
  SmallVector<func::CallOp> calls;
  SmallVector<func::FuncOp> callers;
  bool isInlined = false;
  bool isVisited = false;
  /// Its ops once its own calls are inlined, or 0 before that is known.
  uint64_t size = 0;
  uint64_t ownSize = 0;
};

class Inliner {
public:
  explicit Inliner(ModuleOp module) : module(module), symbols(module) {}
  LogicalResult run();

private:
  func::FuncOp getCallee(func::CallOp call) {
    return symbols.lookup<func::FuncOp>(call.getCalleeAttr().getAttr());
  }
  void choose();
  LogicalResult measure(func::FuncOp root);
  void inlineInto(func::FuncOp function);

  ModuleOp module;
  SymbolTable symbols;
  DenseMap<Operation *, Function> functions;
};

struct InlineDeviceFunctionsPass
    : Stage<
          spv::impl::InlineDeviceFunctionsPassBase<InlineDeviceFunctionsPass>> {
  LogicalResult run(ModuleOp module) override { return Inliner(module).run(); }
};
} // namespace

void Inliner::choose() {
  for (auto function : module.getOps<func::FuncOp>())
    functions.try_emplace(function);
  SmallVector<func::FuncOp> dependent;
  for (auto function : module.getOps<func::FuncOp>()) {
    Function &info = functions[function];
    function.walk([&](Operation *op) {
      ++info.ownSize;
      if (auto call = dyn_cast<func::CallOp>(op)) {
        info.calls.push_back(call);
        functions[getCallee(call)].callers.push_back(function);
      }
      if (dependsOnKernel(op) && !std::exchange(info.isInlined, true))
        dependent.push_back(function);
    });
  }
  while (!dependent.empty())
    for (func::FuncOp caller : functions[dependent.pop_back_val()].callers)
      if (!std::exchange(functions[caller].isInlined, true))
        dependent.push_back(caller);
  for (auto function : module.getOps<func::FuncOp>())
    functions[function].isInlined |=
        !function.isExternal() &&
        llvm::any_of(llvm::concat<const Type>(function.getArgumentTypes(),
                                              function.getResultTypes()),
                     llvm::IsaPred<MemRefType, gpu::MMAMatrixType>);
}

/// Finds recursion and excessive growth before anything is copied.
LogicalResult Inliner::measure(func::FuncOp root) {
  SmallVector<std::pair<Function *, unsigned>> path = {{&functions[root], 0}};
  while (!path.empty()) {
    auto &[info, next] = path.back();
    info->isVisited = true;
    if (next == info->calls.size()) {
      info->size = info->ownSize;
      path.pop_back();
      continue;
    }
    func::CallOp call = info->calls[next];
    Function &callee = functions[getCallee(call)];
    if (callee.isInlined && !callee.size) {
      if (callee.isVisited)
        return emitError(call.getLoc(), "this call of ")
               << call.getCalleeAttr()
               << " is recursive, which SPIR-V forbids; use a loop";
      path.emplace_back(&callee, 0);
      continue;
    }
    ++next;
    info->ownSize += callee.isInlined ? callee.size : 0;
    if (callee.isInlined && info->ownSize > kMaxInlinedOps)
      return emitError(call.getLoc(), "inlining this call gives over ")
             << kMaxInlinedOps << " ops; use loops for repeated calls";
  }
  return success();
}

void Inliner::inlineInto(func::FuncOp function) {
  SmallVector<Operation *> calls = collect<func::CallOp>(function);
  while (!calls.empty()) {
    auto call = cast<func::CallOp>(calls.pop_back_val());
    func::FuncOp callee = getCallee(call);
    if (!functions[callee].isInlined)
      continue;
    ValueRange results = DeviceBuilder(call).execute(
        callee.getBody(), call.getOperands(), call.getResultTypes());
    auto copy = cast<scf::ExecuteRegionOp>(call->getPrevNode());
    llvm::append_range(calls, collect<func::CallOp>(copy));
    replaceOp(call, results);
    // A chain of calls would otherwise nest as deep as it is long.
    if (copy.getRegion().hasOneBlock() &&
        isa<scf::YieldOp>(copy.getRegion().front().back())) {
      Block &body = copy.getRegion().front();
      copy->getBlock()->getOperations().splice(copy->getIterator(),
                                               body.getOperations(),
                                               body.begin(), --body.end());
      replaceOp(copy, body.back().getOperands());
    }
  }
}

LogicalResult Inliner::run() {
  choose();
  SmallVector<func::FuncOp> kept, dropped;
  for (auto function : module.getOps<func::FuncOp>())
    (functions[function].isInlined && function.isPrivate() ? dropped : kept)
        .push_back(function);
  // Kernels that share helpers each get a copy, so the limit is the module's.
  uint64_t growth = 0;
  for (func::FuncOp function : kept) {
    if (failed(measure(function)))
      return failure();
    for (func::CallOp call : functions[function].calls)
      if (const Function &callee = functions[getCallee(call)]; callee.isInlined)
        growth += callee.size;
    if (growth > kMaxInlinedOps)
      return emitError(function.getLoc(),
                       "inlining the calls of this and the earlier functions "
                       "exceeds the limit of ")
             << kMaxInlinedOps << " ops; compile fewer kernels at once";
  }
  for (func::FuncOp function : kept)
    inlineInto(function);
  for (func::FuncOp function : dropped)
    function.erase();
  return success();
}
