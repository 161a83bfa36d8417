//===- AddCheckedEntries.cpp - Twins of kernels that report faults --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An OpenCL kernel keeps the signature of its source, and not every device has
// variables that outlast a launch. So the fault status comes as one more
// argument of a second entry point:
//
//   k(x): report(7); return  ->  k(x):             return
//                                twin(x, status):  report(7, status); return
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/Analysis/CallGraph.h"
#include "SpvDialect/Kernel/IR/ABI.h"
#include "SpvDialect/Kernel/IR/Types.h"
#include "SpvDialect/Kernel/Rewrite/DebugScopes.h"
#include "SpvDialect/Target/LLVMImport/Metadata.h"
#include "SpvDialect/Transforms/OpenCL/Passes.h"

namespace mlir::spv {
#define GEN_PASS_DEF_ADDCHECKEDENTRIESPASS
#include "SpvDialect/Transforms/OpenCL/Passes.h.inc"

static bool isFaultStatus(LLVM::GlobalOp global) {
  spvk::ResourceAttr resource = spvk::kResource.get(global);
  return resource && resource.getValue().isFaultStatus;
}

/// Gives `function` the address of the status as its last parameter.
static Value addStatusParameter(LLVM::LLVMFuncOp function) {
  SmallVector<DictionaryAttr> attributes;
  function.getAllArgAttrs(attributes);
  attributes.emplace_back();
  Value status = function.front().addArgument(
      LLVM::LLVMPointerType::get(function.getContext(), kGlobalSpace),
      function.getLoc());
  function.setFunctionType(LLVM::LLVMFunctionType::get(
      function.getFunctionType().getReturnType(),
      llvm::to_vector(function.front().getArgumentTypes())));
  function.setAllArgAttrs(attributes);
  function.removeMemoryEffectsAttr();
  return status;
}

/// A driver must not run the twin of a constructor or a destructor by itself.
static void dropAutomaticModes(LLVM::LLVMFuncOp twin) {
  ArrayAttr modes = getMetadata(twin, kExecutionModeMetadata);
  if (!modes)
    return;
  NamedAttrList metadata(
      twin->getAttrOfType<DictionaryAttr>(kMetadataAttrName));
  metadata.erase(kExecutionModeMetadata);
  twin->setAttr(kMetadataAttrName, metadata.getDictionary(twin.getContext()));
  for (Attribute entry : modes) {
    auto words = dyn_cast<ArrayAttr>(entry);
    auto mode =
        words && !words.empty() ? dyn_cast<IntegerAttr>(words[0]) : nullptr;
    if (!mode || !llvm::is_contained(
                     {ExecutionMode::Initializer, ExecutionMode::Finalizer},
                     ExecutionMode(mode.getValue().getLimitedValue())))
      appendMetadata(twin, kExecutionModeMetadata, entry);
  }
}

namespace {
class TwinMaker {
public:
  TwinMaker(mlir::ModuleOp module, LLVM::GlobalOp status);

  void run();

private:
  bool isStatusAddress(Operation &op) {
    auto address = dyn_cast<LLVM::AddressOfOp>(op);
    return address && address.getGlobalName() == status.getSymName();
  }
  /// Whether `function` writes the status itself, which is all that it does.
  bool isReport(Operation *function) const {
    return reports.contains(function);
  }
  void addTwin(LLVM::LLVMFuncOp kernel);
  void useCopies(LLVM::LLVMFuncOp copy, Value statusAddress);
  Operation *addCopy(Operation *symbol, const Twine &name);

  mlir::ModuleOp module;
  LLVM::GlobalOp status;
  CallGraph graph;
  SetVector<Operation *> reports;
  /// The functions that lead to the status, and to a workgroup variable.
  DenseSet<Operation *> reporting, sharing;
  /// The symbols that the current twin has a copy of.
  DenseMap<Operation *, Operation *> copies;
};
} // namespace

TwinMaker::TwinMaker(mlir::ModuleOp module, LLVM::GlobalOp status)
    : module(module), status(status), graph(module) {
  reporting = graph.findRunning([&](Operation &op) {
    return isStatusAddress(op) && reports.insert(op.getParentOp());
  });
  sharing = graph.findRunning([](Operation &op) {
    return isa<LLVM::AddressOfOp>(op) &&
           getSpace(op.getResult(0)) == kLocalSpace;
  });
}

Operation *TwinMaker::addCopy(Operation *symbol, const Twine &name) {
  Operation *copy = copies[symbol] = symbol->clone();
  SymbolTable::setSymbolName(copy, name.str());
  graph.getSymbols().insert(copy, std::next(symbol->getIterator()));
  return copy;
}

void TwinMaker::useCopies(LLVM::LLVMFuncOp copy, Value statusAddress) {
  for (Operation &op : copy.getOps()) {
    if (LLVM::LLVMFuncOp callee = graph.getCallee(&op)) {
      auto call = cast<LLVM::CallOp>(op);
      if (Operation *own = copies.lookup(callee))
        call.setCalleeAttr(FlatSymbolRefAttr::get(own));
      if (!reporting.contains(callee))
        continue;
      call.getCalleeOperandsMutable().append(statusAddress);
      call.removeArgAttrsAttr();
      call.removeMemoryEffectsAttr();
    }
    auto address = dyn_cast<LLVM::AddressOfOp>(op);
    if (!address || getSpace(address) != kLocalSpace)
      continue;
    // PoCL keeps a workgroup variable apart for each group in only one kernel.
    auto variable =
        graph.getSymbols().lookup<LLVM::GlobalOp>(address.getGlobalName());
    if (!copies.contains(variable)) {
      auto own = cast<LLVM::GlobalOp>(addCopy(variable, variable.getSymName()));
      own.setLinkage(LLVM::Linkage::Internal);
      own.removeDbgExprsAttr();
    }
    address.setGlobalNameAttr(FlatSymbolRefAttr::get(copies.at(variable)));
  }
}

void TwinMaker::addTwin(LLVM::LLVMFuncOp kernel) {
  copies.clear();
  auto isShared = [&](LLVM::LLVMFuncOp function) {
    return isReport(function) ||
           (!reporting.contains(function) && !sharing.contains(function));
  };
  for (LLVM::LLVMFuncOp function : graph.getReachable(kernel, isShared)) {
    auto copy = cast<LLVM::LLVMFuncOp>(
        addCopy(function, "__spv_checked_" + function.getSymName()));
    dropDebugScopes(copy, module.getLoc());
    useCopies(copy, reporting.contains(function) ? addStatusParameter(copy)
                                                 : Value());
    if (function != kernel)
      copy.setLinkage(LLVM::Linkage::Internal);
  }

  auto twin = cast<LLVM::LLVMFuncOp>(copies.at(kernel));
  spvk::kHelper.set(twin);
  dropAutomaticModes(twin);
  if (getMetadata(twin, "kernel_arg_type"))
    appendMetadata(twin, "kernel_arg_type",
                   StringAttr::get(module.getContext(), "uint*"));
  abi::Kernel entry = getEntryPoint(kernel);
  abi::Kernel twinEntry = entry;
  twinEntry.arguments.emplace_back();
  spvk::kEntryPoint.set(twin, twinEntry);
  entry.checkedEntry = twin.getSymName();
  spvk::kEntryPoint.set(kernel, entry);
}

void TwinMaker::run() {
  SmallVector<LLVM::LLVMFuncOp> originals = graph.getDefinitions();
  for (LLVM::LLVMFuncOp kernel : graph.getKernels())
    if (reporting.contains(kernel))
      addTwin(kernel);

  for (LLVM::LLVMFuncOp function : originals) {
    if (!reporting.contains(function))
      continue;
    Value parameter =
        isReport(function) ? addStatusParameter(function) : Value();
    for (Operation &op : llvm::make_early_inc_range(function.getOps())) {
      if (isStatusAddress(op))
        op.getResult(0).replaceAllUsesWith(parameter);
      if (isStatusAddress(op) || isReport(graph.getCallee(&op)))
        op.erase();
    }
  }
  status.erase();
}

namespace {
struct AddCheckedEntries : impl::AddCheckedEntriesPassBase<AddCheckedEntries> {
  LogicalResult run(mlir::ModuleOp module) override {
    auto globals = module.getOps<LLVM::GlobalOp>();
    auto status = llvm::find_if(globals, isFaultStatus);
    if (status == globals.end())
      return leaveUnchanged();
    if (failed(require(spvk::Forms::Described)))
      return failure();
    TwinMaker(module, *status).run();
    return success();
  }
};
} // namespace

} // namespace mlir::spv
