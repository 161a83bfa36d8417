//===- LowerGPUOps.cpp - From gpu ops to calls of the runtime -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "../GPUToSpv/UpstreamAttributes.h"
#include "CallBuilder.h"
#include "SpvDialect-c/HostCalls.h"
#include "SpvDialect-c/Runtime.h"
#include "SpvDialect/Dialect/IR/TargetAttr.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"

namespace mlir::spv {
#define GEN_PASS_DEF_LOWERHOSTGPUOPSPASS
#include "SpvDialect/Conversion/GPUHostToLLVM/Passes.h.inc"
} // namespace mlir::spv

using namespace mlir;
using namespace mlir::spv::device;
using namespace mlir::spv::host;

namespace {
/// The globals for one `gpu.binary`.
struct Binary {
  LLVM::GlobalOp bytes, loaded;
  int64_t size = 0;
  bool hasNarrowIndex = false;
};

class HostLowering {
public:
  HostLowering(ModuleOp module, const LLVMTypeConverter &converter)
      : module(module), builder(converter, module) {}
  LogicalResult run(StringRef targetEnv);

private:
  LogicalResult embed(gpu::BinaryOp op);
  LogicalResult lower(Operation *op);
  LogicalResult lowerAllocation(gpu::AllocOp op);
  LogicalResult lowerLaunch(gpu::LaunchFuncOp op);
  LogicalResult addArgument(Value operand, SmallVectorImpl<Value> &words);
  void addDestructor();
  Value getApi() { return builder.word(api.value_or(SpvRtApiOpenCL)); }

  ModuleOp module;
  CallBuilder builder;
  std::optional<SpvRtApi> api;
  llvm::MapVector<StringAttr, Binary> binaries;
};
} // namespace

static SpvRtApi getApiOf(spvk::TargetAttr target) {
  return target.getValue().isVulkan() ? SpvRtApiVulkan : SpvRtApiOpenCL;
}

LogicalResult HostLowering::embed(gpu::BinaryOp op) {
  builder.setLoc(op.getLoc());
  for (auto object : op.getObjects().getAsRange<gpu::ObjectAttr>()) {
    auto own = dyn_cast<spv::TargetAttr>(object.getTarget());
    if (!own || !own.getEnv())
      continue;
    spvk::TargetAttr target = spv::findTarget(op, own.getEnv(), "opencl");
    if (!target)
      return failure();
    if (api && api != getApiOf(target))
      continue;
    api = getApiOf(target);
    StringRef bytes = object.getObject();
    binaries[op.getSymNameAttr()] = {
        builder.addBytes("binary." + op.getSymName(), bytes),
        builder.addGlobal("loaded." + op.getSymName(), builder.getI64Type(),
                          builder.getI64IntegerAttr(0), /*isConstant=*/false),
        static_cast<int64_t>(bytes.size()), own.getIndexBitwidth() == 32};
    return success();
  }
  return emitError(op.getLoc(), "@")
         << op.getSymName()
         << " is not compiled for the API of the rest of the program; give it "
            "as a gpu.module, and choose the API with target-env";
}

static LogicalResult checkMemRef(Operation *op, Type type) {
  if (isDescribable(type))
    return success();
  return emitError(op->getLoc(), "the host cannot hand ")
         << type
         << " to a device; use a rank, strides, and numbers of at most 128 "
            "bits or vectors of them";
}

LogicalResult HostLowering::lowerAllocation(gpu::AllocOp op) {
  MemRefType type = op.getType();
  if (failed(checkMemRef(op, type)))
    return failure();
  auto [strides, offset] = type.getStridesAndOffset();
  bool isDense = type.getLayout().isIdentity();
  if (!isDense &&
      (ShapedType::isDynamic(offset) || ShapedType::isDynamicShape(strides)))
    return emitError(op.getLoc(), "'gpu.alloc' needs constant strides and a "
                                  "constant offset; allocate the default "
                                  "layout, and take a view of it");
  MemRefLayout layout = {builder.index(offset), {}, {}};
  auto dynamic = op.getDynamicSizes().begin();
  for (auto [size, stride] : llvm::zip_equal(type.getShape(), strides)) {
    layout.sizes.push_back(ShapedType::isStatic(size) ? builder.index(size)
                                                      : *dynamic++);
    if (!isDense)
      layout.strides.push_back(builder.index(stride));
  }
  if (isDense)
    layout.strides = builder.getDenseStrides(layout.sizes, builder.index(1));

  Value record =
      builder.describe(builder.null(), type.getElementType(), layout);
  builder.callRuntime("spvRtHostAllocate",
                      {getApi(), builder.word(op.getHostShared()), record});
  Value address =
      LLVM::LoadOp::create(builder, builder.getPointerType(), record);
  op.getMemref().replaceAllUsesWith(
      builder.makeMemRef(type, address, op.getDynamicSizes()));
  return success();
}

/// Adds the SpvRtHostArguments for one operand, in the order of KernelABI.cpp.
LogicalResult HostLowering::addArgument(Value operand,
                                        SmallVectorImpl<Value> &words) {
  auto add = [&](SpvRtHostArgumentKind kind, Value data, Value number) {
    words.append({builder.word(kind), data ? data : builder.null(),
                  number ? number : builder.word(0)});
  };
  Type type = operand.getType();
  if (type.isIndex()) {
    add(SpvRtHostArgumentIndex, nullptr, operand);
    return success();
  }
  if (isa<LLVM::LLVMPointerType>(type)) {
    add(SpvRtHostArgumentPointer, nullptr, operand);
    return success();
  }
  auto memref = dyn_cast<MemRefType>(type);
  if (!memref) {
    if (!builder.convertType(type))
      return emitError(builder.getLoc(), "a kernel cannot take ") << type;
    add(SpvRtHostArgumentValue, builder.spill(operand),
        builder.getSpilledSize(type));
    return success();
  }

  if (getSpace(memref) == Space::Workgroup)
    return emitError(builder.getLoc(), "the host has no ")
           << type
           << " to pass; allocate it in the kernel, or use "
              "'gpu.dynamic_shared_memory'";
  add(SpvRtHostArgumentMemRef, builder.describe(findWholeMemRef(operand)),
      nullptr);
  MemRefLayout layout = builder.getLayout(operand);
  auto addDynamic = [&](ArrayRef<int64_t> stated, ArrayRef<Value> values) {
    for (auto [number, value] : llvm::zip_equal(stated, values))
      if (ShapedType::isDynamic(number))
        add(SpvRtHostArgumentLayout, nullptr, value);
  };
  addDynamic(memref.getShape(), layout.sizes);
  if (!memref.getLayout().isIdentity()) {
    auto [strides, offset] = memref.getStridesAndOffset();
    addDynamic(strides, layout.strides);
    addDynamic(offset, layout.offset);
  }
  return success();
}

LogicalResult HostLowering::lowerLaunch(gpu::LaunchFuncOp op) {
  if (op.hasClusterSize())
    return emitError(op.getLoc(),
                     "SPIR-V has no clusters of workgroups; launch "
                     "the blocks without them");
  Binary binary = binaries.lookup(op.getKernelModuleName());
  if (!binary.bytes)
    return emitError(op.getLoc(), "the kernel is not in a gpu.binary of the "
                                  "outermost module; move it there, and run "
                                  "--gpu-module-to-binary");
  SmallVector<Value> words;
  for (Value operand : op.getKernelOperands()) {
    if (binary.hasNarrowIndex && holdsIndices(operand.getType()))
      return emitError(op.getLoc(), "the elements of ")
             << operand.getType()
             << " have 64 bits on the host; compile the kernel so too";
    if (failed(addArgument(operand, words)))
      return failure();
  }
  constexpr size_t kWords = sizeof(SpvRtHostArgument) / sizeof(uint64_t);
  Value shared = op.getDynamicSharedMemorySize();
  Value launch = builder.spillWords(
      {getApi(), LLVM::AddressOfOp::create(builder, binary.bytes),
       builder.word(binary.size),
       LLVM::AddressOfOp::create(builder, binary.loaded),
       builder.getText(op.getKernelName()), op.getGridSizeX(),
       op.getGridSizeY(), op.getGridSizeZ(), op.getBlockSizeX(),
       op.getBlockSizeY(), op.getBlockSizeZ(),
       shared ? shared : builder.word(-1), builder.spillWords(words),
       builder.word(static_cast<int64_t>(words.size() / kWords))});
  builder.callExternal(kFlushName, nullptr, {});
  builder.callRuntime("spvRtHostLaunch", launch);
  if (!op.getAsyncToken())
    builder.callRuntime("spvRtHostWait", {});
  return success();
}

LogicalResult HostLowering::lower(Operation *op) {
  if (isa<gpu::LaunchFuncOp, gpu::MemcpyOp, gpu::MemsetOp>(op))
    for (Type type : op->getOperandTypes())
      if (isa<BaseMemRefType>(type) && failed(checkMemRef(op, type)))
        return failure();
  auto call = [&](StringRef name, ArrayRef<Value> operands) {
    builder.callRuntime(name, operands);
    return success();
  };
  return TypeSwitch<Operation *, LogicalResult>(op)
      .Case([&](gpu::AllocOp op) { return lowerAllocation(op); })
      .Case([&](gpu::LaunchFuncOp op) { return lowerLaunch(op); })
      .Case([&](gpu::DeallocOp op) {
        return call("spvRtHostFree", builder.getBaseAddress(op.getMemref()));
      })
      .Case([&](gpu::MemcpyOp op) {
        return call("spvRtHostCopy", {builder.describe(op.getDst()),
                                      builder.describe(op.getSrc())});
      })
      .Case([&](memref::CopyOp op) {
        return call("spvRtHostCopy", {builder.describe(op.getTarget()),
                                      builder.describe(op.getSource())});
      })
      .Case([&](gpu::MemsetOp op) {
        return call("spvRtHostFill", {builder.describe(op.getDst()),
                                      builder.spill(op.getValue())});
      })
      .Case([&](gpu::SetDefaultDeviceOp op) {
        return call("spvRtHostSetDevice", {getApi(), op.getDevIndex()});
      })
      .Case([&](gpu::WaitOp op) {
        return op.getAsyncToken() ? success() : call("spvRtHostWait", {});
      })
      // A launch takes any memory of the host's.
      .Case<gpu::HostRegisterOp, gpu::HostUnregisterOp>(
          [](Operation *) { return success(); })
      .Default([](Operation *op) -> LogicalResult {
        return emitError(op->getLoc(), "'")
               << op->getName()
               << "' has no lowering on the host; do its work in a kernel";
      });
}

/// A kernel that nothing has waited for may yet print or fail.
void HostLowering::addDestructor() {
  builder.setLoc(module.getLoc());
  builder.clearInsertionPoint();
  auto destructor = LLVM::LLVMFuncOp::create(
      builder, "spv.unload",
      LLVM::LLVMFunctionType::get(builder.getType<LLVM::LLVMVoidType>(), {}),
      LLVM::Linkage::Internal);
  builder.symbols.insert(destructor);
  builder.setInsertionPointToStart(destructor.addEntryBlock(builder));
  builder.callRuntime("spvRtHostWait", {});
  for (const Binary &binary : llvm::make_second_range(binaries))
    builder.callRuntime("spvRtHostUnload",
                        {LLVM::AddressOfOp::create(builder, binary.loaded)});
  LLVM::ReturnOp::create(builder, ValueRange());

  builder.setInsertionPointToEnd(module.getBody());
  LLVM::GlobalDtorsOp::create(
      builder, builder.getArrayAttr(FlatSymbolRefAttr::get(destructor)),
      builder.getI32ArrayAttr(0),
      builder.getArrayAttr(builder.getAttr<LLVM::ZeroAttr>()));
}

/// Drops memory spaces, and gives tokens a type that LLVM has.
static void replaceDeviceTypes(ModuleOp module) {
  AttrTypeReplacer replacer;
  replacer.addReplacement([](gpu::AsyncTokenType token) -> Type {
    return IntegerType::get(token.getContext(), 8);
  });
  replacer.addReplacement([](MemRefType type) -> Type {
    return MemRefType::Builder(type).setMemorySpace(nullptr);
  });
  replacer.addReplacement([](UnrankedMemRefType type) -> Type {
    return UnrankedMemRefType::get(type.getElementType(), Attribute());
  });
  replacer.recursivelyReplaceElementsIn(module, /*replaceAttrs=*/true,
                                        /*replaceLocs=*/false,
                                        /*replaceTypes=*/true);
}

LogicalResult HostLowering::run(StringRef targetEnv) {
  if (!targetEnv.empty()) {
    spvk::TargetAttr target = spv::findTarget(module, targetEnv, "opencl");
    if (!target)
      return failure();
    api = getApiOf(target);
  }
  for (auto op : llvm::to_vector(module.getOps<gpu::BinaryOp>())) {
    if (failed(embed(op)))
      return failure();
    builder.symbols.erase(op);
  }

  SmallVector<Operation *> ops;
  module.walk([&](Operation *op) {
    if (isa_and_present<gpu::GPUDialect>(op->getDialect()) || isRuntimeCopy(op))
      ops.push_back(op);
  });
  for (Operation *op : ops) {
    builder.setLoc(op->getLoc());
    builder.setInsertionPoint(op);
    // The call's structures last only for the call, even in a loop.
    Value stack = LLVM::StackSaveOp::create(builder, builder.getPointerType());
    if (failed(lower(op)))
      return failure();
    LLVM::StackRestoreOp::create(builder, stack);
  }
  // Only now, since each op's accessors expect the types that it had.
  for (Operation *op : ops) {
    builder.setInsertionPoint(op);
    for (Value result : op->getResults())
      if (!result.use_empty())
        result.replaceAllUsesWith(builder.constant(builder.getI8Type(), 0));
    op->erase();
  }

  // Upstream's assertion aborts before its message is flushed.
  module.walk([&](cf::AssertOp op) {
    builder.setLoc(op.getLoc());
    builder.setInsertionPoint(op);
    builder.ifThen(builder.eq(op.getArg(), builder.boolean(false)), [&] {
      builder.report(
          builder.getText(("assertion failed: " + op.getMsg()).str()));
    });
    op.erase();
  });
  if (!binaries.empty())
    addDestructor();
  replaceDeviceTypes(module);
  return success();
}

namespace {
struct LowerHostGPUOpsPass
    : HostPass<spv::impl::LowerHostGPUOpsPassBase<LowerHostGPUOpsPass>> {
  using HostPass::HostPass;

  LogicalResult run(ModuleOp module) override {
    LLVMTypeConverter converter(&getContext());
    converter.addTypeAttributeConversion([](BaseMemRefType type, Attribute) {
      return Builder(type.getContext()).getI64IntegerAttr(0);
    });
    return HostLowering(module, converter).run(targetEnv);
  }
};
} // namespace
