//===- LowerDeviceLibraries.cpp - Replaces calls of known libraries -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Conversion/DeviceLibraries/Passes.h"

#include "LibraryCall.h"
#include "SpvDialect/Kernel/Rewrite/Parallel.h"
#include "SpvDialect/Kernel/Rewrite/Rewriting.h"
#include "SpvDialect/Kernel/Rewrite/Simplify.h"
#include "SpvDialect/Target/EmbeddedLibrary/Import.h"

namespace mlir::spv {
#define GEN_PASS_DEF_LOWERDEVICELIBRARIESPASS
#include "SpvDialect/Conversion/DeviceLibraries/Passes.h.inc"
} // namespace mlir::spv

namespace mlir::spv::libraries {

alignas(uint32_t) static constexpr uint8_t kBitcode[] = {
#include "Library.bc.inc"
};

/// Gives a declaration a body that calls it, so that its address stays good
/// once all calls are replaced. Returns that call.
static LLVM::CallOp defineByOwnCall(LLVM::LLVMFuncOp function) {
  ImplicitLocOpBuilder builder(function.getLoc(), function.getContext());
  builder.setInsertionPointToStart(function.addEntryBlock(builder));
  function.setLinkage(LLVM::Linkage::Internal);
  function.setVisibility_(LLVM::Visibility::Default);
  auto call = LLVM::CallOp::create(builder, function, function.getArguments());
  LLVM::ReturnOp::create(builder, call.getResults());
  return call;
}

static LogicalResult replaceCall(LLVM::CallOp op, const Callee &callee,
                                 ModuleState &state) {
  LibraryCall call(op, callee, state);
  Value result = callee.row->lower(call);
  if (call.isRefused())
    return failure();
  if (call.type && (!result || result.getType() != call.type))
    return call.refuse() << "is declared with a type that the library's "
                            "function does not have";
  if (call.type)
    op.getResult().replaceAllUsesWith(result);
  op.erase();
  return success();
}

static Outcome lowerCalls(mlir::ModuleOp module, unsigned constantSpace);

/// Adds the functions of Device/Library.cpp that the module now calls.
static LogicalResult linkOwnFunctions(ModuleState &state, Location caller) {
  // The library is outside any caller's debug scope, so it keeps only the line.
  auto line = caller->findInstanceOf<FileLineColLoc>();
  OwningOpRef<mlir::ModuleOp> library = importLibraryFunctions(
      kBitcode,
      llvm::map_to_vector(state.ownFunctions,
                          [](StringAttr name) { return name.strref(); }),
      state.ownPrefix, line ? Location(line) : state.module.getLoc());
  // The library is written in terms of libdevice's plainer functions.
  if (!library || lowerCalls(*library, state.constantSpace) == Outcome::Failed)
    return failure();
  state.module.getBody()->getOperations().splice(
      state.module.getBody()->end(), library->getBody()->getOperations());
  return success();
}

static Outcome lowerCalls(mlir::ModuleOp module, unsigned constantSpace) {
  llvm::MapVector<StringAttr, std::pair<LLVM::LLVMFuncOp, Callee>> known;
  for (auto function : module.getOps<LLVM::LLVMFuncOp>())
    if (std::optional<Callee> callee = Callee::find(function))
      known[function.getSymNameAttr()] = {function, *callee};
  if (known.empty())
    return Outcome::Unchanged;

  // What `__assert_fail` does with its arguments is no longer of interest.
  for (auto &[function, callee] : llvm::make_second_range(known)) {
    function.eraseBody();
    function.setLinkage(LLVM::Linkage::External);
    function.removeComdatAttr();
  }
  auto usesKnown = [&](Operation *op) {
    if (auto call = dyn_cast<LLVM::CallOp>(op))
      return call.getCallee() && known.contains(call.getCalleeAttr().getAttr());
    auto address = dyn_cast<LLVM::AddressOfOp>(op);
    return address && known.contains(address.getGlobalNameAttr().getAttr());
  };
  SmallVector<LLVM::CallOp> calls;
  DenseSet<Operation *> addressed;
  for (Operation *user : findOps(module, usesKnown)) {
    if (auto call = dyn_cast<LLVM::CallOp>(user)) {
      calls.push_back(call);
      continue;
    }
    LLVM::LLVMFuncOp function =
        known[cast<LLVM::AddressOfOp>(user).getGlobalNameAttr().getAttr()]
            .first;
    if (addressed.insert(function).second && !function.isVarArg())
      calls.push_back(defineByOwnCall(function));
  }

  ModuleState state{module, constantSpace};
  state.ownPrefix = findFreePrefix(module, "__spv_device_");
  LocationAttr firstOwnCall;
  // The last call comes first, since splitting a block moves all that follows.
  auto replaceAll = [&](ArrayRef<LLVM::CallOp> some) {
    return llvm::all_of(llvm::reverse(some), [&](LLVM::CallOp call) {
      const Callee &callee = known[call.getCalleeAttr().getAttr()].second;
      Location location = call.getLoc();
      size_t before = state.ownFunctions.size();
      if (failed(replaceCall(call, callee, state)))
        return false;
      if (state.ownFunctions.size() > before)
        firstOwnCall = location;
      return true;
    });
  };
  // HIP's `printf` is a chain of calls, of which the last reads the others.
  SmallVector<LLVM::CallOp> ends = llvm::filter_to_vector(calls, endsMessage);
  llvm::erase_if(calls, endsMessage);
  if (!replaceAll(ends) || !replaceAll(calls))
    return Outcome::Failed;

  // The original strings and their addresses need no lowering now.
  for (LLVM::LLVMFuncOp function : state.printers) {
    (void)getLiveBlocks(function);
    eraseDeadValues(function.getBody());
  }
  for (auto &[function, callee] : llvm::make_second_range(known))
    if (!addressed.contains(function))
      function.erase();
  if (firstOwnCall && failed(linkOwnFunctions(state, firstOwnCall)))
    return Outcome::Failed;
  return Outcome::Changed;
}

namespace {
class LowerDeviceLibraries
    : public RewritingPass<
          impl::LowerDeviceLibrariesPassBase<LowerDeviceLibraries>> {
public:
  using RewritingPass::RewritingPass;

  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<spvk::SpvkDialect>();
    registerLibraryImport(registry);
  }

private:
  Outcome rewrite(mlir::ModuleOp module) override {
    return lowerCalls(module, constantSpace);
  }
};
} // namespace

} // namespace mlir::spv::libraries
