//===- DescribeKernels.cpp - Starts the reflection of a module's kernels --===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Dialect/IR/Enums.h"
#include "SpvDialect/Kernel/Analysis/MemoryUse.h"
#include "SpvDialect/Kernel/IR/ABI.h"
#include "SpvDialect/Kernel/IR/Types.h"
#include "SpvDialect/Support/Prefetch.h"
#include "SpvDialect/Target/LLVMImport/Metadata.h"
#include "SpvDialect/Transforms/Common/Passes.h"

namespace mlir::spv {
#define GEN_PASS_DEF_DESCRIBEKERNELSPASS
#include "SpvDialect/Transforms/Common/Passes.h.inc"

static abi::Kind getKind(Type type, bool isByValue) {
  if (std::optional<abi::Kind> kind = getDescriptorKind(type))
    return *kind;
  auto pointer = dyn_cast<LLVM::LLVMPointerType>(type);
  if (!pointer || isByValue)
    return abi::Kind::Value;
  return pointer.getAddressSpace() == kLocalSpace ? abi::Kind::Local
                                                  : abi::Kind::Buffer;
}

static FailureOr<abi::Argument>
describeArgument(LLVM::LLVMFuncOp kernel, unsigned index, LLVMLayout &layout) {
  abi::Argument argument;
  argument.name = getMetadataString(kernel, "kernel_arg_name", index);
  Type type = kernel.getArgumentTypes()[index];
  auto byValue = kernel.getArgAttrOfType<TypeAttr>(
      index, LLVM::LLVMDialect::getByValAttrName());
  argument.kind = getKind(type, bool(byValue));
  if (argument.kind == abi::Kind::Value) {
    uint64_t size = layout.getSize(byValue ? byValue.getValue() : type);
    if (size > UINT32_MAX / 2)
      return emitError(kernel.getLoc(), "argument ")
             << index << " of this kernel has over 2 GiB";
    argument.size = size;
  }
  if (spvk::DerivedAttr derived = spvk::kDerived.get(kernel, index))
    argument.derivation = derived.getValue();
  return argument;
}

static void addRequiredSizes(LLVM::LLVMFuncOp function, abi::Kernel &kernel) {
  if (DenseI32ArrayAttr sizes = function.getReqdWorkGroupSizeAttr()) {
    kernel.requiredGroupSize = {1, 1, 1};
    llvm::copy(sizes.asArrayRef().take_front(3),
               kernel.requiredGroupSize->begin());
  }
  kernel.requiredSubgroupSize = function.getIntelReqdSubGroupSize();
  ArrayAttr modes = getMetadata(function, kExecutionModeMetadata);
  for (Attribute entry : modes ? modes.getValue() : ArrayRef<Attribute>()) {
    SmallVector<uint32_t> words;
    if (auto parts = dyn_cast<ArrayAttr>(entry))
      for (auto part :
           llvm::make_filter_range(parts, llvm::IsaPred<IntegerAttr>))
        words.push_back(cast<IntegerAttr>(part).getValue().getLimitedValue());
    if (words.size() == 4 &&
        ExecutionMode(words[0]) == ExecutionMode::LocalSize)
      kernel.requiredGroupSize = {words[1], words[2], words[3]};
    if (words.size() == 2 &&
        ExecutionMode(words[0]) == ExecutionMode::SubgroupSize)
      kernel.requiredSubgroupSize = words[1];
  }
}

static bool hasDerivedArgument(LLVM::LLVMFuncOp function) {
  return llvm::any_of(llvm::seq(function.getNumArguments()),
                      [&](unsigned index) {
                        return bool(spvk::kDerived.get(function, index));
                      });
}

namespace {
struct DescribeKernels : impl::DescribeKernelsPassBase<DescribeKernels> {
  using Base::Base;

  LogicalResult run(mlir::ModuleOp module) override {
    if (onlyIfNeeded &&
        llvm::none_of(module.getOps<LLVM::LLVMFuncOp>(), hasDerivedArgument)) {
      markAllAnalysesPreserved();
      return success();
    }
    if (failed(LLVMLayout::verify(module)))
      return failure();
    CallGraph graph(module);
    LLVMLayout layout(module);
    MemoryMeter meter(graph, layout);
    spvk::kABI.set(module, abi::Reflection());
    for (LLVM::LLVMFuncOp function : prefetched(graph.getKernels())) {
      abi::Kernel kernel;
      for (unsigned index : llvm::seq(function.getNumArguments())) {
        FailureOr<abi::Argument> argument =
            describeArgument(function, index, layout);
        if (failed(argument))
          return failure();
        kernel.arguments.push_back(*argument);
      }
      addRequiredSizes(function, kernel);
      MemoryUse use = meter.measure(function);
      kernel.privateSize = use.privateSize;
      kernel.workgroupSize = use.workgroupSize;
      spvk::kEntryPoint.set(function, kernel);
    }
    state(spvk::Forms::Described);
    return success();
  }
};
} // namespace

} // namespace mlir::spv
