//===- CheckDeviceCode.cpp - Refuses what no later stage can lower --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "UpstreamAttributes.h"
#include "VectorOps.h"

namespace mlir::spv {
#define GEN_PASS_DEF_CHECKDEVICECODEPASS
#include "SpvDialect/Conversion/GPUToSpv/Passes.h.inc"
} // namespace mlir::spv

using namespace mlir;
using namespace mlir::spv::device;

static constexpr StringLiteral kLoweredDialects[] = {
    "affine", "arith", "cf",     "complex", "func", "gpu",   "index",
    "llvm",   "math",  "memref", "scf",     "ub",   "vector"};

namespace {
struct Refusal {
  /// The start of the names of ops.
  StringLiteral prefix;
  StringLiteral advice;
};
} // namespace

/// The first that matches gives the advice.
static constexpr Refusal kRefusals[] = {
    {"affine.dma_", "use 'memref.copy'"},
    {"bufferization.clone", "run --convert-bufferization-to-memref first"},
    {"bufferization.dealloc", "run --convert-bufferization-to-memref first"},
    {"bufferization.", "run --one-shot-bufferize first"},
    {"builtin.unrealized", "finish the conversion that made it, and run "
                           "--reconcile-unrealized-casts"},
    {"gpu.alloc", "a device has no heap; pass a buffer as an argument"},
    {"gpu.cluster_", "SPIR-V has no clusters of workgroups; use 'gpu.block_id' "
                     "and 'gpu.grid_dim'"},
    {"gpu.launch", "launch kernels from the host"},
    {"gpu.memcpy", "use 'memref.copy'"},
    {"gpu.warp_execute", "distribute its vectors over the lanes first"},
    {"linalg.softmax", "apply 'transform.structured.decompose_interface' to it "
                       "before bufferizing"},
    {"linalg.", "run --convert-linalg-to-loops first, or vectorize it"},
    {"memref.dma_", "use 'memref.copy'"},
    {"memref.realloc", "a device has no heap; allocate the largest size once"},
    {"spirv.", "give the kernel as it was before --convert-gpu-to-spirv"},
    {"tensor.", "run --one-shot-bufferize first"},
    {"vector.print", "use 'gpu.printf'"},
    {"vector.vscale", "use vectors of a fixed length"},
};

/// The most elements of a vector, all of which are unrolled.
static constexpr uint64_t kMaxLanes = 4096;

/// The most products of a contraction, all of which are unrolled.
static constexpr uint64_t kMaxProducts = 1 << 18;

/// Why values cannot have this type, or an empty string.
static StringRef findFault(Type type) {
  if (isa<TensorType>(type))
    return "run --one-shot-bufferize before --gpu-kernel-outlining, or write "
           "the arguments and constants of a gpu.module as memrefs";
  if (isa<UnrankedMemRefType>(type))
    return "give the memref a rank";
  if (auto vector = dyn_cast<VectorType>(type)) {
    if (vector.isScalable())
      return "use vectors of a fixed length";
    uint64_t lanes = 1;
    for (int64_t size : vector.getShape())
      lanes = llvm::SaturatingMultiply<uint64_t>(lanes, size);
    if (lanes > kMaxLanes)
      return "a vector has at most 4096 elements; tile it first";
    return findFault(vector.getElementType());
  }
  if (auto memref = dyn_cast<MemRefType>(type)) {
    if (!getSpace(memref))
      return "use global, workgroup or private memory";
    if (!memref.isStrided())
      return "its layout has no strides; run --normalize-memrefs before "
             "--gpu-kernel-outlining, or apply the map to the indices yourself";
    if (isa<BaseMemRefType>(memref.getElementType()))
      return "a memref cannot hold memrefs; store offsets instead";
    return findFault(memref.getElementType());
  }
  if (auto complex = dyn_cast<ComplexType>(type))
    return isa<FloatType>(complex.getElementType())
               ? findFault(complex.getElementType())
               : "the parts of a complex number must be floats";
  if (isa<FloatType>(type))
    return type.isTF32() || type.getIntOrFloatBitWidth() > 64 ? "use f32 or f64"
                                                              : "";
  if (isa<FunctionType>(type))
    return "call functions by name";
  if (type.isIntOrIndex() || isa<gpu::MMAMatrixType>(type) ||
      LLVM::isCompatibleType(type))
    return {};
  return "convert it to built-in types first";
}

static bool writesToConstants(Operation *op) {
  return llvm::any_of(op->getOperands(), [&](Value operand) {
    auto type = dyn_cast<MemRefType>(operand.getType());
    return type &&
           llvm::is_contained(
               {Space::Constant, Space::Uniform, Space::PushConstant},
               getSpace(type)) &&
           hasEffect<MemoryEffects::Write>(op, operand);
  });
}

/// The cases that upstream's verifiers let through, but that have no meaning.
static StringRef findVectorFault(Operation *op) {
  if (auto kind = dyn_cast_or_null<vector::CombiningKindAttr>(
          op->getInherentAttr("kind").value_or(nullptr));
      kind && !canCombine(kind.getValue(), op->getResultTypes()[0]))
    return "its kind does not suit its elements";
  if (auto contraction = dyn_cast<vector::ContractionOp>(op)) {
    uint64_t products = 1;
    for (int64_t bound : getIterationBounds(contraction))
      products = llvm::SaturatingMultiply<uint64_t>(products, bound);
    if (products > kMaxProducts)
      return "a contraction has at most 262144 products; tile it first";
    auto isFloat = [](Type type) {
      return isa<FloatType>(getElementTypeOrSelf(type));
    };
    if (!llvm::all_equal(llvm::map_range(op->getOperandTypes(), isFloat)))
      return "it mixes integers and floats; convert its operands first";
  }
  if (auto transfer = dyn_cast<VectorTransferOpInterface>(op)) {
    Type element = transfer.getShapedType().getElementType();
    VectorType type = transfer.getVectorType();
    if (getElementTypeOrSelf(element) != type.getElementType() ||
        getShape(element) != type.getShape().drop_front(
                                 transfer.getPermutationMap().getNumResults()))
      return "its vector is not made of the memref's elements; use "
             "'vector.bitcast' or 'vector.shape_cast'";
  }
  if (auto cast = dyn_cast<vector::TypeCastOp>(op)) {
    auto type = dyn_cast<VectorType>(cast.getType().getElementType());
    if (type && (!fillsWholeBytes(type.getElementType()) ||
                 (type.getRank() > 1 &&
                  !isa<VectorType>(cast.getMemRefType().getElementType()) &&
                  !llvm::isPowerOf2_64(getRowLength(type)))))
      return "such a vector does not lie in memory as the elements do; use "
             "'vector.transfer_read' and 'vector.transfer_write'";
  }
  return {};
}

/// Why `op` cannot be lowered, or an empty string.
static StringRef findFault(Operation *op) {
  StringRef name = op->getName().getStringRef();
  for (const Refusal &refusal : kRefusals)
    if (name.starts_with(refusal.prefix))
      return refusal.advice;
  if (!llvm::is_contained(kLoweredDialects,
                          op->getName().getDialectNamespace()))
    return "lower it to the arith, math, memref, scf and vector dialects first";
  if (isa<scf::ForallOp>(op) && op->hasAttr("mapping"))
    return "map its iterations to blocks and threads first, with "
           "'transform.gpu.map_nested_forall_to_threads' on the 'gpu.launch'";
  if (isa<scf::ParallelOp>(op) && op->hasAttr("mapping"))
    return "map its iterations to blocks and threads first, with "
           "--convert-parallel-loops-to-gpu before --gpu-kernel-outlining";
  if (isa<arith::IndexCastOp, arith::IndexCastUIOp>(op) &&
      isa<MemRefType>(op->getResultTypes()[0]))
    return "it casts a whole memref; cast the elements that are loaded";
  if (writesToConstants(op))
    return "it writes to read-only memory; put the memref in global memory";
  if (auto function = dyn_cast<func::FuncOp>(op);
      function && function.isExternal())
    for (Type type : llvm::concat<const Type>(function.getArgumentTypes(),
                                              function.getResultTypes()))
      if (isa<BaseMemRefType>(type))
        return "a function on memrefs needs its body in the gpu.module";
  return isa<vector::VectorDialect>(op->getDialect()) ? findVectorFault(op)
                                                      : StringRef();
}

static LogicalResult check(Operation *op) {
  if (StringRef fault = findFault(op); !fault.empty())
    return emitError(op->getLoc(), "'")
           << op->getName() << "' cannot run on a device: " << fault;

  SmallVector<std::pair<Type, Location>> types;
  for (Type type : op->getResultTypes())
    types.emplace_back(type, op->getLoc());
  for (Region &region : op->getRegions())
    for (Block &block : region)
      for (BlockArgument argument : block.getArguments())
        types.emplace_back(argument.getType(), argument.getLoc());
  for (auto [type, location] : types)
    if (StringRef fault = findFault(type); !fault.empty())
      return emitError(location, "a device has no ") << type << ": " << fault;

  for (StringRef name : {kBlockSizeAttrName, kGridSizeAttrName})
    if (auto sizes = op->getAttrOfType<DenseI32ArrayAttr>(name))
      if (llvm::any_of(sizes.asArrayRef(), [](int size) { return size < 1; }))
        return emitError(op->getLoc(), "the sizes of a block and of a grid "
                                       "must be at least 1");
  return success();
}

namespace {
struct CheckDeviceCodePass
    : Stage<spv::impl::CheckDeviceCodePassBase<CheckDeviceCodePass>> {
  LogicalResult run(ModuleOp module) override {
    markAllAnalysesPreserved();
    WalkResult walk = module.walk<WalkOrder::PreOrder>([&](Operation *op) {
      return op == module ? WalkResult::advance() : WalkResult(check(op));
    });
    return failure(walk.wasInterrupted());
  }
};
} // namespace
