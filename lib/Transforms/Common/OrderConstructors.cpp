//===- OrderConstructors.cpp - Makes constructors numbered kernels --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Kernel/Rewrite/Emitter.h"
#include "SpvDialect/Target/LLVMImport/Metadata.h"
#include "SpvDialect/Transforms/Common/Passes.h"

namespace mlir::spv {
#define GEN_PASS_DEF_ORDERCONSTRUCTORSPASS
#include "SpvDialect/Transforms/Common/Passes.h.inc"

static bool hasMode(LLVM::LLVMFuncOp function, ExecutionMode mode) {
  ArrayAttr modes = getMetadata(function, kExecutionModeMetadata);
  return modes && llvm::any_of(modes, [&](Attribute entry) {
           auto words = dyn_cast<ArrayAttr>(entry);
           auto first = words && !words.empty()
                            ? dyn_cast<IntegerAttr>(words[0])
                            : nullptr;
           return first && first.getValue() == llvm::to_underlying(mode);
         });
}

static LLVM::LLVMFuncOp addCallingKernel(LLVM::LLVMFuncOp function,
                                         SymbolTable &symbols) {
  // The kernel is outside the function's debug scope.
  auto line = function.getLoc()->findInstanceOf<FileLineColLoc>();
  ImplicitLocOpBuilder builder(line ? line : symbols.getOp()->getLoc(),
                               function.getContext());
  auto kernel = LLVM::LLVMFuncOp::create(
      builder, (function.getSymName() + ".kernel").str(),
      LLVM::LLVMFunctionType::get(builder.getType<LLVM::LLVMVoidType>(), {}));
  kernel.setCConv(LLVM::CConv::SPIR_KERNEL);
  symbols.insert(kernel);
  builder.setInsertionPointToStart(kernel.addEntryBlock(builder));
  LLVM::CallOp::create(builder, function, ValueRange())
      .setCConv(function.getCConv());
  LLVM::ReturnOp::create(builder, ValueRange());
  return kernel;
}

namespace {
/// Numbers either the constructors or the destructors of a module.
class Sequence {
public:
  Sequence(mlir::ModuleOp module, spvk::Key<IntegerAttr> key)
      : module(module), key(key) {}

  /// Makes a `global_ctors` or a `global_dtors` name the kernels that run it.
  LogicalResult addList(Operation *list, StringAttr field, ArrayAttr priorities,
                        bool isReversed);
  /// Adds the kernels that are in no list, but have `mode`.
  LogicalResult addMarked(ExecutionMode mode);

private:
  FailureOr<LLVM::LLVMFuncOp> add(LLVM::LLVMFuncOp function);

  mlir::ModuleOp module;
  spvk::Key<IntegerAttr> key;
  Helpers helpers{module};
  int32_t count = 0;
};
} // namespace

FailureOr<LLVM::LLVMFuncOp> Sequence::add(LLVM::LLVMFuncOp function) {
  if (function.getNumArguments())
    return emitError(function.getLoc(), "'")
           << function.getSymName()
           << "' constructs or destroys globals, so it can take no arguments";
  // A kernel can have only one place in one order.
  if (!isKernel(function) || spvk::kConstructor.get(function) ||
      spvk::kDestructor.get(function))
    function = addCallingKernel(function, helpers.getSymbols());
  function->setAttr(key.name, Builder(module).getI32IntegerAttr(count++));
  return function;
}

LogicalResult Sequence::addList(Operation *list, StringAttr field,
                                ArrayAttr priorities, bool isReversed) {
  SmallVector<Attribute> names(
      list->getAttrOfType<ArrayAttr>(field).getValue());
  // Each is a priority and an index.
  SmallVector<std::pair<uint64_t, size_t>> order;
  for (const APInt &priority : priorities.getAsValueRange<IntegerAttr>())
    order.emplace_back(priority.getZExtValue(), order.size());
  llvm::sort(order);
  if (isReversed)
    std::reverse(order.begin(), order.end());
  for (size_t index : llvm::make_second_range(order)) {
    FailureOr<LLVM::LLVMFuncOp> kernel =
        add(helpers.getSymbols().lookup<LLVM::LLVMFuncOp>(
            cast<FlatSymbolRefAttr>(names[index]).getAttr()));
    if (failed(kernel))
      return failure();
    names[index] = FlatSymbolRefAttr::get(*kernel);
  }
  list->setAttr(field, ArrayAttr::get(list->getContext(), names));
  return success();
}

LogicalResult Sequence::addMarked(ExecutionMode mode) {
  for (auto function : module.getOps<LLVM::LLVMFuncOp>())
    if (isKernel(function) && !key.get(function) && hasMode(function, mode) &&
        failed(add(function)))
      return failure();
  return success();
}

namespace {
struct OrderConstructors : impl::OrderConstructorsPassBase<OrderConstructors> {
  LogicalResult run(mlir::ModuleOp module) override {
    Sequence constructors(module, spvk::kConstructor);
    for (auto list : module.getOps<LLVM::GlobalCtorsOp>())
      if (failed(constructors.addList(list, list.getCtorsAttrName(),
                                      list.getPriorities(),
                                      /*isReversed=*/false)))
        return failure();
    if (failed(constructors.addMarked(ExecutionMode::Initializer)))
      return failure();

    Sequence destructors(module, spvk::kDestructor);
    for (auto list : module.getOps<LLVM::GlobalDtorsOp>())
      if (failed(destructors.addList(list, list.getDtorsAttrName(),
                                     list.getPriorities(),
                                     /*isReversed=*/true)))
        return failure();
    return destructors.addMarked(ExecutionMode::Finalizer);
  }
};
} // namespace

} // namespace mlir::spv
